//! What a set of files deploys in one stage, in a form that outlives its evaluation.

use std::collections::{HashMap, HashSet};

use stowplan_core::document::{Node, Origin};
use stowplan_core::inputs::Scope;
use stowplan_core::resources::{Owner, ResourceKind, identity, workload};
use stowplan_core::schema::{self, Declared, Kind};
use stowplan_core::wiring::types;
use stowplan_core::words::code;

use super::outline;
use super::settings::ComparedSetting;
use crate::convert::role;
use crate::evaluate::{AMBIENT_GROUP, Dialect, InstanceSource, describe};
use crate::graph::{AnyResource, MAX_DEPTH, SourceGraph};
use crate::shapes::{EXTRAS, ignored};
use crate::value::Val;

/// One resource that the files create.
#[derive(Clone)]
pub struct SourceItem {
    pub id: usize,
    pub type_name: String,
    /// What it is in the system. A resource of the source and its twin in the output have the same.
    pub slot: String,
    pub detail: Detail,
    /// The part of the definition to which it belongs, such as `services.db`.
    pub home: Option<String>,
    /// What a sentence calls it. None if it is its home itself.
    pub title: Option<String>,
    pub is_on: bool,
    pub settings: ComparedSetting,
    /// Whether its settings are azurerm's arguments.
    pub is_in_azurerm_words: bool,
    /// What is known to differ without any comparison.
    pub remarks: Vec<String>,
    /// The condition, of unknown value, under which it is created.
    pub condition: Option<String>,
    /// A module creates its roles and its lock, so they are no items.
    pub hides_extensions: bool,
    pub name: String,
    pub own: Written,
}

/// What tells a resource from the others in its slot.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Detail {
    Name(String),
    /// The scope of a role: a part of the definition, and perhaps a path below it.
    Part(String),
    /// The outline of any other scope.
    Id(String),
}

impl Detail {
    /// Whether two resources can be twins. Names are compared afterwards, and scopes are not.
    pub fn fits(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Name(_), Self::Name(_)) => true,
            (Self::Id(own), Self::Id(its)) => outline::may_equal(own, its) || outline::may_equal(its, own),
            _ => self == other,
        }
    }

    fn text(&self) -> &str {
        let (Self::Name(text) | Self::Part(text) | Self::Id(text)) = self;
        text
    }
}

/// How a resource stands in its file.
#[derive(Clone)]
pub struct Written {
    pub type_name: String,
    pub dialect: Dialect,
    pub symbol: String,
    pub address: String,
    pub state_address: Option<String>,
    /// The arguments whose changes Terraform ignores.
    pub ignored: Vec<String>,
    pub origin: Option<Origin>,
}

pub struct Inventory<'i, 'e, 'l> {
    pub(super) graph: &'i mut SourceGraph<'e, 'l>,
    /// The part of the definition that each instance is.
    pub(super) owners: &'i HashMap<usize, String>,
    /// The same, and for each further instance that looks one of those up.
    pub(super) parts: HashMap<usize, String>,
    pub(super) adopts: bool,
    pub(super) with_foreign_image: HashSet<String>,
    pub(super) found_by_id: HashSet<String>,
}

/// Where a resource stands in the system.
struct Standing {
    slot: String,
    home: Option<String>,
}

impl<'i, 'e, 'l> Inventory<'i, 'e, 'l> {
    pub fn new(
        graph: &'i mut SourceGraph<'e, 'l>,
        owners: &'i HashMap<usize, String>,
        document: &Node,
        adopts: bool,
    ) -> Self {
        let scope = Scope::unresolved(document);
        let project = scope.project();
        let workloads = project.workloads();
        let foreign = workloads.iter().filter(|workload| workload.has_foreign_image());
        let has_id = |owner: &Owner| project.place_of(*owner).field_at("id").is_some_and(|id| id.is_set());
        let with_foreign_image = foreign.map(|workload| workload.path.to_string()).collect();
        let found_by_id = project.owners().into_iter().filter(has_id).map(|owner| owner.to_string()).collect();
        let mut parts = HashMap::new();
        for id in 0..graph.evaluator.instances.len() {
            let owner = owners.get(&id).or_else(|| owners.get(&graph.canonical(id)));
            parts.extend(owner.map(|owner| (id, owner.clone())));
        }
        Self { graph, owners, parts, adopts, with_foreign_image, found_by_id }
    }

    pub fn items(mut self) -> Vec<SourceItem> {
        let workloads = self.graph.workloads(true);
        let merged: HashSet<_> = workloads.iter().flat_map(|workload| workload.updates.clone()).collect();
        let mut items = Vec::new();
        for id in 1..self.graph.evaluator.instances.len() {
            let instance = &self.graph.evaluator.instances[id];
            // A state may hold what is switched off here, since a deployment can be given other values.
            let matters = self.graph.is_created(id) || self.adopts && !instance.is_existing;
            if matters && !instance.type_name.is_empty() && !merged.contains(&id) && self.graph.canonical(id) == id {
                let resource = self.graph.any(id);
                items.extend(self.item(&resource));
                for subnet in resource.inline_subnets().iter().filter(|_| resource.is(ResourceKind::Network.arm_type()))
                {
                    items.extend(self.inline_subnet(&resource, subnet));
                }
            }
        }
        items
    }

    pub(super) fn owner_of(&mut self, id: usize) -> Option<String> {
        let canonical = self.graph.canonical(id);
        self.owners.get(&id).or(self.owners.get(&canonical)).cloned()
    }

    fn item(&mut self, resource: &AnyResource) -> Option<SourceItem> {
        let instance = self.graph.evaluator.instances[resource.id].clone();
        let known = self.graph.get(resource.id);
        let by_schema = known.as_ref().and_then(|known| Some((known, schema_of(known.kind)?)));
        let mut settings = match by_schema {
            Some((known, kind)) => self.settings_by_schema(known, kind),
            None => self.settings_as_written(resource),
        };
        if resource.is_default_part() && settings == ComparedSetting::default() {
            return None;
        }
        let Standing { slot, home } = self.standing(resource, 0);
        let is_home = self.owners.contains_key(&resource.id);
        let name = outline::of(self.graph, &resource.name);
        if is_home {
            settings.set(&["name"], Some(ComparedSetting::word(name.clone())));
        }
        let mut detail = Detail::Name(name.to_lowercase());
        let mut title = match name.trim_matches(outline::HOLE) {
            "" if instance.dialect == Dialect::Azurerm => code(&instance.address),
            "" => format!("{} {}", noun(resource), code(&instance.address)),
            _ => format!("{} {}", noun(resource), code(&outline::shown(&name))),
        };
        if let Some(assignment) = known.as_ref().filter(|known| known.kind == ResourceKind::Role) {
            detail = self.scope_of(&assignment.anchor);
            let role = role(&assignment.body.read("properties")).and_then(|role| role.text());
            title = format!("role {} on {}", role.as_deref().unwrap_or("…"), code(&outline::shown(detail.text())));
            ["description", "principalType"].iter().for_each(|path| settings.remove(path));
        }
        let mut remarks = known.as_ref().map_or(Vec::new(), |known| known.unmapped.clone());
        remarks.extend(self.remarks(resource, is_home));
        let condition = instance.enabled.as_opaque().map(|unknown| describe(&unknown.source, true));
        let extras = known.as_ref().map(|known| known.body.read(EXTRAS)).unwrap_or_default();
        Some(SourceItem {
            id: resource.id,
            type_name: resource.type_name.clone(),
            slot,
            detail,
            home,
            title: (!is_home).then_some(title),
            is_on: self.graph.is_created(resource.id),
            settings,
            is_in_azurerm_words: resource.is_azurerm && by_schema.is_none(),
            remarks,
            condition: condition.or_else(|| instance.enabled.flag().is_none().then(|| "an input".to_owned())),
            hides_extensions: extras.get("lock").is_some() || !extras.read("roleAssignments").items().is_empty(),
            name,
            own: Written {
                symbol: self.graph.evaluator.symbol_of(resource.id).to_owned(),
                ignored: ignored(&resource.body),
                origin: instance.body.origin.clone(),
                type_name: instance.type_name,
                dialect: instance.dialect,
                address: instance.address,
                state_address: instance.state_address,
            },
        })
    }

    fn inline_subnet(&mut self, network: &AnyResource, body: &Val) -> Option<SourceItem> {
        let subnet = AnyResource {
            type_name: ResourceKind::Subnet.arm_type().to_owned(),
            name: body.read("name"),
            parent: Some(network.id),
            parent_arguments: Vec::new(),
            body: body.clone(),
            ..*network
        };
        let mut item = self.item(network)?;
        item.name = outline::of(self.graph, &subnet.name);
        item.detail = Detail::Name(item.name.to_lowercase());
        item.slot = format!("{}|{}|{}", subnet.type_name.to_lowercase(), item.slot, item.detail.text());
        item.title = Some(format!("subnet {}", code(&outline::shown(&item.name))));
        item.settings = self.settings_as_written(&subnet);
        (item.type_name, item.remarks) = (subnet.type_name, Vec::new());
        // No state has it on its own.
        item.own.dialect = Dialect::Arm;
        Some(item)
    }

    fn remarks(&mut self, resource: &AnyResource, is_home: bool) -> Vec<String> {
        let evaluator = &self.graph.evaluator;
        let instance = &evaluator.instances[resource.id];
        let mut remarks = Vec::new();
        if instance.state_address.is_none() {
            remarks
                .push("It stands in a loop whose keys are not known, so the loop may deploy more or fewer.".to_owned());
        }
        if let Some(module) =
            evaluator.remote_module_of(resource.id).filter(|_| instance.provenance == InstanceSource::StandIn)
        {
            let module = code(module.rsplit_once(':').map_or(&module, |(path, _)| path));
            if is_home {
                remarks.push(format!("The module {module} deploys it, with defaults that are not known."));
            }
        }
        if let Some(alias) = evaluator.provider_alias_of(resource.id) {
            remarks.push(format!("It is deployed through the provider {}.", code(&alias)));
        }
        let is_placed = is_home && !resource.is(ResourceKind::Group.arm_type());
        if is_placed && resource.group != AMBIENT_GROUP && self.owner_of(resource.group).is_none() {
            remarks.push("It is in another resource group, and a definition creates all in one.".to_owned());
        }
        remarks
    }

    fn standing(&mut self, resource: &AnyResource, depth: usize) -> Standing {
        let type_name = resource.type_name.to_lowercase();
        let own = |detail: &str, home: Option<String>| Standing { slot: format!("{type_name}|{detail}"), home };
        if let Some(owner) = self.owner_of(resource.id) {
            return own(&owner, Some(owner.clone()));
        }
        let name = outline::of(self.graph, &resource.name).to_lowercase();
        let text = |this: &Self, paths: &[&str]| outline::of(this.graph, &resource.read(paths)).to_lowercase();
        if let Some(known) = self.graph.get(resource.id).filter(|known| known.kind.is_extension()) {
            let properties = known.body.read("properties");
            let holder = [identity::PRINCIPAL_ID, workload::PRINCIPAL_ID]
                .into_iter()
                .find_map(|attribute| properties.read("principalId").attribute_of(attribute))
                .and_then(|holder| self.owner_of(holder));
            let role = role(&properties).and_then(|role| role.text()).unwrap_or_default().to_lowercase();
            let whose = holder.clone().unwrap_or_else(|| self.scope_of(&known.anchor).text().to_owned());
            return own(&format!("{whose}|{role}"), holder);
        } else if resource.is(ResourceKind::Endpoint.arm_type()) {
            let target = self.graph.target_of(resource).and_then(|target| self.owner_of(target));
            let groups = [
                "properties.privateLinkServiceConnections.properties.groupIds",
                "private_service_connection.subresource_names",
            ];
            let group = crate::shapes::single(&resource.read(&groups)).text().unwrap_or_default().to_lowercase();
            return own(&format!("{}|{group}", target.as_deref().unwrap_or_default()), target.clone());
        } else if resource.is(ResourceKind::DnsZone.arm_type()) {
            return own(&name, None);
        }
        // Its environment may be known by its id alone.
        let is_content =
            resource.is(ResourceKind::Storage.arm_type()) || resource.is(ResourceKind::DaprComponent.arm_type());
        if is_content && resource.parent.is_none_or(|parent| self.owner_of(parent).is_some()) {
            return own(&name, Some("environment".to_owned()));
        }
        let Some(parent) = resource.parent.filter(|_| depth < MAX_DEPTH) else {
            return own(&format!("#{}", resource.id), None);
        };
        let parent = self.graph.any(parent);
        let Standing { slot, home } = self.standing(&parent, depth + 1);
        // Nothing refers to these by name, so it is what they do that tells them apart.
        let detail = match type_name.rsplit('/').next().unwrap_or_default() {
            "firewallrules" => format!(
                "{}-{}",
                text(self, &["properties.startIpAddress", "start_ip_address"]),
                text(self, &["properties.endIpAddress", "end_ip_address"])
            ),
            "managedcertificates" => text(self, &["properties.subjectName", "subject_name"]),
            "virtualnetworklinks" | "privatednszonegroups" => String::new(),
            _ => name,
        };
        own(&format!("{slot}|{detail}"), home)
    }

    fn scope_of(&mut self, id: &Val) -> Detail {
        let Some((top, path)) = self.graph.locate_top(id) else {
            return Detail::Id(outline::of(self.graph, id).to_lowercase());
        };
        match self.owner_of(top).filter(|owner| !self.found_by_id.contains(owner)) {
            Some(owner) => Detail::Part(owner + &path.to_lowercase()),
            None => {
                let name = self.graph.any(top).name.clone();
                Detail::Id(format!("{}/{}{path}", outline::HOLE, outline::of(self.graph, &name)).to_lowercase())
            }
        }
    }
}

fn schema_of(kind: ResourceKind) -> Option<Kind> {
    if kind == ResourceKind::Lock { Some(schema::Lock::KIND) } else { kind.declaration().properties }
}

fn noun(resource: &AnyResource) -> String {
    match types::declarations().find(|declared| resource.is(declared.arm_type)) {
        Some(declared) => declared.noun.to_owned(),
        None if resource.type_name.ends_with("/firewallRules") => "firewall rule".to_owned(),
        None => code(resource.type_name.rsplit('/').next().unwrap_or_default()),
    }
}
