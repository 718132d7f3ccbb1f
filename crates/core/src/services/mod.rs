//! The types of backing service, each declared in a file of its own.
//!
//! The schema, lowering, rules, forms, the map, `diff` and the manual read these declarations. The steps for a new
//! type are in `docs/architecture.md`.

pub mod cosmos;
mod declaration;
mod entities;
pub mod event_hubs;
mod links;
mod mentions;
pub mod open_ai;
mod parts;
pub mod postgres;
pub mod redis;
pub mod service_bus;
pub mod sql;
pub mod storage;
mod usage;

pub use declaration::*;
pub use entities::Entity;
pub use links::{Named, Watch};
pub use mentions::mentions_of;
pub use usage::{Usage, Variable};

use crate::resources::Attribute;
use crate::schema::{At, BackingService, Flag, Kind, Text};

macro_rules! service_types {
    ($($name:literal in $module:ident,)*) => {
        /// What a service's `type` can be, in the order of [`TYPES`].
        pub const NAMES: &[&str] = &[$($name,)*];
        pub static TYPES: &[&ServiceType] = &[$(&$module::SERVICE,)*];
    };
}

service_types! {
    "postgres" in postgres,
    "storage" in storage,
    "serviceBus" in service_bus,
    "redis" in redis,
    "cosmos" in cosmos,
    "sql" in sql,
    "eventHubs" in event_hubs,
    "openAi" in open_ai,
}

/// Each type, with its name in a definition.
pub fn all() -> impl Iterator<Item = (&'static str, &'static ServiceType)> {
    NAMES.iter().copied().zip(TYPES.iter().copied())
}

pub(crate) fn variants() -> Vec<(&'static str, Kind)> {
    all().map(|(name, declared)| (name, declared.shape)).collect()
}

impl<'a> At<'a, BackingService> {
    /// None while its `type` is missing or unknown.
    pub fn declared(&self) -> Option<&'static ServiceType> {
        let own = self.kind.shape()?.name;
        TYPES.iter().copied().find(|declared| declared.shape.shape().is_some_and(|shape| shape.name == own))
    }

    pub fn is_existing(&self) -> bool {
        self.id().is_set() || self.existing().is_on()
    }

    /// Whether workloads sign in with a password or key. Each type has its own default.
    pub fn has_password(&self) -> bool {
        self.field_at("auth").is_some_and(|auth| auth.cast::<Text>().is("password"))
    }

    pub fn is_protected(&self) -> bool {
        !self.is_existing() && self.field_at("protect").is_some_and(|protect| protect.cast::<Flag>().is_on())
    }

    /// What a reference may name of it.
    pub fn attributes(&self) -> Vec<Attribute> {
        let exports = self.declared().map_or(&[][..], |declared| declared.exports);
        let available = exports.iter().filter(|export| !export.attribute.is_secret || self.has_keys());
        [Attribute::ID, Attribute::NAME].into_iter().chain(available.map(|export| export.attribute)).collect()
    }

    /// Whether a password or key opens it.
    pub fn has_keys(&self) -> bool {
        self.has_password() || !self.entities_in(storage::SHARES).is_empty()
    }
}
