//! Help for someone who types a definition: completion, help, the way to a declaration, and renaming.
//!
//! All of it works while the text has a syntax error. Lines and columns count from 1, in characters.

mod completion;
mod navigation;
mod repair;

pub use completion::{Completion, Suggestion, SuggestionKind, complete};
pub use repair::Typed;
