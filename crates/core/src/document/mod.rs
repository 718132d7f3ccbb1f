//! An ordered tree that can hold anything a person types, with the comments and positions of its file.
//!
//! It knows nothing of Azure. Scalars stay text until a declared field reads them, so `1.10`, `010` and `80a`
//! all survive as typed.

mod edit;
mod path;
mod read;
mod write;

use std::rc::Rc;

pub use edit::Edit;
pub use path::{Path, Step};
pub use read::{ReadError, read, read_all};
pub(crate) use write::{needs_escape, scalar};
pub use write::{quote_json, write};

/// How deep any input may nest.
pub const MAX_DEPTH: usize = 64;
/// How large any input may be, in bytes.
pub const MAX_BYTES: usize = 8 * 1024 * 1024;

/// Clones share their children, so keeping a copy for undo is cheap.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Value,
    pub origin: Option<Origin>,
    pub(crate) trivia: Option<Rc<Trivia>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    /// A number or boolean written without quotes, spelt as it was typed.
    Bare(Rc<str>),
    Text(Rc<str>),
    List(Rc<Vec<Node>>),
    Map(Rc<Vec<Entry>>),
}

pub type Entry = (Rc<str>, Node);

/// Where a node stands in its file. Lines and columns count from 1, in characters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub file: Rc<str>,
    pub line: u32,
    pub column: u32,
}

/// What a file holds besides its meaning.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trivia {
    /// Comment lines above the node. An empty string stands for a blank line.
    pub above: Vec<String>,
    pub beside: Option<String>,
    pub below: Vec<String>,
    pub inline: bool,
    /// For a node that no file holds: the field that brought it about.
    pub cause: Option<Path>,
}

/// Nodes are equal when they mean the same, wherever they came from.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        Self { value, origin: None, trivia: None }
    }
}

impl Node {
    pub fn text(text: impl AsRef<str>) -> Self {
        Value::Text(text.as_ref().into()).into()
    }

    pub fn bare(value: impl ToString) -> Self {
        Value::Bare(value.to_string().into()).into()
    }

    /// A scalar as YAML would read it without quotes.
    pub fn plain(text: &str) -> Self {
        if read::is_number_or_boolean(text) { Self::bare(text) } else { Self::text(text) }
    }

    pub fn list(items: impl IntoIterator<Item = Node>) -> Self {
        Value::List(Rc::new(items.into_iter().collect())).into()
    }

    pub fn map<K: AsRef<str>>(entries: impl IntoIterator<Item = (K, Node)>) -> Self {
        Value::Map(Rc::new(entries.into_iter().map(|(key, node)| (key.as_ref().into(), node)).collect())).into()
    }

    pub fn empty_map() -> Self {
        Value::Map(Rc::default()).into()
    }

    pub fn with_origin(mut self, origin: Option<Origin>) -> Self {
        self.origin = origin;
        self
    }

    /// Asks for the node to be written on one line, where it fits.
    pub fn inline(mut self) -> Self {
        self.trivia_mut().inline = true;
        self
    }

    pub(crate) fn is_inline(&self) -> bool {
        self.trivia.as_ref().is_some_and(|trivia| trivia.inline)
    }

    /// Those of the nodes below it stay.
    pub(crate) fn without_own_comments(&self) -> Self {
        let bare = Self::from(self.value.clone());
        if self.is_inline() { bare.inline() } else { bare }
    }

    /// Marks this node and all below it as following from the field at `cause`.
    pub(crate) fn caused_by(mut self, cause: &Path) -> Self {
        self.set_cause(cause);
        self.value = match &self.value {
            Value::List(items) => Node::list(items.iter().map(|item| item.clone().caused_by(cause))).value,
            Value::Map(entries) => Node::map(entries.iter().map(|(key, it)| (key, it.clone().caused_by(cause)))).value,
            scalar => scalar.clone(),
        };
        self
    }

    pub(crate) fn set_cause(&mut self, cause: &Path) {
        self.trivia_mut().cause = Some(cause.clone());
    }

    pub(crate) fn cause(&self) -> Option<&Path> {
        self.trivia.as_ref()?.cause.as_ref()
    }

    /// The cause of the node at `path`, or of the nearest node above it that has one.
    pub(crate) fn cause_near(&self, path: &Path) -> Option<&Path> {
        path.ancestors().find_map(|path| self.at(path)?.cause())
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn scalar(&self) -> Option<&str> {
        match &self.value {
            Value::Bare(text) | Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn entries(&self) -> &[Entry] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|(name, _)| **name == *key).map(|(_, node)| node)
    }

    fn child(&self, step: &Step) -> Option<&Node> {
        match step {
            Step::Index(index) => self.items().get(*index),
            step => self.get(step.key()?),
        }
    }

    pub fn at(&self, path: &Path) -> Option<&Node> {
        path.steps().into_iter().try_fold(self, Node::child)
    }

    /// The origin of the node at `path`, or of the nearest node above it that has one.
    pub fn origin_near(&self, path: &Path) -> Option<&Origin> {
        let mut node = self;
        let mut origin = self.origin.as_ref();
        for step in path.steps() {
            let Some(child) = node.child(step) else { break };
            node = child;
            origin = node.origin.as_ref().or(origin);
        }
        origin
    }

    /// Calls `visit` for this node and for every node below it.
    pub fn walk<'a>(&'a self, path: &Path, visit: &mut dyn FnMut(&Path, &'a Node)) {
        visit(path, self);
        for (index, item) in self.items().iter().enumerate() {
            item.walk(&path.index(index), visit);
        }
        for (key, node) in self.entries() {
            node.walk(&path.key(key.clone()), visit);
        }
    }

    fn trivia_mut(&mut self) -> &mut Trivia {
        Rc::make_mut(self.trivia.get_or_insert_default())
    }
}
