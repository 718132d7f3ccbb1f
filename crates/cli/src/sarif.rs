//! Findings for code scanning.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use stowplan_core::{Finding, Fix, Position, Related, Rule, Span, TextEdit, TextRange};

use crate::disk;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn log(findings: &[Finding]) -> Value {
    let names: BTreeSet<_> = findings.iter().map(|finding| finding.rule).collect();
    let rules: Vec<_> = names.into_iter().filter_map(Rule::named).map(rule).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "stowplan", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "results": findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn rule(rule: &Rule) -> Value {
    let mut entry = json!({
        "id": rule.name,
        "shortDescription": { "text": rule.name },
        "fullDescription": { "text": rule.why },
        "help": { "text": format!("{} Source: {}", rule.why, rule.source) },
    });
    if rule.source.starts_with("https://") {
        entry["helpUri"] = rule.source.into();
    }
    entry
}

fn result(finding: &Finding) -> Value {
    let (line, column) = (finding.line.unwrap_or(1), finding.column.unwrap_or(1));
    let own = finding.file.as_ref().map(|file| location(file, line, column, finding.underlined()));
    let mut result = json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": { "text": finding.message },
        "locations": Vec::from_iter(own),
    });
    if !finding.related.is_empty() {
        result["relatedLocations"] = finding.related.iter().map(related).collect();
    }
    let fixes: Vec<_> = finding.fixes.iter().filter_map(fix).collect();
    if !fixes.is_empty() {
        result["fixes"] = fixes.into();
    }
    result
}

fn related(related: &Related) -> Value {
    let mut place = location(&related.file, related.line, related.column, related.span.as_ref().map(Span::underlined));
    place["message"] = json!({ "text": related.message });
    place
}

fn location(file: &str, line: u32, column: u32, range: Option<TextRange>) -> Value {
    let region = range.map_or(json!({ "startLine": line, "startColumn": column }), |it| region(it.start, it.end));
    json!({ "physicalLocation": { "artifactLocation": artifact(file), "region": region } })
}

fn region(start: Position, end: Position) -> Value {
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}

fn fix(fix: &Fix) -> Option<Value> {
    let replacements: Vec<_> = fix.text_edits.iter().map(replacement).collect();
    let change = json!({ "artifactLocation": artifact(&fix.text_edits.first()?.file), "replacements": replacements });
    Some(json!({
        "description": { "text": fix.title },
        "artifactChanges": [change],
        "properties": { "safe": fix.is_safe },
    }))
}

fn replacement(edit: &TextEdit) -> Value {
    json!({ "deletedRegion": region(edit.start, edit.end), "insertedContent": { "text": edit.text } })
}

fn artifact(file: &str) -> Value {
    json!({ "uri": utf8_percent_encode(&disk::name_in_checkout(file), ESCAPED).to_string() })
}
