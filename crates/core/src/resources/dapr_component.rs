//! A Dapr component of the environment.

use super::*;
use crate::schema::{DaprComponent, Declared};

pub static TYPE: ResourceType = ResourceType {
    symbol: "component",
    azurerm_type: Some("azurerm_container_app_environment_dapr_component"),
    placement: Placement::Parent(child_of(ResourceKind::Environment, environment::ID_ARGUMENT)),
    properties: Some(DaprComponent::KIND),
    fixed: &[fixed_by_azurerm("properties.componentType")],
    ..ResourceType::new("Dapr component", "Microsoft.App/managedEnvironments/daprComponents", APP_API_VERSION)
};
