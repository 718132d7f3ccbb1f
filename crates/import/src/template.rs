//! Evaluates an ARM template in full, to compare what different outputs deploy.

use std::rc::Rc;

use stowplan_core::ReadError;
use stowplan_core::document::Node;
use stowplan_core::resources::{Attribute, ResourceKind};

use crate::evaluate::{Evaluator, Values};
use crate::files::Loader;
use crate::syntax::arm;
use crate::value::{Data, Piece, Val};

/// Says what Azure would: an attribute of the resource with this kind, group and name. The group into which the
/// template is deployed has no name.
pub type Oracle<'o> = &'o dyn Fn(ResourceKind, Option<&str>, &str, Attribute) -> String;

/// The resources that a template creates with these parameter values. What cannot be evaluated reads `<expression>`.
pub fn evaluate_template(text: &str, parameters: &Node, oracle: Oracle) -> Result<Vec<Node>, ReadError> {
    let files = std::collections::BTreeMap::new();
    let loader = Loader::new(&files);
    let mut evaluator = Evaluator::new(&loader);
    let stage = parameters.entries().iter().map(|(name, value)| (name.to_lowercase(), Val::from(value))).collect();
    evaluator.add_root(
        "",
        Rc::new(arm::unit(&arm::read_json("template", text)?, "")),
        Values { stage, ..Values::default() },
    );
    let mut resources = Vec::new();
    for id in 0..evaluator.instances.len() {
        let instance = &evaluator.instances[id];
        if instance.is_existing || instance.enabled.flag() == Some(false) {
            continue;
        }
        let body = evaluator.body_of(id);
        resources.push(spelt_out(&mut evaluator, &body, oracle));
    }
    evaluator.failure.map_or(Ok(resources), Err)
}

fn spelt_out(evaluator: &mut Evaluator, value: &Val, oracle: Oracle) -> Node {
    match value.known().map(|known| &known.data) {
        Some(Data::Null) => Node::default(),
        Some(Data::Bool(_) | Data::Number(_)) => Node::bare(value.text().unwrap_or_default()),
        Some(Data::List(items)) => {
            Node::list(items.iter().map(|item| spelt_out(evaluator, item, oracle)).collect::<Vec<_>>())
        }
        Some(Data::Map(entries)) => Node::map(
            entries
                .iter()
                .map(|(key, it)| (text(evaluator, key, oracle), spelt_out(evaluator, it, oracle)))
                .collect::<Vec<_>>(),
        ),
        _ => Node::text(text(evaluator, value, oracle)),
    }
}

fn text(evaluator: &mut Evaluator, value: &Val, oracle: Oracle) -> String {
    let Some(pieces) = value.pieces().filter(|_| value.is_unknown()) else {
        return value.text().map_or("<no text>".to_owned(), |it| it.to_string());
    };
    let piece = |piece: &Piece| match piece {
        Piece::Literal(text) => text.to_string(),
        Piece::Opaque(opaque) => format!("<{}>", opaque.source),
        Piece::Input(position) => {
            let input = &evaluator.inputs[*position];
            input
                .given
                .as_ref()
                .or(input.default.as_ref())
                .and_then(Val::text)
                .map_or(format!("<{}>", input.name), |it| it.to_string())
        }
        Piece::Attribute(id, attribute) => {
            let group = evaluator.group_of(*id);
            let [name, group] = [*id, group].map(|id| {
                Some(evaluator.argument_of(id, "name"))
                    .filter(|name| !name.is_null())
                    .map(|name| text(evaluator, &name, oracle))
            });
            evaluator.instances[*id]
                .kind
                .map(|kind| oracle(kind, group.as_deref(), &name.unwrap_or_default(), *attribute))
                .unwrap_or_default()
        }
    };
    pieces.iter().map(piece).collect()
}
