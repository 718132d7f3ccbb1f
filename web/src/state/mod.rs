//! The state of one designer, and what each action makes of it. It knows nothing of the browser.

use stowplan_core::document::{self, Node, Path};
use stowplan_core::editing::Change;
use stowplan_core::inputs::Scope;
use stowplan_core::{Definition, Options, ReadError, Target};

use crate::action::{Action, Pane};
use crate::dialogs::Dialog;
use crate::history::{History, Version};
use crate::host::Settings;
use crate::pages::{self, Page, Section};

pub const DEFINITION_FILE: &str = "stowplan.yaml";

const TEXT_WINS: &str = "Your text has replaced what was changed while it had a syntax error. Undo brings that back.";

/// The text editor's content, which is kept as typed until the form changes the definition.
pub struct Draft {
    pub text: String,
    pub error: Option<ReadError>,
    /// The version that the forms showed when it was typed.
    over: Version,
}

pub struct State {
    pub settings: Settings,
    pub history: History,
    /// Counts the changes of the document and of the options under which it is checked.
    pub revision: u64,
    draft: Option<Draft>,
    /// The document as it was opened or last left the page. Whatever it holds may be deployed.
    pub published: Node,
    pub target: Target,
    pub stage: Option<String>,
    pub theme: Option<&'static str>,
    pub page: Page,
    pub pane: Pane,
    pub file: String,
    pub dialog: Option<Dialog>,
    /// The field whose lines the output marks.
    pub focused: Option<Path>,
    /// The field that gets the focus once it is drawn.
    pub wanted_focus: Option<Path>,
    pub toast: Option<String>,
    pub warning: Option<String>,
}

impl State {
    pub fn new(settings: Settings, version: Version) -> Self {
        Self {
            target: settings.targets.first().copied().unwrap_or(Target::Terraform),
            settings,
            page: Page::first(&version.document),
            published: version.document.clone(),
            history: History::new(version),
            revision: 0,
            draft: None,
            stage: None,
            theme: None,
            pane: Pane::Form,
            file: String::new(),
            dialog: None,
            focused: None,
            wanted_focus: None,
            toast: None,
            warning: None,
        }
    }

    pub fn document(&self) -> &Node {
        &self.history.now.document
    }

    pub fn definition(&self) -> Definition {
        Definition { document: self.document().clone() }
    }

    pub fn options(&self) -> Options {
        let mut options = Options::for_target(self.target);
        options.policy.clone_from(&self.settings.policy);
        options
    }

    /// `document` as the chosen stage sees it, or else the first.
    pub fn scope<'a>(&'a self, document: &'a Node) -> Scope<'a> {
        let first = document.get("stages").and_then(|stages| stages.entries().first()).map(|(name, _)| &**name);
        Scope::new(document, self.stage.as_deref().or(first))
    }

    pub fn sections(&self, owner: &Path) -> Vec<&'static Section> {
        let hidden = self.settings.policy.as_ref().map_or(&[][..], |policy| &policy.hidden_sections);
        pages::sections_of(owner).iter().filter(|section| hidden.iter().all(|name| name != section.name)).collect()
    }

    pub fn reduce(&mut self, action: Action) {
        match action {
            Action::Change(_) | Action::TypeText(_) | Action::Undo | Action::Redo if self.settings.is_read_only => {}
            Action::Change(Change::Rename(path, key)) if self.may_be_deployed(&path) => {
                self.change(&Change::RenameDeployed(path, key));
            }
            Action::Change(change) => self.change(&change),
            Action::Undo if self.has_broken_draft() && self.file == DEFINITION_FILE => self.draft = None,
            Action::Undo => self.travel(History::undo),
            Action::Redo => self.travel(History::redo),
            Action::TypeText(text) => self.type_text(text),
            Action::DiscardText => self.draft = None,
            Action::MarkReviewed => {
                let version = Version { baseline: self.document().clone(), ..self.history.now.clone() };
                self.history.record(version, None);
                self.revision += 1;
                self.dialog = None;
            }
            Action::Go(path) => self.go(path),
            Action::Focused(path) => {
                if self.focused.as_ref() != Some(&path) {
                    self.history.end_run();
                }
                self.focused = Some(path);
            }
            Action::ShowPage(page) => (self.page, self.pane, self.focused) = (page, Pane::Form, None),
            Action::ShowPane(pane) => self.pane = pane,
            Action::ShowFile(file) => self.file = file,
            Action::ShowDialog(dialog) => self.dialog = Some(dialog),
            Action::CloseDialog => self.dialog = None,
            Action::SetTarget(name) => {
                self.target = name.parse().unwrap_or(self.target);
                self.revision += 1;
            }
            Action::SetStage(stage) => self.stage = Some(stage),
            Action::SetTheme(theme) => self.theme = Some(theme),
            Action::Tell(message) => self.toast = message,
            Action::Warn(message) => self.warning = Some(message),
            Action::Dismiss => self.warning = None,
            // These need the browser, so the root component handles them.
            Action::Command(_) | Action::Open(_) => {}
        }
        self.settle();
    }

    pub fn open(&mut self, version: Version) {
        self.page = Page::first(&version.document);
        self.published = version.document.clone();
        (self.pane, self.dialog, self.focused) = (Pane::Form, None, None);
        self.history.record(version, None);
        self.note_change();
        self.settle();
    }

    pub fn replace_document(&mut self, document: Node, run: Option<Path>) {
        self.history.record(Version { document, ..self.history.now.clone() }, run);
        self.note_change();
    }

    /// Broken text waits while another project is open.
    pub fn draft(&self) -> Option<&Draft> {
        self.draft.as_ref().filter(|draft| draft.over.project == self.history.now.project)
    }

    pub fn has_broken_draft(&self) -> bool {
        self.draft().is_some_and(|draft| draft.error.is_some())
    }

    /// Lets go of whatever the view points at that is no longer there.
    pub fn settle(&mut self) {
        let document = self.history.now.document.clone();
        self.stage.take_if(|stage| document.get("stages").is_none_or(|stages| stages.get(stage).is_none()));
        if document.at(&self.page.owner).is_none() {
            self.page = Page::first(&document);
        }
        let sections = self.sections(&self.page.owner);
        if !sections.contains(&self.page.section) {
            self.page.section = sections.first().unwrap_or(&self.page.section);
        }
        if let Some(first) = self.settings.targets.first().filter(|_| !self.settings.targets.contains(&self.target)) {
            self.target = *first;
        }
    }

    fn may_be_deployed(&self, path: &Path) -> bool {
        self.published.at(path).is_some() || self.history.now.baseline.at(path).is_some()
    }

    fn change(&mut self, change: &Change) {
        let run = change.run();
        let before = self.history.before(run).clone();
        let mut outcome = change.apply(&self.scope(&before), &self.options());
        if self.stage.is_none() && change.reaches_inputs() {
            for (stage, _) in before.get("stages").map_or(&[][..], Node::entries).iter().skip(1) {
                outcome = change.apply(&Scope::new(&outcome.document, Some(stage)), &self.options());
            }
        }
        if let Change::Rename(path, key) | Change::RenameDeployed(path, key) = change
            && *path == self.page.owner
            && let Some(list) = path.parent()
        {
            self.page.owner = list.key(key.as_str());
        }
        self.replace_document(outcome.document, run.cloned());
        self.dialog = None;
        self.toast = outcome.message.or(self.toast.take());
        if let Some(path) = outcome.focus {
            self.go(path);
        }
    }

    fn type_text(&mut self, text: String) {
        let read = document::read(DEFINITION_FILE, &text);
        let mut over = self.draft().map_or(&self.history.now, |draft| &draft.over).clone();
        if let Ok(document) = &read {
            if over.document != *self.document() {
                self.history.end_run();
                self.warning = Some(TEXT_WINS.to_owned());
            }
            self.replace_document(document.clone(), Some(Path::root()));
            over = self.history.now.clone();
        }
        self.draft = Some(Draft { text, error: read.err(), over });
    }

    fn travel(&mut self, step: fn(&mut History)) {
        step(&mut self.history);
        self.note_change();
    }

    fn note_change(&mut self) {
        self.revision += 1;
        self.draft.take_if(|draft| draft.error.is_none());
    }

    fn go(&mut self, path: Path) {
        self.history.end_run();
        (self.page, self.pane, self.dialog) = (Page::of(&path), Pane::Form, None);
        self.focused = Some(path.clone());
        self.wanted_focus = Some(path);
    }
}

#[cfg(test)]
mod random_tests;
#[cfg(test)]
mod tests;
