//! What a change costs, and what to do where the target cannot do it alone.

use std::collections::HashMap;

use super::matching::{address, deployed};
use super::{Change, Effect};
use crate::graph::{Spelling, Vertex};
use crate::plan::{Provider, ResourceId};
use crate::resources::{Disruption, Owner, ResourceKind};

fn loss(vertex: &Vertex) -> Vec<String> {
    Vec::from_iter(vertex.kind.declaration().loss.map(String::from))
}

pub fn on_destruction(old: &Spelling, id: ResourceId, new: &Spelling) -> Vec<String> {
    let way_out = new.find(old.id(id)).map(|twin| way_to_keep(old, id, new, twin));
    let way_out = way_out.or_else(|| way_to_keep_part(old, id, new));
    let vertex = &old.graph.vertices[id];
    let guard = match new.graph.counterpart_of(vertex).map(|id| &new.graph.vertices[id]) {
        Some(later) if later.is_protected => Some(GUARDED),
        later if vertex.is_protected && later.is_none_or(|later| later.is_found) => {
            Some("`protect` cannot stop this: removing the resource also removes its `prevent_destroy`.")
        }
        Some(_) | None => None,
    };
    way_out.into_iter().chain(loss(vertex)).chain(guard.map(String::from)).collect()
}

const GUARDED: &str = "Terraform refuses this plan until the service has `protect: false`.";

/// For a resource that Terraform would delete, although the new definition has the very same one as `twin_id`.
pub fn way_to_keep(old: &Spelling, id: ResourceId, new: &Spelling, twin_id: ResourceId) -> String {
    let (vertex, own) = (&old.graph.vertices[id], address(old, id));
    let (twin, its) = (&new.graph.vertices[twin_id], address(new, twin_id));
    if twin.is_found {
        format!("The new definition still uses it. To keep it, first run `terraform state rm '{own}'`.")
    } else if vertex.provider == Provider::Azapi && twin.provider != Provider::Azapi {
        format!(
            "Terraform cannot move it from azapi. To keep it, first run `terraform state rm '{own}'`, and import it \
             as `{its}`."
        )
    } else if let Some((earlier, later)) = key_of(vertex).zip(key_of(twin)).filter(|(earlier, later)| earlier != later)
    {
        format!("It is the same {} as `{later}`. To keep it, give that `movedFrom: {earlier}`.", vertex.kind.noun())
    } else {
        format!("It is the same resource as `{its}`. To keep it, first run `terraform state mv '{own}' '{its}'`.")
    }
}

/// For a part of a service that the new definition only looks up, and whose parts it therefore does not deploy.
fn way_to_keep_part(old: &Spelling, id: ResourceId, new: &Spelling) -> Option<String> {
    let vertex = &old.graph.vertices[id];
    let service = new.find(old.id(vertex.service?))?;
    match vertex.kind {
        _ if !new.graph.vertices[service].is_found => None,
        ResourceKind::Password => {
            let sentence =
                "The service keeps this password, and the new files ask for it. Copy it from the state first.";
            Some(sentence.to_owned())
        }
        ResourceKind::Backing(_) => Some(format!(
            "Its service stays in use. To keep it, first run `terraform state rm '{}'`.",
            address(old, id)
        )),
        _ => None,
    }
}

fn key_of(vertex: &Vertex) -> Option<&str> {
    Owner::at(vertex.origin.as_ref()?)?.key()
}

pub fn on_creation(old: &Spelling, new: &Spelling, id: ResourceId) -> Option<String> {
    let was_found = old.graph.vertices[old.find(new.id(id))?].is_found;
    match (was_found, &new.graph.vertices[id].state) {
        (false, _) => None,
        (true, Some(_)) => Some("It exists already, so Terraform fails unless you import it first.".to_owned()),
        (true, None) => Some("It exists already, so the deployment overwrites its settings.".to_owned()),
    }
}

pub fn on_orphan(old: &Spelling, id: ResourceId, new: &Spelling) -> Option<String> {
    let vertex = &old.graph.vertices[id];
    if new.find(old.id(id)).is_some() {
        return Some("The new definition still uses it, so do not delete it.".to_owned());
    }
    let is_triggered = || {
        let trigger = vertex.body.get_at("properties.configuration.triggerType");
        trigger.is_some_and(|trigger| trigger.as_text() != Some("Manual"))
    };
    let sentence = match vertex.kind {
        ResourceKind::App => "It runs, and is billed, until you delete it.",
        ResourceKind::Job if is_triggered() => "It goes on starting runs until you delete it.",
        ResourceKind::Role => "The access stays until you remove it.",
        ResourceKind::SignIn => "The app goes on asking for sign-in until you delete this.",
        ResourceKind::Lock if vertex.service.is_some() => "The lock holds until you delete it.",
        ResourceKind::Backing(_) if vertex.service == Some(id) => {
            "It keeps its data, and is billed, until you delete it."
        }
        ResourceKind::Backing(_) if vertex.kind.declaration().loss.is_none() => {
            "It stays in force until you delete it."
        }
        _ => return None,
    };
    Some(sentence.to_owned())
}

/// `is_of_identity` says whether its name, parent or region is among the causes.
pub fn on_replacement(old: &Vertex, new: &Vertex, is_of_identity: bool) -> Vec<String> {
    let refusal = match new.provider {
        Provider::Arm => Some("The deployment fails until you delete it."),
        Provider::Azapi if !is_of_identity => {
            Some("azapi plans this as an update, which Azure refuses. Apply it with `-replace`.")
        }
        Provider::Azapi | Provider::Azurerm | Provider::CloudAstro | Provider::Random => None,
    };
    let guard = new.is_protected.then(|| GUARDED.to_owned());
    refusal.map(String::from).into_iter().chain(loss(old)).chain(guard).collect()
}

pub fn on_move(old: &Vertex, new: &Vertex) -> Option<String> {
    let sentence = "azapi takes over only the id, so the plan also shows an update.";
    (old.provider != new.provider).then(|| sentence.to_owned())
}

pub fn on_disruption(disruption: Disruption) -> Option<String> {
    let sentence = match disruption {
        Disruption::Revision => return None,
        Disruption::Restart => "Every revision restarts.",
        Disruption::Stale => "Running replicas keep the old secret until you restart them.",
        Disruption::Emptied => "azurerm deletes the database and makes it again, so every key in it is lost.",
        Disruption::Resized => {
            "If Azure cannot scale it to this size, azurerm replaces it and every key is lost. Check the plan."
        }
    };
    Some(sentence.to_owned())
}

/// A lock that stays refuses the removal of what it covers. One that Terraform removes too protects nothing.
pub fn on_locks(old: &Spelling, changes: &mut [Change]) {
    let mut removals: HashMap<String, &mut Change> =
        changes.iter_mut().filter(|it| it.effect <= Effect::Replace).map(|it| (it.address.clone(), it)).collect();
    let locks = deployed(old).filter(|(_, vertex)| vertex.kind == ResourceKind::Lock);
    let is_removed = |id, lock: &Vertex| lock.state.is_some() && removals.contains_key(&address(old, id));
    let locked: HashMap<ResourceId, bool> =
        locks.filter_map(|(id, it)| Some((it.anchor?, is_removed(id, it)))).collect();
    for (id, vertex) in deployed(old).filter(|(_, vertex)| vertex.kind != ResourceKind::Lock) {
        let sentence = match (locked.get(&id), vertex.anchor.and_then(|anchor| locked.get(&anchor))) {
            (Some(true), _) => "Terraform removes its lock first, so the lock does not protect it.",
            (Some(false), _) | (_, Some(false)) => "A lock refuses this until it is removed.",
            (None, _) => continue,
        };
        if let Some(change) = removals.get_mut(&address(old, id)) {
            change.advice.push(sentence.to_owned());
        }
    }
}
