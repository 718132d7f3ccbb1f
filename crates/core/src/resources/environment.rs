//! The Container Apps environment.

use super::attribute::attribute;
use super::*;
use crate::azure::sizes::{CONSUMPTION, is_serverless};
use crate::lower::Lowering;
use crate::plan::{Expr, Plan, Resource, ResourceId, Term};
use crate::render::{Block, azurerm_block};
use crate::schema::{Declared, WorkloadProfile};

pub const DEFAULT_DOMAIN: Attribute =
    Attribute(&attribute("defaultDomain", "properties.defaultDomain", "default_domain"));
pub const STATIC_IP: Attribute = Attribute(&attribute("staticIp", "properties.staticIp", "static_ip_address"));
pub const VERIFICATION_ID: Attribute = Attribute(&attribute(
    "verificationId",
    "properties.customDomainConfiguration.customDomainVerificationId",
    "custom_domain_verification_id",
));

/// The first that has `environmentMode`.
const API_VERSION: &str = "2026-07-01";

/// How azurerm names the environment of what is in it.
pub const ID_ARGUMENT: &str = "container_app_environment_id";

const fn computed(arm: &'static str, azurerm: &'static [&'static str]) -> Setting {
    setting(arm, azurerm, SettingValue::Computed)
}

pub static TYPE: ResourceType = ResourceType {
    symbol: "managed environment",
    azurerm_type: Some("azurerm_container_app_environment"),
    section: Some(DefinitionSection::Single("environment", |_| true)),
    naming: Some(Naming::by_default(|stems| format!("cae-{}{}", stems.project, stems.stage))),
    attributes: &[Attribute::ID, Attribute::NAME, DEFAULT_DOMAIN, STATIC_IP],
    internal_attributes: &[VERIFICATION_ID],
    settings: &[
        computed("properties.appLogsConfiguration.destination", &["logs_destination"]),
        computed(
            "properties.appLogsConfiguration.logAnalyticsConfiguration.customerId",
            &["log_analytics_workspace_id"],
        )
        .converted(id_of_workspace),
        computed("properties.vnetConfiguration.infrastructureSubnetId", &["infrastructure_subnet_id"]),
        computed("properties.vnetConfiguration.internal", &["internal_load_balancer_enabled"]),
        computed("properties.zoneRedundant", &["zone_redundancy_enabled"]),
        computed("properties.publicNetworkAccess", &["public_network_access"]),
        computed("properties.infrastructureResourceGroup", &["infrastructure_resource_group_name"]),
        computed("properties.peerAuthentication.mtls.enabled", &["mutual_tls_enabled"]),
        computed("properties.daprAIConnectionString", &["dapr_application_insights_connection_string"]),
    ],
    fixed: &[
        fixed_by_azure("properties.vnetConfiguration"),
        fixed_by_azure("properties.zoneRedundant"),
        fixed_by_azure("properties.infrastructureResourceGroup"),
        fixed_by_azurerm("properties.daprAIConnectionString"),
        FixedSetting {
            counts: Some(|old, new| old.and(new).is_some()),
            ..fixed_by_azure("properties.environmentMode")
        },
        FixedSetting { counts: Some(changes_type), ..fixed_by_azure("properties.workloadProfiles") },
    ],
    children: &[("storages", ResourceKind::Storage), ("daprComponents", ResourceKind::DaprComponent)],
    loss: Some("A new environment has another default domain and IP address."),
    complete: Some(set_properties),
    complete_azurerm: Some(write_profiles),
    is_newer_than_azapi: true,
    ..ResourceType::new("environment", "Microsoft.App/managedEnvironments", API_VERSION)
};

fn set_properties(lowering: &mut Lowering, id: ResourceId) {
    let environment = lowering.project.environment();
    let subnet = match lowering.attribute(Owner::Single(ResourceKind::Subnet), Attribute::ID) {
        Some(created) => Some(created),
        None => lowering.value(&lowering.project.network().subnet_id()),
    };
    let has_subnet = subnet.is_some();
    let internal = lowering.switch(&environment.internal());
    let network = subnet.map(|subnet| Term::sparse([("infrastructureSubnetId", Some(subnet)), ("internal", internal)]));
    let zone_redundant = lowering.switch(&environment.zone_redundant()).filter(|_| has_subnet);
    let mutual_tls = lowering.switch(&environment.mutual_tls());
    let peer_setting = |key: &str| mutual_tls.clone().map(|it| Term::object([(key, Term::object([("enabled", it)]))]));
    let tracing = lowering.attribute(Owner::Single(ResourceKind::Insights), insights::CONNECTION_STRING);
    let tracing = tracing.filter(|_| environment.dapr_tracing().is_on());
    // Without a mode, some subscriptions make an Express environment, which refuses jobs and much else.
    let mode = if environment.consumption_only().is_on() { "ConsumptionOnly" } else { "WorkloadProfiles" };
    let mode = Term::text(mode).at(&environment.consumption_only().path);
    let properties = Term::sparse([
        ("environmentMode", lowering.plan.resources[id].provider.sends_arm_body().then_some(mode)),
        ("appLogsConfiguration", logs(lowering)),
        ("vnetConfiguration", network),
        ("zoneRedundant", zone_redundant),
        ("publicNetworkAccess", lowering.value(&environment.public_network_access())),
        ("infrastructureResourceGroup", lowering.value(&environment.infrastructure_resource_group())),
        // azurerm has one switch for both.
        ("peerAuthentication", peer_setting("mtls")),
        ("peerTrafficConfiguration", peer_setting("encryption")),
        ("daprAIConnectionString", tracing.map(|it| it.at(&environment.dapr_tracing().path))),
        ("workloadProfiles", profiles(lowering)),
    ]);
    lowering.set_properties(id, properties);
}

fn logs(lowering: &mut Lowering) -> Option<Term> {
    let logs = lowering.project.environment().logs();
    let destination = Term::text(logs.get().filter(|it| it != "none")?).at(&logs.path);
    let mut configuration = Term::object([("destination", destination)]);
    if logs.is("log-analytics") {
        let mut read = |attribute| lowering.attribute(Owner::Single(ResourceKind::Workspace), attribute);
        *configuration.entry("logAnalyticsConfiguration") =
            Term::sparse([("customerId", read(workspace::CUSTOMER_ID)), ("sharedKey", read(workspace::SHARED_KEY))]);
    }
    Some(configuration)
}

/// Without any profile, Azure may make a Consumption-only environment, so Consumption is always named.
fn profiles(lowering: &mut Lowering) -> Option<Term> {
    let environment = lowering.project.environment();
    if environment.consumption_only().is_on() {
        return None;
    }
    let declared = environment.workload_profiles().items();
    let mut profiles = Vec::new();
    if !declared.iter().any(|profile| profile.kind().is(CONSUMPTION)) {
        profiles.push(Term::object([("name", CONSUMPTION.into()), ("workloadProfileType", CONSUMPTION.into())]));
    }
    for profile in declared {
        let Some(mut term) = lowering.value(&profile) else { continue };
        if profile.kind().get().is_some_and(|kind| is_serverless(&kind)) {
            term.take("minimumCount");
            term.take("maximumCount");
        } else if term.get("minimumCount").is_none() {
            *term.entry("minimumCount") = Term::number(0);
        }
        profiles.push(term);
    }
    Some(Term::list(profiles).at(&environment.workload_profiles().path))
}

/// An environment has profiles from its first day, or never. Leaving out a lone Consumption profile changes nothing.
fn changes_type(old_profiles: Option<&Term>, new_profiles: Option<&Term>) -> bool {
    match (old_profiles, new_profiles) {
        (None, Some(_)) => true,
        (Some(old), None) => old.items().len() > 1,
        (None, None) | (Some(_), Some(_)) => false,
    }
}

fn id_of_workspace(plan: &Plan, customer_id: &Term) -> Option<Term> {
    let Expr::Attribute(workspace, _) = customer_id.expr else { return None };
    Some(plan.attribute(workspace, Attribute::ID))
}

fn write_profiles(_: &Plan, environment: &Resource, block: &mut Block) {
    for profile in environment.properties().get("workloadProfiles").map_or(&[][..], Term::items) {
        block.blocks.push(azurerm_block("workload_profile", WorkloadProfile::KIND, profile));
    }
}
