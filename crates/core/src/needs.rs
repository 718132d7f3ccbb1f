//! What a workload needs of the project's other resources: which one, as which identity, and because of which field.
//!
//! Lowering grants it, the map draws it, and rules and forms speak of it. None of them works it out again.

use crate::document::Path;
use crate::reference::Part;
use crate::resources::{Access, Attribute, Owner, ResourceKind};
use crate::schema::{At, Project, Text, Workload, is_system};

/// One place at which a workload uses a resource.
pub(crate) struct Use<'a> {
    pub because: Path,
    /// The field that says how it signs in, where the definition says so itself.
    pub identity: Option<At<'a, Text>>,
}

pub struct Need<'a> {
    pub resource: Owner<'a>,
    pub access: &'static Access,
    pub holder: Holder<'a>,
    pub because: Path,
    /// Whether Stowplan chose the holder, and so must also make the workload sign in with it.
    pub is_holder_implied: bool,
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
    fn named_by(field: &At<'a, Text>) -> Self {
        match field.parts()[..] {
            [Part::Literal(word)] if is_system(word) => Self::System,
            [Part::Literal(key) | Part::Attribute(Owner::Keyed(ResourceKind::Identity, key), Attribute::ID)]
                if field.project().identities().contains(key) =>
            {
                Self::Identity(key)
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
        ResourceKind::ALL.iter().flat_map(|kind| self.needs_of(*kind)).collect()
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
            access,
            holder: identity.as_ref().map_or(implied, Holder::named_by),
            because,
            is_holder_implied: identity.is_none(),
        };
        uses.into_iter().map(need).collect()
    }

    /// The key that gives the name of the identity which Stowplan adds for the workload, if it adds one.
    pub fn added_identity(&self) -> Option<String> {
        let is_added = self.needs().iter().any(|need| need.holder == Holder::Added);
        let first_key = crate::renames::earlier_keys(&self.moved_from()).first().copied();
        is_added.then(|| format!("{}-{}", self.noun(), first_key.unwrap_or(self.key())))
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
