//! The monthly estimate, item by item.

use stowplan_core::cost::dollars;
use stowplan_core::{CostItem, Monthly};
use yew::prelude::*;

use crate::action::Action;
use crate::ui::Ui;
use crate::widgets::{div, prose, tag, text};

pub fn view(ui: &Ui) -> Html {
    let cost = &ui.analysis.cost;
    let stage = cost.stage.as_ref().map_or(String::new(), |stage| format!(" in the stage {stage}"));
    let head = ["Part", "Idle", "Active", "Ceiling"].map(|title| tag("th", "", [text(title)]));
    let rows: Vec<_> = cost.items.iter().map(|item| row(what(ui, item), item.monthly)).collect();
    let table = tag(
        "table",
        "costs",
        [
            tag("thead", "", [tag("tr", "", head)]),
            tag("tbody", "", rows),
            tag("tfoot", "", [row(text("Total"), cost.monthly)]),
        ],
    );
    let mut parts = vec![prose("verdict", &format!("A month{stage} costs {}.", cost.monthly.in_words())), table];
    for (title, sentences) in [("Not priced", &cost.not_priced), ("Assumptions", &cost.assumptions)] {
        if !sentences.is_empty() {
            parts.push(tag("h2", "", [text(title)]));
            parts.extend(sentences.iter().map(|sentence| prose("help", sentence)));
        }
    }
    div("stack", parts)
}

fn what(ui: &Ui, item: &CostItem) -> Html {
    let description = prose("help", &item.description);
    if item.path.parent().is_none() {
        return description;
    }
    let setting = item.settings.first().unwrap_or(&item.path);
    let part = ui.button(item.path.to_string(), Action::Go(setting.clone())).class("change");
    Html::from_iter([part.view(), description])
}

fn row(what: Html, monthly: Monthly) -> Html {
    let amounts = monthly.amounts().map(|amount| tag("td", "", [text(&dollars(amount))]));
    tag("tr", "", [tag("td", "", [what])].into_iter().chain(amounts).collect::<Vec<_>>())
}
