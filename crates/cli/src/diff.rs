//! `stowplan diff`.

use std::path::Path;

use stowplan_core::Effect;
use stowplan_core::document::Node;
use stowplan_core::inputs::Scope;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_import::{ImportOptions, Imported};

use crate::commands::imported;
use crate::{Diff, DiffFormat, Failure, Gate, Outcome, changes};

pub fn run(arguments: &Diff) -> Result<Outcome, Failure> {
    let mut old = imported(&arguments.old, ImportOptions::default())?;
    let new = imported(&arguments.new, ImportOptions::default())?;
    let is_adopted = old.can_adopt && adoption_of(&new).is_some();
    if is_adopted {
        // A plain import would create what an adoption leaves running, which would then seem to be destroyed.
        let mut options = ImportOptions::default();
        options.adopt = true;
        old = imported(&arguments.old, options)?;
    }
    let mut diff = old.definition.diff(&new.definition, arguments.target, arguments.stage.as_deref())?;
    if is_adopted && adoption_of(&old) != adoption_of(&new) {
        diff.is_complete = false;
        diff.not_compared.push(format!(
            "`adopt` differs from what an adoption of {} writes. Terraform destroys a resource that it no longer \
             names, so read the plan before you apply.",
            arguments.old.display()
        ));
    }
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

fn adoption_of(imported: &Imported) -> Option<Node> {
    Scope::unresolved(&imported.definition.document).project().adopt().node.cloned()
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
