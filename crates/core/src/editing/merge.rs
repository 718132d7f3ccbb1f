//! Adds an imported project to the open one. Where both say something, the open one wins, and the user is told.

use super::EditOutcome;
use crate::document::{Edit, Node, Path};
use crate::inputs::{Scope, free_key};
use crate::names::rename_key;
use crate::words::series;

pub(super) fn merge(outcome: &mut EditOutcome, mut other: Node) {
    let mut renamed = Vec::new();
    for section in ["inputs", "identities", "sharedEnv", "apps", "jobs"] {
        let map = Path::root().key(section);
        for (key, _) in other.get(section).cloned().unwrap_or_default().entries() {
            let is_taken = |key: &str| [&outcome.document, &other].iter().any(|it| it.at(&map.key(key)).is_some());
            if outcome.document.at(&map.key(key.clone())).is_some() {
                let new = free_key(key, is_taken);
                let edits = rename_key(&other, &map.key(key.clone()), &new);
                renamed.push(format!("`{key}` became `{new}`"));
                other.apply(&edits);
            }
        }
    }
    let brings_stages = outcome.document.get("stages").is_none() && other.get("stages").is_some();
    let mut kept = Vec::new();
    for (key, node) in other.entries().iter().filter(|(key, _)| !matches!(&**key, "name" | "stowplan")) {
        take(outcome, &Path::root().key(key.clone()), node, &mut kept);
    }
    outcome.focus = Scope::unresolved(&other).project().workloads().first().map(|workload| workload.path.clone());
    let mut message = match &kept[..] {
        [] => "Added to the project.".to_owned(),
        kept => format!("Added to the project, which keeps its own {}.", series(kept, "and")),
    };
    if !renamed.is_empty() {
        message += &format!(" Some names were taken, so {}.", series(&renamed, "and"));
    }
    let renaming =
        if brings_stages { " It now has stages, so default names end in the stage's. Review the changes." } else { "" };
    outcome.message = Some(message + renaming);
}

fn take(outcome: &mut EditOutcome, path: &Path, node: &Node, kept: &mut Vec<String>) {
    let is_collection = |path: &Path| {
        let scope = Scope::unresolved(&outcome.document);
        scope
            .project()
            .descend(path)
            .is_some_and(|place| place.kind.shape().is_none_or(|it| it.name == "Stage") && !place.kind.is_scalar())
    };
    match outcome.document.at(path).cloned() {
        // The workloads that are there already must stay in their environment and group.
        None if matches!(path.to_string().as_str(), "environment" | "resourceGroup") => {
            take_collections(outcome, path, node, kept);
        }
        None => outcome.set(path, node.clone()),
        Some(own) if own == *node => {}
        Some(own) if own.is_list() => {
            for item in
                node.items().iter().filter(|item| own.items().iter().all(|it| it.get("name") != item.get("name")))
            {
                outcome.edit(Edit::Push(path.clone(), item.clone()));
            }
        }
        Some(_) if is_collection(path) => {
            node.entries().iter().for_each(|(key, node)| take(outcome, &path.key(key.clone()), node, kept));
        }
        Some(_) => take_collections(outcome, path, node, kept),
    }
}

/// Takes what a resource holds, such as its file shares, and leaves its settings.
fn take_collections(outcome: &mut EditOutcome, path: &Path, node: &Node, kept: &mut Vec<String>) {
    let (collections, settings): (Vec<_>, Vec<_>) =
        node.entries().iter().partition(|(_, node)| node.scalar().is_none());
    for (key, node) in collections {
        take(outcome, &path.key(key.clone()), node, kept);
    }
    if node.scalar().is_some() || !settings.is_empty() {
        kept.push(path.to_string());
    }
}
