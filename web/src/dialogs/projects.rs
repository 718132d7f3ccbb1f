//! Dialogs that start or open something.

use stowplan_core::document::Node;
use stowplan_core::editing::Change;
use stowplan_core::editing::gallery;
use stowplan_core::editing::starters::BLUEPRINTS;
use stowplan_core::words::count;
use yew::prelude::*;

use crate::action::{Action, Command};
use crate::state::DEFINITION_FILE;
use crate::storage;
use crate::ui::Ui;
use crate::widgets::{Icon, div, prose, tile};

pub fn gallery(ui: &Ui) -> Html {
    let starters = gallery::starters(ui.policy()).into_iter();
    div(
        "tiles",
        starters.map(|it| tile(&it.title, &it.description, ui.on(Action::Open(it.document)))).collect::<Vec<_>>(),
    )
}

pub fn blueprints(ui: &Ui, list: &str) -> Html {
    let offered = BLUEPRINTS.iter().filter(|blueprint| blueprint.list == list);
    div(
        "stack",
        offered.map(|it| tile(it.title, it.description, ui.on(Change::AddWorkload(it).into()))).collect::<Vec<_>>(),
    )
}

pub fn saved(ui: &Ui) -> Html {
    let row = |(id, text): (String, String)| {
        let read = storage::read(&text);
        let name = read.as_ref().ok().and_then(|document| document.get("name")?.scalar()).unwrap_or("Unnamed");
        let download = Command::Download { name: DEFINITION_FILE, text };
        let (open, delete) = match &read {
            Ok(document) => {
                let description = describe(document, &id, id == ui.state.history.now.project);
                (tile(name, &description, ui.on(Command::OpenSaved(id.clone()).into())), "Delete")
            }
            Err(cause) => {
                (prose("unreadable", &format!("A project that cannot be opened. {cause}")), "Delete for good")
            }
        };
        let buttons = [
            ui.button(format!("Download {name}"), download).only_icon(Icon::DOWNLOAD).view(),
            ui.button(format!("{delete} {name}"), Command::DeleteSaved(id)).only_icon(Icon::TRASH).view(),
        ];
        div("saved", [open, div("buttons", buttons)])
    };
    let rows: Vec<_> = ui.store.map(|store| store.projects()).unwrap_or_default().into_iter().map(row).collect();
    Html::from_iter([
        div("stack", rows),
        prose("help", "They are saved as you type, in this browser alone, and without secret values."),
    ])
}

fn describe(document: &Node, id: &str, is_open: bool) -> String {
    let size = |list, noun| count(document.get(list).map_or(0, |list| list.entries().len()), noun);
    let started = storage::start_of(id).map(|date| format!(" · started {date}")).unwrap_or_default();
    format!("{}, {}{started}{}", size("apps", "app"), size("jobs", "job"), if is_open { " · open now" } else { "" })
}
