//! What a deployment tells whoever ran it.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase};

use super::Lowering;
use super::names::plain_label;
use super::parameters::sentence;
use crate::Target;
use crate::azure::MAX_TEMPLATE_OUTPUTS;
use crate::inputs::free_key;
use crate::plan::{Expr, GROUP, Output, Term};
use crate::reference::{fold_key, is_key};
use crate::resources::{Attribute, Owner, ResourceKind, Section, app, registry, workload};

impl Lowering<'_> {
    pub(super) fn output_neighbours(&mut self) {
        if self.target.is_azd() {
            let group = self.plan.attribute(GROUP, Attribute::NAME);
            self.output("AZURE_RESOURCE_GROUP", "The group in which azd looks for services.", group);
        }
        let Some(id) = self.id_of(Owner::Single(ResourceKind::Registry)) else { return };
        if self.plan.resources[id].existing.is_none() || self.target.is_azd() {
            let name = if self.target.is_azd() { "AZURE_CONTAINER_REGISTRY_ENDPOINT" } else { "registry login server" };
            self.output(name, "The host to which images are pushed.", self.plan.attribute(id, registry::LOGIN_SERVER));
        }
    }

    /// What the caller of a module needs to attach its own resources: ids, addresses and principals.
    pub(super) fn output_for_caller(&mut self) {
        if self.target != Target::TerraformModule {
            return;
        }
        for id in 0..self.plan.resources.len() {
            let resource = self.plan.resources[id].clone();
            let mut attributes = resource.kind.declaration().attributes.to_vec();
            // An app's address has an output already.
            let is_address = |it: &Attribute| [app::HOST, app::URL, app::LATEST_REVISION_HOST].contains(it);
            attributes.retain(|it| resource.existing.is_none() && !it.is_secret && !is_address(it));
            if resource.identity.has_system {
                attributes.push(workload::PRINCIPAL_ID);
            }
            let subject = match resource.kind.declaration().section {
                Some(Section::Keyed(_)) => format!("{} {}", self.stems[id].in_kind, resource.kind.noun()),
                Some(Section::Single(..)) | None => resource.kind.noun().to_owned(),
            };
            for attribute in attributes {
                let value = self.plan.attribute(id, attribute);
                if self.plan.outputs.iter().any(|output| output.value == value) {
                    continue;
                }
                let words = attribute.key.to_snake_case().replace('_', " ");
                let value =
                    resource.when.clone().map_or(value.clone(), |when| Term::choose(when, value, Term::default()));
                self.output(
                    &plain_label(&format!("{subject} {words}")),
                    &format!("The {words} of the {subject}."),
                    value,
                );
            }
        }
    }

    /// A declared output takes the place of one of Stowplan's own that has its name.
    pub(super) fn output_declared(&mut self) {
        for output in self.project.outputs().values().iter().filter(|output| is_key(output.key())) {
            let Some(value) = self.value(output).filter(|value| !self.plan.is_secret(value)) else { continue };
            self.plan.outputs.retain(|own| fold_key(&own.name) != fold_key(output.key()));
            self.output(output.key(), &sentence(output.key()), value);
        }
    }

    /// Drops the addresses of the last apps until the outputs fit a template.
    pub(super) fn fit_outputs(&mut self) {
        let is_address = |output: &Output| {
            output.value.field.is_none() && output.value.any(&|it| matches!(it, Expr::Attribute(_, app::HOST)))
        };
        while !self.target.is_terraform() && self.plan.outputs.len() > MAX_TEMPLATE_OUTPUTS {
            let Some(position) = self.plan.outputs.iter().rposition(is_address) else { return };
            self.plan.outputs.remove(position);
            self.plan.omitted_outputs += 1;
        }
    }

    /// azd takes the names of outputs as environment variables, so there they are in capitals.
    pub(super) fn output(&mut self, words: &str, description: &str, value: Term) {
        let wanted = if self.target.is_azd() { words.to_shouty_snake_case() } else { words.to_lower_camel_case() };
        let name = free_key(&wanted, |name| self.plan.outputs.iter().any(|it| fold_key(&it.name) == fold_key(name)));
        self.plan.outputs.push(Output { name, description: description.to_owned(), value });
    }
}
