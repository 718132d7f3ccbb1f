//! Identities, role assignments and locks, with the grants that a workload's needs imply.

use super::{Lowering, default_name};
use crate::azure::{ACR_PULL, SECRETS_USER, role_guid, role_name};
use crate::implied::is_system;
use crate::plan::{Anchor, Expr, Function, ResourceId, ResourceKind, Term};
use crate::reference::{Attribute, Owner, Part};
use crate::schema::{At, Grant, Text, Workload};

impl<'a> Lowering<'a> {
    pub(super) fn lower_access(&mut self, id: ResourceId, workload: &At<'a, Workload>, configuration: &mut Term) {
        self.resource(id).identity.has_system = workload.has_system_identity();
        for identity in workload.identities().items().iter().filter(|it| !it.raw().is_some_and(is_system)) {
            if let Some(term) =
                self.value(identity).filter(|it| !self.plan.resources[id].identity.user_assigned.contains(it))
            {
                self.resource(id).identity.user_assigned.push(term);
            }
        }
        let mut default_identity = workload.first_project_identity().and_then(|key| self.identity_by_key(key));

        if let Some(registry) =
            self.plan.first(ResourceKind::Registry).filter(|_| workload.pulls_from_project_registry())
        {
            let puller = match workload.own_registry_entry() {
                Some(entry) => self.holder(id, &entry.identity()),
                None => {
                    let identity = *default_identity.get_or_insert_with(|| self.add_own_identity(id, workload));
                    configuration.entry("registries").push(Term::object([
                        ("server", self.plan.attribute(registry, Attribute::LoginServer)),
                        ("identity", self.plan.attribute(identity, Attribute::Id)),
                    ]));
                    Some(identity)
                }
            };
            self.imply_grant(puller, ACR_PULL, registry, id);
        }

        let Some(vault) = self.plan.first(ResourceKind::Vault) else { return };
        for secret in workload.configuration().secrets().items().iter().filter(|secret| secret.is_in_project_vault()) {
            let reader = if secret.identity().is_given() {
                self.holder(id, &secret.identity())
            } else {
                let identity = *default_identity.get_or_insert_with(|| self.add_own_identity(id, workload));
                let terms = configuration.entry("secrets").items_mut();
                for term in terms.iter_mut().filter(|term| term.field.as_ref() == Some(&secret.path)) {
                    *term.entry("identity") = self.plan.attribute(identity, Attribute::Id);
                }
                Some(identity)
            };
            self.imply_grant(reader, SECRETS_USER, vault, id);
        }
    }

    fn identity_by_key(&self, key: &str) -> Option<ResourceId> {
        self.owners.get(&Owner::Identity(key).to_string()).copied()
    }

    /// The resource that holds the identity which a field names, if the project has it.
    fn holder(&self, workload: ResourceId, identity: &At<Text>) -> Option<ResourceId> {
        match identity.parts()[..] {
            [Part::Literal(word)] if is_system(word) => Some(workload),
            [Part::Literal(key) | Part::Attribute(Owner::Identity(key), Attribute::Id)] => self.identity_by_key(key),
            _ => None,
        }
    }

    /// A system identity cannot hold a role before its workload exists, so a workload that has no other gets one.
    fn add_own_identity(&mut self, workload: ResourceId, place: &At<Workload>) -> ResourceId {
        let label = self.plan.resources[workload].label.clone();
        let id = self.add(ResourceKind::Identity, &format!("{label} identity"), &label, Some(&place.identities().path));
        let name = default_name(&self.project, ResourceKind::Identity, &format!("{} {label}", place.noun()));
        self.resource(id).name = self.text(&name).unwrap_or_default();
        self.resource(id).tags = self.tags(None, None);
        let term = self.plan.attribute(id, Attribute::Id);
        self.resource(workload).identity.user_assigned.push(term);
        id
    }

    /// Between two resources that both exist already, access is their owners' business: a second assignment of
    /// the same role would be refused.
    fn imply_grant(&mut self, holder: Option<ResourceId>, role: &str, scope: ResourceId, workload: ResourceId) {
        let is_existing = |id: ResourceId| self.plan.resources[id].existing.is_some();
        let Some(holder) = holder.filter(|holder| !is_existing(*holder) || !is_existing(scope)) else { return };
        let field = self.plan.resources[scope].field.clone();
        let grant = self.grant(holder, role, Anchor::Resource(scope), field.as_ref());
        self.order_before(grant, holder, workload);
    }

    fn order_before(&mut self, grant: ResourceId, holder: ResourceId, workload: ResourceId) {
        if holder != workload && !self.plan.resources[workload].depends_on.contains(&grant) {
            self.resource(workload).depends_on.push(grant);
        }
    }

    /// Adds a role assignment for an identity of the project, unless it is there already.
    fn grant(
        &mut self,
        holder: ResourceId,
        role: &str,
        scope: Anchor,
        field: Option<&crate::document::Path>,
    ) -> ResourceId {
        let principal = self.plan.attribute(holder, Attribute::PrincipalId);
        let definition = role_definition(role);
        let same = self.plan.resources.iter().position(|it| {
            let is_same = |key: &str, term: &Term| it.properties().get(key) == Some(term);
            it.anchor.as_ref() == Some(&scope)
                && is_same("principalId", &principal)
                && is_same("roleDefinitionId", &definition)
        });
        if let Some(same) = same {
            return same;
        }
        let owner = self.plan.resources[holder].clone();
        let words = format!("{} {}", owner.label, role_name(role).unwrap_or("role"));
        let id = self.add(ResourceKind::Role, &words, &words, field);
        self.resource(id).anchor = Some(scope);
        self.resource(id).when = owner.when;
        self.resource(id).workload = owner.workload;
        self.name_assignment(id, self.plan.attribute(holder, Attribute::Id), role);
        let properties = [
            ("roleDefinitionId", definition),
            ("principalId", principal),
            ("principalType", "ServicePrincipal".into()),
        ];
        self.set_properties(id, Term::object(properties));
        id
    }

    /// The name must be a GUID that is unique in the tenant and the same on every deployment.
    fn name_assignment(&mut self, id: ResourceId, principal: Term, role: &str) {
        let scope = self.plan.anchor_id(&self.plan.resources[id]);
        self.resource(id).name =
            Term::function(Function::StableGuid, [scope, principal, role_name(role).unwrap_or(role).into()]);
    }

    pub(super) fn lower_grants(&mut self) {
        for identity in self.project.identities().values() {
            let Some(holder) = self.identity_by_key(identity.key()) else { continue };
            for grant in identity.grants().items() {
                self.lower_grant(holder, &grant);
            }
        }
        for (position, workload) in self.project.workloads().iter().enumerate() {
            let id = self.plan.workloads[position].resource;
            for grant in workload.grants().items().iter().filter(|_| workload.has_system_identity()) {
                self.lower_grant(id, grant);
            }
            self.lower_assignments(id, workload);
            self.lower_lock(id, workload);
        }
    }

    fn lower_grant(&mut self, holder: ResourceId, grant: &At<Grant>) -> Option<()> {
        let scope = match grant.scope().parts()[..] {
            [Part::Attribute(owner, Attribute::Id)] => Anchor::Resource(*self.owners.get(&owner.to_string())?),
            _ => Anchor::Foreign(self.value(&grant.scope())?),
        };
        let on_workload = match scope {
            Anchor::Resource(id) => Some(id).filter(|id| self.plan.resources[*id].kind.is_workload()),
            Anchor::Foreign(_) => None,
        };
        let id = self.grant(holder, &grant.role().get()?, scope, Some(&grant.path));
        if let Some(workload) = on_workload {
            let conditions = [self.plan.resources[id].when.clone(), self.plan.resources[workload].when.clone()];
            self.resource(id).when =
                conditions.into_iter().flatten().reduce(|a, b| a.binary(crate::plan::Operator::And, b));
            return Some(());
        }
        // A workload may need the role as soon as it starts.
        let identity = self.plan.attribute(holder, Attribute::Id);
        for workload in self.plan.workloads.iter().map(|it| it.resource).collect::<Vec<_>>() {
            if self.plan.resources[workload].identity.user_assigned.contains(&identity) {
                self.order_before(id, holder, workload);
            }
        }
        Some(())
    }

    fn add_extension(
        &mut self,
        workload: ResourceId,
        kind: ResourceKind,
        noun: &str,
        field: &crate::document::Path,
    ) -> ResourceId {
        let owner = self.plan.resources[workload].clone();
        let words = format!("{} {noun}", owner.label);
        let id = self.add(kind, &words, if kind == ResourceKind::Lock { &owner.label } else { &words }, Some(field));
        let resource = self.resource(id);
        resource.anchor = Some(Anchor::Resource(workload));
        resource.when = owner.when;
        resource.workload = owner.workload;
        id
    }

    fn lower_assignments(&mut self, workload: ResourceId, place: &At<Workload>) {
        for assignment in place.role_assignments().items() {
            let (Some(role), Some(mut properties)) = (assignment.role().get(), self.value(&assignment)) else {
                continue;
            };
            let Expr::Object(entries) = &mut properties.expr else { continue };
            entries[0] = ("roleDefinitionId".into(), role_definition(&role).at(&assignment.role().path));
            if assignment.skip_directory_check().is_on() && properties.get("principalType").is_none() {
                *properties.entry("principalType") =
                    Term::text("ServicePrincipal").at(&assignment.skip_directory_check().path);
            }
            if properties.get("condition").is_some() && properties.get("conditionVersion").is_none() {
                *properties.entry("conditionVersion") = "2.0".into();
            }
            // A name must be known before anything is deployed, which an identity's id is and its principal is not.
            let principal =
                properties.get("principalId").cloned().unwrap_or_default().rewritten(&mut |expr| match expr {
                    Expr::Attribute(id, _) => Some(self.plan.attribute(*id, Attribute::Id)),
                    _ => None,
                });
            let id =
                self.add_extension(workload, ResourceKind::Role, role_name(&role).unwrap_or("role"), &assignment.path);
            self.name_assignment(id, principal, &role);
            self.set_properties(id, properties);
        }
    }

    /// The lock comes last, so that it is the first to go.
    fn lower_lock(&mut self, workload: ResourceId, place: &At<Workload>) {
        let Some(properties) = self.value(&place.lock()) else { return };
        let position = self.plan.resources[workload].workload;
        let is_own = |it: &crate::plan::Resource| it.parent() == Some(workload) && it.workload == position;
        let assignments = (0..self.plan.resources.len()).filter(|id| is_own(&self.plan.resources[*id])).collect();
        let id = self.add_extension(workload, ResourceKind::Lock, "lock", &place.lock().path);
        self.resource(id).name = self.value_or_default(&place.lock().name());
        self.resource(id).depends_on = assignments;
        self.set_properties(id, properties);
    }
}

/// A role that has no known GUID keeps its name, which only azurerm can look up.
fn role_definition(role: &str) -> Term {
    Term::function(Function::RoleDefinition, [Term::text(role_guid(role).map_or(role.to_owned(), str::to_lowercase))])
}
