//! Where each resource is in Terraform's state, and the blocks that bring it there from where it was.

use std::collections::HashSet;

use super::hcl::Block;
use crate::Target;
use crate::plan::{Address, Expr, Plan, Provider, Resource, Term};
use crate::resources::ResourceKind;

/// The kind of a resource's block, and its labels.
pub fn header(resource: &Resource) -> (&'static str, Vec<String>) {
    header_at(resource, resource.provider, &resource.address)
}

fn header_at(resource: &Resource, provider: Provider, address: &Address) -> (&'static str, Vec<String>) {
    let kind = if resource.existing.is_some() { "data" } else { "resource" };
    match (provider, resource.kind.declaration().azurerm_type) {
        (Provider::CloudAstro, _) => ("module", vec![address.in_plan.clone()]),
        (Provider::Azurerm, Some(name)) => (kind, vec![name.to_owned(), address.in_kind.clone()]),
        (Provider::Random, _) => (kind, vec![resource.kind.arm_type().to_owned(), address.in_kind.clone()]),
        _ if resource.kind.declaration().is_always_there => {
            (kind, vec!["azapi_update_resource".to_owned(), address.in_plan.clone()])
        }
        _ => (kind, vec!["azapi_resource".to_owned(), address.in_plan.clone()]),
    }
}

fn spell(header: (&str, Vec<String>)) -> String {
    match header {
        ("resource", labels) => labels.join("."),
        (kind, labels) => format!("{kind}.{}", labels.join(".")),
    }
}

pub fn address(resource: &Resource) -> String {
    spell(header(resource))
}

/// The address, with the index that a `count` gives it.
pub fn instance(resource: &Resource) -> String {
    address(resource) + if resource.when.is_some() { "[0]" } else { "" }
}

/// For each resource, the addresses from which it is moved, oldest first.
///
/// Terraform refuses a move from an address that is declared, or that another move leaves too.
pub fn origins(plan: &Plan, target: Target) -> Vec<Vec<String>> {
    let mut taken: HashSet<String> = plan.resources.iter().map(address).collect();
    let mut origins_of = |resource: &Resource| {
        let mut origins = Vec::new();
        if resource.existing.is_some() {
            return origins;
        }
        let adopted = resource.adopted.as_ref().map_or(&[][..], |adopted| &adopted.from);
        let own = instance(resource);
        origins.extend(adopted.iter().filter(|from| **from != own && **from != address(resource)).cloned());
        // Nothing can be moved from azapi back to azurerm.
        let was_on_azapi = adopted.iter().any(|from| from.contains("azapi_resource."));
        let first_provider = if was_on_azapi { resource.provider } else { target.provider_for(resource.kind, false) };
        for provider in [first_provider, resource.provider] {
            for earlier in resource.earlier_addresses.iter().chain([&resource.address]) {
                let origin = spell(header_at(resource, provider, earlier));
                if taken.insert(origin.clone()) && !origins.contains(&origin) {
                    origins.push(origin);
                }
            }
        }
        origins
    };
    plan.resources.iter().map(&mut origins_of).collect()
}

/// Whether a resource asks for azapi in a target that would give it to azurerm.
pub fn has_left_azurerm(resource: &Resource, target: Target) -> bool {
    resource.existing.is_none() && resource.provider != target.provider_for(resource.kind, false)
}

/// The custom domains that azurerm may hold for an app that now sends them itself. They must not be destroyed.
pub fn forgotten(plan: &Plan, target: Target, app: &Resource) -> Vec<String> {
    let (Some(workload), Some(kind)) = (app.workload, ResourceKind::Domain.declaration().azurerm_type) else {
        return Vec::new();
    };
    if app.kind != ResourceKind::App || !has_left_azurerm(app, target) {
        return Vec::new();
    }
    let labels = plan.workloads[workload].domains.iter().flat_map(|domain| &domain.earlier_labels);
    labels.map(|label| format!("{kind}.{label}")).collect()
}

/// The `moved` and `removed` blocks of the resources that `is_wanted` chooses.
pub(super) fn blocks(plan: &Plan, target: Target, is_wanted: &dyn Fn(usize) -> bool) -> Vec<Block> {
    let origins = origins(plan, target);
    let mut taken: HashSet<String> = plan.resources.iter().map(address).chain(origins.concat()).collect();
    let mut blocks = Vec::new();
    for (id, resource) in plan.resources.iter().enumerate().filter(|(id, _)| is_wanted(*id)) {
        let field = resource.field.clone();
        for (from, to) in moves(plan, resource, &origins[id]) {
            let block = Block::new("moved", &[]).with("from", Term::name(from)).with("to", Term::name(to));
            blocks.push(Block { field: field.clone(), ..block });
        }
        for from in forgotten(plan, target, resource).into_iter().filter(|from| taken.insert(from.clone())) {
            let block = forgetting(&from);
            let comment = Some("The app holds this domain itself on azapi.".to_owned());
            blocks.push(Block { field: field.clone(), comment, ..block });
        }
    }
    blocks
}

/// A resource may be moved from only one address, so its origins form a chain.
fn moves(plan: &Plan, resource: &Resource, origins: &[String]) -> Vec<(String, String)> {
    let own = address(resource);
    let index = if resource.when.is_some() { "[0]" } else { "" };
    let mut moves = Vec::new();
    for (from, to) in origins.iter().zip(origins.iter().skip(1).chain([&own])) {
        let is_adopted = resource.adopted.as_ref().is_some_and(|adopted| adopted.from.contains(from));
        if is_module_call(from) && !is_module_call(to) && !is_adopted {
            let inner = resource.kind.declaration().azurerm_type.unwrap_or_default();
            moves.push((format!("{from}{index}.{inner}.this[0]"), format!("{to}{index}")));
        } else {
            moves.push((from.clone(), to.clone()));
        }
    }
    // Terraform follows a `count` that comes or goes by itself, but not for a module or for what a block moves.
    let is_module = resource.provider == Provider::CloudAstro;
    let has_own_switch = resource.kind.is_extension() || resource.kind == ResourceKind::Identity;
    let is_counted_anew = follows_enabled(plan, resource) || resource.adopted.is_some() || has_own_switch;
    let indexed = format!("{own}[0]");
    if resource.when.is_some() && (is_module || is_counted_anew && !moves.is_empty()) {
        moves.push((own, indexed));
    } else if follows_enabled(plan, resource) && !is_module && moves.last().is_some_and(|(from, _)| *from != indexed) {
        // Two moves of single instances cannot end at one address, so the first leads into the second.
        if let Some((_, to)) = moves.last_mut().filter(|(from, _)| from.ends_with(']')) {
            to.clone_from(&indexed);
        }
        moves.push((indexed, own));
    }
    moves
}

/// Whether the `enabled` of a workload or a service can give it a `count`.
pub fn follows_enabled(plan: &Plan, resource: &Resource) -> bool {
    let is_of_workload = resource.workload.or_else(|| plan.resources[resource.parent()?].workload).is_some();
    resource.kind.is_workload() || resource.kind.is_extension() && is_of_workload || resource.service.is_some()
}

fn is_module_call(address: &str) -> bool {
    address.split('.').next() == Some("module")
}

/// A block that takes an address out of the state. Without its `lifecycle`, it would destroy what is there.
pub fn forgetting(from: &str) -> Block {
    let keep = Block::new("lifecycle", &[]).with("destroy", Term::from(false));
    Block::new("removed", &[]).with("from", Term::name(from)).with_block(keep)
}

/// The argument that gives a switched resource its index.
pub fn count(when: &Term) -> (String, Term) {
    let count = match when.expr {
        Expr::Bool(is_on) => Term::number(u8::from(is_on)),
        _ => Term::choose(when.clone(), Term::number(1), Term::number(0)),
    };
    ("count".to_owned(), Term { field: when.field.clone(), ..count })
}
