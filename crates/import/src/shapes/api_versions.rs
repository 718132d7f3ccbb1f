//! Reports settings that a resource's version of the API does not have.

use stowplan_core::Finding;
use stowplan_core::azure::api_versions::missing_in;
use stowplan_core::rules::sources::API_VERSION;

use super::ShapedResource;
use crate::value::Val;

pub fn check(resource: &ShapedResource, version: &str, findings: &mut Vec<Finding>) {
    for (path, stable) in missing_in(version) {
        let key = path.rsplit('.').next().unwrap_or(path);
        let mut values = vec![resource.body.read("properties")];
        for step in path.split('.') {
            values = values.iter().flat_map(|value| below(value, step)).collect();
        }
        for value in values.iter().filter(|it| !it.is_null() && *it != &Val::list([])) {
            let message = format!(
                "API version {version} has no `{key}` here, so Azure ignores or refuses it. Use {stable} or later."
            );
            findings.push(API_VERSION.finding(value.origin.as_ref(), message));
        }
    }
}

fn below(value: &Val, step: &str) -> Vec<Val> {
    if step == "*" {
        value.items().iter().chain(value.entries().iter().map(|(_, it)| it)).cloned().collect()
    } else {
        value.get(step).cloned().into_iter().collect()
    }
}
