//! Where a container's own settings make it listen, against where it is called.

use crate::azure::images::{PORT_VARIABLES, port_in_arguments, ports_in_variable};
use crate::rules::*;
use crate::schema::{Container, Integer};

pub const RULES: &[Rule] = &[
    Rule {
        name: "listen-port-mismatch",
        level: Level::Warning,
        why: "Variables such as `PORT` and options such as `--port` tell common runtimes where to listen. If ingress, \
              Dapr or a job's probe calls another port, every request times out.",
        source: "https://github.com/Azure/azure-dev/issues/4005",
        check: Check::Workload(check_ports),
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

/// A setting that names the ports on which a container listens.
struct Setting {
    title: String,
    ports: Vec<i64>,
}

fn settings_of(workload: &At<Workload>, container: &At<Container>) -> Vec<Setting> {
    let base = container.base();
    let items = [base.command().items(), base.args().items()].concat();
    let words: Vec<_> = items.iter().map(|item| item.get().unwrap_or("?".into())).collect();
    let mut settings = Vec::new();
    if let Some(port) = port_in_arguments(&words) {
        settings.push(Setting { title: "its command line".to_owned(), ports: vec![port.into()] });
    }
    for variable in workload.env_of(&base) {
        let name = variable.name().raw().filter(|name| PORT_VARIABLES.contains(name));
        if let Some((name, ports)) = name.zip(variable.value().get().and_then(|value| ports_in_variable(&value))) {
            settings.push(Setting { title: format!("`{name}`"), ports: ports.into_iter().map(i64::from).collect() });
        }
    }
    settings
}

pub fn is_told_its_port(workload: &At<Workload>) -> bool {
    workload.template().containers().items().iter().any(|container| !settings_of(workload, container).is_empty())
}

fn check_ports(workload: &At<Workload>, report: &mut Report) {
    // With a sidecar, a proxy may be what listens.
    let [container] = &workload.template().containers().items()[..] else { return };
    let settings = settings_of(workload, container);
    let Some(Setting { title, ports }) = settings.first() else { return };
    let is_served = |port: i64| settings.iter().any(|setting| setting.ports.contains(&port));
    let wrong_port = |place: &At<Integer>| place.get().filter(|port| *port > 0 && !is_served(*port));
    let right = ports[0];
    let mut add = |place: &At<Integer>, caller: String, fix: String| {
        let noun = workload.noun();
        let message = format!("{caller}, but {title} makes the {noun} listen on {right}. Requests will time out.");
        report.add(place, message).fix(fix, [place.set(right)]);
    };
    let Some(app) = workload.as_app() else {
        for place in container.probes().items().iter().map(|probe| probe.port()) {
            if let Some(port) = wrong_port(&place) {
                add(&place, format!("This probe calls port {port}"), format!("Probe port {right}"));
            }
        }
        return;
    };
    // The setting may be about one of the extra ports.
    let extra = app.ingress().additional_ports().items();
    if extra.iter().any(|mapping| mapping.target_port().get().is_some_and(is_served)) {
        return;
    }
    let (target, dapr) = (app.ingress().target_port(), app.configuration().dapr());
    // Dapr may call a gRPC server, which has a port of its own.
    let calls_http = dapr.enabled().is_on() && dapr.app_protocol().is_not("grpc");
    if let Some(port) = wrong_port(&target) {
        add(&target, format!("Ingress sends traffic to the target port {port}"), format!("Send traffic to {right}"));
    } else if let Some(port) = wrong_port(&dapr.app_port()).filter(|_| calls_http) {
        add(&dapr.app_port(), format!("Dapr calls port {port}"), format!("Call port {right}"));
    }
}
