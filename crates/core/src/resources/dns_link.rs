//! The link that makes a network ask a private DNS zone.

use super::*;

pub static TYPE: ResourceType = ResourceType {
    symbol: "zone link",
    azurerm_type: Some("azurerm_private_dns_zone_virtual_network_link"),
    needs_azurerm_4: true,
    is_imported: false,
    placement: Placement::Parent(Parent {
        has_own_location: true,
        ..named_child_of(ResourceKind::DnsZone, "private_dns_zone_name")
    }),
    settings: &[
        setting("properties.virtualNetwork.id", &["virtual_network_id"], SettingValue::Computed),
        setting("properties.registrationEnabled", &["registration_enabled"], SettingValue::Flag(false)),
    ],
    fixed: &[fixed_by_azure("properties.virtualNetwork")],
    ..ResourceType::new("network link", "Microsoft.Network/privateDnsZones/virtualNetworkLinks", dns_zone::API_VERSION)
};
