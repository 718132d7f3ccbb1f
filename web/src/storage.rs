//! Projects saved in the browser, each under keys of its own.

use std::rc::Rc;

const PROJECT: &str = "project:";
const DRAFT: &str = "draft:";
const BASELINE: &str = "baseline:";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum StorageArea {
    Lasting,
    OfThisTab,
}

/// What saving needs of a browser. Tests have one of their own.
pub trait Browser {
    fn get(&self, area: StorageArea, key: &str) -> Option<String>;
    /// None removes the key. It is false if storage is full or blocked.
    fn set(&self, area: StorageArea, key: &str, value: Option<&str>) -> bool;
    fn lasting_keys(&self) -> Vec<String>;
    /// A later id sorts after an earlier one.
    fn new_project_id(&self) -> String;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    /// The last definition that could be read.
    pub yaml: String,
    /// The text, while it has a syntax error.
    pub draft: Option<String>,
    pub baseline: Option<String>,
}

impl Saved {
    /// What the text editor shows, without secret values.
    pub fn text(&self) -> &str {
        self.draft.as_ref().unwrap_or(&self.yaml)
    }
}

#[derive(Clone)]
pub struct Store {
    browser: Rc<dyn Browser>,
    prefix: String,
}

impl Store {
    pub fn new(browser: Rc<dyn Browser>, name: &str) -> Self {
        Self { browser, prefix: format!("{name}:") }
    }

    fn key(&self, kind: &str, id: &str) -> String {
        format!("{}{kind}{id}", self.prefix)
    }

    /// What this tab last chose, or else what any tab did.
    pub fn preference(&self, name: &str) -> Option<String> {
        [StorageArea::OfThisTab, StorageArea::Lasting]
            .into_iter()
            .find_map(|area| self.browser.get(area, &self.key(name, "")))
    }

    pub fn prefer(&self, name: &str, value: &str) {
        for area in [StorageArea::OfThisTab, StorageArea::Lasting] {
            // A choice that is forgotten costs a click, and saving the project reports the cause.
            self.browser.set(area, &self.key(name, ""), Some(value));
        }
    }

    /// The newest comes first.
    pub fn project_ids(&self) -> Vec<String> {
        let (keys, start) = (self.browser.lasting_keys(), self.key(PROJECT, ""));
        let mut ids: Vec<String> = keys.iter().filter_map(|key| key.strip_prefix(&start).map(String::from)).collect();
        stowplan_core::order::sort_by(&mut ids, |a, b| b.cmp(a));
        ids
    }

    pub fn read(&self, id: &str) -> Option<Saved> {
        let get = |kind| self.browser.get(StorageArea::Lasting, &self.key(kind, id));
        Some(Saved { yaml: get(PROJECT)?, draft: get(DRAFT), baseline: get(BASELINE) })
    }

    /// It is false if storage is full or blocked.
    pub fn write(&self, id: &str, saved: &Saved) -> bool {
        let set = |kind, value| self.browser.set(StorageArea::Lasting, &self.key(kind, id), value);
        set(PROJECT, Some(&saved.yaml))
            && set(DRAFT, saved.draft.as_deref())
            && set(BASELINE, saved.baseline.as_deref())
    }

    pub fn delete(&self, id: &str) {
        for kind in [PROJECT, DRAFT, BASELINE] {
            self.browser.set(StorageArea::Lasting, &self.key(kind, id), None);
        }
    }
}
