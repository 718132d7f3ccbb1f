//! Which of a resource's settings are compared, and what counts as the same among them.

use stowplan_core::resources::{Attribute, ResourceKind};
use stowplan_core::schema::{self, Declared, Kind, REST};

use super::items::Inventory;
use super::outline::{self, HOLE};
use super::settings::{ComparedSetting, SettingPlace, SettingsReader};
use crate::convert::OTHER_PROPERTIES;
use crate::evaluate::Dialect;
use crate::graph::AnyResource;
use crate::shapes::ShapedResource;
use crate::value::Val;

/// What places a resource or steers its tool, and is no setting of it.
const NO_SETTINGS: &str = "name id type apiVersion dependsOn parent scope comments condition copy resources \
                           resource_group_name lifecycle timeouts subnets subnet value_wo_version systemData";
/// What follows from other settings.
const IMPLIED: [&str; 8] = [
    "appLogsConfiguration.logAnalyticsConfiguration.sharedKey",
    "administrator_password_wo_version",
    "sku.tier",
    "delegation.service_delegation.actions",
    "environmentMode",
    "peerTrafficConfiguration",
    "tags.azd-env-name",
    "tags.azd-service-name",
];
/// The names of blocks, which matter only to a resource that is running.
pub const BLOCK_NAMES: [&str; 6] = [
    "delegation.name",
    "private_service_connection.name",
    "private_dns_zone_group.name",
    "delegations.name",
    "privateLinkServiceConnections.name",
    "privateDnsZoneConfigs.name",
];

impl<'e, 'l> Inventory<'_, 'e, 'l> {
    fn reader<'r>(&'r self, type_name: &'r str) -> SettingsReader<'r, 'e, 'l> {
        SettingsReader { graph: self.graph, type_name, owners: &self.parts }
    }

    /// For a resource that is compared in the words of its own file.
    pub(super) fn settings_as_written(&self, resource: &AnyResource) -> ComparedSetting {
        let is_setting = |key: &str| {
            !NO_SETTINGS.split(' ').any(|it| it == key) && !resource.parent_arguments.iter().any(|it| &**it == key)
        };
        let is_setting = |key: &str| is_setting(key) && (key != "metadata" || resource.is_azurerm);
        let own = resource.body.entries().iter().filter(|(key, _)| key.text().is_none_or(|key| is_setting(&key)));
        let reader = self.reader(&resource.type_name);
        let mut settings = reader.read(&Val::map(own.cloned()), &SettingPlace::default()).unwrap_or_default();
        IMPLIED.iter().chain(&["subnets"]).for_each(|path| settings.remove(path));
        // Each of these pairs says one thing in two ways.
        if let Some(workspace) = settings.get("appLogsConfiguration.workspaceId").cloned() {
            settings.remove("appLogsConfiguration.workspaceId");
            settings.set(&["appLogsConfiguration", "logAnalyticsConfiguration", "customerId"], Some(workspace));
        }
        if settings.text("local_authentication_disabled") == Some("true") {
            settings.remove("local_authentication_disabled");
            settings.set(&["local_authentication_enabled"], Some(ComparedSetting::word("false")));
        }
        let is_terraform = self.graph.evaluator.is_terraform(resource.id);
        if !self.adopts || resource.is_azurerm {
            BLOCK_NAMES.iter().for_each(|path| settings.remove(path));
        }
        // Azure adds it to an environment that has profiles. Terraform may replace one that gains it.
        if !(self.adopts && is_terraform) {
            settings.set(&["workload_profile", "[Consumption]"], None);
            settings.set(&["workloadProfiles", "[Consumption]"], None);
        }
        // Only a replacement changes a part that names its account in this way.
        if self.adopts && resource.parent_arguments.iter().any(|it| &**it == "storage_account_name") {
            settings.set(&["storage_account_name"], Some(ComparedSetting::word(HOLE)));
        }
        settings
    }

    /// For a resource whose fields a definition has in ARM's own shape.
    pub(super) fn settings_by_schema(&mut self, resource: &ShapedResource, kind: Kind) -> ComparedSetting {
        let properties = resource.body.read("properties");
        let properties = match properties.is_unknown() {
            true => Val::rest(&properties),
            false => OTHER_PROPERTIES.iter().fold(properties, |properties, key| properties.with(key, Val::default())),
        };
        let own_kind = Some(resource.body.read("kind")).filter(|it| !it.is("containerapps") && !it.is("containerapp"));
        let body = properties.with("tags", resource.body.read("tags")).with("kind", own_kind.unwrap_or_default());
        let reader = self.reader(resource.kind.arm_type());
        let mut settings =
            reader.read(&body, &SettingPlace { kind: Some(kind), ..SettingPlace::default() }).unwrap_or_default();
        IMPLIED.iter().for_each(|path| settings.remove(path));
        if resource.kind.is_workload() {
            self.add_identities(&resource.body.read("identity"), &mut settings);
            self.add_domains(resource, &mut settings);
            self.name_admin_users(resource, &mut settings);
            self.drop_implied(resource, &mut settings);
        }
        settings
    }

    fn add_identities(&mut self, identity: &Val, settings: &mut ComparedSetting) {
        let mut held = Vec::new();
        if identity.read("type").text().is_some_and(|kind| kind.to_lowercase().contains("system")) {
            held.push("system".to_owned());
        }
        let ids = identity.read("userAssignedIdentities");
        if let Some(unknown) = ids.get(REST).into_iter().chain([&ids]).find(|it| it.is_unknown() && !it.is_null()) {
            let reader = self.reader("");
            let place = SettingPlace { kind: Some(schema::App::KIND), ..SettingPlace::default() };
            settings.set(&["identities"], reader.read(&Val::rest(unknown), &place));
        }
        for id in ids.entries().iter().map(|(id, _)| id).chain(ids.items()).filter(|id| !id.is(REST) && !id.is("")) {
            let owner = id.attribute_of(Attribute::ID).and_then(|id| self.owner_of(id));
            let key = owner.as_ref().and_then(|owner| owner.strip_prefix("identities."));
            // One that is named by its id is a plain text in the output.
            let is_by_id = owner.as_ref().is_some_and(|owner| self.found_by_id.contains(owner));
            held.push(key.filter(|_| !is_by_id).unwrap_or("another identity").to_owned());
        }
        for name in held {
            settings.set(&["identities", &format!("[{name}]")], Some(ComparedSetting::default()));
        }
    }

    /// azurerm keeps them in resources of their own, and cannot say how they are bound.
    fn add_domains(&mut self, app: &ShapedResource, settings: &mut ComparedSetting) {
        if !self.graph.evaluator.is_terraform(app.id) {
            return;
        }
        let inline = app.property("configuration.ingress.customDomains");
        let mut domains: Vec<_> = inline.items().iter().map(|it| (it.read("name"), it.read("certificateId"))).collect();
        for child in self.graph.children_of(app.id).iter().filter(|it| it.is(ResourceKind::Domain.arm_type())) {
            domains.push((child.name.clone(), child.read(&["container_app_environment_certificate_id"])));
        }
        if !inline.is_partial() && (inline.is_list() || inline.is_null()) {
            settings.remove("configuration.ingress.customDomains");
        }
        for (name, certificate) in domains.iter().filter(|(name, _)| !name.is_null()) {
            let name = format!("[{}]", outline::shown(&outline::of(self.graph, name)));
            let mut domain = ComparedSetting::default();
            let id = (!certificate.is_null()).then(|| ComparedSetting::word(outline::of(self.graph, certificate)));
            domain.set(&["certificateId"], id);
            settings.set(&["customDomains", &name], Some(domain));
        }
    }

    /// A registry's admin user has the registry's name.
    fn name_admin_users(&mut self, workload: &ShapedResource, settings: &mut ComparedSetting) {
        for (position, entry) in workload.property("configuration.registries").items().iter().enumerate() {
            let user = entry.read("username").as_opaque().filter(|opaque| opaque.is_attribute);
            let read = user.as_ref().and_then(|opaque| opaque.reads.first());
            let Some(read) = read.filter(|read| read.attribute.ends_with("username")) else { continue };
            let name = self.graph.evaluator.argument_of(read.resource, "name");
            let name = ComparedSetting::word(outline::of(self.graph, &name));
            settings.set(&["configuration", "registries", &format!("[{position}]"), "username"], Some(name));
        }
    }

    /// What Stowplan writes out, and Azure assumes where it is left out.
    fn drop_implied(&self, workload: &ShapedResource, settings: &mut ComparedSetting) {
        let dialect = self.graph.evaluator.instances[workload.id].dialect;
        let name = outline::of(self.graph, &workload.name);
        let port = settings.text("configuration.ingress.targetPort").unwrap_or_default().to_owned();
        let implied = [
            ("workloadProfileName", "Consumption"),
            ("configuration.dapr.appId", &name),
            ("configuration.dapr.appPort", &port),
            ("configuration.dapr.appPort", "0"),
            ("configuration.ingress.exposedPort", &port),
            ("configuration.ingress.exposedPort", "0"),
            ("configuration.ingress.clientCertificateMode", "ignore"),
        ];
        for (path, value) in implied {
            if settings.text(path).is_some_and(|own| own.eq_ignore_ascii_case(value)) {
                settings.remove(path);
            }
        }
        let traffic = workload.property("configuration.ingress.traffic");
        if matches!(traffic.items(), [all] if all.read("latestRevision").is("true") && all.read("label").is_null()) {
            settings.set(&["configuration", "ingress", "traffic"], None);
        }
        if !workload.property("configuration.ingress").is_null() && settings.get("configuration.ingress").is_none() {
            settings.set(&["configuration", "ingress"], Some(ComparedSetting::default()));
        }
        if workload.property("configuration.dapr.enabled").flag() != Some(true) {
            settings.remove("configuration.dapr");
        }
        let triggers = [("Manual", "manual"), ("Schedule", "schedule"), ("Event", "event")];
        for (_, other) in triggers.iter().filter(|(kind, _)| !workload.property("configuration.triggerType").is(kind)) {
            settings.remove(&format!("configuration.{other}TriggerConfig"));
        }
        let is_left_out = workload.property("configuration.maxInactiveRevisions").is_null();
        if dialect == Dialect::Azurerm && workload.kind == ResourceKind::App && is_left_out {
            settings.set(&["configuration", "maxInactiveRevisions"], Some(ComparedSetting::word("0")));
        }
        // What az prints is the suffix of a revision that exists, and so can never be used again.
        if dialect == Dialect::Az {
            settings.remove("template.revisionSuffix");
        }
        if self.owners.get(&workload.id).is_some_and(|owner| self.with_foreign_image.contains(owner)) {
            let first = crate::graph::read(&workload.body, &["properties.template.containers.name"]);
            let first = format!("[{}]", first.text().unwrap_or_else(|| "0".into()));
            settings.set(&["template", "containers", &first, "image"], None);
        }
    }
}
