//! What every view function is given.

use stowplan_core::document::Path;
use stowplan_core::schema::{At, Project};
use stowplan_core::{Finding, Policy};
use yew::prelude::*;

use crate::action::Action;
use crate::analysis::Analysis;
use crate::host::Host;
use crate::importing::Importing;
use crate::kept::{KeptDrawings, Region};
use crate::pages::COST;
use crate::state::State;
use crate::widgets::Button;

pub struct Ui<'a> {
    pub state: &'a State,
    pub analysis: &'a Analysis,
    /// The definition in the chosen stage.
    pub project: At<'a, Project>,
    pub kept: &'a KeptDrawings,
    pub importing: &'a Importing,
    pub host: &'a Host,
    pub send: &'a Callback<Action>,
}

impl<'a> Ui<'a> {
    /// A callback that sends `action`, whatever it is called with.
    pub fn on<Event: 'static>(&self, action: Action) -> Callback<Event> {
        self.send.reform(move |_| action.clone())
    }

    pub fn button(&self, label: impl Into<AttrValue>, action: impl Into<Action>) -> Button {
        Button::new(label.into(), self.on(action.into()))
    }

    /// Draws a region that need not follow each keystroke.
    pub fn until_pause(&self, region: Region, draw: &dyn Fn() -> Html) -> Html {
        self.kept.draw(region, self.state.typing.is_some(), draw)
    }

    pub fn policy(&self) -> Option<&'a Policy> {
        self.state.settings.policy.as_deref()
    }

    pub fn can_edit(&self) -> bool {
        self.state.can_use_forms()
    }

    pub fn is_read_only(&self) -> bool {
        self.state.settings.is_read_only
    }

    pub fn shows_cost(&self) -> bool {
        self.state.sections(&Path::root()).contains(&&COST)
    }

    /// The findings that hold in the chosen stage.
    pub fn findings(&self) -> impl Iterator<Item = &'a Finding> + use<'a> {
        let stage = self.state.stage.as_ref();
        let holds = move |it: &&Finding| it.stages.is_empty() || stage.is_none_or(|stage| it.stages.contains(stage));
        self.analysis.findings.iter().filter(holds)
    }
}
