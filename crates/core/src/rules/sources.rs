//! Faults of an imported file that a definition cannot have. They belong to the file, and do not follow the import.

use super::*;
use crate::document::{Origin, Path};

pub const SYNTAX: Rule = Rule {
    name: "syntax",
    level: Level::TypeError,
    why: "The text cannot be read. Until it can, the designer exports nothing, and an editor checks only what it can \
          make out.",
    source: MANUAL,
    check: Check::Elsewhere,
};

pub const SILENCE_UNUSED: Rule = Rule {
    name: "silence-unused",
    level: Level::Note,
    why: "A `stowplan-ignore` comment that silences nothing misleads its readers, and may hide a later fault.",
    source: "docs/checking.md",
    check: Check::Elsewhere,
};

pub const ARGUMENT_MISSING: Rule = Rule {
    name: "azurerm-argument-missing",
    level: Level::Error,
    why: "azurerm demands some things that Azure has defaults for: `revision_mode`, a container's `cpu` and \
          `memory`, and a `traffic_weight` block in every ingress.",
    source: AZURERM,
    check: Check::Elsewhere,
};

pub const TRIGGER_BLOCKS: Rule = Rule {
    name: "azurerm-job-trigger",
    level: Level::Error,
    why: "A job in azurerm has exactly one of the blocks for a manual, a schedule and an event trigger.",
    source: AZURERM,
    check: Check::Elsewhere,
};

pub const SWITCH_WITHOUT_SUBNET: Rule = Rule {
    name: "azurerm-switch-without-subnet",
    level: Level::Error,
    why: "azurerm takes `internal_load_balancer_enabled` and `zone_redundancy_enabled` only beside \
          `infrastructure_subnet_id`, whatever their value. Leave them out, or set them to null.",
    source: AZURERM,
    check: Check::Elsewhere,
};

pub const LOGS_WORKSPACE: Rule = Rule {
    name: "azurerm-logs-workspace",
    level: Level::Error,
    why: "azurerm needs a workspace where logs go to Log Analytics, and refuses one where they go elsewhere.",
    source: AZURERM,
    check: Check::Elsewhere,
};

pub const IDENTITY_TYPE: Rule = Rule {
    name: "identity-type-mismatch",
    level: Level::Error,
    why: "The identity type includes `UserAssigned` exactly when identities are listed. Azure refuses either without \
          the other.",
    source: docs!("managed-identity"),
    check: Check::Elsewhere,
};

pub const DOMAIN_WITHOUT_INGRESS: Rule = Rule {
    name: "domain-without-ingress",
    level: Level::Error,
    why: "A custom domain is part of an app's ingress, so an app without ingress cannot have one.",
    source: docs!("custom-domains-certificates"),
    check: Check::Elsewhere,
};

pub const ARGUMENT_UNKNOWN: Rule = Rule {
    name: "azurerm-argument-unknown",
    level: Level::Warning,
    why: "The version of azurerm that Stowplan knows has no such argument. It is a slip, or belongs to another \
          version.",
    source: AZURERM,
    check: Check::Elsewhere,
};

pub const SECOND_SCALE_BLOCK: Rule = Rule {
    name: "azurerm-second-scale-block",
    level: Level::Warning,
    why: "azurerm accepts several `scale` blocks in an event trigger, and sends only the first. All rules belong in \
          one block.",
    source: AZURERM,
    check: Check::Elsewhere,
};

pub const TCP_PROBE_PATH: Rule = Rule {
    name: "tcp-probe-with-path",
    level: Level::Warning,
    why: "A TCP probe only opens a connection. azurerm drops its path and headers, so the app's health endpoint is \
          never called.",
    source: docs!("health-probes"),
    check: Check::Elsewhere,
};

pub const API_VERSION: Rule = Rule {
    name: "api-version-too-old",
    level: Level::Warning,
    why: "Azure ignores or refuses a property that the resource's API version does not have.",
    source: API,
    check: Check::Elsewhere,
};

pub const BOOLEAN_VALUE: Rule = Rule {
    name: "env-value-boolean",
    level: Level::Warning,
    why: "ARM takes only a string as the value of a variable. The az command line converts a boolean, and a template \
          does not.",
    source: API,
    check: Check::Elsewhere,
};

pub const OTHER_REGION: Rule = Rule {
    name: "workload-in-other-region",
    level: Level::Warning,
    why: "An app or job must be in the region of its environment.",
    source: API,
    check: Check::Elsewhere,
};

pub const PRINTED_WITHOUT_VALUES: Rule = Rule {
    name: "az-values-not-printed",
    level: Level::Warning,
    why: "`az containerapp create` and `update` print variables without their values. Deploying that output again \
          empties them.",
    source: docs!("azure-resource-manager-api-spec"),
    check: Check::Elsewhere,
};

pub const SECRETS_UNDECLARED: Rule = Rule {
    name: "az-secrets-undeclared",
    level: Level::Warning,
    why: "A YAML file that uses secrets and declares none can update an app that has them, and cannot create one.",
    source: docs!("azure-resource-manager-api-spec"),
    check: Check::Elsewhere,
};

const REFUSED: Rule = Rule {
    name: "source-refused",
    level: Level::Error,
    why: "In `ignore` and in a policy, this name stands for `azurerm-argument-missing`, `azurerm-job-trigger`, \
          `azurerm-switch-without-subnet`, `azurerm-logs-workspace`, `identity-type-mismatch` and \
          `domain-without-ingress`.",
    source: "docs/checking.md",
    check: Check::Elsewhere,
};

const IGNORED: Rule = Rule {
    name: "source-ignored",
    level: Level::Warning,
    why: "In `ignore` and in a policy, this name stands for `azurerm-argument-unknown`, \
          `azurerm-second-scale-block`, `tcp-probe-with-path`, `api-version-too-old`, `env-value-boolean`, \
          `workload-in-other-region`, `az-values-not-printed` and `az-secrets-undeclared`.",
    source: "docs/checking.md",
    check: Check::Elsewhere,
};

pub const AZD_PATH: Rule = Rule {
    name: "azd-path-missing",
    level: Level::Warning,
    why: "azd stops where its main template, a service's folder, the Dockerfile that it names, or Terraform's \
          `main.tfvars.json` is not there.",
    source: "https://learn.microsoft.com/azure/developer/azure-developer-cli/azd-schema",
    check: Check::Elsewhere,
};

pub const LEFT_BEHIND: Rule = Rule {
    name: "import-left-behind",
    level: Level::Note,
    why: "A definition has no place for this part of the file, so an import does not carry it.",
    source: "docs/importing.md",
    check: Check::Elsewhere,
};

pub const BECAME_INPUT: Rule = Rule {
    name: "import-became-input",
    level: Level::Note,
    why: "An expression that cannot be evaluated without Azure becomes an input, which remembers it.",
    source: "docs/importing.md",
    check: Check::Elsewhere,
};

pub const ON_AZAPI: Rule = Rule {
    name: "import-on-azapi",
    level: Level::Note,
    why: "Where azurerm lacks a setting of a resource, an import gives that resource `provider: azapi`.",
    source: "docs/importing.md",
    check: Check::Elsewhere,
};

pub const POLICY: Rule = Rule {
    name: "policy",
    level: Level::TypeError,
    why: "The platform team's policy does not allow this value.",
    source: "docs/embedding.md",
    check: Check::Elsewhere,
};

pub(super) const REFUSALS: &[Rule] =
    &[ARGUMENT_MISSING, TRIGGER_BLOCKS, SWITCH_WITHOUT_SUBNET, LOGS_WORKSPACE, IDENTITY_TYPE, DOMAIN_WITHOUT_INGRESS];
pub(super) const WITHOUT_EFFECT: &[Rule] = &[
    ARGUMENT_UNKNOWN,
    SECOND_SCALE_BLOCK,
    TCP_PROBE_PATH,
    API_VERSION,
    BOOLEAN_VALUE,
    OTHER_REGION,
    PRINTED_WITHOUT_VALUES,
    SECRETS_UNDECLARED,
];
pub(super) const RULES: &[Rule] =
    &[REFUSED, IGNORED, AZD_PATH, LEFT_BEHIND, BECAME_INPUT, ON_AZAPI, POLICY, SYNTAX, SILENCE_UNUSED];

/// The name that stands for this rule and others like it.
pub(crate) fn group_of(rule: &str) -> Option<&'static str> {
    let groups = [(REFUSED.name, REFUSALS), (IGNORED.name, WITHOUT_EFFECT)];
    groups.into_iter().find(|(_, members)| members.iter().any(|member| member.name == rule)).map(|(name, _)| name)
}

impl Rule {
    /// A finding of this rule at a place in a source file.
    #[doc(hidden)]
    pub fn finding(&self, origin: Option<&Origin>, message: impl Into<String>) -> Finding {
        let mut finding = Finding::new(self.name, self.severity(true), Path::root(), message.into());
        finding.locate(origin);
        finding
    }
}
