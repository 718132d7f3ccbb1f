//! The editor's buffers over the files on disk, and which of them are checked together.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

use stowplan_core::editing::text::Typed;
use stowplan_core::outline::Text;
use stowplan_core::rules::sources::SYNTAX;
use stowplan_core::{Finding, Fix, Options, ReadError};
use stowplan_import::{Files, Overlay, Sources, check_definition, name_of};

use crate::disk::{self, Disk};

/// Each costs another check.
const MAX_UNREADABLE: usize = 5;

/// What is checked as a whole.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckScope {
    Definition(String),
    /// The Terraform and Bicep below a folder.
    Folder(String),
}

#[derive(Default)]
pub struct Workspace {
    pub folders: Vec<String>,
    pub options: Options,
    buffers: Buffers,
    /// The source files below each folder. None if there are too many.
    listings: HashMap<String, Option<Vec<String>>>,
}

#[derive(Clone, Default)]
struct Buffers(Rc<BTreeMap<String, String>>);

impl Buffers {
    fn over_disk(&self) -> Overlay<'_> {
        Overlay { changed: &self.0, below: &Disk }
    }
}

impl Files for Buffers {
    fn read(&self, path: &str) -> Option<Result<String, ReadError>> {
        self.over_disk().read(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.over_disk().list(folder)
    }

    fn exists(&self, path: &str) -> Option<bool> {
        self.over_disk().exists(path)
    }
}

fn is_source(path: &str) -> bool {
    let name = name_of(path).to_lowercase();
    [".tf", ".tfvars", ".tfvars.json", ".bicep", ".bicepparam"].iter().any(|ending| name.ends_with(ending))
        || name.ends_with(".json") && name.contains("parameters")
        || matches!(name.as_str(), "azure.yaml" | "azure.yml")
}

fn is_definition(path: &str, text: &str) -> bool {
    // A pipeline may have a job of that name.
    let is_format = |rest: &str| rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
    let starts_definition =
        |line: &str| line.strip_prefix("stowplan:").is_some_and(is_format) || line.contains("\"stowplan\": 1");
    matches!(name_of(path), "stowplan.yaml" | "stowplan.yml" | "stowplan.json")
        || text.trim_start_matches('\u{feff}').lines().any(starts_definition)
}

fn mentions_container_apps(text: &str) -> bool {
    let text = text.to_lowercase();
    ["container_app", "container-app", "containerapp", "microsoft.app/", "res/app/", "res-app-"]
        .iter()
        .any(|mark| text.contains(mark))
}

fn finding_of(error: &ReadError) -> Finding {
    SYNTAX.finding(Some(&error.origin()), &error.message)
}

impl Workspace {
    /// Without a text, the buffer is closed.
    pub fn set_buffer(&mut self, path: &str, text: Option<String>) {
        let buffers = Rc::make_mut(&mut self.buffers.0);
        match text {
            Some(text) => buffers.insert(path.to_owned(), text),
            None => buffers.remove(path),
        };
    }

    pub fn open_paths(&self) -> Vec<String> {
        self.buffers.0.keys().cloned().collect()
    }

    /// Files may have come or gone.
    pub fn forget_listings(&mut self) {
        self.listings.clear();
    }

    pub fn text(&self, path: &str) -> Text {
        Text::new(path, &self.buffers.read(path).and_then(Result::ok).unwrap_or_default())
    }

    /// The text of an open buffer that holds a definition.
    pub fn definition(&self, path: &str) -> Option<&str> {
        self.buffers.0.get(path).map(String::as_str).filter(|text| !is_source(path) && is_definition(path, text))
    }

    /// A module is checked with the roots that call it, so a project is the widest folder that is not too large.
    pub fn project_of(&mut self, path: &str) -> Option<CheckScope> {
        if self.definition(path).is_some() {
            return Some(CheckScope::Definition(path.to_owned()));
        }
        if !is_source(path) || !Path::new(path).is_absolute() {
            return None;
        }
        let mut folders: Vec<_> = Path::new(path).ancestors().skip(1).map(disk::name).collect();
        folders.truncate(folders.iter().position(|folder| self.folders.contains(folder)).unwrap_or(0) + 1);
        folders.into_iter().rev().find(|folder| self.listing(folder).is_some()).map(CheckScope::Folder)
    }

    fn listing(&mut self, folder: &str) -> Option<&Vec<String>> {
        let list = || disk::relevant_files(Path::new(folder), is_source).ok();
        self.listings.entry(folder.to_owned()).or_insert_with(list).as_ref()
    }

    /// Only the fixes that `is_wanted` get their text edits.
    pub fn check(&mut self, project: &CheckScope, is_wanted: &dyn Fn(&Finding, &Fix) -> bool) -> Vec<Finding> {
        match project {
            CheckScope::Definition(path) => self.check_definition(path, is_wanted),
            CheckScope::Folder(folder) => {
                let options = self.options.clone();
                self.check_folder(folder, &|sources| Ok(sources.check_with_fixes(&options, is_wanted)?.findings))
            }
        }
    }

    pub fn check_first_stage(&mut self, folder: &str) -> Vec<Finding> {
        let options = self.options.clone();
        self.check_folder(folder, &|sources| sources.check_first_stage(&options))
    }

    fn check_definition(&self, path: &str, is_wanted: &dyn Fn(&Finding, &Fix) -> bool) -> Vec<Finding> {
        let Some(text) = self.definition(path) else { return Vec::new() };
        check_definition(path, text, &self.options, is_wanted).unwrap_or_else(|_| match Typed::read(path, text) {
            Ok(typed) => typed.errors.iter().map(finding_of).chain(typed.check(&self.options, is_wanted)).collect(),
            Err(error) => vec![finding_of(&error)],
        })
    }

    fn check_folder(
        &mut self,
        folder: &str,
        check: &dyn Fn(Sources) -> Result<Vec<Finding>, ReadError>,
    ) -> Vec<Finding> {
        let mut paths = self.listing(folder).cloned().unwrap_or_default();
        let is_unsaved =
            |path: &&String| is_source(path) && Path::new(path).starts_with(folder) && !Path::new(path).exists();
        paths.retain(|path| Path::new(path).exists());
        paths.extend(self.buffers.0.keys().filter(is_unsaved).cloned());
        let mut texts = paths.iter().filter_map(|path| self.buffers.read(path)?.ok());
        if !texts.any(|text| mentions_container_apps(&text)) {
            return Vec::new();
        }
        let mut unreadable: Vec<ReadError> = Vec::new();
        let findings = loop {
            match check(Sources::new(self.buffers.clone(), paths.clone())) {
                Ok(findings) => break findings,
                Err(error) if error.message.starts_with(stowplan_import::NOTHING_FOUND) => break Vec::new(),
                Err(error) if unreadable.contains(&error) || unreadable.len() == MAX_UNREADABLE => break Vec::new(),
                // The rest of its folder would be judged wrongly without it. The other folders are still checked.
                Err(error) => {
                    paths.retain(|path| Path::new(path).parent() != Path::new(&error.file).parent());
                    unreadable.push(error);
                }
            }
        };
        unreadable.iter().map(finding_of).chain(findings).collect()
    }
}
