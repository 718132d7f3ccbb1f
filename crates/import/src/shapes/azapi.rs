//! The bodies of azapi, which are in ARM's shape but may come in several parts.

use stowplan_core::resources::Attribute;

use super::ShapedResource;
use crate::evaluate::Evaluator;
use crate::value::Val;

pub fn body(source: &Val) -> Val {
    merged(&source.read("body"), &source.read("sensitive_body"))
}

/// Merges each `azapi_update_resource` that names the resource by id. People add this way what azurerm lacks.
pub fn apply_updates(evaluator: &mut Evaluator, resource: &mut ShapedResource) {
    for update in evaluator.instances.of_foreign_type("azapi_update_resource") {
        let is_own = evaluator.argument_of(update, "resource_id").attribute_of(Attribute::ID) == Some(resource.id);
        if is_own && evaluator.instances[update].enabled.flag() != Some(false) {
            let changes = body(&evaluator.body_of(update));
            if changes.is_map() {
                resource.body = merged(&resource.body, &changes);
                resource.updates.push(update);
            }
        }
    }
}

/// Maps are merged by key, and lists by the names of their items. Any other change replaces what was there.
fn merged(body: &Val, changes: &Val) -> Val {
    if body.is_map() && changes.is_map() {
        let keys = changes.entries().iter().filter_map(|(key, value)| Some((key.text()?, value)));
        return keys.fold(body.clone(), |body, (key, value)| body.with(&key, merged(&body.read(&key), value)));
    }
    if body.is_list() && changes.is_list() && changes.items().iter().all(|item| item.get("name").is_some()) {
        let twin =
            |list: &Val, item: &Val| list.items().iter().find(|it| it.read("name") == item.read("name")).cloned();
        let kept = body.items().iter().map(|item| merged(item, &twin(changes, item).unwrap_or_default()));
        return Val::list(kept.chain(changes.items().iter().filter(|item| twin(body, item).is_none()).cloned()))
            .at(&body.origin);
    }
    changes.clone().or(body.clone())
}
