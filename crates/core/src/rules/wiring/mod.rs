//! Rules about how resources hang together. They read a [`Wiring`], so one rule judges definitions and users' code.

mod access;
mod azd;
mod images;
mod names;
mod networks;
mod order;
mod reach;
mod roles;
mod secrets;
mod sign_in;

use super::{Check, Level, Report, Rule};
use crate::document::Path;
use crate::wiring::{Id, Survey, UsedFor, WiredUse, WiredValue, Wiring, types};
use crate::{Finding, Options};

pub(super) type WiringCheck = fn(&Survey, &mut Report);

pub(super) const TOPICS: &[&[Rule]] = &[
    order::RULES,
    access::RULES,
    roles::RULES,
    reach::RULES,
    networks::RULES,
    images::RULES,
    azd::RULES,
    sign_in::RULES,
];

/// The checks that only users' own files get, by the names of their rules. Either a definition cannot have the fault,
/// or a rule of that name finds it in the definition's fields and offers a fix. The page is smaller without them.
const OF_SOURCES: &[&[(&str, WiringCheck)]] = &[
    order::OF_SOURCES,
    access::OF_SOURCES,
    roles::OF_SOURCES,
    reach::OF_SOURCES,
    networks::OF_SOURCES,
    secrets::OF_SOURCES,
    images::OF_SOURCES,
    names::OF_SOURCES,
    azd::OF_SOURCES,
    sign_in::OF_SOURCES,
];

/// The findings of the wiring of a user's own files.
pub fn check_source(wiring: &Wiring) -> Vec<Finding> {
    let survey = Survey::new(wiring);
    let mut report = Report::new(&Options { is_source: true, ..Options::default() });
    for rule in Rule::all() {
        report.rule = rule;
        if let Check::Wiring(check) = rule.check {
            check(&survey, &mut report);
        }
        for (_, check) in OF_SOURCES.iter().copied().flatten().filter(|(name, _)| *name == rule.name) {
            check(&survey, &mut report);
        }
    }
    report.findings
}

impl Report {
    fn add_at(&mut self, value: WiredValue, message: impl Into<String>) -> &mut Finding {
        let path = value.field.cloned().unwrap_or_else(Path::root);
        let mut finding = Finding::new(self.rule.name, self.rule.severity(false), path, message.into());
        finding.locate(value.origin);
        self.findings.push_mut(finding)
    }
}

impl Survey<'_> {
    /// Such as "the vault `main`".
    fn the(&self, id: Id) -> String {
        let declared = types::declarations().find(|declared| self.resources[id].is(declared.arm_type));
        let noun = self.service(id).map(|service| service.noun).or(declared.map(|declared| declared.noun));
        format!("the {} {}", noun.unwrap_or("resource"), self.title(id))
    }

    /// Such as "`api` pulls from the registry `main`".
    fn describe(&self, usage: &WiredUse) -> String {
        format!("{} {} {}", self.title(usage.workload), usage.purpose.verb(), self.the(usage.service))
    }

    /// The first use of each service by each workload, for each purpose.
    fn distinct_uses(&self) -> impl Iterator<Item = &WiredUse<'_>> {
        let mut seen = std::collections::HashSet::new();
        self.uses.iter().filter(move |it| seen.insert((it.workload, it.service, it.purpose as u8, it.signers.clone())))
    }
}

/// Such as "the secrets `a`, `b`, `c` and 4 more".
fn some_of(noun: &str, mut names: Vec<String>) -> String {
    const SHOWN: usize = 3;
    let ending = if names.len() == 1 { "" } else { "s" };
    if names.len() > SHOWN + 1 {
        let rest = names.split_off(SHOWN);
        names.push(format!("{} more", rest.len()));
    }
    format!("{noun}{ending} {}", crate::words::series(&names, "and"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_check_of_sources_belongs_to_a_rule() {
        for (name, _) in super::OF_SOURCES.iter().copied().flatten() {
            assert!(super::Rule::named(name).is_some(), "{name}");
        }
    }
}
