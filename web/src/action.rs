//! Everything that can happen in the designer.

use std::ops::Range;

use js_sys::Promise;
use serde::Serialize;
use stowplan_core::document::{Edit, Node, Path};
use stowplan_core::editing::{Change, Question};
use wasm_bindgen::JsValue;

use crate::pages::Page;
use crate::version::Version;

#[derive(Clone)]
pub enum Action {
    Change(Change),
    Command(Command),
    Undo,
    Redo,
    /// The whole definition, as typed in the text editor.
    TypeText(String),
    /// The user has stopped typing, or is leaving the field or the page.
    Pause,
    /// A pointer goes down. That is a pause too, but the screen must stay as it is until the click has come.
    Press,
    Release,
    /// The edits of a finding's fix, as its button was drawn.
    Fix(Vec<Edit>),
    DiscardText,
    /// It asks first if the open project could not be saved.
    Open(Destination),
    OpenAnyway(Destination),
    DeleteSaved(String),
    StorageChanged,
    /// Takes the definition as it is for the version against which changes are reviewed.
    MarkReviewed,
    /// Shows a field and gives it the focus.
    Go(Path),
    /// Shows the text editor, with the caret on this line.
    GoToLine(u32),
    Focused(Path),
    ShowPage(Page),
    ShowPane(Pane),
    ShowFile(String),
    ShowDialog(Dialog),
    CloseDialog,
    SetTarget(String),
    SetStage(String),
    SetTheme(&'static str),
    /// A message that passes.
    Tell(Option<String>),
    /// A message that stays until it is dismissed.
    Warn(String),
    Dismiss,
}

#[derive(Clone)]
pub enum Destination {
    /// A template or an import that the user has chosen.
    Chosen(Node),
    /// What the host or a link gives.
    Given(Version),
    Saved(String),
}

/// What needs the browser or the host.
#[derive(Clone)]
pub enum Command {
    Configure,
    OpenText(String),
    Import(ImportStep),
    Export,
    Download {
        name: &'static str,
        text: String,
    },
    SaveDefinition,
    Copy(String),
    /// The file that the output shows.
    CopyFile,
    CopyWorkload(Path),
    Share,
    /// Opens the list of references for a field, which must know what is selected there.
    OfferReferences(Path),
    /// Puts text at the caret of a field.
    Insert(Path, String),
}

#[derive(Clone)]
pub enum Dialog {
    Gallery,
    Projects,
    Import,
    Review,
    Jump,
    /// For `apps` or `jobs`.
    AddWorkload(&'static str),
    /// With the workload that is to use it.
    AddService(Option<Path>),
    Ask(Question),
    /// For a list of variables.
    EnvFile(Path),
    /// With a selection, the reference takes its place. Without one, it is the whole value.
    Reference {
        path: Path,
        selection: Option<Range<usize>>,
    },
    /// The open project could not be saved, and the user wants to go here.
    Unsaved(Destination),
    Share(String),
    /// A rule, and the path of its finding.
    Why(&'static str, Path),
}

#[derive(Clone)]
pub enum ImportStep {
    Type(String),
    Read(Promise),
    Choose(Choices),
    Done(u32, Result<JsValue, JsValue>),
    ToggleSecret(Path),
    Add,
    Start,
}

impl From<ImportStep> for Action {
    fn from(step: ImportStep) -> Self {
        Command::Import(step).into()
    }
}

/// The importers read this.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Choices {
    pub root: Option<String>,
    pub environment: Option<String>,
    pub workspace: Option<String>,
    pub variables: Vec<(String, String)>,
    pub adopt: bool,
    pub managed_services: bool,
}

/// What a narrow container shows, one at a time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pane {
    Outline,
    Form,
    Output,
    Findings,
}

impl From<Change> for Action {
    fn from(change: Change) -> Self {
        Self::Change(change)
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<Dialog> for Action {
    fn from(dialog: Dialog) -> Self {
        Self::ShowDialog(dialog)
    }
}
