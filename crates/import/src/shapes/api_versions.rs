//! Settings that an older version of the API does not have.

use stowplan_core::Finding;
use stowplan_core::rules::sources::IGNORED;

use super::Resource;
use crate::value::Val;

/// A path under `properties`, the first preview that has it, and the first stable version. `*` is each item.
const ARRIVALS: [(&str, &str, &str); 14] = [
    ("template.initContainers", "2022-06-01", "2022-10-01"),
    ("configuration.ingress.ipSecurityRestrictions", "2022-06-01", "2022-10-01"),
    ("configuration.ingress.corsPolicy", "2022-10-01", "2022-10-01"),
    ("configuration.ingress.stickySessions", "2022-11-01", "2023-05-01"),
    ("configuration.secrets.*.keyVaultUrl", "2022-11-01", "2023-05-01"),
    ("workloadProfileName", "2022-11-01", "2023-05-01"),
    ("template.terminationGracePeriodSeconds", "2023-04-01", "2023-05-01"),
    ("configuration.ingress.additionalPortMappings", "2023-05-02", "2024-03-01"),
    ("configuration.runtime", "2023-11-02", "2025-01-01"),
    ("configuration.identitySettings", "2024-02-02", "2025-01-01"),
    ("template.scale.rules.*.*.identity", "2024-02-02", "2025-01-01"),
    ("configuration.eventTriggerConfig.scale.rules.*.identity", "2024-02-02", "2025-01-01"),
    ("template.scale.cooldownPeriod", "2024-08-02", "2025-01-01"),
    ("template.scale.pollingInterval", "2024-08-02", "2025-01-01"),
];

pub fn check(resource: &Resource, version: &str, findings: &mut Vec<Finding>) {
    let Some(date) = version.get(..10).filter(|date| date.starts_with("20")) else { return };
    for (path, preview, stable) in ARRIVALS {
        if date >= if version.ends_with("preview") { preview } else { stable } {
            continue;
        }
        let key = path.rsplit('.').next().unwrap_or(path);
        let step = |values: Vec<Val>, step: &str| -> Vec<Val> {
            let children = |value: &Val| {
                value.items().iter().chain(value.entries().iter().map(|(_, it)| it)).cloned().collect::<Vec<_>>()
            };
            values
                .iter()
                .flat_map(
                    |value| if step == "*" { children(value) } else { value.get(step).cloned().into_iter().collect() },
                )
                .collect()
        };
        for value in path
            .split('.')
            .fold(vec![resource.body.read("properties")], step)
            .iter()
            .filter(|it| !it.is_null() && *it != &Val::list([]))
        {
            let message = format!(
                "API version {version} has no `{key}` here, so Azure ignores or refuses it. Use {stable} or later."
            );
            findings.push(IGNORED.finding(value.origin.as_ref(), message));
        }
    }
}
