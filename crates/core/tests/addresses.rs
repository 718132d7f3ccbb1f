//! An address depends on the resource alone, and every released one is still there or moved.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path as FilePath;

use stowplan_core::document::{Edit, Node, Path};
use stowplan_core::{Definition, Effect, Target};

const TERRAFORM: [Target; 3] = [Target::Terraform, Target::Azapi, Target::CloudAstro];

fn read(path: impl AsRef<FilePath>) -> Definition {
    Definition::parse("stowplan.yaml", &fs::read_to_string(path).unwrap()).unwrap()
}

/// The addresses that these files declare, and their moves.
fn addresses(text: &str) -> (BTreeSet<String>, Vec<(String, String)>) {
    let (mut declared, mut moves) = (BTreeSet::new(), Vec::new());
    for block in hcl::parse(text).unwrap().blocks() {
        let labels: Vec<_> = block.labels.iter().map(|label| label.as_str()).collect();
        let argument = |key| block.body.attributes().find(|it| it.key() == key).unwrap().expr.to_string();
        match block.identifier() {
            "resource" => drop(declared.insert(labels.join("."))),
            "module" | "variable" | "output" => drop(declared.insert(format!("{}.{}", block.identifier(), labels[0]))),
            "moved" => moves.push((argument("from"), argument("to"))),
            _ => {}
        }
    }
    (declared, moves)
}

#[test]
fn every_released_address_variable_and_output_is_kept_or_moved() {
    let mut compared = 0;
    for project in fs::read_dir("../../tests/formats/1/deployed").unwrap().map(|it| it.unwrap().path()) {
        for target in TERRAFORM.into_iter().filter(|target| project.join(target.name()).exists()) {
            let paths = fs::read_dir(project.join(target.name())).unwrap().map(|it| it.unwrap().path());
            let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "tf"));
            let (released, _) = addresses(&paths.map(|path| fs::read_to_string(path).unwrap()).collect::<String>());
            let files = read(project.join("stowplan.yaml")).render(target, None).files;
            let text: String = files.into_iter().filter(|it| it.path.ends_with(".tf")).map(|it| it.text).collect();
            let (declared, moves) = addresses(&text);
            let destination = |address: &String| {
                let next =
                    |at: &&String| moves.iter().find(|(from, to)| from == *at && !to.ends_with(']')).map(|it| &it.1);
                std::iter::successors(Some(address), next).last().unwrap().clone()
            };
            assert_eq!(released.iter().map(destination).collect::<BTreeSet<_>>(), declared, "{project:?} {target}");
            compared += 1;
        }
    }
    assert!(compared >= 15);
}

/// Each list and map of a definition, with its length.
fn collections(document: &Node) -> Vec<(Path, usize)> {
    let mut found = Vec::new();
    document
        .walk(&Path::root(), &mut |path, node| found.push((path.clone(), node.items().len() + node.entries().len())));
    found.retain(|(_, length)| *length > 1);
    found
}

#[test]
fn no_order_in_the_file_changes_an_address() {
    let old = read("../../tests/outputs/plans/created.yaml");
    for (path, _) in collections(&old.document) {
        let node = old.document.at(&path).unwrap();
        let first = node.entries().first().map_or(path.index(0), |(key, _)| path.key(key.clone()));
        let mut new = old.clone();
        new.document.apply(&[Edit::Move(first, usize::MAX)]);
        for target in TERRAFORM {
            let changes = old.diff(&new, target, None).unwrap().changes;
            assert!(
                changes.iter().all(|it| matches!(it.effect, Effect::Revision | Effect::Update)),
                "{path} {changes:#?}"
            );
        }
    }
}

#[test]
fn no_neighbours_key_changes_an_address() {
    let old = read("../../tests/outputs/plans/created.yaml");
    let workload = "{ name: other, configuration: { triggerType: Manual, replicaTimeout: 60 }, lock: {}, template: \
                    { containers: [{ name: a, image: '${{ registry.loginServer }}/a:1' }] } }";
    for (section, entry) in [("inputs", "{}"), ("apps", "{ name: other }"), ("identities", "{}"), ("jobs", workload)] {
        for key in ["web", "api", "runtime", "main", "reports", "files", "state", "webIdentity"] {
            let path = Path::root().key(section).key(key);
            if old.document.at(&path).is_some() {
                continue;
            }
            let mut new = old.clone();
            new.document
                .apply(&[Edit::Set(path.clone(), Definition::parse("", entry).unwrap().document), Edit::Move(path, 0)]);
            for target in TERRAFORM {
                let changes = old.diff(&new, target, Some("dev")).unwrap().changes;
                assert!(changes.iter().all(|it| it.effect == Effect::Create), "{section}.{key} {target} {changes:#?}");
            }
        }
    }
}

#[test]
fn without_upgrade_moves_no_address_of_the_first_release_is_claimed() {
    let project = "stowplan: 1\nname: shop\nidentities:\n  runtime: { grants: [{ role: Reader, scope: '${{ resourceGroup.id }}' }] }";
    let claims_it = |text: &str| {
        let files = Definition::parse("", text).unwrap().render(Target::Terraform, None).files;
        assert!(!files.is_empty());
        files.iter().any(|file| file.text.contains("from = azurerm_role_assignment.runtime_reader\n"))
    };
    assert!(claims_it(project));
    assert!(!claims_it(&format!("{project}\nupgradeMoves: false")));
}
