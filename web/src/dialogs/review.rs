//! What deploying the definition would do to the version with which it is compared.

use stowplan_core::document::Node;
use stowplan_core::words::series;
use stowplan_core::{Change, Definition, Effect, secrets};
use yew::prelude::*;

use crate::action::Action;
use crate::ui::Ui;
use crate::widgets::{div, prose, tag, text};

pub fn view(ui: &Ui) -> Html {
    let (now, target) = (ui.state.now(), ui.state.target);
    if now.syntax_error().is_some() {
        return prose("objection", "The text of stowplan.yaml cannot be read, so nothing can be compared.");
    }
    let baseline = now.baseline_document();
    // A saved version holds no secret values, and the comparison must be the same after a reload.
    let saved = |document: &Node| Definition { document: secrets::redact(document) };
    let mut diff = match saved(&baseline).diff(&saved(&now.document), target, ui.state.stage.as_deref()) {
        Ok(diff) => diff,
        Err(message) => return prose("objection", &message),
    };
    if saved(&now.document).document != now.document {
        diff.not_compared.push("The secret values that you typed, which are not saved or exported.".to_owned());
    }
    let scope = ui.state.stage.as_ref().map_or(String::new(), |stage| format!(" in the stage {stage}"));
    let mut parts = vec![prose(
        "help",
        &format!("{}{scope}, compared with the version that you opened or last marked as reviewed.", target.title()),
    )];
    if !diff.is_complete {
        parts.push(prose("objection", "Part of the definition has errors, so changes may be missing."));
    } else if diff.changes.is_empty() {
        parts.push(prose("empty", "Nothing that is deployed has changed."));
    }
    for changes in diff.across_stages().chunk_by(|(a, _), (b, _)| a.effect == b.effect) {
        let effect = changes[0].0.effect;
        let class = match effect {
            Effect::Destroy | Effect::Replace => "effect error",
            Effect::Orphan | Effect::Restart => "effect warning",
            _ => "effect",
        };
        parts.push(group(
            class,
            effect.in_words(target),
            changes.iter().map(|(it, stages)| item(ui, it, stages)).collect(),
        ));
    }
    if !diff.cost.is_empty() && ui.shows_cost() {
        let items = diff.cost.iter().map(|change| tag("li", "", [prose("", &change.in_words())]));
        parts.push(group("effect", "Cost, at list prices", items.collect()));
    }
    if !diff.not_compared.is_empty() {
        let items = diff.not_compared.iter().map(|sentence| tag("li", "", [prose("help", sentence)]));
        parts.push(group("effect", "Not compared", items.collect()));
    }
    if baseline != saved(&now.document).document {
        parts.push(div(
            "dialog-buttons",
            [ui.button("Compare with this version from now on", Action::MarkReviewed).view()],
        ));
    }
    parts.into_iter().collect()
}

fn group(class: &'static str, title: &str, items: Vec<Html>) -> Html {
    div(class, [tag("h2", "", [text(title)]), tag("ul", "", items)])
}

fn item(ui: &Ui, change: &Change, stages: &[&str]) -> Html {
    let from = change.from.as_ref().map_or(String::new(), |from| format!(", from {from}"));
    let stages = if stages.is_empty() { String::new() } else { format!(" (in {})", series(stages, "and")) };
    let mut lines = vec![tag("p", "changed-address", [text(&format!("{}{from}{stages}", change.address))])];
    lines.extend(change.details.iter().map(|detail| tag("p", "change", [text(detail)])));
    let mut causes = vec![text("Because of")];
    for cause in &change.causes {
        causes.push(ui.button(cause.to_string(), Action::Go(cause.clone())).class("change").view());
    }
    lines.push(div("causes", causes));
    lines.extend(change.advice.iter().map(|advice| prose("advice", advice)));
    tag("li", "", lines)
}
