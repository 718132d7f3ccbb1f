//! Role assignments and locks, where they concern something that has been carried.

use std::collections::HashMap;
use std::rc::Rc;

use stowplan_core::azure::{role_guid, role_name};
use stowplan_core::resources::{Attribute, ResourceKind, identity};
use stowplan_core::schema::{self, Declared, Kind};

use super::Converter;
use crate::shapes::{EXTRAS, Resource};
use crate::value::{Piece, Val};

impl Converter<'_, '_, '_> {
    /// A module that a switch turns on usually holds an app with its identity.
    pub(super) fn find_switched_identities(&mut self, workloads: &[Rc<Resource>]) {
        let instances = &self.graph.evaluator.instances;
        let mut holders: HashMap<usize, Vec<usize>> = HashMap::new();
        for workload in workloads.iter().filter(|_| self.is_import()) {
            let ids = workload.body.read("identity.userAssignedIdentities");
            for id in ids.entries().iter().map(|(id, _)| id).chain(ids.items()) {
                if let Some(identity) = id.attribute_of(Attribute::ID) {
                    holders.entry(identity).or_default().push(workload.id);
                }
            }
        }
        for (id, holders) in holders {
            let switch = instances[id].enabled.pieces();
            let is_switched = !instances[id].is_existing && matches!(switch.as_deref(), Some([Piece::Input(_)]));
            if is_switched && holders.iter().all(|holder| instances[*holder].enabled.pieces() == switch) {
                self.switched.insert(id);
            }
        }
    }

    pub(super) fn convert_access(&mut self, workloads: &[Rc<Resource>]) {
        for workload in workloads {
            let Some(owner) = self.owners.get(&workload.id).cloned() else { continue };
            for assignment in workload.body.read(EXTRAS).read("roleAssignments").items() {
                self.add_assignment(&owner, assignment);
            }
        }
        for role in self.roles() {
            let (holder, scope) = self.graph.parties_of(&role);
            let (holder, scope) = (self.carried(holder), self.carried(scope));
            if holder.is_none() && scope.is_none() {
                continue;
            }
            let properties = role.body.read("properties").at(&role.body.origin);
            let is_plain = properties.read("condition").is_null() && !is_above_group(&role.anchor);
            let is_carried = match (holder.filter(|_| is_plain), scope) {
                (Some(holder), _) => self.add_grant(&holder, &properties, &role.anchor),
                (None, Some(scope)) if is_workload(&scope) => self.add_assignment(&scope, &properties),
                _ => None,
            };
            self.owners.extend(is_carried.map(|()| (role.id, String::new())));
        }
        for lock in self.graph.created(ResourceKind::Lock) {
            if let Some(scope) =
                self.carried(lock.anchor.attribute_of(Attribute::ID)).filter(|scope| is_workload(scope))
            {
                self.owners.insert(lock.id, String::new());
                let settings = lock.body.read("properties").with("name", lock.name.clone()).at(&lock.body.origin);
                self.put(&scope.splitn(2, '.').collect::<Vec<_>>(), schema::Workload::KIND, "lock", &settings);
            }
        }
    }

    /// Those that this stage creates, and those that are switched off together with their identity.
    fn roles(&mut self) -> Vec<Rc<Resource>> {
        let mut roles = self.graph.created(ResourceKind::Role);
        for id in self.graph.evaluator.of_kind(ResourceKind::Role).to_vec() {
            if self.switched.is_empty() || self.graph.is_created(id) {
                continue;
            }
            let Some(role) = self.graph.get(id) else { continue };
            let holder = role.property("principalId").attribute_of(identity::PRINCIPAL_ID);
            let switch = |id: usize| self.graph.evaluator.instances[id].enabled.pieces();
            if holder.is_some_and(|holder| self.switched.contains(&holder) && switch(holder) == switch(id)) {
                roles.push(role);
            }
        }
        roles
    }

    fn carried(&mut self, id: Option<usize>) -> Option<String> {
        let id = self.graph.canonical(id?);
        self.owners.get(&id).cloned()
    }

    fn add_grant(&mut self, holder: &str, properties: &Val, scope: &Val) -> Option<()> {
        let scope = self.by_its_service(scope);
        let grant = Val::object([("role", role(properties)?), ("scope", scope)]).at(&properties.origin);
        self.append(holder, schema::Identity::KIND, "grants", grant)
    }

    fn add_assignment(&mut self, workload: &str, properties: &Val) -> Option<()> {
        let assignment = properties.with("roleDefinitionId", Val::default()).with("role", role(properties)?);
        self.append(workload, schema::Workload::KIND, "roleAssignments", assignment)
    }

    fn append(&mut self, owner: &str, shape: Kind, key: &str, item: Val) -> Option<()> {
        let list = self.field(shape, key, &Val::list([item]))?;
        let own = self.section(&owner.splitn(2, '.').collect::<Vec<_>>()).entry(key).items_mut();
        own.extend(list.items().iter().filter(|item| !own.contains(item)).cloned().collect::<Vec<_>>());
        Some(())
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
