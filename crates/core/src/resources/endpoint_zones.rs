//! What writes a private endpoint's address into its DNS zone. To azurerm it is a block of the endpoint.

use super::*;

pub const NAME: &str = "default";

pub static TYPE: ResourceType = ResourceType {
    symbol: "zone group",
    is_imported: false,
    placement: Placement::Parent(child_of(ResourceKind::Endpoint, "")),
    ..ResourceType::new(
        "DNS zone group",
        "Microsoft.Network/privateEndpoints/privateDnsZoneGroups",
        network::API_VERSION,
    )
};
