//! Compose's variables, which become inputs.

use crate::evaluate::Evaluator;
use crate::value::{Data, Piece, Val};

/// `${NAME:-default}` and `$NAME` become inputs, and `$$` a dollar sign.
pub fn interpolated(evaluator: &mut Evaluator, value: &Val) -> Val {
    let Data::Text(text) = &value.data else { return value.clone() };
    let (mut parts, mut rest) = (Vec::<Val>::new(), &**text);
    while let Some((before, after)) = rest.split_once('$') {
        parts.push(before.into());
        let (inside, tail) = braced(after).unwrap_or_else(|| {
            after.split_at(after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(after.len()))
        });
        if !inside.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            parts.push("$".into());
            rest = after.strip_prefix('$').unwrap_or(after);
            continue;
        }
        let (name, modifier) = inside.split_at(inside.find([':', '-', '?', '+']).unwrap_or(inside.len()));
        let modifier = modifier.trim_start_matches(':');
        // A default that is itself computed cannot be an input's.
        let default = modifier.strip_prefix('-').filter(|default| !default.contains('$'));
        parts.push(match modifier.starts_with('+') {
            true => Val::opaque(&format!("${{{name}:+…}}"), inside),
            false => crate::placeholders::input(evaluator, name, default, value),
        });
        rest = tail;
    }
    parts.push(rest.into());
    Val::join(&parts).unwrap_or_default()
}

/// What stands inside the braces with which `text` starts, and what follows them.
fn braced(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('{')?;
    let mut depth = 1;
    let end = inside.bytes().take(10_000).position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })?;
    Some((&inside[..end], &inside[end + 1..]))
}

/// The words of a command in which variables stand. Each variable is taken to lie within one word.
pub fn split_words(pieces: &[Piece]) -> Option<Val> {
    // The loader refuses this character, so no text holds it.
    const HOLE: char = '\u{fffd}';
    let spelt = |piece: &Piece| if let Piece::Literal(text) = piece { text.to_string() } else { HOLE.to_string() };
    let mut holes = pieces.iter().filter(|piece| !matches!(piece, Piece::Literal(_))).cloned();
    let words = shlex::split(&pieces.iter().map(spelt).collect::<String>())?;
    Some(Val::list(words.iter().map(|word| {
        let mut own = Vec::new();
        for (position, text) in word.split(HOLE).enumerate() {
            own.extend(if position > 0 { holes.next() } else { None });
            own.push(Piece::Literal(text.into()));
        }
        Val::from_pieces(&own)
    })))
}
