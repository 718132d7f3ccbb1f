//! Resources on the azapi provider, which takes ARM's own bodies.

use heck::ToSnakeCase;

use super::addresses::count;
use super::hcl::Block;
use crate::Target;
use crate::plan::{Expr, Function, GROUP, Plan, Provider, Resource, ResourceId, Term};
use crate::resources::Attribute;
use crate::resources::role::id_at_scope;

pub const SUBSCRIPTION_ID: &str = "subscriptionId";

fn subscription() -> Term {
    Term::join(["/subscriptions/".into(), Term::input(SUBSCRIPTION_ID)])
}

pub fn fill(plan: &Plan, target: Target, id: ResourceId, block: &mut Block) {
    let resource = &plan.resources[id];
    block.set("type", Term::text(resource.kind.versioned_type()));
    if let Some(full_id) = resource.existing.as_ref().and_then(|existing| existing.id.clone()) {
        return block.set("resource_id", full_id);
    }
    block.set("name", resource.name.clone());
    block.set("parent_id", parent_id(plan, target, id));
    if resource.existing.is_some() {
        return;
    }
    block.set("location", resource.kind.has_location().then(|| plan.location_of(resource)));
    block.set("tags", resource.tags.clone());
    if resource.kind.is_workload() {
        // Azure answers `Auto` to `auto`, which would be a change on every plan.
        block.set("ignore_casing", Term::from(true));
    }
    let mut body = resource.body.rewritten(&mut |expr| {
        let Expr::Function(Function::RoleDefinition, role) = expr else { return None };
        Some(id_at_scope(role[0].clone(), &plan.anchor_id(resource), Term::input(SUBSCRIPTION_ID)))
    });
    let secrets = take_secrets(plan, &mut body);
    if resource.kind.declaration().is_newer_than_azapi {
        block.set("schema_validation_enabled", Term::from(false));
    }
    // Without even an empty body, the resource is updated on every apply.
    block.set("body", body);
    block.set("sensitive_body", secrets);
    block.blocks.extend(Block::of_identity(&resource.identity));
}

fn parent_id(plan: &Plan, target: Target, id: ResourceId) -> Term {
    let resource = &plan.resources[id];
    let in_group = |name: &Term| Term::join([subscription(), "/resourceGroups/".into(), name.clone()]);
    let is_group_known = plan.resources[GROUP].existing.is_some() && target == Target::Azapi;
    match resource.existing.as_ref().and_then(|existing| existing.group.as_ref()) {
        _ if id == GROUP => subscription(),
        Some(group) => in_group(group),
        None if resource.anchor.is_none() && is_group_known => in_group(&plan.resources[GROUP].name),
        None => plan.parent_id(resource),
    }
}

/// Moves secret values out of `body`, into a tree of the same shape. The provider merges list items by `name`.
fn take_secrets(plan: &Plan, body: &mut Term) -> Option<Term> {
    let field = body.field.clone();
    let taken = match &mut body.expr {
        Expr::Object(entries) => {
            let mut taken = Vec::new();
            entries.retain_mut(|(key, value)| {
                let is_leaf = !matches!(value.expr, Expr::Object(_) | Expr::List(_));
                let is_secret = is_leaf && plan.is_secret(value);
                let secret = if is_secret { Some(value.clone()) } else { take_secrets(plan, value) };
                taken.extend(secret.map(|secret| (key.clone(), secret)));
                !is_secret
            });
            (!taken.is_empty()).then_some(Expr::Object(taken))
        }
        Expr::List(items) if items.iter().all(|item| has_plain_name(plan, item.guarded().1)) => {
            let taken: Vec<_> = items.iter_mut().filter_map(|item| take_secrets_of_item(plan, item)).collect();
            (!taken.is_empty()).then_some(Expr::List(taken))
        }
        _ => None,
    };
    taken.map(|expr| Term { expr, field })
}

fn has_plain_name(plan: &Plan, item: &Term) -> bool {
    item.get("name").is_some_and(|name| !plan.is_secret(name))
}

fn take_secrets_of_item(plan: &Plan, item: &mut Term) -> Option<Term> {
    if let Expr::When(pair) = &mut item.expr {
        return Some(take_secrets_of_item(plan, &mut pair[1])?.only_when(pair[0].clone()));
    }
    let mut secret = take_secrets(plan, item)?;
    secret.prepend("name", item.get("name")?.clone());
    Some(secret)
}

fn is_exported(attribute: Attribute) -> bool {
    attribute.arm.starts_with("properties.")
}

pub fn attribute(resource: &Resource, instance: &str, attribute: Attribute) -> String {
    if attribute.action.is_some() {
        let index = if resource.when.is_some() { "[0]" } else { "" };
        format!("data.azapi_resource_action.{}{index}.sensitive_output.{}", keys_label(resource), attribute.arm)
    } else if is_exported(attribute) {
        format!("{instance}.output.{}", attribute.arm)
    } else {
        format!("{instance}.{}", attribute.azurerm)
    }
}

fn keys_label(resource: &Resource) -> String {
    format!("{}_keys", resource.symbol.to_snake_case())
}

/// The look-ups of the keys that `reader` needs. A resource gives its keys only when asked for them.
pub fn key_lookups(plan: &Plan, reader: &Resource) -> Vec<(ResourceId, Block)> {
    let mut blocks = Vec::new();
    reader.body.visit(&mut |expr| {
        let Expr::Attribute(id, attribute) = *expr else { return };
        let resource = &plan.resources[id];
        let (Some(action), Provider::Azapi) = (attribute.action, resource.provider) else { return };
        let (mut kind, mut target) = (resource.kind.arm_type().to_owned(), plan.attribute(id, Attribute::ID));
        if let Some(part) = attribute.action_on {
            kind = format!("{kind}/{}", part.split('/').next().unwrap_or(part));
            target = Term::join([target, Term::text(format!("/{part}"))]);
        }
        let exported = attribute.arm.split('[').next().unwrap_or(attribute.arm);
        let mut block = Block::new("data", &["azapi_resource_action", &keys_label(resource)])
            .with("type", Term::text(format!("{kind}@{}", resource.kind.api_version())))
            .with("resource_id", target)
            .with("action", Term::text(action))
            .with("sensitive_response_export_values", Term::list([exported.into()]));
        block.leading.extend(resource.when.as_ref().map(count));
        blocks.push((id, block));
    });
    blocks
}

/// Names what others read of a resource. Unnamed, the provider would keep every read-only property in its state.
pub fn export_values(plan: &Plan, used: &[(ResourceId, Attribute)], block: &mut Block) {
    let [kind, label] = &block.labels[..] else { return };
    let resources = &plan.resources;
    let is_labelled = |it: &Resource| it.address.in_plan == *label && it.existing.is_some() == (block.kind == "data");
    let Some(id) = resources.iter().position(|it| kind == "azapi_resource" && is_labelled(it)) else {
        return;
    };
    let attributes = used.iter().filter(|(used, attribute)| *used == id && is_exported(*attribute));
    let paths = attributes.filter_map(|(_, attribute)| attribute.arm.split('[').next());
    let paths: std::collections::BTreeSet<_> = paths.collect();
    block.trailing.insert(
        0,
        ("response_export_values".to_owned(), Term::list(paths.into_iter().map(Term::text).collect::<Vec<_>>())),
    );
}
