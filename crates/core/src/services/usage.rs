//! One workload's view of a service, from which each type makes its variables.

use super::AccessLevel;
use crate::reference::{Part, escape};
use crate::resources::{Attribute, Owner, ResourceKind};
use crate::schema::{At, BackingService, Workload};

pub struct Usage<'a> {
    pub service: At<'a, BackingService>,
    /// None for a Dapr component that no app uses.
    pub workload: Option<At<'a, Workload>>,
    pub levels: Vec<&'static AccessLevel>,
    /// The database that the workload names.
    pub chosen_database: Option<&'a str>,
}

/// A value that a workload, a scaler or a Dapr component is given.
#[derive(Clone)]
pub struct Variable {
    /// What `env` calls it. For a scaler or component, its own name for the setting.
    pub key: &'static str,
    /// Its customary name. Without one, a workload gets it only by asking.
    pub name: Option<&'static str>,
    /// As a definition would spell it.
    pub text: String,
    pub is_secret: bool,
}

pub(super) fn plain(key: &'static str, text: impl Into<String>) -> Variable {
    Variable { key, name: None, text: text.into(), is_secret: false }
}

pub(super) fn secret(key: &'static str, text: impl Into<String>) -> Variable {
    Variable { is_secret: true, ..plain(key, text) }
}

impl Variable {
    pub(super) fn named(self, name: &'static str) -> Self {
        Self { name: Some(name), ..self }
    }
}

impl<'a> Usage<'a> {
    pub fn of(service: At<'a, BackingService>, workload: Option<At<'a, Workload>>) -> Self {
        Self { service, workload, levels: Vec::new(), chosen_database: None }
    }

    pub(super) fn has_password(&self) -> bool {
        self.service.has_password()
    }

    pub(super) fn has_level(&self, names: &[&str]) -> bool {
        self.levels.iter().any(|level| names.contains(&level.name))
    }

    /// A reference to an attribute of the service.
    pub(crate) fn get(&self, attribute: Attribute) -> String {
        Part::Attribute(Owner::Keyed(ResourceKind::Service, self.service.key()), attribute).to_string()
    }

    /// A reference to an attribute of the identity that signs in.
    pub(super) fn identity(&self, attribute: Attribute) -> String {
        self.workload.as_ref().map_or(String::new(), |workload| workload.identity_reference(attribute))
    }

    /// The chosen item of the service's `databases`, or else the first.
    pub(super) fn database(&self) -> Option<String> {
        self.chosen_database.or(self.service.names_in("databases").first().copied()).map(escape)
    }
}
