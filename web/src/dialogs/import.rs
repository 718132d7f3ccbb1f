//! Paste, pick or drop files; see the report; then add them to the project or start a new one.

use stowplan_core::document::Node;
use stowplan_core::editing::plain_values::find;
use stowplan_core::rules::IMPORT_CHANGES;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::plain_values::{self, Row};
use super::{file_findings, import_choices};
use crate::action::ImportStep;
use crate::dom;
use crate::host::Entry;
use crate::importing::Report;
use crate::ui::Ui;
use crate::widgets::{Button, div, labelled, prose, tag, text};

pub fn view(ui: &Ui) -> Html {
    const DROP: &str = "Drop files or a folder here: `stowplan.yaml`, Terraform, Bicep, ARM, az YAML or Compose. They \
                        stay in this browser.";
    let (importing, host) = (ui.importing, ui.host.clone());
    let read = ui.send.reform(move |source: JsValue| ImportStep::Read(host.read_files(&source)).into());
    let onchange = read.reform(|event: Event| event.target().into());
    let picker = |label: &'static str, is_folder: bool| {
        let input = html! {
            <input type="file" class="unseen" multiple=true webkitdirectory={is_folder} onchange={&onchange} />
        };
        tag("label", "button", [text(label), input])
    };
    let pasted = importing.pasted.clone();
    let paste = Button::new("Read the text".into(), read.reform(move |_| pasted.as_str().into()))
        .disabled(importing.pasted.trim().is_empty());
    let oninput = ui.send.reform(|event: InputEvent| ImportStep::Type(dom::value_of(&event)).into());
    let result = match &importing.result {
        None if importing.files.is_some() => prose("help", "Reading…"),
        None => Html::default(),
        Some(Err(message)) => prose("objection", message),
        Some(Ok(report)) => report_view(ui, report),
    };
    div(
        "stack",
        [
            div(
                "drop",
                [prose("", DROP), div("buttons", [picker("Choose files", false), picker("Choose a folder", true)])],
            ),
            labelled(
                "Or paste a file",
                html! { <textarea spellcheck="false" value={importing.pasted.clone()} {oninput} /> },
            ),
            div("buttons", [paste.view()]),
            import_choices::view(
                &importing.choices,
                &importing.offers,
                &ui.send.reform(|it| ImportStep::Choose(it).into()),
            ),
            html! { <div class="stack" role="status">{ result }</div> },
        ],
    )
}

fn report_view(ui: &Ui, report: &Report) -> Html {
    let (summary, mut findings) = (report.imported.summary(), report.imported.findings());
    let Some(document) = &report.document else {
        let entries = file_findings::list("report", &findings, &[]);
        return Html::from_iter([prose("verdict", &format!("The last import: {summary}")), entries]);
    };
    let changes: Vec<_> = findings.extract_if(.., |it| it.text("rule").as_deref() == Some(IMPORT_CHANGES)).collect();
    let mut parts = vec![prose("verdict", &summary)];
    if !changes.is_empty() {
        parts.push(tag("h3", "", [text("What would change")]));
        parts.push(prose("help", "Nothing can be exported until you have mended or accepted each of these."));
        parts.push(file_findings::list("report", &changes, &[]));
    }
    parts.push(offer(ui, report, document));
    if let Some(review) = report.imported.review() {
        let shown = review.findings();
        let is_same =
            |a: &Entry, b: &Entry| a.line() == b.line() && ["rule", "file"].iter().all(|it| a.text(it) == b.text(it));
        findings.retain(|finding| !shown.iter().any(|other| is_same(finding, other)));
        parts.push(file_findings::review(&review));
        if !findings.is_empty() {
            parts.push(tag("h3", "", [text("As a definition")]));
        }
    }
    parts.push(file_findings::list("report", &findings, &[]));
    Html::from_iter(parts)
}

fn offer(ui: &Ui, report: &Report, document: &Node) -> Html {
    let values = find(document);
    let mut rows = Vec::new();
    for plain in &values {
        let is_marked = report.marked_secret.contains(&plain.path);
        let ontoggle = ui.on(ImportStep::ToggleSecret(plain.path.clone()).into());
        rows.push(Row { label: &plain.label, value: &plain.value, is_marked, ontoggle });
    }
    let buttons = [
        ui.button("Add to the open project", ImportStep::Add).disabled(!ui.can_edit()).view(),
        ui.button("Start a new project", ImportStep::Start).class("primary-button").view(),
    ];
    Html::from_iter([plain_values::view(rows), div("dialog-buttons", buttons)])
}
