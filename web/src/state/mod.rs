//! The state of one designer, and what each action makes of it. It knows nothing of the browser.

mod projects;

use std::rc::Rc;

pub use projects::{OpenProject, cannot_open};
use stowplan_core::document::{Node, Path};
use stowplan_core::editing::{Change, Shelf};
use stowplan_core::inputs::Scope;
use stowplan_core::{Definition, Options, Target};

use crate::action::{Action, Dialog, Pane};
use crate::history::History;
use crate::host::Settings;
use crate::pages::{self, Page, Section};
use crate::storage::{Browser, Saved, Store};
use crate::text_span;
use crate::version::{DEFINITION_FILE, Version};

/// From this many bytes of YAML on, a keystroke leaves the whole check and the save to the next pause.
const LARGE_PROJECT: usize = 3000;

#[derive(Clone, PartialEq)]
pub enum Typing {
    InField(Path),
    InText,
}

#[derive(Clone, PartialEq)]
pub struct Toast {
    pub text: String,
    pub offers_undo: bool,
}

pub struct State {
    pub settings: Settings,
    browser: Rc<dyn Browser>,
    pub store: Option<Store>,
    pub project: OpenProject,
    /// Projects that were deleted since the last edit, which Undo brings back.
    deleted: Vec<(String, Saved)>,
    /// Counts the changes of the document and of the options under which it is checked.
    pub revision: u64,
    /// Where the user is typing in a large project. What is typed is not yet in [`OpenProject::saved`] or in storage.
    pub typing: Option<Typing>,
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
    pub wanted_line: Option<u32>,
    pub toast: Option<Toast>,
    pub warning: Option<String>,
}

impl State {
    /// Opens the project last worked on, or else the one that is given, or else the first template.
    pub fn new(settings: Settings, browser: Rc<dyn Browser>, given: Option<Version>) -> Self {
        let store = settings.storage_key.as_deref().map(|name| Store::new(browser.clone(), name));
        let (project, warning) = projects::first(&settings, &*browser, store.as_ref(), given);
        let preference = |name| store.as_ref()?.preference(name);
        let theme = preference("theme");
        let mut state = Self {
            target: preference("target")
                .and_then(|name| name.parse().ok())
                .or(settings.targets.first().copied())
                .unwrap_or(Target::Terraform),
            theme: ["light", "dark"].into_iter().find(|name| theme.as_deref() == Some(name)),
            settings,
            browser,
            store,
            page: Page::first(&project.history.now.document),
            project,
            deleted: Vec::new(),
            revision: 0,
            typing: None,
            stage: None,
            pane: Pane::Form,
            file: String::new(),
            dialog: None,
            focused: None,
            wanted_focus: None,
            wanted_line: None,
            toast: None,
            warning,
        };
        state.show_project();
        state.forget_what_is_gone();
        state
    }

    pub fn now(&self) -> &Version {
        &self.project.history.now
    }

    pub fn document(&self) -> &Node {
        &self.now().document
    }

    pub fn can_undo(&self) -> bool {
        self.project.history.can_undo() || !self.deleted.is_empty()
    }

    /// A form's edit would overwrite text that cannot be read, so the forms wait until it can.
    pub fn can_use_forms(&self) -> bool {
        !self.settings.is_read_only && self.now().syntax_error().is_none()
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.toast = Some(Toast { text: text.into(), offers_undo: false });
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

    pub fn can_add_services(&self) -> bool {
        self.can_use_forms() && self.sections(&Path::root()).iter().any(|section| section.name == "services")
    }

    pub fn reduce(&mut self, action: Action) {
        let typing = match &action {
            Action::Change(change) => change.run().cloned().map(Typing::InField),
            Action::TypeText(_) => Some(Typing::InText),
            _ => None,
        };
        if typing != self.typing {
            self.finish_typing();
        }
        self.typing = typing.filter(|_| self.project.saved.yaml.len() >= LARGE_PROJECT);
        match action {
            Action::Pause | Action::Press | Action::Release => {}
            Action::TypeText(_) | Action::DiscardText | Action::Undo | Action::Redo | Action::DeleteSaved(_)
                if self.settings.is_read_only => {}
            Action::Change(_) if !self.can_use_forms() => {}
            Action::Change(Change::Rename(path, key)) if self.may_be_deployed(&path) => {
                self.change(&Change::RenameDeployed(path, key));
            }
            Action::Change(change) => self.change(&change),
            Action::Undo if !self.deleted.is_empty() => self.restore_deleted(),
            Action::Undo if !self.can_undo() => self.explain_end_of_history(),
            Action::Undo => self.travel(History::undo),
            Action::Redo => self.travel(History::redo),
            Action::TypeText(text) => self.type_text(text),
            Action::DiscardText => {
                self.record(self.now().with_document(self.document().clone()), None);
                self.toast = Some(Toast {
                    text: "The text is back at its last version without a syntax error.".into(),
                    offers_undo: true,
                });
            }
            Action::MarkReviewed => {
                self.record(self.now().marked_as_reviewed(), None);
                self.dialog = None;
            }
            Action::Open(destination) if self.has_unsaved_work() => self.dialog = Some(Dialog::Unsaved(destination)),
            Action::Open(destination) | Action::OpenAnyway(destination) => self.open(destination),
            Action::DeleteSaved(id) => self.delete(&id),
            Action::StorageChanged => self.follow_other_tab(),
            Action::Go(path) => self.go(path),
            Action::GoToLine(line) => {
                (self.file, self.pane, self.wanted_line) = (DEFINITION_FILE.to_owned(), Pane::Output, Some(line));
            }
            Action::Focused(path) => {
                if self.focused.as_ref() != Some(&path) {
                    self.project.history.end_run();
                }
                self.focused = Some(path);
            }
            Action::ShowPage(page) => (self.page, self.pane, self.focused) = (page, Pane::Form, None),
            Action::ShowPane(pane) => self.pane = pane,
            Action::ShowFile(file) => self.file = file,
            Action::ShowDialog(dialog) => self.dialog = Some(dialog),
            Action::CloseDialog => self.dialog = None,
            Action::SetTarget(name) => self.set_target(name.parse().unwrap_or(self.target)),
            Action::SetStage(stage) => {
                self.project.history.end_run();
                self.stage = Some(stage);
            }
            Action::SetTheme(theme) => {
                self.theme = Some(theme);
                self.prefer("theme", theme);
            }
            Action::Tell(Some(text)) => self.tell(text),
            Action::Tell(None) => self.toast = None,
            Action::Warn(message) => self.warning = Some(message),
            Action::Dismiss => self.warning = None,
            // These need the browser or the findings, so the root component handles them.
            Action::Command(_) | Action::Fix(_) => {}
        }
        self.forget_what_is_gone();
    }

    pub fn finish_typing(&mut self) {
        if self.typing.take().is_some() {
            self.save_present_version();
        }
    }

    pub fn configure(&mut self, settings: Settings) {
        self.finish_typing();
        if settings.storage_key != self.settings.storage_key {
            self.store = settings.storage_key.as_deref().map(|name| Store::new(self.browser.clone(), name));
            self.save_afresh();
        }
        self.settings = settings;
        self.revision += 1;
        self.forget_what_is_gone();
    }

    fn prefer(&self, name: &str, value: &str) {
        if let Some(store) = &self.store {
            store.prefer(name, value);
        }
    }

    fn set_target(&mut self, target: Target) {
        self.target = target;
        self.revision += 1;
        self.prefer("target", target.name());
    }

    /// Lets go of whatever the view points at that is no longer there.
    fn forget_what_is_gone(&mut self) {
        let document = self.document().clone();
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
        self.project.published.at(path).is_some() || self.now().baseline_document().at(path).is_some()
    }

    fn change(&mut self, change: &Change) {
        let run = change.run();
        let before = self.project.history.before(run).clone();
        let mut shelf: Shelf = std::mem::take(&mut self.project.shelf);
        let outcome = shelf.apply(change, &self.scope(&before.document), &self.options());
        self.project.shelf = shelf;
        if let Change::Rename(path, key) | Change::RenameDeployed(path, key) = change
            && *path == self.page.owner
            && let Some(list) = path.parent()
        {
            self.page.owner = list.key(key.as_str());
        }
        if outcome.document != *self.document() {
            let version = before.with_document(outcome.document);
            self.record(if outcome.has_losses { version.with_clean_baseline() } else { version }, run.cloned());
        }
        self.dialog = None;
        self.toast = outcome.message.map(|text| Toast { text, offers_undo: outcome.has_losses });
        if let Some(path) = outcome.focus {
            self.go(path);
        }
    }

    /// What is typed on one line is one step of undo. Anything pasted, cut or typed over is a step of its own.
    fn type_text(&mut self, text: String) {
        let (added, removed) = text_span::difference(&self.now().text(), &text);
        let line = text[..added.start].matches('\n').count();
        let is_keystroke = text[added].chars().count() + removed <= 1;
        self.record(self.now().with_text(text), is_keystroke.then(|| Path::root().index(line)));
    }

    fn record(&mut self, version: Version, run: Option<Path>) {
        self.project.history.record(version, run);
        self.note_change();
    }

    fn travel(&mut self, step: fn(&mut History)) {
        let was_broken = self.now().syntax_error().is_some();
        step(&mut self.project.history);
        self.note_change();
        if !was_broken && self.now().syntax_error().is_some() {
            self.file = DEFINITION_FILE.to_owned();
        }
    }

    /// A toast is about the version before, and its Undo would now undo something else.
    fn note_change(&mut self) {
        self.revision += 1;
        self.toast = None;
        self.deleted.clear();
        if self.typing.is_none() {
            self.save_present_version();
        }
    }

    fn save_present_version(&mut self) {
        self.project.saved = self.now().to_saved();
        self.save();
    }

    fn go(&mut self, path: Path) {
        self.project.history.end_run();
        (self.page, self.pane, self.dialog) = (Page::of(&path), Pane::Form, None);
        self.focused = Some(path.clone());
        self.wanted_focus = Some(path);
    }
}

#[cfg(test)]
mod journey_tests;
#[cfg(test)]
mod project_tests;
#[cfg(test)]
pub mod random_tests;
#[cfg(test)]
pub mod test_support;
#[cfg(test)]
mod tests;
