//! Reading and writing files.

use std::io::{Read, Write};
use std::path::Path;
use std::{fs, io};

use stowplan_core::ReadError;
use stowplan_core::document::MAX_BYTES;
use stowplan_import::{Files, MAX_FILES, Sources, is_relevant, is_skipped_folder};
use walkdir::WalkDir;

use crate::Failure;

pub fn name(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

pub fn read(path: &Path) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough for the readers to refuse it.
    let read = fs::File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 4).read_to_end(&mut bytes));
    read.map_err(|error| ReadError::in_file(&name(path), format!("The file cannot be read: {error}.")))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

struct Disk;

impl Files for Disk {
    fn read(&self, path: &str) -> Option<Result<String, ReadError>> {
        let path = Path::new(path);
        (path.exists() && !path.is_dir()).then(|| read(path))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(if folder.is_empty() { "." } else { folder }).into_iter().flatten().flatten();
        entries.map(|entry| stowplan_import::resolve_path(folder, &entry.file_name().to_string_lossy())).collect()
    }

    fn exists(&self, path: &str) -> Option<bool> {
        Path::new(if path.is_empty() { "." } else { path }).try_exists().ok()
    }
}

/// A file alone, or every file of interest below a folder.
pub fn sources(path: &Path) -> Result<Sources, Failure> {
    if !fs::metadata(path).map_err(|error| format!("{}: {error}", path.display()))?.is_dir() {
        return Ok(Sources::new(Disk, vec![name(path)]));
    }
    let is_entered = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_skipped_folder(&entry.file_name().to_string_lossy())
    };
    let mut paths = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_entered) {
        let entry = entry?;
        paths.extend(Some(name(entry.path())).filter(|name| is_relevant(name) && entry.path().is_file()));
        if paths.len() > MAX_FILES {
            return Err(
                format!("{} holds more than 2,000 files to read. Choose a smaller folder.", path.display()).into()
            );
        }
    }
    if paths.is_empty() {
        return Err(format!("{} holds no definition, Terraform, Bicep, JSON or YAML file.", path.display()).into());
    }
    Ok(Sources::new(Disk, paths))
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    format!("cannot write {}: {error}", path.display()).into()
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, text: &str) -> Result<(), Failure> {
    if path.symlink_metadata().is_ok() {
        return Err(format!("{} exists, so nothing was written.", path.display()).into());
    }
    replace(path, text)
}

/// Writes a file beside its place and then moves it there, so that a full disk changes nothing.
pub fn replace(path: &Path, text: &str) -> Result<(), Failure> {
    let write = || {
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let staged = tempfile::Builder::new().make_in(folder, |staged| stage(staged, text, &path))?;
        staged.persist(&path).map_err(|error| error.error)
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// Writes a new file that is to take the place of `old`, with the permissions of that.
pub fn stage(path: &Path, text: &str, old: &Path) -> io::Result<()> {
    let mut file = fs::File::create_new(path)?;
    if let Ok(old) = fs::metadata(old) {
        file.set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
}
