//! The environment, and what it holds.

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
                if self.takes_over(environment.id) && !environment.name.is_null() {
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
                let is_certain = is_own || self.graph.is_identified(&environment) && self.graph.is_identified(id);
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

    fn environment_settings(&mut self, environment: &Resource) {
        let read = |path: &str| environment.property(path);
        let profiles = read("workloadProfiles");
        let (mode, subnet_id) = (read("environmentMode"), read("vnetConfiguration.infrastructureSubnetId"));
        // In a network of the user's own, Azure gives profiles to an environment that lists none.
        let gets_profiles = !subnet_id.is_null() && !subnet_id.is("") && !mode.is("ConsumptionOnly");
        // It could not do so in a subnet that is delegated to nothing.
        let subnet = self.graph.subnet_with_id(&subnet_id).filter(|_| self.is_import());
        let gets_profiles = gets_profiles && subnet.is_none_or(|(_, subnet)| !subnet.delegation.is_null());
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
}
