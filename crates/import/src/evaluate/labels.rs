//! What to call a resource or an expression.

use std::rc::Rc;

use stowplan_core::document::Origin;
use stowplan_core::secrets::is_credential;

use super::{Caller, Evaluator};

impl Evaluator<'_> {
    /// The modules that lead to an instance and then itself, as far as the user's files hold them: the symbol of each,
    /// and where it is declared.
    pub fn symbols_to(&self, id: usize) -> (Vec<Rc<str>>, Vec<Option<Origin>>) {
        let instance = &self.instances[id];
        let mut frame = instance.env.frame;
        let mut symbols = vec![(instance.symbol.clone(), instance.body.origin.clone())];
        while let Caller::Module { symbol, body, env } = &self.frames[frame].caller {
            if self.frames[frame].unit.is_stand_in {
                symbols.clear();
            }
            symbols.push((symbol.clone(), body.origin.clone()));
            frame = env.frame;
        }
        // A template's resources may have no symbols, and are then numbered.
        let named = |symbol: Rc<str>| if symbol.starts_with('$') { "".into() } else { symbol };
        symbols.into_iter().rev().map(|(symbol, origin)| (named(symbol), origin)).unzip()
    }
}

/// Whether a name, such as `container_app_resource`, says nothing about what it names.
pub fn is_generic(label: &str) -> bool {
    // Of two words that start alike, the longer comes first.
    const WORDS: &str = "this main default example self existing resources resource module azure containers container \
                         apps app jobs job aca ca userassigned managed identity";
    let squashed = label.replace(['_', '-'], "").to_lowercase();
    let rests =
        std::iter::successors(Some(squashed.as_str()), |rest| WORDS.split(' ').find_map(|it| rest.strip_prefix(it)));
    rests.last().is_some_and(str::is_empty)
}

/// An expression on one short line. Where it may hold a secret, its strings are left out.
pub fn describe(source: &str, may_hold_secret: bool) -> String {
    let source = match source.find(['"', '\'', '<', '{']).filter(|_| may_hold_secret || is_credential("", source)) {
        Some(start) => format!("{}…", &source[..start]),
        None => source.split_whitespace().collect::<Vec<_>>().join(" "),
    };
    match source.char_indices().nth(120) {
        Some((end, _)) => format!("{}…", &source[..end]),
        None => source,
    }
}
