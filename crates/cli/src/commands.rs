//! What each subcommand does.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use stowplan_core::simulate::changes;
use stowplan_core::words::{closest, count, did_you_mean};
use stowplan_core::{Definition, Finding, Options, Policy, Rule, Severity, document};
use stowplan_import::Imported;

use crate::{Check, Failure, Format, Import, Outcome, Render, SchemaFormat, disk, generate, report};

fn policy(path: Option<&PathBuf>) -> Result<Option<Rc<Policy>>, Failure> {
    path.map(|path| Ok(Rc::new(Policy::parse(&disk::name(path), &disk::read(path)?)?))).transpose()
}

pub fn check(arguments: &Check) -> Result<Outcome, Failure> {
    let mut options = Options::default();
    options.target = arguments.target;
    options.stage.clone_from(&arguments.stage);
    options.policy = policy(arguments.policy.as_ref())?;
    let mut outcome = Outcome::default();
    let (mut findings, mut hidden) = (Vec::new(), Vec::new());
    for path in &arguments.paths {
        let mut checked = disk::sources(path)?.check(&options)?;
        if arguments.fix {
            for definition in &checked.definitions {
                outcome.stderr += &fix(Path::new(definition), &options)?;
            }
            if checked.definitions.is_empty() {
                outcome.stderr +=
                    &format!("{}: --fix changes only definitions, and this holds none.\n", path.display());
            }
            checked = disk::sources(path)?.check(&options)?;
        }
        findings.extend(checked.findings);
        hidden.extend(checked.sensitive_lines);
    }
    outcome.has_errors = findings.iter().any(Finding::is_error);
    outcome.stdout = match arguments.format {
        Format::Text => report::with_excerpts(&findings, &hidden) + &report::summary(&findings),
        Format::Json => format!("{:#}\n", serde_json::json!({ "findings": findings })),
        Format::Sarif => format!("{:#}\n", report::sarif(&findings)),
    };
    Ok(outcome)
}

fn fix(path: &Path, options: &Options) -> Result<String, Failure> {
    let text = disk::read(path)?;
    let mut definition = Definition::parse(&disk::name(path), &text)?;
    let applied = definition.fix(options);
    if applied == 0 {
        return Ok(String::new());
    }
    // The user's own file keeps whatever it held, secrets included, and its format and line ends.
    let is_json = path.extension().is_some_and(|extension| extension == "json");
    let fixed = if is_json {
        format!("{:#}\n", generate::to_json(&definition.document))
    } else {
        document::write(&definition.document)
    };
    disk::write_all(&[(path.to_owned(), if text.contains("\r\n") { fixed.replace('\n', "\r\n") } else { fixed })])?;
    Ok(format!(
        "{}: applied {}.\n",
        path.display(),
        if applied == 1 { "1 fix".to_owned() } else { format!("{applied} fixes") }
    ))
}

pub fn render(arguments: &Render) -> Result<Outcome, Failure> {
    let Imported { definition, report: mut findings, .. } = disk::sources(&arguments.path)?.import(None)?;
    // A fault of the source file does not follow the definition.
    findings.iter_mut().for_each(|finding| finding.severity = finding.severity.min(Severity::Warning));
    let rendered = definition.render(arguments.target, policy(arguments.policy.as_ref())?);
    findings.extend(rendered.findings);
    let mut outcome = Outcome {
        stderr: report::in_brief(&findings),
        has_errors: findings.iter().any(Finding::is_error),
        ..Outcome::default()
    };
    if outcome.has_errors {
        outcome.stderr += "Nothing was written.\n";
        return Ok(outcome);
    }
    let files: Vec<_> = rendered.files.into_iter().map(|file| (arguments.out.join(&file.path), file.text)).collect();
    let leftovers = disk::leftovers(&files);
    outcome.stderr.extend(leftovers.iter().map(|path| {
        format!("{}: the definition no longer gives this file. Delete it if it is an old one.\n", path.display())
    }));
    if arguments.check {
        let stale: Vec<_> = files
            .iter()
            .filter(|(path, text)| !disk::read(path).is_ok_and(|old| old.replace("\r\n", "\n") == *text))
            .collect();
        outcome.stdout.extend(stale.iter().map(|(path, _)| format!("{} is stale or missing.\n", path.display())));
        outcome.has_errors = !stale.is_empty() || !leftovers.is_empty();
        return Ok(outcome);
    }
    if let Some((path, _)) = files.iter().find(|(path, _)| !arguments.force && path.symlink_metadata().is_ok()) {
        return Err(format!("{} exists, so nothing was written. Use --force to overwrite it.", path.display()).into());
    }
    disk::write_all(&files)?;
    outcome.stdout = format!("Wrote {} to {}.\n", count(files.len(), "file"), arguments.out.display());
    Ok(outcome)
}

pub fn import(arguments: &Import) -> Result<Outcome, Failure> {
    let imported = disk::sources(&arguments.path)?.import(arguments.root.as_deref())?;
    let mut findings = imported.report.clone();
    findings.extend(imported.definition.check(&Options::default()).into_iter().filter(Finding::is_error));
    let outcome = Outcome {
        stderr: format!("{}{}\n", report::in_brief(&findings), imported.summary()),
        has_errors: findings.iter().any(Finding::is_error),
        ..Outcome::default()
    };
    let yaml = imported.definition.to_yaml();
    let Some(out) = &arguments.out else { return Ok(Outcome { stdout: yaml, ..outcome }) };
    if out.symlink_metadata().is_ok() {
        return Err(format!("{} exists, so nothing was written.", out.display()).into());
    }
    disk::write_all(&[(out.clone(), yaml)])?;
    Ok(outcome)
}

pub fn diff(old: &Path, new: &Path) -> Result<Outcome, Failure> {
    let (old, new) = (disk::sources(old)?.import(None)?, disk::sources(new)?.import(None)?);
    let changes = changes::between(&old.definition.document, &new.definition.document);
    let mut stdout = if changes.is_empty() { "No changes.\n".to_owned() } else { String::new() };
    for group in changes.chunk_by(|a, b| a.effect == b.effect) {
        stdout += &format!("{}:\n", group[0].effect.in_words());
        stdout.extend(group.iter().map(|change| format!("  {}\n", report::printable(&change.to_string()))));
    }
    Ok(Outcome { stdout, ..Outcome::default() })
}

pub fn explain(name: Option<&str>) -> Result<Outcome, Failure> {
    let Some(name) = name else { return Ok(Outcome { stdout: generate::rules_page(), ..Outcome::default() }) };
    let rule = Rule::named(name).ok_or_else(|| {
        format!("There is no rule `{name}`.{}", did_you_mean(closest(name, Rule::all().map(|rule| rule.name))))
    })?;
    Ok(Outcome {
        stdout: format!("{} ({})\n\n{}\n\nSource: {}\n", rule.name, rule.level_in_words(), rule.why, rule.source),
        ..Outcome::default()
    })
}

pub fn schema(format: SchemaFormat) -> Outcome {
    let stdout = match format {
        SchemaFormat::Json => format!("{:#}\n", generate::json_schema()),
        SchemaFormat::Typescript => generate::typescript(),
        SchemaFormat::Markdown => generate::definition_page(),
    };
    Outcome { stdout, ..Outcome::default() }
}
