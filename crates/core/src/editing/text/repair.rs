//! Reads a definition that is being typed, by mending or leaving out the lines that stop the parser.

use crate::document::{self, Node, ReadError};
use crate::outline::{Outline, Patch, Text, TextEdit, replaced};
use crate::schema::REST;
use crate::{Definition, Finding, Fix, Options};

const MAX_ERRORS: usize = 10;
/// A parser may stumble well after the line that is at fault.
const LINES_TRIED: usize = 12;

/// What can be read of a text. Each value has the line and the column at which it was typed.
pub struct Typed {
    pub document: Node,
    pub(super) outline: Outline,
    /// The fault of each line that had to be mended or left out.
    pub errors: Vec<ReadError>,
    /// The number and the text of each line that was left out.
    pub(super) lost_lines: Vec<(u32, String)>,
}

struct Repair {
    position: usize,
    line: String,
    keeps_line: bool,
}

impl Typed {
    /// Fails with the first error if too little can be read.
    pub fn read(file: &str, saved: &str) -> Result<Self, ReadError> {
        let mut lines: Vec<String> = Text::new(file, saved).plain.split('\n').map(String::from).collect();
        let (mut errors, mut lost_lines) = (Vec::new(), Vec::new());
        loop {
            let text = lines.join("\n");
            let mut error = match document::read(file, &text).map(|it| (it, Outline::of_yaml(file, &text))) {
                Ok((document, Some(outline))) => return Ok(Self { document, outline, errors, lost_lines }),
                Ok((_, None)) => ReadError::in_file(file, "The file cannot be read."),
                Err(error) => error,
            };
            let Some(repair) = find_repair(&mut lines, &error).filter(|_| errors.len() < MAX_ERRORS) else {
                return Err(errors.into_iter().next().unwrap_or(error));
            };
            let number = repair.position as u32 + 1;
            if error.line != number {
                (error.line, error.column) = (number, indentation(&lines[repair.position]).len() as u32 + 1);
            }
            errors.push(error);
            let old = std::mem::replace(&mut lines[repair.position], repair.line);
            if !repair.keeps_line {
                lost_lines.push((number, old));
            }
        }
    }

    /// The findings, but for those that a line which was mended or left out may have caused. Each fix that
    /// `is_wanted` has its text edits, whose lines and columns hold for the text as it was typed.
    pub fn check(&self, options: &Options, is_wanted: &dyn Fn(&Finding, &Fix) -> bool) -> Vec<Finding> {
        let mut findings = Definition { document: self.document.clone() }.check(options);
        // A line that was mended into something faulty is as good as lost.
        let is_mended = |line: &u32| self.errors.iter().any(|error| error.line == *line);
        let nonsense = findings.iter().filter_map(|it| it.line).filter(is_mended);
        let text = &self.outline.text;
        let mut lost: Vec<&str> = nonsense.filter_map(|line| Some(text.after(text.offset(line, 1)?))).collect();
        lost.extend(self.lost_lines.iter().map(|(_, line)| line.as_str()));
        findings.retain(|finding| {
            let value = self.document.at(&finding.path).and_then(Node::scalar);
            // What is missing may be on a lost line, and so may the declaration of what a value names.
            let may_cause = |line: &&str| value.is_none_or(|it| words(it).any(|own| words(line).any(|it| it == own)));
            self.errors.iter().all(|error| Some(error.line) != finding.line) && !lost.iter().any(may_cause)
        });
        for finding in &mut findings {
            let offset =
                finding.line.zip(finding.column).and_then(|(line, column)| self.outline.text.offset(line, column));
            let is_map = self.document.at(&finding.path).is_none_or(Node::is_map);
            finding.span = offset.and_then(|it| self.outline.way_to(it, is_map)).map(|way| self.outline.span(&way));
            for position in 0..finding.fixes.len() {
                if is_wanted(finding, &finding.fixes[position]) {
                    let mut mended = self.document.clone();
                    mended.apply(&finding.fixes[position].edits);
                    finding.fixes[position].text_edits = self.edits_to(&mended).unwrap_or_default();
                }
            }
        }
        findings
    }

    /// None if an alias shares what is to change, or if that stands on a line which was left out.
    pub(super) fn edits_to(&self, wanted: &Node) -> Option<Vec<TextEdit>> {
        let mut patch = Patch::new(&self.outline);
        patch.change(&self.outline.root, None, &self.document, wanted).ok()?;
        let replacements = patch.finish()?;
        let is_right = document::read("", &replaced(&self.outline.text.plain, &replacements)?).ok()? == *wanted;
        let edits: Vec<_> = replacements.iter().map(|it| self.outline.text.edit(it)).collect();
        let is_lost = |it: &TextEdit| {
            self.lost_lines.iter().any(|(line, _)| (it.start.line..=it.end.line).contains(line) && it.start != it.end)
        };
        (is_right && !self.outline.loses_comment(&replacements) && !edits.iter().any(is_lost)).then_some(edits)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// The likeliest repair after which the text can be read, or else the one after which the next error is furthest down.
fn find_repair(lines: &mut [String], error: &ReadError) -> Option<Repair> {
    let is_code = |position: &usize| !lines[*position].trim().is_empty() && !lines[*position].trim().starts_with('#');
    let above: Vec<_> = (0..(error.line as usize).min(lines.len())).rev().filter(is_code).collect();
    let closed = |position: &usize| {
        let closers = closers(&lines[*position]);
        (!closers.is_empty()).then(|| Repair {
            position: *position,
            line: lines[*position].clone() + &closers,
            keeps_line: true,
        })
    };
    let mut repairs: Vec<_> = above.iter().filter_map(closed).take(LINES_TRIED).collect();
    let mut near: Vec<_> = above.into_iter().take(LINES_TRIED).collect();
    near.sort_by_key(|position| lines[*position].contains(": ") || lines[*position].trim_end().ends_with(':'));
    for position in near {
        let (start, is_item) = (indentation(&lines[position]), lines[position].trim_start().starts_with('-'));
        // Rules keep quiet about what may be missing from a map or a list that has this key.
        let marked = format!("{start}{}\"{REST}\": unread", if is_item { "- " } else { "" });
        repairs.extend([marked, String::new()].map(|line| Repair { position, line, keeps_line: false }));
    }
    let mut best: Option<(u32, Repair)> = None;
    for mut repair in repairs {
        std::mem::swap(&mut lines[repair.position], &mut repair.line);
        let next_error = document::read("", &lines.join("\n")).err();
        std::mem::swap(&mut lines[repair.position], &mut repair.line);
        match next_error {
            None => return Some(repair),
            Some(next) if repair.keeps_line && next.line >= error.line && next.message != error.message => {
                return Some(repair);
            }
            Some(next) if next.line > best.as_ref().map_or(error.line, |(line, _)| *line) => {
                best = Some((next.line, repair));
            }
            Some(_) => {}
        }
    }
    best.map(|(_, repair)| repair)
}

/// The quotes and brackets that a line leaves open, in the order in which they must be closed.
fn closers(line: &str) -> String {
    let mut open = Vec::new();
    let mut previous = ' ';
    for c in line.chars() {
        match (open.last().copied(), c) {
            (Some('"'), '"') if previous == '\\' => {}
            (Some(closer), _) if closer == c => drop(open.pop()),
            (Some('"' | '\''), _) => {}
            (_, '#') if previous == ' ' => return String::new(),
            (_, '"' | '\'') if " [{,".contains(previous) => open.push(c),
            (_, '{') => open.push('}'),
            (_, '[') => open.push(']'),
            _ => {}
        }
        previous = c;
    }
    open.into_iter().rev().collect()
}
