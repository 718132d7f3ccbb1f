//! A secret that the deployment stores in the project's vault.

use super::*;
use crate::lower::Lowering;
use crate::plan::{Provider, ResourceId};

const NAME: NameFormat = NameFormat { noun: "vault secret", length: (1, 127), ..NameFormat::ANY_CASE };

pub static TYPE: ResourceType = ResourceType {
    symbol: "secret",
    azurerm_type: Some("azurerm_key_vault_secret"),
    placement: Placement::Parent(child_of(ResourceKind::Vault, "key_vault_id")),
    naming: Some(Naming::BY_NAME.in_format(NAME)),
    settings: &[setting("properties.value", &["value", "value_wo"], SettingValue::Entry)],
    complete: Some(wait_for_access),
    // Azure does not yet take the vault's own version for its secrets.
    ..ResourceType::new("vault secret", "Microsoft.KeyVault/vaults/secrets", "2025-05-01")
};

/// azurerm writes secrets through the vault's own API, which Owner and Contributor cannot use.
fn wait_for_access(lowering: &mut Lowering, id: ResourceId) {
    let secret = &lowering.plan.resources[id];
    let Some(vault) = secret.parent() else { return };
    if secret.provider == Provider::Azurerm && lowering.plan.resources[vault].existing.is_none() {
        let comment = "Lets whoever runs Terraform store the secrets.";
        let grant = lowering.grant_to_deployer("Key Vault Secrets Officer", vault, comment);
        lowering.resource(id).depends_on.push(grant);
    }
}
