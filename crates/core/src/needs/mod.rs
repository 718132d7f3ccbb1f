//! What a workload needs of the project's other resources: which one, as which identity, and because of which field.
//!
//! Lowering grants it, the map draws it, and rules and forms speak of it. None of them works it out again.

mod services;

use crate::document::Path;
use crate::reference::Part;
use crate::resources::{Attribute, Owner, ResourceKind, identity, workload};
use crate::schema::{At, Project, Text, Workload, is_system};
use crate::services::Permit;

/// The variable in which Azure's SDKs look for the identity to sign in as.
pub const CLIENT_ID_VARIABLE: &str = "AZURE_CLIENT_ID";

/// One place at which a workload uses a resource.
pub(crate) struct Use<'a> {
    pub because: Path,
    /// The field that says how it signs in, where the definition says so itself.
    pub identity: Option<At<'a, Text>>,
}

pub struct Need<'a> {
    pub resource: Owner<'a>,
    /// The queue or container to which the access is limited.
    pub part: Option<(ResourceKind, &'a str)>,
    pub permit: Permit,
    /// What the workload does to the resource, as in "pulls from".
    pub verb: &'static str,
    pub agent: Agent,
    pub holder: Holder<'a>,
    pub because: Path,
    /// Whether Stowplan chose the holder, and so must also make the workload sign in with it.
    pub is_holder_implied: bool,
}

/// What it is that reaches the resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    /// The workload's own code, which must be told its identity.
    Code,
    Scaler,
    /// Azure or Dapr, on the workload's behalf.
    Platform,
}

/// The identity as which a workload reaches a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder<'a> {
    /// The project's identity of this key.
    Identity(&'a str),
    System,
    /// One that Stowplan adds for this workload, since a system identity cannot hold a role before its workload exists.
    Added,
    /// An identity from outside the project, or a password.
    Other,
}

impl<'a> Holder<'a> {
    pub(crate) fn named_by(field: &At<'a, Text>) -> Self {
        match field.parts()[..] {
            [Part::Literal(word)] if is_system(word) => Self::System,
            [Part::Literal(key) | Part::Attribute(Owner::Keyed(ResourceKind::Identity, key), Attribute::ID)]
                if field.project().identities().contains(key) =>
            {
                Self::Identity(key)
            }
            [Part::Attribute(owner, workload::IDENTITY_ID)]
                if let Some(own) = field.workload().filter(|own| own.path == owner.path()) =>
            {
                own.service_holder()
            }
            _ => Self::Other,
        }
    }
}

impl Need<'_> {
    /// Whether Stowplan grants the role. Between two resources that both exist already, access is their owners'
    /// business: a second assignment of the same role would be refused.
    pub fn is_granted(&self, project: &At<Project>) -> bool {
        match self.holder {
            Holder::Identity(key) => {
                !project.identities().get(key).base().is_existing() || !project.place_of(self.resource).is_existing()
            }
            Holder::System | Holder::Added => true,
            Holder::Other => false,
        }
    }
}

impl<'a> At<'a, Workload> {
    pub fn needs(&self) -> Vec<Need<'a>> {
        let of_neighbours = ResourceKind::ALL.iter().flat_map(|kind| self.needs_of(*kind));
        of_neighbours.chain(self.service_needs()).collect()
    }

    pub fn needs_of(&self, kind: ResourceKind) -> Vec<Need<'a>> {
        let Some(access) = &kind.declaration().access else { return Vec::new() };
        let (resource, uses) = (Owner::Single(kind), (access.uses)(self));
        if uses.is_empty() || !self.project().holds(resource) {
            return Vec::new();
        }
        let implied = self.first_project_identity().map_or(Holder::Added, Holder::Identity);
        let need = |Use { because, identity }: Use<'a>| Need {
            resource,
            part: None,
            permit: Permit::Role((access.role)(&self.project())),
            verb: access.verb,
            agent: Agent::Platform,
            holder: identity.as_ref().map_or(implied, Holder::named_by),
            because,
            is_holder_implied: identity.is_none(),
        };
        uses.into_iter().map(need).collect()
    }

    /// The identity as which it reaches services: the one that its `AZURE_CLIENT_ID` names, or else the first.
    pub fn service_holder(&self) -> Holder<'a> {
        let Some(first) = self.first_project_identity() else { return Holder::Added };
        let held: Vec<&str> = self.identities().items().iter().filter_map(|it| it.raw()).collect();
        let vars = if held.len() > 1 { self.all_vars() } else { Vec::new() };
        let mut client_ids = vars.iter().filter(|var| var.name().raw() == Some(CLIENT_ID_VARIABLE));
        let named = client_ids.find_map(|var| match var.value().parts()[..] {
            [Part::Attribute(Owner::Keyed(ResourceKind::Identity, key), identity::CLIENT_ID)] => Some(key),
            _ => None,
        });
        Holder::Identity(named.filter(|key| held.contains(key)).unwrap_or(first))
    }

    /// A reference to an attribute of that identity.
    pub fn identity_reference(&self, attribute: Attribute) -> String {
        if let Holder::Identity(key) = self.service_holder() {
            return Part::Attribute(Owner::Keyed(ResourceKind::Identity, key), attribute).to_string();
        }
        let own = workload::OF_IDENTITY.iter().find(|(_, its)| *its == attribute).map_or(attribute, |(own, _)| *own);
        Part::Attribute(Owner::Keyed(self.resource_kind(), self.key()), own).to_string()
    }

    /// The key that gives the name of the identity which Stowplan adds for the workload, if it adds one.
    pub fn added_identity(&self) -> Option<String> {
        let signs_in = self.as_app().is_some_and(|app| app.sign_in().is_secretless());
        let is_added = signs_in && self.service_holder() == Holder::Added
            || self.needs().iter().any(|need| need.holder == Holder::Added);
        is_added.then(|| format!("{}-{}", self.noun(), crate::renames::first_key(self)))
    }

    /// The key of the first of the project's identities that the workload holds.
    pub fn first_project_identity(&self) -> Option<&'a str> {
        let identities = self.project().identities();
        self.identities().items().iter().filter_map(|it| it.raw()).find(|key| identities.contains(key))
    }

    pub fn has_system_identity(&self) -> bool {
        self.identities().items().iter().any(|identity| identity.raw().is_some_and(is_system))
    }
}
