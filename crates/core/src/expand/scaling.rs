//! The scale rule of `scaleOn`, and what leads any rule to the service that it names.

use super::Expansion;
use crate::document::{Node, Path};
use crate::needs::Holder;
use crate::reference::escape;
use crate::resources::Attribute;
use crate::schema::{At, Place, REST, ServiceUse, Workload};
use crate::services::{Named, ServiceScaler, Usage, Watch};

pub(super) fn add(expansion: &mut Expansion, workload: &At<Workload>) {
    for scaler in workload.scalers() {
        let Some(named) = scaler.named_service() else { continue };
        if let Some(watch) = scaler.watch(&named) {
            connect(expansion, workload, &scaler.path, &named, watch.scaling, &scaler.service());
        }
    }
    let Some(rules) = rules_of(workload) else { return };
    for key in workload.uses().keys() {
        let (named, usage) = (workload.service_named(key), workload.uses().get(key));
        let Some((watch, named)) = named.and_then(|named| Some((usage.watch(&named)?, named))) else {
            // A rule that cannot be made out is still a rule, so no other finding says that there is none.
            if !usage.scale_on().is_absent() {
                expansion.push(&rules, Node::map([(REST, Node::text("scaleOn"))]), &usage.scale_on());
            }
            continue;
        };
        keep_default_rule(expansion, workload, &rules);
        let name =
            ("name", Node::text(expansion.free_name(&rules, &format!("{} {}", named.key, watch.names.join(" ")))));
        let mut scaler = rules.index(expansion.items(&rules).len());
        let settings = [("type", Node::text(watch.scaling.kind)), ("metadata", metadata(workload, &usage, &watch))];
        let rule = if workload.as_app().is_some() {
            scaler = scaler.key("custom");
            Node::map([name, ("custom", Node::map(settings))])
        } else {
            Node::map([name].into_iter().chain(settings))
        };
        expansion.push(&rules, rule, &usage.scale_on());
        connect(expansion, workload, &scaler, &named, watch.scaling, &usage.scale_on());
    }
}

/// Of the jobs, only one that events start has rules.
fn rules_of(workload: &At<Workload>) -> Option<Path> {
    if let Some(app) = workload.as_app() {
        return Some(app.template().scale().rules().path.clone());
    }
    let configuration = workload.as_job()?.configuration();
    configuration.trigger_type().is("Event").then(|| configuration.event().scale().rules().path.clone())
}

/// Azure scales an app on its requests only while it has no rule at all.
fn keep_default_rule(expansion: &mut Expansion, workload: &At<Workload>, rules: &Path) {
    if workload.as_app().is_some_and(|app| app.ingress().is_http()) && expansion.items(rules).is_empty() {
        let http = Node::map([("metadata", Node::map([("concurrentRequests", Node::text("10"))]))]);
        expansion.push(rules, Node::map([("name", Node::text("requests")), ("http", http)]), &workload.uses());
    }
}

fn metadata(workload: &At<Workload>, usage: &At<ServiceUse>, watch: &Watch) -> Node {
    let mut metadata =
        Node::map(watch.scaling.keys.iter().zip(&watch.names).map(|(key, name)| (key, Node::text(escape(name)))));
    if let Some(spec) = watch.scaling.spec() {
        // A run of a job usually takes one message.
        let default =
            if workload.as_job().is_some() { Some("1") } else { spec.key(spec.target).and_then(|key| key.default) };
        if let Some(amount) = usage.per_replica().raw().or(default) {
            *metadata.entry(spec.target) = Node::text(amount);
        }
    }
    let checkpoints = usage.checkpoints();
    if let Some((account, container)) = checkpoints.named_service().zip(checkpoints.container().raw())
        && watch.scaling.needs_checkpoints
    {
        *metadata.entry("storageAccountName") = Node::text(Usage::of(account.service, None).get(Attribute::NAME));
        *metadata.entry("blobContainer") = Node::text(escape(container));
        *metadata.entry("checkpointStrategy") = Node::text("blobMetadata");
    }
    metadata
}

fn connect(
    expansion: &mut Expansion,
    workload: &At<Workload>,
    scaler: &Path,
    named: &Named,
    scaling: &ServiceScaler,
    cause: &Place,
) {
    let (auth, secrets) = (scaler.key("auth"), workload.configuration().secrets());
    for setting in (scaling.connect)(&Usage::of(named.service.clone(), Some(workload.clone()))) {
        let is_given = |entry: &Node| super::text_of(entry, "triggerParameter") == Some(setting.key);
        if !setting.is_secret {
            expansion.fill(&scaler.key("metadata").key(setting.key), Node::text(&setting.text), cause);
        } else if !expansion.items(&auth).iter().any(is_given) {
            let secret = expansion.secret(&secrets.path, named.key, &setting, cause);
            let entry = Node::map([("triggerParameter", Node::text(setting.key)), ("secretRef", Node::text(secret))]);
            expansion.push(&auth, entry, cause);
        }
    }
    if !named.service.has_password() && scaling.role.is_some() {
        let identity = match workload.service_holder() {
            Holder::Identity(key) => key.to_owned(),
            Holder::Added | Holder::System | Holder::Other => workload.identity_reference(Attribute::ID),
        };
        expansion.fill(&scaler.key("identity"), Node::text(identity), cause);
    }
}
