//! Tries the edits of a fix, by reading and checking the files as they would be.

use std::collections::BTreeMap;

use stowplan_core::document::{self, Edit, Node, Path};
use stowplan_core::inputs::Scope;
use stowplan_core::outline::{Outline, Patch, Replacement};
use stowplan_core::{Finding, Fix, TextEdit};

use super::translate;
use crate::checked::{Checked, CheckedPart};
use crate::files::Overlay;
use crate::outlines::Outlines;
use crate::project::{self, CheckRequest};

/// How many values the trials of one check may go through, which takes a few seconds.
const BUDGET: usize = 1_000_000;
/// What text and a resource cost, in values.
const BYTES_PER_VALUE: usize = 20;
const VALUES_PER_RESOURCE: usize = 50;

pub struct Trial<'t> {
    checked: &'t Checked,
    request: &'t CheckRequest<'t>,
    outlines: &'t Outlines<'t>,
    cost_of_check: usize,
    spent: usize,
}

/// Each part that has this fix for this place, with its own form of the fix. A loop may give one part several.
pub fn holders<'p>(
    finding: &'p Finding,
    fix: &'p Fix,
    parts: &'p [CheckedPart],
) -> impl Iterator<Item = (&'p CheckedPart, &'p Fix)> {
    parts.iter().flat_map(move |part| fixes_in(part, finding, fix).map(move |own| (part, own)))
}

fn fixes_in<'p>(part: &'p CheckedPart, finding: &'p Finding, fix: &'p Fix) -> impl Iterator<Item = &'p Fix> {
    let is_twin = |it: &&Finding| {
        (it.line, it.column, it.rule, &it.file) == (finding.line, finding.column, finding.rule, &finding.file)
    };
    part.fixable.iter().filter(is_twin).flat_map(|it| &it.fixes).filter(|own| own.title == fix.title)
}

/// What a part is to be afterwards. Text that several places share is changed only if all of them want that.
fn mended(part: &CheckedPart, finding: &Finding, fix: &Fix) -> Node {
    let (mut document, mut applied) = (part.document.clone(), Vec::new());
    for own in fixes_in(part, finding, fix) {
        if !applied.contains(&&own.edits) {
            document.apply(&own.edits);
            applied.push(&own.edits);
        }
    }
    document
}

impl<'t> Trial<'t> {
    pub fn new(checked: &'t Checked, request: &'t CheckRequest<'t>, outlines: &'t Outlines<'t>) -> Self {
        // Loops make a small text costly.
        let mut cost_of_check = checked.bytes_read / BYTES_PER_VALUE;
        for part in &checked.parts {
            part.document.walk(&Path::root(), &mut |_, _| cost_of_check += 1);
        }
        for (.., wiring) in &checked.wirings {
            cost_of_check += wiring.resources.len() * VALUES_PER_RESOURCE;
        }
        Self { checked, request, outlines, cost_of_check, spent: 0 }
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent > BUDGET
    }

    pub fn text_edits(&mut self, finding: &Finding, fix: &Fix) -> Option<Vec<TextEdit>> {
        if !fix.dependencies.is_empty() {
            let (outline, replacements) = translate::order(self.outlines, &fix.dependencies)?;
            return self.in_sources(&outline, &replacements, finding, fix);
        }
        let (part, own) = holders(finding, fix, &self.checked.parts).next()?;
        if self.checked.definitions.contains(&part.root) {
            self.in_definition(part, finding, fix)
        } else {
            let guesses = translate::guesses(self.outlines, &part.document, &own.edits);
            guesses.iter().find_map(|(outline, replacements)| self.in_sources(outline, replacements, finding, fix))
        }
    }

    fn in_definition(&mut self, part: &CheckedPart, finding: &Finding, fix: &Fix) -> Option<Vec<TextEdit>> {
        let (outline, wanted) = (self.outlines.of(&part.root)?, mended(part, finding, fix));
        self.spent += outline.text.saved.len() / BYTES_PER_VALUE;
        let mut patch = Patch::new(&outline);
        patch.change(&outline.root, None, &part.document, &wanted).ok()?;
        let (edits, text) = made(&outline, &patch.finish()?, fix)?;
        let is_json = part.root.to_lowercase().contains(".json");
        let read = if is_json { crate::syntax::arm::read_json("", &text) } else { document::read("", &text) };
        is_equivalent(&read.ok()?, &wanted).then_some(edits)
    }

    fn in_sources(
        &mut self,
        outline: &Outline,
        replacements: &[Replacement],
        finding: &Finding,
        fix: &Fix,
    ) -> Option<Vec<TextEdit>> {
        let (edits, text) = made(outline, replacements, fix).filter(|_| self.request.names(&outline.text.file))?;
        let changed = BTreeMap::from([(outline.text.file.clone(), text)]);
        let files = Overlay { changed: &changed, below: self.request.files };
        self.spent += self.cost_of_check;
        let (before, after) = (self.checked, project::check(&CheckRequest { files: &files, ..*self.request }).ok()?);
        let is_as_wanted = |(old, new): (&CheckedPart, &CheckedPart)| {
            let wanted = mended(old, finding, fix);
            wanted == new.document || is_equivalent(&essence(&wanted), &essence(&new.document))
        };
        let count = |checked: &Checked, is_counted: &dyn Fn(&Finding) -> bool| {
            checked.findings.iter().filter(|it| is_counted(it)).count()
        };
        let is_same = |it: &Finding| it.rule == finding.rule && finding.message == it.message;
        let is_mended = before.parts.len() == after.parts.len()
            && before.parts.iter().zip(&after.parts).all(is_as_wanted)
            && count(&after, &is_same) < count(before, &is_same)
            && count(&after, &Finding::is_error) <= count(before, &Finding::is_error)
            && after.not_checked.len() <= before.not_checked.len();
        is_mended.then_some(edits)
    }
}

/// The edits of the saved text, and what they make of it. None if a comment would go.
fn made(outline: &Outline, replacements: &[Replacement], fix: &Fix) -> Option<(Vec<TextEdit>, String)> {
    // Whoever chooses to remove a setting removes the comments inside it too.
    let rewrites: Vec<_> =
        replacements.iter().filter(|(_, new)| fix.is_safe || !new.trim().is_empty()).cloned().collect();
    if outline.loses_comment(&rewrites) {
        return None;
    }
    let edits: Vec<_> = replacements.iter().map(|it| outline.text.edit(it)).collect();
    let text = TextEdit::apply_all(&outline.text.saved, &edits).filter(|text| *text != outline.text.saved)?;
    Some((edits, text))
}

/// A definition without what a conversion may add or leave out: its inputs, and values that spell out a default.
fn essence(document: &Node) -> Node {
    let mut edits = ["inputs", "stages"].map(|key| Edit::Remove(Path::root().key(key))).to_vec();
    Scope::unresolved(document).project().walk(&mut |place| {
        if place.field.kind.is_scalar() && place.field.default.is_some() && place.raw() == place.field.default {
            edits.push(place.remove());
        }
    });
    let mut essence = document.clone();
    essence.apply(&edits);
    essence
}

/// Whether two values differ at most in the order of keys, in quotes, and in what is empty.
fn is_equivalent(one: &Node, other: &Node) -> bool {
    if one == other {
        return true;
    }
    let nothing = Node::default();
    let is_in =
        |holder: &Node, (key, value): &document::Entry| is_equivalent(value, holder.get(key).unwrap_or(&nothing));
    one.scalar() == other.scalar()
        && one.items().len() == other.items().len()
        && one.items().iter().zip(other.items()).all(|(one, other)| is_equivalent(one, other))
        && one.entries().iter().all(|entry| is_in(other, entry))
        && other.entries().iter().all(|entry| one.get(&entry.0).is_some() || is_in(one, entry))
}
