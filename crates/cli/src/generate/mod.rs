//! What follows from the declarations of fields and rules: the JSON Schema, TypeScript types and reference pages.

mod json_schema;
mod pages;
mod service_tables;
mod typescript;

pub use json_schema::json_schema;
pub use pages::{definition_page, rules_page};
use stowplan_core::schema::{Declared, Kind, Project, Shape};
use stowplan_core::services::{self, ServiceType};
pub use typescript::typescript;

/// The `type` that gives a service this shape.
fn type_with(shape: &Shape) -> Option<(&'static str, &'static ServiceType)> {
    let has_it = |declared: &ServiceType| declared.shape.shape().is_some_and(|own| own.name == shape.name);
    services::all().find(|(_, declared)| has_it(declared))
}

/// Every shape that a definition can hold, parents first.
fn shapes() -> Vec<&'static Shape> {
    fn collect(kind: Kind, shapes: &mut Vec<&'static Shape>) {
        match kind {
            Kind::List(item) | Kind::Map(item) => collect(*item, shapes),
            Kind::Object(shape) if shapes.iter().all(|known| known.name != shape.name) => {
                shapes.push(shape);
                shape.fields().for_each(|field| collect(field.kind, shapes));
                shape.variants().into_iter().for_each(|(_, variant)| collect(variant, shapes));
            }
            _ => {}
        }
    }
    let mut shapes = Vec::new();
    collect(Project::KIND, &mut shapes);
    shapes
}
