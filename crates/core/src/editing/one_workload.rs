//! Checks and prints a single workload, for an editor that cannot go through a large project at each keystroke.
//!
//! What depends on all workloads together is left out, so a whole check must follow before anything is exported.

use std::collections::HashSet;

use crate::document::{Node, Path};
use crate::{Definition, File, Finding, Options, Rule, Target, render, rules};

/// Whether `finding` is one of those that [`check`] gives for `workload`.
pub fn is_own(finding: &Finding, workload: &Path) -> bool {
    finding.path.starts_with(workload) && Rule::named(finding.rule).is_some_and(Rule::judges_one_workload)
}

/// Whether [`check`] gives what a whole check would, in a definition that has these findings.
///
/// A whole check drops what only follows from a misspelt key, or from a fault in what the workload uses.
pub fn can_be_checked(workload: &Path, findings: &[Finding]) -> bool {
    let is_fault_elsewhere = |finding: &Finding| rules::is_type_error(finding) && !finding.path.starts_with(workload);
    !findings.iter().any(|finding| finding.rule == rules::UNKNOWN_KEY || is_fault_elsewhere(finding))
}

pub fn check(definition: &Definition, workload: &Path, options: &Options) -> Vec<Finding> {
    let findings = rules::run_on_workload(&definition.document, options, workload);
    let mut findings = definition.as_reported(findings, options);
    findings.retain(|finding| is_own(finding, workload));
    findings
}

/// The file at `path`, as it would be if the project held only `workload` and what that names.
///
/// Workloads can share a role or compete for a name, so compare it with the whole project's before relying on it.
pub fn file(document: &Node, workload: &Path, target: Target, path: &str) -> Option<File> {
    let mut named = words_in(document.at(workload)?);
    named.extend(workload.last()?.key());
    let sections = document.entries().iter().map(|(key, section)| {
        if !matches!(&**key, "apps" | "jobs" | "services") {
            return (key, section.clone());
        }
        (key, Node::map(section.entries().iter().filter(|(key, _)| named.contains(&**key)).cloned()))
    });
    render::code(&Node::map(sections), target).into_iter().find(|file| file.path == path)
}

/// All that could be the key of another workload or of a service.
fn words_in(node: &Node) -> HashSet<&str> {
    let mut words = HashSet::new();
    let mut pending = vec![node];
    while let Some(node) = pending.pop() {
        if let Some(text) = node.scalar() {
            words.extend(text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '-' | '_')));
        }
        pending.extend(node.items());
        for (key, child) in node.entries() {
            words.insert(&**key);
            pending.push(child);
        }
    }
    words
}
