//! The resources that a definition names, and where in it each one stands.

use std::fmt;

use super::{Attribute, DefinitionSection, ResourceKind, workload};
use crate::document::Path;
use crate::reference::Part;
use crate::schema::{At, Neighbour, Project, Text};

/// One resource of the project, as a reference names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner<'a> {
    Single(ResourceKind),
    Keyed(ResourceKind, &'a str),
}

impl<'a> Owner<'a> {
    /// Reads `registry` or `identities.runtime`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut referable = ResourceKind::ALL.iter().filter(|kind| !kind.declaration().attributes.is_empty());
        referable.find_map(|kind| match (kind.declaration().section?, text.split_once('.')) {
            (DefinitionSection::Single(section, _), None) if section == text => Some(Self::Single(*kind)),
            (DefinitionSection::Keyed(own), Some((section, key))) if own == section && !key.is_empty() => {
                Some(Self::Keyed(*kind, key))
            }
            _ => None,
        })
    }

    /// The resource whose object stands at `path`.
    pub fn at(path: &'a Path) -> Option<Self> {
        let steps = path.steps();
        ResourceKind::ALL.iter().find_map(|kind| match (kind.declaration().section?, &steps[..]) {
            (DefinitionSection::Single(own, _), [section]) if section.key() == Some(own) => Some(Self::Single(*kind)),
            (DefinitionSection::Keyed(own), [section, key]) if section.key() == Some(own) => {
                Some(Self::Keyed(*kind, key.key()?))
            }
            _ => None,
        })
    }

    pub fn kind(self) -> ResourceKind {
        match self {
            Self::Single(kind) | Self::Keyed(kind, _) => kind,
        }
    }

    pub fn key(self) -> Option<&'a str> {
        match self {
            Self::Single(_) => None,
            Self::Keyed(_, key) => Some(key),
        }
    }

    /// What a reference may name. For a service, that is what any type has.
    pub fn attributes(self) -> Vec<Attribute> {
        let mut attributes: Vec<Attribute> = Vec::new();
        for attribute in self.attributes_with_repeats() {
            if attributes.iter().all(|known| known.key != attribute.key) {
                attributes.push(attribute);
            }
        }
        attributes
    }

    pub fn attribute(self, key: &str) -> Option<Attribute> {
        self.attributes_with_repeats().into_iter().find(|attribute| attribute.key == key)
    }

    fn attributes_with_repeats(self) -> Vec<Attribute> {
        let mut attributes = self.kind().declaration().attributes.to_vec();
        if self.kind() == ResourceKind::Service {
            for declared in crate::services::TYPES {
                attributes.extend(declared.exports.iter().map(|export| export.attribute));
            }
        } else if self.kind().is_workload() {
            attributes.extend(workload::OF_IDENTITY.map(|(own, _)| own));
        }
        attributes
    }

    pub fn path(self) -> Path {
        let section = self.kind().declaration().section.map(DefinitionSection::key);
        section.into_iter().chain(self.key()).fold(Path::root(), |path, key| path.key(key))
    }
}

impl fmt::Display for Owner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path().fmt(f)
    }
}

impl<'a> At<'a, Project> {
    /// The resources of one kind that the project has, created or found.
    pub fn owners_of(&self, kind: ResourceKind) -> Vec<Owner<'a>> {
        match kind.declaration().section {
            Some(DefinitionSection::Single(_, is_there)) if is_there(self) => vec![Owner::Single(kind)],
            Some(DefinitionSection::Keyed(section)) => {
                let entries = self.node.and_then(|project| project.get(section)).map_or(&[][..], |map| map.entries());
                let keys = entries.iter().map(|(key, _)| &**key).filter(|key| *key != crate::schema::REST);
                keys.map(|key| Owner::Keyed(kind, key)).collect()
            }
            Some(DefinitionSection::Single(..)) | None => Vec::new(),
        }
    }

    pub fn owners(&self) -> Vec<Owner<'a>> {
        ResourceKind::ALL.iter().flat_map(|kind| self.owners_of(*kind)).collect()
    }

    pub fn holds(&self, owner: Owner) -> bool {
        match owner {
            Owner::Single(kind) => !self.owners_of(kind).is_empty(),
            Owner::Keyed(..) => self.scope.document.at(&owner.path()).is_some(),
        }
    }

    /// The kind that is deployed. A service's follows from its `type`.
    pub fn kind_of(&self, owner: Owner) -> ResourceKind {
        match owner {
            Owner::Keyed(ResourceKind::Service, key) if let Some(declared) = self.services().get(key).declared() => {
                declared.kind()
            }
            Owner::Keyed(kind, _) | Owner::Single(kind) => kind,
        }
    }

    /// What a reference may name of this very resource.
    pub fn attributes_of(&self, owner: Owner) -> Vec<Attribute> {
        match owner {
            Owner::Keyed(ResourceKind::Service, key) => self.services().get(key).attributes(),
            Owner::Keyed(..) | Owner::Single(_) => owner.attributes(),
        }
    }

    /// The object of a resource, set or not. It has the fields of a [`Neighbour`] as far as its type does.
    pub fn place_of(&self, owner: Owner) -> At<'a, Neighbour> {
        self.descend(&owner.path()).expect("the section of every resource type is a field of the project").cast()
    }

    /// Each resource that can be either created or found, where the definition mentions it.
    pub fn neighbours(&self) -> Vec<(ResourceKind, At<'a, Neighbour>)> {
        let mut neighbours = Vec::new();
        for kind in ResourceKind::ALL.iter().filter(|kind| !kind.is_workload()) {
            let owners = match kind.declaration().section {
                Some(DefinitionSection::Single(..)) => vec![Owner::Single(*kind)],
                Some(DefinitionSection::Keyed(_)) | None => self.owners_of(*kind),
            };
            let places = owners.into_iter().map(|owner| (self.kind_of(owner), self.place_of(owner)));
            let is_understood = |kind: ResourceKind| kind != ResourceKind::Service;
            neighbours
                .extend(places.filter(|(kind, it)| is_understood(*kind) && it.is_set() && it.field_at("id").is_some()));
        }
        neighbours
    }
}

impl At<'_, Text> {
    /// Whether the text starts with the address of the project's resource, by reference or spelt out.
    pub(crate) fn starts_with_address(&self, kind: ResourceKind, address: Attribute) -> bool {
        let owner = Owner::Single(kind);
        if self.parts().first() == Some(&Part::Attribute(owner, address)) {
            return true;
        }
        let neighbour = self.project().place_of(owner);
        let name = neighbour.name().raw().or_else(|| neighbour.id().raw()?.rsplit('/').next());
        let (Some(name), Some(text), Some((before, after))) = (name, self.raw(), address.around_name) else {
            return false;
        };
        let host = format!("{before}{name}{}/", after.trim_end_matches('/'));
        format!("{text}/").to_lowercase().starts_with(&host.to_lowercase())
    }
}
