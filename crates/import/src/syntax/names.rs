//! Finds the names that an expression reads, without evaluating it.

use super::{Binding, Loop, Syntax, SyntaxKind};

/// A name with the members that are read of it, as far as those are written out, such as `module.app.url`.
pub type Chain = Vec<String>;

/// The name that stands for an expression which the parser does not understand, and which may read anything.
pub const UNREAD: &str = "$unread";

/// Adds each chain in `expr` that does not start with one of the names in `bound`.
pub fn collect(expr: &Syntax, bound: &mut Vec<String>, chains: &mut Vec<Chain>) {
    if let Some(chain) = chain_of(expr) {
        if !bound.contains(&chain[0]) {
            chains.push(chain);
        }
        return;
    }
    let outer = bound.len();
    match &expr.kind {
        SyntaxKind::Unsupported => chains.push(vec![UNREAD.to_owned()]),
        SyntaxKind::For(header, ..) => enter_loop(header, bound, chains),
        SyntaxKind::Lambda(parameters, _) => bound.extend(parameters.iter().cloned()),
        _ => {}
    }
    for child in expr.children() {
        collect(child, bound, chains);
    }
    bound.truncate(outer);
}

/// Adds what the head of a loop reads, and leaves the loop's own names in `bound`.
pub fn enter_loop(header: &Loop, bound: &mut Vec<String>, chains: &mut Vec<Chain>) {
    collect(&header.over, bound, chains);
    match &header.binding {
        Binding::Pair(name) => bound.push(name.clone()),
        Binding::Names { key, value } => bound.extend(key.iter().chain([value]).cloned()),
    }
    if let Some(condition) = &header.condition {
        collect(condition, bound, chains);
    }
}

fn chain_of(expr: &Syntax) -> Option<Chain> {
    match &expr.kind {
        SyntaxKind::Name(name) => Some(vec![name.clone()]),
        SyntaxKind::Index(base, index) => {
            let member = index.as_text()?.to_string();
            let mut chain = chain_of(base)?;
            chain.push(member);
            Some(chain)
        }
        _ => None,
    }
}
