//! Input past a limit is refused quickly and clearly, on a stack as small as a browser's.

use stowplan_core::document::{MAX_BYTES, MAX_DEPTH};
use stowplan_import::MAX_FILES;

use crate::support::*;

/// WebAssembly has 1 MB. Frames that are not optimised are several times larger.
const STACK: usize = if cfg!(debug_assertions) { 6 << 20 } else { 1 << 20 };

/// Gives the text of the thing with this number.
type Numbered<'n> = &'n dyn Fn(usize) -> String;

pub fn on_small_stack(run: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(STACK).spawn(run).unwrap().join().unwrap();
}

#[test]
fn names_that_depend_on_themselves() {
    let texts = [terraform_x("locals {\n a = local.b\n b = local.a\n}", "local.a"), bicep_x("var a = '${a}'", "a")];
    for (file, text, line) in [("main.tf", &texts[0], 2), ("main.bicep", &texts[1], 1)] {
        let (files, place) = ([(file, text.as_str())], format!("{file}:{line}:"));
        let error = sources(&files).import(None).unwrap_err().to_string();
        assert!(error.contains(&place) && error.contains("depends on itself"), "{error}");
        reports(&check(&files), &[&place, "error[dependency-cycle]"]);
    }
    refuses(
        &[("main.json", &arm_x(r#""variables": { "a": "[variables('a')]" },"#, "[variables('a')]"))],
        &["depends on itself"],
    );
}

#[test]
fn modules_that_call_themselves() {
    let call = |source: &str| format!("module \"m\" {{ source = \"{source}\" }}");
    refuses(&[("a/main.tf", &call("../b")), ("b/main.tf", &call("../a"))], &["main.tf:1:", "calls itself"]);
    refuses(&[("main.bicep", "module m 'main.bicep' = {}")], &["main.bicep:1:", "calls itself"]);
}

#[test]
fn chains_of_names_functions_and_imports() {
    on_small_stack(|| {
        let chain = |length: usize| {
            let links: String = (0..length).map(|at| format!("var v{at} = toLower(v{})\n", at + 1)).collect();
            bicep_x(&format!("{links}var v{length} = 'a'"), "v0")
        };
        x_is(&[("main.bicep", &chain(100))], "a");
        refuses(&[("main.bicep", &chain(5000))], &["main.bicep:", "nest too deeply"]);
        refuses(&[("main.bicep", &bicep_x("func f(a int) int => f(a)", "f(1)"))], &["nest too deeply"]);
        refuses(&[("main.bicep", &bicep_x("import { a } from 'main.bicep'", "a"))], &["nest too deeply"]);
        let name =
            |at: usize| format!("resource \"random_pet\" \"p{at}\" {{ prefix = random_pet.p{}.prefix }}\n", at + 1);
        let names: String = (0..5000).map(name).collect();
        refuses(&[("main.tf", &terraform_x(&names, "random_pet.p0.prefix"))], &["nest too deeply"]);
    });
}

#[test]
fn nesting() {
    on_small_stack(|| {
        for (depth, is_refused) in [(MAX_DEPTH - 2, false), (MAX_DEPTH + 1, true), (100_000, true)] {
            let nested = "[".repeat(depth) + &"]".repeat(depth);
            for (path, text) in [
                ("main.tf", terraform_x(&format!("locals {{ a = {nested} }}"), "\"a\"")),
                ("main.bicep", bicep_x(&format!("var a = {nested}"), "'a'")),
                ("main.json", arm_x(&format!("\"metadata\": {nested},"), "a")),
                ("compose.yaml", format!("x-a: {nested}\nservices: {{ api: {{ image: 'a:1', environment: [X=a] }} }}")),
            ] {
                if is_refused {
                    refuses(&[(path, &text)], &[path, ":1:"]);
                } else {
                    x_is(&[(path, &text)], "a");
                }
            }
        }
    });
}

#[test]
fn long_chains_of_operators_end_in_an_input_or_a_refusal() {
    on_small_stack(|| {
        for link in ["1 + ", "!", "-", "a ? b : ", "f(", "\"${"] {
            let chain = link.repeat(20_000) + "1";
            for (path, text) in [
                ("main.tf", terraform_x("", &chain)),
                ("main.bicep", bicep_x("", &chain.replace('"', "'"))),
                ("main.json", arm_x("", &format!("[{}]", chain.replace('"', "'")))),
            ] {
                match sources(&[(path, &text)]).import(None) {
                    Ok(imported) => assert!(imported.definition.to_yaml().contains("importedFrom"), "{path} {link}"),
                    Err(error) => assert_eq!(error.file, path),
                }
            }
        }
    });
}

#[test]
fn bytes() {
    let app = az_app("image: a:1", "");
    let padding = |bytes: usize| " ".repeat(bytes - app.len());
    imports_as(&[("app.yaml", &app), ("a.bicep", &padding(MAX_BYTES))], "apps: { api: {} }");
    refuses(&[("app.yaml", &app), ("a.bicep", &padding(MAX_BYTES + 1))], &["8 MB"]);
}

#[test]
fn files() {
    let app = az_app("image: a:1", "");
    let paths: Vec<_> = (0..MAX_FILES).map(|at| format!("data/{at}.yaml")).collect();
    let mut files = vec![("app.yaml", app.as_str())];
    files.extend(paths.iter().map(|path| (path.as_str(), "a: 1")));
    // One that cannot be read, and is of no interest, does not count twice.
    files[MAX_FILES - 1].1 = "a: [";
    imports_as(&files[..MAX_FILES], "apps: { api: {} }");
    refuses(&files, &["2,000 files"]);
}

#[test]
fn workloads() {
    let apps = |count: usize| terraform_app("this", "\"a${count.index}\"", "", &format!("count = {count}"));
    assert!(import(&[("main.tf", &apps(1000))]).summary().starts_with("Carried 1000 apps"));
    refuses(&[("main.tf", &apps(1001))], &["main.tf:1:", "1,000 apps and jobs"]);
}

#[test]
fn expansion() {
    let doubling = |step: Numbered| {
        let steps: String = (0..40).map(|at| format!("v{} = {}\n", at + 1, step(at))).collect();
        terraform_x(&format!("locals {{\n v0 = \"ab\"\n{steps}}}"), "local.v40")
    };
    for text in [
        doubling(&|at| format!("\"${{local.v{at}}}${{local.v{at}}}\"")),
        doubling(&|at| format!("[local.v{at}, local.v{at}]")),
        terraform_x("", "[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : c]]]"),
    ] {
        refuses(&[("main.tf", &text)], &["main.tf:", "expand to more"]);
    }
    let calls = |next: &str| format!("module m '{next}' = [for i in range(0, 200): {{}}]");
    refuses(&[("a.bicep", &calls("b.bicep")), ("b.bicep", &calls("c.bicep")), ("c.bicep", "")], &["20,000 resources"]);
}

#[test]
fn settings_that_loops_multiply() {
    let variables = |count: usize| {
        let block = format!(
            "dynamic \"env\" {{\nfor_each = range({count})\ncontent {{\nname = \"A${{env.value}}\"\nvalue = \"x\"\n}}\n}}"
        );
        terraform_app("this", "\"a${count.index}\"", &block, "count = 1000")
    };
    refuses(&[("main.tf", &variables(1000))], &["main.tf:1:", "more settings than Stowplan holds"]);
}

#[test]
fn fixes_that_cannot_be_made_in_a_large_loop_are_given_up() {
    let probe = "probes: [{ type: 'Readiness', tcpSocket: { port: 81 } }]";
    let app = bicep_app("api", "'api${at}'", probe, "ingress: { targetPort: 1000 + at }");
    let looped = app.replacen("= {", "= [for at in range(0, 400): {", 1);
    let text = format!("{}]\n", looped.trim_end());
    let sources = stowplan_import::Sources::in_memory([("main.bicep".to_owned(), text)]);
    let findings = sources.check_with_fixes(&Default::default(), &|_, _| true).unwrap().findings;
    let tried = findings.iter().filter(|finding| finding.declined.is_some()).count();
    assert!(findings.len() >= 400 && (1..100).contains(&tried), "{tried} of {}", findings.len());
}
