//! Turns the difference between two values into replacements in the text that holds the first.

use super::pairs::pairs;
use super::{Item, ItemForm, Layout, Outline, Replacement, TextEdit, replaced};
use crate::document::{self, Node, Value};

const MERGE_KEY: &str = "<<";

/// The text is laid out in a way in which the change cannot be made safely.
#[derive(Debug)]
pub struct Unpatchable;

pub struct Patch<'o> {
    pub(super) outline: &'o Outline,
    pub(super) replacements: Vec<Replacement>,
    /// The comments of what is removed go with it, and those of what is added come along.
    pub(super) moves_comments: bool,
    /// An alias that is to differ from its anchor is written out. Otherwise it is left to follow the anchor.
    spells_out_aliases: bool,
}

/// An entry or an item of a value.
pub(super) type Member<'n> = (Option<&'n str>, &'n Node);

pub(super) struct Addition<'n> {
    /// The position of the child that it follows.
    pub after: Option<usize>,
    pub part: Member<'n>,
}

/// `text`, which reads as `present`, changed so that it reads as `wanted`, with all else as it was typed.
pub fn rewritten(text: &str, present: &Node, wanted: &Node) -> Option<String> {
    /// Each round can change what further aliases stand for.
    const ROUNDS: usize = 5;
    let (mut text, mut present) = (text.to_owned(), present.clone());
    for round in 0..ROUNDS {
        if present == *wanted {
            return Some(text);
        }
        let outline = Outline::of_yaml("", &text)?;
        let mut patch = Patch { moves_comments: true, spells_out_aliases: round > 0, ..Patch::new(&outline) };
        patch.change(&outline.root, None, &present, wanted).ok()?;
        let edits: Vec<_> = patch.finish()?.iter().map(|it| outline.text.edit(it)).collect();
        text = TextEdit::apply_all(&text, &edits)?;
        present = document::read("", &text).ok()?;
    }
    None
}

fn parts(node: &Node) -> Vec<Member<'_>> {
    let items = node.items().iter().map(|item| (None, item));
    items.chain(node.entries().iter().map(|(key, child)| (Some(&**key), child))).collect()
}

fn is_same_kind(one: &Node, other: &Node) -> bool {
    (one.is_map(), one.is_list()) == (other.is_map(), other.is_list())
}

impl<'o> Patch<'o> {
    pub fn new(outline: &'o Outline) -> Self {
        Self { outline, replacements: Vec::new(), moves_comments: false, spells_out_aliases: false }
    }

    /// The replacements in order. None if two of them overlap.
    pub fn finish(mut self) -> Option<Vec<Replacement>> {
        crate::order::sort_by_key(&mut self.replacements, |(range, _)| (range.start, range.end));
        replaced(&self.outline.text.plain, &self.replacements).map(|_| self.replacements)
    }

    /// Makes `item`, which reads as `old`, read as `new`. What only the item holds stays.
    pub fn change(&mut self, item: &Item, parent: Option<&Item>, old: &Node, new: &Node) -> Result<(), Unpatchable> {
        match (item.form, &old.value, &new.value) {
            _ if old == new => Ok(()),
            (ItemForm::Computed, ..) => Err(Unpatchable),
            (ItemForm::Alias, ..) if !self.spells_out_aliases => Ok(()),
            (ItemForm::Map(_), Value::Map(_), Value::Map(_)) | (ItemForm::List(_), Value::List(_), Value::List(_)) => {
                self.change_children(item, parent, old, new)
            }
            _ => self.replace(item, parent, new),
        }
    }

    pub fn rename(&mut self, item: &Item, parent: &Item, name: &str) -> Result<(), Unpatchable> {
        let range = item.key.as_ref().filter(|_| !item.is_block()).ok_or(Unpatchable)?.range.clone();
        let spelt = (self.outline.notation.key)(name, parent.form != ItemForm::Map(Layout::Indented));
        self.replacements.push((range.clone(), self.quoted_like(&range, name).unwrap_or(spelt)));
        Ok(())
    }

    /// Adds an entry, or without a key an item, after all others.
    pub fn append(
        &mut self,
        item: &Item,
        parent: Option<&Item>,
        key: Option<&str>,
        node: &Node,
    ) -> Result<(), Unpatchable> {
        let addition = Addition { after: item.children.len().checked_sub(1), part: (key, node) };
        self.rearrange(item, parent, &vec![true; item.children.len()], &[addition])
    }

    pub fn remove(&mut self, child: &Item, item: &Item, parent: Option<&Item>) -> Result<(), Unpatchable> {
        let is_kept: Vec<_> = item.children.iter().map(|other| other.start != child.start).collect();
        self.rearrange(item, parent, &is_kept, &[])
    }

    fn change_children(
        &mut self,
        item: &Item,
        parent: Option<&Item>,
        old: &Node,
        new: &Node,
    ) -> Result<(), Unpatchable> {
        let (before, after) = (parts(old), parts(new));
        let is_same = |a: usize, b: usize| {
            before[a].0 == after[b].0 && (old.is_map() && !item.is_block() || before[a].1 == after[b].1)
        };
        let is_alike = |a: usize, b: usize| match (before[a].0, after[b].0) {
            (Some(key), Some(other)) if item.is_block() && (key == other || before[a].1.is_block()) => key == other,
            // One key has taken the place of another.
            (Some(key), Some(other)) => {
                is_same_kind(before[a].1, after[b].1) && new.get(key).is_none() && old.get(other).is_none()
            }
            _ => is_same_kind(before[a].1, after[b].1),
        };
        let is_merged = item.child(MERGE_KEY).is_some();
        let mut is_kept = vec![true; item.children.len()];
        let mut additions: Vec<Addition> = Vec::new();
        let (mut previous, mut settled) = (None, 0);
        let start = self.replacements.len();
        for (from, to) in pairs(before.len(), after.len(), &is_same, &is_alike) {
            let position = from.and_then(|from| position_of(item, &before, from));
            match (from.map(|at| before[at]), to.map(|at| after[at]), position) {
                (Some(was), Some(now), Some(position)) => {
                    let child = &item.children[position];
                    if was.0 != now.0 {
                        self.rename(child, item, now.0.ok_or(Unpatchable)?)?;
                    }
                    self.change(child, Some(item), was.1, now.1)?;
                    (previous, settled) = (Some(position), additions.len());
                }
                (Some(_), None, Some(position)) => is_kept[position] = false,
                (None, Some(part), _) => additions.push(Addition { after: previous, part }),
                (was, now, None) if was == now || is_merged && !self.spells_out_aliases => {}
                (Some(_), _, None) if is_merged => {
                    self.replacements.truncate(start);
                    return self.replace(item, parent, new);
                }
                // The old value was a default that the text does not spell out.
                (Some(was), Some(part), None) if was.1.scalar().is_some() && item.is_map() => {
                    additions.push(Addition { after: previous, part });
                }
                _ => return Err(Unpatchable),
            }
        }
        // What comes last in the value comes last in the text, whose order may be another.
        for addition in &mut additions[settled..] {
            addition.after = is_kept.iter().rposition(|it| *it);
        }
        self.rearrange(item, parent, &is_kept, &additions)
    }
}

/// The position among the item's children of the part at `at`. None if their numbers differ.
fn position_of(item: &Item, parts: &[Member], at: usize) -> Option<usize> {
    let Some(key) = parts[at].0 else { return (item.children.len() == parts.len()).then_some(at) };
    if !item.is_block() {
        if item.children.get(at).and_then(Item::name) == Some(key) {
            return Some(at);
        }
        let find = |is_it: &dyn Fn(&str) -> bool| item.children.iter().position(|it| it.name().is_some_and(is_it));
        return find(&|name| name == key).or_else(|| find(&|name| name.eq_ignore_ascii_case(key)));
    }
    let namesakes: Vec<_> = (0..item.children.len()).filter(|it| item.children[*it].name() == Some(key)).collect();
    let count = |parts: &[Member]| parts.iter().filter(|(other, _)| *other == Some(key)).count();
    (namesakes.len() == count(parts)).then(|| namesakes[count(&parts[..at])])
}
