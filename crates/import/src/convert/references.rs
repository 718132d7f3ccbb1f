//! Values that no file can know, and that a definition has a reference for.

use stowplan_core::azure::context::{self, CLOUD_ADDRESSES, CloudAddress};
use stowplan_core::reference::Part;
use stowplan_core::resources::{Attribute, ResourceKind, registry};
use stowplan_core::wiring::AttributeRead;

use super::{Converter, services};
use crate::evaluate::AMBIENT_GROUP;
use crate::graph::SourceGraph;
use crate::value::{Opaque, Piece, Val};

/// The built-in input for the tenant, the subscription or an address of the cloud.
pub(super) fn look_up_for(graph: &SourceGraph, opaque: &Opaque) -> Option<String> {
    let read = sole_read(opaque).filter(|read| {
        let type_name = &graph.evaluator.instances[read.resource].type_name;
        type_name.ends_with("_client_config") || type_name == "azurerm_subscription"
    });
    let key = match (&*opaque.source, read.map(|read| &*read.attribute)) {
        ("subscription().tenantId", _) | (_, Some("tenantid")) => context::TENANT_ID,
        ("subscription().subscriptionId", _) | (_, Some("subscriptionid")) => context::SUBSCRIPTION_ID,
        _ => cloud_address(opaque)?.key,
    };
    Some(Part::Input(key).to_string())
}

/// The text for a value of a service or of the registry.
pub(super) fn reference_for(converter: &mut Converter, opaque: &Opaque) -> Option<String> {
    if let Some((function, arguments)) = opaque.call.as_deref()
        && let [password] = &arguments[..]
        && function != "guid"
    {
        return escaped_password(converter, password);
    }
    if &*opaque.source == "resourceGroup().location" && converter.owners.contains_key(&AMBIENT_GROUP) {
        return Some(reference("resourceGroup", "location"));
    }
    let read = sole_read(opaque)?;
    if let Some(url) = secret_url(converter, read) {
        return Some(url);
    }
    if let Some(service) = converter.passwords.get(&read.resource).copied().filter(|_| read.is("result")) {
        return Some(reference(&converter.owner(service)?, "password"));
    }
    // azapi lists keys through a resource of its own.
    let is_action = converter.graph.type_of(read.resource) == "azapi_resource_action";
    let (holder, is_key) = match is_action {
        true => (converter.graph.evaluator.argument_of(read.resource, "resource_id"), true),
        false => (Piece::Attribute(read.resource, Attribute::ID).into(), read.is_key),
    };
    let (id, path) = converter.graph.locate_top(&holder)?;
    let starts = ["keys.", "output.", "sensitiveoutput."];
    let attribute = starts.iter().find_map(|start| read.attribute.strip_prefix(start)).unwrap_or(&read.attribute);
    let is_spelt = |spellings: &[&str]| {
        spellings.iter().any(|it| AttributeRead::new(id, it, false).attribute.as_ref() == attribute)
    };
    if converter.graph.evaluator.instances[id].kind == Some(ResourceKind::Registry) && converter.is_import() {
        let own = registry::ADMIN_PASSWORD;
        let key = match attribute {
            "adminusername" | "username" => Attribute::NAME.key,
            _ => is_spelt(&[own.arm, own.azurerm]).then_some(own.key)?,
        };
        return Some(reference(&converter.owner(id)?, key));
    }
    let (_, declared) = services::service_type(converter, id)?;
    if is_spelt(&["id", "resource_manager_id"]) {
        return Some(reference(&converter.owner(id)?, "id") + &Part::Literal(&path).to_string());
    }
    // These parts hold the keys of their service.
    let holds_keys = ["/databases/default", "/RootManageSharedAccessKey"].iter().any(|it| path.ends_with(it));
    if !(path.is_empty() || holds_keys && is_key) {
        return None;
    }
    let mut exports = declared.exports.iter().map(|export| export.attribute);
    let (before, key, after) = match exports.find(|own| is_spelt(&[own.arm, own.azurerm])) {
        Some(own) => ("", own.key, ""),
        None => {
            declared.aliases.iter().find(|it| is_spelt(it.attributes)).map(|it| (it.before, it.export, it.after))?
        }
    };
    let owner = converter.owner(id)?;
    if is_key {
        allow_keys(converter, &owner);
    }
    Some(format!("{before}{}{after}", reference(&owner, key)))
}

/// The address of the version that Terraform has written last is as good as that of the latest.
fn secret_url(converter: &mut Converter, read: &AttributeRead) -> Option<String> {
    let is_secret = converter.graph.evaluator.instances[read.resource].type_name == "azurerm_key_vault_secret";
    if !is_secret || !read.is("id") || !converter.is_import() || converter.adopts() {
        return None;
    }
    let name = converter.graph.evaluator.argument_of(read.resource, "name").text()?;
    let vault = converter.graph.evaluator.argument_of(read.resource, "key_vault_id").attribute_of(Attribute::ID)?;
    Some(format!("{}secrets/{}", reference(&converter.owner(vault)?, "uri"), Part::Literal(&name)))
}

/// A service that is only looked up says how workloads sign in to it.
fn allow_keys(converter: &mut Converter, owner: &str) {
    let service = converter.section(&owner.splitn(2, '.').collect::<Vec<_>>());
    if service.get("existing").or(service.get("id")).is_some() {
        *service.entry("auth") = stowplan_core::document::Node::text("password");
    }
}

/// A service's password, made fit for a URL.
fn escaped_password(converter: &mut Converter, password: &Val) -> Option<String> {
    if let Some(text) = password.as_opaque().and_then(|opaque| reference_for(converter, &opaque)) {
        let owner = text.strip_prefix("${{ ")?.strip_suffix(".password }}")?;
        return Some(reference(owner, "urlPassword")).filter(|text| stowplan_core::reference::parse(text).is_ok());
    }
    let declared = &stowplan_core::services::postgres::SERVICE.resource;
    let reading = declared.readings.iter().find(|reading| reading.field == "password")?;
    let servers = converter.graph.created_of_type(declared.arm_type);
    let server = servers.iter().find(|it| converter.takes_over(it.id) && it.read(reading.from) == *password)?;
    Some(reference(&converter.owner(server.id)?, "urlPassword"))
}

/// The same id, starting with that of its service wherever a definition has that.
pub(super) fn by_its_service(converter: &mut Converter, id: &Val) -> Val {
    let Some((top, path)) = converter.graph.locate_top(id).filter(|_| converter.is_import()) else { return id.clone() };
    match converter.graph.evaluator.instances[top].kind {
        None if services::service_type(converter, top).is_some() => {
            Val::join(&[converter.graph.evaluator.foreign_id(top), path.into()]).unwrap_or_default().at(&id.origin)
        }
        None => spelt_out_id(converter, id),
        Some(_) if path.is_empty() => id.clone(),
        Some(_) => Val::join(&[Piece::Attribute(top, Attribute::ID).into(), path.into()]).unwrap_or_default(),
    }
}

/// The same id, made of names. Where those are not known, it stays as it is.
pub(super) fn spelt_out_id(converter: &mut Converter, id: &Val) -> Val {
    let in_network = converter
        .graph
        .subnet_with_id(id)
        .and_then(|(network, it)| Some((network, format!("/subnets/{}", it.name.text()?))));
    let located = in_network.or_else(|| converter.graph.locate_top(id));
    let Some((top, path)) = located.filter(|_| converter.is_import() && id.text().is_none()) else { return id.clone() };
    let resource = converter.graph.any(top);
    let group = converter.graph.canonical(resource.group);
    let [group_name, subscription] =
        ["name", "subscription"].map(|key| converter.graph.evaluator.argument_of(group, key));
    let is_elsewhere = converter.graph.evaluator.provider_alias_of(top).is_some();
    if !resource.type_name.starts_with("Microsoft.") || resource.name.is_null() || is_elsewhere {
        return id.clone();
    }
    let group_id = match group {
        AMBIENT_GROUP => Piece::Attribute(group, Attribute::ID).into(),
        _ => {
            let subscription = subscription.or(Val::opaque("subscription().subscriptionId", ""));
            Val::join(&["/subscriptions/".into(), subscription, "/resourceGroups/".into(), group_name])
                .unwrap_or_default()
        }
    };
    let kind = format!("/providers/{}/", resource.type_name);
    Val::join(&[group_id, kind.into(), resource.name.clone(), path.into()]).map_or(id.clone(), |it| it.at(&id.origin))
}

pub fn cloud_address(opaque: &Opaque) -> Option<&'static CloudAddress> {
    let (_, path) = opaque.source.split_once("environment().")?;
    CLOUD_ADDRESSES.iter().find(|address| address.arm.eq_ignore_ascii_case(path))
}

fn sole_read(opaque: &Opaque) -> Option<&AttributeRead> {
    opaque.reads.first().filter(|_| opaque.is_attribute)
}

fn reference(owner: &str, key: &str) -> String {
    format!("${{{{ {owner}.{key} }}}}")
}
