//! How much an evaluation may compute and hold, so that no file can hang the page or exhaust its memory.

use stowplan_core::document::MAX_DEPTH;

use crate::syntax::{Syntax, SyntaxKind};
use crate::value::Val;

/// How many evaluations may be open at once. It keeps well inside the stack of a browser.
const MAX_OPEN: usize = 250;
/// In units of one small value.
const MAX_SPENT: usize = 20_000_000;
const MAX_WEIGHT: usize = 1_000_000;
/// This much takes about 170 MB, and is more than 1,000 apps with 40 variables each.
const MAX_KEPT: usize = 300_000;

/// Each error is a message for the user.
#[derive(Default)]
pub struct WorkBudget {
    spent: usize,
    kept: usize,
    open: usize,
}

impl WorkBudget {
    pub(super) fn enter(&mut self) -> Result<(), &'static str> {
        if self.open >= MAX_OPEN {
            return Err("Expressions and the names that they use nest too deeply.");
        }
        self.open += 1;
        Ok(())
    }

    /// Ends what [`Self::enter`] began, and charges for the value that came of it.
    pub(super) fn leave(&mut self, expr: &Syntax, value: &Val) -> Result<(), &'static str> {
        self.open -= 1;
        let is_built = matches!(expr.kind, SyntaxKind::Call(..) | SyntaxKind::Template(_) | SyntaxKind::For(..));
        self.spend(if is_built { value.weight } else { 1 });
        if self.spent > MAX_SPENT || value.weight > MAX_WEIGHT || value.depth > MAX_DEPTH {
            return Err("Loops and functions here expand to more than Stowplan evaluates.");
        }
        Ok(())
    }

    /// What stays in memory has a far smaller budget than what is computed and dropped.
    pub(super) fn keep(&mut self, value: &Val) -> Result<(), &'static str> {
        self.kept += value.weight;
        if self.kept > MAX_KEPT {
            return Err("Loops here expand to more settings than Stowplan holds.");
        }
        Ok(())
    }

    /// Refuses text that would be too long before it is built. The evaluation then fails at the next charge.
    pub(super) fn can_join(&mut self, parts: &[Val]) -> bool {
        let fits = parts.iter().map(|part| part.weight).sum::<usize>() <= MAX_WEIGHT;
        if !fits {
            self.spend(MAX_SPENT);
        }
        fits
    }

    pub(super) fn spend(&mut self, amount: usize) {
        self.spent = self.spent.saturating_add(amount);
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    /// Leaves no more than `amount` to spend.
    pub fn allow_only(&mut self, amount: usize) {
        self.spent = self.spent.max(MAX_SPENT.saturating_sub(amount));
    }
}
