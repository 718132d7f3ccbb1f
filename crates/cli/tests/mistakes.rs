//! Runs the command on the mistakes in `tests/mistakes` and `tests/wiring`, which come from public reports.
//!
//! Each folder holds `bad.*`, its mended twin `good.*`, and `case.json`: the report, the `line` of the fault, its
//! `outcome`, and `expect`, a pattern for the finding's rule, path and message. The files are model-labelled.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// Refusals that are warnings, because the same file can also deploy or no source settles it.
const ONLY_WARNED: &[(&str, &str)] = &[
    ("env-value-boolean", "the az command line converts the value"),
    ("four-cores-in-consumption-only", "an environment that names no profile may get them all the same"),
    ("init-container-more-cpu-than-app", "one report, of an update"),
    ("ip-rule-ipv6-range", "no refusal is on record"),
    ("job-profile-in-consumption-only", "an environment that names no profile may get them all the same"),
    ("keyvault-system-identity-first-deploy", "it works on an update"),
    ("liveness-failure-threshold-too-high", "Azure has raised these limits before"),
    ("private-image-without-registry", "the registry may allow anonymous pulls"),
    ("profile-name-too-long", "the limit is not known"),
    ("registry-identity-not-attached", "the environment may hold the identity"),
    ("registry-system-identity-first-pull", "it works on an update"),
    ("subnet-too-small", "an environment that names no profile may get them all the same"),
    ("tcp-allow-insecure", "reported in 2022, and not documented"),
    ("tcp-client-certificate-mode", "reported once, and not documented"),
    ("tcp-traffic-label", "reported in 2022, and not documented"),
    ("volume-names-share-not-storage", "an environment that exists may have a share of that name too"),
];

struct Case {
    name: String,
    facts: Value,
    bad: PathBuf,
    good: PathBuf,
}

impl Case {
    fn expects(&self, finding: &Value) -> bool {
        let pattern = regex_lite::Regex::new(&format!("(?i){}", self.facts["expect"].as_str().unwrap())).unwrap();
        pattern.is_match(&["rule", "path", "message"].map(|key| finding[key].as_str().unwrap()).join(" "))
    }

    fn is_in(&self, list: &[(&str, &'static str)]) -> Option<&'static str> {
        list.iter().find(|(name, _)| *name == self.name).map(|(_, note)| *note)
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn cases(folder: &str) -> Vec<Case> {
    let folders = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(folder));
    let case = |folder: &PathBuf| {
        let file = |stem: &str| entries(folder).into_iter().find(|path| path.file_stem().unwrap() == stem).unwrap();
        Case {
            name: folder.file_name().unwrap().to_string_lossy().into_owned(),
            facts: serde_json::from_str(&std::fs::read_to_string(file("case")).unwrap()).unwrap(),
            bad: file("bad"),
            good: file("good"),
        }
    };
    folders.iter().filter(|path| path.is_dir()).map(case).collect()
}

/// Runs a check that returns what is wrong, if anything is, and reports every failure at once.
#[track_caller]
fn for_each_case(folder: &str, check: impl Fn(&Case) -> Option<String>) {
    let cases = cases(folder);
    assert!(!cases.is_empty());
    let failures: Vec<_> = cases.iter().filter_map(|case| Some(format!("{}: {}", case.name, check(case)?))).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn stowplan(subcommand: &str, file: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_stowplan")).arg(subcommand).arg(file).args(arguments).output().unwrap()
}

fn findings(file: &Path) -> Vec<Value> {
    let output = stowplan("check", file, &["--format", "json"]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{file:?}: {output:?}"));
    let findings = report["findings"].as_array().unwrap().clone();
    assert_eq!(output.status.code(), Some(findings.iter().any(is_error).into()), "{file:?}");
    findings
}

fn is_error(finding: &Value) -> bool {
    finding["severity"] == "error"
}

/// Whether a finding stands at the fault's line, inside what that line opens, or in the innermost block around it.
fn is_at(text: &str, fault: usize, finding: usize) -> bool {
    let lines: Vec<_> = text.lines().collect();
    let indent =
        |line: usize| Some(lines[line - 1]).filter(|it| !it.is_empty()).map(|it| it.len() - it.trim_start().len());
    let is_inside = |line: usize, opener: usize| {
        line >= opener && (opener + 1..=line).all(|it| indent(it).is_none_or(|depth| Some(depth) > indent(opener)))
    };
    // At the top of a file, the block around a line would be the whole resource.
    let around = (1..fault).rev().find(|line| indent(*line).is_some() && indent(*line) < indent(fault));
    is_inside(finding, around.filter(|line| indent(*line) > Some(0)).unwrap_or(fault))
}

#[test]
fn each_mistake_is_reported_at_its_line() {
    for_each_case("mistakes", |case| {
        let (text, line) = (std::fs::read_to_string(&case.bad).unwrap(), case.facts["line"].as_u64().unwrap());
        let (all, in_twin) = (findings(&case.bad), findings(&case.good));
        let severity =
            (case.facts["outcome"] == "refused").then(|| case.is_in(ONLY_WARNED).map_or("error", |_| "warning"));
        let is_caught = all.iter().any(|finding| {
            case.expects(finding)
                && in_twin.iter().all(|other| (&other["rule"], &other["path"]) != (&finding["rule"], &finding["path"]))
                && finding["line"].as_u64().is_some_and(|found| is_at(&text, line as usize, found as usize))
                && severity.is_none_or(|severity| finding["severity"] == severity)
        });
        (!is_caught).then(|| format!("expected {severity:?} at line {line}, but found {all:#?}"))
    });
}

#[test]
fn no_twin_has_an_error() {
    for_each_case("mistakes", |case| findings(&case.good).into_iter().find(is_error).map(|error| error.to_string()));
}

#[test]
fn each_twin_renders_to_bicep_and_terraform() {
    for_each_case("mistakes", |case| {
        ["bicep", "terraform"].into_iter().find_map(|target| {
            let folder = tempfile::tempdir().unwrap();
            let output =
                stowplan("render", &case.good, &["--target", target, "--out", folder.path().to_str().unwrap()]);
            let report = String::from_utf8_lossy(&output.stderr);
            let passes = output.status.success() && !entries(folder.path()).is_empty();
            (!passes).then(|| format!("{target}: {report}"))
        })
    });
}

/// Such a fault lies between two resources, and the finding may stand at either.
#[test]
fn each_fault_of_wiring_is_reported_and_its_twin_has_no_finding() {
    for_each_case("wiring", |case| {
        let (all, in_twin) = (findings(&case.bad), findings(&case.good));
        let is_caught = all.iter().any(|finding| case.expects(finding) && finding["line"].is_u64());
        (!is_caught || !in_twin.is_empty()).then(|| format!("found {all:#?}, and in the twin {in_twin:#?}"))
    });
}

/// Each folder of `tests/sound` holds a project without a fault, but with something that looks like one.
#[test]
fn what_only_looks_wrong_has_no_finding() {
    for folder in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/sound")) {
        assert_eq!(findings(&folder), [Value::Null; 0], "{folder:?}");
    }
    let tagged = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/sound/required-tag-present");
    let policy = tagged.join("policy.yaml");
    assert!(stowplan("check", &tagged.join("main.tf"), &["--policy", policy.to_str().unwrap()]).status.success());
}
