//! `diff` from Terraform that people wrote to a definition, which goes by the addresses of their code.

use serde_json::Value;

use crate::folder::Folder;

const CODE: &str = r#"
resource "azurerm_resource_group" "rg" {
  name     = "rg-shop"
  location = "westeurope"
}

resource "azurerm_log_analytics_workspace" "logs" {
  name                = "log-shop"
  resource_group_name = azurerm_resource_group.rg.name
  location            = "westeurope"
  daily_quota_gb      = 1
}

resource "azurerm_container_app_environment" "cae" {
  name                       = "cae-shop"
  resource_group_name        = azurerm_resource_group.rg.name
  location                   = "westeurope"
  log_analytics_workspace_id = azurerm_log_analytics_workspace.logs.id
}

resource "azurerm_container_app" "all" {
  for_each                     = toset(["web", "mailer"])
  name                         = each.key
  resource_group_name          = azurerm_resource_group.rg.name
  container_app_environment_id = azurerm_container_app_environment.cae.id
  revision_mode                = "Single"
  template {
    min_replicas = 1
    container {
      name   = "main"
      image  = "nginx:1.29"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}
"#;

const WORKSPACE: &str = "azurerm_log_analytics_workspace.logs";
const MAILER: &str = r#"azurerm_container_app.all["mailer"]"#;

fn adopted() -> (Folder, String) {
    let folder = Folder::with("");
    folder.write("infra/main.tf", CODE);
    let ran = folder.run("import infra --adopt --out adopted.yaml");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let definition = folder.read("adopted.yaml").unwrap();
    (folder, definition)
}

/// The gate's status, each change but the moves, and what was not compared.
fn verdict(folder: &Folder, old: &str, new: &str) -> (i32, Vec<String>, String) {
    folder.write("new.yaml", new);
    let ran = folder.run(&format!("diff {old} new.yaml --fail-on destroy --format json"));
    let diff: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let changes = diff["changes"].as_array().unwrap().iter().filter(|change| change["effect"] != "move");
    let line = |it: &Value| format!("{} {}", it["effect"].as_str().unwrap(), it["address"].as_str().unwrap());
    (ran.status, changes.map(line).collect(), diff["notCompared"].to_string())
}

/// Without the lines of a key and of all that stands below it.
fn without(definition: &str, key: &str) -> String {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let mut lines: Vec<_> = definition.lines().collect();
    let start = lines.iter().position(|line| line.trim_start().starts_with(key)).expect(key);
    let below = lines[start + 1..].iter().take_while(|line| indentation(line) > indentation(lines[start])).count();
    lines.drain(start..=start + below);
    lines.join("\n") + "\n"
}

#[test]
fn an_untouched_adoption_passes_the_gate() {
    let (folder, definition) = adopted();
    let (status, changes, _) = verdict(&folder, "infra", &definition);
    assert_eq!((status, changes), (0, vec![]));
}

#[test]
fn what_is_no_longer_left_running_is_destroyed() {
    let (folder, definition) = adopted();
    let edited = definition.replace(WORKSPACE, "module.other");
    let (status, changes, _) = verdict(&folder, "infra", &edited);
    assert_eq!((status, changes), (1, vec![format!("destroy {WORKSPACE}")]));
    // The earlier definition may have been applied, or not.
    let (status, changes, doubts) = verdict(&folder, "adopted.yaml", &edited);
    assert!(status == 1 && changes.is_empty() && doubts.contains(WORKSPACE), "{doubts}");
}

#[test]
fn leave_goes_by_the_address_that_the_state_has() {
    let (folder, definition) = adopted();
    let removed = without(&without(&definition, "mailer:"), "azurerm_container_app.mailer:");
    let after_leaving = |address: &str| {
        verdict(&folder, "infra", &removed.replace(WORKSPACE, &format!("{WORKSPACE}\n    - {address}"))).1
    };
    assert_eq!(after_leaving("azurerm_container_app.mailer"), [format!("destroy {MAILER}")]);
    assert_eq!(after_leaving("azurerm_container_app.all"), [format!("orphan {MAILER}")]);
}

#[test]
fn swapped_addresses_replace_both_apps() {
    let (folder, definition) = adopted();
    let swapped =
        definition.replace("[\"web\"]", "[?]").replace("[\"mailer\"]", "[\"web\"]").replace("[?]", "[\"mailer\"]");
    let (_, changes, _) = verdict(&folder, "infra", &swapped);
    assert_eq!(changes, ["replace azurerm_container_app.mailer", "replace azurerm_container_app.web"]);
    assert_eq!(verdict(&folder, "adopted.yaml", &swapped).0, 1);
}

#[test]
fn forgetting_to_adopt_fails_the_gate() {
    let folder = Folder::with("");
    folder.write("infra/main.tf", CODE.replace("  daily_quota_gb      = 1\n", ""));
    let (status, _, doubts) = verdict(&folder, "infra", &folder.run("import infra").stdout);
    assert!(status == 1 && doubts.contains("--adopt"), "{doubts}");
}

#[test]
fn rendered_code_has_the_addresses_of_its_definition() {
    for template in stowplan_core::editing::gallery::templates() {
        let folder = Folder::with(template.definition);
        if template.name != "empty" {
            assert_eq!(folder.run(crate::RENDER).status, 0);
            let (_, _, doubts) = verdict(&folder, "infra", template.definition);
            assert!(!doubts.contains("--adopt"), "{}: {doubts}", template.name);
        }
    }
}

#[test]
fn a_definition_is_not_compared_with_itself_for_the_code_beside_it() {
    let (folder, definition) = adopted();
    folder.write("infra/stowplan.yaml", definition);
    let ran = folder.run("diff infra infra/stowplan.yaml");
    assert!(ran.status == 2 && ran.stderr.contains("both stand for"), "{}", ran.stderr);
}
