//! Stowplan's places and findings in the protocol's terms, whose lines start at 0 and whose columns count UTF-16.

use gen_lsp_types as lsp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use stowplan_core::outline::Text;
use stowplan_core::{Finding, Rule, Severity, Span, TextEdit, TextRange};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

/// A buffer that is in no file goes by its whole address.
pub fn path_of(uri: &lsp::Uri) -> String {
    let Some(path) = uri.0.strip_prefix("file://") else { return uri.0.clone() };
    let path = percent_decode_str(path).decode_utf8_lossy();
    stowplan_import::resolve_path("", if cfg!(windows) { path.trim_start_matches('/') } else { &path })
}

pub fn uri_of(path: &str) -> lsp::Uri {
    lsp::Uri(format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)))
}

fn line_of(text: &Text, line: u32) -> &str {
    text.offset(line, 1).map_or("", |start| text.after(start))
}

pub fn line_and_column(text: &Text, position: lsp::Position) -> (u32, u32) {
    let line = position.line.saturating_add(1);
    let mut units = 0;
    let is_before = |c: &char| {
        units += c.len_utf16() as u32;
        units <= position.character
    };
    (line, line_of(text, line).chars().take_while(is_before).count() as u32 + 1)
}

fn position(text: &Text, line: u32, column: u32) -> lsp::Position {
    let before = line_of(text, line).chars().take(column.saturating_sub(1) as usize);
    lsp::Position { line: line.saturating_sub(1), character: before.map(char::len_utf16).sum::<usize>() as u32 }
}

pub fn range(text: &Text, TextRange { start, end, .. }: TextRange) -> lsp::Range {
    lsp::Range { start: position(text, start.line, start.column), end: position(text, end.line, end.column) }
}

/// Only its first line, or without a span the rest of the line.
fn underline(text: &Text, span: Option<TextRange>, line: u32, column: u32) -> lsp::Range {
    let (line, column) = span.map_or((line, column), |span| (span.start.line, span.start.column));
    let end = span.filter(|span| span.end.line == line).map_or(u32::MAX, |span| span.end.column);
    lsp::Range { start: position(text, line, column), end: position(text, line, end) }
}

pub fn range_of_finding(text: &Text, finding: &Finding) -> lsp::Range {
    underline(text, finding.underlined(), finding.line.unwrap_or(1), finding.column.unwrap_or(1))
}

pub fn edits(text: &Text, edits: &[TextEdit]) -> Vec<lsp::TextEdit> {
    let convert = |TextEdit { start, end, text: new, .. }: &TextEdit| lsp::TextEdit {
        range: lsp::Range {
            start: position(text, start.line, start.column),
            end: position(text, end.line, end.column),
        },
        new_text: new.clone(),
    };
    edits.iter().map(convert).collect()
}

/// `open` gives the address and the text of another file.
pub fn diagnostic(text: &Text, finding: &Finding, open: &dyn Fn(&str) -> (lsp::Uri, Text)) -> lsp::Diagnostic {
    let related = finding.related.iter().map(|related| {
        let (uri, text) = open(&related.file);
        let range = underline(&text, related.span.as_ref().map(Span::underlined), related.line, related.column);
        lsp::DiagnosticRelatedInformation { location: lsp::Location { uri, range }, message: related.message.clone() }
    });
    let source = Rule::named(finding.rule).map(|rule| rule.source).filter(|source| source.starts_with("https://"));
    lsp::Diagnostic {
        range: range_of_finding(text, finding),
        severity: Some(match finding.severity {
            Severity::Error => lsp::DiagnosticSeverity::Error,
            Severity::Warning => lsp::DiagnosticSeverity::Warning,
            Severity::Note => lsp::DiagnosticSeverity::Information,
        }),
        code: Some(lsp::Code::String(finding.rule.to_owned())),
        code_description: source.map(|source| lsp::CodeDescription { href: source.into() }),
        source: Some("stowplan".to_owned()),
        message: finding.message.clone().into(),
        tags: None,
        related_information: Some(related.collect()),
        data: None,
    }
}
