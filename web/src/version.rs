//! A project at one moment: its definition, and its text as it was typed, whether that can be read or not.

use std::rc::Rc;

use stowplan_core::document::{self, Node};
use stowplan_core::schema::{FORMAT_VERSION, parse_integer};
use stowplan_core::{Definition, ReadError, secrets};

use crate::storage::Saved;

pub const DEFINITION_FILE: &str = "stowplan.yaml";

#[derive(Clone)]
pub struct Version {
    /// The last definition that could be read.
    pub document: Node,
    /// The text editor's content, until a form changes the definition.
    typed: Option<Rc<Typed>>,
    /// What Review changes compares with: the definition as it was first opened, or as it was last marked.
    pub baseline: Rc<str>,
}

struct Typed {
    text: String,
    error: Option<ReadError>,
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
        Self { baseline: to_yaml(&document).into(), document, typed: None }
    }

    pub fn from_saved(saved: &Saved) -> Result<Self, ReadError> {
        let mut version = Self::new(read(&saved.yaml)?);
        if let Some(baseline) = saved.baseline.as_deref().filter(|text| read(text).is_ok()) {
            version.baseline = baseline.into();
        }
        Ok(version.with_text(saved.draft.clone().unwrap_or_else(|| saved.yaml.clone())))
    }

    /// It holds no secret value.
    pub fn to_saved(&self) -> Saved {
        let broken = self.typed.as_ref().filter(|typed| typed.error.is_some());
        let readable = self.typed.as_ref().filter(|typed| typed.error.is_none());
        let yaml = match readable {
            Some(typed) if secrets::redact(&self.document) == self.document => secrets::redact_comments(&typed.text),
            _ => to_yaml(&self.document),
        };
        let draft = broken.map(|typed| secrets::redact_text(&typed.text, &self.document));
        Saved { yaml, draft, baseline: Some(self.baseline.to_string()) }
    }

    pub fn with_document(&self, document: Node) -> Self {
        Self { document, typed: None, baseline: self.baseline.clone() }
    }

    pub fn with_text(&self, text: String) -> Self {
        let (document, error) = match read(&text) {
            Ok(document) => (document, None),
            Err(error) => (self.document.clone(), Some(error)),
        };
        Self { document, typed: Some(Rc::new(Typed { text, error })), baseline: self.baseline.clone() }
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
        self.typed.as_ref().map_or_else(|| document::write(&self.document), |typed| typed.text.clone())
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
