//! What a deployment tells whoever ran it.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase};

use super::Lowering;
use super::addresses::Stem;
use super::names::plain_label;
use super::parameters::sentence;
use crate::Target;
use crate::azure::MAX_TEMPLATE_OUTPUTS;
use crate::inputs::free_key;
use crate::plan::{Expr, GROUP, Output, Plan, ResourceId, Term};
use crate::reference::{fold_key, is_key};
use crate::resources::{Attribute, DefinitionSection, app, registry, workload};

pub(super) fn add_for_neighbours(plan: &mut Plan, target: Target, registry: Option<ResourceId>) {
    if target.is_azd() {
        let group = plan.attribute(GROUP, Attribute::NAME);
        add(plan, target, "AZURE_RESOURCE_GROUP", "The group in which azd looks for services.", group);
    }
    let Some(id) = registry else { return };
    if plan.resources[id].existing.is_none() || target.is_azd() {
        let name = if target.is_azd() { "AZURE_CONTAINER_REGISTRY_ENDPOINT" } else { "registry login server" };
        add(plan, target, name, "The host to which images are pushed.", plan.attribute(id, registry::LOGIN_SERVER));
    }
}

/// What the caller of a module needs to attach its own resources: ids, addresses and principals.
pub(super) fn add_for_caller(plan: &mut Plan, target: Target, stems: &[Stem]) {
    if target != Target::TerraformModule {
        return;
    }
    for (id, stem) in stems.iter().enumerate() {
        let resource = plan.resources[id].clone();
        let mut attributes = resource.kind.declaration().attributes.to_vec();
        // An app's address has an output already.
        let is_address = |it: &Attribute| [app::HOST, app::URL, app::LATEST_REVISION_HOST].contains(it);
        attributes.retain(|it| resource.existing.is_none() && !it.is_secret && !is_address(it));
        if resource.identity.has_system {
            attributes.push(workload::PRINCIPAL_ID);
        }
        let subject = match resource.kind.declaration().section {
            Some(DefinitionSection::Keyed(_)) => format!("{} {}", stem.in_kind, resource.kind.noun()),
            Some(DefinitionSection::Single(..)) | None => resource.kind.noun().to_owned(),
        };
        for attribute in attributes {
            let value = plan.attribute(id, attribute);
            if plan.outputs.iter().any(|output| output.value == value) {
                continue;
            }
            let words = attribute.key.to_snake_case().replace('_', " ");
            let value = resource.when.clone().map_or(value.clone(), |when| Term::choose(when, value, Term::default()));
            add(
                plan,
                target,
                &plain_label(&format!("{subject} {words}")),
                &format!("The {words} of the {subject}."),
                value,
            );
        }
    }
}

/// A declared output takes the place of one of Stowplan's own that has its name.
pub(super) fn add_declared(lowering: &mut Lowering) {
    for output in lowering.project.outputs().values().iter().filter(|output| is_key(output.key())) {
        let Some(value) = lowering.value(output).filter(|value| !lowering.plan.is_secret(value)) else { continue };
        lowering.plan.outputs.retain(|own| fold_key(&own.name) != fold_key(output.key()));
        add(&mut lowering.plan, lowering.target, output.key(), &sentence(output.key()), value);
    }
}

/// Drops the addresses of the last apps until the outputs fit a template.
pub(super) fn fit_template(plan: &mut Plan, target: Target) {
    let is_address = |output: &Output| {
        output.value.field.is_none() && output.value.any(&|it| matches!(it, Expr::Attribute(_, app::HOST)))
    };
    while !target.is_terraform() && plan.outputs.len() > MAX_TEMPLATE_OUTPUTS {
        let Some(position) = plan.outputs.iter().rposition(is_address) else { return };
        plan.outputs.remove(position);
        plan.omitted_outputs += 1;
    }
}

/// azd takes the names of outputs as environment variables, so there they are in capitals.
pub(super) fn add(plan: &mut Plan, target: Target, words: &str, description: &str, value: Term) {
    let wanted = if target.is_azd() { words.to_shouty_snake_case() } else { words.to_lower_camel_case() };
    let name = free_key(&wanted, |name| plan.outputs.iter().any(|it| fold_key(&it.name) == fold_key(name)));
    plan.outputs.push(Output { name, description: description.to_owned(), value });
}
