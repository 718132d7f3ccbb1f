//! Names that one field declares and others refer to: what may be picked, and what a rename must carry along.

use std::borrow::Cow;

use crate::azure::sizes::CONSUMPTION;
use crate::document::{Edit, Node, Path};
use crate::inputs::Scope;
use crate::reference::{self, Part};
use crate::resources::Owner;
use crate::schema::{Any, At, DaprComponent, Kind, Names, Place, SYSTEM_IDENTITY, Text, Workload};

/// The names that a field may refer to.
pub struct Choices<'a> {
    pub names: Vec<Cow<'a, str>>,
    /// Whether it is certain that there are no others.
    pub is_complete: bool,
    /// The list or map that declares them.
    pub home: At<'a, Any>,
}

impl<'a> Place<'a> {
    /// The nearest object of type `T` at or above this place.
    pub fn enclosing<T: crate::schema::Declared>(&self) -> Option<At<'a, T>> {
        let project = self.project();
        self.path
            .ancestors()
            .filter_map(|path| project.descend(path))
            .find(|place| place.kind.is::<T>())
            .map(|it| it.cast())
    }

    /// The app or job to which this place belongs.
    pub fn workload(&self) -> Option<At<'a, Workload>> {
        let steps = self.path.steps();
        let key = steps.get(1)?.key()?;
        match steps[0].key()? {
            "apps" => Some(self.project().apps().get(key).base()),
            "jobs" => Some(self.project().jobs().get(key).base()),
            _ => None,
        }
    }

    pub fn choices(&self) -> Option<Choices<'a>> {
        let project = self.project();
        let environment = project.environment();
        let is_foreign = environment.base().is_existing();
        let mut choices = match (self.field.refers?, self.workload()) {
            (Names::Secret, Some(workload)) => declared_in(&workload.configuration().secrets(), true),
            (Names::Secret, None) => {
                let component = self.enclosing::<DaprComponent>()?;
                declared_in(&component.secrets(), component.secret_store_component().is_absent())
            }
            (Names::Volume, workload) => declared_in(&workload?.template().volumes(), true),
            (Names::Profile, _) => declared_in(&environment.workload_profiles(), !is_foreign),
            (Names::Storage, _) => declared_in(&environment.storages(), !is_foreign),
            (Names::SharedEnv, _) => declared_in(&project.shared_env(), true),
            (Names::Identity, _) => declared_in(&project.identities(), true),
        };
        match self.field.refers? {
            Names::Identity => choices.names.push(SYSTEM_IDENTITY.into()),
            Names::Profile if !environment.consumption_only().is_on() && !choices.has(CONSUMPTION) => {
                choices.names.insert(0, CONSUMPTION.into());
            }
            _ => {}
        }
        Some(choices)
    }
}

impl Choices<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }

    /// The edit that declares one more.
    pub fn declare(&self, name: &str) -> Edit {
        match self.home.kind {
            Kind::Map(Kind::List(_)) => Edit::Set(self.home.path.key(name), Node::list([])),
            Kind::Map(_) => Edit::Set(self.home.path.key(name), Node::empty_map()),
            _ => self.home.push(Node::map([("name", Node::text(name))]).inline()),
        }
    }
}

pub(crate) fn declared_in<'a>(home: &Place<'a>, can_be_complete: bool) -> Choices<'a> {
    let items = home.children::<Any>();
    let names: Vec<_> = match home.kind {
        Kind::Map(_) => items.iter().map(|item| Cow::from(item.key().to_owned())).collect(),
        _ => items.iter().filter_map(|item| name_of(item)?.get()).collect(),
    };
    Choices {
        is_complete: can_be_complete && home.is_complete() && names.len() == items.len(),
        names,
        home: home.cast(),
    }
}

/// The `name` field of an object that has one.
pub fn name_of<'a>(object: &Place<'a>) -> Option<At<'a, Text>> {
    Some(object.field_at("name")?.cast())
}

/// The edits that give the name at `declaration` another value, wherever it is used.
pub fn rename_value(declaration: &Place, name: &str) -> Vec<Edit> {
    let mut edits = vec![declaration.set(name)];
    let (Some(names), Some(old)) = (declaration.field.declares, declaration.raw()) else { return edits };
    let home = declaration.path.parent().and_then(Path::parent);
    // While two items share a name, nobody can say which of them a reference means.
    let siblings = home.and_then(|home| declaration.scope.document.at(home)).map_or(&[][..], Node::items);
    let is_shared =
        |name: &str| siblings.iter().filter(|it| it.get("name").and_then(Node::scalar) == Some(name)).count();
    if is_shared(old) > 1 || is_shared(name) > 0 || reference::has_reference(old) {
        return edits;
    }
    let shared_vars = declaration.workload().map(|workload| workload.shared_vars()).unwrap_or_default();
    declaration.project().walk(&mut |place| {
        if place.field.refers == Some(names) && place.raw() == Some(old) {
            let is_shared_var = shared_vars.iter().any(|var| place.path.starts_with(&var.path));
            let is_in_reach = is_shared_var || place.choices().is_some_and(|choices| Some(&choices.home.path) == home);
            edits.extend(is_in_reach.then(|| place.set(name)));
        }
    });
    edits
}

/// The edits that give the map entry at `path` another key, wherever it is used.
pub fn rename_key(document: &Node, path: &Path, new: &str) -> Vec<Edit> {
    let scope = Scope::unresolved(document);
    let project = scope.project();
    let (Some(map), Some(old)) =
        (path.parent().and_then(|it| project.descend(it)), path.last().and_then(|it| it.key()))
    else {
        return Vec::new();
    };
    if map.node.is_none_or(|node| node.get(new).is_some()) {
        return Vec::new();
    }
    let section = if path.steps().len() == 2 { map.field.key } else { "" };
    let mut edits = Vec::new();
    project.walk(&mut |place| {
        let Some(text) = place.raw() else { return };
        if map.field.declares.is_some() && place.field.refers == map.field.declares && text == old {
            edits.push(place.replace(Node::text(new)));
        }
        let parts = place.parts();
        let renamed: Vec<_> = parts.iter().map(|part| renamed(part, section, old, new)).collect();
        if renamed != parts {
            edits.push(place.replace(Node::text(renamed.iter().map(Part::to_string).collect::<String>())));
        }
    });
    if section == "inputs" {
        edits.extend(
            project
                .stages()
                .values()
                .iter()
                .map(|stage| Edit::RenameKey(stage.inputs().get(old).path.clone(), new.to_owned())),
        );
    }
    edits.push(Edit::RenameKey(path.clone(), new.to_owned()));
    edits
}

fn renamed<'t>(part: &Part<'t>, section: &str, old: &str, new: &'t str) -> Part<'t> {
    match (section, part.clone()) {
        ("inputs", Part::Input(key)) if key == old => Part::Input(new),
        (_, Part::Attribute(Owner::Keyed(kind, key), attribute))
            if key == old && kind.declaration().section.is_some_and(|own| own.key() == section) =>
        {
            Part::Attribute(Owner::Keyed(kind, new), attribute)
        }
        (_, part) => part,
    }
}
