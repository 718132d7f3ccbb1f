//! What a check reports.

use serde::Serialize;

use crate::document::{Edit, Origin, Path};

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
    /// The stages in which it holds; empty if it holds in all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fix {
    pub title: String,
    /// A safe fix has no alternative and changes nothing that the author can have meant.
    #[serde(rename = "safe")]
    pub is_safe: bool,
    #[serde(skip)]
    pub edits: Vec<Edit>,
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
            stages: Vec::new(),
            fixes: Vec::new(),
        }
    }

    #[doc(hidden)]
    pub fn locate(&mut self, origin: Option<&Origin>) {
        self.file = origin.map(|origin| origin.file.to_string());
        self.line = origin.map(|origin| origin.line);
        self.column = origin.map(|origin| origin.column);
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
        self.fixes.push(Fix { title: title.into(), is_safe: false, edits: edits.into() });
        self
    }

    pub(crate) fn safe_fix(&mut self, title: impl Into<String>, edits: impl Into<Vec<Edit>>) -> &mut Self {
        self.fixes.push(Fix { title: title.into(), is_safe: true, edits: edits.into() });
        self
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
