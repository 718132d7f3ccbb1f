//! Terraform's own blocks in a resource: `lifecycle` and `timeouts`.

use stowplan_core::Finding;
use stowplan_core::resources::ResourceKind;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::words::series;

use super::blocks::single;
use crate::value::Val;

/// How the note about `ignore_changes` starts.
pub const UNDOES_CHANGES: &str = "A deployment will undo changes to";

pub fn is_guarded(source: &Val) -> bool {
    single(&source.read("lifecycle")).read("prevent_destroy").flag() == Some(true)
}

/// What they say that a definition keeps.
pub fn extras(source: &Val) -> Val {
    let is_foreign = ignored(source).iter().any(|path| covers_image(path));
    let timeouts = single(&source.read("timeouts"));
    // The CloudAstro module's own defaults have no unit.
    let timeouts =
        Val::map(timeouts.entries().iter().filter(|(_, it)| it.text().is_some() && it.number().is_none()).cloned());
    Val::object([("imageOwner", if is_foreign { "pipeline".into() } else { Val::default() }), ("timeouts", timeouts)])
}

pub fn left_behind(kind: ResourceKind, source: &Val) -> Vec<Finding> {
    let lifecycle = single(&source.read("lifecycle"));
    // What Stowplan's own output ignores too.
    let is_carried = |path: &str| is_image(path) || path == "tags" || path == "name" && kind == ResourceKind::Role;
    let others: Vec<_> =
        ignored(source).iter().filter(|path| !is_carried(path)).map(|path| format!("`{path}`")).collect();
    let note = |(key, value): &(Val, Val)| {
        let message = match &*key.text()? {
            "ignore_changes" if others.is_empty() => return None,
            "ignore_changes" => {
                format!("{UNDOES_CHANGES} {}. An import with `--adopt` goes on ignoring them.", series(&others, "and"))
            }
            "replace_triggered_by" if kind == ResourceKind::Subnet => return None,
            _ if value.flag() == Some(false) => return None,
            "prevent_destroy" => "A definition has no `prevent_destroy`. A `lock` guards a workload.".to_owned(),
            key => format!("A definition has no `{key}`, so it is not carried."),
        };
        Some(LEFT_BEHIND.finding(value.origin.as_ref(), message))
    };
    lifecycle.entries().iter().filter_map(note).collect()
}

pub fn ignores(source: &Val, argument: &str) -> bool {
    ignored(source).iter().any(|path| path == argument)
}

pub fn ignored(source: &Val) -> Vec<String> {
    let text = single(&source.read("lifecycle")).read("ignore_changes").text().unwrap_or_default();
    let list = text.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(&text);
    let code = list.lines().filter_map(|line| line.split('#').next()?.split("//").next());
    code.flat_map(|line| line.split(',')).map(str::trim).filter(|path| !path.is_empty()).map(String::from).collect()
}

/// Whether it is that of the first container, which is the only one that a pipeline can own.
fn is_image(path: &str) -> bool {
    let is_of_another = path.contains("init") || path.contains(['1', '2', '3', '4', '5', '6', '7', '8', '9']);
    !is_of_another && (path.ends_with(".image") || path.ends_with("\"image\"]"))
}

fn covers_image(path: &str) -> bool {
    let last = path.trim_end_matches("[0]").rsplit('.').next().unwrap_or(path);
    is_image(path) || ["template", "container", "containers"].contains(&last)
}
