//! The JSON Schema, the TypeScript types and the manual know a shape by its name alone.

use std::collections::HashMap;

use stowplan_core::schema::{Declared, Kind, Project};

fn collect(kind: Kind, keys_by_name: &mut HashMap<&str, Vec<&str>>) {
    let Some(shape) = kind.item().shape() else { return };
    let keys: Vec<_> = shape.fields().map(|field| field.key).collect();
    if let Some(earlier) = keys_by_name.insert(shape.name, keys.clone()) {
        return assert_eq!(earlier, keys, "Two shapes are named {}. Rename one", shape.name);
    }
    let variants = shape.variants().into_iter().map(|(_, variant)| variant);
    for inner in shape.fields().map(|field| field.kind).chain(variants) {
        collect(inner, keys_by_name);
    }
}

#[test]
fn no_two_shapes_share_a_name() {
    let mut keys_by_name = HashMap::new();
    collect(Project::KIND, &mut keys_by_name);
    assert!(keys_by_name.contains_key("Ingress") && keys_by_name.contains_key("CosmosDatabase"));
}
