//! Resources on the azurerm provider. Settings and plain fields map by their declarations; the reshaped ones map here.

use super::hcl::Block;
use crate::order;
use crate::plan::{Function, Plan, Resource, Term};
use crate::resources::{Attribute, Parent, Placement, ResourceKind, environment};
use crate::schema::{self, Azurerm, Declared, Field, Kind, Names, SYSTEM_IDENTITY};

pub fn fill_lookup(plan: &Plan, resource: &Resource, block: &mut Block) {
    block.set("name", resource.name.clone());
    if resource.kind != ResourceKind::Group {
        block.set("resource_group_name", plan.group_name(resource));
    }
}

pub fn fill_resource(plan: &Plan, resource: &Resource, block: &mut Block) {
    let declaration = resource.kind.declaration();
    block.set("name", resource.name.clone());
    fill_placement(plan, resource, block);
    if let Some(identity) = Block::of_identity(&resource.identity) {
        block.blocks.push(Block { field: resource.field.as_ref().map(|path| path.key("identities")), ..identity });
    }
    for setting in declaration.settings {
        let (Some(argument), Some(value)) = (setting.azurerm.first(), resource.body.get_at(setting.arm)) else {
            continue;
        };
        match setting.to_azurerm {
            Some(convert) => block.set_at(argument, convert(plan, value)),
            None => block.set_at(argument, value.clone()),
        }
    }
    if let Some(kind) = declaration.properties {
        fill(block, kind, resource.properties());
    }
    block.set("tags", resource.tags.clone());
    if let Some(complete) = declaration.complete_azurerm {
        complete(plan, resource, block);
    }
    follow_parent(plan, resource, block);
}

/// A child that names its parent by name would outlive, in the state, a parent that is replaced under that name.
fn follow_parent(plan: &Plan, resource: &Resource, block: &mut Block) {
    let Placement::Parent(Parent { azurerm: (_, Attribute::NAME), kind, .. }) = resource.kind.declaration().placement
    else {
        return;
    };
    if resource.parent().is_some_and(|parent| plan.resources[parent].existing.is_none()) {
        let reason = format!("The {} takes this {} with it.", kind.noun(), resource.kind.noun());
        block.lifecycle(&reason).set("replace_triggered_by", Term::list([plan.anchor_id(resource)]));
    }
}

fn fill_placement(plan: &Plan, resource: &Resource, block: &mut Block) {
    match resource.kind.declaration().placement {
        Placement::Subscription => block.set("location", plan.location.clone()),
        Placement::Group => {
            block.set("resource_group_name", plan.group_name(resource));
            // The provider puts an app where its environment is.
            if resource.kind != ResourceKind::App {
                block.set("location", plan.location_of(resource));
            }
            block.set(environment::ID_ARGUMENT, resource.properties().get("environmentId").cloned());
        }
        Placement::Parent(parent) => {
            let (argument, attribute) = parent.azurerm;
            if attribute == Attribute::NAME {
                block.set("resource_group_name", plan.group_name(resource));
            }
            block.set(argument, resource.parent().map(|id| plan.attribute(id, attribute)));
        }
        Placement::Scope => block.set("scope", plan.anchor_id(resource)),
        Placement::State => {}
    }
}

/// Writes the fields of an object of the given kind into `block`.
fn fill(block: &mut Block, kind: Kind, object: &Term) {
    for (key, value) in object.entries() {
        let Some(field) = key.as_text().and_then(|key| kind.shape()?.field(key)) else { continue };
        match (field.azurerm, field.azurerm_name()) {
            (Azurerm::Flattened, _) => fill(block, field.kind, value),
            (Azurerm::Reshaped, _) => fill_reshaped(block, field, object, value),
            (_, Some(name)) if field.kind.item().shape().is_some() => {
                let is_off = field.kind.is::<schema::Dapr>() && value.get("enabled") != Some(&true.into());
                let items =
                    if matches!(field.kind, Kind::List(_)) { value.items() } else { std::slice::from_ref(value) };
                block
                    .blocks
                    .extend(items.iter().filter(|_| !is_off).map(|item| nested(&name, field.kind.item(), item)));
            }
            (_, Some(name)) if is_capitalised_system(kind, field, value) => {
                block.set(&name, Term { field: value.field.clone(), .."System".into() });
            }
            (_, Some(name)) => block.set(&name, value.clone()),
            (_, None) => {}
        }
    }
    if (kind.is::<schema::Scaler>() || kind.is::<schema::JobRule>()) && !block.has("metadata") {
        block.set("metadata", Term::object([]));
    }
    // A name reads best at the top.
    order::sort_by_key(&mut block.arguments, |(name, _)| name != "name");
}

/// A registry's identity is passed through as it is; elsewhere the provider insists on a capital.
fn is_capitalised_system(parent: Kind, field: &Field, value: &Term) -> bool {
    field.refers == Some(Names::Identity)
        && value.as_text() == Some(SYSTEM_IDENTITY)
        && !parent.is::<schema::Registry>()
}

/// The block of an object of the given kind.
pub fn nested(name: &str, kind: Kind, item: &Term) -> Block {
    let (when, object) = item.guarded();
    let mut block = Block { when: when.cloned(), field: object.field.clone(), ..Block::new(name, &[]) };
    fill(&mut block, kind, object);
    block
}

fn fill_reshaped(block: &mut Block, field: &Field, parent: &Term, value: &Term) {
    match field.key {
        "probes" => block.blocks.extend(value.items().iter().filter_map(probe)),
        "rules" => block.blocks.extend(value.items().iter().filter_map(scale_rule)),
        "revisionName" if parent.get("latestRevision") != Some(&true.into()) => {
            let suffix = match &value.split("--")[..] {
                [_, suffix] => suffix.clone(),
                _ => Term::function(Function::Piece(1), [value.clone(), "--".into()]),
            };
            block.set("revision_suffix", Term { field: value.field.clone(), ..suffix });
        }
        // The provider takes an IP rule's description but never sends it, so every plan would show a change.
        "description" => block.comment = value.as_text().map(String::from),
        _ => {}
    }
}

fn probe(item: &Term) -> Option<Block> {
    let probe = item.guarded().1;
    let kind = probe.get("type")?.as_text()?.to_lowercase();
    let mut block = nested(&format!("{kind}_probe"), schema::Probe::KIND, item);
    let default = if probe.get("httpGet").is_some() { "HTTP" } else { "TCP" };
    let transport = block.remove("transport").unwrap_or_else(|| default.into());
    block.arguments.insert(0, ("transport".to_owned(), transport));
    if kind != "readiness" {
        block.remove("success_count_threshold");
    }
    Some(block)
}

fn scale_rule(item: &Term) -> Option<Block> {
    let (when, rule) = item.guarded();
    let mut kinds = schema::ScaleRule::KIND.shape()?.fields().filter(|field| field.kind.shape().is_some());
    let (field, settings) = kinds.find_map(|field| Some((field, rule.get(field.key)?)))?;
    let mut block = Block {
        when: when.cloned(),
        field: rule.field.clone(),
        ..nested(&field.azurerm_name()?, field.kind, settings)
    };
    block.arguments.insert(0, ("name".to_owned(), rule.get("name")?.clone()));
    if let Some(spec) = crate::azure::scalers::ScalerSpec::named(field.key) {
        let target = settings.get("metadata").and_then(|metadata| metadata.get(spec.target)).cloned();
        block.set("concurrent_requests", target.unwrap_or_else(|| "10".into()));
    }
    Some(block)
}
