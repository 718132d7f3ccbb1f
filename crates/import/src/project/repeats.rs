//! Says a thing once, however many stages, roots and rounds of a loop lead to it.

use std::collections::{HashMap, HashSet};

use stowplan_core::rules::sources::SILENCE_UNUSED;
use stowplan_core::words::count;
use stowplan_core::{Finding, Severity};

type RuleAndLine = (&'static str, Option<String>, Option<u32>);

fn place(finding: &Finding) -> RuleAndLine {
    (finding.rule, finding.file.clone(), finding.line)
}

/// Both lists together. Where one rule speaks in both at one line, the graver stays, or else that of the wiring.
pub fn without_lesser_twins(mut of_wiring: Vec<Finding>, mut of_fields: Vec<Finding>) -> Vec<Finding> {
    let severities = |all: &[Finding]| all.iter().map(|it| (place(it), it.severity)).collect::<HashMap<_, _>>();
    let (in_wiring, in_fields) = (severities(&of_wiring), severities(&of_fields));
    of_wiring.retain(|it| in_fields.get(&place(it)).is_none_or(|other| *other <= it.severity));
    of_fields.retain(|it| in_wiring.get(&place(it)).is_none_or(|other| *other < it.severity));
    [of_wiring, of_fields].concat()
}

/// Resources have other names in each stage. Gives a fault the words of the first stage that has it.
pub fn worded_alike(findings: &mut [Finding]) {
    let mut counts: HashMap<_, usize> = HashMap::new();
    let mut words = HashMap::new();
    for finding in findings {
        let number = counts.entry((place(finding), finding.stages.clone())).or_default();
        *number += 1;
        let first = words.entry((place(finding), finding.severity, *number)).or_insert(finding.message.clone());
        finding.message.clone_from(first);
    }
}

/// Findings at one line that end in the same advice become one, and so do equal notes wherever they stand.
pub fn said_once(findings: Vec<Finding>) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let mut positions = HashMap::new();
    // Each with the number of others for which it stands.
    let mut kept: Vec<(Finding, usize)> = Vec::new();
    for finding in findings {
        let is_new = seen.insert((place(&finding), finding.message.clone()));
        let key = match finding.severity {
            Severity::Note if finding.rule != SILENCE_UNUSED.name => {
                ((finding.rule, None, None), finding.message.clone())
            }
            // A finding of the wiring has no field, and differs from its like only in whom it names.
            _ if finding.path.parent().is_none() && finding.stages.is_empty() => {
                (place(&finding), last_sentence(&finding.message).to_owned())
            }
            _ => (place(&finding), finding.message.clone()),
        };
        let position = *positions.entry(key).or_insert(kept.len());
        match kept.get_mut(position) {
            Some((first, others)) => {
                *others += usize::from(is_new);
                first.occurrences.extend(finding.occurrences);
            }
            None => kept.push((finding, 0)),
        }
    }
    for (finding, others) in kept.iter_mut().filter(|(_, others)| *others > 0) {
        finding.message += &format!(" (The same holds in {}.)", count(*others, "other place"));
    }
    kept.into_iter().map(|(finding, _)| finding).collect()
}

fn last_sentence(message: &str) -> &str {
    message.rsplit_once(". ").map_or(message, |(_, last)| last)
}
