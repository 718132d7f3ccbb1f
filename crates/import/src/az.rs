//! Resources as the az command line prints and takes them, with a pipeline's placeholders turned into inputs.

use stowplan_core::document::Node;
use stowplan_core::resources::ResourceKind;
use stowplan_core::rules::sources::SECRETS_UNDECLARED;
use stowplan_core::schema::REST;

use crate::evaluate::{Dialect, Evaluator, kind_of_arm_type};
use crate::placeholders::{is_as_printed, with_inputs};
use crate::syntax::arm::get;
use crate::value::{Data, Val};

pub fn kind_of(node: &Node) -> Option<ResourceKind> {
    let properties = get(node, "properties").unwrap_or(node);
    if let Some(name) = get(node, "type").and_then(Node::scalar).filter(|name| name.contains('/')) {
        return kind_of_arm_type(name).filter(|kind| kind.is_workload() || *kind == ResourceKind::Environment);
    }
    let configuration = get(properties, "configuration");
    let has_containers = get(properties, "template").is_some_and(|template| get(template, "containers").is_some());
    let has_scale = get(node, "properties").and_then(|it| get(get(it, "template")?, "scale")).is_some();
    let is_update = has_scale
        || ["ingress", "activeRevisionsMode"].iter().any(|key| configuration.is_some_and(|it| get(it, key).is_some()));
    let is_job = configuration.is_some_and(|it| get(it, "triggerType").or(get(it, "trigger_type")).is_some());
    (has_containers || is_update).then_some(if is_job { ResourceKind::Job } else { ResourceKind::App })
}

/// The resources of a document, which may be a list of them.
pub fn resources(document: &Node) -> Vec<&Node> {
    let listed = get(document, "value").filter(|it| it.is_list()).unwrap_or(document).items();
    listed.iter().chain([document]).filter(|node| kind_of(node).is_some()).collect()
}

pub fn add(evaluator: &mut Evaluator, node: &Node, file_stem: &str) {
    let value = Val::from(node);
    let value = if is_as_printed(&value) { value } else { with_inputs(evaluator, &value, "", false) };
    let properties = match value.get("properties") {
        Some(properties) => properties.clone(),
        None => {
            ["name", "type", "location", "tags", "identity", "id", "kind", "apiVersion", "resourceGroup", "systemData"]
                .iter()
                .fold(value.clone(), |it, key| it.with(key, Val::default()))
        }
    };
    let properties = match kind_of(node).is_some_and(ResourceKind::is_workload) {
        true => with_secret_values(evaluator, &with_running_containers(&properties, file_stem), file_stem),
        false => properties,
    };
    let from_id = value.read("id").text().and_then(|id| id.split('/').nth(4).map(Val::from));
    let group = value.read("resourceGroup").or(from_id.unwrap_or_default());
    let group = (!group.is_null()).then(|| {
        evaluator.add_known(Some(ResourceKind::Group), Dialect::Az, "group", Val::object([("name", group)]), true)
    });
    let name = value.read("name").or(Val::opaque("the name given to az", file_stem));
    let label = if name.is_unknown() { file_stem } else { "" };
    let scope = group.map(|group| Data::Resource(group, "".into()).into()).unwrap_or_default();
    let body = value.with("id", Val::default()).with("name", name).with("scope", scope).with("properties", properties);
    evaluator.add_known(kind_of(node), Dialect::Az, label, body, false);
}

/// An update may leave out the containers, and the running ones then stay.
fn with_running_containers(properties: &Val, file_stem: &str) -> Val {
    let template = properties.read("template");
    if !template.is_map() && !template.is_null() || !template.read("containers").is_null() {
        return properties.clone();
    }
    let running = Val::opaque("the containers of the running app", file_stem).at(&properties.origin);
    let configuration =
        properties.read("configuration").with(REST, Val::opaque("the settings of the running app", file_stem));
    properties.with("template", template.with("containers", running)).with("configuration", configuration)
}

/// Azure never prints a secret's value, and an update that leaves out the value or the list keeps what is there.
fn with_secret_values(evaluator: &mut Evaluator, properties: &Val, file_stem: &str) -> Val {
    let configuration = properties.read("configuration");
    let mut secrets = configuration.read("secrets");
    if secrets.is_null() && (configuration.is_map() || configuration.is_null()) {
        let mut used = Vec::new();
        properties.with_scalars("", &mut |key, name| {
            let is_reference = matches!(key, "secretRef" | "passwordSecretRef") && !name.is_null() && !name.is("");
            if is_reference && !used.contains(name) {
                used.push(name.clone());
            }
            Val::default()
        });
        if let Some(first) = used.first() {
            let message =
                "The file uses secrets and declares none, so it can only update an app that has them already.";
            evaluator.findings.push(SECRETS_UNDECLARED.finding(first.origin.as_ref(), message));
            secrets = Val::list(used.into_iter().map(|name| Val::object([("name", name.clone())]).at(&name.origin)));
        }
    }
    if !secrets.is_list() {
        return properties.clone();
    }
    let complete = |secret: &Val| {
        if !secret.is_map() || !secret.read("value").or(secret.read("keyVaultUrl")).is_null() {
            return secret.clone();
        }
        let name = secret.read("name").text().unwrap_or_default();
        secret.with("value", Val::opaque(&format!("the value of the secret {name}"), file_stem).at(&secret.origin))
    };
    let secrets = Val::list(secrets.items().iter().map(complete)).at(&secrets.origin);
    properties.with("configuration", configuration.with("secrets", secrets))
}
