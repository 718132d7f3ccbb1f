//! Backing services: their parts, passwords and locks, and what waits for them.

use super::Lowering;
use crate::Target;
use crate::document::Path;
use crate::inputs::InputType;
use crate::plan::{Anchor, Expr, Function, Parameter, ResourceId, Term};
use crate::resources::{Attribute, Owner, ResourceKind, ResourceType, password};
use crate::schema::{Any, At, BackingService};
use crate::services::{Admission, Entity};

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}

impl<'a> Lowering<'a> {
    pub(super) fn lower_service(&mut self, owner: Owner) {
        let service = self.project.place_of(owner).cast::<BackingService>();
        if service.declared().is_none() {
            return;
        }
        let id = self.add_neighbour(owner);
        self.resource(id).service = Some(id);
        self.resource(id).when = self.value(&service.enabled()).and_then(Term::into_condition);
        if service.is_existing() {
            return;
        }
        self.resource(id).location = self.value(&service.location());
        self.resource(id).is_protected = service.is_protected() && self.target.is_terraform();
        self.lower_entities(id, &service.entities(), is_word(service.key()));
        self.lower_settings(id, &service);
        let parts = self.parts_of(id);
        self.awaited.insert(id, parts);
        // A package's group is locked by Azure, and must go when the customer deletes the package.
        if service.is_protected() && !self.target.is_terraform() && self.target != Target::Marketplace {
            self.add_lock(id, &service.protect().path);
        }
    }

    /// `is_plain_above` says whether each name above these is one word, so that it is clear where theirs start.
    fn lower_entities(&mut self, parent: ResourceId, entities: &[Entity], is_plain_above: bool) {
        for entity in entities {
            let Some(name) = entity.name() else { continue };
            let id = self.add_part(parent, entity.list.resource, name, &entity.place.path, None);
            // `my-app` and `my_app` would share an address, and neither's may depend on whether the other is there.
            let usual_mark = if entity.list.key == "databases" { '_' } else { '-' };
            if !is_plain_above || !name.split(usual_mark).all(is_word) {
                let stem = &mut self.stems[id];
                let tag = crate::checksum::tag(&stem.in_kind);
                (stem.in_kind, stem.in_plan) = (format!("{} {tag}", stem.in_kind), format!("{} {tag}", stem.in_plan));
            }
            self.resource(id).is_protected =
                self.plan.resources[parent].is_protected && entity.list.resource.loss.is_some();
            self.set_properties(id, Term::object([]));
            self.lower_settings(id, &entity.place);
            self.lower_entities(id, &entity.entities(), is_plain_above && is_word(name));
        }
    }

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
            self.take_turn(id);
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

    /// Makes a resource wait for the earlier work on its service, where Azure takes one operation at a time.
    pub(super) fn take_turn(&mut self, id: ResourceId) {
        let resources = &self.plan.resources;
        let Some(service) = resources[id].service.filter(|it| resources[*it].kind.declaration().takes_turns) else {
            return;
        };
        let mut earlier = Vec::new();
        for part in self.parts_of(service).into_iter().rev().filter(|part| *part != id) {
            if Some(part) != resources[id].parent() {
                earlier.push(part);
            }
            // One that may be switched off would break the chain.
            if resources[part].when == resources[service].when && resources[part].provider.sends_arm_body() {
                break;
            }
        }
        self.resource(id).depends_on.extend(earlier);
    }

    fn parts_of(&self, service: ResourceId) -> Vec<ResourceId> {
        let is_part = |id: &ResourceId| {
            let resource = &self.plan.resources[*id];
            resource.service == Some(service)
                && matches!(resource.kind, ResourceKind::Backing(_) | ResourceKind::Endpoint)
        };
        (service + 1..self.plan.resources.len()).filter(is_part).collect()
    }

    pub fn find_part(&self, service: ResourceId, declaration: &'static ResourceType) -> Option<ResourceId> {
        self.parts_of(service)
            .into_iter()
            .find(|id| self.plan.resources[*id].kind == ResourceKind::backing(declaration))
    }

    pub(super) fn find_entity(&self, service: ResourceId, kind: ResourceKind, name: &str) -> Option<ResourceId> {
        let resources = &self.plan.resources;
        self.parts_of(service)
            .into_iter()
            .find(|id| resources[*id].kind == kind && resources[*id].name.as_text() == Some(name))
    }

    /// The part of a service whose id is that of the service, followed by `path`.
    pub(super) fn entity_at(&self, service: ResourceId, path: &str) -> Option<ResourceId> {
        self.parts_of(service).into_iter().find(|id| {
            let part = &self.plan.resources[*id];
            let own = format!("/{}/{}", part.kind.path_below_parent(), part.name.as_text().unwrap_or_default());
            part.parent() == Some(service) && own.eq_ignore_ascii_case(path)
        })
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

    /// What a reference names of a service. Of one that is switched off, it is empty.
    pub(super) fn export(&mut self, id: ResourceId, wanted: Attribute) -> Option<Term> {
        let service = self.place_of(id)?.cast::<BackingService>();
        let attribute = service.attributes().into_iter().find(|own| own.key == wanted.key)?;
        let export = service.declared()?.exports.iter().find(|export| export.attribute == attribute);
        let value = match export.and_then(|export| export.build) {
            Some(build) => build(self, id, &service)?,
            None => self.plan.attribute(id, attribute),
        };
        let is_read = value.any(&|expr| matches!(expr, Expr::Attribute(..)));
        Some(match self.plan.resources[id].when.as_ref().filter(|_| is_read) {
            Some(when) => Term::choose(when.clone(), value, "".into()),
            None => value,
        })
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
            None if self.target.is_terraform() && !service.is_existing() => self.generate_password(id, &field.path),
            None => self.ask_for_password(&service),
        };
        self.passwords.insert(id, Some(password.clone()));
        Some(password)
    }

    fn generate_password(&mut self, service: ResourceId, field: &Path) -> Term {
        let key = self.stems[service].in_kind.clone();
        let id = self.add(ResourceKind::Password, &format!("{key} generated password"), &key, Some(field));
        self.resource(id).name = Term::text(key);
        self.resource(id).body = password::arguments();
        self.resource(id).when = self.plan.resources[service].when.clone();
        self.resource(id).service = Some(service);
        self.plan.attribute(id, password::RESULT)
    }

    fn ask_for_password(&mut self, service: &At<BackingService>) -> Term {
        let demand = if service.is_existing() {
            "."
        } else {
            ": 8 to 128 characters, with capitals, small letters and digits. Give the same one every time."
        };
        let description = format!("The password of the service {}{demand}", service.key());
        let words = format!("{} password", crate::renames::first_key(service));
        let parameter = self.own_parameter(&words, InputType::String, &description);
        self.add_parameter(Parameter { is_secret: true, ..parameter })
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
        self.name_added_identity(id, service, &label);
        id
    }

    fn add_lock(&mut self, service: ResourceId, field: &Path) {
        let label = format!("service {}", self.stems[service].in_kind);
        let id = self.add(ResourceKind::Lock, &format!("{label} lock"), &label, Some(field));
        self.resource(id).name = "protect".into();
        self.resource(id).anchor = Some(Anchor::Resource(service));
        self.resource(id).when = self.plan.resources[service].when.clone();
        self.resource(id).service = Some(service);
        self.set_properties(id, Term::object([("level", "CanNotDelete".into()), ("notes", "It holds data.".into())]));
    }

    /// Makes `user` wait until `resource` can be used. What one of those waits for itself is left out.
    pub(super) fn wait_for(&mut self, user: ResourceId, resource: ResourceId) {
        let (resources, all) = (&self.plan.resources, self.awaited.get(&resource).map_or(&[][..], Vec::as_slice));
        let is_implied = |id: ResourceId| {
            let follows = |other: &ResourceId| {
                resources[*other].parent() == Some(id) || resources[*other].depends_on.contains(&id)
            };
            all.iter().any(|other| follows(other) && resources[*other].when == resources[id].when)
        };
        let missing = all.iter().copied().filter(|id| !is_implied(*id) && !resources[user].depends_on.contains(id));
        let missing: Vec<_> = missing.collect();
        self.resource(user).depends_on.extend(missing);
    }

    /// A host name says nothing of the databases, firewall rules and endpoints that must be there too.
    pub(super) fn wait_for_what_is_read(&mut self) {
        for id in 0..self.plan.resources.len() {
            let resource = &self.plan.resources[id];
            let is_user = resource.kind.is_workload()
                || matches!(resource.kind, ResourceKind::Storage | ResourceKind::DaprComponent);
            if self.awaited.is_empty() || !is_user {
                continue;
            }
            let mut services = Vec::new();
            resource.body.visit(&mut |expr| {
                if let Expr::Attribute(read, _) = expr {
                    services.extend(self.plan.resources[*read].service);
                }
            });
            for service in services {
                self.wait_for(id, service);
            }
        }
    }
}
