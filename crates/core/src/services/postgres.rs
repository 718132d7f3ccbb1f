//! Azure Database for PostgreSQL, as a flexible server.

use super::parts::*;
use super::usage::{plain, secret};
use super::*;
use crate::cost::{Bill, Monthly, prices};
use crate::lower::Lowering;
use crate::plan::{Function, Plan, Resource, ResourceId, Term};
use crate::render::Block;
use crate::resources::attribute::attribute;
use crate::resources::*;
use crate::schema::{self, *};

shape!(Postgres: BackingService {
    auth: Text = AUTH_BY_PASSWORD;
    protect: Flag = PROTECTED;
    databases: List<Text> = entity_list("databases", "Databases", "Left out, workloads get the built-in `postgres`.");
    size: Text = field("size", "Size", "B sizes are burstable, and the cheapest. D sizes suit production.")
        .such_as(&[
            "Standard_B1ms", "Standard_B2s", "Standard_B2ms", "Standard_D2ds_v5", "Standard_D4ds_v5",
            "Standard_E2ds_v5",
        ])
        .written("Standard_B1ms")
        .inputs_only();
    version: Text = field("version", "Version", "The major version of PostgreSQL.")
        .one_of(&["14", "15", "16", "17", "18"])
        .written("17")
        .inputs_only();
    storage_gb: Integer = field(
        "storageGb",
        "Storage (GB)",
        "32, 64, 128 and so on. It can grow later, and never shrink.",
    )
    .written("32")
    .range(32, 16_384);
    high_availability: Text = field(
        "highAvailability",
        "High availability",
        "A standby server, which doubles the price.",
    )
    .one_of(&["Disabled", "SameZone", "ZoneRedundant"])
    .written("Disabled")
    .inputs_only();
    backup_days: Integer = field("backupDays", "Backups kept (days)", "How far back it can be restored.")
        .written("7")
        .range(7, 35)
        .advanced();
    geo_redundant_backup: Flag = field(
        "geoRedundantBackup",
        "Backups in a second region",
        "It cannot be changed later.",
    )
    .default("false")
    .advanced();
    extensions: List<Text> = field("extensions", "Extensions", "Those that CREATE EXTENSION may load, such as vector.")
        .literal()
        .advanced();
    username: Text = USERNAME;
    password: Text = schema::PASSWORD;
    allowed_ips: List<Text> = ALLOWED_IPS;
});

const API_VERSION: &str = "2025-08-01";
const HOST: Attribute = Attribute(&attribute("host", "properties.fullyQualifiedDomainName", "fqdn"));
const NAME: NameFormat =
    NameFormat { noun: "server", length: (3, 63), allows_double_hyphen: false, ..NameFormat::DNS_LABEL };
const ADMINISTRATION: Permit = Permit::Own("Entra administrator", add_administrator);

pub static SERVICE: ServiceType = ServiceType {
    title: "PostgreSQL",
    summary: "A relational database. Workloads get a generated password.",
    starter: ("db", "databases: [app]"),
    shape: Postgres::KIND,
    resource: &SERVER,
    lists: &[list("databases", &DATABASE)],
    levels: &[level("write", "writes to", ADMINISTRATION), level("read", "reads", ADMINISTRATION).wider()],
    exports: &[read(HOST), USER_EXPORT, PASSWORD_EXPORT, URL_PASSWORD_EXPORT, QUOTED_PASSWORD_EXPORT],
    aliases: &[],
    variables,
    scalers: &[],
    components: &[DaprLink { kind: "state.postgresql", permit: ADMINISTRATION, connect: dapr_settings }],
    check,
};

static SERVER: ResourceType = ResourceType {
    symbol: "postgres",
    azurerm_type: Some("azurerm_postgresql_flexible_server"),
    naming: global_name(|stems| stems.global("psql", NAME), NAME),
    attributes: &[Attribute::ID, Attribute::NAME, HOST],
    settings: &[
        // `complete_block` writes the size, because azurerm spells it together with the tier.
        field_setting("sku.name", &[], "size"),
        setting(
            "sku.tier",
            &[],
            SettingValue::From(|lowering, server| Some(by_tier(&lowering.field(server, "size"), TIERS))),
        ),
        field_setting("properties.version", &["version"], "version"),
        field_setting("properties.storage.storageSizeGB", &["storage_mb"], "storageGb")
            .converted(|_, gb| Some(gb.times(1024))),
        field_setting("properties.backup.backupRetentionDays", &["backup_retention_days"], "backupDays"),
        setting(
            "properties.backup.geoRedundantBackup",
            &["geo_redundant_backup_enabled"],
            SettingValue::From(|lowering, server| {
                Some(lowering.field(server, "geoRedundantBackup").either("Enabled", "Disabled"))
            }),
        )
        .converted(firewall::is_enabled),
        field_setting(HIGH_AVAILABILITY, &[], "highAvailability"),
        public_access("properties.network.publicNetworkAccess"),
        setting("properties.administratorLogin", &["administrator_login"], SettingValue::From(login)),
        setting("properties.administratorLoginPassword", &["administrator_password"], SettingValue::From(password)),
        setting(
            "properties.authConfig.passwordAuth",
            &["authentication.password_auth_enabled"],
            SettingValue::From(|_, server| enabled_if(has_password(server))),
        )
        .converted(firewall::is_enabled),
        setting(
            "properties.authConfig.activeDirectoryAuth",
            &["authentication.active_directory_auth_enabled"],
            SettingValue::From(|_, server| enabled_if(!has_password(server))),
        )
        .converted(firewall::is_enabled),
        setting(
            "properties.authConfig.tenantId",
            &["authentication.tenant_id"],
            SettingValue::From(|_, server| (!has_password(server)).then(|| Term::function(Function::TenantId, []))),
        ),
    ],
    readings: &[
        reading("size", &["sku_name"]).by(|sku| Some(sku.split_once('_')?.1.to_owned())),
        reading("storageGb", &["storage_mb"]).by(|mb| Some((mb.parse::<u32>().ok()? / 1024).to_string())),
        reading("highAvailability", &["high_availability.mode"]),
        reading("geoRedundantBackup", &["properties.backup.geoRedundantBackup", "geo_redundant_backup_enabled"])
            .by(as_flag),
        reading("auth", &["properties.authConfig.passwordAuth", "authentication.password_auth_enabled"])
            .by(auth_unless_off),
        LOGIN,
        LOGIN_PASSWORD,
    ],
    fixed: &[
        FixedSetting {
            counts: Some(|old, new| old.and(new).is_some()),
            ..fixed_by_azure("properties.administratorLogin")
        },
        FixedSetting { counts: Some(shrinks), ..fixed_by_azure("properties.storage.storageSizeGB") },
        FixedSetting { counts: Some(shrinks), ..fixed_by_azure("properties.version") },
        fixed_by_azure("properties.backup.geoRedundantBackup"),
    ],
    takes_turns: true,
    private_links: |_| vec![PrivateLink { group: "postgresqlServer", zone: "privatelink.postgres.database.azure.com" }],
    loss: Some("Every database on it is lost, with all its data and backups."),
    complete: Some(add_rules_and_extensions),
    complete_azurerm: Some(complete_block),
    price,
    ..service("PostgreSQL server", "Microsoft.DBforPostgreSQL/flexibleServers", API_VERSION)
};

const HIGH_AVAILABILITY: &str = "properties.highAvailability.mode";

static DATABASE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_postgresql_flexible_server_database"),
    placement: below(&SERVER, "server_id"),
    naming: own_name(NameFormat { noun: "database", marks: "-_", allows_digit_first: false, ..NameFormat::ANY_CASE }),
    settings: &[
        setting("properties.charset", &["charset"], SettingValue::Text("UTF8")),
        setting("properties.collation", &["collation"], SettingValue::Text("en_US.utf8")),
    ],
    loss: Some("The database is lost, with all its data."),
    ..ResourceType::new("database", "Microsoft.DBforPostgreSQL/flexibleServers/databases", API_VERSION)
};

static FIREWALL_RULE: ResourceType = ResourceType {
    symbol: "rule",
    azurerm_type: Some("azurerm_postgresql_flexible_server_firewall_rule"),
    placement: below(&SERVER, "server_id"),
    settings: FIREWALL_SETTINGS,
    ..ResourceType::new("firewall rule", "Microsoft.DBforPostgreSQL/flexibleServers/firewallRules", API_VERSION)
};

static CONFIGURATION: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_postgresql_flexible_server_configuration"),
    placement: below(&SERVER, "server_id"),
    settings: &[computed("properties.value", &["value"])],
    is_always_there: true,
    ..ResourceType::new("setting", "Microsoft.DBforPostgreSQL/flexibleServers/configurations", API_VERSION)
};

static ADMINISTRATOR: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_postgresql_flexible_server_active_directory_administrator"),
    placement: below_named(&SERVER, "server_name"),
    settings: &[
        computed("properties.principalName", &["principal_name"]),
        computed("properties.principalType", &["principal_type"]),
        computed("properties.tenantId", &["tenant_id"]),
    ],
    fixed: &[fixed_by_azurerm("properties")],
    complete_azurerm: Some(|_, _, block| {
        let principal = block.remove("name");
        block.set("object_id", principal);
    }),
    ..ResourceType::new("administrator", "Microsoft.DBforPostgreSQL/flexibleServers/administrators", API_VERSION)
};

const TIERS: [&str; 3] = ["Burstable", "MemoryOptimized", "GeneralPurpose"];

/// The one of three words that goes with the tier of a size, in the order of [`TIERS`].
fn by_tier(size: &Term, [burstable, for_memory, general]: [&str; 3]) -> Term {
    size.starts_with("Standard_B").either(burstable, size.starts_with("Standard_E").either(for_memory, general))
}

fn add_rules_and_extensions(lowering: &mut Lowering, server: ResourceId) {
    add_firewall_rules(lowering, server, &FIREWALL_RULE);
    let Some(place) = lowering.place_of(server) else { return };
    let extensions = place.cast::<Postgres>().extensions();
    let names: Vec<&str> = extensions.items().iter().filter_map(|name| name.raw()).collect();
    if !names.is_empty() {
        let id = lowering.add_part(server, &CONFIGURATION, "azure.extensions", &extensions.path, None);
        let value = Term::text(names.join(",")).at(&extensions.path);
        lowering.set_properties(id, Term::object([("value", value), ("source", "user-override".into())]));
    }
}

fn add_administrator(lowering: &mut Lowering, admission: Admission) -> ResourceId {
    let id = lowering.add_admission(&ADMINISTRATOR, admission);
    lowering.resource(id).name = lowering.plan.principal_of(admission.holder);
    let properties = [
        ("principalName", lowering.plan.attribute(admission.holder, Attribute::NAME)),
        ("principalType", "ServicePrincipal".into()),
        ("tenantId", Term::function(Function::TenantId, [])),
    ];
    lowering.set_properties(id, Term::object(properties));
    id
}

fn complete_block(_: &Plan, server: &Resource, block: &mut Block) {
    if let Some(size) = server.body.get_at("sku.name") {
        let sku = Term::join([by_tier(size, ["B", "MO", "GP"]), "_".into(), size.clone()]);
        block.set("sku_name", Term { field: size.field.clone(), ..sku });
    }
    let mut chosen_by_azure = vec!["zone"];
    if let Some(mode) = server.body.get_at(HIGH_AVAILABILITY).filter(|mode| mode.as_text() != Some("Disabled")) {
        let when = mode.equals("Disabled").negated().into_condition();
        block.blocks.push(Block { when, ..Block::new("high_availability", &[]).with("mode", mode.clone()) });
        chosen_by_azure.push("high_availability[0].standby_availability_zone");
    }
    block.ignore_changes(&chosen_by_azure, "Azure chooses the zone.");
}

fn user(usage: &Usage) -> String {
    if usage.has_password() { usage.get(USER) } else { usage.identity(Attribute::NAME) }
}

fn url(usage: &Usage) -> String {
    let password = if usage.has_password() { format!(":{}", usage.get(URL_PASSWORD)) } else { String::new() };
    // The login of a server that exists may be an address.
    let typed = usage.service.cast::<Postgres>().username().raw().filter(|it| usage.has_password() && it.contains('@'));
    let user = typed.map_or_else(|| user(usage), |name| name.replace('@', "%40"));
    format!("postgresql://{user}{password}@{}:5432/{}?sslmode=require", usage.get(HOST), in_url(&database(usage)))
}

fn in_url(name: &str) -> String {
    let escaped = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    name.bytes().map(escaped).collect()
}

fn database(usage: &Usage) -> String {
    usage.database().unwrap_or_else(|| "postgres".to_owned())
}

fn variables(usage: &Usage) -> Vec<Variable> {
    let (host, database, user) = (usage.get(HOST), database(usage), user(usage));
    let pairs = format!("Host={host};Database={database};Username={user};Ssl Mode=Require");
    let mut variables = vec![
        plain("host", &host).named("POSTGRES_HOST"),
        plain("port", "5432").named("POSTGRES_PORT"),
        plain("database", &database).named("POSTGRES_DATABASE"),
        plain("username", &user).named("POSTGRES_USERNAME"),
        plain("jdbcUrl", format!("jdbc:postgresql://{host}:5432/{}?sslmode=require", in_url(&database))),
    ];
    if usage.has_password() {
        variables.extend([
            secret("password", usage.get(parts::PASSWORD)).named("POSTGRES_PASSWORD"),
            secret("url", url(usage)).named("DATABASE_URL"),
            secret("connectionString", format!("{pairs};Password={}", usage.get(QUOTED_PASSWORD))),
        ]);
    } else {
        variables.extend([plain("url", url(usage)), plain("connectionString", pairs)]);
    }
    variables
}

fn dapr_settings(usage: &Usage) -> Vec<Variable> {
    if usage.has_password() {
        vec![secret("connectionString", url(usage))]
    } else {
        vec![plain("connectionString", url(usage)), plain("useAzureAD", "true")]
    }
}

fn is_known_size(size: &str) -> bool {
    const BURSTABLE: [&str; 8] = ["1ms", "2s", "2ms", "4ms", "8ms", "12ms", "16ms", "20ms"];
    const CORES: [&str; 7] = ["2", "4", "8", "16", "32", "48", "64"];
    if let Some(rest) = size.strip_prefix("Standard_B") {
        return BURSTABLE.contains(&rest);
    }
    // A C after the family marks a confidential machine.
    let rest = size.trim_start_matches("Standard_D").trim_start_matches("Standard_E").trim_start_matches('C');
    let series = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let cores = &rest[..rest.len() - series.len()];
    let has_cores = CORES.contains(&cores)
        || cores == "96" && series.ends_with("_v5")
        || cores == "20" && size.starts_with("Standard_E");
    has_cores
        && (["s_v3", "ds_v4", "ds_v5", "ads_v5"].contains(&series)
            || size.starts_with("Standard_EC") && series == "as_v5")
}

fn check(service: &At<BackingService>, objections: &mut Objections) {
    const RESERVED_LOGINS: [&str; 7] =
        ["admin", "administrator", "root", "guest", "public", "azure_superuser", "azure_pg_admin"];
    const BUILT_IN: [&str; 5] = ["postgres", "azure_maintenance", "azure_sys", "template0", "template1"];
    check_login(service, |name| RESERVED_LOGINS.contains(&name) || name.starts_with("pg_"), objections);
    if service.is_existing() {
        return;
    }
    let server = service.cast::<Postgres>();
    let (size, storage, standby) = (server.size(), server.storage_gb(), server.high_availability());
    if let Some(text) =
        size.get().filter(|text| !["Standard_B", "Standard_D", "Standard_E"].iter().any(|it| text.starts_with(it)))
    {
        let objection = objections.add(
            &size,
            format!(
                "`{text}` is no size. One starts with `Standard_B`, \
                                                       `Standard_D` or `Standard_E`."
            ),
        );
        objection.offer(&size, text.find("Standard_").filter(|at| *at > 0).map_or("Standard_B1ms", |at| &text[at..]));
    } else if let Some(text) = size.get().filter(|text| !is_known_size(text)) {
        let is_newer =
            text.rsplit_once("_v").is_some_and(|(_, generation)| generation.parse::<u32>().is_ok_and(|it| it > 5));
        let problem = if is_newer { "is newer than azurerm, which refuses it" } else { "is no size of a server" };
        let objection = objections.add(
            &size,
            format!(
                "`{text}` {problem}. Sizes are like `Standard_B2s` and \
                                                       `Standard_D2ds_v5`."
            ),
        );
        objection.is_doubtful = is_newer;
    } else if size.get().is_some_and(|size| size.starts_with("Standard_B")) && standby.is_not("Disabled") {
        objections
            .add(&standby, "A burstable server cannot have a standby. Choose a D or E size.")
            .offer(&size, "Standard_D2ds_v5");
    }
    if let Some(gb) = storage.get().map(i64::cast_unsigned).filter(|gb| !gb.is_power_of_two()) {
        let message = format!("Storage comes in 32, 64, 128 GB and so on, and not in {gb}.");
        objections.add(&storage, message).offer(&storage, &gb.next_power_of_two().to_string());
    }
    for extension in server.extensions().items() {
        let Some(name) = extension.get() else { continue };
        if name.eq_ignore_ascii_case("pgvector") {
            objections.add(&extension, "The extension of pgvector is named `vector`.").offer(&extension, "vector");
        } else if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
            objections.add(&extension, "An extension's name is one word, such as `uuid-ossp`. Give each its own item.");
        }
    }
    for database in server.databases().items().iter().filter(|it| it.raw().is_some_and(|it| BUILT_IN.contains(&it))) {
        objections.add(
            database,
            "Every server has this database already, so it cannot be created. Choose another \
                                  name.",
        );
    }
}

fn price(place: &Place, bill: &mut Bill) {
    let server = place.cast::<Postgres>();
    let (standby, storage) = (server.high_availability(), server.storage_gb());
    let copies = standby.get().map(|mode| if mode == "Disabled" { 1 } else { 2 });
    let Some((copies, gigabytes)) = copies.zip(storage.get()) else { return bill.lacks_value(place) };
    let size = server.size();
    let with_standby = if copies == 2 { ", half for the standby" } else { "" };
    // This series is priced by the core.
    let cores = size.get().and_then(|name| name.strip_prefix("Standard_D")?.strip_suffix("ds_v5")?.parse::<u8>().ok());
    match cores {
        Some(cores) => {
            let cores = copies * i64::from(cores);
            let monthly = Monthly::always(cores as f64 / 2.0 * prices::of("postgres-Standard_D2ds_v5"));
            bill.add(place, format!("{cores} general-purpose cores{with_standby}"), monthly, &[&size, &standby]);
        }
        None => bill.add_sized(place, "postgres", &size, Some(copies), &[&standby]),
    }
    let monthly = Monthly::always((copies * gigabytes) as f64 * prices::of("postgres-storage"));
    bill.add(place, format!("{} GB of storage{with_standby}", copies * gigabytes), monthly, &[&storage, &standby]);
    bill.depends_on_use(place, "backups beyond the size of its storage");
}
