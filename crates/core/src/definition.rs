//! The stable face of the crate: read a definition, check it, mend it, render it and compare it.

use std::rc::Rc;

use crate::diff::{self, Deployed};
use crate::document::{self, Node, Path, ReadError};
use crate::inputs::Scope;
use crate::{Cost, Diff, File, Finding, Policy, Target, order};

/// How often "fix all" goes round before it gives up on fixes that undo each other.
const MAX_FIX_ROUNDS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Adds the rules of one target to those that hold for all.
    pub target: Option<Target>,
    /// Checks this stage alone.
    pub stage: Option<String>,
    pub policy: Option<Rc<Policy>>,
    /// The definition only stands for a user's own files, whose author has never seen it.
    #[doc(hidden)]
    pub is_source: bool,
}

impl Options {
    pub fn for_target(target: Target) -> Self {
        Self { target: Some(target), ..Self::default() }
    }

    #[doc(hidden)]
    pub fn fixes_level_of(&self, rule: &str) -> bool {
        self.policy.as_ref().is_some_and(|policy| policy.level_of(rule).is_some())
    }

    /// Gives each finding the level that the policy sets for its rule, and drops those that it switches off.
    #[doc(hidden)]
    pub fn apply_levels(&self, findings: &mut Vec<Finding>) {
        findings.retain_mut(|finding| match self.policy.as_ref().and_then(|policy| policy.level_of(finding.rule)) {
            Some(Some(severity)) => {
                finding.severity = severity;
                true
            }
            Some(None) => false,
            None => true,
        });
    }
}

/// A definition as it was typed, valid or not.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    #[doc(hidden)]
    pub document: Node,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Rendered {
    /// Empty if any finding is an error.
    pub files: Vec<File>,
    pub findings: Vec<Finding>,
}

impl Definition {
    /// Reads YAML or JSON. Findings will name `file`.
    pub fn parse(file: &str, text: &str) -> Result<Self, ReadError> {
        document::read(file, text).map(|document| Self { document })
    }

    /// The definition as YAML, with its comments, and with a secret input wherever it held a secret value.
    pub fn to_yaml(&self) -> String {
        document::write(&crate::secrets::redact(&self.document))
    }

    pub fn stages(&self) -> Vec<&str> {
        self.document.get("stages").iter().flat_map(|stages| stages.entries()).map(|(name, _)| &**name).collect()
    }

    /// Every finding, in the order of the file.
    pub fn check(&self, options: &Options) -> Vec<Finding> {
        self.check_with(Vec::new(), options)
    }

    /// Like [`Self::check`], with the findings of an import among them.
    #[doc(hidden)]
    pub fn check_with(&self, mut findings: Vec<Finding>, options: &Options) -> Vec<Finding> {
        let scope = Scope::unresolved(&self.document);
        findings.retain(|it| {
            options.fixes_level_of(it.rule) || !crate::rules::is_switched_off(&scope.project(), it.rule, &Path::root())
        });
        findings.extend(crate::rules::run(&self.document, options));
        self.as_reported(findings, options)
    }

    /// Applies a policy's levels and the comments that silence a rule, and sorts the findings by their place.
    pub(crate) fn as_reported(&self, mut findings: Vec<Finding>, options: &Options) -> Vec<Finding> {
        options.apply_levels(&mut findings);
        if !options.is_source {
            crate::silences::apply(&crate::silences::in_document(&self.document), &mut findings, options);
        }
        order::sort_by(&mut findings, |a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        findings
    }

    /// Applies safe fixes until none is left, and returns their number.
    pub fn fix(&mut self, options: &Options) -> usize {
        let mut applied = 0;
        for _ in 0..MAX_FIX_ROUNDS {
            let findings = self.check(options);
            let mut touched: Vec<&Path> = Vec::new();
            for finding in &findings {
                // A fix may move what stands near it, so its neighbours wait for the next round.
                let area = finding.path.parent().unwrap_or(&finding.path);
                let Some(fix) = finding.fixes.iter().find(|fix| fix.is_safe) else { continue };
                if touched.iter().all(|other| !other.starts_with(area) && !area.starts_with(other)) {
                    self.document.apply(&fix.edits);
                    touched.push(area);
                }
            }
            if touched.is_empty() {
                break;
            }
            applied += touched.len();
        }
        applied
    }

    /// Accepts all that an import would deploy differently than its source, and returns the findings about it.
    pub fn accept_import_changes(&mut self) -> Vec<Finding> {
        let path = Scope::unresolved(&self.document).project().import_changes().path.clone();
        if self.document.at(&path).is_none() {
            return Vec::new();
        }
        let mut accepted = self.check(&Options::default());
        accepted.retain(|finding| finding.rule == crate::rules::IMPORT_CHANGES);
        for finding in &mut accepted {
            finding.severity = crate::Severity::Warning;
            finding.fixes.clear();
        }
        self.document.apply(&[document::Edit::Remove(path)]);
        accepted
    }

    /// The monthly estimate of one stage, or else the sum of all with each among its `stages`.
    ///
    /// Fails if there is no such stage.
    pub fn cost(&self, stage: Option<&str>) -> Result<Cost, String> {
        let stages = self.stages();
        match stage {
            Some(stage) if !stages.contains(&stage) => Err(crate::words::no_such_stage(stage, &stages)),
            None if !stages.is_empty() => Ok(Cost::sum(stages.iter().map(|it| self.cost_in(Some(it))).collect())),
            Some(_) | None => Ok(self.cost_in(stage)),
        }
    }

    pub(crate) fn cost_in(&self, stage: Option<&str>) -> Cost {
        let mut cost = crate::cost::estimate(&Scope::new(&self.document, stage).project());
        if let Some(fault) = crate::rules::type_errors(&self.document).first() {
            cost.not_priced.push(format!("`{}` cannot be understood, so more may be missing.", fault.path));
            cost.is_complete = false;
        }
        cost
    }

    /// What deploying `newer` over this definition does with `target`, in one stage or in each.
    ///
    /// Fails if neither definition has that stage.
    pub fn diff(&self, newer: &Self, target: Target, stage: Option<&str>) -> Result<Diff, String> {
        diff::between(self, newer, target, stage, Deployed::OldDefinition)
    }

    /// Like [`Self::diff`], where what is deployed is still the code that this definition adopts.
    #[doc(hidden)]
    pub fn diff_from_adopted_code(&self, newer: &Self, target: Target, stage: Option<&str>) -> Result<Diff, String> {
        diff::between(self, newer, target, stage, Deployed::AdoptedCode)
    }

    /// The files of `target`, unless the definition has an error for it. Every stage is checked.
    pub fn render(&self, target: Target, policy: Option<Rc<Policy>>) -> Rendered {
        let findings = self.check(&Options { policy, ..Options::for_target(target) });
        let files = if findings.iter().any(Finding::is_error) {
            Vec::new()
        } else {
            let mut files = crate::render::preview(&self.document, target);
            files.push(crate::render::manifest::of(&files));
            files
        };
        Rendered { files, findings }
    }
}
