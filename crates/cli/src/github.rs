//! Findings as the commands that GitHub Actions shows beside the lines of a pull request.

use stowplan_core::{Finding, Severity};

use crate::{disk, report};

pub fn annotations(findings: &[Finding]) -> String {
    findings.iter().map(annotation).collect()
}

/// Text in which the runner finds no command. It knows an older form of them too, anywhere in a line.
pub fn plain(text: &str) -> String {
    report::printable(text).replace("##[", "## [")
}

fn annotation(finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let mut properties = Vec::new();
    if let Some(file) = &finding.file {
        let name = disk::name_in_checkout(file);
        properties.push(format!("file={}", escaped(&name).replace(':', "%3A").replace(',', "%2C")));
    }
    match (finding.underlined().filter(|it| it.start.line == it.end.line), finding.line) {
        (Some(it), _) => {
            properties.push(format!("line={},col={},endColumn={}", it.start.line, it.start.column, it.end.column));
        }
        (None, Some(line)) => properties.push(format!("line={line}")),
        (None, None) => {}
    }
    properties.push(format!("title={}", finding.rule));
    let related =
        finding.related.iter().map(|it| format!("{}:{}: {}", disk::name_in_checkout(&it.file), it.line, it.message));
    let fixes = finding.fixes.iter().map(|fix| format!("Fix: {}", fix.title));
    let lines: Vec<_> =
        [finding.message.clone()].into_iter().chain(related).chain(fixes).map(|it| escaped(&it)).collect();
    format!("::{level} {}::{}\n", properties.join(","), lines.join("%0A"))
}

fn escaped(text: &str) -> String {
    plain(text).replace('%', "%25")
}
