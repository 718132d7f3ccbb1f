//! Where each resource is in Terraform's state, and the blocks that bring it there from where it was.

use std::collections::HashSet;

use super::hcl::Block;
use crate::Target;
use crate::plan::{Address, Plan, Provider, Resource, Term};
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
        for provider in [target.provider_for(resource.kind, false), resource.provider] {
            for earlier in resource.earlier_addresses.iter().chain([&resource.address]) {
                let origin = spell(header_at(resource, provider, earlier));
                if taken.insert(origin.clone()) {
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
pub fn blocks(plan: &Plan, target: Target, is_wanted: &dyn Fn(usize) -> bool) -> Vec<Block> {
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
            let keep = Block::new("lifecycle", &[]).with("destroy", Term::from(false));
            let block = Block::new("removed", &[]).with("from", Term::name(from)).with_block(keep);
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
        if is_module_call(from) && !is_module_call(to) {
            let inner = resource.kind.declaration().azurerm_type.unwrap_or_default();
            moves.push((format!("{from}{index}.{inner}.this[0]"), format!("{to}{index}")));
        } else {
            moves.push((from.clone(), to.clone()));
        }
    }
    // Terraform follows a `count` that comes or goes by itself, but not for a module or for what a block moves.
    let is_module = resource.provider == Provider::CloudAstro;
    let is_of_workload = resource.workload.or_else(|| plan.resources[resource.parent()?].workload).is_some();
    let follows_enabled =
        resource.kind.is_workload() || resource.kind.is_extension() && is_of_workload || resource.service.is_some();
    if resource.when.is_some() && (is_module || follows_enabled && !moves.is_empty()) {
        moves.push((own.clone(), format!("{own}[0]")));
    } else if follows_enabled && !is_module && !moves.is_empty() {
        moves.push((format!("{own}[0]"), own));
    }
    moves
}

fn is_module_call(address: &str) -> bool {
    address.split('.').next() == Some("module")
}
