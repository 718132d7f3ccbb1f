//! What wiring rules know of each type of resource, beyond what Stowplan can deploy.

use crate::resources::{Placement, ResourceKind, ResourceType};
use crate::services::{EntityList, TYPES};

pub const APP: &str = "Microsoft.App/containerApps";
pub const JOB: &str = "Microsoft.App/jobs";
pub(crate) const SIGN_IN: &str = "Microsoft.App/containerApps/authConfigs";
pub(crate) const DOMAIN: &str = "Microsoft.App/containerApps/customDomains";
pub(crate) const ENVIRONMENT: &str = "Microsoft.App/managedEnvironments";
pub(crate) const FILE_SHARE: &str = "Microsoft.App/managedEnvironments/storages";
pub(crate) const COMPONENT: &str = "Microsoft.App/managedEnvironments/daprComponents";
pub(crate) const CERTIFICATE: &str = "Microsoft.App/managedEnvironments/managedCertificates";
pub(crate) const GROUP: &str = "Microsoft.Resources/resourceGroups";
pub(crate) const IDENTITY: &str = "Microsoft.ManagedIdentity/userAssignedIdentities";
pub(crate) const ROLE: &str = "Microsoft.Authorization/roleAssignments";
pub(crate) const REGISTRY: &str = "Microsoft.ContainerRegistry/registries";
pub(crate) const VAULT: &str = "Microsoft.KeyVault/vaults";
pub(crate) const VAULT_SECRET: &str = "Microsoft.KeyVault/vaults/secrets";
pub(crate) const VAULT_POLICY: &str = "Microsoft.KeyVault/vaults/accessPolicies";
pub(crate) const VAULT_CERTIFICATE: &str = "Microsoft.KeyVault/vaults/certificates";
pub(crate) const STORAGE: &str = "Microsoft.Storage/storageAccounts";
pub(crate) const SERVICE_BUS: &str = "Microsoft.ServiceBus/namespaces";
pub(crate) const EVENT_HUBS: &str = "Microsoft.EventHub/namespaces";
pub(crate) const COSMOS: &str = "Microsoft.DocumentDB/databaseAccounts";
pub(crate) const COSMOS_ROLE: &str = "Microsoft.DocumentDB/databaseAccounts/sqlRoleAssignments";
pub(crate) const NETWORK: &str = "Microsoft.Network/virtualNetworks";
pub(crate) const SUBNET: &str = "Microsoft.Network/virtualNetworks/subnets";
pub(crate) const ENDPOINT: &str = "Microsoft.Network/privateEndpoints";
pub(crate) const ENDPOINT_ZONES: &str = "Microsoft.Network/privateEndpoints/privateDnsZoneGroups";
pub(crate) const PRIVATE_ZONE: &str = "Microsoft.Network/privateDnsZones";
pub(crate) const PRIVATE_RECORD: &str = "Microsoft.Network/privateDnsZones/A";
pub(crate) const ZONE_LINK: &str = "Microsoft.Network/privateDnsZones/virtualNetworkLinks";
pub(crate) const TXT_RECORD: &str = "Microsoft.Network/dnsZones/TXT";
pub(crate) const CNAME_RECORD: &str = "Microsoft.Network/dnsZones/CNAME";

/// A type of resource that workloads talk to.
pub(crate) struct Service {
    pub noun: &'static str,
    pub arm_type: &'static str,
    /// What follows its name in each of its host names.
    pub hosts: &'static [&'static str],
    /// How the names of the Azure roles start that open its data.
    pub data_roles: &'static [&'static str],
    /// What to grant, as advice.
    pub usual_grant: &'static str,
    /// It refuses every address until a firewall rule admits it.
    pub starts_closed: bool,
    /// The private DNS zones in which its endpoints are answered, after `privatelink.`.
    pub zones: &'static [&'static str],
}

const fn service(noun: &'static str, arm_type: &'static str, hosts: &'static [&'static str]) -> Service {
    Service { noun, arm_type, hosts, data_roles: &[], usual_grant: "", starts_closed: false, zones: &[] }
}

pub(crate) static SERVICES: &[Service] = &[
    Service {
        data_roles: &["AcrPull", "AcrPush", "Container Registry Repository"],
        usual_grant: "AcrPull",
        zones: &["azurecr.io"],
        ..service("registry", REGISTRY, &[".azurecr."])
    },
    Service {
        data_roles: &["Key Vault Secrets", "Key Vault Administrator", "Key Vault Cert", "Key Vault Crypto"],
        usual_grant: "Key Vault Secrets User",
        zones: &["vaultcore.azure.net"],
        ..service("vault", VAULT, &[".vault."])
    },
    Service {
        data_roles: &["Storage Blob Data", "Storage Queue Data", "Storage Table Data", "Storage File Data"],
        usual_grant: "a data role such as Storage Blob Data Contributor",
        zones: &[
            "blob.core.windows.net",
            "queue.core.windows.net",
            "table.core.windows.net",
            "file.core.windows.net",
            "dfs.core.windows.net",
            "web.core.windows.net",
        ],
        ..service("storage account", STORAGE, &[".blob.", ".queue.", ".table.", ".file.", ".dfs."])
    },
    Service {
        data_roles: &["Azure Service Bus Data"],
        usual_grant: "Azure Service Bus Data Sender, Receiver or Owner",
        zones: &["servicebus.windows.net"],
        ..service("Service Bus namespace", SERVICE_BUS, &[".servicebus."])
    },
    Service {
        data_roles: &["Azure Event Hubs Data"],
        usual_grant: "Azure Event Hubs Data Sender or Receiver",
        zones: &["servicebus.windows.net"],
        ..service("Event Hubs namespace", EVENT_HUBS, &[".servicebus."])
    },
    Service {
        data_roles: &["App Configuration Data"],
        usual_grant: "App Configuration Data Reader",
        zones: &["azconfig.io"],
        ..service("App Configuration store", "Microsoft.AppConfiguration/configurationStores", &[".azconfig."])
    },
    Service {
        data_roles: &["Cognitive Services", "Azure AI", "Foundry"],
        usual_grant: "Cognitive Services OpenAI User or Cognitive Services User",
        zones: &["openai.azure.com", "cognitiveservices.azure.com", "services.ai.azure.com"],
        ..service("AI account", "Microsoft.CognitiveServices/accounts", &[".openai.", ".cognitiveservices."])
    },
    Service {
        data_roles: &["Search"],
        usual_grant: "Search Index Data Reader",
        zones: &["search.windows.net"],
        ..service("search service", "Microsoft.Search/searchServices", &[".search."])
    },
    Service {
        usual_grant: "Cosmos DB's own Data Contributor, with a `sqlRoleAssignments` resource,",
        ..service("Cosmos DB account", COSMOS, &[".documents."])
    },
    Service {
        starts_closed: true,
        ..service("PostgreSQL server", "Microsoft.DBforPostgreSQL/flexibleServers", &[".postgres.database."])
    },
    Service {
        starts_closed: true,
        ..service("MySQL server", "Microsoft.DBforMySQL/flexibleServers", &[".mysql.database."])
    },
    Service {
        starts_closed: true,
        zones: &["database.windows.net"],
        ..service("SQL server", "Microsoft.Sql/servers", &[".database.windows."])
    },
    Service { zones: &["redis.cache.windows.net"], ..service("cache", "Microsoft.Cache/redis", &[".redis.cache."]) },
    service("cache", "Microsoft.Cache/redisEnterprise", &[]),
];

/// The azurerm types that Stowplan does not declare, each with its ARM type and the argument that names its parent.
const OTHER_AZURERM_TYPES: [(&str, &str, &str); 21] = [
    ("app_configuration", "Microsoft.AppConfiguration/configurationStores", ""),
    ("ai_services", "Microsoft.CognitiveServices/accounts", ""),
    ("search_service", "Microsoft.Search/searchServices", ""),
    ("redis_cache", "Microsoft.Cache/redis", ""),
    ("mysql_flexible_server", "Microsoft.DBforMySQL/flexibleServers", ""),
    ("mysql_flexible_server_firewall_rule", "Microsoft.DBforMySQL/flexibleServers/firewallRules", "server_name"),
    (
        "postgresql_flexible_server_firewall_rule",
        "Microsoft.DBforPostgreSQL/flexibleServers/firewallRules",
        "server_id",
    ),
    (
        "postgresql_flexible_server_configuration",
        "Microsoft.DBforPostgreSQL/flexibleServers/configurations",
        "server_id",
    ),
    ("mssql_firewall_rule", "Microsoft.Sql/servers/firewallRules", "server_id"),
    ("mssql_virtual_network_rule", "Microsoft.Sql/servers/virtualNetworkRules", "server_id"),
    ("storage_account_network_rules", "Microsoft.Storage/storageAccounts/virtualNetworkRules", "storage_account_id"),
    ("key_vault_access_policy", VAULT_POLICY, "key_vault_id"),
    ("key_vault_certificate", VAULT_CERTIFICATE, "key_vault_id"),
    ("cosmosdb_sql_role_assignment", COSMOS_ROLE, "account_name"),
    ("servicebus_namespace_authorization_rule", "Microsoft.ServiceBus/namespaces/authorizationRules", "namespace_id"),
    ("servicebus_queue_authorization_rule", "Microsoft.ServiceBus/namespaces/queues/authorizationRules", "queue_id"),
    ("servicebus_topic_authorization_rule", "Microsoft.ServiceBus/namespaces/topics/authorizationRules", "topic_id"),
    ("eventhub_authorization_rule", "Microsoft.EventHub/namespaces/eventhubs/authorizationRules", "namespace_name"),
    ("dns_zone", "Microsoft.Network/dnsZones", ""),
    ("dns_txt_record", TXT_RECORD, "zone_name"),
    ("dns_cname_record", CNAME_RECORD, "zone_name"),
];

/// Every type that Stowplan can deploy on its own or in a service's lists.
pub fn declarations() -> impl Iterator<Item = &'static ResourceType> {
    let with_inner = |list: &'static EntityList| list.lists.iter().chain([list]).map(|list| list.resource);
    let of_services =
        TYPES.iter().flat_map(move |service| service.lists.iter().flat_map(with_inner).chain([service.resource]));
    ResourceKind::ALL.iter().map(|kind| kind.declaration()).chain(of_services)
}

/// The ARM type of an azurerm type, and the argument that names its parent. That is empty if it has none.
pub fn of_azurerm(name: &str) -> Option<(&'static str, &'static str)> {
    if let Some(declared) = declarations().find(|declared| declared.azurerm_type == Some(name)) {
        let argument = if let Placement::Parent(parent) = declared.placement { parent.azurerm.0 } else { "" };
        return Some((declared.arm_type, argument));
    }
    let name = name.strip_prefix("azurerm_")?;
    OTHER_AZURERM_TYPES.iter().find(|(own, ..)| *own == name).map(|(_, arm_type, argument)| (*arm_type, *argument))
}

/// Whether any rule looks at resources of this type, or at their parents.
pub fn is_judged(type_name: &str) -> bool {
    let top = top_level(type_name);
    let others = OTHER_AZURERM_TYPES.iter().map(|(_, arm_type, _)| *arm_type);
    declarations().map(|declared| declared.arm_type).chain(others).any(|known| known.eq_ignore_ascii_case(top))
}

/// The type of the resource at the top of a child's chain of parents.
pub(crate) fn top_level(type_name: &str) -> &str {
    type_name.match_indices('/').nth(1).map_or(type_name, |(end, _)| &type_name[..end])
}
