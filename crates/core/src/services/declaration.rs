//! What a declaration can say about a type of backing service.

use super::{Usage, Variable};
use crate::document::{Edit, Path};
use crate::lower::Lowering;
use crate::plan::{ResourceId, Term};
use crate::resources::{Attribute, ResourceKind, ResourceType};
use crate::schema::{At, BackingService, Kind, Place};

pub struct ServiceType {
    pub title: &'static str,
    /// What a picker says of it.
    pub summary: &'static str,
    /// The key of a new one, and its settings as a YAML map. `{}` gives none.
    pub starter: (&'static str, &'static str),
    /// Its fields, which extend those of [`BackingService`].
    pub shape: Kind,
    pub resource: &'static ResourceType,
    pub lists: &'static [EntityList],
    /// The first is what a workload gets where it names none.
    pub levels: &'static [AccessLevel],
    /// What a reference may name, besides the id and the name.
    pub exports: &'static [Export],
    /// What else a source may read of it, in terms of those.
    pub aliases: &'static [Alias],
    /// What a workload that uses it is told.
    pub variables: fn(&Usage) -> Vec<Variable>,
    pub scalers: &'static [ServiceScaler],
    pub components: &'static [DaprLink],
    /// What is wrong with its settings, beyond their types and ranges.
    pub check: fn(&At<BackingService>, &mut Objections),
}

impl ServiceType {
    pub fn kind(&self) -> ResourceKind {
        ResourceKind::backing(self.resource)
    }

    pub fn level(&self, name: &str) -> Option<&'static AccessLevel> {
        self.levels.iter().find(|level| level.name.eq_ignore_ascii_case(name))
    }
}

/// A field whose items are child resources, such as `queues`.
pub struct EntityList {
    pub key: &'static str,
    pub resource: &'static ResourceType,
    /// The lists that each item has in turn.
    pub lists: &'static [EntityList],
}

pub(super) const fn list(key: &'static str, resource: &'static ResourceType) -> EntityList {
    EntityList { key, resource, lists: &[] }
}

pub struct AccessLevel {
    /// A password gives all access, so with one, a use of `read` without `write` gets a warning.
    pub name: &'static str,
    /// What a workload then does to the service, as in "sends to".
    pub verb: &'static str,
    pub permit: Permit,
    /// The lists to whose items an Azure role can be limited.
    pub scopes: &'static [&'static str],
    /// Whether it gives more than its name says, because a deployment can grant nothing less.
    pub is_wider: bool,
}

pub(super) const fn level(name: &'static str, verb: &'static str, permit: Permit) -> AccessLevel {
    AccessLevel { name, verb, permit, scopes: &[], is_wider: false }
}

impl AccessLevel {
    pub(super) const fn on(self, scopes: &'static [&'static str]) -> Self {
        Self { scopes, ..self }
    }

    pub(super) const fn wider(self) -> Self {
        Self { is_wider: true, ..self }
    }
}

/// How an identity is let in.
#[derive(Clone, Copy)]
pub enum Permit {
    Role(&'static str),
    /// The service has its own kind of access, which the function adds for the workload's identity.
    Own(&'static str, fn(&mut Lowering, Admission) -> ResourceId),
    /// The service has one identity of its own, which each workload gets to hold.
    SharedIdentity(&'static str),
    /// The workload holds a password or key, so nothing is granted.
    Password,
}

impl Permit {
    pub fn title(self) -> &'static str {
        match self {
            Self::Role(title) | Self::Own(title, _) | Self::SharedIdentity(title) => title,
            Self::Password => "password",
        }
    }

    pub fn needs_identity(self) -> bool {
        matches!(self, Self::Role(_) | Self::Own(..))
    }
}

#[derive(Clone, Copy)]
pub struct Admission<'p> {
    pub service: ResourceId,
    /// An identity, or a workload that stands for its system identity.
    pub holder: ResourceId,
    pub title: &'static str,
    /// The field that asks for it.
    pub because: &'p Path,
}

pub struct Export {
    pub attribute: Attribute,
    /// Without it, the attribute is read from the resource.
    pub build: Option<Build>,
}

type Build = fn(&mut Lowering, ResourceId, &Place) -> Option<Term>;

pub(super) const fn read(attribute: Attribute) -> Export {
    Export { attribute, build: None }
}

pub(super) const fn made(attribute: Attribute, build: Build) -> Export {
    Export { attribute, build: Some(build) }
}

/// An attribute that is an export with some text around it.
pub struct Alias {
    /// Its paths in ARM and in azurerm.
    pub attributes: &'static [&'static str],
    pub before: &'static str,
    pub export: &'static str,
    pub after: &'static str,
}

pub(super) const fn alias(attributes: &'static [&'static str], export: &'static str, after: &'static str) -> Alias {
    Alias { attributes, before: "", export, after }
}

/// A KEDA scaler that can watch the service.
pub struct ServiceScaler {
    pub kind: &'static str,
    /// The list that has what it watches. Without one, any name will do.
    pub list: Option<&'static str>,
    /// The metadata that names what it watches, and then the item within that.
    pub keys: &'static [&'static str],
    /// What the scaler itself needs there. Without one, it cannot sign in with an identity.
    pub role: Option<&'static str>,
    /// Other roles that hold what it needs, or may.
    pub other_roles: &'static [&'static str],
    /// The metadata and secrets that lead it to the service.
    pub connect: fn(&Usage) -> Vec<Variable>,
    pub needs_checkpoints: bool,
}

/// A Dapr component that can stand for the service.
pub struct DaprLink {
    /// How its `componentType` starts.
    pub kind: &'static str,
    pub permit: Permit,
    pub connect: fn(&Usage) -> Vec<Variable>,
}

pub struct Objection {
    pub path: Path,
    pub message: String,
    /// No source says that Azure refuses it.
    pub is_doubtful: bool,
    pub fix: Option<(String, Edit)>,
}

#[derive(Default)]
pub struct Objections(pub Vec<Objection>);

impl Objections {
    pub(super) fn add(&mut self, place: &Place, message: impl Into<String>) -> &mut Objection {
        self.0.push_mut(Objection { path: place.path.clone(), message: message.into(), is_doubtful: false, fix: None })
    }
}

impl Objection {
    pub(super) fn doubtful(&mut self) -> &mut Self {
        self.is_doubtful = true;
        self
    }

    /// Offers another value for a field.
    pub(super) fn offer(&mut self, place: &Place, value: &str) {
        self.fix = Some((format!("Use {value}"), place.set(value)));
    }
}
