//! What the probes do while a container starts.

use stowplan_core::simulate::probes::{ProbeOutcome, Probes, Timing};
use stowplan_core::words::duration;
use yew::prelude::*;

use super::{block, canvas, caption, rule};
use crate::widgets::prose;

const LANE: i64 = 36;
const TOP: i64 = 22;
/// More checks than this would run together.
const MAX_MARKS: i64 = 120;

pub fn timeline(probes: Option<Probes>, start: Option<i64>) -> Html {
    const ASSUMED: &str = "Each mark is a check. It assumes that every check fails until the app is up and passes \
                           after that, and leaves out the time to pull the image.";
    let Some((probes, start)) = probes.zip(start) else {
        return prose("help", "The timeline needs valid numbers that are known before deployment.");
    };
    let is_fatal = matches!(probes.outcome(start), ProbeOutcome::Killed { .. });
    let verdict = prose(if is_fatal { "verdict fatal" } else { "verdict" }, &probes.in_words(start));
    Html::from_iter([draw(&probes, start), verdict, prose("help", ASSUMED)])
}

fn draw(probes: &Probes, start: i64) -> Html {
    let outcome = probes.outcome(start);
    let (moment, started, killed) = match outcome {
        ProbeOutcome::Ready { started, traffic } => (traffic, started, None),
        ProbeOutcome::Killed { at, by: "startup" } => (at, i64::MAX, Some(at)),
        ProbeOutcome::Killed { at, .. } => (at, 0, Some(at)),
    };
    let length = (moment.max(start) * 3 / 2).max(30);
    let x = |second: i64| second as f64 / length as f64;
    let end = killed.unwrap_or(length);
    let lanes = [
        ("Startup", probes.startup, 0, started.min(end)),
        ("Readiness", probes.readiness, started, end),
        ("Liveness", probes.liveness, started, end),
    ];
    let bottom = TOP + 3 * LANE;
    let mut parts = vec![block("booting", 0.0, x(start), TOP, 3 * LANE)];
    for ((name, timing, from, to), top) in lanes.into_iter().zip((TOP..).step_by(LANE as usize)) {
        parts.push(caption("lane", 0.005, top + 14, &lane_title(name, timing)));
        parts.push(rule("axis", (0.0, top + 26), (1.0, top + 26)));
        let Some(timing) = timing.filter(|_| from <= to) else { continue };
        let stride = timing.period * (length / timing.period / MAX_MARKS + 1);
        for second in (timing.check_from(from)..=to).step_by(stride as usize) {
            let class = if second < start { "check failed" } else { "check passed" };
            parts.push(rule(class, (x(second), top + 22), (x(second), top + 30)));
        }
    }
    let (class, event) = match killed {
        Some(_) => ("event fatal", "Killed"),
        None if probes.gets_traffic => ("event", "Traffic"),
        None => ("event", "Ready"),
    };
    parts.push(rule(class, (x(moment), TOP - 4), (x(moment), bottom)));
    parts.push(caption(class, x(moment), TOP - 9, &format!("{event} at {}", duration(moment))));
    parts.extend([0, start, length].iter().filter(|it| **it != start || x(start) > 0.15).map(|second| {
        let words =
            if *second == start && start > 0 { format!("app is up, {}", duration(start)) } else { duration(*second) };
        caption("tick", x(*second), bottom + 15, &words)
    }));
    canvas(bottom + 20, "Timeline of the probes", parts)
}

fn lane_title(name: &str, timing: Option<Timing>) -> String {
    match timing {
        None => format!("{name}: none"),
        Some(timing) => {
            let origin = if timing.is_assumed { " (Azure's default)" } else { "" };
            format!("{name}: every {}{origin}", duration(timing.period))
        }
    }
}
