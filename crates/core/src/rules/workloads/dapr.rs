//! Dapr sidecars and components.

use crate::resources::NameFormat;
use crate::rules::*;
use crate::words::{closest, did_you_mean};

const DAPR: &str = docs!("enable-dapr");
const SIDECAR_PORTS: [(&str, i64); 2] = [("DAPR_HTTP_PORT", 3500), ("DAPR_GRPC_PORT", 50001)];

pub const RULES: &[Rule] = &[
    Rule {
        name: "dapr-not-enabled",
        level: Level::Warning,
        why: "Dapr settings do nothing unless `enabled` is true.",
        source: DAPR,
        check: Check::App(|app, report| {
            let dapr = app.configuration().dapr();
            if dapr.app_id().is_given() && dapr.enabled().is_absent() {
                report
                    .add(&dapr.enabled(), "Dapr has settings but is not `enabled`, so no sidecar runs.")
                    .fix("Enable it", [dapr.enabled().set(true)]);
            }
        }),
    },
    Rule {
        name: "dapr-app-id-format",
        level: Level::Warning,
        why: "Apps find each other's sidecars through DNS, so a Dapr app id should be a DNS label. Dapr reads what \
              follows a dot as a namespace.",
        source: DAPR,
        check: Check::App(|app, report| {
            let dapr = app.configuration().dapr();
            if dapr.enabled().is_on() {
                NameFormat { noun: "Dapr app", ..NameFormat::DNS_LABEL }.check(&dapr.app_id(), report);
            }
        }),
    },
    Rule {
        name: "dapr-app-id-duplicate",
        level: Level::Error,
        why: "A Dapr app id, which defaults to the app's name, must be unique in the environment. The second app is \
              created and its revision fails.",
        source: docs!("connect-apps"),
        check: Check::Project(|project, report| {
            for (app, first) in repeats(&project.deployed_apps(), app_id) {
                report.add(
                    &app.configuration().dapr().app_id(),
                    format!(
                        "`{}` has the Dapr app id `{}` too, so this app's revision will fail. Choose another.",
                        first.key(),
                        app_id(app).unwrap_or_default()
                    ),
                );
            }
        }),
    },
    Rule {
        name: "dapr-port-sidecar",
        level: Level::Warning,
        why: "The sidecar listens on 3500 for HTTP and 50001 for gRPC, in the same network as the app. The app cannot \
              take those ports, and cannot move them.",
        source: report!("331"),
        check: Check::App(|app, report| {
            let dapr = app.configuration().dapr();
            if !dapr.enabled().is_on() {
                return;
            }
            let is_sidecars = |port: &At<crate::schema::Integer>| matches!(port.get(), Some(3500 | 50001));
            if let Some(port) = [dapr.app_port(), app.ingress().target_port()].into_iter().find(is_sidecars) {
                let message = format!(
                    "Port {} is the sidecar's own, so the app cannot listen on it. `{}` is where your app listens.",
                    port.get().unwrap_or_default(),
                    port.field.key
                );
                report.add(&port, message);
            }
            for var in app.base().all_vars() {
                let Some((name, port)) = SIDECAR_PORTS.iter().find(|(name, _)| var.name().raw() == Some(name)) else {
                    continue;
                };
                if let Some(value) = var.value().get().filter(|value| *value != port.to_string()) {
                    report
                        .add(
                            &var.value(),
                            format!("`{name}` is {value}, but the sidecar listens on {port}, so calls to it fail."),
                        )
                        .fix("Remove it", [var.remove()]);
                }
            }
        }),
    },
    Rule {
        name: "dapr-port-mismatch",
        level: Level::Note,
        why: "The sidecar waits until something listens on the app's port, and serves no calls before. A port for \
              Dapr alone is fine.",
        source: DAPR,
        check: Check::App(|app, report| {
            let (dapr, ingress) = (app.configuration().dapr(), app.ingress());
            let ports = dapr.app_port().get().zip(ingress.target_port().get());
            let Some((own, target)) = ports.filter(|(own, target)| own != target && *own > 0 && *target > 0) else {
                return;
            };
            let has_one_server = app.base().template().containers().items().len() == 1
                && ingress.additional_ports().is_empty()
                && dapr.app_protocol().is_not("grpc");
            // Where the container says where it listens, another rule knows which of the two is wrong.
            let is_judged = SIDECAR_PORTS.iter().any(|(_, port)| [own, target].contains(port))
                || super::listening::is_told_its_port(&app.base());
            if dapr.enabled().is_on() && has_one_server && !is_judged {
                let message = format!(
                    "Dapr calls port {own}, but ingress sends traffic to {target}. If nothing listens on {own}, the \
                     sidecar never starts."
                );
                report.add(&dapr.app_port(), message).fix(format!("Call port {target}"), [dapr.app_port().set(target)]);
            }
        }),
    },
    Rule {
        name: "dapr-health-timeout",
        level: Level::Warning,
        why: "A health check's timeout, in milliseconds, must be shorter than its interval, in seconds.",
        source: DAPR,
        check: Check::App(|app, report| {
            let health = app.configuration().dapr().app_health();
            let timeout = health.probe_timeout_milliseconds();
            if let Some((millis, seconds)) = timeout
                .get()
                .zip(health.probe_interval_seconds().get())
                .filter(|(millis, seconds)| *millis >= seconds * 1000)
            {
                report.add(
                    &timeout,
                    format!("The timeout of {millis} ms is not shorter than the interval of {seconds} s. Shorten it."),
                );
            }
        }),
    },
    Rule {
        name: "dapr-actors-scale-zero",
        level: Level::Warning,
        why: "Dapr actors live in memory, and nothing wakes an app for an actor's reminder.",
        source: docs!("scale-app"),
        check: Check::App(|app, report| {
            let (minimum, Some(id)) = (app.template().scale().min_replicas(), app_id(app)) else { return };
            let holds_actors = app.project().environment().dapr_components().values().iter().any(|component| {
                component.metadata().items().iter().any(|it| it.name().is("actorStateStore") && it.value().is("true"))
                    && component.scopes().items().iter().any(|scope| scope.is(&id))
            });
            if holds_actors && minimum.get() == Some(0) {
                report
                    .add(&minimum, "This app has an actor state store, and actors cannot scale to zero.")
                    .fix("Keep one replica", [minimum.set(1)]);
            }
        }),
    },
    Rule {
        name: "dapr-scope-unknown",
        level: Level::Warning,
        why: "A component's scopes are Dapr app ids, not app names. An app outside them cannot see the component.",
        source: docs!("dapr-components"),
        check: Check::Project(|project, report| {
            let with_dapr =
                project.apps().values().into_iter().filter(|app| !app.configuration().dapr().enabled().is_off());
            let Some(ids) = with_dapr.map(|app| app_id(&app)).collect::<Option<Vec<_>>>() else { return };
            for scope in
                project.environment().dapr_components().values().iter().flat_map(|component| component.scopes().items())
            {
                let Some(text) = scope.get().filter(|text| !ids.iter().any(|id| id == text)) else { continue };
                let by_name = project
                    .apps()
                    .values()
                    .iter()
                    .find(|app| app.base().azure_name().as_ref() == Some(&text))
                    .and_then(app_id);
                let meant = by_name.or_else(|| closest(&text, &ids).cloned());
                let message =
                    format!("No app of the project has the Dapr id `{text}`.{}", did_you_mean(meant.as_deref()));
                let finding = report.add(&scope, message);
                match meant {
                    Some(meant) => {
                        finding.fix(format!("Use {meant}"), [scope.set(&meant)]);
                    }
                    // Other projects deploy apps to an environment that exists.
                    None if project.environment().base().is_existing() => finding.severity = Severity::Note,
                    None => {}
                }
            }
        }),
    },
    Rule {
        name: "dapr-init-timeout-format",
        level: Level::AzurermOnly,
        why: "azurerm takes a component's timeout only as digits and one of `s`, `m` and `h`.",
        source: AZURERM,
        check: Check::Project(|project, report| {
            // Where a source has a component that azurerm does not deploy, its environment is marked so.
            if report.is_source && project.environment().provider().is("azapi") {
                return;
            }
            for timeout in
                project.environment().dapr_components().values().iter().map(|component| component.init_timeout())
            {
                if let Some(text) = timeout
                    .get()
                    .filter(|text| text.strip_suffix(['s', 'm', 'h']).is_none_or(|it| it.parse::<u32>().is_err()))
                {
                    report.add(&timeout, format!("`initTimeout` is `{text}`, but must be like `10s`."));
                }
            }
        }),
    },
];

/// The id of an app that runs Dapr.
pub(crate) fn app_id(app: &At<App>) -> Option<String> {
    let dapr = Some(app.configuration().dapr()).filter(|dapr| dapr.enabled().is_on())?;
    if dapr.app_id().is_blank() { app.base().azure_name() } else { dapr.app_id().get() }.map(String::from)
}
