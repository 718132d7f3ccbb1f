//! `check` on code that a team keeps: fixes, spans, comments, baselines and annotations.

use serde_json::Value;

use crate::folder::Folder;

const UNORDERED: &str = include_str!("../../../../tests/wiring/pull-role-not-awaited/bad.tf");
const PAIR: &str = "consumption-total-pair";

/// Terraform with one fault, which is the memory.
fn with_memory(value: &str) -> String {
    let ordered = UNORDERED.replace("  identity {", "  depends_on = [azurerm_role_assignment.pull]\n\n  identity {");
    ordered.replace("\"1Gi\"", value)
}

fn with_terraform(text: &str) -> Folder {
    let folder = Folder(tempfile::tempdir().unwrap());
    folder.write("main.tf", text);
    folder
}

fn report(folder: &Folder, flags: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("check . --format {flags}")).stdout).unwrap()
}

fn rules(folder: &Folder, flags: &str) -> Vec<String> {
    let report = report(folder, format!("json {flags}").trim());
    report["findings"].as_array().unwrap().iter().map(|it| it["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_fix_keeps_an_anchor_and_the_comment_on_a_merge_key() {
    let text = "stowplan: 1\nname: shop\napps:\n  web: &base\n    configuration: { ingress: { target_port: 80 } }\n    \
                template: { containers: [{ name: c, image: \"ghcr.io/a/b:1\" }] }\n  api:\n    <<: *base # must match\n";
    let folder = Folder::with(text);
    assert_eq!(folder.run("check stowplan.yaml --fix").status, 0);
    assert_eq!(folder.read("stowplan.yaml").unwrap(), text.replace("target_port", "targetPort"));
}

#[test]
fn a_missing_order_is_added_with_the_files_own_line_ends_and_encoding() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wanted =
        format!("{}\n\n  depends_on = [azurerm_role_assignment.pull]\n}}\n", UNORDERED.trim_end_matches("\n}\n"));
    let folder = with_terraform(&windows(UNORDERED));
    let related = &report(&folder, "json")["findings"][0]["related"][0];
    assert!(UNORDERED.lines().nth(related["line"].as_u64().unwrap() as usize - 1).unwrap().contains("\"pull\""));
    assert_eq!(folder.run("check . --fix").status, 0);
    assert_eq!(folder.read("main.tf").unwrap(), windows(&wanted));

    let utf16 = |text: &str| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    folder.write("main.tf", utf16(UNORDERED));
    folder.run("check . --fix");
    assert_eq!(std::fs::read(folder.0.path().join("main.tf")).unwrap(), utf16(&wanted));
}

#[test]
fn a_span_and_an_edit_count_the_bytes_that_were_saved() {
    let text = format!("\u{feff}# 🙂\r\n{}", with_memory("\"3Gi\"").replace('\n', "\r\n"));
    let folder = with_terraform(&text);
    let finding = &report(&folder, "json")["findings"][0];
    let at = |range: &Value| {
        &text[range["start"]["offset"].as_u64().unwrap() as usize..range["end"]["offset"].as_u64().unwrap() as usize]
    };
    assert_eq!([at(&finding["span"]["key"]), at(&finding["span"]["value"])], ["memory", "\"3Gi\""]);
    assert_eq!(finding["span"]["kind"], "literal");
    let edit = &finding["fixes"][0]["edits"][0];
    folder.write("main.tf", text.replace(at(edit), edit["text"].as_str().unwrap()));
    assert_eq!(rules(&folder, ""), [""; 0]);
    folder.write("main.tf", &text);
    let change = &report(&folder, "sarif")["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["replacements"][0]["insertedContent"]["text"], edit["text"]);
    assert_eq!(change["artifactLocation"]["uri"], "main.tf");
}

#[test]
fn a_computed_or_shared_value_is_left_and_the_message_says_what_to_write() {
    for (value, rest) in [
        ("\"${1 + 2}Gi\"", ""),
        ("local.memory", "locals {\n  memory = \"3Gi\"\n}\n"),
        ("var.memory", "variable \"memory\" {\n  default = \"3Gi\"\n}\n"),
    ] {
        let folder = with_terraform(&(with_memory(value).replace("= 0.5", "= 1 / 2") + rest));
        let finding = &report(&folder, "json")["findings"][0];
        let message = finding["message"].as_str().unwrap();
        assert!(finding["fixes"].is_null() && message.contains("yourself") && message.contains("1Gi"), "{finding:#}");
        assert_ne!(finding["span"]["kind"], "literal");
    }
}

#[test]
fn a_comment_silences_its_line_and_one_that_does_not_is_a_note() {
    let comment = format!("# stowplan-ignore {PAIR}: a dedicated profile follows");
    let faulty = with_memory("\"3Gi\"");
    for (text, wanted) in [
        (with_memory(&format!("\"3Gi\" {comment}")), vec![]),
        (faulty.replace("      memory", &format!("      {comment}\n      memory")), vec![]),
        (faulty.replace("      cpu", &format!("      {comment}\n      cpu")), vec!["silence-unused", PAIR]),
        (with_memory(&format!("\"1Gi\" {comment}")), vec!["silence-unused"]),
    ] {
        assert_eq!(rules(&with_terraform(&text), ""), wanted, "{text}");
    }
    let folder = with_terraform(&with_memory("\"1Gi\" # stowplan-ignore policy: we need it"));
    let demand = "{ path: apps.*.template.containers.*.resources.memory, lock: 0.5Gi }";
    folder.write("policy.yaml", format!("stowplanPolicy: 1\nfields: [{demand}]\n"));
    assert_eq!(rules(&folder, "--policy policy.yaml"), ["policy", "silence-unused"]);
}

#[test]
fn a_baseline_outlasts_moved_lines_and_accepts_nothing_new() {
    let faulty = with_memory("\"3Gi\"");
    let folder = with_terraform(&faulty);
    assert_eq!(folder.run("check . --write-baseline old.json").status, 0);
    folder.write("main.tf", format!("# Two more\n# lines\n{faulty}"));
    let ran = folder.run("check ./main.tf --baseline old.json");
    assert!(ran.status == 0 && ran.stdout.contains("The baseline accepts 1 finding."), "{}", ran.stdout);

    let twin = faulty[faulty.find("resource \"azurerm_container_app\"").unwrap()..].replace("orders", "billing");
    folder.write("main.tf", with_memory("\"1Gi\"") + &twin);
    assert_eq!(rules(&folder, "--baseline old.json"), [PAIR]);
    for arguments in ["--baseline missing.json", "--baseline main.tf", "--write-baseline main.tf"] {
        assert_eq!(folder.run(&format!("check . {arguments}")).status, 2, "{arguments}");
    }
}

#[test]
fn a_warning_fails_on_request() {
    let folder = Folder::with(&crate::WEB_APP.replace("LOG_LEVEL, value: info", "DB_PASSWORD, value: hunter2-9Xq"));
    assert_eq!(["error", "warning"].map(|level| folder.run(&format!("check . --fail-on {level}")).status), [0, 1]);
}

#[test]
fn an_annotation_is_one_line_whatever_the_file_holds() {
    let folder = Folder(tempfile::tempdir().unwrap());
    folder.write("a,b.yaml", format!("{}\"x%0A\\n::error::y\": 1\n", crate::WEB_APP));
    let stdout = folder.run("check a,b.yaml --format github").stdout;
    let commands: Vec<_> = stdout.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert!(commands.len() == 1 && commands[0].starts_with("::error file=a%2Cb.yaml,line="), "{stdout}");
    assert!(commands[0].contains("x%250A"), "{stdout}");
}

#[test]
fn no_part_of_a_password_is_in_a_report_or_a_baseline() {
    let env = crate::WEB_APP.find("env:").unwrap();
    for slip in [
        "env: { DB_PASSWORD: Xk9hunter2 }",
        "env: { name: DB_PASSWORD, value: Xk9hunter2 }",
        "env: [{ name: DB_PASSWORD, value: 'Xk9hunter2${{Zq7' }]",
        "env: [{ name: DB_PASSWORD, value: ab,Xk9hunter2 }]",
        "env: [{ name: DB_PASSWORD=Xk9hunter2 }]",
        "env: [{ name: API, value: 'http://web:8080/?password=Xk9hunter2' }]",
        "command: ['redis-server --requirepass Xk9hunter2']",
        "probes: [{ type: Liveness, httpGet: { port: 8080, path: 'http://a/health?token=Xk9hunter2' } }]",
    ] {
        let folder = Folder::with(&format!("{}{slip}\n", &crate::WEB_APP[..env]));
        let reports =
            ["text", "json", "sarif", "github"].map(|it| folder.run(&format!("check . --format {it}")).stdout);
        folder.run("check . --write-baseline old.json");
        let all = reports.concat() + &folder.read("old.json").unwrap();
        assert!(all.contains("\"rule\"") && !all.contains("hunter2"), "{slip}: {all}");
    }
}

#[test]
fn a_fix_loses_no_comment() {
    let with_order =
        |list: &str| UNORDERED.replace("  identity {", &format!("  depends_on = [{list}]\n\n  identity {{"));
    let with_variable = |line: &str| {
        let env = format!("\"1Gi\"\n\n      env {{\n        {line}\n      }}");
        with_memory(&env)
            .replace("  identity {", "  secret {\n    name  = \"db\"\n    value = var.db\n  }\n\n  identity {")
            + "variable \"db\" {\n  sensitive = true\n}\n"
    };
    for (before, after) in [
        (with_order("\n    # off\n  "), with_order("\n    # off\n    azurerm_role_assignment.pull\n  ")),
        (with_order("/* off */"), with_order("/* off */")),
        (
            with_variable("name  = \"A\"            # a\n        value = \"secretref:db\" # b"),
            with_variable("name        = \"A\"  # a\n        secret_name = \"db\" # b"),
        ),
    ] {
        let folder = with_terraform(&before);
        folder.run("check . --fix");
        assert_eq!(folder.read("main.tf").unwrap(), after);
    }
    let env = crate::WEB_APP.find("resources:").unwrap();
    let text = format!(
        "{}resources:\n            cpu: 0.5\n            memory: >- # why\n              1024Mi\n",
        &crate::WEB_APP[..env]
    );
    let folder = Folder::with(&text);
    assert!(folder.run("check . --fix").stdout.contains("yourself"));
    assert_eq!(folder.read("stowplan.yaml").unwrap(), text);
}

fn call(memory: &str) -> String {
    format!("module \"app\" {{\n  source = \"../app\"\n  memory = \"{memory}\"\n}}\n")
}

#[test]
fn a_fix_leaves_what_others_may_read() {
    let folder = Folder(tempfile::tempdir().unwrap());
    let module = UNORDERED.to_owned() + "variable \"memory\" {}\n";
    folder.write("app/main.tf", &module);
    folder.write("dev/main.tf", call("1Gi"));
    folder.run("check dev --fix");
    assert_eq!(folder.read("app/main.tf").unwrap(), module);
    assert_eq!(folder.run("check . --fix").stderr, "app/main.tf: applied 1 fix.\n");

    let shared = crate::WEB_APP.replace("1Gi", "'${{ inputs.size }}'") + "inputs: { size: { default: 1024Mi } }\n";
    for (text, is_fixed) in [(shared.replace("value: info", "value: '${{ inputs.size }}'"), false), (shared, true)] {
        let folder = Folder::with(&text);
        folder.run("check . --fix");
        assert_eq!(folder.read("stowplan.yaml").unwrap() != text, is_fixed, "{text}");
    }
}

#[test]
fn a_fault_that_spreads_is_new() {
    let folder = Folder(tempfile::tempdir().unwrap());
    folder.write("app/main.tf", with_memory("var.memory") + "variable \"memory\" {}\n");
    folder.write("dev/main.tf", call("3Gi"));
    folder.write("prod/main.tf", call("1Gi"));
    folder.run("check . --write-baseline old.json");
    let status = |path: &str| folder.run(&format!("check {path} --baseline old.json")).status;
    assert_eq!([".", "dev", "prod"].map(status), [0, 0, 0]);
    folder.write("prod/main.tf", call("3Gi"));
    assert_eq!([".", "dev", "prod"].map(status), [1, 0, 1]);
    folder.write("dev/main.tf", call("3Gi") + &call("3Gi").replace("\"app\"", "\"other\""));
    assert_eq!(status("dev"), 1);

    let staged = crate::WEB_APP.replace("1Gi", "'${{ inputs.size }}'")
        + "inputs: { size: { default: 1Gi } }\nstages: { dev: { inputs: { size: 3Gi } }, prod: {} }\n";
    let folder = Folder::with(&staged);
    folder.run("check . --write-baseline old.json");
    folder.write("stowplan.yaml", staged.replace("default: 1Gi", "default: 3Gi"));
    assert_eq!(folder.run("check . --baseline old.json").status, 1);
}
