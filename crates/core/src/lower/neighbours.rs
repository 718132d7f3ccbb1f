//! The resources around the workloads, each created or found as its type declares.

use super::{Lowering, services};
use crate::expand::mount_name;
use crate::inputs::InputType;
use crate::plan::{Anchor, Existing, Function, GROUP, Plan, ResourceId, Term};
use crate::reference::{Part, STAGE};
use crate::resources::{Attribute, Owner, Placement, ResourceKind, SettingValue};
use crate::schema::{Any, At, Identity, Map, Neighbour, Place, Text};

impl Lowering<'_> {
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

pub(super) fn lower_all(lowering: &mut Lowering) {
    lowering.project_tags =
        lowering.value(&lowering.project.tags()).map(|tags| lowering.add_local("tags", None, tags, None));
    lower_group(lowering);
    for owner in lowering.project.owners() {
        if owner.kind() == ResourceKind::Service {
            services::lower(lowering, owner);
        } else if owner.kind() != ResourceKind::Group && !owner.kind().is_workload() {
            let id = add(lowering, owner);
            if lowering.plan.resources[id].existing.is_none() {
                lower_settings(lowering, id, &lowering.project.place_of(owner));
            }
        }
    }
}

fn lower_group(lowering: &mut Lowering) {
    let group = lowering.project.resource_group();
    let mut default = lowering.project.default_name(Owner::Single(ResourceKind::Group));
    if lowering.target.is_azd() && lowering.plan.stages.is_empty() {
        default = default.map(|name| format!("{name}-{}", Part::Input(STAGE)));
    }
    let name = match lowering.value(&group.name()) {
        None if group.existing().is_on() => Some(ask_for_name(lowering, "resource group")),
        None => default.and_then(|name| lowering.text(&name)),
        given => given,
    };
    let stage = lowering.target.is_azd().then(|| lowering.text(&Part::Input(STAGE).to_string())).flatten();
    let tags = lowering.tags(Some(&group.tags()), stage.map(|stage| ("azd-env-name", stage)));
    let resource = lowering.resource(GROUP);
    resource.name = name.unwrap_or_default();
    resource.existing = group.existing().is_on().then(Existing::default);
    resource.tags = tags;
}

fn ask_for_name(lowering: &mut Lowering, words: &str) -> Term {
    let description = format!("Name of the existing {words}.");
    let parameter = lowering.own_parameter(&format!("{words} name"), InputType::String, &description);
    lowering.add_parameter(parameter)
}

/// Adds a resource with its name and place, but without its settings.
pub(super) fn add(lowering: &mut Lowering, owner: Owner) -> ResourceId {
    let (kind, place) = (lowering.project.kind_of(owner), lowering.project.place_of(owner));
    let declaration = kind.declaration();
    let words = match owner.key() {
        Some(key) => format!("{key} {}", declaration.symbol),
        None => declaration.symbol.to_owned(),
    };
    let id = lowering.add(kind, &words, owner.key().unwrap_or("main"), Some(&place.path));
    lowering.register(owner, id);
    if let Some(full_id) = lowering.value(&place.id()) {
        find_by_id(&mut lowering.plan, id, full_id, &place);
        return id;
    }
    if place.is_existing() {
        lowering.resource(id).name = lowering.value(&place.name()).unwrap_or_else(|| ask_for_name(lowering, &words));
        let group = lowering.value(&place.resource_group());
        lowering.resource(id).existing = Some(Existing { group, ..Existing::default() });
        return id;
    }
    lowering.resource(id).name = name_of(lowering, owner, &place).unwrap_or_default();
    if kind == ResourceKind::Identity {
        lowering.resource(id).when = lowering.value(&place.cast::<Identity>().enabled()).and_then(Term::into_condition);
    }
    match declaration.placement {
        Placement::Parent(parent) => {
            lowering.resource(id).anchor = lowering.id_of(Owner::Single(parent.kind)).map(Anchor::Resource);
        }
        Placement::Subscription | Placement::Group | Placement::Scope | Placement::State => {
            lowering.resource(id).tags = lowering.tags(Some(&place.tags()), None);
        }
    }
    id
}

fn find_by_id(plan: &mut Plan, id: ResourceId, full_id: Term, place: &At<Neighbour>) {
    let pieces = full_id.split("/");
    let piece = |position: usize| match pieces.len() {
        9 => pieces[position].clone(),
        _ => Term::function(Function::Piece(position), [full_id.clone(), "/".into()]),
    };
    plan.resources[id].name = piece(8).at(&place.id().path);
    plan.resources[id].existing =
        Some(Existing { subscription: Some(piece(2)), group: Some(piece(4)), id: Some(full_id) });
}

fn name_of(lowering: &mut Lowering, owner: Owner, place: &Place) -> Option<Term> {
    let field = place.field_at(lowering.project.kind_of(owner).declaration().naming?.field)?;
    match lowering.project.default_name(owner) {
        Some(default) => lowering.value(&field).or_else(|| lowering.text(&default)),
        None => Some(lowering.value_or_default(&field)),
    }
}

pub(super) fn lower_settings(lowering: &mut Lowering, id: ResourceId, place: &Place) {
    let declaration = lowering.plan.resources[id].kind.declaration();
    for setting in declaration.settings {
        let mut field = |key| Some(lowering.value_or_default(&*place.field_at(key)?));
        let value = match setting.value {
            SettingValue::Field(key) => field(key),
            SettingValue::FieldIfSet(key) => place.field_at(key).and_then(|field| lowering.value(&field)),
            SettingValue::ListOfField(key) => field(key).map(|item| Term::list([item])),
            SettingValue::Switch(key) => field(key).and_then(|flag| flag.only_if(true.into())),
            SettingValue::From(work_out) => work_out(lowering, place),
            SettingValue::Entry => lowering.value(place),
            SettingValue::Text(text) => Some(text.into()),
            SettingValue::Flag(flag) => Some(flag.into()),
            SettingValue::TenantId => Some(Term::function(Function::TenantId, [])),
            SettingValue::IdOf(kind) => lowering.attribute(Owner::Single(kind), Attribute::ID),
            SettingValue::Computed => None,
        };
        if let Some(value) = value {
            *lowering.resource(id).body.entry_at(setting.arm) = value;
        }
    }
    if let Some(complete) = declaration.complete {
        complete(lowering, id);
    }
}

/// Children may refer to any neighbour or workload, so they come after all of those have their names.
pub(super) fn lower_children(lowering: &mut Lowering) {
    for owner in lowering.project.owners() {
        let Some(parent) = lowering.id_of(owner) else { continue };
        for (key, kind) in owner.kind().declaration().children {
            let entries = lowering.project.place_of(owner).field_at(key).map(|map| map.children::<Any>());
            for entry in entries.iter().flatten() {
                lower_child(lowering, parent, *kind, entry);
            }
        }
    }
}

/// A child is named by its key.
fn lower_child(lowering: &mut Lowering, parent: ResourceId, kind: ResourceKind, entry: &Place) {
    let Some(value) = lowering.value(entry) else { return };
    let words = format!("{} {}", entry.key(), kind.declaration().symbol);
    let id = lowering.add(kind, &words, entry.key(), Some(entry.cause()));
    let own_name = entry.is_added().then(|| mount_name(&lowering.project, entry.key()));
    lowering.resource(id).name =
        own_name.and_then(|name| lowering.text(&name)).unwrap_or_else(|| Term::text(entry.key()));
    let service = entry.causing_service().or(entry.named_service().map(|named| named.key));
    lowering.resource(id).when = service.and_then(|key| lowering.condition_of_service(key));
    lowering.resource(id).anchor = Some(Anchor::Resource(parent));
    if kind.declaration().properties.is_some() {
        lowering.set_properties(id, value);
    }
    lower_settings(lowering, id, entry);
}
