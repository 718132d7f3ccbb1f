//! What passes between a definition and the user's own code: outputs, and inputs that refer to Terraform.

use heck::ToShoutySnakeCase;

use crate::reference::{Part, fold_key, is_key};
use crate::rules::*;
use crate::secrets::{forget_values, looks_secret};

const OWN_CODE: &str = "docs/own-code.md";

/// azd sets these itself, or reads them from Stowplan's own outputs.
pub const AZD_VARIABLES: [&str; 8] = [
    "AZURE_CONTAINER_REGISTRY_ENDPOINT",
    "AZURE_ENV_NAME",
    "AZURE_LOCATION",
    "AZURE_PRINCIPAL_ID",
    "AZURE_PRINCIPAL_TYPE",
    "AZURE_RESOURCE_GROUP",
    "AZURE_SUBSCRIPTION_ID",
    "AZURE_TENANT_ID",
];

pub const RULES: &[Rule] = &[
    Rule {
        name: "output-invalid",
        level: Level::TypeError,
        why: "An output needs a value and a name of its own. It cannot hold a secret, because a deployment prints it \
              and Azure keeps it in the deployment's history.",
        source: OWN_CODE,
        check: Check::Project(|project, report| {
            let outputs = project.outputs().values();
            for output in &outputs {
                let key = output.key();
                let is_azd_variable = || AZD_VARIABLES.contains(&key.to_shouty_snake_case().as_str());
                let message = if output.is_absent() {
                    format!("The output `{key}` has no value.")
                } else if holds_secret(output) {
                    format!("The output `{key}` holds a secret, which a deployment would print.")
                } else if report.target.is_some_and(Target::is_azd) && is_azd_variable() {
                    format!("azd sets `{}` itself, and this output would overwrite it.", key.to_shouty_snake_case())
                } else {
                    continue;
                };
                report.add(output, message).fix("Remove it", [output.remove()]);
            }
            for (output, first) in repeats(&outputs, |output| is_key(output.key()).then(|| fold_key(output.key()))) {
                report.add(output, format!("`{}` and `{}` become one output. Rename one.", first.key(), output.key()));
            }
        }),
    },
    Rule {
        name: "input-terraform-invalid",
        level: Level::TypeError,
        why: "An input's `terraform` is written into the output as code, so it may be a reference and nothing else. \
              It takes the place of a default and of the stages' values.",
        source: OWN_CODE,
        check: Check::Project(|project, report| {
            for input in project.inputs().values().iter().filter(|input| input.terraform().raw().is_some()) {
                let field = input.terraform();
                if input.terraform_reference().is_none() {
                    let message = "This must be one reference, such as `azurerm_search_service.main.name`, with no \
                                   quotes, functions or operators. For anything more, write a local and name it here.";
                    report.add(&field, message);
                } else if !input.given_values().is_empty() && !input.secret().is_on() {
                    let message = format!("`{}` has values of its own, which this reference would hide.", input.key());
                    report
                        .add(&field, message)
                        .fix("Remove the values", forget_values(input))
                        .fix("Remove the reference", [field.remove()]);
                }
            }
        }),
    },
    Rule {
        name: "enabled-unknown-at-plan",
        level: Level::Warning,
        why: "Terraform must know how many of a resource there are before it creates anything.",
        source: "https://developer.hashicorp.com/terraform/language/meta-arguments/count",
        check: Check::Workload(|workload, report| {
            let input = workload.enabled().sole_input().map(|key| workload.project().inputs().get(key));
            let Some(reference) = input.and_then(|input| input.terraform_reference()) else { return };
            let is_known_early = ["var.", "local.", "data."].iter().any(|root| reference.starts_with(root));
            if !is_known_early && report.target.is_none_or(Target::is_terraform) {
                let message = format!("If `{reference}` is known only after an apply, the first plan fails here.");
                report.add(&workload.enabled(), message);
            }
        }),
    },
    Rule {
        name: "terraform-setting-elsewhere",
        level: Level::Note,
        why: "Only Terraform can read your own Terraform or ignore changes to tags, and it cannot ignore them inside \
              the CloudAstro module. Only Terraform and azd create the resource group.",
        source: OWN_CODE,
        check: Check::Project(|project, report| {
            let Some(target) = report.target else { return };
            let ignores_tags = project.ignore_tag_changes();
            if ignores_tags.is_on() && !target.is_terraform() {
                report.add(&ignores_tags, format!("The target {target} sets the tags on every deployment."));
            } else if ignores_tags.is_on() && target == Target::CloudAstro {
                report.add(&ignores_tags, "The CloudAstro module sets the tags of apps and jobs on every apply.");
            }
            let group_tags = project.resource_group().tags();
            if group_tags.is_set() && !target.is_terraform() && !target.is_azd() {
                report.add(&group_tags, format!("The target {target} deploys into a group, and does not tag it."));
            }
            for input in project.inputs().values().iter().filter(|_| !target.is_terraform()) {
                if input.terraform_reference().is_some() {
                    let message = format!("The target {target} cannot read Terraform, so it asks for this value.");
                    report.add(&input.terraform(), message);
                }
            }
        }),
    },
];

fn holds_secret(output: &At<Text>) -> bool {
    let is_secret = |part: &Part| match part {
        Part::Literal(_) => false,
        Part::Input(key) => output.project().inputs().get(key).secret().is_on(),
        Part::Attribute(_, attribute) => attribute.is_secret,
    };
    looks_secret(output) || output.parts().iter().any(is_secret)
}
