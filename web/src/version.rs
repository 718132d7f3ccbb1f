//! A project at one moment: its definition, and its text as it was typed, whether that can be read or not.

use std::cell::OnceCell;
use std::rc::Rc;

use stowplan_core::document::{self, Node};
use stowplan_core::schema::{FORMAT_VERSION, parse_integer};
use stowplan_core::{Definition, ReadError, outline, secrets};

use crate::storage::Saved;

pub const DEFINITION_FILE: &str = "stowplan.yaml";

#[derive(Clone)]
pub struct Version {
    /// The last definition that could be read.
    pub document: Node,
    /// The text editor's content, until a form changes the definition.
    typed: Option<Rc<Typed>>,
    /// None while the text is just what Stowplan would write.
    layout: Option<Rc<Layout>>,
    /// The text of the layout, with the edits that forms have made since.
    edited: Rc<OnceCell<Option<String>>>,
    /// What Review changes compares with: the definition as it was first opened, or as it was last marked.
    pub baseline: Rc<str>,
}

struct Typed {
    text: String,
    error: Option<ReadError>,
}

/// A text in its author's own style, and what it reads as.
struct Layout {
    text: String,
    document: Node,
}

/// Reads a definition that this release can edit.
pub fn read(text: &str) -> Result<Node, ReadError> {
    let document = document::read(DEFINITION_FILE, text)?;
    if !document.is_map() {
        return Err(ReadError::in_file(DEFINITION_FILE, "It holds no definition, which starts with `stowplan: 1`."));
    }
    let format = document.get("stowplan");
    if format.and_then(Node::scalar).and_then(parse_integer).is_some_and(|number| number > FORMAT_VERSION) {
        let message =
            format!("It comes from a newer version of Stowplan. This one reads `stowplan: {FORMAT_VERSION}`.");
        let mut error = ReadError::in_file(DEFINITION_FILE, message);
        error.line = format.and_then(|node| node.origin.as_ref()).map_or(0, |origin| origin.line);
        return Err(error);
    }
    Ok(document)
}

/// Why a stored or shared text cannot be opened.
pub fn cause_of(error: &ReadError) -> String {
    if error.column == 0 {
        error.message.clone()
    } else {
        format!("It is damaged at line {}. {}", error.line, error.message)
    }
}

fn to_yaml(document: &Node) -> String {
    secrets::redact_comments(&Definition { document: document.clone() }.to_yaml())
}

impl Version {
    pub fn new(document: Node) -> Self {
        Self { baseline: to_yaml(&document).into(), document, typed: None, layout: None, edited: Rc::default() }
    }

    /// YAML keeps its author's style. JSON, which is how a host gives an object, becomes YAML.
    pub fn given(text: &str) -> Result<Self, ReadError> {
        let version = Self::new(read(text)?);
        Ok(if text.trim_start().starts_with('{') { version } else { version.with_text(text.to_owned()) })
    }

    pub fn from_saved(saved: &Saved) -> Result<Self, ReadError> {
        let mut version = Self::new(read(&saved.yaml)?);
        if let Some(baseline) = saved.baseline.as_deref().filter(|text| read(text).is_ok()) {
            version.baseline = baseline.into();
        }
        let version = version.with_text(saved.yaml.clone());
        Ok(saved.draft.clone().map_or(version.clone(), |draft| version.with_text(draft)))
    }

    /// It holds no secret value.
    pub fn to_saved(&self) -> Saved {
        let broken = self.typed.as_ref().filter(|typed| typed.error.is_some());
        let yaml = match self.own_text() {
            Some(text) if secrets::redact(&self.document) == self.document => secrets::redact_comments(text),
            _ => to_yaml(&self.document),
        };
        let draft = broken.map(|typed| secrets::redact_text(&typed.text, &self.document));
        Saved { yaml, draft, baseline: Some(self.baseline.to_string()) }
    }

    pub fn with_document(&self, document: Node) -> Self {
        Self {
            document,
            typed: None,
            layout: self.latest_layout(),
            edited: Rc::default(),
            baseline: self.baseline.clone(),
        }
    }

    /// The definition in its author's own style, if it has one and that could be kept.
    fn own_text(&self) -> Option<&str> {
        let layout = self.layout.as_ref()?;
        self.edited.get_or_init(|| outline::rewritten(&layout.text, &layout.document, &self.document)).as_deref()
    }

    fn latest_layout(&self) -> Option<Rc<Layout>> {
        match self.edited.get() {
            Some(Some(text)) => Some(Rc::new(Layout { text: text.clone(), document: self.document.clone() })),
            Some(None) | None => self.layout.clone(),
        }
    }

    pub fn with_text(&self, text: String) -> Self {
        let document = match read(&text) {
            Ok(document) => document,
            Err(error) => return Self { typed: Some(Rc::new(Typed { text, error: Some(error) })), ..self.clone() },
        };
        let has_own_style = document::write(&document) != text;
        let layout = has_own_style.then(|| Rc::new(Layout { text: text.clone(), document: document.clone() }));
        let typed = Some(Rc::new(Typed { text, error: None }));
        Self { document, typed, layout, edited: Rc::default(), baseline: self.baseline.clone() }
    }

    /// A value that has been moved to a secret must not live on in the baseline.
    pub fn with_clean_baseline(self) -> Self {
        let baseline = secrets::without_later_secrets(&self.baseline_document(), &self.document);
        Self { baseline: to_yaml(&baseline).into(), ..self }
    }

    pub fn marked_as_reviewed(&self) -> Self {
        Self { baseline: to_yaml(&self.document).into(), ..self.clone() }
    }

    pub fn baseline_document(&self) -> Node {
        read(&self.baseline).unwrap_or_else(|_| self.document.clone())
    }

    /// What the text editor shows, with any secret value that was typed.
    pub fn text(&self) -> String {
        let kept = self.typed.as_ref().map(|typed| typed.text.as_str()).or_else(|| self.own_text());
        kept.map_or_else(|| document::write(&self.document), String::from)
    }

    pub fn syntax_error(&self) -> Option<&ReadError> {
        self.typed.as_ref()?.error.as_ref()
    }

    /// The definition with the lines that it has in [`Self::text`].
    pub fn located(&self) -> Option<Node> {
        match &self.typed {
            Some(typed) => typed.error.is_none().then(|| self.document.clone()),
            None => read(&self.text()).ok(),
        }
    }
}
