//! Gives findings their spans, and points them at the values of their inputs.

use std::collections::{HashMap, HashSet};

use stowplan_core::document::{Node, Origin, Path};
use stowplan_core::inputs::{Scope, inputs_in};
use stowplan_core::reference::has_reference;
use stowplan_core::{Finding, Provenance, Span};

use crate::checked::{Checked, CheckedPart};
use crate::outlines::{Outlines, is_in_named_value, way_to};

/// Where the value that a finding is about comes from, if an input gives it.
pub fn relate_inputs(finding: &mut Finding, document: &Node) {
    let Some(text) = document.at(&finding.path).and_then(Node::scalar).filter(|text| has_reference(text)) else {
        return;
    };
    for scope in Scope::of_each_stage(document) {
        if !finding.stages.is_empty() && !finding.stages.iter().any(|stage| Some(stage.as_str()) == scope.stage()) {
            continue;
        }
        for path in inputs_in(text).into_iter().filter_map(|input| scope.source_of(input)) {
            let origin = document.origin_near(&path).filter(|origin| Some(origin.line) != finding.line);
            finding.relate(origin, "The value is given here.");
        }
    }
}

pub fn add_spans(checked: &mut Checked, outlines: &Outlines) {
    if checked.findings.is_empty() {
        return;
    }
    let spans = Spans::new(&checked.parts, &checked.findings, outlines);
    for finding in &mut checked.findings {
        let Some(origin) = origin_of(finding) else { continue };
        let mut nodes = checked.parts.iter().filter_map(|part| part.document.at(&finding.path));
        let node = nodes.find(|node| node.origin.as_ref() == Some(&origin));
        finding.span = spans.at(&origin, node);
        for related in &mut finding.related {
            let origin = Origin { file: related.file.as_str().into(), line: related.line, column: related.column };
            related.span = spans.at(&origin, None);
        }
    }
}

pub fn origin_of(finding: &Finding) -> Option<Origin> {
    Some(Origin { file: finding.file.as_deref()?.into(), line: finding.line?, column: finding.column? })
}

pub struct Spans<'s> {
    outlines: &'s Outlines<'s>,
    /// The origins that give several values, in the files that have findings.
    reused: HashSet<&'s Origin>,
}

impl<'s> Spans<'s> {
    pub fn new(parts: &'s [CheckedPart], findings: &[Finding], outlines: &'s Outlines<'s>) -> Self {
        let related = findings.iter().flat_map(|finding| &finding.related).map(|related| related.file.as_str());
        let files: HashSet<_> = findings.iter().filter_map(|finding| finding.file.as_deref()).chain(related).collect();
        let mut first_uses = HashMap::new();
        let mut reused = HashSet::new();
        for part in parts {
            part.document.walk(&Path::root(), &mut |path, node| {
                let Some(origin) = node.origin.as_ref().filter(|it| files.contains(&*it.file)) else { return };
                // One block of azurerm gives several objects, each under another key.
                let key = path.last().and_then(|step| step.key()).map(String::from);
                let (root, first) = first_uses.entry((origin, key)).or_insert((&part.root, path.clone()));
                if **root != part.root || first != path {
                    reused.insert(origin);
                }
            });
        }
        Self { outlines, reused }
    }

    /// `node` is what the definition has from there, if anything.
    pub fn at(&self, origin: &Origin, node: Option<&Node>) -> Option<Span> {
        let outline = self.outlines.of(&origin.file)?;
        let way = way_to(&outline, origin, node.is_none_or(Node::is_map))?;
        let mut span = outline.span(&way);
        if node.and_then(Node::scalar).is_some_and(has_reference) {
            span.kind = Provenance::Computed;
        } else if span.kind == Provenance::Literal
            && (self.reused.contains(origin) || is_in_named_value(&outline, &way))
        {
            span.kind = Provenance::Shared;
        }
        Some(span)
    }
}
