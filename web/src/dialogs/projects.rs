//! Dialogs that start or open something.

use stowplan_core::document::{Node, Path};
use stowplan_core::editing::starters::BLUEPRINTS;
use stowplan_core::editing::{Change, gallery};
use stowplan_core::services;
use stowplan_core::words::count;
use yew::prelude::*;

use crate::action::{Action, Command, Destination};
use crate::storage::Saved;
use crate::ui::Ui;
use crate::version::{self, DEFINITION_FILE};
use crate::web_storage;
use crate::widgets::{Icon, div, prose, tile};

pub fn gallery(ui: &Ui) -> Html {
    let starters = gallery::starters(ui.state.settings.policy.as_ref()).into_iter();
    div(
        "tiles",
        starters
            .map(|it| tile(&it.title, &it.description, ui.on(Action::Open(Destination::Chosen(it.document)))))
            .collect::<Vec<_>>(),
    )
}

pub fn blueprints(ui: &Ui, list: &str) -> Html {
    let offered = BLUEPRINTS.iter().filter(|blueprint| blueprint.list == list);
    div(
        "stack",
        offered.map(|it| tile(it.title, it.description, ui.on(Change::AddWorkload(it).into()))).collect::<Vec<_>>(),
    )
}

pub fn service_types(ui: &Ui, user: Option<&Path>) -> Html {
    let offered = services::all().filter(|(name, _)| ui.policy().is_none_or(|policy| policy.allows_service(name)));
    let add = |name| ui.on(Change::AddService(name, user.cloned()).into());
    div("tiles", offered.map(|(name, declared)| tile(declared.title, declared.summary, add(name))).collect::<Vec<_>>())
}

pub fn saved(ui: &Ui) -> Html {
    let Some(store) = &ui.state.store else { return Html::default() };
    let rows = store.project_ids().into_iter().filter_map(|id| Some(row(ui, &store.read(&id)?, id)));
    Html::from_iter([
        div("stack", rows.collect::<Vec<_>>()),
        prose("help", "They are saved as you type, in this browser alone, and without the values of secrets."),
    ])
}

fn row(ui: &Ui, saved: &Saved, id: String) -> Html {
    let read = version::read(&saved.yaml);
    let name = read.as_ref().ok().and_then(|document| document.get("name")?.scalar()).unwrap_or("Unnamed");
    let open = match &read {
        Ok(document) => {
            let description = describe(document, &id, id == ui.state.project.id);
            tile(name, &description, ui.on(Action::Open(Destination::Saved(id.clone()))))
        }
        Err(error) => prose("unreadable", &format!("A project that cannot be opened. {}", version::cause_of(error))),
    };
    let download = Command::Download { name: DEFINITION_FILE, text: saved.text().to_owned() };
    let mut buttons = vec![ui.button(format!("Download {name}"), download).only_icon(Icon::DOWNLOAD).view()];
    if !ui.is_read_only() {
        buttons.push(ui.button(format!("Delete {name}"), Action::DeleteSaved(id)).only_icon(Icon::TRASH).view());
    }
    div("saved", [open, div("buttons", buttons)])
}

pub fn unsaved(ui: &Ui, destination: &Destination) -> Html {
    const QUESTION: &str = "This browser's storage is full or blocked, so opening another project loses your changes \
                            to this one. Save them as a file first?";
    let buttons = [
        ui.button("Stay here", Action::CloseDialog).view(),
        ui.button("Open it anyway", Action::OpenAnyway(destination.clone())).view(),
        ui.button("Save as a file", Command::SaveDefinition).class("primary-button").view(),
    ];
    Html::from_iter([prose("", QUESTION), div("dialog-buttons", buttons)])
}

fn describe(document: &Node, id: &str, is_open: bool) -> String {
    let size = |list, noun| count(document.get(list).map_or(0, |list| list.entries().len()), noun);
    let started = web_storage::start_of(id).map(|date| format!(" · started {date}")).unwrap_or_default();
    format!("{}, {}{started}{}", size("apps", "app"), size("jobs", "job"), if is_open { " · open now" } else { "" })
}
