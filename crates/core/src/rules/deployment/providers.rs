//! Where Terraform, azurerm or the CloudAstro module does something else than the definition says.

use super::targets::offer_azapi;
use crate::names::rename_key;
use crate::rules::*;
use crate::schema::{Any, Kind, SignIn};

pub const RULES: &[Rule] = &[
    Rule {
        name: "azurerm-empty-item",
        level: Level::AzurermOnly,
        why: "azurerm reads an empty text in a list as nothing, and crashes on it at apply.",
        source: AZURERM,
        check: Check::Field(|place, report| {
            let is_list_of_text = matches!(place.kind, Kind::List(Kind::Text)) && place.field.refers.is_none();
            // Sign-in is deployed with azapi on every Terraform target.
            if !is_list_of_text || super::targets::is_on_azapi(place) || place.enclosing::<SignIn>().is_some() {
                return;
            }
            for item in place.children::<Text>().iter().filter(|item| item.is_set() && item.is_blank()) {
                let finding = report.add(item, format!("azurerm crashes on an empty item of `{}`.", place.field.key));
                offer_azapi(item, finding.only_warn_if(item.has_empty_input()));
            }
        }),
    },
    Rule {
        name: "azurerm-drops-key",
        level: Level::AzurermOnly,
        why: "azurerm drops every key of a map that starts with `%`, without a word.",
        source: AZURERM,
        check: Check::Field(|place, report| {
            if place.field.key == "metadata" && matches!(place.kind, Kind::Map(_)) {
                for entry in place.children::<Any>().iter().filter(|entry| entry.key().starts_with('%')) {
                    offer_azapi(entry, report.add(entry, "azurerm drops a key that starts with `%`."));
                }
            }
        }),
    },
    Rule {
        name: "environment-mode-unnamed",
        level: Level::Note,
        why: "azurerm cannot name an environment's mode. Some subscriptions then make an Express environment, which \
              refuses jobs, sidecars, Key Vault references, system identities, custom domains, file shares and `azd \
              deploy`. One in a network of your own gets workload profiles, so there it is a warning.",
        source: docs!("express-overview"),
        check: Check::Project(|project, report| {
            let environment = project.environment();
            if !report.is_azurerm || environment.base().is_existing() || environment.provider().is("azapi") {
                return;
            }
            let provider = environment.provider();
            if environment.consumption_only().is_on() && environment.has_subnet() == Some(true) {
                let message = "A new environment in your own network gets workload profiles unless its mode is named, \
                               and azurerm cannot name it.";
                let finding = report.add(&environment.consumption_only(), message);
                finding.severity = Severity::Warning;
                offer_azapi(&provider, finding);
            } else if let Some(feature) = project.workloads().iter().find_map(refused_by_express) {
                let message = format!(
                    "In some subscriptions, azurerm creates the environment in Express mode, which refuses {feature}. \
                     With azapi, the mode is set. The generated README shows how to check yours."
                );
                offer_azapi(&provider, report.add(&provider, message));
            }
        }),
    },
    Rule {
        name: "cloudastro-sends-differently",
        level: Level::Warning,
        why: "The CloudAstro module keeps no inactive revisions, and lets no browser cache a CORS preflight. It has no \
              input for either.",
        source: "https://github.com/CloudAstro/terraform-azurerm-container-apps",
        check: Check::App(|app, report| {
            if report.target != Some(Target::CloudAstro) || !report.is_azurerm {
                return;
            }
            let (kept, age) = (app.configuration().max_inactive_revisions(), app.ingress().cors_policy().max_age());
            if kept.is_absent() {
                let message = "The CloudAstro module keeps no inactive revisions, so there is none to roll back to.";
                let finding = report.add(&kept, message);
                if app.is_multi_revision() != Some(true) {
                    finding.severity = Severity::Note;
                }
                offer_azapi(&kept, finding);
            }
            if app.ingress().cors_policy().is_set() && age.is_absent() {
                let message = "The CloudAstro module sends a `maxAge` of 0, so browsers repeat every preflight.";
                let finding = report.add(&age, message);
                finding.severity = Severity::Note;
                offer_azapi(&age, finding);
            }
        }),
    },
    Rule {
        name: "stage-loaded-everywhere",
        level: Level::Error,
        why: "Terraform loads `terraform.tfvars` on every run, so a stage of that name would give its values to all.",
        source: "https://developer.hashicorp.com/terraform/language/values/variables",
        check: Check::Project(|project, report| {
            let has_values_files =
                matches!(report.target, Some(Target::Terraform | Target::Azapi | Target::CloudAstro));
            for stage in project.stages().values().iter().filter(|it| it.key().eq_ignore_ascii_case("terraform")) {
                if has_values_files && project.stages().keys().len() > 1 {
                    report
                        .add(stage, "This stage's file is `terraform.tfvars`, which Terraform loads in every stage.")
                        .fix("Rename to tf", rename_key(project.scope.document, &stage.path, "tf"));
                }
            }
        }),
    },
];

fn refused_by_express(workload: &At<Workload>) -> Option<&'static str> {
    let reads_vault = || workload.configuration().secrets().items().iter().any(|it| it.key_vault_url().is_set());
    let mounts_share = || workload.template().volumes().items().iter().any(|it| it.storage_name().is_set());
    let Some(app) = workload.as_app() else { return Some("jobs") };
    let features = [
        (workload.template().containers().items().len() > 1, "sidecars"),
        (reads_vault(), "Key Vault references"),
        (workload.has_system_identity(), "system identities"),
        (!app.ingress().custom_domains().is_empty(), "custom domains"),
        (mounts_share(), "file shares"),
        (app.sign_in().is_set(), "sign-in"),
        (!app.project().environment().routes().keys().is_empty(), "routes"),
        (workload.source().is_set() || app.blue_green().is_on(), "revision suffixes"),
    ];
    features.into_iter().find(|(is_used, _)| *is_used).map(|(_, feature)| feature)
}
