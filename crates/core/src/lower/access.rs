//! Identities, role assignments and locks, with the grants that a workload's needs imply.

use super::addresses::{Inputs, Stem, words_for_id};
use super::{Lowering, services};
use crate::azure::{is_guid, released_role_name, role_in_guid, role_name};
use crate::document::Path;
use crate::needs::{Holder, Need};
use crate::plan::{Anchor, Expr, Function, Plan, Reach, Resource, ResourceId, Term};
use crate::reference::Part;
use crate::resources::{Attribute, Credentials, Owner, ResourceKind, role};
use crate::schema::{At, Grant, Workload, is_system};
use crate::services::{Admission, Permit};

impl<'a> Lowering<'a> {
    /// Adds a role assignment for whoever deploys, unless it is there already.
    pub fn grant_to_deployer(&mut self, role: &str, scope: ResourceId, comment: &'static str) -> ResourceId {
        let principal = Term::function(Function::DeployerId, []);
        if let Some(same) = find_grant(&self.plan, &principal, role, &Anchor::Resource(scope)) {
            return same;
        }
        let Resource { symbol, field, .. } = self.plan.resources[scope].clone();
        let words = format!("deployer {symbol}");
        let id = self.add(ResourceKind::Role, &words, &words, field.as_ref());
        self.stems[id] = Stem::of(format!("deployer {}", self.stems[scope].in_plan));
        self.resource(id).anchor = Some(Anchor::Resource(scope));
        self.resource(id).comment = Some(comment);
        name_assignment(&mut self.plan, id, principal.clone(), role);
        self.set_properties(
            id,
            Term::object([("roleDefinitionId", role::definition_of(role)), ("principalId", principal)]),
        );
        id
    }
}

pub(super) fn lower<'a>(
    lowering: &mut Lowering<'a>,
    id: ResourceId,
    workload: &At<'a, Workload>,
    configuration: &mut Term,
) {
    lowering.resource(id).identity.has_system = workload.has_system_identity();
    for identity in workload.identities().items().iter().filter(|it| !it.raw().is_some_and(is_system)) {
        if let Some(term) =
            lowering.value(identity).filter(|it| !lowering.plan.resources[id].identity.user_assigned.contains(it))
        {
            lowering.resource(id).identity.user_assigned.push(term);
        }
    }
    for need in workload.needs() {
        meet(lowering, id, &need, configuration);
    }
}

fn meet(lowering: &mut Lowering, workload: ResourceId, need: &Need, configuration: &mut Term) {
    let Some(resource) = lowering.id_of(need.resource) else { return };
    lowering.readiness.make_wait(&mut lowering.plan, workload, resource);
    let holder = match need.permit {
        Permit::SharedIdentity(_) => {
            let shared = lowering.identity_of_service(resource);
            attach(&mut lowering.plan, workload, shared);
            Some(shared)
        }
        Permit::Role(_) | Permit::Own(..) | Permit::Password => id_of_holder(lowering, need.holder, workload),
    };
    let mut grant = None;
    if let Some(holder) = holder {
        if let Some(access) = need.resource.kind().declaration().access.as_ref().filter(|_| need.is_holder_implied) {
            let (plan, because) = (&lowering.plan, &need.because);
            (access.sign_in)(Credentials { plan, resource, identity: holder, because, configuration });
        }
        if need.is_granted(&lowering.project) {
            grant = admit(lowering, need, resource, holder);
        }
        if let Some(grant) = grant {
            order_before(&mut lowering.plan, grant, holder, workload);
        }
    }
    let is_own_password = holder.is_none() && need.resource.kind() != ResourceKind::Service;
    let permit = if is_own_password { "its own sign-in" } else { need.permit.title() };
    let part = need.part.map(|(_, name)| name.to_owned());
    lowering.plan.reaches.push(Reach { workload, resource, part, verb: need.verb, permit, holder, grant });
}

fn id_of_holder(lowering: &mut Lowering, holder: Holder, workload: ResourceId) -> Option<ResourceId> {
    match holder {
        Holder::Identity(key) => lowering.id_of(Owner::Keyed(ResourceKind::Identity, key)),
        Holder::System => Some(workload),
        Holder::Added => own_identity(lowering, workload),
        Holder::Other => None,
    }
}

/// The identity as which a workload reaches its services.
pub(super) fn identity_for_services(lowering: &mut Lowering, workload: ResourceId) -> Option<ResourceId> {
    let holder = lowering.place_of(workload)?.cast::<Workload>().service_holder();
    id_of_holder(lowering, holder, workload)
}

fn own_identity(lowering: &mut Lowering, workload: ResourceId) -> Option<ResourceId> {
    if let Some(id) = lowering.added_identities.get(&workload) {
        return Some(*id);
    }
    let place = lowering.place_of(workload)?.cast::<Workload>();
    let label = lowering.plan.resources[workload].label.clone();
    let id = lowering.add(ResourceKind::Identity, &format!("{label} identity"), &label, Some(&place.identities().path));
    let words = lowering.words_for(workload);
    lowering.stems[id] = Stem { in_plan: format!("{words} identity"), in_kind: words };
    name_added_identity(lowering, id, workload, &format!("{} {label}", place.noun()));
    attach(&mut lowering.plan, workload, id);
    Some(id)
}

pub(super) fn name_added_identity(lowering: &mut Lowering, id: ResourceId, owner: ResourceId, key: &str) {
    let name = lowering.project.default_name(Owner::Keyed(ResourceKind::Identity, key));
    lowering.resource(id).name = name.and_then(|name| lowering.text(&name)).unwrap_or_default();
    lowering.resource(id).tags = lowering.tags(None, None);
    lowering.added_identities.insert(owner, id);
}

fn attach(plan: &mut Plan, workload: ResourceId, identity: ResourceId) {
    let term = plan.attribute(identity, Attribute::ID);
    let held = &mut plan.resources[workload].identity.user_assigned;
    if !held.contains(&term) {
        held.push(term);
    }
}

/// Adds what lets the holder in, unless it is there already or nothing is needed.
fn admit(lowering: &mut Lowering, need: &Need, resource: ResourceId, holder: ResourceId) -> Option<ResourceId> {
    match need.permit {
        Permit::Role(role) if need.resource.kind() == ResourceKind::Service => {
            Some(grant_on_service(lowering, need, role, resource, holder))
        }
        Permit::Role(role) => {
            let scope_words = need.resource.kind().declaration().symbol;
            Some(assign_role(lowering, holder, role, Anchor::Resource(resource), &need.because, |_| scope_words.into()))
        }
        Permit::Own(title, add) => {
            let key = (resource, holder, title);
            let known = lowering.admissions.get(&key).copied();
            let admission = Admission { service: resource, holder, title, because: &need.because };
            let id = known.unwrap_or_else(|| add(lowering, admission));
            lowering.admissions.insert(key, id);
            Some(id)
        }
        Permit::SharedIdentity(_) | Permit::Password => None,
    }
}

fn grant_on_service(
    lowering: &mut Lowering,
    need: &Need,
    role: &str,
    service: ResourceId,
    holder: ResourceId,
) -> ResourceId {
    let mut scope_words = format!("service {}", lowering.stems[service].in_kind);
    let mut scope = Anchor::Resource(service);
    if let Some((kind, name)) = need.part {
        scope_words += &format!(" {} {name}", kind.declaration().symbol);
        scope = services::find_entity(&lowering.plan, service, kind, name).map(Anchor::Resource).unwrap_or_else(|| {
            let path = Term::text(format!("/{}/{name}", kind.path_below_parent()));
            Anchor::Foreign(Term::join([lowering.plan.attribute(service, Attribute::ID), path]))
        });
    }
    assign_role_for(lowering, holder, role, scope, &need.because, Some(service), |_| scope_words.clone())
}

fn find_grant(plan: &Plan, principal: &Term, role: &str, scope: &Anchor) -> Option<ResourceId> {
    let definition = role::definition_of(role);
    plan.resources.iter().position(|it| {
        it.anchor.as_ref() == Some(scope)
            && it.properties().get("principalId") == Some(principal)
            && it.properties().get("roleDefinitionId") == Some(&definition)
    })
}

fn order_before(plan: &mut Plan, grant: ResourceId, holder: ResourceId, workload: ResourceId) {
    if holder != workload && !plan.resources[workload].depends_on.contains(&grant) {
        plan.resources[workload].depends_on.push(grant);
    }
}

/// Adds a role assignment for an identity of the project, unless it is there already.
fn assign_role(
    lowering: &mut Lowering,
    holder: ResourceId,
    role: &str,
    scope: Anchor,
    field: &Path,
    scope_words: impl Fn(Inputs) -> String,
) -> ResourceId {
    let service = match scope {
        Anchor::Resource(id) => lowering.plan.resources[id].service,
        Anchor::Foreign(_) => None,
    };
    assign_role_for(lowering, holder, role, scope, field, service, scope_words)
}

fn assign_role_for(
    lowering: &mut Lowering,
    holder: ResourceId,
    role: &str,
    scope: Anchor,
    field: &Path,
    service: Option<ResourceId>,
    scope_words: impl Fn(Inputs) -> String,
) -> ResourceId {
    let principal = lowering.plan.principal_of(holder);
    if let Some(same) = find_grant(&lowering.plan, &principal, role, &scope) {
        return same;
    }
    let owner = lowering.plan.resources[holder].clone();
    let system = if owner.kind.is_workload() { " system" } else { "" };
    let words = format!("{}{system} {}", lowering.words_for(holder), words_for_role(role));
    let stem = |inputs| format!("{words} {}", scope_words(inputs));
    // Release 0.1 numbered its grants, and had none on a service that could take one of those numbers.
    let label = match service {
        Some(_) => stem(Inputs::AsNow),
        None => format!("{} {}", owner.label, released_role_name(role).unwrap_or("role")),
    };
    let id = lowering.add(ResourceKind::Role, &label, &label, Some(field));
    lowering.set_stem(id, |inputs| Stem::of(stem(inputs)));
    lowering.resource(id).anchor = Some(scope);
    lowering.resource(id).when =
        Term::all([owner.when, service.and_then(|it| lowering.plan.resources[it].when.clone())]);
    lowering.resource(id).workload = owner.workload;
    lowering.resource(id).service = service;
    let holder_id = lowering.plan.attribute(holder, Attribute::ID);
    name_assignment(&mut lowering.plan, id, holder_id, role);
    let properties = [
        ("roleDefinitionId", role::definition_of(role)),
        ("principalId", principal),
        ("principalType", "ServicePrincipal".into()),
    ];
    lowering.set_properties(id, Term::object(properties));
    id
}

/// The name must be a GUID that is unique in the tenant and the same on every deployment.
fn name_assignment(plan: &mut Plan, id: ResourceId, principal: Term, role: &str) {
    let scope = plan.anchor_id(&plan.resources[id]);
    plan.resources[id].name = Term::function(Function::StableGuid, [scope, principal, role_in_guid(role).into()]);
}

pub(super) fn lower_grants(lowering: &mut Lowering) {
    for identity in lowering.project.identities().values() {
        let Some(holder) = lowering.id_of(Owner::Keyed(ResourceKind::Identity, identity.key())) else { continue };
        for grant in identity.grants().items() {
            lower_grant(lowering, holder, &grant);
        }
    }
    for (position, workload) in lowering.project.workloads().iter().enumerate() {
        let id = lowering.plan.workloads[position].resource;
        for grant in workload.grants().items().iter().filter(|_| workload.has_system_identity()) {
            lower_grant(lowering, id, grant);
        }
        lower_assignments(lowering, id, workload);
        lower_lock(lowering, id, workload);
    }
}

fn lower_grant(lowering: &mut Lowering, holder: ResourceId, grant: &At<Grant>) {
    let scope = match grant.scope().parts()[..] {
        [Part::Attribute(owner, Attribute::ID)] => lowering.id_of(owner).map(Anchor::Resource),
        [Part::Attribute(owner, Attribute::ID), Part::Literal(path)]
            if let Some(part) =
                lowering.id_of(owner).and_then(|service| services::entity_at(&lowering.plan, service, path)) =>
        {
            Some(Anchor::Resource(part))
        }
        _ => lowering.value(&grant.scope()).map(Anchor::Foreign),
    };
    let (Some(scope), Some(role)) = (scope, grant.role().get()) else { return };
    let on_workload = match scope {
        Anchor::Resource(id) => Some(id).filter(|id| lowering.plan.resources[*id].kind.is_workload()),
        Anchor::Foreign(_) => None,
    };
    // A role on a part of a service has the same address as where `uses` brings it.
    let of_part = match scope {
        Anchor::Resource(id) => lowering.plan.resources[id].parent().map(|service| {
            let part = &lowering.plan.resources[id];
            let name = part.name.as_text().unwrap_or_default();
            format!("service {} {} {name}", lowering.stems[service].in_kind, part.kind.declaration().symbol)
        }),
        Anchor::Foreign(_) => None,
    };
    let words = |inputs| of_part.clone().unwrap_or_else(|| words_for_id(&grant.scope(), inputs));
    let id = assign_role(lowering, holder, &role, scope, &grant.path, words);
    if let Some(workload) = on_workload {
        let conditions = [lowering.plan.resources[id].when.clone(), lowering.plan.resources[workload].when.clone()];
        lowering.resource(id).when = Term::all(conditions);
        return;
    }
    // A workload may need the role as soon as it starts.
    let identity = lowering.plan.attribute(holder, Attribute::ID);
    for workload in lowering.plan.workloads.iter().map(|it| it.resource).collect::<Vec<_>>() {
        if lowering.plan.resources[workload].identity.user_assigned.contains(&identity) {
            order_before(&mut lowering.plan, id, holder, workload);
        }
    }
}

fn add_extension(
    lowering: &mut Lowering,
    workload: ResourceId,
    kind: ResourceKind,
    noun: &str,
    field: &Path,
) -> ResourceId {
    let owner = lowering.plan.resources[workload].clone();
    let words = format!("{} {noun}", owner.label);
    let id = lowering.add(kind, &words, if kind == ResourceKind::Lock { &owner.label } else { &words }, Some(field));
    let resource = lowering.resource(id);
    resource.anchor = Some(Anchor::Resource(workload));
    resource.when = owner.when;
    resource.workload = owner.workload;
    id
}

fn lower_assignments(lowering: &mut Lowering, workload: ResourceId, place: &At<Workload>) {
    for assignment in place.role_assignments().items() {
        let (Some(role), Some(mut properties)) = (assignment.role().get(), lowering.value(&assignment)) else {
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
        let principal = properties.get("principalId").cloned().unwrap_or_default().rewritten(&mut |expr| match expr {
            Expr::Attribute(id, _) => Some(lowering.plan.attribute(*id, Attribute::ID)),
            _ => None,
        });
        let id = add_extension(
            lowering,
            workload,
            ResourceKind::Role,
            released_role_name(&role).unwrap_or("role"),
            &assignment.path,
        );
        let words = format!("{} {} for", lowering.words_for(workload), words_for_role(&role));
        lowering
            .set_stem(id, |inputs| Stem::of(format!("{words} {}", words_for_id(&assignment.principal_id(), inputs))));
        name_assignment(&mut lowering.plan, id, principal, &role);
        lowering.set_properties(id, properties);
    }
}

/// The lock comes last, so that it is the first to go.
fn lower_lock(lowering: &mut Lowering, workload: ResourceId, place: &At<Workload>) {
    let Some(properties) = lowering.value(&place.lock()) else { return };
    let position = lowering.plan.resources[workload].workload;
    let is_own = |it: &Resource| it.parent() == Some(workload) && it.workload == position;
    let assignments = (0..lowering.plan.resources.len()).filter(|id| is_own(&lowering.plan.resources[*id])).collect();
    let id = add_extension(lowering, workload, ResourceKind::Lock, "lock", &place.lock().path);
    // An app's lock keeps the short address that it has always had.
    let words = if place.as_app().is_some() { place.key().to_owned() } else { lowering.words_for(workload) };
    lowering.stems[id] = Stem { in_plan: format!("{words} lock"), in_kind: words };
    lowering.resource(id).name = lowering.value_or_default(&place.lock().name());
    lowering.resource(id).depends_on = assignments;
    lowering.set_properties(id, properties);
}

fn words_for_role(role: &str) -> String {
    match role_in_guid(role) {
        guid if is_guid(guid) => format!("role {}", role_name(role).unwrap_or(&guid[..8]).to_lowercase()),
        name => name.to_lowercase(),
    }
}
