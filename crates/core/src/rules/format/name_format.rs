//! Holds names to the shapes that Azure demands.

use crate::finding::Finding;
use crate::reference::Part;
use crate::resources::NameFormat;
use crate::rules::Report;
use crate::schema::{At, Place, Text};

impl NameFormat {
    /// Checks a name, or as much of it as is known. Its fix renames the references too.
    pub(in crate::rules) fn check<'r>(&self, place: &At<Text>, report: &'r mut Report) -> Option<&'r mut Finding> {
        let (name, unknown) = with_stand_ins(place).filter(|(name, _)| !name.is_empty())?;
        let problem = self.problem(&name, unknown)?;
        let whole = if unknown == 0 { name.clone() } else { place.shown(report.is_source) };
        let shown = without_value(&whole);
        let finding = report.add(place, format!("The {} name `{shown}` {problem}.", self.noun));
        let can_be_set = place.sole_input().is_some() || place.raw() == Some(&name);
        if let Some(repaired) = self.repair(&name).filter(|_| unknown == 0 && can_be_set && shown == name) {
            finding.fix(format!("Rename to {repaired}"), crate::names::rename_value(place, &repaired));
        }
        Some(finding.only_warn_if(place.has_empty_input()))
    }

    /// Checks a name that is the key of a map entry, or follows from it.
    pub(in crate::rules) fn check_key(&self, entry: &Place, name: &str, report: &mut Report) {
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
pub fn with_stand_ins(place: &At<Text>) -> Option<(String, usize)> {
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
pub fn without_value(name: &str) -> &str {
    name.split_inclusive('=').next().and_then(|name| name.split_inclusive(": ").next()).unwrap_or_default()
}
