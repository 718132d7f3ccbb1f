//! Identities, role assignments and locks, with the grants that a workload's needs imply.

use super::Lowering;
use super::addresses::{Inputs, Stem, words_for_id};
use crate::azure::{is_guid, released_role_name, role_in_guid, role_name};
use crate::document::Path;
use crate::needs::{Holder, Need};
use crate::plan::{Anchor, Expr, Function, Reach, Resource, ResourceId, Term};
use crate::reference::Part;
use crate::resources::{Attribute, Credentials, Owner, ResourceKind, role};
use crate::schema::{At, Grant, Workload, is_system};
use crate::services::{Admission, Permit};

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
        for need in workload.needs() {
            self.meet(id, &need, configuration);
        }
    }

    fn meet(&mut self, workload: ResourceId, need: &Need, configuration: &mut Term) {
        let Some(resource) = self.id_of(need.resource) else { return };
        self.wait_for(workload, resource);
        let holder = match need.permit {
            Permit::SharedIdentity(_) => {
                let shared = self.identity_of_service(resource);
                self.attach(workload, shared);
                Some(shared)
            }
            Permit::Role(_) | Permit::Own(..) | Permit::Password => self.id_of_holder(need.holder, workload),
        };
        let mut grant = None;
        if let Some(holder) = holder {
            if let Some(access) = need.resource.kind().declaration().access.as_ref().filter(|_| need.is_holder_implied)
            {
                let (plan, because) = (&self.plan, &need.because);
                (access.sign_in)(Credentials { plan, resource, identity: holder, because, configuration });
            }
            if need.is_granted(&self.project) {
                grant = self.admit(need, resource, holder);
            }
            if let Some(grant) = grant {
                self.order_before(grant, holder, workload);
            }
        }
        let is_own_password = holder.is_none() && need.resource.kind() != ResourceKind::Service;
        let permit = if is_own_password { "its own sign-in" } else { need.permit.title() };
        let part = need.part.map(|(_, name)| name.to_owned());
        self.plan.reaches.push(Reach { workload, resource, part, verb: need.verb, permit, holder, grant });
    }

    fn id_of_holder(&mut self, holder: Holder, workload: ResourceId) -> Option<ResourceId> {
        match holder {
            Holder::Identity(key) => self.id_of(Owner::Keyed(ResourceKind::Identity, key)),
            Holder::System => Some(workload),
            Holder::Added => self.own_identity(workload),
            Holder::Other => None,
        }
    }

    /// The identity as which a workload reaches its services.
    pub(super) fn identity_for_services(&mut self, workload: ResourceId) -> Option<ResourceId> {
        let holder = self.place_of(workload)?.cast::<Workload>().service_holder();
        self.id_of_holder(holder, workload)
    }

    fn own_identity(&mut self, workload: ResourceId) -> Option<ResourceId> {
        if let Some(id) = self.added_identities.get(&workload) {
            return Some(*id);
        }
        let place = self.place_of(workload)?.cast::<Workload>();
        let label = self.plan.resources[workload].label.clone();
        let id = self.add(ResourceKind::Identity, &format!("{label} identity"), &label, Some(&place.identities().path));
        let words = self.words_for(workload);
        self.stems[id] = Stem { in_plan: format!("{words} identity"), in_kind: words };
        self.name_added_identity(id, workload, &format!("{} {label}", place.noun()));
        self.attach(workload, id);
        Some(id)
    }

    pub(super) fn name_added_identity(&mut self, id: ResourceId, owner: ResourceId, key: &str) {
        let name = self.project.default_name(Owner::Keyed(ResourceKind::Identity, key));
        self.resource(id).name = name.and_then(|name| self.text(&name)).unwrap_or_default();
        self.resource(id).tags = self.tags(None, None);
        self.added_identities.insert(owner, id);
    }

    fn attach(&mut self, workload: ResourceId, identity: ResourceId) {
        let term = self.plan.attribute(identity, Attribute::ID);
        let held = &mut self.resource(workload).identity.user_assigned;
        if !held.contains(&term) {
            held.push(term);
        }
    }

    /// Adds what lets the holder in, unless it is there already or nothing is needed.
    fn admit(&mut self, need: &Need, resource: ResourceId, holder: ResourceId) -> Option<ResourceId> {
        match need.permit {
            Permit::Role(role) if need.resource.kind() == ResourceKind::Service => {
                Some(self.grant_on_service(need, role, resource, holder))
            }
            Permit::Role(role) => {
                let scope_words = need.resource.kind().declaration().symbol;
                Some(self.grant(holder, role, Anchor::Resource(resource), &need.because, |_| scope_words.into()))
            }
            Permit::Own(title, add) => {
                let key = (resource, holder, title);
                let known = self.admissions.get(&key).copied();
                let admission = Admission { service: resource, holder, title, because: &need.because };
                let id = known.unwrap_or_else(|| add(self, admission));
                self.admissions.insert(key, id);
                Some(id)
            }
            Permit::SharedIdentity(_) | Permit::Password => None,
        }
    }

    fn grant_on_service(&mut self, need: &Need, role: &str, service: ResourceId, holder: ResourceId) -> ResourceId {
        let mut scope_words = format!("service {}", self.stems[service].in_kind);
        let mut scope = Anchor::Resource(service);
        if let Some((kind, name)) = need.part {
            scope_words += &format!(" {} {name}", kind.declaration().symbol);
            scope = self.find_entity(service, kind, name).map(Anchor::Resource).unwrap_or_else(|| {
                let path = Term::text(format!("/{}/{name}", kind.path_below_parent()));
                Anchor::Foreign(Term::join([self.plan.attribute(service, Attribute::ID), path]))
            });
        }
        self.grant_as(holder, role, scope, &need.because, Some(service), |_| scope_words.clone())
    }

    /// Adds a role assignment for whoever deploys, unless it is there already.
    pub fn grant_to_deployer(&mut self, role: &str, scope: ResourceId, comment: &'static str) -> ResourceId {
        let principal = Term::function(Function::DeployerId, []);
        if let Some(same) = self.find_grant(&principal, role, &Anchor::Resource(scope)) {
            return same;
        }
        let Resource { symbol, field, .. } = self.plan.resources[scope].clone();
        let words = format!("deployer {symbol}");
        let id = self.add(ResourceKind::Role, &words, &words, field.as_ref());
        self.stems[id] = Stem::of(format!("deployer {}", self.stems[scope].in_plan));
        self.resource(id).anchor = Some(Anchor::Resource(scope));
        self.resource(id).comment = Some(comment);
        self.name_assignment(id, principal.clone(), role);
        self.set_properties(
            id,
            Term::object([("roleDefinitionId", role::definition_of(role)), ("principalId", principal)]),
        );
        id
    }

    fn find_grant(&self, principal: &Term, role: &str, scope: &Anchor) -> Option<ResourceId> {
        let definition = role::definition_of(role);
        self.plan.resources.iter().position(|it| {
            it.anchor.as_ref() == Some(scope)
                && it.properties().get("principalId") == Some(principal)
                && it.properties().get("roleDefinitionId") == Some(&definition)
        })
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
        field: &Path,
        scope_words: impl Fn(Inputs) -> String,
    ) -> ResourceId {
        let service = match scope {
            Anchor::Resource(id) => self.plan.resources[id].service,
            Anchor::Foreign(_) => None,
        };
        self.grant_as(holder, role, scope, field, service, scope_words)
    }

    fn grant_as(
        &mut self,
        holder: ResourceId,
        role: &str,
        scope: Anchor,
        field: &Path,
        service: Option<ResourceId>,
        scope_words: impl Fn(Inputs) -> String,
    ) -> ResourceId {
        let principal = self.plan.principal_of(holder);
        if let Some(same) = self.find_grant(&principal, role, &scope) {
            return same;
        }
        let owner = self.plan.resources[holder].clone();
        let system = if owner.kind.is_workload() { " system" } else { "" };
        let words = format!("{}{system} {}", self.words_for(holder), words_for_role(role));
        let stem = |inputs| format!("{words} {}", scope_words(inputs));
        // Release 0.1 numbered its grants, and had none on a service that could take one of those numbers.
        let label = match service {
            Some(_) => stem(Inputs::AsNow),
            None => format!("{} {}", owner.label, released_role_name(role).unwrap_or("role")),
        };
        let id = self.add(ResourceKind::Role, &label, &label, Some(field));
        self.set_stem(id, |inputs| Stem::of(stem(inputs)));
        self.resource(id).anchor = Some(scope);
        self.resource(id).when = Term::all([owner.when, service.and_then(|it| self.plan.resources[it].when.clone())]);
        self.resource(id).workload = owner.workload;
        self.resource(id).service = service;
        self.name_assignment(id, self.plan.attribute(holder, Attribute::ID), role);
        let properties = [
            ("roleDefinitionId", role::definition_of(role)),
            ("principalId", principal),
            ("principalType", "ServicePrincipal".into()),
        ];
        self.set_properties(id, Term::object(properties));
        id
    }

    /// The name must be a GUID that is unique in the tenant and the same on every deployment.
    fn name_assignment(&mut self, id: ResourceId, principal: Term, role: &str) {
        let scope = self.plan.anchor_id(&self.plan.resources[id]);
        self.resource(id).name = Term::function(Function::StableGuid, [scope, principal, role_in_guid(role).into()]);
    }

    pub(super) fn lower_grants(&mut self) {
        for identity in self.project.identities().values() {
            let Some(holder) = self.id_of(Owner::Keyed(ResourceKind::Identity, identity.key())) else { continue };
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

    fn lower_grant(&mut self, holder: ResourceId, grant: &At<Grant>) {
        let scope = match grant.scope().parts()[..] {
            [Part::Attribute(owner, Attribute::ID)] => self.id_of(owner).map(Anchor::Resource),
            [Part::Attribute(owner, Attribute::ID), Part::Literal(path)]
                if let Some(part) = self.id_of(owner).and_then(|service| self.entity_at(service, path)) =>
            {
                Some(Anchor::Resource(part))
            }
            _ => self.value(&grant.scope()).map(Anchor::Foreign),
        };
        let (Some(scope), Some(role)) = (scope, grant.role().get()) else { return };
        let on_workload = match scope {
            Anchor::Resource(id) => Some(id).filter(|id| self.plan.resources[*id].kind.is_workload()),
            Anchor::Foreign(_) => None,
        };
        // A role on a part of a service has the same address as where `uses` brings it.
        let of_part = match scope {
            Anchor::Resource(id) => self.plan.resources[id].parent().map(|service| {
                let part = &self.plan.resources[id];
                let name = part.name.as_text().unwrap_or_default();
                format!("service {} {} {name}", self.stems[service].in_kind, part.kind.declaration().symbol)
            }),
            Anchor::Foreign(_) => None,
        };
        let words = |inputs| of_part.clone().unwrap_or_else(|| words_for_id(&grant.scope(), inputs));
        let id = self.grant(holder, &role, scope, &grant.path, words);
        if let Some(workload) = on_workload {
            let conditions = [self.plan.resources[id].when.clone(), self.plan.resources[workload].when.clone()];
            self.resource(id).when = Term::all(conditions);
            return;
        }
        // A workload may need the role as soon as it starts.
        let identity = self.plan.attribute(holder, Attribute::ID);
        for workload in self.plan.workloads.iter().map(|it| it.resource).collect::<Vec<_>>() {
            if self.plan.resources[workload].identity.user_assigned.contains(&identity) {
                self.order_before(id, holder, workload);
            }
        }
    }

    fn add_extension(&mut self, workload: ResourceId, kind: ResourceKind, noun: &str, field: &Path) -> ResourceId {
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
            properties.take("role");
            properties.prepend("roleDefinitionId", role::definition_of(&role).at(&assignment.role().path));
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
                    Expr::Attribute(id, _) => Some(self.plan.attribute(*id, Attribute::ID)),
                    _ => None,
                });
            let id = self.add_extension(
                workload,
                ResourceKind::Role,
                released_role_name(&role).unwrap_or("role"),
                &assignment.path,
            );
            let words = format!("{} {} for", self.words_for(workload), words_for_role(&role));
            self.set_stem(id, |inputs| {
                Stem::of(format!("{words} {}", words_for_id(&assignment.principal_id(), inputs)))
            });
            self.name_assignment(id, principal, &role);
            self.set_properties(id, properties);
        }
    }

    /// The lock comes last, so that it is the first to go.
    fn lower_lock(&mut self, workload: ResourceId, place: &At<Workload>) {
        let Some(properties) = self.value(&place.lock()) else { return };
        let position = self.plan.resources[workload].workload;
        let is_own = |it: &Resource| it.parent() == Some(workload) && it.workload == position;
        let assignments = (0..self.plan.resources.len()).filter(|id| is_own(&self.plan.resources[*id])).collect();
        let id = self.add_extension(workload, ResourceKind::Lock, "lock", &place.lock().path);
        // An app's lock keeps the short address that it has always had.
        let words = if place.as_app().is_some() { place.key().to_owned() } else { self.words_for(workload) };
        self.stems[id] = Stem { in_plan: format!("{words} lock"), in_kind: words };
        self.resource(id).name = self.value_or_default(&place.lock().name());
        self.resource(id).depends_on = assignments;
        self.set_properties(id, properties);
    }
}

fn words_for_role(role: &str) -> String {
    match role_in_guid(role) {
        guid if is_guid(guid) => format!("role {}", role_name(role).unwrap_or(&guid[..8]).to_lowercase()),
        name => name.to_lowercase(),
    }
}
