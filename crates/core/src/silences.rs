//! Comments that silence one rule at one line: `# stowplan-ignore RULE: the reason`.

use std::collections::HashMap;

use crate::document::{Node, Origin};
use crate::rules::sources::{POLICY, SILENCE_UNUSED, group_of};
use crate::words::{closest, did_you_mean};
use crate::{Finding, Options, Rule};

pub const MARK: &str = "stowplan-ignore";

pub struct Silence {
    rule: String,
    has_reason: bool,
    /// Where a note about it stands.
    origin: Origin,
    /// The line that it is beside or above.
    line: u32,
}

impl Silence {
    /// `comment` is what follows the `#` or `//`.
    pub fn read(comment: &str, origin: Origin, line: u32) -> Option<Self> {
        let rest = comment.trim_start().strip_prefix(MARK)?.trim_start_matches([' ', ':']);
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).unwrap_or(rest.len());
        let (rule, reason) = rest.split_at(end);
        // After a comma, the writer has meant a second rule.
        let has_reason = !reason.starts_with(',') && reason.contains(char::is_alphanumeric);
        Some(Self { rule: rule.to_owned(), has_reason, origin, line })
    }

    fn obstacle(&self, options: &Options) -> Option<String> {
        let name = &self.rule;
        let Some(rule) = Rule::named(name) else {
            let advice = did_you_mean(closest(name, Rule::all().map(|rule| rule.name)));
            return Some(format!("It names no rule. Write `{MARK} RULE: the reason`.{advice}"));
        };
        if rule.name == POLICY.name || options.fixes_level_of(name) {
            Some("No comment can silence a policy, or a rule whose level the policy sets.".to_owned())
        } else if !rule.can_be_switched_off() {
            Some(format!("The rule `{name}` cannot be switched off."))
        } else if !self.has_reason {
            Some(format!("It needs one rule and a reason, as in `{MARK} {name}: the reason`."))
        } else {
            None
        }
    }
}

/// Those among the comments of a definition.
pub fn in_document(document: &Node) -> Vec<Silence> {
    let mut silences = Vec::new();
    collect(document, &mut silences);
    // An alias repeats the comments of its anchor.
    crate::order::sort_by(&mut silences, |a, b| (a.line, &a.rule).cmp(&(b.line, &b.rule)));
    silences.dedup_by(|a, b| (a.line, &a.rule) == (b.line, &b.rule));
    silences
}

fn collect(node: &Node, silences: &mut Vec<Silence>) {
    if let (Some(trivia), Some(origin)) = (&node.trivia, &node.origin) {
        let read = |comment: &String, line| Silence::read(comment.trim_start_matches('#'), origin.clone(), line);
        silences.extend(trivia.above.iter().chain(&trivia.beside).filter_map(|it| read(it, origin.line)));
        silences.extend(trivia.below.iter().filter_map(|it| read(it, u32::MAX)));
    }
    for child in node.items().iter().chain(node.entries().iter().map(|(_, child)| child)) {
        collect(child, silences);
    }
}

/// Drops the findings that are silenced, and adds a note for each comment that silences none.
pub fn apply(silences: &[Silence], findings: &mut Vec<Finding>, options: &Options) {
    if silences.is_empty() {
        return;
    }
    let mut is_used: HashMap<(&str, u32, &str), bool> = HashMap::new();
    for silence in silences.iter().filter(|silence| silence.obstacle(options).is_none()) {
        is_used.insert((&silence.origin.file, silence.line, &silence.rule), false);
    }
    findings.retain(|finding| {
        let Some((file, line)) = finding.file.as_deref().zip(finding.line) else { return true };
        let names = [Some(finding.rule), group_of(finding.rule)];
        let is_it = |key: &(&str, u32, &str)| key.1 == line && key.0 == file && names.contains(&Some(key.2));
        let silence = is_used.iter_mut().find(|(key, _)| is_it(key) && !options.fixes_level_of(finding.rule));
        silence.map(|(_, is_used)| *is_used = true).is_none()
    });
    let mut notes = Vec::new();
    for silence in silences {
        let cause = match silence.obstacle(options) {
            Some(obstacle) => obstacle,
            // The finding may be in a stage that is not being checked.
            None if is_used[&(&*silence.origin.file, silence.line, &*silence.rule)] || options.stage.is_some() => {
                continue;
            }
            None => format!("Its line has no finding of `{}`, so remove it.", silence.rule),
        };
        notes.push(
            SILENCE_UNUSED.finding(Some(&silence.origin), format!("This `{MARK}` comment silences nothing. {cause}")),
        );
    }
    options.apply_levels(&mut notes);
    findings.extend(notes);
}
