//! What deploying one definition over another does, found by comparing their graphs.

mod adoption;
mod advice;
mod assumptions;
mod matching;
mod settings;
mod stage;
mod state;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::document::Path;
use crate::graph::{Graph, Spelling};
use crate::lower::lower;
use crate::words::one_of;
use crate::{Cost, CostChange, Definition, Target, order};

/// From the gravest to the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effect {
    Destroy,
    Replace,
    /// It keeps running, and the files no longer deploy it.
    Orphan,
    Restart,
    Revision,
    Create,
    Update,
    /// Only its address in Terraform's state changes.
    Move,
}

impl Effect {
    /// A heading for changes of this effect.
    pub fn in_words(self, target: Target) -> &'static str {
        match self {
            Self::Destroy => "Terraform destroys it",
            Self::Replace if target.is_terraform() => "Terraform destroys and recreates it",
            Self::Replace => "Must be deleted and created again",
            Self::Orphan => "Keeps running, but these files no longer deploy it",
            Self::Restart => "Restarts, or needs a restart",
            Self::Revision => "Makes a new revision",
            Self::Create => "Is created",
            Self::Update => "Updated in place",
            Self::Move => "Moves in Terraform's state",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Change {
    pub effect: Effect,
    /// The resource as the target knows it.
    pub address: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<String>,
    /// The fields of the definition that bring it about, however many resources lie between.
    pub causes: Vec<Path>,
    /// For a move, the earlier address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// One line for each setting that differs. None holds a secret.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
    /// What is lost, and what to do first, in whole sentences.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub advice: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diff {
    /// The gravest first.
    pub changes: Vec<Change>,
    /// What may differ too, in whole sentences.
    pub not_compared: Vec<String>,
    /// Each stage whose monthly estimate changes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cost: Vec<CostChange>,
    /// False if part of a definition or its source could not be understood, or the state moves. Any change may then
    /// be missing.
    #[serde(skip)]
    pub is_complete: bool,
    /// How many stages were compared.
    #[serde(skip)]
    stages: usize,
}

impl Diff {
    /// Each change once, with the stages in which it happens. They are empty if it happens in all.
    pub fn across_stages(&self) -> Vec<(&Change, Vec<&str>)> {
        let mut merged: Vec<(&Change, Vec<&str>)> = Vec::new();
        let mut positions = HashMap::new();
        for change in &self.changes {
            let position = *positions.entry(Change { stage: None, ..change.clone() }).or_insert(merged.len());
            if position == merged.len() {
                merged.push((change, Vec::new()));
            }
            merged[position].1.extend(change.stage.as_deref());
        }
        for (_, stages) in merged.iter_mut().filter(|(_, stages)| stages.len() == self.stages) {
            stages.clear();
        }
        merged
    }
}

/// What is taken to be deployed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deployed {
    OldDefinition,
    /// The code that the old definition adopts, at that code's own addresses.
    AdoptedCode,
}

pub fn between(
    old: &Definition,
    new: &Definition,
    target: Target,
    only: Option<&str>,
    deployed: Deployed,
) -> Result<Diff, String> {
    let stages = stages_to_compare(old, new, only)?;
    let (old_plan, new_plan) = (lower(&old.document, target), lower(&new.document, target));
    let sensitive = LazyCell::new(|| {
        [old, new].iter().flat_map(|it| crate::secrets::sensitive_paths(&it.document)).collect::<HashSet<Path>>()
    });
    let is_sensitive = |path: &Path| sensitive.contains(path);
    // What a default name is made of, other than the resource's own key.
    let naming = if old_plan.name != new_plan.name {
        Some(Path::root().key("name"))
    } else if old_plan.stages.is_empty() != new_plan.stages.is_empty() {
        Some(Path::root().key("stages"))
    } else {
        None
    };
    let (mut changes, mut cost) = (Vec::new(), Vec::new());
    let mut assumptions = assumptions::Assumptions::default();
    let abandoned = match deployed {
        Deployed::OldDefinition => Vec::new(),
        Deployed::AdoptedCode => adoption::abandoned(&old_plan, &new_plan, target),
    };
    for stage in stages.iter().copied() {
        // The first stages of a project take over what it deployed without any. Later ones start from nothing.
        let has_stage = |definition: &Definition| {
            definition.stages().is_empty() || stage.is_some_and(|stage| definition.stages().contains(&stage))
        };
        let graph_of = |definition: &Definition, plan| {
            if has_stage(definition) { Graph::new(&definition.document, plan, target, stage) } else { Graph::default() }
        };
        let cost_of = |it: &Definition| if has_stage(it) { it.cost_in(stage) } else { Cost::default() };
        cost.extend(CostChange::between(stage, &cost_of(old), &cost_of(new)));
        let (mut before, after) = (graph_of(old, &old_plan), graph_of(new, &new_plan));
        if deployed == Deployed::AdoptedCode {
            adoption::restore_earlier_addresses(&mut before, &old_plan);
        }
        let (mut before, mut after) = (Spelling::new(&before), Spelling::new(&after));
        assumptions.make(&mut before, &mut after);
        let mut found = stage::compare(&before, &after, naming.as_ref(), &is_sensitive);
        for change in &mut found {
            change.stage = stage.map(String::from);
            if let Some(stage) = stage.filter(|_| !has_stage(old) || !has_stage(new)) {
                change.causes = vec![Path::root().key("stages").key(stage)];
            }
        }
        if has_stage(old) && has_stage(new) {
            let is_in_graph = |address: &str| before.graph.vertices.iter().any(|it| it.has_address(address));
            let others = abandoned.iter().filter(|address| !is_in_graph(address));
            found.extend(others.map(|address| adoption::destruction(address, stage)));
        }
        changes.append(&mut found);
    }
    order::sort_by_key(&mut changes, |change| change.effect);
    let mut not_compared = [assumptions::unreadable(old, "old"), assumptions::unreadable(new, "new")].concat();
    if stages.iter().any(|stage| state::has_moved(&old_plan, &new_plan, *stage)) {
        let sentence =
            "Terraform's state is now kept elsewhere. Move it there first, or Terraform starts from nothing.";
        not_compared.push(sentence.to_owned());
    }
    not_compared.extend(adoption::doubts(&old_plan, &new_plan, target, deployed));
    let is_complete = not_compared.is_empty();
    if deployed == Deployed::AdoptedCode && adoption::differs_by_stage(&old_plan) {
        let sentence = "Which stage has which earlier address. A move or a loss holds only where that address is.";
        not_compared.push(sentence.to_owned());
    }
    if !cost.is_empty() && changes.iter().any(|change| change.effect == Effect::Orphan) {
        not_compared.push("The new cost leaves out what keeps running outside these files.".to_owned());
    }
    not_compared.extend(assumptions.into_sentences());
    Ok(Diff { changes, not_compared, cost, is_complete, stages: stages.len() })
}

fn stages_to_compare<'d>(
    old: &'d Definition,
    new: &'d Definition,
    only: Option<&'d str>,
) -> Result<Vec<Option<&'d str>>, String> {
    let mut stages = new.stages();
    stages.extend(old.stages().into_iter().filter(|stage| !new.stages().contains(stage)));
    match only {
        Some(stage) if stages.contains(&stage) => Ok(vec![only]),
        Some(stage) if stages.is_empty() => Err(format!("There is no stage `{stage}`. There are no stages.")),
        Some(stage) => Err(format!("There is no stage `{stage}`. Choose {}.", one_of(&stages))),
        None if stages.is_empty() => Ok(vec![None]),
        None => Ok(stages.into_iter().map(Some).collect()),
    }
}
