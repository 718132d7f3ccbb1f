//! Environment variables.

use super::name_format::without_value;
use super::secrets::reads_service_secret;
use super::*;
use crate::document::Node;
use crate::secrets::{SECRET_REF_PREFIX, borrowed_syntax, looks_secret, move_to_secret};

pub(super) const RULES: &[Rule] = &[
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
            if var.secret_ref().is_given() && var.value().is_given() {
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
            let Some(text) = place.raw().filter(|_| place.field.key == "value") else { return };
            let Some(prefix) = borrowed_syntax(text) else { return };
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
            let has_secret_input = crate::inputs::inputs_in(text).iter().any(|name| inputs.get(name).secret().is_on());
            let holds_secret = has_secret_input || looks_secret(&var.value()) || reads_service_secret(&var.value());
            if !holds_secret || var.secret_ref().is_given() {
                return;
            }
            let name = without_value(var.name().raw().unwrap_or_default());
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
    Rule {
        name: "listen-port-mismatch",
        level: Level::Warning,
        why: "These variables tell common runtimes where to listen. If ingress forwards to another port, every \
              request times out.",
        source: "https://github.com/Azure/azure-dev/issues/4005",
        check: Check::App(|app, report| {
            let (ingress, workload) = (app.ingress(), app.base());
            let containers = workload.template().containers().items();
            // With a sidecar, a proxy may be what listens on the target port.
            let (Some(target), [container]) = (ingress.target_port().get().filter(|port| *port > 0), &containers[..])
            else {
                return;
            };
            let settings: Vec<_> = workload
                .env_of(&container.base())
                .iter()
                .filter_map(|var| Some((var.name().get()?, listen_ports(var)?)))
                .collect();
            // The variable may be about one of the extra ports.
            let extra: Vec<_> =
                ingress.additional_ports().items().iter().filter_map(|it| it.target_port().get()).collect();
            let is_served =
                settings.iter().flat_map(|(_, ports)| ports).any(|port| *port == target || extra.contains(port));
            if let Some((name, ports)) = settings.first().filter(|_| !is_served) {
                let message = format!(
                    "Ingress sends traffic to the target port {target}, but `{name}` makes the app listen on {}. \
                     Requests will time out.",
                    ports[0]
                );
                report
                    .add(&ingress.target_port(), message)
                    .fix(format!("Send traffic to {}", ports[0]), [ingress.target_port().set(ports[0])]);
            }
        }),
    },
    Rule {
        name: "listen-on-loopback",
        level: Level::Warning,
        why: "A server that is bound to localhost cannot be reached by ingress or probes.",
        source: docs!("troubleshoot-target-port-settings"),
        check: Check::Variable(|workload, var, report| {
            const NAMES: [&str; 7] = [
                "ASPNETCORE_URLS",
                "DOTNET_URLS",
                "UVICORN_HOST",
                "FLASK_RUN_HOST",
                "QUARKUS_HTTP_HOST",
                "GRADIO_SERVER_NAME",
                "STREAMLIT_SERVER_ADDRESS",
            ];
            if !var.name().raw().is_some_and(|name| NAMES.contains(&name))
                || workload.template().containers().items().len() > 1
            {
                return;
            }
            let is_loopback = |url: &str| url.split(['/', ':']).any(|part| matches!(part, "localhost" | "127.0.0.1"));
            if let Some(urls) = var.value().get().filter(|urls| urls.split(';').all(is_loopback))
                && workload.as_app().is_some_and(|app| app.ingress().is_set())
            {
                let edit = var.value().set(urls.replace("localhost", "0.0.0.0").replace("127.0.0.1", "0.0.0.0"));
                report
                    .add(&var.value(), "The app will listen on localhost alone, where ingress cannot reach it.")
                    .fix("Listen on every address", [edit]);
            }
        }),
    },
];

fn listen_ports(var: &At<EnvVar>) -> Option<Vec<i64>> {
    const NAMES: [&str; 10] = [
        "PORT",
        "ASPNETCORE_HTTP_PORTS",
        "ASPNETCORE_URLS",
        "DOTNET_URLS",
        "HTTP_PORTS",
        "SERVER_PORT",
        "QUARKUS_HTTP_PORT",
        "UVICORN_PORT",
        "FLASK_RUN_PORT",
        "STREAMLIT_SERVER_PORT",
    ];
    var.name().raw().filter(|name| NAMES.contains(name))?;
    let value = var.value().get()?;
    value.split(';').map(|entry| entry.trim_end_matches('/').rsplit(':').next()?.trim().parse().ok()).collect()
}
