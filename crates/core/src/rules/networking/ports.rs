//! TCP ingress and extra ports.

use crate::document::Node;
use crate::rules::*;
use crate::schema::Integer;

pub const RULES: &[Rule] = &[
    Rule {
        name: "target-port-required",
        level: Level::AzurermOnly,
        why: "Azure can detect an app's port, but azurerm demands it.",
        source: AZURERM,
        check: Check::App(|app, report| {
            let port = app.ingress().target_port();
            if app.ingress().is_set() && port.is_absent() {
                let probes =
                    app.base().template().containers().items().into_iter().take(1).flat_map(|it| it.probes().items());
                let likely = probes.filter_map(|probe| probe.port().get()).next().unwrap_or(8080);
                let finding = report.add(&port, "azurerm needs `targetPort`, the port on which the container listens.");
                crate::rules::deployment::targets::offer_azapi(
                    &port,
                    finding.fix(format!("Send traffic to port {likely}"), [port.set(likely)]),
                );
            }
        }),
    },
    Rule {
        name: "exposed-port-not-tcp",
        level: Level::Warning,
        why: "HTTP ingress always listens on 80 and 443. An exposed port is for TCP.",
        source: docs!("ingress-overview"),
        check: Check::App(|app, report| {
            let exposed = app.ingress().exposed_port();
            if let Some(port) = exposed.get().filter(|port| *port != 0 && app.ingress().is_http()) {
                report
                    .add(&exposed, format!("`exposedPort` {port} has no effect on HTTP ingress, and may be refused."))
                    .fix("Remove it", [exposed.remove()]);
            }
        }),
    },
    Rule {
        name: "external-tcp-needs-vnet",
        level: Level::Error,
        why: "A public TCP port, main or extra, needs an environment with a subnet of your own.",
        source: docs!("ingress-overview"),
        check: Check::App(|app, report| {
            let project = app.project();
            if let Some(port) =
                tcp_ports(app).iter().find(|port| port.is_external && project.environment().has_subnet() == Some(false))
            {
                let message =
                    "A public TCP port needs an environment with a subnet of your own, and this one has none.";
                report.add(&port.place, message).fix("Add a network", [project.network().replace(Node::empty_map())]);
            }
        }),
    },
    Rule {
        name: "tcp-port-reserved",
        level: Level::Error,
        why: "Ports 80 and 443 belong to HTTP ingress, and 36985 to Azure's health checks. The exposed port defaults \
              to the target port.",
        source: docs!("ingress-overview"),
        check: Check::App(|app, report| {
            for port in tcp_ports(app) {
                if let Some(number @ (80 | 443 | 36985)) = port.place.get() {
                    let finding = report.add(
                        &port.place,
                        format!("Azure keeps TCP port {number} for itself. Set `exposedPort` to another."),
                    );
                    finding.only_warn_if(!port.is_external && number != 36985);
                }
            }
        }),
    },
    Rule {
        name: "external-port-collision",
        level: Level::Error,
        why: "All public TCP ports of an environment share one address, so each may be used once.",
        source: docs!("ingress-overview"),
        check: Check::Project(|project, report| {
            let ports: Vec<_> =
                project.deployed_apps().iter().flat_map(tcp_ports).filter(|port| port.is_external).collect();
            let owner_of = |port: &TcpPort| port.place.workload().map(|it| it.key().to_owned()).unwrap_or_default();
            for (port, first) in repeats(&ports, |port| port.place.get()) {
                let owner = owner_of(first);
                // A target port that one app has twice has a finding of its own.
                if owner == owner_of(port) && [port, first].iter().all(|it| it.place.field.key == "targetPort") {
                    continue;
                }
                report.add(
                    &port.place,
                    format!(
                        "`{owner}` already exposes the public port {}. Set `exposedPort` to another.",
                        port.place.get().unwrap_or_default()
                    ),
                );
            }
        }),
    },
    Rule {
        name: "extra-ports-count",
        level: Level::Warning,
        why: "An app takes five extra ports, unless Azure support has raised the limit.",
        source: docs!("ingress-overview"),
        check: Check::App(|app, report| {
            if let Some(sixth) = app.ingress().additional_ports().items().get(5) {
                report.add(
                    sixth,
                    "This is the sixth extra port, and Azure takes five. Remove one, or ask Azure support for more.",
                );
            }
        }),
    },
    Rule {
        name: "extra-port-external",
        level: Level::Error,
        why: "An extra port can be public only if the main ingress is.",
        source: docs!("ingress-overview"),
        check: Check::App(|app, report| {
            let mappings = app.ingress().additional_ports().items();
            for external in
                mappings.iter().map(|it| it.external()).filter(|it| it.is_on() && app.ingress().external().is_off())
            {
                report
                    .add(&external, "This extra port is public, but the main ingress is not.")
                    .fix("Make it internal", [external.set(false)]);
            }
        }),
    },
    Rule {
        name: "extra-port-duplicate-target",
        level: Level::Error,
        why: "Each target port may appear once in an app's ingress.",
        source: docs!("ingress-overview"),
        check: Check::App(|app, report| {
            let mut ports = vec![app.ingress().target_port()];
            ports.extend(app.ingress().additional_ports().items().iter().map(|mapping| mapping.target_port()));
            for (port, _) in repeats(&ports, At::<Integer>::get) {
                report.add(
                    port,
                    format!(
                        "The target port {} is used twice in this ingress, which Azure refuses. Remove one.",
                        port.get().unwrap_or_default()
                    ),
                );
            }
        }),
    },
];

struct TcpPort<'a> {
    /// The exposed port, or the target port where that stands in for it.
    place: At<'a, Integer>,
    is_external: bool,
}

fn tcp_ports<'a>(app: &At<'a, App>) -> Vec<TcpPort<'a>> {
    let ingress = app.ingress();
    let port = |exposed: At<'a, Integer>, target, is_external: bool| TcpPort {
        place: if exposed.is_absent() || exposed.get() == Some(0) { target } else { exposed },
        is_external: is_external && ingress.external().is_on(),
    };
    let main = ingress.is_tcp().then(|| port(ingress.exposed_port(), ingress.target_port(), true));
    let extra = ingress
        .additional_ports()
        .items()
        .into_iter()
        .map(|it| port(it.exposed_port(), it.target_port(), it.external().is_on()));
    main.into_iter().chain(extra).collect()
}
