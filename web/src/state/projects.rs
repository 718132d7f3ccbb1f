//! Opening, saving and deleting projects, so that nothing is lost to another project, another tab or a full store.

use stowplan_core::Target;
use stowplan_core::document::Node;
use stowplan_core::editing::{Shelf, gallery};
use stowplan_core::inputs::Scope;

use super::{State, Toast};
use crate::action::{Destination, Pane};
use crate::history::History;
use crate::host::Settings;
use crate::pages::Page;
use crate::storage::{Browser, Saved, Store};
use crate::version::{DEFINITION_FILE, Version, cause_of};

const CANNOT_SAVE: &str = "This browser's storage is full or blocked, so your changes are not being saved. \
                           Save stowplan.yaml to keep them.";
const DELETED_ELSEWHERE: &str = "Another tab has deleted this project. It is saved again only if you change it.";

/// The open project. Nothing here outlives a switch to another.
pub struct OpenProject {
    pub id: String,
    pub history: History,
    pub shelf: Shelf,
    /// The present version as it may leave the page.
    pub saved: Saved,
    /// The document as it was opened or last left the page. Whatever it holds may be deployed.
    pub published: Node,
    standing: Standing,
    /// Nobody chose it: it is the template that a first visit shows.
    is_welcome: bool,
    has_followed_other_tab: bool,
}

/// What the store holds of the open project, as far as this tab knows.
#[derive(PartialEq)]
enum Standing {
    Stored(Saved),
    /// The last write failed, and left this.
    Refused(Option<Saved>),
    /// It is to be written now.
    New,
    /// It is written only once it differs from this.
    Withheld(Saved),
}

impl OpenProject {
    fn new(id: String, version: Version) -> Self {
        Self {
            id,
            saved: version.to_saved(),
            published: version.document.clone(),
            history: History::new(version),
            shelf: Shelf::default(),
            standing: Standing::New,
            is_welcome: false,
            has_followed_other_tab: false,
        }
    }

    fn load(store: &Store, id: &str) -> Option<Result<Self, String>> {
        let saved = store.read(id)?;
        Some(match Version::from_saved(&saved) {
            Ok(version) => Ok(Self { standing: Standing::Stored(saved), ..Self::new(id.to_owned(), version) }),
            Err(error) => Err(cause_of(&error)),
        })
    }

    fn template(settings: &Settings, browser: &dyn Browser) -> Self {
        let starter = gallery::starters(settings.policy.as_ref()).swap_remove(0);
        Self::new(browser.new_project_id(), Version::new(starter.document))
    }

    /// What is shown in the place of a project that is gone. A template is not saved until someone changes it.
    fn substitute(settings: &Settings, browser: &dyn Browser, store: &Store) -> Self {
        let newest = store.project_ids().iter().find_map(|id| Self::load(store, id)?.ok());
        newest.unwrap_or_else(|| {
            let template = Self::template(settings, browser);
            Self { standing: Standing::Withheld(template.saved.clone()), ..template }
        })
    }

    fn last_seen(&self) -> Option<&Saved> {
        match &self.standing {
            Standing::Stored(saved) => Some(saved),
            Standing::Refused(left) => left.as_ref(),
            Standing::New | Standing::Withheld(_) => None,
        }
    }
}

/// The project that a visit starts with, and a warning if that is not the one that it should be.
pub fn first(
    settings: &Settings,
    browser: &dyn Browser,
    store: Option<&Store>,
    given: Option<Version>,
) -> (OpenProject, Option<String>) {
    let given = given.map(|version| OpenProject::new(browser.new_project_id(), version));
    let Some((store, id)) = store.and_then(|store| Some((store, store.preference("current")?))) else {
        return (
            given.unwrap_or_else(|| OpenProject { is_welcome: true, ..OpenProject::template(settings, browser) }),
            None,
        );
    };
    let warning = match OpenProject::load(store, &id) {
        Some(Ok(project)) => return (project, None),
        Some(Err(cause)) => {
            format!("Your last project cannot be opened. {cause} It is kept as it was, under Projects.")
        }
        None => "The project that was last open here is no longer saved in this browser.".to_owned(),
    };
    (given.unwrap_or_else(|| OpenProject::substitute(settings, browser, store)), Some(warning))
}

impl State {
    pub(super) fn save(&mut self) {
        let Self { store: Some(store), project, .. } = self else { return };
        if matches!(&project.standing, Standing::Stored(own) | Standing::Withheld(own) if *own == project.saved) {
            return;
        }
        let is_anothers = |stored: Saved| Some(&stored) != project.last_seen() && stored != project.saved;
        if store.read(&project.id).is_some_and(is_anothers) {
            project.id = self.browser.new_project_id();
            self.warning =
                Some("Another tab changed this project too. Both versions are kept, under Projects.".to_owned());
        }
        if store.write(&project.id, &project.saved) {
            project.standing = Standing::Stored(project.saved.clone());
            store.prefer("current", &project.id);
            self.warning.take_if(|warning| [CANNOT_SAVE, DELETED_ELSEWHERE].contains(&warning.as_str()));
        } else {
            project.standing = Standing::Refused(store.read(&project.id));
            self.warning = Some(CANNOT_SAVE.to_owned());
        }
    }

    /// For a page that is closing. It changes no state, so it need not wait for an action's turn.
    pub fn save_typing_at_once(&self) {
        let Self { store: Some(store), typing: Some(_), project, .. } = self else { return };
        let is_changed_elsewhere = store.read(&project.id).as_ref() != project.last_seen();
        let id = if is_changed_elsewhere { self.browser.new_project_id() } else { project.id.clone() };
        if store.write(&id, &self.now().to_saved()) {
            store.prefer("current", &id);
        }
    }

    /// For a store that has never seen the project.
    pub(super) fn save_afresh(&mut self) {
        self.project.standing = Standing::New;
        self.save();
    }

    pub(super) fn has_unsaved_work(&mut self) -> bool {
        self.save();
        let is_refused = self.store.is_some() && matches!(self.project.standing, Standing::Refused(_));
        let is_template =
            || gallery::starters(self.settings.policy.as_ref()).iter().any(|it| it.document == *self.document());
        is_refused && (self.project.history.can_undo() || !is_template())
    }

    pub(super) fn open(&mut self, destination: Destination) {
        self.dialog = None;
        self.deleted.clear();
        match destination {
            Destination::Saved(id) if id == self.project.id => {}
            Destination::Saved(id) => match self.store.as_ref().and_then(|store| OpenProject::load(store, &id)) {
                Some(Ok(project)) => self.switch_to(project),
                Some(Err(cause)) => self.warning = Some(cannot_open(&cause)),
                None => self.warning = Some(cannot_open("Another tab has deleted it.")),
            },
            Destination::Given(version) => {
                // A host that keeps the text gives it anew after each keystroke.
                let is_same_project = version.document.get("name") == self.document().get("name");
                let page = self.page.clone();
                self.forget_untouched_welcome();
                self.start(version);
                self.warning.take_if(|warning| warning.starts_with(&cannot_open("")));
                if is_same_project {
                    self.page = page;
                }
            }
            Destination::Chosen(document) => {
                self.suit_target_to(&document);
                if self.store.is_some() {
                    self.start(Version::new(document));
                } else {
                    // Nothing else keeps what was open, so here it is a step that can be undone.
                    self.project.published = document.clone();
                    self.record(Version::new(document), None);
                    self.show_project();
                }
            }
        }
    }

    fn start(&mut self, version: Version) {
        self.switch_to(OpenProject::new(self.browser.new_project_id(), version));
    }

    fn switch_to(&mut self, project: OpenProject) {
        self.project = project;
        (self.stage, self.toast) = (None, None);
        self.warning.take_if(|warning| [CANNOT_SAVE, DELETED_ELSEWHERE].contains(&warning.as_str()));
        self.show_project();
    }

    pub(super) fn show_project(&mut self) {
        (self.page, self.pane, self.focused) = (Page::first(self.document()), Pane::Form, None);
        self.revision += 1;
        if self.now().syntax_error().is_some() {
            self.file = DEFINITION_FILE.to_owned();
        }
        if matches!(self.project.standing, Standing::Stored(_)) {
            self.prefer("current", &self.project.id);
        }
        self.save();
    }

    fn forget_untouched_welcome(&self) {
        let Self { store: Some(store), project, .. } = self else { return };
        let is_untouched = !project.history.can_undo() && !project.history.can_redo();
        if project.is_welcome && is_untouched && store.read(&project.id).as_ref() == project.last_seen() {
            store.delete(&project.id);
        }
    }

    /// Only azd builds a workload from its source.
    fn suit_target_to(&mut self, document: &Node) {
        let has_source = Scope::unresolved(document).project().workloads().iter().any(|it| it.source().is_set());
        let azd = if self.target.is_terraform() { Target::AzdTerraform } else { Target::AzdBicep };
        if has_source && self.settings.targets.contains(&azd) {
            self.set_target(azd);
        }
    }

    pub(super) fn delete(&mut self, id: &str) {
        let Some((store, stored)) = self.store.clone().and_then(|store| store.read(id).map(|it| (store, it))) else {
            return;
        };
        store.delete(id);
        if id == self.project.id {
            self.deleted.push((id.to_owned(), self.project.saved.clone()));
            self.switch_to(OpenProject::substitute(&self.settings, &*self.browser, &store));
        } else {
            self.deleted.push((id.to_owned(), stored));
            // There may be room for it now.
            self.save();
        }
        self.toast = Some(Toast { text: "The project is deleted.".to_owned(), offers_undo: true });
    }

    pub(super) fn restore_deleted(&mut self) {
        let (Some(store), Some((id, saved))) = (&self.store, self.deleted.last()) else { return };
        // Another tab that had it open may have saved it again.
        let id = if store.read(id).is_some() { self.browser.new_project_id() } else { id.clone() };
        if !store.write(&id, saved) {
            store.delete(&id);
            return self.tell("The browser's storage has no room for the deleted project.");
        }
        self.deleted.pop();
        let text = "The project is back, under Projects.".to_owned();
        self.toast = Some(Toast { text, offers_undo: false });
    }

    /// A tab whose own work is not saved does not follow. Saving settles that conflict.
    pub(super) fn follow_other_tab(&mut self) {
        let Self { store: Some(store), project, .. } = self else { return };
        let stored = store.read(&project.id);
        if matches!(project.standing, Standing::Refused(_)) || stored.as_ref() == project.last_seen() {
            return;
        }
        match OpenProject::load(store, &project.id) {
            None => {
                project.standing = Standing::Withheld(project.saved.clone());
                self.warning = Some(DELETED_ELSEWHERE.to_owned());
            }
            Some(Ok(theirs)) => {
                let published = project.published.clone();
                *project = OpenProject { published, has_followed_other_tab: true, ..theirs };
                self.revision += 1;
                self.warning.take_if(|warning| warning == DELETED_ELSEWHERE);
                self.tell("Another tab changed this project, and this one follows.");
            }
            Some(Err(_)) => {}
        }
    }

    pub(super) fn explain_end_of_history(&mut self) {
        if self.project.has_followed_other_tab {
            self.tell("Undo stops here, because another tab made the change before this. Undo it there.");
        }
    }
}

pub fn cannot_open(cause: &str) -> String {
    format!("The definition cannot be opened. {cause}")
}
