//! Small changes to `base.yaml`.
//!
//! An overlay maps dotted paths to values, `~` removes one, and `(no value)` leaves its key bare. A path starts at
//! the top of the definition, or with one of the short names in [`expand`]. Some of those stand for several sites, and
//! the case then runs at each.

use stowplan_core::Definition;
use stowplan_core::document::{Edit, Node, Path};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    is_job: bool,
    is_init: bool,
}

/// Every site at which these overlays, together, make sense.
pub fn sites(overlays: &[&Node]) -> Vec<Site> {
    let keys = || overlays.iter().flat_map(|overlay| overlay.entries()).map(|(key, _)| key);
    let uses = |names: &[&str]| keys().any(|key| names.iter().any(|name| key.split('.').next() == Some(name)));
    let is_for_both = uses(&["workload", "configuration", "template", "container", "main", "scaler"])
        && !uses(&["app", "ingress", "scale"]);
    let all = [(false, false), (true, false), (false, true), (true, true)];
    let sites = all.into_iter().map(|(is_job, is_init)| Site { is_job, is_init });
    sites.filter(|site| (!site.is_job || is_for_both) && (!site.is_init || uses(&["container"]))).collect()
}

fn expand(name: &str, site: Site) -> String {
    let workload = if site.is_job { "jobs.task" } else { "apps.web" };
    match name {
        "app" => "apps.web".into(),
        "ingress" => "apps.web.configuration.ingress".into(),
        "scale" => "apps.web.template.scale".into(),
        "job" => "jobs.task".into(),
        "trigger" => "jobs.task.configuration".into(),
        "workload" => workload.into(),
        "configuration" | "template" => format!("{workload}.{name}"),
        "container" if site.is_init => format!("{workload}.template.initContainers.0"),
        "container" | "main" => format!("{workload}.template.containers.0"),
        "scaler" if site.is_job => "jobs.task.configuration.eventTriggerConfig.scale.rules.0".into(),
        "scaler" => "apps.web.template.scale.rules.0.custom".into(),
        _ => name.into(),
    }
}

pub fn path(key: &str, site: Site) -> Path {
    let (first, rest) = key.split_once('.').unwrap_or((key, ""));
    let dotted = format!("{}.{rest}", expand(first, site));
    let steps = dotted.split('.').filter(|step| !step.is_empty());
    steps.fold(Path::root(), |path, step| step.parse().map_or_else(|_| path.key(step), |index| path.index(index)))
}

pub fn apply(overlays: &[&Node], site: Site) -> Definition {
    let mut definition = Definition::parse("base.yaml", include_str!("base.yaml")).unwrap();
    let mut set = |key: &str, value: Node| {
        let edit = match value.scalar() {
            _ if value.is_null() => Edit::Remove(path(key, site)),
            Some("(no value)") => Edit::Set(path(key, site), Node::default()),
            _ => Edit::Set(path(key, site), value),
        };
        definition.document.apply(&[edit]);
    };
    if site.is_init {
        set(
            "container",
            Node::map([("name", Node::text("prepare")), ("image", Node::text("ghcr.io/acme/prepare:1.0"))]),
        );
    }
    for (key, value) in overlays.iter().flat_map(|overlay| overlay.entries()) {
        set(key, value.clone());
        if key.starts_with("scaler") && site.is_job {
            set("trigger.triggerType", Node::text("Event"));
            set("scaler.name", Node::text("work"));
        } else if key.starts_with("scaler") {
            set("scale.rules.0.name", Node::text("work"));
        }
    }
    definition
}

/// The base with one overlay, at its first site.
pub fn definition(overlay: &str) -> Definition {
    let overlay = Definition::parse("overlay.yaml", overlay).unwrap().document;
    apply(&[&overlay], sites(&[&overlay])[0])
}
