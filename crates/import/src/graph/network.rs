//! Subnets, which a network may hold itself or have as its children, and what a private endpoint leads to.

use stowplan_core::resources::ResourceKind;

use super::{AnyResource, SourceGraph};
use crate::evaluate::is_same;
use crate::shapes::single;
use crate::value::Val;

#[derive(Clone)]
pub struct Subnet {
    pub name: Val,
    pub prefix: Val,
    pub delegation: Val,
}

impl Subnet {
    /// `body` is in the words of ARM or of azurerm.
    fn new(name: Val, body: &Val) -> Self {
        let first = |paths: &[&str]| single(&super::any::read(body, paths));
        Self {
            name,
            prefix: first(&[
                "properties.addressPrefix",
                "properties.addressPrefixes",
                "address_prefixes",
                "address_prefix",
            ]),
            delegation: first(&["properties.delegations.properties.serviceName", "delegation.service_delegation.name"]),
        }
    }
}

impl AnyResource {
    /// The subnets that stand in a network's own body.
    pub fn inline_subnets(&self) -> Vec<Val> {
        self.read(&["properties.subnets", "subnet"]).items().iter().filter(|item| !item.is_rest()).cloned().collect()
    }
}

impl SourceGraph<'_, '_> {
    pub fn subnets_of(&mut self, network: usize) -> Vec<Subnet> {
        let inline = self.any(network).inline_subnets();
        let mut subnets: Vec<_> = inline.iter().map(|body| Subnet::new(body.read("name"), body)).collect();
        for child in self.children_of(network).iter().filter(|child| child.is(ResourceKind::Subnet.arm_type())) {
            subnets.push(Subnet::new(child.name.clone(), &child.body));
        }
        subnets
    }

    /// The network, and the subnet of it that the files create under this id.
    pub fn subnet_with_id(&mut self, id: &Val) -> Option<(usize, Subnet)> {
        if let Some(read) = id.as_opaque().filter(|opaque| opaque.is_attribute).and_then(|it| it.reads.first().cloned())
            && let Some(rest) = read.attribute.strip_prefix("properties.subnets[")
        {
            let network = self.canonical(read.resource);
            let position: usize = rest.strip_suffix("].id")?.parse().ok()?;
            return Some((network, self.subnets_of(network).get(position)?.clone()));
        }
        let (network, name) = match self.locate(id) {
            Some((subnet, rest)) if rest.is_empty() => {
                let subnet = self.any(subnet);
                (subnet.parent?, subnet.name.clone())
            }
            _ => {
                let (network, name) = id.split_at_last("/subnets/")?;
                (self.locate(&network)?.0, name)
            }
        };
        Some((network, self.subnets_of(network).into_iter().find(|subnet| is_same(&subnet.name, &name))?))
    }

    pub fn target_of(&mut self, endpoint: &AnyResource) -> Option<usize> {
        let id = endpoint.read(&[
            "properties.privateLinkServiceConnections.properties.privateLinkServiceId",
            "private_service_connection.private_connection_resource_id",
        ]);
        Some(self.locate(&id)?.0)
    }
}
