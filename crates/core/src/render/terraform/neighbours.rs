//! Everything but apps and jobs on the azurerm provider.

use super::azurerm::{self, domain_label};
use super::configuration::Configuration;
use super::hcl::Block;
use crate::azure::{is_guid, role_name};
use crate::plan::{Expr, Function, Resource, ResourceId, ResourceKind, Term};
use crate::reference::Attribute;
use crate::schema::{self, Declared};

const DEPLOYER_GRANT: [&str; 2] = ["azurerm_role_assignment", "deployer_key_vault"];

pub fn fill_lookup(configuration: &Configuration, resource: &Resource, block: &mut Block) {
    block.set("name", resource.name.clone());
    block
        .set("resource_group_name", (resource.kind != ResourceKind::Group).then(|| configuration.group_name(resource)));
}

/// Fills the block of a resource that is created, and returns any that must go with it.
pub fn fill(configuration: &Configuration, id: ResourceId, block: &mut Block) -> Vec<Block> {
    let plan = &configuration.plan;
    let resource = &plan.resources[id];
    let read = |path: &str| path.split('.').try_fold(&resource.body, |term, key| term.get(key)).cloned();
    let anchor = plan.anchor_id(resource);
    block.set("name", (resource.kind != ResourceKind::Role).then(|| resource.name.clone()));
    if resource.anchor.is_none() {
        block.set(
            "resource_group_name",
            (resource.kind != ResourceKind::Group).then(|| configuration.group_name(resource)),
        );
        block.set("location", plan.location.clone());
    }
    match resource.kind {
        ResourceKind::Network => block.set("address_space", read("properties.addressSpace.addressPrefixes")),
        ResourceKind::Subnet => fill_subnet(configuration, resource, block),
        ResourceKind::Workspace => {
            block.set("sku", read("properties.sku.name"));
            block.set("retention_in_days", read("properties.retentionInDays"));
        }
        ResourceKind::Insights => {
            block.set("application_type", read("properties.Application_Type"));
            block.set("workspace_id", read("properties.WorkspaceResourceId"));
        }
        ResourceKind::Environment => fill_environment(configuration, &read, block),
        ResourceKind::Storage | ResourceKind::DaprComponent => {
            block.set("container_app_environment_id", anchor);
            let kind = if resource.kind == ResourceKind::Storage {
                schema::Storage::KIND
            } else {
                schema::DaprComponent::KIND
            };
            azurerm::fill(block, kind, resource.properties());
        }
        ResourceKind::Registry => block.set("sku", read("sku.name")),
        ResourceKind::Vault => {
            block.set("tenant_id", read("properties.tenantId"));
            block.set("sku_name", read("properties.sku.name"));
            block.set("rbac_authorization_enabled", read("properties.enableRbacAuthorization"));
        }
        ResourceKind::VaultSecret => {
            block.set("key_vault_id", anchor);
            block.set("value", read("properties.value"));
            let is_vault_new = resource.parent().is_some_and(|vault| plan.resources[vault].existing.is_none());
            block.set("depends_on", is_vault_new.then(|| Term::list([Term::name(DEPLOYER_GRANT.join("."))])));
        }
        ResourceKind::Certificate => {
            block.set("container_app_environment_id", anchor);
            block.set("subject_name", read("properties.subjectName"));
            block.set("domain_control_validation", read("properties.domainControlValidation"));
            block.set("depends_on", domain_of(configuration, resource).map(|domain| Term::list([domain])));
        }
        ResourceKind::Role => {
            block.set("scope", anchor);
            let (argument, role) = role_argument(read("properties.roleDefinitionId").unwrap_or_default());
            block.set(argument, role);
            azurerm::fill(block, schema::RoleAssignment::KIND, resource.properties());
        }
        ResourceKind::Lock => {
            block.set("scope", anchor);
            azurerm::fill(block, schema::Lock::KIND, resource.properties());
        }
        _ => {}
    }
    block.set("tags", resource.tags.clone());
    let has_secrets = resource.kind == ResourceKind::Vault && plan.first(ResourceKind::VaultSecret).is_some();
    has_secrets.then(|| deployer_grant(id)).into_iter().collect()
}

fn fill_subnet(configuration: &Configuration, resource: &Resource, block: &mut Block) {
    let properties = resource.properties();
    block.set("resource_group_name", configuration.group_name(resource));
    block.set("virtual_network_name", resource.parent().map(|id| configuration.plan.attribute(id, Attribute::Name)));
    block.set("address_prefixes", properties.get("addressPrefix").map(|prefix| Term::list([prefix.clone()])));
    for delegation in properties.get("delegations").map_or(&[][..], Term::items) {
        let service = Block::new("service_delegation", &[])
            .with("name", delegation.get("properties").and_then(|it| it.get("serviceName")).cloned())
            // Azure adds this action, and the provider would show it as a change.
            .with("actions", Term::list(["Microsoft.Network/virtualNetworks/subnets/join/action".into()]));
        block
            .blocks
            .push(Block::new("delegation", &[]).with("name", delegation.get("name").cloned()).with_block(service));
    }
}

fn fill_environment(configuration: &Configuration, read: &dyn Fn(&str) -> Option<Term>, block: &mut Block) {
    let plan = &configuration.plan;
    let logs_to_workspace = read("properties.appLogsConfiguration.logAnalyticsConfiguration").is_some();
    let workspace = plan.first(ResourceKind::Workspace).filter(|_| logs_to_workspace);
    block.set("logs_destination", read("properties.appLogsConfiguration.destination"));
    block.set("log_analytics_workspace_id", workspace.map(|id| plan.attribute(id, Attribute::Id)));
    for (argument, path) in [
        ("infrastructure_subnet_id", "vnetConfiguration.infrastructureSubnetId"),
        ("internal_load_balancer_enabled", "vnetConfiguration.internal"),
        ("zone_redundancy_enabled", "zoneRedundant"),
        ("public_network_access", "publicNetworkAccess"),
        ("infrastructure_resource_group_name", "infrastructureResourceGroup"),
        ("mutual_tls_enabled", "peerAuthentication.mtls.enabled"),
        ("dapr_application_insights_connection_string", "daprAIConnectionString"),
    ] {
        block.set(argument, read(&format!("properties.{path}")));
    }
    for profile in read("properties.workloadProfiles").unwrap_or_default().items() {
        let mut nested = Block { field: profile.field.clone(), ..Block::new("workload_profile", &[]) };
        azurerm::fill(&mut nested, schema::WorkloadProfile::KIND, profile);
        block.blocks.push(nested);
    }
}

/// Azure issues a certificate only for a domain that an app already has.
fn domain_of(configuration: &Configuration, certificate: &Resource) -> Option<Term> {
    let workload =
        Some(&configuration.plan.workloads[certificate.workload?]).filter(|workload| !workload.uses_azapi)?;
    let index =
        workload.domains.iter().position(|domain| Some(&domain.name) == certificate.properties().get("subjectName"))?;
    let label = domain_label(&configuration.plan.resources[workload.resource], index);
    Some(Term::name(format!("azurerm_container_app_custom_domain.{label}")))
}

fn role_argument(definition: Term) -> (&'static str, Term) {
    let Expr::Function(Function::RoleDefinition, arguments) = &definition.expr else {
        return ("role_definition_id", definition);
    };
    let role = arguments[0].as_text().unwrap_or_default();
    let (argument, text) = match role_name(role) {
        None if is_guid(role) => {
            ("role_definition_id", format!("/providers/Microsoft.Authorization/roleDefinitions/{role}"))
        }
        name => ("role_definition_name", name.unwrap_or(role).to_owned()),
    };
    (argument, Term { field: definition.field.clone(), ..Term::text(text) })
}

/// The provider writes secrets through the vault's own API, which Owner and Contributor cannot use.
fn deployer_grant(vault: ResourceId) -> Block {
    let grant = Block::new("resource", &DEPLOYER_GRANT)
        .with("scope", Term::from(Expr::Attribute(vault, Attribute::Id)))
        .with("role_definition_name", Term::text("Key Vault Secrets Officer"))
        .with("principal_id", Term::name("data.azurerm_client_config.current.object_id"));
    Block { comment: Some("Lets whoever runs Terraform store the secrets.".to_owned()), ..grant }
}
