//! Guesses at the text edits that do in Terraform, Bicep or a template what a fix does in a definition.

use std::rc::Rc;

use stowplan_core::Dependency;
use stowplan_core::document::{Edit, Node, Origin, Path};
use stowplan_core::inputs::Scope;
use stowplan_core::outline::{Item, ItemForm, Outline, Patch, Replacement, replaced};
use stowplan_core::render::azurerm_tree;

use super::alignment;
use crate::outlines::{Outlines, is_in_named_value, way_to};

pub type Guess = (Rc<Outline>, Vec<Replacement>);

/// azurerm reshapes a probe or a scale rule together with the object that holds it, which lies this far above a value.
const MAX_LEVELS: usize = 4;
/// `bicep format` breaks a list or an object that is wider.
const BICEP_WIDTH: usize = 120;

/// The narrowest comes first.
pub fn guesses(outlines: &Outlines, document: &Node, edits: &[Edit]) -> Vec<Guess> {
    let mut mended = document.clone();
    mended.apply(edits);
    let by_objects = (0..MAX_LEVELS).map(|level| in_objects(outlines, document, &mended, edits, level));
    let mut guesses: Vec<Guess> = Vec::new();
    for guess in [in_place(outlines, document, edits)].into_iter().chain(by_objects).flatten() {
        if guesses.iter().all(|(_, known)| *known != guess.1) {
            guesses.push(guess);
        }
    }
    guesses
}

/// The item at `origin` and its parent, if it is in this file and is the resource's own.
fn own_way<'o>(outline: &'o Outline, origin: &Origin, prefers_map: bool) -> Option<Vec<&'o Item>> {
    let way = way_to(outline, origin, prefers_map).filter(|_| *origin.file == outline.text.file)?;
    (!is_in_named_value(outline, &way)).then_some(way)
}

fn ancestor<'o>(way: &[&'o Item], generations: usize) -> Option<&'o Item> {
    way.iter().rev().nth(generations).copied()
}

/// Changes each value where it stands, whatever the language calls it.
fn in_place(outlines: &Outlines, document: &Node, edits: &[Edit]) -> Option<Guess> {
    let outline = outlines.of(&document.at(edits.first()?.path())?.origin.as_ref()?.file)?;
    let mut patch = Patch::new(&outline);
    for edit in edits {
        let Some(old) = document.at(edit.path()) else {
            if matches!(edit, Edit::Remove(_)) {
                continue;
            }
            return None;
        };
        let way = own_way(&outline, old.origin.as_ref()?, old.is_map())?;
        let (item, parent) = (ancestor(&way, 0)?, ancestor(&way, 1)?);
        match edit {
            Edit::Set(_, new) if new.scalar().is_some() && item.form == ItemForm::Scalar => {
                patch.change(item, Some(parent), old, new).ok()?;
            }
            Edit::Remove(_) => patch.remove(item, parent, ancestor(&way, 2)).ok()?,
            Edit::RenameKey(_, key) => patch.rename(item, parent, key).ok()?,
            Edit::Set(..) | Edit::Push(..) | Edit::Move(..) => return None,
        }
    }
    formatted(outline.clone(), patch.finish()?)
}

/// Spells an object around each edit before and after, and makes the difference in its text.
fn in_objects(outlines: &Outlines, document: &Node, mended: &Node, edits: &[Edit], level: usize) -> Option<Guess> {
    let scope = Scope::unresolved(document);
    let kind_at = |path: &Path| Some(scope.project().descend(path)?.kind);
    let is_object = |path: &&Path| {
        document.at(path).is_some_and(|node| node.is_map() && node.origin.is_some())
            && kind_at(path).is_some_and(|kind| kind.shape().is_some())
    };
    let mut objects: Vec<&Path> = Vec::new();
    for edit in edits {
        let object = edit.path().ancestors().skip(1).filter(is_object).take(level + 1).last()?;
        if !objects.iter().any(|known| object.starts_with(known)) {
            objects.retain(|known| !known.starts_with(object));
            objects.push(object);
        }
    }
    let outline = outlines.of(&document.origin_near(objects.first()?)?.file)?;
    let mut patch = Patch::new(&outline);
    for path in objects {
        let (old, new) = (document.at(path)?, mended.at(path)?);
        let mut way = own_way(&outline, old.origin.as_ref()?, true)?;
        enter_settings(&mut way, old);
        let (item, parent) = (ancestor(&way, 0)?, ancestor(&way, 1));
        if item.is_block() {
            let kind = kind_at(path)?;
            patch.change(item, parent, &azurerm_tree(kind, old), &azurerm_tree(kind, new)).ok()?;
        } else {
            patch.change(item, parent, old, new).ok()?;
        }
    }
    formatted(outline.clone(), patch.finish()?)
}

/// Goes on through what a language puts around the settings of an object.
fn enter_settings(way: &mut Vec<&Item>, object: &Node) {
    for key in ["content", "body", "properties"].into_iter().filter(|key| object.get(key).is_none()) {
        let Some(inner) = ancestor(way, 0).and_then(|item| item.child(key)) else { continue };
        way.push(inner);
        // Before azapi 2, a body was the argument of `jsonencode`.
        if let (ItemForm::Computed, [only]) = (inner.form, &inner.children[..]) {
            way.push(only);
        }
    }
}

/// The edit that adds to the `depends_on` or `dependsOn` of one declaration.
pub fn order(outlines: &Outlines, dependencies: &[Dependency]) -> Option<Guess> {
    let later = &dependencies.first()?.later;
    let outline = outlines.of(&later.file)?;
    let way = own_way(&outline, later, true)?;
    let declaration = ancestor(&way, 0)?;
    let own = dependencies.iter().filter(|dependency| dependency.later == *later);
    let names = own.map(|dependency| name_of(&outline, dependency)).collect::<Option<Vec<_>>>()?;
    let key = if declaration.is_block() { "depends_on" } else { "dependsOn" };
    let mut patch = Patch::new(&outline);
    match declaration.child(key) {
        Some(list) => {
            let old = vec![Node::default(); list.children.len()];
            patch.change(list, Some(declaration), &Node::list(old.clone()), &Node::list([old, names].concat())).ok()?;
        }
        None => patch.append(declaration, ancestor(&way, 1), Some(key), &Node::list(names)).ok()?,
    }
    formatted(outline.clone(), patch.finish()?)
}

/// A template without symbols knows a resource by the name of its loop, or by its own name.
fn name_of(outline: &Outline, dependency: &Dependency) -> Option<Node> {
    let is_template = outline.text.file.to_lowercase().contains(".json");
    if let Some(symbol) = &dependency.symbol {
        return Some(if is_template { Node::text(symbol) } else { Node::bare(symbol) });
    }
    let resource = ancestor(&own_way(outline, &dependency.earlier, true)?, 0)?;
    let name = resource.child("copy").unwrap_or(resource).child("name")?;
    Some(Node::bare(&outline.text.plain[name.value.clone()]))
}

/// A file that its formatter left alone must stay so.
fn formatted(outline: Rc<Outline>, replacements: Vec<Replacement>) -> Option<Guess> {
    let file = outline.text.file.to_lowercase();
    if file.ends_with(".tf") {
        let replacements = alignment::keep_aligned(&outline, replacements)?;
        return Some((outline, replacements));
    }
    let too_wide = |text: &str| {
        let is_breakable = |line: &str| line.trim_end_matches(',').ends_with(['}', ']']);
        text.lines().filter(|line| line.chars().count() > BICEP_WIDTH && is_breakable(line)).count()
    };
    let old = &outline.text.plain;
    let would_be_broken = file.ends_with(".bicep") && too_wide(&replaced(old, &replacements)?) > too_wide(old);
    (!would_be_broken).then_some((outline, replacements))
}
