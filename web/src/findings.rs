//! Findings: at their fields, in one list, and as counts.

use stowplan_core::document::Path;
use stowplan_core::editing::Change;
use stowplan_core::names::name_of;
use stowplan_core::rules::sources::SYNTAX;
use stowplan_core::schema::Place;
use stowplan_core::words::count;
use stowplan_core::{Finding, Fix, Severity};
use yew::prelude::*;

use crate::action::{Action, Dialog};
use crate::dom;
use crate::pages::Page;
use crate::ui::Ui;
use crate::widgets::{Button, Icon, div, prose, tag, text};

/// A longer list helps nobody, and would slow every keystroke.
const MAX_LISTED: usize = 100;

pub fn look(severity: &str) -> (&'static str, Icon) {
    match severity {
        "error" => ("finding error", Icon::ERROR),
        "warning" => ("finding warning", Icon::WARNING),
        _ => ("finding note", Icon::NOTE),
    }
}

pub fn entry(severity: &str, body: Vec<Html>) -> Html {
    let (class, icon) = look(severity);
    tag("li", class, [icon.view(), tag("span", "unseen", [text(&format!("{severity}: "))]), div("finding-body", body)])
}

fn view(ui: &Ui, finding: &Finding, place: Html) -> Html {
    let fix = |fix: &Fix| ui.button(fix.title.clone(), Action::Fix(fix.edits.clone())).class("fix").view();
    let fixes = finding.fixes.iter().filter(|_| ui.can_edit()).map(fix).collect();
    let why = ui.button("Why?", Dialog::Why(finding.rule, finding.path.clone())).class("link").view();
    entry(finding.severity.name(), vec![prose("", &finding.message), div("finding-buttons", [fixes, place, why])])
}

pub fn at_field(ui: &Ui, path: &Path, findings: &[&Finding]) -> Html {
    if findings.is_empty() {
        return Html::default();
    }
    let entries = findings.iter().take(MAX_LISTED).map(|finding| {
        // An input's value shows the findings that it causes in the fields that use it.
        let is_here = finding.path.starts_with(path);
        let place = if is_here { Html::default() } else { link_to(ui, &finding.path).class("link").view() };
        view(ui, finding, place)
    });
    html! { <ul class="at-field" id={format!("{}:findings", dom::id_of(path))}>{ for entries }</ul> }
}

fn link_to(ui: &Ui, field: &Path) -> Button {
    ui.button(whereabouts(ui, field), Action::Go(field.clone()))
}

pub fn pane(ui: &Ui) -> Html {
    let findings: Vec<_> = ui.findings().collect();
    let counts = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| (findings.iter().filter(|finding| finding.severity == severity).count(), severity.name()));
    let counts: Vec<_> =
        counts.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)).collect();
    let summary = match counts.is_empty() {
        true if !ui.analysis.is_complete() => text("Checking…"),
        true if !ui.analysis.findings.is_empty() => text("Only other stages have findings"),
        true => tag("span", "all-clear", [Icon::CHECK.view(), text("Nothing to fix")]),
        false => text(&counts.join(", ")),
    };
    let can_fix = ui.can_edit() && findings.iter().any(|finding| finding.fixes.iter().any(|fix| fix.is_safe));
    let listed = |finding: &&Finding| {
        let place = match finding.line.filter(|_| finding.rule == SYNTAX.name) {
            Some(line) => ui.button("Show it in the text", Action::GoToLine(line)),
            None => link_to(ui, &finding.path),
        };
        view(ui, finding, place.class("link").view())
    };
    html! {
        <section class="findings" aria-label="Findings">
            <div class="findings-head">
                { tag("h2", "", [text("Findings")]) }
                <span class="summary" aria-live="polite" aria-busy={(!ui.analysis.is_complete()).then_some("true")}>
                    { summary }
                </span>
                if can_fix { { ui.button("Fix all that are safe", Change::FixAll).class("fix").view() } }
            </div>
            { tag("ul", "findings-list", findings.iter().take(MAX_LISTED).map(listed).collect::<Vec<_>>()) }
        </section>
    }
}

/// The number of errors, or else of warnings. Notes stay in the background.
pub fn badge<'f>(findings: impl Iterator<Item = &'f Finding>) -> Html {
    fn of(severities: &[Severity]) -> Html {
        let Some(worst) = severities.iter().max().filter(|worst| **worst > Severity::Note) else {
            return Html::default();
        };
        let number = severities.iter().filter(|severity| *severity == worst).count();
        let noun = count(number, worst.name()).replace(|c: char| c.is_ascii_digit(), "");
        let class = if *worst == Severity::Error { "badge error" } else { "badge warning" };
        tag("span", class, [text(&number.to_string()), tag("span", "unseen", [text(&noun)])])
    }
    of(&findings.map(|finding| finding.severity).collect::<Vec<_>>())
}

/// Such as "web › Ingress › Target port".
pub fn whereabouts(ui: &Ui, path: &Path) -> String {
    let page = Page::of(path);
    let mut words: Vec<String> = Vec::new();
    let places = path.ancestors().take_while(|path| **path != page.owner).filter_map(|path| ui.project.descend(path));
    let is_heading = |place: &Place| {
        let is_drawn = place.kind.shape().is_some() && !matches!(place.key(), "configuration" | "template");
        is_drawn && Page::of(&place.path) == page
    };
    for place in places {
        let is_item = place.path.last().is_some_and(|step| step.key() != Some(place.field.key));
        let name = name_of(&place).and_then(|name| name.raw());
        let name = name.or_else(|| place.path.last()?.key()).or_else(|| place.node?.get("type")?.scalar());
        match name.filter(|_| is_item) {
            Some(name) => words.push(name.to_owned()),
            None if words.is_empty() || !is_item && is_heading(&place) => {
                words.push(place.field.label.to_owned());
            }
            None => {}
        }
    }
    words.push(page.section.title.to_owned());
    words.extend(page.owner.last().and_then(|step| step.key()).map(String::from));
    words.dedup();
    words.reverse();
    words.join(" › ")
}
