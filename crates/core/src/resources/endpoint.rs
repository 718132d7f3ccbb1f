//! A private endpoint: an address in the project's network for a service, the registry or the vault.

use super::*;
use crate::plan::{Plan, Resource, Term};
use crate::render::Block;

pub const CONNECTIONS: &str = "properties.privateLinkServiceConnections";
/// Where the body holds the zone on azurerm, which has no resource for a zone group.
pub const ZONE: &str = "privateDnsZoneId";

pub static TYPE: ResourceType = ResourceType {
    symbol: "endpoint",
    azurerm_type: Some("azurerm_private_endpoint"),
    is_imported: false,
    settings: &[setting("properties.subnet.id", &["subnet_id"], SettingValue::Computed)],
    fixed: &[fixed_by_azure("properties.subnet"), fixed_by_azure(CONNECTIONS)],
    complete_azurerm: Some(write_blocks),
    ..ResourceType::new("private endpoint", "Microsoft.Network/privateEndpoints", network::API_VERSION)
};

pub(crate) fn connection(target: Term, group: &str) -> Term {
    let properties = Term::object([("privateLinkServiceId", target), ("groupIds", Term::list([group.into()]))]);
    Term::object([("name", group.into()), ("properties", properties)])
}

fn write_blocks(_: &Plan, endpoint: &Resource, block: &mut Block) {
    for connection in endpoint.body.get_at(CONNECTIONS).map_or(&[][..], Term::items) {
        let read = |path| connection.get_at(path).cloned();
        block.blocks.push(
            Block::new("private_service_connection", &[])
                .with("name", read("name"))
                .with("private_connection_resource_id", read("properties.privateLinkServiceId"))
                .with("subresource_names", read("properties.groupIds"))
                .with("is_manual_connection", Term::from(false)),
        );
    }
    if let Some(zone) = endpoint.body.get(ZONE) {
        let group = Block::new("private_dns_zone_group", &[]).with("name", Term::text(endpoint_zones::NAME));
        block.blocks.push(group.with("private_dns_zone_ids", Term::list([zone.clone()])));
    }
}
