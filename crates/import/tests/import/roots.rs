//! Several roots, and values files.

use stowplan_core::Options;

use crate::support::*;

fn taken(files: Files) -> Vec<String> {
    import(files).roots.into_iter().filter(|(_, is_taken)| *is_taken).map(|(path, _)| path).collect()
}

#[test]
fn values_files_become_stages() {
    let main = terraform_x("variable \"level\" { default = \"info\" }", "var.level");
    imports_as(
        &[
            ("main.tf", &main),
            ("terraform.tfvars", "level = \"warn\""),
            ("env/dev.tfvars", "level = \"debug\""),
            ("prod.tfvars", ""),
        ],
        "{ inputs: { level: { default: warn } }, stages: { dev: { inputs: { level: debug } }, prod: { inputs: ~ } } }",
    );
}

#[test]
fn what_is_computed_differently_in_each_stage_becomes_an_input() {
    let main = bicep_x("param tier string", "tier == 'prod' ? 'warn' : 'debug'");
    let values = |tier: &str| format!("using 'main.bicep'\nparam tier = '{tier}'");
    imports_as(
        &[("main.bicep", &main), ("dev.bicepparam", &values("dev")), ("prod.bicepparam", &values("prod"))],
        "stages: { dev: { inputs: { apiX: debug } }, prod: { inputs: { apiX: warn } } }",
    );
}

#[test]
fn a_finding_names_the_stage_and_the_line_of_its_value() {
    let main = format!("param name string\n{}", bicep_app("api", "name", "", ""));
    let values = |name: &str| format!("using 'main.bicep'\nparam name = '{name}'");
    let files = [("main.bicep", &*main), ("dev.bicepparam", &values("api")), ("prod.bicepparam", &values("API"))];
    reports(&check(&files), &["error[app-name-format]", "(In the stage prod.)"]);
    let mut options = Options::default();
    options.stage = Some("dev".to_owned());
    never_reports(&sources(&files).check(&options).unwrap().findings, "error");
}

#[test]
fn a_tag_that_differs_by_stage_is_one_input() {
    let app = |name: &str| terraform_app(name, &format!("\"{name}\""), "", "tags = var.tags");
    let main = format!("variable \"tags\" {{ type = map(string) }}\n{}{}", app("web"), app("api"));
    imports_as(
        &[("main.tf", &main), ("dev.tfvars", "tags = { tier = \"d\" }"), ("prod.tfvars", "tags = { tier = \"p\" }")],
        "apps: { web: { tags: { tier: '${{ inputs.tierTag }}' } }, api: { tags: { tier: '${{ inputs.tierTag }}' } } }",
    );
}

#[test]
fn the_parameters_of_a_values_file_may_read_each_other() {
    let values = "using 'main.bicep'
param a = 'x'
param b = '${a}-${readEnvironmentVariable('B', 'y')}'
param c = resourceId('Microsoft.KeyVault/vaults', 'kv')";
    let main = bicep_x("param a string\nparam b string\nparam c string", "'${b}${c}'");
    imports_as(
        &[("main.bicep", &main), ("main.bicepparam", values)],
        "inputs: { b: { default: x-y }, c: { default: ~ } }",
    );
}

#[test]
fn a_value_that_a_pipeline_fills_in_does_not_fall_back_on_the_default() {
    let main = bicep_x("param level string = 'info'", "level");
    for open in ["'<LOG_LEVEL>'", "'#{level}#'", "readEnvironmentVariable('LEVEL', '')"] {
        let prod = format!("using 'main.bicep'\nparam level = {open}");
        imports_as(
            &[("main.bicep", &main), ("dev.bicepparam", "using 'main.bicep'"), ("prod.bicepparam", &prod)],
            "{ inputs: { level: { default: ~ } }, stages: { dev: { inputs: { level: info } }, prod: { inputs: ~ } } }",
        );
    }
}

#[test]
fn azd_variables_give_only_their_fallback() {
    let main = bicep_x("param a string\nparam b string", "'${a}${b}'");
    let values = r#"{ "parameters": { "a": { "value": "${A}" }, "b": { "value": "${B=usual}" } } }"#;
    imports_as(
        &[("main.bicep", &main), ("main.parameters.json", values)],
        "inputs: { a: { default: ~ }, b: { default: usual } }",
    );
}

#[test]
fn roots_of_one_project_are_taken_together() {
    let (web, api) = (bicep_app("web", "'web'", "", ""), bicep_app("api", "'api'", "", ""));
    imports_as(&[("api.bicep", &api), ("web.bicep", &web)], "apps: { api: {}, web: {} }");
}

#[test]
fn roots_of_different_projects_are_kept_apart() {
    let api = bicep_app("api", "'api'", "", "dapr: { enabled: true, appId: 'orders' }");
    let web = bicep_app("web", "'web'", "", "");
    let with_environment = |app: &str| {
        let app = app.replace(&format!("'{ENVIRONMENT_ID}'"), "place.id");
        format!("param n string\nresource place 'Microsoft.App/managedEnvironments@2025-01-01' = {{ name: n }}\n{app}")
    };
    for (first, second) in [
        (api.clone(), api.replace("'api'", "'api-prod'")),
        (api.clone(), api.replace("api", "other")),
        (api.clone(), web.replace("/cae", "/elsewhere")),
        (with_environment(&api), with_environment(&web)),
    ] {
        let files = [("a.bicep", first.as_str()), ("b.bicep", &second)];
        assert_eq!(taken(&files), ["a.bicep"]);
        reports(&import(&files).report, &["warning[import-left-behind]", "`b.bicep`"]);
    }
}

#[test]
fn the_user_may_choose_a_root() {
    let (dev, prod) = (terraform_x("", "\"dev\""), terraform_x("", "\"prod\""));
    let sources = sources(&[("infra/dev/main.tf", &dev), ("infra/prod/main.tf", &prod)]);
    assert!(sources.import(Some("prod")).unwrap().definition.to_yaml().contains("value: prod"));
    let refusal = sources.import(Some("test")).unwrap_err().message;
    assert!(refusal.contains("infra/dev") && refusal.contains("infra/prod"), "{refusal}");
}

#[test]
fn every_root_is_checked() {
    let files = [("a.bicep", &*bicep_app("api", "'api'", "", "")), ("b.bicep", &bicep_app("api", "'API'", "", ""))];
    reports(&check(&files), &["b.bicep:2: error[app-name-format]"]);
}

#[test]
fn compose_counts_only_where_nothing_else_has_workloads() {
    let compose = ("compose.yaml", "services: { web: { image: 'a:1', volumes: ['./a:/a'] }, db: { image: 'a:1' } }");
    let beside_app = [compose, ("app.yaml", &az_app("image: a:1", ""))];
    assert_eq!(taken(&beside_app), ["app.yaml"]);
    reports(&import(&beside_app).report, &["note[import-left-behind]", "`compose.yaml`"]);
    never_reports(&check(&beside_app), "compose.yaml");
    reports(&check(&[compose, ("dns/main.tf", "resource \"azurerm_dns_zone\" \"a\" {}")]), &["compose.yaml:1:"]);
}

#[test]
fn a_broken_file_stops_the_import_only_if_it_may_hold_a_workload() {
    let app = terraform_x("", "\"a\"");
    let imported = x_is(&[("main.tf", &app), ("dns/main.tf", "resource {{"), ("chart.yaml", "a: [")], "a");
    reports(&imported.report, &["dns/main.tf:1: warning", "not read"]);
    refuses(&[("main.tf", &app), ("other/main.tf", &app.replace('}', ""))], &["other/main.tf:", "not valid HCL"]);
}

#[test]
fn a_folder_without_workloads_is_named() {
    refuses(&[("shop/a/x.yaml", "a: 1"), ("shop/b/y.yaml", "a: 1")], &["shop: No container app"]);
}

#[test]
fn the_largest_group_of_roots_is_taken() {
    let named = |name: &str| az_app("image: a:1", "").replace("name: api", &format!("name: {name}"));
    let elsewhere = named("odd").replace(ENVIRONMENT_ID, &format!("{ENVIRONMENT_ID}2"));
    let files = [("a.yaml", &*elsewhere), ("b.yaml", &*named("web")), ("c.yaml", &*named("cart"))];
    imports_as(&files, "apps: { odd: ~, web: {}, cart: {} }");
}
