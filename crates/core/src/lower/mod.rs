//! Turns a definition into a [`Plan`], adding what its needs imply.
//!
//! Lowering is total: it skips what is invalid, so that the page can preview a half-typed definition.

mod access;
mod addresses;
mod adoption;
mod delivery;
mod domains;
mod image;
mod names;
mod neighbours;
mod outputs;
mod parameters;
mod private;
mod readiness;
mod releases;
mod routes;
mod services;
mod sign_in;
mod switches;
mod value;
mod workload;

use std::collections::HashMap;

use addresses::Stem;
use names::TakenNames;
use readiness::Readiness;

use crate::Target;
use crate::document::{Node, Path};
use crate::inputs::{InputType, Scope};
use crate::plan::{Address, Expr, Local, Plan, Resource, ResourceId, Term};
use crate::resources::{Owner, ResourceKind};
use crate::schema::{At, Project, Text};

pub fn lower(document: &Node, target: Target) -> Plan {
    let document = crate::secrets::redact(document);
    let mut plan = lower_as_keyed(&document, target);
    let earlier = crate::renames::earlier_documents(&document);
    let earlier: Vec<Plan> = earlier.iter().map(|document| lower_as_keyed(document, target)).collect();
    let has_upgrade_moves = !Scope::unresolved(&document).project().upgrade_moves().is_off();
    addresses::trace_back(&mut plan, &earlier, has_upgrade_moves);
    adoption::assign(&mut plan);
    plan
}

/// Lowers a definition as if nothing in it had ever had another key.
fn lower_as_keyed(document: &Node, target: Target) -> Plan {
    let document = crate::expand::expand(document);
    let scope = Scope::unresolved(&document);
    let mut lowering = Lowering::new(scope.project(), target);
    parameters::declare(&mut lowering);
    add_resources(&mut lowering);
    lowering.readiness.make_readers_wait(&mut lowering.plan);
    switches::apply(&mut lowering);
    lowering.plan.adoption = adoption::lower(&mut lowering);
    outputs::add_for_caller(&mut lowering.plan, target, &lowering.stems);
    outputs::add_declared(&mut lowering);
    outputs::fit_template(&mut lowering.plan, target);
    delivery::complete_pipeline(&mut lowering);
    addresses::assign(&mut lowering.plan, &lowering.stems);
    lowering.plan
}

/// The first to ask for a name gets it, so this order decides the names in the output.
fn add_resources(lowering: &mut Lowering) {
    workload::reserve_all(lowering);
    neighbours::lower_all(lowering);
    private::lower_endpoints(lowering);
    private::lower_other_subnets(lowering);
    private::lower_environment_zone(lowering);
    let registry = lowering.id_of(Owner::Single(ResourceKind::Registry));
    outputs::add_for_neighbours(&mut lowering.plan, lowering.target, registry);
    neighbours::lower_children(lowering);
    workload::lower_all(lowering);
    routes::lower_all(lowering);
    access::lower_grants(lowering);
}

/// A plan without resources, parameters or outputs.
fn empty_plan(project: &At<Project>, target: Target) -> Plan {
    let stages = project.stages().keys().into_iter().filter(|key| crate::reference::is_key(key));
    let mut plan = Plan {
        name: project.usable_name().to_owned(),
        stages: stages.map(String::from).collect(),
        ignores_tag_changes: target.is_terraform() && project.ignore_tag_changes().is_on(),
        ..Plan::default()
    };
    if target.has_state() {
        plan.state = delivery::state_store(project, &plan);
    }
    if target.can_have_pipeline() {
        plan.pipeline = delivery::pipeline(project);
    }
    plan
}

/// A plan under construction, with the means to add a resource to it and to lower a value for it.
///
/// It holds no step of its own. The steps are the functions of the modules here, and the hooks of the resources' types.
pub struct Lowering<'a> {
    pub(crate) project: At<'a, Project>,
    target: Target,
    pub(crate) plan: Plan,
    names: TakenNames,
    /// What each resource's address is made from.
    stems: Vec<Stem>,
    /// The position of the parameter for each input's key.
    inputs: HashMap<String, usize>,
    /// The resource of each kind and key that the definition names.
    owners: HashMap<(ResourceKind, Option<String>), ResourceId>,
    project_tags: Option<Term>,
    /// The identity that has been added for a workload or a service.
    added_identities: HashMap<ResourceId, ResourceId>,
    passwords: HashMap<ResourceId, Option<Term>>,
    /// What lets an identity into a service, by the service, the identity and the title of the access.
    admissions: HashMap<(ResourceId, ResourceId, &'static str), ResourceId>,
    readiness: Readiness,
}

impl<'a> Lowering<'a> {
    fn new(project: At<'a, Project>, target: Target) -> Self {
        Self {
            plan: empty_plan(&project, target),
            project,
            target,
            names: TakenNames::default(),
            stems: Vec::new(),
            inputs: HashMap::new(),
            owners: HashMap::new(),
            project_tags: None,
            added_identities: HashMap::new(),
            passwords: HashMap::new(),
            admissions: HashMap::new(),
            readiness: Readiness::default(),
        }
    }

    /// Adds an empty resource. `words` say what it is, and `label` which one among its kind.
    fn add(&mut self, kind: ResourceKind, words: &str, label: &str, field: Option<&Path>) -> ResourceId {
        let provider = field.and_then(|path| self.project.descend(path)?.field_at("provider"));
        self.stems.push(Stem { in_kind: label.to_owned(), in_plan: words.to_owned() });
        self.plan.resources.push(Resource {
            kind,
            provider: self.target.provider_for(kind, provider.is_some_and(|it| it.cast::<Text>().is("azapi"))),
            symbol: self.names.symbol(words),
            label: self.names.label(kind, label),
            address: Address::default(),
            earlier_addresses: Vec::new(),
            adopted: None,
            name: Term::text(""),
            existing: None,
            anchor: None,
            location: None,
            tags: None,
            identity: Default::default(),
            body: Term::object([]),
            when: None,
            depends_on: Vec::new(),
            workload: None,
            service: None,
            is_protected: false,
            field: field.cloned(),
            comment: None,
        });
        self.plan.resources.len() - 1
    }

    fn register(&mut self, owner: Owner, id: ResourceId) {
        self.owners.insert((owner.kind(), owner.key().map(String::from)), id);
    }

    fn id_of(&self, owner: Owner) -> Option<ResourceId> {
        self.owners.get(&(owner.kind(), owner.key().map(String::from))).copied()
    }

    pub fn resource(&mut self, id: ResourceId) -> &mut Resource {
        &mut self.plan.resources[id]
    }

    pub fn set_properties(&mut self, id: ResourceId, properties: Term) {
        *self.resource(id).body.entry("properties") = properties;
    }

    fn add_local(&mut self, words: &str, kind: Option<InputType>, value: Term, workload: Option<usize>) -> Term {
        let name = self.names.symbol(words);
        self.plan.locals.push(Local { name: name.clone(), kind, value, workload });
        Expr::Local(name).into()
    }
}
