//! The findings that a team has accepted for now.
//!
//! An entry has no line and no message, so it outlasts moved lines and other words in a later release.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use stowplan_core::words::count;
use stowplan_core::{Finding, Occurrence};
use stowplan_import::Checked;

use crate::{Failure, disk};

const FORMAT: u32 = 1;

pub struct Baseline {
    /// Paths are relative to it.
    folder: PathBuf,
    counts: BTreeMap<Key, usize>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    file: String,
    /// The keys and names that lead to the value.
    at: String,
    rule: String,
    severity: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stage: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    workload: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    stowplan_baseline: u32,
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    key: Key,
    count: usize,
}

impl Baseline {
    fn empty(path: &Path) -> Self {
        let file = disk::absolute(path);
        Self { folder: file.parent().unwrap_or(&file).to_owned(), counts: BTreeMap::new() }
    }

    pub fn read(path: &Path) -> Result<Self, Failure> {
        let refusal =
            |cause: String| format!("{} is no baseline: {cause}. `--write-baseline` writes one.", path.display());
        let text = disk::read(path)?;
        let stored: Stored = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| refusal(format!("line {} cannot be read", error.line())))?;
        if stored.stowplan_baseline != FORMAT {
            return Err(refusal(format!("this release reads format {FORMAT}")).into());
        }
        let counts = stored.findings.into_iter().map(|entry| (entry.key, entry.count)).collect();
        Ok(Self { counts, ..Self::empty(path) })
    }

    pub fn write(path: &Path, findings: &[Finding]) -> Result<Self, Failure> {
        if disk::read(path).is_ok_and(|text| !text.trim().is_empty() && !text.contains("\"stowplanBaseline\"")) {
            return Err(format!("{} exists and is no baseline, so nothing was written.", path.display()).into());
        }
        let mut baseline = Self::empty(path);
        let keys: Vec<_> = findings.iter().flat_map(|finding| baseline.keys_of(finding)).collect();
        for key in keys {
            *baseline.counts.entry(key).or_default() += 1;
        }
        let findings = baseline.counts.iter().map(|(key, count)| Entry { key: key.clone(), count: *count }).collect();
        let text = serde_json::to_string_pretty(&Stored { stowplan_baseline: FORMAT, findings })?;
        disk::replace(path, &(text + "\n"))?;
        Ok(baseline)
    }

    /// One for each root, stage and workload that has the fault, so that it is new wherever it spreads to.
    fn keys_of(&self, finding: &Finding) -> Vec<Key> {
        let key = |occurrence: &Occurrence| Key {
            file: finding.file.as_deref().map(|file| self.name_of(file)).unwrap_or_default(),
            at: finding.span.as_ref().map_or_else(|| finding.path.to_string(), |span| span.address.clone()),
            rule: finding.rule.to_owned(),
            severity: finding.severity.name().to_owned(),
            root: occurrence.root.as_deref().map(|root| self.name_of(if root.is_empty() { "." } else { root })),
            stage: occurrence.stage.clone(),
            workload: occurrence.workload.clone(),
        };
        if finding.occurrences.is_empty() {
            return vec![key(&Occurrence::default())];
        }
        finding.occurrences.iter().map(key).collect()
    }

    /// Uses up one of the entry's count.
    fn accept(&mut self, key: &Key) -> bool {
        let Some(left) = self.counts.get_mut(key).filter(|left| **left > 0) else { return false };
        *left -= 1;
        true
    }

    fn name_of(&self, file: &str) -> String {
        disk::relative_name(Path::new(file), &self.folder)
    }

    /// Says how many findings it has left out, and how many of its entries are no longer needed.
    pub fn leave_out_accepted(mut self, checked: &mut Checked) -> String {
        let before = checked.findings.len();
        checked.findings.retain(|finding| self.keys_of(finding).iter().filter(|key| !self.accept(key)).count() > 0);
        let mut sentences = format!("The baseline accepts {}.", count(before - checked.findings.len(), "finding"));
        let files: Vec<_> = checked.files().map(|file| self.name_of(file)).collect();
        let unused: usize = self.counts.iter().filter(|(key, _)| files.contains(&key.file)).map(|(_, left)| left).sum();
        if unused > 0 {
            sentences += &format!(" It lists {unused} more that did not occur, which `--write-baseline` would drop.");
        }
        sentences
    }
}
