//! The rules that read a project's wiring. Each case makes one edit to a project that has no fault.

use std::collections::BTreeMap;

use stowplan_core::{Finding, Options, ReadError, Severity};
use stowplan_import::{Checked, Files, Gap, Sources};

use crate::support::{line_of, never_reports, reports, terraform_app};

const TERRAFORM: &[(&str, &str)] = &[("main.tf", include_str!("systems/main.tf"))];
const AZD: &[(&str, &str)] = &[
    ("infra/main.bicep", include_str!("systems/main.bicep")),
    (
        "infra/main.parameters.json",
        r#"{ "parameters": { "webExists": { "value": "${SERVICE_WEB_RESOURCE_EXISTS=false}" } } }"#,
    ),
    ("azure.yaml", "name: shop\nservices:\n  web:\n    host: containerapp\n    project: src/web\n"),
    ("src/web/Dockerfile", "FROM node:22 AS build\nCOPY package.json .\nFROM build\nEXPOSE 3000\n"),
    ("src/web/package.json", "{}"),
    ("src/shared/lib.js", ""),
];

/// Every file of a project, so that it is known which are not there.
struct Whole(BTreeMap<String, String>);

impl Files for Whole {
    fn read(&self, path: &str) -> Option<Result<String, ReadError>> {
        self.0.read(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.0.list(folder)
    }

    fn exists(&self, path: &str) -> Option<bool> {
        Some(self.0.keys().any(|own| own == path || own.starts_with(&format!("{path}/"))))
    }
}

/// Each edit replaces text that stands in exactly one place.
#[track_caller]
fn check_edited(project: &[(&str, &str)], edits: &[(&str, &str)]) -> Checked {
    let mut files: BTreeMap<_, _> = project.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect();
    for (old, new) in edits {
        assert_eq!(files.values().map(|text| text.matches(old).count()).sum::<usize>(), 1, "{old}");
        files.values_mut().for_each(|text| *text = text.replace(old, new));
    }
    let paths = files.keys().filter(|path| stowplan_import::is_relevant(path)).cloned().collect();
    Sources::new(Whole(files), paths).check(&Options::default()).unwrap()
}

fn faults(checked: &Checked) -> Vec<Finding> {
    checked.findings.iter().filter(|finding| finding.severity > Severity::Note).cloned().collect()
}

/// Asserts that the edits give one fault, with all these parts, in the words of the file's own language.
#[track_caller]
fn breaks(project: &[(&str, &str)], edits: &[(&str, &str)], parts: &[&str]) {
    let found = faults(&check_edited(project, edits));
    reports(&found, parts);
    assert_eq!(found.len(), 1, "{:#?}", found.iter().map(line_of).collect::<Vec<_>>());
    assert!(found[0].line.is_some());
    never_reports(&found, "${{");
}

#[track_caller]
fn stays_quiet(project: &[(&str, &str)], edits: &[(&str, &str)]) {
    assert_eq!(faults(&check_edited(project, edits)).iter().map(line_of).collect::<Vec<_>>(), [""; 0]);
}

const LAST_RESOURCE: &str = "resource \"azurerm_dns_txt_record\"";

#[test]
fn the_projects_have_no_fault() {
    stays_quiet(TERRAFORM, &[]);
    stays_quiet(AZD, &[]);
    assert_eq!(check_edited(AZD, &[]).coverage(), "Read 1 Bicep file, 1 Dockerfile, 1 azure.yaml and 1 values file.");
}

#[test]
fn a_workload_waits_for_what_azure_needs_to_create_it() {
    for (line, rule) in [
        ("azurerm_role_assignment.pull", "role-not-awaited"),
        ("azurerm_role_assignment.secrets", "role-not-awaited"),
        ("azurerm_key_vault_secret.mail", "resource-not-awaited"),
        ("azurerm_private_endpoint.vault", "resource-not-awaited"),
        ("azurerm_container_app_environment_storage.files", "resource-not-awaited"),
    ] {
        let advice = format!("Add `{line}` to the `depends_on` of `azurerm_container_app.api`.");
        breaks(TERRAFORM, &[(&format!("    {line},\n"), "")], &[rule, &advice]);
    }
    breaks(TERRAFORM, &[("[azurerm_dns_txt_record.proof]", "[]")], &["resource-not-awaited", "`asuid.shop`"]);
    breaks(AZD, &[("dependsOn: [pull]", "")], &["role-not-awaited", "Add `pull` to the `dependsOn` of `web`."]);
}

#[test]
fn order_passes_through_other_resources_and_branches_that_are_not_taken() {
    let pause =
        format!("resource \"time_sleep\" \"roles\" {{ depends_on = [azurerm_role_assignment.pull] }}\n{LAST_RESOURCE}");
    stays_quiet(TERRAFORM, &[("azurerm_role_assignment.pull,", "time_sleep.roles,"), (LAST_RESOURCE, &pause)]);
    stays_quiet(AZD, &[("dependsOn: [pull]", ""), ("string(webExists)", "false ? pull.id : ''")]);
}

#[test]
fn a_cycle_is_a_finding() {
    let edit = (
        "role_definition_name = \"AcrPull\"",
        "role_definition_name = \"AcrPull\"\ndepends_on = [azurerm_container_app.api]",
    );
    breaks(
        TERRAFORM,
        &[edit],
        &["error[dependency-cycle]", "azurerm_role_assignment.pull", "azurerm_container_app.api"],
    );
    breaks(TERRAFORM, &[("= azurerm_resource_group.main.name", "= local.group")], &["error[dependency-cycle]"]);
    breaks(AZD, &[("scope: registry", "scope: registry\ndependsOn: [web]")], &["error[dependency-cycle]"]);
}

#[test]
fn a_grant_needs_the_right_principal_role_and_scope() {
    let to_spare = ("api.principal_id # pulls", "spare.principal_id");
    breaks(TERRAFORM, &[to_spare], &["role-missing", "The role went to the identity `id-spare`"]);
    breaks(TERRAFORM, &[("Key Vault Secrets User", "Contributor")], &["role-missing", "only Contributor"]);
    breaks(TERRAFORM, &[("rbac_authorization_enabled    = true", "")], &["role-missing", "access policies"]);
    let by_client_id = check_edited(TERRAFORM, &[("api.principal_id # writes", "api.client_id")]);
    reports(&by_client_id.findings, &["role-principal-wrong", "client id of `id-api`"]);
    let elsewhere = check_edited(AZD, &[("scope: account", "scope: registry")]);
    reports(&elsewhere.findings, &["role-wrong-scope", "Make the storage account its scope"]);
    reports(&elsewhere.findings, &["role-missing", "keeps tokens in"]);
    let other_vault = format!("resource \"azurerm_key_vault\" \"old\" {{ name = \"kv-old\" }}\n{LAST_RESOURCE}");
    let edits = [
        ("scope                = azurerm_key_vault.main", "scope = azurerm_key_vault.old"),
        (LAST_RESOURCE, &other_vault),
    ];
    breaks(TERRAFORM, &edits, &["role-missing", "at the wrong scope: on the vault `kv-old`"]);
    stays_quiet(TERRAFORM, &[("= azurerm_container_registry.main.id", "= azurerm_resource_group.main.id")]);
}

#[test]
fn a_remote_module_or_a_script_may_hold_the_grant() {
    let to_spare = ("api.principal_id # pulls", "spare.principal_id");
    for (other, gap) in [
        (
            "module \"rbac\" {\nsource = \"acme/rbac/azurerm\"\nwho = azurerm_user_assigned_identity.api\n}",
            Gap::RemoteModule,
        ),
        (
            "resource \"terraform_data\" \"grant\" {\nprovisioner \"local-exec\" { command = \"./grant.sh id-api\" }\n}",
            Gap::Script,
        ),
    ] {
        let checked = check_edited(TERRAFORM, &[to_spare, (LAST_RESOURCE, &format!("{other}\n{LAST_RESOURCE}"))]);
        assert_eq!(faults(&checked), []);
        assert!(checked.not_checked.iter().any(|it| it.kind == gap && it.line.is_some()), "{:?}", checked.not_checked);
    }
}

#[test]
fn code_needs_its_client_id() {
    let edits = [("\"AZURE_CLIENT_ID\"", "\"MODE\""), ("azurerm_user_assigned_identity.api.client_id", "\"fast\"")];
    breaks(TERRAFORM, &edits, &["client-id-missing", "`id-api`"]);
}

#[test]
fn a_service_must_allow_the_use_that_is_made_of_it() {
    breaks(
        TERRAFORM,
        &[("shared_access_key_enabled = true", "shared_access_key_enabled = false")],
        &["keys-switched-off"],
    );
    let to_bus = ("resource_id = azurerm_key_vault.main.id", "resource_id = azurerm_servicebus_namespace.bus.id");
    breaks(TERRAFORM, &[to_bus], &["warning[service-unreachable]", "add a private endpoint"]);
    breaks(AZD, &[("defaultAction: 'Allow'", "defaultAction: 'Deny'")], &["service-unreachable", "firewall"]);
}

#[test]
fn a_private_endpoint_needs_its_zone_and_link() {
    breaks(TERRAFORM, &[("count                 = 1", "count = 0")], &["private-dns-missing", "not linked"]);
    breaks(TERRAFORM, &[("privatelink.vaultcore", "privatelink.vault")], &["private-dns-missing", "needs one named"]);
}

#[test]
fn a_subnet_is_judged_wherever_it_is_declared() {
    breaks(TERRAFORM, &[("Microsoft.App/environments", "Microsoft.Web/serverFarms")], &["error[subnet-delegation]"]);
    breaks(TERRAFORM, &[("10.0.0.0/23", "10.0.0.0/28")], &["error[subnet-range]"]);
    breaks(AZD, &[("Microsoft.App/environments", "Microsoft.Web/serverFarms")], &["error[subnet-delegation]"]);
    breaks(AZD, &[("10.0.0.0/23", "10.0.0.0/28")], &["error[subnet-range]"]);
}

#[test]
fn a_secret_is_held_against_where_it_comes_from() {
    breaks(TERRAFORM, &[("secrets/mail", "secrets/post")], &["key-vault-secret-missing", "`post`"]);
    let url = "\"${azurerm_key_vault.main.vault_uri}secrets/mail\"";
    breaks(TERRAFORM, &[(url, "azurerm_key_vault_secret.mail.resource_id")], &["key-vault-url-format"]);
    stays_quiet(TERRAFORM, &[(url, "azurerm_key_vault_secret.mail.id")]);
    let connection = "azurerm_servicebus_namespace.bus.default_primary_connection_string";
    let as_value = check_edited(TERRAFORM, &[(connection, "azurerm_key_vault_secret.mail.id")]);
    reports(&as_value.findings, &["key-vault-url-as-value"]);
    breaks(
        TERRAFORM,
        &[(connection, "azurerm_storage_account.files.primary_connection_string")],
        &["scale-connection-kind"],
    );
}

#[test]
fn an_empty_value_in_one_stage_is_a_value() {
    let app = terraform_app("api", "\"api\"", "", "secret {\nname = \"key\"\nvalue = var.key\n}");
    let main = format!("variable \"key\" {{\ntype = string\nsensitive = true\n}}\n{app}");
    let project = [("main.tf", main.as_str()), ("dev.tfvars", "key = \"\""), ("prod.tfvars", "key = \"abc\"")];
    reports(&check_edited(&project, &[]).findings, &["dev.tfvars:1: warning[secret-source-missing]", "stage dev"]);
}

#[test]
fn generated_text_has_a_length_and_an_alphabet() {
    breaks(AZD, &[("'st${token}'", "'stshopuploads${token}'")], &["error[neighbour-name-format]", "26 characters"]);
    stays_quiet(AZD, &[("'st${token}'", "take('stshopuploads${token}', 24)")]);
    breaks(AZD, &[("  name: 'web'\n  location", "  name: '${token}-web'\n  location")], &["warning[app-name-format]"]);
    breaks(TERRAFORM, &[("special = false", "")], &["warning[neighbour-name-format]", "can turn out"]);
    breaks(TERRAFORM, &[("length  = 6", "length = 60")], &["error[neighbour-name-format]", "too long"]);
}

#[test]
fn the_image_is_read_from_its_dockerfile() {
    breaks(AZD, &[("EXPOSE 3000", "EXPOSE 8000")], &["image-port-mismatch", "Use port 8000"]);
    breaks(AZD, &[("EXPOSE 3000", "ARG P=5000\nCMD [\"serve\", \"--port\", \"$P\"]")], &["Use port 5000"]);
    stays_quiet(AZD, &[("EXPOSE 3000", "EXPOSE 8000\nENV LISTEN=3000")]);
    breaks(AZD, &[("FROM node", "FROM --platform=linux/arm64 node")], &["Dockerfile:1: warning[build-platform]"]);
    breaks(AZD, &[("COPY package.json", "COPY shared/lib.js")], &["build-context", "`..`"]);
    stays_quiet(AZD, &[("COPY package.json", "COPY dist")]);
}

#[test]
fn a_dockerfile_that_cannot_be_read_is_only_said_to_be_so() {
    for junk in ["", "\0\0", "<html>", "FROM"] {
        let checked = check_edited(AZD, &[(AZD[3].1, junk)]);
        assert_eq!(faults(&checked), []);
        assert!(checked.coverage().ends_with("Not checked: 1 file."), "{}", checked.coverage());
    }
}

#[test]
fn azd_gets_what_it_expects() {
    breaks(AZD, &[("'azd-service-name': 'web'", "'azd-service-name': 'site'")], &["azd-service-tag"]);
    breaks(AZD, &[("AZURE_CONTAINER_REGISTRY_ENDPOINT", "registry")], &["azd-registry-output"]);
    breaks(AZD, &[("project: src/web", "project: src/site")], &["azure.yaml:5: warning[azd-path-missing]"]);
    breaks(AZD, &[("\"webExists\"", "\"webExist\"")], &["azd-parameter", "`webExists`"]);
    breaks(AZD, &[("SERVICE_WEB_", "SERVICE_WEBB_")], &["azd-parameter", "SERVICE_WEB_RESOURCE_EXISTS"]);
}

#[test]
fn sign_in_needs_its_secret_and_a_container_for_tokens() {
    breaks(AZD, &[("SettingName: 'entra'", "SettingName: 'other'")], &["sign-in-secret-undefined", "Use `entra`"]);
    breaks(AZD, &[("blob}tokens", "blob}")], &["token-store-storage", "name of a container"]);
    breaks(AZD, &[("ingress: { external: true, targetPort: 3000 }", "")], &["sign-in-needs-http"]);
}

#[test]
fn a_fault_in_a_module_is_said_once_however_many_roots_call_it() {
    let module = terraform_app("api", "\"API\"", "", "").replace("template {", "template {\nmin_replicas = 1");
    let call = "module \"app\" { source = \"../app\" }";
    breaks(&[("app/main.tf", &module), ("dev/main.tf", call), ("prod/main.tf", call)], &[], &["app-name-format"]);
}

#[test]
fn the_map_has_each_service_and_the_findings_of_its_box() {
    let map = check_edited(TERRAFORM, &[("Key Vault Secrets User", "Reader")]).map(None).unwrap();
    assert!(map.sentences().contains(&"api uses stshopfiles (Storage Blob Data Contributor)".to_owned()));
    assert!(map.sentences().contains(&"Internet reaches api".to_owned()));
    let spot = |title: &str| map.spots.iter().find(|spot| spot.title == title).unwrap();
    assert_eq!(spot("api").findings.map(|(severity, _)| severity), Some(Severity::Warning));
    assert!(spot("kv-shop").has_endpoint && spot("kv-shop").findings.is_none());
}

#[test]
fn namesakes_in_other_groups_are_other_resources() {
    let twin = "resource \"azurerm_key_vault\" \"twin\" {\nname = \"kv-shop\"\nresource_group_name = \"rg-hub\"\n}\n";
    let first = "resource \"random_string\"";
    stays_quiet(TERRAFORM, &[(first, &format!("{twin}{first}"))]);
}

#[test]
fn a_role_must_allow_what_it_is_needed_for() {
    breaks(TERRAFORM, &[("Key Vault Secrets User", "Key Vault Certificates Officer")], &["role-missing"]);
    breaks(TERRAFORM, &[("Key Vault Secrets User", "Key Vault Secret User")], &["warning[role-unknown]"]);
    let reader = ("ba92f5b4-2d11-453d-a403-e96b0029c9fe", "2a2b9908-6ea1-4ae2-8e65-a410df84e7d1");
    breaks(AZD, &[reader], &["role-missing", "only Storage Blob Data Reader"]);
}

#[test]
fn a_client_id_is_that_of_an_identity_which_the_app_holds() {
    let edits = [(", azurerm_user_assigned_identity.spare.id]", "]"), ("api.client_id", "spare.client_id")];
    breaks(TERRAFORM, &edits, &["client-id-value", "`id-spare`"]);
}

#[test]
fn a_provisioner_carries_order_whatever_its_label() {
    let gate = "resource \"terraform_data\" \"pull\" {\nprovisioner \"local-exec\" { command = azurerm_role_assignment.pull.id }\n}";
    let gate = format!("{gate}\n{LAST_RESOURCE}");
    stays_quiet(TERRAFORM, &[("azurerm_role_assignment.pull,", "terraform_data.pull,"), (LAST_RESOURCE, &gate)]);
}

#[test]
fn what_the_build_is_given_and_the_code_says_moves_the_port() {
    let argument = ("project: src/web\n", "project: src/web\n    docker: { buildArgs: [PORT=3000] }\n");
    stays_quiet(AZD, &[("EXPOSE 3000", "ARG PORT=8000\nEXPOSE $PORT"), argument]);
    let with_settings = [AZD, &[("src/web/appsettings.json", r#"{ "Urls": "http://*:3000" }"#)]].concat();
    stays_quiet(&with_settings, &[("node:22", "mcr.microsoft.com/dotnet/aspnet:8.0")]);
    breaks(AZD, &[("EXPOSE 3000", "CMD uvicorn app --host 127.0.0.1 --port 3000")], &["listen-on-loopback"]);
}

#[test]
fn nothing_is_passed_over_in_silence() {
    let unread = |project: &[(&str, &str)], edits: &[(&str, &str)]| {
        let checked = check_edited(project, edits);
        assert!(checked.coverage().ends_with("Not checked: 1 file."), "{}", checked.coverage());
        faults(&checked)
    };
    reports(&unread(AZD, &[("    host:", "\t host: [")]), &["azure.yaml", "not read"]);
    assert_eq!(unread(AZD, &[("=false}\" } } }", "=false}\" } }")]), []);
    let module = format!("module \"rbac\" {{ source = \"./gone\" }}\n{LAST_RESOURCE}");
    reports(&unread(TERRAFORM, &[(LAST_RESOURCE, &module)]), &["`./gone`"]);
    let with_json = [TERRAFORM, &[("roles.tf.json", "{}")]].concat();
    assert_eq!(unread(&with_json, &[("api.principal_id # pulls", "spare.principal_id")]), []);
    let elsewhere = ("name: shop\n", "name: shop\ninfra: { path: deploy }\n");
    breaks(AZD, &[elsewhere], &["azd-path-missing", "deploy/main.bicep"]);
}

#[test]
fn a_values_file_for_all_stages_is_no_stage() {
    let app = terraform_app("api", "var.name", "", "").replace("template {", "template {\nmin_replicas = 1");
    let main = format!("variable \"name\" {{ default = \"CHANGE_ME\" }}\nvariable \"tier\" {{}}\n{app}");
    stays_quiet(&[("main.tf", &main), ("common.tfvars", "name = \"api\""), ("dev.tfvars", "tier = 1")], &[]);
    stays_quiet(&[("main.tf", &main), ("terraform.tfvars", "name = \"__appName__\"")], &[]);
}

#[test]
fn a_fault_is_said_once_for_all_stages_and_in_azurerms_words() {
    let staged = [TERRAFORM, &[("dev.tfvars", "stage = \"dev\""), ("prod.tfvars", "stage = \"prod\"")]].concat();
    let variable = format!("variable \"stage\" {{}}\n{LAST_RESOURCE}");
    let edits = [
        (LAST_RESOURCE, variable.as_str()),
        ("\"kv-shop\"", "\"kv-${var.stage}\""),
        ("Key Vault Secrets User", "Reader"),
    ];
    breaks(&staged, &edits, &["role-missing"]);
    breaks(&[("main.tf", &terraform_app("api", "\"api\"", "", ""))], &[], &["`min_replicas` 0"]);
}

#[test]
fn a_line_with_a_key_in_it_is_not_quoted() {
    let line = "docker: { platform: linux/arm64, buildArgs: [STRIPE=sk_live_4eC39HqLyjWDarjtT1zd] }";
    let checked = check_edited(AZD, &[("project: src/web\n", &format!("project: src/web\n    {line}\n"))]);
    let finding = &faults(&checked)[0];
    assert!(!checked.can_quote(finding, line) && checked.can_quote(finding, "docker: { platform: linux/arm64 }"));
}

#[test]
fn a_stock_image_has_its_port_unless_it_only_stands_in() {
    let own = "\"${azurerm_container_registry.main.login_server}/api:1.0\"";
    breaks(TERRAFORM, &[(own, "\"nginx:1.29\"")], &["image-port-mismatch", "Use port 80"]);
    let variable = format!("variable \"image\" {{ default = \"nginx:1.29\" }}\n{LAST_RESOURCE}");
    stays_quiet(TERRAFORM, &[(own, "var.image"), (LAST_RESOURCE, &variable)]);
}
