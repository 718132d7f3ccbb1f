//! Settings that an older version of the API does not have.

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

/// The path of each setting that `version` lacks, with the first stable version that has it.
pub fn missing_in(version: &str) -> Vec<(&'static str, &'static str)> {
    let Some(date) = version.get(..10).filter(|date| date.starts_with("20")) else { return Vec::new() };
    let is_preview = version.ends_with("preview");
    let missing = ARRIVALS.iter().filter(|(_, preview, stable)| date < if is_preview { *preview } else { *stable });
    missing.map(|(path, _, stable)| (*path, *stable)).collect()
}
