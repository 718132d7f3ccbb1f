//! Findings for a terminal.

use std::collections::HashMap;
use std::io::IsTerminal;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use stowplan_core::outline::Text;
use stowplan_core::rules::IMPORT_CHANGES;
use stowplan_core::words::count;
use stowplan_core::{Finding, Related, Severity, Span, TextRange};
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
    let mut excerpts = Excerpts { checked, texts: HashMap::new() };
    let mut out = String::new();
    for finding in &others {
        let level = if finding.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(printable(&finding.message)).id(finding.rule));
        if let Some((file, line)) = finding.file.as_deref().zip(finding.line) {
            let place = ExcerptPlace { file, line, column: finding.column.unwrap_or(1), range: finding.underlined() };
            group = group.element(excerpts.of(finding, &place));
        }
        let fixes = finding.fixes.iter().map(|fix| {
            let hint = if fix.is_safe { " (--fix does this)" } else { "" };
            Level::HELP.message(printable(&format!("{}{hint}", fix.title)))
        });
        let mut groups = vec![group.elements(fixes)];
        for Related { message, file, line, column, span, .. } in &finding.related {
            let place = ExcerptPlace { file, line: *line, column: *column, range: span.as_ref().map(Span::underlined) };
            groups.push(Group::with_title(Level::NOTE.secondary_title(message)).element(excerpts.of(finding, &place)));
        }
        out += &(renderer.render(&groups) + "\n\n");
    }
    out + &in_brief(&notes)
}

struct ExcerptPlace<'p> {
    file: &'p str,
    line: u32,
    column: u32,
    range: Option<TextRange>,
}

struct Excerpts<'c> {
    checked: &'c Checked,
    texts: HashMap<String, Text>,
}

impl Excerpts<'_> {
    /// The line of a place with its value underlined, or the place alone.
    fn of<'p>(&mut self, finding: &Finding, place: &ExcerptPlace<'p>) -> Element<'p> {
        let ExcerptPlace { file, line: number, column, range } = *place;
        let read = || Text::new(file, &crate::disk::read(Path::new(file)).unwrap_or_default());
        let text = self.texts.entry(file.to_owned()).or_insert_with(read);
        let line = text.offset(number, 1).map(|start| text.after(start));
        let Some(line) = line.filter(|line| self.checked.can_quote_at(finding, file, number, line)) else {
            return Origin::path(file).line(number as usize).char_column(column as usize).into();
        };
        let offset = |column: u32| line.char_indices().nth(column as usize - 1).map_or(line.len(), |(at, _)| at);
        let range = range.filter(|range| range.start.line == number);
        let start = offset(range.map_or(column, |range| range.start.column));
        let end =
            range.filter(|range| range.end.line == number).map_or(line.trim_end().len(), |it| offset(it.end.column));
        let snippet = Snippet::source(line.to_owned()).path(file).line_start(number as usize);
        snippet.annotation(AnnotationKind::Primary.span(start..end.max(start))).into()
    }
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

pub fn way_to_accept(findings: &[Finding]) -> &'static str {
    if findings.iter().any(|finding| finding.rule == IMPORT_CHANGES && finding.is_error()) {
        "Mend or accept each change, and delete its entry under `importChanges`. `--accept-changes` accepts them all.\n"
    } else {
        ""
    }
}
