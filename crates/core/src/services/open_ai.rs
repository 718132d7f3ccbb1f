//! Azure OpenAI, with its model deployments.

use super::parts::*;
use super::usage::{plain, secret};
use super::*;
use crate::reference::escape;
use crate::resources::attribute::attribute;
use crate::resources::*;
use crate::schema::*;

shape!(OpenAi: BackingService {
    deployments: List<ModelDeployment> = entity_list(
        "deployments",
        "Model deployments",
        "Code asks for a model by the name of its deployment.",
    );
});

shape!(ModelDeployment {
    name: Text = ENTITY_NAME;
    model: Text = field(
        "model",
        "Model",
        "Azure retires models often, so there is no default. See `az cognitiveservices model list`.",
    )
    .inputs_only();
    version: Text = field("version", "Version", "The model's version, such as 2025-08-07.").inputs_only();
    size: Text = field("size", "Kind", "Where requests may be processed.")
        .such_as(&["GlobalStandard", "DataZoneStandard", "Standard"])
        .written("GlobalStandard")
        .inputs_only();
    capacity: Integer = field("capacity", "Capacity", "Thousands of tokens a minute, out of your quota.")
        .written("10").range(1, UNLIMITED);
    enabled: Flag = ITEM_ENABLED;
} in Form::Short("name"));

const API_VERSION: &str = "2025-06-01";
const ENDPOINT: Attribute = Attribute(&attribute("endpoint", "properties.endpoint", "endpoint"));
const KEY: Attribute = Attribute(&attribute("key", "key1", "primary_access_key").secret().given_by("listKeys"));
const NAME: NameFormat = NameFormat { noun: "account", length: (2, 64), ..NameFormat::DNS_LABEL };

pub static SERVICE: ServiceType = ServiceType {
    title: "Azure OpenAI",
    summary: "Language models. You choose the model and its version.",
    starter: ("ai", "deployments:\n- { name: chat }"),
    shape: OpenAi::KIND,
    resource: &ACCOUNT,
    lists: &[list("deployments", &DEPLOYMENT)],
    levels: &[level("call", "calls", Permit::Role("Cognitive Services OpenAI User"))],
    exports: &[read(ENDPOINT), read(KEY)],
    aliases: &[],
    variables,
    scalers: &[],
    components: &[],
    check,
};

static ACCOUNT: ResourceType = ResourceType {
    symbol: "account",
    azurerm_type: Some("azurerm_cognitive_account"),
    naming: global_name(|stems| stems.global("oai", NAME), NAME),
    attributes: &[Attribute::ID, Attribute::NAME, ENDPOINT],
    settings: &[
        setting("kind", &["kind"], SettingValue::Text("OpenAI")),
        setting("sku.name", &["sku_name"], SettingValue::Text("S0")),
        computed(SUBDOMAIN, &["custom_subdomain_name"]),
        keys_off(&["local_auth_enabled"]),
        PUBLIC_ACCESS,
    ],
    readings: AUTH_BY_KEYS,
    takes_turns: true,
    private_links: |_| vec![PrivateLink { group: "account", zone: "privatelink.openai.azure.com" }],
    loss: Some("Its model deployments go with it."),
    // Without a subdomain it has neither Entra sign-in nor private endpoints.
    complete: Some(|lowering, id| {
        let account = lowering.resource(id);
        *account.body.entry_at(SUBDOMAIN) = account.name.clone();
    }),
    price: |account, bill| bill.depends_on_use(account, "tokens"),
    ..service("OpenAI account", "Microsoft.CognitiveServices/accounts", API_VERSION)
};

const SUBDOMAIN: &str = "properties.customSubDomainName";

static DEPLOYMENT: ResourceType = ResourceType {
    symbol: "model",
    azurerm_type: Some("azurerm_cognitive_deployment"),
    placement: below(&ACCOUNT, "cognitive_account_id"),
    naming: own_name(NameFormat { noun: "deployment", length: (2, 64), marks: "-_.", ..NameFormat::ANY_CASE }),
    settings: &[
        field_setting("sku.name", &["sku.name"], "size"),
        field_setting("sku.capacity", &["sku.capacity"], "capacity"),
        setting("properties.model.format", &["model.format"], SettingValue::Text("OpenAI")),
        field_setting("properties.model.name", &["model.name"], "model"),
        field_setting("properties.model.version", &["model.version"], "version"),
    ],
    fixed: &[fixed_by_azure("properties.model.name"), fixed_by_azurerm("sku.name")],
    ..ResourceType::new("model deployment", "Microsoft.CognitiveServices/accounts/deployments", API_VERSION)
};

fn variables(usage: &Usage) -> Vec<Variable> {
    let mut variables = vec![plain("endpoint", usage.get(ENDPOINT)).named("AZURE_OPENAI_ENDPOINT")];
    if let Some(first) = usage.service.names_in("deployments").first() {
        variables.push(plain("deployment", escape(first)).named("AZURE_OPENAI_DEPLOYMENT"));
    }
    if usage.has_password() {
        variables.push(secret("key", usage.get(KEY)).named("AZURE_OPENAI_API_KEY"));
    }
    variables
}

fn check(service: &At<BackingService>, objections: &mut Objections) {
    for deployment in service.cast::<OpenAi>().deployments().items().iter().filter(|_| !service.is_existing()) {
        if let Some(missing) = [deployment.model(), deployment.version()].iter().find(|field| field.is_absent()) {
            objections.add(missing, "A deployment needs a `model` and a `version` that your region offers.");
        }
    }
}
