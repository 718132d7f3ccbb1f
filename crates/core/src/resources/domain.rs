//! An app's custom domain. To ARM it is a setting of the app, and only azurerm makes a resource of it.

use super::*;
use crate::plan::{Plan, Resource, Term};
use crate::render::Block;

const BINDING: &str = "certificate_binding_type";
const CERTIFICATE: &str = "container_app_environment_certificate_id";

pub static TYPE: ResourceType = ResourceType {
    symbol: "domain",
    azurerm_type: Some("azurerm_container_app_custom_domain"),
    placement: Placement::Parent(child_of(ResourceKind::App, "container_app_id")),
    settings: &[
        setting("properties.bindingType", &[BINDING], SettingValue::Computed),
        setting("properties.certificateId", &[CERTIFICATE], SettingValue::Computed),
    ],
    fixed: &[FixedSetting {
        counts: Some(|_, new| new.is_some_and(has_own_certificate)),
        ..fixed_by_azurerm("properties")
    }],
    loss: Some("A certificate that was bound to it by hand must be bound again."),
    complete_azurerm: Some(leave_binding_alone),
    ..ResourceType::new("custom domain", "Microsoft.App/containerApps/customDomains", APP_API_VERSION)
};

fn has_own_certificate(properties: &Term) -> bool {
    properties.get("certificateId").is_some()
}

fn leave_binding_alone(_: &Plan, domain: &Resource, block: &mut Block) {
    if !has_own_certificate(domain.properties()) {
        block.remove(BINDING);
        block.ignore_changes(&[BINDING, CERTIFICATE], "The certificate is bound outside Terraform.");
    }
}
