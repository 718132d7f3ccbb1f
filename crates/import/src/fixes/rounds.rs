//! Applies safe fixes until none is left.

use std::collections::BTreeMap;

use stowplan_core::document::Path;
use stowplan_core::{Finding, ReadError, TextEdit};

use crate::checked::Checked;
use crate::files::{Files, Overlay};
use crate::outlines::Outlines;
use crate::project::{self, CheckRequest};

/// How often it goes round before it gives up on fixes that undo each other.
const MAX_ROUNDS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fixed {
    /// The new text of each file that has changed, by its path.
    pub texts: BTreeMap<String, String>,
    /// The number of fixes in each of those.
    pub counts: BTreeMap<String, usize>,
}

pub fn fix_all(request: &CheckRequest) -> Result<Fixed, ReadError> {
    let (mut fixed, mut last_read, mut had_cycle) = (Fixed::default(), None, false);
    for _ in 0..MAX_ROUNDS {
        let files = Overlay { changed: &fixed.texts, below: request.files };
        let request = CheckRequest { files: &files, ..*request };
        // Each fix was tried alone. Should several not go together, none of that round is kept.
        let mut checked = match project::check(&request) {
            Ok(checked) if last_read.is_some() && has_cycle(&checked) && !had_cycle => break,
            Ok(checked) => checked,
            Err(error) => return last_read.ok_or(error),
        };
        had_cycle = has_cycle(&checked);
        super::add_text_edits(&mut checked, &request, &Outlines::new(&files), &|_, fix| fix.is_safe);
        let mut next = fixed.clone();
        for (file, fixes) in independent_fixes(&checked.findings) {
            let mut edits = fixes.concat();
            edits.sort_by_key(|edit| (edit.start.offset, edit.end.offset));
            let old = files.read(file).transpose()?.unwrap_or_default();
            if let Some(text) = TextEdit::apply_all(&old, &edits) {
                next.texts.insert(file.to_owned(), text);
                *next.counts.entry(file.to_owned()).or_default() += fixes.len();
            }
        }
        if next == fixed {
            return Ok(fixed);
        }
        last_read = Some(std::mem::replace(&mut fixed, next));
    }
    Ok(last_read.unwrap_or_default())
}

fn has_cycle(checked: &Checked) -> bool {
    checked.findings.iter().any(|finding| finding.rule == "dependency-cycle")
}

/// The edits of each fix, by file. A fix may move or mend what stands near it, so its neighbours wait a round.
fn independent_fixes(findings: &[Finding]) -> BTreeMap<&str, Vec<&[TextEdit]>> {
    let mut chosen: BTreeMap<&str, Vec<&[TextEdit]>> = BTreeMap::new();
    let mut areas: Vec<(&str, &Path)> = Vec::new();
    let is_near = |a: &TextEdit, b: &TextEdit| a.start.line <= b.end.line + 1 && b.start.line <= a.end.line + 1;
    for finding in findings {
        let Some(fix) = finding.fixes.iter().find(|fix| fix.is_safe && !fix.text_edits.is_empty()) else { continue };
        let (file, area) = (fix.text_edits[0].file.as_str(), finding.path.parent().unwrap_or(&finding.path));
        let others = chosen.entry(file).or_default();
        let shares_area =
            areas.iter().any(|(own, other)| *own == file && (other.starts_with(area) || area.starts_with(other)));
        if !shares_area && !others.iter().copied().flatten().any(|it| fix.text_edits.iter().any(|own| is_near(own, it)))
        {
            others.push(&fix.text_edits);
            // A fix of the order has no field, and moves nothing.
            if fix.dependencies.is_empty() {
                areas.push((file, area));
            }
        }
    }
    chosen
}
