//! The keys that resources had before, as `movedFrom` tells them.

use crate::document::{Edit, Node, Path};
use crate::inputs::Scope;
use crate::names::rename_key;
use crate::reference::is_key;
use crate::resources::Owner;
use crate::schema::{At, MOVED_FROM, Place, Project, Text};

/// Each earlier key costs one more lowering.
pub const MAX_EARLIER_KEYS: usize = 8;

impl<'a> At<'a, Project> {
    /// Each `movedFrom` that is set, with the resource that has it.
    pub(crate) fn moves(&self) -> Vec<(Owner<'a>, At<'a, Text>)> {
        let field_of = |owner: Owner<'a>| Some((owner, self.place_of(owner).field_at(MOVED_FROM.key)?.cast::<Text>()));
        self.owners().into_iter().filter_map(field_of).filter(|(_, field)| field.is_set()).collect()
    }
}

/// The keys in a `movedFrom`, oldest first.
pub fn earlier_keys<'a>(moved_from: &Place<'a>) -> Vec<&'a str> {
    match moved_from.raw() {
        Some(text) if !text.trim().is_empty() => text.split(',').map(str::trim).collect(),
        _ => Vec::new(),
    }
}

/// The definition as it may have been when it was last deployed. The last has the oldest keys.
pub fn earlier_documents(document: &Node) -> Vec<Node> {
    let scope = Scope::unresolved(document);
    let moves = scope.project().moves();
    let entry = |(owner, field): &(Owner, At<'_, Text>)| -> (Path, Vec<String>) {
        (owner.path(), earlier_keys(field).into_iter().filter(|key| is_key(key)).map(String::from).collect())
    };
    let (workloads, identities): (Vec<_>, Vec<_>) = moves.iter().partition(|(owner, _)| owner.kind().is_workload());
    let mut documents = Vec::new();
    // The address of a grant holds the keys of both, which may have been renamed at different times.
    if !workloads.is_empty() && !identities.is_empty() {
        for half in [workloads, identities] {
            documents.extend(rounds_back(document, half.into_iter().map(entry).collect()).into_iter().take(1));
        }
    }
    documents.extend(rounds_back(document, moves.iter().map(entry).collect()));
    documents
}

/// The definition before each round of renames, the latest first.
fn rounds_back(document: &Node, mut entries: Vec<(Path, Vec<String>)>) -> Vec<Node> {
    let mut documents: Vec<Node> = Vec::new();
    while documents.len() < MAX_EARLIER_KEYS && entries.iter().any(|(_, keys)| !keys.is_empty()) {
        let mut earlier = documents.last().unwrap_or(document).clone();
        for (path, keys) in &mut entries {
            let (Some(key), Some(section)) = (keys.pop(), path.parent()) else { continue };
            let edits = rename_key(&earlier, path, &key);
            if !edits.is_empty() {
                earlier.apply(&edits);
                *path = section.key(key);
            }
        }
        documents.push(earlier);
    }
    documents
}

/// The edit that brings a resource's `movedFrom` up to date before it takes the key `new`.
pub fn note_rename(entry: &Place, new: &str, was_deployed: bool) -> Option<Edit> {
    let field = entry.field_at(MOVED_FROM.key)?;
    let mut keys = earlier_keys(&field);
    if was_deployed {
        keys.push(entry.key());
    }
    keys.retain(|key| *key != new && is_key(key));
    let latest = &keys[keys.len().saturating_sub(MAX_EARLIER_KEYS)..];
    Some(if latest.is_empty() { field.remove() } else { field.replace(Node::text(latest.join(", "))) })
}

/// Whether an entry of the map has this key, or had it.
pub fn is_or_was_key(map: &Node, key: &str) -> bool {
    let had_it = |entry: &Node| {
        let moved_from = entry.get(MOVED_FROM.key).and_then(Node::scalar);
        moved_from.is_some_and(|keys| keys.split(',').any(|earlier| earlier.trim() == key))
    };
    map.entries().iter().any(|(own, entry)| **own == *key || had_it(entry))
}

/// The key under which a resource was first deployed.
pub fn first_key<'p>(entry: &'p Place) -> &'p str {
    let earlier = entry.field_at(MOVED_FROM.key).map_or(Vec::new(), |field| earlier_keys(&field));
    earlier.first().copied().unwrap_or(entry.key())
}
