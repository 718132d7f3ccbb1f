//! Turns the evaluated resources of one stage into a definition.

mod access;
mod environment;
mod inputs;
mod neighbours;
mod secrets;
mod value;
mod workload;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

pub use inputs::Keys;
pub use secrets::without_secret_values;
use stowplan_core::Finding;
use stowplan_core::document::{Node, Origin};
use stowplan_core::resources::ResourceKind;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::schema::FORMAT_VERSION;

use crate::evaluate::Evaluator;
use crate::graph::Graph;
use crate::shapes::Resource;
use crate::value::Val;

pub struct Converter<'c, 'e, 'l> {
    graph: &'c mut Graph<'e, 'l>,
    keys: &'c mut Keys,
    stage: Option<&'c str>,
    document: Node,
    /// The owner that stands for each instance that has been carried, such as `identities.runtime`.
    owners: HashMap<usize, String>,
    /// The key of each of the evaluator's inputs that has been declared.
    input_keys: HashMap<usize, String>,
    /// The instances and bodies of azurerm's custom domains, by the instance of their app.
    domains: HashMap<usize, Vec<(usize, Val)>>,
    pub findings: Vec<Finding>,
}

/// The order of a definition's sections.
fn sections() -> impl Iterator<Item = &'static str> {
    use stowplan_core::schema::{Declared, Project};
    Project::KIND.shape().into_iter().flat_map(|shape| shape.fields()).map(|field| field.key)
}

pub fn in_order(document: &Node) -> Node {
    let entries = sections().filter_map(|key| Some((key, document.get(key).filter(|node| !node.is_null())?.clone())));
    Node::map(entries).with_origin(document.origin.clone())
}

impl<'c, 'e, 'l> Converter<'c, 'e, 'l> {
    pub fn new(graph: &'c mut Graph<'e, 'l>, keys: &'c mut Keys, stage: Option<&'c str>) -> Self {
        Self {
            graph,
            keys,
            stage,
            document: Node::empty_map(),
            owners: HashMap::new(),
            input_keys: HashMap::new(),
            domains: HashMap::new(),
            findings: Vec::new(),
        }
    }

    /// The definition of `workloads` in the environment whose id is `environment`.
    pub fn convert(mut self, name: &str, environment: &Val, workloads: &[Rc<Resource>]) -> (Node, Vec<Finding>) {
        *self.document.entry("stowplan") = Node::bare(FORMAT_VERSION);
        *self.document.entry("name") = Node::text(name);
        if let Some(stage) = self.stage {
            *self.document.entry("stages").entry(stage) = Node::empty_map();
        }
        self.document.origin = workloads.first().and_then(|workload| workload.body.origin.clone());
        workloads.iter().for_each(|workload| self.reserve_workload(workload));
        self.convert_place(environment, workloads);
        self.convert_environment(environment);
        self.gather_domains();
        workloads.iter().for_each(|workload| self.convert_workload(workload));
        self.convert_access();
        self.convert_tag_lifecycle(workloads);
        self.forget_placeholder_defaults();
        secrets::mark_secret_inputs(&mut self.document);
        self.find_rewritten_secrets();
        self.report_left_behind();
        (in_order(&self.document), self.findings)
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

    fn report_left_behind(&mut self) {
        let mut types: BTreeMap<String, (usize, Option<Origin>)> = BTreeMap::new();
        let merged: Vec<_> = self.graph.workloads(true).iter().flat_map(|it| it.updates.clone()).collect();
        for id in 1..self.graph.evaluator.instances.len() {
            let instance = &self.graph.evaluator.instances[id];
            if self.graph.is_created(id)
                && !self.owners.contains_key(&id)
                && !merged.contains(&id)
                && !instance.type_name.is_empty()
                && !instance.kind.is_some_and(ResourceKind::is_workload)
            {
                types.entry(instance.type_name.clone()).or_insert((0, instance.body.origin.clone())).0 += 1;
            }
        }
        for (name, (count, origin)) in types {
            let noun = stowplan_core::words::count(count, "resource");
            self.leave_behind(
                &origin,
                format!("A definition has no place for {noun} of the type `{name}`. Keep deploying that separately."),
            );
        }
        let Evaluator { folded, rewritten, .. } = &*self.graph.evaluator;
        let kept = rewritten.difference(folded).filter(|input| self.input_keys.contains_key(input));
        let (folded, kept) = (folded.iter().copied().collect::<Vec<_>>(), kept.copied().collect::<Vec<_>>());
        self.report_inputs(&folded, |names| {
            format!(
                "A definition has no functions or conditions, so what was computed from {names} is fixed at its \
                 present value."
            )
        });
        self.report_inputs(&kept, |names| {
            format!(
                "Functions on {names} change nothing at present, and are left out. Give other values in their \
                 final form."
            )
        });
    }

    fn report_inputs(&mut self, positions: &[usize], message: fn(&str) -> String) {
        let inputs: Vec<_> = positions.iter().map(|position| &self.graph.evaluator.inputs[*position]).collect();
        let names: Vec<_> = inputs.iter().map(|input| format!("`{}`", input.name)).collect();
        if let Some(origin) = inputs.first().map(|first| first.origin.clone()) {
            self.leave_behind(&origin, message(&stowplan_core::words::series(&names, "and")));
        }
    }
}
