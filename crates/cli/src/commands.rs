//! What each subcommand does.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use stowplan_core::editing::gallery;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::words::{closest, did_you_mean};
use stowplan_core::{Effect, Finding, Options, Policy, Rule, Severity};
use stowplan_import::{ImportOptions, Imported, changes_first};

use crate::out_folder::OutFolder;
use crate::{
    Cost, CostFormat, Diff, DiffFormat, Failure, Gate, Import, Init, Outcome, Render, SchemaFormat, changes, disk,
    generate, report,
};

pub fn policy(path: Option<&PathBuf>) -> Result<Option<Rc<Policy>>, Failure> {
    path.map(|path| Ok(Rc::new(Policy::parse(&disk::name(path), &disk::read(path)?)?))).transpose()
}

pub fn init(arguments: &Init) -> Result<Outcome, Failure> {
    let templates = gallery::templates();
    let template = templates.iter().find(|it| it.name == arguments.template).ok_or("There is no such template.")?;
    disk::create(&arguments.out, template.definition)?;
    let path = arguments.out.display();
    let stdout = format!(
        "Wrote {path}. Edit it, and then:\n  stowplan check {path}\n  stowplan render {path} --target terraform --out \
         infra\n"
    );
    Ok(Outcome { stdout, ..Outcome::default() })
}

pub fn render(arguments: &Render) -> Result<Outcome, Failure> {
    let Imported { mut definition, report: mut findings, .. } = imported(&arguments.path, ImportOptions::default())?;
    if arguments.accept_changes {
        findings.splice(..0, definition.accept_import_changes());
    }
    // A fault of the source file does not follow the definition.
    findings.iter_mut().for_each(|finding| finding.severity = finding.severity.min(Severity::Warning));
    let rendered = definition.render(arguments.target, policy(arguments.policy.as_ref())?);
    let findings = changes_first([findings, rendered.findings].concat());
    let mut outcome = Outcome {
        stderr: report::in_brief(&findings),
        has_errors: findings.iter().any(Finding::is_error),
        ..Outcome::default()
    };
    if outcome.has_errors {
        outcome.stderr += "Nothing was written.\n";
        outcome.stderr += report::way_to_accept(&findings);
        return Ok(outcome);
    }
    let folder = OutFolder::survey(&arguments.out, rendered.files);
    outcome.stderr += &folder.warnings();
    if arguments.check {
        outcome.stdout = folder.stale_files();
        outcome.has_errors = !outcome.stdout.is_empty() || !folder.warnings().is_empty();
    } else {
        outcome.stdout = folder.write(arguments.force)?;
    }
    Ok(outcome)
}

fn imported(path: &Path, mut options: ImportOptions) -> Result<Imported, Failure> {
    let folder = std::fs::canonicalize(path)
        .ok()
        .and_then(|path| if path.is_dir() { Some(path) } else { path.parent().map(Into::into) });
    options.folder_name = folder.and_then(|folder| Some(folder.file_name()?.to_string_lossy().into_owned()));
    Ok(disk::sources(path)?.import_with(&options)?)
}

pub fn import(arguments: &Import) -> Result<Outcome, Failure> {
    let mut options = ImportOptions::default();
    options.root.clone_from(&arguments.root);
    options.variables.clone_from(&arguments.variables);
    options.workspace.clone_from(&arguments.workspace);
    options.environment.clone_from(&arguments.environment);
    options.adopt = arguments.adopt;
    options.managed_services = arguments.managed_services;
    let mut imported = imported(&arguments.path, options)?;
    let mut findings = if arguments.accept_changes { imported.definition.accept_import_changes() } else { Vec::new() };
    findings.extend(imported.report.iter().cloned());
    findings.extend(imported.definition.check(&Options::default()).into_iter().filter(Finding::is_error));
    let findings = changes_first(findings);
    let outcome = Outcome {
        stderr: format!("{}{}\n{}", report::in_brief(&findings), imported.summary(), report::way_to_accept(&findings)),
        has_errors: findings.iter().any(Finding::is_error),
        ..Outcome::default()
    };
    let yaml = imported.definition.to_yaml();
    let Some(out) = &arguments.out else { return Ok(Outcome { stdout: yaml, ..outcome }) };
    disk::create(out, &yaml)?;
    Ok(outcome)
}

pub fn diff(arguments: &Diff) -> Result<Outcome, Failure> {
    let (old, new) =
        (imported(&arguments.old, ImportOptions::default())?, imported(&arguments.new, ImportOptions::default())?);
    let mut diff = old.definition.diff(&new.definition, arguments.target, arguments.stage.as_deref())?;
    for (path, imported) in [(&arguments.old, &old), (&arguments.new, &new)] {
        note_import(path, imported, &mut diff);
    }
    let stdout = match arguments.format {
        DiffFormat::Text => changes::text(&diff, arguments.target),
        DiffFormat::Json => format!("{:#}\n", serde_json::json!(diff)),
        DiffFormat::Markdown => changes::markdown(&diff, arguments.target),
    };
    let stops = |effect: Effect, gate: Gate| {
        matches!(effect, Effect::Destroy | Effect::Replace) || gate == Gate::Restart && effect == Effect::Restart
    };
    let fails = |gate| !diff.is_complete || diff.changes.iter().any(|change| stops(change.effect, gate));
    Ok(Outcome { stdout, has_errors: arguments.fail_on.is_some_and(fails), ..Outcome::default() })
}

pub fn cost(arguments: &Cost) -> Result<Outcome, Failure> {
    let imported = imported(&arguments.path, ImportOptions::default())?;
    let mut estimate = imported.definition.cost(arguments.stage.as_deref())?;
    if !imported.is_definition {
        let sentence =
            "The files were imported. What a definition does not carry is left out: `stowplan import` names it.";
        estimate.add_not_priced(sentence);
    }
    let stdout = match arguments.format {
        CostFormat::Text => crate::cost::text(&estimate),
        CostFormat::Json => format!("{:#}\n", serde_json::json!(estimate)),
    };
    Ok(Outcome { stdout, has_errors: !estimate.is_complete, ..Outcome::default() })
}

/// A change to what an import leaves behind cannot be seen.
fn note_import(path: &Path, imported: &Imported, diff: &mut stowplan_core::Diff) {
    if imported.is_definition {
        return;
    }
    let path = path.display();
    diff.not_compared.push(format!(
        "The addresses and `moved` blocks in {path}. It was imported, and compared as Stowplan would render it. If it \
         was rendered from a definition, compare that."
    ));
    let changes = imported.definition.clone().accept_import_changes();
    for finding in changes.iter().chain(imported.report.iter().filter(|finding| finding.rule == LEFT_BEHIND.name)) {
        diff.is_complete = false;
        diff.not_compared.push(format!("Part of {path}. {}", finding.message));
    }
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
