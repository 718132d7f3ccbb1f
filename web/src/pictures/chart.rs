//! Replicas over time, under a load that the user chooses.

use stowplan_core::cost::ReplicaPrice;
use stowplan_core::simulate::scale::{Load, Sample, Scaling};
use stowplan_core::words::duration;
use yew::prelude::*;

use super::{block, canvas, caption, number_box, rule};
use crate::widgets::{Choice, div, labelled, prose, select};

const LOADS: [(&str, Load); 3] = [("Spike", Load::Spike), ("Steady", Load::Steady), ("Working day", Load::WorkingDay)];
const TOP: i64 = 20;
const HEIGHT: i64 = 120;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// Each rule that can be simulated, with its name.
    pub rules: Vec<(String, Scaling)>,
    pub price: Option<ReplicaPrice>,
}

/// What the user supposes, by the labels of the controls.
#[derive(Default)]
pub struct Chart {
    rule: String,
    load: String,
    peak: Option<String>,
}

pub enum Message {
    Rule(String),
    Load(String),
    Peak(String),
}

impl Component for Chart {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Rule(name) => (self.rule, self.peak) = (name, None),
            Message::Load(name) => self.load = name,
            Message::Peak(peak) => self.peak = Some(peak),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (rules, link) = (&context.props().rules, context.link());
        let Some((name, scaling)) = rules.iter().find(|(name, _)| *name == self.rule).or(rules.first()) else {
            return div(
                "picture",
                [prose("help", "The chart needs a rule that follows a load, with numbers that are valid and known.")],
            );
        };
        let (load_name, load) = LOADS.into_iter().find(|(name, _)| *name == self.load).unwrap_or(LOADS[0]);
        let peak = self
            .peak
            .clone()
            .unwrap_or_else(|| ((scaling.target * scaling.maximum as f64 * 0.8).ceil() as i64).to_string());
        let mut controls = vec![
            labelled(
                "Load",
                select(load_name, LOADS.map(|(name, _)| Choice::plain(name)).to_vec(), link.callback(Message::Load))
                    .view(),
            ),
            labelled(&format!("Peak, in {}", scaling.unit), number_box(&peak, link.callback(Message::Peak))),
        ];
        let names = rules.iter().map(|(name, _)| Choice::plain(name)).collect();
        controls.push(if rules.len() > 1 {
            labelled("Rule", select(name, names, link.callback(Message::Rule)).view())
        } else {
            Html::default()
        });
        let answer = match peak.trim().parse::<u32>() {
            Err(_) => prose("help", "Give the peak as a whole number."),
            Ok(peak) => {
                let samples = scaling.run(scaling.length_for(load), |second| load.share(second) * f64::from(peak));
                let assumed = format!(
                    "Bars are replicas, and the dashed line is what the load asks for. It assumes this rule alone, a \
                     decision every {}, and replicas that start at once.",
                    duration(scaling.tick)
                );
                let cost = context.props().price.map(|price| scaling.cost_in_words(load, &samples, price));
                Html::from_iter([
                    draw(scaling, &samples, scaling.length_for(load)),
                    prose("verdict", &scaling.in_words(load, &samples)),
                    cost.map(|words| prose("price", &words)).unwrap_or_default(),
                    prose("help", &assumed),
                ])
            }
        };
        div("picture", [div("suppose", controls), answer])
    }
}

fn draw(scaling: &Scaling, samples: &[Sample], length: i64) -> Html {
    let demand = |sample: &Sample| (sample.metric / scaling.target).ceil() as i64;
    let highest = samples.iter().map(demand).max().unwrap_or(0).clamp(scaling.maximum, scaling.maximum * 2);
    let y = |replicas: i64| TOP + HEIGHT - replicas.min(highest) * HEIGHT / highest;
    let x = |second: i64| second as f64 / length as f64;
    let span = |run: &[Sample]| (x(run[0].second), x(run[run.len() - 1].second + scaling.tick));
    let mut parts = Vec::new();
    for run in samples.chunk_by(|a, b| a.replicas == b.replicas) {
        let ((from, to), top) = (span(run), y(run[0].replicas));
        parts.push(block("replicas", from, to, top, y(0) - top));
    }
    let mut level = y(0);
    for run in samples.chunk_by(|a, b| demand(a) == demand(b)) {
        let ((from, to), top) = (span(run), y(demand(&run[0])));
        parts.extend([rule("demand", (from, level), (from, top)), rule("demand", (from, top), (to, top))]);
        level = top;
    }
    let ceiling = y(scaling.maximum);
    parts.extend([rule("axis", (0.0, y(0)), (1.0, y(0))), rule("ceiling", (0.0, ceiling), (1.0, ceiling))]);
    parts.push(caption("tick", 1.0, ceiling - 6, &format!("ceiling: {}", scaling.maximum)));
    parts.extend(
        (0..=4).map(|quarter| caption("tick", quarter as f64 / 4.0, y(0) + 15, &duration(length * quarter / 4))),
    );
    canvas(y(0) + 20, "Replicas over time", parts)
}
