//! The folder into which `render` writes, which the user's own files may share.
//!
//! The manifest says which files Stowplan wrote, and what they held. No other file is changed without `--force`, and
//! no other is ever removed.

use std::fs;
use std::path::{Path, PathBuf};

use stowplan_core::File;
use stowplan_core::outline::Text;
use stowplan_core::render::manifest::{self, Entry, NOTICE};
use stowplan_core::words::count;

use crate::{Failure, disk};

/// Files are written here first. The next run clears what an interrupted one has left.
const STAGING: &str = ".stowplan-staging";
/// The checksum of a file that is Stowplan's but whose contents are not known.
const UNKNOWN_CHECKSUM: &str = "0000000000000000";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Condition {
    Missing,
    Current,
    /// As release 0.1 wrote it: the same, but for the notice.
    LacksNotice,
    /// As an earlier run wrote it.
    Outdated,
    Edited,
    /// No manifest names it.
    Foreign,
}

pub struct OutFolder<'p> {
    root: &'p Path,
    wanted: Vec<(File, Condition)>,
    /// Files of earlier runs that the definition no longer gives, and that nobody has edited.
    removable: Vec<Entry>,
    /// The same, but someone may have. They stay, and stay in the manifest.
    lingering: Vec<Entry>,
}

impl<'p> OutFolder<'p> {
    pub fn survey(root: &'p Path, mut files: Vec<File>) -> Self {
        files.retain(|file| file.path != manifest::PATH);
        let read = |path: &str| disk::read(&root.join(path)).ok().map(|text| Text::new(path, &text).plain);
        let entries = read(manifest::PATH).map_or_else(|| released_entries(root), |text| manifest::read(&text));
        let is_unedited = |path: &str| read(path).is_some_and(|text| entries.contains(&Entry::new(path, &text)));
        let condition_of = |file: &File| match read(&file.path) {
            None if root.join(&file.path).symlink_metadata().is_err() => Condition::Missing,
            Some(text) if text == file.text => Condition::Current,
            Some(text) if text == manifest::without_notice(&file.text) => Condition::LacksNotice,
            _ if is_unedited(&file.path) => Condition::Outdated,
            _ if entries.iter().any(|it| it.path == file.path && it.checksum != UNKNOWN_CHECKSUM) => Condition::Edited,
            _ => Condition::Foreign,
        };
        let mut folder = Self { root, wanted: Vec::new(), removable: Vec::new(), lingering: Vec::new() };
        for entry in &entries {
            let is_listed = folder.removable.iter().chain(&folder.lingering).any(|it| it.path == entry.path);
            // Some file systems take two names that differ in case for one file.
            let real = |path: &str| fs::canonicalize(root.join(path)).ok();
            let is_same = |path: &str| path.eq_ignore_ascii_case(&entry.path) && real(path) == real(&entry.path);
            let is_wanted = files.iter().any(|file| is_same(&file.path));
            if is_listed || is_wanted || !root.join(&entry.path).is_file() {
                continue;
            }
            if is_unedited(&entry.path) && link_on_the_way(root, &entry.path).is_none() {
                folder.removable.push(entry.clone());
            } else {
                folder.lingering.push(entry.clone());
            }
        }
        for file in files {
            let condition = condition_of(&file);
            folder.wanted.push((file, condition));
        }
        folder
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    /// A line for each file that only the user can decide about.
    pub fn warnings(&self) -> String {
        let warning = |entry: &Entry| {
            format!(
                "{}: the definition no longer gives this file, and it may have been edited. Delete it, or keep it as \
                 your own by deleting its line in {}.\n",
                self.path(&entry.path).display(),
                manifest::PATH
            )
        };
        self.lingering.iter().map(warning).collect()
    }

    /// A line for each file that writing would change.
    pub fn stale_files(&self) -> String {
        let mut lines = String::new();
        for (file, condition) in &self.wanted {
            if !matches!(condition, Condition::Current | Condition::LacksNotice) {
                lines += &format!("{} is stale or missing.\n", self.path(&file.path).display());
            }
        }
        for entry in &self.removable {
            lines += &format!("{} is stale: the definition no longer gives it.\n", self.path(&entry.path).display());
        }
        lines
    }

    /// Brings the folder up to date, and says what it did.
    pub fn write(&self, is_forced: bool) -> Result<String, Failure> {
        let mut entries: Vec<_> = self.wanted.iter().map(|(file, _)| Entry::new(&file.path, &file.text)).collect();
        entries.extend(self.lingering.iter().cloned());
        let manifest = manifest::file(&entries);
        let changed = self.wanted.iter().filter(|(_, condition)| *condition != Condition::Current);
        // The manifest comes last, so that after an interruption each file is either as it lists it, or current.
        let files: Vec<&File> = changed.map(|(file, _)| file).chain([&manifest]).collect();
        self.refuse_links(&files)?;
        if !is_forced {
            self.refuse_edits()?;
        }
        let staging = self.path(STAGING);
        let written = self.replace_files(&files, &staging);
        // What cannot be cleared now is cleared by the next run.
        let _ = fs::remove_dir_all(&staging);
        written?;
        let mut report = format!("Wrote {} to {}.\n", count(self.wanted.len(), "file"), self.root.display());
        report.extend(self.removable.iter().map(|entry| format!("Removed {}.\n", self.path(&entry.path).display())));
        Ok(report)
    }

    fn refuse_links(&self, files: &[&File]) -> Result<(), Failure> {
        for file in files {
            let path = self.path(&file.path);
            if let Some((link, target)) = link_on_the_way(self.root, &file.path) {
                let (link, target) = (link.display(), target.display());
                return Err(format!("{link} is a link to {target}, so nothing was written. Remove the link.").into());
            } else if path.is_dir() {
                return Err(disk::cannot_write(&path, &std::io::ErrorKind::IsADirectory.into()));
            }
        }
        Ok(())
    }

    fn refuse_edits(&self) -> Result<(), Failure> {
        let mut reasons = Vec::new();
        for (file, condition) in &self.wanted {
            let path = self.path(&file.path);
            match condition {
                Condition::Edited => reasons.push(format!("{} was edited", path.display())),
                Condition::Foreign => reasons.push(format!("{} exists", path.display())),
                Condition::Missing | Condition::Current | Condition::LacksNotice | Condition::Outdated => {}
            }
        }
        if reasons.is_empty() {
            return Ok(());
        }
        let pronoun = if reasons.len() == 1 { "it" } else { "them" };
        let reasons = stowplan_core::words::series(&reasons, "and");
        let is_released = !self.path(manifest::PATH).exists() && is_rendered(self.root);
        let remark =
            if is_released { " Stowplan 0.1 kept no record of its files, so this is needed once." } else { "" };
        Err(format!("{reasons}, so nothing was written. Use --force to overwrite {pronoun}.{remark}").into())
    }

    /// Writes every file aside before it moves any, so that a full disk changes nothing.
    fn replace_files(&self, files: &[&File], staging: &Path) -> Result<(), Failure> {
        let _ = fs::remove_dir_all(staging);
        fs::create_dir_all(staging).map_err(|error| disk::cannot_write(self.root, &error))?;
        let staged = |position: usize| staging.join(position.to_string());
        for (position, file) in files.iter().enumerate() {
            let path = self.path(&file.path);
            let stage = || {
                fs::create_dir_all(path.parent().unwrap_or(self.root))?;
                disk::stage(&staged(position), file.text.as_bytes(), &path)
            };
            stage().map_err(|error| disk::cannot_write(&path, &error))?;
        }
        for entry in &self.removable {
            let path = self.path(&entry.path);
            fs::remove_file(&path).map_err(|error| format!("cannot remove {}: {error}", path.display()))?;
            // This fails, as it should, at the first folder that still holds something.
            let _ = path.ancestors().skip(1).take_while(|it| *it != self.root).try_for_each(|folder| {
                let is_needed = files.iter().any(|file| self.path(&file.path).starts_with(folder));
                if is_needed { Ok(()) } else { fs::remove_dir(folder) }
            });
        }
        for (position, file) in files.iter().enumerate() {
            let path = self.path(&file.path);
            fs::rename(staged(position), &path).map_err(|error| disk::cannot_write(&path, &error))?;
        }
        Ok(())
    }
}

/// The first symbolic link between the folder and a file in it, and where that leads.
fn link_on_the_way(root: &Path, relative: &str) -> Option<(PathBuf, PathBuf)> {
    let steps = Path::new(relative).ancestors().filter(|step| !step.as_os_str().is_empty());
    steps.map(|step| root.join(step)).find_map(|path| Some((path.clone(), fs::read_link(path).ok()?)))
}

fn is_rendered(root: &Path) -> bool {
    disk::read(&root.join("README.md")).is_ok_and(|readme| readme.contains(NOTICE))
}

/// Release 0.1 wrote no manifest. Its workloads' files are known by a name that agrees with what they declare.
fn released_entries(root: &Path) -> Vec<Entry> {
    if !is_rendered(root) {
        return Vec::new();
    }
    let mut entries = Vec::new();
    for folder in ["", "infra/", "modules/", "infra/modules/"] {
        for item in fs::read_dir(root.join(folder)).into_iter().flatten().flatten() {
            let name = item.file_name().to_string_lossy().into_owned();
            if disk::read(&item.path()).is_ok_and(|text| is_released_workload(&name, &Text::new(&name, &text).plain)) {
                entries.push(Entry { path: format!("{folder}{name}"), checksum: UNKNOWN_CHECKSUM.to_owned() });
            }
        }
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries
}

fn is_released_workload(name: &str, text: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_lowercase();
    // The file of an app `web` is `app-web.tf`, or `app-web-app.tf` if an input has that name.
    let declares = |stem: &str, openings: &[&str]| {
        text.lines().filter_map(|line| openings.iter().find_map(|opening| line.strip_prefix(opening))).any(|rest| {
            let label = letters(rest.split(['"', ' ']).next().unwrap_or(rest));
            ["", "app", "job"].iter().any(|noun| letters(stem) == label.clone() + noun)
        })
    };
    match name.rsplit_once('.') {
        Some((stem, "tf")) if stem.starts_with("app-") || stem.starts_with("job-") => {
            declares(
                &stem[4..],
                &[
                    "resource \"azurerm_container_app\" \"",
                    "resource \"azurerm_container_app_job\" \"",
                    "resource \"azapi_resource\" \"",
                    "module \"",
                ],
            ) && ["container_app_environment_id", "Microsoft.App/"].iter().any(|mark| text.contains(mark))
        }
        Some((stem, "bicep")) => declares(stem, &["resource "]) && text.contains("param managedEnvironmentId string"),
        _ => false,
    }
}
