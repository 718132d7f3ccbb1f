//! The faults that belong to a file, each with a near miss.

use crate::support::*;

/// Asserts that the text has a finding with these parts, and no longer has it once `wrong` is `right`.
#[track_caller]
fn faults(path: &str, text: &str, parts: &[&str], (wrong, right): (&str, &str)) {
    reports(&check(&[(path, text)]), parts);
    assert!(text.contains(wrong));
    never_reports(&check(&[(path, &text.replace(wrong, right))]), parts[parts.len() - 1]);
}

#[test]
fn azurerm_demands_a_traffic_weight() {
    let text = terraform_app("api", "\"api\"", "", "ingress {\n target_port = 80\n}");
    let mended = "target_port = 80\n traffic_weight {\n percentage = 100\n latest_revision = true\n }";
    faults(
        "main.tf",
        &text,
        &["main.tf:15: error[azurerm-argument-missing]", "traffic_weight"],
        ("target_port = 80", mended),
    );
    // The fault does not follow the definition.
    never_reports(&import(&[("main.tf", &text)]).definition.check(&Default::default()), "error");
}

#[test]
fn a_user_assigned_identity_must_be_listed() {
    let text = arm_template("", &arm_app("api", "", r#""identity": { "type": "UserAssigned" },"#));
    faults(
        "main.json",
        &text,
        &["error[identity-type-mismatch]", "no identity is listed"],
        ("UserAssigned", "SystemAssigned"),
    );
}

#[test]
fn an_argument_that_azurerm_lacks() {
    let text = terraform_app("api", "\"api\"", "comand = [\"a\"]", "");
    faults("main.tf", &text, &["main.tf:12: warning[azurerm-argument-unknown]", "`command`"], ("comand", "command"));
}

#[test]
fn a_path_on_a_tcp_probe() {
    let text =
        terraform_app("api", "\"api\"", "liveness_probe {\n transport = \"TCP\"\n port = 80\n path = \"/up\"\n}", "");
    faults("main.tf", &text, &["main.tf:15: warning[tcp-probe-with-path]", "TCP probe"], ("TCP", "HTTP"));
}

#[test]
fn a_setting_that_the_api_version_lacks() {
    let text = bicep_app("api", "'api'", "", "ingress: { targetPort: 80, stickySessions: { affinity: 'sticky' } }")
        .replace("2025-01-01", "2022-03-01");
    faults(
        "main.bicep",
        &text,
        &["main.bicep:5: warning[api-version-too-old]", "stickySessions"],
        ("2022-03-01", "2023-05-01"),
    );
}

#[test]
fn a_boolean_where_arm_takes_text() {
    faults("main.bicep", &bicep_x("", "true"), &["warning[env-value-boolean]", "boolean"], ("true", "'true'"));
}

#[test]
fn a_misplaced_key() {
    let text = az_app("image: a:1\n        minReplicas: 1", "");
    faults("app.yaml", &text, &["app.yaml:9: warning", "minReplicas", "unknown-key"], ("minReplicas: 1", ""));
}

#[test]
fn the_subnet_of_an_environment_with_profiles_is_delegated() {
    let text = "resource subnet 'Microsoft.Network/virtualNetworks/subnets@2023-11-01' = {
  name: 'net/apps'
  properties: { addressPrefix: '10.0.0.0/23', delegations: [] }
}
resource place 'Microsoft.App/managedEnvironments@2025-01-01' = {
  name: 'cae'
  properties: {
    vnetConfiguration: { infrastructureSubnetId: subnet.id }
    workloadProfiles: [{ name: 'Consumption', workloadProfileType: 'Consumption' }]
  }
}";
    let delegated = "[{ properties: { serviceName: 'Microsoft.App/environments' } }]";
    faults("main.bicep", text, &["main.bicep:1: error", "subnet-delegation"], ("[]", delegated));
}

#[test]
fn settings_of_an_environment_that_are_not_carried() {
    let text = "resource place 'Microsoft.App/managedEnvironments@2025-01-01' = {
  name: 'cae'
  identity: { type: 'SystemAssigned' }
  properties: { customDomainConfiguration: { dnsSuffix: '' } }
}";
    let report = changes_into(&[("main.bicep", text)], "environment: { name: cae }").report;
    reports(&report, &["main.bicep:1:", "`identity.type` is `SystemAssigned`"]);
    never_reports(&report, "customDomainConfiguration");
}

#[test]
fn a_policy_holds_for_source_files_under_the_name_of_a_group_too() {
    let mut options = stowplan_core::Options::default();
    options.policy = Some(
        stowplan_core::Policy::parse("policy.yaml", "{ stowplanPolicy: 1, rules: { source-ignored: error } }")
            .unwrap()
            .into(),
    );
    let findings = sources(&[("main.bicep", &bicep_x("", "true"))]).check(&options).unwrap().findings;
    reports(&findings, &["error[env-value-boolean]"]);
}

#[test]
fn a_probe_without_a_port_is_one_fault() {
    let text = terraform_app("api", "\"api\"", "liveness_probe {\n transport = \"HTTP\"\n port = null\n}", "");
    faults("main.tf", &text, &["error[azurerm-argument-missing]", "needs `port`"], ("null", "80"));
    never_reports(&check(&[("main.tf", &text)]), "exactly-one-kind");
}

#[test]
fn only_the_free_tier_keeps_logs_for_a_week() {
    let text = r#"resource "azurerm_log_analytics_workspace" "logs" {
      name = "log-shop"
      sku = "PerGB2018"
      retention_in_days = 7
    }
    resource "azurerm_container_app_environment" "main" {
      name = "cae-shop"
      log_analytics_workspace_id = azurerm_log_analytics_workspace.logs.id
    }"#;
    faults("main.tf", text, &["error[value-range]", "`retention_in_days`"], ("PerGB2018", "Free"));
}
