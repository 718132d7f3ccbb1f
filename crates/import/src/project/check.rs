//! Checks each root where it stands.

use std::collections::BTreeSet;

use stowplan_core::inputs::Scope;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::words::one_of;
use stowplan_core::{Definition, Finding, Options, ReadError, Severity};

use super::{Job, Part, distinct, nothing_found};
use crate::Checked;
use crate::files::Loader;
use crate::roots::{self, Content};

pub fn check(loader: &Loader, paths: &[String], options: &Options) -> Result<Checked, ReadError> {
    let found = roots::find(loader, paths)?;
    let mut checked = Checked { findings: found.findings.clone(), ..Checked::default() };
    let (mut stages, mut has_parts) = (BTreeSet::new(), false);
    let (compose, others): (Vec<_>, Vec<_>) =
        found.roots.iter().partition(|it| matches!(it.content, Content::Compose(_)));
    for (position, root) in others.iter().chain(&compose).enumerate() {
        // Beside a deployment, a Compose file describes a laptop.
        if position == others.len() && has_parts {
            break;
        }
        let parts = match &root.content {
            Content::Definition(document) => {
                checked.definitions.push(root.path.clone());
                vec![Part { stage: None, document: document.clone(), findings: Vec::new() }]
            }
            _ => Job::new(loader, &[root], &found.services, true).parts()?,
        };
        let is_definition = matches!(root.content, Content::Definition(_));
        let own_stages: Vec<_> = root.stages().cloned().collect();
        let mut findings = Vec::new();
        for part in parts {
            has_parts = true;
            let definition = Definition { document: part.document };
            stages.extend(definition.stages().into_iter().map(String::from));
            let sensitive = stowplan_core::secrets::unquotable_paths(&definition.document);
            checked.sensitive_lines.extend(
                sensitive
                    .iter()
                    .filter_map(|path| definition.document.origin_near(path))
                    .map(|it| (it.file.to_string(), it.line)),
            );
            if options.stage.is_some() && part.stage.is_some() && options.stage != part.stage {
                continue;
            }
            let mut own = options.clone();
            own.target = options.target.or(root.target());
            own.stage = options.stage.clone().filter(|stage| definition.stages().contains(&stage.as_str()));
            let mut own = definition.check_with(part.findings, &own);
            if !is_definition {
                own = for_source(own, &definition, options.target.is_none());
            }
            findings.extend(own.into_iter().map(|mut finding| {
                finding.stages.extend(part.stage.clone());
                finding
            }));
        }
        checked.findings.extend(if is_definition { findings } else { distinct(findings, &own_stages) });
    }
    if !has_parts {
        return Err(nothing_found(paths, &found.findings));
    }
    if let Some(stage) = options.stage.as_ref().filter(|stage| !stages.contains(*stage)) {
        let known = if stages.is_empty() {
            "There are no stages.".to_owned()
        } else {
            format!("Choose {}.", one_of(&Vec::from_iter(&stages)))
        };
        return Err(ReadError::in_file(&paths[0], format!("There is no stage `{stage}`. {known}")));
    }
    checked.findings.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    Ok(checked)
}

/// Keeps the findings that say something about a source file, as opposed to the definition made of it.
fn for_source(mut findings: Vec<Finding>, definition: &Definition, is_own_language: bool) -> Vec<Finding> {
    const ABOUT_IMPORT: [&str; 6] = [
        "existing-in-new-group",
        "keys-alike",
        "import-became-input",
        "input-unused",
        "setting-for-other-target",
        "role-unknown",
    ];
    const ABOUT_RENDERING: [&str; 5] = [
        "environment-mode-unnamed",
        "cloudastro-sends-differently",
        "azurerm-cannot-express",
        "azurerm-certificate-id",
        "setting-on-existing",
    ];
    findings.retain(|it| !(ABOUT_IMPORT.contains(&it.rule) || is_own_language && ABOUT_RENDERING.contains(&it.rule)));
    findings.retain(|it| it.rule != LEFT_BEHIND.name || it.severity != Severity::Note);
    // A probe or rule whose only settings are unknown keys is one mistake, and a certain one.
    for emptied in findings.clone().iter().filter(|finding| finding.rule == "exactly-one-kind") {
        if let Some(cause) =
            findings.iter_mut().find(|it| it.rule == "unknown-key" && it.path.parent() == Some(&emptied.path))
        {
            cause.severity = Severity::Error;
            findings.retain(|finding| finding != emptied);
        }
    }
    let scope = Scope::new(&definition.document, definition.stages().first().copied());
    for finding in &mut findings {
        finding.fixes.clear();
        let owner = finding.path.ancestors().find_map(|path| scope.project().descend(path)?.workload());
        if finding.rule == "import-incomplete" {
            finding.severity = Severity::Note;
            finding.message = finding
                .message
                .replace("imported", "evaluated")
                .replace("Add it by hand, or the output will lack it.", "It is not checked.");
        } else if finding.rule == "secret-literal" {
            finding.message =
                "This secret's value stands in the file. Pass it in at deployment, or keep it in Key Vault.".to_owned();
        } else if owner.is_some_and(|workload| workload.enabled().is_off()) {
            // What is not deployed cannot be refused.
            finding.severity = finding.severity.min(Severity::Warning);
        }
    }
    findings
}
