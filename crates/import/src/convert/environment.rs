//! The environment, and what it holds.

use stowplan_core::document::Node;
use stowplan_core::resources::{Attribute, ResourceKind, insights, workspace};
use stowplan_core::schema::{self, Declared, Kind};

use super::{Converter, neighbours, network};
use crate::evaluate::is_same;
use crate::shapes::ShapedResource;
use crate::value::Val;

const PATH: &[&str] = &["environment"];
const SHAPE: Kind = schema::Environment::KIND;

pub(super) fn convert(converter: &mut Converter, id: &Val) {
    match id
        .attribute_of(Attribute::ID)
        .and_then(|id| converter.graph.get(id))
        .filter(|it| it.kind == ResourceKind::Environment)
    {
        Some(environment) => {
            converter.owners.insert(environment.id, "environment".to_owned());
            neighbours::neighbour(converter, PATH, &environment);
            if converter.takes_over(environment.id) && !environment.name.is_null() {
                environment_settings(converter, &environment);
            }
        }
        None if id.is_null() || id.is("") => *converter.section(PATH).entry("existing") = Node::bare(true),
        None => converter.put(PATH, SHAPE, "id", id),
    }
    for (kind, key) in [(ResourceKind::Storage, "storages"), (ResourceKind::DaprComponent, "daprComponents")] {
        let mut contents = converter.graph.created(kind);
        let mut doubtful = None;
        contents.retain(|it| {
            let environment = converter.graph.environment_of(it);
            let is_own = is_same(&environment, id) || id.is_null();
            let is_certain = is_own || converter.graph.is_identified(&environment) && converter.graph.is_identified(id);
            if !is_certain {
                doubtful = Some(Val::opaque("what may be in this environment", "").at(&it.body.origin));
            }
            is_own
        });
        let entry =
            |it: &std::rc::Rc<ShapedResource>| (it.name.clone(), it.body.read("properties").at(&it.name.origin));
        let rest = doubtful.map(|unknown| (schema::REST.into(), unknown));
        converter.put(PATH, SHAPE, key, &Val::map(contents.iter().map(entry).chain(rest)));
    }
}

fn environment_settings(converter: &mut Converter, environment: &ShapedResource) {
    let read = |path: &str| environment.property(path);
    let profiles = read("workloadProfiles");
    let (mode, subnet_id) = (read("environmentMode"), read("vnetConfiguration.infrastructureSubnetId"));
    // In a network of the user's own, Azure gives profiles to an environment that lists none.
    let gets_profiles = !subnet_id.is_null() && !subnet_id.is("") && !mode.is("ConsumptionOnly");
    // It could not do so in a subnet that is delegated to nothing.
    let subnet = converter.graph.subnet_with_id(&subnet_id).filter(|_| converter.is_import());
    let gets_profiles = gets_profiles && subnet.is_none_or(|(_, subnet)| !subnet.delegation.is_null());
    let has_profiles =
        profiles.is_unknown() || !profiles.items().is_empty() || mode.is("WorkloadProfiles") || gets_profiles;
    converter.put(PATH, SHAPE, "workloadProfiles", &profiles);
    if !has_profiles {
        *converter.section(PATH).entry("consumptionOnly") = Node::bare(true);
    }
    let unless_off = |value: Val| if value.data == crate::value::Data::Bool(false) { Val::default() } else { value };
    converter.put(PATH, SHAPE, "internal", &unless_off(read("vnetConfiguration.internal")));
    converter.put(PATH, SHAPE, "zoneRedundant", &unless_off(read("zoneRedundant")));
    converter.put(PATH, SHAPE, "publicNetworkAccess", &read("publicNetworkAccess"));
    converter.put(
        PATH,
        SHAPE,
        "mutualTls",
        &unless_off(read("peerAuthentication.mtls.enabled").or(read("peerTrafficConfiguration.encryption.enabled"))),
    );
    converter.put(PATH, SHAPE, "infrastructureResourceGroup", &read("infrastructureResourceGroup"));
    convert_logs(converter, &read("appLogsConfiguration"));
    let tracing = read("daprAIConnectionString");
    if tracing.attribute_of(insights::CONNECTION_STRING).and_then(|id| converter.owner(id)).is_some() {
        *converter.section(PATH).entry("daprTracing") = Node::bare(true);
    }
    network::convert(converter, &subnet_id);
}

fn convert_logs(converter: &mut Converter, logs: &Val) {
    let destination = logs.read("destination");
    if !destination.is("log-analytics") && !destination.is_unknown() {
        return converter.put(
            PATH,
            SHAPE,
            "logs",
            &if destination.is("") { "none".into() } else { destination.or("none".into()) },
        );
    }
    let id = logs.read("workspaceId");
    let workspace = id
        .attribute_of(Attribute::ID)
        .or(logs.read("logAnalyticsConfiguration.customerId").attribute_of(workspace::CUSTOMER_ID));
    if workspace.and_then(|id| converter.owner(id)).is_none() {
        let unknown = Val::opaque("the id of the Log Analytics workspace", "").at(&logs.origin);
        converter.put(&["workspace"], schema::Workspace::KIND, "id", &id.or(unknown));
    }
}
