//! A storage account, with blob containers, queues and file shares.

use super::parts::*;
use super::usage::{plain, secret};
use super::*;
use crate::plan::{Plan, Resource, Term};
use crate::render::Block;
use crate::resources::attribute::{attribute, built};
use crate::resources::*;
use crate::schema::*;

pub const CONTAINERS: &str = "containers";
pub const SHARES: &str = "shares";

shape!(StorageAccount: BackingService {
    protect: Flag = PROTECTED;
    containers: List<Text> = entity_list(CONTAINERS, "Blob containers", "None of them is open to the public.");
    queues: List<Text> = entity_list("queues", "Queues", "Simple queues, on which a workload can scale.");
    shares: List<Share> = entity_list(
        SHARES,
        "File shares",
        "For volumes. A mount signs in with the account's key, so keys are then on.",
    );
    redundancy: Text = field(
        "redundancy",
        "Redundancy",
        "ZRS keeps copies in three zones, and GRS in a second region. With RA, that copy can be read.",
    )
    .one_of(&["LRS", "ZRS", "GRS", "GZRS", "RAGRS", "RAGZRS"])
    .written("LRS")
    .inputs_only();
    access_tier: Text = field("accessTier", "Access tier", "Cool is cheaper to keep, and dearer to read.")
        .one_of(&["Hot", "Cool"])
        .written("Hot")
        .inputs_only()
        .advanced();
    allowed_ips: List<Text> = ALLOWED_IPS;
});

shape!(Share {
    name: Text = ENTITY_NAME;
    quota_gb: Integer = field("quotaGb", "Quota (GB)", "The most that it may hold.").written("100").range(1, 102_400);
    enabled: Flag = ITEM_ENABLED;
} in Form::Short("name"));

const API_VERSION: &str = "2025-08-01";

pub const BLOB_ENDPOINT: Attribute =
    Attribute(&attribute("blobEndpoint", "properties.primaryEndpoints.blob", "primary_blob_endpoint"));
const QUEUE_ENDPOINT: Attribute =
    Attribute(&attribute("queueEndpoint", "properties.primaryEndpoints.queue", "primary_queue_endpoint"));
pub const KEY: Attribute =
    Attribute(&attribute("key", "keys[0].value", "primary_access_key").secret().given_by("listKeys"));
const CONNECTION_STRING: Attribute = Attribute(&built("connectionString").secret());

const NAME: NameFormat = NameFormat { noun: "storage account", length: (3, 24), marks: "", ..NameFormat::DNS_LABEL };
const PART_NAME: NameFormat = NameFormat { length: (3, 63), allows_double_hyphen: false, ..NameFormat::DNS_LABEL };

pub const BLOB_WRITER: &str = "Storage Blob Data Contributor";
const QUEUE_MANAGER: &str = "Storage Queue Data Contributor";

pub static SERVICE: ServiceType = ServiceType {
    title: "Storage",
    summary: "Blobs, simple queues, and file shares for volumes.",
    starter: ("files", "containers: [uploads]"),
    shape: StorageAccount::KIND,
    resource: &ACCOUNT,
    lists: &[list(CONTAINERS, &CONTAINER), list("queues", &QUEUE), list(SHARES, &SHARE)],
    levels: &[
        level("write", "writes blobs to", Permit::Role(BLOB_WRITER)).on(&[CONTAINERS]),
        level("read", "reads blobs of", Permit::Role("Storage Blob Data Reader")).on(&[CONTAINERS]),
        level("send", "sends to", Permit::Role("Storage Queue Data Message Sender")).on(&["queues"]),
        level("receive", "receives from", Permit::Role("Storage Queue Data Message Processor")).on(&["queues"]),
    ],
    exports: &[
        read(BLOB_ENDPOINT),
        read(QUEUE_ENDPOINT),
        read(KEY),
        made(CONNECTION_STRING, |lowering, id, _| {
            let [name, key] = [Attribute::NAME, KEY].map(|attribute| lowering.plan.attribute(id, attribute));
            Some(Term::join(["DefaultEndpointsProtocol=https;AccountName=".into(), name, ";AccountKey=".into(), key]))
        }),
    ],
    aliases: &[alias(&["primary_connection_string"], "connectionString", ";EndpointSuffix=core.windows.net")],
    variables,
    scalers: &[
        ServiceScaler {
            kind: "azure-queue",
            list: Some("queues"),
            keys: &["queueName"],
            // A message processor cannot read a queue's length.
            role: Some("Storage Queue Data Reader"),
            other_roles: &[QUEUE_MANAGER],
            connect: scaler_settings,
            needs_checkpoints: false,
        },
        ServiceScaler {
            kind: "azure-blob",
            list: Some(CONTAINERS),
            keys: &["blobContainerName"],
            role: Some("Storage Blob Data Reader"),
            other_roles: &[BLOB_WRITER, "Storage Blob Data Owner"],
            connect: scaler_settings,
            needs_checkpoints: false,
        },
    ],
    components: &[
        DaprLink { kind: "state.azure.blobstorage", permit: Permit::Role(BLOB_WRITER), connect: dapr_settings },
        DaprLink { kind: "bindings.azure.blobstorage", permit: Permit::Role(BLOB_WRITER), connect: dapr_settings },
        DaprLink { kind: "bindings.azure.storagequeues", permit: Permit::Role(QUEUE_MANAGER), connect: dapr_settings },
    ],
    check,
};

static ACCOUNT: ResourceType = ResourceType {
    symbol: "storage",
    azurerm_type: Some("azurerm_storage_account"),
    // Otherwise azurerm calls the account itself, which fails once its keys are off or its network is closed.
    azurerm_feature_off: Some(("storage", "data_plane_available")),
    naming: global_name(|stems| stems.global("st", NAME), NAME),
    attributes: &[Attribute::ID, Attribute::NAME, BLOB_ENDPOINT, QUEUE_ENDPOINT],
    settings: &[
        setting("kind", &["account_kind"], SettingValue::Text("StorageV2")),
        setting(
            "sku.name",
            &["account_replication_type"],
            SettingValue::From(|lowering, account| {
                let redundancy = lowering.field(account, "redundancy");
                Some(Term { field: redundancy.field.clone(), ..Term::join(["Standard_".into(), redundancy]) })
            }),
        )
        .converted(|_, sku| Some(Term { field: sku.field.clone(), ..sku.split("_").pop()? })),
        field_setting("properties.accessTier", &["access_tier"], "accessTier"),
        setting("properties.minimumTlsVersion", &["min_tls_version"], SettingValue::Text("TLS1_2")),
        setting("properties.supportsHttpsTrafficOnly", &["https_traffic_only_enabled"], SettingValue::Flag(true)),
        setting("properties.allowBlobPublicAccess", &["allow_nested_items_to_be_public"], SettingValue::Flag(false)),
        setting(
            "properties.allowSharedKeyAccess",
            &["shared_access_key_enabled"],
            SettingValue::From(|_, account| Some(account.cast::<BackingService>().has_keys().into())),
        ),
        PUBLIC_ACCESS,
        setting(DEFAULT_ACTION, &[], SettingValue::From(firewall::default_action)),
        setting(IP_RULES, &["network_rules.ip_rules"], SettingValue::From(firewall::ip_rules))
            .converted(firewall::addresses),
    ],
    readings: &[
        reading("redundancy", &["sku.name"]).by(|sku| Some(sku.split_once('_')?.1.to_owned())),
        reading("redundancy", &["account_replication_type"]),
        reading("auth", &["properties.allowSharedKeyAccess", "shared_access_key_enabled"]).by(auth_unless_off),
    ],
    fixed: &[FixedSetting {
        counts: Some(|old, new| crosses(old, new, |sku| sku.ends_with("ZRS"))),
        ..fixed_by_azure("sku.name")
    }],
    private_links,
    loss: Some("Every blob, message and file in it is lost."),
    complete_azurerm: Some(complete_block),
    price: |account, bill| bill.depends_on_use(account, "stored data and operations"),
    ..service("storage account", "Microsoft.Storage/storageAccounts", API_VERSION)
};

const DEFAULT_ACTION: &str = "properties.networkAcls.defaultAction";
const IP_RULES: &str = "properties.networkAcls.ipRules";

const fn in_service(way: &'static str) -> Placement {
    Placement::Parent(Parent { way: Some(way), ..child_of(ResourceKind::backing(&ACCOUNT), "storage_account_id") })
}

static CONTAINER: ResourceType = ResourceType {
    symbol: "container",
    azurerm_type: Some("azurerm_storage_container"),
    placement: in_service("blobServices/default"),
    naming: own_name(NameFormat { noun: "container", ..PART_NAME }),
    settings: &[setting("properties.publicAccess", &[], SettingValue::Text("None"))],
    loss: Some("Every blob in it is lost."),
    ..ResourceType::new("blob container", "Microsoft.Storage/storageAccounts/blobServices/containers", API_VERSION)
};

static QUEUE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_storage_queue"),
    placement: in_service("queueServices/default"),
    naming: own_name(NameFormat { noun: "queue", ..PART_NAME }),
    loss: Some("Every message in it is lost."),
    ..ResourceType::new("queue", "Microsoft.Storage/storageAccounts/queueServices/queues", API_VERSION)
};

static SHARE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_storage_share"),
    placement: in_service("fileServices/default"),
    naming: own_name(NameFormat { noun: "share", ..PART_NAME }),
    settings: &[field_setting("properties.shareQuota", &["quota"], "quotaGb")],
    loss: Some("Every file in it is lost."),
    ..ResourceType::new("share", "Microsoft.Storage/storageAccounts/fileServices/shares", API_VERSION)
};

/// Each endpoint is billed, so queues and shares get one only if there are any.
fn private_links(account: &Place) -> Vec<PrivateLink> {
    let account = account.cast::<StorageAccount>();
    // The lists of an account that exists may leave out what workloads use of it.
    let workloads = if account.base().is_existing() { account.project().workloads() } else { Vec::new() };
    let is_this = |named: &Named| named.key == account.key();
    let uses_queues = |workload: &At<Workload>| {
        let is_for_queues = |level: &&AccessLevel| level.scopes.contains(&"queues");
        let mut uses = workload.service_uses().into_iter().filter(|(named, _)| is_this(named));
        uses.any(|(named, usage)| usage.scale_on().is_set() || usage.levels(&named).iter().any(is_for_queues))
            || workload.scalers().iter().any(|scaler| scaler.named_service().as_ref().is_some_and(is_this))
    };
    let mounts = |workload: &At<Workload>| {
        workload.template().volumes().items().iter().any(|it| it.named_service().as_ref().is_some_and(is_this))
    };
    let mut links = vec![PrivateLink { group: "blob", zone: "privatelink.blob.core.windows.net" }];
    if !account.queues().is_empty() || workloads.iter().any(uses_queues) {
        links.push(PrivateLink { group: "queue", zone: "privatelink.queue.core.windows.net" });
    }
    if !account.shares().is_empty() || workloads.iter().any(mounts) {
        links.push(PrivateLink { group: "file", zone: "privatelink.file.core.windows.net" });
    }
    links
}

fn complete_block(_: &Plan, account: &Resource, block: &mut Block) {
    block.set("account_tier", Term::text("Standard"));
    let Some(action) = account.body.get_at(DEFAULT_ACTION) else { return };
    // azurerm reads rules that allow everyone as no rules, and would show them as a change on every plan.
    let denies = action.equals("Deny");
    if account.body.get_at(IP_RULES).is_some() || denies.known_flag() == Some(true) {
        block.set_at("network_rules.default_action", action.clone());
    } else if denies.known_flag().is_none() {
        block.set_at("network_rules.default_action", Term::text("Deny"));
        block.nested("network_rules").when = Some(denies);
    }
}

fn variables(usage: &Usage) -> Vec<Variable> {
    let mut blobs = plain("blobEndpoint", usage.get(BLOB_ENDPOINT));
    if usage.has_level(&["read", "write"]) {
        blobs = blobs.named("AZURE_STORAGE_BLOB_ENDPOINT");
    }
    let mut queues = plain("queueEndpoint", usage.get(QUEUE_ENDPOINT));
    if usage.has_level(&["send", "receive"]) {
        queues = queues.named("AZURE_STORAGE_QUEUE_ENDPOINT");
    }
    let mut variables =
        vec![plain("name", usage.get(Attribute::NAME)).named("AZURE_STORAGE_ACCOUNT_NAME"), blobs, queues];
    if usage.has_password() {
        variables
            .push(secret("connectionString", usage.get(CONNECTION_STRING)).named("AZURE_STORAGE_CONNECTION_STRING"));
        variables.push(secret("key", usage.get(KEY)));
    }
    variables
}

fn scaler_settings(usage: &Usage) -> Vec<Variable> {
    if usage.has_password() {
        vec![secret("connection", usage.get(CONNECTION_STRING))]
    } else {
        vec![plain("accountName", usage.get(Attribute::NAME))]
    }
}

fn dapr_settings(usage: &Usage) -> Vec<Variable> {
    let mut settings = vec![plain("accountName", usage.get(Attribute::NAME))];
    if usage.has_password() {
        settings.push(secret("accountKey", usage.get(KEY)));
    }
    settings
}

fn check(service: &At<BackingService>, objections: &mut Objections) {
    for range in firewall::allowed_ips(service).iter().filter(|range| range.raw().is_some_and(|it| it.ends_with("/31")))
    {
        objections.add(range, "A storage account takes no /31 range. List its two addresses.");
    }
}
