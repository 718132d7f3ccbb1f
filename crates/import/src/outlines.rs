//! The outlines of a project's files, each made when it is first asked for.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use stowplan_core::document::Origin;
use stowplan_core::outline::{Item, Outline, Text};
use stowplan_core::silences::{MARK, Silence};

use crate::files::Files;
use crate::syntax::{arm, bicep_outline, terraform_outline};

/// None if the text cannot be parsed, or is in no language that Stowplan edits.
pub fn read(path: &str, saved: &str) -> Option<Outline> {
    match path.rsplit('.').next()?.to_lowercase().as_str() {
        "tf" | "tfvars" => terraform_outline::read(Text::new(path, saved)),
        "bicep" | "bicepparam" => bicep_outline::read(Text::new(path, saved)),
        "json" | "jsonc" => arm::outline(Text::new(path, saved)),
        _ if crate::files::is_dockerfile(path) => None,
        _ => Outline::of_yaml(path, saved),
    }
}

pub struct Outlines<'f> {
    files: &'f dyn Files,
    known: RefCell<HashMap<String, Option<Rc<Outline>>>>,
}

impl<'f> Outlines<'f> {
    pub fn new(files: &'f dyn Files) -> Self {
        Self { files, known: RefCell::default() }
    }

    pub fn of(&self, path: &str) -> Option<Rc<Outline>> {
        let make = || read(path, &self.files.read(path)?.ok()?).map(Rc::new);
        self.known.borrow_mut().entry(path.to_owned()).or_insert_with(make).clone()
    }

    /// The comments of a file that silence rules.
    pub fn silences(&self, path: &str) -> Vec<Silence> {
        let Some(Ok(saved)) = self.files.read(path) else { return Vec::new() };
        if !saved.contains(MARK) {
            return Vec::new();
        }
        let (text, outline) = (Text::new(path, &saved), self.of(path));
        let is_in_value = |offset: usize| outline.as_ref().is_some_and(|outline| outline.is_in_text(offset));
        let mut silences = Vec::new();
        for (offset, _) in text.plain.match_indices(MARK).filter(|(offset, _)| !is_in_value(*offset)) {
            let before = text.before(offset).trim_end();
            let Some(code) = ["#", "//", "/*"].iter().find_map(|mark| before.strip_suffix(mark)) else { continue };
            let own = text.position(offset);
            let line = if code.trim().is_empty() { line_of_code_below(&text, offset) } else { own.line };
            let origin = Origin { file: path.into(), line: own.line, column: own.column };
            silences.extend(Silence::read(text.after(offset), origin, line));
        }
        silences
    }
}

/// Bicep's decorators stand between a declaration and its comments.
fn line_of_code_below(text: &Text, offset: usize) -> u32 {
    let is_code = |line: &str| !line.is_empty() && !line.starts_with(['#', '@']) && !line.starts_with("//");
    let below = text.plain[offset..].lines().skip(1).position(|line| is_code(line.trim()));
    below.map_or(u32::MAX, |lines| text.position(offset).line + 1 + lines as u32)
}

/// The items down to the one at `origin`.
pub fn way_to<'o>(outline: &'o Outline, origin: &Origin, prefers_map: bool) -> Option<Vec<&'o Item>> {
    outline.way_to(outline.text.offset(origin.line, origin.column)?, prefers_map)
}

/// Whether a way leads into a local value, a variable, a parameter or the argument of a module, which anything may
/// read.
pub fn is_in_named_value(outline: &Outline, way: &[&Item]) -> bool {
    const KEYWORDS: [&str; 6] = ["locals", "variable", "var", "param", "variables", "parameters"];
    let keyword = way.get(1).and_then(|item| item.name()?.split(' ').next());
    let is_argument = keyword == Some("module") && way.len() > 2 && is_local_module(outline, way[1]);
    let is_nested_parameter = way.iter().any(|item| item.name() == Some("parameters"));
    outline.text.file.contains(".tfvars")
        || keyword.is_some_and(|keyword| KEYWORDS.contains(&keyword))
        || is_argument
        || is_nested_parameter
}

/// What a verified module does with each argument is known.
fn is_local_module(outline: &Outline, call: &Item) -> bool {
    match call.child("source") {
        Some(source) => outline.text.plain[source.value.clone()].starts_with("\"."),
        None => !["'br/", "'br:"].iter().any(|registry| outline.text.after(call.start).contains(registry)),
    }
}
