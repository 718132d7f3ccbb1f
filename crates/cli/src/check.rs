//! `stowplan check`.

use std::path::Path;

use stowplan_core::words::count;
use stowplan_core::{Options, Severity};
use stowplan_import::Checked;

use crate::baseline::Baseline;
use crate::{Check, Failure, Format, Level, Outcome, commands, disk, github, report, sarif};

pub fn run(arguments: &Check) -> Result<Outcome, Failure> {
    let mut options = Options::default();
    options.target = arguments.target;
    options.stage.clone_from(&arguments.stage);
    options.policy = commands::policy(arguments.policy.as_ref())?;
    let mut baseline = arguments.baseline.as_deref().map(Baseline::read).transpose()?;
    let mut outcome = Outcome::default();
    let mut all = Checked::default();
    for path in &arguments.paths {
        if arguments.fix {
            outcome.stderr += &fix(path, &options)?;
        }
        all.extend(disk::sources(path)?.check_with_fixes(&options, &|_, _| true)?);
    }
    if let Some(path) = &arguments.write_baseline {
        baseline = Some(Baseline::write(path, &all.findings)?);
        outcome.stderr += &format!("Wrote {}.\n", path.display());
    }
    let acceptance = baseline.map(|baseline| baseline.leave_out_accepted(&mut all));
    let Checked { findings, not_checked, .. } = &all;
    let threshold = match arguments.fail_on {
        Level::Error => Severity::Error,
        Level::Warning => Severity::Warning,
    };
    outcome.has_errors = findings.iter().any(|finding| finding.severity >= threshold);
    let summary = match &acceptance {
        Some(sentences) if findings.is_empty() => format!("No new findings. {sentences}\n"),
        Some(sentences) => format!("{}{sentences}\n", report::summary(findings)),
        None => report::summary(findings),
    };
    outcome.stdout = match arguments.format {
        Format::Text => format!("{}{summary}{}\n", report::with_excerpts(&all), all.coverage()),
        Format::Github => format!("{}{summary}{}\n", github::annotations(findings), github::plain(&all.coverage())),
        Format::Json => format!("{:#}\n", serde_json::json!({ "findings": findings, "notChecked": not_checked })),
        Format::Sarif => format!("{:#}\n", sarif::log(findings)),
    };
    if let Some(sentences) = acceptance.filter(|_| matches!(arguments.format, Format::Json | Format::Sarif)) {
        outcome.stderr += &format!("{sentences}\n");
    }
    Ok(outcome)
}

fn fix(path: &Path, options: &Options) -> Result<String, Failure> {
    let fixed = disk::sources(path)?.fix(options)?;
    disk::replace_texts(&fixed.texts)?;
    let line = |(file, number): (&String, &usize)| {
        let fixes = if *number == 1 { count(1, "fix") } else { format!("{number} fixes") };
        format!("{}: applied {fixes}.\n", report::printable(file))
    };
    Ok(fixed.counts.iter().map(line).collect())
}
