//! Takes secret values out of text that cannot be parsed.
//!
//! What the last readable version held is known to be secret or not. Anything newer is judged by keys and indentation.

use std::collections::HashSet;

use regex_lite::Regex;

use super::is_credential_name;
use super::slips::{HOMES, is_harmless_key};
use crate::document::{Node, Path};
use crate::inputs::Scope;
use crate::reference::has_reference;
use crate::schema::{Declared, Kind, Project, parse_flag};

/// A shorter secret could be part of any word, so it is looked for only where secrets stand.
const MIN_DISTINCT_LENGTH: usize = 8;

pub fn redact_text(text: &str, last_read: &Node) -> String {
    let mut reader = LineRedactor::new(last_read);
    let mut redacted = String::new();
    for line in text.split_inclusive('\n') {
        let (content, end) = line.split_at(line[..comment_start(line)].trim_end().len());
        redacted += &reader.redact_line(content);
        redacted += end;
    }
    redact_comments(&redacted)
}

fn comment_start(line: &str) -> usize {
    let is_outside_quotes =
        |at: &usize| ['"', '\''].iter().all(|quote| line[..*at].matches(*quote).count().is_multiple_of(2));
    let is_after_space = |at: &usize| *at == 0 || line[..*at].ends_with(' ');
    line.match_indices('#').map(|(at, _)| at).filter(is_after_space).find(is_outside_quotes).unwrap_or(line.len())
}

/// Blanks the value of a secret that has been commented out.
pub fn redact_comments(text: &str) -> String {
    let mut redacted = String::new();
    let mut is_among_secrets = false;
    for line in text.split_inclusive('\n') {
        let body = line.trim().trim_start_matches(['#', ' ']);
        if let Some(key) = body.strip_suffix(':').filter(|key| !key.contains(' ')) {
            is_among_secrets = HOMES.contains(&key);
        }
        let value =
            line.split_once("value: ").filter(|(before, _)| is_among_secrets && before.trim_start().starts_with('#'));
        match value.filter(|(_, value)| !has_reference(value)) {
            Some((before, value)) => {
                let end = &value[value.trim_end().trim_end_matches([' ', '}']).len()..];
                redacted.extend([before, "value: \"\"", end]);
            }
            None => redacted += line,
        }
    }
    redacted
}

struct LineRedactor<'a> {
    secret_inputs: Vec<&'a str>,
    /// Each line of each value, by whether a save would keep it.
    plain_lines: HashSet<&'a str>,
    secret_lines: Vec<&'a str>,
    /// The keys of lists and objects, such as `template`. One of them ends a list of secrets at any indentation.
    section_keys: HashSet<&'static str>,
    key: Regex,
    /// The column of the key under which secrets are being listed.
    home: Option<usize>,
    /// The column of the key whose secret value may go on in the next line.
    open_value: Option<usize>,
}

impl<'a> LineRedactor<'a> {
    fn new(last_read: &'a Node) -> Self {
        let scope = Scope::unresolved(last_read);
        let is_secret_input = |key: &&str| scope.project().inputs().get(key).secret().is_on();
        let input_keys = last_read.get("inputs").map_or(&[][..], Node::entries).iter().map(|(key, _)| &**key);
        let saved = super::redact(last_read);
        let (mut plain_lines, mut secret_lines) = (HashSet::new(), Vec::new());
        last_read.walk(&Path::root(), &mut |path, node| {
            let lines = node.scalar().into_iter().flat_map(str::lines).map(str::trim).filter(|it| !it.is_empty());
            if saved.at(path) == Some(node) {
                plain_lines.extend(lines);
            } else {
                secret_lines.extend(lines);
            }
        });
        let mut section_keys = HashSet::new();
        collect_section_keys(Project::KIND, &mut section_keys);
        Self {
            secret_inputs: input_keys.filter(is_secret_input).collect(),
            plain_lines,
            secret_lines,
            section_keys,
            key: Regex::new(r#"(?:^[\s-]*|[{,]\s+|\{)["']?([\w-]+)["']?:"#)
                .expect("the pattern is fixed, and has a test"),
            home: None,
            open_value: None,
        }
    }

    fn redact_line(&mut self, line: &str) -> String {
        let body = line.trim_start();
        let indent = line.len() - body.len();
        if body.is_empty() {
            return line.to_owned();
        }
        let first_key = self.key.captures(line).and_then(|found| found.get(1)).map(|key| key.as_str());
        let is_setting = first_key.is_some_and(|key| is_harmless_key(key) || self.section_keys.contains(key));
        if self.open_value.is_some_and(|column| indent > column) && !is_setting && !self.is_plain(body) {
            return String::new();
        }
        self.open_value = None;
        // After Enter, the caret is at the margin, where neither an item nor a value can belong to anything else.
        let lacks_indentation = indent == 0 && (body.starts_with('-') || first_key == Some("value"));
        let is_under = |column: usize| indent > column || indent == column && body.starts_with('-');
        let is_inside = self.home.is_some_and(|column| is_under(column) || lacks_indentation);
        // Only a line that opens a block ends the list. Any other may be a stray one in the middle of it.
        if !is_inside && (body.ends_with(':') || body.starts_with('-')) {
            self.home = None;
        }
        let mut redacted = self.blank_values(line, is_inside);
        for secret in self.secret_lines.iter().filter(|secret| secret.len() >= MIN_DISTINCT_LENGTH) {
            if !self.plain_lines.iter().any(|plain| plain.contains(secret)) {
                redacted = redacted.replace(secret, "");
            }
        }
        redacted
    }

    fn blank_values(&mut self, line: &str, mut is_inside: bool) -> String {
        let found: Vec<_> = self.key.captures_iter(line).filter_map(|it| it.get(0).zip(it.get(1))).collect();
        let (mut redacted, mut copied, mut is_flow) = (String::new(), 0, false);
        for (position, (whole, key)) in found.iter().enumerate() {
            is_flow |= whole.as_str().contains('{');
            let end = match found.get(position + 1) {
                Some((next, _)) if is_flow || next.as_str().starts_with('{') => next.start(),
                _ if is_flow => whole.end() + length_of_last_value(&line[whole.end()..]),
                _ => line.len(),
            };
            let value = line[whole.end()..end].trim();
            let opens_block = matches!(value, "" | "[" | "{");
            let is_of_secret_input = self.secret_inputs.contains(&key.as_str());
            if opens_block && (HOMES.contains(&key.as_str()) || is_of_secret_input) {
                self.home = self.home.filter(|_| is_inside).or(Some(key.start()));
                is_inside = true;
            } else if opens_block && is_inside && self.section_keys.contains(key.as_str()) {
                (self.home, is_inside) = (None, false);
            } else if is_of_secret_input || self.takes_secret(key.as_str(), line, is_inside) {
                self.open_value = Some(key.start()).filter(|_| !is_flow);
                if !opens_block && !self.is_plain(value) && whole.end() >= copied {
                    redacted.extend([&line[copied..whole.end()], " \"\""]);
                    copied = end;
                }
            }
        }
        redacted + &line[copied..]
    }

    fn takes_secret(&self, key: &str, line: &str, is_inside: bool) -> bool {
        let is_elsewhere = is_credential_name(key) && !line.contains(&format!("{key}: {{"))
            || key == "default" && line.contains("secret: true");
        is_elsewhere || is_inside && !is_harmless_key(key) && key != "terraform"
    }

    fn is_plain(&self, value: &str) -> bool {
        if let Some(items) = value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            return items.split(',').map(str::trim).all(|item| matches!(item, "" | "\"\"") || self.is_plain_item(item));
        }
        self.is_plain_item(value)
    }

    fn is_plain_item(&self, value: &str) -> bool {
        let bare = value.trim_start_matches("- ").trim_matches(['"', '\'']);
        let is_sole_reference = bare.starts_with("${{") && bare.find("}}").is_none_or(|end| end + 2 == bare.len());
        is_sole_reference
            || parse_flag(bare).is_some()
            || self.plain_lines.contains(bare) && !self.secret_lines.contains(&bare)
    }
}

/// The brackets at the end of a line close what is around the value, but for one that closes its own list.
fn length_of_last_value(rest: &str) -> usize {
    let length = rest.trim_end_matches([' ', '}', ']', ',']).len();
    match rest[length..].find(']') {
        Some(bracket) if rest.trim_start().starts_with('[') => length + bracket + 1,
        _ => length,
    }
}

fn collect_section_keys(kind: Kind, keys: &mut HashSet<&'static str>) {
    for field in kind.item().shape().iter().flat_map(|shape| shape.fields()) {
        if !field.kind.is_scalar() {
            keys.insert(field.key);
            collect_section_keys(field.kind, keys);
        }
    }
}
