//! Keeps track of which resources go into a value that cannot be evaluated.

use std::rc::Rc;

use stowplan_core::wiring::AttributeRead;

use crate::value::{Data, Opaque, Piece, Val};

/// More would let a chain of unknown values grow with the square of its length.
const MAX_READS: usize = 64;

pub fn of_all(values: &[Val]) -> Rc<[AttributeRead]> {
    let mut reads = Vec::new();
    values.iter().for_each(|value| collect(value, &mut reads));
    reads.into()
}

fn collect(value: &Val, reads: &mut Vec<AttributeRead>) {
    let mut add = |read: AttributeRead| {
        if reads.len() < MAX_READS && !reads.contains(&read) {
            reads.push(read);
        }
    };
    match &value.data {
        Data::Resource(id, path) => add(AttributeRead::new(*id, path, false)),
        Data::Symbolic(pieces, _) => {
            for piece in pieces.iter() {
                match piece {
                    Piece::Attribute(id, attribute) => add(AttributeRead::new(*id, attribute.key, attribute.is_secret)),
                    Piece::Opaque(opaque) => opaque.reads.iter().cloned().for_each(&mut add),
                    Piece::Literal(_) | Piece::Input(_) => {}
                }
            }
        }
        Data::List(items) => items.iter().for_each(|item| collect(item, reads)),
        Data::Map(entries) => entries.iter().flat_map(|(key, it)| [key, it]).for_each(|it| collect(it, reads)),
        _ => {}
    }
}

/// `unknown`, as something that is made from `values`.
pub fn from(unknown: Val, values: &[Val]) -> Val {
    unknown.amended(&|opaque| opaque.reads = of_all(values))
}

/// `unknown`, as just what `read` names.
pub fn exactly(unknown: Val, read: &AttributeRead) -> Val {
    unknown.amended(&|opaque| (opaque.reads, opaque.is_attribute) = (Rc::from([read.clone()]), true))
}

/// `unknown`, as one that takes only some of what it reads.
pub fn optional(unknown: Val) -> Val {
    unknown.amended(&|opaque| {
        opaque.reads = opaque.reads.iter().map(|read| AttributeRead { is_optional: true, ..read.clone() }).collect();
    })
}

/// What goes into the member of `base` that `suffix` spells, such as `.id` or `[0]`.
pub fn of_member(base: &Opaque, suffix: &str) -> Rc<[AttributeRead]> {
    match &*base.reads {
        [read] if base.is_attribute => {
            Rc::from([AttributeRead::new(read.resource, &format!("{}{suffix}", read.attribute), read.is_key)])
        }
        _ => base.reads.clone(),
    }
}
