//! The bar at the top.

use stowplan_core::cost::dollars;
use stowplan_core::document::Path;
use yew::prelude::*;

use crate::action::{Action, Command, Dialog};
use crate::pages::{COST, Page};
use crate::ui::Ui;
use crate::widgets::{Button, Choice, Icon, div, labelled, select, tag, text};

pub fn view(ui: &Ui) -> Html {
    let (state, settings) = (ui.state, &ui.state.settings);
    let tool = |is_offered: bool, label: &'static str, icon, action: Action| {
        if is_offered { ui.button(label, action).icon(icon).class("tool").view() } else { Html::default() }
    };
    let step = |label: &'static str, icon, action: Action, is_possible: bool| {
        if ui.is_read_only() {
            Html::default()
        } else {
            ui.button(label, action).only_icon(icon).disabled(!is_possible).repeats().view()
        }
    };
    let brand = tag("span", "brand", [Icon::LOGO.view(), tag("span", "label", [text("Stowplan")])]);
    let project = [
        tool(state.store.is_some(), "Projects", Icon::FOLDER, Dialog::Projects.into()),
        tool(!ui.is_read_only(), "New", Icon::ADD, Dialog::Gallery.into()),
        tool(!ui.is_read_only(), "Open or import", Icon::IMPORT, Dialog::Import.into()),
        tool(true, "Save YAML", Icon::SAVE, Command::SaveDefinition.into()),
        tool(settings.can_share, "Share", Icon::LINK, Command::Share.into()),
        tool(!ui.is_read_only(), "Review changes", Icon::REVIEW, Dialog::Review.into()),
    ];
    let view = [
        step("Undo", Icon::UNDO, Action::Undo, state.can_undo()),
        step("Redo", Icon::REDO, Action::Redo, state.project.history.can_redo()),
        ui.button("Jump to a field (Ctrl+K)", Dialog::Jump).only_icon(Icon::SEARCH).view(),
        if settings.theme.is_none() { theme_switch(ui) } else { Html::default() },
    ];
    let export = ui.button(settings.export_label.clone().unwrap_or("Download zip".to_owned()), Command::Export);
    let export = if settings.export_label.is_none() { export.icon(Icon::DOWNLOAD) } else { export };
    tag(
        "header",
        "bar",
        [
            brand,
            div("buttons tools", project),
            cost(ui),
            stage(ui),
            div("buttons", view),
            export.class("primary-button").view(),
        ],
    )
}

fn cost(ui: &Ui) -> Html {
    if !ui.shows_cost() {
        return Html::default();
    }
    let start = if ui.analysis.cost.without_price.is_empty() { "" } else { "Over " };
    let mut label = format!("{start}{} a month", dollars(ui.analysis.cost.monthly.active));
    // Beside "All" stages, the price of the first would be taken for their sum.
    if let (None, Some(first)) = (&ui.state.stage, ui.project.scope.stage()) {
        label += &format!(" in {first}");
    }
    ui.button(label, Action::ShowPage(Page { owner: Path::root(), section: &COST })).class("tool total").view()
}

fn stage(ui: &Ui) -> Html {
    let stages = ui.project.stages().keys();
    if stages.is_empty() {
        return Html::default();
    }
    let choices = std::iter::once(Choice::new("", "All")).chain(stages.into_iter().map(Choice::plain)).collect();
    labelled(
        "Stage",
        select(ui.state.stage.as_deref().unwrap_or_default(), choices, ui.send.reform(Action::SetStage)).view(),
    )
}

fn theme_switch(ui: &Ui) -> Html {
    let chosen = ui.state.theme;
    let onclick = ui.send.reform(move |_| {
        let system = gloo::utils::window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        let is_dark = chosen.map_or(system.is_some_and(|query| query.matches()), |theme| theme == "dark");
        Action::SetTheme(if is_dark { "light" } else { "dark" })
    });
    Button::new("Switch between light and dark".into(), onclick).only_icon(Icon::THEME).view()
}
