//! An import deploys what its source deployed, or it stops and says what differs.

use stowplan_core::Target;

use crate::samples::{borrowed, examples, rendered};
use crate::support::*;

fn with_vault(settings: &str) -> String {
    let vault = format!(
        "resource \"azurerm_key_vault\" \"safe\" {{
  name = \"kv-safe\"
  resource_group_name = \"rg\"
  sku_name = \"standard\"
  rbac_authorization_enabled = true
  tenant_id = data.azurerm_client_config.me.tenant_id
  {settings}
}}
data \"azurerm_client_config\" \"me\" {{}}"
    );
    terraform_x(&vault, "azurerm_key_vault.safe.vault_uri")
}

#[test]
fn a_closed_vault_is_not_opened_until_that_is_accepted() {
    imports_as(&[("main.tf", &with_vault("purge_protection_enabled = true"))], "keyVault: { purgeProtection: true }");
    let closed = with_vault("public_network_access_enabled = false");
    let parts = ["main.tf:1:", "`keyVault` would change", "`public_network_access_enabled` is `false`"];
    let mut definition = would_change(&[("main.tf", &closed)], &parts).definition;
    assert_eq!(definition.accept_import_changes().len(), 1);
    assert!(!definition.render(Target::Terraform, None).files.is_empty());
}

#[test]
fn a_default_that_is_spelt_out_is_no_change() {
    let text = with_vault("soft_delete_retention_days = 90\nenabled_for_deployment = false");
    imports_as(&[("main.tf", &text)], "importChanges: ~");
}

#[test]
fn a_change_in_one_stage_names_it() {
    let text = with_vault("enabled_for_deployment = var.on") + "variable \"on\" { type = bool }";
    let files = [("main.tf", text.as_str()), ("dev.tfvars", "on = false"), ("prod.tfvars", "on = true")];
    would_change(&files, &["`enabled_for_deployment` is `true`", "(In the stage prod.)"]);
}

#[test]
fn a_list_that_is_known_in_part_names_its_expression() {
    let block = "dynamic \"secret\" {\nfor_each = var.more\ncontent {\nname = secret.key\nvalue = secret.value\n}\n}";
    let text = terraform_app("api", "\"api\"", "", block) + "variable \"more\" {}";
    would_change(&[("main.tf", &text)], &["`configuration.secrets`", "`var.more`"]);
}

#[test]
fn a_reference_to_another_resource_of_the_same_type_is_a_change() {
    let workspace = |label: &str| {
        format!("resource {label} 'Microsoft.OperationalInsights/workspaces@2023-09-01' = {{ name: 'log-{label}' }}\n")
    };
    let around = "resource env 'Microsoft.App/managedEnvironments@2025-01-01' = {
  name: 'cae'
  properties: { appLogsConfiguration: { destination: 'log-analytics', logAnalyticsConfiguration: { customerId: one.properties.customerId } } }
}
resource traces 'Microsoft.Insights/components@2020-02-02' = {
  name: 'appi'
  kind: 'web'
  properties: { Application_Type: 'web', WorkspaceResourceId: two.id }
}";
    let text = bicep_x(&(workspace("one") + &workspace("two") + around), "traces.name");
    let text = text.replace(&format!("'{ENVIRONMENT_ID}'"), "env.id").replace("traces.name", "traces.id");
    would_change(&[("main.bicep", &text)], &["`appInsights` would change", "WorkspaceResourceId"]);
}

/// The comparison knows no list of settings, so one that nobody has thought of is found too.
#[test]
fn a_setting_added_to_any_resource_of_any_example_is_reported() {
    let mut tried = 0;
    for (_, text) in examples().into_iter().filter(|(_, text)| text.contains("\nservices:")) {
        let files = rendered(&text, Target::Terraform);
        let main = files.iter().position(|(path, _)| path.starts_with("service") && path.ends_with(".tf")).unwrap();
        let heads = files[main].1.lines().filter(|line| line.starts_with("resource \"azurerm_"));
        for head in heads.filter(|head| !head.contains("role_assignment") && !head.contains("management_lock")) {
            let mut edited = files.clone();
            edited[main].1 = files[main].1.replace(head, &format!("{head}\n  unheard_of = 7"));
            would_change(&borrowed(&edited), &["`unheard_of` is `7` in your files, but the definition lacks it"]);
            tried += 1;
        }
    }
    assert!(tried >= 5, "{tried}");
}

#[test]
fn no_secret_is_quoted_in_a_change() {
    let text = with_vault("admin_password = \"hunter2-hunter2\"");
    let imported = would_change(&[("main.tf", &text)], &["`admin_password` is not carried"]);
    assert!(!imported.definition.to_yaml().contains("hunter2"));
}

#[test]
fn what_stays_outside_is_named_with_the_inputs_that_attach_it() {
    let search = "resource \"azurerm_search_service\" \"find\" { name = \"find\" }";
    let imported = x_is(&[("main.tf", &terraform_x(search, "azurerm_search_service.find.id"))], "${{ inputs.findId }}");
    reports(&imported.report, &["These resources were not imported: `azurerm_search_service`", "through `findId`"]);
}

fn with_role(scope: &str) -> String {
    let around = format!(
        "resource \"azurerm_container_registry\" \"own\" {{\nname = \"crshop\"\nresource_group_name = \"rg\"\nsku = \"Basic\"\n}}
resource \"azurerm_user_assigned_identity\" \"puller\" {{\nname = \"id-shop\"\nresource_group_name = \"rg\"\n}}
resource \"azurerm_role_assignment\" \"pull\" {{
  scope = {scope}
  role_definition_name = \"AcrPull\"
  principal_id = azurerm_user_assigned_identity.puller.principal_id
}}\n"
    );
    let access = "identity {\ntype = \"UserAssigned\"\nidentity_ids = [azurerm_user_assigned_identity.puller.id]\n}
registry {\nserver = azurerm_container_registry.own.login_server\nidentity = azurerm_user_assigned_identity.puller.id\n}";
    let app = terraform_app("api", "\"api\"", "", access);
    around + &app.replace("nginx:1.29", "${azurerm_container_registry.own.login_server}/api:1")
}

#[test]
fn a_role_on_another_scope_is_another_role() {
    imports_as(&[("main.tf", &with_role("azurerm_container_registry.own.id"))], "importChanges: ~");
    would_change(&[("main.tf", &with_role("\"/subscriptions/1\""))], &["AcrPull on `/subscriptions/1` is not carried"]);
}

#[test]
fn a_module_that_deploys_through_another_provider_is_a_change() {
    let call = "module \"far\" {\nsource = \"./far\"\nproviders = { azurerm = azurerm.other }\n}";
    would_change(&[("main.tf", call), ("far/main.tf", &terraform_x("", "1"))], &["`azurerm.other`"]);
}

#[test]
fn an_output_that_is_marked_secret_stays_behind() {
    let terraform = terraform_x("output \"word\" {\nvalue = \"Tiger55\"\nsensitive = true\n}", "1");
    for file in [("main.tf", &*terraform), ("main.bicep", &bicep_x("@secure()\noutput word string = 'Tiger55'", "'a'"))]
    {
        reports(&imports_as(&[file], "outputs: ~").report, &["not carried: `word`"]);
    }
}

fn in_two_stages(text: &str) -> Vec<(&str, &str)> {
    vec![("main.tf", text), ("dev.tfvars", "is_live = false"), ("prod.tfvars", "is_live = true")]
}

#[test]
fn a_value_that_one_stage_knows_is_not_lost_to_a_stage_that_does_not() {
    let before = "variable \"is_live\" { type = bool }\nresource \"random_pet\" \"own\" {}";
    let value = "var.is_live ? \"shop\" : \"shop${random_pet.own.id}\"";
    let expected = r#"apps: { api: { template: { containers: [{ env: [
        { name: X, value: "shop${{ inputs.own }}", enabled: "${{ inputs.inDev }}" },
        { name: X, value: shop, enabled: "${{ inputs.inProd }}" }] }] } } }"#;
    imports_as(&in_two_stages(&terraform_x(before, value)), expected);
    let named = with_vault("").replace("\"kv-safe\"", value) + before;
    would_change(&in_two_stages(&named), &["`keyVault.name` is that of another stage", "(In the stage prod.)"]);
}

#[test]
fn the_apps_of_a_list_are_known_by_their_names() {
    let before =
        "variable \"is_live\" { type = bool }\nlocals { apps = var.is_live ? [\"api\"] : [\"mock\", \"api\"] }\n";
    let text = before.to_owned() + &terraform_app("this", "local.apps[count.index]", "", "count = length(local.apps)");
    let expected = r#"apps: { api: { name: ~, enabled: ~ }, mock: { enabled: "${{ inputs.mockEnabled }}" } }"#;
    imports_as(&in_two_stages(&text), expected);
}

#[test]
fn a_subscription_that_the_files_name_is_a_change() {
    let provider = "provider \"azurerm\" { subscription_id = \"11111111-2222-3333-4444-555555555555\" }";
    would_change(&[("main.tf", &terraform_x(provider, "1"))], &["subscription `11111111-", "ARM_SUBSCRIPTION_ID"]);
}
