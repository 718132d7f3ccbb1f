//! The arithmetic behind the page's pictures, against Azure's documented figures.

use stowplan_core::document::{self, Node};
use stowplan_core::inputs::Scope;
use stowplan_core::simulate::probes::{ProbeOutcome, Probes};
use stowplan_core::simulate::scale::Scaling;
use stowplan_core::simulate::schedule::Schedule;
use stowplan_core::simulate::traffic;

fn read(text: &str) -> Node {
    document::read("stowplan.yaml", text).unwrap()
}

fn app(configuration: &str, container: &str, scale: &str) -> Node {
    read(&format!(
        "apps: {{ web: {{ configuration: {{ {configuration} }}, template: {{ containers: [{{ name: web, {container} }}], scale: {{ {scale} }} }} }} }}"
    ))
}

fn probes(configuration: &str, probes: &str) -> Probes {
    let document = app(configuration, &format!("probes: [{probes}]"), "");
    let scope = Scope::unresolved(&document);
    Probes::of(&scope.project().apps().get("web").base().template().containers().items()[0]).unwrap()
}

/// Each change of the replica count, as the second and the new count.
fn steps(scale: &str, metric_at: impl Fn(i64) -> f64) -> Vec<(i64, i64)> {
    let document = app("", "", scale);
    let scope = Scope::unresolved(&document);
    let app = scope.project().apps().get("web");
    let scaling = Scaling::of(&app, app.template().scale().rules().items().first()).unwrap();
    let samples = scaling.run(1200, metric_at);
    samples.chunk_by(|a, b| a.replicas == b.replicas).map(|run| (run[0].second, run[0].replicas)).collect()
}

const INGRESS: &str = "ingress: { targetPort: 80 }";
const QUEUE: &str = "rules: [{ name: q, custom: { type: azure-servicebus, metadata: { messageCount: '5' } } }]";

#[test]
fn default_probes_come_with_ingress_and_allow_four_minutes() {
    let defaults = probes(INGRESS, "");
    assert_eq!(defaults.outcome(20), ProbeOutcome::Ready { started: 20, traffic: 23 });
    assert!(matches!(defaults.outcome(240), ProbeOutcome::Ready { .. }));
    assert_eq!(defaults.outcome(241), ProbeOutcome::Killed { at: 240, by: "startup" });
    assert_eq!(probes("", ""), Probes::default());
}

#[test]
fn liveness_kills_a_slow_starter_unless_a_startup_probe_holds_it_back() {
    let liveness = "{ type: Liveness, tcpSocket: { port: 80 } }";
    assert_eq!(probes("", liveness).outcome(45), ProbeOutcome::Killed { at: 20, by: "liveness" });
    assert_eq!(probes("", liveness).hang_unnoticed(), Some(31));
    let both = format!("{liveness}, {{ type: Startup, tcpSocket: {{ port: 80 }}, failureThreshold: 10 }}");
    assert_eq!(probes("", &both).outcome(45), ProbeOutcome::Ready { started: 50, traffic: 50 });
}

#[test]
fn readiness_waits_for_its_successes() {
    let readiness = "{ type: Readiness, tcpSocket: { port: 80 }, periodSeconds: 5, successThreshold: 3 }";
    assert_eq!(probes("", readiness).outcome(12), ProbeOutcome::Ready { started: 0, traffic: 25 });
}

#[test]
fn a_queue_of_fifty_follows_the_documented_steps() {
    let load = |second| if (30..=300).contains(&second) { 50.0 } else { 0.0 };
    assert_eq!(
        steps(&format!("maxReplicas: 20, {QUEUE}"), load),
        [(0, 0), (30, 1), (60, 4), (90, 8), (120, 10), (600, 0)]
    );
    assert_eq!(steps(&format!("minReplicas: 2, maxReplicas: 6, {QUEUE}"), load), [(0, 2), (30, 4), (60, 6), (600, 2)]);
    assert_eq!(steps(&format!("cooldownPeriod: 600, {QUEUE}"), load)[5..], [(600, 1), (900, 0)]);
}

#[test]
fn a_cpu_rule_never_reaches_zero() {
    let cpu = "rules: [{ name: c, custom: { type: cpu, metadata: { type: Utilization, value: '50' } } }]";
    assert_eq!(steps(cpu, |_| 0.0), [(0, 1)]);
}

#[test]
fn a_split_always_totals_100() {
    assert_eq!(traffic::slide(&[50, 30, 20], 0, 75), [75, 15, 10]);
    assert_eq!(traffic::slide(&[100, 0, 0], 0, 33), [33, 34, 33]);
    assert_eq!(traffic::slide(&[100], 0, 10), [100]);
    assert_eq!(traffic::balance(&[1, 1, 1], 100), [34, 33, 33]);
    for weight in -5..=105 {
        assert_eq!(traffic::slide(&[7, 0, 61, 90], 2, weight).iter().sum::<i64>(), 100);
    }
}

#[test]
fn schedules_run_in_utc() {
    const DAY: i64 = 86_400;
    // The first day of 1970 was a Thursday.
    let weekdays = Schedule::parse("30 2 * * 1-5").unwrap();
    assert_eq!(weekdays.runs_after(0).take(3).collect::<Vec<_>>(), [9000, DAY + 9000, 4 * DAY + 9000]);
    assert!(weekdays.in_words().contains("02:30") && !weekdays.in_words().contains("every day"));
    assert_eq!(Schedule::parse("30 2 * * *").unwrap().in_words(), "At 02:30, every day.");
    assert_eq!(Schedule::parse("0 0 30 2 *").unwrap().runs_after(0).next(), None);
    assert!(Schedule::parse("0 0 0 * * *").is_none());
}
