//! A route of the environment. azurerm has no resource for it.

use super::attribute::attribute;
use super::*;

pub const HOST: Attribute = Attribute(&attribute("host", "properties.fqdn", ""));

const NAME: NameFormat = NameFormat { noun: "route", length: (3, 63), marks: "", ..NameFormat::STRICT };

pub static TYPE: ResourceType = ResourceType {
    is_imported: false,
    placement: Placement::Parent(child_of(ResourceKind::Environment, "")),
    naming: Some(Naming::BY_NAME.in_format(NAME)),
    internal_attributes: &[HOST],
    loss: Some("Its host name goes with it."),
    ..ResourceType::new("route", "Microsoft.App/managedEnvironments/httpRouteConfigs", APP_API_VERSION)
};
