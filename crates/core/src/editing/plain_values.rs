//! What an import keeps as plain text. No guess at secrets is complete, so the user gets the last word.

use crate::document::{Node, Path};
use crate::inputs::Scope;
use crate::schema::{At, EnvVar};
use crate::secrets::move_to_secret;

#[derive(Clone, PartialEq)]
pub struct PlainValue {
    pub path: Path,
    /// The variable's name, after that of the workload or set that has it.
    pub label: String,
    pub value: String,
}

/// Each variable with a value that is written out, in itself or in an input.
pub fn find(document: &Node) -> Vec<PlainValue> {
    let mut found = Vec::new();
    Scope::unresolved(document).project().walk(&mut |place| {
        if place.kind.is::<EnvVar>() {
            found.extend(plain_value(&place.cast()));
        }
    });
    found
}

fn plain_value(var: &At<EnvVar>) -> Option<PlainValue> {
    let value = match var.value().sole_input() {
        Some(key) => {
            let given = var.project().inputs().get(key).given_values();
            given.iter().filter_map(|it| it.raw()).collect::<Vec<_>>().join(", ")
        }
        None => var.value().raw()?.to_owned(),
    };
    let label = format!("{} › {}", var.path.steps().get(1)?.key()?, var.name().raw()?);
    (!value.is_empty()).then(|| PlainValue { path: var.path.clone(), label, value })
}

/// The definition with a secret in the place of each of these variables' values.
pub fn mark_secret(document: &Node, vars: &[Path]) -> Node {
    let mut marked = document.clone();
    for path in vars {
        let edits = Scope::unresolved(&marked).project().descend(path).map(|var| move_to_secret(&var.cast()));
        marked.apply(&edits.unwrap_or_default());
    }
    marked
}
