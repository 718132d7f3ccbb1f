//! What a check read, and what it met and could not judge.

use std::collections::BTreeMap;

use stowplan_core::Finding;
use stowplan_core::document::Origin;
use stowplan_core::words::{count, series};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Gap {
    File,
    RemoteModule,
    Script,
    /// Its value is not known before deployment, so neither is what it holds.
    Expression,
    /// No rule knows this type of resource.
    OtherType,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct NotChecked {
    pub kind: Gap,
    pub message: String,
    /// The first of the places.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// In how many places it was met.
    pub places: usize,
}

impl NotChecked {
    pub(crate) fn new(kind: Gap, origin: Option<&Origin>, message: impl Into<String>) -> Self {
        let (file, line) = origin.map(|origin| (origin.file.to_string(), origin.line)).unzip();
        Self { kind, message: message.into(), file, line, places: 1 }
    }

    pub(crate) fn of(kind: Gap, finding: &Finding) -> Self {
        Self { file: finding.file.clone(), line: finding.line, ..Self::new(kind, None, &finding.message) }
    }
}

/// One entry for each thing that is said, at the first place where it was met.
pub(crate) fn folded(mut all: Vec<NotChecked>) -> Vec<NotChecked> {
    all.sort_by(|a, b| (a.kind, &a.message, &a.file, a.line).cmp(&(b.kind, &b.message, &b.file, b.line)));
    all.dedup();
    all.dedup_by(|later, first| {
        let is_same = (later.kind, &later.message) == (first.kind, &first.message);
        if is_same {
            first.places += later.places;
        }
        is_same
    });
    all
}

/// `read` has the noun for each file that was read, by its path.
pub(crate) fn sentence(read: &BTreeMap<String, &'static str>, not_checked: &[NotChecked]) -> String {
    let mut sentence = format!("Read {}.", tally(read.values().copied()));
    if !not_checked.is_empty() {
        sentence += &format!(" Not checked: {}.", tally(not_checked.iter().map(|it| noun(it.kind))));
    }
    sentence
}

fn noun(gap: Gap) -> &'static str {
    match gap {
        Gap::File => "file",
        Gap::RemoteModule => "remote module",
        Gap::Script => "script",
        Gap::Expression => "expression",
        Gap::OtherType => "resource type",
    }
}

/// Such as "3 Bicep files and 1 Dockerfile".
fn tally<'n>(nouns: impl Iterator<Item = &'n str>) -> String {
    let mut numbers: BTreeMap<&str, usize> = BTreeMap::new();
    nouns.for_each(|noun| *numbers.entry(noun).or_default() += 1);
    series(&numbers.into_iter().map(|(noun, number)| count(number, noun)).collect::<Vec<_>>(), "and")
}
