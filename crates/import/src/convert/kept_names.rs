//! The names of role assignments, firewall rules and the like. A definition chooses those itself, unless it adopts.

use std::collections::HashMap;

use stowplan_core::document::Node;
use stowplan_core::resources::ResourceKind;
use stowplan_core::schema::{self, Declared};

use super::Converter;
use crate::value::{Piece, Val};

/// The key and the value of a field of [`schema::Adopted`].
pub type KeptName = (&'static str, Node);

pub(super) fn collect(converter: &mut Converter) -> HashMap<usize, KeptName> {
    let mut names = HashMap::new();
    for id in 0..converter.graph.evaluator.instances.len() {
        let instance = &converter.graph.evaluator.instances[id];
        // azurerm ignores the name of an assignment that exists.
        let is_ignored = instance.type_name == "azurerm_role_assignment";
        if converter.owners.contains_key(&id) || !converter.graph.is_created(id) || is_ignored {
            continue;
        }
        let resource = converter.graph.any(id);
        let hint = format!("{} name", converter.graph.evaluator.instances.label_of(id).unwrap_or("resource"));
        let is_role = resource.is(ResourceKind::Role.arm_type());
        let by_guid = if is_role { arguments_of_guid(converter, &resource.name) } else { None };
        let Some(field) = schema::Adopted::KIND.shape().and_then(|shape| shape.field("name")) else { continue };
        let by_name = |this: &mut Converter| Some(("name", this.node(field, field.kind, &resource.name, &hint)?));
        names.extend(by_guid.map(|list| ("guidOf", list)).or_else(|| by_name(converter)).map(|name| (id, name)));
    }
    names
}

/// None unless each argument is certain, and known before anything is deployed.
fn arguments_of_guid(converter: &mut Converter, name: &Val) -> Option<Node> {
    let (_, arguments) = name.as_opaque()?.call.as_deref().filter(|(function, _)| function == "guid")?.clone();
    let is_doubtful = |piece: &Piece| match piece {
        // Of a role that is looked up, only the end of its id is known.
        Piece::Literal(text) => text.starts_with("/providers/Microsoft.Authorization/"),
        Piece::Attribute(_, attribute) => !matches!(attribute.key, "id" | "name"),
        Piece::Opaque(opaque) => opaque.reads.iter().any(|read| !read.is("id")),
        Piece::Input(_) => false,
    };
    let is_certain = |argument: &Val| {
        let pieces = argument.pieces().unwrap_or_default();
        let later = pieces.iter().skip(1).filter(|piece| !matches!(piece, Piece::Literal(_)));
        !pieces.iter().take(1).chain(later).any(is_doubtful)
    };
    if !arguments.iter().all(is_certain) {
        return None;
    }
    converter.on_trial(|this| this.field(schema::Adopted::KIND, "guidOf", &Val::list(arguments)))
}
