//! What each subcommand does.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use stowplan_core::editing::gallery;
use stowplan_core::inputs::Scope;
use stowplan_core::words::{closest, count, did_you_mean};
use stowplan_core::{Definition, Finding, Options, Policy, Rule, Severity};
use stowplan_import::{ImportOptions, Imported, changes_first};

use crate::out_folder::OutFolder;
use crate::{Cost, CostFormat, Failure, Import, Init, Outcome, Render, SchemaFormat, disk, generate, report};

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
    outcome.stderr.extend(misplaced_pipeline(&definition, arguments));
    if arguments.check {
        outcome.stdout = folder.stale_files();
        outcome.has_errors = !outcome.stdout.is_empty() || !folder.warnings().is_empty();
    } else {
        outcome.stdout = folder.write(arguments.force)?;
    }
    Ok(outcome)
}

/// A warning if the workflow would look for the files in another folder of the repository than they are written to.
fn misplaced_pipeline(definition: &Definition, arguments: &Render) -> Option<String> {
    let scope = Scope::unresolved(&definition.document);
    let pipeline = scope.project().pipeline();
    if !pipeline.is_set() || !arguments.target.can_have_pipeline() {
        return None;
    }
    let expected = pipeline.folder().get()?;
    let out = disk::absolute(&arguments.out);
    let repository = out.ancestors().find(|folder| folder.join(".git").exists())?;
    if out == disk::absolute(&repository.join(&*expected)) {
        return None;
    }
    let actual = disk::name(out.strip_prefix(repository).ok()?);
    let actual = if actual.is_empty() { "." } else { &actual };
    let message = format!(
        "warning: The workflow looks for these files in `{expected}` of the repository, but `--out` is `{actual}`. Set \
         `pipeline.folder` to that, or render into `{expected}`."
    );
    Some(report::printable(&message) + "\n")
}

pub fn imported(path: &Path, mut options: ImportOptions) -> Result<Imported, Failure> {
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
    let mut stderr = String::new();
    if imported.is_definition {
        let errors = imported.definition.check(&Options::default()).iter().filter(|it| it.is_error()).count();
        if errors > 0 {
            let errors = count(errors, "error");
            stderr = format!("The definition has {errors}, so it cannot be deployed yet. Run `stowplan check`.\n");
        }
    }
    Ok(Outcome { stdout, stderr, has_errors: !estimate.is_complete })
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
