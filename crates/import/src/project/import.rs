//! Makes one definition of the chosen roots, and holds it against them.

use std::collections::HashSet;

use stowplan_core::document::{Node, Origin};
use stowplan_core::resources::{Owner, ResourceKind};
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::words::{code, one_of};
use stowplan_core::{Definition, Finding, Options, ReadError, Severity, Target};

use super::choice::{Chosen, choose};
use super::{Conversion, ConvertedStage, Mode, adopt, distinct, nothing_found, report, switches};
use crate::Imported;
use crate::compare::{ImportChange, PROJECT, StageComparison, compare};
use crate::convert::{drop_unused_inputs, in_order, without_secret_values};
use crate::files::Loader;
use crate::options::ImportOptions;
use crate::refine::{self, managed};
use crate::roots::{self, Content, Found, Root};
use crate::stages::Conflict;

/// Leaving one resource outside can change others, but no chain of those is longer.
const MAX_ROUNDS: usize = 6;

/// A definition before it is compared with its source.
struct Draft {
    document: Node,
    parts: Vec<ConvertedStage>,
    findings: Vec<Finding>,
    conflicts: Vec<Conflict>,
    environments: Vec<(String, bool)>,
    manageable: Vec<String>,
}

pub fn import(loader: &Loader, paths: &[String], options: &ImportOptions) -> Result<Imported, ReadError> {
    let mut found = roots::find(loader, paths)?;
    set_variables(&mut found, options, paths)?;
    let Some(Chosen { roots, all, note }) = choose(loader, &found, options)? else {
        return Err(nothing_found(paths, &found.findings));
    };
    refuse_unsuited_options(roots[0], options)?;
    let mut imported = match &roots[0].content {
        Content::Definition(document) => Imported {
            definition: Definition { document: document.clone() },
            report: Vec::new(),
            roots: Vec::new(),
            environments: Vec::new(),
            manageable: Vec::new(),
            can_adopt: false,
            has_workspaces: false,
            is_definition: true,
        },
        _ => {
            let mut roots: Vec<Root> = roots.into_iter().cloned().collect();
            switches::add_stages_for_allowed_values(loader, &mut roots, &found, options);
            let roots: Vec<&Root> = roots.iter().collect();
            convert(loader, &roots, &found, options)?.ok_or_else(|| nothing_found(paths, &found.findings))?
        }
    };
    let mut report = [imported.report, found.findings, found.notes, Vec::from_iter(note)].concat();
    for path in found.terraform_json.iter().filter(|_| !imported.is_definition) {
        let origin = Origin { file: path.as_str().into(), line: 1, column: 1 };
        let message = "This file is Terraform in JSON, which is not read. Keep it beside the output.";
        report.push_mut(LEFT_BEHIND.finding(Some(&origin), message)).severity = Severity::Warning;
    }
    (imported.report, imported.roots) = (distinct(report, &[]), all);
    Ok(imported)
}

fn set_variables(found: &mut Found, options: &ImportOptions, paths: &[String]) -> Result<(), ReadError> {
    for (name, value) in &options.variables {
        let mut is_taken = false;
        for root in &mut found.roots {
            is_taken |= root.set(name, value)?;
        }
        if !is_taken {
            let known: Vec<_> = found.roots.iter().flat_map(Root::parameters).map(|it| it.name.as_str()).collect();
            let advice = stowplan_core::words::did_you_mean(stowplan_core::words::closest(name, known));
            let place = found.roots.first().map(|root| &root.path).or(paths.first()).map_or("", String::as_str);
            return Err(ReadError::in_file(place, format!("There is no variable or parameter `{name}`.{advice}")));
        }
    }
    Ok(())
}

fn refuse_unsuited_options(root: &Root, options: &ImportOptions) -> Result<(), ReadError> {
    let is_compose = matches!(root.content, Content::Compose(_));
    let is_definition = matches!(root.content, Content::Definition(_));
    let problem = if options.adopt && (is_compose || is_definition) {
        "It describes nothing that other files have deployed, so there is nothing to adopt"
    } else if options.managed_services && !is_compose {
        "Only the containers of a Compose file can become managed services"
    } else if options.workspace.is_some() && root.target() != Some(Target::Terraform) {
        "Only Terraform has workspaces"
    } else if options.environment.is_some() && (is_compose || is_definition) {
        "It has no environments to choose from"
    } else {
        return Ok(());
    };
    Err(ReadError::in_file(&root.path, format!("This is a {}. {problem}.", root.noun())))
}

/// None if the roots hold no workload or environment.
fn convert(
    loader: &Loader,
    roots: &[&Root],
    found: &Found,
    options: &ImportOptions,
) -> Result<Option<Imported>, ReadError> {
    let is_terraform = roots[0].target() == Some(Target::Terraform);
    let (mut outside, mut reasons) = (HashSet::new(), Vec::new());
    for round in 1.. {
        let mut conversion = Conversion::new(loader, roots, &found.services, options, Mode::Import);
        conversion.outside.clone_from(&outside);
        let Some(mut draft) = draft(&mut conversion, roots[0], options)? else { break };
        let refused = refused_services(&draft);
        if round < MAX_ROUNDS && !refused.is_subset(&outside) {
            outside.extend(refused);
            continue;
        }
        let stages: Vec<_> = draft.parts.iter().map(|part| (part.stage.as_deref(), &part.source.items[..])).collect();
        // Compose has deployed nothing to Azure.
        let mut comparisons = match roots[0].content {
            Content::Compose(_) => Vec::new(),
            _ => compare(&draft.document, &stages, is_terraform, options.adopt).unwrap_or_else(|it| not_compared(&it)),
        };
        add_unseen_changes(&mut comparisons, &draft.parts, &draft.conflicts);
        if options.adopt {
            let differing = adopt::differing_neighbours(&comparisons);
            if round < MAX_ROUNDS && !differing.is_subset(&outside) {
                reasons.extend(adopt::reasons(&comparisons, &differing));
                outside.extend(differing);
                continue;
            }
            draft.findings.append(&mut reasons);
            draft.findings.extend(adopt::add_section(
                &mut draft.document,
                &draft.parts,
                &mut comparisons,
                is_terraform,
            ));
        }
        drop_unused_inputs(&mut draft.document);
        let report = report::write(&mut draft.document, &draft.parts, &comparisons, draft.findings, options.adopt);
        return Ok(Some(Imported {
            definition: Definition { document: in_order(&draft.document) },
            report: [report, Vec::from_iter(report::other_environments(&draft.environments))].concat(),
            roots: Vec::new(),
            environments: Some(draft.environments).filter(|all| all.len() > 1).unwrap_or_default(),
            manageable: draft.manageable,
            can_adopt: !matches!(roots[0].content, Content::Compose(_)),
            has_workspaces: is_terraform,
            is_definition: false,
        }));
    }
    Ok(None)
}

/// What differs, though no comparison of resources can see it.
fn add_unseen_changes(comparisons: &mut [StageComparison], parts: &[ConvertedStage], conflicts: &[Conflict]) {
    // A stage without such an output only lacks it.
    let is_deployed = |conflict: &&Conflict| conflict.path.steps()[0].key() != Some("outputs");
    for Conflict { stage, path } in conflicts.iter().filter(is_deployed) {
        let home = path.ancestors().find_map(Owner::at).map_or(PROJECT.to_owned(), |owner| owner.to_string());
        let sentence = format!("`{path}` is that of another stage, since no input can carry the difference.");
        let origin = parts[*stage].document.origin_near(path).cloned();
        if let Some(comparison) = comparisons.get_mut(*stage) {
            comparison.changes.push(ImportChange { home, sentence, origin });
        }
    }
    for (comparison, part) in comparisons.iter_mut().zip(parts) {
        if let Some((id, origin)) = &part.source.subscription {
            let sentence = format!(
                "The source deploys to the subscription {}, and the output to the one that `ARM_SUBSCRIPTION_ID` \
                 names.",
                code(id)
            );
            comparison.changes.push(ImportChange { home: PROJECT.to_owned(), sentence, origin: origin.clone() });
        }
    }
}

/// The addresses of the services that a definition cannot create as they are, such as a version that it lacks.
fn refused_services(draft: &Draft) -> HashSet<String> {
    if draft.document.get("services").is_none() {
        return HashSet::new();
    }
    let findings = Definition { document: draft.document.clone() }.check(&Options::default());
    let refusals = findings.iter().filter(|it| it.is_error() && ["value-option", "value-required"].contains(&it.rule));
    let homes: Vec<_> = refusals.filter_map(|finding| finding.path.ancestors().find_map(Owner::at)).collect();
    let is_refused =
        |home: &str| Owner::parse(home).is_some_and(|it| it.kind() == ResourceKind::Service && homes.contains(&it));
    let items = draft.parts.iter().flat_map(|part| &part.source.items).filter(|item| item.title.is_none());
    items.filter(|item| item.home.as_deref().is_some_and(is_refused)).map(|item| item.own.address.clone()).collect()
}

fn not_compared<'s>(error: &ReadError) -> Vec<StageComparison<'s>> {
    let sentence = format!("The definition could not be compared with its source. {}", error.message);
    vec![StageComparison {
        changes: vec![ImportChange { home: PROJECT.to_owned(), sentence, origin: None }],
        ..StageComparison::default()
    }]
}

fn draft(conversion: &mut Conversion, root: &Root, options: &ImportOptions) -> Result<Option<Draft>, ReadError> {
    let mut parts = conversion.parts()?;
    let environments = conversion.environments.known.clone();
    if parts.is_empty() {
        return Ok(None);
    } else if let Some(wanted) =
        options.environment.as_ref().filter(|_| environments.iter().all(|(_, is_taken)| !is_taken))
    {
        let names: Vec<_> = environments.iter().map(|(name, _)| name).collect();
        return Err(ReadError::in_file(
            &root.path,
            format!("There is no environment `{wanted}`. Choose {}.", one_of(&names)),
        ));
    }
    let mut findings = switches::carry(conversion, &mut parts);
    findings.extend(parts.iter_mut().flat_map(|part| std::mem::take(&mut part.findings)));
    let staged: Vec<_> =
        parts.iter().map(|part| (part.stage.clone().unwrap_or_default(), part.document.clone())).collect();
    let (mut document, conflicts) = match &staged[..] {
        [(_, only)] => (only.clone(), Vec::new()),
        _ => crate::stages::merge(&staged, &mut conversion.keys),
    };
    let containers = if matches!(root.content, Content::Compose(_)) { managed::find(&document) } else { Vec::new() };
    for container in &containers {
        match options.managed_services {
            true => findings.extend(managed::take(&mut document, container)),
            false => findings.push(managed::offer(container)),
        }
    }
    let mut document = without_secret_values(document, &mut conversion.keys, &mut findings);
    if !options.adopt {
        refine::shorten(&mut document, &mut conversion.keys);
    }
    refine::drop_own_outputs(&mut document);
    findings.extend(refine::choose_providers(&mut document));
    let manageable = containers.into_iter().map(|container| container.key).collect();
    Ok(Some(Draft { document, parts, findings, conflicts, environments, manageable }))
}
