//! The frame of the designer, and its panes.

mod editor;
pub mod findings;
mod header;
mod outline;
mod output;

use yew::prelude::*;

use crate::action::{Action, Pane};
use crate::dialogs::{self, Dialog};
use crate::state::DEFINITION_FILE;
use crate::ui::Ui;
use crate::widgets::{Icon, div, prose};

pub fn designer(ui: &Ui) -> Html {
    let state = ui.state;
    let theme = state.settings.theme.clone().or(state.theme.map(String::from));
    if let Some(fault) = &state.settings.fault {
        let message = format!("The designer's settings are faulty, so it stays closed. {fault}");
        return html! { <div class="designer" data-theme={theme}>{ banner(&message, Html::default()) }</div> };
    }
    let pane = match state.pane {
        Pane::Outline => "panes show-outline",
        Pane::Form => "panes show-form",
        Pane::Output => "panes show-output",
        Pane::Findings => "panes show-findings",
    };
    let panes = div(pane, [outline::view(ui), editor::view(ui), output::view(ui), findings::pane(ui)]);
    html! {
        <div class="designer" data-theme={theme} tabindex="-1" onkeydown={shortcuts(ui)} ondragenter={on_files_dragged(ui)}>
            <div class="workspace" inert={state.dialog.is_some()}>
                { header::view(ui) }
                { warnings(ui) }
                { panes }
                { switcher(ui) }
            </div>
            { dialogs::view(ui) }
            <div class="toast" role="status">{ state.toast.as_deref().map(|it| prose("", it)).unwrap_or_default() }</div>
        </div>
    }
}

fn banner(message: &str, button: Html) -> Html {
    html! { <div class="banner" role="alert">{ Icon::WARNING.view() }{ prose("", message) }{ button }</div> }
}

fn warnings(ui: &Ui) -> Html {
    let dismiss = || ui.button("Dismiss", Action::Dismiss).only_icon(Icon::CLOSE).view();
    let draft = (ui.state.has_broken_draft() && ui.state.file != DEFINITION_FILE).then(|| {
        let show = ui.button("Show the text", Action::ShowFile(DEFINITION_FILE.to_owned()));
        banner("Your text of stowplan.yaml has a syntax error, so the forms do not have its last changes.", show.view())
    });
    Html::from_iter([
        ui.state.warning.as_deref().map(|it| banner(it, dismiss())).unwrap_or_default(),
        draft.unwrap_or_default(),
    ])
}

fn switcher(ui: &Ui) -> Html {
    let button = |(label, pane): (&'static str, Pane)| {
        let badge = if pane == Pane::Findings { findings::badge(ui.findings()) } else { Html::default() };
        ui.button(label, Action::ShowPane(pane)).class("tab").current(ui.state.pane == pane).badge(badge).view()
    };
    let panes =
        [("Outline", Pane::Outline), ("Form", Pane::Form), ("Code", Pane::Output), ("Findings", Pane::Findings)];
    html! { <nav class="switcher" aria-label="Panes">{ for panes.map(button) }</nav> }
}

/// They work only while the focus is in the designer, so the host's own are left alone.
fn shortcuts(ui: &Ui) -> Callback<KeyboardEvent> {
    let (send, has_dialog) = (ui.send.clone(), ui.state.dialog.is_some());
    Callback::from(move |event: KeyboardEvent| {
        let is_command = (event.ctrl_key() || event.meta_key()) && !event.alt_key();
        let action = match event.key().as_str() {
            "Escape" if has_dialog => Action::CloseDialog,
            _ if has_dialog || !is_command => return,
            "k" => Dialog::Jump.into(),
            "z" | "Z" if event.shift_key() => Action::Redo,
            "z" | "Z" => Action::Undo,
            "y" => Action::Redo,
            _ => return,
        };
        event.prevent_default();
        event.stop_propagation();
        send.emit(action);
    })
}

/// Dragging files over the designer opens the dialog that takes them.
fn on_files_dragged(ui: &Ui) -> Callback<DragEvent> {
    let (send, is_ready) = (ui.send.clone(), ui.can_edit() && ui.state.dialog.is_none());
    Callback::from(move |event: DragEvent| {
        if is_ready && event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            send.emit(Dialog::Import.into());
        }
    })
}
