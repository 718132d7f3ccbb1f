//! Which resource of the old graph each one of the new graph is, as the target sees it.

use std::collections::HashMap;

use crate::graph::{Spelling, Vertex};
use crate::plan::{Provider, ResourceId};

/// For each new vertex, the old one that it takes over.
pub fn partners(old: &Spelling, new: &Spelling) -> Vec<Option<ResourceId>> {
    let mut unclaimed: HashMap<String, ResourceId> = deployed(old).map(|(id, _)| (key(old, id), id)).collect();
    let mut partners = vec![None; new.graph.vertices.len()];
    for (id, vertex) in deployed(new) {
        let origins = vertex.state.iter().flat_map(|state| state.origins.iter().rev());
        let partner = std::iter::once(&key(new, id)).chain(origins).find_map(|key| unclaimed.remove(key));
        partners[id] = partner.filter(|partner| keeps_its_instance(&old.graph.vertices[*partner], vertex));
    }
    partners
}

pub fn deployed<'g>(side: &Spelling<'g>) -> impl Iterator<Item = (ResourceId, &'g Vertex)> + use<'g> {
    side.graph.vertices.iter().enumerate().filter(|(_, vertex)| vertex.is_deployed())
}

/// Terraform goes by address, and a template by id.
fn key(side: &Spelling, id: ResourceId) -> String {
    match &side.graph.vertices[id].state {
        Some(state) => state.address.clone(),
        None => side.id(id).to_owned(),
    }
}

/// Nothing moves a module call back from its index when it loses its `count`, nor a grant that has other moves.
fn keeps_its_instance(old: &Vertex, new: &Vertex) -> bool {
    let is_counted = |vertex: &Vertex| vertex.state.as_ref().is_some_and(|state| state.is_counted);
    let leaves_module = old.provider == Provider::CloudAstro && new.provider != Provider::CloudAstro;
    match (is_counted(old), is_counted(new)) {
        (true, false) => {
            old.provider != Provider::CloudAstro && new.state.as_ref().is_some_and(|state| state.follows_count)
        }
        (false, true) => !leaves_module,
        (true, true) | (false, false) => true,
    }
}

/// The resource as the target knows it.
pub fn address(side: &Spelling, id: ResourceId) -> String {
    match &side.graph.vertices[id].state {
        Some(state) if state.is_counted => format!("{}[0]", state.address),
        Some(state) => state.address.clone(),
        None => side.relative_id(id),
    }
}
