//! The virtual network that is created for a new environment.

use super::*;
use crate::schema::*;

/// Since 2023-11-01, a network that is sent without `subnets` keeps the subnets that it has.
pub(super) const API_VERSION: &str = "2025-05-01";

shape!(Network {
    subnet_id: Text = field("subnetId", "Existing subnet", "The full id of a subnet. Left out, a network and subnet are created.")
        .inputs_only();
    name: Text = field("name", "Network name", "Left out, it is named after the project.").inputs_only();
    address_prefix: Text = field("addressPrefix", "Network range", "The addresses of the new network.")
        .default("10.0.0.0/16")
        .inputs_only();
    subnet_name: Text = field("subnetName", "Subnet name", "The environment takes the whole subnet.")
        .default("container-apps")
        .inputs_only();
    subnet_prefix: Text = field("subnetPrefix", "Subnet range", "At least /27. It cannot grow later.")
        .default("10.0.0.0/23")
        .inputs_only();
});

pub static TYPE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_virtual_network"),
    section: Some(Section::Single("network", is_created)),
    naming: Some(Naming::by_default(|stems| format!("vnet-{}{}", stems.project, stems.stage))),
    internal_attributes: &[Attribute::ID],
    settings: &[setting(
        "properties.addressSpace.addressPrefixes",
        &["address_space"],
        SettingValue::ListOfField("addressPrefix"),
    )],
    ..ResourceType::new("network", "Microsoft.Network/virtualNetworks", API_VERSION)
};

pub(super) fn is_created(project: &At<Project>) -> bool {
    let network = project.network();
    network.is_set() && !network.subnet_id().is_set() && !project.environment().base().is_existing()
}
