//! A platform team's conventions, which the page, the package and the command all enforce alike.

mod budget;
mod read;

use std::collections::{HashMap, HashSet};

use regex_lite::Regex;

use crate::document::{Edit, Node, Path};
use crate::finding::{Finding, Severity};
use crate::inputs::Scope;
use crate::reference::has_reference;
use crate::resources::{Owner, ResourceKind};
use crate::rules::sources::{POLICY, group_of};
use crate::schema::{Any, At, Kind, Place, Project, Read, Workload, parse_decimal, parse_flag};
use crate::words::one_of;

/// The parts of the page that a policy can hide.
#[doc(hidden)]
pub const SECTIONS: [&str; 25] = [
    "containers",
    "probes",
    "ingress",
    "traffic",
    "scale",
    "trigger",
    "secrets",
    "identity",
    "volumes",
    "dapr",
    "uses",
    "signIn",
    "settings",
    "inputs",
    "environment",
    "network",
    "registry",
    "keyVault",
    "identities",
    "services",
    "sharedEnv",
    "outputs",
    "adopt",
    "pipeline",
    "cost",
];

#[derive(Clone, Debug, Default)]
pub struct Policy {
    source: Node,
    constraints: Vec<Constraint>,
    required_tags: Vec<String>,
    budgets: Vec<budget::Budget>,
    /// None switches a rule off.
    levels: HashMap<String, Option<Severity>>,
    #[doc(hidden)]
    pub environments: Vec<Offer>,
    #[doc(hidden)]
    pub identities: Vec<Offer>,
    #[doc(hidden)]
    pub templates: Vec<Starter>,
    #[doc(hidden)]
    pub hidden_sections: Vec<String>,
}

impl PartialEq for Policy {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

/// One of the company's resources, offered for picking.
#[derive(Clone, Debug)]
pub struct Offer {
    pub label: String,
    pub id: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Starter {
    pub title: String,
    pub description: String,
    pub document: Node,
}

#[derive(Clone, Debug, Default)]
struct Constraint {
    /// `*` stands for every item or entry.
    steps: Vec<String>,
    /// For a path into `services`: the only type for which it holds.
    service_type: Option<&'static str>,
    preset: Option<Node>,
    lock: Option<String>,
    allowed: Vec<String>,
    min: Option<f64>,
    max: Option<f64>,
    pattern: Option<Regex>,
    is_required: bool,
    is_forbidden: bool,
    message: Option<String>,
}

/// Objects whose defaults apply even when they are left out.
const ALWAYS_THERE: [&str; 8] =
    ["env", "configuration", "template", "scale", "resources", "environment", "resourceGroup", "tags"];

impl Policy {
    pub(crate) fn level_of(&self, rule: &str) -> Option<Option<Severity>> {
        self.levels.get(rule).or_else(|| self.levels.get(group_of(rule)?)).copied()
    }

    /// What one stage breaks, with the defaults of its inputs and with what Stowplan adds. Both are exported too.
    pub(crate) fn check(&self, project: &At<Project>, is_source: bool) -> Vec<Finding> {
        let mut findings = self.check_as_written(project, is_source);
        if let Some(defaults) = project.scope.with_defaults() {
            let mut others = self.check_as_written(&defaults.project(), is_source);
            others.retain(|other| findings.iter().all(|finding| finding.path != other.path));
            for mut finding in others {
                finding.message += " The input's default must comply too, because the generated files contain it.";
                findings.push(finding);
            }
        }
        findings.extend(self.check_added_identities(project));
        findings.extend(budget::check(&self.budgets, project));
        findings
    }

    fn check_as_written(&self, project: &At<Project>, is_source: bool) -> Vec<Finding> {
        let mut findings = Vec::new();
        for constraint in &self.constraints {
            // A shared variable is reached through each container that sees it.
            let mut seen = HashSet::new();
            let mut places = constraint.places(project);
            places.extend(constraint.overriding_tags(project));
            places.retain(|place| seen.insert(place.path.clone()));
            findings.extend(places.iter().filter_map(|place| constraint.violation(place)));
            findings.extend(places.iter().filter_map(|place| constraint.floor_above_cap(place)));
        }
        for key in &self.required_tags {
            let mut tags = tags_named(project, key);
            // A definition's own tags go on all that it deploys. A source has none, so each workload needs its own.
            let mut holders = vec![project.tags()];
            if is_source {
                holders = project.workloads().iter().map(At::<Workload>::tags).filter(|it| it.is_complete()).collect();
            }
            for holder in holders {
                if !tags.iter().any(|tag| tag.path.parent() == Some(&holder.path)) {
                    tags.push(holder.get(key).cast());
                }
            }
            for tag in tags.iter().filter(|tag| is_blank(tag)) {
                let message = format!("The policy requires a value for the tag `{key}`.");
                findings.push(Finding::new(POLICY.name, Severity::Error, tag.path.clone(), message));
            }
        }
        findings
    }

    /// Holds the demands on identities against each that Stowplan adds, as if the definition declared it.
    fn check_added_identities(&self, project: &At<Project>) -> Vec<Finding> {
        let constraints: Vec<_> = self.constraints.iter().filter(|it| it.steps[0] == "identities").collect();
        let mut findings = Vec::new();
        for workload in project.workloads().iter().filter(|_| !constraints.is_empty()) {
            let Some(key) = workload.added_identity() else { continue };
            let mut document = project.scope.document.clone();
            *document.entry("identities") = Node::map([(key, Node::empty_map())]);
            let scope = Scope::new(&document, project.scope.stage());
            for constraint in &constraints {
                for place in constraint.places(&scope.project()) {
                    let Some(broken) = constraint.violation(&place) else { continue };
                    let message = format!(
                        "{} Stowplan adds an identity for this {}, which does not meet that. Give it one of the \
                         project's own.",
                        broken.message,
                        workload.noun()
                    );
                    findings.push(Finding::new(
                        POLICY.name,
                        Severity::Error,
                        workload.identities().path.clone(),
                        message,
                    ));
                }
            }
        }
        findings
    }

    /// The edits that give preset and locked values to what has just been added at `path`.
    #[doc(hidden)]
    pub fn presets(&self, project: &At<Project>, path: &Path) -> Vec<Edit> {
        let mut edits = Vec::new();
        for constraint in &self.constraints {
            for place in constraint.places(project).iter().filter(|place| place.path.starts_with(path)) {
                edits.extend(
                    constraint
                        .lock
                        .as_ref()
                        .map(|value| place.replace(Node::plain(value)))
                        .or(constraint.preset.clone().map(|it| place.replace(it))),
                );
            }
        }
        edits
    }

    /// Whether a form should keep the user from changing a field, because it has its locked value.
    #[doc(hidden)]
    pub fn is_locked(&self, place: &Place) -> bool {
        self.constraints.iter().any(|it| it.lock.is_some() && it.covers(place) && it.violation(place).is_none())
    }

    /// Whether a form should offer a new service of this type.
    #[doc(hidden)]
    pub fn allows_service(&self, name: &str) -> bool {
        let is_about = |constraint: &&Constraint| constraint.service_type.is_none_or(|own| own == name);
        self.constraints.iter().filter(is_about).all(|constraint| match &constraint.steps[..] {
            [section, any, key] if section == "services" && any == "*" && key == "type" => {
                let mut named = constraint.allowed.iter().chain(&constraint.lock).peekable();
                named.peek().is_none() || named.any(|own| own.eq_ignore_ascii_case(name))
            }
            _ => true,
        })
    }

    /// The values that a form should offer for a field, if the policy lists them.
    #[doc(hidden)]
    pub fn allowed(&self, place: &Place) -> Option<&[String]> {
        self.constraints.iter().find(|it| !it.allowed.is_empty() && it.covers(place)).map(|it| &it.allowed[..])
    }
}

impl Constraint {
    fn is_for_type_of(&self, place: &Place) -> bool {
        let service = || place.project().services().get(place.path.steps().get(1)?.key()?).kind().get();
        self.service_type.is_none_or(|wanted| service().is_some_and(|own| own == wanted))
    }

    fn covers(&self, place: &Place) -> bool {
        let steps = place.path.steps();
        steps.len() == self.steps.len()
            && self.is_for_type_of(place)
            && steps.iter().zip(&self.steps).all(|(step, own)| own == "*" || step.key() == Some(own))
    }

    fn places<'a>(&self, project: &At<'a, Project>) -> Vec<At<'a, Any>> {
        let mut places = self.steps.iter().fold(vec![project.cast()], |places: Vec<At<Any>>, step| {
            let parents = places.iter().filter(|place| is_there(place) || ALWAYS_THERE.contains(&place.key()));
            parents
                .flat_map(|place| {
                    if step == "*" {
                        place.effective_children()
                    } else {
                        Vec::from_iter(place.descend(&Path::root().key(step.as_str())))
                    }
                })
                .collect()
        });
        places.retain(|place| self.is_for_type_of(place) && !Self::is_moot(place));
        places
    }

    /// Whether a place is a setting that its service, since it exists already, does not get.
    fn is_moot(place: &Place) -> bool {
        let service = place.path.parent().and_then(Owner::at).filter(|owner| owner.kind() == ResourceKind::Service);
        !place.field.holds_for_existing && service.is_some_and(|owner| place.project().place_of(owner).is_existing())
    }

    /// The tags of single resources that would replace the project's tag.
    fn overriding_tags<'a>(&self, project: &At<'a, Project>) -> Vec<At<'a, Any>> {
        match &self.steps[..] {
            [section, key] if section == "tags" => tags_named(project, key),
            _ => Vec::new(),
        }
    }

    /// A minimum above the cap on its maximum breaks that cap too.
    fn floor_above_cap(&self, maximum: &Place) -> Option<Finding> {
        let key = match maximum.field.key {
            "maxReplicas" => "minReplicas",
            "maxExecutions" => "minExecutions",
            "maximumCount" => "minimumCount",
            _ => return None,
        };
        let minimum = maximum.project().descend(&maximum.path.parent()?.key(key)).filter(|it| it.is_set())?;
        let cap = self.max.or_else(|| parse_decimal(self.lock.as_deref()?))?;
        Self { max: Some(cap), message: self.message.clone(), ..Self::default() }.violation(&minimum)
    }

    fn violation(&self, place: &Place) -> Option<Finding> {
        let (demand, fix) = self.unmet_demand(place)?;
        let advice = self.message.as_ref().map(|message| format!("{message} ")).unwrap_or_default();
        let mut finding = Finding::new(
            POLICY.name,
            Severity::Error,
            place.path.clone(),
            format!("{advice}The policy says that `{}` must {demand}.", place.key()),
        );
        match fix {
            Some(value) if self.lock.is_some() => {
                finding.fix(format!("Use {value}"), [place.replace(Node::plain(&value))]);
            }
            Some(value) => {
                finding.fix(format!("Use {value}"), [place.set(&value)]);
            }
            None if self.is_forbidden && place.is_set() => {
                finding.fix("Remove it", [place.remove()]);
            }
            None => {}
        }
        Some(finding)
    }

    /// What the value fails to be, and a value that would do.
    fn unmet_demand(&self, place: &Place) -> Option<(String, Option<String>)> {
        if self.is_forbidden && is_there(place) {
            return Some(("not be set".to_owned(), None));
        }
        let is_missing = || match place.kind {
            Kind::List(_) | Kind::Map(_) => place.effective_children().is_empty(),
            Kind::Object(_) => !is_there(place),
            _ => is_blank(place),
        };
        if self.is_required && is_missing() {
            return Some(("be set".to_owned(), self.preset.as_ref().and_then(Node::scalar).map(String::from)));
        }
        let value = match place.resolve() {
            _ if !place.kind.is_scalar() => return None,
            Read::Known(text) => Some(text.into_owned()),
            // A region that is left out is chosen at deployment.
            Read::Absent if self.lock.is_some() || place.field.key == "location" => place.implied_value(),
            Read::Absent => Some(place.scope.fill_in(&place.implied_value()?)),
            Read::Unknown | Read::Invalid => None,
        };
        let is = |wanted: &String| value.as_ref().is_some_and(|value| is_same_value(place.kind, value, wanted));
        let number = value.as_deref().and_then(|text| parse_decimal(text.trim_end_matches("Gi")));
        let unit = if place.field.key == "memory" { "Gi" } else { "" };
        match self {
            // An input could be overridden at deployment.
            Self { lock: Some(lock), .. } if !is(lock) || place.raw().is_some_and(has_reference) => {
                Some((format!("be `{lock}`"), Some(lock.clone())))
            }
            Self { allowed, .. } if !allowed.is_empty() && !allowed.iter().any(is) => {
                Some((format!("be {}", one_of(allowed)), allowed.first().cloned()))
            }
            Self { min: Some(min), .. } if number.is_none_or(|it| it < *min) => {
                Some((format!("be at least {min}{unit}"), Some(format!("{min}{unit}"))))
            }
            Self { max: Some(max), .. } if number.is_none_or(|it| it > *max) => {
                Some((format!("be at most {max}{unit}"), Some(format!("{max}{unit}"))))
            }
            Self { pattern: Some(pattern), .. }
                if !pattern
                    .is_match(&value.unwrap_or_else(|| place.scope.fill_in(place.raw().unwrap_or_default()))) =>
            {
                Some((format!("match `{pattern}`"), None))
            }
            _ => None,
        }
    }
}

/// Whether the project has what stands at a place, be it only because Stowplan adds it.
fn is_there(place: &Place) -> bool {
    let is_always_there = ALWAYS_THERE.contains(&place.key());
    place.is_set() || !is_always_there && Owner::at(&place.path).is_some_and(|owner| place.project().holds(owner))
}

fn is_blank(place: &Place) -> bool {
    !place.is_set() || place.resolve().known().is_some_and(|text| text.trim().is_empty())
}

/// The tag of this key wherever it is set, or every tag for `*`. Azure ignores the case of keys.
fn tags_named<'a>(project: &At<'a, Project>, key: &str) -> Vec<At<'a, Any>> {
    let mut tags = project.tags().children::<Any>();
    tags.extend(project.workloads().iter().flat_map(|it| it.tags().children()));
    tags.extend(
        project.neighbours().iter().filter(|(_, it)| !it.is_existing()).flat_map(|(_, it)| it.tags().children()),
    );
    tags.retain(|tag| key == "*" || tag.key().eq_ignore_ascii_case(key));
    tags
}

fn is_same_value(kind: Kind, a: &str, b: &str) -> bool {
    match kind {
        Kind::Flag => parse_flag(a).is_some() && parse_flag(a) == parse_flag(b),
        Kind::Integer | Kind::Decimal => parse_decimal(a).is_some() && parse_decimal(a) == parse_decimal(b),
        _ => a.eq_ignore_ascii_case(b),
    }
}
