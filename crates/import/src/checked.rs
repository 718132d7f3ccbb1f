//! The outcome of checking a user's files where they stand.

use std::collections::BTreeMap;
use std::rc::Rc;

use stowplan_core::Finding;
use stowplan_core::document::Node;
use stowplan_core::map::SystemMap;
use stowplan_core::secrets::{is_credential, unquotable_paths};
use stowplan_core::wiring::Wiring;

use crate::coverage::{self, NotChecked};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checked {
    pub findings: Vec<Finding>,
    /// The paths of the files that are definitions themselves.
    pub definitions: Vec<String>,
    /// The lines that may hold a secret, by file. An excerpt of the source must leave them out.
    pub sensitive_lines: Vec<(String, u32)>,
    /// What was met and could not be judged.
    pub not_checked: Vec<NotChecked>,
    /// The noun for each file that was read, by its path.
    pub(crate) read: BTreeMap<String, &'static str>,
    /// The path of each root that is no definition, with a stage and its wiring there.
    pub(crate) wirings: Vec<(String, Option<String>, Rc<Wiring>)>,
    pub(crate) parts: Vec<CheckedPart>,
    pub(crate) bytes_read: usize,
}

/// A definition, or the one that stands for a root in one stage.
#[derive(Clone, Debug)]
pub struct CheckedPart {
    pub root: String,
    pub document: Node,
    /// Its findings that have fixes, before equal ones are merged.
    pub fixable: Vec<Finding>,
}

impl Checked {
    /// What was read and what was not checked, in one line.
    pub fn coverage(&self) -> String {
        coverage::sentence(&self.read, &self.not_checked)
    }

    /// The paths of the files that were read.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.read.keys().map(String::as_str)
    }

    /// Whether `line`, at which a finding stands, can be shown without giving a secret away.
    pub fn can_quote(&self, finding: &Finding, line: &str) -> bool {
        let Some((file, number)) = finding.file.as_deref().zip(finding.line) else { return false };
        self.can_quote_at(finding, file, number, line)
    }

    /// The same for any line that is shown with a finding.
    #[doc(hidden)]
    pub fn can_quote_at(&self, finding: &Finding, file: &str, number: u32, line: &str) -> bool {
        const VALUES_FILES: [&str; 5] = [".tfvars", ".tfvars.json", ".bicepparam", "parameters.json", ".env"];
        // An expression can hold a secret on a line to which no value of the definition points.
        const WORDS: [&str; 6] = ["password", "secret", "token", "accountkey", "accesskey", "access_key"];
        // A line there that cannot be read may be the value of a sensitive variable.
        let is_unread_value = VALUES_FILES.iter().any(|it| file.ends_with(it)) && finding.path.parent().is_none();
        let is_credential = |word: &str| is_credential("", word);
        !is_unread_value
            && !is_credential(line)
            && !line.split(|c: char| c.is_whitespace() || "=,[]\"'".contains(c)).any(is_credential)
            && !finding.rule.contains("secret")
            && !WORDS.iter().any(|word| line.to_lowercase().contains(word))
            && !self.sensitive_lines.iter().any(|(name, own)| name == file && *own == number)
    }

    /// The architecture of `root`, or of the root with the most apps and jobs, in its first stage.
    #[doc(hidden)]
    pub fn map(&self, root: Option<&str>) -> Option<SystemMap> {
        let size =
            |wiring: &Wiring| wiring.resources.iter().filter(|it| it.is_workload() && it.may_be_created()).count();
        let candidates = self.wirings.iter().filter(|(path, ..)| root.is_none_or(|root| root == path));
        let (path, stage, wiring) = candidates.rev().max_by_key(|(.., wiring)| size(wiring))?;
        let title = stage.as_ref().map_or(path.clone(), |stage| format!("{path}, stage {stage}"));
        let holds_there =
            |it: &&Finding| it.stages.is_empty() || stage.as_ref().is_some_and(|stage| it.stages.contains(stage));
        let findings: Vec<Finding> = self.findings.iter().filter(holds_there).cloned().collect();
        (size(wiring) > 0).then(|| SystemMap::of_source(&title, wiring, &findings))
    }

    pub(crate) fn note_sensitive_lines(&mut self) {
        for CheckedPart { document, .. } in &self.parts {
            for path in unquotable_paths(document) {
                self.sensitive_lines.extend(document.origin_near(&path).map(|it| (it.file.to_string(), it.line)));
            }
        }
    }

    pub(crate) fn add_part(&mut self, root: &str, document: Node, findings: &[Finding]) {
        let fixable = findings.iter().filter(|finding| !finding.fixes.is_empty()).cloned().collect();
        self.parts.push(CheckedPart { root: root.to_owned(), document, fixable });
    }

    /// Adds the outcome of another check.
    pub fn extend(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.definitions.extend(other.definitions);
        self.sensitive_lines.extend(other.sensitive_lines);
        self.not_checked = coverage::folded([std::mem::take(&mut self.not_checked), other.not_checked].concat());
        self.read.extend(other.read);
        self.wirings.extend(other.wirings);
    }
}
