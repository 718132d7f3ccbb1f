//! Which fields a form puts forward. A field that has a value or a finding is always shown.

use crate::document::Path;
use crate::schema::{At, Place, Read, ServiceUse, Text};

/// Whether an object's fields are shown even while it is left out, because its defaults apply.
pub fn is_always_shown(object: &Place) -> bool {
    const KEYS: [&str; 9] = [
        "resourceGroup",
        "environment",
        "scale",
        "resources",
        "manualTriggerConfig",
        "scheduleTriggerConfig",
        "eventTriggerConfig",
        "java",
        "entra",
    ];
    KEYS.contains(&object.field.key)
}

pub fn is_advanced(place: &Place) -> bool {
    match place.field.key {
        "stowplan" => true,
        "enabled" if place.path.steps()[0].key() == Some("services") => true,
        "enabled" | "volumeMounts" => false,
        _ => place.field.is_advanced,
    }
}

/// Whether an empty field could mean anything, given those beside it.
pub fn applies(place: &Place) -> bool {
    let Some(object) = place.path.parent().and_then(|path| place.project().descend(path)) else { return true };
    let sibling = |key: &str| object.descend(&Path::root().key(key));
    let is_set = |key| sibling(key).is_some_and(|it| it.is_set());
    let may_be = |key, value: &str| {
        sibling(key).is_some_and(|it| it.cast::<Text>().read() == Read::Unknown || it.cast::<Text>().is(value))
    };
    let is_existing = || may_be("existing", "true") || is_set("id");
    match (object.kind.shape().map_or("", |shape| shape.name), place.field.key) {
        ("Secret", "value") => !is_set("keyVaultUrl"),
        ("Secret", "keyVaultUrl" | "identity") => !is_set("value"),
        ("Registry", "username" | "passwordSecretRef") => !is_set("identity"),
        ("Storage", "azureFile") => !is_set("nfsAzureFile"),
        ("Storage", "nfsAzureFile") => !is_set("azureFile"),
        (_, "service") if place.field.refers.is_some() => {
            place.field.is_required || place.project().services().is_set()
        }
        ("Volume", "share") => is_set("service"),
        ("Volume", "storageType") => !is_set("service"),
        ("Volume", "mountOptions") if is_set("service") => true,
        ("Volume", "storageName" | "mountOptions") => {
            may_be("storageType", "AzureFile") || may_be("storageType", "NfsAzureFile")
        }
        ("Volume", "secrets") => may_be("storageType", "Secret"),
        ("Network", "endpointSubnetPrefix") => {
            place.project().has_private_endpoints() && !is_set("subnetId") && !is_set("endpointSubnetId")
        }
        ("Network", _) if place.field.holds_for_existing => place.project().has_private_endpoints(),
        ("Network", key) => key == "subnetId" || !is_set("subnetId"),
        ("RouteRule", "prefix") => !is_set("path"),
        ("RouteRule", "path") => !is_set("prefix"),
        ("ServiceUse", _) => applies_to_use(&object.cast(), place.field.key),
        ("JobConfiguration", "manualTriggerConfig") => may_be("triggerType", "Manual"),
        ("JobConfiguration", "scheduleTriggerConfig") => may_be("triggerType", "Schedule"),
        ("JobConfiguration", "eventTriggerConfig") => may_be("triggerType", "Event"),
        ("Project", _) => true,
        (_, "resourceGroup") => is_existing(),
        (_, "username" | "password") if let Some(auth) = sibling("auth") => auth.cast::<Text>().is("password"),
        _ if sibling("id").is_some() => place.field.holds_for_existing || !is_existing(),
        _ => true,
    }
}

fn applies_to_use(usage: &At<ServiceUse>, key: &str) -> bool {
    let Some(workload) = usage.workload() else { return true };
    let Some((named, _)) = workload.service_uses().into_iter().find(|(_, own)| own.path == usage.path) else {
        return true;
    };
    let can_scale = workload.as_job().is_none_or(|job| job.configuration().trigger_type().is("Event"));
    match key {
        "scaleOn" => can_scale && !named.declared.scalers.is_empty(),
        "perReplica" => usage.scale_on().is_set(),
        "checkpoints" => named.declared.scalers.iter().any(|scaling| scaling.needs_checkpoints),
        "database" => named.service.names_in("databases").len() > 1,
        "only" => !named.service.has_password() && usage.levels(&named).iter().all(|level| !level.scopes.is_empty()),
        "containers" => workload.all_containers().len() > 1,
        _ => true,
    }
}
