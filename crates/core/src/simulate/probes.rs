//! When a container gets traffic, or is killed, for a given start time. Probes behave as in Kubernetes.

use crate::azure::sizes::{Hardware, hardware, has_gpu};
use crate::schema::{At, Container, Probe};
use crate::words::duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    pub delay: i64,
    pub period: i64,
    pub timeout: i64,
    pub failures: i64,
    pub successes: i64,
    /// Azure adds this probe because the definition has none of its type.
    pub is_assumed: bool,
}

const DEFAULT_STARTUP: Timing =
    Timing { delay: 1, period: 1, timeout: 3, failures: 240, successes: 1, is_assumed: true };
const DEFAULT_READINESS: Timing = Timing { delay: 3, period: 5, timeout: 5, failures: 48, ..DEFAULT_STARTUP };
/// Azure does not state its numbers, so these are the API's defaults.
const DEFAULT_LIVENESS: Timing = Timing { delay: 0, period: 10, timeout: 1, failures: 3, ..DEFAULT_STARTUP };

impl Timing {
    fn of(probe: &At<Probe>) -> Option<Self> {
        Some(Self {
            delay: probe.initial_delay_seconds().get()?,
            period: probe.period_seconds().get()?,
            timeout: probe.timeout_seconds().get()?,
            failures: probe.failure_threshold().get()?,
            successes: probe.success_threshold().get()?,
            is_assumed: false,
        })
    }

    /// The first check at or after `moment`.
    pub fn check_from(self, moment: i64) -> i64 {
        self.delay + ((moment - self.delay).max(0) + self.period - 1) / self.period * self.period
    }

    /// The last of the failed checks in a row that it allows, counting from `moment`.
    fn gives_up(self, moment: i64) -> i64 {
        self.check_from(moment) + (self.failures - 1) * self.period
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Probes {
    pub startup: Option<Timing>,
    pub readiness: Option<Timing>,
    pub liveness: Option<Timing>,
    /// Only the first container of an app with ingress is sent requests.
    pub gets_traffic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProbeOutcome {
    /// Startup passes at the first moment, and traffic arrives at the second.
    Ready {
        started: i64,
        traffic: i64,
    },
    Killed {
        at: i64,
        by: &'static str,
    },
}

impl Probes {
    /// None while a number is invalid or unknown.
    pub fn of(container: &At<Container>) -> Option<Self> {
        let workload = container.workload()?;
        let is_first = container.path == workload.template().containers().path.index(0);
        let is_on_gpu = matches!(hardware(&workload), Some(Hardware::Node { kind, .. }) if has_gpu(kind));
        let gets_traffic = is_first && workload.as_app().is_some_and(|app| app.ingress().is_set());
        let gets_defaults = gets_traffic && !is_on_gpu;
        let timing =
            |kind: &str, default: Timing| match container.probes().items().iter().find(|probe| probe.kind().is(kind)) {
                Some(probe) => Timing::of(probe).map(Some),
                None => Some(gets_defaults.then_some(default)),
            };
        Some(Self {
            startup: timing("Startup", DEFAULT_STARTUP)?,
            readiness: timing("Readiness", DEFAULT_READINESS)?,
            liveness: timing("Liveness", DEFAULT_LIVENESS)?,
            gets_traffic,
        })
    }

    /// What becomes of an app that answers `start` seconds after its container has started.
    pub fn outcome(&self, start: i64) -> ProbeOutcome {
        if let Some(at) = self.startup.map(|startup| startup.gives_up(0)).filter(|at| *at < start) {
            return ProbeOutcome::Killed { at, by: "startup" };
        }
        let started = self.startup.map_or(0, |startup| startup.check_from(start));
        if let Some(at) = self.liveness.map(|liveness| liveness.gives_up(started)).filter(|at| *at < start) {
            return ProbeOutcome::Killed { at, by: "liveness" };
        }
        let traffic =
            self.readiness.map_or(started, |it| it.check_from(started.max(start)) + (it.successes - 1) * it.period);
        ProbeOutcome::Ready { started, traffic }
    }

    /// The longest that a hang goes unnoticed by the liveness probe.
    pub fn hang_unnoticed(&self) -> Option<i64> {
        self.liveness.map(|liveness| liveness.failures * liveness.period + liveness.timeout)
    }

    pub fn in_words(&self, start: i64) -> String {
        let first = match self.outcome(start) {
            ProbeOutcome::Killed { at, by } => {
                return format!(
                    "The {by} probe kills the container after {}, before the app is up. It is never ready.",
                    duration(at)
                );
            }
            ProbeOutcome::Ready { traffic, .. } if !self.gets_traffic => {
                format!("It counts as ready after {}.", duration(traffic))
            }
            ProbeOutcome::Ready { traffic, .. } if traffic < start => format!(
                "Traffic arrives after {}, before the app is up, so the first requests fail.",
                duration(traffic)
            ),
            ProbeOutcome::Ready { traffic, .. } => format!("Traffic arrives after {}.", duration(traffic)),
        };
        match self.hang_unnoticed() {
            Some(seconds) => format!(
                "{first} A hang goes unnoticed for up to {}, and then the container restarts.",
                duration(seconds)
            ),
            None => format!("{first} Without a liveness probe, a hang is never noticed."),
        }
    }
}
