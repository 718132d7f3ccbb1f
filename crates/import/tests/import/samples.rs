//! A whole project in each language, and Stowplan's own output.

use stowplan_core::{Definition, Target};

use crate::support::*;

pub const TERRAFORM: (&str, &str) = ("main.tf", include_str!("samples/main.tf"));
pub const BICEP: (&str, &str) = ("main.bicep", include_str!("samples/main.bicep"));
pub const ARM: (&str, &str) = ("azuredeploy.json", include_str!("samples/azuredeploy.json"));
pub const AZ: (&str, &str) = ("app.yaml", include_str!("samples/app.yaml"));
pub const COMPOSE: (&str, &str) = ("compose.yaml", include_str!("samples/compose.yaml"));

/// The path and text of each definition in the gallery.
pub fn examples() -> Vec<(String, String)> {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    paths.sort();
    assert!(!paths.is_empty());
    paths.iter().map(|path| ("stowplan.yaml".to_owned(), std::fs::read_to_string(path).unwrap())).collect()
}

/// The files of a definition that an import reads.
pub fn rendered(definition: &str, target: Target) -> Vec<(String, String)> {
    let files = Definition::parse("stowplan.yaml", definition).unwrap().render(target, None).files;
    files
        .into_iter()
        .filter(|file| stowplan_import::is_relevant(&file.path))
        .map(|file| (file.path, file.text))
        .collect()
}

pub fn borrowed(files: &[(String, String)]) -> Vec<(&str, &str)> {
    files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect()
}

#[test]
fn files_saved_on_windows_read_the_same() {
    for (path, text) in [TERRAFORM, BICEP, ARM, AZ, COMPOSE] {
        let clean = import(&[(path, text)]);
        has(&clean.definition, "apps: {}");
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let files = [(path, saved.as_str())];
        assert_eq!(import(&files).definition.to_yaml(), clean.definition.to_yaml());
        let said = |files| -> Vec<_> { check(files).into_iter().map(|it| (it.line, it.column, it.message)).collect() };
        let clean_files = [(path, text)];
        assert_eq!(said(&files), said(&clean_files));
        assert_eq!(import(&[(path, &text.replace('\n', "\r"))]).definition.to_yaml(), clean.definition.to_yaml());
    }
}

#[test]
fn enums_may_have_any_case() {
    for (path, text) in [TERRAFORM, AZ] {
        let other = text.replace("Single", "single").replace("Multiple", "MULTIPLE").replace("Liveness", "liveness");
        assert_eq!(import(&[(path, &other)]).definition.to_yaml(), import(&[(path, text)]).definition.to_yaml());
    }
}

#[test]
fn text_that_is_not_utf8_is_refused_at_its_line() {
    refuses(&[("main.bicep", "param a string\nvar b = 'caf\u{fffd}'")], &["main.bicep:2:", "UTF-8"]);
}

#[test]
fn every_example_comes_back_from_its_own_output_without_a_change() {
    for (path, text) in examples() {
        let definition = Definition::parse(&path, &text).unwrap();
        for target in [Target::Terraform, Target::Azapi, Target::Bicep, Target::Arm] {
            let imported = imports_as(&borrowed(&rendered(&text, target)), "importChanges: ~").definition;
            let changes = definition.diff(&imported, target, None).unwrap().changes;
            assert!(changes.is_empty(), "{target}: {changes:#?} in\n{}", imported.to_yaml());
        }
    }
}

/// These targets wrap a workload in a module or in azd's conventions, which an import writes out.
#[test]
fn every_example_comes_back_from_the_other_targets_with_its_workloads() {
    for (path, text) in examples() {
        let workloads = |files: Files| {
            let document = import(files).definition.document;
            ["apps", "jobs"].map(|section| document.get(section).map_or(0, |it| it.entries().len()))
        };
        let expected = workloads(&[(&path, &text)]);
        let outputs = [Target::CloudAstro, Target::AzdBicep, Target::AzdTerraform].map(|it| rendered(&text, it));
        for files in outputs.iter().filter(|files| !files.is_empty()) {
            assert_eq!(workloads(&borrowed(files)), expected, "{text}");
        }
    }
}
