//! Projects saved in the browser. Each is its definition's text, under a key of its own.
//!
//! A second key holds the version with which Review changes compares it.

use std::collections::HashMap;

use stowplan_core::Definition;
use stowplan_core::document::{self, Node};
use stowplan_core::schema::{FORMAT_VERSION, parse_integer};
use web_sys::Storage;

use crate::state::DEFINITION_FILE;

const PROJECT: &str = "project:";
const BASELINE: &str = "baseline:";

pub struct Store {
    prefix: String,
    /// Each project's text as this tab last read or wrote it.
    seen: HashMap<String, String>,
    /// The same for each project's baseline.
    baselines: HashMap<String, Node>,
}

pub enum Refusal {
    ChangedElsewhere,
    FullOrBlocked,
}

/// Reads a stored or shared definition, or says why it cannot be opened.
pub fn read(text: &str) -> Result<Node, String> {
    let document = document::read(DEFINITION_FILE, text)
        .map_err(|error| format!("It is damaged at line {}. {}", error.line.max(1), error.message))?;
    match document.get("stowplan").and_then(Node::scalar).and_then(parse_integer) {
        Some(version) if version > FORMAT_VERSION => Err("It comes from a newer version of Stowplan.".to_owned()),
        _ if !document.is_map() => Err("It is damaged: it holds no definition.".to_owned()),
        _ => Ok(document),
    }
}

pub fn new_project_id() -> String {
    format!("{:x}-{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 1e6) as u64)
}

/// When a project was started, which its id holds.
pub fn start_of(project: &str) -> Option<String> {
    let milliseconds = u64::from_str_radix(project.split('-').next()?, 16).ok()?;
    Some(js_sys::Date::new(&(milliseconds as f64).into()).to_locale_string("en-GB", &Default::default()).into())
}

// gloo's own accessors throw where storage is blocked.
fn lasting() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}

fn of_this_tab() -> Option<Storage> {
    gloo::utils::window().session_storage().ok()?
}

impl Store {
    pub fn new(name: &str) -> Self {
        Self { prefix: format!("{name}:"), seen: HashMap::new(), baselines: HashMap::new() }
    }

    fn key_of(&self, project: &str) -> String {
        format!("{}{PROJECT}{project}", self.prefix)
    }

    fn baseline_key_of(&self, project: &str) -> String {
        format!("{}{BASELINE}{project}", self.prefix)
    }

    /// What this tab last chose, or else what any tab did.
    pub fn preference(&self, name: &str) -> Option<String> {
        let key = self.prefix.clone() + name;
        [of_this_tab(), lasting()].iter().flatten().find_map(|storage| storage.get_item(&key).ok()?)
    }

    pub fn prefer(&self, name: &str, value: &str) {
        for storage in [of_this_tab(), lasting()].iter().flatten() {
            // A choice that is forgotten costs a click, and saving the project reports the cause.
            let _ = storage.set_item(&(self.prefix.clone() + name), value);
        }
    }

    fn text(&self, project: &str) -> Option<String> {
        lasting()?.get_item(&self.key_of(project)).ok()?
    }

    /// The id and text of each project, the newest first.
    pub fn projects(&self) -> Vec<(String, String)> {
        let Some(storage) = lasting() else { return Vec::new() };
        let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
        let mut projects: Vec<(String, String)> = Vec::new();
        for id in keys.filter_map(|key| key.strip_prefix(&self.key_of("")).map(String::from)) {
            let position = projects.partition_point(|(other, _)| *other > id);
            projects.insert(position, (id.clone(), self.text(&id).unwrap_or_default()));
        }
        projects
    }

    pub fn load(&mut self, project: &str) -> Option<Result<Node, String>> {
        let text = self.text(project)?;
        Some(read(&text).inspect(|_| {
            self.seen.insert(project.to_owned(), text);
        }))
    }

    pub fn is_changed_elsewhere(&self, project: &str) -> bool {
        self.text(project).is_some_and(|text| self.seen.get(project) != Some(&text))
    }

    pub fn save(&mut self, project: &str, text: &str) -> Result<(), Refusal> {
        if self.is_changed_elsewhere(project) {
            return Err(Refusal::ChangedElsewhere);
        }
        lasting()
            .and_then(|storage| storage.set_item(&self.key_of(project), text).ok())
            .ok_or(Refusal::FullOrBlocked)?;
        self.seen.insert(project.to_owned(), text.to_owned());
        self.prefer("current", project);
        Ok(())
    }

    pub fn load_baseline(&mut self, project: &str) -> Option<Node> {
        let baseline = read(&lasting()?.get_item(&self.baseline_key_of(project)).ok()??).ok()?;
        self.baselines.insert(project.to_owned(), baseline.clone());
        Some(baseline)
    }

    pub fn save_baseline(&mut self, project: &str, baseline: &Node) -> Result<(), Refusal> {
        if self.baselines.get(project) != Some(baseline) {
            let text = Definition { document: baseline.clone() }.to_yaml();
            lasting()
                .and_then(|storage| storage.set_item(&self.baseline_key_of(project), &text).ok())
                .ok_or(Refusal::FullOrBlocked)?;
            self.baselines.insert(project.to_owned(), baseline.clone());
        }
        Ok(())
    }

    pub fn delete(&mut self, project: &str) {
        self.baselines.remove(project);
        for key in [self.key_of(project), self.baseline_key_of(project)] {
            lasting().and_then(|storage| storage.remove_item(&key).ok());
        }
    }
}
