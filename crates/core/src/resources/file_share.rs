//! An Azure Files share that the environment offers to its workloads' volumes.

use super::*;
use crate::schema::{Declared, Storage};

pub static TYPE: ResourceType = ResourceType {
    symbol: "storage",
    azurerm_type: Some("azurerm_container_app_environment_storage"),
    placement: Placement::Parent(child_of(ResourceKind::Environment, environment::ID_ARGUMENT)),
    properties: Some(Storage::KIND),
    fixed: &[
        fixed_by_azurerm("properties.azureFile.accountName"),
        fixed_by_azurerm("properties.azureFile.shareName"),
        fixed_by_azurerm("properties.azureFile.accessMode"),
        fixed_by_azurerm("properties.nfsAzureFile"),
    ],
    ..ResourceType::new("file share", "Microsoft.App/managedEnvironments/storages", APP_API_VERSION)
};
