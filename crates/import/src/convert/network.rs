//! The network with its subnets, and the private endpoints in it.

use std::rc::Rc;

use stowplan_core::document::Node;
use stowplan_core::resources::{ResourceKind, environment};
use stowplan_core::schema::{self, Declared, Kind};

use super::{Converter, references};
use crate::evaluate::is_same;
use crate::graph::{AnyResource, SourceGraph, Subnet};
use crate::shapes::single;
use crate::value::{Piece, Val};

const PATH: &[&str] = &["network"];
const SHAPE: Kind = schema::Network::KIND;

pub(super) fn convert(converter: &mut Converter, subnet_id: &Val) {
    if subnet_id.is_null() || subnet_id.is("") {
        return;
    }
    let found = converter.graph.subnet_with_id(subnet_id).filter(|(network, _)| converter.takes_over(*network));
    let Some((network, subnet)) = found else { return put_id(converter, PATH, SHAPE, "subnetId", subnet_id) };
    let network = converter.graph.any(network);
    let ranges = network.read(&["properties.addressSpace.addressPrefixes", "address_space"]);
    let others = converter.graph.subnets_of(network.id);
    let is_whole = ranges.items().len() == 1 && !ranges.is_partial() && (converter.is_import() || others.len() == 1);
    if !is_whole {
        return put_id(converter, PATH, SHAPE, "subnetId", subnet_id);
    }
    converter.owners.insert(network.id, "network".to_owned());
    converter.put(PATH, SHAPE, "name", &network.name);
    converter.put(PATH, SHAPE, "tags", &network.read(&["tags"]).with("azd-env-name", Val::default()));
    converter.put(PATH, SHAPE, "addressPrefix", &ranges.items()[0]);
    converter.put(PATH, SHAPE, "subnetName", &subnet.name);
    converter.put(PATH, SHAPE, "subnetPrefix", &subnet.prefix);
    let entry = |other: &Subnet| {
        let settings = [("addressPrefix", other.prefix.clone()), ("delegation", other.delegation.clone())];
        (other.name.clone(), Val::object(settings))
    };
    let others = others.iter().filter(|other| !is_same(&other.name, &subnet.name) && other.name.text().is_some());
    converter.put(PATH, SHAPE, "otherSubnets", &Val::map(others.map(entry)));
}

pub(super) fn convert_private_endpoints(converter: &mut Converter) {
    for endpoint in converter.graph.created_of_type(ResourceKind::Endpoint.arm_type()) {
        let target = converter.graph.target_of(&endpoint).filter(|target| converter.takes_over(*target));
        let Some(owner) = target.and_then(|target| converter.owners.get(&target).cloned()) else { continue };
        if owner == "environment" {
            continue;
        }
        *converter.section(&owner.splitn(2, '.').collect::<Vec<_>>()).entry("private") = Node::bare(true);
        convert_endpoint_subnet(converter, &endpoint.read(&["properties.subnet.id", "subnet_id"]));
        for zone in zones_of(converter.graph, &endpoint) {
            convert_zone(converter, &zone);
        }
    }
    for zone in converter.graph.created_of_type(ResourceKind::DnsZone.arm_type()) {
        let environment = zone.name.attribute_of(environment::DEFAULT_DOMAIN);
        if environment.is_some_and(|id| converter.owners.contains_key(&id) && converter.takes_over(id)) {
            *converter.section(&["environment"]).entry("dnsZone") = Node::bare(true);
        }
    }
}

fn convert_endpoint_subnet(converter: &mut Converter, id: &Val) {
    let network = converter.section(PATH);
    if network.get("endpointSubnetId").or(network.get("endpointSubnetPrefix")).is_some() {
        return;
    }
    let own = converter.graph.subnet_with_id(id).filter(|(network, _)| converter.owners.contains_key(network));
    let Some((_, subnet)) = own else { return put_id(converter, PATH, SHAPE, "endpointSubnetId", id) };
    converter.put(PATH, SHAPE, "endpointSubnetPrefix", &subnet.prefix);
    converter.put(PATH, SHAPE, "endpointSubnetName", &subnet.name);
    let network = converter.section(PATH);
    let others = network.get("otherSubnets").map_or(&[][..], Node::entries);
    let rest: Vec<_> = others.iter().filter(|(name, _)| !subnet.name.is(name)).cloned().collect();
    let kept = network.entries().iter().filter(|(key, _)| &**key != "otherSubnets").cloned();
    let rest = Some(rest).filter(|rest| !rest.is_empty()).map(|rest| ("otherSubnets".into(), Node::map(rest)));
    *network = Node::map(kept.chain(rest).collect::<Vec<_>>());
}

/// The ids of the zones into which an endpoint writes its address.
fn zones_of(graph: &mut SourceGraph, endpoint: &Rc<AnyResource>) -> Vec<Val> {
    let mut ids = endpoint.read(&["private_dns_zone_group.private_dns_zone_ids"]).items().to_vec();
    for group in graph.children_of(endpoint.id) {
        let entries = group.read(&["properties.privateDnsZoneConfigs"]);
        ids.extend(entries.items().iter().map(|entry| single(entry).read("properties.privateDnsZoneId")));
    }
    ids
}

/// A definition creates each zone that it is not told of.
fn convert_zone(converter: &mut Converter, id: &Val) {
    let zone = converter.graph.locate(id).map(|(zone, _)| zone);
    if zone.is_some_and(|zone| converter.graph.is_created(zone)) {
        return;
    }
    let in_id = || match id.pieces()?.pop()? {
        Piece::Literal(text) => text.rsplit_once('/').map(|(_, name)| Rc::from(name)),
        Piece::Input(_) => id.text()?.rsplit_once('/').map(|(_, name)| Rc::from(name)),
        Piece::Attribute(..) | Piece::Opaque(_) => None,
    };
    let name = zone.and_then(|zone| converter.graph.any(zone).name.text()).or_else(in_id);
    let id = references::spelt_out_id(converter, id);
    if let Some(zones) = name.and_then(|name| converter.field(SHAPE, "privateDnsZones", &Val::object([(&*name, id)]))) {
        for (name, id) in zones.entries() {
            *converter.section(PATH).entry("privateDnsZones").entry(name) = id.clone();
        }
    }
}

/// Sets a field that takes an id before anything is created.
fn put_id(converter: &mut Converter, section: &[&str], shape: Kind, key: &str, id: &Val) {
    let id = references::spelt_out_id(converter, id);
    converter.put(section, shape, key, &id);
}
