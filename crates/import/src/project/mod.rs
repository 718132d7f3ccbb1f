//! From roots to definitions: once for each stage, and then merged for an import or kept apart for a check.

mod check;
mod import;
mod repeats;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

pub use check::check;
use heck::ToKebabCase;
pub use import::import;
use stowplan_core::document::{Edit, Node, Origin};
use stowplan_core::inputs::Scope;
use stowplan_core::resources::{Attribute, ResourceKind};
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::wiring::Wiring;
use stowplan_core::{Finding, ReadError, Severity, Target};

use crate::convert::{Converter, Keys};
use crate::coverage::{Gap, NotChecked};
use crate::evaluate::{Dialect, Env, Evaluator, is_same};
use crate::files::Loader;
use crate::graph::Graph;
use crate::paths::{folder_of, name_of};
use crate::roots::Root;
use crate::shapes::Resource;
use crate::value::Val;

const MAX_WORKLOADS: usize = 1000;

/// One stage of the workloads of one environment, or of all.
struct Part {
    stage: Option<String>,
    document: Node,
    findings: Vec<Finding>,
}

struct Job<'j> {
    loader: &'j Loader<'j>,
    roots: &'j [&'j Root],
    services: &'j Val,
    keys: Keys,
    /// The variables that have turned out to hold secrets.
    secrets: HashSet<String>,
    /// Environments are kept apart, as a check needs. A definition has room for one.
    is_check: bool,
    /// For a check, that of each stage.
    wirings: BTreeMap<Option<String>, Wiring>,
    gaps: Vec<NotChecked>,
}

impl<'j> Job<'j> {
    fn new(loader: &'j Loader<'j>, roots: &'j [&'j Root], services: &'j Val, is_check: bool) -> Self {
        Self {
            loader,
            roots,
            services,
            keys: Keys::default(),
            secrets: HashSet::new(),
            is_check,
            wirings: BTreeMap::new(),
            gaps: Vec::new(),
        }
    }

    fn parts(&mut self) -> Result<Vec<Part>, ReadError> {
        let stages: BTreeSet<_> =
            self.roots.iter().flat_map(|root| root.stages()).map(|stage| Some(stage.clone())).collect();
        let stages = if stages.is_empty() { BTreeSet::from([None]) } else { stages };
        for with_disabled in [false, true] {
            let parts = stages.iter().map(|stage| self.stage(stage, with_disabled)).collect::<Result<Vec<_>, _>>()?;
            let parts: Vec<_> = parts.into_iter().flatten().collect();
            if with_disabled
                || parts.iter().any(|part| part.document.get("apps").or(part.document.get("jobs")).is_some())
            {
                return Ok(parts);
            }
        }
        Ok(Vec::new())
    }

    fn stage(&mut self, stage: &Option<String>, with_disabled: bool) -> Result<Vec<Part>, ReadError> {
        let mut evaluator = Evaluator::new(self.loader);
        evaluator.found_secrets.clone_from(&self.secrets);
        let envs: Vec<_> = self.roots.iter().filter_map(|root| root.add_to(&mut evaluator, stage.as_deref())).collect();
        let mut graph = Graph::new(&mut evaluator, self.services.clone());
        let workloads = graph.workloads(with_disabled);
        if workloads.len() > MAX_WORKLOADS {
            let message = "There are more than 1,000 apps and jobs here, the most that Stowplan takes.";
            let origin = workloads[MAX_WORKLOADS].body.origin.as_ref();
            return Err(
                origin.map_or(ReadError::in_file(&self.roots[0].path, message), |it| ReadError::new(it, message))
            );
        }
        let contents = [ResourceKind::Environment, ResourceKind::Storage, ResourceKind::DaprComponent]
            .map(|kind| graph.created(kind))
            .concat();
        let mut groups: Vec<(Val, Vec<Rc<Resource>>)> = Vec::new();
        for resource in workloads.iter().chain(&contents) {
            let environment = graph.environment_of(resource);
            let position =
                groups.iter().position(|(id, _)| is_same(id, &environment) || id.is_null() && environment.is_null());
            let position = position.unwrap_or(groups.len());
            groups.extend((position == groups.len()).then(|| (environment, Vec::new())));
            groups[position].1.extend(resource.kind.is_workload().then(|| resource.clone()));
        }
        if !self.is_check {
            groups.sort_by_key(|(id, members)| (members.is_empty(), id.attribute_of(Attribute::ID).is_none()));
            for other in groups.iter().skip(1).filter_map(|(_, members)| members.first()) {
                let mut finding = LEFT_BEHIND.finding(
                    other.body.origin.as_ref(),
                    "This workload may be in another environment, and a definition has one. It is put in the first.",
                );
                finding.severity = Severity::Warning;
                graph.evaluator.findings.push(finding);
            }
            groups.truncate(1);
            groups.iter_mut().for_each(|(_, members)| members.clone_from(&workloads));
        }
        let name = project_name(self.roots, &workloads);
        let mut parts = Vec::new();
        for (environment, members) in &groups {
            let (mut document, mut findings) =
                Converter::new(&mut graph, &mut self.keys, stage.as_deref()).convert(&name, environment, members);
            if self.is_check {
                keep_providers(&mut document, graph.evaluator, members);
                findings.retain(|finding| finding.rule != LEFT_BEHIND.name);
            }
            let mut findings = [std::mem::take(&mut graph.evaluator.findings), findings].concat();
            findings.extend(drop_unknown_keys(&mut document));
            parts.push(Part { stage: stage.clone(), document, findings });
        }
        if graph.evaluator.found_secrets != self.secrets {
            self.secrets = evaluator.found_secrets;
            return self.stage(stage, with_disabled);
        }
        if self.is_check && !self.wirings.contains_key(stage) {
            self.add_wiring(&mut graph, envs.first(), stage);
        }
        evaluator.failure.map_or(Ok(parts), Err)
    }

    /// The wiring evaluates more than the workloads need. If that fails, they are checked all the same.
    fn add_wiring(&mut self, graph: &mut Graph, root: Option<&Env>, stage: &Option<String>) {
        let has_failed = graph.evaluator.failure.is_some();
        let mut wiring = graph.wiring(root);
        if graph.evaluator.failure.is_some() {
            wiring = wiring.order_alone();
        }
        if let Some(error) = graph.evaluator.failure.take_if(|_| !has_failed) {
            let origin = Origin { file: error.file.into(), line: error.line.max(1), column: 1 };
            let message = format!("{} So what is around the apps and jobs is not checked.", error.message);
            self.gaps.push(NotChecked::new(Gap::Expression, Some(&origin), message));
        }
        self.gaps.append(&mut graph.evaluator.gaps);
        self.wirings.insert(stage.clone(), wiring);
    }
}

/// What is not written for azurerm is not held to azurerm's limits.
fn keep_providers(document: &mut Node, evaluator: &Evaluator, members: &[Rc<Resource>]) {
    let components = evaluator.of_kind(ResourceKind::DaprComponent);
    if components.iter().any(|id| evaluator.instances[*id].dialect == Dialect::Azapi) {
        *document.entry("environment").entry("provider") = Node::text("azapi");
    }
    for (kind, section) in [(ResourceKind::App, "apps"), (ResourceKind::Job, "jobs")] {
        let keys: Vec<_> =
            document.get(section).iter().flat_map(|it| it.entries()).map(|(key, _)| key.clone()).collect();
        for (key, member) in keys.iter().zip(members.iter().filter(|member| member.kind == kind)) {
            let dialect = evaluator.instances[member.id].dialect;
            if matches!(dialect, Dialect::Azapi | Dialect::VerifiedTerraform) || !member.updates.is_empty() {
                *document.entry(section).entry(key).entry("provider") = Node::text("azapi");
            }
        }
    }
}

/// Most tools pass over a key that they do not know, so in their files it is a warning, and is not carried.
fn drop_unknown_keys(document: &mut Node) -> Vec<Finding> {
    let mut findings = stowplan_core::rules::unknown_keys(document);
    let mut edits = Vec::new();
    Scope::unresolved(document).project().walk(&mut |place| {
        let Some((shape, node)) = place.kind.shape().zip(place.node) else { return };
        let unknown = node
            .entries()
            .iter()
            .filter(|(key, _)| shape.field(key).is_none() && &**key != stowplan_core::schema::REST);
        edits.extend(unknown.map(|(key, _)| Edit::Remove(place.path.key(key.clone()))));
    });
    document.apply(&edits);
    for finding in &mut findings {
        finding.severity = Severity::Warning;
        finding.fixes.clear();
    }
    findings
}

fn project_name(roots: &[&Root], workloads: &[Rc<Resource>]) -> String {
    const GENERIC: [&str; 13] = [
        "infra",
        "infrastructure",
        "terraform",
        "tf",
        "bicep",
        "deploy",
        "deployment",
        "iac",
        "src",
        "azure",
        "modules",
        "tmp",
        "templates",
    ];
    let folders = roots
        .iter()
        .flat_map(|root| root.path.rsplit('/').skip(usize::from(root.target() != Some(Target::Terraform))).take(2));
    let only = if let [only] = workloads { only.name.text().map(|name| name.to_string()) } else { None };
    let names = only
        .into_iter()
        .chain(folders.filter(|folder| !GENERIC.contains(folder)).map(String::from))
        .map(|name| name.to_kebab_case());
    let is_valid = |name: &String| (2..=30).contains(&name.len()) && stowplan_core::reference::is_key(name);
    names.into_iter().find(is_valid).unwrap_or_else(|| "imported".to_owned())
}

fn nothing_found(paths: &[String], findings: &[Finding]) -> ReadError {
    let unread = findings
        .iter()
        .find_map(|it| Some(format!(" {}:{}: {}", it.file.as_ref()?, it.line?, it.message)))
        .unwrap_or_default();
    let mut place = paths.first().map_or("", String::as_str);
    while paths.len() > 1 && !matches!(place, "" | "/") && !paths.iter().all(|it| it.starts_with(&format!("{place}/")))
    {
        place = folder_of(place);
    }
    let expected = "Stowplan reads its own definitions, Terraform, Bicep, ARM templates, az YAML and Compose.";
    let is_azd_file = matches!(paths, [only] if name_of(only).starts_with("azure.y"));
    let expected = if is_azd_file { "For an azd project, name the folder that holds this file." } else { expected };
    let message = format!("No container app, job or environment was found here. {expected}{unread}");
    ReadError::in_file(if place.is_empty() { "." } else { place }, message)
}

/// Merges equal findings, and names the stages of those that not all of `stages` have.
fn distinct(findings: Vec<Finding>, stages: &[String]) -> Vec<Finding> {
    let mut merged: Vec<Finding> = Vec::new();
    let mut positions = HashMap::new();
    for finding in findings {
        let position = *positions
            .entry((finding.rule, finding.file.clone(), finding.line, finding.message.clone()))
            .or_insert(merged.len());
        match merged.get_mut(position) {
            Some(earlier) => earlier.stages.extend(finding.stages),
            None => merged.push(finding),
        }
    }
    merged.iter_mut().for_each(|finding| finding.name_stages(stages.len()));
    merged
}
