//! Findings for a terminal, and for code scanning.

use std::collections::{BTreeSet, HashMap};
use std::io::IsTerminal;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde_json::{Value, json};
use stowplan_core::rules::IMPORT_CHANGES;
use stowplan_core::words::count;
use stowplan_core::{Finding, Rule, Severity};
use stowplan_import::Checked;

/// Text from users' files must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.chars().flat_map(|c| if c.is_control() { c.escape_default().collect() } else { vec![c] }).collect()
}

/// One line for each finding.
pub fn in_brief(findings: &[Finding]) -> String {
    let line = |finding: &Finding| {
        let place =
            finding.file.as_ref().zip(finding.line).map(|(file, line)| format!("{file}:{line}: ")).unwrap_or_default();
        printable(&format!("{place}{}[{}]: {}", finding.severity.name(), finding.rule, finding.message)) + "\n"
    };
    findings.iter().map(line).collect()
}

/// Errors and warnings with their source lines, where those hold no secret. Notes stay brief.
pub fn with_excerpts(checked: &Checked) -> String {
    let is_coloured = std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    let (notes, others): (Vec<_>, Vec<_>) =
        checked.findings.iter().cloned().partition(|finding| finding.severity == Severity::Note);
    let mut sources: HashMap<&str, Vec<String>> = HashMap::new();
    let mut out = String::new();
    for finding in &others {
        let level = if finding.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(printable(&finding.message)).id(finding.rule));
        if let Some((file, number)) = finding.file.as_deref().zip(finding.line) {
            let lines = sources.entry(file).or_insert_with(|| {
                crate::disk::read(Path::new(file)).unwrap_or_default().lines().map(String::from).collect()
            });
            let column = finding.column.unwrap_or(1) as usize;
            group = match lines.get(number as usize - 1).filter(|line| checked.can_quote(finding, line)).cloned() {
                Some(line) => {
                    let start = line.char_indices().nth(column - 1).map_or(0, |(at, _)| at);
                    let end = if line[..start].contains(['{', '[']) {
                        line[start..].find([',', '}']).map(|at| start + at)
                    } else {
                        None
                    };
                    let span = start..end.unwrap_or(line.trim_end().len()).max(start);
                    group.element(
                        Snippet::source(line)
                            .path(file)
                            .line_start(number as usize)
                            .annotation(AnnotationKind::Primary.span(span)),
                    )
                }
                None => group.element(Origin::path(file).line(number as usize).char_column(column)),
            };
        }
        let fixes = finding.fixes.iter().map(|fix| {
            Level::HELP.message(printable(&format!(
                "{}{}",
                fix.title,
                if fix.is_safe { " (--fix does this)" } else { "" }
            )))
        });
        out += &(renderer.render(&[group.elements(fixes)]) + "\n\n");
    }
    out + &in_brief(&notes)
}

pub fn summary(findings: &[Finding]) -> String {
    let of = |severity: Severity| {
        count(findings.iter().filter(|finding| finding.severity == severity).count(), severity.name())
    };
    if findings.is_empty() {
        "No findings.\n".to_owned()
    } else {
        format!("{}, {}, {}.\n", of(Severity::Error), of(Severity::Warning), of(Severity::Note))
    }
}

pub fn sarif(findings: &[Finding]) -> Value {
    let rule = |rule: &Rule| {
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
    };
    let result = |finding: &Finding| {
        let location = finding.file.as_ref().map(|file| {
            let region = json!({ "startLine": finding.line.unwrap_or(1), "startColumn": finding.column.unwrap_or(1) });
            json!({ "physicalLocation": { "artifactLocation": { "uri": uri(file) }, "region": region } })
        });
        json!({ "ruleId": finding.rule, "level": finding.severity, "message": { "text": finding.message }, "locations": Vec::from_iter(location) })
    };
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

/// Code scanning wants paths relative to the checkout.
fn uri(file: &str) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let relative = crate::disk::name(Path::new(file).strip_prefix(here).unwrap_or(Path::new(file)));
    let byte = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/.-_~".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    relative.bytes().map(byte).collect()
}

pub fn way_to_accept(findings: &[Finding]) -> &'static str {
    if findings.iter().any(|finding| finding.rule == IMPORT_CHANGES && finding.is_error()) {
        "Mend or accept each change, and delete its entry under `importChanges`. `--accept-changes` accepts them all.\n"
    } else {
        ""
    }
}
