//! What deploying one definition over another will do.

use std::collections::HashMap;

use serde::Serialize;

use crate::document::{Node, Path};
use crate::inputs::Scope;
use crate::order;
use crate::reference::Part;
use crate::schema::{Any, Kind, Place};

/// From the gravest to the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Destroyed,
    Replaced,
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

/// A value, or with an empty text the presence of an object.
struct Setting {
    subject: String,
    path: Path,
    value: String,
    is_secret: bool,
}

pub fn between(old: &Node, new: &Node) -> Vec<Change> {
    let scopes = Scope::of_each_stage(new);
    let mut changes: Vec<Change> = Vec::new();
    let mut positions = HashMap::new();
    for scope in &scopes {
        let stage = scope.stage.filter(|stage| old.get("stages").is_some_and(|stages| stages.get(stage).is_some()));
        for change in in_stage(&Scope::new(old, stage), scope) {
            let position = *positions
                .entry((change.subject.clone(), change.before.clone(), change.after.clone()))
                .or_insert(changes.len());
            changes.extend((position == changes.len()).then_some(change));
            changes[position].stages.extend(scope.stage.map(String::from));
        }
    }
    changes.iter_mut().filter(|change| change.stages.len() == scopes.len()).for_each(|change| change.stages.clear());
    order::sort_by_key(&mut changes, |change| change.effect);
    changes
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
        let Some(setting) = is.or(was) else { continue };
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
        let effect =
            effect(&setting.subject, &setting.path, was.is_some(), is.is_some(), if is.is_some() { new } else { old });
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

fn effect(subject: &str, path: &Path, was_there: bool, is_there: bool, scope: &Scope) -> Effect {
    let keys: Vec<_> = subject.split(['.', '[']).collect();
    let is_existing = path.ancestors().any(|it| {
        scope.document.at(it).is_some_and(|it| it.get("id").or(it.get("existing")).is_some()) && it.parent().is_some()
    });
    let presence = match (was_there, is_there) {
        (false, _) => Effect::Created,
        (_, false) => Effect::Destroyed,
        _ => Effect::Replaced,
    };
    match keys[..] {
        ["apps" | "jobs", _] | ["environment", "storages" | "daprComponents", _] => presence,
        ["identities", _] | ["registry" | "keyVault" | "appInsights"] if !is_existing => presence,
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

fn settings(scope: &Scope) -> Vec<Setting> {
    let mut settings = Vec::new();
    let sensitive = crate::secrets::sensitive_paths(scope.document);
    for section in scope
        .project()
        .children::<Any>()
        .iter()
        .filter(|it| !["stowplan", "name", "inputs", "stages", "sharedEnv", "ignore"].contains(&it.field.key))
    {
        collect(section, section.field.key.to_owned(), &sensitive, &mut settings);
    }
    settings
}

fn collect(place: &Place, subject: String, sensitive: &[Path], settings: &mut Vec<Setting>) {
    let is_always_there =
        matches!(place.key(), "configuration" | "template" | "scale" | "resources" | "environment" | "resourceGroup");
    let is_off = place.kind.shape().is_some_and(|it| it.field("imageOwner").is_some())
        && place.workload().is_some_and(|it| it.enabled().is_off());
    if is_off || matches!(place.field.key, "enabled" | "sharedEnv" | "ignore") && place.path.steps().len() == 3 {
        return;
    }
    let mut add = |value: String| {
        let is_secret = place.field.is_secret || sensitive.contains(&place.path);
        settings.push(Setting {
            subject: subject.clone(),
            path: place.path.clone(),
            value,
            is_secret: is_secret && place.kind.is_scalar(),
        });
    };
    match place.kind {
        kind if kind.is_scalar() => return value(place).into_iter().for_each(add),
        Kind::Object(_) if place.is_set() && !is_always_there => add(String::new()),
        Kind::Object(_) if !is_always_there => return,
        _ => {}
    }
    for (index, child) in place.effective_children().iter().enumerate() {
        let label = ["name", "type"].iter().find_map(|key| child.node?.get(key)?.scalar());
        let step = if matches!(place.kind, Kind::List(_)) {
            format!("[{}]", label.map_or(index.to_string(), String::from))
        } else {
            format!(".{}", child.key())
        };
        collect(child, format!("{subject}{step}"), sensitive, settings);
    }
}

fn value(place: &Place) -> Option<String> {
    let text = place.raw().map(String::from).or_else(|| place.implied_value())?;
    let known = |part: &Part| match part {
        Part::Literal(text) => (*text).to_owned(),
        Part::Input(name) if !place.field.is_secret || place.scope.value(name).is_some() => {
            place.scope.value(name).map_or_else(|| part.to_string(), String::from)
        }
        _ => part.to_string(),
    };
    let text = crate::reference::parse(&text).map_or(text.clone(), |parts| parts.iter().map(known).collect());
    Some(place.field.option(&text).map_or_else(|| if text.is_empty() { "\"\"".to_owned() } else { text }, String::from))
}
