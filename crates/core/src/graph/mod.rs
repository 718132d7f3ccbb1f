//! What one stage deploys with one target: resources with their addresses and bodies, and what each waits for.
//!
//! It is a plan with the stage's values filled in. What has no value before deployment stays a reference.

mod evaluate;
mod spelling;

use std::collections::{BTreeMap, HashMap};

use evaluate::StageValues;
pub use spelling::{Spelling, subscription};

use crate::Target;
use crate::document::{Node, Path};
use crate::plan::{Anchor, Existing, Expr, GROUP, Plan, Provider, Reach, Resource, ResourceId, Term};
use crate::render::addresses;
use crate::resources::{Attribute, Placement, ResourceKind};

#[derive(Default)]
pub struct Graph {
    /// In the order of the plan, so that an [`Expr::Attribute`] points into it.
    pub vertices: Vec<Vertex>,
    pub reaches: Vec<Reach>,
    /// The outputs that the definition declares, by their keys.
    pub outputs: Vec<(String, Term)>,
    /// The inputs that have no value in this stage, by their keys.
    pub unknown_inputs: BTreeMap<String, UnknownInput>,
    /// The addresses that `adopt.leave` takes out of Terraform's state, each with its field.
    pub left_running: Vec<(String, Path)>,
    /// The vertex of each kind and label.
    by_label: HashMap<(ResourceKind, String), ResourceId>,
}

#[derive(Default)]
pub struct UnknownInput {
    pub is_secret: bool,
    /// The fields that use it.
    pub uses: Vec<Path>,
}

pub struct Vertex {
    pub kind: ResourceKind,
    pub provider: Provider,
    /// Tells it from others of its kind, whether it is deployed or looked up.
    pub label: String,
    pub presence: Presence,
    /// Whether it is only looked up.
    pub is_found: bool,
    pub name: Term,
    /// The id of the group, parent or scope that holds it.
    pub parent: Term,
    /// All that a deployment sets, in ARM's shape, with `name` and `parent` among it.
    pub body: Term,
    /// The ordering edges: what must exist before it.
    pub needs: Vec<ResourceId>,
    /// What it is a child of, or applies to.
    pub anchor: Option<ResourceId>,
    pub origin: Option<Path>,
    /// Something else sets the image of its first container.
    pub keeps_image: bool,
    pub keeps_tags: bool,
    /// Terraform is to refuse to destroy it.
    pub is_protected: bool,
    /// The service to which it belongs.
    pub service: Option<ResourceId>,
    /// None in a template, which knows resources by their ids alone.
    pub state: Option<StateEntry>,
}

#[derive(Clone, PartialEq)]
pub enum Presence {
    Certain,
    /// It is switched off by the field at this path.
    Absent(Option<Path>),
    /// It depends on a condition whose value is not known.
    When(Term),
}

/// Where Terraform keeps a resource.
pub struct StateEntry {
    pub address: String,
    /// Whether it has a `count`, and so an index.
    pub is_counted: bool,
    /// Whether Terraform finds it again once it has lost a `count`.
    pub follows_count: bool,
    /// The addresses from which it is moved, oldest first.
    pub origins: Vec<String>,
    /// The addresses that leave the state, because it holds their settings now.
    pub absorbs: Vec<String>,
}

/// A role that a principal holds on a scope.
pub struct Grant<'g> {
    pub principal: &'g Term,
    pub role: &'g Term,
    pub scope: &'g Term,
}

impl Vertex {
    pub fn is_present(&self) -> bool {
        !matches!(self.presence, Presence::Absent(_))
    }

    pub fn is_deployed(&self) -> bool {
        self.is_present() && !self.is_found
    }

    /// Whether Terraform keeps it at `address`, with or without the index that a `count` gives it.
    pub fn has_address(&self, address: &str) -> bool {
        let is_own = |own: &str| own == address || Some(own) == address.strip_suffix("[0]");
        self.state.as_ref().is_some_and(|state| is_own(&state.address))
    }

    pub fn grant(&self) -> Option<Grant<'_>> {
        let principal = self.body.get_at("properties.principalId")?;
        Some(Grant { principal, role: self.body.get_at("properties.roleDefinitionId")?, scope: &self.parent })
    }
}

impl Graph {
    /// `document` is the definition from which `plan` was lowered.
    pub fn new(document: &Node, plan: &Plan, target: Target, stage: Option<&str>) -> Self {
        // A package has no values files.
        let mut evaluator = StageValues::new(document, plan, stage.filter(|_| target != Target::Marketplace));
        let mut vertices: Vec<Vertex> =
            (0..plan.resources.len()).map(|id| vertex(plan, id, target, &mut evaluator)).collect();
        if target.is_terraform() {
            let origins = addresses::origins(plan, target);
            for ((vertex, resource), origins) in vertices.iter_mut().zip(&plan.resources).zip(origins) {
                vertex.state = Some(StateEntry {
                    address: addresses::address(resource),
                    is_counted: resource.when.is_some(),
                    follows_count: origins.is_empty() || addresses::follows_enabled(plan, resource),
                    origins,
                    absorbs: addresses::forgotten(plan, target, resource),
                });
            }
        }
        let declared = Path::root().key("outputs");
        let mut outputs = Vec::new();
        for output in &plan.outputs {
            if output.value.field.as_ref().is_some_and(|field| field.starts_with(&declared)) {
                outputs.push((output.name.clone(), evaluator.evaluate(&output.value)));
            }
        }
        let labelled = vertices.iter().enumerate().filter(|(_, it)| !(it.is_found && it.kind.is_workload()));
        let by_label = labelled.map(|(id, vertex)| ((vertex.kind, vertex.label.clone()), id)).collect();
        Self {
            vertices,
            reaches: plan.reaches.clone(),
            outputs,
            unknown_inputs: evaluator.unknown_inputs,
            left_running: plan.adoption.as_ref().map_or(Vec::new(), |adoption| adoption.left.clone()),
            by_label,
        }
    }

    /// The vertex that stands for the same part of a definition as one of another graph, deployed or looked up.
    pub fn counterpart_of(&self, vertex: &Vertex) -> Option<ResourceId> {
        self.by_label.get(&(vertex.kind, vertex.label.clone())).copied()
    }

    /// Every vertex, each after those that it needs.
    pub fn in_order(&self) -> Vec<ResourceId> {
        let mut order = Vec::new();
        let mut is_seen = vec![false; self.vertices.len()];
        for id in 0..self.vertices.len() {
            self.append_after_needs(id, &mut is_seen, &mut order);
        }
        order
    }

    fn append_after_needs(&self, id: ResourceId, is_seen: &mut [bool], order: &mut Vec<ResourceId>) {
        if !std::mem::replace(&mut is_seen[id], true) {
            for need in &self.vertices[id].needs {
                self.append_after_needs(*need, is_seen, order);
            }
            order.push(id);
        }
    }
}

fn vertex(plan: &Plan, id: ResourceId, target: Target, evaluator: &mut StageValues) -> Vertex {
    let resource = &plan.resources[id];
    let workload = resource.workload.map(|position| &plan.workloads[position]);
    let presence = match &resource.when {
        // The look-up of a running image tells nothing about what is deployed.
        _ if workload.is_some_and(|workload| workload.live == Some(id)) => Presence::Absent(None),
        Some(when) => evaluator.presence(when),
        None => Presence::Certain,
    };
    // Templates are deployed into a group that is there already. Only azd's main template creates it.
    let is_given_group = id == GROUP && resource.provider == Provider::Arm && target != Target::AzdBicep;
    let is_found = resource.existing.is_some() || is_given_group;
    let name = if id == GROUP && target == Target::Marketplace {
        Term::name("the managed group")
    } else {
        evaluator.evaluate(&resource.name)
    };
    let parent = evaluator.evaluate(&parent_of(plan, id));
    let is_name_sent = match resource.provider {
        // azurerm ignores the name of an assignment that exists.
        Provider::Azurerm => resource.kind != ResourceKind::Role,
        Provider::Random => false,
        Provider::CloudAstro | Provider::Azapi | Provider::Arm => true,
    };
    let mut body = Term::sparse([("name", is_name_sent.then(|| name.clone())), ("parent", Some(parent.clone()))]);
    if !is_found && !matches!(presence, Presence::Absent(_)) {
        add_settings(&mut body, plan, resource, target, evaluator);
    }
    let mut needs = resource.depends_on.clone();
    body.visit(&mut |expr| {
        if let Expr::Attribute(need, _) = expr
            && !needs.contains(need)
        {
            needs.push(*need);
        }
    });
    Vertex {
        kind: resource.kind,
        provider: resource.provider,
        label: resource.address.in_kind.clone(),
        presence,
        is_found,
        name,
        parent,
        body,
        needs,
        anchor: resource.parent(),
        origin: resource.field.clone(),
        keeps_image: resource.kind.is_workload() && workload.is_some_and(|workload| workload.has_foreign_image),
        keeps_tags: plan.keeps_tags_of(resource),
        is_protected: resource.is_protected,
        service: resource.service,
        state: None,
    }
}

/// The id of what holds a resource, read as the resource's provider reads it.
fn parent_of(plan: &Plan, id: ResourceId) -> Term {
    let resource = &plan.resources[id];
    let in_subscription = |own: Term| Term::join(["/subscriptions/".into(), own]);
    // Unlike `Term::join`, this keeps the field of the group's name.
    let in_group =
        |own: Term, group: Term| Expr::Template(vec![in_subscription(own), "/resourceGroups/".into(), group]).into();
    match (&resource.existing, &resource.anchor) {
        _ if resource.provider == Provider::Random => Term::default(),
        _ if id == GROUP => in_subscription(subscription()),
        (Some(Existing { subscription: Some(own), group: Some(group), id }), _) => {
            Term { field: id.as_ref().and_then(|id| id.field.clone()), ..in_group(own.clone(), group.clone()) }
        }
        (None, Some(Anchor::Resource(_) | Anchor::Foreign(_))) => plan.anchor_id(resource),
        (None, None) if resource.provider.sends_arm_body() => plan.attribute(GROUP, Attribute::ID),
        (_, _) => in_group(subscription(), plan.group_name(resource)),
    }
}

fn add_settings(body: &mut Term, plan: &Plan, resource: &Resource, target: Target, evaluator: &mut StageValues) {
    // The customer chooses where a package goes.
    if sends_location(resource) && target != Target::Marketplace {
        *body.entry("location") = evaluator.evaluate(&plan.location_of(resource));
    }
    if let Some(tags) = &resource.tags {
        *body.entry("tags") = evaluator.evaluate(tags);
    }
    if let Some(kind) = resource.identity.type_name(", ") {
        let ids = evaluator.evaluate(&Term::list(resource.identity.user_assigned.clone()));
        let identity = Term::object([("type", Term::text(kind)), ("userAssignedIdentities", ids)]);
        *body.entry("identity") = Term { field: resource.field.as_ref().map(|it| it.key("identities")), ..identity };
    }
    for (key, value) in resource.body.entries() {
        if let Some(key) = key.as_text() {
            *body.entry(key) = evaluator.evaluate(value);
        }
    }
    if !resource.kind.is_workload() {
        return;
    }
    let configuration = body.entry_at("properties.configuration");
    if configuration.get_at("dapr.enabled") != Some(&true.into()) {
        configuration.take("dapr");
    }
    if let Some(source) = resource.workload.and_then(|position| plan.workloads[position].source.as_ref()) {
        // azd builds the next revision from it.
        *body.entry_at("properties.template.source") = Term::object([
            ("project", source.project.clone()),
            ("dockerfile", source.dockerfile.clone()),
            ("context", source.context.clone().unwrap_or_else(|| ".".into())),
        ]);
    }
}

/// azurerm puts an app or a child where its environment or parent is.
fn sends_location(resource: &Resource) -> bool {
    match resource.kind.declaration().placement {
        _ if resource.provider.sends_arm_body() => resource.kind.has_location(),
        Placement::Subscription | Placement::Group => resource.kind != ResourceKind::App,
        Placement::Parent(_) | Placement::Scope | Placement::State => false,
    }
}
