//! Every example's output for every target, and one import for each language, as reviewed files.
//!
//! `./dev renew` writes them again, so that a change to any output shows in a pull request.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use stowplan_core::{Definition, Target};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

type Files = BTreeMap<PathBuf, String>;

fn files_in(folder: &Path) -> Files {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let read = |path: &Path| (path.strip_prefix(folder).unwrap().to_owned(), fs::read_to_string(path).unwrap());
    entries.map(|entry| read(entry.path())).collect()
}

fn assert_baseline(name: &str, actual: &Files) {
    let folder = Path::new(ROOT).join("tests/baselines").join(name);
    if std::env::var_os("STOWPLAN_RENEW").is_some() {
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        for (path, text) in actual {
            fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
            fs::write(folder.join(path), text).unwrap();
        }
    }
    let expected = files_in(&folder);
    let mut changed: Vec<_> = actual.keys().filter(|path| expected.get(*path) != actual.get(*path)).collect();
    changed.extend(expected.keys().filter(|path| !actual.contains_key(*path)));
    assert!(changed.is_empty(), "Run ./dev renew, and review the changes to {changed:#?}");
}

#[test]
fn every_example_renders_to_its_baseline() {
    let mut outputs = Files::new();
    for (example, text) in files_in(&Path::new(ROOT).join("examples")) {
        let definition = Definition::parse("stowplan.yaml", &text).unwrap();
        for target in Target::ALL {
            let folder = example.with_extension("").join(target.name());
            let rendered = definition.render(*target, None);
            if rendered.files.is_empty() {
                let errors = rendered.findings.iter().filter(|finding| finding.is_error());
                outputs.insert(folder.join("refused.txt"), errors.map(|it| format!("{}\n", it.message)).collect());
            }
            // The manifest's checksums would only repeat each change.
            let files = rendered.files.into_iter().filter(|file| file.path != ".stowplan-files");
            outputs.extend(files.map(|file| (folder.join(file.path), file.text)));
        }
    }
    assert_baseline("examples", &outputs);
}

#[test]
fn every_language_imports_to_its_baseline() {
    let samples = Path::new(ROOT).join("crates/import/tests/import/samples");
    let mut imports = Files::new();
    for (language, sample) in [
        ("terraform", "main.tf"),
        ("bicep", "main.bicep"),
        ("arm", "azuredeploy.json"),
        ("az", "app.yaml"),
        ("compose", "compose.yaml"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stowplan"));
        let output = command.args(["import", sample]).current_dir(&samples).output().unwrap();
        imports.insert(Path::new(language).join("stowplan.yaml"), String::from_utf8(output.stdout).unwrap());
        imports.insert(Path::new(language).join("report.txt"), String::from_utf8(output.stderr).unwrap());
    }
    assert_baseline("imports", &imports);
}
