//! Addresses by which the project's workloads call its apps.

use crate::document::Node;
use crate::names::bare_hosts;
use crate::reference::Part;
use crate::resources::{Attribute, Owner, ResourceKind, app};
use crate::rules::*;
use crate::words::{closest, did_you_mean};

pub const RULES: &[Rule] = &[
    Rule {
        name: "call-without-ingress",
        level: Level::Warning,
        why: "An app without ingress has no address, so calls to it fail. Only Dapr reaches such an app.",
        source: docs!("connect-apps"),
        check: Check::Variable(|caller, var, report| {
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
                } else if callee.base().enabled().is_off() && !caller.enabled().is_off() {
                    report.add(
                        &var.value(),
                        format!("This is the address of `{key}`, which is not deployed. Calls to it will fail."),
                    );
                }
            }
        }),
    },
    Rule {
        name: "call-to-unknown-app",
        level: Level::Warning,
        why: "A host without a dot is the name of an app in the same environment. In one that exists already, another \
              project may deploy that app, so there it is a note.",
        source: docs!("connect-apps"),
        check: Check::Field(|place, report| {
            let hosts = bare_hosts(place);
            let project = place.project();
            if hosts.is_empty() || !project.apps().is_complete() {
                return;
            }
            let names: Option<Vec<_>> = project.apps().values().iter().map(|app| app.base().azure_name()).collect();
            let Some(names) = names else { return };
            for (_, host) in hosts.into_iter().filter(|(_, host)| !names.contains(&(*host).into())) {
                let meant = closest(host, &names).map(|name| &**name);
                let message =
                    format!("This calls `{host}`, and the project has no app of that name.{}", did_you_mean(meant));
                let finding = report.add(place, message);
                if project.environment().base().is_existing() {
                    finding.severity = Severity::Note;
                }
            }
        }),
    },
    Rule {
        name: "call-to-target-port",
        level: Level::Warning,
        why: "HTTP ingress listens on 80 and 443, and TCP ingress on its exposed port, whatever the container's port. \
              A call to the container's own port times out.",
        source: docs!("connect-apps"),
        check: Check::Variable(|_, var, report| {
            let Some(text) = var.value().raw().filter(|text| text.contains(':')) else { return };
            for ingress in called_apps(&var.value()).iter().map(|callee| callee.ingress()) {
                let Some(port) = ingress.target_port().get().filter(|_| ingress.additional_ports().is_empty()) else {
                    continue;
                };
                let Some((before, after)) = text
                    .split_once(&format!(":{port}"))
                    .filter(|(_, after)| after.is_empty() || after.starts_with('/'))
                else {
                    continue;
                };
                let (open, title, replacement) = match ingress.exposed_port().get() {
                    _ if ingress.is_http() && ![80, 443].contains(&port) => {
                        ("80 and 443".to_owned(), "Leave the port out".to_owned(), String::new())
                    }
                    Some(exposed) if ingress.is_tcp() && ![0, port].contains(&exposed) => {
                        (exposed.to_string(), format!("Call port {exposed}"), format!(":{exposed}"))
                    }
                    _ => continue,
                };
                let message = format!(
                    "This calls port {port}, which is the container's own, and will time out. Ingress listens on \
                     {open} alone."
                );
                report
                    .add(&var.value(), message)
                    .fix(title, [var.value().replace(Node::text(format!("{before}{replacement}{after}")))]);
            }
        }),
    },
    Rule {
        name: "call-by-name-over-https",
        level: Level::Warning,
        why: "An app's certificate covers its full host, not its bare name. Inside the environment, an app is called \
              as `http://NAME`.",
        source: "https://github.com/Azure/azure-functions-on-container-apps/issues/26",
        check: Check::Variable(|_, var, report| {
            let Some(rest) = var.value().raw().and_then(|text| text.strip_prefix("https://")) else { return };
            let host = rest.split('/').next().unwrap_or_default();
            for callee in called_apps(&var.value()).iter().filter(|callee| callee.ingress().is_http()) {
                let by_reference =
                    Part::Attribute(Owner::Keyed(ResourceKind::App, callee.key()), Attribute::NAME).to_string();
                if host == by_reference || callee.base().azure_name().is_some_and(|name| name == host) {
                    let message = format!(
                        "This calls `{}` by its bare name over HTTPS, and no certificate covers that name. Use \
                         `http://`, or the app's full host.",
                        callee.key()
                    );
                    report
                        .add(&var.value(), message)
                        .fix("Use http://", [var.value().replace(Node::text(format!("http://{rest}")))]);
                }
            }
        }),
    },
];

/// The apps of the project whose address a value holds, by reference or by bare name.
pub(crate) fn called_apps<'a>(value: &At<'a, Text>) -> Vec<At<'a, App>> {
    let hosts = bare_hosts(value);
    let Some(text) = value.raw().filter(|text| text.contains("apps.") || !hosts.is_empty()) else {
        return Vec::new();
    };
    let apps = value.project().apps();
    let referred = value.parts().into_iter().filter_map(|part| match part {
        Part::Attribute(Owner::Keyed(ResourceKind::App, key), app::HOST | app::URL) => Some(key),
        Part::Attribute(Owner::Keyed(ResourceKind::App, key), Attribute::NAME) if text.contains("://${{") => Some(key),
        _ => None,
    });
    let mut called: Vec<_> = referred.map(|key| apps.get(key)).filter(|app| app.is_set()).collect();
    for (_, host) in hosts {
        called.extend(apps.values().into_iter().filter(|app| app.base().azure_name().is_some_and(|name| name == host)));
    }
    called
}
