//! Proves the rules. The cases are data, in `cases/`; `harness.rs` describes their form.

mod behaviour;
mod harness;
mod in_files;
mod overlay;
mod valid;

use std::path::{Path, PathBuf};

use stowplan_core::{Definition, Finding, Options, Target};

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &Path) -> Definition {
    let text = std::fs::read_to_string(path).unwrap();
    Definition::parse(&path.file_name().unwrap().to_string_lossy(), &text).unwrap()
}

fn read_folder(path: &str) -> Vec<Definition> {
    let mut paths: Vec<_> = std::fs::read_dir(in_crate(path)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths.iter().map(|path| read(path)).collect()
}

fn options(target: Option<Target>) -> Options {
    target.map(Options::for_target).unwrap_or_default()
}

fn describe<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    let line = |it: &Finding| format!("\n    {} {} at {}: {}", it.severity.name(), it.rule, it.path, it.message);
    findings.into_iter().map(line).collect()
}

/// Reports every failure at once, because cases are many and independent.
#[track_caller]
fn assert_none(failures: impl IntoIterator<Item = String>) {
    let failures: Vec<_> = failures.into_iter().collect();
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
}
