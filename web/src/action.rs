//! Everything that can happen in the designer.

use stowplan_core::document::{Node, Path};
use stowplan_core::editing::Change;

use crate::dialogs::{Dialog, import};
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
    Import(import::Step),
    Export,
    Download {
        name: &'static str,
        text: String,
    },
    SaveDefinition,
    Copy(String),
    CopyWorkload(Path),
    Share,
    /// Opens the list of references for a field, which must know what is selected there.
    OfferReferences(Path),
    /// Puts text at the caret of a field.
    Insert(Path, String),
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
