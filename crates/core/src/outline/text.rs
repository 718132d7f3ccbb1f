//! A file's text as it was saved, and as parsers want it: without a byte order mark, and with plain line ends.

use std::ops::Range;

use serde::Serialize;

const MARK: char = '\u{feff}';

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Position {
    /// In bytes of UTF-8 from the start of the file, with its byte order mark and its line ends.
    pub offset: usize,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TextRange {
    pub start: Position,
    /// Just after the last character.
    pub end: Position,
}

/// Puts `text` in the place of what stands from `start` to `end`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TextEdit {
    pub file: String,
    pub start: Position,
    pub end: Position,
    pub text: String,
}

/// An edit of [`Text::plain`].
pub type Replacement = (Range<usize>, String);

pub struct Text {
    pub file: String,
    pub saved: String,
    pub plain: String,
    /// Where each line starts in the plain text, and in the saved one.
    line_starts: Vec<(usize, usize)>,
    line_end: &'static str,
}

impl Text {
    pub fn new(file: &str, saved: &str) -> Self {
        let body = saved.trim_start_matches(MARK);
        let line_end = match body.find('\n') {
            Some(first) if body[..first].ends_with('\r') => "\r\n",
            None if body.contains('\r') => "\r",
            _ => "\n",
        };
        let last = if line_end == "\r" { '\r' } else { '\n' };
        let (mut plain, mut offset) = (String::with_capacity(body.len()), saved.len() - body.len());
        let mut line_starts = vec![(0, offset)];
        for line in body.split_inclusive(last) {
            offset += line.len();
            match line.strip_suffix(last) {
                Some(content) => {
                    plain.extend([content.strip_suffix('\r').unwrap_or(content), "\n"]);
                    line_starts.push((plain.len(), offset));
                }
                None => plain += line,
            }
        }
        Self { file: file.to_owned(), saved: saved.to_owned(), plain, line_starts, line_end }
    }

    /// The offset in the plain text. A column past the end of its line gives that end.
    pub fn offset(&self, line: u32, column: u32) -> Option<usize> {
        let (start, _) = *self.line_starts.get((line as usize).checked_sub(1)?)?;
        let content = &self.plain[start..self.end_of_line(start)];
        let within = content.char_indices().nth((column as usize).checked_sub(1)?);
        Some(start + within.map_or(content.len(), |(at, _)| at))
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|(start, _)| *start <= offset);
        let (start, saved_start) = self.line_starts[line - 1];
        let column = self.plain[start..offset].chars().count() + 1;
        Position { offset: saved_start + offset - start, line: line as u32, column: column as u32 }
    }

    pub fn range(&self, range: &Range<usize>) -> TextRange {
        TextRange { start: self.position(range.start), end: self.position(range.end) }
    }

    /// A replacement as it must be made in the saved text.
    pub fn edit(&self, (range, text): &Replacement) -> TextEdit {
        let TextRange { start, end } = self.range(range);
        TextEdit { file: self.file.clone(), start, end, text: text.replace('\n', self.line_end) }
    }

    pub fn start_of_line(&self, offset: usize) -> usize {
        self.line_starts[self.line_starts.partition_point(|(start, _)| *start <= offset) - 1].0
    }

    /// Where its line end is, or else the end of the text.
    pub fn end_of_line(&self, offset: usize) -> usize {
        let next = self.line_starts.get(self.line_starts.partition_point(|(start, _)| *start <= offset));
        next.map_or(self.plain.len(), |(start, _)| start - 1)
    }

    pub fn start_of_next_line(&self, offset: usize) -> usize {
        (self.end_of_line(offset) + 1).min(self.plain.len())
    }

    /// What stands before `offset` on its line.
    pub fn before(&self, offset: usize) -> &str {
        &self.plain[self.start_of_line(offset)..offset]
    }

    /// What stands from `offset` to the end of its line.
    pub fn after(&self, offset: usize) -> &str {
        &self.plain[offset..self.end_of_line(offset)]
    }

    pub fn starts_line(&self, offset: usize) -> bool {
        self.before(offset).trim_start().is_empty()
    }

    /// The white space with which the line of `offset` starts.
    pub fn indentation(&self, offset: usize) -> &str {
        let line = self.after(self.start_of_line(offset));
        &line[..line.len() - line.trim_start().len()]
    }
}

impl TextEdit {
    /// `text` with these edits, which must be in order. None if they overlap, or do not fit it.
    pub fn apply_all(text: &str, edits: &[Self]) -> Option<String> {
        let replacements: Vec<_> = edits.iter().map(|it| (it.start.offset..it.end.offset, it.text.clone())).collect();
        replaced(text, &replacements)
    }
}

/// `text` with these replacements, which must be in order. None if they overlap, or do not fit it.
pub fn replaced(text: &str, replacements: &[Replacement]) -> Option<String> {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, new) in replacements {
        result += text.get(copied..range.start)?;
        result += new;
        copied = range.end;
    }
    Some(result + text.get(copied..)?)
}
