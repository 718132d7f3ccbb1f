//! The resources around the workloads, each created or found as its type declares.

use super::Lowering;
use crate::expand::mount_name;
use crate::inputs::InputType;
use crate::plan::{Anchor, Existing, Function, GROUP, ResourceId, Term};
use crate::reference::{Part, STAGE};
use crate::resources::{Attribute, Owner, Placement, ResourceKind, SettingValue};
use crate::schema::{Any, At, Identity, Map, Neighbour, Place, Text};

impl Lowering<'_> {
    pub(super) fn lower_neighbours(&mut self) {
        self.project_tags = self.value(&self.project.tags()).map(|tags| self.add_local("tags", None, tags, None));
        self.lower_group();
        for owner in self.project.owners() {
            if owner.kind() == ResourceKind::Service {
                self.lower_service(owner);
            } else if owner.kind() != ResourceKind::Group && !owner.kind().is_workload() {
                let id = self.add_neighbour(owner);
                if self.plan.resources[id].existing.is_none() {
                    self.lower_settings(id, &self.project.place_of(owner));
                }
            }
        }
    }

    fn lower_group(&mut self) {
        let group = self.project.resource_group();
        let mut default = self.project.default_name(Owner::Single(ResourceKind::Group));
        if self.target.is_azd() && self.plan.stages.is_empty() {
            default = default.map(|name| format!("{name}-{}", Part::Input(STAGE)));
        }
        let name = match self.value(&group.name()) {
            None if group.existing().is_on() => Some(self.ask_for_name("resource group")),
            None => default.and_then(|name| self.text(&name)),
            given => given,
        };
        let stage = self.target.is_azd().then(|| self.text(&Part::Input(STAGE).to_string())).flatten();
        let tags = self.tags(Some(&group.tags()), stage.map(|stage| ("azd-env-name", stage)));
        let resource = self.resource(GROUP);
        resource.name = name.unwrap_or_default();
        resource.existing = group.existing().is_on().then(Existing::default);
        resource.tags = tags;
    }

    fn ask_for_name(&mut self, words: &str) -> Term {
        let description = format!("Name of the existing {words}.");
        let parameter = self.own_parameter(&format!("{words} name"), InputType::String, &description);
        self.add_parameter(parameter)
    }

    /// Adds a resource with its name and place, but without its settings.
    pub(super) fn add_neighbour(&mut self, owner: Owner) -> ResourceId {
        let (kind, place) = (self.project.kind_of(owner), self.project.place_of(owner));
        let declaration = kind.declaration();
        let words = match owner.key() {
            Some(key) => format!("{key} {}", declaration.symbol),
            None => declaration.symbol.to_owned(),
        };
        let id = self.add(kind, &words, owner.key().unwrap_or("main"), Some(&place.path));
        self.register(owner, id);
        if let Some(full_id) = self.value(&place.id()) {
            self.find_by_id(id, full_id, &place);
            return id;
        }
        if place.is_existing() {
            self.resource(id).name = self.value(&place.name()).unwrap_or_else(|| self.ask_for_name(&words));
            let group = self.value(&place.resource_group());
            self.resource(id).existing = Some(Existing { group, ..Existing::default() });
            return id;
        }
        self.resource(id).name = self.name_of(owner, &place).unwrap_or_default();
        if kind == ResourceKind::Identity {
            self.resource(id).when = self.value(&place.cast::<Identity>().enabled()).and_then(Term::into_condition);
        }
        match declaration.placement {
            Placement::Parent(parent) => {
                self.resource(id).anchor = self.id_of(Owner::Single(parent.kind)).map(Anchor::Resource);
            }
            Placement::Subscription | Placement::Group | Placement::Scope | Placement::State => {
                self.resource(id).tags = self.tags(Some(&place.tags()), None);
            }
        }
        id
    }

    fn find_by_id(&mut self, id: ResourceId, full_id: Term, place: &At<Neighbour>) {
        let pieces = full_id.split("/");
        let piece = |position: usize| match pieces.len() {
            9 => pieces[position].clone(),
            _ => Term::function(Function::Piece(position), [full_id.clone(), "/".into()]),
        };
        self.resource(id).name = piece(8).at(&place.id().path);
        self.resource(id).existing =
            Some(Existing { subscription: Some(piece(2)), group: Some(piece(4)), id: Some(full_id) });
    }

    fn name_of(&mut self, owner: Owner, place: &Place) -> Option<Term> {
        let field = place.field_at(self.project.kind_of(owner).declaration().naming?.field)?;
        match self.project.default_name(owner) {
            Some(default) => self.value(&field).or_else(|| self.text(&default)),
            None => Some(self.value_or_default(&field)),
        }
    }

    pub(super) fn lower_settings(&mut self, id: ResourceId, place: &Place) {
        let declaration = self.plan.resources[id].kind.declaration();
        for setting in declaration.settings {
            let mut field = |key| Some(self.value_or_default(&*place.field_at(key)?));
            let value = match setting.value {
                SettingValue::Field(key) => field(key),
                SettingValue::FieldIfSet(key) => place.field_at(key).and_then(|field| self.value(&field)),
                SettingValue::ListOfField(key) => field(key).map(|item| Term::list([item])),
                SettingValue::Switch(key) => field(key).and_then(|flag| flag.only_if(true.into())),
                SettingValue::From(work_out) => work_out(self, place),
                SettingValue::Entry => self.value(place),
                SettingValue::Text(text) => Some(text.into()),
                SettingValue::Flag(flag) => Some(flag.into()),
                SettingValue::TenantId => Some(Term::function(Function::TenantId, [])),
                SettingValue::IdOf(kind) => self.attribute(Owner::Single(kind), Attribute::ID),
                SettingValue::Computed => None,
            };
            if let Some(value) = value {
                *self.resource(id).body.entry_at(setting.arm) = value;
            }
        }
        if let Some(complete) = declaration.complete {
            complete(self, id);
        }
    }

    /// Children may refer to any neighbour or workload, so they come after all of those have their names.
    pub(super) fn lower_children(&mut self) {
        for owner in self.project.owners() {
            let Some(parent) = self.id_of(owner) else { continue };
            for (key, kind) in owner.kind().declaration().children {
                let entries = self.project.place_of(owner).field_at(key).map(|map| map.children::<Any>());
                for entry in entries.iter().flatten() {
                    self.lower_child(parent, *kind, entry);
                }
            }
        }
    }

    /// A child is named by its key.
    fn lower_child(&mut self, parent: ResourceId, kind: ResourceKind, entry: &Place) {
        let Some(value) = self.value(entry) else { return };
        let words = format!("{} {}", entry.key(), kind.declaration().symbol);
        let id = self.add(kind, &words, entry.key(), Some(entry.cause()));
        let own_name = entry.is_added().then(|| mount_name(&self.project, entry.key()));
        self.resource(id).name = own_name.and_then(|name| self.text(&name)).unwrap_or_else(|| Term::text(entry.key()));
        let service = entry.causing_service().or(entry.named_service().map(|named| named.key));
        self.resource(id).when = service.and_then(|key| self.condition_of_service(key));
        self.resource(id).anchor = Some(Anchor::Resource(parent));
        if kind.declaration().properties.is_some() {
            self.set_properties(id, value);
        }
        self.lower_settings(id, entry);
    }

    /// The project's tags, with those of one resource on top.
    pub(super) fn tags(&mut self, own: Option<&At<Map<Text>>>, extra: Option<(&str, Term)>) -> Option<Term> {
        let mut own = own.and_then(|own| self.value(own));
        if let Some((key, value)) = extra {
            *own.get_or_insert_default().entry(key) = value;
        }
        match (self.project_tags.clone(), own) {
            (Some(shared), Some(own)) => Some(Term::function(Function::Merge, [shared, own])),
            (shared, own) => shared.or(own),
        }
    }
}
