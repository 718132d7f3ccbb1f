//! Secret values reach neither a definition nor a message.

use crate::support::*;

const SECRET: &str = "hunter2";

/// Asserts that the files hold the secret, and that nothing made of them does.
#[track_caller]
fn keeps_quiet(files: Files) -> stowplan_import::Imported {
    assert!(files.iter().any(|(_, text)| text.contains(SECRET)));
    let imported = imports_as(files, "stowplan: 1");
    never_reports(&[imported.report.clone(), check(files)].concat(), SECRET);
    let yaml = stowplan_core::document::write(&imported.definition.document);
    assert!(!yaml.contains(SECRET), "{yaml}");
    imported
}

fn with_secret(before: &str, value: &str) -> String {
    format!(
        "{before}\n{}",
        terraform_app("api", "\"api\"", "", &format!("secret {{\n name = \"db\"\n value = {value}\n}}"))
    )
}

#[test]
fn a_literal_secret_is_reported_and_becomes_a_secret_input() {
    let files = [("main.tf", &*with_secret("", "\"hunter2\""))];
    reports(&keeps_quiet(&files).report, &["main.tf:18: warning", "`db`", "not carried"]);
    imports_as(&files, "inputs: { apiDb: { secret: true } }");
    assert!(sources(&files).check(&Default::default()).unwrap().sensitive_lines.contains(&("main.tf".to_owned(), 18)));
}

#[test]
fn secrets_in_defaults_values_files_and_expressions() {
    for (before, value) in [
        ("variable \"v\" { default = \"hunter2\" }", "var.v"),
        ("variable \"v\" {\n default = \"hunter2\"\n sensitive = true\n}", "upper(var.v)"),
        ("variable \"db_password\" { default = \"hunter2\" }", "\"p=${var.db_password}\""),
        ("", "base64encode(\"hunter2\")"),
        ("", "\"p=${base64encode(\"hunter2\")}\""),
    ] {
        keeps_quiet(&[("main.tf", &with_secret(before, value))]);
    }
    keeps_quiet(&[
        ("main.tf", &with_secret("variable \"v\" {}", "var.v")),
        ("dev.tfvars", "v = \"hunter2\""),
        ("prod.tfvars", ""),
    ]);
}

#[test]
fn passwords_in_plain_variables() {
    for (before, value) in [
        ("", "\"postgres://shop:hunter2@db/shop\""),
        ("variable \"url\" { default = \"postgres://shop:hunter2@db/shop\" }", "var.url"),
        ("variable \"db_password\" { default = \"hunter2\" }", "var.db_password"),
        ("", "urlencode(\"Server=db;Password=hunter2\")"),
    ] {
        keeps_quiet(&[("main.tf", &terraform_x(before, value))]);
    }
    let files = [("app.yaml", &*az_app("image: a:1\n        env: [{ name: DB_PASSWORD, value: hunter2 }]", ""))];
    reports(&keeps_quiet(&files).report, &["app.yaml:9: warning", "`DB_PASSWORD`"]);
}

#[test]
fn passwords_in_compose() {
    for variable in ["DB_PASSWORD=hunter2", "DB_PASSWORD=${PASS:-hunter2}", "URL=amqp://a:hunter2@queue"] {
        keeps_quiet(&[(
            "compose.yaml",
            &format!("services: {{ api: {{ image: 'a:1', environment: ['{variable}'] }} }}"),
        )]);
    }
}

#[test]
fn a_secret_collection_keeps_its_names() {
    let app = bicep_app("api", "'api'", "", "secrets: [for it in items(secrets): { name: it.key, value: it.value }]");
    let files = [("main.bicep", &*format!("@secure()\nparam secrets object = {{ db: 'hunter2' }}\n{app}"))];
    keeps_quiet(&files);
    imports_as(
        &files,
        "apps: { api: { configuration: { secrets: [{ name: db, value: '${{ inputs.secretsDb }}' }] } } }",
    );
}

#[test]
fn an_empty_secret_collection_is_filled_at_deployment() {
    let variable = "variable \"keys\" {\n type = list(string)\n default = []\n sensitive = true\n}";
    imports_as(&[("main.tf", &with_secret(variable, "join(\",\", var.keys)"))], "inputs: { db: { secret: true } }");
}

#[test]
fn keys_of_other_resources_are_secret_inputs() {
    let text =
        terraform_x("resource \"azurerm_cosmosdb_account\" \"db\" {}", "azurerm_cosmosdb_account.db.primary_key");
    imports_as(&[("main.tf", &text)], "inputs: { dbPrimaryKey: { secret: true } }");
}

#[test]
fn what_names_a_resource_is_no_secret_input() {
    let named = |declaration: &str, value: &str| {
        with_secret(&format!("variable \"resource_token\" {{ {declaration} }}"), value)
            .replace("name = \"api\"", "name = \"a${var.resource_token}\"")
    };
    imports_as(
        &[("main.tf", &named("", "\"host=${var.resource_token}\""))],
        "inputs: { resourceToken: { secret: ~ } }",
    );
    imports_as(
        &[("main.tf", &named("", "var.resource_token"))],
        "inputs: { resourceToken: { secret: ~ }, resourceTokenAsSecret: { secret: true } }",
    );
    imports_as(
        &[("main.tf", &named("sensitive = true", "var.resource_token"))],
        "apps: { api: { name: 'a${{ inputs.plainResourceToken }}' } }",
    );
}

#[test]
fn a_syntax_error_does_not_quote_its_line() {
    for (path, text) in
        [("main.tf", "a = = \"hunter2\""), ("main.bicep", "var a = 'hunter2"), ("a.json", "{ \"a\": \"hunter2 }")]
    {
        let error = sources(&[(path, text)]).import(None).unwrap_err().to_string();
        assert!(error.starts_with(path) && !error.contains(SECRET), "{error}");
    }
}

#[test]
fn what_a_function_makes_of_a_secret_is_secret() {
    let variable = "variable \"v\" { default = \"hunter2\" }";
    let secret = "secret {\n name = \"db\"\n value = var.v\n}";
    for value in ["upper(var.v)", "\"u:${replace(var.v, \"@\", \"%40\")}\""] {
        let app = terraform_app("api", "\"api\"", &format!("args = [{value}]"), secret);
        let yaml = keeps_quiet(&[("main.tf", &format!("{variable}\n{app}"))]).definition.to_yaml();
        assert!(!yaml.contains("HUNTER") && yaml.matches("secret: true").count() == 2, "{yaml}");
    }
    keeps_quiet(&[(
        "main.tf",
        &terraform_x("variable \"db_password\" { default = \"hunter2\" }", "\"${trimsuffix(var.db_password, \"x\")}\""),
    )]);
    keeps_quiet(&[(
        "main.tf",
        &terraform_x("variable \"db_password\" { default = \"HUNTER2\" } # hunter2", "lower(var.db_password)"),
    )]);
    keeps_quiet(&[("main.tf", &terraform_x("", "sensitive(\"hunter2\")"))]);
}

#[test]
fn passwords_in_commands_and_headers() {
    for container in [
        "args = [\"--password=hunter2\"]",
        "args = [\"--requirepass\", \"hunter2\"]",
        "args = [\"--pw\", var.db_password]",
        "liveness_probe {\n transport = \"HTTP\"\n port = 80\n header {\n name = \"Authorization\"\n value = \"Bearer hunter2\"\n}\n}",
    ] {
        let app = terraform_app("api", "\"api\"", container, "");
        keeps_quiet(&[("main.tf", &format!("variable \"db_password\" {{ default = \"hunter2\" }}\n{app}"))]);
    }
}

#[test]
fn a_password_beside_a_secret_input() {
    keeps_quiet(&[(
        "main.tf",
        &with_secret("variable \"v\" { sensitive = true }", "\"Password=hunter2;Key=${var.v}\""),
    )]);
}

#[test]
fn no_excerpt_shows_where_a_secret_lands_by_a_slip() {
    let text = "stowplan: 1\nstages:\n  dev:\n    inputs:\n      pw: hunter2\napps:\n  api:\n    configuration:\n      secrets:\n        - name: db\n          keyVaultUrl: hunter2\n";
    let mut lines = sources(&[("stowplan.yaml", text)]).check(&Default::default()).unwrap().sensitive_lines;
    lines.sort();
    lines.dedup();
    assert_eq!(lines.iter().map(|(_, line)| *line).collect::<Vec<_>>(), [5, 11]);
}

#[test]
fn what_is_wrong_with_a_value_is_reported_though_the_value_is_not_carried() {
    for (value, rule) in [
        ("https://kv.vault.azure.net/secrets/db", "key-vault-url-as-value"),
        ("keyvaultref:https://kv.vault.azure.net/secrets/db,identityref:system", "cli-syntax-in-value"),
    ] {
        let app = az_app("image: a:1", &format!("secrets: [{{ name: db, value: '{value}' }}]"));
        let imported = import(&[("app.yaml", &app)]);
        let findings = imported.definition.check_with(imported.report, &Default::default());
        assert_eq!(findings.iter().filter(|it| it.rule == rule && it.line == Some(4)).count(), 1, "{findings:#?}");
    }
}

#[test]
fn keys_that_sign_or_encrypt_are_not_carried() {
    for name in ["JWT_SIGNING_KEY", "N8N_ENCRYPTION_KEY", "MEILI_MASTER_KEY"] {
        let app = az_app(&format!("image: a:1\n        env: [{{ name: {name}, value: q8Zr41mVt0 }}]"), "");
        assert!(!import(&[("app.yaml", &app)]).definition.to_yaml().contains("q8Zr41mVt0"), "{name}");
    }
}

#[test]
fn a_variable_that_stands_where_a_password_does_is_secret() {
    let compose =
        "services:\n  api:\n    image: a/b:1\n    environment:\n      STORE: mongodb://root:${MONGO:-hunter2}@mongo";
    keeps_quiet(&[("compose.yaml", compose)]);
    let connection = terraform_x("variable \"admin\" { default = \"hunter2\" }", "\"Server=s;Password=${var.admin};\"");
    keeps_quiet(&[("main.tf", &connection)]);
}

#[test]
fn passwords_in_the_commands_of_a_compose_file() {
    for command in ["sh -c 'redis-server --requirepass hunter2'", "[mysql, -uroot, -phunter2]"] {
        keeps_quiet(&[("compose.yaml", &format!("services:\n  db:\n    image: a/b:1\n    command: {command}"))]);
    }
}
