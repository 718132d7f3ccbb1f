//! Turns the evaluated resources of one stage into a definition.

mod access;
mod entrances;
mod environment;
mod inputs;
mod kept_names;
mod neighbours;
mod network;
mod outputs;
mod references;
mod secrets;
mod services;
mod value;
mod workload;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub use access::role;
pub use inputs::Keys;
pub use kept_names::KeptName;
pub use neighbours::region;
pub use references::cloud_address;
pub use secrets::{drop_unused_inputs, without_secret_values};
use stowplan_core::Finding;
use stowplan_core::document::{Node, Origin};
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::schema::{Declared, FORMAT_VERSION, ITEM_ENABLED, Kind, Project, REST};
use stowplan_core::words::series;
pub use value::is_preview;
pub use workload::OTHER_PROPERTIES;

use crate::evaluate::Evaluator;
use crate::graph::Graph;
use crate::shapes::Resource;
use crate::value::Val;

/// What a definition is made for.
#[derive(Clone, Copy)]
pub enum Purpose<'p> {
    /// It stands for the workloads in a check, whose wiring rules read all the rest from the files themselves.
    Check,
    Import {
        adopts: bool,
        /// The addresses of the resources that are to be looked up, though the files create them.
        outside: &'p HashSet<String>,
    },
}

/// What a conversion gives.
pub struct Converted {
    pub document: Node,
    pub findings: Vec<Finding>,
    /// The owner that stands for each instance that has one, such as `identities.runtime`.
    pub owners: HashMap<usize, String>,
    /// The keys of the inputs that stand for values of each instance.
    pub stand_ins: HashMap<usize, Vec<String>>,
    /// For an adoption, the names of what a definition does not name itself.
    pub kept_names: HashMap<usize, KeptName>,
    /// The names of the outputs that are not carried.
    pub lost_outputs: Vec<String>,
    /// The key of each variable of the root that has become an input, by its position.
    pub input_keys: HashMap<usize, String>,
}

pub struct Converter<'c, 'e, 'l> {
    graph: &'c mut Graph<'e, 'l>,
    keys: &'c mut Keys,
    stage: Option<&'c str>,
    purpose: Purpose<'c>,
    document: Node,
    /// The owner that stands for each instance that has been carried, such as `identities.runtime`.
    owners: HashMap<usize, String>,
    /// The key of each of the evaluator's inputs that has been declared.
    input_keys: HashMap<usize, String>,
    /// The inputs that are the whole name of a workload.
    workload_names: HashSet<usize>,
    /// What each workload is known by from stage to stage.
    workload_identities: HashSet<String>,
    project_location: Val,
    /// The key of the workload that is being converted.
    converting: String,
    /// The identities that come and go with the workload that holds them.
    switched: HashSet<usize>,
    stand_ins: HashMap<usize, Vec<String>>,
    /// The service whose password each `random_password` is.
    passwords: HashMap<usize, usize>,
    /// While it is set, nothing more is carried and no input invented. It turns true where that was needed.
    trial: Option<bool>,
    findings: Vec<Finding>,
}

/// The order of a definition's sections.
fn sections() -> impl Iterator<Item = &'static str> {
    Project::KIND.shape().into_iter().flat_map(|shape| shape.fields()).map(|field| field.key)
}

pub fn in_order(document: &Node) -> Node {
    let entries = sections().filter_map(|key| Some((key, document.get(key).filter(|node| !node.is_null())?.clone())));
    Node::map(entries).with_origin(document.origin.clone())
}

pub fn can_be_switched(kind: Kind) -> bool {
    kind.shape().is_some_and(|shape| shape.field(ITEM_ENABLED.key).is_some())
}

/// What tells an item of a list from the others, where something does.
pub fn identity_of(item: &Node) -> Option<String> {
    const KEYS: [&str; 9] = ["name", REST, "type", "mountPath", "server", "triggerParameter", "label", "role", "scope"];
    let own = KEYS.iter().filter_map(|key| item.get(key)?.scalar());
    let length = if item.get("role").is_some() { 2 } else { 1 };
    Some(own.take(length).collect::<Vec<_>>().join(" on ")).filter(|identity| !identity.is_empty())
}

impl<'c, 'e, 'l> Converter<'c, 'e, 'l> {
    pub fn new(graph: &'c mut Graph<'e, 'l>, keys: &'c mut Keys, stage: Option<&'c str>, purpose: Purpose<'c>) -> Self {
        Self {
            graph,
            keys,
            stage,
            purpose,
            document: Node::empty_map(),
            owners: HashMap::new(),
            input_keys: HashMap::new(),
            workload_names: HashSet::new(),
            workload_identities: HashSet::new(),
            project_location: Val::default(),
            converting: String::new(),
            switched: HashSet::new(),
            stand_ins: HashMap::new(),
            passwords: HashMap::new(),
            trial: None,
            findings: Vec::new(),
        }
    }

    /// The definition of `workloads` in the environment whose id is `environment`. `outputs` are those of the root.
    pub fn convert(mut self, name: &str, environment: &Val, workloads: &[Rc<Resource>], outputs: &Val) -> Converted {
        *self.document.entry("stowplan") = Node::bare(FORMAT_VERSION);
        *self.document.entry("name") = Node::text(name);
        if let Some(stage) = self.stage {
            *self.document.entry("stages").entry(stage) = Node::empty_map();
        }
        self.document.origin = workloads.first().and_then(|workload| workload.body.origin.clone());
        workloads.iter().for_each(|workload| self.reserve_workload(workload));
        self.find_generated_passwords();
        self.find_switched_identities(workloads);
        self.convert_place(environment, workloads);
        self.convert_environment(environment);
        workloads.iter().for_each(|workload| self.convert_workload(workload));
        let (mut kept_names, mut lost_outputs) = (HashMap::new(), Vec::new());
        if self.is_import() {
            self.convert_entrances(environment, workloads);
            self.carry_named_services();
        }
        self.convert_access(workloads);
        if self.is_import() {
            self.convert_private_endpoints();
            lost_outputs = self.convert_outputs(outputs);
            self.declare_switches();
        }
        if self.adopts() {
            kept_names = self.kept_names();
        } else {
            self.convert_tag_lifecycle(workloads);
        }
        if self.is_import() {
            self.add_limits();
        }
        self.forget_placeholder_defaults();
        secrets::mark_secret_inputs(&mut self.document);
        self.find_rewritten_secrets();
        self.report_frozen_inputs();
        let Self { document, findings, mut owners, stand_ins, input_keys, .. } = self;
        owners.retain(|_, owner| !owner.is_empty());
        Converted { document: in_order(&document), findings, owners, stand_ins, kept_names, lost_outputs, input_keys }
    }

    /// What `convert` gives, unless that would take another input or neighbour.
    fn on_trial<T>(&mut self, convert: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.trial = Some(false);
        let result = convert(self);
        let has_failed = self.trial.take() == Some(true);
        result.filter(|_| !has_failed)
    }

    fn is_import(&self) -> bool {
        matches!(self.purpose, Purpose::Import { .. })
    }

    fn adopts(&self) -> bool {
        matches!(self.purpose, Purpose::Import { adopts: true, .. })
    }

    /// Whether the definition is to create what the files create.
    fn takes_over(&self, id: usize) -> bool {
        let address = &self.graph.evaluator.instances[id].address;
        (self.graph.is_created(id) || self.switched.contains(&id))
            && !matches!(self.purpose, Purpose::Import { outside, .. } if outside.contains(address))
    }

    /// A definition has one switch for all its resources. Undoing a policy's tags does more harm than keeping old ones.
    fn convert_tag_lifecycle(&mut self, workloads: &[Rc<Resource>]) {
        let mut ids: Vec<usize> = self.owners.keys().copied().filter(|id| self.graph.is_created(*id)).collect();
        ids.sort_unstable();
        let mut carried: Vec<_> = ids.into_iter().filter_map(|id| self.graph.get(id)).collect();
        carried.extend(workloads.iter().cloned());
        carried.retain(|resource| resource.kind.declaration().section.is_some() && resource.kind.has_location());
        let Some(first) = carried.iter().find(|resource| resource.ignores_tag_changes) else { return };
        *self.document.entry("ignoreTagChanges") = Node::bare(true);
        if carried.iter().any(|resource| !resource.ignores_tag_changes) {
            let message = "Only some resources ignore changes to tags. With `ignoreTagChanges`, all of them do.";
            self.leave_behind(&first.body.origin, message);
        }
    }

    fn leave_behind(&mut self, origin: &Option<Origin>, message: impl Into<String>) -> &mut Finding {
        self.findings.push_mut(LEFT_BEHIND.finding(origin.as_ref(), message))
    }

    fn report_frozen_inputs(&mut self) {
        let Evaluator { folded, rewritten, inputs, .. } = &*self.graph.evaluator;
        let kept = rewritten.difference(folded).filter(|input| self.input_keys.contains_key(input));
        let kept: Vec<_> = kept.map(|position| &inputs[*position]).collect();
        let Some(first) = kept.first() else { return };
        let names = series(&kept.iter().map(|input| format!("`{}`", input.name)).collect::<Vec<_>>(), "and");
        let message = format!("Functions on {names} are left out. Give each value in its final form.");
        self.leave_behind(&first.origin.clone(), message);
    }
}
