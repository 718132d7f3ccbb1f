//! An Event Hubs namespace, with hubs and consumer groups.

use super::parts::namespace::{self, CONNECTION_STRING, HOST};
use super::parts::*;
use super::usage::{plain, secret};
use super::*;
use crate::resources::*;
use crate::schema::*;

shape!(EventHubs: BackingService {
    hubs: List<Hub> = entity_list("hubs", "Hubs", "Each is one stream of events.");
    size: Text = field("size", "Tier", "Basic has no consumer groups, and cannot be private.")
        .one_of(&["Basic", "Standard", "Premium"])
        .written("Standard")
        .inputs_only();
    capacity: Integer = field("capacity", "Throughput units", "Each takes 1 MB a second.").written("1").range(1, 40);
});

shape!(Hub {
    name: Text = ENTITY_NAME;
    partitions: Integer = field(
        "partitions",
        "Partitions",
        "The most consumers that read side by side. It cannot be changed later.",
    )
    .written("2")
    .range(1, 32);
    retention_days: Integer = field("retentionDays", "Events kept (days)", "At most 1 on Basic, and 7 on Standard.")
        .written("1")
        .range(1, 90);
    consumer_groups: List<Text> = entity_list(
        "consumerGroups",
        "Consumer groups",
        "One for each workload that reads it.",
    );
    enabled: Flag = ITEM_ENABLED;
} in Form::Short("name"));

const API_VERSION: &str = "2024-01-01";
/// The pattern in the API's types takes no fewer than eight characters.
const NAME: NameFormat = NameFormat { length: (8, 50), ..namespace::NAME };
const PART_NAME: NameFormat = NameFormat { length: (1, 256), marks: "-_.", ..NameFormat::ANY_CASE };
const RECEIVER: &str = "Azure Event Hubs Data Receiver";

pub static SERVICE: ServiceType = ServiceType {
    title: "Event Hubs",
    summary: "Streams of events that several consumers read.",
    starter: ("events", "hubs: [telemetry]"),
    shape: EventHubs::KIND,
    resource: &NAMESPACE,
    lists: &[EntityList { lists: &[list("consumerGroups", &CONSUMER_GROUP)], ..list("hubs", &HUB) }],
    levels: &[
        level("send", "sends to", Permit::Role("Azure Event Hubs Data Sender")).on(&["hubs"]),
        level("receive", "receives from", Permit::Role(RECEIVER)).on(&["hubs"]),
    ],
    exports: namespace::EXPORTS,
    aliases: namespace::ALIASES,
    variables,
    scalers: &[ServiceScaler {
        kind: "azure-eventhub",
        list: Some("hubs"),
        keys: &["eventHubName", "consumerGroup"],
        role: Some(RECEIVER),
        other_roles: &["Azure Event Hubs Data Owner"],
        connect: scaler_settings,
        needs_checkpoints: true,
    }],
    components: &[],
    check,
};

static NAMESPACE: ResourceType = ResourceType {
    symbol: "namespace",
    azurerm_type: Some("azurerm_eventhub_namespace"),
    naming: global_name(|stems| stems.global("evhns", NAME), NAME),
    settings: &[
        field_setting("sku.name", &["sku"], "size"),
        field_setting("sku.capacity", &["capacity"], "capacity"),
        setting("properties.minimumTlsVersion", &["minimum_tls_version"], SettingValue::Text("1.2")),
        keys_off(&["local_authentication_enabled"]),
        PUBLIC_ACCESS,
    ],
    readings: AUTH_BY_KEYS,
    fixed: &[namespace::TIER],
    private_links: namespace::private_links,
    loss: Some("Every event in its hubs is lost."),
    ..service("Event Hubs namespace", "Microsoft.EventHub/namespaces", API_VERSION)
};

static HUB: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_eventhub"),
    placement: below(&NAMESPACE, "namespace_id"),
    naming: own_name(NameFormat { noun: "hub", ..PART_NAME }),
    settings: &[
        field_setting("properties.partitionCount", &["partition_count"], "partitions"),
        field_setting("properties.messageRetentionInDays", &["message_retention"], "retentionDays"),
    ],
    fixed: &[refused("properties.partitionCount")],
    loss: Some("Every event in it is lost."),
    ..ResourceType::new("hub", "Microsoft.EventHub/namespaces/eventhubs", API_VERSION)
};

static CONSUMER_GROUP: ResourceType = ResourceType {
    symbol: "group",
    azurerm_type: Some("azurerm_eventhub_consumer_group"),
    placement: below_named(&HUB, "eventhub_name"),
    naming: own_name(NameFormat { noun: "consumer group", length: (1, 50), ..PART_NAME }),
    complete_azurerm: Some(|plan, group, block| name_grandparent(plan, group, block, "namespace_name")),
    ..ResourceType::new("consumer group", "Microsoft.EventHub/namespaces/eventhubs/consumergroups", API_VERSION)
};

fn variables(usage: &Usage) -> Vec<Variable> {
    let mut variables = vec![
        plain("name", usage.get(Attribute::NAME)).named("AZURE_EVENT_HUBS_NAME"),
        plain("host", usage.get(HOST)).named("AZURE_EVENT_HUBS_HOST"),
    ];
    if usage.has_password() {
        variables
            .push(secret("connectionString", usage.get(CONNECTION_STRING)).named("AZURE_EVENT_HUBS_CONNECTION_STRING"));
    }
    variables
}

fn scaler_settings(usage: &Usage) -> Vec<Variable> {
    if usage.has_password() {
        vec![secret("connection", usage.get(CONNECTION_STRING))]
    } else {
        vec![plain("eventHubNamespace", usage.get(Attribute::NAME))]
    }
}

fn check(service: &At<BackingService>, objections: &mut Objections) {
    if service.is_existing() {
        return;
    }
    namespace::check_name(service, objections);
    let namespace = service.cast::<EventHubs>();
    let (size, hubs) = (namespace.size(), namespace.hubs().items());
    let has_groups = hubs.iter().any(|hub| !hub.consumer_groups().items().is_empty());
    if size.is("Basic") && (has_groups || service.private().is_on()) {
        objections
            .add(&size, "A Basic namespace has neither consumer groups nor private endpoints.")
            .offer(&size, "Standard");
    }
    let most_days = match size.get().as_deref() {
        Some("Basic") => 1,
        Some("Standard") => 7,
        _ => return,
    };
    for days in hubs.iter().map(|hub| hub.retention_days()).filter(|days| days.get() > Some(most_days)) {
        let message = format!("This tier keeps events for at most {}.", crate::words::count(most_days as usize, "day"));
        objections.add(&days, message).offer(&days, &most_days.to_string());
    }
}
