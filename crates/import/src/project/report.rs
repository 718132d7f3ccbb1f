//! The report of an import: first what would change, and then what stays outside and how it is attached.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use stowplan_core::document::{Node, Origin};
use stowplan_core::inputs::Scope;
use stowplan_core::reference::escape;
use stowplan_core::rules::sources::{BECAME_INPUT, LEFT_BEHIND};
use stowplan_core::schema::{At, Input};
use stowplan_core::words::{code, series};
use stowplan_core::{Finding, Severity};

use super::ConvertedStage;
use crate::compare::{SourceItem, StageComparison};
use crate::shapes::UNDOES_CHANGES;
use crate::syntax::ProviderBlock;

/// Writes what would change into the definition, and gives the rest of the report, which ends with `findings`.
pub fn write(
    document: &mut Node,
    parts: &[ConvertedStage],
    comparisons: &[StageComparison],
    mut findings: Vec<Finding>,
    adopts: bool,
) -> Vec<Finding> {
    let sentences = write_changes(document, parts, comparisons);
    findings.retain(|finding| finding.severity != Severity::Note || !sentences.contains(finding.message.as_str()));
    if adopts {
        findings.retain(|finding| !finding.message.starts_with(UNDOES_CHANGES));
    }
    let mut report = outside(document, parts, comparisons, adopts);
    report.extend(invented_inputs(document));
    report.extend(parts.first().iter().flat_map(|part| &part.source.providers).filter_map(lost_features));
    report.extend(findings);
    report
}

/// Gives each sentence that it has written.
fn write_changes<'c>(
    document: &mut Node,
    parts: &[ConvertedStage],
    comparisons: &'c [StageComparison],
) -> HashSet<&'c str> {
    type Sentences<'s> = Vec<(&'s str, Vec<&'s str>)>;
    let mut homes: BTreeMap<&str, (Option<Origin>, Sentences)> = BTreeMap::new();
    for (part, comparison) in parts.iter().zip(comparisons) {
        for change in &comparison.changes {
            let (origin, sentences) = homes.entry(&change.home).or_default();
            *origin = origin.take().or(change.origin.clone());
            let position = sentences.iter().position(|(it, _)| *it == change.sentence).unwrap_or(sentences.len());
            if position == sentences.len() {
                sentences.push((&change.sentence, Vec::new()));
            }
            let stages = &mut sentences[position].1;
            if let Some(stage) = part.stage.as_deref().filter(|stage| !stages.contains(stage)) {
                stages.push(stage);
            }
        }
    }
    let spell = |(sentence, stages): &(&str, Vec<&str>)| match stages.len() {
        0 => escape(sentence),
        count if count == comparisons.len() => escape(sentence),
        1 => escape(&format!("{sentence} (In the stage {}.)", stages[0])),
        _ => escape(&format!("{sentence} (In the stages {}.)", series(stages, "and"))),
    };
    let entry = |(home, (origin, sentences)): (&&str, &(Option<Origin>, Sentences))| {
        ((*home).to_owned(), Node::list(sentences.iter().map(spell).map(Node::text)).with_origin(origin.clone()))
    };
    if !homes.is_empty() {
        *document.entry("importChanges") = Node::map(homes.iter().map(entry));
    }
    comparisons.iter().flat_map(|comparison| &comparison.changes).map(|change| change.sentence.as_str()).collect()
}

fn outside(document: &Node, parts: &[ConvertedStage], comparisons: &[StageComparison], adopts: bool) -> Vec<Finding> {
    let is_declared = |key: &&String| document.get("inputs").is_some_and(|inputs| inputs.get(key).is_some());
    let mut types: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let (mut looked_up, mut by_inputs) = (BTreeSet::new(), BTreeSet::new());
    let mut first: Option<&SourceItem> = None;
    for (part, comparison) in parts.iter().zip(comparisons) {
        for item in comparison.outside.iter().filter(|item| item.is_in_azure()) {
            first.get_or_insert(item);
            types.entry(&item.own.type_name).or_default().insert(&item.own.address);
            looked_up.extend(item.home.as_deref().filter(|_| item.title.is_none()).map(code));
            by_inputs.extend(
                part.source.stand_ins.get(&item.id).into_iter().flatten().filter(is_declared).map(|it| code(it)),
            );
        }
    }
    let mut report = Vec::new();
    if let Some(first) = first {
        let tally = |(name, all): (&&str, &BTreeSet<&str>)| {
            if all.len() > 1 { format!("{} of {}", all.len(), code(name)) } else { code(name) }
        };
        let advice =
            if adopts { "They keep running, and the output leaves them alone" } else { "Deploy them as before" };
        let mut message = format!(
            "These resources were not imported: {}. {advice}.",
            series(&types.iter().map(tally).collect::<Vec<_>>(), "and")
        );
        if !looked_up.is_empty() {
            let names = series(&Vec::from_iter(looked_up), "and");
            message += &format!(" The definition looks up {names} by name, since it cannot create the same.");
        }
        if !by_inputs.is_empty() {
            message += &format!(" Their values come in through {}.", series(&Vec::from_iter(by_inputs), "and"));
        }
        report.push(LEFT_BEHIND.finding(first.own.origin.as_ref(), message));
    }
    let outputs: BTreeSet<_> = parts.iter().flat_map(|part| &part.source.lost_outputs).map(|name| code(name)).collect();
    if !outputs.is_empty() {
        let message = format!(
            "These outputs are not carried: {}. Each is a secret, a collection or a value of what stays outside.",
            series(&Vec::from_iter(outputs), "and")
        );
        report.push(LEFT_BEHIND.finding(None, message));
    }
    report
}

fn lost_features(provider: &ProviderBlock) -> Option<Finding> {
    if !provider.is_own() || provider.features.is_empty() {
        return None;
    }
    let names: Vec<_> = provider.features.iter().map(|name| code(name)).collect();
    let message = format!(
        "The output's provider lacks {}. To keep that, repeat it in a file `providers_override.tf`.",
        series(&names, "and")
    );
    let mut finding = LEFT_BEHIND.finding(provider.origin.as_ref(), message);
    finding.severity = Severity::Warning;
    Some(finding)
}

fn invented_inputs(document: &Node) -> Option<Finding> {
    let scope = Scope::unresolved(document);
    let mut inputs = scope.project().inputs().values();
    inputs.retain(|input| input.imported_from().is_set());
    let origin = inputs.first()?.node?.origin.clone();
    let spell = |input: &At<Input>| {
        format!("{} for {}", code(input.key()), code(input.imported_from().raw().unwrap_or_default()))
    };
    let list = series(&inputs.iter().map(spell).collect::<Vec<_>>(), "and");
    let advice = if list.contains("terraform.workspace") { " With `--workspace`, some of it is known." } else { "" };
    let message = format!("What has no value before deployment became an input: {list}.{advice}");
    Some(BECAME_INPUT.finding(origin.as_ref(), message))
}

pub fn other_environments(environments: &[(String, bool)]) -> Option<Finding> {
    let (taken, others): (Vec<_>, Vec<_>) = environments.iter().partition(|(_, is_taken)| *is_taken);
    let others: Vec<_> = others.iter().map(|(name, _)| code(name)).collect();
    others.first()?;
    let message = format!(
        "A definition has one environment, and this one has {}. Import the workloads of {} with `--environment`.",
        code(&taken.first()?.0),
        series(&others, "and")
    );
    let mut finding = LEFT_BEHIND.finding(None, message);
    finding.severity = Severity::Warning;
    Some(finding)
}
