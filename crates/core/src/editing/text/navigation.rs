//! What the cursor is on: its help, where it is declared, and how to rename it.

use super::Typed;
use crate::document::{Node, Path};
use crate::editing::Change;
use crate::inputs::Scope;
use crate::names::name_of;
use crate::outline::{ItemForm, TextEdit, TextRange};
use crate::reference::{self, Part, is_key};
use crate::schema::{Any, Kind, Names, Place, UNLIMITED};
use crate::{Definition, Options};

struct Cursor {
    offset: usize,
    path: Path,
    is_on_key: bool,
    /// Of the key or the value that it is on.
    range: TextRange,
}

impl Typed {
    fn cursor(&self, line: u32, column: u32) -> Option<Cursor> {
        let offset = self.outline.text.offset(line, column)?;
        let way = self.outline.items_around(offset);
        let mut path = Path::root();
        for pair in way.windows(2) {
            path = match pair[1].name() {
                Some(key) => path.key(key),
                None => path.index(pair[0].children.partition_point(|child| child.start < pair[1].start)),
            };
        }
        let item = way.last()?;
        let key = item.key.as_ref().map(|key| &key.range).filter(|key| offset <= key.end);
        let range = key.or((item.form == ItemForm::Scalar && item.value.start <= offset).then_some(&item.value))?;
        Some(Cursor { offset, path, is_on_key: key.is_some(), range: self.outline.text.range(range) })
    }

    /// What the field under the cursor is for, in a few lines.
    pub fn help(&self, line: u32, column: u32) -> Option<(TextRange, String)> {
        let cursor = self.cursor(line, column)?;
        let scope = Scope::unresolved(&self.document);
        let field = scope.project().descend(&cursor.path)?.field;
        let mut lines = vec![format!("{}. {}", field.label, field.help)];
        if !field.options.is_empty() && !field.is_open {
            lines.push(format!("It is {}.", crate::words::one_of(field.options)));
        }
        match field.range {
            Some((least, UNLIMITED)) => lines.push(format!("It is {least} or more.")),
            Some((least, most)) => lines.push(format!("It is from {least} to {most}.")),
            None => {}
        }
        if let Some(default) = field.default {
            lines.push(format!("The default is {default}."));
        }
        Some((cursor.range, lines.join("\n")))
    }

    /// Where the name under the cursor is declared.
    pub fn declaration(&self, line: u32, column: u32) -> Option<TextRange> {
        let (path, is_key) = self.declared(&self.cursor(line, column)?)?;
        let origin = self.document.at(&path)?.origin.as_ref()?;
        let span =
            self.outline.span(&self.outline.way_to(self.outline.text.offset(origin.line, origin.column)?, false)?);
        if is_key { span.key } else { Some(span.value) }
    }

    /// The path that declares the name under the cursor, and whether the name is its key or its value.
    fn declared(&self, cursor: &Cursor) -> Option<(Path, bool)> {
        let scope = Scope::unresolved(&self.document);
        let project = scope.project();
        let place = project.descend(&cursor.path)?;
        if cursor.is_on_key {
            let holder = project.descend(cursor.path.parent()?).filter(|it| matches!(it.kind, Kind::Map(_)))?;
            return match holder.field.key {
                "uses" => Some((project.services().path.key(place.key()), true)),
                "inputs" => Some((project.inputs().path.key(place.key()), true)),
                _ => (!holder.kind.item().is_scalar()).then(|| (cursor.path.clone(), true)),
            };
        }
        if let Some(part) = self.reference_at(cursor.offset) {
            return match part {
                Part::Input(name) => Some((project.inputs().path.key(name), true)),
                Part::Attribute(owner, _) => Some((owner.path(), true)),
                Part::Literal(_) => None,
            };
        }
        let name = place.raw()?;
        if place.field.refers == Some(Names::Workload) && project.jobs().contains(name) {
            return Some((project.jobs().path.key(name), true));
        }
        let Some(choices) = place.choices() else {
            return (place.key() == "name").then(|| (place.path.clone(), false));
        };
        if matches!(choices.home.kind, Kind::Map(_)) {
            return Some((choices.home.path.key(name), true));
        }
        let mut names = choices.home.children::<Any>().into_iter().filter_map(|item| name_of(&item));
        names.find(|it| it.raw() == Some(name)).map(|it| (it.path.clone(), false))
    }

    fn reference_at(&self, offset: usize) -> Option<Part<'_>> {
        let text = &self.outline.text;
        let line = text.after(text.start_of_line(offset));
        let column = text.before(offset).len();
        let (start, _) = line.match_indices("${{").take_while(|(start, _)| *start <= column).last()?;
        let end = start + line[start..].find("}}")? + 2;
        reference::parse(&line[start..end]).ok()?.pop().filter(|_| column <= end)
    }

    /// The name under the cursor, if it can be renamed.
    pub fn name_at(&self, line: u32, column: u32) -> Option<(TextRange, String)> {
        let cursor = self.cursor(line, column)?;
        let (path, is_key) = self.declared(&cursor)?;
        Some((cursor.range, self.name(&path, is_key)?.to_owned()))
    }

    fn name<'n>(&'n self, path: &'n Path, is_key: bool) -> Option<&'n str> {
        let node = self.document.at(path)?;
        // The key of a section, such as `registry`, is not the user's.
        if is_key { path.last()?.key().filter(|_| path.steps().len() > 1) } else { node.scalar() }
    }

    /// The edits that give the name under the cursor another, wherever it is used.
    pub fn rename(&self, line: u32, column: u32, new: &str) -> Result<Vec<TextEdit>, String> {
        let nothing = || "There is no name here that can be renamed.".to_owned();
        let (path, is_key) = self.cursor(line, column).and_then(|it| self.declared(&it)).ok_or_else(nothing)?;
        let old = self.name(&path, is_key).ok_or_else(nothing)?;
        if let Some((number, _)) = self.lost_lines.iter().find(|(_, text)| text.contains(old)) {
            return Err(format!("Line {number} may use this name, and cannot be read. Mend it first."));
        }
        let scope = Scope::unresolved(&self.document);
        let place = scope.project().descend(&path).ok_or_else(nothing)?;
        if old == new {
            return Ok(Vec::new());
        }
        let renamed = renaming(&place, is_key, new)?.apply(&scope, &Options::default()).document;
        let findings = Definition { document: renamed.clone() }.check(&Options::default());
        if let Some(refusal) =
            findings.iter().find(|it| it.rule == "key-format" && it.path == path.parent().unwrap_or(&path).key(new))
        {
            return Err(refusal.message.clone());
        }
        self.edits_to(&renamed)
            .ok_or_else(|| "An anchor or an alias shares this name, so rename it yourself.".to_owned())
    }
}

fn renaming(declaration: &Place, is_entry: bool, new: &str) -> Result<Change, String> {
    let (path, document) = (declaration.path.clone(), declaration.scope.document);
    let is_taken = if is_entry {
        declaration.parent.is_some_and(|holder| holder.get(new).is_some())
    } else {
        let siblings = path.ancestors().nth(2).and_then(|list| document.at(list)).map_or(&[][..], Node::items);
        siblings.iter().any(|item| item.get("name").and_then(Node::scalar) == Some(new))
    };
    if is_taken {
        Err(format!("The name `{new}` is taken."))
    } else if new.trim().is_empty() || is_entry && !is_key(new) {
        Err("A name starts with a letter, and has only letters, digits, `-` and `_`.".to_owned())
    } else if is_entry {
        // The file may have been deployed, so a resource notes its earlier key.
        Ok(Change::RenameDeployed(path, new.to_owned()))
    } else {
        Ok(Change::Type { path, text: new.to_owned(), keeps_empty: false })
    }
}
