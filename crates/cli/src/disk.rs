//! Reading and writing files.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use stowplan_core::ReadError;
use stowplan_core::document::MAX_BYTES;
use stowplan_import::{Files, MAX_FILES, Sources, is_relevant, is_skipped_folder};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::Failure;

pub fn name(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// Without `.` and `..`, and with links left as they are.
pub fn absolute(path: &Path) -> PathBuf {
    stowplan_import::resolve_path("", &name(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))).into()
}

/// The way from `folder`, which must be absolute, to `path`.
pub fn relative_name(path: &Path, folder: &Path) -> String {
    name(&pathdiff::diff_paths(absolute(path), folder).unwrap_or_else(|| path.to_owned()))
}

/// GitHub wants paths from the top of the checkout, whichever folder a step runs in.
pub fn name_in_checkout(file: &str) -> String {
    let top = std::env::var_os("GITHUB_WORKSPACE").map_or(PathBuf::from("."), PathBuf::from);
    let path = absolute(Path::new(file));
    path.strip_prefix(absolute(&top)).map_or_else(|_| file.to_owned(), name)
}

/// The text keeps its byte order mark, so that offsets into it are those of the file.
pub fn read(path: &Path) -> Result<String, ReadError> {
    // An empty buffer would be filled in many small reads.
    let mut bytes = Vec::with_capacity(16 * 1024);
    // One byte past the limit is enough for the readers to refuse it.
    let read = fs::File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 4).read_to_end(&mut bytes));
    read.map_err(|error| ReadError::in_file(&name(path), format!("The file cannot be read: {error}.")))?;
    Ok(encoding_of(&bytes).decode_without_bom_handling(&bytes).0.into_owned())
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding)
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &str) -> Option<Result<String, ReadError>> {
        let path = Path::new(path);
        fs::metadata(path).is_ok_and(|found| !found.is_dir()).then(|| read(path))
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
    let paths = relevant_files(path, is_relevant)?;
    if paths.is_empty() {
        return Err(format!("{} holds no definition, Terraform, Bicep, JSON or YAML file.", path.display()).into());
    }
    Ok(Sources::new(Disk, paths))
}

/// The files below a folder whose paths `is_wanted` takes.
pub fn relevant_files(path: &Path, is_wanted: fn(&str) -> bool) -> Result<Vec<String>, Failure> {
    let is_entered = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_skipped_folder(&entry.file_name().to_string_lossy())
    };
    let mut paths = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_entered) {
        let entry = entry?;
        paths.extend(Some(name(entry.path())).filter(|name| is_wanted(name) && entry.path().is_file()));
        if paths.len() > MAX_FILES {
            return Err(
                format!("{} holds more than 2,000 files to read. Choose a smaller folder.", path.display()).into()
            );
        }
    }
    Ok(paths)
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
    put_in_place(beside(path, text.as_bytes())?)
}

/// Gives files other texts, each in the encoding that it has. None is replaced before all have been written.
pub fn replace_texts(texts: &BTreeMap<String, String>) -> Result<(), Failure> {
    let mut staged = Vec::new();
    for (path, text) in texts.iter().map(|(path, text)| (Path::new(path), text)) {
        if fs::metadata(path).is_ok_and(|old| old.permissions().readonly()) {
            return Err(format!("{} is read-only, so nothing was written.", path.display()).into());
        }
        let bytes: Vec<u8> = match encoding_of(&fs::read(path).map_err(|error| cannot_write(path, &error))?) {
            encoding if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.clone().into_bytes(),
        };
        staged.push(beside(path, &bytes)?);
    }
    staged.into_iter().try_for_each(put_in_place)
}

/// A temporary file, and the place for which it is meant.
fn beside(path: &Path, bytes: &[u8]) -> Result<(NamedTempFile<()>, PathBuf), Failure> {
    let place = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = place.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let staged = fs::create_dir_all(folder)
        .and_then(|()| tempfile::Builder::new().make_in(folder, |staged| stage(staged, bytes, &place)));
    Ok((staged.map_err(|error| cannot_write(path, &error))?, place))
}

fn put_in_place((staged, place): (NamedTempFile<()>, PathBuf)) -> Result<(), Failure> {
    staged.persist(&place).map_err(|error| cannot_write(&place, &error.error))
}

/// Writes a new file that is to take the place of `old`, with the permissions of that.
pub fn stage(path: &Path, bytes: &[u8], old: &Path) -> io::Result<()> {
    let mut file = fs::File::create_new(path)?;
    if let Ok(old) = fs::metadata(old) {
        file.set_permissions(old.permissions())?;
    }
    file.write_all(bytes).inspect_err(|_| drop(fs::remove_file(path)))
}
