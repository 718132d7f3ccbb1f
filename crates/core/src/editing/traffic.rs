//! Ready-made traffic splits.

use crate::document::Node;
use crate::schema::{App, At, List, Traffic};

use super::{Outcome, yaml};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Preset {
    Latest,
    Canary,
    BlueGreen,
}

impl Preset {
    pub(super) fn apply(self, outcome: &mut Outcome, app: &At<App>) {
        let (traffic, mode) = (app.ingress().traffic(), app.configuration().active_revisions_mode());
        // Any split of the user's own counts as a canary.
        if self == Self::Canary && traffic.items().len() > 1 && !app.blue_green().is_on() {
            return;
        }
        outcome.document.apply(&[traffic.remove(), mode.remove(), app.blue_green().remove()]);
        match self {
            Self::Latest => {}
            Self::BlueGreen => {
                outcome.document.apply(&[app.template().revision_suffix().remove(), app.blue_green().set(true)]);
            }
            Self::Canary => {
                let input = yaml("description: Suffix of the revision that keeps most of the traffic.");
                let hint = format!("{} stable revision", app.key());
                let key = crate::inputs::input_key(&hint);
                let suffix = match app.project().inputs().contains(&key) {
                    true => crate::reference::Part::Input(&key).to_string(),
                    false => outcome.add_input(&hint, input),
                };
                let name = app.base().name().raw().map_or_else(|| app.base().default_name(), String::from);
                let mut stable = yaml("{ revisionName: '', weight: 90, label: stable }");
                *stable.entry("revisionName") = Node::text(format!("{name}--{suffix}"));
                let split = Node::list([stable, yaml("{ latestRevision: true, weight: 10, label: canary }")]);
                outcome.document.apply(&[mode.replace(Node::text("Multiple")), traffic.replace(split)]);
            }
        }
    }
}

/// A weight that comes from an input changes that input's value in the stage.
pub(super) fn weigh(outcome: &mut Outcome, traffic: &At<List<Traffic>>, weights: &[i64]) {
    for (entry, weight) in traffic.items().iter().zip(weights) {
        outcome.edit(entry.weight().set(weight));
    }
}
