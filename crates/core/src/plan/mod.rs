//! What a definition deploys: ARM-shaped resources whose leaves are expressions.
//!
//! Every target prints this one plan, which is why they all deploy the same thing. It knows no target's syntax.

mod delivery;
mod folding;
mod term;

use std::collections::{BTreeSet, HashMap};

pub use delivery::{Build, Pipeline, StateStore};
pub use term::{Expr, Function, Operator, Term};

use crate::document::Path;
use crate::inputs::InputType;
use crate::resources::{Attribute, ResourceKind, identity, workload};
use crate::schema::Range;

/// A position in [`Plan::resources`].
pub type ResourceId = usize;
/// The project's resource group always comes first.
pub const GROUP: ResourceId = 0;

#[derive(Clone, Default)]
pub struct Plan {
    pub name: String,
    pub stages: Vec<String>,
    pub parameters: Vec<Parameter>,
    pub locals: Vec<Local>,
    pub resources: Vec<Resource>,
    pub workloads: Vec<WorkloadPlan>,
    /// The custom domains of each route.
    pub route_domains: Vec<(ResourceId, Domain)>,
    pub reaches: Vec<Reach>,
    pub outputs: Vec<Output>,
    pub location: Term,
    /// The parameter that holds back custom domains until DNS is ready.
    pub domain_switch: Option<String>,
    /// How many apps have no output for their address, because a template has no room for it.
    pub omitted_outputs: usize,
    /// Whether Terraform leaves tags alone once it has created a resource.
    pub ignores_tag_changes: bool,
    pub adoption: Option<Adoption>,
    pub state: Option<StateStore>,
    pub pipeline: Option<Pipeline>,
}

/// How the output takes over a system that is running. All that becomes code in it has been checked.
#[derive(Clone, Default)]
pub struct Adoption {
    /// Its type, and its arguments.
    pub backend: Option<(String, Vec<(String, Term)>)>,
    /// The addresses that leave the state.
    pub left: Vec<(String, Path)>,
    /// The parameter that says whether to import.
    pub switch: Option<String>,
    /// What no resource has claimed yet, by address.
    pub unclaimed: HashMap<String, Adopted>,
}

#[derive(Clone)]
pub struct Adopted {
    /// The addresses at which the state has it.
    pub from: Vec<String>,
    pub is_imported: bool,
    pub name: Option<Term>,
    pub ignored: Vec<String>,
    pub field: Path,
}

/// One need of a workload, as it has been met.
#[derive(Clone)]
pub struct Reach {
    pub workload: ResourceId,
    pub resource: ResourceId,
    /// The name of the queue or container to which it is limited.
    pub part: Option<String>,
    pub verb: &'static str,
    /// The role, or whatever else lets the workload in.
    pub permit: &'static str,
    /// The identity that signs in, or the workload for its system identity.
    pub holder: Option<ResourceId>,
    /// The resource that grants it.
    pub grant: Option<ResourceId>,
}

#[derive(Clone)]
pub struct Parameter {
    /// In camel case, and unique among all names of the plan in every case style.
    pub name: String,
    pub purpose: ParameterPurpose,
    pub kind: InputType,
    pub description: String,
    pub is_secret: bool,
    pub default: Option<Term>,
    pub stage_values: Vec<(String, Term)>,
    pub range: Option<Range>,
    pub length: Option<Range>,
    pub options: Vec<String>,
    pub when_empty: WhenEmpty,
    /// What stands for it in Terraform, in place of a variable: a checked reference into the user's own files.
    pub reference: Option<String>,
    pub field: Option<Path>,
}

/// What an empty text for a parameter means. azd gives Terraform one for each variable that it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhenEmpty {
    IsValue,
    IsForgotten,
    /// What it is read from may be switched off.
    IsSwitchedOff,
    /// The parameter is text, whatever its value stands for, and a local applies the default.
    TakesDefault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterPurpose {
    General,
    Location,
    Stage,
    Unique,
    /// Whether the workload at this position has been deployed before.
    Exists(usize),
}

impl Parameter {
    pub fn new(name: String, kind: InputType, description: impl Into<String>) -> Self {
        Self {
            name,
            purpose: ParameterPurpose::General,
            kind,
            description: description.into(),
            is_secret: false,
            default: None,
            stage_values: Vec::new(),
            range: None,
            length: None,
            options: Vec::new(),
            when_empty: WhenEmpty::IsValue,
            reference: None,
            field: None,
        }
    }

    pub fn value_in(&self, stage: &str) -> Option<&Term> {
        self.stage_values.iter().find(|(name, _)| name == stage).map(|(_, value)| value)
    }
}

#[derive(Clone)]
pub struct Local {
    pub name: String,
    pub kind: Option<InputType>,
    pub value: Term,
    pub workload: Option<usize>,
}

#[derive(Clone)]
pub struct Output {
    pub name: String,
    pub description: String,
    pub value: Term,
}

#[derive(Clone)]
pub struct Resource {
    pub kind: ResourceKind,
    pub provider: Provider,
    /// In camel case, and unique among all names of the plan.
    pub symbol: String,
    /// A shorter name, unique among resources of its kind.
    pub label: String,
    pub address: Address,
    /// The addresses that it may have had when it was last deployed, oldest first.
    pub earlier_addresses: Vec<Address>,
    pub adopted: Option<Adopted>,
    pub name: Term,
    pub existing: Option<Existing>,
    /// The parent of a child resource, or what a lock or role assignment applies to.
    pub anchor: Option<Anchor>,
    /// Its region, where that is not the project's.
    pub location: Option<Term>,
    pub tags: Option<Term>,
    pub identity: Identity,
    /// `properties`, and whatever stands beside it.
    pub body: Term,
    pub when: Option<Term>,
    pub depends_on: Vec<ResourceId>,
    /// The workload in whose file it belongs.
    pub workload: Option<usize>,
    /// The service in whose file it belongs.
    pub service: Option<ResourceId>,
    /// Terraform is to refuse to destroy it.
    pub is_protected: bool,
    pub field: Option<Path>,
    /// Why it is there, where a reader could not tell.
    pub comment: Option<&'static str>,
}

/// The names by which Terraform's state knows a resource. Unlike a symbol, they do not depend on position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Address {
    /// For azurerm, which has a type for each kind.
    pub in_kind: String,
    /// For azapi and module calls, where all kinds share one namespace.
    pub in_plan: String,
}

/// What sends a resource to Azure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    Azurerm,
    /// azurerm, through a call of the CloudAstro module.
    CloudAstro,
    Azapi,
    /// Terraform's provider of random values, which sends nothing.
    Random,
    /// A template, in Bicep or JSON.
    Arm,
}

impl Provider {
    pub fn sends_arm_body(self) -> bool {
        matches!(self, Self::Azapi | Self::Arm)
    }
}

#[derive(Clone, Default)]
pub struct Existing {
    pub id: Option<Term>,
    pub subscription: Option<Term>,
    /// None means the project's own group.
    pub group: Option<Term>,
}

#[derive(Clone, PartialEq)]
pub enum Anchor {
    Resource(ResourceId),
    /// The full id of something outside the project.
    Foreign(Term),
}

#[derive(Clone, Default)]
pub struct Identity {
    pub has_system: bool,
    pub user_assigned: Vec<Term>,
}

impl Identity {
    /// The ARM name of the identity type, with `separator` between its two halves.
    pub fn type_name(&self, separator: &str) -> Option<String> {
        let halves = [("SystemAssigned", self.has_system), ("UserAssigned", !self.user_assigned.is_empty())];
        let names: Vec<_> = halves.iter().filter(|(_, is_used)| *is_used).map(|(name, _)| *name).collect();
        (!names.is_empty()).then(|| names.join(separator))
    }
}

#[derive(Clone, Default)]
pub struct WorkloadPlan {
    pub key: String,
    /// The stem of its file's name.
    pub file: String,
    pub resource: ResourceId,
    /// Something else changes the image of the first container.
    pub has_foreign_image: bool,
    /// The look-up of the running image.
    pub live: Option<ResourceId>,
    /// Probes, command and arguments wait until the placeholder image is gone.
    pub withholds_settings: bool,
    pub source: Option<Source>,
    pub releases: Option<Releases>,
    pub timeouts: Vec<(&'static str, Term)>,
    pub domains: Vec<Domain>,
    /// An app's host as its name and its environment give it, without a look at its ingress.
    pub built_host: Option<Term>,
}

#[derive(Clone)]
pub struct Source {
    pub project: Term,
    pub dockerfile: Term,
    pub context: Option<Term>,
    pub is_built_remotely: bool,
}

/// The names of the parameters that steer blue/green releases.
#[derive(Clone)]
pub struct Releases {
    pub release: String,
    pub blue: String,
    pub green: String,
    pub live: String,
    pub weight: String,
}

#[derive(Clone)]
pub struct Domain {
    pub name: Term,
    pub is_apex: bool,
    pub is_managed: bool,
    /// Where the domain is a setting of its app: the labels that azurerm may have known it by.
    pub earlier_labels: Vec<String>,
}

impl Resource {
    pub fn properties(&self) -> &Term {
        self.body.get("properties").unwrap_or(&self.body)
    }

    pub fn parent(&self) -> Option<ResourceId> {
        if let Some(Anchor::Resource(id)) = self.anchor { Some(id) } else { None }
    }

    /// Whether it gives a role to whoever deploys.
    pub fn is_role_of_deployer(&self) -> bool {
        self.kind == ResourceKind::Role
            && self.name.any(&|expr| matches!(expr, Expr::Function(Function::DeployerId, _)))
    }

    pub fn terms_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        let existing =
            self.existing.iter_mut().flat_map(|it| [&mut it.id, &mut it.subscription, &mut it.group]).flatten();
        let foreign = if let Some(Anchor::Foreign(term)) = &mut self.anchor { Some(term) } else { None };
        let optional = existing.chain(foreign).chain(&mut self.tags).chain(&mut self.when).chain(&mut self.location);
        [&mut self.name, &mut self.body].into_iter().chain(optional).chain(&mut self.identity.user_assigned)
    }
}

impl Plan {
    /// The resources that the output declares, as opposed to those that it looks up.
    pub fn created(&self) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(|resource| resource.existing.is_none())
    }

    /// The resource providers of what it creates, but for those that every subscription has registered.
    pub fn namespaces_to_register(&self) -> BTreeSet<&'static str> {
        let in_azure = self.created().filter(|resource| resource.provider != Provider::Random);
        let namespaces = in_azure.filter_map(|resource| resource.kind.arm_type().split('/').next());
        namespaces.filter(|name| !matches!(*name, "Microsoft.Resources" | "Microsoft.Authorization")).collect()
    }

    /// Reads an attribute, without a look-up where the definition already gives the answer.
    pub fn attribute(&self, id: ResourceId, attribute: Attribute) -> Term {
        let resource = &self.resources[id];
        match (&resource.existing, attribute) {
            (Some(Existing { id: Some(term), .. }), Attribute::ID) => Term::from(term.expr.clone()),
            (Some(_), Attribute::NAME) if id != GROUP => Term::from(resource.name.expr.clone()),
            _ => Expr::Attribute(id, attribute).into(),
        }
    }

    /// The object id of an identity, or of a workload's system identity.
    pub fn principal_of(&self, holder: ResourceId) -> Term {
        let is_workload = self.resources[holder].kind.is_workload();
        self.attribute(holder, if is_workload { workload::PRINCIPAL_ID } else { identity::PRINCIPAL_ID })
    }

    /// The full id of what a resource hangs from.
    pub fn anchor_id(&self, resource: &Resource) -> Term {
        match &resource.anchor {
            Some(Anchor::Resource(id)) => self.attribute(*id, Attribute::ID),
            Some(Anchor::Foreign(id)) => id.clone(),
            None => self.attribute(GROUP, Attribute::ID),
        }
    }

    /// The id that a child's own id continues. Some children stand below a part that their parent always has.
    pub fn parent_id(&self, resource: &Resource) -> Term {
        match resource.kind.way_to_parent() {
            Some(way) => Term::join([self.anchor_id(resource), Term::text(format!("/{way}"))]),
            None => self.anchor_id(resource),
        }
    }

    /// A child stands in its parent's region.
    pub fn location_of(&self, resource: &Resource) -> Term {
        match (&resource.location, resource.parent()) {
            (Some(own), _) => own.clone(),
            (None, Some(parent)) => self.location_of(&self.resources[parent]),
            (None, None) => self.location.clone(),
        }
    }

    /// The name of the group that holds a resource, read so that Terraform creates the group first.
    pub fn group_name(&self, resource: &Resource) -> Term {
        if let Some(parent) = resource.parent() {
            return self.group_name(&self.resources[parent]);
        }
        let group = &self.resources[GROUP];
        match resource.existing.as_ref().and_then(|existing| existing.group.as_ref()) {
            Some(own) => own.clone(),
            None if group.existing.is_some() => group.name.clone(),
            None => self.attribute(GROUP, Attribute::NAME),
        }
    }

    /// Whether a later deployment leaves a resource's tags as they are. A module call has no `lifecycle` to say so.
    pub fn keeps_tags_of(&self, resource: &Resource) -> bool {
        let takes_tags = resource.kind.has_location() && resource.anchor.is_none() && resource.existing.is_none();
        self.ignores_tag_changes && takes_tags && resource.provider != Provider::CloudAstro
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }

    pub fn parameter_for(&self, purpose: ParameterPurpose) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.purpose == purpose)
    }

    pub fn local(&self, name: &str) -> Option<&Local> {
        self.locals.iter().find(|local| local.name == name)
    }

    /// Replaces expressions throughout, wherever `replace` has an answer.
    pub fn rewrite(&mut self, replace: &dyn Fn(&Expr) -> Option<Term>) {
        let terms = self.resources.iter_mut().flat_map(Resource::terms_mut);
        let terms = terms.chain(self.locals.iter_mut().map(|local| &mut local.value));
        for term in terms.chain(self.outputs.iter_mut().map(|output| &mut output.value)).chain([&mut self.location]) {
            *term = term.rewritten(&mut |expr| replace(expr));
        }
    }

    /// Whether the value of `term` is, or holds, a secret.
    pub fn is_secret(&self, term: &Term) -> bool {
        term.any(&|expr| match expr {
            Expr::Input(name) => self.parameter(name).is_some_and(|parameter| parameter.is_secret),
            Expr::Local(name) => self.local(name).is_some_and(|local| self.is_secret(&local.value)),
            Expr::Attribute(_, attribute) => attribute.is_secret,
            _ => false,
        })
    }
}
