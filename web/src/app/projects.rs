//! Opening and saving projects, so that nothing is lost to another tab or a full store.

use stowplan_core::document::Node;
use stowplan_core::editing::gallery;

use super::App;
use crate::history::Version;
use crate::host::{Host, Settings};
use crate::state::State;
use crate::storage::{self, Refusal, Store};

const CANNOT_SAVE: &str = "This browser's storage is full or blocked, so your changes are not being saved. \
                           Save stowplan.yaml to keep them.";

pub fn new_project(document: Node) -> Version {
    Version { project: storage::new_project_id(), baseline: document.clone(), document }
}

fn saved_project(store: &mut Store, id: &str) -> Option<Result<Version, String>> {
    let version = store.load(id)?.map(|document| {
        let baseline = store.load_baseline(id).unwrap_or_else(|| document.clone());
        Version { project: id.to_owned(), baseline, document }
    });
    Some(version)
}

fn first_starter(settings: &Settings) -> Version {
    new_project(gallery::starters(settings.policy.as_deref()).swap_remove(0).document)
}

fn cannot_open(cause: &str) -> String {
    format!("The definition cannot be opened. {cause}")
}

/// Opens the project last worked on, or else the host's definition, or else the first template.
pub fn first_state(settings: Settings, host: &Host, mut store: Option<&mut Store>) -> State {
    let saved = store.as_mut().and_then(|store| saved_project(store, &store.preference("current")?));
    let given = host.definition().map(|text| storage::read(&text).map(new_project));
    let warning = match (&saved, &given) {
        (Some(Err(cause)), _) => {
            Some(format!("Your last project cannot be opened. {cause} It is kept as it was, under Projects."))
        }
        (None, Some(Err(cause))) => Some(cannot_open(cause)).inspect(|message| host.failed(message)),
        _ => None,
    };
    let version = saved.into_iter().chain(given).find_map(Result::ok).unwrap_or_else(|| first_starter(&settings));
    let mut state = State::new(settings, version);
    state.warning = warning;
    if let Some(store) = store {
        state.target = store.preference("target").and_then(|name| name.parse().ok()).unwrap_or(state.target);
        let theme = store.preference("theme");
        state.theme = ["light", "dark"].into_iter().find(|name| theme.as_deref() == Some(name));
    }
    state.settle();
    state
}

impl App {
    pub(super) fn save(&mut self) {
        let Self { store: Some(store), state, analysis, .. } = self else { return };
        let project = &mut state.history.now.project;
        let mut saved = store.save(project, &analysis.yaml);
        if let Err(Refusal::ChangedElsewhere) = saved {
            *project = storage::new_project_id();
            saved = store.save(project, &analysis.yaml);
            state.warning =
                Some("Another tab changed this project too. Both versions are kept, under Projects.".to_owned());
        }
        if saved.and_then(|()| store.save_baseline(project, &state.history.now.baseline)).is_ok() {
            state.warning.take_if(|warning| warning == CANNOT_SAVE);
        } else {
            state.warning = Some(CANNOT_SAVE.to_owned());
        }
    }

    pub(super) fn open_text(&mut self, text: &str) {
        match storage::read(text) {
            Ok(document) => self.state.open(new_project(document)),
            Err(cause) => self.state.warning = Some(cannot_open(&cause)).inspect(|message| self.host.failed(message)),
        }
    }

    pub(super) fn open_saved(&mut self, id: &str) {
        match self.store.as_mut().and_then(|store| saved_project(store, id)) {
            Some(Ok(version)) => self.state.open(version),
            Some(Err(cause)) => self.state.warning = Some(cannot_open(&cause)),
            None => self.state.warning = Some(cannot_open("Another tab has deleted it.")),
        }
    }

    /// The project is opened first, so that undo brings it back.
    pub(super) fn delete_saved(&mut self, id: &str) {
        let Self { store: Some(store), state, .. } = self else { return };
        let current = state.history.now.clone();
        let deleted = saved_project(store, id).and_then(Result::ok);
        store.delete(id);
        let Some(deleted) = deleted else { return };
        let next = if current.project == id {
            let others = store.projects();
            others
                .iter()
                .find_map(|(id, _)| saved_project(store, id)?.ok())
                .unwrap_or_else(|| first_starter(&state.settings))
        } else {
            state.history.record(deleted, None);
            current
        };
        state.open(next);
        state.toast = Some("The project is deleted. Undo brings it back.".to_owned());
    }

    /// Follows another tab's edits. Saving is what settles a conflict, so what cannot be read is left for that.
    pub(super) fn follow_other_tab(&mut self) {
        let Self { store: Some(store), state, .. } = self else { return };
        let project = &state.history.now.project;
        if state.warning.as_deref() != Some(CANNOT_SAVE)
            && store.is_changed_elsewhere(project)
            && let Some(Ok(document)) = store.load(project)
        {
            state.replace_document(document, Some(stowplan_core::document::Path::root()));
            state.settle();
            state.toast = Some("Another tab changed this project, and this one follows. Undo goes back.".to_owned());
            // Writing it back could undo what the other tab has typed since.
            self.analysis.renew(state);
            self.analysed = Some(state.revision);
        }
    }
}
