//! What deploying the definition would do to the version that was opened.

use stowplan_core::simulate::changes::{self, Change, Effect};
use yew::prelude::*;

use crate::action::Action;
use crate::ui::Ui;
use crate::widgets::{div, prose, tag, text};

pub fn view(ui: &Ui) -> Html {
    let now = &ui.state.history.now;
    let changes = changes::between(&now.baseline, &now.document);
    if changes.is_empty() {
        return prose("empty", "Nothing that is deployed has changed since this project was opened.");
    }
    let group = |group: &[Change]| {
        let line = |change: &Change| {
            tag("li", "", [ui.button(change.to_string(), Action::Go(change.path.clone())).class("change").view()])
        };
        let class = match group[0].effect {
            Effect::Destroyed | Effect::Replaced => "effect error",
            Effect::Abandoned | Effect::Restart | Effect::NeedsRestart => "effect warning",
            _ => "effect",
        };
        div(
            class,
            [
                tag("h2", "", [text(group[0].effect.in_words())]),
                tag("ul", "", group.iter().map(line).collect::<Vec<_>>()),
            ],
        )
    };
    Html::from_iter([
        prose("help", "Compared with the version that was last opened, supposing that it is what runs."),
        changes.chunk_by(|a, b| a.effect == b.effect).map(group).collect(),
        div("dialog-buttons", [ui.button("Compare with this version from now on", Action::MarkReviewed).view()]),
    ])
}
