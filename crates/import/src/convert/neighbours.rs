//! The resource group, and the neighbours that workloads refer to. Only what is referred to is carried.

use std::rc::Rc;

use heck::ToUpperCamelCase;
use stowplan_core::document::Node;
use stowplan_core::inputs::input_key;
use stowplan_core::resources::{Attribute, DefinitionSection, ResourceKind, SettingValue};
use stowplan_core::rules::sources::OTHER_REGION;
use stowplan_core::schema::{self, Declared, Kind};

use super::{Additions, Converter, services};
use crate::evaluate::{AMBIENT_GROUP, is_same};
use crate::shapes::ShapedResource;
use crate::value::{Data, Piece, Val};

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

    /// What a reference calls this instance, carrying it over if there is room for it.
    pub(super) fn owner(&mut self, id: usize) -> Option<String> {
        let id = self.graph.canonical(id);
        if let Some(owner) = self.owners.get(&id) {
            return Some(owner.clone());
        }
        let instance = self.graph.evaluator.instances[id].clone();
        if self.additions != Additions::Allowed {
            return None;
        } else if instance.kind.is_none() {
            return services::service_owner(self, id);
        }
        let is_there = instance.is_existing || instance.enabled.flag() == Some(true) || self.switched.contains(&id);
        let resource = self.graph.get(id).filter(|_| is_there)?;
        // The group, the environment and the workloads are carried before anything refers to them.
        let declaration = resource.kind.declaration();
        let is_carried_first =
            resource.kind.is_workload() || matches!(resource.kind, ResourceKind::Group | ResourceKind::Environment);
        let home = declaration.section.filter(|_| !is_carried_first && !declaration.attributes.is_empty())?;
        let section = home.key();
        let mut path = vec![section];
        let key;
        if let DefinitionSection::Keyed(_) = home {
            let mut wanted = self.names_for(id, &resource.name, "identity");
            wanted.push("runtime".to_owned());
            key = self.keys.key_among(section, &instance.address, &wanted);
            path.push(&key);
        } else if self.document.get(section).is_some() {
            return None;
        }
        self.owners.insert(id, path.join("."));
        neighbour(self, &path, &resource);
        neighbour_settings(self, &path, &resource);
        if self.switched.contains(&id) && self.takes_over(id) {
            self.put(&path, schema::Identity::KIND, "enabled", &instance.enabled);
        }
        Some(path.join("."))
    }

    /// What its author calls a resource, as keys: its label, and then its name. Each is without the `noun` at its end.
    pub(super) fn names_for(&self, id: usize, name: &Val, noun: &str) -> Vec<String> {
        let label = self.graph.evaluator.instances.label_of(id).map(String::from);
        let name = self.literal_words(name);
        let name = name.strip_prefix("id-").or(name.strip_prefix("uai-")).unwrap_or(&name);
        let name = name.strip_prefix(&format!("{}-", self.project_name())).unwrap_or(name);
        let without_noun = |text: &str| {
            let key = input_key(text);
            let stem = key.strip_suffix(&noun.to_upper_camel_case()).filter(|stem| !stem.is_empty());
            stem.unwrap_or(&key).to_owned()
        };
        label.as_deref().into_iter().chain([name]).filter(|text| text.len() > 1).map(without_noun).collect()
    }

    fn project_name(&self) -> &str {
        self.document.get("name").and_then(Node::scalar).unwrap_or_default()
    }

    /// The words of a name that are the same in every stage.
    pub(super) fn literal_words(&self, name: &Val) -> String {
        let literal = |piece: &Piece| if let Piece::Literal(text) = piece { text.to_string() } else { "-".to_owned() };
        let text =
            name.text().map_or_else(|| name.pieces().iter().flatten().map(literal).collect(), |it| it.to_string());
        let words = text.split('-').filter(|word| !word.is_empty());
        let lasting: Vec<_> = words.filter(|word| self.stage.is_none_or(|it| !it.eq_ignore_ascii_case(word))).collect();
        lasting.join("-")
    }
}

/// The project's group and region are those of its first workload, or else of its environment.
pub(super) fn convert_place(converter: &mut Converter, environment: &Val, workloads: &[Rc<ShapedResource>]) {
    let environment = environment
        .attribute_of(Attribute::ID)
        .filter(|id| converter.graph.is_created(*id))
        .and_then(|id| converter.graph.get(id))
        .filter(|it| !it.name.is_null());
    let group = converter
        .graph
        .canonical(workloads.first().or(environment.as_ref()).map_or(AMBIENT_GROUP, |first| first.group));
    converter.owners.insert(group, "resourceGroup".to_owned());
    let name = converter.graph.evaluator.argument_of(group, "name");
    converter.put(&["resourceGroup"], schema::ResourceGroup::KIND, "name", &name);
    if converter.takes_over(group) {
        let tags = converter.graph.evaluator.argument_of(group, "tags").with("azd-env-name", Val::default());
        converter.put(&["resourceGroup"], schema::ResourceGroup::KIND, "tags", &tags);
    } else {
        *converter.section(&["resourceGroup"]).entry("existing") = Node::bare(true);
    }

    let compact = |location: &Val| match &location.data {
        Data::Text(text) => Val::from(region(text)).at(&location.origin),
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
        converter.findings.push(OTHER_REGION.finding(other.origin.as_ref(), message));
    }
    converter.project_location = first.clone();
    // The group's own region is what a definition without one means.
    if !first.as_opaque().is_some_and(|opaque| opaque.source.ends_with(".location")) {
        converter.put(&[], schema::Project::KIND, "location", first);
    }
}

pub(super) fn neighbour(converter: &mut Converter, path: &[&str], resource: &ShapedResource) {
    place_neighbour(converter, path, resource, converter.takes_over(resource.id));
}

pub(super) fn place_neighbour(
    converter: &mut Converter,
    path: &[&str],
    resource: &ShapedResource,
    is_taken_over: bool,
) {
    const SHAPE: Kind = schema::Neighbour::KIND;
    converter.section(path).origin.clone_from(&resource.body.origin);
    let group = converter.graph.canonical(resource.group);
    let is_in_project_group = group == AMBIENT_GROUP || converter.owners.contains_key(&group);
    if is_taken_over {
        converter.put(path, SHAPE, "name", &resource.name);
        let tags = resource.body.read("tags").with("azd-env-name", Val::default());
        return converter.put(path, SHAPE, "tags", &tags);
    }
    let [group_name, subscription] =
        ["name", "subscription"].map(|key| converter.graph.evaluator.argument_of(group, key));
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
    let own_id = if converter.graph.is_created(resource.id) { Val::default() } else { resource.body.read("id") };
    let id = own_id.or(in_subscription.flatten().unwrap_or_default());
    if !id.is_null() {
        return converter.put(path, SHAPE, "id", &id);
    }
    converter.put(path, SHAPE, "name", &resource.name);
    *converter.section(path).entry("existing") = Node::bare(true);
    if !is_in_project_group {
        converter.put(path, SHAPE, "resourceGroup", &group_name);
    }
}

fn neighbour_settings(converter: &mut Converter, path: &[&str], resource: &ShapedResource) {
    let declaration = resource.kind.declaration();
    let Some(section) = schema::Project::KIND.shape().and_then(|project| project.field(path[0])) else { return };
    let shape = section.kind.item();
    let is_created = converter.takes_over(resource.id);
    for setting in declaration.settings.iter().filter(|_| is_created) {
        let value = resource.body.read(setting.arm);
        match setting.value {
            // That is what leaving either out says.
            _ if value.data == Data::Bool(false) => {}
            SettingValue::Field(key) | SettingValue::FieldIfSet(key) | SettingValue::Switch(key) => {
                converter.put(path, shape, key, &value);
            }
            SettingValue::IdOf(_) if converter.is_import() => {
                let source = converter.graph.any(resource.id).read(&[&[setting.arm], setting.azurerm].concat());
                source.attribute_of(Attribute::ID).and_then(|id| converter.owner(id));
            }
            _ => {}
        }
    }
    if is_created && converter.is_import() {
        let source = converter.graph.any(resource.id);
        let allowed = services::allowed_ips(converter.graph, &source);
        converter.put(path, shape, "allowedIps", &allowed);
    }
    // Terraform can import a secret only by its version, which no template tells.
    if converter.adopts() && !converter.graph.evaluator.is_terraform(resource.id) {
        return;
    }
    for (key, kind) in declaration.children {
        let children = children_of(converter, resource, *kind);
        converter.put(path, shape, key, &children);
    }
}

/// The children of one kind, as the map that a definition keeps them in.
fn children_of(converter: &mut Converter, parent: &ShapedResource, kind: ResourceKind) -> Val {
    let parent = Val::from(Piece::Attribute(parent.id, Attribute::ID));
    let mut children = converter.graph.created(kind);
    children.retain(|it| it.name.text().is_some() && is_same(&converter.graph.environment_of(it), &parent));
    let whole = kind.declaration().settings.iter().find(|setting| matches!(setting.value, SettingValue::Entry));
    let path = whole.map_or("properties", |setting| setting.arm);
    Val::map(children.iter().map(|child| (child.name.clone(), child.body.read(path))))
}

/// Azure takes `West Europe` for `westeurope`.
pub fn region(location: &str) -> String {
    location.replace(' ', "").to_lowercase()
}
