//! The shapes that Azure demands of names.

use super::Report;
use crate::finding::Finding;
use crate::reference::Part;
use crate::schema::{At, Place, Text};

#[derive(Clone, Copy)]
pub(super) struct NameFormat {
    pub noun: &'static str,
    pub length: (usize, usize),
    /// What may stand between the ends, besides lower-case letters and digits.
    pub marks: &'static str,
    pub allows_capitals: bool,
    pub allows_digit_first: bool,
    pub allows_double_hyphen: bool,
}

pub(super) const DNS_LABEL: NameFormat = NameFormat {
    noun: "",
    length: (1, 63),
    marks: "-",
    allows_capitals: false,
    allows_digit_first: true,
    allows_double_hyphen: true,
};
/// The format of apps and of what is named like them.
pub(super) const STRICT: NameFormat =
    NameFormat { allows_digit_first: false, allows_double_hyphen: false, ..DNS_LABEL };

impl NameFormat {
    fn allows(&self, c: char) -> bool {
        c.is_ascii_lowercase()
            || c.is_ascii_digit()
            || self.marks.contains(c)
            || self.allows_capitals && c.is_ascii_uppercase()
    }

    /// `unknown` is the number of characters that merely stand in for what is not known yet.
    fn problem(&self, name: &str, unknown: usize) -> Option<String> {
        let (min, max) = self.length;
        let length = name.chars().count();
        Some(match name.chars().find(|c| !self.allows(*c)) {
            Some(c) if c.is_ascii_uppercase() => "has capital letters, and must be lower case".to_owned(),
            Some('.') => "has a dot, which is not allowed".to_owned(),
            Some('_') => "has an underscore, which is not allowed".to_owned(),
            Some(c) => format!("has the character {c:?}, which is not allowed"),
            None if length - unknown > max => {
                format!("is too long: {} characters, where the most is {max}", length - unknown)
            }
            None if length < min && unknown == 0 => format!("is too short: the least is {min} characters"),
            None if name.starts_with(|c| self.marks.contains(c)) || name.ends_with(|c| self.marks.contains(c)) => {
                "must start and end with a letter or digit".to_owned()
            }
            None if !self.allows_digit_first && name.starts_with(|c: char| c.is_ascii_digit()) => {
                "must start with a letter".to_owned()
            }
            None if !self.allows_double_hyphen && name.contains("--") => {
                "has two hyphens in a row, which is not allowed".to_owned()
            }
            None => return None,
        })
    }

    pub fn is_valid(&self, name: &str) -> bool {
        self.problem(name, 0).is_none()
    }

    fn repair(&self, name: &str) -> Option<String> {
        let name = if self.allows_capitals { name.to_owned() } else { heck::ToKebabCase::to_kebab_case(name) };
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let joined = words.collect::<Vec<_>>().join(if self.marks.contains('-') { "-" } else { "" });

        Some(joined[..joined.len().min(self.length.1)].trim_end_matches('-').to_owned())
            .filter(|name| self.is_valid(name))
    }

    /// Checks a name, or as much of it as is known. Its fix renames the references too.
    pub fn check<'r>(&self, place: &At<Text>, report: &'r mut Report) -> Option<&'r mut Finding> {
        let (name, unknown) = with_stand_ins(place).filter(|(name, _)| !name.is_empty())?;
        let problem = self.problem(&name, unknown)?;
        let shown = without_value(if unknown == 0 { &name } else { place.raw().unwrap_or_default() });
        let finding = report.add(place, format!("The {} name `{shown}` {problem}.", self.noun));
        let can_be_set = place.sole_input().is_some() || place.raw() == Some(&name);
        if let Some(repaired) = self.repair(&name).filter(|_| unknown == 0 && can_be_set && shown == name) {
            finding.fix(format!("Rename to {repaired}"), crate::names::rename_value(place, &repaired));
        }
        Some(finding.only_warn_if(place.has_empty_input()))
    }

    /// Checks a name that is the key of a map entry, or follows from it.
    pub fn check_key(&self, entry: &Place, name: &str, report: &mut Report) {
        let Some(problem) = self.problem(name, 0) else { return };
        let finding = report.add(entry, format!("The {} name `{name}` {problem}.", self.noun));
        if let Some(repaired) = self.repair(name) {
            finding.fix(
                format!("Rename to {repaired}"),
                crate::names::rename_key(entry.scope.document, &entry.path, &repaired),
            );
        }
    }
}

/// The text with one letter in place of each unknown part, and the number of those parts.
pub(super) fn with_stand_ins(place: &At<Text>) -> Option<(String, usize)> {
    if let Some(text) = place.resolve().known() {
        return Some((text.into_owned(), 0));
    }
    let known = |part: &Part| match part {
        Part::Literal(text) => Some((*text).to_owned()),
        Part::Input(name) => place.scope.value(name).map(String::from),
        Part::Attribute(..) => None,
    };
    let parts: Vec<_> = place.parts().iter().map(known).collect();
    let unknown = parts.iter().filter(|part| part.is_none()).count();
    (!parts.is_empty())
        .then(|| (parts.into_iter().map(|part| part.unwrap_or_else(|| "x".to_owned())).collect(), unknown))
}

/// A name that is typed as `name=value` or `name: value` holds a value, perhaps a secret one.
pub(super) fn without_value(name: &str) -> &str {
    name.split_inclusive('=').next().and_then(|name| name.split_inclusive(": ").next()).unwrap_or_default()
}
