//! The virtual network that is created for a new environment.

use super::*;
use crate::schema::*;

/// Since 2023-11-01, a network that is sent without `subnets` keeps the subnets that it has.
pub(super) const API_VERSION: &str = "2025-05-01";

shape!(Network {
    subnet_id: Text = field(
        "subnetId",
        "Existing subnet",
        "The full id of a subnet. Left out, a network and subnet are created.",
    )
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
    endpoint_subnet_prefix: Text = field(
        "endpointSubnetPrefix",
        "Range for private endpoints",
        "A second subnet, which is created once something is private.",
    )
    .default("10.0.2.0/24")
    .inputs_only();
    endpoint_subnet_name: Text = field(
        "endpointSubnetName",
        "Subnet for private endpoints",
        "The name of that second subnet.",
    )
    .default("private-endpoints")
    .inputs_only()
    .advanced();
    tags: Map<Text> = field("tags", "Tags", "Added to the project's tags, on the new network.")
        .inputs_only().advanced();
    other_subnets: Map<OtherSubnet> = field(
        "otherSubnets",
        "Other subnets",
        "Further subnets of the new network, by their names.",
    )
    .advanced();
    endpoint_subnet_id: Text = field(
        "endpointSubnetId",
        "Existing subnet for private endpoints",
        "The full id of a subnet that is delegated to nothing.",
    )
    .inputs_only()
    .also_for_existing();
    private_dns_group_id: Text = field(
        "privateDnsGroupId",
        "Group of existing DNS zones",
        "The full id of the resource group in which a landing zone keeps its private DNS zones.",
    )
    .inputs_only()
    .also_for_existing();
    private_dns_zones: Map<Text> = field(
        "privateDnsZones",
        "Existing DNS zones",
        "The name of a zone, such as privatelink.redis.azure.net, and its full id. Other zones are created and linked.",
    )
    .inputs_only()
    .also_for_existing()
    .advanced();
});

shape!(OtherSubnet {
    address_prefix: Text = field("addressPrefix", "Range", "Its addresses, inside those of the network.")
        .required().inputs_only();
    delegation: Text = field("delegation", "Delegated to", "Such as Microsoft.DBforPostgreSQL/flexibleServers.")
        .inputs_only();
} in Form::Short("addressPrefix"));

pub static TYPE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_virtual_network"),
    section: Some(DefinitionSection::Single("network", is_created)),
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
    let is_wanted = network.is_set() || project.has_private_endpoints();
    is_wanted && !network.subnet_id().is_set() && !project.environment().base().is_existing()
}

impl<'a> At<'a, Project> {
    /// The `private` of each resource that is private in any stage, or may be.
    pub fn private_switches(&self) -> Vec<At<'a, Flag>> {
        let mut switches = vec![self.registry().private(), self.key_vault().private()];
        switches.extend(self.services().values().iter().map(|service| service.private()));
        switches.retain(|switch| switch.raw().is_some_and(|text| parse_flag(text) != Some(false)));
        switches
    }

    pub fn has_private_endpoints(&self) -> bool {
        !self.private_switches().is_empty()
    }
}
