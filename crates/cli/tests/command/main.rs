//! The command as a user or a pipeline meets it.

mod adopted_code;
mod folder;
mod in_repository;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use folder::{Folder, ran};
use serde_json::Value;

const WEB_APP: &str = include_str!("../../../../examples/web-app.yaml");

fn broken() -> String {
    WEB_APP.replace("minReplicas: 1", "minReplicas: 11")
}

const RENDER: &str = "render stowplan.yaml --target terraform --out infra";

#[test]
fn the_exit_status_tells_findings_from_unreadable_input() {
    assert_eq!(Folder::with(WEB_APP).run("check stowplan.yaml").status, 0);
    assert_eq!(Folder::with(&broken()).run("check stowplan.yaml").status, 1);
    let folder = Folder::with("stowplan: 1\napps: [\n");
    for (arguments, cause) in [
        ("check stowplan.yaml", "stowplan.yaml:"),
        ("check missing.yaml", "missing.yaml"),
        ("check stowplan.yaml --target terrafrom", "terraform"),
        ("explain trafic-sum", "traffic-sum"),
    ] {
        let ran = folder.run(arguments);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{arguments}: {}", ran.stderr);
    }
}

#[test]
fn findings_come_as_text_json_and_sarif() {
    let folder = Folder::with(&broken());
    let text = folder.run("check stowplan.yaml").stdout;
    assert!(text.contains("minReplicas: 11") && text.contains('^'), "{text}");
    let json = |format| {
        serde_json::from_str::<Value>(&folder.run(&format!("check stowplan.yaml --format {format}")).stdout).unwrap()
    };
    let (finding, sarif) = (&json("json")["findings"][0], &json("sarif")["runs"][0]);
    assert_eq!([&finding["severity"], &finding["file"]], ["error", "stowplan.yaml"]);
    assert_eq!(sarif["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"], finding["line"]);
    assert_eq!(sarif["tool"]["driver"]["rules"][0]["id"], finding["rule"]);
}

#[test]
fn no_secret_value_is_printed() {
    let folder = Folder::with(&WEB_APP.replace("LOG_LEVEL, value: info", "DB_PASSWORD, value: hunter2-9Xq"));
    folder.write("old.yaml", WEB_APP);
    for arguments in ["check stowplan.yaml", "check stowplan.yaml --format json", "diff old.yaml stowplan.yaml"] {
        let ran = folder.run(arguments);
        assert!(ran.stdout.contains("DB_PASSWORD") && !(ran.stdout + &ran.stderr).contains("hunter2"), "{arguments}");
    }
    let secrets = "      secrets: [{ name: database, value: hunter2-9Xq }]\n      ingress:";
    folder.write("stowplan.yaml", WEB_APP.replace("      ingress:", secrets));
    for arguments in ["check stowplan.yaml", "import stowplan.yaml", "diff old.yaml stowplan.yaml"] {
        let ran = folder.run(arguments);
        assert!(
            ran.stdout.to_lowercase().contains("database") && !(ran.stdout + &ran.stderr).contains("hunter2"),
            "{arguments}"
        );
    }
}

#[test]
fn fix_changes_nothing_but_the_fault() {
    let clean = WEB_APP.replace('\n', "\r\n");
    let folder = Folder::with(&clean.replace("maxReplicas", "max_replicas"));
    assert_eq!(folder.run("check stowplan.yaml --fix").status, 0);
    assert_eq!(folder.read("stowplan.yaml"), Some(clean));
}

#[test]
fn render_writes_nothing_while_there_is_an_error() {
    let folder = Folder::with(&broken());
    assert_eq!(folder.run(RENDER).status, 1);
    assert!(!folder.0.path().join("infra").exists());
}

const WORKER: &str =
    "  worker:\n    template: { containers: [{ name: a, image: 'nginx:1' }], scale: { minReplicas: 1 } }\n";

#[test]
fn render_replaces_and_removes_its_own_files() {
    for (target, own) in [("terraform", "infra/app-worker.tf"), ("bicep", "infra/modules/worker.bicep")] {
        let folder = Folder::with(&format!("{WEB_APP}{WORKER}stages: {{ dev: {{}} }}\n"));
        let status =
            |flag| folder.run(format!("render stowplan.yaml --target {target} --out infra {flag}").trim()).status;
        assert_eq!([status("--check"), status(""), status("--check")], [1, 0, 0]);
        folder.write(own, folder.read(own).unwrap().replace('\n', "\r\n"));
        folder.write("stowplan.yaml", WEB_APP);
        assert_eq!([status("--check"), status(""), status("--check")], [1, 0, 0]);
        let names = folder.names_in("infra");
        assert!(folder.read(own).is_none() && names.iter().all(|name| !name.starts_with("dev.")), "{names:?}");
    }
}

#[test]
fn render_keeps_an_edited_file_and_never_claims_the_users() {
    let folder = Folder::with(&format!("{WEB_APP}{WORKER}"));
    let status = |flag| folder.run(format!("{RENDER} {flag}").trim()).status;
    status("");
    folder.write("infra/app-insights-alerts.tf", "mine");
    assert_eq!(status("--check"), 0);
    folder.write("infra/app-web.tf", "mine");
    folder.write("infra/app-worker.tf", "mine");
    folder.write("stowplan.yaml", WEB_APP);
    assert!(folder.run(RENDER).stderr.contains("app-web.tf was edited, so nothing was written"));
    assert_eq!([status(""), status("--check")], [2, 1]);
    assert_eq!(folder.read("infra/app-web.tf").unwrap(), "mine");
    assert_eq!([status("--force"), status("--check")], [0, 1]);
    assert!(folder.run(RENDER).stderr.contains("app-worker.tf: the definition no longer gives"));
    assert_eq!(
        [folder.read("infra/app-worker.tf"), folder.read("infra/app-insights-alerts.tf")],
        [0; 2].map(|_| Some("mine".into()))
    );
}

#[test]
fn a_folder_of_the_first_release_still_works() {
    let released = Path::new("../../tests/formats/1/deployed/web-app");
    let folder = Folder::with(&fs::read_to_string(released.join("stowplan.yaml")).unwrap());
    fs::create_dir(folder.0.path().join("infra")).unwrap();
    for file in fs::read_dir(released.join("terraform")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.0.path().join("infra").join(file.file_name())).unwrap();
    }
    folder.write("infra/app-insights-alerts.tf", "mine");
    let status = |flag| folder.run(format!("{RENDER} {flag}").trim()).status;
    folder.write("infra/moved.tf", "mine too");
    folder.write("infra/app-gone.tf", folder.read("infra/app-web.tf").unwrap().replace("\"web\"", "\"gone\""));
    let refusal = folder.run(RENDER).stderr;
    assert!(refusal.contains("this is needed once") && !refusal.contains("main.tf"), "{refusal}");
    assert_eq!([status("--force"), status(""), status("--check")], [0, 0, 1]);
    assert_eq!(folder.read("infra/moved.tf").as_deref(), Some("mine too"));
    fs::remove_file(folder.0.path().join("infra/app-gone.tf")).unwrap();
    assert_eq!(status("--check"), 0);
}

#[test]
fn a_manifest_cannot_reach_outside_its_folder() {
    let folder = Folder::with(WEB_APP);
    folder.run(RENDER);
    folder.write("victim", folder.read("infra/main.tf").unwrap());
    let manifest = folder.read("infra/.stowplan-files").unwrap();
    folder.write("infra/.stowplan-files", manifest.clone() + &manifest.replace("  main.tf", "  ../victim"));
    assert!(folder.run(RENDER).status == 0 && folder.read("victim").is_some());
}

#[cfg(unix)]
#[test]
fn render_writes_through_no_link_and_clears_what_an_interruption_left() {
    let folder = Folder::with(WEB_APP);
    fs::create_dir_all(folder.0.path().join("infra/.stowplan-staging")).unwrap();
    folder.write("infra/.stowplan-staging/0", "half");
    folder.write("shared.tf", "mine");
    let link = folder.0.path().join("infra/providers.tf");
    std::os::unix::fs::symlink("../shared.tf", &link).unwrap();
    let ran = folder.run(&format!("{RENDER} --force"));
    assert!(ran.status == 2 && ran.stderr.contains("../shared.tf") && folder.read("shared.tf").unwrap() == "mine");
    fs::remove_file(link).unwrap();
    assert_eq!(folder.run(RENDER).status, 0);
    assert!(!folder.names_in("infra").contains(&".stowplan-staging".to_owned()));
}

#[test]
fn init_writes_a_valid_template_and_overwrites_nothing() {
    let folder = Folder::with("mine");
    assert_eq!((folder.run("init").status, folder.read("stowplan.yaml").unwrap()), (2, "mine".to_owned()));
    assert!(folder.run("init nonsense").stderr.contains("queue-worker"));
    assert_eq!(folder.run("init queue-worker --out new/a.yaml").status, 0);
    assert_eq!(folder.run("render new/a.yaml --target bicep --out infra").status, 0);
}

#[test]
fn diff_groups_changes_by_their_effect() {
    let folder = Folder::with(WEB_APP);
    folder.write("new.yaml", WEB_APP.replace("value: info", "value: debug"));
    let stdout = folder.run("diff stowplan.yaml new.yaml").stdout;
    assert!(stdout.starts_with("Makes a new revision:\n") && stdout.contains("info → debug"), "{stdout}");
    assert_eq!(folder.run("diff new.yaml new.yaml").stdout, "No changes.\n");
    assert_eq!(folder.run("diff new.yaml new.yaml --stage prod").status, 2);
}

#[test]
fn diff_gates_a_merge() {
    let folder = Folder::with(WEB_APP);
    for (old, new, statuses) in [
        ("value: info", "value: debug", [0, 0, 0]),
        ("      ingress:", "      dapr: { enabled: true }\n      ingress:", [0, 0, 1]),
        ("name: shop", "name: mall", [0, 1, 1]),
        ("name: shop", "name: shop\nenviroment: { name: other }", [0, 1, 1]),
    ] {
        folder.write("new.yaml", WEB_APP.replace(old, new));
        let status = |flag| folder.run(&format!("diff stowplan.yaml new.yaml{flag}")).status;
        assert_eq!(["", " --fail-on destroy", " --fail-on restart"].map(status), statuses, "{new}");
    }
}

#[test]
fn the_gate_fails_on_what_an_import_leaves_behind() {
    let folder = Folder::with(WEB_APP);
    folder.run(RENDER);
    assert_eq!(folder.run("diff infra infra --fail-on destroy").status, 0);
    folder.write("infra/db.tf", "resource \"azurerm_postgresql_flexible_server\" \"db\" {}");
    let ran = folder.run("diff infra stowplan.yaml --fail-on destroy");
    assert!(ran.status == 1 && ran.stdout.contains("azurerm_postgresql_flexible_server"), "{}", ran.stdout);
}

#[test]
fn diff_comes_as_json_and_as_markdown_in_which_text_stays_text() {
    let folder = Folder::with(WEB_APP);
    let hostile = "value: \"`</details>` @all\\n# [x](y)\"";
    folder.write("new.yaml", WEB_APP.replace("value: info", hostile) + "environment: { name: other }\n");
    let json: Value = serde_json::from_str(&folder.run("diff stowplan.yaml new.yaml --format json").stdout).unwrap();
    let app = &json["changes"][1];
    assert_eq!(
        [&app["effect"], &app["address"], &app["causes"][0]],
        ["replace", "azurerm_container_app.web", "environment.name"]
    );
    assert_eq!(json["notCompared"], serde_json::json!([]));
    let markdown = folder.run("diff stowplan.yaml new.yaml --format markdown").stdout;
    assert!(markdown.contains("**This destroys or replaces 2 resources.**"), "{markdown}");
    assert!(markdown.contains(": info → `</details>` @all # [x](y) ``\n"), "{markdown}");
}

#[test]
fn a_file_from_powershell_reads_the_same() {
    let folder = Folder::with(&broken());
    let clean = folder.run("check stowplan.yaml").stdout;
    let units = format!("\u{feff}{}", broken().replace('\n', "\r\n"));
    folder.write("stowplan.yaml", units.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(folder.run("check stowplan.yaml").stdout, clean);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = ran(Folder::with("").command("schema").stdout(writer).stderr(Stdio::piped()));
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    // Permissions would not stop root.
    let folder = Folder::with(WEB_APP);
    folder.write("infra", "a file");
    let ran = folder.run(RENDER);
    assert!(ran.status == 2 && ran.stderr.starts_with("error: cannot write infra"), "{}", ran.stderr);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_changes_nothing() {
    let folder = Folder::with(WEB_APP);
    folder.run(RENDER);
    let contents = || {
        let entries = fs::read_dir(folder.0.path().join("infra")).unwrap().map(|entry| entry.unwrap().path());
        entries.map(|path| (fs::read(&path).unwrap(), path)).collect::<std::collections::BTreeSet<_>>()
    };
    let before = contents();
    folder.write("stowplan.yaml", WEB_APP.replace("name: shop", "name: mall").replace("info", &"x".repeat(9000)));
    let script = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {RENDER} --force");
    let ran =
        ran(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_stowplan")]).current_dir(folder.0.path()));
    assert!(ran.status == 2 && ran.stderr.contains("app-web.tf"), "{}", ran.stderr);
    assert_eq!(contents(), before);
}

#[test]
fn the_generated_pages_are_current() {
    for (page, arguments) in [("definition.md", "schema --format markdown"), ("rules.md", "explain")] {
        let committed = fs::read_to_string(Path::new("../../docs").join(page)).unwrap_or_default();
        assert!(committed == Folder::with("").run(arguments).stdout, "Run: cargo run -- {arguments} >docs/{page}");
    }
}

#[test]
fn an_import_with_errors_says_so_and_still_gives_the_definition() {
    let ran = Folder::with(&broken()).run("import stowplan.yaml");
    assert!(ran.status == 1 && ran.stderr.contains("replicas-min-over-max"), "{}", ran.stderr);
    assert!(ran.stdout.contains("minReplicas: 11"));
    assert_eq!(Folder::with(WEB_APP).run("import stowplan.yaml").status, 0);
}

#[test]
fn the_cost_is_a_table_or_json_and_says_whose_prices_it_has() {
    let folder = Folder::with(WEB_APP);
    let estimate: Value = serde_json::from_str(&folder.run("cost stowplan.yaml --format json").stdout).unwrap();
    let text = folder.run("cost stowplan.yaml").stdout;
    assert!(text.contains(&format!("${:.2}", estimate["monthly"]["active"].as_f64().unwrap())), "{text}");
    assert!(text.contains("list prices") && text.contains(estimate["pricesOf"].as_str().unwrap()), "{text}");
    assert_eq!(folder.run("cost stowplan.yaml --stage nowhere").status, 2);
}

#[test]
fn render_warns_if_the_workflow_would_not_find_the_files() {
    let shipping = "state: { storageAccount: stshopstate }\npipeline: { github: acme/shop, folder: deploy/infra }\n";
    let folder = Folder::with(&format!("{WEB_APP}{shipping}"));
    let warns = |out: &str| {
        let ran = folder.run(&format!("render stowplan.yaml --target terraform --out {out}"));
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        ran.stderr.contains("`pipeline.folder`")
    };
    assert!(!warns("infra"), "outside a repository, the files may be copied anywhere");
    folder.write(".git/HEAD", "");
    assert_eq!(["infra", "deploy/infra", "./deploy/../deploy/infra/"].map(warns), [true, false, false]);
}

#[test]
fn cost_says_that_a_definition_with_an_error_cannot_be_deployed() {
    assert_eq!(Folder::with(WEB_APP).run("cost stowplan.yaml").stderr, "");
    assert!(Folder::with(&broken()).run("cost stowplan.yaml").stderr.contains("has 1 error"));
}
