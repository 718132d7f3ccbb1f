//! Secret values that a slip of the hand has put where no declaration covers them.

use super::is_credential_name;
use crate::document::{Edit, Node, Path};
use crate::schema::{At, Project, REST, parse_flag};
use crate::words::closest;

/// The keys under which secrets are kept.
pub(super) const HOMES: [&str; 3] = ["secret", "secrets", "azureFile"];
/// The keys beside a secret's value that hold no secret themselves.
const HARMLESS: [&str; 10] = [
    "name",
    "keyVaultUrl",
    "key_vault_secret_id",
    "identity",
    "secretRef",
    "path",
    "accountName",
    "shareName",
    "accessMode",
    "description",
];

pub(super) fn is_harmless_key(key: &str) -> bool {
    closest(key, HARMLESS).is_some()
}

pub(super) enum Slip {
    /// A misspelt `value`, say, or a map of secrets where a list belongs.
    Value(Path),
    /// Part of a value that YAML took for a key: what follows a comma, or a colon without its space.
    Key(Path),
    /// The value of a secret input, given for its `secret`.
    Flag(Path),
}

impl Slip {
    pub fn path(&self) -> &Path {
        let (Self::Value(path) | Self::Key(path) | Self::Flag(path)) = self;
        path
    }

    pub fn erasure(&self) -> Edit {
        match self {
            Self::Value(path) => Edit::Set(path.clone(), Node::text("")),
            Self::Key(path) => Edit::Remove(path.clone()),
            Self::Flag(path) => Edit::Set(path.clone(), Node::bare(true)),
        }
    }
}

/// Whether the key of the entry at `path` may be part of a secret, so that no message may quote it.
pub(crate) fn is_secret_key(path: &Path, value: &Node) -> bool {
    let mut keys = path.ancestors().filter_map(|path| path.last()?.key());
    let is_field =
        keys.next().is_some_and(|own| is_harmless_key(own) || closest(own, ["value", "accountKey"]).is_some());
    value.is_null() && !is_field && keys.any(|key| HOMES.contains(&key))
}

/// `known` are the secret values that stand in their proper places. A YAML anchor may hold one a second time.
pub(super) fn find(project: &At<Project>, known: &[&str]) -> Vec<Slip> {
    let document = project.scope.document;
    let is_undeclared = |path: &Path| !project.descend(path).is_some_and(|place| place.kind.is_scalar());
    let is_plain = |node: &Node| node.scalar().is_some_and(|text| !text.is_empty() && !text.starts_with("${{"));
    let mut slips = Vec::new();
    let mut note = |path: &Path, node: &Node| {
        let key = path.last().and_then(|step| step.key());
        if !is_undeclared(path) || key.is_some_and(|key| key != REST && is_harmless_key(key)) {
            return;
        }
        if is_plain(node) {
            slips.push(Slip::Value(path.clone()));
        } else if key.is_some() && is_secret_key(path, node) {
            slips.push(Slip::Key(path.clone()));
        }
    };
    walk_near_secrets(document, &Path::root(), &mut note);
    let mut flags = Vec::new();
    for input in project.inputs().values() {
        let is_misplaced = input.secret().raw().is_some_and(|flag| parse_flag(flag).is_none());
        if is_misplaced {
            flags.push(Slip::Flag(input.secret().path.clone()));
        }
        if let Some(node) = input.node.filter(|_| is_misplaced || input.secret().is_on()) {
            node.walk(&input.path, &mut note);
            for stage in project.stages().values() {
                let path = stage.path.key(input.key());
                document.at(&path).inspect(|value| note(&path, value));
            }
        }
    }
    // The declaration that said `secret: true` may have been renamed or deleted.
    for value in project.stages().values().iter().flat_map(|stage| stage.inputs().values()) {
        if !project.inputs().contains(value.key())
            && is_credential_name(value.key())
            && value.node.is_some_and(is_plain)
        {
            flags.push(Slip::Value(value.path.clone()));
        }
    }
    if !known.is_empty() {
        document.walk(&Path::root(), &mut |path, node| {
            if node.scalar().is_some_and(|text| known.contains(&text)) {
                note(path, node);
            }
        });
    }
    slips.extend(flags);
    slips
}

pub(super) fn walk_near_secrets(node: &Node, path: &Path, visit: &mut dyn FnMut(&Path, &Node)) {
    for (index, item) in node.items().iter().enumerate() {
        walk_near_secrets(item, &path.index(index), visit);
    }
    for (key, child) in node.entries() {
        if HOMES.iter().any(|word| key.eq_ignore_ascii_case(word)) {
            child.walk(&path.key(key.clone()), visit);
        } else if child.scalar().is_none() {
            walk_near_secrets(child, &path.key(key.clone()), visit);
        }
    }
}
