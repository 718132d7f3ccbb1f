//! Who may do what: each grant as principal, role and scope.

use std::collections::{HashMap, HashSet};

use super::look_up::Directory;
use super::types::{self, COSMOS_ROLE, VAULT, VAULT_POLICY};
use super::{Existence, Id, WiredValue};
use crate::azure::{is_guid, role_name};

/// Often granted in the belief that it reads secrets. A definition has no name for it.
const VAULT_CONTRIBUTOR_GUID: &str = "f25e0fa2-a7c8-4377-a976-54943a77a395";

#[derive(Clone, Copy)]
pub(crate) struct WiredGrant<'w> {
    /// The resource that grants it.
    pub resource: Id,
    pub means: Means<'w>,
    pub principal: WiredValue<'w>,
    /// None if it is not known, or is above every resource group.
    pub scope: Option<Id>,
}

#[derive(Clone, Copy)]
pub(crate) enum Means<'w> {
    /// An Azure role, by its name or id.
    Role(WiredValue<'w>),
    AccessPolicy,
    /// A role of the service's own kind.
    Own,
}

impl<'w> WiredGrant<'w> {
    /// None for a custom role, and for any other that may allow anything.
    pub fn role_name(&self) -> Option<&'w str> {
        let Means::Role(role) = self.means else { return None };
        let last = role.outline().rsplit('/').next()?;
        let is_built_in = |name: &&str| {
            crate::azure::MANAGEMENT_ROLES.contains(name)
                || types::SERVICES.iter().flat_map(|it| it.data_roles).any(|start| name.starts_with(start))
        };
        if last.eq_ignore_ascii_case(VAULT_CONTRIBUTOR_GUID) {
            return Some("Key Vault Contributor");
        }
        role_name(last).or(role.text().filter(|name| !is_guid(name)).filter(is_built_in))
    }
}

#[derive(Default)]
pub(crate) struct Grants<'w> {
    pub all: Vec<WiredGrant<'w>>,
    /// By the identity, or by the workload that stands for its system identity.
    by_principal: HashMap<Id, Vec<WiredGrant<'w>>>,
    /// Those whose principal may be any identity.
    unplaced: Vec<WiredGrant<'w>>,
    /// The principals whose id goes somewhere else too, such as into a group or an output.
    passed_on: HashSet<Id>,
}

impl<'w> Grants<'w> {
    pub fn new(directory: &Directory<'w>) -> Self {
        let mut this = Self::default();
        for (id, resource) in directory.resources.iter().enumerate().filter(|(_, it)| it.may_be_created()) {
            let grants = grants_of(directory, id);
            if grants.is_empty() && !resource.is_workload() {
                this.note_passed_on(directory, directory.wiring.body(id));
            }
            this.all.extend(grants);
        }
        this.note_passed_on(directory, directory.wiring.value(&directory.wiring.outputs));
        for grant in &this.all {
            let holder = grant.principal.attribute().and_then(|read| directory.owner(read.resource));
            if let Some(holder) = holder {
                this.by_principal.entry(holder).or_default().push(*grant);
            }
            if may_be_anyone(directory, grant.principal, holder) {
                this.unplaced.push(*grant);
            }
        }
        this
    }

    fn note_passed_on(&mut self, directory: &Directory, value: WiredValue) {
        let principals = value.reads().into_iter().filter(|read| read.is("principalid"));
        self.passed_on.extend(principals.filter_map(|read| directory.owner(read.resource)));
    }

    pub fn of(&self, principal: Id) -> &[WiredGrant<'w>] {
        self.by_principal.get(&principal).map_or(&[], Vec::as_slice)
    }

    /// Its own grants, and those that may be its own.
    pub fn perhaps_of(&self, principal: Id) -> impl Iterator<Item = &WiredGrant<'w>> {
        self.of(principal).iter().chain(&self.unplaced)
    }

    pub fn is_passed_on(&self, principal: Id) -> bool {
        self.passed_on.contains(&principal)
    }
}

/// Whether a principal's id may be that of an identity which the files create, though nothing shows which.
fn may_be_anyone(directory: &Directory, principal: WiredValue, holder: Option<Id>) -> bool {
    match holder {
        Some(holder) => {
            let resource = &directory.resources[holder];
            let has_principal = resource.is(types::IDENTITY) || resource.is_workload();
            has_principal && resource.presence == Existence::Found && directory.name(holder).text().is_none()
        }
        None => principal.text().is_none() && principal.hole().is_none_or(|hole| !hole.is_input),
    }
}

fn grants_of<'w>(directory: &Directory<'w>, id: Id) -> Vec<WiredGrant<'w>> {
    let (resource, body) = (&directory.resources[id], directory.wiring.body(id));
    let grant = |means, principal, scope| WiredGrant { resource: id, means, principal, scope };
    let principal = body.any(&["properties.principalId", "principal_id"]);
    if resource.is(COSMOS_ROLE) {
        return vec![grant(Means::Own, principal, directory.owner(id))];
    }
    if resource.is(types::ROLE) {
        let role = Means::Role(body.get("properties.roleDefinitionId"));
        return vec![grant(role, principal, directory.at(directory.wiring.holder(id)))];
    }
    if !resource.is(VAULT) && !resource.is(VAULT_POLICY) {
        return Vec::new();
    }
    let listed = body.any(&["properties.accessPolicies", "access_policy"]);
    let mut principals: Vec<_> = listed.items().iter().map(|it| it.any(&["objectId", "object_id"])).collect();
    if !listed.is_complete() {
        principals.push(listed);
    }
    if resource.is(VAULT_POLICY) && listed.is_absent() {
        principals.push(body.get("object_id"));
    }
    principals.into_iter().map(|principal| grant(Means::AccessPolicy, principal, directory.owner(id))).collect()
}
