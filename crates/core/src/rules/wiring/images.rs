//! Where an image listens, against where Azure calls it.

use super::*;
use crate::azure::images::*;
use crate::wiring::{Dockerfile, Instruction};

const TARGET_PORT: &str = docs!("troubleshoot-target-port-settings");

pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "image-port-mismatch",
        level: Level::Warning,
        why: "Ingress, probes and Dapr must call the port on which the image listens. That is read from its Dockerfile \
              and base image, or known for a stock image. ASP.NET Core moved from 80 to 8080 in version 8.",
        source: TARGET_PORT,
        check: Check::Wiring(ports),
    },
    Rule {
        name: "placeholder-probed",
        level: Level::Warning,
        why: "Microsoft's sample images listen on port 80. Probes that are meant for the real image never pass against \
              them, and the deployment waits until it expires. Another target port alone does no harm.",
        source: "https://github.com/Azure-Samples/tutor/pull/70",
        check: Check::Wiring(|survey, report| {
            for container in survey.workloads.iter().flat_map(|workload| survey.containers(*workload)) {
                if !container.get("image").text().is_some_and(is_placeholder) {
                    continue;
                }
                if let Some((at, port)) = probed_ports(container).into_iter().find(|(_, it)| *it != PLACEHOLDER_PORT) {
                    let message = format!(
                        "This probe calls port {port}, but the placeholder image listens on port {PLACEHOLDER_PORT}, \
                         so a deployment with it times out. Leave the probes out until the real image is there."
                    );
                    report.add_at(at, message);
                }
            }
        }),
    },
];

pub(super) const OF_SOURCES: &[(&str, WiringCheck)] =
    &[("image-required", empty_images), ("listen-on-loopback", loopback)];

fn loopback(survey: &Survey, report: &mut Report) {
    for &workload in &survey.workloads {
        let Some(dockerfile) = survey.azd_service_of(workload).and_then(|it| it.dockerfile.as_ref()) else { continue };
        let [container] = survey.template(workload).get("containers").items()[..] else { continue };
        if survey.configuration(workload).get("ingress").is_absent() || !container.any(&["command", "args"]).is_absent()
        {
            continue;
        }
        for command in start_commands(dockerfile).filter(|command| binds_to_loopback(&command.words)) {
            let message = "This makes the app listen on localhost alone, where ingress cannot reach it. Use `0.0.0.0`.";
            report.findings.push(report.rule.finding(Some(&command.origin), message));
        }
    }
}

fn start_commands(dockerfile: &Dockerfile) -> impl Iterator<Item = &Instruction> {
    ["ENTRYPOINT", "CMD"].into_iter().filter_map(|keyword| dockerfile.all(keyword).next_back())
}

fn empty_images(survey: &Survey, report: &mut Report) {
    for &workload in &survey.workloads {
        for image in survey.containers(workload).iter().map(|container| container.get("image")) {
            if image.text() == Some("") {
                let message = format!("The image of {} is empty, so Azure refuses it.", survey.title(workload));
                // A pipeline may override what a values file says.
                report.add_at(image, message).only_warn();
            }
        }
    }
}

fn probed_ports(container: WiredValue) -> Vec<(WiredValue, u16)> {
    let ports = container.get("probes").items().into_iter().map(|it| it.any(&["httpGet.port", "tcpSocket.port"]));
    ports.filter_map(|at| Some((at, at.port()?))).collect()
}

struct Listening {
    ports: Vec<u16>,
    /// How that is known, as the start of a sentence that ends with the port.
    because: String,
}

fn ports(survey: &Survey, report: &mut Report) {
    for &workload in &survey.workloads {
        let containers = survey.template(workload).get("containers");
        let Some(&container) = containers.items().first() else { continue };
        let service = survey.azd_service_of(workload);
        let dockerfile = service.and_then(|service| service.dockerfile.as_ref());
        let listening = match dockerfile {
            Some(_) if service.is_some_and(|service| service.has_own_endpoints) => None,
            Some(dockerfile) => of_dockerfile(dockerfile),
            None if survey.resources[workload].has_stand_in_image => None,
            None => of_stock_image(container),
        };
        let Some(listening) = listening.filter(|_| !may_listen_elsewhere(container)) else { continue };
        let mut callers: Vec<_> = probed_ports(container).into_iter().map(|(at, _)| ("This probe calls", at)).collect();
        // With a sidecar, a proxy may be what listens.
        if containers.is_complete() && containers.items().len() == 1 {
            let configuration = survey.configuration(workload);
            callers.insert(0, ("Ingress sends traffic to", configuration.get("ingress.targetPort")));
            if configuration.get("dapr.enabled").is_on() {
                callers.push(("Dapr calls", configuration.get("dapr.appPort")));
            }
        }
        let is_wrong = |port: &u16| {
            let number = port.to_string();
            let is_told = container.get("env").scalars().iter().any(|value| value.outline().contains(&number));
            !listening.ports.contains(port) && !is_told && !dockerfile.is_some_and(|it| mentions(it, &number))
        };
        let wrong = callers.iter().find_map(|(caller, at)| Some((caller, *at, at.port().filter(is_wrong)?)));
        if let Some((caller, at, port)) = wrong {
            let right = listening.ports[0];
            let message = format!(
                "{caller} port {port}, but {} {right}. Use port {right}, unless the code chooses its own.",
                listening.because
            );
            report.add_at(at, message);
        }
    }
}

/// Whether the container's own settings may move its port.
fn may_listen_elsewhere(container: WiredValue) -> bool {
    let may_set_port = |variable: &WiredValue| {
        let name = variable.get("name").text();
        name.is_none_or(|name| PORT_VARIABLES.contains(&name) || name.starts_with("Kestrel__"))
            || name.is_some_and(|name| name.ends_with("PORT")) && variable.get("value").text().is_none()
    };
    let variables = container.get("env");
    !container.any(&["command", "args"]).is_absent()
        || !variables.is_complete()
        || variables.items().iter().any(may_set_port)
}

fn of_stock_image(container: WiredValue) -> Option<Listening> {
    // A mount may hold its configuration.
    let image = container.get("image").text().filter(|_| container.get("volumeMounts").is_absent())?;
    Some(Listening { ports: vec![port_of(image)?], because: format!("the image `{image}` listens on") })
}

fn of_dockerfile(dockerfile: &Dockerfile) -> Option<Listening> {
    let file = &dockerfile.base.origin.file;
    let command: Vec<&String> = start_commands(dockerfile).flat_map(|instruction| &instruction.words).collect();
    if let Some(port) = port_in_arguments(&command) {
        return Some(Listening { ports: vec![port], because: format!("the command in {file} listens on") });
    }
    let mut variables = dockerfile.all("ENV").rev().flat_map(|instruction| instruction.assignments());
    if let Some((name, value)) = variables.find(|(name, _)| PORT_VARIABLES.contains(name)) {
        return Some(Listening { ports: ports_in_variable(value)?, because: format!("`{name}` in {file} is") });
    }
    let base = dockerfile.base_image();
    if let Some(port) = port_of_aspnet(base) {
        return Some(Listening { ports: vec![port], because: format!("{file} builds on `{base}`, which listens on") });
    }
    let exposed = dockerfile.all("EXPOSE").flat_map(|instruction| &instruction.words);
    let ports: Vec<u16> = exposed.map(|word| word.trim_end_matches("/tcp").parse().ok()).collect::<Option<_>>()?;
    if !ports.is_empty() {
        return Some(Listening { ports, because: format!("{file} exposes") });
    }
    let is_configured = !command.is_empty() || mentions(dockerfile, "/etc/") || mentions(dockerfile, "conf");
    let port = port_of(base).filter(|_| !is_configured)?;
    Some(Listening { ports: vec![port], because: format!("{file} builds on `{base}`, which listens on") })
}

/// `EXPOSE` only documents a port, and often outlives it.
fn mentions(dockerfile: &Dockerfile, text: &str) -> bool {
    let words = dockerfile.instructions.iter().filter(|it| it.keyword != "EXPOSE").flat_map(|it| &it.words);
    let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
    let holds = |word: &String| {
        if is_number { word.split(|c: char| !c.is_ascii_digit()).any(|run| run == text) } else { word.contains(text) }
    };
    words.into_iter().any(holds)
}
