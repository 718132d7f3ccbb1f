//! The middle pane: a page of the form, under its title and tabs.

use stowplan_core::schema::Place;
use yew::prelude::*;

use crate::action::{Action, Command};
use crate::form::{self, collection};
use crate::pages::{Page, Section};
use crate::ui::Ui;
use crate::widgets::{div, prose, tag, text};
use crate::{dom, findings, pictures};

pub fn view(ui: &Ui) -> Html {
    let page = &ui.state.page;
    let workload = ui.project.descend(&page.owner).filter(|_| page.is_of_workload());
    let position = ui.project.workloads().iter().position(|it| it.path == page.owner);
    let head = match &workload {
        Some(workload) => Html::from_iter([workload_head(ui, workload), tabs(ui)]),
        None => div("page-head", [tag("h1", "", [text(page.section.title)])]),
    };
    let wait = ui
        .state
        .now()
        .syntax_error()
        .map(|_| prose("hold", "The form waits until the text of stowplan.yaml can be read."));
    let body = match page.section.name {
        "map" => pictures::map(ui),
        "cost" => pictures::cost(ui),
        _ if ui.state.sections(&page.owner).is_empty() => Html::default(),
        _ => form::page(ui),
    };
    // A new page starts at its top, with its folds closed. A rename is no new page.
    let key = format!("{position:?}{}", page.section.name);
    let body = html! { <div class="page" {key} tabindex={(!ui.can_edit()).then_some("0")}>{ body }</div> };
    html! {
        <section class="editor" aria-label="Form">
            { head }
            { wait.unwrap_or_default() }
            { for [body] }
        </section>
    }
}

fn workload_head(ui: &Ui, workload: &Place) -> Html {
    let siblings = workload.parent;
    let position = siblings.and_then(|list| list.entries().iter().position(|(key, _)| &**key == workload.key()));
    let language = if ui.state.target.is_terraform() { "Terraform" } else { "Bicep" };
    let copy =
        ui.button(format!("Copy as {language}"), Command::CopyWorkload(workload.path.clone())).class("quiet-button");
    html! {
        <div class="page-head" id={dom::id_of(&workload.path)}>
            { tag("h1", if ui.can_edit() { "unseen" } else { "" }, [text(workload.key())]) }
            if ui.can_edit() { { collection::key_input(ui, workload) } }
            { div("spacer", []) }
            { copy.view() }
            if ui.can_edit() { { collection::item_buttons(ui, workload, position.unwrap_or(0), true) } }
        </div>
    }
}

fn tabs(ui: &Ui) -> Html {
    let owner = &ui.state.page.owner;
    let own: Vec<_> =
        ui.findings().filter(|it| it.path.starts_with(owner)).map(|it| (Page::of(&it.path).section, it)).collect();
    let tab = |section: &'static Section| {
        let badge = findings::badge(own.iter().filter(|(own, _)| *own == section).map(|(_, finding)| *finding));
        let page = Page { owner: owner.clone(), section };
        ui.button(section.title, Action::ShowPage(page))
            .class("tab")
            .current(section == ui.state.page.section)
            .badge(badge)
            .view()
    };
    html! { <nav class="tabs" aria-label="Sections">{ for ui.state.sections(owner).into_iter().map(tab) }</nav> }
}
