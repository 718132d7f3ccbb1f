//! Ready-made traffic splits.

use super::{EditOutcome, stage_values, yaml};
use crate::document::{Node, Path};
use crate::schema::{App, At, List, Traffic};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Preset {
    Latest,
    Canary,
    BlueGreen,
}

impl Preset {
    pub const ALL: [Self; 3] = [Self::Latest, Self::Canary, Self::BlueGreen];

    pub fn title(self) -> &'static str {
        match self {
            Self::Latest => "Latest gets all",
            Self::Canary => "Canary",
            Self::BlueGreen => "Blue/green",
        }
    }

    /// Any split counts as a canary. All traffic on one named revision is none of these.
    pub fn of(app: &At<App>) -> Option<Self> {
        match &app.ingress().traffic().items()[..] {
            _ if app.blue_green().is_on() => Some(Self::BlueGreen),
            [only] if !only.latest_revision().is_on() => None,
            [] | [_] => Some(Self::Latest),
            _ => Some(Self::Canary),
        }
    }

    /// The fields that the presets set or remove.
    pub(super) fn fields(app: &At<App>) -> Vec<Path> {
        let (mode, suffix) = (app.configuration().active_revisions_mode(), app.template().revision_suffix());
        [&app.ingress().traffic().path, &mode.path, &app.blue_green().path, &suffix.path].map(Path::clone).to_vec()
    }

    pub(super) fn apply(self, outcome: &mut EditOutcome, app: &At<App>) {
        if Self::of(app) == Some(self) {
            return;
        }
        let (traffic, mode) = (app.ingress().traffic(), app.configuration().active_revisions_mode());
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

pub(super) fn weigh(outcome: &mut EditOutcome, traffic: &At<List<Traffic>>, weights: &[i64]) {
    let fields: Vec<_> = traffic.items().iter().map(|entry| entry.weight()).collect();
    let values: Vec<_> = fields.iter().zip(weights).map(|(field, weight)| (&**field, weight.to_string())).collect();
    stage_values::set_together(outcome, &values);
}
