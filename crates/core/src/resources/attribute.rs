//! What can be read of a resource once it exists. Each type declares its own.

use std::ops::Deref;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attribute(pub(crate) &'static AttributeType);

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct AttributeType {
    /// Its name in a reference.
    pub key: &'static str,
    /// Where ARM keeps it in the resource's JSON.
    pub arm: &'static str,
    pub azurerm: &'static str,
    pub is_secret: bool,
    /// The action that gives it, where ARM keeps it out of the resource's JSON.
    pub action: Option<&'static str>,
    /// The path to the part of the resource on which that action is called.
    pub action_on: Option<&'static str>,
    /// What stands before and after the resource's name, where the value follows from that name.
    pub around_name: Option<(&'static str, &'static str)>,
}

pub(crate) const fn attribute(key: &'static str, arm: &'static str, azurerm: &'static str) -> AttributeType {
    AttributeType { key, arm, azurerm, is_secret: false, action: None, action_on: None, around_name: None }
}

/// One that lowering builds from others, and that is never read from a resource.
pub(crate) const fn built(key: &'static str) -> AttributeType {
    attribute(key, "", "")
}

impl AttributeType {
    pub(crate) const fn of_part(self, path: &'static str) -> Self {
        Self { action_on: Some(path), ..self }
    }

    pub(crate) const fn secret(self) -> Self {
        Self { is_secret: true, ..self }
    }

    pub(crate) const fn given_by(self, action: &'static str) -> Self {
        Self { action: Some(action), ..self }
    }

    pub(crate) const fn around_name(self, before: &'static str, after: &'static str) -> Self {
        Self { around_name: Some((before, after)), ..self }
    }
}

impl Attribute {
    pub const ID: Self = Self(&attribute("id", "id", "id"));
    pub const NAME: Self = Self(&attribute("name", "name", "name"));

    /// The function with which a template calls its action. A workspace's `sharedKeys` has `listKeys` as a twin.
    pub(crate) fn list_function(self) -> Option<&'static str> {
        self.action.map(|action| if action.starts_with("list") { action } else { "listKeys" })
    }
}

impl Deref for Attribute {
    type Target = AttributeType;

    fn deref(&self) -> &AttributeType {
        self.0
    }
}
