//! Apps and jobs on the azurerm provider. Plain fields map by their declarations; the reshaped ones map here.

use super::configuration::{Configuration, count};
use super::hcl::Block;
use crate::order;
use crate::plan::{Expr, Function, Operator, Resource, ResourceId, ResourceKind, Term};
use crate::reference::Attribute;
use crate::schema::{self, Azurerm, Declared, Field, Kind, Names, SYSTEM_IDENTITY};

pub fn fill_workload(configuration: &Configuration, resource: &Resource, block: &mut Block) {
    let properties = resource.properties();
    let is_app = resource.kind == ResourceKind::App;
    block.set("name", resource.name.clone());
    block.set("resource_group_name", configuration.group_name(resource));
    block.set("location", (!is_app).then(|| configuration.plan.location.clone()));
    block.set("container_app_environment_id", properties.get("environmentId").cloned());
    if let Some(kind) = resource.identity.type_name(", ") {
        let ids = Some(resource.identity.user_assigned.clone()).filter(|ids| !ids.is_empty()).map(Term::list);
        let identity = Block::new("identity", &[]).with("type", Term::text(kind)).with("identity_ids", ids);
        block.blocks.push(Block { field: resource.field.as_ref().map(|path| path.key("identities")), ..identity });
    }
    fill(block, if is_app { schema::App::KIND } else { schema::Job::KIND }, properties);
    block.set("tags", resource.tags.clone());
}

/// Writes the fields of an object of the given kind into `block`.
pub fn fill(block: &mut Block, kind: Kind, object: &Term) {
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

fn nested(name: &str, kind: Kind, item: &Term) -> Block {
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

fn scale_rule(rule: &Term) -> Option<Block> {
    let mut kinds = schema::ScaleRule::KIND.shape()?.fields().filter(|field| field.kind.shape().is_some());
    let (field, settings) = kinds.find_map(|field| Some((field, rule.get(field.key)?)))?;
    let mut block = Block { field: rule.field.clone(), ..nested(&field.azurerm_name()?, field.kind, settings) };
    block.arguments.insert(0, ("name".to_owned(), rule.get("name")?.clone()));
    if let Some(spec) = crate::azure::scalers::ScalerSpec::named(field.key) {
        let target = settings.get("metadata").and_then(|metadata| metadata.get(spec.target)).cloned();
        block.set("concurrent_requests", target.unwrap_or_else(|| "10".into()));
    }
    Some(block)
}

/// The provider keeps an app's domains in resources of their own.
pub fn custom_domains(configuration: &Configuration, app: ResourceId) -> Vec<Block> {
    let resource = &configuration.plan.resources[app];
    let ingress = resource.properties().get("configuration").and_then(|it| it.get("ingress"));
    let domains = ingress.and_then(|ingress| ingress.get("customDomains")).map_or(&[][..], Term::items);
    let block = |(index, item): (usize, &Term)| {
        let (when, domain) = item.guarded();
        let mut block =
            Block::new("resource", &["azurerm_container_app_custom_domain", &domain_label(resource, index)]);
        let when = resource.when.iter().chain(when).cloned().reduce(|a, b| a.binary(Operator::And, b));
        block.leading.extend(when.as_ref().map(count));
        block.field.clone_from(&domain.field);
        block.set("name", domain.get("name").cloned());
        block.set("container_app_id", Term::from(Expr::Attribute(app, Attribute::Id)));
        let arguments = ["certificate_binding_type", "container_app_environment_certificate_id"];
        if let Some(certificate) = domain.get("certificateId") {
            block.set(arguments[0], domain.get("bindingType").cloned());
            block.set(arguments[1], certificate.clone());
            return block;
        }
        let lifecycle = Block::new("lifecycle", &[]).with("ignore_changes", Term::list(arguments.map(Term::name)));
        block.with_block(Block { comment: Some("The certificate is bound outside Terraform.".to_owned()), ..lifecycle })
    };
    domains.iter().enumerate().map(block).collect()
}

pub fn domain_label(app: &Resource, index: usize) -> String {
    format!("{}_{}", app.label, index + 1)
}
