use crate::support::*;

#[track_caller]
fn evaluates(before: &str, cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        x_is(&[("main.tf", &terraform_x(before, expression))], expected);
    }
}

#[test]
fn variables_stay_inputs() {
    let variables = "variable \"log_level\" {\n default = \"info\"\n description = \"How much\"\n}";
    let files = [("main.tf", &*terraform_x(variables, "var.log_level"))];
    x_is(&files, "${{ inputs.logLevel }}");
    imports_as(&files, "inputs: { logLevel: { default: info, description: How much } }");
}

#[test]
fn references_stay_references() {
    let neighbours = r#"
resource "azurerm_user_assigned_identity" "worker" {
  name = "id-worker"
  resource_group_name = "rg"
}
data "azurerm_key_vault" "main" {
  name = "kv-shop"
  resource_group_name = "rg"
}"#;
    evaluates(
        neighbours,
        &[
            ("azurerm_user_assigned_identity.worker.client_id", "${{ identities.worker.clientId }}"),
            ("data.azurerm_key_vault.main.vault_uri", "${{ keyVault.uri }}"),
            ("azurerm_user_assigned_identity.worker.name", "id-worker"),
        ],
    );
}

#[test]
fn an_attribute_of_a_foreign_resource_becomes_an_input_that_remembers_it() {
    let text = terraform_x("resource \"azurerm_redis_cache\" \"cache\" {}", "azurerm_redis_cache.cache.hostname");
    let imported = imports_as(
        &[("main.tf", &text)],
        "inputs: { cacheHostname: { importedFrom: azurerm_redis_cache.cache.hostname } }",
    );
    reports(&imported.report, &["import-became-input", "`cacheHostname`"]);
    reports(&imported.report, &["main.tf:1: note[import-left-behind]", "azurerm_redis_cache"]);
}

#[test]
fn interpolation_and_locals() {
    evaluates(
        "variable \"host\" {}\nlocals {\n port = 80\n url = \"http://${var.host}:${local.port}\"\n}",
        &[
            ("local.url", "http://${{ inputs.host }}:80"),
            (r#""$${HOME} %%{x}""#, "${HOME} %{x}"),
            (r#""%{ if local.port == 80 }a%{ else }b%{ endif }""#, "a"),
            ("<<-END\n    one\n      two ${local.port}\n    END", "one\n  two 80\n"),
        ],
    );
}

#[test]
fn conversions() {
    evaluates(
        "variable \"port\" { type = number }",
        &[
            (r#"jsonencode({ b = [1, true], a = "x" })"#, r#"{"a":"x","b":[1,true]}"#),
            (r#"jsondecode("{\"a\": [5]}").a[0]"#, "5"),
            ("tostring(var.port)", "${{ inputs.port }}"),
            (r#"tonumber("4") + 1"#, "5"),
        ],
    );
}

#[test]
fn conditionals_and_operators() {
    evaluates(
        "",
        &[
            (r#"1 + 2 * 3 == 7 && !false ? "yes" : "no""#, "yes"),
            ("10 - 4 - 3", "3"),
            ("0.1 + 0.2", "0.3"),
            (r#"2 > 3 || 1 >= 2 ? "yes" : "no""#, "no"),
        ],
    );
}

#[test]
fn collection_functions() {
    evaluates(
        "locals { sizes = { small = 1 } }",
        &[
            (r#"lookup(local.sizes, "large", 9)"#, "9"),
            ("try(local.sizes.large, local.sizes.small)", "1"),
            ("merge(local.sizes, { small = 2 }).small", "2"),
            (r#"join(",", concat(["a"], flatten([["b"], ["c"]])))"#, "a,b,c"),
            (r#"coalesce("", null, "last")"#, "last"),
            ("length(keys(local.sizes))", "1"),
        ],
    );
}

#[test]
fn text_functions() {
    evaluates(
        "",
        &[
            (r#"lower(replace("A_B", "_", "-"))"#, "a-b"),
            (r#"substr("abcdef", 1, 3)"#, "bcd"),
            (r#"title("http two")"#, "Http Two"),
            (r#"format("%s:%d", "db", 5432)"#, "db:5432"),
        ],
    );
}

#[test]
fn what_cannot_be_evaluated_is_not_guessed() {
    let text = terraform_x("variable \"tier\" {}", r#"var.tier == "prod" ? "warn" : "debug""#);
    imports_as(&[("main.tf", &text)], r#"inputs: { x: { importedFrom: 'var.tier == "prod" ? "warn" : "debug"' } }"#);
}

#[test]
fn an_attribute_is_never_null() {
    evaluates(
        "resource \"random_pet\" \"db\" {}",
        &[
            (r#"random_pet.db.id != null ? "given" : "none""#, "given"),
            (r#"coalesce(random_pet.db.id, "x")"#, "${{ inputs.db }}"),
        ],
    );
}

#[test]
fn a_switch_by_count_stays_a_switch() {
    let app = terraform_app("api", "\"api\"", "", "count = var.on ? 1 : 0");
    let text = format!("variable \"on\" {{\n type = bool\n default = false\n}}\n{app}");
    imports_as(&[("main.tf", &text)], "apps: { api: { enabled: '${{ inputs.on }}' } }");
}

#[test]
fn for_each_and_count_make_several_apps() {
    let each = terraform_app("this", "each.key", "", r#"for_each = toset(["web", "api"])"#);
    let counted = terraform_app("this", "\"shard-${count.index}\"", "", "count = 2");
    imports_as(&[("main.tf", &each)], "apps: { api: {}, web: {} }");
    imports_as(&[("main.tf", &counted)], "apps: { shard-0: {}, shard-1: {} }");
}

#[test]
fn the_key_of_a_set_is_its_item() {
    let block = "dynamic \"env\" {\n for_each = var.names\n content {\n name = env.key\n value = env.value\n }\n}";
    let app = terraform_app("api", "\"api\"", block, "");
    let typed = format!("variable \"names\" {{\n type = set(string)\n default = [\"X\"]\n}}\n{app}");
    x_is(&[("main.tf", &typed)], "X");
    x_is(&[("main.tf", &app.replace("var.names", "toset([\"X\"])"))], "X");
}

#[test]
fn a_list_that_is_known_in_part_is_marked_incomplete() {
    let block = "dynamic \"env\" {\n for_each = merge({ A = 1 }, var.more)\n content {\n name = env.key\n value = env.value\n }\n}";
    let text = format!("variable \"more\" {{ type = map(string) }}\n{}", terraform_app("api", "\"api\"", block, ""));
    let files = [("main.tf", text.as_str())];
    changes_into(
        &files,
        "apps: { api: { template: { containers: [{ env: [{ name: A, value: '1' }, { name: ~ }] }] } } }",
    );
    let gaps = sources(&files).check(&Default::default()).unwrap().not_checked;
    assert!(gaps.iter().any(|gap| gap.message.contains("`env`") && gap.message.contains("merge(")), "{gaps:?}");
}

#[test]
fn modules_take_arguments_and_give_outputs() {
    let module = format!(
        "variable \"name\" {{}}\noutput \"host\" {{ value = azurerm_container_app.shop_app.ingress[0].fqdn }}\n{}",
        terraform_app("shop_app", "var.name", "", INGRESS)
    );
    let calls = "module \"web\" {\n source = \"./app\"\n name = \"web\"\n}\nmodule \"admin\" {\n source = \"./app\"\n name = \"admin\"\n}";
    let files = [("main.tf", &*terraform_x(calls, "module.web.host")), ("app/main.tf", &module)];
    x_is(&files, "${{ apps.web.host }}");
    // The label inside the module is the same for both, so each call gives the key.
    imports_as(&files, "apps: { web: {}, admin: {}, shop_app: ~ }");
}

const INGRESS: &str =
    "ingress {\n target_port = 80\n traffic_weight {\n percentage = 100\n latest_revision = true\n }\n}";

#[test]
fn a_module_converts_and_completes_its_arguments() {
    let call = |argument: &str| format!("module \"m\" {{\n source = \"./m\"\n v = {argument}\n}}");
    for (declaration, argument, value, expected) in [
        ("type = object({ a = optional(string, \"usual\") })", "{}", "var.v.a", "usual"),
        ("type = number", "\"2\"", "var.v == 2 ? \"same\" : \"other\"", "same"),
        ("default = \"usual\"\n nullable = false", "null", "var.v", "usual"),
        ("default = \"usual\"", "null", "var.v == null ? \"none\" : var.v", "none"),
    ] {
        let module = terraform_x(&format!("variable \"v\" {{\n {declaration}\n}}"), value);
        x_is(&[("main.tf", &call(argument)), ("m/main.tf", &module)], expected);
    }
}

#[test]
fn a_missing_module_is_reported() {
    let text = terraform_x("module \"gone\" { source = \"../gone\" }", "\"a\"");
    reports(&check(&[("main.tf", &text)]), &["main.tf:1: warning[import-left-behind]", "../gone"]);
}

#[test]
fn reads_a_data_file_beside_it() {
    let text = terraform_x("", r#"yamldecode(file("${path.module}/settings.yaml")).level"#);
    x_is(&[("infra/main.tf", &text), ("infra/settings.yaml", "level: debug")], "debug");
}

#[test]
fn keeps_the_defaults_of_azurerm_and_an_ignored_image() {
    let probe = "readiness_probe {\n transport = \"TCP\"\n port = 80\n}";
    let text =
        terraform_app("api", "\"api\"", probe, "lifecycle { ignore_changes = [template[0].container[0].image] }");
    imports_as(
        &[("main.tf", &text)],
        "apps: { api: { imageOwner: pipeline, template: { containers: [{ probes: [{ successThreshold: 3 }] }] } } }",
    );
}

#[test]
fn a_syntax_error_names_its_place() {
    refuses(
        &[("main.tf", "resource \"azurerm_container_app\" \"a\" {\n  name = = 1\n}")],
        &["main.tf:2:", "not valid HCL"],
    );
}

#[test]
fn a_block_that_is_declared_twice_is_refused_with_both_places() {
    let app = terraform_x("", "\"a\"");
    refuses(&[("a.tf", &app), ("b.tf", &app)], &["b.tf:", "declared twice", "first at a.tf:"]);
    refuses(&[("a.tf", &app), ("b.tf", "variable \"v\" {}\nvariable \"v\" {}")], &["b.tf:2:", "`v` is declared twice"]);
}

#[test]
fn a_hidden_file_is_passed_over() {
    x_is(&[("main.tf", &terraform_x("", "\"a\"")), (".main.tf", &terraform_x("", "\"b\""))], "a");
}

#[test]
fn every_escaped_marker_is_text() {
    x_is(&[("main.tf", &terraform_x("", r#""$${A} +%s$${B} $1%%{C}""#))], "${A} +%s${B} $1%{C}");
    x_is(&[("main.tf", &terraform_x("", r#""${"x"}$${A} 5% $${B}""#))], "x${A} 5% ${B}");
}

#[test]
fn an_override_file_amends_what_the_others_declare() {
    let main = terraform_x("variable \"v\" {\n default = \"a\"\n description = \"Kept\"\n}", "var.v");
    let amendment = "resource \"azurerm_container_app\" \"api\" { revision_mode = \"Multiple\" }\nvariable \"v\" { default = \"b\" }";
    for name in ["a_override.tf", "override.tf"] {
        let files = [("main.tf", &*main), (name, amendment)];
        x_is(&files, "${{ inputs.v }}");
        imports_as(&files, "inputs: { v: { default: b, description: Kept } }");
        imports_as(&files, "apps: { api: { configuration: { activeRevisionsMode: Multiple } } }");
    }
}

#[test]
fn the_variables_of_a_root_take_their_declared_type() {
    evaluates("variable \"size\" {\n type = string\n default = 2\n}", &[(r#"var.size == "2" ? "a" : "b""#, "a")]);
    let main = terraform_x("variable \"big\" { type = bool }", r#"var.big == true ? "a" : "b""#);
    x_is(&[("main.tf", &main), ("terraform.tfvars", "big = \"true\"")], "a");
}

#[test]
fn a_null_leaves_the_default_of_a_variable_that_is_not_nullable() {
    let main = terraform_x("variable \"v\" {\n default = \"a\"\n nullable = false\n}", "var.v");
    imports_as(&[("main.tf", &main), ("terraform.tfvars", "v = null")], "inputs: { v: { default: a } }");
}

#[test]
fn a_function_that_is_left_out_is_reported() {
    let main = terraform_x("variable \"branch\" { default = \"main\" }", "lower(var.branch)");
    reports(&x_is(&[("main.tf", &main)], "${{ inputs.branch }}").report, &["Functions on `branch`", "left out"]);
}

#[test]
fn lifecycle_settings_that_are_not_carried_are_reported() {
    let lifecycle = "lifecycle {\n prevent_destroy = true\n ignore_changes = [\n secret, # rotated\n template[0].container[0].image]\n}";
    let main = terraform_app("api", "\"api\"", "", lifecycle);
    let report = imports_as(&[("main.tf", &main)], "apps: { api: { imageOwner: pipeline } }").report;
    reports(&report, &["no `prevent_destroy`"]);
    reports(&report, &["will undo changes to `secret`."]);
}

#[test]
fn the_settings_that_a_neighbour_loses_are_reported() {
    let report = |more: &str| {
        let registry = format!(
            "resource \"azurerm_container_registry\" \"main\" {{\n name = \"crshop\"\n sku = \"Premium\"\n {more}\n}}"
        );
        let text = terraform_x(&registry, "azurerm_container_registry.main.login_server");
        import(&[("main.tf", &text)]).definition.accept_import_changes()
    };
    let closed = report("resource_group_name = \"other\"\n public_network_access_enabled = false");
    reports(&closed, &["`public_network_access_enabled` is `false` in your files, but the definition lacks it"]);
    reports(&closed, &["in another resource group"]);
    assert_eq!(report("resource_group_name = \"rg\"\n public_network_access_enabled = true"), []);
}

#[test]
fn rounds_whose_keys_are_not_known_are_all_checked() {
    let app = terraform_app("api", "each.key", "", "for_each = { (var.a) = 0.75, (var.b) = 0.25 }");
    let text = format!("variable \"a\" {{}}\nvariable \"b\" {{}}\n{}", app.replace("cpu = 0.25", "cpu = each.value"));
    reports(&check(&[("main.tf", &text)]), &["error[consumption-total-pair]"]);
}

#[test]
fn an_azapi_type_that_is_not_known_hides_no_app() {
    let with_type = |type_name: &str| {
        let template = r#"{ containers = [{ name = "a", image = "a:1", resources = { cpu = 0.5, memory = "3Gi" } }] }"#;
        let app = format!(
            "variable \"api\" {{}}\nresource \"azapi_resource\" \"web\" {{\ntype = {type_name}\nname = \"web\"\n\
             body = {{ properties = {{ template = {template} }} }}\n}}\n"
        );
        check(&[("main.tf", &(app + &terraform_app("api", "\"api\"", "", "")))])
    };
    reports(&with_type(r#""Microsoft.App/containerApps@${var.api}""#), &["error[consumption-total-pair]"]);
    reports(&with_type("var.api"), &["warning", "type of `azapi_resource.web` is not known"]);
}

#[test]
fn a_hidden_file_that_is_named_is_refused_for_that() {
    refuses(&[(".main.tf", &terraform_x("", "\"a\""))], &["starts with a dot"]);
}

#[test]
fn an_import_names_terraform_in_json() {
    let imported = import(&[("main.tf", &terraform_x("", "\"a\"")), ("more.tf.json", "{}")]);
    reports(&imported.report, &["more.tf.json:1: warning", "not read"]);
}
