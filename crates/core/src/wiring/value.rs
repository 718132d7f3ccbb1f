//! Values that may be partly known. A part that only a deployment can fill stands in the text as a numbered hole.

use std::rc::Rc;

use super::{Id, Wiring};
use crate::document::{Node, Origin, Path};
use crate::schema::{REST, parse_flag};

// Characters for private use, which `literal` keeps out of users' text.
const OPEN: char = '\u{e000}';
const CLOSE: char = '\u{e001}';

#[derive(Debug, Default)]
pub struct Hole {
    /// The expression, for messages.
    pub shown: String,
    pub reads: Vec<AttributeRead>,
    /// It is exactly what its one read names.
    pub is_attribute: bool,
    /// Whoever deploys gives it, so it can be nothing that this deployment creates.
    pub is_input: bool,
    /// It is an input that is empty unless someone gives it.
    pub is_empty_by_default: bool,
    pub samples: Option<Samples>,
}

/// An attribute of a resource that goes into a value.
#[derive(Clone, Debug, PartialEq)]
pub struct AttributeRead {
    pub resource: Id,
    /// Its path, in lower case and without underscores, so that ARM and azurerm mostly agree.
    pub attribute: Rc<str>,
    pub is_key: bool,
    /// It stands in one branch of a condition whose value is not known.
    pub is_optional: bool,
}

impl AttributeRead {
    pub fn new(resource: Id, attribute: &str, is_key: bool) -> Self {
        Self { resource, attribute: attribute.replace('_', "").to_lowercase().into(), is_key, is_optional: false }
    }

    /// Whether the last step of its path is `name`.
    pub fn is(&self, name: &str) -> bool {
        self.attribute.rsplit('.').next() == Some(name)
    }
}

/// Two texts that a generated value can turn out to be, such as the thirteen characters of `uniqueString`.
#[derive(Clone, Debug, PartialEq)]
pub struct Samples {
    /// The one that a name is most likely to allow.
    pub mild: String,
    pub harsh: String,
}

/// Users' text, made fit to stand beside holes.
pub fn literal(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.replace([OPEN, CLOSE], "\u{fffd}") }
}

impl Wiring {
    /// The text that stands for an unknown value. Two with one key are the same value.
    pub fn hole(&mut self, key: String, describe: impl FnOnce() -> Hole) -> String {
        let number = *self.hole_by_key.entry(key).or_insert_with(|| {
            self.holes.push(describe());
            self.holes.len() - 1
        });
        format!("{OPEN}{number}{CLOSE}")
    }

    pub(crate) fn value<'w>(&'w self, node: &'w Node) -> WiredValue<'w> {
        WiredValue { wiring: self, node: Some(node), origin: node.origin.as_ref(), field: node.cause() }
    }

    pub(crate) fn body(&self, id: Id) -> WiredValue<'_> {
        self.value(&self.resources[id].body)
    }

    pub(crate) fn name(&self, id: Id) -> WiredValue<'_> {
        self.body(id).step(Some(&self.resources[id].name))
    }

    pub(crate) fn holder(&self, id: Id) -> WiredValue<'_> {
        self.body(id).step(Some(&self.resources[id].holder))
    }

    /// The literal parts of some text, each with the hole that follows it.
    pub(crate) fn parts<'t>(&self, text: &'t str) -> Vec<(&'t str, Option<&Hole>)> {
        let part = |part: &'t str| match part.split_once(OPEN) {
            Some((before, number)) => (before, number.parse().ok().and_then(|number: usize| self.holes.get(number))),
            None => (part, None),
        };
        text.split(CLOSE).map(part).collect()
    }
}

pub(crate) fn is_known(text: &str) -> bool {
    text.is_ascii() || !text.contains(OPEN)
}

/// A place in a body. It may be absent, and then still knows the nearest place that is there.
#[derive(Clone, Copy)]
pub(crate) struct WiredValue<'w> {
    wiring: &'w Wiring,
    node: Option<&'w Node>,
    pub origin: Option<&'w Origin>,
    /// The field of the definition from which it comes.
    pub field: Option<&'w Path>,
}

impl<'w> WiredValue<'w> {
    fn step(self, node: Option<&'w Node>) -> Self {
        let origin = node.and_then(|node| node.origin.as_ref()).or(self.origin);
        Self { node, origin, field: node.and_then(Node::cause).or(self.field), ..self }
    }

    /// The value at a dotted path. Inside an unknown value, it is that value.
    pub fn get(self, path: &str) -> Self {
        path.split('.').fold(self, Self::member)
    }

    pub fn member(self, key: &str) -> Self {
        let Some(node) = self.node else { return self };
        if node.scalar().is_some_and(|text| !is_known(text)) {
            return self;
        }
        // azurerm's single blocks are lists of one.
        if let [block] = node.items() {
            return self.step(Some(block)).member(key);
        }
        let entry = node.entries().iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        self.step(entry.map(|(_, node)| node).or(node.get(REST)))
    }

    /// The first of some spellings that is there.
    pub fn any(self, paths: &[&str]) -> Self {
        let found = paths.iter().map(|path| self.get(path)).find(|value| !value.is_absent());
        found.unwrap_or(self.step(None))
    }

    /// The items of a list, as far as they are known.
    pub fn items(self) -> Vec<Self> {
        let items = self.node.map_or(&[][..], Node::items).iter();
        items.filter(|item| !is_rest(item)).map(|item| self.step(Some(item))).collect()
    }

    pub fn entries(self) -> Vec<(&'w str, Self)> {
        let entries = self.node.map_or(&[][..], Node::entries).iter();
        entries.filter(|(key, _)| &**key != REST).map(|(key, node)| (&**key, self.step(Some(node)))).collect()
    }

    /// Whether a list or map has no more than can be seen of it.
    pub fn is_complete(self) -> bool {
        let is_unknown = |node: &Node| node.scalar().is_some_and(|text| !is_known(text));
        self.node.is_none_or(|node| !is_unknown(node) && node.get(REST).is_none() && !node.items().iter().any(is_rest))
    }

    /// Whether it is certainly left out or empty.
    pub fn is_absent(self) -> bool {
        let is_empty = |node: &Node| node.scalar().is_none_or(str::is_empty);
        self.node.is_none_or(|node| is_empty(node) && node.items().is_empty() && node.entries().is_empty())
    }

    /// Whether it is certainly not empty.
    pub fn is_given(self) -> bool {
        let is_something = |(text, hole): &(&str, Option<&Hole>)| {
            !text.is_empty() || hole.is_some_and(|hole| hole.is_attribute || hole.samples.is_some())
        };
        self.parts().iter().any(is_something)
    }

    /// A scalar with its holes, or nothing. Equal outlines are equal values.
    pub fn outline(self) -> &'w str {
        self.node.and_then(Node::scalar).unwrap_or("")
    }

    pub fn parts(self) -> Vec<(&'w str, Option<&'w Hole>)> {
        self.wiring.parts(self.outline())
    }

    /// A scalar that is known whole.
    pub fn text(self) -> Option<&'w str> {
        self.node?.scalar().filter(|text| is_known(text))
    }

    pub fn is(self, text: &str) -> bool {
        self.outline().eq_ignore_ascii_case(text)
    }

    pub fn is_on(self) -> bool {
        self.text().and_then(parse_flag) == Some(true)
    }

    pub fn is_off(self) -> bool {
        self.text().and_then(parse_flag) == Some(false)
    }

    pub fn port(self) -> Option<u16> {
        self.text()?.parse().ok().filter(|port| *port > 0)
    }

    /// The hole that makes up all of it.
    pub fn hole(self) -> Option<&'w Hole> {
        if let [("", hole), ("", None)] = self.parts()[..] { hole } else { None }
    }

    /// The attribute that makes up all of it.
    pub fn attribute(self) -> Option<&'w AttributeRead> {
        self.hole().filter(|hole| hole.is_attribute)?.reads.first()
    }

    /// Every scalar at or below it.
    pub fn scalars(self) -> Vec<Self> {
        let mut scalars = Vec::new();
        let mut open = vec![self];
        while let Some(value) = open.pop() {
            let Some(node) = value.node else { continue };
            if node.scalar().is_some() {
                scalars.push(value);
            }
            let children = node.items().iter().chain(node.entries().iter().map(|(_, child)| child));
            open.extend(children.rev().map(|child| value.step(Some(child))));
        }
        scalars
    }

    /// All that goes into it.
    pub fn reads(self) -> Vec<&'w AttributeRead> {
        let unknown = self.scalars().into_iter().filter(|scalar| !is_known(scalar.outline()));
        let holes = unknown.flat_map(Self::parts).filter_map(|(_, hole)| hole);
        holes.flat_map(|hole| &hole.reads).collect()
    }

    /// The text for a message, with each hole as its expression.
    pub fn shown(self) -> String {
        let part = |(text, hole): (&str, Option<&Hole>)| match hole {
            Some(hole) => format!("{text}${{{}}}", hole.shown),
            None => text.to_owned(),
        };
        self.parts().into_iter().map(part).collect()
    }
}

fn is_rest(node: &Node) -> bool {
    matches!(node.entries(), [(key, _)] if &**key == REST)
}
