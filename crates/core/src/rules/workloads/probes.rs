//! Health probes.

use crate::rules::*;
use crate::schema::{Container, Probe};
use crate::simulate::probes::{ProbeOutcome, Probes};
use crate::words::duration;

pub const RULES: &[Rule] = &[
    Rule {
        name: "probe-duplicate-type",
        level: Level::Error,
        why: "A container takes one probe of each type. Given two, azurerm sends neither.",
        source: docs!("health-probes"),
        check: Check::Workload(|workload, report| {
            for container in workload.template().containers().items() {
                for (probe, _) in repeats(&container.probes().items(), |probe| probe.kind().get()) {
                    let message = format!("This container has two {}s, and Azure takes one.", noun_of(probe));
                    report.add(probe, message).fix("Remove this one", [probe.remove()]);
                }
            }
        }),
    },
    Rule {
        name: "probe-failure-threshold-range",
        level: Level::StricterInAzurerm,
        why: "The failure threshold is at most 30 for liveness, 48 for readiness and 240 for startup.",
        source: report!("1100"),
        check: Check::Workload(|workload, report| {
            for probe in probes(workload) {
                let limit = most_for_type(&probe.failure_threshold());
                if let Some((limit, count)) =
                    limit.zip(probe.failure_threshold().get()).filter(|(limit, count)| count > limit)
                {
                    let message = format!(
                        "The {}'s `failureThreshold` is {count}, and the most is {limit}. Lengthen its period \
                         instead.",
                        noun_of(&probe)
                    );
                    report
                        .add(&probe.failure_threshold(), message)
                        .fix(format!("Use {limit}"), [probe.failure_threshold().set(limit)]);
                }
            }
        }),
    },
    Rule {
        name: "probe-success-threshold",
        level: Level::Error,
        why: "Only a readiness probe can ask for more than one success.",
        source: API,
        check: Check::Workload(|workload, report| {
            for probe in probes(workload).iter().filter(|probe| probe.kind().is_not("Readiness")) {
                if let Some(count) = probe.success_threshold().get().filter(|count| *count != 1) {
                    let message = format!("`successThreshold` is {count}, but must be 1 for a {}.", noun_of(probe));
                    report
                        .add(&probe.success_threshold(), message)
                        .safe_fix("Use 1", [probe.success_threshold().set(1)]);
                }
            }
        }),
    },
    Rule {
        name: "probe-path-shape",
        level: Level::Warning,
        why: "A probe's path is the part of a URL after the host. A whole URL is requested as a path, and gets a 404.",
        source: docs!("health-probes"),
        check: Check::Workload(|workload, report| {
            for path in probes(workload).iter().map(|probe| probe.http_get().path()) {
                if let Some((_, rest)) =
                    path.get().as_deref().filter(|text| !text.starts_with('/')).and_then(|text| text.split_once("://"))
                {
                    let bare = rest.find('/').map_or("/", |start| &rest[start..]);
                    // A query may hold a token.
                    let title =
                        if bare.contains('?') { "Give the path alone".to_owned() } else { format!("Use {bare}") };
                    report
                        .add(
                            &path,
                            "The probe's `path` is a whole URL, so the check gets a 404. Give only what follows the \
                             host.",
                        )
                        .fix(title, [path.set(bare)]);
                }
            }
        }),
    },
    Rule {
        name: "probe-port-mismatch",
        level: Level::Note,
        why: "A probe on a port where nothing listens keeps the revision from ever becoming ready. A separate health \
              port is fine.",
        source: docs!("health-probes"),
        check: Check::App(|app, report| {
            let containers = app.base().template().containers().items();
            let (Some(target), [container]) =
                (app.ingress().target_port().get().filter(|port| *port > 0), &containers[..])
            else {
                return;
            };
            let extra: Vec<_> =
                app.ingress().additional_ports().items().iter().map(|mapping| mapping.target_port().get()).collect();
            for probe in container.probes().items() {
                if let Some(port) = probe.port().get().filter(|port| *port != target && !extra.contains(&Some(*port))) {
                    let message = format!(
                        "The {} checks port {port}, but ingress sends traffic to {target}. If nothing listens on \
                         {port}, the revision never becomes ready.",
                        noun_of(&probe)
                    );
                    report.add(&probe.port(), message).fix(format!("Probe port {target}"), [probe.port().set(target)]);
                }
            }
        }),
    },
    Rule {
        name: "probe-start-budget",
        level: Level::Note,
        why: "Without a startup probe, Azure waits about four minutes for an app. One with the default settings gives \
              up at its third check, after 20 seconds.",
        source: report!("882"),
        check: Check::Workload(|workload, report| {
            for probe in probes(workload).iter().filter(|probe| probe.kind().is("Startup")) {
                let (Some(delay), Some(period), Some(failures)) = (
                    probe.initial_delay_seconds().get(),
                    probe.period_seconds().get(),
                    probe.failure_threshold().get(),
                ) else {
                    continue;
                };
                // Whoever has set the threshold has thought about it.
                let enough = if probe.failure_threshold().is_set() { 20 } else { 60 };
                let is_timed = probe.enclosing::<Container>().is_some_and(|it| it.startup_seconds().is_set());
                if delay + period * failures < enough && !is_timed {
                    let message = format!(
                        "This startup probe gives the container {} to start, and then kills it. Raise \
                         `failureThreshold`.",
                        duration(delay + period * (failures - 1))
                    );
                    report.add(probe, message).fix("Allow four minutes", [probe.failure_threshold().set(240 / period)]);
                }
            }
        }),
    },
    Rule {
        name: "probe-kills-before-start",
        level: Level::Warning,
        why: "With the start-up time that `startupSeconds` gives, a probe kills the container before the app is up, \
              again and again.",
        source: docs!("health-probes"),
        check: Check::Workload(|workload, report| {
            for container in workload.template().containers().items() {
                let Some(start) = container.startup_seconds().get() else { continue };
                if let Some(ProbeOutcome::Killed { at, by }) =
                    Probes::of(&container).map(|probes| probes.outcome(start))
                {
                    let message = format!(
                        "The {by} probe kills this container after {}, and the app takes {} to start. Give it a \
                         startup probe that waits longer.",
                        duration(at),
                        duration(start)
                    );
                    report.add(&container.startup_seconds(), message);
                }
            }
        }),
    },
];

fn probes<'a>(workload: &At<'a, Workload>) -> Vec<At<'a, Probe>> {
    workload.template().containers().items().iter().flat_map(|container| container.probes().items()).collect()
}

/// Such as "readiness probe".
fn noun_of(probe: &At<Probe>) -> String {
    probe.kind().get().map_or("probe".to_owned(), |kind| format!("{} probe", kind.to_lowercase()))
}

/// The most that a threshold may be, where the probe's type allows less than the field does.
pub fn most_for_type(threshold: &Place) -> Option<i64> {
    match (threshold.field.key, &*threshold.enclosing::<Probe>()?.kind().get()?) {
        ("failureThreshold", "Liveness") => Some(30),
        ("failureThreshold", "Readiness") => Some(48),
        ("successThreshold", "Liveness" | "Startup") => Some(1),
        _ => None,
    }
}
