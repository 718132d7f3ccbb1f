//! What a check reports.

use serde::Serialize;

use crate::document::{Edit, Origin, Path};
use crate::outline::{TextEdit, TextRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// It will probably fail or misbehave.
    Warning,
    /// The deployment will be refused.
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The stable name of the rule.
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    pub path: Path,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// Where exactly it stands. Only a check of files gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    /// Other places that bring it about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    /// The stages in which it holds; empty if it holds in all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
    /// Why its fix cannot be made in the text, and what to write. The message ends with the same sentence.
    #[doc(hidden)]
    #[serde(skip)]
    pub declined: Option<String>,
    /// One finding can stand for the same fault in several roots, stages and workloads. A check of files lists them.
    #[doc(hidden)]
    #[serde(skip)]
    pub occurrences: Vec<Occurrence>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Occurrence {
    pub root: Option<String>,
    pub stage: Option<String>,
    pub workload: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fix {
    pub title: String,
    /// A safe fix has no alternative and changes nothing that the author can have meant.
    #[serde(rename = "safe")]
    pub is_safe: bool,
    /// What it does to a definition.
    #[serde(skip)]
    pub edits: Vec<Edit>,
    /// What it does to the order of a user's own resources.
    #[doc(hidden)]
    #[serde(skip)]
    pub dependencies: Vec<Dependency>,
    /// What it does to the text of one file, in order. They have been tried, by reading and checking the result.
    #[serde(rename = "edits", skip_serializing_if = "Vec::is_empty")]
    pub text_edits: Vec<TextEdit>,
}

/// One declaration is to wait for another in the same module.
#[derive(Clone, Debug, PartialEq)]
pub struct Dependency {
    pub later: Origin,
    pub earlier: Origin,
    /// How the module refers to the earlier one. A template may have no symbols.
    pub symbol: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Span {
    /// An item of a list has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<TextRange>,
    pub value: TextRange,
    pub kind: Provenance,
    /// The keys and names that lead to it, which stay when lines move.
    #[doc(hidden)]
    #[serde(skip)]
    pub address: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Provenance {
    /// It is written out, and stands for itself alone.
    Literal,
    /// It is written once and used in several places, as an anchor, a local value or the body of a loop is.
    Shared,
    /// It is an expression, or holds a reference.
    Computed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Related {
    pub message: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

impl Fix {
    fn new(title: String, is_safe: bool, edits: Vec<Edit>) -> Self {
        Self { title, is_safe, edits, dependencies: Vec::new(), text_edits: Vec::new() }
    }
}

impl Span {
    /// The value, unless that is empty or takes several lines and there is a key.
    pub fn underlined(&self) -> TextRange {
        let TextRange { start, end } = self.value;
        self.key.filter(|_| start.line != end.line || start == end).unwrap_or(self.value)
    }
}

impl Finding {
    #[doc(hidden)]
    pub fn new(rule: &'static str, severity: Severity, path: Path, message: String) -> Self {
        Self {
            rule,
            severity,
            message,
            path,
            file: None,
            line: None,
            column: None,
            span: None,
            related: Vec::new(),
            stages: Vec::new(),
            fixes: Vec::new(),
            declined: None,
            occurrences: Vec::new(),
        }
    }

    #[doc(hidden)]
    pub fn locate(&mut self, origin: Option<&Origin>) {
        self.file = origin.map(|origin| origin.file.to_string());
        self.line = origin.map(|origin| origin.line);
        self.column = origin.map(|origin| origin.column);
    }

    /// Points at a second place, if that is in a file.
    #[doc(hidden)]
    pub fn relate(&mut self, origin: Option<&Origin>, message: impl Into<String>) -> &mut Self {
        let Some(Origin { file, line, column }) = origin.cloned() else { return self };
        let related = Related { message: message.into(), file: file.to_string(), line, column, span: None };
        if !self.related.contains(&related) {
            self.related.push(related);
        }
        self
    }

    /// What to underline. Of a key that is not known, that is the key.
    pub fn underlined(&self) -> Option<TextRange> {
        let span = self.span.as_ref()?;
        let is_about_key = ["unknown-key", crate::rules::sources::ARGUMENT_UNKNOWN.name].contains(&self.rule);
        Some(span.key.filter(|_| is_about_key).unwrap_or_else(|| span.underlined()))
    }

    /// Says in the message which stages the finding holds in, unless it holds in all of them.
    #[doc(hidden)]
    pub fn name_stages(&mut self, all: usize) {
        self.stages.dedup();
        if self.stages.len() >= all {
            self.stages.clear();
        } else if !self.stages.is_empty() {
            let noun = if self.stages.len() == 1 { "stage" } else { "stages" };
            self.message += &format!(" (In the {noun} {}.)", crate::words::series(&self.stages, "and"));
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub(crate) fn fix(&mut self, title: impl Into<String>, edits: impl Into<Vec<Edit>>) -> &mut Self {
        self.fixes.push(Fix::new(title.into(), false, edits.into()));
        self
    }

    pub(crate) fn safe_fix(&mut self, title: impl Into<String>, edits: impl Into<Vec<Edit>>) -> &mut Self {
        self.fixes.push(Fix::new(title.into(), true, edits.into()));
        self
    }

    pub(crate) fn order_fix(&mut self, title: String, is_safe: bool, dependencies: Vec<Dependency>) {
        self.fixes.push(Fix { dependencies, ..Fix::new(title, is_safe, Vec::new()) });
    }

    /// Points the line at the part of the field that is most to blame.
    pub(crate) fn shown_at(&mut self, place: &crate::schema::Place) -> &mut Self {
        self.locate(place.scope.document.origin_near(&place.path));
        self
    }

    pub(crate) fn only_warn(&mut self) -> &mut Self {
        self.only_warn_if(true)
    }

    /// Lowers the severity to a warning, where the evidence is weaker than the rule's usual.
    pub(crate) fn only_warn_if(&mut self, is_doubtful: bool) -> &mut Self {
        if is_doubtful {
            self.severity = self.severity.min(Severity::Warning);
        }
        self
    }
}
