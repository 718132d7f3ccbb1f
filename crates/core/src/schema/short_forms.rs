//! Values that stand for a whole object or list, as `db: write` does for `db: { access: [write] }`.

use super::{Field, Kind, Place};
use crate::document::{Edit, Node, Path};
use crate::inputs::Scope;

impl<'a> Place<'a> {
    /// The field that this object is, where it is written without keys.
    pub(super) fn short_field(&self) -> Option<&'static Field> {
        self.kind.shape()?.short_field().filter(|_| self.node.is_some_and(|node| !node.is_map()))
    }

    fn is_list_of_one(&self) -> bool {
        self.field.takes_one && matches!(self.kind, Kind::List(_)) && self.raw().is_some()
    }

    pub fn is_short(&self) -> bool {
        self.is_list_of_one() || self.short_field().is_some()
    }

    pub(super) fn item_nodes(&self) -> &'a [Node] {
        match self.node {
            Some(node) if self.is_list_of_one() => std::slice::from_ref(node),
            Some(node) => node.items(),
            None => &[],
        }
    }

    /// Where the file has this value, so that an edit keeps its short form.
    pub(super) fn written_path(&self) -> Path {
        let stands_for_parent = self.node.zip(self.parent).is_some_and(|(own, parent)| std::ptr::eq(own, parent));
        let is_written = |path: &&Path| !stands_for_parent || self.scope.document.at(path).is_some();
        self.path.ancestors().find(is_written).unwrap_or(&self.path).clone()
    }
}

/// The edits that write out each short form that `edit` reaches into. Without them, it would overwrite the value.
pub fn spell_out(document: &Node, edit: &Edit) -> Vec<Edit> {
    let scope = Scope::unresolved(document);
    let holders = edit.path().ancestors().skip(if matches!(edit, Edit::Push(..)) { 0 } else { 1 });
    let mut edits = Vec::new();
    for place in holders.filter_map(|path| scope.project().descend(path)).filter(|place| place.is_short()) {
        let value = Node::from(place.node.map(|node| node.value.clone()).unwrap_or_default()).inline();
        let whole = match place.short_field() {
            Some(field) => Node::map([(field.key, value)]),
            None => Node::list([value]),
        };
        edits.insert(0, Edit::Set(place.path.clone(), whole.inline()));
    }
    edits
}
