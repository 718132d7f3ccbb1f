//! Backing services with their parts, read back by the declarations that deploy them.

use std::collections::HashMap;

use stowplan_core::document::Node;
use stowplan_core::resources::firewall::range_between;
use stowplan_core::resources::{ResourceKind, ResourceType, SettingValue};
use stowplan_core::schema::{Kind, Shape};
use stowplan_core::services::{self, EntityList, ServiceType};

use super::{Converter, neighbours};
use crate::graph::{AnyResource, SourceGraph};
use crate::shapes::{ShapedResource, is_guarded, single};
use crate::value::{Data, Piece, Val};

/// The name and the declaration of the type of service that an instance is.
pub(super) fn service_type(converter: &Converter, id: usize) -> Option<(&'static str, &'static ServiceType)> {
    let type_name = converter.graph.type_of(id);
    services::all()
        .find(|(_, declared)| converter.is_import() && declared.resource.arm_type.eq_ignore_ascii_case(&type_name))
}

pub(super) fn service_owner(converter: &mut Converter, id: usize) -> Option<String> {
    let (type_name, declared) = service_type(converter, id)?;
    let instance = converter.graph.evaluator.instances[id].clone();
    let service = converter.graph.any(id);
    if service.name.is_null() || !instance.is_existing && !converter.graph.is_created(id) {
        return None;
    }
    let mut wanted = converter.names_for(id, &Val::default(), declared.resource.symbol);
    wanted.push(declared.starter.0.to_owned());
    wanted.extend(converter.names_for(id, &service.name, declared.resource.symbol));
    let key = converter.keys.key_among("services", &instance.address, &wanted);
    let path = ["services", key.as_str()];
    converter.owners.insert(id, path.join("."));
    *converter.section(&path).entry("type") = Node::text(type_name);
    let is_taken_over = converter.takes_over(id) && is_of_kind(&service, declared.resource);
    neighbours::place_neighbour(converter, &path, &as_resource(&service, declared), is_taken_over);
    if is_taken_over {
        service_settings(converter, &path, &service, declared);
    }
    if let Some([Piece::Input(_)]) = instance.enabled.pieces().as_deref() {
        converter.put(&path, declared.shape, "enabled", &instance.enabled);
    }
    Some(path.join("."))
}

fn service_settings(converter: &mut Converter, path: &[&str], service: &AnyResource, declared: &'static ServiceType) {
    let mut source = service.body.clone();
    let children = converter.graph.children_of(service.id);
    // To azurerm, a cache's one database is a part of the cache.
    if let Some(database) = children.iter().find(|child| child.type_name.ends_with("redisEnterprise/databases")) {
        source = source.with("database", database.read(&["properties"]));
    }
    let mut fields = fields_of(&source, declared.resource, declared.shape);
    if converter.passwords.values().any(|own| *own == service.id) {
        fields = fields.with("password", Val::default());
    }
    for list in declared.lists {
        fields = fields.with(list.key, entities(converter, service.id, list, declared.shape));
    }
    let extensions = children.iter().find(|child| child.name.is("azure.extensions"));
    if let Some(names) = extensions.and_then(|setting| setting.read(&["properties.value", "value"]).text()) {
        fields = fields.with("extensions", Val::list(names.split(',').map(|name| name.trim().into())));
    }
    let location = service.read(&["location"]);
    let own = converter.project_location.text().zip(location.text());
    if own.is_some_and(|(project, own)| super::region(&project) != super::region(&own)) {
        fields = fields.with("location", location);
    }
    let locks = converter.graph.created(ResourceKind::Lock);
    let is_locked = locks.iter().any(|lock| converter.graph.locate(&lock.anchor) == Some((service.id, String::new())));
    fields = fields.with("protect", (is_locked || is_guarded(&service.body)).into());
    fields = fields.with("allowedIps", allowed_ips(converter.graph, service));
    let shape = declared.shape.shape().into_iter().flat_map(Shape::fields);
    for field in shape.filter(|field| !is_default(field.default, &fields.read(field.key))) {
        converter.put(path, declared.shape, field.key, &fields.read(field.key));
    }
}

/// The items of one list. A part whose name is not known has no place in it.
fn entities(converter: &mut Converter, parent: usize, list: &EntityList, holder: Kind) -> Val {
    let Some(kind) = holder.shape().and_then(|shape| shape.field(list.key)).map(|field| field.kind.item()) else {
        return Val::default();
    };
    let mut items = Vec::new();
    for part in converter.graph.children_of(parent).iter().filter(|child| child.is(list.resource.arm_type)) {
        let Some(name) = part.name.text().map(|name| Val::from(&*name).at(&part.name.origin)) else { continue };
        let mut fields = fields_of(&part.body, list.resource, kind).with("name", Val::default());
        for inner in list.lists {
            fields = fields.with(inner.key, entities(converter, part.id, inner, kind));
        }
        let is_short = fields.entries().is_empty();
        let entries = [("name".into(), name.clone())].into_iter().chain(fields.entries().iter().cloned());
        items.push(if is_short || kind.is_scalar() { name } else { Val::map(entries).at(&part.body.origin) });
    }
    if items.is_empty() { Val::default() } else { Val::list(items) }
}

/// The addresses that a firewall admits, as far as a definition can list them.
pub(super) fn allowed_ips(graph: &mut SourceGraph, resource: &AnyResource) -> Val {
    let rules = resource.read(&["properties.networkAcls.ipRules", "network_rules.ip_rules", "network_acls.ip_rules"]);
    let mut ranges: Vec<String> = Vec::new();
    for rule in rules.items() {
        ranges.extend(rule.text().or_else(|| rule.read("value").text()).map(|range| range.to_string()));
    }
    for rule in graph.children_of(resource.id) {
        let first = rule.read(&["properties.startIpAddress", "start_ip_address"]).text();
        let last = rule.read(&["properties.endIpAddress", "end_ip_address"]).text();
        // That one admits all of Azure, and a definition adds it by itself.
        let ends = first.zip(last).filter(|(_, last)| &**last != "0.0.0.0");
        ranges.extend(ends.and_then(|(first, last)| range_between(&first, &last)));
    }
    if ranges.is_empty() { Val::default() } else { Val::list(ranges.into_iter().map(Val::from)) }
}

/// The service whose password each `random_password` is. A definition generates those itself.
pub(super) fn generated_passwords(graph: &mut SourceGraph) -> HashMap<usize, usize> {
    let mut passwords = HashMap::new();
    for (_, declared) in services::all() {
        let Some(reading) = declared.resource.readings.iter().find(|it| it.field == "password") else { continue };
        for server in graph.created_of_type(declared.resource.arm_type) {
            let password = server.read(reading.from).as_opaque().filter(|opaque| opaque.is_attribute);
            let generator = password.and_then(|opaque| Some(opaque.reads.first()?.resource));
            if let Some(id) = generator.filter(|id| graph.type_of(*id) == "random_password") {
                passwords.entry(id).or_insert(server.id);
            }
        }
    }
    passwords
}

/// A workload may know a service by its name alone.
pub(super) fn carry_named_services(converter: &mut Converter) {
    let mut texts = String::new();
    for section in ["apps", "jobs", "environment"].iter().filter_map(|key| converter.document.get(key)) {
        section.walk(&Default::default(), &mut |_, node| texts.extend([node.scalar().unwrap_or_default(), "\n"]));
    }
    for (_, declared) in services::all() {
        for service in converter.graph.created_of_type(declared.resource.arm_type) {
            let name = converter.on_trial(|this| this.field(declared.shape, "name", &service.name));
            if name.as_ref().and_then(Node::scalar).is_some_and(|name| name.len() > 2 && texts.contains(name)) {
                converter.owner(service.id);
            }
        }
    }
}

/// A definition has one kind of storage account, of Cosmos DB and of AI account. Any other can only be looked up.
fn is_of_kind(service: &AnyResource, declared: &ResourceType) -> bool {
    declared.settings.iter().filter(|setting| setting.arm == "kind").all(|setting| {
        let kind = service.read(&[&["kind"], setting.azurerm].concat());
        !matches!(setting.value, SettingValue::Text(own) if !kind.is_null() && !kind.is(own))
    })
}

fn as_resource(service: &AnyResource, declared: &ServiceType) -> ShapedResource {
    let id = service.read(&["resource_id"]);
    ShapedResource {
        id: service.id,
        kind: declared.kind(),
        name: service.name.clone(),
        group: service.group,
        anchor: Val::default(),
        body: Val::object([("tags", service.read(&["tags"])), ("id", id)]).at(&service.body.origin),
        updates: Vec::new(),
        ignores_tag_changes: false,
        unmapped: Vec::new(),
    }
}

/// The fields of `shape` that a resource's body gives, but for those that it leaves at their defaults.
fn fields_of(body: &Val, declared: &ResourceType, shape: Kind) -> Val {
    let mut fields = Val::map([]);
    for setting in declared.settings {
        let own: &[&str] = if setting.to_azurerm.is_none() { setting.azurerm } else { &[] };
        let value = crate::graph::read(body, &[&[setting.arm], own].concat());
        match setting.value {
            SettingValue::Field(key) | SettingValue::FieldIfSet(key) => fields = fields.with(key, value),
            SettingValue::ListOfField(key) => fields = fields.with(key, single(&value)),
            _ => {}
        }
    }
    for reading in declared.readings {
        let value = crate::graph::read(body, reading.from);
        let value = match reading.convert {
            Some(convert) if value.is_null() => convert("").map(Val::from),
            Some(convert) => value.text().and_then(|text| convert(&text)).map(|text| Val::from(text).at(&value.origin)),
            None => Some(value).filter(|value| !value.is_null()),
        };
        fields = value.map_or(fields.clone(), |value| fields.with(reading.field, value));
    }
    let says_something = |(key, value): &&(Val, Val)| {
        let field = shape.shape().zip(key.text()).and_then(|(shape, key)| shape.field(&key));
        field.is_some_and(|field| !is_default(field.default, value))
    };
    Val::map(fields.entries().iter().filter(says_something).cloned())
}

fn is_default(default: Option<&str>, value: &Val) -> bool {
    !matches!(value.data, Data::Symbolic(..)) && default.is_some_and(|default| value.is(default))
}
