//! Names that are partly generated, and those of resources that a definition would leave behind.

use super::*;
use crate::resources::NameFormat;
use crate::rules::format::naming::{APP, JOB};
use crate::wiring::Samples;

pub(super) const OF_SOURCES: &[(&str, WiringCheck)] = &[
    ("app-name-format", |survey, report| check_all(survey, types::APP, APP, report)),
    ("job-name-format", |survey, report| check_all(survey, types::JOB, JOB, report)),
    ("neighbour-name-format", neighbours),
];

fn neighbours(survey: &Survey, report: &mut Report) {
    let is_service = |arm_type: &str| types::SERVICES.iter().any(|service| service.arm_type == arm_type);
    for declared in types::declarations().filter(|declared| is_service(declared.arm_type)) {
        let Some(format) = declared.naming.and_then(|naming| naming.format) else { continue };
        if [types::STORAGE, types::REGISTRY, types::VAULT].contains(&declared.arm_type) {
            check_all(survey, declared.arm_type, format, report);
            continue;
        }
        // For the others, Stowplan keeps to a narrower alphabet than Azure is known to demand.
        for name in survey.created(declared.arm_type).into_iter().map(|id| survey.name(id)) {
            let (Samples { mild, .. }, unknown) = samples_of(name);
            let (length, most) = (mild.chars().count() - unknown, format.length.1);
            if length > most {
                let problem = format!("is too long: {length} characters, where the most is {most}");
                report.add_at(name, format!("The {} name `{}` {problem}.", format.noun, name.shown()));
            }
        }
    }
}

/// What a name can turn out as, and how many letters in that only stand in for unknown parts.
fn samples_of(name: WiredValue) -> (Samples, usize) {
    let (mut whole, mut unknown) = (Samples { mild: String::new(), harsh: String::new() }, 0);
    for (text, hole) in name.parts() {
        let (mild, harsh) = match hole.map(|hole| &hole.samples) {
            None => ("", ""),
            Some(Some(samples)) => (samples.mild.as_str(), samples.harsh.as_str()),
            Some(None) => {
                unknown += 1;
                ("x", "x")
            }
        };
        whole.mild += &format!("{text}{mild}");
        whole.harsh += &format!("{text}{harsh}");
    }
    (whole, unknown)
}

fn check_all(survey: &Survey, type_name: &str, format: NameFormat, report: &mut Report) {
    for id in survey.created(type_name) {
        let name = survey.name(id);
        if name.is_absent() {
            continue;
        }
        let (Samples { mild, harsh }, unknown) = samples_of(name);
        let (noun, shown) = (format.noun, name.shown());
        if let Some(problem) = format.problem(&mild, unknown) {
            report.add_at(name, format!("The {noun} name `{shown}` {problem}."));
        } else if let Some(problem) = format.problem(&harsh, unknown) {
            let message = format!("The {noun} name `{shown}` can turn out as `{harsh}`, which {problem}.");
            report.add_at(name, message).only_warn();
        }
    }
}
