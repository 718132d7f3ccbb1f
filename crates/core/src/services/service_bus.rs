//! A Service Bus namespace, with queues, topics and subscriptions.

use super::parts::namespace::{self, CONNECTION_STRING, HOST};
use super::parts::*;
use super::usage::{plain, secret};
use super::*;
use crate::cost::Bill;
use crate::lower::Lowering;
use crate::plan::Term;
use crate::resources::*;
use crate::schema::*;

shape!(ServiceBus: BackingService {
    queues: List<BusQueue> = entity_list("queues", "Queues", "Each message goes to one receiver.");
    topics: List<BusTopic> = entity_list("topics", "Topics", "Each message goes to every subscription.");
    size: Text = field("size", "Tier", "Basic has no topics or sessions. Only Premium can be private.")
        .one_of(&["Basic", "Standard", "Premium"])
        .written("Standard")
        .inputs_only();
    capacity: Integer = field("capacity", "Messaging units", "For Premium: 1, 2, 4, 8 or 16.")
        .default("1").range(1, 16).advanced();
});

shape!(BusQueue {
    name: Text = ENTITY_NAME;
    max_delivery_count: Integer = field(
        "maxDeliveryCount",
        "Deliveries",
        "After this many tries, a message goes to the dead-letter queue.",
    )
    .written("10")
    .range(1, 2000);
    lock_duration: Text = field("lockDuration", "Lock", "How long a receiver has for a message.")
        .one_of(&["PT30S", "PT1M", "PT2M", "PT3M", "PT4M", "PT5M"])
        .written("PT1M")
        .inputs_only();
    sessions: Flag = field("sessions", "Sessions", "Keeps related messages in order. It cannot be changed later.")
        .default("false");
    enabled: Flag = ITEM_ENABLED;
} in Form::Short("name"));

shape!(BusTopic {
    name: Text = ENTITY_NAME;
    subscriptions: List<Text> = entity_list("subscriptions", "Subscriptions", "One for each receiver.");
    enabled: Flag = ITEM_ENABLED;
} in Form::Short("name"));

const API_VERSION: &str = "2024-01-01";
const PART_NAME: NameFormat = NameFormat { length: (1, 260), marks: "-_.", ..NameFormat::ANY_CASE };
const OWNER: &str = "Azure Service Bus Data Owner";
const RECEIVER: &str = "Azure Service Bus Data Receiver";

const QUEUE_SCALING: ServiceScaler = ServiceScaler {
    kind: "azure-servicebus",
    list: Some("queues"),
    keys: &["queueName"],
    // Counting messages is a management call. No source confirms that a receiver may make it.
    role: Some(OWNER),
    other_roles: &[RECEIVER],
    connect: scaler_settings,
    needs_checkpoints: false,
};

pub static SERVICE: ServiceType = ServiceType {
    title: "Service Bus",
    summary: "Queues and topics, on which workloads can scale from zero.",
    starter: ("bus", "queues: [orders]"),
    shape: ServiceBus::KIND,
    resource: &NAMESPACE,
    lists: &[
        list("queues", &QUEUE),
        EntityList { lists: &[list("subscriptions", &SUBSCRIPTION)], ..list("topics", &TOPIC) },
    ],
    levels: &[
        level("send", "sends to", Permit::Role("Azure Service Bus Data Sender")).on(&["queues", "topics"]),
        level("receive", "receives from", Permit::Role(RECEIVER)).on(&["queues", "topics"]),
        level("manage", "manages", Permit::Role(OWNER)),
    ],
    exports: namespace::EXPORTS,
    aliases: namespace::ALIASES,
    variables,
    scalers: &[
        QUEUE_SCALING,
        ServiceScaler { list: Some("topics"), keys: &["topicName", "subscriptionName"], ..QUEUE_SCALING },
    ],
    // Dapr creates its own topics and subscriptions.
    components: &[
        DaprLink { kind: "pubsub.azure.servicebus", permit: Permit::Role(OWNER), connect: dapr_settings },
        DaprLink { kind: "bindings.azure.servicebusqueues", permit: Permit::Role(OWNER), connect: dapr_settings },
    ],
    check,
};

static NAMESPACE: ResourceType = ResourceType {
    symbol: "namespace",
    azurerm_type: Some("azurerm_servicebus_namespace"),
    naming: global_name(|stems| stems.global("sbns", namespace::NAME), namespace::NAME),
    settings: &[
        field_setting("sku.name", &["sku"], "size"),
        setting(
            "sku.capacity",
            &["capacity"],
            SettingValue::From(|lowering, bus| {
                let capacity = lowering.field(bus, "capacity");
                for_premium(lowering, bus, capacity)
            }),
        ),
        setting(
            "properties.premiumMessagingPartitions",
            &["premium_messaging_partitions"],
            SettingValue::From(|lowering, bus| for_premium(lowering, bus, Term::number(1))),
        ),
        setting("properties.minimumTlsVersion", &["minimum_tls_version"], SettingValue::Text("1.2")),
        keys_off(&["local_auth_enabled"]),
        PUBLIC_ACCESS,
    ],
    readings: &[
        AUTH_BY_KEYS[0],
        AUTH_BY_KEYS[1],
        reading("capacity", &["sku.capacity", "capacity"])
            .by(|units| (units.parse::<u32>().ok()? > 1).then(|| units.to_owned())),
    ],
    fixed: &[namespace::TIER],
    private_links: namespace::private_links,
    loss: Some("Every message in its queues and topics is lost."),
    price,
    ..service("Service Bus namespace", "Microsoft.ServiceBus/namespaces", API_VERSION)
};

static QUEUE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_servicebus_queue"),
    placement: below(&NAMESPACE, "namespace_id"),
    naming: own_name(NameFormat { noun: "queue", ..PART_NAME }),
    settings: &[
        field_setting("properties.maxDeliveryCount", &["max_delivery_count"], "maxDeliveryCount"),
        field_setting("properties.lockDuration", &["lock_duration"], "lockDuration"),
        field_setting("properties.requiresSession", &["requires_session"], "sessions"),
    ],
    fixed: &[fixed_by_azure("properties.requiresSession")],
    loss: Some("Every message in it is lost."),
    ..ResourceType::new("queue", "Microsoft.ServiceBus/namespaces/queues", API_VERSION)
};

static TOPIC: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_servicebus_topic"),
    placement: below(&NAMESPACE, "namespace_id"),
    naming: own_name(NameFormat { noun: "topic", ..PART_NAME }),
    loss: Some("Every message in its subscriptions is lost."),
    ..ResourceType::new("topic", "Microsoft.ServiceBus/namespaces/topics", API_VERSION)
};

static SUBSCRIPTION: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_servicebus_subscription"),
    placement: below(&TOPIC, "topic_id"),
    naming: own_name(NameFormat { noun: "subscription", length: (1, 50), ..PART_NAME }),
    settings: &[setting(
        "properties.maxDeliveryCount",
        &["max_delivery_count"],
        SettingValue::From(|_, _| Some(Term::number(10))),
    )],
    loss: Some("Every message in it is lost."),
    ..ResourceType::new("subscription", "Microsoft.ServiceBus/namespaces/topics/subscriptions", API_VERSION)
};

fn for_premium(lowering: &mut Lowering, bus: &Place, value: Term) -> Option<Term> {
    let is_premium = lowering.field(bus, "size").equals("Premium");
    (is_premium.known_flag() != Some(false)).then(|| is_premium.either(value, Term::number(0)))
}

fn variables(usage: &Usage) -> Vec<Variable> {
    let mut variables = vec![
        plain("name", usage.get(Attribute::NAME)).named("AZURE_SERVICE_BUS_NAME"),
        plain("host", usage.get(HOST)).named("AZURE_SERVICE_BUS_HOST"),
    ];
    if usage.has_password() {
        variables.push(
            secret("connectionString", usage.get(CONNECTION_STRING)).named("AZURE_SERVICE_BUS_CONNECTION_STRING"),
        );
    }
    variables
}

fn scaler_settings(usage: &Usage) -> Vec<Variable> {
    if usage.has_password() {
        vec![secret("connection", usage.get(CONNECTION_STRING))]
    } else {
        vec![plain("namespace", usage.get(Attribute::NAME))]
    }
}

fn dapr_settings(usage: &Usage) -> Vec<Variable> {
    if usage.has_password() {
        vec![secret("connectionString", usage.get(CONNECTION_STRING))]
    } else {
        vec![plain("namespaceName", usage.get(HOST))]
    }
}

fn check(service: &At<BackingService>, objections: &mut Objections) {
    if service.is_existing() {
        return;
    }
    namespace::check_name(service, objections);
    let bus = service.cast::<ServiceBus>();
    let (size, capacity) = (bus.size(), bus.capacity());
    let has_sessions = bus.queues().items().iter().any(|queue| queue.sessions().is_on());
    if service.private().is_on() && size.is_not("Premium") {
        objections.add(&size, "Only a Premium namespace can have a private endpoint.").offer(&size, "Premium");
    } else if size.is("Basic") && (has_sessions || !bus.topics().items().is_empty()) {
        objections.add(&size, "A Basic namespace has neither topics nor sessions.").offer(&size, "Standard");
    }
    if capacity.get().is_some_and(|units| !units.cast_unsigned().is_power_of_two()) {
        objections.add(&capacity, "A namespace has 1, 2, 4, 8 or 16 messaging units.");
    }
    if capacity.get() > Some(1) && size.is_not("Premium") && size.sole_input().is_none() {
        objections.add(&capacity, "Only a Premium namespace has messaging units, so this is left out.").doubtful();
    }
    let queues = service.names_in("queues");
    for topic in bus.topics().items().iter().filter(|topic| {
        queues.iter().any(|queue| topic.name().raw().is_some_and(|name| name.eq_ignore_ascii_case(queue)))
    }) {
        objections.add(topic, "A queue has this name too, and the two would have one address.");
    }
}

fn price(place: &Place, bill: &mut Bill) {
    let bus = place.cast::<ServiceBus>();
    if bus.size().is("Basic") {
        bill.depends_on_use(place, "operations");
    } else if bus.size().is("Standard") {
        bill.add_sized(place, "bus", &bus.size(), Some(1), &[]);
        bill.depends_on_use(place, "operations beyond 13 million");
    } else {
        bill.add_sized(place, "bus", &bus.size(), bus.capacity().get(), &[&bus.capacity()]);
    }
}
