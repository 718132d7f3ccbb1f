//! A management lock on a workload.

use super::*;
use crate::schema::{Declared, Lock};

pub static TYPE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_management_lock"),
    placement: Placement::Scope,
    properties: Some(Lock::KIND),
    fixed: &[fixed_by_azurerm("properties")],
    ..ResourceType::new("lock", "Microsoft.Authorization/locks", "2020-05-01")
};
