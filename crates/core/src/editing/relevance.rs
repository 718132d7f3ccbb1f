//! Which fields a form puts forward. A field that has a value or a finding is always shown.

use crate::document::Path;
use crate::schema::{Place, Read, Text};

/// Whether an object's fields are shown even while it is left out, because its defaults apply.
pub fn is_always_shown(object: &Place) -> bool {
    const KEYS: [&str; 8] = [
        "resourceGroup",
        "environment",
        "scale",
        "resources",
        "manualTriggerConfig",
        "scheduleTriggerConfig",
        "eventTriggerConfig",
        "java",
    ];
    KEYS.contains(&object.field.key)
}

pub fn is_advanced(place: &Place) -> bool {
    match place.field.key {
        "stowplan" => true,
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
        ("Volume", "storageName" | "mountOptions") => {
            may_be("storageType", "AzureFile") || may_be("storageType", "NfsAzureFile")
        }
        ("Volume", "secrets") => may_be("storageType", "Secret"),
        ("Network", key) => key == "subnetId" || !is_set("subnetId"),
        ("JobConfiguration", "manualTriggerConfig") => may_be("triggerType", "Manual"),
        ("JobConfiguration", "scheduleTriggerConfig") => may_be("triggerType", "Schedule"),
        ("JobConfiguration", "eventTriggerConfig") => may_be("triggerType", "Event"),
        ("Project", _) => true,
        (_, "resourceGroup") => is_existing(),
        ("Environment" | "Workspace" | "ProjectRegistry", key) => {
            matches!(key, "name" | "existing" | "id" | "storages" | "daprComponents") || !is_existing()
        }
        _ => true,
    }
}
