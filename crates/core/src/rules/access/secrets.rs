//! Secrets, and the fields that name them.

use super::vaults::is_misplaced_address;
use crate::document::Node;
use crate::inputs::{free_key, input_key};
use crate::names::{Choices, declared_in};
use crate::reference::Part;
use crate::resources::{Owner, ResourceKind};
use crate::rules::format::name_format::without_value;
use crate::rules::format::naming::SECRET;
use crate::rules::*;
use crate::schema::{Names, Secret};
use crate::secrets::{
    SECRET_REF_PREFIX, borrowed_syntax, forget_values, holds_literal, is_credential, is_placeholder, looks_secret,
    move_to_input, plain_label,
};
use crate::words::{closest, did_you_mean};

pub const RULES: &[Rule] = &[
    Rule {
        name: "secret-ref-undefined",
        level: Level::Error,
        why: "Variables, registries, scale rules and volumes name a secret of the same app or job, and case matters. \
              Terraform and Bicep do not check the name; Azure refuses it.",
        source: docs!("manage-secrets"),
        check: Check::Field(|place, report| {
            if place.field.refers == Some(Names::Secret)
                && !place.is_plainly_declared()
                && let Some(choices) = place.choices()
            {
                check_defined(&place.cast(), &choices, report);
            } else if place.field.key == "sharedEnv"
                && let Some(workload) = place.workload()
            {
                let choices = declared_in(&workload.configuration().secrets(), true);
                let vars = workload
                    .all_vars()
                    .into_iter()
                    .filter(|var| !var.path.starts_with(&workload.path) && !place.kind.is_scalar());
                vars.for_each(|var| check_defined(&var.secret_ref(), &choices, report));
            }
        }),
    },
    Rule {
        name: "secret-literal",
        level: Level::Warning,
        why: "A definition is committed and shared, so it should hold no secret value. Stowplan renders a secret \
              input in its place, and keeps the value out of files, browser storage and links.",
        source: MANUAL,
        check: Check::Field(|place, report| {
            // An address in the place of a secret has a finding of its own.
            let is_literal =
                holds_literal(place) && !is_misplaced_address(place) && place.raw().and_then(borrowed_syntax).is_none();
            if report.is_source {
                // People keep ports, user names and placeholders in secrets too.
                if is_literal && is_real_credential(place) {
                    let advice = "Pass it in at deployment, or keep it in Key Vault.";
                    report.add(place, format!("This secret's value stands in the file. {advice}"));
                }
            } else if is_literal {
                let (name, edits) = move_to_input(place, |_| false);
                let message = format!(
                    "This secret's value stands in the file. The output asks for it as the secret input `{name}` \
                     instead."
                );
                report.add(place, message).fix("Use a secret input", edits);
            } else if place.kind.is::<crate::schema::Input>() {
                let input = place.cast::<crate::schema::Input>();
                if let Some(value) =
                    input.secret().is_on().then(|| input.given_values().into_iter().find(|it| it.is_given())).flatten()
                {
                    let message = format!(
                        "The secret input `{}` has a value in the file. The output leaves it out, and asks for it.",
                        input.key()
                    );
                    report.add(&value, message).fix("Remove the value", forget_values(&input));
                }
            }
        }),
    },
    Rule {
        name: "secret-in-plain-setting",
        level: Level::Warning,
        why: "Anyone who can read a resource sees its commands, probe headers and metadata, as do exports, plans and \
              deployment history.",
        source: docs!("manage-secrets"),
        check: Check::Field(|place, report| {
            let is_secret = looks_secret(place) || plain_label(place).is_some() && reads_service_secret(place);
            if !is_secret || place.field.key == "outputs" || place.enclosing::<EnvVar>().is_some() {
                return;
            }
            let advice = match place.field.key {
                "command" | "args" => "Put a secret in a variable, and write `$(NAME)` here.",
                "metadata" => "Give the scaler a secret under `auth`.",
                _ if place.workload().is_some() => "Let the probe's path answer without it.",
                _ => "Use `secretRef`.",
            };
            report.add(
                place,
                format!("This seems to hold a password or key, which anyone who can read the resource sees. {advice}"),
            );
        }),
    },
    Rule {
        name: "secret-source-missing",
        level: Level::Error,
        why: "A secret needs a value that is not empty, or a Key Vault URL. Terraform accepts one with neither; Azure \
              refuses it.",
        source: docs!("manage-secrets"),
        check: Check::Workload(|workload, report| {
            for secret in secrets(workload)
                .iter()
                .filter(|it| it.is_set() && it.value().is_blank() && it.key_vault_url().is_blank())
            {
                let name = without_value(secret.name().raw().unwrap_or_default());
                let inputs = workload.project().inputs();
                let input = free_key(&input_key(name), |key| inputs.contains(key));
                let edits = [
                    inputs.get(&input).replace(Node::map([("secret", Node::bare(true))]).inline()),
                    secret.value().replace(Node::text(Part::Input(&input).to_string())),
                ];
                let message = format!(
                    "The secret `{name}` is empty: it has neither a value nor a Key Vault URL, so Azure refuses it."
                );
                // An empty default is usually meant to be overridden.
                let finding = report
                    .add(&secret.value(), message)
                    .only_warn_if(secret.value().has_empty_input() || secret.key_vault_url().has_empty_input());
                finding.fix("Use a secret input", edits);
            }
        }),
    },
];

fn is_real_credential(secret: &Place) -> bool {
    let name = secret.name_beside().unwrap_or(secret.key());
    secret.raw().is_some_and(|text| is_credential(name, text) && !is_placeholder(text))
}

/// Whether a value refers to a service's password, key or connection string.
pub fn reads_service_secret(place: &Place) -> bool {
    let is_secret =
        |part: &Part| matches!(part, Part::Attribute(Owner::Keyed(ResourceKind::Service, _), it) if it.is_secret);
    place.raw().is_some_and(|text| text.contains("services.")) && place.parts().iter().any(is_secret)
}

pub fn secrets<'a>(workload: &At<'a, Workload>) -> Vec<At<'a, Secret>> {
    workload.configuration().secrets().items()
}

fn check_defined(reference: &At<Text>, choices: &Choices, report: &mut Report) {
    let Some(name) = reference.get().filter(|name| choices.is_complete && !name.is_empty() && !choices.has(name))
    else {
        return;
    };
    let owner =
        choices.home.workload().map_or("The component".to_owned(), |it| format!("The {} `{}`", it.noun(), it.key()));
    let has_prefix = borrowed_syntax(&name) == Some(SECRET_REF_PREFIX);
    let bare = if has_prefix { &name[SECRET_REF_PREFIX.len()..] } else { &name };
    let meant = closest(bare, &choices.names).map(|meant| &**meant);
    let is_variable_name = name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    if meant.is_none() && !SECRET.is_valid(&name) && !is_variable_name {
        // People paste the secret itself here, so it is not repeated.
        report.add(
            reference,
            format!("{owner} has no such secret. `{}` takes the name of a secret, not its value.", reference.field.key),
        );
        return;
    }
    let finding =
        report.add(reference, format!("{owner} has no secret `{name}`, so Azure refuses it.{}", did_you_mean(meant)));
    match meant {
        Some(meant) if meant.eq_ignore_ascii_case(bare) => {
            finding.safe_fix(format!("Use {meant}"), [reference.set(meant)]);
        }
        Some(meant) => {
            finding.fix(format!("Use {meant}"), [reference.set(meant)]);
        }
        None => {}
    }
    if SECRET.is_valid(&name) {
        let inputs = reference.project().inputs();
        let input = free_key(&input_key(&name), |key| inputs.contains(key));
        let secret =
            Node::map([("name", Node::text(&name)), ("value", Node::text(Part::Input(&input).to_string()))]).inline();
        let declaration = inputs.get(&input).replace(Node::map([("secret", Node::bare(true))]).inline());
        finding.fix(format!("Add the secret {name}"), [declaration, choices.home.push(secret)]);
    }
}
