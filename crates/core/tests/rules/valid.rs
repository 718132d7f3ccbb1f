//! What must not be reported.

use stowplan_core::{Finding, Severity, Target};

use crate::{assert_none, describe, in_crate, options, overlay, read, read_folder};

const MAIN_TARGETS: [Target; 4] = [Target::Terraform, Target::Bicep, Target::AzdBicep, Target::AzdTerraform];

#[test]
fn the_base_of_the_cases_has_no_finding_in_any_target() {
    for target in Target::ALL {
        assert_eq!(overlay::definition("{}").check(&options(Some(*target))), [], "{target}");
    }
}

#[test]
fn what_looks_wrong_and_is_valid_has_no_error() {
    let mut failures = Vec::new();
    for (title, changes) in read(&in_crate("tests/rules/valid.yaml")).document.entries() {
        for site in overlay::sites(&[changes]) {
            for target in MAIN_TARGETS.map(Some).into_iter().chain([None]) {
                let mut findings = overlay::apply(&[changes], site).check(&options(target));
                findings.retain(Finding::is_error);
                failures.extend((!findings.is_empty()).then(|| format!("{title}, {target:?}:{}", describe(&findings))));
            }
        }
    }
    assert_none(failures);
}

#[test]
fn the_starter_templates_have_no_error_or_warning() {
    let mut failures = Vec::new();
    for example in read_folder("../../examples") {
        for target in MAIN_TARGETS {
            let mut findings = example.check(&options(Some(target)));
            findings.retain(|finding| finding.severity > Severity::Note);
            failures.extend(findings.first().map(|it| format!("{:?}, {target}:{}", it.file, describe(&findings))));
        }
    }
    assert_none(failures);
}
