//! Environment variables.

use super::*;
use crate::document::Node;
use crate::inputs::{free_key, input_key};
use crate::reference::{Attribute, Owner, Part};
use crate::schema::Text;
use crate::secrets::looks_secret;

pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "env-name-format",
        level: Level::Warning,
        why: "Azure has refused variable names with characters other than letters, digits, `_`, `-` and `.`. .NET \
              reads a double underscore as a colon.",
        source: "https://github.com/MicrosoftDocs/azure-docs/issues/94512",
        check: Check::Variable(|_, var, report| {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
            let Some(name) = var.name().get() else { return };
            let Some(bad) = name.chars().find(|c| !is_allowed(*c)) else { return };
            let repaired = name.trim().replace(':', "__").replace(|c| !is_allowed(c), "_");
            let what = if bad == ':' { "a colon".to_owned() } else { format!("the character {bad:?}") };
            // What follows an equals sign is a value, perhaps a secret one.
            let shown = name.split('=').next().unwrap_or_default();
            let finding =
                report.add(&var.name(), format!("The env var name `{shown}` has {what}, which Azure may refuse."));
            if !name.contains('=') {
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
        name: "cli-syntax-in-value",
        level: Level::Warning,
        why: "`secretref:` and `keyvaultref:` are syntax of the az command line, and `@Microsoft.KeyVault(…)` is App \
              Service's. In a template they are plain text, which the app receives in place of the secret.",
        source: "https://github.com/Azure/azure-cli/issues/23365",
        check: Check::Field(|place, report| {
            let Some(text) =
                place.raw().filter(|_| matches!(place.field.key, "value" | "secretRef" | "passwordSecretRef"))
            else {
                return;
            };
            let starts_with =
                |prefix: &&str| text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
            let Some(prefix) = ["secretref:", "keyvaultref:", "@Microsoft.KeyVault("].into_iter().find(starts_with)
            else {
                return;
            };
            let finding = report.add(
                place,
                format!(
                    "`{prefix}` means nothing here, so the app gets this text and not the secret. Use `secretRef` or \
                     `keyVaultUrl`."
                ),
            );
            if let Some(var) = place.enclosing::<EnvVar>().filter(|_| prefix == "secretref:") {
                finding.safe_fix(
                    "Refer to the secret",
                    [var.value().remove(), var.secret_ref().set(text[prefix.len()..].trim())],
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
            if !has_secret_input && !looks_secret(var) || var.secret_ref().is_given() {
                return;
            }
            let name = var.name().raw().unwrap_or_default();
            let finding = report.add(
                &var.value(),
                format!(
                    "`{name}` seems to hold a password or key, which anyone who can read the {} sees. Keep it in a \
                     secret.",
                    workload.noun()
                ),
            );
            if !var.path.starts_with(&workload.path) {
                return;
            }
            let secrets = workload.configuration().secrets();
            let taken = crate::names::declared_in(&secrets, true);
            let secret = free_key(&heck::ToKebabCase::to_kebab_case(input_key(name).as_str()), |name| taken.has(name));
            let input = free_key(&input_key(name), |key| inputs.contains(key));
            let value = if has_secret_input { text.to_owned() } else { Part::Input(&input).to_string() };
            let mut edits = vec![
                secrets.push(Node::map([("name", Node::text(&secret)), ("value", Node::text(value))]).inline()),
                var.value().remove(),
                var.secret_ref().set(&secret),
            ];
            edits.extend(
                (!has_secret_input)
                    .then(|| inputs.get(&input).replace(Node::map([("secret", Node::bare(true))]).inline())),
            );
            finding.fix("Move it to a secret", edits);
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
            if let Some((name, ports)) =
                settings.first().filter(|_| settings.iter().all(|(_, ports)| !ports.contains(&target)))
            {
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
            if !matches!(var.name().raw(), Some("ASPNETCORE_URLS" | "DOTNET_URLS"))
                || workload.template().containers().items().len() > 1
            {
                return;
            }
            let is_loopback = |url: &str| url.contains("//localhost") || url.contains("//127.0.0.1");
            if let Some(urls) = var.value().get().filter(|urls| urls.split(';').all(is_loopback))
                && workload.as_app().is_some_and(|app| app.ingress().is_set())
            {
                let edit = var.value().set(urls.replace("//localhost", "//+").replace("//127.0.0.1", "//+"));
                report
                    .add(&var.value(), "The app will listen on localhost alone, where ingress cannot reach it.")
                    .fix("Listen on every address", [edit]);
            }
        }),
    },
    Rule {
        name: "call-without-ingress",
        level: Level::Warning,
        why: "An app without ingress has no address, so calls to it fail. Only Dapr reaches such an app.",
        source: docs!("connect-apps"),
        check: Check::Variable(|_, var, report| {
            for callee in called_apps(&var.value()) {
                let key = callee.key();
                if callee.ingress().is_absent() {
                    let ingress =
                        Node::map([("external", Node::bare(false)), ("targetPort", Node::bare(8080))]).inline();
                    let message =
                        format!("This is the address of `{key}`, which has no ingress. Calls to it will fail.");
                    report
                        .add(&var.value(), message)
                        .fix(format!("Give {key} internal ingress"), [callee.ingress().replace(ingress)]);
                } else if callee.base().enabled().is_off() {
                    report.add(
                        &var.value(),
                        format!("This is the address of `{key}`, which is not deployed. Calls to it will fail."),
                    );
                }
            }
        }),
    },
    Rule {
        name: "call-to-target-port",
        level: Level::Warning,
        why: "HTTP ingress listens on 80 and 443, whatever the container's port. A call to the container's own port \
              times out.",
        source: docs!("connect-apps"),
        check: Check::Variable(|_, var, report| {
            let Some(text) = var.value().raw().filter(|text| text.contains(':')) else { return };
            for ingress in called_apps(&var.value()).iter().map(|callee| callee.ingress()) {
                if let Some(port) = ingress.target_port().get().filter(|port| ![80, 443].contains(port))
                    && let Some((before, after)) = text.split_once(&format!(":{port}"))
                    && (after.is_empty() || after.starts_with('/'))
                    && ingress.is_http()
                    && ingress.additional_ports().is_empty()
                {
                    let message = format!(
                        "This calls port {port}, which is the container's own. Ingress listens on 80 and 443 alone."
                    );
                    report
                        .add(&var.value(), message)
                        .fix("Leave the port out", [var.value().replace(Node::text(format!("{before}{after}")))]);
                }
            }
        }),
    },
];

/// The apps of the project whose address a value holds, by reference or by bare name.
pub(crate) fn called_apps<'a>(value: &At<'a, Text>) -> Vec<At<'a, App>> {
    let Some(text) = value.raw().filter(|text| text.contains("apps.") || text.contains("://")) else {
        return Vec::new();
    };
    let apps = value.project().apps();
    let referred = value.parts().into_iter().filter_map(|part| match part {
        Part::Attribute(Owner::App(key), Attribute::Host | Attribute::Url) => Some(key),
        Part::Attribute(Owner::App(key), Attribute::Name) if text.contains("://${{") => Some(key),
        _ => None,
    });
    let mut called: Vec<_> = referred.map(|key| apps.get(key)).filter(|app| app.is_set()).collect();
    if let Some(host) = text
        .split_once("://")
        .and_then(|(_, rest)| rest.split([':', '/']).next())
        .filter(|host| !host.contains(['.', '$']))
    {
        called.extend(apps.values().into_iter().filter(|app| app.base().azure_name().is_some_and(|name| name == host)));
    }
    called
}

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
