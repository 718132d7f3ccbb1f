//! The starter templates.

use stowplan_core::Policy;
use stowplan_core::document::{self, Node, Path};
use stowplan_core::inputs::Scope;
use stowplan_core::policy::Starter;

use crate::state::DEFINITION_FILE;

const EXAMPLES: &[&str] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
const EMPTY: &str =
    "# Empty project\n# Add apps and jobs one by one.\nstowplan: 1\nname: project\nlocation: westeurope\n";

/// The policy's own templates, then the examples with the policy's presets.
pub fn starters(policy: Option<&Policy>) -> Vec<Starter> {
    let own = policy.iter().flat_map(|policy| policy.templates.iter().cloned());
    own.chain(EXAMPLES.iter().chain([&EMPTY]).filter_map(|text| starter(text, policy))).collect()
}

/// An example's first two comments are its title and description.
fn starter(text: &str, policy: Option<&Policy>) -> Option<Starter> {
    let mut parts = text.splitn(3, '\n');
    let mut comment = || Some(parts.next()?.trim_start_matches('#').trim().to_owned());
    let (title, description) = (comment()?, comment()?);
    let mut document = document::read(DEFINITION_FILE, parts.next()?).ok()?;
    apply_presets(&mut document, &Path::root(), policy);
    Some(Starter { title, description, document })
}

pub fn apply_presets(document: &mut Node, added: &Path, policy: Option<&Policy>) {
    let edits = policy.map(|policy| policy.presets(&Scope::unresolved(document).project(), added));
    document.apply(&edits.unwrap_or_default());
}
