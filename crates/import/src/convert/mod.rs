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

use crate::evaluate::{Evaluator, InputUses};
use crate::graph::SourceGraph;
use crate::shapes::ShapedResource;
use crate::value::Val;

/// What a definition is made for.
#[derive(Clone, Copy)]
pub enum ConvertedFor<'p> {
    /// It stands for the workloads in a check, whose wiring rules read all the rest from the files themselves.
    Check,
    Import {
        adopts: bool,
        /// The addresses of the resources that are to be looked up, though the files create them.
        outside: &'p HashSet<String>,
    },
}

/// What is converted.
pub struct Subject<'s> {
    pub name: &'s str,
    pub stage: Option<&'s str>,
    /// The id of the environment.
    pub environment: &'s Val,
    pub workloads: &'s [Rc<ShapedResource>],
    /// Those of the root.
    pub outputs: &'s Val,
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
    /// The variables that have turned out to be secrets, and whose values went through a function.
    pub rewritten_secrets: Vec<String>,
}

/// Whether a value may bring another neighbour or input into the definition.
#[derive(Clone, Copy, PartialEq)]
enum Additions {
    Allowed,
    Forbidden,
    /// They are forbidden, and a value has asked for one.
    Refused,
}

/// A definition under construction, with the means to convert a value for it and to carry what that refers to.
///
/// It holds no step of its own. The steps are the functions of the modules here, which [`convert`] calls in order.
struct Converter<'c, 'e, 'l> {
    graph: &'c mut SourceGraph<'e, 'l>,
    keys: &'c mut Keys,
    stage: Option<&'c str>,
    purpose: ConvertedFor<'c>,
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
    workload_key: Option<String>,
    /// The identities that come and go with the workload that holds them.
    switched: HashSet<usize>,
    stand_ins: HashMap<usize, Vec<String>>,
    /// The service whose password each `random_password` is.
    passwords: HashMap<usize, usize>,
    additions: Additions,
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

/// Converts one environment with its workloads.
pub fn convert(graph: &mut SourceGraph, keys: &mut Keys, subject: &Subject, purpose: ConvertedFor) -> Converted {
    let Subject { environment, workloads, outputs, stage, .. } = *subject;
    let mut converter = Converter::new(graph, keys, subject, purpose);
    let (is_import, adopts) = (converter.is_import(), converter.adopts());
    for workload in workloads {
        workload::reserve(&mut converter, workload);
    }
    // A running server must keep the password that it has.
    if is_import && !adopts {
        converter.passwords = services::generated_passwords(converter.graph);
    }
    if is_import {
        converter.switched = access::switched_identities(&converter.graph.evaluator.instances, workloads);
    }
    neighbours::convert_place(&mut converter, environment, workloads);
    environment::convert(&mut converter, environment);
    for workload in workloads {
        workload::convert(&mut converter, workload);
    }
    if is_import {
        entrances::convert(&mut converter, environment, workloads);
        services::carry_named_services(&mut converter);
    }
    access::convert(&mut converter, workloads);
    let (mut kept_names, mut lost_outputs) = (HashMap::new(), Vec::new());
    if is_import {
        network::convert_private_endpoints(&mut converter);
        lost_outputs = outputs::convert(&mut converter, outputs);
        inputs::declare_switches(&mut converter);
    }
    if adopts {
        kept_names = kept_names::collect(&mut converter);
    } else {
        convert_tag_lifecycle(&mut converter, workloads);
    }

    let Converter { mut document, mut findings, owners, stand_ins, input_keys, .. } = converter;
    let evaluator = &*graph.evaluator;
    if is_import {
        inputs::add_limits(&mut document, &evaluator.inputs, &input_keys);
    }
    inputs::forget_placeholder_defaults(&mut document, stage);
    secrets::mark_secret_inputs(&mut document);
    findings.extend(functions_left_out(evaluator, &input_keys));
    Converted {
        rewritten_secrets: secrets::rewritten_secrets(&document, evaluator, &input_keys),
        document: in_order(&document),
        findings,
        owners,
        stand_ins,
        kept_names,
        lost_outputs,
        input_keys,
    }
}

impl<'c, 'e, 'l> Converter<'c, 'e, 'l> {
    fn new(
        graph: &'c mut SourceGraph<'e, 'l>,
        keys: &'c mut Keys,
        subject: &Subject<'c>,
        purpose: ConvertedFor<'c>,
    ) -> Self {
        let mut document = Node::map([("stowplan", Node::bare(FORMAT_VERSION)), ("name", Node::text(subject.name))]);
        if let Some(stage) = subject.stage {
            *document.entry("stages").entry(stage) = Node::empty_map();
        }
        document.origin = subject.workloads.first().and_then(|workload| workload.body.origin.clone());
        Self {
            graph,
            keys,
            stage: subject.stage,
            purpose,
            document,
            owners: HashMap::new(),
            input_keys: HashMap::new(),
            workload_names: HashSet::new(),
            workload_identities: HashSet::new(),
            project_location: Val::default(),
            workload_key: None,
            switched: HashSet::new(),
            stand_ins: HashMap::new(),
            passwords: HashMap::new(),
            additions: Additions::Allowed,
            findings: Vec::new(),
        }
    }

    /// What `convert` gives, unless that would take another input or neighbour.
    fn on_trial<T>(&mut self, convert: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.additions = Additions::Forbidden;
        let result = convert(self);
        let additions = std::mem::replace(&mut self.additions, Additions::Allowed);
        result.filter(|_| additions != Additions::Refused)
    }

    fn is_import(&self) -> bool {
        matches!(self.purpose, ConvertedFor::Import { .. })
    }

    fn adopts(&self) -> bool {
        matches!(self.purpose, ConvertedFor::Import { adopts: true, .. })
    }

    /// Whether the definition is to create what the files create.
    fn takes_over(&self, id: usize) -> bool {
        let address = &self.graph.evaluator.instances[id].address;
        (self.graph.is_created(id) || self.switched.contains(&id))
            && !matches!(self.purpose, ConvertedFor::Import { outside, .. } if outside.contains(address))
    }

    fn leave_behind(&mut self, origin: &Option<Origin>, message: impl Into<String>) -> &mut Finding {
        self.findings.push_mut(LEFT_BEHIND.finding(origin.as_ref(), message))
    }
}

/// A definition has one switch for all its resources. Undoing a policy's tags does more harm than keeping old ones.
fn convert_tag_lifecycle(converter: &mut Converter, workloads: &[Rc<ShapedResource>]) {
    let mut ids: Vec<usize> = converter.owners.keys().copied().filter(|id| converter.graph.is_created(*id)).collect();
    ids.sort_unstable();
    let mut carried: Vec<_> = ids.into_iter().filter_map(|id| converter.graph.get(id)).collect();
    carried.extend(workloads.iter().cloned());
    carried.retain(|resource| resource.kind.declaration().section.is_some() && resource.kind.has_location());
    let Some(first) = carried.iter().find(|resource| resource.ignores_tag_changes) else { return };
    *converter.document.entry("ignoreTagChanges") = Node::bare(true);
    if carried.iter().any(|resource| !resource.ignores_tag_changes) {
        let message = "Only some resources ignore changes to tags. With `ignoreTagChanges`, all of them do.";
        converter.leave_behind(&first.body.origin, message);
    }
}

fn functions_left_out(evaluator: &Evaluator, input_keys: &HashMap<usize, String>) -> Option<Finding> {
    let InputUses { folded, rewritten, .. } = &evaluator.uses;
    let kept = rewritten.difference(folded).filter(|input| input_keys.contains_key(input));
    let kept: Vec<_> = kept.map(|position| &evaluator.inputs[*position]).collect();
    let names = series(&kept.iter().map(|input| format!("`{}`", input.name)).collect::<Vec<_>>(), "and");
    let message = format!("Functions on {names} are left out. Give each value in its final form.");
    Some(LEFT_BEHIND.finding(kept.first()?.origin.as_ref(), message))
}
