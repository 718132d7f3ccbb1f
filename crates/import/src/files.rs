//! The files that an import may read. Paths use forward slashes.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use stowplan_core::ReadError;
use stowplan_core::document::MAX_BYTES;

use crate::paths::{folder_of, name_of};
use crate::syntax::{Language, Unit, bicep, terraform};

pub const MAX_FILES: usize = 2000;

/// Where modules and data files come from, beyond those that the user named.
pub trait Files {
    /// The text of a file, or None if there is no such file.
    fn read(&self, path: &str) -> Option<Result<String, ReadError>>;
    /// The paths of the files directly in a folder.
    fn list(&self, folder: &str) -> Vec<String>;
    /// Whether a file or folder is there. None if these are only some of a project's files.
    fn exists(&self, _path: &str) -> Option<bool> {
        None
    }
}

/// Files in memory, by their paths.
impl Files for BTreeMap<String, String> {
    fn read(&self, path: &str) -> Option<Result<String, ReadError>> {
        self.get(path).cloned().map(Ok)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.keys().filter(|path| folder_of(path) == folder).cloned().collect()
    }
}

/// Files, of which some have another text than they were saved with.
pub struct Overlay<'o> {
    pub changed: &'o BTreeMap<String, String>,
    pub below: &'o dyn Files,
}

impl Files for Overlay<'_> {
    fn read(&self, path: &str) -> Option<Result<String, ReadError>> {
        self.changed.read(path).or_else(|| self.below.read(path))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let mut paths = [self.below.list(folder), self.changed.list(folder)].concat();
        paths.sort();
        paths.dedup();
        paths
    }

    fn exists(&self, path: &str) -> Option<bool> {
        if self.changed.contains_key(path) { Some(true) } else { self.below.exists(path) }
    }
}

/// Whether an import would look at a file of this name. Folders of tools and dependencies hold nothing of the user's.
pub fn is_relevant(path: &str) -> bool {
    let extension = path.rsplit('.').next().unwrap_or_default().to_lowercase();
    ["tf", "tfvars", "bicep", "bicepparam", "json", "jsonc", "yaml", "yml"].contains(&extension.as_str())
        && !path.ends_with("lock.json")
}

pub fn is_dockerfile(path: &str) -> bool {
    let name = name_of(path).to_lowercase();
    name.contains("dockerfile") && !name.ends_with("ignore")
}

pub fn is_skipped_folder(name: &str) -> bool {
    name.starts_with('.') && !matches!(name, "." | ".." | ".azure" | ".github")
        || matches!(name, "node_modules" | "target" | "obj")
}

/// `az` prints its warnings above its output, and they are copied with it. Their lines stay, empty.
fn without_warnings(text: String) -> String {
    let mut rest = text.trim_start();
    if !rest.starts_with("WARNING:") {
        return text;
    }
    while rest.starts_with("WARNING:") {
        rest = rest.split_once('\n').map_or("", |(_, below)| below.trim_start_matches(['\r', '\n']));
    }
    "\n".repeat(text[..text.len() - rest.len()].matches('\n').count()) + rest
}

/// Reads and parses each file once, within the limits of an import.
pub struct Loader<'f> {
    files: &'f dyn Files,
    texts: RefCell<HashMap<String, Rc<str>>>,
    bytes: std::cell::Cell<usize>,
    has_limits: bool,
    units: RefCell<HashMap<String, Rc<Unit>>>,
}

impl<'f> Loader<'f> {
    pub fn new(files: &'f dyn Files) -> Self {
        Self { files, texts: RefCell::default(), bytes: 0.into(), has_limits: true, units: RefCell::default() }
    }

    /// For Stowplan's own output, whose size the limits of a definition bound.
    pub fn without_limits(files: &'f dyn Files) -> Self {
        Self { has_limits: false, ..Self::new(files) }
    }

    pub fn text(&self, path: &str) -> Result<Option<Rc<str>>, ReadError> {
        if let Some(text) = self.texts.borrow().get(path) {
            return Ok(Some(text.clone()));
        }
        let Some(text) = self.files.read(path).transpose()? else { return Ok(None) };
        self.bytes.set(self.bytes.get() + text.len());
        if self.is_over_limit() {
            return Err(ReadError::in_file(
                path,
                "With this file the import passes 8 MB or 2,000 files. Choose a smaller folder.",
            ));
        }
        // Decoders put these in place of bytes that they cannot read.
        if let Some(line) = text.lines().position(|line| line.contains(['\u{fffd}', '\0'])) {
            let mut error = ReadError::in_file(path, "This line is not UTF-8 text. Save the file as UTF-8.");
            (error.line, error.column) = (line as u32 + 1, 1);
            return Err(error);
        }
        let text = text.trim_start_matches('\u{feff}').to_owned();
        let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
        Ok(Some(self.texts.borrow_mut().entry(path.to_owned()).or_insert(without_warnings(text).into()).clone()))
    }

    /// A file that only informs other checks. It counts against no limit, and a fault in it stops nothing.
    pub fn text_if_readable(&self, path: &str) -> Option<String> {
        self.files
            .read(path)?
            .ok()
            .filter(|text| !text.contains('\0'))
            .map(|text| text.trim_start_matches('\u{feff}').to_owned())
    }

    pub fn exists(&self, path: &str) -> Option<bool> {
        self.files.exists(path)
    }

    /// The paths of the files that have been read.
    pub fn paths_read(&self) -> Vec<String> {
        self.texts.borrow().keys().cloned().collect()
    }

    pub fn bytes_read(&self) -> usize {
        self.bytes.get()
    }

    pub fn is_over_limit(&self) -> bool {
        self.has_limits && (self.bytes.get() > MAX_BYTES || self.texts.borrow().len() >= MAX_FILES)
    }

    pub fn cached(
        &self,
        key: String,
        parse: impl FnOnce() -> Result<Option<Unit>, ReadError>,
    ) -> Result<Option<Rc<Unit>>, ReadError> {
        if let Some(unit) = self.units.borrow().get(&key) {
            return Ok(Some(unit.clone()));
        }
        Ok(parse()?.map(|unit| self.units.borrow_mut().entry(key).or_insert(Rc::new(unit)).clone()))
    }

    pub fn terraform(&self, folder: &str, paths: &[String]) -> Result<Option<Rc<Unit>>, ReadError> {
        self.cached(paths.join("\n"), || {
            let files = paths.iter().map(|path| Ok((path.as_str(), self.text(path)?.unwrap_or_default())));
            let unit = terraform::unit(folder, &files.collect::<Result<Vec<_>, ReadError>>()?)?;
            Ok((!paths.is_empty()).then_some(unit))
        })
    }

    /// The local module at `path`, if it is there.
    pub fn module(&self, language: Language, path: &str) -> Result<Option<Rc<Unit>>, ReadError> {
        if language == Language::Terraform {
            let mut paths: Vec<_> = self.files.list(path).into_iter().filter(|file| file.ends_with(".tf")).collect();
            paths.sort();
            return self.terraform(path, &paths);
        }
        self.cached(path.to_owned(), || {
            let Some(text) = self.text(path)? else { return Ok(None) };
            Ok(Some(match path.to_lowercase().ends_with(".bicep") {
                true => bicep::parse(path, &text)?.0,
                false => crate::syntax::arm::unit(&crate::syntax::arm::read_json(path, &text)?, folder_of(path)),
            }))
        })
    }
}
