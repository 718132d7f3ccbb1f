//! The environment, its network, and the storages and Dapr components inside it.

use super::{Lowering, default_name};
use crate::azure::sizes::{CONSUMPTION, is_serverless};
use crate::plan::{Anchor, ResourceKind, Term};
use crate::reference::{Attribute, Owner};

impl Lowering<'_> {
    pub(super) fn lower_environment(&mut self) {
        let environment = self.project.environment();
        let Some(id) =
            self.neighbour(Owner::Environment, ResourceKind::Environment, "managed environment", &environment.base())
        else {
            return;
        };
        let subnet = self.subnet_id();
        let has_subnet = subnet.is_some();
        let internal = self.value(&environment.internal()).and_then(Term::unless_false);
        let network =
            subnet.map(|subnet| Term::sparse([("infrastructureSubnetId", Some(subnet)), ("internal", internal)]));
        let zone_redundant =
            self.value(&environment.zone_redundant()).and_then(Term::unless_false).filter(|_| has_subnet);
        let mutual_tls = self.value(&environment.mutual_tls()).and_then(Term::unless_false);
        let switch = |key: &str| mutual_tls.clone().map(|it| Term::object([(key, Term::object([("enabled", it)]))]));
        let tracing =
            environment.dapr_tracing().is_on().then(|| self.attribute(Owner::AppInsights, Attribute::ConnectionString));
        let properties = Term::sparse([
            ("appLogsConfiguration", self.logs()),
            ("vnetConfiguration", network),
            ("zoneRedundant", zone_redundant),
            ("publicNetworkAccess", self.value(&environment.public_network_access())),
            ("infrastructureResourceGroup", self.value(&environment.infrastructure_resource_group())),
            // azurerm has one switch for both.
            ("peerAuthentication", switch("mtls")),
            ("peerTrafficConfiguration", switch("encryption")),
            ("daprAIConnectionString", tracing.flatten()),
            ("workloadProfiles", self.profiles()),
        ]);
        self.set_properties(id, properties);
    }

    fn logs(&mut self) -> Option<Term> {
        let logs = self.project.environment().logs();
        let destination = Term::text(logs.get().filter(|it| it != "none")?).at(&logs.path);
        let workspace = self.plan.first(ResourceKind::Workspace).filter(|_| logs.is("log-analytics")).map(|id| {
            let read = |attribute| self.plan.attribute(id, attribute);
            Term::object([("customerId", read(Attribute::CustomerId)), ("sharedKey", read(Attribute::SharedKey))])
        });
        Some(Term::sparse([("destination", Some(destination)), ("logAnalyticsConfiguration", workspace)]))
    }

    /// Without any profile, Azure may make a Consumption-only environment, so Consumption is always named.
    fn profiles(&mut self) -> Option<Term> {
        let environment = self.project.environment();
        if environment.consumption_only().is_on() {
            return None;
        }
        let declared = environment.workload_profiles().items();
        let mut profiles = Vec::new();
        if !declared.iter().any(|profile| profile.kind().is(CONSUMPTION)) {
            profiles.push(Term::object([("name", CONSUMPTION.into()), ("workloadProfileType", CONSUMPTION.into())]));
        }
        for profile in declared {
            let Some(mut term) = self.value(&profile) else { continue };
            if profile.kind().get().is_some_and(|kind| is_serverless(&kind)) {
                term.take("minimumCount");
                term.take("maximumCount");
            } else if term.get("minimumCount").is_none() {
                *term.entry("minimumCount") = Term::number(0);
            }
            profiles.push(term);
        }
        Some(Term::list(profiles).at(&environment.workload_profiles().path))
    }

    fn subnet_id(&mut self) -> Option<Term> {
        let network = self.project.network();
        if !network.is_set() || network.subnet_id().is_set() {
            return self.value(&network.subnet_id());
        }
        let id = self.add(ResourceKind::Network, "network", "main", Some(&network.path));
        let name =
            self.value(&network.name()).or_else(|| self.text(&default_name(&self.project, ResourceKind::Network, "")));
        self.resource(id).name = name?;
        self.resource(id).tags = self.tags(None, None);
        let prefixes = Term::list([self.value_or_default(&network.address_prefix())]);
        self.set_properties(id, Term::object([("addressSpace", Term::object([("addressPrefixes", prefixes)]))]));

        let subnet = self.add(ResourceKind::Subnet, "subnet", "main", Some(&network.path));
        self.resource(subnet).name = self.value_or_default(&network.subnet_name());
        self.resource(subnet).anchor = Some(Anchor::Resource(id));
        let service = Term::object([("serviceName", "Microsoft.App/environments".into())]);
        let delegation = Term::list([Term::object([("name", "container-apps".into()), ("properties", service)])]);
        let properties = Term::sparse([
            ("addressPrefix", Some(self.value_or_default(&network.subnet_prefix()))),
            ("delegations", (!self.project.environment().consumption_only().is_on()).then_some(delegation)),
        ]);
        self.set_properties(subnet, properties);
        Some(self.plan.attribute(subnet, Attribute::Id))
    }

    /// These may refer to any neighbour or workload, so they come after all have their names.
    pub(super) fn lower_environment_contents(&mut self) {
        self.lower_vault_secrets();
        let Some(parent) = self.plan.first(ResourceKind::Environment) else { return };
        let environment = self.project.environment();
        let storages = environment.storages().children::<crate::schema::Any>();
        let storages = storages.iter().map(|place| (ResourceKind::Storage, "storage", place));
        let components = environment.dapr_components().children();
        for (kind, noun, place) in
            storages.chain(components.iter().map(|it| (ResourceKind::DaprComponent, "component", it)))
        {
            let Some(properties) = self.value(place) else { continue };
            let id = self.child(parent, kind, noun, place);
            self.set_properties(id, properties);
        }
    }
}
