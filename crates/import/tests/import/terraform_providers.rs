//! The verified modules, and azapi beside azurerm.

use crate::support::*;

#[test]
fn the_verified_job_has_the_modules_defaults() {
    let call = format!(
        r#"module "task" {{
  source = "Azure/avm-res-app-job/azurerm"
  name = "task"
  resource_group_name = "rg"
  container_app_environment_resource_id = "{ENVIRONMENT_ID}"
  template = {{ container = {{ name = "task", image = "nginx:1.29", cpu = 0.5, memory = "1Gi" }} }}
}}"#
    );
    imports_as(
        &[("main.tf", &call)],
        "jobs: { task: { configuration: { triggerType: Manual, replicaTimeout: 300 } } }",
    );
}

#[test]
fn the_verified_app_mounts_secrets_by_name() {
    let call = format!(
        r#"variable "db" {{ sensitive = true }}
module "web" {{
  source = "Azure/avm-res-app-containerapp/azurerm"
  name = "web"
  resource_group_name = "rg"
  container_app_environment_resource_id = "{ENVIRONMENT_ID}"
  secrets = {{ db = {{ name = "db", value = var.db }} }}
  template = {{
    containers = [{{ name = "web", image = "nginx:1.29", cpu = 0.5, memory = "1Gi" }}]
    volumes = [{{ name = "keys", storage_type = "Secret", secrets = [{{ path = "db.txt", secret_name = "db" }}] }}]
  }}
}}"#
    );
    imports_as(&[("main.tf", &call)], "apps: { web: { template: { volumes: [{ secrets: [{ secretRef: db }] }] } } }");
}

fn update(target: &str, properties: &str) -> String {
    format!(
        "resource \"azapi_update_resource\" \"more\" {{\n resource_id = {target}.id\n body = {{ properties = {properties} }}\n}}\n"
    )
}

#[test]
fn an_update_is_merged_into_its_workload() {
    let ingress = "ingress {\n target_port = 80\n traffic_weight {\n percentage = 100\n latest_revision = true\n }\n}";
    let changes = r#"{
      configuration = { ingress = { stickySessions = { affinity = "sticky" } } }
      template = { containers = [{ name = "main", args = ["-v"] }] }
    }"#;
    let apps = terraform_app("api", "\"api\"", "", ingress) + &terraform_app("web", "\"web\"", "", "");
    let imported = imports_as(
        &[("main.tf", &(apps + &update("azurerm_container_app.api", changes)))],
        "apps: {
           web: { template: { containers: [{ args: ~ }] } },
           api: {
             configuration: { ingress: { targetPort: 80, stickySessions: { affinity: sticky } } },
             template: { containers: [{ image: 'nginx:1.29', args: [-v] }] } } }",
    );
    never_reports(&imported.report, "azapi_update_resource");
}

#[test]
fn a_subnet_may_get_its_delegation_elsewhere() {
    let with_subnet = |more: &str| {
        format!(
            r#"resource "azurerm_subnet" "apps" {{
  name = "apps"
  address_prefixes = ["10.0.0.0/23"]
  {more}
}}
resource "azurerm_container_app_environment" "cae" {{
  name = "cae"
  infrastructure_subnet_id = azurerm_subnet.apps.id
  workload_profile {{
    name = "Consumption"
    workload_profile_type = "Consumption"
  }}
}}
"#
        )
    };
    reports(&check(&[("main.tf", &with_subnet(""))]), &["error[subnet-delegation]"]);
    let delegation =
        r#"{ delegations = [{ name = "a", properties = { serviceName = "Microsoft.App/environments" } }] }"#;
    for text in [
        with_subnet("") + &update("azurerm_subnet.apps", delegation),
        with_subnet("lifecycle { ignore_changes = [delegation] }"),
    ] {
        never_reports(&check(&[("main.tf", &text)]), "subnet-delegation");
    }
}

#[test]
fn the_verified_module() {
    let call = format!(
        r#"module "web" {{
  source = "Azure/avm-res-app-containerapp/azurerm"
  name = "web"
  resource_group_name = "rg"
  container_app_environment_resource_id = "{ENVIRONMENT_ID}"
  managed_identities = {{ system_assigned = true }}
  ingress = {{ target_port = 8080, external_enabled = true }}
  template = {{ max_replicas = 4, containers = [{{ name = "web", image = "nginx:1.29", cpu = 0.5, memory = "1Gi" }}] }}
}}"#
    );
    let files = [("main.tf", &*terraform_x(&call, "module.web.fqdn_url"))];
    x_is(&files, "https://${{ apps.web.host }}");
    imports_as(
        &files,
        "apps: { web: { identities: [system], configuration: { ingress: { targetPort: 8080 } }, template: { scale: { maxReplicas: 4 } } } }",
    );
}

#[test]
fn azapi_bodies_as_objects_and_as_json() {
    let body = format!(
        r#"{{ properties = {{ environmentId = "{ENVIRONMENT_ID}", template = {{ containers = [{{ name = "a", image = "nginx:1.29" }}] }} }} }}"#
    );
    for body in [format!("jsonencode({body})"), body] {
        let text = format!(
            "resource \"azapi_resource\" \"api\" {{\n type = \"Microsoft.App/containerApps@2024-03-01\"\n name = \"api\"\n body = {body}\n}}"
        );
        imports_as(&[("main.tf", &text)], "apps: { api: { template: { containers: [{ image: 'nginx:1.29' }] } } }");
    }
}
