//! The record that leads every host name of an internal environment to its address.

use super::*;
use crate::plan::Term;

pub static TYPE: ResourceType = ResourceType {
    symbol: "record",
    azurerm_type: Some("azurerm_private_dns_a_record"),
    needs_azurerm_4: true,
    is_imported: false,
    placement: Placement::Parent(named_child_of(ResourceKind::DnsZone, "zone_name")),
    settings: &[
        setting("properties.ttl", &["ttl"], SettingValue::Computed),
        setting("properties.aRecords", &["records"], SettingValue::Computed).converted(|_, records| {
            let addresses = records.items().iter().filter_map(|record| record.get("ipv4Address").cloned());
            Some(Term::list(addresses.collect::<Vec<_>>()))
        }),
    ],
    ..ResourceType::new("DNS record", "Microsoft.Network/privateDnsZones/A", dns_zone::API_VERSION)
};
