//! Further subnets, private endpoints, and the private DNS that they and an internal environment need.

use std::collections::HashMap;

use super::Lowering;
use crate::document::Path;
use crate::plan::{Anchor, Function, ResourceId, Term};
use crate::resources::{Attribute, Owner, PrivateLink, ResourceKind, endpoint, endpoint_zones, environment, subnet};

/// One endpoint that a `private` asks for.
struct Wanted {
    target: ResourceId,
    link: PrivateLink,
    when: Option<Term>,
    field: Path,
}

#[derive(Clone)]
struct Zone {
    id: Term,
    /// Its link to the network, if the project creates it.
    link: Option<ResourceId>,
}

impl Lowering<'_> {
    pub(super) fn lower_private_endpoints(&mut self) {
        let wanted = self.wanted_endpoints();
        let Some(first) = wanted.first() else { return };
        let Some(subnet) = self.endpoint_subnet(&first.field) else { return };
        let mut zones: HashMap<&str, Zone> = HashMap::new();
        for endpoint in &wanted {
            let name = endpoint.link.zone;
            if !zones.contains_key(name) {
                let is_alike =
                    wanted.iter().filter(|other| other.link.zone == name).all(|other| other.when == endpoint.when);
                let when = endpoint.when.clone().filter(|_| is_alike);
                zones.insert(name, self.zone(name, &subnet, when, &endpoint.field));
            }
            self.add_endpoint(endpoint, &subnet, &zones[name]);
        }
    }

    fn wanted_endpoints(&mut self) -> Vec<Wanted> {
        let mut wanted = Vec::new();
        for switch in self.project.private_switches() {
            let Some(owner) = switch.path.parent().and_then(Owner::at) else { continue };
            let (Some(target), Some(is_private)) = (self.id_of(owner), self.value(&switch)) else { continue };
            let resource = &self.plan.resources[target];
            let when = Term::all([resource.when.clone(), is_private.into_condition()]);
            for link in (resource.kind.declaration().private_links)(&self.project.place_of(owner)) {
                wanted.push(Wanted { target, link, when: when.clone(), field: switch.path.clone() });
            }
        }
        wanted
    }

    /// The id of the subnet for endpoints. Without a network of the project's own, the definition must name one.
    fn endpoint_subnet(&mut self, field: &Path) -> Option<Term> {
        let settings = self.project.network();
        if settings.endpoint_subnet_id().is_set() {
            return self.value(&settings.endpoint_subnet_id());
        }
        let network = self.id_of(Owner::Single(ResourceKind::Network))?;
        let id = self.add(ResourceKind::Subnet, "endpoints subnet", "endpoints", Some(field));
        self.resource(id).name = self.value_or_default(&settings.endpoint_subnet_name());
        self.resource(id).anchor = Some(Anchor::Resource(network));
        let range = self.value_or_default(&settings.endpoint_subnet_prefix());
        self.set_properties(id, Term::object([("addressPrefix", range)]));
        self.wait_for_earlier_subnet(id);
        Some(self.plan.attribute(id, Attribute::ID))
    }

    /// A network takes one change at a time. azurerm waits by itself.
    fn wait_for_earlier_subnet(&mut self, id: ResourceId) {
        if self.plan.resources[id].provider.sends_arm_body() {
            let earlier = self.plan.resources[..id].iter().rposition(|it| it.kind == ResourceKind::Subnet);
            self.resource(id).depends_on.extend(earlier);
        }
    }

    pub(super) fn lower_other_subnets(&mut self) {
        let Some(network) = self.id_of(Owner::Single(ResourceKind::Network)) else { return };
        for other in self.project.network().other_subnets().values() {
            let Some(range) = self.value(&other.address_prefix()) else { continue };
            let label = format!("other {}", other.key());
            let id = self.add(ResourceKind::Subnet, &format!("{label} subnet"), &label, Some(&other.path));
            self.resource(id).name = Term::text(other.key());
            self.resource(id).anchor = Some(Anchor::Resource(network));
            let delegations = self.value(&other.delegation()).map(|service| subnet::delegations("service", service));
            self.set_properties(id, Term::sparse([("addressPrefix", Some(range)), ("delegations", delegations)]));
            self.wait_for_earlier_subnet(id);
        }
    }

    fn zone(&mut self, name: &str, endpoint_subnet: &Term, when: Option<Term>, field: &Path) -> Zone {
        let settings = self.project.network();
        if let Some(id) = self.value(&settings.private_dns_zones().get(name)) {
            return Zone { id, link: None };
        }
        if let Some(group) = self.value(&settings.private_dns_group_id()) {
            let path = Term::text(format!("/providers/{}/{name}", ResourceKind::DnsZone.arm_type()));
            return Zone { id: Term::join([group, path]).at(&settings.private_dns_group_id().path), link: None };
        }
        let label = name.split('.').nth(1).unwrap_or(name);
        let (zone, link) = self.add_linked_zone(name.into(), label, endpoint_subnet, when, field);
        Zone { id: self.plan.attribute(zone, Attribute::ID), link: Some(link) }
    }

    /// The zone in which callers in the network find the apps of an internal environment.
    pub(super) fn lower_environment_zone(&mut self) {
        let switch = self.project.environment().dns_zone();
        let Some(is_on) = self.switch(&switch) else { return };
        let Some(environment) = self.id_of(Owner::Single(ResourceKind::Environment)) else { return };
        let network = self.plan.resources[environment].body.get_at("properties.vnetConfiguration");
        let Some(subnet) = network.and_then(|network| network.get("infrastructureSubnetId")) else { return };
        let when = is_on.into_condition();
        let (name, subnet) = (self.plan.attribute(environment, environment::DEFAULT_DOMAIN), subnet.clone());
        let (zone, _) = self.add_linked_zone(name, "apps", &subnet, when.clone(), &switch.path);
        let record = self.add(ResourceKind::DnsRecord, "apps record", "apps", Some(&switch.path));
        self.resource(record).name = "*".into();
        self.resource(record).anchor = Some(Anchor::Resource(zone));
        self.resource(record).when = when;
        let address = Term::object([("ipv4Address", self.plan.attribute(environment, environment::STATIC_IP))]);
        self.set_properties(record, Term::object([("ttl", Term::number(300)), ("aRecords", Term::list([address]))]));
    }

    /// A zone, and its link to the workloads' network.
    fn add_linked_zone(
        &mut self,
        name: Term,
        label: &str,
        subnet: &Term,
        when: Option<Term>,
        field: &Path,
    ) -> (ResourceId, ResourceId) {
        let zone = self.add(ResourceKind::DnsZone, &format!("{label} zone"), label, Some(field));
        self.resource(zone).name = name;
        self.resource(zone).location = Some("global".into());
        self.resource(zone).tags = self.tags(None, None);
        self.resource(zone).when.clone_from(&when);

        let link = self.add(ResourceKind::DnsLink, &format!("{label} zone link"), label, Some(field));
        self.resource(link).name = "container-apps".into();
        self.resource(link).anchor = Some(Anchor::Resource(zone));
        self.resource(link).when = when;
        let network = self.network_of_workloads(subnet);
        let properties = [("virtualNetwork", Term::object([("id", network)])), ("registrationEnabled", false.into())];
        self.set_properties(link, Term::object(properties));
        (zone, link)
    }

    /// That of an existing environment is taken to hold the endpoints too.
    fn network_of_workloads(&mut self, endpoint_subnet: &Term) -> Term {
        if let Some(created) = self.id_of(Owner::Single(ResourceKind::Network)) {
            return self.plan.attribute(created, Attribute::ID);
        }
        let subnet = self.value(&self.project.network().subnet_id()).unwrap_or_else(|| endpoint_subnet.clone());
        let network = match &subnet.split("/subnets/")[..] {
            [network, _] => network.clone(),
            _ => Term::function(Function::Piece(0), [subnet.clone(), "/subnets/".into()]),
        };
        Term { field: subnet.field, ..network }
    }

    fn add_endpoint(&mut self, wanted: &Wanted, subnet: &Term, zone: &Zone) {
        let target = self.plan.resources[wanted.target].clone();
        let group = wanted.link.group.to_lowercase();
        let owner = if target.service.is_some() { self.stems[wanted.target].in_kind.as_str() } else { "main" };
        let label = format!("{owner} {group}");
        let id = self.add(ResourceKind::Endpoint, &format!("{label} endpoint"), &label, Some(&wanted.field));
        self.resource(id).name = Term::join(["pe-".into(), target.name, Term::text(format!("-{group}"))]);
        self.resource(id).tags = self.tags(None, None);
        self.resource(id).when.clone_from(&wanted.when);
        self.resource(id).service = target.service;
        let connection = endpoint::connection(self.plan.attribute(wanted.target, Attribute::ID), wanted.link.group);
        *self.resource(id).body.entry_at("properties.subnet.id") = subnet.clone();
        *self.resource(id).body.entry_at(endpoint::CONNECTIONS) = Term::list([connection]);
        self.take_turn(id);

        let mut awaited = vec![id];
        if self.plan.resources[id].provider.sends_arm_body() {
            let zones =
                self.add(ResourceKind::EndpointZones, &format!("{label} zone group"), &label, Some(&wanted.field));
            self.resource(zones).name = endpoint_zones::NAME.into();
            self.resource(zones).anchor = Some(Anchor::Resource(id));
            self.resource(zones).when.clone_from(&wanted.when);
            self.resource(zones).service = target.service;
            let settings = Term::object([("privateDnsZoneId", zone.id.clone())]);
            let entry = Term::object([("name", wanted.link.zone.into()), ("properties", settings)]);
            self.set_properties(zones, Term::object([("privateDnsZoneConfigs", Term::list([entry]))]));
            awaited.push(zones);
        } else {
            *self.resource(id).body.entry(endpoint::ZONE) = zone.id.clone();
        }
        awaited.extend(zone.link);
        self.awaited.entry(wanted.target).or_default().extend(awaited);
    }
}
