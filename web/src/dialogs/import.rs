//! Paste, pick or drop files; see the report; then add them to the project or start a new one.

use js_sys::Promise;
use stowplan_core::document::{Node, Path};
use stowplan_core::editing::Change;
use stowplan_core::editing::plain_values::{find, mark_secret};
use stowplan_core::rules::IMPORT_CHANGES;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::file_findings;
use super::import_choices::{self, Choices, Offers};
use super::plain_values::{self, Row};
use crate::action::{Action, Command, Destination};
use crate::host::{Entry, Host, Imported, message_of};
use crate::state::cannot_open;
use crate::ui::Ui;
use crate::widgets::{Button, div, labelled, prose, tag, text};
use crate::{dom, version};

/// It outlives the dialog, so that closing that loses neither pasted text nor the report.
#[derive(Default)]
pub struct Importing {
    pasted: String,
    /// The files that were read, kept for another choice.
    files: Option<Promise>,
    choices: Choices,
    offers: Offers,
    /// Counts the readings, so that a slow one cannot replace a later one.
    reading: u32,
    result: Option<Result<Report, String>>,
}

struct Report {
    imported: Imported,
    /// None once it is in a project.
    document: Option<Node>,
    marked_secret: Vec<Path>,
}

#[derive(Clone)]
pub enum Step {
    Type(String),
    Read(Promise),
    Choose(Choices),
    Done(u32, Result<JsValue, JsValue>),
    ToggleSecret(Path),
    Add,
    Start,
}

impl From<Step> for Action {
    fn from(step: Step) -> Self {
        Command::Import(step).into()
    }
}

impl Importing {
    /// Gives what the step does to the project, if anything.
    pub fn take_step(&mut self, step: Step, host: &Host, send: &Callback<Action>) -> Option<Action> {
        match step {
            Step::Type(pasted) => *self = Self { pasted, reading: self.reading + 1, ..Self::default() },
            Step::Read(files) => {
                (self.files, self.choices, self.offers) = (Some(files), Choices::default(), Offers::default());
                self.start(host, send);
            }
            Step::Choose(choices) => {
                self.choices = choices;
                self.start(host, send);
            }
            Step::Done(reading, result) if reading == self.reading => self.result = Some(self.report_of(result)),
            Step::Done(..) => {}
            Step::ToggleSecret(path) => plain_values::toggle(&mut self.report()?.marked_secret, path),
            Step::Add => return Some(Change::Merge(self.hand_over()?).into()),
            Step::Start => return Some(Action::Open(Destination::Chosen(self.hand_over()?))),
        }
        None
    }

    fn start(&mut self, host: &Host, send: &Callback<Action>) {
        let Some(files) = &self.files else { return };
        let Ok(choices) = serde_wasm_bindgen::to_value(&self.choices) else { return };
        let imported = host.import_files(files, choices);
        (self.reading, self.result) = (self.reading + 1, None);
        let (reading, send) = (self.reading, send.clone());
        spawn_local(async move { send.emit(Step::Done(reading, JsFuture::from(imported).await).into()) });
    }

    fn report_of(&mut self, result: Result<JsValue, JsValue>) -> Result<Report, String> {
        let imported = Imported::unchecked_from_js(result.map_err(message_of)?);
        self.offers = Offers::of(&imported);
        let document =
            version::read(&imported.definition()).map_err(|error| cannot_open(&version::cause_of(&error)))?;
        Ok(Report { imported, document: Some(document), marked_secret: Vec::new() })
    }

    fn report(&mut self) -> Option<&mut Report> {
        self.result.as_mut()?.as_mut().ok()
    }

    fn hand_over(&mut self) -> Option<Node> {
        (self.pasted, self.files, self.offers) = (String::new(), None, Offers::default());
        let report = self.report()?;
        Some(mark_secret(&report.document.take()?, &report.marked_secret))
    }
}

pub fn view(ui: &Ui) -> Html {
    const DROP: &str = "Drop files or a folder here: `stowplan.yaml`, Terraform, Bicep, ARM, az YAML or Compose. They \
                        stay in this browser.";
    let (importing, host) = (ui.importing, ui.host.clone());
    let read = ui.send.reform(move |source: JsValue| Step::Read(host.read_files(&source)).into());
    let onchange = read.reform(|event: Event| event.target().into());
    let picker = |label: &'static str, is_folder: bool| {
        let input = html! { <input type="file" class="unseen" multiple=true webkitdirectory={is_folder} onchange={&onchange} /> };
        tag("label", "button", [text(label), input])
    };
    let pasted = importing.pasted.clone();
    let paste = Button::new("Read the text".into(), read.reform(move |_| pasted.as_str().into()))
        .disabled(importing.pasted.trim().is_empty());
    let oninput = ui.send.reform(|event: InputEvent| Step::Type(dom::value_of(&event)).into());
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
            import_choices::view(&importing.choices, &importing.offers, &ui.send.reform(|it| Step::Choose(it).into())),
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
        let ontoggle = ui.on(Step::ToggleSecret(plain.path.clone()).into());
        rows.push(Row { label: &plain.label, value: &plain.value, is_marked, ontoggle });
    }
    let buttons = [
        ui.button("Add to the open project", Step::Add).disabled(!ui.can_edit()).view(),
        ui.button("Start a new project", Step::Start).class("primary-button").view(),
    ];
    Html::from_iter([plain_values::view(rows), div("dialog-buttons", buttons)])
}
