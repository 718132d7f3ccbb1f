//! What may be put into a field.

use super::services::choices_of_service;
use crate::inputs::InputType;
use crate::reference::{Part, STAGE, UNIQUE};
use crate::resources::{Attribute, ResourceKind};
use crate::schema::{Accepts, Kind, Place, ServiceUse};

/// The options of a field, or the names that it may refer to.
pub fn values(place: &Place) -> Vec<String> {
    if let Some(choices) = choices_of_service(place) {
        return choices;
    }
    match place.choices() {
        Some(choices) => choices.names.into_iter().map(String::from).collect(),
        None => levels(place).unwrap_or_else(|| place.field.options.iter().map(ToString::to_string).collect()),
    }
}

/// The levels of access of the service that a `uses` names.
fn levels(place: &Place) -> Option<Vec<String>> {
    let usage = place.enclosing::<ServiceUse>().filter(|_| place.field.key == "access")?;
    Some(place.service_named(usage.key())?.declared.levels.iter().map(|level| level.name.to_owned()).collect())
}

/// Each reference that fits a field, as a definition spells it, and what it stands for.
pub fn references(place: &Place) -> Vec<(String, String)> {
    let project = place.project();
    let mut found = Vec::new();
    let mut offer = |part: Part, meaning: &str| found.push((part.to_string(), meaning.to_owned()));
    for input in project.inputs().values() {
        let fits = match (place.kind, input.value_type()) {
            _ if input.secret().is_on() => place.field.is_secret,
            (Kind::Flag, kind) => kind == InputType::Boolean,
            (Kind::Integer | Kind::Decimal, kind) => kind != InputType::Boolean,
            _ => true,
        };
        if fits {
            offer(Part::Input(input.key()), input.description().raw().unwrap_or_default());
        }
    }
    if matches!(place.kind, Kind::Text) {
        if !project.stages().keys().is_empty() {
            offer(Part::Input(STAGE), "The name of the stage");
        }
        offer(Part::Input(UNIQUE), "A suffix for names that must be unique worldwide");
    }
    if matches!(place.kind, Kind::Text) && place.field.accepts == Accepts::AnyReference {
        for owner in project.owners().into_iter().rev() {
            let fits = |attribute: &&Attribute| {
                owner.kind() != ResourceKind::Service || !attribute.is_secret || place.field.is_secret
            };
            for attribute in project.attributes_of(owner).iter().rev().filter(fits) {
                offer(Part::Attribute(owner, *attribute), "");
            }
        }
    }
    found
}

/// A reference without its braces.
pub fn inside(reference: &str) -> &str {
    reference.trim_matches(['$', '{', '}', ' '])
}
