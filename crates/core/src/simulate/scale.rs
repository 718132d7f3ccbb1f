//! Replicas over time, by the steps that Azure documents.

use crate::azure::scalers::ScalerSpec;
use crate::cost::{ReplicaPrice, dollars};
use crate::schema::{App, At, ScaleRule, parse_decimal};
use crate::words::{count, duration};

/// Replicas come down only to the highest demand of this many seconds.
const STABILISATION: i64 = 300;
const REQUEST_TICK: i64 = 15;
const SPIKE: std::ops::Range<i64> = 60..420;

#[derive(Clone, Debug, PartialEq)]
pub struct Scaling {
    pub minimum: i64,
    pub maximum: i64,
    pub cooldown: i64,
    /// Seconds between decisions.
    pub tick: i64,
    /// How much of the metric one replica takes.
    pub target: f64,
    /// CPU and memory cannot be measured at zero replicas.
    pub can_wake: bool,
    /// At zero replicas, the metric must be above this to start one.
    pub activation: f64,
    /// Whether any load reaches it. An app without ingress and without a rule sees none.
    pub sees_load: bool,
    pub unit: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Load {
    Steady,
    Spike,
    WorkingDay,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub second: i64,
    pub metric: f64,
    pub replicas: i64,
}

impl Load {
    pub fn length(self) -> i64 {
        if self == Self::WorkingDay { 24 * 3600 } else { 20 * 60 }
    }

    fn start(self) -> i64 {
        if self == Self::WorkingDay { 7 * 3600 } else { SPIKE.start }
    }

    /// The share of the peak at a moment.
    pub fn share(self, second: i64) -> f64 {
        let hour = second as f64 / 3600.0;
        match self {
            Self::Steady if second >= 60 => 1.0,
            Self::Spike if SPIKE.contains(&second) => 1.0,
            Self::WorkingDay if (7.0..19.0).contains(&hour) => ((hour - 7.0).min(19.0 - hour) / 3.0).min(1.0),
            _ => 0.0,
        }
    }
}

impl Scaling {
    /// The app under one of its rules, or under Azure's default HTTP rule. None while a number is not known.
    pub fn of(app: &At<App>, rule: Option<&At<ScaleRule>>) -> Option<Self> {
        let scale = app.template().scale();
        let kind = rule.map_or(Some("http".into()), |rule| rule.scaler_type())?;
        let spec = ScalerSpec::named(&kind).filter(|spec| spec.kind != "cron")?;
        let given = rule.and_then(|rule| {
            let metadata = [rule.http().metadata(), rule.tcp().metadata(), rule.custom().metadata()];
            let in_queue = rule
                .azure_queue()
                .is_set()
                .then(|| rule.azure_queue().queue_length().get().map(|it| it.to_string().into()));
            in_queue.or_else(|| metadata.iter().map(|it| it.get(spec.target)).find(|it| it.is_set()).map(|it| it.get()))
        });
        let target = given.unwrap_or_else(|| spec.key(spec.target)?.default.map(Into::into))?;
        let is_usage = matches!(spec.kind, "cpu" | "memory");
        Some(Self {
            minimum: scale.min_replicas().get()?,
            maximum: scale.max_replicas().get().filter(|maximum| Some(*maximum) >= scale.min_replicas().get())?,
            cooldown: scale.cooldown_period().get()?,
            tick: if matches!(spec.kind, "http" | "tcp") {
                REQUEST_TICK
            } else {
                scale.polling_interval().get()?.max(1)
            },
            target: parse_decimal(&target).filter(|target| *target > 0.0)?,
            can_wake: !is_usage && (rule.is_some() || app.ingress().is_set()),
            activation: rule.and_then(activation_of).unwrap_or(0.0),
            sees_load: rule.is_some() || app.ingress().is_set(),
            unit: match spec.kind {
                "http" => "requests per second",
                "tcp" => "connections per second",
                _ if is_usage => "percent of one replica",
                _ => "waiting items",
            },
        })
    }

    /// How long to watch a load, so that the cooldown after it is seen to end.
    pub fn length_for(&self, load: Load) -> i64 {
        let settling = if self.minimum == 0 { self.cooldown.max(STABILISATION) } else { STABILISATION };
        let needed = SPIKE.end + settling + 2 * self.tick;
        if load == Load::Spike { load.length().max((needed + 239) / 240 * 240).min(24 * 3600) } else { load.length() }
    }

    pub fn run(&self, length: i64, metric_at: impl Fn(i64) -> f64) -> Vec<Sample> {
        let mut replicas = if self.can_wake || !self.sees_load { self.minimum } else { self.minimum.max(1) };
        let (mut last_active, mut demands) = (0, std::collections::VecDeque::new());
        let mut step = |second: i64| {
            let metric = metric_at(second);
            let demand = ((metric / self.target).ceil() as i64).clamp(self.minimum.max(1), self.maximum);
            demands.push_back((second, demand));
            while demands.front().is_some_and(|(at, _)| second - at >= STABILISATION) {
                demands.pop_front();
            }
            let is_active = metric > self.activation;
            if is_active {
                last_active = second;
            }
            replicas = match replicas {
                running if !self.sees_load => running,
                0 => i64::from(is_active),
                _ if self.minimum == 0 && self.can_wake && !is_active && second - last_active >= self.cooldown => 0,
                running if demand > running => demand.min((running * 2).max(4)),
                running => running.min(demands.iter().map(|(_, demand)| *demand).max().unwrap_or(demand)),
            };
            Sample { second, metric, replicas }
        };
        (0..=length).step_by(self.tick as usize).map(&mut step).collect()
    }

    /// A replica is idle only while the app stands at its minimum without any load.
    pub fn cost_in_words(&self, load: Load, samples: &[Sample], price: ReplicaPrice) -> String {
        let rate = |sample: &Sample| {
            let is_idle = sample.replicas <= self.minimum && sample.metric == 0.0;
            sample.replicas as f64 * if is_idle { price.idle } else { price.active }
        };
        let average = samples.iter().map(rate).sum::<f64>() / samples.len().max(1) as f64;
        let (monthly, how) = match load {
            Load::Steady => (samples.last().map_or(0.0, rate), "Under this load all month"),
            Load::WorkingDay => (average, "With such a day every day"),
            Load::Spike => {
                let share = (self.length_for(load) as f64 / 3600.0).min(1.0);
                (average * share + samples.last().map_or(0.0, rate) * (1.0 - share), "With such a spike every hour")
            }
        };
        format!("{how}, it costs {} a month, before the free grant.", dollars(monthly))
    }

    pub fn in_words(&self, load: Load, samples: &[Sample]) -> String {
        let Some(top) = samples.iter().rev().max_by_key(|sample| sample.replicas) else { return String::new() };
        let replicas = count(top.replicas as usize, "replica");
        if !self.sees_load {
            return format!("With no ingress and no rule, nothing tells it of the load. It stays at {replicas}.");
        } else if top.replicas == 0 && samples.iter().any(|sample| sample.metric > 0.0) {
            return format!(
                "It never starts, because the load stays at or under the activation value of {}.",
                self.activation
            );
        } else if top.replicas == 0 {
            return "It never starts, because no decision sees any load.".to_owned();
        }
        let needed = samples.iter().map(|sample| (sample.metric / self.target).ceil() as i64).max().unwrap_or(0);
        let mut words = match top.second - load.start() {
            _ if top.replicas <= self.minimum => format!("It stays at {replicas}."),
            ..=0 => format!("It reaches {replicas} as soon as the load begins."),
            seconds => format!("It reaches {replicas} {} after the load begins.", duration(seconds)),
        };
        if needed > self.maximum {
            words += &format!(" The load asks for {needed}, so the ceiling of {} holds it back.", self.maximum);
        }
        let load_end = samples.iter().rposition(|sample| sample.metric > 0.0).filter(|end| end + 1 < samples.len());
        if let Some(after) = load_end.map(|end| &samples[end..]) {
            let zero = after.iter().find(|sample| sample.replicas == 0).map(|zero| zero.second - after[0].second);
            words += &match zero.or((self.minimum == 0 && self.can_wake).then_some(self.cooldown)) {
                Some(seconds) => format!(
                    " It is at zero {} after the load ends, and the next arrival waits for a cold start.",
                    duration(seconds)
                ),
                None => format!(" Afterwards it keeps {}.", count(after[after.len() - 1].replicas as usize, "replica")),
            };
        }
        words
    }
}

/// KEDA names it after the scaler's target, as in `activationMessageCount`.
fn activation_of(rule: &At<ScaleRule>) -> Option<f64> {
    let metadata = rule.custom().metadata().values();
    parse_decimal(&metadata.iter().find(|entry| entry.key().starts_with("activation"))?.get()?)
}
