//! Role assignments and locks, where they concern something that has been carried.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use stowplan_core::azure::{role_guid, role_name};
use stowplan_core::resources::{Attribute, ResourceKind, identity};
use stowplan_core::schema::{self, Declared, Kind};

use super::{Converter, references};
use crate::evaluate::Instances;
use crate::shapes::{EXTRAS, ShapedResource};
use crate::value::{Piece, Val};

/// A module that a switch turns on usually holds an app with its identity.
pub(super) fn switched_identities(instances: &Instances, workloads: &[Rc<ShapedResource>]) -> HashSet<usize> {
    let mut holders: HashMap<usize, Vec<usize>> = HashMap::new();
    for workload in workloads {
        let ids = workload.body.read("identity.userAssignedIdentities");
        for id in ids.entries().iter().map(|(id, _)| id).chain(ids.items()) {
            if let Some(identity) = id.attribute_of(Attribute::ID) {
                holders.entry(identity).or_default().push(workload.id);
            }
        }
    }
    let mut switched = HashSet::new();
    for (id, holders) in holders {
        let switch = instances[id].enabled.pieces();
        let is_switched = !instances[id].is_existing && matches!(switch.as_deref(), Some([Piece::Input(_)]));
        if is_switched && holders.iter().all(|holder| instances[*holder].enabled.pieces() == switch) {
            switched.insert(id);
        }
    }
    switched
}

pub(super) fn convert(converter: &mut Converter, workloads: &[Rc<ShapedResource>]) {
    for workload in workloads {
        let Some(owner) = converter.owners.get(&workload.id).cloned() else { continue };
        for assignment in workload.body.read(EXTRAS).read("roleAssignments").items() {
            add_assignment(converter, &owner, assignment);
        }
    }
    for role in roles(converter) {
        let (holder, scope) = converter.graph.parties_of(&role);
        let (holder, scope) = (carried(converter, holder), carried(converter, scope));
        if holder.is_none() && scope.is_none() {
            continue;
        }
        let properties = role.body.read("properties").at(&role.body.origin);
        let is_plain = properties.read("condition").is_null() && !is_above_group(&role.anchor);
        match (holder.filter(|_| is_plain), scope) {
            (Some(holder), _) => add_grant(converter, &holder, &properties, &role.anchor),
            (None, Some(scope)) if is_workload(&scope) => add_assignment(converter, &scope, &properties),
            _ => {}
        }
    }
    for lock in converter.graph.created(ResourceKind::Lock) {
        if let Some(scope) =
            carried(converter, lock.anchor.attribute_of(Attribute::ID)).filter(|scope| is_workload(scope))
        {
            let settings = lock.body.read("properties").with("name", lock.name.clone()).at(&lock.body.origin);
            converter.put(&scope.splitn(2, '.').collect::<Vec<_>>(), schema::Workload::KIND, "lock", &settings);
        }
    }
}

/// Those that this stage creates, and those that are switched off together with their identity.
fn roles(converter: &mut Converter) -> Vec<Rc<ShapedResource>> {
    let mut roles = converter.graph.created(ResourceKind::Role);
    for id in converter.graph.evaluator.instances.of_kind(ResourceKind::Role).to_vec() {
        if converter.switched.is_empty() || converter.graph.is_created(id) {
            continue;
        }
        let Some(role) = converter.graph.get(id) else { continue };
        let holder = role.property("principalId").attribute_of(identity::PRINCIPAL_ID);
        let switch = |id: usize| converter.graph.evaluator.instances[id].enabled.pieces();
        if holder.is_some_and(|holder| converter.switched.contains(&holder) && switch(holder) == switch(id)) {
            roles.push(role);
        }
    }
    roles
}

fn carried(converter: &mut Converter, id: Option<usize>) -> Option<String> {
    let id = converter.graph.canonical(id?);
    converter.owners.get(&id).cloned()
}

fn add_grant(converter: &mut Converter, holder: &str, properties: &Val, scope: &Val) {
    let scope = references::by_its_service(converter, scope);
    let Some(role) = role(properties) else { return };
    let grant = Val::object([("role", role), ("scope", scope)]).at(&properties.origin);
    append(converter, holder, schema::Identity::KIND, "grants", grant);
}

fn add_assignment(converter: &mut Converter, workload: &str, properties: &Val) {
    let Some(role) = role(properties) else { return };
    let assignment = properties.with("roleDefinitionId", Val::default()).with("role", role);
    append(converter, workload, schema::Workload::KIND, "roleAssignments", assignment);
}

fn append(converter: &mut Converter, owner: &str, shape: Kind, key: &str, item: Val) {
    let Some(list) = converter.field(shape, key, &Val::list([item])) else { return };
    let own = converter.section(&owner.splitn(2, '.').collect::<Vec<_>>()).entry(key).items_mut();
    for item in list.items() {
        if !own.contains(item) {
            own.push(item.clone());
        }
    }
}

fn is_workload(owner: &str) -> bool {
    owner.starts_with("apps.") || owner.starts_with("jobs.")
}

/// A role's name where Stowplan knows it, or else its GUID. The id that holds the GUID may be partly unknown.
pub fn role(properties: &Val) -> Option<Val> {
    let definition = properties.read("roleDefinitionId");
    let text = definition.text().or_else(|| {
        if let Some(Piece::Literal(last)) = definition.pieces()?.pop() {
            role_guid(&last).map(Into::into)
        } else {
            None
        }
    })?;
    Some(Val::from(role_name(&text).or(role_guid(&text)).unwrap_or(&text)).at(&definition.origin))
}

fn is_above_group(scope: &Val) -> bool {
    let pieces = scope.pieces().unwrap_or_default();
    let is_in_group = pieces
        .iter()
        .any(|piece| matches!(piece, Piece::Literal(text) if text.to_lowercase().contains("/resourcegroups/")));
    matches!(pieces.first(), Some(Piece::Literal(_))) && !is_in_group
}
