//! The Container Apps environment, its network, and what it holds for its workloads.

use super::*;
use crate::azure::PROFILE_TYPES;

shape!(Environment: Neighbour {
    logs: Text = field("logs", "Logs", "Where console and system logs go.")
        .one_of(&["log-analytics", "azure-monitor", "none"]).default("log-analytics").literal();
    internal: Flag = field("internal", "Internal only", "Serve apps on a private address alone. Needs a subnet.")
        .default("false").inputs_only();
    dns_zone: Flag = field(
        "dnsZone",
        "Private DNS zone",
        "Let callers in the network find the apps of an internal environment by their host names.",
    ).default("false").inputs_only();
    zone_redundant: Flag = field(
        "zoneRedundant",
        "Zone redundant",
        "Spread replicas over availability zones. Needs a subnet.",
    ).default("false").inputs_only();
    workload_profiles: List<WorkloadProfile> = field(
        "workloadProfiles",
        "Workload profiles",
        "Dedicated or GPU hardware, beside the Consumption profile that is always there.",
    ).also_for_existing();
    consumption_only: Flag = field(
        "consumptionOnly",
        "Consumption only",
        "The older type of environment: no profiles, and at most 2 vCPU to a replica.",
    ).default("false").literal().also_for_existing().advanced();
    public_network_access: Text = field(
        "publicNetworkAccess",
        "Public network access",
        "Disable it to admit private endpoints alone.",
    ).one_of(&["Enabled", "Disabled"]).inputs_only().advanced();
    mutual_tls: Flag = field("mutualTls", "Mutual TLS", "Encrypt and authenticate traffic between apps.")
        .default("false").inputs_only().advanced();
    infrastructure_resource_group: Text = field(
        "infrastructureResourceGroup",
        "Infrastructure group",
        "The name of the group in which Azure keeps the load balancer.",
    ).inputs_only().advanced();
    dapr_tracing: Flag = field(
        "daprTracing",
        "Dapr tracing",
        "Send Dapr's traces to the project's Application Insights.",
    ).default("false").literal().advanced();
    provider: Text = PROVIDER;
    storages: Map<Storage> = field("storages", "File shares", "Azure Files shares that volumes can mount.")
        .declares(Names::Storage).also_for_existing();
    dapr_components: Map<DaprComponent> = field(
        "daprComponents",
        "Dapr components",
        "State stores, brokers and bindings for apps with Dapr.",
    ).also_for_existing();
    routes: Map<Route> = field("routes", "Routes", "Each is one host name, whose paths lead to several apps.")
        .also_for_existing();
});

shape!(WorkloadProfile {
    name: Text = field("name", "Name", "Workloads choose a profile by this name.")
        .required().inputs_only().declares(Names::Profile);
    kind: Text = field("workloadProfileType", "Type", "The size of each node.")
        .such_as(PROFILE_TYPES).required().inputs_only();
    minimum_count: Integer = field(
        "minimumCount",
        "Minimum nodes",
        "Dedicated nodes that always run, and are always billed.",
    ).range(0, UNLIMITED);
    maximum_count: Integer = field("maximumCount", "Maximum nodes", "The most dedicated nodes.").range(0, UNLIMITED);
    enabled: Flag = ITEM_ENABLED;
});

const ACCESS_MODE: Field = field("accessMode", "Access", "Whether containers may write to the share.")
    .one_of(&["ReadWrite", "ReadOnly"])
    .written("ReadWrite");

shape!(Storage {
    azure_file: SmbShare = field("azureFile", "SMB share", "A share that is opened with the account's key.")
        .flattened();
    nfs_azure_file: NfsShare = field("nfsAzureFile", "NFS share", "A share that is reached through your own subnet.")
        .flattened();
});

shape!(SmbShare {
    account_name: Text = field("accountName", "Storage account", "The name of the account.").required();
    share_name: Text = field("shareName", "Share", "The name of the file share.").required();
    account_key: Text = field("accountKey", "Account key", "A secret input that holds the key.")
        .required().secret().azurerm("access_key");
    access_mode: Text = ACCESS_MODE;
});

shape!(NfsShare {
    server: Text = field("server", "Server", "The account's file host, such as data.file.core.windows.net.")
        .required().azurerm("nfs_server_url");
    share_name: Text = field("shareName", "Share", "The path /account/share.").required();
    access_mode: Text = ACCESS_MODE;
});

shape!(DaprComponent {
    component_type: Text = field("componentType", "Type", "Such as pubsub.azure.servicebus.topics.").required();
    service: Text = SERVICE;
    version: Text = field("version", "Version", "The version of the component type.").written("v1");
    scopes: List<Text> = field("scopes", "Scopes", "The Dapr app ids that may use it. Left out, all may.");
    metadata: List<DaprMetadata> = field("metadata", "Metadata", "The component's settings.");
    secrets: List<DaprSecret> = field("secrets", "Secrets", "Values that the metadata refers to.").azurerm("secret");
    init_timeout: Text = field("initTimeout", "Start timeout", "How long the component may take to start.")
        .written("5s").advanced();
    ignore_errors: Flag = field("ignoreErrors", "Ignore errors", "Start the sidecar even if the component fails.")
        .default("false").advanced();
    secret_store_component: Text = field(
        "secretStoreComponent",
        "Secret store",
        "The component from which secret references are read.",
    ).not_in_azurerm().advanced();
    provider: Text = PROVIDER;
});

shape!(DaprMetadata {
    name: Text = field("name", "Name", "The name of the setting.").required();
    value: Text = field("value", "Value", "Plain text.");
    secret_ref: Text = field("secretRef", "From secret", "A secret of this component, in place of a value.")
        .azurerm("secret_name").refers(Names::Secret);
    enabled: Flag = ITEM_ENABLED;
});

shape!(DaprSecret {
    name: Text = field("name", "Name", "Lower-case letters, digits and hyphens.").required().declares(Names::Secret);
    value: Text = field("value", "Value", "A secret input, or text that holds one.").required().secret();
    enabled: Flag = ITEM_ENABLED;
});

impl At<'_, Environment> {
    /// Whether it is certain that the environment has workload profiles.
    pub fn has_profiles(&self) -> bool {
        !self.base().is_existing() && !self.consumption_only().is_on()
    }

    /// Whether the environment has a subnet of the user's own. Of an existing one, that is not known.
    pub fn has_subnet(&self) -> Option<bool> {
        let network = self.project().network();
        let is_wanted = network.is_set() || self.project().has_private_endpoints();
        (!self.base().is_existing() && (is_wanted || network.is_absent())).then_some(is_wanted)
    }
}
