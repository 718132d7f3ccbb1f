//! Calls of the CloudAstro module, version 1.1.0, whose inputs mirror azurerm's blocks.

use super::hcl::Block;
use crate::plan::{Expr, Resource, Term};
use crate::resources::ResourceKind;

/// The module's address in the registry is in doubt; this tag is known to exist.
const SOURCE: &str = "git::https://github.com/CloudAstro/terraform-azurerm-container-apps.git?ref=v1.1.0";

/// Arguments for which the module has no input. A finding reports those that the definition sets.
const LACKING: [&str; 4] =
    ["max_inactive_revisions", "cooldown_period_in_seconds", "identity_id", "max_age_in_seconds"];

enum Collection {
    Single,
    List,
    Map,
}

/// Turns the block of an azurerm resource into the module's arguments.
pub fn convert(resource: &Resource, timeouts: &[(&'static str, Term)], block: &mut Block) {
    block.leading.insert(0, ("source".to_owned(), SOURCE.into()));
    if resource.kind == ResourceKind::Job {
        block.set("container_type", Term::text("job"));
        // The module demands it even for a job.
        block.set("revision_mode", Term::text("Single"));
    }
    if !timeouts.is_empty() {
        // The module's own defaults have no unit, so all four are given.
        let value = |key, default: &str| {
            timeouts.iter().find(|(it, _)| *it == key).map_or(default.into(), |(_, it)| it.clone())
        };
        let all = [("create", "30m"), ("read", "5m"), ("update", "30m"), ("delete", "30m")];
        block.set("timeouts", Term::object(all.map(|(key, default)| (key, value(key, default)))));
    }
    block.arguments = arguments(block, false);
    block.blocks.clear();
}

fn arguments(block: &Block, is_in_job_rule: bool) -> Vec<(String, Term)> {
    let is_lacking =
        |name: &str| LACKING.contains(&name) || name == "polling_interval_in_seconds" && block.kind == "template";
    let mut inputs: Vec<_> = block.arguments.iter().filter(|(name, _)| !is_lacking(name)).cloned().collect();
    let is_job_rule = is_in_job_rule || block.kind == "rules";
    let mut kinds: Vec<&str> = Vec::new();
    for nested in &block.blocks {
        kinds.extend(Some(nested.kind.as_str()).filter(|kind| !kinds.contains(kind)));
    }
    for kind in kinds {
        let blocks: Vec<_> = block.blocks.iter().filter(|nested| nested.kind == kind).collect();
        let mut objects = blocks.iter().map(|nested| object(nested, is_job_rule));
        let value = match collection(kind, is_job_rule) {
            Collection::Single => objects.next().unwrap_or_default(),
            Collection::List => Term::list(objects.collect::<Vec<_>>()),
            Collection::Map => Expr::Object(keys(&blocks).zip(objects).collect()).into(),
        };
        inputs.push((if kind.ends_with("_scale_rule") { format!("{kind}s") } else { kind.to_owned() }, value));
    }
    let is_tcp = inputs.iter().any(|(name, value)| name == "transport" && value.as_text() == Some("TCP"));
    if block.kind.ends_with("_probe") && is_tcp {
        // The module would give it the path `/`, which Azure drops, so every plan would show a change.
        inputs.push(("path".to_owned(), "".into()));
    }
    let required = match block.kind.as_str() {
        "event_trigger_config" => "scale",
        "scale" => "rules",
        "rules" => "authentication",
        _ => return inputs,
    };
    if inputs.iter().all(|(name, _)| name != required) {
        inputs.push((required.to_owned(), Term::object([])));
    }
    inputs
}

fn object(block: &Block, is_in_job_rule: bool) -> Term {
    let entries = arguments(block, is_in_job_rule).into_iter().map(|(name, value)| (Term::text(name), value));
    let object = Term { expr: Expr::Object(entries.collect()), field: block.field.clone() };
    block.when.clone().map_or(object.clone(), |when| object.only_when(when))
}

fn collection(kind: &str, is_in_job_rule: bool) -> Collection {
    match kind {
        "template" | "identity" | "ingress" | "cors" | "dapr" | "manual_trigger_config" => Collection::Single,
        "container" | "init_container" | "secret" | "registry" | "scale" | "rules" => Collection::Map,
        "authentication" if is_in_job_rule => Collection::Map,
        _ => Collection::List,
    }
}

/// Terraform walks a map in the order of its keys, so they are numbered to keep the definition's order.
fn keys<'b>(blocks: &'b [&Block]) -> impl Iterator<Item = Term> + 'b {
    let width = blocks.len().to_string().len();
    blocks.iter().enumerate().map(move |(index, block)| {
        let name = block.arguments.iter().find(|(key, _)| key == "name").and_then(|(_, name)| name.as_text());
        let name = name.unwrap_or(&block.kind);
        Term::text(if blocks.len() == 1 { name.to_owned() } else { format!("{:0width$}-{name}", index + 1) })
    })
}
