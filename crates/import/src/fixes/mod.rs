//! Fixes as edits of the user's own text.
//!
//! A rule says what is to change in a definition. `translate` guesses at the edits that do that in a file, and `trial`
//! keeps the first guess after which the files read as the mended definition. So a poor guess costs a fix, and no more.

mod alignment;
mod rounds;
mod secrets;
mod translate;
mod trial;

pub use rounds::{Fixed, fix_all};
use stowplan_core::document::{Edit, Node, Path};
use stowplan_core::inputs::Scope;
use stowplan_core::reference::has_reference;
use stowplan_core::{Finding, Fix, Provenance};
use trial::Trial;

use crate::checked::{Checked, CheckedPart};
use crate::outlines::Outlines;
use crate::places::{self, Spans, origin_of};
use crate::project::CheckRequest;

/// Which fixes are worth their trial.
pub type Wanted<'w> = &'w dyn Fn(&Finding, &Fix) -> bool;

/// What a report shows.
pub fn with_spans_and_edits(mut checked: Checked, request: &CheckRequest, is_wanted: Wanted) -> Checked {
    let outlines = Outlines::new(request.files);
    places::add_spans(&mut checked, &outlines);
    add_text_edits(&mut checked, request, &outlines, is_wanted);
    secrets::withhold_edits(&mut checked);
    checked
}

/// Gives each wanted fix its text edits, or takes it away. A fix of a definition that is not tried keeps its title.
fn add_text_edits(checked: &mut Checked, request: &CheckRequest, outlines: &Outlines, is_wanted: Wanted) {
    if checked.findings.iter().all(|finding| finding.fixes.is_empty()) {
        return;
    }
    let mut findings = checked.findings.clone();
    let spans = std::cell::LazyCell::new(|| Spans::new(&checked.parts, &checked.findings, outlines));
    let mut trial = Trial::new(checked, request, outlines);
    for finding in &mut findings {
        let is_of_definition = finding.file.as_ref().is_some_and(|file| checked.definitions.contains(file));
        let mut refusal = None;
        for mut fix in std::mem::take(&mut finding.fixes) {
            if !is_wanted(finding, &fix) || trial.is_exhausted() {
                if is_of_definition {
                    finding.fixes.push(fix);
                }
            } else if let Some(edits) = trial.text_edits(finding, &fix) {
                fix.text_edits = edits;
                finding.fixes.push(fix);
            } else if refusal.is_none() {
                refusal = reason_to_decline(finding, &fix, request, &checked.parts, &spans, is_of_definition);
            }
        }
        if let Some(refusal) = refusal.filter(|_| finding.fixes.is_empty()) {
            finding.message += &format!(" {refusal}");
            finding.declined = Some(refusal);
        }
    }
    checked.findings = findings;
}

/// Whether an edit changes one of Azure's own settings of a workload, to a value that is written out.
fn has_meaning_in_sources(edit: &Edit, document: &Node) -> bool {
    let mut is_literal = true;
    if let Edit::Set(_, node) | Edit::Push(_, node) = edit {
        node.walk(&Path::root(), &mut |_, inner| is_literal &= !inner.scalar().is_some_and(has_reference));
    }
    let scope = Scope::unresolved(document);
    let is_azures = |path: &Path| scope.project().descend(path).is_none_or(|place| !place.field.is_ours);
    let section = edit.path().steps().get(2).and_then(|step| step.key());
    is_literal && matches!(section, Some("configuration" | "template")) && edit.path().ancestors().all(is_azures)
}

/// The sentence that says what to write instead. None for a fix that means nothing outside a definition.
fn reason_to_decline(
    finding: &Finding,
    fix: &Fix,
    request: &CheckRequest,
    parts: &[CheckedPart],
    spans: &Spans,
    is_of_definition: bool,
) -> Option<String> {
    let (part, _) = trial::holders(finding, fix, parts).next()?;
    let kind_at = |path: &Path| {
        let origin = part.document.origin_near(path)?;
        Some(spans.at(origin, part.document.at(path))?.kind)
    };
    let is_plain = |edit: &Edit| match edit {
        Edit::Set(_, node) => node.scalar().is_some_and(|text| !has_reference(text)),
        Edit::Remove(_) | Edit::RenameKey(..) => true,
        Edit::Push(..) | Edit::Move(..) => false,
    };
    let has_meaning = fix.edits.iter().all(|edit| has_meaning_in_sources(edit, &part.document));
    let own = finding.span.as_ref().map(|span| span.kind);
    let mut kinds = own.into_iter().chain(fix.edits.iter().filter_map(|edit| kind_at(edit.path())));
    let cause = match kinds.find(|kind| *kind != Provenance::Literal) {
        _ if !is_of_definition && !has_meaning && !fix.edits.iter().all(is_plain) => return None,
        _ if finding.file.as_ref().is_some_and(|file| !request.names(file)) => "This file is outside what you named",
        Some(Provenance::Computed) => "The value is computed",
        Some(_) => "The value is shared",
        None if is_of_definition => "The text around it would change",
        None if !finding.stages.is_empty() && origin_of(finding).is_some() => "The value is shared with other stages",
        None if has_meaning => "Stowplan cannot edit this text safely",
        None => return None,
    };
    Some(format!("{cause}, so make this change yourself: {}.", fix.title.trim_end_matches('.')))
}
