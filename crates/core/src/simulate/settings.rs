//! What a definition deploys in one stage, as a flat list that can be compared with another.

use crate::document::Path;
use crate::inputs::Scope;
use crate::reference::Part;
use crate::resources::{Owner, ResourceKind};
use crate::schema::{Any, Kind, Place};

/// A value, or with an empty text the presence of an object.
pub(super) struct Setting {
    pub subject: String,
    pub path: Path,
    pub value: String,
    pub is_secret: bool,
    /// The value lists the names of a list's items.
    pub is_order: bool,
}

pub(super) fn settings(scope: &Scope) -> Vec<Setting> {
    let mut settings = Vec::new();
    let sensitive = crate::secrets::sensitive_paths(scope.document);
    for section in scope
        .project()
        .children::<Any>()
        .iter()
        .filter(|it| !["stowplan", "name", "inputs", "stages", "sharedEnv", "ignore"].contains(&it.field.key))
    {
        collect(section, section.field.key.to_owned(), &sensitive, &mut settings);
    }
    settings
}

fn collect(place: &Place, subject: String, sensitive: &[Path], settings: &mut Vec<Setting>) {
    let is_always_there =
        matches!(place.key(), "configuration" | "template" | "scale" | "resources" | "environment" | "resourceGroup");
    let is_off = place.kind.shape().is_some_and(|it| it.field("imageOwner").is_some())
        && place.workload().is_some_and(|it| it.enabled().is_off());
    if is_off || matches!(place.field.key, "enabled" | "sharedEnv" | "ignore") && place.path.steps().len() == 3 {
        return;
    }
    let is_there = match subject.as_str() {
        "workspace" => place.project().holds(Owner::Single(ResourceKind::Workspace)),
        "registry" => place.project().holds(Owner::Single(ResourceKind::Registry)),
        _ => place.is_set(),
    };
    let mut add = |value: String| {
        let is_secret = place.field.is_secret || sensitive.contains(&place.path);
        settings.push(Setting {
            subject: subject.clone(),
            path: place.path.clone(),
            value,
            is_secret: is_secret && place.kind.is_scalar(),
            is_order: false,
        });
    };
    match place.kind {
        kind if kind.is_scalar() => return value(place).into_iter().for_each(add),
        Kind::Object(_) if is_there && !is_always_there => add(String::new()),
        Kind::Object(_) if !is_always_there => return,
        _ => {}
    }
    let mut names = Vec::new();
    for (index, child) in place.effective_children().iter().enumerate() {
        let label = ["name", "type"].iter().find_map(|key| child.node?.get(key)?.scalar());
        let step = if matches!(place.kind, Kind::List(_)) {
            format!("[{}]", label.map_or(index.to_string(), String::from))
        } else {
            format!(".{}", child.key())
        };
        names.extend(label);
        collect(child, format!("{subject}{step}"), sensitive, settings);
    }
    if matches!(place.kind, Kind::List(_)) && subject.contains(".template.") {
        let (subject, path) = (format!("{subject} in order"), place.path.clone());
        settings.push(Setting { subject, path, value: names.join(", "), is_secret: false, is_order: true });
    }
}

fn value(place: &Place) -> Option<String> {
    let text = place.raw().map(String::from).or_else(|| place.implied_value())?;
    let known = |part: &Part| match part {
        Part::Literal(text) => (*text).to_owned(),
        Part::Input(name) if !place.field.is_secret || place.scope.value(name).is_some() => {
            place.scope.value(name).map_or_else(|| part.to_string(), String::from)
        }
        _ => part.to_string(),
    };
    let text = crate::reference::parse(&text).map_or(text.clone(), |parts| parts.iter().map(known).collect());
    Some(place.field.option(&text).map_or_else(|| if text.is_empty() { "\"\"".to_owned() } else { text }, String::from))
}
