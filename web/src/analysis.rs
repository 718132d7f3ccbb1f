//! What core makes of the definition: its findings and files, and how those differ from the last ones.

use std::collections::HashMap;
use std::rc::Rc;

use stowplan_core::document::{Origin, Path};
use stowplan_core::rules::sources::SYNTAX;
use stowplan_core::{File, Finding, ReadError, Target, order, render};

use crate::state::State;

#[derive(Default)]
pub struct Analysis {
    /// The gravest first.
    pub findings: Vec<Finding>,
    pub files: Vec<Rc<File>>,
    /// The project and target of the files. Those of another are not compared.
    subject: Option<(String, Target)>,
    earlier_files: Vec<Rc<File>>,
}

impl Analysis {
    pub fn renew(&mut self, state: &State) {
        self.findings = match state.now().syntax_error() {
            Some(error) => vec![syntax_finding(error)],
            None => state.definition().check(&state.options()),
        };
        order::sort_by_key(&mut self.findings, |finding| std::cmp::Reverse(finding.severity));
        let files = render::preview(state.document(), state.target).into_iter().map(Rc::new).collect();
        self.earlier_files = std::mem::replace(&mut self.files, files);
        let subject = Some((state.project.id.clone(), state.target));
        if subject != self.subject {
            self.earlier_files.clear();
        }
        self.subject = subject;
    }

    pub fn errors(&self) -> usize {
        self.findings.iter().filter(|finding| finding.is_error()).count()
    }

    /// For "Fix the …".
    pub fn errors_in_words(&self) -> String {
        if self.errors() == 1 { "error".to_owned() } else { format!("{} errors", self.errors()) }
    }

    pub fn file(&self, path: &str) -> Option<&Rc<File>> {
        self.files.iter().find(|file| file.path == path)
    }

    fn earlier(&self, file: &File) -> Option<&Rc<File>> {
        self.earlier_files.iter().find(|earlier| earlier.path == file.path)
    }

    pub fn has_changed(&self, file: &File) -> bool {
        !self.earlier_files.is_empty() && self.earlier(file).is_none_or(|earlier| earlier.text != file.text)
    }

    /// For each line, whether the last edit brought it. A line that is only aligned anew does not count.
    pub fn changed_lines(&self, file: &File) -> Vec<bool> {
        let Some(earlier) = self.earlier(file) else { return vec![false; file.line_count()] };
        let essence = |file: &File, index| file.line(index).replace(' ', "");
        let mut unmatched: HashMap<String, usize> = HashMap::new();
        for index in 0..earlier.line_count() {
            *unmatched.entry(essence(earlier, index)).or_default() += 1;
        }
        let is_new = |index| {
            let left = unmatched.get_mut(&essence(file, index)).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_none() && file.line(index).contains(char::is_alphanumeric)
        };
        (0..file.line_count()).map(is_new).collect()
    }

    /// The file to show for a field: `current` if it has lines of it, or else the one that has most.
    pub fn file_for(&self, field: &Path, current: &str) -> Option<&Rc<File>> {
        field.ancestors().filter(|path| path.parent().is_some()).find_map(|path| {
            let lines = |file: &File| (0..file.line_count()).filter(|index| is_line_of(file, *index, path)).count();
            let counted = self.files.iter().map(|file| (file, lines(file))).filter(|(_, lines)| *lines > 0);
            counted.max_by_key(|(file, lines)| (file.path == current, *lines)).map(|(file, _)| file)
        })
    }
}

fn syntax_finding(error: &ReadError) -> Finding {
    let origin = Origin { file: error.file.as_str().into(), line: error.line.max(1), column: error.column };
    SYNTAX.finding(Some(&origin), format!("The text cannot be read at line {}. {}", origin.line, error.message))
}

pub fn is_line_of(file: &File, index: usize, field: &Path) -> bool {
    file.field_of_line(index).is_some_and(|own| own.starts_with(field))
}
