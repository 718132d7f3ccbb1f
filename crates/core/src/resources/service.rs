//! A backing service of any type, as references and paths name it. What is deployed has a [`BackingKind`].

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::*;

pub static TYPE: ResourceType = ResourceType {
    section: Some(DefinitionSection::Keyed("services")),
    attributes: &[Attribute::ID, Attribute::NAME],
    is_imported: false,
    ..ResourceType::new("service", "", "")
};

/// Two are the same if their ARM types are, and a parent sorts before its children.
#[derive(Clone, Copy)]
pub struct BackingKind(pub(super) &'static ResourceType);

impl ResourceKind {
    pub const fn backing(declaration: &'static ResourceType) -> Self {
        Self::Backing(BackingKind(declaration))
    }
}

impl PartialEq for BackingKind {
    fn eq(&self, other: &Self) -> bool {
        self.0.arm_type == other.0.arm_type
    }
}

impl Eq for BackingKind {}

impl Ord for BackingKind {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.arm_type.cmp(other.0.arm_type)
    }
}

impl PartialOrd for BackingKind {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for BackingKind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.arm_type.hash(state);
    }
}

impl fmt::Debug for BackingKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.arm_type)
    }
}
