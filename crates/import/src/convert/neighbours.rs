//! The resource group, and the neighbours that workloads refer to. Only what is referred to is carried.

use std::rc::Rc;

use stowplan_core::Severity;
use stowplan_core::document::Node;
use stowplan_core::inputs::{Scope, input_key};
use stowplan_core::resources::{Attribute, ResourceKind, Section, SettingValue};
use stowplan_core::rules::sources::OTHER_REGION;
use stowplan_core::schema::{self, Declared, Kind};
use stowplan_core::words::series;

use super::Converter;
use super::environment::says_something;
use crate::evaluate::{AMBIENT_GROUP, Dialect, is_same};
use crate::shapes::Resource;
use crate::value::Val;

/// What any neighbour may set that is carried or has a report of its own, in lower case and without underscores.
const CARRIED: [&str; 7] = ["name", "location", "resourcegroupname", "tags", "lifecycle", "timeouts", "accesspolicies"];
/// Azure's defaults, which a definition leaves as they are.
const DEFAULTS: [(&str, &str); 2] = [("publicnetworkaccess", "Enabled"), ("publicnetworkaccessenabled", "true")];

impl Converter<'_, '_, '_> {
    /// Sets a field under `section`, unless the value says nothing.
    pub(super) fn put(&mut self, section: &[&str], shape: Kind, key: &str, value: &Val) {
        let hint = format!("{} {key}", section.last().unwrap_or(&""));
        let field = shape.shape().and_then(|shape| shape.field(key));
        if let Some(node) = field.and_then(|field| self.node(field, field.kind, value, &hint)) {
            *self.section(section).entry(key) = node;
        }
    }

    pub(super) fn section(&mut self, path: &[&str]) -> &mut Node {
        let node = path.iter().fold(&mut self.document, |node, key| node.entry(key));
        if node.is_null() {
            *node = Node::empty_map();
        }
        node
    }

    /// The project's group and region are those of its first workload, or else of its environment.
    pub(super) fn convert_place(&mut self, environment: &Val, workloads: &[Rc<Resource>]) {
        let environment = environment
            .attribute_of(Attribute::ID)
            .filter(|id| self.graph.is_created(*id))
            .and_then(|id| self.graph.get(id))
            .filter(|it| !it.name.is_null());
        let placed: Vec<_> = workloads.iter().chain(&environment).cloned().collect();
        let group = self.graph.canonical(placed.first().map_or(AMBIENT_GROUP, |first| first.group));
        self.owners.insert(group, "resourceGroup".to_owned());
        let name = self.graph.evaluator.argument_of(group, "name");
        self.put(&["resourceGroup"], schema::ResourceGroup::KIND, "name", &name);
        if !self.graph.is_created(group) {
            *self.section(&["resourceGroup"]).entry("existing") = Node::bare(true);
        }
        let tags = self.graph.evaluator.argument_of(group, "tags").with("azd-env-name", Val::default());
        if !tags.entries().is_empty() {
            self.leave_behind(
                &tags.origin,
                "A definition's resource group has no tags of its own, only the project's.",
            );
        }
        for resource in &placed {
            if self.graph.canonical(resource.group) != group {
                self.leave_behind(
                    &resource.body.origin,
                    "This resource is in another resource group, and a definition has one.",
                )
                .severity = Severity::Warning;
            }
        }

        let compact = |location: &Val| match &location.data {
            crate::value::Data::Text(text) => Val::from(region(text)).at(&location.origin),
            _ => location.clone(),
        };
        let locations: Vec<_> = environment
            .iter()
            .chain(workloads)
            .map(|it| compact(&it.body.read("location")))
            .filter(|it| !it.is_null())
            .collect();
        let Some(first) = locations.first() else { return };
        let is_other = |it: &&Val| it.text().zip(first.text()).is_some_and(|(a, b)| region(&a) != region(&b));
        if let Some(other) = locations.iter().find(is_other) {
            let message = "This region is not that of the environment or of the other workloads. A workload must be \
                           where its environment is.";
            self.findings.push(OTHER_REGION.finding(other.origin.as_ref(), message));
        }
        // The group's own region is what a definition without one means.
        if !first.as_opaque().is_some_and(|opaque| opaque.source.ends_with(".location")) {
            self.put(&[], schema::Project::KIND, "location", first);
        }
    }

    /// What a reference calls this instance, carrying it over if there is room for it.
    pub(super) fn owner(&mut self, id: usize) -> Option<String> {
        let id = self.graph.canonical(id);
        if let Some(owner) = self.owners.get(&id) {
            return Some(owner.clone());
        }
        let instance = self.graph.evaluator.instances[id].clone();
        let is_there = instance.is_existing || instance.enabled.flag() == Some(true);
        let resource = self.graph.get(id).filter(|_| is_there)?;
        // The group, the environment and the workloads are carried before anything refers to them.
        let declaration = resource.kind.declaration();
        let is_carried_first =
            resource.kind.is_workload() || matches!(resource.kind, ResourceKind::Group | ResourceKind::Environment);
        let home = declaration.section.filter(|_| !is_carried_first && !declaration.attributes.is_empty())?;
        let section = home.key();
        let mut path = vec![section];
        let key;
        if let Section::Keyed(_) = home {
            let label = self.graph.evaluator.label_of(id).unwrap_or("runtime");
            let wanted = input_key(label);
            key = self.keys.key(
                section,
                &instance.address,
                wanted.strip_suffix("Identity").filter(|it| !it.is_empty()).unwrap_or(&wanted),
            );
            path.push(&key);
        } else if self.document.get(section).is_some() {
            return None;
        }
        self.owners.insert(id, path.join("."));
        self.neighbour(&path, &resource);
        self.neighbour_settings(&path, &resource);
        self.report_other_settings(&resource);
        Some(path.join("."))
    }

    pub(super) fn neighbour(&mut self, path: &[&str], resource: &Resource) {
        const SHAPE: Kind = schema::Neighbour::KIND;
        self.section(path).origin.clone_from(&resource.body.origin);
        let group = self.graph.canonical(resource.group);
        let is_in_project_group = group == AMBIENT_GROUP || self.owners.contains_key(&group);
        if self.graph.is_created(resource.id) {
            self.report_other_place(resource, is_in_project_group);
            self.put(path, SHAPE, "name", &resource.name);
            let tags = resource.body.read("tags").with("azd-env-name", Val::default());
            return self.put(path, SHAPE, "tags", &tags);
        }
        let [group_name, subscription] =
            ["name", "subscription"].map(|key| self.graph.evaluator.argument_of(group, key));
        let in_subscription = (!subscription.is_null()).then(|| {
            let kind = format!("/providers/{}/", resource.kind.arm_type());
            Val::join(&[
                "/subscriptions/".into(),
                subscription,
                "/resourceGroups/".into(),
                group_name.clone(),
                kind.into(),
                resource.name.clone(),
            ])
        });
        let id = resource.body.read("id").or(in_subscription.flatten().unwrap_or_default());
        if !id.is_null() {
            return self.put(path, SHAPE, "id", &id);
        }
        self.put(path, SHAPE, "name", &resource.name);
        *self.section(path).entry("existing") = Node::bare(true);
        if !is_in_project_group {
            self.put(path, SHAPE, "resourceGroup", &group_name);
        }
    }

    /// The place of the environment has been compared with that of the workloads.
    fn report_other_place(&mut self, resource: &Resource, is_in_project_group: bool) {
        let scope = Scope::new(&self.document, self.stage);
        let (ours, its) = (scope.project().location().get(), resource.body.read("location").text());
        let is_elsewhere = ours.zip(its).is_some_and(|(ours, its)| region(&ours) != region(&its));
        if (is_elsewhere || !is_in_project_group) && resource.kind != ResourceKind::Environment {
            self.leave_behind(
                &resource.body.origin,
                "This resource is in another region or resource group, and a definition creates all in one. To keep \
                 it where it is, mark it `existing`.",
            );
        }
    }

    fn report_other_settings(&mut self, resource: &Resource) {
        if !self.graph.is_created(resource.id) {
            return;
        }
        let source = self.graph.evaluator.body_of(resource.id);
        let is_azurerm = self.graph.evaluator.instances[resource.id].dialect == Dialect::Azurerm;
        let settings = if is_azurerm { source } else { resource.body.read("properties") };
        let is_lost = |key: &str, value: &Val| {
            let squashed = key.replace('_', "").to_lowercase();
            let is_default = DEFAULTS.iter().any(|(own, default)| *own == squashed && value.is(default));
            let is_known = CARRIED.contains(&squashed.as_str()) || is_declared(resource.kind, key, value);
            !is_known && !is_default && says_something(value)
        };
        let lost = settings.entries().iter().filter_map(|(key, value)| key.text().filter(|key| is_lost(key, value)));
        let lost: Vec<_> = lost.map(|key| format!("`{key}`")).collect();
        if !lost.is_empty() {
            let message = format!(
                "A definition does not carry {} of this resource. To keep it as it is, mark it `existing`.",
                series(&lost, "and")
            );
            self.leave_behind(&resource.body.origin, message);
        }
    }

    fn neighbour_settings(&mut self, path: &[&str], resource: &Resource) {
        let declaration = resource.kind.declaration();
        let Some(section) = schema::Project::KIND.shape().and_then(|project| project.field(path[0])) else { return };
        let shape = section.kind.item();
        let is_created = self.graph.is_created(resource.id);
        for setting in declaration.settings.iter().filter(|_| is_created) {
            let value = resource.body.read(setting.arm);
            match (setting.value, setting.otherwise) {
                (SettingValue::Field(key), _) => self.put(path, shape, key, &value),
                (SettingValue::Switch(key), _) if value.flag() != Some(false) => self.put(path, shape, key, &value),
                (SettingValue::Flag(fixed), Some(message)) if (value.flag() == Some(true)) != fixed => {
                    let message = format!("{message} To keep it as it is, mark it `existing`.");
                    self.leave_behind(&resource.body.origin, message);
                }
                _ => {}
            }
        }
        for (key, kind) in declaration.children {
            let children = self.children_of(resource, *kind);
            self.put(path, shape, key, &children);
        }
    }

    /// The children of one kind, as the map that a definition keeps them in.
    fn children_of(&mut self, parent: &Resource, kind: ResourceKind) -> Val {
        let parent = Val::from(crate::value::Piece::Attribute(parent.id, Attribute::ID));
        let mut children = self.graph.created(kind);
        children.retain(|it| it.name.text().is_some() && is_same(&self.graph.environment_of(it), &parent));
        self.owners.extend(children.iter().map(|child| (child.id, String::new())));
        let whole = kind.declaration().settings.iter().find(|setting| matches!(setting.value, SettingValue::Entry));
        let path = whole.map_or("properties", |setting| setting.arm);
        Val::map(children.iter().map(|child| (child.name.clone(), child.body.read(path))))
    }
}

/// Whether a definition keeps what a resource says at `key`, which is an azurerm argument or one of ARM's properties.
fn is_declared(kind: ResourceKind, key: &str, value: &Val) -> bool {
    let mut is_mentioned = false;
    for setting in kind.declaration().settings.iter().filter(|setting| setting.is_imported()) {
        let property = setting.arm.strip_prefix("properties.").unwrap_or(setting.arm);
        let (head, rest) = property.split_once('.').unwrap_or((property, ""));
        let own = if setting.azurerm.contains(&key) || head.eq_ignore_ascii_case(key) && rest.is_empty() {
            value.clone()
        } else if head.eq_ignore_ascii_case(key) {
            value.read(rest)
        } else {
            continue;
        };
        is_mentioned = true;
        if let SettingValue::Text(fixed) = setting.value
            && !own.is_null()
            && !own.is(fixed)
        {
            return false;
        }
    }
    is_mentioned
}

/// Azure takes `West Europe` for `westeurope`.
fn region(location: &str) -> String {
    location.replace(' ', "").to_lowercase()
}
