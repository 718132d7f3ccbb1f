//! Backing services: their parts, passwords and locks.

use super::{Lowering, access, neighbours};
use crate::Target;
use crate::document::Path;
use crate::inputs::InputType;
use crate::plan::{Anchor, Expr, Function, Parameter, Plan, ResourceId, Term};
use crate::resources::{Attribute, Owner, ResourceKind, ResourceType, password};
use crate::schema::{Any, At, BackingService};
use crate::services::{Admission, Entity};

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}

impl<'a> Lowering<'a> {
    /// Adds a child to a service, or to a part of one.
    pub fn add_part(
        &mut self,
        parent: ResourceId,
        declaration: &'static ResourceType,
        name: &str,
        field: &Path,
        when: Option<Term>,
    ) -> ResourceId {
        let label = format!("{} {name}", self.stems[parent].in_kind);
        let id = self.add(
            ResourceKind::backing(declaration),
            &format!("{label} {}", declaration.symbol),
            &label,
            Some(field),
        );
        self.resource(id).name = Term::text(name).at(field);
        self.resource(id).anchor = Some(Anchor::Resource(parent));
        self.resource(id).when = Term::all([self.plan.resources[parent].when.clone(), when]);
        self.resource(id).service = self.plan.resources[parent].service;
        if self.plan.resources[id].provider.sends_arm_body() {
            take_turn(&mut self.plan, id);
        }
        id
    }

    /// Adds the child that lets an identity in. Its name is a GUID that stays the same.
    pub fn add_admission(&mut self, declaration: &'static ResourceType, admission: Admission) -> ResourceId {
        let Admission { service, holder, title, because } = admission;
        let role = title.rsplit(' ').next().filter(|role| *role != declaration.symbol).unwrap_or_default();
        let when = Some(&self.plan.resources[holder]).filter(|it| it.kind == ResourceKind::Identity);
        let when = when.and_then(|identity| identity.when.clone());
        let id =
            self.add_part(service, declaration, format!("{} {role}", self.words_for(holder)).trim_end(), because, when);
        let [service, holder] = [service, holder].map(|it| self.plan.attribute(it, Attribute::ID));
        self.resource(id).name = Term::function(Function::StableGuid, [service, holder, title.into()]);
        id
    }

    pub fn find_part(&self, service: ResourceId, declaration: &'static ResourceType) -> Option<ResourceId> {
        parts_of(&self.plan, service)
            .into_iter()
            .find(|id| self.plan.resources[*id].kind == ResourceKind::backing(declaration))
    }

    pub fn service_id(&self, key: &str) -> Option<ResourceId> {
        self.id_of(Owner::Keyed(ResourceKind::Service, key))
    }

    /// The object of the definition that a resource stands for.
    pub fn place_of(&self, id: ResourceId) -> Option<At<'a, Any>> {
        self.project.descend(self.plan.resources[id].field.as_ref()?)
    }

    pub(super) fn condition_of_service(&self, key: &str) -> Option<Term> {
        self.plan.resources[self.service_id(key)?].when.clone()
    }

    /// The password of a service that has one: given, generated, or else asked for.
    pub fn password_of(&mut self, id: ResourceId) -> Option<Term> {
        if let Some(known) = self.passwords.get(&id) {
            return known.clone();
        }
        // A password that refers to itself would be lowered without end.
        self.passwords.insert(id, None);
        let service = self.place_of(id)?.cast::<BackingService>();
        let field = service.field_at("password").filter(|_| service.has_password())?;
        let password = match self.value(&field) {
            Some(given) => given,
            None if self.target.is_terraform() && !service.is_existing() => generate_password(self, id, &field.path),
            None => ask_for_password(self, &service),
        };
        self.passwords.insert(id, Some(password.clone()));
        Some(password)
    }

    pub fn is_generated(&self, password: &Term) -> bool {
        matches!(password.expr, Expr::Attribute(_, password::RESULT))
    }

    /// The identity that a service has for all its workloads.
    pub fn identity_of_service(&mut self, service: ResourceId) -> ResourceId {
        if let Some(id) = self.added_identities.get(&service) {
            return *id;
        }
        let label = format!("service {}", self.stems[service].in_kind);
        let field = self.plan.resources[service].field.as_ref().map(|path| path.key("auth"));
        let id = self.add(ResourceKind::Identity, &format!("{label} identity"), &label, field.as_ref());
        self.resource(id).service = Some(service);
        access::name_added_identity(self, id, service, &label);
        id
    }
}

pub(super) fn lower(lowering: &mut Lowering, owner: Owner) {
    let service = lowering.project.place_of(owner).cast::<BackingService>();
    if service.declared().is_none() {
        return;
    }
    let id = neighbours::add(lowering, owner);
    lowering.resource(id).service = Some(id);
    lowering.resource(id).when = lowering.value(&service.enabled()).and_then(Term::into_condition);
    if service.is_existing() {
        return;
    }
    lowering.resource(id).location = lowering.value(&service.location());
    lowering.resource(id).is_protected = service.is_protected() && lowering.target.is_terraform();
    lower_entities(lowering, id, &service.entities(), is_word(service.key()));
    neighbours::lower_settings(lowering, id, &service);
    let parts = parts_of(&lowering.plan, id);
    lowering.readiness.require(id, parts);
    // A package's group is locked by Azure, and must go when the customer deletes the package.
    if service.is_protected() && !lowering.target.is_terraform() && lowering.target != Target::Marketplace {
        add_lock(lowering, id, &service.protect().path);
    }
}

/// `is_plain_above` says whether each name above these is one word, so that it is clear where theirs start.
fn lower_entities(lowering: &mut Lowering, parent: ResourceId, entities: &[Entity], is_plain_above: bool) {
    for entity in entities {
        let Some(name) = entity.name() else { continue };
        let id = lowering.add_part(parent, entity.list.resource, name, &entity.place.path, None);
        // `my-app` and `my_app` would share an address, and neither's may depend on whether the other is there.
        let usual_mark = if entity.list.key == "databases" { '_' } else { '-' };
        if !is_plain_above || !name.split(usual_mark).all(is_word) {
            let stem = &mut lowering.stems[id];
            let tag = crate::checksum::tag(&stem.in_kind);
            (stem.in_kind, stem.in_plan) = (format!("{} {tag}", stem.in_kind), format!("{} {tag}", stem.in_plan));
        }
        lowering.resource(id).is_protected =
            lowering.plan.resources[parent].is_protected && entity.list.resource.loss.is_some();
        lowering.set_properties(id, Term::object([]));
        neighbours::lower_settings(lowering, id, &entity.place);
        lower_entities(lowering, id, &entity.entities(), is_plain_above && is_word(name));
    }
}

/// Makes a resource wait for the earlier work on its service, where Azure takes one operation at a time.
pub(super) fn take_turn(plan: &mut Plan, id: ResourceId) {
    let resources = &plan.resources;
    let Some(service) = resources[id].service.filter(|it| resources[*it].kind.declaration().takes_turns) else {
        return;
    };
    let mut earlier = Vec::new();
    for part in parts_of(plan, service).into_iter().rev().filter(|part| *part != id) {
        if Some(part) != resources[id].parent() {
            earlier.push(part);
        }
        // One that may be switched off would break the chain.
        if resources[part].when == resources[service].when && resources[part].provider.sends_arm_body() {
            break;
        }
    }
    plan.resources[id].depends_on.extend(earlier);
}

fn parts_of(plan: &Plan, service: ResourceId) -> Vec<ResourceId> {
    let is_part = |id: &ResourceId| {
        let resource = &plan.resources[*id];
        resource.service == Some(service) && matches!(resource.kind, ResourceKind::Backing(_) | ResourceKind::Endpoint)
    };
    (service + 1..plan.resources.len()).filter(is_part).collect()
}

pub(super) fn find_entity(plan: &Plan, service: ResourceId, kind: ResourceKind, name: &str) -> Option<ResourceId> {
    let resources = &plan.resources;
    parts_of(plan, service)
        .into_iter()
        .find(|id| resources[*id].kind == kind && resources[*id].name.as_text() == Some(name))
}

/// The part of a service whose id is that of the service, followed by `path`.
pub(super) fn entity_at(plan: &Plan, service: ResourceId, path: &str) -> Option<ResourceId> {
    parts_of(plan, service).into_iter().find(|id| {
        let part = &plan.resources[*id];
        let own = format!("/{}/{}", part.kind.path_below_parent(), part.name.as_text().unwrap_or_default());
        part.parent() == Some(service) && own.eq_ignore_ascii_case(path)
    })
}

/// What a reference names of a service. Of one that is switched off, it is empty.
pub(super) fn export(lowering: &mut Lowering, id: ResourceId, wanted: Attribute) -> Option<Term> {
    let service = lowering.place_of(id)?.cast::<BackingService>();
    let attribute = service.attributes().into_iter().find(|own| own.key == wanted.key)?;
    let export = service.declared()?.exports.iter().find(|export| export.attribute == attribute);
    let value = match export.and_then(|export| export.build) {
        Some(build) => build(lowering, id, &service)?,
        None => lowering.plan.attribute(id, attribute),
    };
    let is_read = value.any(&|expr| matches!(expr, Expr::Attribute(..)));
    Some(match lowering.plan.resources[id].when.as_ref().filter(|_| is_read) {
        Some(when) => Term::choose(when.clone(), value, "".into()),
        None => value,
    })
}

fn generate_password(lowering: &mut Lowering, service: ResourceId, field: &Path) -> Term {
    let key = lowering.stems[service].in_kind.clone();
    let id = lowering.add(ResourceKind::Password, &format!("{key} generated password"), &key, Some(field));
    lowering.resource(id).name = Term::text(key);
    lowering.resource(id).body = password::arguments();
    lowering.resource(id).when = lowering.plan.resources[service].when.clone();
    lowering.resource(id).service = Some(service);
    lowering.plan.attribute(id, password::RESULT)
}

fn ask_for_password(lowering: &mut Lowering, service: &At<BackingService>) -> Term {
    let demand = if service.is_existing() {
        "."
    } else {
        ": 8 to 128 characters, with capitals, small letters and digits. Give the same one every time."
    };
    let description = format!("The password of the service {}{demand}", service.key());
    let words = format!("{} password", crate::renames::first_key(service));
    let parameter = lowering.own_parameter(&words, InputType::String, &description);
    lowering.add_parameter(Parameter { is_secret: true, ..parameter })
}

fn add_lock(lowering: &mut Lowering, service: ResourceId, field: &Path) {
    let label = format!("service {}", lowering.stems[service].in_kind);
    let id = lowering.add(ResourceKind::Lock, &format!("{label} lock"), &label, Some(field));
    lowering.resource(id).name = "protect".into();
    lowering.resource(id).anchor = Some(Anchor::Resource(service));
    lowering.resource(id).when = lowering.plan.resources[service].when.clone();
    lowering.resource(id).service = Some(service);
    lowering.set_properties(id, Term::object([("level", "CanNotDelete".into()), ("notes", "It holds data.".into())]));
}
