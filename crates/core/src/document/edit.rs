//! The one way in which a document changes. Typing, fixes, templates and imports are all lists of edits.

use std::rc::Rc;

use super::{Node, Path, Step, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Creates what is missing on the way, and keeps the comments of the node that it replaces.
    Set(Path, Node),
    Remove(Path),
    /// Appends to the list at the path, creating it if need be.
    Push(Path, Node),
    /// Moves a list item or a map entry to this position among its siblings.
    Move(Path, usize),
    /// Changes the key of a map entry where it stands. Does nothing if the key is taken.
    RenameKey(Path, String),
}

impl Edit {
    pub fn path(&self) -> &Path {
        let (Self::Set(path, _)
        | Self::Remove(path)
        | Self::Push(path, _)
        | Self::Move(path, _)
        | Self::RenameKey(path, _)) = self;
        path
    }
}

impl Node {
    pub fn apply(&mut self, edits: &[Edit]) {
        for edit in edits {
            self.apply_one(edit);
        }
    }

    fn apply_one(&mut self, edit: &Edit) {
        match edit {
            Edit::Set(path, node) => {
                let slot = self.make(path);
                slot.value = node.value.clone();
                slot.trivia = slot.trivia.take().or_else(|| node.trivia.clone());
                slot.origin = node.origin.clone().or(slot.origin.take());
            }
            Edit::Push(path, node) => self.make(path).items_mut().push(node.clone()),
            Edit::Remove(path) => match self.siblings(path) {
                Some((Value::List(items), position)) => {
                    Rc::make_mut(items).remove(position);
                }
                Some((Value::Map(entries), position)) => {
                    Rc::make_mut(entries).remove(position);
                }
                _ => {}
            },
            Edit::Move(path, to) => match self.siblings(path) {
                Some((Value::List(items), from)) => shift(Rc::make_mut(items), from, *to),
                Some((Value::Map(entries), from)) => shift(Rc::make_mut(entries), from, *to),
                _ => {}
            },
            Edit::RenameKey(path, key) => {
                if let Some((Value::Map(entries), position)) = self.siblings(path)
                    && entries.iter().all(|(taken, _)| **taken != **key)
                {
                    Rc::make_mut(entries)[position].0 = key.as_str().into();
                }
            }
        }
    }

    /// The collection that holds the node at `path`, and the node's position in it.
    fn siblings(&mut self, path: &Path) -> Option<(&mut Value, usize)> {
        self.at(path)?;
        let parent = self.make(path.parent()?);
        let step = path.last()?;
        let position =
            step.index().or_else(|| parent.entries().iter().position(|(key, _)| Some(&**key) == step.key()))?;
        Some((&mut parent.value, position))
    }

    fn make(&mut self, path: &Path) -> &mut Node {
        path.steps().into_iter().fold(self, |node, step| match step {
            Step::Index(index) => {
                let items = node.items_mut();
                if *index >= items.len() {
                    items.push(Node::default());
                }
                let last = items.len() - 1;
                &mut items[last.min(*index)]
            }
            step => node.entry(step.key().unwrap_or_default()),
        })
    }

    /// The entry for `key`, added if it is missing. A node that is no map becomes one.
    pub fn entry(&mut self, key: &str) -> &mut Node {
        if !self.is_map() {
            self.value = Value::Map(Rc::default());
        }
        let Value::Map(entries) = &mut self.value else { unreachable!("the node was just made a map") };
        let entries = Rc::make_mut(entries);
        let position = entries.iter().position(|(name, _)| **name == *key).unwrap_or_else(|| {
            entries.push((key.into(), Node::default()));
            entries.len() - 1
        });
        &mut entries[position].1
    }

    /// The items of this node. A node that is no list becomes one.
    pub fn items_mut(&mut self) -> &mut Vec<Node> {
        if !self.is_list() {
            self.value = Value::List(Rc::default());
        }
        let Value::List(items) = &mut self.value else { unreachable!("the node was just made a list") };
        Rc::make_mut(items)
    }
}

fn shift<T>(items: &mut Vec<T>, from: usize, to: usize) {
    let item = items.remove(from);
    items.insert(to.min(items.len()), item);
}
