//! Names what a change has removed.

use crate::document::{Entry, Node, Path};
use crate::names::name_of;
use crate::schema::{Kind, Place};
use crate::words::series;

const MAX_NAMED: usize = 4;

/// A sentence about all that `project` has and `after` lacks. It quotes names, and never values.
pub(super) fn in_words(project: &Place, after: &Node, emptied_field: &Path) -> Option<String> {
    let mut paths = Vec::new();
    collect(project.scope.document, Some(after), &Path::root(), project, &mut paths);
    let mut names: Vec<String> = Vec::new();
    for path in paths.iter().filter(|path| *path != emptied_field) {
        let name = project.descend(path).map_or_else(|| "an unknown setting".to_owned(), |place| describe(&place));
        if !names.contains(&name) {
            names.push(name);
        }
    }
    if names.len() > MAX_NAMED {
        let more = names.split_off(MAX_NAMED - 1).len();
        names.push(format!("{more} more"));
    }
    (!names.is_empty()).then(|| format!("Removed {}.", series(&names, "and")))
}

fn collect(before: &Node, after: Option<&Node>, path: &Path, project: &Place, lost: &mut Vec<Path>) {
    if after == Some(before) {
        return;
    }
    let is_collection = || project.descend(path).is_some_and(|it| matches!(it.kind, Kind::List(_) | Kind::Map(_)));
    let has_children = !before.items().is_empty() || !before.entries().is_empty();
    if after.is_none() && !(has_children && is_collection()) {
        return lost.push(path.clone());
    }
    let (entries, items) = after.map_or((&[][..], &[][..]), |after| (after.entries(), after.items()));
    for (position, (key, node)) in before.entries().iter().enumerate() {
        let is_renamed = |(new, _): &&Entry| before.get(new).is_none();
        let renamed = entries.get(position).filter(is_renamed).filter(|(_, other)| other == node);
        let own = entries.iter().find(|(other, _)| other == key).or(renamed);
        collect(node, own.map(|(_, node)| node), &path.key(key.clone()), project, lost);
    }
    // An item that the next one has moved up to replace is the one that went.
    let (mut missing, mut rest) = (before.items().len().saturating_sub(items.len()), items);
    for (index, item) in before.items().iter().enumerate() {
        if missing > 0 && rest.first() != Some(item) {
            missing -= 1;
            lost.push(path.index(index));
        } else if let Some((own, later)) = rest.split_first() {
            collect(item, Some(own), &path.index(index), project, lost);
            rest = later;
        }
    }
}

fn describe(place: &Place) -> String {
    let label = place.field.label;
    let Some(step) = place.path.last().filter(|step| step.key() != Some(place.field.key)) else {
        return place
            .name_beside()
            .filter(|_| place.kind.is_scalar())
            .map_or(label.to_owned(), |name| format!("{label} of `{name}`"));
    };
    if let [_, stage, _, input] = place.path.steps()[..]
        && place.field.key == "inputs"
    {
        return format!("the value of `{}` in {}", input.key().unwrap_or_default(), stage.key().unwrap_or_default());
    }
    let own = step.key().or_else(|| name_of(place)?.raw()).or_else(|| place.field_at("type")?.raw());
    match own.filter(|name| !name.is_empty()) {
        Some(name) => format!("`{name}` from {label}"),
        None => format!("an item from {label}"),
    }
}
