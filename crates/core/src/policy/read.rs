//! Reads a policy. Anything that it does not understand is refused: a rule that is ignored protects nobody.

use regex_lite::Regex;

use super::budget::{Budget, CASES};
use super::{Constraint, Offer, Policy, SECTIONS, Starter};
use crate::document::{self, Node, ReadError};
use crate::finding::Severity;
use crate::rules::Rule;
use crate::schema::{Declared, Kind, Project, parse_decimal, parse_flag};
use crate::services;
use crate::words::{closest, did_you_mean, one_of};

type Parsed<T> = Result<T, ReadError>;

fn refuse<T>(node: &Node, message: impl Into<String>) -> Parsed<T> {
    Err(node.origin.as_ref().map_or_else(
        || ReadError::in_file("policy", "The policy is malformed."),
        |origin| ReadError::new(origin, message),
    ))
}

fn check_keys(node: &Node, known: &[&str]) -> Parsed<()> {
    if !node.is_map() {
        return refuse(node, format!("Expected keys such as `{}` here.", known[0]));
    }
    match node.entries().iter().find(|(key, _)| !known.contains(&&**key)) {
        Some((key, value)) => {
            refuse(value, format!("A policy has no `{key}` here.{}", did_you_mean(closest(key, known).copied())))
        }
        None => Ok(()),
    }
}

fn text(node: &Node) -> Parsed<String> {
    node.scalar().map_or_else(|| refuse(node, "Expected one value here."), |text| Ok(text.to_owned()))
}

fn optional<T>(node: &Node, key: &str, read: impl Fn(&Node) -> Parsed<T>) -> Parsed<Option<T>> {
    node.get(key).map(read).transpose()
}

fn required<'n>(node: &'n Node, key: &str) -> Parsed<&'n Node> {
    node.get(key).map_or_else(|| refuse(node, format!("`{key}` is required here.")), Ok)
}

fn list<T>(node: &Node, key: &str, read: impl Fn(&Node) -> Parsed<T>) -> Parsed<Vec<T>> {
    match node.get(key) {
        Some(list) if !list.is_list() => refuse(list, format!("`{key}` must be a list.")),
        list => list.iter().flat_map(|list| list.items()).map(read).collect(),
    }
}

impl Policy {
    /// Reads YAML or JSON. Errors name `file` and the line.
    pub fn parse(file: &str, source: &str) -> Parsed<Self> {
        let root = document::read(file, source)?;
        check_keys(
            &root,
            &[
                "stowplanPolicy",
                "fields",
                "requiredTags",
                "budget",
                "environments",
                "identities",
                "templates",
                "hide",
                "rules",
            ],
        )?;
        let version = required(&root, "stowplanPolicy")?;
        if version.scalar() != Some("1") {
            return refuse(version, "This Stowplan reads policies of format 1. Use a newer Stowplan.");
        }
        let section = |node: &Node| {
            text(node).and_then(|name| {
                if SECTIONS.contains(&&*name) {
                    Ok(name)
                } else {
                    refuse(node, format!("There is no such section. Use {}.", one_of(&SECTIONS)))
                }
            })
        };
        Ok(Self {
            constraints: list(&root, "fields", constraints)?.concat(),
            required_tags: list(&root, "requiredTags", text)?,
            budgets: optional(&root, "budget", budgets)?.unwrap_or_default(),
            levels: optional(&root, "rules", levels)?.into_iter().flatten().collect(),
            environments: list(&root, "environments", offer)?,
            identities: list(&root, "identities", offer)?,
            templates: list(&root, "templates", starter)?,
            hidden_sections: list(&root, "hide", section)?,
            source: root,
        })
    }
}

/// One budget, or a list of them.
fn budgets(node: &Node) -> Parsed<Vec<Budget>> {
    let amount = |node: &Node| match node.scalar().and_then(parse_decimal) {
        Some(dollars) if dollars >= 0.0 => Ok(dollars),
        _ => refuse(node, "Expected dollars a month here, as a plain number."),
    };
    let budget = |node: &Node| {
        check_keys(node, &["active", "idle", "ceiling", "stage", "message"])?;
        let [idle, active, ceiling] = CASES.map(|case| optional(node, case, amount));
        let limits = [idle?, active?, ceiling?];
        if limits == [None; 3] {
            return refuse(node, "This budget limits nothing. Give it `idle`, `active` or `ceiling`.");
        }
        Ok(Budget { stage: optional(node, "stage", text)?, limits, message: optional(node, "message", text)? })
    };
    if node.is_list() { node.items().iter().map(budget).collect() } else { Ok(vec![budget(node)?]) }
}

fn offer(node: &Node) -> Parsed<Offer> {
    check_keys(node, &["label", "id"])?;
    Ok(Offer { label: text(required(node, "label")?)?, id: text(required(node, "id")?)? })
}

fn starter(node: &Node) -> Parsed<Starter> {
    check_keys(node, &["title", "description", "definition"])?;
    let document = required(node, "definition")?;
    if document.get("stowplan").is_none() {
        return refuse(document, "A template's definition starts with `stowplan: 1`.");
    }
    let description = optional(node, "description", text)?.unwrap_or_default();
    Ok(Starter { title: text(required(node, "title")?)?, description, document: document.clone() })
}

fn levels(node: &Node) -> Parsed<Vec<(String, Option<Severity>)>> {
    if !node.is_map() {
        return refuse(node, "`rules` maps the name of a rule to its level.");
    }
    let level = |(name, level): &document::Entry| {
        match Rule::named(name) {
            None => {
                return refuse(
                    level,
                    format!(
                        "There is no rule `{name}`.{}",
                        did_you_mean(closest(name, Rule::all().map(|rule| rule.name)))
                    ),
                );
            }
            Some(rule) if !rule.can_be_switched_off() => {
                return refuse(level, format!("The level of `{name}` cannot be changed."));
            }
            Some(_) => {}
        }
        let severity = [Severity::Error, Severity::Warning, Severity::Note]
            .into_iter()
            .find(|it| level.scalar() == Some(it.name()));
        if severity.is_none() && level.scalar() != Some("off") {
            return refuse(level, "A level is `error`, `warning`, `note` or `off`.");
        }
        Ok((name.to_string(), severity))
    };
    node.entries().iter().map(level).collect()
}

/// One constraint, or two where `workloads` stands for apps and jobs.
fn constraints(node: &Node) -> Parsed<Vec<Constraint>> {
    check_keys(
        node,
        &["path", "type", "preset", "lock", "allow", "min", "max", "pattern", "required", "forbidden", "message"],
    )?;
    let path = required(node, "path")?;
    let number = |node: &Node| {
        node.scalar()
            .and_then(|it| parse_decimal(it.trim_end_matches("Gi")))
            .map_or_else(|| refuse(node, "Expected a number here."), Ok)
    };
    let flag = |node: &Node| {
        node.scalar().and_then(parse_flag).map_or_else(|| refuse(node, "Expected true or false here."), Ok)
    };
    let pattern = |node: &Node| {
        Regex::new(&text(node)?).or_else(|error| refuse(node, format!("This is no regular expression: {error}.")))
    };
    let service_type = |node: &Node| match services::NAMES.iter().find(|name| node.scalar() == Some(name)) {
        _ if !path.scalar().is_some_and(|path| path.starts_with("services.")) => {
            refuse(node, "`type` chooses among services, so the path must start with `services`.")
        }
        Some(name) => Ok(*name),
        None => refuse(node, format!("There is no such type of service. Use {}.", one_of(services::NAMES))),
    };
    let constraint = Constraint {
        service_type: optional(node, "type", service_type)?,
        steps: text(path)?.replace("[*]", ".*").split('.').map(String::from).collect(),
        preset: node.get("preset").map(|preset| preset.value.clone().into()),
        lock: optional(node, "lock", text)?,
        allowed: list(node, "allow", text)?,
        min: optional(node, "min", number)?,
        max: optional(node, "max", number)?,
        pattern: optional(node, "pattern", pattern)?,
        is_required: optional(node, "required", flag)?.unwrap_or_default(),
        is_forbidden: optional(node, "forbidden", flag)?.unwrap_or_default(),
        message: optional(node, "message", text)?,
    };
    if node.entries().iter().all(|(key, value)| {
        matches!(&**key, "path" | "type" | "message") || value.is_list() && value.items().is_empty()
    }) {
        return refuse(
            node,
            "This entry demands nothing. Give it `lock`, `allow`, `min`, `max`, `pattern`, `required`, `forbidden` or \
             `preset`.",
        );
    }
    let sections = if constraint.steps[0] == "workloads" { vec!["apps", "jobs"] } else { vec![&*constraint.steps[0]] };
    let with_section = |section: &str| Constraint {
        steps: [&[section.to_owned()], &constraint.steps[1..]].concat(),
        ..constraint.clone()
    };
    let typed: Vec<_> = sections
        .into_iter()
        .map(with_section)
        .filter_map(|it| Some((kind_at(&it.steps, it.service_type, Project::KIND)?, it)))
        .collect();
    let compares = ["lock", "allow", "min", "max", "pattern"].iter().any(|key| node.get(key).is_some());
    match typed.first() {
        None => refuse(path, "A definition has no field at this path. Write `*` for each item of a list or map."),
        Some((kind, _)) if compares && !kind.is_scalar() => {
            refuse(path, "This path leads to a list or an object, and only single values can be compared.")
        }
        Some(_) => Ok(typed.into_iter().map(|(_, constraint)| constraint).collect()),
    }
}

fn kind_at(steps: &[String], service_type: Option<&str>, kind: Kind) -> Option<Kind> {
    let Some((step, rest)) = steps.split_first() else { return Some(kind) };
    match kind {
        Kind::Map(item) => kind_at(rest, service_type, *item),
        Kind::List(item) if step == "*" => kind_at(rest, service_type, *item),
        kind => {
            let variants = kind.shape()?.variants().into_iter();
            let chosen = variants.filter(|(name, _)| service_type.is_none_or(|own| own == *name)).map(|(_, it)| it);
            chosen.chain([kind]).find_map(|own| kind_at(rest, service_type, own.shape()?.field(step)?.kind))
        }
    }
}
