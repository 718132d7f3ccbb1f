//! What the user chooses: values, the workspace, the environment, managed services and adoption.

use stowplan_core::{Options, Target};
use stowplan_import::ImportOptions;

use crate::support::*;

#[track_caller]
fn refusal(files: Files, choose: impl FnOnce(&mut ImportOptions)) -> String {
    let mut options = ImportOptions::default();
    choose(&mut options);
    sources(files).import_with(&options).unwrap_err().to_string()
}

#[test]
fn a_given_value_beats_every_file() {
    let text = terraform_x("variable \"size\" { default = \"s\" }", "var.size");
    let files = [("main.tf", text.as_str()), ("dev.tfvars", "size = \"m\""), ("prod.tfvars", "size = \"l\"")];
    let imported = import_with(&files, |options| options.variables = vec![("size".into(), "xl".into())]);
    has(
        &imported.definition,
        "{ inputs: { size: { default: xl } }, stages: { dev: { inputs: ~ }, prod: { inputs: ~ } } }",
    );
    assert!(refusal(&files, |options| options.variables = vec![("sise".into(), "xl".into())]).contains("`size`"));
}

#[test]
fn the_workspace_is_that_of_terraform() {
    let text = terraform_x("", "terraform.workspace == \"live\" ? \"big\" : \"small\"");
    let imported = import_with(&[("main.tf", &text)], |options| options.workspace = Some("live".into()));
    has(&imported.definition, "apps: { api: { template: { containers: [{ env: [{ value: big }] }] } } }");
    let error = refusal(&[("main.bicep", &bicep_x("", "'a'"))], |options| options.workspace = Some("live".into()));
    assert!(error.contains("Only Terraform has workspaces"));
}

#[test]
fn of_two_environments_one_is_taken() {
    let side = |name: &str| {
        let app = bicep_app(&format!("{name}App"), &format!("'{name}'"), "", "");
        format!("resource {name} 'Microsoft.App/managedEnvironments@2025-01-01' = {{ name: 'cae-{name}' }}\n")
            + &app.replace(&format!("'{ENVIRONMENT_ID}'"), &format!("{name}.id"))
    };
    let text = side("east") + &side("west");
    let files = [("main.bicep", text.as_str())];
    let first = imports_as(&files, "environment: { name: cae-east }");
    assert_eq!(first.environments, [("cae-east".to_owned(), true), ("cae-west".to_owned(), false)]);
    let other = import_with(&files, |options| options.environment = Some("cae-west".into()));
    has(&other.definition, "environment: { name: cae-west }");
    assert_eq!([&first, &other].map(|it| it.definition.document.get("apps").unwrap().entries().len()), [1, 1]);
    assert!(refusal(&files, |options| options.environment = Some("north".into())).contains("`cae-east` or `cae-west`"));
}

#[test]
fn no_values_file_is_dropped_or_merged_without_a_word() {
    let text = terraform_x("variable \"size\" {}", "var.size");
    let files = [
        ("main.tf", text.as_str()),
        ("env/dev/app.tfvars", "size = \"s\"\nunknown = 1\nanother = 2"),
        ("env/prod/app.tfvars", "size = \"l\""),
        ("sample.tfvars", "size = \"?\""),
    ];
    let imported =
        imports_as(&files, "stages: { dev: { inputs: { size: s } }, prod: { inputs: { size: l } }, sample: ~ }");
    reports(&imported.report, &["sample.tfvars:1:", "not used"]);
}

#[test]
fn a_database_in_compose_can_become_the_managed_service() {
    let compose = "
services:
  web:
    image: ghcr.io/acme/web:1
    ports: ['80:8000']
    environment: { DB: 'postgres://app:s3cret-word@db:5432/shop', CACHE_HOST: cache }
  db: { image: 'postgres:17', environment: { POSTGRES_DB: shop, POSTGRES_USER: app, POSTGRES_PASSWORD: s3cret-word } }
  cache: { image: 'redis:7' }";
    let files = [("compose.yaml", compose)];
    let plain = import(&files);
    assert_eq!(plain.manageable, ["db", "cache"]);
    reports(&plain.report, &["`db` stays a container", "--managed-services"]);
    let managed = import_with(&files, |options| options.managed_services = true).definition;
    let expected = "
services: { db: { type: postgres, databases: [shop] }, cache: { type: redis } }
apps: { db: ~, cache: ~, web: { uses: { db: { env: { DB: url } }, cache: { env: { CACHE_HOST: host } } } } }";
    has(&managed, expected);
    assert!(!managed.to_yaml().contains("s3cret"));
    assert!(managed.check(&Options::default()).iter().all(|finding| !finding.is_error()));
}

#[test]
fn an_adoption_keeps_the_backend_without_its_key() {
    let backend = "terraform {\nbackend \"azurerm\" {\nkey = \"shop.tfstate\"\naccess_key = \"c2VjcmV0LXZhbHVl\"\n}\n}";
    let imported = import_with(&[("main.tf", &terraform_x(backend, "\"a\""))], |options| options.adopt = true);
    has(&imported.definition, "adopt: { backend: { type: azurerm, settings: { key: shop.tfstate, access_key: ~ } } }");
    reports(&imported.report, &["`access_key` is a secret"]);
    let files = imported.definition.render(Target::Terraform, None).files;
    assert!(files.iter().any(|file| file.text.contains("backend \"azurerm\"")));
}

#[test]
fn an_address_that_cannot_be_moved_is_let_go_of_and_imported() {
    let text = terraform_app("this", "each.value", "", "for_each = { \"b%\" = \"bb\" }");
    let imported = import_with(&[("main.tf", &text)], |options| options.adopt = true);
    has(&imported.definition, "adopt: { leave: [azurerm_container_app.this] }");
    assert!(imported.definition.to_yaml().contains("import: true"));
}

#[test]
fn an_app_that_one_stage_leaves_outside_is_not_destroyed_there() {
    let elsewhere = format!("var.split ? \"{ENVIRONMENT_ID}2\" : \"{ENVIRONMENT_ID}\"");
    let roaming = terraform_app("worker", "\"worker\"", "", "").replace(&format!("\"{ENVIRONMENT_ID}\""), &elsewhere);
    let text = terraform_x("variable \"split\" { type = bool }", "1") + &roaming;
    let files = [("main.tf", text.as_str()), ("dev.tfvars", "split = false"), ("prod.tfvars", "split = true")];
    let definition = import_with(&files, |options| options.adopt = true).definition;
    reports(&definition.check(&Options::default()), &["error", "`azurerm_container_app.worker`", "destroyed", "prod"]);
}
