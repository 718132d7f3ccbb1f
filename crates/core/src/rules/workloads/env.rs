//! Environment variables.

use crate::document::Node;
use crate::rules::access::secrets::reads_service_secret;
use crate::rules::format::name_format::without_value;
use crate::rules::*;
use crate::secrets::{SECRET_REF_PREFIX, borrowed_syntax, is_credential_name, looks_secret, move_to_secret};

pub const RULES: &[Rule] = &[
    Rule {
        name: "env-name-format",
        level: Level::Error,
        why: "A variable's name has only letters, digits, `_`, `-` and `.`, and no digit first. .NET reads a double \
              underscore as a colon.",
        source: "https://github.com/Azure-Samples/semantic-kernel-advanced-usage/pull/8",
        check: Check::Variable(|_, var, report| {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
            let starts_with_digit = |name: &str| name.starts_with(|c: char| c.is_ascii_digit());
            let Some(name) = var.name().get() else { return };
            let problem = match name.chars().find(|c| !is_allowed(*c)) {
                Some(':') => "has a colon".to_owned(),
                Some(' ') => "has a space".to_owned(),
                Some(other) => format!("has the character {other:?}"),
                None if starts_with_digit(&name) => "starts with a digit".to_owned(),
                None => return,
            };
            let message = format!("The env var name `{}` {problem}, which Azure refuses.", without_value(&name));
            let finding = report.add(&var.name(), message);
            let repaired = name.trim().replace(':', "__").replace(|c| !is_allowed(c), "_");
            let repaired = if starts_with_digit(&repaired) { format!("_{repaired}") } else { repaired };
            if without_value(&name) == name && !repaired.is_empty() {
                finding.fix(format!("Rename to {repaired}"), [var.name().set(&repaired)]);
            }
        }),
    },
    Rule {
        name: "env-value-and-secret",
        level: Level::Warning,
        why: "A variable with both a value and a secret gets the secret. The value is dropped.",
        source: AZURERM,
        check: Check::Variable(|_, var, report| {
            // Sources often give one or the other, by a condition whose value is not known.
            let is_certain = |it: At<Text>| if report.is_source { it.is_surely_given() } else { it.is_given() };
            if is_certain(var.secret_ref()) && is_certain(var.value()) {
                report
                    .add(&var.value(), "This variable has both a value and a secret, and the value is dropped.")
                    .fix("Remove the value", [var.value().remove()]);
            }
        }),
    },
    Rule {
        name: "env-shadows-builtin",
        level: Level::Warning,
        why: "Azure sets these variables itself, and does not say which value wins.",
        source: docs!("environment-variables"),
        check: Check::Variable(|_, var, report| {
            const BUILT_IN: [&str; 8] = [
                "NAME",
                "REVISION",
                "HOSTNAME",
                "ENV_DNS_SUFFIX",
                "PORT",
                "REPLICA_NAME",
                "JOB_NAME",
                "JOB_EXECUTION_NAME",
            ];
            if let Some(name) = var
                .name()
                .raw()
                .filter(|name| name.strip_prefix("CONTAINER_APP_").is_some_and(|it| BUILT_IN.contains(&it)))
            {
                report
                    .add(&var.name(), format!("Azure sets `{name}` itself, so this value may be ignored."))
                    .fix("Remove it", [var.remove()]);
            }
        }),
    },
    Rule {
        name: "env-double-dollar",
        level: Level::Warning,
        why: "In a variable's value, as in Kubernetes, `$$` is the escape for one dollar sign. Generated passwords are \
              the usual victims.",
        source: report!("1540"),
        check: Check::Variable(|_, var, report| {
            // An even run of four or more was escaped on purpose.
            let has_pair = |text: &str| text.split(|c| c != '$').any(|run| matches!(run.len(), 2 | 3));
            if var.value().get().is_some_and(|text| has_pair(&text)) {
                report.add(
                    &var.value(),
                    "This value has `$$`, and the container will get one dollar sign for the two. To \
                     keep both, write `$$$$`.",
                );
            }
        }),
    },
    Rule {
        name: "cli-syntax-in-value",
        level: Level::Warning,
        why: "`secretref:` and `keyvaultref:` are syntax of the az command line, and `@Microsoft.KeyVault(…)` is App \
              Service's. In a template they are plain text, which the app receives in place of the secret.",
        source: "https://github.com/Azure/azure-cli/issues/23365",
        check: Check::Field(|place, report| {
            let Some(text) = place.raw().filter(|_| matches!(place.field.key, "value" | "metadata")) else { return };
            let Some(prefix) = borrowed_syntax(text) else { return };
            if place.field.key == "metadata" {
                let problem =
                    format!("`{prefix}` means nothing here, so the scaler gets this text and not the secret.");
                report.add(place, format!("{problem} Name the secret in the rule's authentication."));
                return;
            }
            let finding = report.add(
                place,
                format!(
                    "`{prefix}` means nothing here, so the app gets this text and not the secret. Use `secretRef` or \
                     `keyVaultUrl`."
                ),
            );
            let name = text[prefix.len()..].trim();
            if let Some(var) = place.enclosing::<EnvVar>().filter(|_| prefix == SECRET_REF_PREFIX)
                && var.secret_ref().choices().is_none_or(|secrets| secrets.has(name) || !secrets.is_complete)
            {
                finding.safe_fix(
                    "Refer to the secret",
                    [var.value().remove(), var.secret_ref().replace(Node::text(name))],
                );
            }
        }),
    },
    Rule {
        name: "secret-in-plain-env",
        level: Level::Warning,
        why: "Anyone who can read the resource sees its plain variables, as do exports, plans and deployment history. \
              Secrets are shown only on request.",
        source: docs!("manage-secrets"),
        check: Check::Variable(|workload, var, report| {
            let Some(text) = var.value().raw() else { return };
            let inputs = var.project().inputs();
            let name = without_value(var.name().raw().unwrap_or_default());
            // Sources mark tenant ids and parts of names as sensitive too, to keep them out of logs.
            let is_meant = |key: &str| !report.is_source || is_credential_name(name) || is_credential_name(key);
            let has_secret_input =
                crate::inputs::inputs_in(text).iter().any(|key| inputs.get(key).secret().is_on() && is_meant(key));
            let holds_secret = has_secret_input || looks_secret(&var.value()) || reads_service_secret(&var.value());
            if !holds_secret || var.secret_ref().is_given() {
                return;
            }
            let finding = report.add(
                &var.value(),
                format!(
                    "`{name}` seems to hold a password or key, which anyone who can read the {} sees. Keep it in a \
                     secret.",
                    workload.noun()
                ),
            );
            if var.path.starts_with(&workload.path) && name == var.name().raw().unwrap_or_default() {
                finding.fix("Move it to a secret", move_to_secret(var));
            }
        }),
    },
];
