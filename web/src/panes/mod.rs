//! The frame of the designer, and its panes.

mod editor;
mod header;
mod outline;
mod output;
mod text_editor;

use yew::prelude::*;

use crate::action::{Action, Command, Dialog, ImportStep, Pane};
use crate::kept::Region;
use crate::ui::Ui;
use crate::version::DEFINITION_FILE;
use crate::widgets::{Icon, div, prose};
use crate::{dialogs, findings};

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
    let outline = ui.until_pause(Region::Outline, &|| outline::view(ui));
    let panes = div(pane, [outline, editor::view(ui), output::view(ui), findings::pane(ui)]);
    html! {
        <div
            class="designer"
            data-theme={theme}
            tabindex="-1"
            onkeydown={shortcuts(ui)}
            ondragenter={on_files_dragged(ui)}
            ondragover={on_files_dragged(ui)}
            ondrop={on_files_dropped(ui)}
        >
            <div class="workspace" inert={state.dialog.is_some()}>
                { header::view(ui) }
                { warnings(ui) }
                { panes }
                { switcher(ui) }
            </div>
            { dialogs::view(ui) }
            <div class="toast" role="status">{ toast(ui) }</div>
        </div>
    }
}

fn toast(ui: &Ui) -> Html {
    let Some(toast) = &ui.state.toast else { return Html::default() };
    let undo = if toast.offers_undo { ui.button("Undo that", Action::Undo).view() } else { Html::default() };
    div("toast-body", [prose("", &toast.text), undo])
}

fn banner(message: &str, button: Html) -> Html {
    html! { <div class="banner" role="alert">{ Icon::WARNING.view() }{ prose("", message) }{ button }</div> }
}

fn warnings(ui: &Ui) -> Html {
    let dismiss = || ui.button("Dismiss", Action::Dismiss).only_icon(Icon::CLOSE).view();
    let draft = ui.state.now().syntax_error().filter(|_| ui.state.file != DEFINITION_FILE).map(|error| {
        let show = ui.button("Show the text", Action::GoToLine(error.line.max(1)));
        banner(
            "Your text of stowplan.yaml has a syntax error. The forms and exports wait until it is mended.",
            show.view(),
        )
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

fn holds_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

/// Dragging files over the designer opens the dialog that takes them.
fn on_files_dragged(ui: &Ui) -> Callback<DragEvent> {
    let (send, is_read_only, has_dialog) = (ui.send.clone(), ui.is_read_only(), ui.state.dialog.is_some());
    Callback::from(move |event: DragEvent| {
        if holds_files(&event) && !is_read_only {
            event.prevent_default();
            if !has_dialog {
                send.emit(Dialog::Import.into());
            }
        }
    })
}

fn on_files_dropped(ui: &Ui) -> Callback<DragEvent> {
    let (send, host, is_read_only) = (ui.send.clone(), ui.host.clone(), ui.is_read_only());
    Callback::from(move |event: DragEvent| {
        if holds_files(&event) && !is_read_only {
            event.prevent_default();
            // The browser lets a drop be read only while its event lasts.
            send.emit(Command::Import(ImportStep::Read(host.read_files(&event.data_transfer().into()))).into());
        }
    })
}
