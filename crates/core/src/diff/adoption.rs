//! What an `adopt` section means for a comparison: the state may still have the addresses of the earlier code.

use std::collections::{HashMap, HashSet};

use super::{Change, Deployed, Effect};
use crate::Target;
use crate::document::Path;
use crate::graph::Graph;
use crate::plan::{Plan, Resource};
use crate::render::addresses;
use crate::resources::ResourceKind;
use crate::schema::syntax::block_of;

/// The field of `adopt.leave` that takes `address` out of the state. It names a resource or a module, with all its
/// instances.
pub fn left_by<'l>(address: &str, left: &'l [(String, Path)]) -> Option<&'l Path> {
    let own = block_of(address);
    let holds_it = |block: &str| own.strip_prefix(block).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    left.iter().find(|(block, _)| holds_it(block)).map(|(_, field)| field)
}

/// Gives each resource the address that it has until the adoption is applied.
pub fn restore_earlier_addresses(graph: &mut Graph, plan: &Plan) {
    for (vertex, resource) in graph.vertices.iter_mut().zip(&plan.resources) {
        let (Some(state), Some(adopted)) = (&mut vertex.state, &resource.adopted) else { continue };
        let has_kept_address =
            adopted.from.contains(&state.address) || adopted.from.contains(&addresses::instance(resource));
        if !has_kept_address && let Some(from) = adopted.from.first() {
            (state.address, state.is_counted) = (from.clone(), false);
        }
    }
}

/// Each address that `adopt` takes over, with the address of the resource that takes it.
fn taken_over(plan: &Plan) -> Vec<(&str, String)> {
    let mut pairs = Vec::new();
    for resource in plan.created() {
        for from in resource.adopted.iter().flat_map(|adopted| &adopted.from) {
            pairs.push((from.as_str(), addresses::address(resource)));
        }
    }
    pairs
}

fn left(plan: &Plan) -> &[(String, Path)] {
    plan.adoption.as_ref().map_or(&[], |adoption| &adoption.left)
}

/// The addresses that the old `adopt` names, and that the new code neither declares, moves nor leaves running.
pub fn abandoned<'p>(old: &'p Plan, new: &Plan, target: Target) -> Vec<&'p str> {
    if old.adoption.is_none() || target != Target::Terraform {
        return Vec::new();
    }
    let mut claimed: HashSet<String> = addresses::origins(new, target).into_iter().flatten().collect();
    for resource in new.created() {
        claimed.extend([addresses::address(resource), addresses::instance(resource)]);
    }
    let moved = taken_over(old).into_iter().map(|(from, _)| from);
    let named = moved.chain(left(old).iter().map(|(block, _)| block.as_str()));
    named.filter(|address| !claimed.contains(*address) && left_by(address, left(new)).is_none()).collect()
}

/// For an abandoned address that is no resource of the old definition.
pub fn destruction(address: &str, stage: Option<&str>) -> Change {
    let advice = "Terraform destroys all at this address that `adopt` does not name. To keep it, list it under \
                  `adopt.leave`, or declare it in a file of your own, which this report does not read.";
    Change {
        effect: Effect::Destroy,
        address: address.to_owned(),
        stage: stage.map(String::from),
        causes: vec![Path::root().key("adopt")],
        from: None,
        details: Vec::new(),
        advice: vec![advice.to_owned()],
    }
}

/// What the edits of `adopt` may do beyond the changes that the graphs show, in whole sentences.
pub fn doubts(old: &Plan, new: &Plan, target: Target, deployed: Deployed) -> Vec<String> {
    if target != Target::Terraform {
        return Vec::new();
    }
    let mut sentences = [reused_addresses(old, new), weakened_entries(old, new, deployed)].concat();
    // A stage may not have applied the old definition yet.
    if deployed == Deployed::OldDefinition {
        for address in abandoned(old, new, target) {
            sentences.push(format!(
                "`adopt` no longer names `{address}`. Terraform destroys it in any stage whose state still has that \
                 address."
            ));
        }
        sentences.extend(swaps(old, new));
    }
    sentences
}

/// The old definition knows nothing of a resource that it leaves running, so it cannot be compared.
fn reused_addresses(old: &Plan, new: &Plan) -> Vec<String> {
    // No adoption takes a password over, not even from Stowplan's own output, and keeping its address keeps it.
    let declared = new.created().filter(|resource| resource.kind != ResourceKind::Password).map(addresses::address);
    let reused = declared.filter(|address| left_by(address, left(old)).is_some());
    let sentence = |address| {
        format!(
            "`{address}` was left running, and is now declared. If the state still has that address, Terraform changes \
             or replaces what is there."
        )
    };
    reused.map(sentence).collect()
}

fn weakened_entries(old: &Plan, new: &Plan, deployed: Deployed) -> Vec<String> {
    let later: HashMap<String, &Resource> = new.created().map(|it| (addresses::address(it), it)).collect();
    let mut sentences = Vec::new();
    for resource in old.created() {
        let address = addresses::address(resource);
        let (Some(before), Some(later)) = (&resource.adopted, later.get(&address)) else { continue };
        let is_imported = later.adopted.as_ref().is_some_and(|after| after.is_imported);
        if before.is_imported && !is_imported && deployed == Deployed::AdoptedCode {
            sentences.push(format!("`{address}` is running and is not imported, so Terraform cannot create it."));
        }
        let Some(after) = &later.adopted else { continue };
        for argument in before.ignored.iter().filter(|argument| !after.ignored.contains(argument)) {
            sentences.push(format!(
                "`{address}` no longer ignores `{argument}`. If that differs in Azure, Terraform changes or replaces it."
            ));
        }
    }
    sentences
}

fn swaps(old: &Plan, new: &Plan) -> Vec<String> {
    let takers: HashMap<&str, String> = taken_over(old).into_iter().collect();
    let mut sentences = Vec::new();
    for (from, taker) in taken_over(new) {
        if takers.get(from).is_some_and(|it| *it != taker) && takers.values().any(|it| *it == taker) {
            sentences.push(format!(
                "`{taker}` now takes over `{from}`. Terraform replaces it in any stage whose state still has that \
                 address."
            ));
        }
    }
    sentences
}

/// Whether some resource has another earlier address in each stage.
pub fn differs_by_stage(plan: &Plan) -> bool {
    plan.created().any(|resource| resource.adopted.as_ref().is_some_and(|adopted| adopted.from.len() > 1))
}
