//! Where each key and value stands in a file, and how to change some of them while every other byte stays.
//!
//! An outline has the same form for YAML, JSON, Terraform and Bicep, and knows nothing of what a file means. It is
//! made only for a file that has a finding or is edited, so a node needs only a line and a column.

mod layout;
mod notation;
mod pairs;
mod patch;
mod text;
mod yaml;

use std::ops::Range;

pub use notation::Notation;
pub use patch::{Patch, Unpatchable, rewritten};
pub use text::{Position, Replacement, Text, TextEdit, TextRange, replaced};

use crate::finding::{Provenance, Span};

pub struct Outline {
    pub text: Text,
    pub root: Item,
    pub notation: &'static Notation,
}

/// An entry of a map, an item of a list, or a block. Its offsets are those of [`Text::plain`].
#[derive(Clone, Debug, Default)]
pub struct Item {
    /// Where its key or its dash is, or else its value.
    pub start: usize,
    pub key: Option<Key>,
    pub value: Range<usize>,
    pub form: ItemForm,
    /// An alias elsewhere may stand for it.
    pub is_anchored: bool,
    pub children: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Key {
    pub name: String,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ItemForm {
    #[default]
    Scalar,
    Map(Layout),
    List(Layout),
    Alias,
    /// An expression. Its children are the maps and lists inside it.
    Computed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// As in YAML.
    Indented,
    Bracketed,
    /// The body of a Terraform block, in which a key can stand for several blocks.
    Body,
}

impl Item {
    pub fn name(&self) -> Option<&str> {
        self.key.as_ref().map(|key| key.name.as_str())
    }

    pub fn child(&self, name: &str) -> Option<&Item> {
        self.children.iter().find(|child| child.name().is_some_and(|own| own.eq_ignore_ascii_case(name)))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.form, ItemForm::Map(_))
    }

    pub fn is_block(&self) -> bool {
        self.form == ItemForm::Map(Layout::Body)
    }

    pub fn starts_at(&self, offset: usize) -> bool {
        self.start == offset || self.value.start == offset
    }
}

impl Outline {
    /// The root, and each item below it that holds `offset`, from the outside in.
    pub fn items_around(&self, offset: usize) -> Vec<&Item> {
        let mut items = vec![&self.root];
        loop {
            let children = &items[items.len() - 1].children;
            let begun = children.partition_point(|child| child.start <= offset);
            match children[..begun].last().filter(|child| offset <= child.value.end) {
                Some(child) => items.push(child),
                None => return items,
            }
        }
    }

    /// The same, down to the item that starts at `offset`. A map in YAML starts where its first entry does.
    pub fn way_to(&self, offset: usize, prefers_map: bool) -> Option<Vec<&Item>> {
        let mut items = self.items_around(offset);
        let innermost = items.iter().rposition(|item| item.starts_at(offset))?;
        let outermost_map = items.iter().position(|item| item.is_map() && item.starts_at(offset));
        // An entry whose own value is a map is that map, though it be the first of another.
        let is_settled = !prefers_map || items[innermost].is_map();
        items.truncate(1 + if is_settled { innermost } else { outermost_map.unwrap_or(innermost) });
        Some(items)
    }

    /// Whether what stands at `offset` is part of a key or a text, and so starts no comment.
    pub fn is_in_text(&self, offset: usize) -> bool {
        let Some(item) = self.items_around(offset).pop() else { return false };
        let value = &self.text.plain[item.value.clone()];
        let is_block_header = value.starts_with(['|', '>']) && offset < self.text.end_of_line(item.value.start);
        let is_text = item.form == ItemForm::Scalar && !is_block_header
            || item.form == ItemForm::Computed && value.starts_with(['"', '\'', '<']);
        is_text && item.value.contains(&offset) || item.key.as_ref().is_some_and(|key| key.range.contains(&offset))
    }

    /// Whether a comment that is replaced comes back in none of the new texts.
    pub fn loses_comment(&self, replacements: &[Replacement]) -> bool {
        let is_lost = |offset: usize| {
            let comment = self.text.after(offset);
            layout::is_comment(comment)
                && !self.is_in_text(offset)
                && !replacements.iter().any(|(_, new)| new.contains(comment.trim_end()))
        };
        let mut ranges = replacements.iter().map(|(range, _)| range.clone());
        ranges.any(|range| {
            self.text.plain[range.clone()].match_indices(['#', '/']).any(|(at, _)| is_lost(range.start + at))
        })
    }

    /// The span of the last item of `way`.
    pub fn span(&self, way: &[&Item]) -> Span {
        let item = way[way.len() - 1];
        let is_aliased = |item: &&Item| item.is_anchored || item.form == ItemForm::Alias;
        let kind = if item.form == ItemForm::Computed {
            Provenance::Computed
        } else if way.iter().any(is_aliased) {
            Provenance::Shared
        } else {
            Provenance::Literal
        };
        let key = item.key.as_ref().filter(|key| !key.range.is_empty()).map(|key| self.text.range(&key.range));
        let steps: Vec<_> = way[1..].iter().filter_map(|item| self.label(item)).collect();
        Span { key, value: self.text.range(&item.value), kind, address: steps.join(" > ") }
    }

    /// What tells an item from its siblings, wherever it stands among them.
    fn label(&self, item: &Item) -> Option<String> {
        let is_one_of_many = item.key.is_none() || item.is_block() && item.name().is_some_and(|it| !it.contains(' '));
        let own_name =
            item.child("name").or(item.child("type")).filter(|it| is_one_of_many && it.form == ItemForm::Scalar);
        let own_name = own_name.map(|name| self.text.plain[name.value.clone()].trim_matches(['"', '\'']));
        // Someone may have typed a secret's value after its name.
        let own_name = own_name.and_then(|name| name.split(['=', ':']).next());
        let words: Vec<_> = item.name().into_iter().chain(own_name).collect();
        (!words.is_empty()).then(|| words.join(" "))
    }
}
