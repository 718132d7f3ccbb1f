//! What core makes of the definition: its findings, files and cost, and how the files differ from the last ones.
//!
//! While the user types in a large project, only the workload at hand is checked and only the file on screen is
//! printed. The results for all else are kept until the typing ends.

use std::collections::HashMap;
use std::rc::Rc;

use stowplan_core::document::{Node, Path};
use stowplan_core::editing::one_workload;
use stowplan_core::rules::sources::SYNTAX;
use stowplan_core::{Cost, Definition, File, Finding, Options, ReadError, Target, cost, order, render};

use crate::pages::Page;
use crate::state::{State, Typing};
use crate::version::Version;

#[derive(Default)]
pub struct Analysis {
    /// The gravest first.
    pub findings: Vec<Finding>,
    pub files: Vec<Rc<File>>,
    /// The estimate of the chosen stage.
    pub cost: Cost,
    /// The revision of the state that was last looked at.
    revision: Option<u64>,
    /// What was last analysed as a whole.
    whole: Node,
    priced_stage: Option<String>,
    /// Set from the first keystroke until the whole is analysed again.
    lag: Option<Lag>,
    /// The project and target of the files. Those of another are not compared.
    subject: Option<(String, Target)>,
    earlier_files: Vec<Rc<File>>,
}

/// What follows the keystrokes while the rest lags behind.
struct Lag {
    typing: Typing,
    /// The workload whose own findings do.
    checked: Option<Path>,
    /// The workload whose file does, if that is on screen.
    printed: Option<Path>,
}

impl Analysis {
    /// Brings the results up to the state, and says whether the file on screen may have changed.
    pub fn catch_up(&mut self, state: &State) -> bool {
        let is_edited = self.revision != Some(state.revision);
        let was_outdated = self.is_shown_file_outdated();
        self.revision = Some(state.revision);
        if let Some(typing) = &state.typing {
            if is_edited {
                self.follow_keystroke(state, typing);
            }
            return is_edited;
        }
        if is_edited {
            self.earlier_files = std::mem::take(&mut self.files);
        }
        // A pause alone keeps the earlier files, so the lines that the typing has changed stay marked.
        if is_edited || self.lag.is_some() {
            self.renew(state);
        } else if self.priced_stage != state.stage {
            self.price(state);
        }
        is_edited || was_outdated
    }

    /// False while some findings may be missing or outdated.
    pub fn is_complete(&self) -> bool {
        self.lag.is_none()
    }

    pub fn is_shown_file_outdated(&self) -> bool {
        self.lag.as_ref().is_some_and(|lag| lag.printed.is_none())
    }

    fn renew(&mut self, state: &State) {
        self.findings = findings_of(state.now(), &state.options());
        self.files = render::preview(state.document(), state.target).into_iter().map(Rc::new).collect();
        let subject = Some((state.project.id.clone(), state.target));
        if subject != self.subject {
            self.earlier_files.clear();
        }
        self.subject = subject;
        self.whole = state.document().clone();
        self.lag = None;
        self.price(state);
    }

    fn price(&mut self, state: &State) {
        self.cost = cost::estimate(&state.scope(state.document()).project());
        self.priced_stage.clone_from(&state.stage);
    }

    fn follow_keystroke(&mut self, state: &State, typing: &Typing) {
        let lag = match self.lag.take() {
            Some(lag) if lag.typing == *typing => lag,
            // The results are behind by another field's typing too, so they prove nothing about this one.
            Some(_) => Lag { typing: typing.clone(), checked: None, printed: None },
            None => self.begin_typing(state, typing),
        };
        if let Some(error) = state.now().syntax_error() {
            self.findings = vec![syntax_finding(error)];
        } else {
            self.findings.retain(|finding| finding.rule != SYNTAX.name);
        }
        if let Some(workload) = &lag.checked {
            self.findings.retain(|finding| !one_workload::is_own(finding, workload));
            self.findings.extend(one_workload::check(&state.definition(), workload, &state.options()));
            sort_gravest_first(&mut self.findings);
        }
        let print = |workload| one_workload::file(state.document(), workload, state.target, &state.file);
        if let Some(file) = lag.printed.as_ref().and_then(print)
            && let Some(shown) = self.files.iter_mut().find(|shown| shown.path == file.path)
        {
            *shown = Rc::new(file);
        }
        self.lag = Some(lag);
    }

    fn begin_typing(&mut self, state: &State, typing: &Typing) -> Lag {
        self.earlier_files.clone_from(&self.files);
        let workload = match typing {
            Typing::InField(path) => Some(Page::of(path)).filter(Page::is_of_workload).map(|page| page.owner),
            Typing::InText => None,
        };
        let prints_the_same_alone = |workload: &Path| {
            let alone = one_workload::file(&self.whole, workload, state.target, &state.file);
            alone.zip(self.file(&state.file)).is_some_and(|(alone, shown)| alone.text == shown.text)
        };
        Lag {
            typing: typing.clone(),
            checked: workload.clone().filter(|workload| one_workload::can_be_checked(workload, &self.findings)),
            printed: workload.filter(prints_the_same_alone),
        }
    }

    pub fn errors(&self) -> usize {
        self.findings.iter().filter(|finding| finding.is_error()).count()
    }

    /// For "Fix the …".
    pub fn errors_in_words(&self) -> String {
        if self.errors() == 1 { "error".to_owned() } else { format!("{} errors", self.errors()) }
    }

    pub fn file(&self, path: &str) -> Option<&Rc<File>> {
        self.files.iter().find(|file| file.path == path)
    }

    fn earlier(&self, file: &File) -> Option<&Rc<File>> {
        self.earlier_files.iter().find(|earlier| earlier.path == file.path)
    }

    pub fn has_changed(&self, file: &File) -> bool {
        !self.earlier_files.is_empty() && self.earlier(file).is_none_or(|earlier| earlier.text != file.text)
    }

    /// For each line, whether the last edit brought it. A line that is only aligned anew does not count.
    pub fn changed_lines(&self, file: &File) -> Vec<bool> {
        let Some(earlier) = self.earlier(file) else { return vec![false; file.line_count()] };
        let essence = |file: &File, index| file.line(index).replace(' ', "");
        let mut unmatched: HashMap<String, usize> = HashMap::new();
        for index in 0..earlier.line_count() {
            *unmatched.entry(essence(earlier, index)).or_default() += 1;
        }
        let is_new = |index| match unmatched.get_mut(&essence(file, index)) {
            Some(left) if *left > 0 => {
                *left -= 1;
                false
            }
            _ => file.line(index).contains(char::is_alphanumeric),
        };
        (0..file.line_count()).map(is_new).collect()
    }

    /// The file to show for a field: `current` if it has lines of it, or else the one that has most.
    pub fn file_for(&self, field: &Path, current: &str) -> Option<&Rc<File>> {
        field.ancestors().filter(|path| path.parent().is_some()).find_map(|path| {
            let lines = |file: &File| (0..file.line_count()).filter(|index| is_line_of(file, *index, path)).count();
            let counted = self.files.iter().map(|file| (file, lines(file))).filter(|(_, lines)| *lines > 0);
            counted.max_by_key(|(file, lines)| (file.path == current, *lines)).map(|(file, _)| file)
        })
    }
}

/// Every finding of a version, the gravest first.
pub fn findings_of(version: &Version, options: &Options) -> Vec<Finding> {
    let mut findings = match version.syntax_error() {
        Some(error) => vec![syntax_finding(error)],
        None => Definition { document: version.document.clone() }.check(options),
    };
    sort_gravest_first(&mut findings);
    findings
}

fn sort_gravest_first(findings: &mut [Finding]) {
    order::sort_by_key(findings, |finding| std::cmp::Reverse(finding.severity));
}

fn syntax_finding(error: &ReadError) -> Finding {
    let origin = error.origin();
    SYNTAX.finding(Some(&origin), format!("The text cannot be read at line {}. {}", origin.line, error.message))
}

pub fn is_line_of(file: &File, index: usize, field: &Path) -> bool {
    file.field_of_line(index).is_some_and(|own| own.starts_with(field))
}

#[cfg(test)]
mod tests;
