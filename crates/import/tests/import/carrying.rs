//! What real projects have around their apps, and how a definition says it.

use stowplan_core::Target;

use crate::samples::{borrowed, rendered};
use crate::support::*;

fn variables(values: &[&str]) -> String {
    let item = |(at, value)| format!("{{ name: 'V{at}', value: {value} }}");
    format!("env: [{}]", values.iter().enumerate().map(item).collect::<Vec<_>>().join(", "))
}

#[test]
fn wiring_that_matches_becomes_uses() {
    let definition = include_str!("../../../../examples/web-postgres.yaml");
    for target in [Target::Terraform, Target::Bicep] {
        imports_as(&borrowed(&rendered(definition, target)), "jobs: { migrate: { uses: { db: write } } }");
    }
}

#[test]
fn a_version_that_a_definition_lacks_is_looked_up() {
    let server = "resource db 'Microsoft.DBforPostgreSQL/flexibleServers@2024-08-01' = { name: 'old', properties: { version: '11' } }";
    let text = bicep_x(server, "db.properties.fullyQualifiedDomainName");
    let imported =
        imports_as(&[("main.bicep", &text)], "services: { db: { type: postgres, name: old, existing: true } }");
    reports(&imported.report, &["looks up `services.db` by name"]);
}

#[test]
fn the_tenant_and_the_clouds_addresses_are_references() {
    let text =
        bicep_x("", "'${environment().authentication.loginEndpoint}${tenant().tenantId}/${resourceGroup().location}'");
    x_is(&[("main.bicep", &text)], "${{ azure.loginEndpoint }}${{ azure.tenantId }}/${{ resourceGroup.location }}");
    let text = terraform_x("data \"azurerm_client_config\" \"me\" {}", "data.azurerm_client_config.me.subscription_id");
    x_is(&[("main.tf", &text)], "${{ azure.subscriptionId }}");
}

#[test]
fn names_are_built_from_one_suffix() {
    let before = "var token = toLower(uniqueString(resourceGroup().id))\nvar plain = replace('st-${token}', '-', '')";
    let imported = x_is(
        &[("main.bicep", &bicep_x(before, "'${take(plain, 24)} kv-${token}'"))],
        "st${{ inputs.token }} kv-${{ inputs.token }}",
    );
    assert_eq!(imported.definition.to_yaml().matches("importedFrom").count(), 1);
}

#[test]
fn a_switch_stays_a_switch() {
    let env = "env: concat([{ name: 'A', value: 'a' }], audit ? [{ name: 'AUDIT', value: 'on' }] : [])";
    let text = "param audit bool = false\n".to_owned() + &bicep_app("api", "'api'", env, "");
    let expected = r#"
inputs: { audit: { type: boolean, default: false } }
apps: { api: { template: { containers: [{ env: [{ name: A, enabled: ~ }, { name: AUDIT, enabled: "${{ inputs.audit }}" }] }] } } }"#;
    imports_as(&[("main.bicep", &text)], expected);
}

#[test]
fn what_an_empty_parameter_leaves_out_is_listed_and_can_be_brought() {
    let env = "env: empty(proxy) ? [] : [{ name: 'PROXY', value: proxy }]";
    let text = "param proxy string = ''\n".to_owned() + &bicep_app("api", "'api'", env, "");
    let files = [("main.bicep", text.as_str())];
    reports(&import(&files).report, &["warning", "`env[PROXY]` of `apps.api`", "--var proxy=VALUE"]);
    let given = import_with(&files, |options| options.variables = vec![("proxy".into(), "gate:3128".into())]);
    has(&given.definition, "apps: { api: { template: { containers: [{ env: [{ name: PROXY }] }] } } }");
}

#[test]
fn an_item_of_one_stage_stays_in_that_stage() {
    let domains =
        "ingress: { external: true, targetPort: 80, customDomains: live ? [{ name: 'www.example.com' }] : [] }";
    let text = "param tier string\nvar live = tier == 'prod'\n".to_owned() + &bicep_app("api", "'api'", "", domains);
    let values = |tier: &str| format!("using 'main.bicep'\nparam tier = '{tier}'");
    let expected = r#"
stages: { prod: { inputs: { inProd: true } }, test: { inputs: { inProd: false } } }
apps: { api: { configuration: { ingress: { customDomains: [{ name: www.example.com, enabled: "${{ inputs.inProd }}" }] } } } }"#;
    imports_as(
        &[("main.bicep", &text), ("prod.bicepparam", &values("prod")), ("test.bicepparam", &values("test"))],
        expected,
    );
}

#[test]
fn allowed_values_that_steer_a_condition_are_stages() {
    let text = bicep_x("@allowed(['trial', 'paid'])\nparam plan string", "plan == 'paid' ? 'many' : 'few'");
    imports_as(
        &[("main.bicep", &text)],
        "stages: { paid: { inputs: { apiX: many } }, trial: { inputs: { apiX: few } } }",
    );
}

#[test]
fn limits_and_outputs_are_carried() {
    let before = "@minLength(2)\n@maxLength(9)\nparam team string = 'ops'\noutput owner string = team";
    let expected = r#"{ inputs: { team: { minLength: 2, maxLength: 9 } }, outputs: { owner: "${{ inputs.team }}" } }"#;
    imports_as(&[("main.bicep", &bicep_x(before, "team"))], expected);
}

#[test]
fn variables_that_workloads_share_are_written_once() {
    let app =
        |name: &str, own: &str| bicep_app(name, &format!("'{name}'"), &variables(&["'a'", "'b'", "'c'", own]), "");
    let expected = "
sharedEnv: { common: [{ name: V0 }, { name: V1 }, { name: V2 }] }
apps: { web: { sharedEnv: [common], template: { containers: [{ env: [{ name: V3, value: x }] }] } } }";
    imports_as(&[("main.bicep", &(app("web", "'x'") + &app("api", "'y'")))], expected);
}

#[test]
fn a_setting_that_azurerm_lacks_puts_its_app_on_azapi() {
    let ingress = "ingress: { external: true, targetPort: 80, stickySessions: { affinity: 'sticky' } }";
    let text = bicep_app("api", "'api'", "", ingress) + &bicep_app("web", "'web'", "", "");
    let imported = imports_as(&[("main.bicep", &text)], "apps: { api: { provider: azapi }, web: { provider: ~ } }");
    reports(&imported.report, &["note[import-on-azapi]", "stickySessions"]);
    assert!(!imported.definition.render(Target::Terraform, None).files.is_empty());
}

#[test]
fn a_loop_can_be_filtered_by_a_pattern() {
    let rounds =
        "for_each = toset([for name in [\"web-a\", \"old\", \"web-b\"] : name if can(regex(\"^web-\", name))])";
    imports_as(
        &[("main.tf", &terraform_app("this", "each.key", "", rounds))],
        "apps: { web-a: {}, web-b: {}, old: ~ }",
    );
}

#[test]
fn a_port_on_loopback_is_not_public() {
    let compose = "services: { tool: { image: 'a:1', ports: [{ host_ip: 127.0.0.1, target: 80, published: '81' }] } }";
    imports_as(&[("compose.yaml", compose)], "apps: { tool: { configuration: { ingress: { external: false } } } }");
}

#[test]
fn a_switched_item_keeps_its_place() {
    let step = |name: &str| format!("[{{ name: '{name}', image: 'a:1' }}]");
    let steps = format!("initContainers: concat(migrates ? {} : [], {}), containers:", step("migrate"), step("seed"));
    let text =
        "param migrates bool = false\n".to_owned() + &bicep_app("api", "'api'", "", "").replace("containers:", &steps);
    imports_as(
        &[("main.bicep", &text)],
        "apps: { api: { template: { initContainers: [{ name: migrate }, { name: seed }] } } }",
    );
}

#[test]
fn switches_that_work_together_are_not_half_carried() {
    let when = |condition: &str, name: &str| format!("{condition} ? [{{ name: '{name}', value: 'on' }}] : []");
    let with = |third: &str| {
        let env = format!("env: concat({}, {}, {third})", when("a", "A"), when("b", "B"));
        "param a bool = false\nparam b bool = false\n".to_owned() + &bicep_app("api", "'api'", &env, "")
    };
    imports_as(&[("main.bicep", &with("[]"))], "inputs: { a: {}, b: {} }");
    let imported = imports_as(&[("main.bicep", &with(&when("a && b", "BOTH")))], "inputs: ~");
    reports(&imported.report, &["warning", "`a` leaves out `env[A]`"]);
}

#[test]
fn what_waits_for_two_empty_parameters_is_named() {
    let bridge = bicep_app("bridge", "'bridge'", "", "").replacen("= {", "= if (!empty(org) && !empty(team)) {", 1);
    let text = format!("param org string = ''\nparam team string = ''\n{}{bridge}", bicep_app("api", "'api'", "", ""));
    let imported = imports_as(&[("main.bicep", &text)], "apps: { bridge: ~ }");
    reports(&imported.report, &["warning", "leaves out `apps.bridge`"]);
}

#[test]
fn a_secret_that_could_be_empty_is_said_to_be_needed() {
    let app = bicep_app("api", "'api'", "", "secrets: [{ name: 'token', value: token }]");
    let text = format!("@secure()\nparam token string = ''\n{app}");
    reports(&imports_as(&[("main.bicep", &text)], "inputs: { token: {} }").report, &["note", "must be given"]);
}
