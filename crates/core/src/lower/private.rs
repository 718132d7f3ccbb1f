//! Further subnets, private endpoints, and the private DNS that they and an internal environment need.

use std::collections::HashMap;

use super::{Lowering, services};
use crate::document::Path;
use crate::plan::{Anchor, Function, Plan, ResourceId, Term};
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

pub(super) fn lower_endpoints(lowering: &mut Lowering) {
    let wanted = wanted_endpoints(lowering);
    let Some(first) = wanted.first() else { return };
    let Some(subnet) = endpoint_subnet(lowering, &first.field) else { return };
    let mut zones: HashMap<&str, Zone> = HashMap::new();
    for endpoint in &wanted {
        let name = endpoint.link.zone;
        if !zones.contains_key(name) {
            let is_alike =
                wanted.iter().filter(|other| other.link.zone == name).all(|other| other.when == endpoint.when);
            let when = endpoint.when.clone().filter(|_| is_alike);
            zones.insert(name, zone(lowering, name, &subnet, when, &endpoint.field));
        }
        add_endpoint(lowering, endpoint, &subnet, &zones[name]);
    }
}

fn wanted_endpoints(lowering: &mut Lowering) -> Vec<Wanted> {
    let mut wanted = Vec::new();
    for switch in lowering.project.private_switches() {
        let Some(owner) = switch.path.parent().and_then(Owner::at) else { continue };
        let (Some(target), Some(is_private)) = (lowering.id_of(owner), lowering.value(&switch)) else { continue };
        let resource = &lowering.plan.resources[target];
        let when = Term::all([resource.when.clone(), is_private.into_condition()]);
        for link in (resource.kind.declaration().private_links)(&lowering.project.place_of(owner)) {
            wanted.push(Wanted { target, link, when: when.clone(), field: switch.path.clone() });
        }
    }
    wanted
}

/// The id of the subnet for endpoints. Without a network of the project's own, the definition must name one.
fn endpoint_subnet(lowering: &mut Lowering, field: &Path) -> Option<Term> {
    let settings = lowering.project.network();
    if settings.endpoint_subnet_id().is_set() {
        return lowering.value(&settings.endpoint_subnet_id());
    }
    let network = lowering.id_of(Owner::Single(ResourceKind::Network))?;
    let id = lowering.add(ResourceKind::Subnet, "endpoints subnet", "endpoints", Some(field));
    lowering.resource(id).name = lowering.value_or_default(&settings.endpoint_subnet_name());
    lowering.resource(id).anchor = Some(Anchor::Resource(network));
    let range = lowering.value_or_default(&settings.endpoint_subnet_prefix());
    lowering.set_properties(id, Term::object([("addressPrefix", range)]));
    wait_for_earlier_subnet(&mut lowering.plan, id);
    Some(lowering.plan.attribute(id, Attribute::ID))
}

/// A network takes one change at a time. azurerm waits by itself.
fn wait_for_earlier_subnet(plan: &mut Plan, id: ResourceId) {
    if plan.resources[id].provider.sends_arm_body() {
        let earlier = plan.resources[..id].iter().rposition(|it| it.kind == ResourceKind::Subnet);
        plan.resources[id].depends_on.extend(earlier);
    }
}

pub(super) fn lower_other_subnets(lowering: &mut Lowering) {
    let Some(network) = lowering.id_of(Owner::Single(ResourceKind::Network)) else { return };
    for other in lowering.project.network().other_subnets().values() {
        let Some(range) = lowering.value(&other.address_prefix()) else { continue };
        let label = format!("other {}", other.key());
        let id = lowering.add(ResourceKind::Subnet, &format!("{label} subnet"), &label, Some(&other.path));
        lowering.resource(id).name = Term::text(other.key());
        lowering.resource(id).anchor = Some(Anchor::Resource(network));
        let delegations = lowering.value(&other.delegation()).map(|service| subnet::delegations("service", service));
        lowering.set_properties(id, Term::sparse([("addressPrefix", Some(range)), ("delegations", delegations)]));
        wait_for_earlier_subnet(&mut lowering.plan, id);
    }
}

fn zone(lowering: &mut Lowering, name: &str, endpoint_subnet: &Term, when: Option<Term>, field: &Path) -> Zone {
    let settings = lowering.project.network();
    if let Some(id) = lowering.value(&settings.private_dns_zones().get(name)) {
        return Zone { id, link: None };
    }
    if let Some(group) = lowering.value(&settings.private_dns_group_id()) {
        let path = Term::text(format!("/providers/{}/{name}", ResourceKind::DnsZone.arm_type()));
        return Zone { id: Term::join([group, path]).at(&settings.private_dns_group_id().path), link: None };
    }
    let label = name.split('.').nth(1).unwrap_or(name);
    let (zone, link) = add_linked_zone(lowering, name.into(), label, endpoint_subnet, when, field);
    Zone { id: lowering.plan.attribute(zone, Attribute::ID), link: Some(link) }
}

/// The zone in which callers in the network find the apps of an internal environment.
pub(super) fn lower_environment_zone(lowering: &mut Lowering) {
    let switch = lowering.project.environment().dns_zone();
    let Some(is_on) = lowering.switch(&switch) else { return };
    let Some(environment) = lowering.id_of(Owner::Single(ResourceKind::Environment)) else { return };
    let network = lowering.plan.resources[environment].body.get_at("properties.vnetConfiguration");
    let Some(subnet) = network.and_then(|network| network.get("infrastructureSubnetId")) else { return };
    let when = is_on.into_condition();
    let (name, subnet) = (lowering.plan.attribute(environment, environment::DEFAULT_DOMAIN), subnet.clone());
    let (zone, _) = add_linked_zone(lowering, name, "apps", &subnet, when.clone(), &switch.path);
    let record = lowering.add(ResourceKind::DnsRecord, "apps record", "apps", Some(&switch.path));
    lowering.resource(record).name = "*".into();
    lowering.resource(record).anchor = Some(Anchor::Resource(zone));
    lowering.resource(record).when = when;
    let address = Term::object([("ipv4Address", lowering.plan.attribute(environment, environment::STATIC_IP))]);
    lowering.set_properties(record, Term::object([("ttl", Term::number(300)), ("aRecords", Term::list([address]))]));
}

/// A zone, and its link to the workloads' network.
fn add_linked_zone(
    lowering: &mut Lowering,
    name: Term,
    label: &str,
    subnet: &Term,
    when: Option<Term>,
    field: &Path,
) -> (ResourceId, ResourceId) {
    let zone = lowering.add(ResourceKind::DnsZone, &format!("{label} zone"), label, Some(field));
    lowering.resource(zone).name = name;
    lowering.resource(zone).location = Some("global".into());
    lowering.resource(zone).tags = lowering.tags(None, None);
    lowering.resource(zone).when.clone_from(&when);

    let link = lowering.add(ResourceKind::DnsLink, &format!("{label} zone link"), label, Some(field));
    lowering.resource(link).name = "container-apps".into();
    lowering.resource(link).anchor = Some(Anchor::Resource(zone));
    lowering.resource(link).when = when;
    let network = network_of_workloads(lowering, subnet);
    let properties = [("virtualNetwork", Term::object([("id", network)])), ("registrationEnabled", false.into())];
    lowering.set_properties(link, Term::object(properties));
    (zone, link)
}

/// That of an existing environment is taken to hold the endpoints too.
fn network_of_workloads(lowering: &mut Lowering, endpoint_subnet: &Term) -> Term {
    if let Some(created) = lowering.id_of(Owner::Single(ResourceKind::Network)) {
        return lowering.plan.attribute(created, Attribute::ID);
    }
    let subnet = lowering.value(&lowering.project.network().subnet_id()).unwrap_or_else(|| endpoint_subnet.clone());
    let network = match &subnet.split("/subnets/")[..] {
        [network, _] => network.clone(),
        _ => Term::function(Function::Piece(0), [subnet.clone(), "/subnets/".into()]),
    };
    Term { field: subnet.field, ..network }
}

fn add_endpoint(lowering: &mut Lowering, wanted: &Wanted, subnet: &Term, zone: &Zone) {
    let target = lowering.plan.resources[wanted.target].clone();
    let group = wanted.link.group.to_lowercase();
    let owner = if target.service.is_some() { lowering.stems[wanted.target].in_kind.as_str() } else { "main" };
    let label = format!("{owner} {group}");
    let id = lowering.add(ResourceKind::Endpoint, &format!("{label} endpoint"), &label, Some(&wanted.field));
    lowering.resource(id).name = Term::join(["pe-".into(), target.name, Term::text(format!("-{group}"))]);
    lowering.resource(id).tags = lowering.tags(None, None);
    lowering.resource(id).when.clone_from(&wanted.when);
    lowering.resource(id).service = target.service;
    let connection = endpoint::connection(lowering.plan.attribute(wanted.target, Attribute::ID), wanted.link.group);
    *lowering.resource(id).body.entry_at("properties.subnet.id") = subnet.clone();
    *lowering.resource(id).body.entry_at(endpoint::CONNECTIONS) = Term::list([connection]);
    services::take_turn(&mut lowering.plan, id);

    let mut awaited = vec![id];
    if lowering.plan.resources[id].provider.sends_arm_body() {
        let zones =
            lowering.add(ResourceKind::EndpointZones, &format!("{label} zone group"), &label, Some(&wanted.field));
        lowering.resource(zones).name = endpoint_zones::NAME.into();
        lowering.resource(zones).anchor = Some(Anchor::Resource(id));
        lowering.resource(zones).when.clone_from(&wanted.when);
        lowering.resource(zones).service = target.service;
        let settings = Term::object([("privateDnsZoneId", zone.id.clone())]);
        let entry = Term::object([("name", wanted.link.zone.into()), ("properties", settings)]);
        lowering.set_properties(zones, Term::object([("privateDnsZoneConfigs", Term::list([entry]))]));
        awaited.push(zones);
    } else {
        *lowering.resource(id).body.entry(endpoint::ZONE) = zone.id.clone();
    }
    awaited.extend(zone.link);
    lowering.readiness.require(wanted.target, awaited);
}
