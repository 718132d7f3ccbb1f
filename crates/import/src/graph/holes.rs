//! Turns evaluated values into the nodes of a [`Wiring`], with a hole for each part that is not known.

use stowplan_core::document::Node;
use stowplan_core::schema::REST;
use stowplan_core::wiring::{AttributeRead, Hole, Wiring, literal};

use crate::evaluate::{Evaluator, RootInput, describe};
use crate::value::{Data, Opaque, Piece, Val};

pub(super) struct Holes<'h, 'l> {
    pub evaluator: &'h Evaluator<'l>,
    pub wiring: &'h mut Wiring,
}

impl Holes<'_, '_> {
    pub fn node(&mut self, value: &Val) -> Node {
        let node = match &value.data {
            Data::Null | Data::Missing => Node::default(),
            Data::List(items) => Node::list(items.iter().map(|item| self.node(item)).collect::<Vec<_>>()),
            Data::Map(entries) => {
                let given = entries.iter().filter(|(_, value)| !value.is_null());
                Node::map(given.map(|entry| self.entry(entry)).collect::<Vec<_>>())
            }
            _ => Node::text(self.outline(value)),
        };
        // Nothing is wrong with a reference to an input, but for the empty value that a file gives it.
        let emptied = self.sole_input(value).and_then(value_of).filter(|it| it.is("") && node.scalar() == Some(""));
        node.with_origin(emptied.unwrap_or(value).origin.clone())
    }

    fn entry(&mut self, (key, value): &(Val, Val)) -> (String, Node) {
        match key.text() {
            Some(text) => (literal(&text), self.node(value)),
            None => (REST.to_owned(), self.node(key)),
        }
    }

    fn sole_input(&self, value: &Val) -> Option<&RootInput> {
        if let [Piece::Input(position)] = value.pieces()?[..] { Some(&self.evaluator.inputs[position]) } else { None }
    }

    fn outline(&mut self, value: &Val) -> String {
        if let Data::Resource(id, path) = &value.data {
            return self.attribute(AttributeRead::new(*id, if path.is_empty() { "id" } else { path }, false));
        }
        let Some(pieces) = value.pieces() else {
            return self.wiring.hole("…".to_owned(), || Hole { shown: "…".to_owned(), ..Hole::default() });
        };
        let is_left_open =
            |piece: &Piece| matches!(piece, Piece::Input(it) if is_left_open(&self.evaluator.inputs[*it]));
        match value.text().filter(|_| !pieces.iter().any(is_left_open)) {
            Some(text) => literal(&text),
            None => pieces.iter().map(|piece| self.piece(piece)).collect(),
        }
    }

    fn piece(&mut self, piece: &Piece) -> String {
        match piece {
            Piece::Literal(text) => literal(text),
            Piece::Attribute(id, attribute) => {
                self.attribute(AttributeRead::new(*id, attribute.key, attribute.is_secret))
            }
            Piece::Opaque(opaque) => self.opaque(opaque),
            Piece::Input(position) => {
                let input = &self.evaluator.inputs[*position];
                let is_open = is_left_open(input);
                // Of a secret, only that it is empty may be known.
                match value_of(input).and_then(Val::text).filter(|it| !is_open && (!input.is_secret || it.is_empty())) {
                    Some(text) => literal(&text),
                    None => self.wiring.hole(format!("input {position}"), || Hole {
                        shown: input.name.clone(),
                        is_input: true,
                        is_empty_by_default: is_open,
                        ..Hole::default()
                    }),
                }
            }
        }
    }

    fn attribute(&mut self, read: AttributeRead) -> String {
        let labels = &self.evaluator.instances[read.resource].labels;
        self.wiring.hole(format!("{}.{}", read.resource, read.attribute), || Hole {
            shown: format!("{}.{}", labels.last().map_or("", |label| label.trim_start_matches('$')), read.attribute),
            reads: vec![read.clone()],
            is_attribute: true,
            ..Hole::default()
        })
    }

    fn opaque(&mut self, opaque: &Opaque) -> String {
        self.wiring.hole(format!("{}\n{}", opaque.context, opaque.source), || {
            // A name of several words is one that Stowplan has made up.
            let variable = opaque.name.as_deref().filter(|name| !name.contains(' '));
            Hole {
                shown: variable.map_or_else(|| describe(&opaque.source, opaque.is_secret), String::from),
                reads: opaque.reads.to_vec(),
                is_attribute: opaque.is_attribute,
                samples: opaque.samples.clone(),
                ..Hole::default()
            }
        })
    }
}

fn value_of(input: &RootInput) -> Option<&Val> {
    input.given.as_ref().or(input.default.as_ref())
}

/// An empty default usually waits to be overridden. An empty value in a values file is a value, but for a secret that
/// no stage gives: that is left to a pipeline.
fn is_left_open(input: &RootInput) -> bool {
    let is_meant = if input.is_secret { input.given.is_some() } else { input.is_from_file };
    !is_meant && value_of(input).is_some_and(|value| value.is(""))
}
