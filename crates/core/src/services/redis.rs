//! Azure Managed Redis. The older Azure Cache for Redis can no longer be created.

use super::parts::*;
use super::usage::{plain, secret};
use super::*;
use crate::cost::Bill;
use crate::lower::Lowering;
use crate::plan::{Function, ResourceId, Term};
use crate::resources::attribute::attribute;
use crate::resources::*;
use crate::schema::*;

shape!(Redis: BackingService {
    auth: Text = AUTH_BY_PASSWORD;
    size: Text = field("size", "Size", "The number is roughly its memory in GB. B0 has half of one.")
        .such_as(&["Balanced_B0", "Balanced_B1", "Balanced_B3", "Balanced_B5", "Balanced_B10", "MemoryOptimized_M10"])
        .written("Balanced_B0")
        .inputs_only();
    high_availability: Flag = field("highAvailability", "High availability", "A replica, which doubles the price.")
        .written("false");
    clustering: Text = field(
        "clustering",
        "Clustering",
        "NoCluster suits every client, up to 25 GB. OSSCluster needs a client that knows clusters.",
    )
    .one_of(&["NoCluster", "EnterpriseCluster", "OSSCluster"])
    .written("NoCluster")
    .inputs_only()
    .advanced();
    eviction: Text = field("eviction", "When it is full", "Which keys make room. A job queue wants NoEviction.")
        .one_of(&[
            "VolatileLRU", "VolatileLFU", "VolatileTTL", "VolatileRandom", "AllKeysLRU", "AllKeysLFU",
            "AllKeysRandom", "NoEviction",
        ])
        .written("VolatileLRU")
        .inputs_only();
});

const API_VERSION: &str = "2025-07-01";
const PORT: i64 = 10_000;
const DATABASE_PATH: &str = "databases/default";

const HOST: Attribute = Attribute(&attribute("host", "properties.hostName", "hostname"));
const DATABASE_KEY: Attribute =
    Attribute(&attribute("key", "primaryKey", "default_database[0].primary_access_key").secret().given_by("listKeys"));
/// The same, where the database is no resource of the plan.
const CACHE_KEY: Attribute = Attribute(&AttributeType { action_on: Some(DATABASE_PATH), ..*DATABASE_KEY.0 });

const NAME: NameFormat =
    NameFormat { noun: "cache", length: (3, 60), allows_double_hyphen: false, ..NameFormat::ANY_CASE };
const POLICY: Permit = Permit::Own("default access policy", assign_policy);

pub static SERVICE: ServiceType = ServiceType {
    title: "Managed Redis",
    summary: "A cache. Workloads get its key.",
    starter: ("cache", "{}"),
    shape: Redis::KIND,
    resource: &CACHE,
    lists: &[],
    levels: &[level("write", "writes to", POLICY), level("read", "reads", POLICY).wider()],
    exports: &[
        read(HOST),
        made(parts::PASSWORD, |lowering, cache, _| Some(key(lowering, cache))),
        made(URL_PASSWORD, |lowering, cache, _| Some(Term::function(Function::UrlEscape, [key(lowering, cache)]))),
    ],
    aliases: &[alias(&["primaryKey", "default_database[0].primary_access_key"], "password", "")],
    variables,
    scalers: &[ServiceScaler {
        kind: "redis",
        list: None,
        keys: &["listName"],
        role: None,
        other_roles: &[],
        connect: |usage| {
            vec![
                plain("address", endpoint(usage)),
                plain("enableTLS", "true"),
                secret("password", usage.get(parts::PASSWORD)),
            ]
        },
        needs_checkpoints: false,
    }],
    components: &[
        DaprLink { kind: "state.redis", permit: POLICY, connect: dapr_settings },
        DaprLink { kind: "pubsub.redis", permit: POLICY, connect: dapr_settings },
    ],
    check,
};

/// To azurerm the database is a block of the cache, so its settings start out in the cache's body.
static CACHE: ResourceType = ResourceType {
    symbol: "redis",
    azurerm_type: Some("azurerm_managed_redis"),
    naming: global_name(|stems| stems.global("amr", NAME), NAME),
    attributes: &[Attribute::ID, Attribute::NAME, HOST],
    settings: &[
        field_setting("sku.name", &["sku_name"], "size"),
        setting(
            "properties.highAvailability",
            &["high_availability_enabled"],
            SettingValue::From(|lowering, cache| {
                Some(lowering.field(cache, "highAvailability").either("Enabled", "Disabled"))
            }),
        )
        .converted(firewall::is_enabled),
        setting("properties.minimumTlsVersion", &[], SettingValue::Text("1.2")),
        setting(
            "properties.publicNetworkAccess",
            &["public_network_access"],
            SettingValue::From(firewall::public_access),
        ),
        setting("database.clientProtocol", &["default_database.client_protocol"], SettingValue::Text("Encrypted")),
        field_setting("database.clusteringPolicy", &["default_database.clustering_policy"], "clustering"),
        field_setting("database.evictionPolicy", &["default_database.eviction_policy"], "eviction"),
        setting(
            "database.accessKeysAuthentication",
            &["default_database.access_keys_authentication_enabled"],
            SettingValue::From(|_, cache| enabled_if(has_password(cache))),
        )
        .converted(firewall::is_enabled),
    ],
    readings: &[
        reading("highAvailability", &["properties.highAvailability", "high_availability_enabled"])
            .by(|value| Some((value.is_empty() || is_on(value)).to_string())),
        reading("auth", &["database.accessKeysAuthentication", "default_database.access_keys_authentication_enabled"])
            .by(|value| Some(if is_on(value) { "password" } else { "identity" }.to_owned())),
    ],
    fixed: &[
        FixedSetting {
            counts: Some(|old, _| old.and_then(Term::known_text).is_none_or(|old| old == "Enabled")),
            ..fixed_by_azure("properties.highAvailability")
        },
        fixed_by_azurerm("properties.highAvailability"),
    ],
    disruptions: &[("database.clusteringPolicy", Disruption::Emptied), ("sku.name", Disruption::Resized)],
    private_links: |_| vec![PrivateLink { group: "redisEnterprise", zone: "privatelink.redis.azure.net" }],
    loss: Some(LOSS),
    complete: Some(add_database),
    price,
    ..service("Redis cache", "Microsoft.Cache/redisEnterprise", API_VERSION)
};

const LOSS: &str = "Every key in it is lost.";

static DATABASE: ResourceType = ResourceType {
    placement: below(&CACHE, ""),
    fixed: &[FixedSetting {
        counts: Some(|old, _| old.and_then(Term::known_text).is_none_or(|old| old != "NoCluster")),
        ..fixed_by_azure("properties.clusteringPolicy")
    }],
    loss: Some(LOSS),
    ..ResourceType::new("database", "Microsoft.Cache/redisEnterprise/databases", API_VERSION)
};

static ASSIGNMENT: ResourceType = ResourceType {
    symbol: "access",
    azurerm_type: Some("azurerm_managed_redis_access_policy_assignment"),
    placement: Placement::Parent(Parent {
        way: Some(DATABASE_PATH),
        ..child_of(ResourceKind::backing(&CACHE), "managed_redis_id")
    }),
    settings: &[computed("properties.user.objectId", &["object_id"])],
    fixed: &[fixed_by_azurerm("properties")],
    complete_azurerm: Some(|_, _, block| drop(block.remove("name"))),
    ..ResourceType::new(
        "access policy",
        "Microsoft.Cache/redisEnterprise/databases/accessPolicyAssignments",
        API_VERSION,
    )
};

fn add_database(lowering: &mut Lowering, cache: ResourceId) {
    let resource = lowering.resource(cache);
    if resource.provider.sends_arm_body()
        && let Some((mut properties, field)) = resource.body.take("database").zip(resource.field.clone())
    {
        *properties.entry("port") = Term::number(PORT);
        let id = lowering.add_part(cache, &DATABASE, "default", &field, None);
        lowering.set_properties(id, properties);
    }
}

fn key(lowering: &Lowering, cache: ResourceId) -> Term {
    match lowering.find_part(cache, &DATABASE) {
        Some(database) => lowering.plan.attribute(database, DATABASE_KEY),
        None => lowering.plan.attribute(cache, CACHE_KEY),
    }
}

fn assign_policy(lowering: &mut Lowering, admission: Admission) -> ResourceId {
    let id = lowering.add_admission(&ASSIGNMENT, admission);
    // Its name takes letters and digits alone.
    let guid = lowering.plan.resources[id].name.clone();
    lowering.resource(id).name = Term::function(Function::Replace, [guid, "-".into(), "".into()]);
    let user = Term::object([("objectId", lowering.plan.principal_of(admission.holder))]);
    lowering.set_properties(id, Term::object([("accessPolicyName", "default".into()), ("user", user)]));
    let database = lowering.find_part(admission.service, &DATABASE);
    lowering.resource(id).depends_on.extend(database);
    id
}

fn endpoint(usage: &Usage) -> String {
    format!("{}:{PORT}", usage.get(HOST))
}

fn variables(usage: &Usage) -> Vec<Variable> {
    let endpoint = endpoint(usage);
    let mut variables = vec![
        plain("host", usage.get(HOST)).named("REDIS_HOST"),
        plain("port", PORT.to_string()).named("REDIS_PORT"),
        plain("endpoint", &endpoint),
    ];
    if usage.has_password() {
        let password = usage.get(parts::PASSWORD);
        variables.extend([
            secret("password", &password).named("REDIS_PASSWORD"),
            secret("url", format!("rediss://:{}@{endpoint}", usage.get(URL_PASSWORD))).named("REDIS_URL"),
            secret("connectionString", format!("{endpoint},ssl=true,password={password}")),
        ]);
    } else {
        variables.push(plain("username", usage.identity(identity::PRINCIPAL_ID)).named("REDIS_USERNAME"));
    }
    variables
}

fn dapr_settings(usage: &Usage) -> Vec<Variable> {
    let sign_in = if usage.has_password() {
        secret("redisPassword", usage.get(parts::PASSWORD))
    } else {
        plain("useEntraID", "true")
    };
    vec![plain("redisHost", endpoint(usage)), plain("enableTLS", "true"), sign_in]
}

fn check(service: &At<BackingService>, objections: &mut Objections) {
    const FAMILIES: [(&str, &[u32]); 4] = [
        ("Balanced_B", &[0, 1, 3, 5, 10, 20, 50, 100, 150, 250, 350, 500, 700, 1000]),
        ("MemoryOptimized_M", &[10, 20, 50, 100, 150, 250, 350, 500, 700, 1000, 1500, 2000]),
        ("ComputeOptimized_X", &[3, 5, 10, 20, 50, 100, 150, 250, 350, 500, 700]),
        ("FlashOptimized_A", &[250, 500, 700, 1000, 1500, 2000, 4500]),
    ];
    let cache = service.cast::<Redis>();
    let (size, clustering) = (cache.size(), cache.clustering());
    let Some(text) = size.get().filter(|_| !service.is_existing()) else { return };
    match FAMILIES.iter().find_map(|(family, numbers)| Some((text.strip_prefix(family)?.parse::<u32>().ok()?, numbers)))
    {
        None => {
            let message = format!(
                "`{text}` is no size of Managed Redis, and the sizes of the older caches can no \
                                   longer be created."
            );
            objections.add(&size, message).offer(&size, "Balanced_B0");
        }
        Some((number, numbers)) if !numbers.contains(&number) => {
            let numbers: Vec<String> = numbers.iter().map(u32::to_string).collect();
            let choices = crate::words::series(&numbers, "or");
            objections.add(&size, format!("There is no size `{text}`. In this family the number is {choices}."));
        }
        Some((number, _)) if number > 25 && clustering.is("NoCluster") => {
            objections
                .add(&size, "A cache of more than 25 GB must be clustered.")
                .offer(&clustering, "EnterpriseCluster");
        }
        Some(_) => {}
    }
}

fn price(place: &Place, bill: &mut Bill) {
    let cache = place.cast::<Redis>();
    let nodes = cache.high_availability().get().map(|has_replica| 1 + i64::from(has_replica));
    bill.add_sized(place, "redis", &cache.size(), nodes, &[&cache.high_availability()]);
}
