//! A subnet of a network that is created. The environment takes all of one, and private endpoints get another.

use super::*;
use crate::lower::Lowering;
use crate::plan::{Plan, Resource, ResourceId, Term};
use crate::render::Block;

pub static TYPE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_subnet"),
    placement: Placement::Parent(named_child_of(ResourceKind::Network, "virtual_network_name")),
    section: Some(DefinitionSection::Single("network", network::is_created)),
    naming: Some(Naming { field: "subnetName", ..Naming::BY_NAME }),
    internal_attributes: &[Attribute::ID],
    settings: &[setting("properties.addressPrefix", &["address_prefixes"], SettingValue::Field("subnetPrefix"))
        .converted(|_, prefix| Some(Term::list([prefix.clone()])))],
    complete: Some(delegate),
    complete_azurerm: Some(write_delegations),
    ..ResourceType::new("subnet", "Microsoft.Network/virtualNetworks/subnets", network::API_VERSION)
};

fn delegate(lowering: &mut Lowering, id: ResourceId) {
    if lowering.project.environment().consumption_only().is_on() {
        return;
    }
    let delegations = delegations("container-apps", ENVIRONMENTS.into());
    *lowering.resource(id).body.entry_at("properties.delegations") = delegations;
}

pub const ENVIRONMENTS: &str = "Microsoft.App/environments";

pub(crate) fn delegations(name: &str, service: Term) -> Term {
    let properties = Term::object([("serviceName", service)]);
    Term::list([Term::object([("name", name.into()), ("properties", properties)])])
}

fn write_delegations(_: &Plan, subnet: &Resource, block: &mut Block) {
    for delegation in subnet.properties().get("delegations").map_or(&[][..], Term::items) {
        let service = Block::new("service_delegation", &[])
            .with("name", delegation.get_at("properties.serviceName").cloned())
            // Azure adds this action, and the provider would show it as a change.
            .with("actions", Term::list(["Microsoft.Network/virtualNetworks/subnets/join/action".into()]));
        let name = delegation.get("name").cloned();
        block.blocks.push(Block::new("delegation", &[]).with("name", name).with_block(service));
    }
}
