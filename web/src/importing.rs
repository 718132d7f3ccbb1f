//! An import on its way: the files, the user's choices, and the report.

use js_sys::Promise;
use stowplan_core::document::{Node, Path};
use stowplan_core::editing::Change;
use stowplan_core::editing::plain_values::mark_secret;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::Callback;

use crate::action::{Action, Choices, Destination, ImportStep};
use crate::host::{Host, Imported, message_of};
use crate::state::cannot_open;
use crate::version;

/// It outlives the dialog, so that closing that loses neither pasted text nor the report.
#[derive(Default)]
pub struct Importing {
    pub pasted: String,
    /// The files that were read, kept for another choice.
    pub files: Option<Promise>,
    pub choices: Choices,
    pub offers: Offers,
    /// Counts the readings, so that a slow one cannot replace a later one.
    reading: u32,
    pub result: Option<Result<Report, String>>,
}

pub struct Report {
    pub imported: Imported,
    /// None once it is in a project.
    pub document: Option<Node>,
    pub marked_secret: Vec<Path>,
}

impl Importing {
    /// Gives what the step does to the project, if anything.
    pub fn take_step(&mut self, step: ImportStep, host: &Host, send: &Callback<Action>) -> Option<Action> {
        match step {
            ImportStep::Type(pasted) => *self = Self { pasted, reading: self.reading + 1, ..Self::default() },
            ImportStep::Read(files) => {
                (self.files, self.choices, self.offers) = (Some(files), Choices::default(), Offers::default());
                self.start(host, send);
            }
            ImportStep::Choose(choices) => {
                self.choices = choices;
                self.start(host, send);
            }
            ImportStep::Done(reading, result) if reading == self.reading => self.result = Some(self.report_of(result)),
            ImportStep::Done(..) => {}
            ImportStep::ToggleSecret(path) => toggle(&mut self.report()?.marked_secret, path),
            ImportStep::Add => return Some(Change::Merge(self.hand_over()?).into()),
            ImportStep::Start => return Some(Action::Open(Destination::Chosen(self.hand_over()?))),
        }
        None
    }

    fn start(&mut self, host: &Host, send: &Callback<Action>) {
        let Some(files) = &self.files else { return };
        let Ok(choices) = serde_wasm_bindgen::to_value(&self.choices) else { return };
        let imported = host.import_files(files, choices);
        (self.reading, self.result) = (self.reading + 1, None);
        let (reading, send) = (self.reading, send.clone());
        spawn_local(async move { send.emit(ImportStep::Done(reading, JsFuture::from(imported).await).into()) });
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

/// What the last import that worked has offered. It stays after a failure, so that the choice can be undone.
#[derive(Default)]
pub struct Offers {
    pub roots: Vec<String>,
    pub environments: Vec<String>,
    pub manageable: Vec<String>,
    pub can_adopt: bool,
    pub has_workspaces: bool,
}

impl Offers {
    pub fn of(imported: &Imported) -> Self {
        Self {
            roots: imported.roots().iter().filter_map(|root| root.text("path")).collect(),
            environments: imported.environments().iter().filter_map(|environment| environment.text("name")).collect(),
            manageable: imported.manageable(),
            can_adopt: imported.can_adopt(),
            has_workspaces: imported.has_workspaces(),
        }
    }
}

pub fn toggle<T: PartialEq>(marked: &mut Vec<T>, item: T) {
    match marked.iter().position(|other| *other == item) {
        Some(position) => drop(marked.remove(position)),
        None => marked.push(item),
    }
}
