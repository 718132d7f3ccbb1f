//! Text with holes for what only a deployment can know. A hole may be any text, so it differs from nothing.

use crate::convert::cloud_address;
use crate::graph::SourceGraph;
use crate::value::{Piece, Val};

/// A character for private use, which [`of`] keeps out of users' text.
pub const HOLE: char = '\u{e000}';

pub fn of(graph: &SourceGraph, value: &Val) -> String {
    let literal = |text: &str| text.replace(HOLE, "\u{fffd}");
    if let Some(text) = value.text() {
        return literal(&text);
    }
    let Some(pieces) = value.pieces() else { return HOLE.to_string() };
    let spell = |piece: &Piece| match piece {
        Piece::Opaque(opaque) if let Some(address) = cloud_address(opaque) => address.public.to_owned(),
        _ => graph.filled_in(std::slice::from_ref(piece)).map_or(HOLE.to_string(), |it| literal(&it)),
    };
    pieces.iter().map(spell).collect()
}

/// Whether the definition's text can turn out as the source's. Where the source has a hole, it needs one too.
pub fn may_equal(source: &str, ours: &str) -> bool {
    let parts: Vec<&str> = ours.split(HOLE).collect();
    let [start, middle @ .., end] = &parts[..] else { return source == ours };
    if let Some(((its_start, _), (_, its_end))) = source.split_once(HOLE).zip(source.rsplit_once(HOLE)) {
        return (start.starts_with(its_start) || its_start.starts_with(start))
            && (end.ends_with(its_end) || its_end.ends_with(end));
    }
    let inside = source.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    inside.and_then(|inside| middle.iter().try_fold(inside, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

pub fn shown(text: &str) -> String {
    text.replace(HOLE, "…")
}
