//! The queues, databases and other parts that a service lists.

use super::EntityList;
use crate::resources::ResourceKind;
use crate::schema::{Any, At, BackingService, Place, Text};

#[derive(Clone)]
pub struct Entity<'a> {
    pub list: &'static EntityList,
    pub place: At<'a, Any>,
}

impl<'a> Entity<'a> {
    fn all_in(holder: &Place<'a>, lists: &'static [EntityList]) -> Vec<Self> {
        let items = |list: &'static EntityList| {
            let places = holder.field_at(list.key).map_or(Vec::new(), |field| field.children::<Any>());
            places.into_iter().map(move |place| Self { list, place })
        };
        lists.iter().flat_map(items).collect()
    }

    pub fn kind(&self) -> ResourceKind {
        ResourceKind::backing(self.list.resource)
    }

    /// An item is its name, or has one.
    pub fn name_field(&self) -> At<'a, Text> {
        self.place.field_at("name").unwrap_or_else(|| self.place.clone()).cast()
    }

    pub fn name(&self) -> Option<&'a str> {
        self.name_field().raw().filter(|name| !name.is_empty() && !crate::reference::has_reference(name))
    }

    pub fn entities(&self) -> Vec<Self> {
        Self::all_in(&self.place, self.list.lists)
    }
}

impl<'a> At<'a, BackingService> {
    pub fn entities(&self) -> Vec<Entity<'a>> {
        self.declared().map_or(Vec::new(), |declared| Entity::all_in(self, declared.lists))
    }

    pub fn entities_in(&self, key: &str) -> Vec<Entity<'a>> {
        self.entities().into_iter().filter(|entity| entity.list.key == key).collect()
    }

    pub fn names_in(&self, key: &str) -> Vec<&'a str> {
        self.entities_in(key).iter().filter_map(Entity::name).collect()
    }

    pub fn entity(&self, list: &str, name: &str) -> Option<Entity<'a>> {
        self.entities_in(list).into_iter().find(|entity| entity.name() == Some(name))
    }
}
