//! What every target can look up about where it deploys: the tenant, the subscription and the cloud's addresses.

#[derive(Debug, PartialEq, Eq)]
pub struct CloudAddress {
    /// Its name in a reference.
    pub key: &'static str,
    /// Its path in ARM's `environment()`.
    pub arm: &'static str,
    /// Terraform has no such function, and gets the value of Azure's public cloud.
    pub public: &'static str,
}

pub const TENANT_ID: &str = "azure.tenantId";
pub const SUBSCRIPTION_ID: &str = "azure.subscriptionId";

const fn address(key: &'static str, arm: &'static str, public: &'static str) -> CloudAddress {
    CloudAddress { key, arm, public }
}

pub static CLOUD_ADDRESSES: [CloudAddress; 6] = [
    address("azure.loginEndpoint", "authentication.loginEndpoint", crate::resources::sign_in::LOGIN_ENDPOINT),
    address("azure.resourceManager", "resourceManager", "https://management.azure.com/"),
    address("azure.storageSuffix", "suffixes.storage", "core.windows.net"),
    address("azure.keyVaultSuffix", "suffixes.keyvaultDns", ".vault.azure.net"),
    address("azure.registrySuffix", "suffixes.acrLoginServer", ".azurecr.io"),
    address("azure.sqlSuffix", "suffixes.sqlServerHostname", ".database.windows.net"),
];

pub fn keys() -> impl Iterator<Item = &'static str> {
    [TENANT_ID, SUBSCRIPTION_ID].into_iter().chain(CLOUD_ADDRESSES.iter().map(|address| address.key))
}
