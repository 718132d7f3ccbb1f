//! Azure SQL: a logical server and its databases.

use super::parts::*;
use super::usage::{plain, secret};
use super::*;
use crate::cost::{Bill, Monthly, prices};
use crate::lower::Lowering;
use crate::plan::{Function, ResourceId, Term};
use crate::resources::attribute::{attribute, built};
use crate::resources::*;
use crate::schema::{self, *};

shape!(Sql: BackingService {
    protect: Flag = PROTECTED;
    databases: List<SqlDatabase> = entity_list(
        "databases",
        "Databases",
        "Each has a size, and a price, of its own.",
    ).required();
    username: Text = USERNAME;
    password: Text = schema::PASSWORD;
    allowed_ips: List<Text> = ALLOWED_IPS;
});

shape!(SqlDatabase {
    name: Text = ENTITY_NAME;
    size: Text = field("size", "Size", "Basic holds 2 GB. GP_S sizes pause after an idle hour.")
        .such_as(&["Basic", "S0", "S1", "S2", "GP_S_Gen5_1", "GP_S_Gen5_2", "GP_Gen5_2", "GP_Gen5_4"])
        .written("Basic")
        .inputs_only();
    enabled: Flag = ITEM_ENABLED;
} in Form::Short("name"));

const API_VERSION: &str = "2023-08-01";
const HOST: Attribute =
    Attribute(&attribute("host", "properties.fullyQualifiedDomainName", "fully_qualified_domain_name"));
/// That of the identity which the server has as its administrator.
const CLIENT_ID: Attribute = Attribute(&built("clientId"));
const NAME: NameFormat = NameFormat { noun: "server", ..NameFormat::DNS_LABEL };

/// A server has one Entra administrator, and only T-SQL can add other users.
const ADMINISTRATION: Permit = Permit::SharedIdentity("Entra administrator");

pub static SERVICE: ServiceType = ServiceType {
    title: "Azure SQL",
    summary: "SQL Server databases. Workloads sign in with an identity.",
    starter: ("sql", "databases: [app]"),
    shape: Sql::KIND,
    resource: &SERVER,
    lists: &[list("databases", &DATABASE)],
    levels: &[level("write", "writes to", ADMINISTRATION), level("read", "reads", ADMINISTRATION).wider()],
    exports: &[
        read(HOST),
        made(CLIENT_ID, |lowering, server, _| {
            let identity = lowering.identity_of_service(server);
            Some(lowering.plan.attribute(identity, identity::CLIENT_ID))
        }),
        USER_EXPORT,
        PASSWORD_EXPORT,
        QUOTED_PASSWORD_EXPORT,
    ],
    aliases: &[],
    variables,
    scalers: &[],
    components: &[],
    check,
};

static SERVER: ResourceType = ResourceType {
    symbol: "server",
    azurerm_type: Some("azurerm_mssql_server"),
    naming: global_name(|stems| stems.global("sql", NAME), NAME),
    attributes: &[Attribute::ID, Attribute::NAME, HOST],
    settings: &[
        setting("properties.version", &["version"], SettingValue::Text("12.0")),
        setting("properties.minimalTlsVersion", &["minimum_tls_version"], SettingValue::Text("1.2")),
        PUBLIC_ACCESS,
        setting("properties.administratorLogin", &["administrator_login"], SettingValue::From(login)),
        setting(
            "properties.administratorLoginPassword",
            &["administrator_login_password"],
            SettingValue::From(password),
        ),
        computed("properties.administrators.login", &["azuread_administrator.login_username"]),
        computed("properties.administrators.sid", &["azuread_administrator.object_id"]),
        computed("properties.administrators.tenantId", &["azuread_administrator.tenant_id"]),
        computed(
            "properties.administrators.azureADOnlyAuthentication",
            &["azuread_administrator.azuread_authentication_only"],
        ),
    ],
    readings: &[
        reading(
            "auth",
            &[
                "properties.administrators.azureADOnlyAuthentication",
                "azuread_administrator.azuread_authentication_only",
            ],
        )
        .by(|is_alone| Some(if is_on(is_alone) { "identity" } else { "password" }.to_owned())),
        LOGIN,
        LOGIN_PASSWORD,
    ],
    // A server without a login has one that Azure made up.
    fixed: &[FixedSetting { counts: Some(|_, new| new.is_some()), ..fixed_by_azure("properties.administratorLogin") }],
    private_links: |_| vec![PrivateLink { group: "sqlServer", zone: "privatelink.database.windows.net" }],
    loss: Some("Every database on it is lost, with all its data and backups."),
    complete: Some(add_administrator_and_rules),
    price,
    ..service("SQL server", "Microsoft.Sql/servers", API_VERSION)
};

static DATABASE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_mssql_database"),
    placement: Placement::Parent(Parent {
        has_own_location: true,
        ..child_of(ResourceKind::backing(&SERVER), "server_id")
    }),
    naming: own_name(NameFormat { noun: "database", length: (1, 128), marks: "-_.", ..NameFormat::ANY_CASE }),
    settings: &[
        field_setting("sku.name", &["sku_name"], "size"),
        setting(
            "properties.autoPauseDelay",
            &["auto_pause_delay_in_minutes"],
            SettingValue::From(|lowering, database| if_serverless(lowering, database, "60")),
        ),
        setting(
            "properties.minCapacity",
            &["min_capacity"],
            SettingValue::From(|lowering, database| if_serverless(lowering, database, "1")),
        ),
    ],
    fixed: &[FixedSetting { counts: Some(leaves_hyperscale), ..fixed_by_azurerm("sku.name") }],
    loss: Some("The database is lost, with all its data."),
    ..ResourceType::new("database", "Microsoft.Sql/servers/databases", API_VERSION)
};

static FIREWALL_RULE: ResourceType = ResourceType {
    symbol: "rule",
    azurerm_type: Some("azurerm_mssql_firewall_rule"),
    placement: below(&SERVER, "server_id"),
    settings: FIREWALL_SETTINGS,
    ..ResourceType::new("firewall rule", "Microsoft.Sql/servers/firewallRules", API_VERSION)
};

fn leaves_hyperscale(old: Option<&Term>, new: Option<&Term>) -> bool {
    let is_hyperscale = |size: Option<&Term>| Some(size?.known_text()?.starts_with("HS_"));
    is_hyperscale(old) != Some(false) && is_hyperscale(new) != Some(true)
}

fn if_serverless(lowering: &mut Lowering, database: &Place, number: &str) -> Option<Term> {
    lowering.field(database, "size").starts_with("GP_S_").only_if(Term::number(number))
}

fn add_administrator_and_rules(lowering: &mut Lowering, server: ResourceId) {
    add_firewall_rules(lowering, server, &FIREWALL_RULE);
    if lowering.place_of(server).is_some_and(|place| has_password(&place)) {
        return;
    }
    let identity = lowering.identity_of_service(server);
    *lowering.resource(server).body.entry_at("properties.administrators") = Term::object([
        ("administratorType", "ActiveDirectory".into()),
        ("login", lowering.plan.attribute(identity, Attribute::NAME)),
        ("sid", lowering.plan.principal_of(identity)),
        ("tenantId", Term::function(Function::TenantId, [])),
        ("azureADOnlyAuthentication", true.into()),
    ]);
}

fn variables(usage: &Usage) -> Vec<Variable> {
    let (host, database) = (usage.get(HOST), usage.database().unwrap_or_default());
    let address = format!("Server=tcp:{host},1433;Database={database};Encrypt=True");
    let mut variables =
        vec![plain("host", host).named("AZURE_SQL_SERVER"), plain("database", database).named("AZURE_SQL_DATABASE")];
    let connection = if usage.has_password() {
        variables.extend([plain("username", usage.get(USER)), secret("password", usage.get(parts::PASSWORD))]);
        secret(
            "connectionString",
            format!("{address};User Id={};Password={}", usage.get(USER), usage.get(QUOTED_PASSWORD)),
        )
    } else {
        let client_id = usage.get(CLIENT_ID);
        variables.push(plain("clientId", &client_id).named("AZURE_SQL_CLIENT_ID"));
        plain(
            "connectionString",
            format!(
                "{address};Authentication=Active Directory Managed Identity;User \
                                           Id={client_id}"
            ),
        )
    };
    variables.push(connection.named("AZURE_SQL_CONNECTIONSTRING"));
    variables
}

fn check(service: &At<BackingService>, objections: &mut Objections) {
    const RESERVED_LOGINS: [&str; 9] =
        ["admin", "administrator", "sa", "root", "dbmanager", "loginmanager", "dbo", "guest", "public"];
    check_login(service, |name| RESERVED_LOGINS.contains(&name), objections);
    let databases = service.cast::<Sql>().databases();
    if databases.is_set() && databases.is_empty() {
        objections.add(&databases, "A server without a database holds nothing. List one.");
    }
    for size in databases.items().iter().map(|database| database.size()).filter(|_| !service.is_existing()) {
        if let Some(text) = size.get().filter(|text| !is_size(text)) {
            objections.add(&size, format!("`{text}` is no size of a database, such as `Basic`, `S1` or `GP_Gen5_2`."));
        }
    }
    for name in databases.items().iter().map(|database| database.name()).filter(|_| !service.is_existing()) {
        if ["master", "model", "msdb", "tempdb"].iter().any(|built_in| name.is(built_in)) {
            objections.add(
                &name,
                "Every server has this database already, so it cannot be created. Choose another \
                                   name.",
            );
        }
    }
}

fn is_size(text: &str) -> bool {
    let is_numbered = text.strip_prefix(['S', 'P']).is_some_and(|number| number.parse::<u8>().is_ok());
    is_numbered || ["Basic", "Free", "GP_", "BC_", "HS_", "DW"].iter().any(|start| text.starts_with(start))
}

fn price(place: &Place, bill: &mut Bill) {
    for database in place.cast::<Sql>().databases().items().iter().filter(|it| !it.enabled().is_off()) {
        let size = database.size();
        let Some(cores) = size.get().and_then(|size| size.strip_prefix("GP_S_Gen5_")?.parse::<u8>().ok()) else {
            bill.add_sized(database, "sql", &size, Some(1), &[]);
            continue;
        };
        let monthly = Monthly::new([0, 1, cores].map(|cores| f64::from(cores) * prices::of("sql-serverless")));
        bill.add(database, format!("Paused, or 1 to {cores} vCores"), monthly, &[&size]);
        bill.depends_on_use(database, "stored data");
    }
}
