//! The outline of YAML and JSON.

use granit_parser::{Event, Parser, ScalarStyle, StructureStyle};

use super::patch::Unpatchable;
use super::{Item, ItemForm, Key, Layout, Notation, Outline, Text};
use crate::document::MAX_DEPTH;

impl Outline {
    /// None if the text cannot be parsed.
    pub fn of_yaml(file: &str, saved: &str) -> Option<Self> {
        let text = Text::new(file, saved);
        let root = root_of(&text.plain)?;
        let first_key = root.children.first().and_then(|first| first.key.as_ref());
        let is_json = root.form == ItemForm::Map(Layout::Bracketed)
            && first_key.is_some_and(|key| text.plain[key.range.clone()].starts_with('"'));
        Some(Self { text, root, notation: if is_json { &Notation::JSON } else { &Notation::YAML } })
    }

    /// `parsed` is the plain text, with spaces in place of all that YAML would refuse.
    pub fn of_json(text: Text, parsed: &str, notation: &'static Notation) -> Option<Self> {
        Some(Self { root: root_of(parsed)?, text, notation })
    }
}

struct Builder<'t> {
    text: &'t str,
    /// The lists and maps whose ends have not been read, each with the key that waits for its value.
    open: Vec<(Item, Option<Key>)>,
    documents: Vec<Item>,
    /// The end of what was read last.
    cursor: usize,
}

/// Several documents are the items of one list.
fn root_of(text: &str) -> Option<Item> {
    let mut builder = Builder { text, open: Vec::new(), documents: Vec::new(), cursor: 0 };
    for event in Parser::new_from_str(text) {
        let (event, span) = event.ok()?;
        builder.take(event, span.byte_range().unwrap_or(builder.cursor..builder.cursor)).ok()?;
    }
    let mut documents = builder.documents;
    if documents.len() == 1 {
        return documents.pop();
    }
    Some(Item { value: 0..text.len(), form: ItemForm::Computed, children: documents, ..Item::default() })
}

impl Builder<'_> {
    fn take(&mut self, event: Event, span: std::ops::Range<usize>) -> Result<(), Unpatchable> {
        let layout = |style| if matches!(style, StructureStyle::Flow) { Layout::Bracketed } else { Layout::Indented };
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let is_empty = matches!(style, ScalarStyle::Plain { implicit: true, .. });
                let span = span.start..span.start + self.text.get(span).ok_or(Unpatchable)?.trim_end().len();
                match self.open.last_mut() {
                    Some((parent, key @ None)) if parent.is_map() => {
                        self.cursor = span.end;
                        *key = Some(Key { name: value.into_owned(), range: span });
                    }
                    _ => {
                        let mut item = self.begin(ItemForm::Scalar, anchor_id);
                        item.value = match style {
                            _ if is_empty => self.cursor..self.cursor,
                            // The parser leaves out the header of a block.
                            ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => {
                                let header = self.next_token();
                                header..self.text[..span.end].trim_end().len().max(header + 1)
                            }
                            _ => span,
                        };
                        self.close(item);
                    }
                }
            }
            Event::Alias { .. } => {
                let item = Item { value: span, ..self.begin(ItemForm::Alias, 0) };
                self.close(item);
            }
            Event::SequenceStart { style, anchor_id, .. } => {
                self.open(ItemForm::List(layout(style)), anchor_id, span.start)?;
            }
            Event::MappingStart { style, anchor_id, .. } => {
                self.open(ItemForm::Map(layout(style)), anchor_id, span.start)?;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let (mut item, _) = self.open.pop().ok_or(Unpatchable)?;
                let has_bracket = self.text.get(span.start..).ok_or(Unpatchable)?.starts_with([']', '}']);
                if matches!(item.form, ItemForm::Map(Layout::Bracketed) | ItemForm::List(Layout::Bracketed))
                    && has_bracket
                {
                    item.value.end = span.start + 1;
                } else if let Some((first, last)) = item.children.first().zip(item.children.last()) {
                    item.value = first.start..last.value.end;
                }
                self.close(item);
            }
            _ => {}
        }
        Ok(())
    }

    /// Where the next thing is that is no space, comment, anchor or tag.
    fn next_token(&self) -> usize {
        let mut rest = self.text[self.cursor..].trim_start();
        while rest.starts_with(['#', '&', '!']) || rest.starts_with("---") {
            let end = if rest.starts_with('#') { rest.find('\n') } else { rest.find(char::is_whitespace) };
            rest = rest[end.unwrap_or(rest.len())..].trim_start();
        }
        self.text.len() - rest.len()
    }

    /// Takes the key and its colon, or the dash. The parser says of neither mark where it is.
    fn begin(&mut self, form: ItemForm, anchor: usize) -> Item {
        let mark = self.next_token();
        let (is_listed, key) = match self.open.last_mut() {
            Some((parent, key)) => (parent.form == ItemForm::List(Layout::Indented), key.take()),
            None => (false, None),
        };
        if self.text[mark..].starts_with(if is_listed { '-' } else { ':' }) {
            self.cursor = mark + 1;
        }
        let start = match &key {
            Some(key) => key.range.start,
            None if is_listed => mark,
            None => usize::MAX,
        };
        Item { start, key, form, is_anchored: anchor != 0, ..Item::default() }
    }

    fn open(&mut self, form: ItemForm, anchor: usize, start: usize) -> Result<(), Unpatchable> {
        if self.open.len() > MAX_DEPTH {
            return Err(Unpatchable);
        }
        let item = Item { value: start..start, ..self.begin(form, anchor) };
        self.open.push((item, None));
        Ok(())
    }

    fn close(&mut self, mut item: Item) {
        item.start = item.start.min(item.value.start);
        self.cursor = self.cursor.max(item.value.end);
        match self.open.last_mut() {
            Some((parent, _)) => parent.children.push(item),
            None => self.documents.push(item),
        }
    }
}
