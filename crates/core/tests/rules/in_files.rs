//! Each fix of each case, as an edit of the text in every language that can have the fault.

use std::collections::{BTreeMap, BTreeSet};

use stowplan_core::document::{self, Node};
use stowplan_core::{Definition, Finding, Options, Target, TextEdit, render};
use stowplan_import::Sources;

use crate::assert_none;
use crate::harness::Case;

type Files = BTreeMap<String, String>;

fn findings(files: &Files, options: &Options, rule: &str, with_fixes: bool) -> Vec<Finding> {
    let checked = Sources::in_memory(files.clone()).check_with_fixes(options, &|it, _| with_fixes && it.rule == rule);
    checked.map(|checked| checked.findings).unwrap_or_default()
}

fn as_json(node: &Node, indent: &str) -> String {
    let inner = format!("{indent}\t");
    let items = node.items().iter().map(|item| as_json(item, &inner));
    let entries =
        node.entries().iter().map(|(key, it)| format!("{}: {}", document::quote_json(key), as_json(it, &inner)));
    let parts = items.chain(entries).map(|part| format!("\n{inner}{part}")).collect::<Vec<_>>().join(",");
    match &node.value {
        document::Value::Null => "null".to_owned(),
        document::Value::Bare(text) => text.to_string(),
        document::Value::Text(text) => document::quote_json(text),
        document::Value::List(_) => format!("[{parts}\n{indent}]"),
        document::Value::Map(_) => format!("{{{parts}\n{indent}}}"),
    }
}

#[test]
fn in_a_definition_each_fix_has_edits_that_do_just_that() {
    let mut failures = Vec::new();
    for case in Case::all().iter().filter(|case| case.finding().is_some_and(|it| !it.fixes.is_empty())) {
        let commented = document::write(&case.bad.document).replace(":\n", ": # é stays\n");
        let yaml = format!("\u{feff}{}", commented.replace('\n', "\r\n"));
        for (name, text) in [("stowplan.yaml", yaml), ("stowplan.json", as_json(&case.bad.document, ""))] {
            let found = findings(&Files::from([(name.to_owned(), text.clone())]), &case.options, &case.rule, true);
            let offered = found.into_iter().find(|it| it.rule == case.rule).map_or(Vec::new(), |it| it.fixes);
            for fix in case.finding().unwrap().fixes {
                let mut wanted = case.bad.document.clone();
                wanted.apply(&fix.edits);
                let edits = offered.iter().find(|it| it.title == fix.title).map_or(&[][..], |it| &it.text_edits);
                // An edit that repeats a word of a secret is withheld, and the fix keeps its title.
                let has_secret = !stowplan_core::secrets::sensitive_paths(&case.bad.document).is_empty();
                if has_secret && edits.is_empty() && offered.iter().any(|it| it.title == fix.title) {
                    continue;
                }
                let fixed = TextEdit::apply_all(&text, edits).unwrap();
                let is_right = Definition::parse("", &fixed.replace('\t', " ")).is_ok_and(|it| it.document == wanted);
                let keeps_line_ends = !name.ends_with("yaml") || !fixed.replace("\r\n", "").contains('\n');
                if !is_right || !keeps_line_ends || fixed.starts_with('\u{feff}') != text.starts_with('\u{feff}') {
                    failures.push(format!("{}: `{}` in {name} gives {edits:?}", case.label, fix.title));
                }
            }
        }
    }
    assert_none(failures);
}

#[test]
fn in_terraform_bicep_and_arm_each_fix_mends_its_finding_or_says_why_not() {
    let (mut failures, mut counts, mut declined) = (Vec::new(), BTreeMap::new(), BTreeSet::new());
    for (number, case) in Case::all().iter().enumerate() {
        if case.finding().is_none_or(|it| it.fixes.is_empty()) {
            continue;
        }
        for target in [Target::Terraform, Target::Azapi, Target::Bicep, Target::Arm] {
            let files: Files =
                render::preview(&case.bad.document, target).into_iter().map(|it| (it.path, it.text)).collect();
            let before = findings(&files, &Options::default(), &case.rule, true);
            let Some(finding) = before.iter().find(|it| it.rule == case.rule) else { continue };
            if finding.declined.is_some() {
                declined.insert(format!("{} in {target}", case.rule));
            }
            for (position, fix) in finding.fixes.iter().filter(|it| !it.text_edits.is_empty()).enumerate() {
                let (path, mut fixed) = (&fix.text_edits[0].file, files.clone());
                fixed.insert(path.clone(), TextEdit::apply_all(&files[path], &fix.text_edits).unwrap());
                let after = findings(&fixed, &Options::default(), &case.rule, false);
                let errors = |all: &[Finding]| all.iter().filter(|it| it.is_error()).count();
                if after.iter().any(|it| it.rule == case.rule && it.path == finding.path)
                    || errors(&after) > errors(&before)
                {
                    failures.push(format!("{}: `{}` does not mend it in {target}", case.label, fix.title));
                }
                *counts.entry(target.name()).or_insert(0) += 1;
                keep_for_formatters(&format!("{number}-{target}-{position}"), path, &files[path], &fixed[path]);
            }
        }
    }
    assert_none(failures);
    assert!(counts.len() == 4 && counts.values().all(|count| *count >= 240), "{counts:?}");
    assert!(declined.len() <= 8, "{declined:#?}");
}

/// `tests/outputs/fixes.test.js` has `terraform fmt` and `bicep format` judge these.
fn keep_for_formatters(name: &str, path: &str, before: &str, after: &str) {
    let Some(folder) = std::env::var_os("STOWPLAN_EDITED") else { return };
    for (moment, text) in [("before", before), ("after", after)] {
        let folder = std::path::Path::new(&folder).join("../fixed").join(moment);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(format!("{name}.{}", path.rsplit('.').next().unwrap())), text).unwrap();
    }
}
