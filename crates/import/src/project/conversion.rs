//! Evaluates a set of roots in each of their stages, and converts what they deploy.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use heck::ToKebabCase;
use stowplan_core::document::{Edit, Node, Origin};
use stowplan_core::inputs::Scope;
use stowplan_core::resources::{Attribute, ResourceKind};
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::wiring::Wiring;
use stowplan_core::{Finding, ReadError, Severity, Target};

use super::environments::{self, Group};
use super::switches::Steering;
use crate::compare::{Inventory, SourceItem};
use crate::convert::{Converted, ConvertedFor, KeptName, Keys, Subject, convert};
use crate::coverage::{Gap, NotChecked};
use crate::evaluate::{Dialect, Env, Evaluator, Given, InputUses};
use crate::files::Loader;
use crate::graph::SourceGraph;
use crate::options::ImportOptions;
use crate::roots::Root;
use crate::shapes::ShapedResource;
use crate::syntax::ProviderBlock;
use crate::value::Val;

const MAX_WORKLOADS: usize = 1000;

/// One stage of the workloads of one environment.
#[derive(Default)]
pub struct ConvertedStage {
    pub stage: Option<String>,
    pub document: Node,
    pub findings: Vec<Finding>,
    pub steering: Steering,
    pub source: SourceFacts,
}

/// What an import needs of a stage, once its evaluation is over.
#[derive(Default)]
pub struct SourceFacts {
    pub items: Vec<SourceItem>,
    /// The keys of the inputs that stand for values of each instance.
    pub stand_ins: HashMap<usize, Vec<String>>,
    pub kept_names: HashMap<usize, KeptName>,
    pub lost_outputs: Vec<String>,
    /// The addresses of Terraform's blocks.
    pub blocks: BTreeSet<String>,
    pub backend: Option<(String, Val)>,
    pub providers: Vec<ProviderBlock>,
    /// The one that the files give azurerm, if they say which it is.
    pub subscription: Option<(String, Option<Origin>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Environments are kept apart, and the wiring is taken too.
    Check,
    /// Only the definition is wanted, to see what it would hold.
    Sketch,
    Import,
}

pub struct Conversion<'c> {
    loader: &'c Loader<'c>,
    roots: &'c [&'c Root],
    services: &'c Val,
    options: &'c ImportOptions,
    pub mode: Mode,
    pub keys: Keys,
    /// The addresses of the resources that are to be looked up, though the files create them.
    pub outside: HashSet<String>,
    /// The variables that have turned out to hold secrets.
    secrets: HashSet<String>,
    /// For a check, that of each stage.
    pub wirings: BTreeMap<Option<String>, Wiring>,
    pub gaps: Vec<NotChecked>,
    pub environments: environments::EnvironmentChoice,
    /// Whether the workloads are taken though all are switched off.
    with_disabled: bool,
}

impl<'c> Conversion<'c> {
    pub fn new(
        loader: &'c Loader<'c>,
        roots: &'c [&'c Root],
        services: &'c Val,
        options: &'c ImportOptions,
        mode: Mode,
    ) -> Self {
        Self {
            loader,
            roots,
            services,
            options,
            mode,
            keys: Keys::default(),
            outside: HashSet::new(),
            secrets: HashSet::new(),
            wirings: BTreeMap::new(),
            gaps: Vec::new(),
            environments: environments::EnvironmentChoice::new(options.environment.clone()),
            with_disabled: false,
        }
    }

    pub fn parts(&mut self) -> Result<Vec<ConvertedStage>, ReadError> {
        let stages: BTreeSet<_> =
            self.roots.iter().flat_map(|root| root.stages()).map(|stage| Some(stage.clone())).collect();
        let stages = if stages.is_empty() { BTreeSet::from([None]) } else { stages };
        loop {
            let parts = stages.iter().map(|stage| self.stage(stage, &[])).collect::<Result<Vec<_>, _>>()?;
            let parts: Vec<_> = parts.into_iter().flatten().collect();
            let has_workloads =
                |part: &ConvertedStage| part.document.get("apps").or(part.document.get("jobs")).is_some();
            if self.with_disabled || parts.iter().any(has_workloads) {
                return Ok(parts);
            }
            self.with_disabled = true;
        }
    }

    /// The definition of a stage in which these variables have other values.
    pub fn sketch(&mut self, stage: &Option<String>, tried: &[(String, Val)]) -> Option<Node> {
        let mode = std::mem::replace(&mut self.mode, Mode::Sketch);
        let parts = self.stage(stage, tried);
        self.mode = mode;
        Some(parts.ok()?.pop()?.document)
    }

    fn stage(&mut self, stage: &Option<String>, tried: &[(String, Val)]) -> Result<Vec<ConvertedStage>, ReadError> {
        let mut evaluator = Evaluator::new(self.loader);
        evaluator.given = Given {
            secrets: self.secrets.clone(),
            workspace: self.options.workspace.clone(),
            takes_managed_services: self.options.managed_services,
        };
        let envs: Vec<_> =
            self.roots.iter().filter_map(|root| root.add_to(&mut evaluator, stage.as_deref(), tried)).collect();
        let mut graph = SourceGraph::new(&mut evaluator, self.services.clone());
        let workloads = graph.workloads(self.with_disabled);
        if workloads.len() > MAX_WORKLOADS {
            let message = "There are more than 1,000 apps and jobs here, the most that Stowplan takes.";
            let origin = workloads[MAX_WORKLOADS].body.origin.as_ref();
            return Err(
                origin.map_or(ReadError::in_file(&self.roots[0].path, message), |it| ReadError::new(it, message))
            );
        }
        let mut groups = environments::groups(&mut graph, &workloads);
        if self.mode != Mode::Check {
            groups = Vec::from_iter(self.environments.choose(&mut graph, groups));
        }
        let mut parts = Vec::new();
        for group in &groups {
            parts.push(self.part(&mut graph, group, &envs, stage));
        }
        if graph.evaluator.given.secrets != self.secrets {
            self.secrets = evaluator.given.secrets;
            return self.stage(stage, tried);
        }
        if self.mode == Mode::Check && !self.wirings.contains_key(stage) {
            self.add_wiring(&mut graph, envs.first(), stage);
        }
        evaluator.failure.map_or(Ok(parts), Err)
    }

    fn part(
        &mut self,
        graph: &mut SourceGraph,
        group: &Group,
        roots: &[Env],
        stage: &Option<String>,
    ) -> ConvertedStage {
        let name = project_name(self.roots, telling_name(graph, group, stage), self.options.folder_name.as_ref());
        let (purpose, mut outputs) = match self.mode {
            Mode::Check => (ConvertedFor::Check, Val::default()),
            Mode::Sketch | Mode::Import => {
                (ConvertedFor::Import { adopts: self.options.adopt, outside: &self.outside }, Val::map([]))
            }
        };
        if self.mode == Mode::Import {
            // What an output computes steers no deployment.
            let InputUses { folded, unset, .. } = graph.evaluator.uses.clone();
            let all: Vec<_> = roots.iter().map(|root| graph.evaluator.outputs_of(root)).collect();
            outputs = Val::map(all.iter().flat_map(Val::entries).cloned());
            (graph.evaluator.uses.folded, graph.evaluator.uses.unset) = (folded, unset);
        }
        let subject = Subject {
            name: &name,
            stage: stage.as_deref(),
            environment: &group.id,
            workloads: &group.members,
            outputs: &outputs,
        };
        let converted = convert(graph, &mut self.keys, &subject, purpose);
        let Converted { mut document, mut findings, owners, stand_ins, kept_names, lost_outputs, input_keys, .. } =
            converted;
        graph.evaluator.given.secrets.extend(converted.rewritten_secrets);
        let steering = Steering::of(graph.evaluator, &input_keys, self.roots);
        let mut source = SourceFacts { stand_ins, kept_names, lost_outputs, ..SourceFacts::default() };
        if self.mode == Mode::Check {
            keep_providers(&mut document, graph.evaluator, &group.members);
            findings.retain(|finding| finding.rule != LEFT_BEHIND.name);
        }
        let mut findings = [std::mem::take(&mut graph.evaluator.findings), findings].concat();
        findings.extend(drop_unknown_keys(&mut document));
        if self.mode == Mode::Import {
            source.items = Inventory::new(graph, &owners, &document, self.options.adopt).items();
            for item in source.items.iter_mut().filter(|item| item.title.is_none() && group.doubtful.contains(&item.id))
            {
                item.remarks.push("It may be in another environment, and is put in this one.".to_owned());
            }
            source.blocks = graph.evaluator.state_blocks();
            source.providers = roots.iter().flat_map(|root| graph.evaluator.providers_of(root)).collect();
            source.subscription = roots.first().and_then(|root| graph.evaluator.subscription_of(root));
            source.backend = roots.first().and_then(|root| graph.evaluator.backend_of(root));
        }
        ConvertedStage { stage: stage.clone(), document, findings, steering, source }
    }

    /// The wiring evaluates more than the workloads need. If that fails, they are checked all the same.
    fn add_wiring(&mut self, graph: &mut SourceGraph, root: Option<&Env>, stage: &Option<String>) {
        let has_failed = graph.evaluator.failure.is_some();
        let mut wiring = graph.wiring(root);
        if graph.evaluator.failure.is_some() {
            wiring = wiring.order_alone();
        }
        if let Some(error) = graph.evaluator.failure.take_if(|_| !has_failed) {
            let message = format!("{} So what is around the apps and jobs is not checked.", error.message);
            self.gaps.push(NotChecked::new(Gap::Expression, Some(&error.origin()), message));
        }
        self.gaps.append(&mut graph.evaluator.gaps);
        self.wirings.insert(stage.clone(), wiring);
    }
}

/// The project's name as its environment gives it away, or else the name of its only workload.
fn telling_name(graph: &mut SourceGraph, group: &Group, stage: &Option<String>) -> Option<String> {
    let environment = group.id.attribute_of(Attribute::ID).filter(|id| graph.is_created(*id));
    let environment = environment.and_then(|id| graph.evaluator.argument_of(id, "name").text());
    let only = if let [only] = &group.members[..] { only.name.text() } else { None };
    let name = environment.as_deref().and_then(|name| name.strip_prefix("cae-")).or(only.as_deref())?;
    let words: Vec<_> =
        name.split('-').filter(|word| stage.as_ref().is_none_or(|it| !it.eq_ignore_ascii_case(word))).collect();
    Some(words.join("-"))
}

/// What is not written for azurerm is not held to azurerm's limits.
fn keep_providers(document: &mut Node, evaluator: &Evaluator, members: &[Rc<ShapedResource>]) {
    let components = evaluator.instances.of_kind(ResourceKind::DaprComponent);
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

fn project_name(roots: &[&Root], telling: Option<String>, folder: Option<&String>) -> String {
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
    let folders = folders.chain(folder.map(String::as_str)).filter(|folder| !GENERIC.contains(folder));
    let names = telling.into_iter().chain(folders.map(String::from)).map(|name| name.to_kebab_case());
    let is_valid = |name: &String| (2..=30).contains(&name.len()) && stowplan_core::reference::is_key(name);
    names.into_iter().find(is_valid).unwrap_or_else(|| "imported".to_owned())
}
