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
        // An adoption names an instance, where a key has no index.
        let claim = |key: &String| unclaimed.remove(key).or_else(|| unclaimed.remove(key.strip_suffix("[0]")?));
        let partner = std::iter::once(&key(new, id)).chain(origins).find_map(claim);
        partners[id] = partner.filter(|partner| keeps_its_instance(&old.graph.vertices[*partner], vertex));
    }
    // Azure refuses a template's grant that is already there under another name, so the one replaces the other.
    let mut by_grant: HashMap<[String; 3], ResourceId> =
        unclaimed.into_values().filter_map(|id| Some((grant_of_template(old, id)?, id))).collect();
    for (id, _) in deployed(new) {
        if partners[id].is_none() && !by_grant.is_empty() {
            partners[id] = grant_of_template(new, id).and_then(|grant| by_grant.remove(&grant));
        }
    }
    partners
}

/// The ids of the principal's holder, the role and the scope.
fn grant_of_template(side: &Spelling, id: ResourceId) -> Option<[String; 3]> {
    let vertex = &side.graph.vertices[id];
    let grant = vertex.grant().filter(|_| vertex.state.is_none())?;
    Some([grant.principal, grant.role, grant.scope].map(|term| side.exact(term)))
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
