//! The project's Key Vault.

use super::attribute::attribute;
use super::firewall::{self, when_asked};
use super::*;
use crate::azure::SECRETS_USER;
use crate::needs::Use;
use crate::plan::{Expr, Term};
use crate::schema::*;

shape!(KeyVault: Neighbour {
    secrets: Map<Text> = field(
        "secrets",
        "Secrets",
        "Stored in the vault before any workload starts. Each value is a secret input.",
    )
    .secret()
    .also_for_existing();
    purge_protection: Flag = field(
        "purgeProtection",
        "Purge protection",
        "A deleted vault or secret can be recovered for 90 days. It cannot be turned off again.",
    )
    .default("false")
    .inputs_only();
    retention_days: Integer = field(
        "retentionDays",
        "Deleted secrets kept (days)",
        "Left out, it is 90. It cannot be changed later.",
    )
    .range(7, 90)
    .advanced();
    private: Flag = PRIVATE;
    allowed_ips: List<Text> = ALLOWED_IPS;
});

pub const URI: Attribute =
    Attribute(&attribute("uri", "properties.vaultUri", "vault_uri").around_name("https://", ".vault.azure.net/"));

const PURGE_PROTECTION: &str = "properties.enablePurgeProtection";

const NAME: NameFormat = NameFormat { noun: "vault", length: (3, 24), allows_capitals: true, ..NameFormat::STRICT };

pub static TYPE: ResourceType = ResourceType {
    symbol: "key vault",
    azurerm_type: Some("azurerm_key_vault"),
    section: Some(DefinitionSection::Single("keyVault", |project| project.key_vault().is_set())),
    naming: Some(Naming::by_default(default_name).in_format(NAME).global()),
    attributes: &[Attribute::ID, Attribute::NAME, URI],
    settings: &[
        setting("properties.tenantId", &["tenant_id"], SettingValue::TenantId),
        setting("properties.sku.family", &[], SettingValue::Text("A")),
        setting("properties.sku.name", &["sku_name"], SettingValue::Text("standard")),
        setting(
            "properties.enableRbacAuthorization",
            &["rbac_authorization_enabled", "enable_rbac_authorization"],
            SettingValue::Flag(true),
        ),
        setting(RETENTION, &["soft_delete_retention_days"], SettingValue::FieldIfSet("retentionDays")),
        setting(PURGE_PROTECTION, &["purge_protection_enabled"], SettingValue::Switch("purgeProtection")),
        setting(
            "properties.publicNetworkAccess",
            &["public_network_access_enabled"],
            SettingValue::From(|lowering, vault| when_asked(firewall::public_access(lowering, vault), vault)),
        )
        .converted(firewall::is_enabled),
        setting(
            "properties.networkAcls.defaultAction",
            &["network_acls.default_action"],
            SettingValue::From(|lowering, vault| when_asked(firewall::default_action(lowering, vault), vault)),
        ),
        setting(
            "properties.networkAcls.bypass",
            &["network_acls.bypass"],
            SettingValue::From(|_, vault| when_asked(Some("AzureServices".into()), vault)),
        ),
        setting(
            "properties.networkAcls.ipRules",
            &["network_acls.ip_rules"],
            SettingValue::From(|lowering, vault| when_asked(firewall::ip_rules(lowering, vault), vault)),
        )
        .converted(firewall::addresses),
    ],
    fixed: &[
        FixedSetting { counts: Some(|old, new| is_on(old) && !is_on(new)), ..refused(PURGE_PROTECTION) },
        refused(RETENTION),
    ],

    private_links: |_| vec![PrivateLink { group: "vault", zone: "privatelink.vaultcore.azure.net" }],
    children: &[("secrets", ResourceKind::VaultSecret)],
    access: Some(Access { role: |_| SECRETS_USER, verb: "reads secrets of", uses: reads, sign_in: name_reader }),
    loss: Some("Its secrets go with it, and azurerm purges them."),
    price: |vault, bill| bill.depends_on_use(vault, "each read and write"),
    ..ResourceType::new("Key Vault", "Microsoft.KeyVault/vaults", "2026-02-01")
};

const RETENTION: &str = "properties.softDeleteRetentionInDays";

fn is_on(flag: Option<&Term>) -> bool {
    flag.is_some_and(|flag| flag.expr != Expr::Null)
}

/// A vault's name has at most 24 characters, of which the suffix may take 8.
fn default_name(stems: &Stems) -> String {
    let project = &stems.project[..stems.project.len().min(12)];
    format!("kv-{}-{}", project.trim_end_matches('-'), stems.unique)
}

/// Whether a workload's secret is read from the project's vault.
pub fn holds(secret: &At<Secret>) -> bool {
    secret.key_vault_url().starts_with_address(ResourceKind::Vault, URI)
}

fn reads<'a>(workload: &At<'a, Workload>) -> Vec<Use<'a>> {
    let secrets = workload.configuration().secrets().items().into_iter().filter(holds);
    let read = |secret: At<'a, Secret>| Use {
        because: secret.path.clone(),
        identity: Some(secret.identity()).filter(|identity| identity.is_given()),
    };
    secrets.map(read).collect()
}

fn name_reader(Credentials { plan, identity, because, configuration, .. }: Credentials) {
    let secrets = configuration.entry("secrets").items_mut();
    if let Some(secret) = secrets.iter_mut().find(|secret| secret.field.as_ref() == Some(because)) {
        *secret.entry("identity") = plan.attribute(identity, Attribute::ID);
    }
}
