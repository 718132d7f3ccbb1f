//! What deploying one definition over another will do.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::settings::{Setting, settings};
use crate::document::{Node, Path};
use crate::inputs::Scope;
use crate::order;
use crate::schema::{Any, At, Neighbour};

/// From the gravest to the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Destroyed,
    Replaced,
    Abandoned,
    Restart,
    NewRevision,
    NeedsRestart,
    Created,
    InPlace,
}

impl Effect {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Destroyed => "Terraform destroys it",
            Self::Replaced => "Terraform destroys and recreates it",
            Self::Abandoned => "Keeps running, but these files no longer deploy it",
            Self::Restart => "Every revision restarts",
            Self::NewRevision => "Makes a new revision",
            Self::NeedsRestart => "Running replicas keep the old value until they restart",
            Self::Created => "Is created",
            Self::InPlace => "Updated in place",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    pub effect: Effect,
    /// Like a path, but list items go by their names.
    pub subject: String,
    pub path: Path,
    pub before: Option<String>,
    pub after: Option<String>,
    /// The stages in which it changes; empty if it does in all.
    pub stages: Vec<String>,
    /// A lock on the resource will refuse its removal.
    pub is_locked: bool,
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.subject)?;
        match (self.before.as_deref(), self.after.as_deref()) {
            (None, Some("")) => f.write_str(": added"),
            (Some(""), None) => f.write_str(": removed"),
            (Some(HIDDEN), Some(HIDDEN)) => f.write_str(": changed"),
            (before, after) => write!(f, ": {} → {}", before.unwrap_or("not set"), after.unwrap_or("not set")),
        }?;
        if !self.stages.is_empty() {
            write!(f, " (in {})", crate::words::series(&self.stages, "and"))?;
        }
        f.write_str(if self.is_locked { ". Its lock must be removed first." } else { "" })
    }
}

const HIDDEN: &str = "(secret)";

pub fn between(old: &Node, new: &Node) -> Vec<Change> {
    let mut scopes = Scope::of_each_stage(new);
    // The first stages of a project take over what it deployed without any. Later ones start from nothing.
    let had_stages = !stages(old).is_empty();
    scopes.retain(|scope| !had_stages || scope.stage.is_none_or(|stage| stages(old).contains(&stage)));
    let mut changes: Vec<Change> = Vec::new();
    let mut positions = HashMap::new();
    for scope in &scopes {
        for change in in_stage(&Scope::new(old, scope.stage.filter(|_| had_stages)), scope) {
            let position = *positions
                .entry((change.subject.clone(), change.before.clone(), change.after.clone()))
                .or_insert(changes.len());
            changes.extend((position == changes.len()).then_some(change));
            changes[position].stages.extend(scope.stage.map(String::from));
        }
    }
    changes.iter_mut().filter(|change| change.stages.len() == scopes.len()).for_each(|change| change.stages.clear());
    changes.extend(stages_only_in(old, new, Effect::Abandoned));
    changes.extend(stages_only_in(new, old, Effect::Created).filter(|_| had_stages));
    order::sort_by_key(&mut changes, |change| change.effect);
    changes
}

fn stages(document: &Node) -> Vec<&str> {
    document.get("stages").iter().flat_map(|stages| stages.entries()).map(|(name, _)| &**name).collect()
}

fn stages_only_in<'n>(one: &'n Node, other: &'n Node, effect: Effect) -> impl Iterator<Item = Change> + 'n {
    let others = stages(other);
    stages(one).into_iter().filter(move |stage| !others.contains(stage)).map(move |stage| Change {
        effect,
        subject: format!("stages.{stage}"),
        path: Path::root().key("stages").key(stage),
        before: (effect != Effect::Created).then(String::new),
        after: (effect == Effect::Created).then(String::new),
        stages: Vec::new(),
        is_locked: false,
    })
}

fn in_stage(old: &Scope, new: &Scope) -> Vec<Change> {
    let (before, after) = (settings(old), settings(new));
    let index = |settings: &'_ [Setting]| {
        settings.iter().enumerate().map(|(at, it)| (it.subject.clone(), at)).collect::<HashMap<_, _>>()
    };
    let (in_before, in_after) = (index(&before), index(&after));
    let pairs = after.iter().map(|it| (in_before.get(&it.subject).map(|at| &before[*at]), Some(it)));
    let pairs = pairs.chain(before.iter().filter(|it| !in_after.contains_key(&it.subject)).map(|it| (Some(it), None)));
    let mut changes: Vec<Change> = Vec::new();
    let mut whole: Option<String> = None;
    for (was, is) in pairs.filter(|(was, is)| was.map(|it| &it.value) != is.map(|it| &it.value)) {
        let Some(setting) = is.or(was).filter(|it| !it.is_order || is_reordered(was, is)) else { continue };
        // What is added or removed as a whole is one change.
        if whole
            .as_ref()
            .is_some_and(|whole| setting.subject.strip_prefix(whole).is_some_and(|rest| rest.starts_with(['.', '['])))
        {
            continue;
        }
        whole = (was.is_none() || is.is_none()).then(|| setting.subject.clone());
        let is_secret = was.iter().chain(&is).any(|it| it.is_secret);
        let shown =
            |setting: Option<&Setting>| setting.map(|it| if is_secret { HIDDEN.to_owned() } else { it.value.clone() });
        let effect = change_of_ownership(&setting.path, old, new).unwrap_or_else(|| {
            effect(&setting.subject, &setting.path, was.is_some(), is.is_some(), if is.is_some() { new } else { old })
        });
        let is_locked = effect <= Effect::Replaced
            && old.project().descend(&setting.path).and_then(|it| it.workload()).is_some_and(|it| it.lock().is_set());
        let is_locked = is_locked && !setting.subject.contains(".lock");
        changes.push(Change {
            effect,
            subject: setting.subject.clone(),
            path: setting.path.clone(),
            before: shown(was),
            after: shown(is),
            stages: Vec::new(),
            is_locked,
        });
    }
    changes
}

/// Items that come or go are changes of their own.
fn is_reordered(was: Option<&Setting>, is: Option<&Setting>) -> bool {
    let [was, is] = [was, is].map(|it| it.map(|it| it.value.split(", ").collect::<HashSet<_>>()));
    was == is
}

/// Whether the neighbour at or above `path` is only looked up.
fn is_existing(scope: &Scope, path: &Path) -> Option<bool> {
    let project = scope.project();
    let is_neighbour = |place: &At<Any>| place.kind.shape().is_some_and(|shape| shape.field("existing").is_some());
    let place = path.ancestors().filter_map(|path| project.descend(path)).find(is_neighbour)?;
    Some(place.cast::<Neighbour>().is_existing())
}

/// A resource that is now looked up leaves the configuration, and the other way round.
fn change_of_ownership(path: &Path, old: &Scope, new: &Scope) -> Option<Effect> {
    path.last()?.key().filter(|key| matches!(*key, "existing" | "id"))?;
    match (is_existing(old, path)?, is_existing(new, path)?) {
        (false, true) => Some(Effect::Destroyed),
        (true, false) => Some(Effect::Created),
        _ => None,
    }
}

fn effect(subject: &str, path: &Path, was_there: bool, is_there: bool, scope: &Scope) -> Effect {
    let keys: Vec<_> = subject.split(['.', '[']).collect();
    let is_existing = is_existing(scope, path) == Some(true);
    let presence = match (was_there, is_there) {
        (false, _) => Effect::Created,
        (_, false) => Effect::Destroyed,
        _ => Effect::Replaced,
    };
    match keys[..] {
        ["apps" | "jobs", _] | ["environment", "storages" | "daprComponents", _] => presence,
        ["identities", _] | ["registry" | "keyVault" | "workspace" | "appInsights"] if !is_existing => presence,
        ["apps" | "jobs", _, "name"] | ["jobs", _, "configuration", "triggerType"] => Effect::Replaced,
        ["apps" | "jobs", _, "lock" | "roleAssignments" | "grants", ..] | ["identities", _, "grants", ..] => presence,
        ["apps", _, "configuration", "ingress", "customDomains", ..] => presence,
        ["apps", _, "template", ..] => Effect::NewRevision,
        ["apps", _, "configuration", "dapr", ..] => Effect::Restart,
        ["apps", _, "configuration", "secrets", _, _, ..] => Effect::NeedsRestart,
        ["environment", "storages", .., last] if last != "accountKey" => Effect::Replaced,
        ["environment", "daprComponents", _, "componentType"] => Effect::Replaced,
        ["location"] | ["resourceGroup" | "network", ..] => Effect::Replaced,
        [
            "environment",
            "name"
            | "id"
            | "internal"
            | "zoneRedundant"
            | "consumptionOnly"
            | "infrastructureResourceGroup"
            | "daprTracing",
        ] => Effect::Replaced,
        ["identities", _, "name"] | ["registry" | "keyVault" | "workspace" | "appInsights", "name"] if !is_existing => {
            Effect::Replaced
        }
        _ => Effect::InPlace,
    }
}
