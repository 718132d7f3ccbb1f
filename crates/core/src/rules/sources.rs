//! Faults of an imported file that a definition cannot have. They belong to the file, and do not follow the import.

use super::*;
use crate::document::{Origin, Path};

pub const SYNTAX: Rule = Rule {
    name: "syntax",
    level: Level::TypeError,
    why: "The designer's text cannot be read as a definition. Nothing else is checked or exported until it can.",
    source: MANUAL,
    check: Check::Elsewhere,
};

pub const REFUSED: Rule = Rule {
    name: "source-refused",
    level: Level::Error,
    why: "The file's own tool, or Azure, refuses it as written: a block that azurerm demands is missing, say, or a \
          boolean stands where ARM needs a string. Rendering mends this.",
    source: AZURERM,
    check: Check::Elsewhere,
};

pub const IGNORED: Rule = Rule {
    name: "source-ignored",
    level: Level::Warning,
    why: "The file has a setting that never takes effect, such as a path on a TCP probe or a property that its API \
          version lacks.",
    source: API,
    check: Check::Elsewhere,
};

pub const SUBNET_DELEGATION: Rule = Rule {
    name: "subnet-delegation",
    level: Level::Error,
    why: "The subnet of an environment with workload profiles must be delegated to Microsoft.App/environments, and \
          that of a Consumption-only environment must not.",
    source: docs!("custom-virtual-networks"),
    check: Check::Elsewhere,
};

pub const LEFT_BEHIND: Rule = Rule {
    name: "import-left-behind",
    level: Level::Note,
    why: "A definition has no place for this part of the file, so an import does not carry it.",
    source: "docs/importing.md",
    check: Check::Elsewhere,
};

pub const BECAME_INPUT: Rule = Rule {
    name: "import-became-input",
    level: Level::Note,
    why: "An expression that cannot be evaluated without Azure becomes an input, which remembers it.",
    source: "docs/importing.md",
    check: Check::Elsewhere,
};

pub const POLICY: Rule = Rule {
    name: "policy",
    level: Level::TypeError,
    why: "The platform team's policy does not allow this value.",
    source: "docs/embedding.md",
    check: Check::Elsewhere,
};

pub(super) const RULES: &[Rule] = &[REFUSED, IGNORED, SUBNET_DELEGATION, LEFT_BEHIND, BECAME_INPUT, POLICY, SYNTAX];

impl Rule {
    /// A finding of this rule at a place in a source file.
    #[doc(hidden)]
    pub fn finding(&self, origin: Option<&Origin>, message: impl Into<String>) -> Finding {
        let mut finding = Finding::new(self.name, self.severity(true), Path::root(), message.into());
        finding.locate(origin);
        finding
    }
}
