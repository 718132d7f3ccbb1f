//! The outputs of the root.

use heck::ToShoutySnakeCase;
use stowplan_core::document::Node;
use stowplan_core::inputs::inputs_in;
use stowplan_core::reference::{self, Part, is_key};
use stowplan_core::rules::AZD_VARIABLES;
use stowplan_core::schema::{self, Declared};
use stowplan_core::secrets::{is_credential, is_credential_name};

use super::Converter;
use crate::value::Val;

/// Gives the names of those that are not carried: lists, secrets, and values of what stays outside.
pub(super) fn convert(converter: &mut Converter, outputs: &Val) -> Vec<String> {
    let mut lost = Vec::new();
    for (name, value) in outputs.entries().iter().filter_map(|(name, value)| Some((name.text()?, value))) {
        // azd knows these itself, or gets them from every output for it.
        if AZD_VARIABLES.contains(&name.to_shouty_snake_case().as_str()) || value.is_null() || value.is("") {
            continue;
        }
        let is_open = !converter.graph.evaluator.is_secret(value) && !is_credential_name(&name);
        let single = Val::object([(&*name, value.clone())]);
        let carried = match value.pieces() {
            Some(_) if is_open && is_key(&name) => {
                converter.on_trial(|this| this.field(schema::Project::KIND, "outputs", &single))
            }
            _ => None,
        };
        match carried.as_ref().and_then(|map| map.get(&name)).filter(|node| !may_be_secret(&name, node)) {
            Some(node) => *converter.document.entry("outputs").entry(&name) = node.clone(),
            None => lost.push(name.to_string()),
        }
    }
    lost
}

fn may_be_secret(name: &str, output: &Node) -> bool {
    let text = output.scalar().unwrap_or_default();
    let is_secret = |part: &Part| matches!(part, Part::Attribute(_, attribute) if attribute.is_secret);
    is_credential(name, text)
        || reference::parse(text).is_ok_and(|parts| parts.iter().any(is_secret))
        || inputs_in(text).into_iter().any(is_credential_name)
}
