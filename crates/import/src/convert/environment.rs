//! The environment, its network, and what it holds.

use stowplan_core::document::Node;
use stowplan_core::resources::{Attribute, ResourceKind, insights, workspace};
use stowplan_core::schema::{self, Declared, Kind};

use super::Converter;
use crate::evaluate::is_same;
use crate::shapes::Resource;
use crate::value::Val;

const PATH: &[&str] = &["environment"];
const SHAPE: Kind = schema::Environment::KIND;

impl Converter<'_, '_, '_> {
    pub(super) fn convert_environment(&mut self, id: &Val) {
        match id
            .attribute_of(Attribute::ID)
            .and_then(|id| self.graph.get(id))
            .filter(|it| it.kind == ResourceKind::Environment)
        {
            Some(environment) => {
                self.owners.insert(environment.id, "environment".to_owned());
                self.neighbour(PATH, &environment);
                if self.graph.is_created(environment.id) && !environment.name.is_null() {
                    self.environment_settings(&environment);
                }
            }
            None if id.is_null() || id.is("") => *self.section(PATH).entry("existing") = Node::bare(true),
            None => self.put(PATH, SHAPE, "id", id),
        }
        for (kind, key) in [(ResourceKind::Storage, "storages"), (ResourceKind::DaprComponent, "daprComponents")] {
            let mut contents = self.graph.created(kind);
            let mut doubtful = None;
            contents.retain(|it| {
                let environment = self.graph.environment_of(it);
                let is_own = is_same(&environment, id) || id.is_null();
                let is_certain = is_own || self.is_identified(&environment) && self.is_identified(id);
                if !is_certain {
                    doubtful = Some(Val::opaque("what may be in this environment", "").at(&it.body.origin));
                }
                is_own
            });
            self.owners.extend(contents.iter().map(|it| (it.id, String::new())));
            let entry = |it: &std::rc::Rc<Resource>| (it.name.clone(), it.body.read("properties").at(&it.name.origin));
            let rest = doubtful.map(|unknown| (schema::REST.into(), unknown));
            self.put(PATH, SHAPE, key, &Val::map(contents.iter().map(entry).chain(rest)));
        }
    }

    /// Whether it is certain which environment an id names.
    fn is_identified(&mut self, id: &Val) -> bool {
        let is_certain = |instance| {
            self.graph.is_created(instance) || self.graph.evaluator.argument_of(instance, "name").text().is_some()
        };
        id.attribute_of(Attribute::ID).map_or(id.text().is_some(), is_certain)
    }

    fn environment_settings(&mut self, environment: &Resource) {
        let read = |path: &str| environment.property(path);
        let profiles = read("workloadProfiles");
        let (mode, subnet_id) = (read("environmentMode"), read("vnetConfiguration.infrastructureSubnetId"));
        // In a network of the user's own, Azure gives profiles to an environment that lists none.
        let gets_profiles = !subnet_id.is_null() && !subnet_id.is("") && !mode.is("ConsumptionOnly");
        let has_profiles =
            profiles.is_unknown() || !profiles.items().is_empty() || mode.is("WorkloadProfiles") || gets_profiles;
        self.put(PATH, SHAPE, "workloadProfiles", &profiles);
        if !has_profiles {
            *self.section(PATH).entry("consumptionOnly") = Node::bare(true);
        }
        let unless_off =
            |value: Val| if value.data == crate::value::Data::Bool(false) { Val::default() } else { value };
        self.put(PATH, SHAPE, "internal", &unless_off(read("vnetConfiguration.internal")));
        self.put(PATH, SHAPE, "zoneRedundant", &unless_off(read("zoneRedundant")));
        self.put(PATH, SHAPE, "publicNetworkAccess", &read("publicNetworkAccess"));
        self.put(
            PATH,
            SHAPE,
            "mutualTls",
            &unless_off(
                read("peerAuthentication.mtls.enabled").or(read("peerTrafficConfiguration.encryption.enabled")),
            ),
        );
        self.put(PATH, SHAPE, "infrastructureResourceGroup", &read("infrastructureResourceGroup"));
        self.convert_logs(&read("appLogsConfiguration"));
        let tracing = read("daprAIConnectionString");
        if tracing.attribute_of(insights::CONNECTION_STRING).and_then(|id| self.owner(id)).is_some() {
            *self.section(PATH).entry("daprTracing") = Node::bare(true);
        }
        for key in [
            "daprAIInstrumentationKey",
            "customDomainConfiguration",
            "ingressConfiguration",
            "openTelemetryConfiguration",
            "appInsightsConfiguration",
            "identity",
        ] {
            let value = environment.body.read("properties").get(key).or(environment.body.get(key)).cloned();
            if let Some(value) = value.filter(says_something) {
                self.leave_behind(
                    &value.origin,
                    format!("A definition's environment has no `{key}`. To keep it, mark the environment `existing`."),
                );
            }
        }
        self.convert_network(&subnet_id);
    }

    fn convert_logs(&mut self, logs: &Val) {
        let destination = logs.read("destination");
        if !destination.is("log-analytics") && !destination.is_unknown() {
            return self.put(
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
        if workspace.and_then(|id| self.owner(id)).is_none() {
            let unknown = Val::opaque("the id of the Log Analytics workspace", "").at(&logs.origin);
            self.put(&["workspace"], schema::Workspace::KIND, "id", &id.or(unknown));
        }
    }

    fn convert_network(&mut self, subnet_id: &Val) {
        const NETWORK: Kind = schema::Network::KIND;
        if subnet_id.is_null() || subnet_id.is("") {
            return;
        }
        let subnet = subnet_id
            .attribute_of(Attribute::ID)
            .filter(|id| self.graph.is_created(*id))
            .and_then(|id| self.graph.get(id));
        let Some(subnet) = subnet else { return self.put(&["network"], NETWORK, "subnetId", subnet_id) };
        let name = subnet.body.read("networkName");
        let networks = self.graph.created(ResourceKind::Network);
        let network = networks
            .iter()
            .find(|it| subnet.anchor.attribute_of(Attribute::ID) == Some(it.id) || is_same(&it.name, &name));
        let prefix = subnet.property("addressPrefix").or(subnet
            .property("addressPrefixes")
            .items()
            .first()
            .cloned()
            .unwrap_or_default());
        // A definition's network has one subnet and one range. Any other stays where it is, and is named by id.
        let is_alone = self.graph.created(ResourceKind::Subnet).len() == 1;
        match network
            .map(|it| (it, it.property("addressSpace.addressPrefixes")))
            .filter(|(_, ranges)| ranges.items().len() == 1 && is_alone && !ranges.is_partial())
        {
            Some((network, ranges)) => {
                self.owners.extend([(subnet.id, String::new()), (network.id, String::new())]);
                for (key, value) in [
                    ("name", &network.name),
                    ("addressPrefix", &ranges.items()[0]),
                    ("subnetName", &subnet.name),
                    ("subnetPrefix", &prefix),
                ] {
                    self.put(&["network"], NETWORK, key, value);
                }
            }
            None => self.put(&["network"], NETWORK, "subnetId", subnet_id),
        }
    }
}

pub(super) fn says_something(value: &Val) -> bool {
    let mut children = value.items().iter().chain(value.entries().iter().map(|(_, child)| child));
    let is_collection = value.is_list() || value.is_map();
    if is_collection { children.any(says_something) } else { !value.is_null() && !value.is("") && !value.is("None") }
}
