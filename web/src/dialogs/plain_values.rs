//! The values that will be kept as plain text, each with a box that makes it a secret.

use yew::prelude::*;

use crate::widgets::{checkbox, div, prose, tag, text};

const MAX_SHOWN_CHARACTERS: usize = 80;

pub struct Row<'r> {
    pub label: &'r str,
    pub value: &'r str,
    pub is_marked: bool,
    pub ontoggle: Callback<Event>,
}

pub fn view(rows: Vec<Row>) -> Html {
    if rows.is_empty() {
        return Html::default();
    }
    let row = |row: Row| {
        let value: String = row.value.chars().take(MAX_SHOWN_CHARACTERS).collect();
        let value = if row.is_marked { "a secret, given at deployment" } else { &value };
        let label = Html::from_iter([tag("span", "", [text(row.label)]), tag("code", "", [text(value)])]);
        checkbox(label, row.is_marked, row.ontoggle)
    };
    html! {
        <div class="stack" role="group" aria-label="Kept as plain text">
            { prose("help", "These variables are kept as plain text, in every file and link. Tick any that is a \
                             secret.") }
            { div("plain-values", rows.into_iter().map(row).collect::<Vec<_>>()) }
        </div>
    }
}
