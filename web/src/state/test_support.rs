//! A browser in memory, and short ways to act in its tabs.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use stowplan_core::editing::{Question, Topic, gallery};

use super::*;
use crate::action::Destination;
use crate::storage::StorageArea;

/// What the tabs of one browser share.
#[derive(Default)]
pub struct Profile {
    pub lasting: RefCell<BTreeMap<String, String>>,
    pub is_full: Cell<bool>,
    ids: Cell<u32>,
}

pub struct Tab {
    profile: Rc<Profile>,
    own: RefCell<BTreeMap<String, String>>,
}

impl Tab {
    pub fn new(profile: &Rc<Profile>) -> Rc<Self> {
        Rc::new(Self { profile: profile.clone(), own: RefCell::default() })
    }

    /// Loads the page, or loads it again.
    pub fn load(self: &Rc<Self>) -> State {
        State::new(Settings { storage_key: Some("stowplan".to_owned()), ..settings() }, self.clone(), None)
    }

    fn area(&self, area: StorageArea) -> &RefCell<BTreeMap<String, String>> {
        if area == StorageArea::Lasting { &self.profile.lasting } else { &self.own }
    }
}

impl Browser for Tab {
    fn get(&self, area: StorageArea, key: &str) -> Option<String> {
        self.area(area).borrow().get(key).cloned()
    }

    fn set(&self, area: StorageArea, key: &str, value: Option<&str>) -> bool {
        match value {
            Some(_) if self.profile.is_full.get() => return false,
            Some(value) => self.area(area).borrow_mut().insert(key.to_owned(), value.to_owned()),
            None => self.area(area).borrow_mut().remove(key),
        };
        true
    }

    fn lasting_keys(&self) -> Vec<String> {
        self.profile.lasting.borrow().keys().cloned().collect()
    }

    fn new_project_id(&self) -> String {
        self.profile.ids.update(|count| count + 1);
        format!("{:04}", self.profile.ids.get())
    }
}

fn settings() -> Settings {
    Settings { targets: Target::ALL.to_vec(), ..Settings::default() }
}

/// A designer that saves nothing.
pub fn open(document: Node) -> State {
    State::new(settings(), Tab::new(&Rc::default()), Some(crate::version::Version::new(document)))
}

pub fn template(name: &str) -> Node {
    crate::version::read(gallery::templates().iter().find(|it| it.name == name).unwrap().definition).unwrap()
}

pub fn web_app() -> State {
    open(template("web-app"))
}

pub fn start(state: &mut State, name: &str) {
    state.reduce(Action::Open(Destination::Chosen(template(name))));
}

pub fn path(text: &str) -> Path {
    text.split('.').fold(Path::root(), |path, step| step.parse().map_or_else(|_| path.key(step), |at| path.index(at)))
}

pub fn value<'s>(state: &'s State, at: &str) -> Option<&'s str> {
    state.document().at(&path(at))?.scalar()
}

pub fn change(state: &mut State, change: Change) {
    state.reduce(change.into());
}

pub fn type_slowly(state: &mut State, at: &str, text: &str) {
    state.reduce(Action::Focused(path(at)));
    for end in 0..=text.len() {
        change(state, Change::Type { path: path(at), text: text[..end].to_owned(), keeps_empty: false });
    }
}

/// Types at the end of the text editor, key by key.
pub fn append(state: &mut State, text: &str) {
    for key in text.chars() {
        state.reduce(Action::TypeText(format!("{}{key}", state.now().text())));
    }
}

pub fn answer(state: &mut State, topic: Topic, at: &str, text: &str) {
    change(state, Change::Answer(Question { topic, path: path(at) }, text.to_owned()));
}

pub fn toast(state: &State) -> &str {
    state.toast.as_ref().map_or("", |toast| &toast.text)
}

pub fn complaints(state: &State) -> Vec<String> {
    let findings = state.definition().check(&state.options());
    findings.into_iter().filter(|it| it.severity > stowplan_core::Severity::Note).map(|it| it.message).collect()
}
