//! Replica limits and scale rules.

use super::*;
use crate::azure::scalers::SCALER_TYPES;

shape!(Scale {
    min_replicas: Integer = field("minReplicas", "Minimum replicas", "With 0, an idle app stops and costs nothing.")
        .default("0").range(0, 1000).azurerm_range(0, 300);
    max_replicas: Integer = field("maxReplicas", "Maximum replicas", "The ceiling, for each revision.")
        .default("10").range(1, 1000).azurerm_range(1, 300);
    cooldown_period: Integer = field("cooldownPeriod", "Cooldown (s)", "The idle time before the last replica stops.")
        .default("300").likely_range(1, UNLIMITED).azurerm("cooldown_period_in_seconds").advanced();
    polling_interval: Integer = field("pollingInterval", "Polling interval (s)", "How often event sources are checked.")
        .default("30").likely_range(1, UNLIMITED).azurerm("polling_interval_in_seconds").advanced();
    rules: List<ScaleRule> = field(
        "rules",
        "Scale rules",
        "The rule that asks for the most replicas wins. With none, Azure scales on HTTP requests.",
    ).reshaped();
});

const RULE_NAME: Field = field("name", "Name", "Lower-case letters, digits and hyphens.").required();
const AUTH: Field = field("auth", "Secrets", "The secrets with which the scaler signs in.").azurerm("authentication");
const IDENTITY: Field =
    field("identity", "Identity", "Signs in with an identity instead of a secret.").refers(Names::Identity);
const METADATA: Field = field("metadata", "Metadata", "The scaler's settings.");

shape!(ScaleRule {
    name: Text = RULE_NAME;
    http: ConcurrencyRule = field("http", "HTTP", "Scales on requests.").azurerm("http_scale_rule");
    tcp: ConcurrencyRule = field("tcp", "TCP", "Scales on connections.").azurerm("tcp_scale_rule");
    azure_queue: QueueRule = field("azureQueue", "Storage queue", "Scales on the length of an Azure Storage queue.")
        .azurerm("azure_queue_scale_rule");
    custom: Scaler = field("custom", "KEDA scaler", "Scales on any other source.").azurerm("custom_scale_rule");
    enabled: Flag = ITEM_ENABLED;
});

shape!(ConcurrencyRule {
    metadata: Map<Text> = METADATA.reshaped();
    auth: List<ScaleAuth> = AUTH.advanced();
    identity: Text = IDENTITY.not_in_azurerm().advanced();
});

shape!(QueueRule {
    queue_name: Text = field("queueName", "Queue", "The name of the queue.").required();
    queue_length: Integer = field(
        "queueLength",
        "Messages per replica",
        "The number of waiting messages for which one more replica starts.",
    )
    .written("5").likely_range(1, UNLIMITED);
    account_name: Text = field("accountName", "Storage account", "Needed when signing in with an identity.")
        .not_in_azurerm();
    auth: List<ScaleAuth> = AUTH;
    identity: Text = IDENTITY.not_in_azurerm();
});

shape!(Scaler {
    kind: Text = field("type", "Scaler", "Any KEDA scaler.")
        .such_as(SCALER_TYPES).required().azurerm("custom_rule_type");
    service: Text = SERVICE;
    metadata: Map<Text> = METADATA;
    auth: List<ScaleAuth> = AUTH;
    identity: Text = IDENTITY.azurerm("identity_id");
});

shape!(JobRule: Scaler {
    name: Text = RULE_NAME;
    enabled: Flag = ITEM_ENABLED;
});

shape!(ScaleAuth {
    trigger_parameter: Text = field("triggerParameter", "Parameter", "The scaler's name for it, such as connection.")
        .required();
    secret_ref: Text = field("secretRef", "Secret", "One of the workload's secrets.")
        .required().azurerm("secret_name").refers(Names::Secret);
    enabled: Flag = ITEM_ENABLED;
});

impl<'a> At<'a, ScaleRule> {
    /// The KEDA type of the rule, whichever way it is written.
    pub fn scaler_type(&self) -> Option<std::borrow::Cow<'a, str>> {
        let built_in = [
            ("http", self.http().is_set()),
            ("tcp", self.tcp().is_set()),
            ("azure-queue", self.azure_queue().is_set()),
        ];
        built_in
            .iter()
            .find(|(_, is_set)| *is_set)
            .map(|(kind, _)| (*kind).into())
            .or_else(|| self.custom().kind().get())
    }
}

impl<'a> At<'a, Workload> {
    /// The custom rules of an app, or the rules of an event job.
    pub fn scalers(&self) -> Vec<At<'a, Scaler>> {
        match self.as_app() {
            Some(app) => app
                .template()
                .scale()
                .rules()
                .items()
                .iter()
                .map(|rule| rule.custom())
                .filter(|it| it.is_set())
                .collect(),
            None => self.cast::<Job>().configuration().event().scale().rules().children(),
        }
    }

    /// The `containerName` of each CPU or memory rule that has one.
    pub fn measured_containers(&self) -> Vec<At<'a, Text>> {
        let usage = self.scalers().into_iter().filter(|it| it.kind().is("cpu") || it.kind().is("memory"));
        usage.map(|scaler| scaler.metadata().get("containerName")).filter(|name| name.is_given()).collect()
    }

    /// The name of each scale rule.
    pub fn rule_names(&self) -> Vec<At<'a, Text>> {
        match self.as_app() {
            Some(app) => app.template().scale().rules().items().iter().map(|rule| rule.name()).collect(),
            None => self.scalers().iter().map(|rule| rule.cast::<JobRule>().name()).collect(),
        }
    }
}
