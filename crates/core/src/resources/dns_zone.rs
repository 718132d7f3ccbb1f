//! A private DNS zone, in which a service's public host name leads to its private endpoint.

use super::*;

pub(super) const API_VERSION: &str = "2020-06-01";

pub static TYPE: ResourceType = ResourceType {
    symbol: "zone",
    azurerm_type: Some("azurerm_private_dns_zone"),
    is_imported: false,
    complete_azurerm: Some(|_, _, block| drop(block.remove("location"))),
    ..ResourceType::new("private DNS zone", "Microsoft.Network/privateDnsZones", API_VERSION)
};
