//! Everything that can happen in the designer.

use stowplan_core::document::{Node, Path};
use stowplan_core::editing::Change;

use crate::dialogs::Dialog;
use crate::pages::Page;

#[derive(Clone)]
pub enum Action {
    Change(Change),
    Command(Command),
    Undo,
    Redo,
    /// The whole definition, as typed in the text editor.
    TypeText(String),
    DiscardText,
    /// Starts a project of its own.
    Open(Node),
    /// Takes the definition as it is for the version against which changes are reviewed.
    MarkReviewed,
    /// Shows a field and gives it the focus.
    Go(Path),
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

/// What needs the browser or the host.
#[derive(Clone)]
pub enum Command {
    Configure,
    OpenText(String),
    OpenSaved(String),
    DeleteSaved(String),
    StorageChanged,
    Export,
    Download {
        name: &'static str,
        text: String,
    },
    SaveDefinition,
    Copy(String),
    CopyWorkload(Path),
    Share,
    /// Puts a reference at the caret of a field.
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
