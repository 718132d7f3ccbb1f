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
use stowplan_core::resources::{Attribute, ResourceKind};
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::schema::FORMAT_VERSION;

use crate::evaluate::{Evaluator, is_same};
use crate::shapes::{Resource, normalise};
use crate::value::{Piece, Val};

/// Whether a name, such as `container_app_resource`, says nothing about what it names.
pub fn is_generic(label: &str) -> bool {
    // Of two words that start alike, the longer comes first.
    const WORDS: &str = "this main default example self existing resources resource module azure containers container \
                         apps app jobs job aca ca userassigned managed identity";
    let squashed = label.replace(['_', '-'], "").to_lowercase();
    let rests =
        std::iter::successors(Some(squashed.as_str()), |rest| WORDS.split(' ').find_map(|it| rest.strip_prefix(it)));
    rests.last().is_some_and(str::is_empty)
}

/// The resources of one stage, in ARM's shape.
pub struct Resources<'e, 'l> {
    pub evaluator: &'e mut Evaluator<'l>,
    normalised: HashMap<usize, Option<Rc<Resource>>>,
    canonical: HashMap<usize, usize>,
    created: HashMap<ResourceKind, Vec<Rc<Resource>>>,
    /// The build settings that an `azure.yaml` gives to each service.
    pub services: Val,
}

impl<'e, 'l> Resources<'e, 'l> {
    pub fn new(evaluator: &'e mut Evaluator<'l>, services: Val) -> Self {
        Self { evaluator, normalised: HashMap::new(), canonical: HashMap::new(), created: HashMap::new(), services }
    }

    pub fn get(&mut self, id: usize) -> Option<Rc<Resource>> {
        if !self.normalised.contains_key(&id) {
            let resource = normalise(self.evaluator, id).map(Rc::new);
            self.normalised.insert(id, resource);
        }
        self.normalised[&id].clone()
    }

    fn is_created(&self, id: usize) -> bool {
        !self.evaluator.instances[id].is_existing && self.evaluator.instances[id].enabled.flag() != Some(false)
    }

    /// The resources of a kind that the files create in this stage.
    pub fn created(&mut self, kind: ResourceKind) -> Vec<Rc<Resource>> {
        if !self.created.contains_key(&kind) {
            let mut ids = self.evaluator.of_kind(kind).to_vec();
            ids.retain(|id| self.is_created(*id));
            let resources = ids.into_iter().filter_map(|id| self.get(id)).collect();
            self.created.insert(kind, resources);
        }
        self.created[&kind].clone()
    }

    /// A workload that an input switches off is kept; one that is off for another reason only if `with_disabled`.
    pub fn workloads(&mut self, with_disabled: bool) -> Vec<Rc<Resource>> {
        let is_wanted = |instance: &crate::evaluate::Instance| {
            let is_switched = matches!(instance.enabled.pieces().as_deref(), Some([Piece::Input(_)]));
            let is_on = instance.enabled.flag() != Some(false) || is_switched || with_disabled;
            instance.kind.is_some_and(ResourceKind::is_workload) && !instance.is_existing && is_on
        };
        let ids: Vec<_> =
            (0..self.evaluator.instances.len()).filter(|id| is_wanted(&self.evaluator.instances[*id])).collect();
        ids.into_iter().filter_map(|id| self.get(id)).collect()
    }

    /// One instance for each real resource: modules often look up what another module creates.
    pub fn canonical(&mut self, id: usize) -> usize {
        let instance = &self.evaluator.instances[id];
        let Some(kind) = instance.kind.filter(|_| instance.is_existing) else { return id };
        if let Some(known) = self.canonical.get(&id) {
            return *known;
        }
        let name = self.evaluator.argument_of(id, "name");
        let mut alike = self.evaluator.of_kind(kind).to_vec();
        alike.sort_by_key(|it| (!self.is_created(*it), !self.evaluator.instances[*it].is_existing));
        let found = alike.into_iter().find(|it| is_same(&self.evaluator.argument_of(*it, "name"), &name));
        *self.canonical.entry(id).or_insert(found.unwrap_or(id))
    }

    /// The id of the environment of a workload or of something inside one, the same however it is reached.
    pub fn environment_of(&mut self, resource: &Resource) -> Val {
        let id = match resource.kind {
            ResourceKind::Environment => {
                return Piece::Attribute(resource.id, Attribute::ID).into();
            }
            kind if kind.is_workload() => resource
                .property("environmentId")
                .or(resource.property("managedEnvironmentId"))
                .or(resource.property("kubeEnvironmentId")),
            _ => resource.anchor.clone(),
        };
        let instance = id.attribute_of(Attribute::ID).map(|instance| self.canonical(instance));
        instance.map_or(id, |instance| Piece::Attribute(instance, Attribute::ID).into())
    }
}

pub struct Converter<'c, 'e, 'l> {
    resources: &'c mut Resources<'e, 'l>,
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
    pub fn new(resources: &'c mut Resources<'e, 'l>, keys: &'c mut Keys, stage: Option<&'c str>) -> Self {
        Self {
            resources,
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
        let mut ids: Vec<usize> = self.owners.keys().copied().filter(|id| self.resources.is_created(*id)).collect();
        ids.sort_unstable();
        let mut carried: Vec<_> = ids.into_iter().filter_map(|id| self.resources.get(id)).collect();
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
        let workloads = self.resources.normalised.values().flatten().filter(|it| it.kind.is_workload());
        let merged: Vec<_> = workloads.flat_map(|it| it.updates.clone()).collect();
        for id in 1..self.resources.evaluator.instances.len() {
            let instance = &self.resources.evaluator.instances[id];
            if self.resources.is_created(id)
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
        let Evaluator { folded, rewritten, .. } = &*self.resources.evaluator;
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
        let inputs: Vec<_> = positions.iter().map(|position| &self.resources.evaluator.inputs[*position]).collect();
        let names: Vec<_> = inputs.iter().map(|input| format!("`{}`", input.name)).collect();
        if let Some(origin) = inputs.first().map(|first| first.origin.clone()) {
            self.leave_behind(&origin, message(&stowplan_core::words::series(&names, "and")));
        }
    }
}
