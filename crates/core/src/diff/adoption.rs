//! What an `adopt` section means for a comparison: the state may still have the addresses of the earlier code.

use std::collections::{HashMap, HashSet};

use super::{Change, Effect};
use crate::Target;
use crate::document::Path;
use crate::graph::Graph;
use crate::plan::Plan;
use crate::render::addresses;
use crate::schema::syntax::block_of;

/// Whether `address` is `block` or lies in it. A block is a resource or a module, with all its instances.
fn is_in_block(address: &str, block: &str) -> bool {
    block_of(address).strip_prefix(block).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The field of `adopt.leave` that takes `address` out of the state.
pub fn left_by<'l>(address: &str, left: &'l [(String, Path)]) -> Option<&'l Path> {
    left.iter().find(|(block, _)| is_in_block(address, block)).map(|(_, field)| field)
}

/// Gives each resource the address that it has until the adoption is applied.
pub fn restore_earlier_addresses(graph: &mut Graph, plan: &Plan) {
    for (vertex, resource) in graph.vertices.iter_mut().zip(&plan.resources) {
        let (Some(state), Some(adopted)) = (&mut vertex.state, &resource.adopted) else { continue };
        let has_kept_address =
            adopted.from.contains(&state.address) || adopted.from.contains(&addresses::instance(resource));
        if let Some(from) = adopted.from.first().filter(|_| !has_kept_address) {
            (state.address, state.is_counted) = (from.clone(), false);
        }
    }
}

/// Each address that `adopt` takes over, with the address of the resource that takes it.
fn taken_over(plan: &Plan) -> Vec<(&str, String)> {
    let mut pairs = Vec::new();
    for resource in plan.resources.iter().filter(|resource| resource.existing.is_none()) {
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
    for resource in new.resources.iter().filter(|resource| resource.existing.is_none()) {
        claimed.extend([addresses::address(resource), addresses::instance(resource)]);
    }
    let claimed_blocks: HashSet<String> = claimed.iter().map(|address| block_of(address)).collect();
    let instances = taken_over(old).into_iter().map(|(from, _)| from).filter(|from| !claimed.contains(*from));
    let blocks = left(old).iter().map(|(block, _)| block.as_str()).filter(|block| !claimed_blocks.contains(*block));
    instances.chain(blocks).filter(|address| left_by(address, left(new)).is_none()).collect()
}

/// For an abandoned address that is no resource of the old definition.
pub fn destruction(address: &str, stage: Option<&str>) -> Change {
    Change {
        effect: Effect::Destroy,
        address: address.to_owned(),
        stage: stage.map(String::from),
        causes: vec![Path::root().key("adopt")],
        from: None,
        details: Vec::new(),
        advice: vec!["To keep it, list it under `adopt.leave`, or declare it in a file of your own.".to_owned()],
    }
}

/// What may happen in a stage that has not applied the old definition yet, in whole sentences.
pub fn risks(old: &Plan, new: &Plan, target: Target) -> Vec<String> {
    let mut sentences = Vec::new();
    for address in abandoned(old, new, target) {
        sentences.push(format!(
            "`adopt` no longer names `{address}`. Terraform destroys it in any stage whose state still has that address."
        ));
    }
    let takers: HashMap<&str, String> = taken_over(old).into_iter().collect();
    for (from, taker) in taken_over(new).into_iter().filter(|_| target == Target::Terraform) {
        let is_swapped = takers.get(from).is_some_and(|it| *it != taker) && takers.values().any(|it| *it == taker);
        if is_swapped {
            sentences.push(format!(
                "`{taker}` now takes over `{from}`. Terraform replaces it in any stage whose state still has that address."
            ));
        }
    }
    sentences
}
