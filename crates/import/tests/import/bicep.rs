use crate::support::*;

#[track_caller]
fn evaluates(before: &str, cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        x_is(&[("main.bicep", &bicep_x(before, expression))], expected);
    }
}

#[test]
fn parameters_variables_and_interpolation() {
    let before = "@description('The host')\nparam host string = 'db'\nvar url = 'tcp://${host}:${5000 + 432}'";
    evaluates(
        before,
        &[("url", "tcp://${{ inputs.host }}:5432"), (r"'it\'s \${x}'", "it's ${x}"), ("\'\'\'\na\nb\'\'\'", "a\nb")],
    );
    imports_as(&[("main.bicep", &bicep_x(before, "url"))], "inputs: { host: { default: db, description: The host } }");
}

#[test]
fn functions_and_operators() {
    evaluates(
        "var sizes = { small: 1 }\nfunc twice(n int) int => n * 2",
        &[
            ("string({ a: [1] })", r#"{"a":[1]}"#),
            ("string(true)", "True"),
            ("string(json('0.5'))", "0.5"),
            ("empty(sizes) ? 'none' : 'some'", "some"),
            ("string(sizes.?large ?? union(sizes, { small: 2 }).small)", "2"),
            ("toLower(take(replace('A_B_C', '_', ''), 2))", "ab"),
            ("join(map(filter(['a', 'bb'], it => length(it) > 1), it => toUpper(it)), ',')", "BB"),
            ("reduce(['b', 'c'], 'a', (all, next) => '${all}${next}')", "abc"),
            ("['a', 'b'][^1]", "b"),
            ("string(twice(7 / 2))", "6"),
        ],
    );
}

#[test]
fn what_azure_computes_becomes_an_input() {
    let text = bicep_x("var token = uniqueString(resourceGroup().id)", "empty(token) ? 'none' : 'st${token}'");
    x_is(&[("main.bicep", &text)], "st${{ inputs.token }}");
    imports_as(&[("main.bicep", &text)], "inputs: { token: { importedFrom: uniqueString(resourceGroup().id) } }");
}

#[test]
fn the_same_call_in_two_modules_is_one_input() {
    let module = format!(
        "param name string\nvar token = uniqueString(resourceGroup().id)\n{}",
        bicep_app("app", "'${name}-${token}'", "", "")
    );
    let main = "module apps 'app.bicep' = [for name in ['a', 'b']: { name: name, params: { name: name } }]";
    imports_as(&[("main.bicep", main), ("app.bicep", &module)], "inputs: { token: {}, token2: ~ }");
}

#[test]
fn a_module_finds_what_another_creates() {
    let identity = "param name string
resource id 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = { name: name }
output name string = id.name";
    let app = bicep_x(
        "param identityName string
resource found 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' existing = { name: identityName }",
        "found.properties.clientId",
    );
    let main = "module worker 'identity.bicep' = { name: 'id-shop', params: { name: 'id-shop' } }
module app 'app.bicep' = { name: 'app', params: { identityName: worker.name } }";
    let files = [("main.bicep", main), ("identity.bicep", identity), ("app.bicep", &app)];
    x_is(&files, "${{ identities.id.clientId }}");
    imports_as(&files, "identities: { id: { name: id-shop, existing: ~ } }");
}

#[test]
fn loops_and_conditions_on_resources() {
    let text = format!(
        "param withAdmin bool = false
resource apps 'Microsoft.App/containerApps@2025-01-01' = [for name in ['web', 'old']: if (name != 'old') {}]
resource admin 'Microsoft.App/containerApps@2025-01-01' = if (withAdmin) {}",
        bicep_body("name", "env: [for i in range(1, 2): { name: 'V${i}', value: name }]", ""),
        bicep_body("'admin'", "", "")
    );
    imports_as(
        &[("main.bicep", &text)],
        "apps:
           web: { template: { containers: [{ env: [{ name: V1, value: web }, { name: V2 }] }] } }
           old: ~
           admin: { enabled: '${{ inputs.withAdmin }}' }",
    );
}

#[test]
fn reads_a_data_file_beside_it() {
    x_is(
        &[("main.bicep", &bicep_x("", "loadJsonContent('names.json').app")), ("names.json", r#"{ "app": "ca-" }"#)],
        "ca-",
    );
}

#[test]
fn imports_variables_and_functions_but_no_resources() {
    let shared = format!(
        "@export()\nvar prefix = 'shop'\n@export()\nfunc named(part string) string => '${{prefix}}-${{part}}'\n{}",
        bicep_app("api", "'other'", "", "")
    );
    for (import, value) in [
        ("import { prefix as p, named } from 'shared.bicep'", "'${p} ${named('a')}'"),
        ("import * as shared from 'shared.bicep'", "'${shared.prefix} ${shared.named('a')}'"),
    ] {
        let imported = x_is(&[("a.bicep", &bicep_x(import, value)), ("shared.bicep", &shared)], "shop shop-a");
        assert!(imported.summary().starts_with("Carried 1 app "));
    }
}

#[test]
fn a_role_definition_that_is_looked_up_is_a_role() {
    let text = bicep_x(
        "resource reader 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' = { name: 'id-reader' }
resource pull 'Microsoft.Authorization/roleDefinitions@2022-04-01' existing = { name: '7f951dda-4ed3-4680-a7ca-43fe172d538d' }
resource grant 'Microsoft.Authorization/roleAssignments@2022-04-01' = {
  name: guid('a'), properties: { principalId: reader.properties.principalId, roleDefinitionId: pull.id }
}",
        "reader.properties.clientId",
    );
    imports_as(
        &[("main.bicep", &text)],
        "identities: { reader: { grants: [{ role: AcrPull, scope: '${{ resourceGroup.id }}' }] } }",
    );
}

#[test]
fn an_image_that_is_read_back_belongs_to_a_pipeline() {
    let app = bicep_app("api", "'api'", "", "")
        .replace("'nginx:1.29'", "exists ? old.properties.template.containers[0].image : 'nginx:1.29'");
    let text = format!(
        "param exists bool\nresource old 'Microsoft.App/containerApps@2025-01-01' existing = {{ name: 'api' }}\n{app}"
    );
    imports_as(
        &[("main.bicep", &text)],
        "apps: { api: { imageOwner: pipeline, template: { containers: [{ image: 'nginx:1.29' }] } } }",
    );
}

#[test]
fn unknown_containers_leave_one_made_of_inputs() {
    let app = bicep_app("api", "'api'", "", "").replace("[{ name: 'main', image: 'nginx:1.29',  }]", "containers");
    changes_into(
        &[("main.bicep", &format!("param containers array\n{app}"))],
        "apps: { api: { template: { containers: [{ image: '${{ inputs.apiContainerImage }}' }, { '...': containers }] } } }",
    );
}

#[test]
fn verified_modules_for_an_app_and_its_neighbours() {
    let text = "targetScope = 'subscription'
resource group 'Microsoft.Resources/resourceGroups@2024-03-01' = { name: 'rg-shop' }
module logs 'br/public:avm/ptn/azd/monitoring:0.1.0' = { scope: group, params: { logAnalyticsName: 'log-shop', applicationInsightsName: 'appi-shop' } }
module puller 'br/public:avm/res/managed-identity/user-assigned-identity:0.2.1' = { scope: group, params: { name: 'id-shop' } }
module images 'br/public:avm/res/container-registry/registry:0.1.1' = {
  scope: group
  params: { name: 'crshop', roleAssignments: [{ principalId: puller.outputs.principalId, roleDefinitionIdOrName: 'AcrPull' }] }
}
module place 'br/public:avm/res/app/managed-environment:0.4.5' = {
  scope: group
  params: { name: 'cae-shop', logAnalyticsWorkspaceResourceId: logs.outputs.logAnalyticsWorkspaceResourceId, dnsSuffix: 'x' }
}
module apps 'br/public:avm/res/app/container-app:0.8.0' = [for name in ['web', 'api']: {
  scope: group
  params: {
    name: name
    environmentResourceId: place.outputs.resourceId
    managedIdentities: { userAssignedResourceIds: [puller.outputs.resourceId] }
    containers: [{ name: 'main', image: '${images.outputs.loginServer}/a:1', env: name == 'web' ? [{ name: 'X', value: apps[1].outputs.fqdn }] : [] }]
    authConfig: { platform: { enabled: true } }
  }
}]";
    let imported = changes_into(
        &[("main.bicep", text)],
        "{ resourceGroup: { name: rg-shop, existing: ~ }, environment: { name: cae-shop }, workspace: { name: log-shop },
           identities: { puller: { grants: [{ role: AcrPull, scope: '${{ registry.id }}' }] } },
           apps: { web: { identities: [puller], configuration: { ingress: { external: true, targetPort: 80 } },
             template: { scale: { minReplicas: 3 }, containers: [{ image: '${{ registry.loginServer }}/a:1', env: [{ value: '${{ apps.api.host }}' }] }] } } } }",
    );
    reports(&imported.report, &["main.bicep:11:", "`dnsSuffix` is not carried"]);
    reports(&imported.report, &["`apps.web`", "`authConfig` is not carried"]);
}

#[test]
fn the_patterns_of_azd_templates() {
    let main = "module stack 'br/public:avm/ptn/azd/container-apps-stack:0.1.0' = {
  params: { containerAppsEnvironmentName: 'cae-shop', containerRegistryName: 'crshop' }
}
module puller 'br/public:avm/res/managed-identity/user-assigned-identity:0.2.1' = { params: { name: 'id-shop' } }
module front 'br/public:avm/ptn/azd/container-app-upsert:0.1.1' = {
  params: {
    name: 'ca-web'
    tags: { 'azd-service-name': 'web' }
    containerAppsEnvironmentName: stack.outputs.environmentName
    containerRegistryName: stack.outputs.registryName
    identityName: 'id-shop'
    identityPrincipalId: puller.outputs.principalId
    userAssignedIdentityResourceId: puller.outputs.resourceId
    containerMemory: '1Gi'
  }
}";
    let services = "name: shop\nservices: { web: { project: ./web, host: containerapp } }";
    changes_into(
        &[("infra/main.bicep", main), ("azure.yaml", services)],
        "{ environment: { name: cae-shop, existing: ~ }, registry: { name: crshop }, identities: { puller: { grants: [{ role: AcrPull }] } },
           apps: { web: { source: { project: ./web }, template: { scale: { minReplicas: 2 } } } } }",
    );
    reports(&check(&[("main.bicep", &main.replace("1Gi", "7Gi"))]), &["main.bicep:14: error"]);
}

#[test]
fn a_syntax_error_names_its_place() {
    refuses(&[("main.bicep", "param a string\nvar b = \"text\"")], &["main.bicep:2:9", "single quotes"]);
}

#[test]
fn a_flag_that_is_spelt_out_is_text() {
    let value = "isOn ? 'true' : 'false'";
    x_is(&[("main.bicep", &bicep_x("param isOn bool = true", value))], "${{ inputs.isOn }}");
    never_reports(&check(&[("main.bicep", &bicep_x("var isOn = true", value))]), "boolean");
}

#[test]
fn taking_less_than_nothing_gives_nothing() {
    x_is(&[("main.bicep", &bicep_x("", "'x${take('abc', -1)}'"))], "x");
}

/// An app that mounts the storage `files`, which is in the environment of this name.
fn app_with_storage_in(environment: &str) -> String {
    format!(
        "@secure()
param key string
resource place 'Microsoft.App/managedEnvironments@2025-01-01' = {{ name: 'cae' }}
resource found 'Microsoft.App/managedEnvironments@2025-01-01' existing = {{ name: {environment} }}
resource files 'Microsoft.App/managedEnvironments/storages@2025-01-01' = {{
  parent: found
  name: 'files'
  properties: {{ azureFile: {{ accountName: 'acme', accountKey: key, shareName: 'data', accessMode: 'ReadWrite' }} }}
}}
resource api 'Microsoft.App/containerApps@2025-01-01' = {{
  name: 'api'
  properties: {{
    environmentId: place.id
    template: {{
      containers: [{{ name: 'main', image: 'nginx:1.29' }}]
      volumes: [{{ name: 'data', storageType: 'AzureFile', storageName: 'files' }}]
    }}
  }}
}}"
    )
}

#[test]
fn a_name_can_be_cut_from_an_id() {
    for name in ["last(split(place.id, '/'))", "split(place.id, '/')[8]"] {
        let expected = "environment: { storages: { files: { azureFile: { shareName: data } } } }";
        imports_as(&[("main.bicep", &app_with_storage_in(name))], expected);
    }
}

#[test]
fn a_storage_is_missed_only_if_it_is_surely_elsewhere() {
    never_reports(&check(&[("main.bicep", &app_with_storage_in("deployment().name"))]), "error[");
    reports(&check(&[("main.bicep", &app_with_storage_in("'other'"))]), &["error[", "`files`"]);
}

#[test]
fn a_name_that_is_declared_twice_is_refused() {
    let app = "resource app 'Microsoft.App/containerApps@2025-01-01' = {\n  name: 'app'\n}\n";
    refuses(&[("main.bicep", &app.repeat(2))], &["main.bicep:4:", "`app` is declared twice"]);
    refuses(
        &[("main.bicep", &format!("{app}param a string\nvar a = 1\n"))],
        &["main.bicep:5:", "`a` is declared twice"],
    );
}

#[test]
fn a_scope_that_is_not_known_becomes_an_input() {
    let main = "param other bool\nmodule app 'app.bicep' = {\n  name: 'app'\n  \
                scope: other ? resourceGroup('rg-x') : resourceGroup('rg-y')\n}\n";
    let imported = import(&[("main.bicep", main), ("app.bicep", &bicep_app("api", "'api'", "", ""))]);
    has(&imported.definition, "resourceGroup: { name: '${{ inputs.resourceGroupName }}' }");
}

#[test]
fn a_tenant_of_several_parts_is_carried_whole() {
    let sign_in = "param rest string\nresource auth 'Microsoft.App/containerApps/authConfigs@2025-01-01' = {\n  \
                   parent: api\n  name: 'current'\n  properties: { platform: { enabled: true }, identityProviders: { \
                   azureActiveDirectory: { registration: { clientId: 'c', openIdIssuer: \
                   'https://login.microsoftonline.com/2222-${rest}/v2.0' } } } }\n}\n";
    let imported = import(&[("main.bicep", &(bicep_app("api", "'api'", "", "") + sign_in))]);
    has(&imported.definition, "apps: { api: { signIn: { entra: { tenantId: '2222-${{ inputs.rest }}' } } } }");
}
