//! Azure Cosmos DB, with its API for NoSQL.

use super::parts::*;
use super::usage::{plain, secret};
use super::*;
use crate::cost::Bill;
use crate::lower::Lowering;
use crate::plan::{Plan, Resource, ResourceId, Term};
use crate::render::Block;
use crate::resources::attribute::{attribute, built};
use crate::resources::*;
use crate::schema::*;

shape!(Cosmos: BackingService {
    protect: Flag = PROTECTED;
    databases: List<CosmosDatabase> = entity_list(
        "databases",
        "Databases",
        "An identity cannot create them, so list each one.",
    );
    serverless: Flag = field(
        "serverless",
        "Serverless",
        "Pay for each request, and not for throughput. It cannot be changed later.",
    )
    .default("true")
    .literal();
    consistency: Text = field("consistency", "Consistency", "What a reader is sure to see.")
        .one_of(&["Session", "Eventual", "ConsistentPrefix", "Strong"])
        .written("Session")
        .inputs_only()
        .advanced();
});

shape!(CosmosDatabase {
    name: Text = ENTITY_NAME;
    containers: List<CosmosContainer> = entity_list("containers", "Containers", "They hold the documents.");
    max_throughput: Integer = field(
        "maxThroughput",
        "Most request units",
        "Unless serverless: what its containers scale up to, in steps of 1,000.",
    )
    .default("1000")
    .range(1000, 1_000_000)
    .advanced();
    enabled: Flag = ITEM_ENABLED;
} in Form::Short("name"));

shape!(CosmosContainer {
    name: Text = ENTITY_NAME;
    partition_key: Text = field(
        "partitionKey",
        "Partition key",
        "The path by which documents are spread. It cannot be changed later.",
    )
    .written("/id")
    .literal();
    enabled: Flag = ITEM_ENABLED;
} in Form::Short("name"));

const API_VERSION: &str = "2025-04-15";
const ENDPOINT: Attribute = Attribute(&attribute("endpoint", "properties.documentEndpoint", "endpoint"));
const KEY: Attribute = Attribute(&attribute("key", "primaryMasterKey", "primary_key").secret().given_by("listKeys"));
const CONNECTION_STRING: Attribute = Attribute(&built("connectionString").secret());

const NAME: NameFormat =
    NameFormat { noun: "account", length: (3, 44), allows_double_hyphen: false, ..NameFormat::DNS_LABEL };
const PART_NAME: NameFormat = NameFormat { length: (1, 255), marks: "-_.", ..NameFormat::ANY_CASE };

// Cosmos DB ignores Azure's roles for its data, and has two of its own.
const WRITER: Permit =
    Permit::Own("Cosmos DB Data Contributor", |lowering, admission| assign_role(lowering, admission, 2));
const READER: Permit = Permit::Own("Cosmos DB Data Reader", |lowering, admission| assign_role(lowering, admission, 1));

pub static SERVICE: ServiceType = ServiceType {
    title: "Cosmos DB",
    summary: "A document database, serverless to begin with.",
    starter: ("documents", "databases:\n- { name: app, containers: [items] }"),
    shape: Cosmos::KIND,
    resource: &ACCOUNT,
    lists: &[EntityList { lists: &[list("containers", &CONTAINER)], ..list("databases", &DATABASE) }],
    levels: &[level("write", "writes to", WRITER), level("read", "reads", READER)],
    exports: &[
        read(ENDPOINT),
        read(KEY),
        made(CONNECTION_STRING, |lowering, id, _| {
            let [endpoint, key] = [ENDPOINT, KEY].map(|attribute| lowering.plan.attribute(id, attribute));
            Some(Term::join(["AccountEndpoint=".into(), endpoint, ";AccountKey=".into(), key]))
        }),
    ],
    aliases: &[alias(
        &["connectionStrings[0].connectionString", "primary_sql_connection_string"],
        "connectionString",
        ";",
    )],
    variables,
    scalers: &[],
    components: &[DaprLink { kind: "state.azure.cosmosdb", permit: WRITER, connect: dapr_settings }],
    check,
};

static ACCOUNT: ResourceType = ResourceType {
    symbol: "cosmos",
    azurerm_type: Some("azurerm_cosmosdb_account"),
    needs_azurerm_4: true,
    naming: global_name(|stems| stems.global("cosmos", NAME), NAME),
    attributes: &[Attribute::ID, Attribute::NAME, ENDPOINT],
    settings: &[
        setting("kind", &["kind"], SettingValue::Text("GlobalDocumentDB")),
        setting("properties.databaseAccountOfferType", &["offer_type"], SettingValue::Text("Standard")),
        field_setting(
            "properties.consistencyPolicy.defaultConsistencyLevel",
            &["consistency_policy.consistency_level"],
            "consistency",
        ),
        setting(
            "properties.capabilities",
            &["capabilities.name"],
            SettingValue::From(|lowering, account| {
                lowering
                    .field(account, "serverless")
                    .only_if(Term::list([Term::object([("name", "EnableServerless".into())])]))
            }),
        )
        .converted(|_, capabilities| capabilities.items().first()?.get("name").cloned()),
        keys_off(&["local_authentication_disabled"]).converted(|_, is_off| Some(is_off.clone())),
        PUBLIC_ACCESS,
    ],
    readings: &[
        AUTH_BY_KEYS[0],
        AUTH_BY_KEYS[1],
        reading("serverless", &["properties.capabilities.name", "capabilities.name"])
            .by(|capability| Some((capability == "EnableServerless").to_string())),
    ],
    fixed: &[fixed_by_azure("properties.capabilities")],
    takes_turns: true,
    private_links: |_| vec![PrivateLink { group: "Sql", zone: "privatelink.documents.azure.com" }],
    loss: Some("Every database in it is lost, with all its documents."),
    complete: Some(|lowering, id| {
        let region = lowering.plan.location_of(&lowering.plan.resources[id]);
        let location = Term::object([("locationName", region), ("failoverPriority", Term::number(0))]);
        *lowering.resource(id).body.entry_at("properties.locations") = Term::list([location]);
    }),
    complete_azurerm: Some(|plan, account, block| {
        block.set_at("geo_location.location", plan.location_of(account));
        block.set_at("geo_location.failover_priority", Term::number(0));
    }),
    price,
    ..service("Cosmos DB account", "Microsoft.DocumentDB/databaseAccounts", API_VERSION)
};

const REPEATED_NAME: Setting =
    setting("properties.resource.id", &[], SettingValue::From(|lowering, item| Some(lowering.field(item, "name"))));

static DATABASE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_cosmosdb_sql_database"),
    placement: below_named(&ACCOUNT, "account_name"),
    naming: own_name(NameFormat { noun: "database", ..PART_NAME }),
    settings: &[
        REPEATED_NAME,
        setting(
            "properties.options.autoscaleSettings.maxThroughput",
            &["autoscale_settings.max_throughput"],
            SettingValue::From(throughput),
        ),
    ],
    readings: &[reading(
        "maxThroughput",
        &["properties.options.autoscaleSettings.maxThroughput", "autoscale_settings.max_throughput"],
    )],
    loss: Some("The database is lost, with all its documents."),
    ..ResourceType::new("database", "Microsoft.DocumentDB/databaseAccounts/sqlDatabases", API_VERSION)
};

static CONTAINER: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_cosmosdb_sql_container"),
    placement: below_named(&DATABASE, "database_name"),
    naming: own_name(NameFormat { noun: "container", ..PART_NAME }),
    settings: &[
        REPEATED_NAME,
        setting(
            "properties.resource.partitionKey.paths",
            &["partition_key_paths"],
            SettingValue::ListOfField("partitionKey"),
        ),
        setting("properties.resource.partitionKey.kind", &["partition_key_kind"], SettingValue::Text("Hash")),
    ],
    readings: &[reading("partitionKey", &["partition_key_path"])],
    fixed: &[fixed_by_azure("properties.resource.partitionKey")],
    loss: Some("Every document in it is lost."),
    complete_azurerm: Some(name_account),
    ..ResourceType::new("container", "Microsoft.DocumentDB/databaseAccounts/sqlDatabases/containers", API_VERSION)
};

static ASSIGNMENT: ResourceType = ResourceType {
    symbol: "access",
    azurerm_type: Some("azurerm_cosmosdb_sql_role_assignment"),
    placement: below_named(&ACCOUNT, "account_name"),
    settings: &[
        computed("properties.roleDefinitionId", &["role_definition_id"]),
        computed("properties.principalId", &["principal_id"]),
        computed("properties.scope", &["scope"]),
    ],
    fixed: &[fixed_by_azure("properties.principalId"), fixed_by_azure("properties.scope")],
    ..ResourceType::new("data role", "Microsoft.DocumentDB/databaseAccounts/sqlRoleAssignments", API_VERSION)
};

fn throughput(lowering: &mut Lowering, database: &Place) -> Option<Term> {
    let is_serverless = database.enclosing::<Cosmos>()?.serverless().is_on();
    (!is_serverless).then(|| lowering.field(database, "maxThroughput"))
}

fn name_account(plan: &Plan, container: &Resource, block: &mut Block) {
    name_grandparent(plan, container, block, "account_name");
}

fn assign_role(lowering: &mut Lowering, admission: Admission, role: u8) -> ResourceId {
    let id = lowering.add_admission(&ASSIGNMENT, admission);
    let account = lowering.plan.attribute(admission.service, Attribute::ID);
    let role = Term::text(format!("/sqlRoleDefinitions/00000000-0000-0000-0000-00000000000{role}"));
    let properties = [
        ("roleDefinitionId", Term::join([account.clone(), role])),
        ("principalId", lowering.plan.principal_of(admission.holder)),
        ("scope", account),
    ];
    lowering.set_properties(id, Term::object(properties));
    id
}

fn variables(usage: &Usage) -> Vec<Variable> {
    let mut variables = vec![plain("endpoint", usage.get(ENDPOINT)).named("AZURE_COSMOS_ENDPOINT")];
    if let Some(database) = usage.database() {
        variables.push(plain("database", database).named("AZURE_COSMOS_DATABASE"));
    }
    if usage.has_password() {
        variables
            .push(secret("connectionString", usage.get(CONNECTION_STRING)).named("AZURE_COSMOS_CONNECTION_STRING"));
        variables.push(secret("key", usage.get(KEY)));
    }
    variables
}

fn dapr_settings(usage: &Usage) -> Vec<Variable> {
    let mut settings = vec![plain("url", usage.get(ENDPOINT))];
    settings.extend(usage.database().map(|database| plain("database", database)));
    if usage.has_password() {
        settings.push(secret("masterKey", usage.get(KEY)));
    }
    settings
}

fn check(service: &At<BackingService>, objections: &mut Objections) {
    let account = service.cast::<Cosmos>();
    for database in account.databases().items() {
        let most = database.max_throughput();
        if most.is_set() && account.serverless().is_on() {
            objections.add(&most, "A serverless account has no throughput to set, so this is left out.").doubtful();
        } else if most.get().is_some_and(|units| units % 1000 != 0) {
            objections.add(&most, "Throughput comes in steps of 1,000.");
        }
        for key in database.containers().items().iter().map(|container| container.partition_key()) {
            if let Some(path) = key.get().filter(|path| !path.starts_with('/')) {
                objections
                    .add(&key, "A partition key is a path, and starts with `/`.")
                    .offer(&key, &format!("/{path}"));
            }
        }
    }
}

fn price(account: &Place, bill: &mut Bill) {
    if account.cast::<Cosmos>().serverless().is_on() {
        bill.depends_on_use(account, "requests and stored data");
    } else {
        bill.lacks_price(account, "provisioned throughput");
    }
}
