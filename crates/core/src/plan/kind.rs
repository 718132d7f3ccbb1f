//! The types of resource that a plan can hold.

use crate::reference::Attribute;

/// The order is the one in which resources are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ResourceKind {
    Group,
    Network,
    Subnet,
    Workspace,
    Insights,
    Environment,
    Storage,
    DaprComponent,
    Registry,
    Vault,
    VaultSecret,
    Identity,
    App,
    Job,
    Certificate,
    Role,
    Lock,
}

/// The version of the Container Apps API whose names the definition uses.
pub const APP_API_VERSION: &str = "2026-01-01";

impl ResourceKind {
    pub const ALL: [Self; 17] = {
        use ResourceKind::*;
        [
            Group,
            Network,
            Subnet,
            Workspace,
            Insights,
            Environment,
            Storage,
            DaprComponent,
            Registry,
            Vault,
            VaultSecret,
            Identity,
            App,
            Job,
            Certificate,
            Role,
            Lock,
        ]
    };

    /// The ARM type, its API version, and the azurerm type.
    fn names(self) -> (&'static str, &'static str, &'static str) {
        const APP: &str = APP_API_VERSION;
        // From this version on, a network that is sent without `subnets` keeps the subnets that it has.
        const NETWORK: &str = "2023-11-01";
        match self {
            Self::Group => ("Microsoft.Resources/resourceGroups", "2024-03-01", "azurerm_resource_group"),
            Self::Network => ("Microsoft.Network/virtualNetworks", NETWORK, "azurerm_virtual_network"),
            Self::Subnet => ("Microsoft.Network/virtualNetworks/subnets", NETWORK, "azurerm_subnet"),
            Self::Workspace => {
                ("Microsoft.OperationalInsights/workspaces", "2023-09-01", "azurerm_log_analytics_workspace")
            }
            Self::Insights => ("Microsoft.Insights/components", "2020-02-02", "azurerm_application_insights"),
            Self::Environment => ("Microsoft.App/managedEnvironments", APP, "azurerm_container_app_environment"),
            Self::Storage => {
                ("Microsoft.App/managedEnvironments/storages", APP, "azurerm_container_app_environment_storage")
            }
            Self::DaprComponent => (
                "Microsoft.App/managedEnvironments/daprComponents",
                APP,
                "azurerm_container_app_environment_dapr_component",
            ),
            Self::Registry => ("Microsoft.ContainerRegistry/registries", "2023-07-01", "azurerm_container_registry"),
            Self::Vault => ("Microsoft.KeyVault/vaults", "2023-07-01", "azurerm_key_vault"),
            Self::VaultSecret => ("Microsoft.KeyVault/vaults/secrets", "2023-07-01", "azurerm_key_vault_secret"),
            Self::Identity => {
                ("Microsoft.ManagedIdentity/userAssignedIdentities", "2023-01-31", "azurerm_user_assigned_identity")
            }
            Self::App => ("Microsoft.App/containerApps", APP, "azurerm_container_app"),
            Self::Job => ("Microsoft.App/jobs", APP, "azurerm_container_app_job"),
            Self::Certificate => (
                "Microsoft.App/managedEnvironments/managedCertificates",
                APP,
                "azurerm_container_app_environment_managed_certificate",
            ),
            Self::Role => ("Microsoft.Authorization/roleAssignments", "2022-04-01", "azurerm_role_assignment"),
            Self::Lock => ("Microsoft.Authorization/locks", "2020-05-01", "azurerm_management_lock"),
        }
    }

    pub fn arm_type(self) -> &'static str {
        self.names().0
    }

    pub fn api_version(self) -> &'static str {
        self.names().1
    }

    pub fn azurerm_type(self) -> &'static str {
        self.names().2
    }

    pub fn versioned_type(self) -> String {
        format!("{}@{}", self.arm_type(), self.api_version())
    }

    pub fn is_workload(self) -> bool {
        matches!(self, Self::App | Self::Job)
    }

    /// Whether it applies to another resource, instead of being its child.
    pub fn is_extension(self) -> bool {
        matches!(self, Self::Role | Self::Lock)
    }

    pub fn has_location(self) -> bool {
        !self.is_extension() && !matches!(self, Self::Subnet | Self::Storage | Self::DaprComponent | Self::VaultSecret)
    }

    /// Where ARM keeps an attribute in the resource's JSON.
    pub fn arm_path(self, attribute: Attribute) -> &'static str {
        match attribute {
            Attribute::Id => "id",
            Attribute::Name => "name",
            Attribute::PrincipalId if self.is_workload() => "identity.principalId",
            Attribute::PrincipalId => "properties.principalId",
            Attribute::ClientId => "properties.clientId",
            Attribute::LoginServer => "properties.loginServer",
            Attribute::Uri => "properties.vaultUri",
            Attribute::DefaultDomain => "properties.defaultDomain",
            Attribute::StaticIp => "properties.staticIp",
            Attribute::ConnectionString => "properties.ConnectionString",
            Attribute::Host | Attribute::Url => "properties.configuration.ingress.fqdn",
            Attribute::VerificationId => "properties.customDomainConfiguration.customDomainVerificationId",
            Attribute::CustomerId => "properties.customerId",
            Attribute::SharedKey => "primarySharedKey",
            Attribute::Image => "properties.template.containers[0].image",
        }
    }

    /// Where azurerm keeps an attribute.
    pub fn azurerm_path(self, attribute: Attribute) -> &'static str {
        match attribute {
            Attribute::Id => "id",
            Attribute::Name => "name",
            Attribute::PrincipalId if self.is_workload() => "identity[0].principal_id",
            Attribute::PrincipalId => "principal_id",
            Attribute::ClientId => "client_id",
            Attribute::LoginServer => "login_server",
            Attribute::Uri => "vault_uri",
            Attribute::DefaultDomain => "default_domain",
            Attribute::StaticIp => "static_ip_address",
            Attribute::ConnectionString => "connection_string",
            Attribute::Host | Attribute::Url => "ingress[0].fqdn",
            Attribute::VerificationId => "custom_domain_verification_id",
            Attribute::CustomerId => "workspace_id",
            Attribute::SharedKey => "primary_shared_key",
            Attribute::Image => "template[0].container[0].image",
        }
    }
}
