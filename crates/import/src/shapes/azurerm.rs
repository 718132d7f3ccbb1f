//! Whole resources of azurerm, and calls of the modules that wrap them.

use stowplan_core::resources::{Attribute, Parent, Placement, ResourceKind, environment};
use stowplan_core::rules::sources::{LOGS_WORKSPACE, SWITCH_WITHOUT_SUBNET, TRIGGER_BLOCKS};
use stowplan_core::schema::{self, Declared};

use super::EXTRAS;
use super::blocks::{Mapper, each, identity, single};
use super::meta_arguments::{extras, ignores};
use crate::evaluate::Dialect;
use crate::value::Val;

const ENVIRONMENT_ID: &str = environment::ID_ARGUMENT;

/// The id of what the resource hangs from, and its body in ARM's shape.
pub fn body(mapper: &mut Mapper, kind: ResourceKind, source: &Val, is_existing: bool) -> (Val, Val) {
    let declaration = kind.declaration();
    let anchor = match declaration.placement {
        Placement::Parent(Parent { azurerm: (argument, Attribute::ID), .. }) => source.read(argument),
        Placement::Scope => source.read("scope"),
        Placement::Parent(_) | Placement::Group | Placement::Subscription | Placement::State => Val::default(),
    };
    let mut body = Val::object([("location", source.read("location")), ("tags", source.read("tags"))]);
    if is_existing {
        return (anchor, body.at(&source.origin));
    }
    for setting in declaration.settings.iter().filter(|setting| setting.is_imported()) {
        let value = setting.azurerm.iter().fold(Val::default(), |value, name| value.or(source.read(name)));
        body = body.with_at(setting.arm, value);
    }
    body = with_oddities(mapper, kind, source, body.at(&source.origin));
    (anchor, body.with("properties", body.read("properties").at(&source.origin)))
}

/// Adds what azurerm shapes in a way that a type's settings do not say.
fn with_oddities(mapper: &mut Mapper, kind: ResourceKind, source: &Val, body: Val) -> Val {
    let read = |key: &str| source.read(key);
    let own = ["name", ENVIRONMENT_ID, "timeouts", "lifecycle"];
    let properties = match kind {
        ResourceKind::App | ResourceKind::Job => return workload(mapper, kind, source, body),
        ResourceKind::Environment => return with_logs_and_profiles(mapper, source, &body),
        ResourceKind::Subnet => {
            let properties = subnet(source);
            return body.with("networkName", read("virtual_network_name")).with("properties", properties);
        }
        ResourceKind::Storage => {
            let (key, shape) = if read("nfs_server_url").is_null() {
                ("azureFile", schema::SmbShare::KIND)
            } else {
                ("nfsAzureFile", schema::NfsShare::KIND)
            };
            Val::object([(key, mapper.object(shape, source, &own))])
        }
        ResourceKind::DaprComponent => mapper.object(schema::DaprComponent::KIND, source, &own),
        ResourceKind::Role => role_assignment(source),
        ResourceKind::Lock => Val::object([("level", read("lock_level")), ("notes", read("notes"))]),
        _ => return body,
    };
    body.with("properties", properties)
}

fn subnet(source: &Val) -> Val {
    let delegation = |block: Val| {
        let service = single(&block.read("service_delegation")).read("name");
        if block.is_rest() { block } else { Val::object([("properties", Val::object([("serviceName", service)]))]) }
    };
    // Something else sets a delegation whose changes are ignored.
    let blocks =
        if ignores(source, "delegation") { Val::opaque("the delegation", "") } else { source.read("delegation") };
    Val::object([
        ("addressPrefix", single(&source.read("address_prefixes"))),
        ("delegations", Val::list(each(&blocks).into_iter().map(delegation))),
    ])
}

fn workload(mapper: &mut Mapper, kind: ResourceKind, source: &Val, body: Val) -> Val {
    const HANDLED: [&str; 16] = [
        "name",
        "resource_group_name",
        "resource_group_id",
        "location",
        "tags",
        "identity",
        "managed_identities",
        ENVIRONMENT_ID,
        "container_app_environment_resource_id",
        "timeouts",
        "lifecycle",
        "lock",
        "role_assignment",
        "role_assignments",
        "container_type",
        "enable_telemetry",
    ];
    let read = |key: &str| source.read(key);
    let is_app = kind == ResourceKind::App;
    let shape = if is_app { schema::App::KIND } else { schema::Job::KIND };
    let is_verified_job = !is_app && mapper.dialect == Dialect::VerifiedTerraform;
    let source = &if is_verified_job { with_verified_job_defaults(source) } else { source.clone() };
    let mut handled = HANDLED.to_vec();
    if !is_app {
        // A module that makes apps and jobs takes it for both, and a job has no use for it.
        handled.push("revision_mode");
    }
    let mut properties = mapper.object(shape, source, &handled);
    if !is_app {
        let configuration = properties.read("configuration");
        let triggers =
            [("Manual", "manualTriggerConfig"), ("Schedule", "scheduleTriggerConfig"), ("Event", "eventTriggerConfig")];
        let given: Vec<_> = triggers.iter().filter(|(_, key)| !configuration.read(key).is_null()).collect();
        let certain: Vec<_> = given.iter().filter(|(_, key)| !configuration.read(key).is_rest()).collect();
        if given.is_empty() || certain.len() > 1 {
            mapper.findings.push(
                TRIGGER_BLOCKS.finding(
                    source.origin.as_ref(),
                    "A job needs exactly one trigger block: manual, schedule or event.",
                ),
            );
        }
        let (trigger, own) = certain.first().copied().or(given.first()).copied().unwrap_or(&triggers[0]);
        let others = triggers
            .iter()
            .filter(|(_, key)| key != own)
            .fold(configuration, |it, (_, key)| it.with(key, Val::default()));
        properties = properties.with("configuration", others.with("triggerType", (*trigger).into()));
    }
    let lock = read("lock");
    let lock = if lock.is_map() {
        Val::object([("level", lock.read("kind")), ("name", lock.read("name"))]).at(&lock.origin)
    } else {
        Val::default()
    };
    let assignments =
        each(&read("role_assignment").or(read("role_assignments"))).into_iter().filter(|it| !it.is_rest());
    let extras = extras(source)
        .with("lock", lock)
        .with("roleAssignments", Val::list(assignments.map(|it| role_assignment(&it))));
    body.with("identity", identity(&read("identity").or(read("managed_identities"))))
        .with("kind", properties.read("kind"))
        .with(
            "location",
            if is_app && mapper.dialect == Dialect::CloudAstro { Val::default() } else { read("location") },
        )
        .with(
            "properties",
            properties
                .with("kind", Val::default())
                .with("environmentId", read(ENVIRONMENT_ID).or(read("container_app_environment_resource_id"))),
        )
        .with(EXTRAS, extras)
}

fn with_verified_job_defaults(call: &Val) -> Val {
    let once = Val::object([("parallelism", 1.0.into()), ("replica_completion_count", 1.0.into())]);
    [("replica_timeout_in_seconds", 300.0.into()), ("trigger_config", Val::object([("manual_trigger_config", once)]))]
        .into_iter()
        .fold(call.clone(), |call, (key, default)| call.with(key, call.read(key).or(default)))
}

fn role_assignment(source: &Val) -> Val {
    let read = |key: &str| source.read(key);
    let skips_check = read("skip_service_principal_aad_check").flag() == Some(true);
    Val::object([
        (
            "roleDefinitionId",
            read("role_definition_name").or(read("role_definition_id")).or(read("role_definition_id_or_name")),
        ),
        ("principalId", read("principal_id")),
        (
            "principalType",
            read("principal_type").or(if skips_check { "ServicePrincipal".into() } else { Val::default() }),
        ),
        ("description", read("description")),
        ("condition", read("condition")),
        ("conditionVersion", read("condition_version")),
        ("delegatedManagedIdentityResourceId", read("delegated_managed_identity_resource_id")),
    ])
    .at(&source.origin)
}

fn with_logs_and_profiles(mapper: &mut Mapper, source: &Val, body: &Val) -> Val {
    let read = |key: &str| source.read(key);
    let workspace = read("log_analytics_workspace_id");
    let destination =
        read("logs_destination").or(if workspace.is_null() { Val::default() } else { "log-analytics".into() });
    for key in ["internal_load_balancer_enabled", "zone_redundancy_enabled"] {
        if read(key).flag() == Some(false) && source.get("infrastructure_subnet_id").is_none() {
            let message = format!("azurerm refuses `{key}` without `infrastructure_subnet_id`, even when it is false.");
            mapper.findings.push(SWITCH_WITHOUT_SUBNET.finding(read(key).origin.as_ref(), message));
        }
    }
    if destination.text().is_some_and(|it| !it.is_empty() && (&*it == "log-analytics") == workspace.is_null()) {
        let message = "azurerm takes a workspace with `logs_destination = \"log-analytics\"`, and with no other.";
        mapper.findings.push(LOGS_WORKSPACE.finding(destination.origin.as_ref(), message));
    }
    let profiles = each(&read("workload_profile"))
        .iter()
        .map(|it| mapper.object(schema::WorkloadProfile::KIND, it, &[]))
        .collect::<Vec<_>>();
    let properties = body
        .read("properties")
        .with("appLogsConfiguration", Val::object([("destination", destination), ("workspaceId", workspace)]))
        .with("workloadProfiles", Val::list(profiles).at(&read("workload_profile").origin));
    body.with("identity", read("identity")).with("properties", properties)
}
