//! `stowplan diff`.

use std::path::Path;

use stowplan_core::inputs::Scope;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::{Diff, Effect, Finding, Severity, Target};
use stowplan_import::{ImportOptions, Imported};

use crate::commands::imported;
use crate::{DiffFormat, Failure, Gate, Outcome, changes, disk};

type Arguments = crate::Diff;

pub fn run(arguments: &Arguments) -> Result<Outcome, Failure> {
    let diff = compare(arguments)?;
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

fn compare(arguments: &Arguments) -> Result<Diff, Failure> {
    let old = imported(&arguments.old, ImportOptions::default())?;
    let new = imported(&arguments.new, ImportOptions::default())?;
    refuse_one_definition_for_both(&old, &new, arguments)?;
    // Of the Terraform targets, only the plain one can take over a state.
    let can_take_over = arguments.target == Target::Terraform || !arguments.target.is_terraform();
    let replaces_code = old.can_adopt && new.is_definition && can_take_over;
    if replaces_code && Scope::unresolved(&new.definition.document).project().adopt().is_set() {
        return from_adopted_code(&new, arguments);
    }
    let mut diff = old.definition.diff(&new.definition, arguments.target, arguments.stage.as_deref())?;
    // Only Terraform has workspaces.
    let is_old_terraform = old.has_workspaces;
    if replaces_code && is_old_terraform && arguments.target == Target::Terraform {
        note_other_addresses(&from_adopted_code(&new, arguments)?, &arguments.old, &mut diff);
    }
    for (path, imported) in [(&arguments.old, &old), (&arguments.new, &new)] {
        if !imported.is_definition {
            diff.not_compared.push(format!(
                "The addresses and `moved` blocks in {}. It was imported, and compared as Stowplan would render it. If \
                 it was rendered from a definition, compare that.",
                path.display()
            ));
            note_losses(path, imported, &imported.report, &mut diff);
        }
    }
    Ok(diff)
}

/// A folder stands for the definition in it, even if it holds code too.
fn refuse_one_definition_for_both(old: &Imported, new: &Imported, arguments: &Arguments) -> Result<(), Failure> {
    let file_of = |imported: &Imported| {
        let (path, _) = imported.roots.iter().find(|(_, is_taken)| *is_taken && imported.is_definition)?;
        Some(disk::absolute(Path::new(path)))
    };
    let names_folder = arguments.old.is_dir() != arguments.new.is_dir();
    match file_of(old) {
        Some(file) if names_folder && file_of(new).as_ref() == Some(&file) => Err(format!(
            "OLD and NEW both stand for {}. To compare it with the code beside it, first move it out of that folder.",
            file.display()
        )
        .into()),
        Some(_) | None => Ok(()),
    }
}

/// An adoption of OLD tells the address of each resource there, and which ones a definition cannot hold.
fn from_adopted_code(new: &Imported, arguments: &Arguments) -> Result<Diff, Failure> {
    let mut options = ImportOptions::default();
    options.adopt = true;
    let old = imported(&arguments.old, options)?;
    let mut diff =
        old.definition.diff_from_adopted_code(&new.definition, arguments.target, arguments.stage.as_deref())?;
    // A resource that is left out is judged by its address, so a mere note of it hides no loss.
    let warnings: Vec<Finding> = old.report.iter().filter(|it| it.severity > Severity::Note).cloned().collect();
    note_losses(&arguments.old, &old, &warnings, &mut diff);
    let path = arguments.old.display();
    diff.not_compared.push(format!("The parts of {path} that `stowplan import --adopt` reports as not carried."));
    Ok(diff)
}

/// Without `adopt`, the definition may give other addresses to the very resources that the old code has.
fn note_other_addresses(by_address: &Diff, old: &Path, diff: &mut Diff) {
    let destroyed = |diff: &Diff| -> Vec<String> {
        diff.changes.iter().filter(|it| it.effect == Effect::Destroy).map(|it| it.address.clone()).collect()
    };
    let (all, reported) = (destroyed(by_address), destroyed(diff));
    if all.len() > reported.len()
        && let Some(address) = all.iter().find(|address| !reported.contains(address))
    {
        diff.is_complete = false;
        diff.not_compared.push(format!(
            "The definition does not keep the addresses of {}, such as `{address}`. With that code's state, Terraform \
             destroys those resources. To keep them, import with `--adopt`.",
            old.display()
        ));
    }
}

/// A change to what an import alters or leaves behind cannot be seen.
fn note_losses(path: &Path, imported: &Imported, report: &[Finding], diff: &mut Diff) {
    let changes = imported.definition.clone().accept_import_changes();
    for finding in changes.iter().chain(report.iter().filter(|finding| finding.rule == LEFT_BEHIND.name)) {
        diff.is_complete = false;
        diff.not_compared.push(format!("Part of {}. {}", path.display(), finding.message));
    }
}
