//! Reading and writing files.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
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

/// Writes every file beside its place before it moves any there, so that a full disk changes nothing.
pub fn write_all(files: &[(PathBuf, String)]) -> Result<(), Failure> {
    let explain = |path: &Path, error: io::Error| format!("cannot write {}: {error}", path.display());
    let staged = files
        .iter()
        .map(|(path, text)| stage(path, text).map_err(|error| explain(path, error)))
        .collect::<Result<Vec<_>, _>>()?;
    for (temporary, path) in staged {
        temporary.persist(&path).map_err(|error| explain(&path, error.error))?;
    }
    Ok(())
}

fn stage(path: &Path, text: &str) -> io::Result<(tempfile::TempPath, PathBuf)> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    Ok((file.into_temp_path(), path))
}

/// Terraform files of workloads that are gone. Terraform would go on deploying them.
pub fn leftovers(files: &[(PathBuf, String)]) -> Vec<PathBuf> {
    let folders: BTreeSet<_> =
        files.iter().filter(|(path, _)| path.ends_with("versions.tf")).filter_map(|(path, _)| path.parent()).collect();
    let present = folders.into_iter().flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
    let is_workload = |name: &str| name.ends_with(".tf") && (name.starts_with("app-") || name.starts_with("job-"));
    let workloads = present.filter(|entry| is_workload(&entry.file_name().to_string_lossy())).map(|entry| entry.path());
    workloads.filter(|path| files.iter().all(|(own, _)| own != path)).collect::<BTreeSet<_>>().into_iter().collect()
}
