//! The list of what the project holds.

use stowplan_core::document::Path;
use stowplan_core::schema::{Any, At, BackingService, Place};
use yew::prelude::*;

use crate::action::{Action, Dialog};
use crate::findings;
use crate::pages::{Page, Section};
use crate::ui::Ui;
use crate::widgets::{Icon, div, tag, text};

pub fn view(ui: &Ui) -> Html {
    let pages: Vec<_> = ui.findings().map(|finding| (Page::of(&finding.path), finding)).collect();
    let entry = |label: &str, page: Page, icon: Option<Icon>| {
        let is_same =
            |other: &Page| other.owner == page.owner && (page.is_of_workload() || other.section == page.section);
        let badge = findings::badge(pages.iter().filter(|(other, _)| is_same(other)).map(|(_, finding)| *finding));
        let is_current = is_same(&ui.state.page);
        let button =
            ui.button(label.to_owned(), Action::ShowPage(page)).class("entry").current(is_current).badge(badge);
        match icon {
            Some(icon) => button.icon(icon).view(),
            None => button.view(),
        }
    };
    let sections = |sections: &[&'static Section]| -> Html {
        sections.iter().map(|section| entry(section.title, Page { owner: Path::root(), section }, None)).collect()
    };
    let workloads = |list: &Place, noun: &str, icon| {
        let add = ui.button(format!("Add {noun}"), Dialog::AddWorkload(list.field.key)).only_icon(Icon::ADD);
        let entries = list.children::<Any>().into_iter().map(|workload| {
            // Going from one workload to the next keeps the tab, where both have it.
            let section = ui.state.sections(&workload.path).into_iter().find(|it| *it == ui.state.page.section);
            let first = Page::of(&workload.path);
            entry(workload.key(), Page { section: section.unwrap_or(first.section), ..first }, Some(icon))
        });
        part(list.field.label, if ui.can_edit() { add.view() } else { Html::default() }, entries.collect())
    };
    let all = ui.state.sections(&Path::root());
    let has_services = all.iter().any(|section| section.name == "services");
    let (own, resources): (Vec<_>, Vec<_>) = all
        .into_iter()
        .filter(|section| section.name != "services")
        .partition(|it| matches!(it.name, "project" | "map" | "cost" | "inputs" | "outputs"));
    html! {
        <nav class="outline" aria-label="Outline">
            { part(ui.project.name().raw().unwrap_or("Unnamed"), Html::default(), sections(&own)) }
            { workloads(&ui.project.apps(), "app", Icon::APP) }
            { workloads(&ui.project.jobs(), "job", Icon::JOB) }
            if has_services { { services(ui) } }
            if !resources.is_empty() { { part("Shared resources", Html::default(), sections(&resources)) } }
        </nav>
    }
}

/// Services share one page, on which each has a card.
fn services(ui: &Ui) -> Html {
    let entry = |service: &At<BackingService>| {
        let badge = findings::badge(ui.findings().filter(|finding| finding.path.starts_with(&service.path)));
        let is_current = ui.state.focused.as_ref().is_some_and(|path| path.starts_with(&service.path));
        let button = ui.button(service.key().to_owned(), Action::Go(service.path.clone())).class("entry");
        button.icon(Icon::SERVICE).current(is_current).badge(badge).view()
    };
    let add = ui.button("Add service", Dialog::AddService(None)).only_icon(Icon::ADD);
    let entries = ui.project.services().values().iter().map(entry).collect();
    part("Services", if ui.can_edit() { add.view() } else { Html::default() }, entries)
}

fn part(title: &str, button: Html, entries: Html) -> Html {
    div("outline-part", [div("outline-head", [tag("span", "label", [text(title)]), button]), entries])
}
