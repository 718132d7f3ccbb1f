//! Builds a file line by line, noting the kind of each token and the field behind each line.

use std::ops::Range;

use crate::document::Path;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct File {
    /// Relative, with forward slashes.
    pub path: String,
    pub text: String,
    #[serde(skip)]
    pub(crate) lines: Vec<Line>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Line {
    range: Range<usize>,
    /// Ranges count from the start of the line.
    tokens: Vec<(Range<usize>, Token)>,
    field: Option<Path>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Token {
    Plain,
    Keyword,
    Key,
    Text,
    Constant,
    Reference,
    Comment,
}

impl File {
    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub fn line(&self, index: usize) -> &str {
        &self.text[self.lines[index].range.clone()]
    }

    /// The field of the definition that caused a line.
    pub fn field_of_line(&self, index: usize) -> Option<&Path> {
        self.lines[index].field.as_ref()
    }

    /// The pieces of a line, which together are all of it.
    pub fn tokens(&self, index: usize) -> impl Iterator<Item = (Token, &str)> {
        self.lines[index].tokens.iter().map(move |(range, token)| (*token, &self.line(index)[range.clone()]))
    }

    /// The file with a comment and a blank line above it.
    pub(super) fn below_comment(mut self, comment: &str) -> Self {
        let mut out = Writer::default();
        out.line(Token::Comment, comment);
        out.gap();
        let mut file = out.finish(self.path);
        for line in &mut self.lines {
            line.range = line.range.start + file.text.len()..line.range.end + file.text.len();
        }
        file.text += &self.text;
        file.lines.append(&mut self.lines);
        file
    }

    pub(super) fn in_folder(self, folder: &str) -> Self {
        Self { path: format!("{folder}/{}", self.path), ..self }
    }
}

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    lines: Vec<Line>,
    pending: String,
    tokens: Vec<(Range<usize>, Token)>,
    line_field: Option<Path>,
    field: Option<Path>,
    pub indent: usize,
}

impl Writer {
    pub fn put(&mut self, token: Token, text: &str) {
        if self.pending.is_empty() && self.indent > 0 {
            (0..self.indent).for_each(|_| self.pending += "  ");
            self.tokens.push((0..self.pending.len(), Token::Plain));
        }
        if self.line_field.is_none() {
            self.line_field.clone_from(&self.field);
        }
        let start = self.pending.len();
        self.pending += text;
        match self.tokens.last_mut() {
            Some((range, last)) if *last == token => range.end = self.pending.len(),
            _ => self.tokens.push((start..self.pending.len(), token)),
        }
    }

    pub fn plain(&mut self, text: &str) {
        self.put(Token::Plain, text);
    }

    pub fn end_line(&mut self) {
        let range = self.text.len()..self.text.len() + self.pending.len();
        self.text.extend([self.pending.as_str(), "\n"]);
        self.pending.clear();
        self.lines.push(Line { range, tokens: std::mem::take(&mut self.tokens), field: self.line_field.take() });
    }

    pub fn line(&mut self, token: Token, text: &str) {
        self.put(token, text);
        self.end_line();
    }

    /// The line above the one in progress.
    pub fn last_line(&self) -> &str {
        self.text.lines().next_back().unwrap_or_default()
    }

    /// Writes a whole line above the one in progress.
    pub fn line_above(&mut self, token: Token, text: &str) {
        let held = (std::mem::take(&mut self.pending), std::mem::take(&mut self.tokens), self.line_field.take());
        self.line(token, text);
        (self.pending, self.tokens, self.line_field) = held;
    }

    /// One blank line, but none at the top of the file or of a block.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") && !self.text.ends_with("{\n") {
            self.end_line();
        }
    }

    /// The width of the line so far, in UTF-16 units as Bicep's formatter counts it.
    pub fn column(&self) -> usize {
        if self.pending.is_empty() { self.indent * 2 } else { self.pending.encode_utf16().count() }
    }

    /// Runs `write` with its lines attributed to `field`, if there is one.
    pub fn for_field(&mut self, field: Option<&Path>, write: impl FnOnce(&mut Self)) {
        let outer = self.enter(field);
        write(self);
        self.leave(outer);
    }

    /// Attributes lines to `field` until [`Self::leave`] is given what this returns.
    pub fn enter(&mut self, field: Option<&Path>) -> Option<Path> {
        match field {
            Some(field) => self.field.replace(field.clone()),
            None => self.field.clone(),
        }
    }

    pub fn leave(&mut self, outer: Option<Path>) {
        self.field = outer;
    }

    /// Writes `open`, the lines of `body` one level in, and `close`.
    pub fn nest(&mut self, open: &str, close: &str, body: impl FnOnce(&mut Self)) {
        self.line(Token::Plain, open);
        self.indent += 1;
        body(self);
        self.indent -= 1;
        self.plain(close);
    }

    /// What `write` would produce, on its own.
    pub fn capture(write: impl FnOnce(&mut Self)) -> String {
        let mut writer = Self::default();
        write(&mut writer);
        writer.text + &writer.pending
    }

    pub fn finish(mut self, path: impl Into<String>) -> File {
        if !self.pending.is_empty() {
            self.end_line();
        }
        File { path: path.into(), text: self.text, lines: self.lines }
    }
}
