//! Apps and jobs.

use heck::ToKebabCase;
use stowplan_core::azure::PLACEHOLDER_IMAGE;
use stowplan_core::document::{Edit, Node, Path};
use stowplan_core::reference::{fold_key, is_key};
use stowplan_core::resources::{ResourceKind, workload};
use stowplan_core::rules::sources::{DOMAIN_WITHOUT_INGRESS, IDENTITY_TYPE, PRINTED_WITHOUT_VALUES};
use stowplan_core::schema::{self, Declared, Kind, REST};

use super::{Converter, value};
use crate::evaluate::{Dialect, RootInput, is_generic};
use crate::shapes::{EXTRAS, ShapedResource, ignored};
use crate::value::{Data, Piece, Val};

/// Keys of `properties` that are handled elsewhere, or that Azure only prints.
pub const OTHER_PROPERTIES: [&str; 14] = [
    "environmentId",
    "managedEnvironmentId",
    "kubeEnvironmentId",
    "provisioningState",
    "runningStatus",
    "latestRevisionName",
    "latestReadyRevisionName",
    "latestRevisionFqdn",
    "customDomainVerificationId",
    "outboundIpAddresses",
    "eventStreamEndpoint",
    "delegatedIdentities",
    "patchingMode",
    "deploymentErrors",
];

const INACTIVE_REVISIONS: &str = "configuration.maxInactiveRevisions";

/// Workloads get their keys first, because they refer to each other.
pub(super) fn reserve(converter: &mut Converter, resource: &ShapedResource) {
    let instance = &converter.graph.evaluator.instances[resource.id];
    let service = resource.body.read("tags").get("azd-service-name").and_then(Val::text).map(|it| it.to_string());
    let label = converter.graph.evaluator.instances.label_of(resource.id).map(String::from);
    let name = Some(converter.literal_words(&resource.name));
    let noun = if resource.kind == ResourceKind::App { "app" } else { "job" };
    let as_key = |text: String| Some(if is_key(&text) { text } else { text.to_kebab_case() }).filter(|key| is_key(key));
    // Stowplan's own azapi labels a job so, because it shares its type with the apps.
    let label = label
        .map(|it| it.strip_suffix("_job").filter(|_| instance.dialect == Dialect::Azapi).unwrap_or(&it).to_owned());
    let file = instance.body.origin.as_ref().map(|origin| crate::paths::stem(&origin.file).to_owned());
    let file = file.filter(|stem| !is_generic(stem) && stem != "azuredeploy");
    let mut wanted: Vec<_> = [service, label, name, file].into_iter().flatten().filter_map(as_key).collect();
    wanted.push(wanted.first().map_or(noun.to_owned(), |first| format!("{first}-{noun}")));
    if let Some([Piece::Input(position)]) = resource.name.pieces().as_deref() {
        converter.workload_names.insert(*position);
    }
    // A list may hold other names in another stage, so a position in it says nothing.
    let identity = match instance.address.strip_suffix(']').and_then(|address| address.rsplit_once('[')) {
        Some((block, index)) if index.parse::<usize>().is_ok() && resource.name.text().is_some() => {
            format!("{block} {}", converter.literal_words(&resource.name))
        }
        _ => instance.address.clone(),
    };
    let is_first = converter.workload_identities.insert(identity.clone());
    let key = converter.keys.key_among("workloads", if is_first { &identity } else { &instance.address }, &wanted);
    converter.owners.insert(resource.id, format!("{noun}s.{key}"));
}

pub(super) fn convert(converter: &mut Converter, resource: &ShapedResource) {
    let owner = converter.owners[&resource.id].clone();
    let Some((section, key)) = owner.split_once('.') else { return };
    let path = [section, key];
    converter.workload_key = Some(key.to_owned());
    let shape = if resource.kind == ResourceKind::App { schema::App::KIND } else { schema::Job::KIND };
    let instance = converter.graph.evaluator.instances[resource.id].clone();
    converter.section(&path).origin.clone_from(&resource.body.origin);
    if resource.name.data != Data::Text(key.to_kebab_case().into()) {
        converter.put(&path, shape, "name", &resource.name);
    } else if resource.name.origin.is_some() {
        converter.section(&path).origin.clone_from(&resource.name.origin);
    }
    if instance.enabled.data != Data::Bool(true) {
        converter.put(&path, shape, "enabled", &instance.enabled);
    }
    convert_identities(converter, &path, shape, &resource.body.read("identity"));

    let mut extras = resource.body.read(EXTRAS).with("roleAssignments", Val::default());
    let mut tags = resource.body.read("tags");
    if let Some(service) = tags.get("azd-service-name").and_then(Val::text) {
        extras = extras.with("imageOwner", "pipeline".into());
        if let Some(source) = converter.graph.services.get(&service).filter(|_| *service == *key) {
            extras = extras.with("source", source.clone()).with("imageOwner", Val::default());
            tags = tags.with("azd-service-name", Val::default()).with("azd-env-name", Val::default());
        }
    }
    let mut properties = resource.body.read("properties");
    if properties.is_unknown() {
        properties = Val::rest(&properties);
    }
    properties = OTHER_PROPERTIES.iter().fold(properties, |properties, key| properties.with(key, Val::default()));
    if matches!(instance.dialect, Dialect::Arm | Dialect::Azapi)
        || instance.dialect == Dialect::Az && !instance.api_version.is_empty()
    {
        value::check_env_types(converter, &properties.read("template"));
    }
    if instance.dialect == Dialect::Az {
        properties = without_printed_state(converter, resource, properties);
    }
    if converter.is_import() && instance.dialect == Dialect::Azurerm && resource.kind == ResourceKind::App {
        // azurerm sends 0 where Azure's own default is 100.
        let kept = properties.read(INACTIVE_REVISIONS).or(0.0.into());
        properties = properties.with_at(INACTIVE_REVISIONS, kept);
    }
    if converter.is_import() && steers_releases(converter, &properties) {
        let steered = ["template.revisionSuffix", "configuration.activeRevisionsMode", "configuration.ingress.traffic"];
        properties = steered.iter().fold(properties, |properties, path| properties.with_at(path, Val::default()));
        extras = extras.with("blueGreen", true.into());
    }
    if converter.adopts() && instance.dialect == Dialect::Azapi {
        extras = extras.with("provider", "azapi".into());
    }
    if let Some(template) = with_some_container(&properties.read("template"), key) {
        properties = properties.with("template", template);
    }
    if let Some(template) = without_running_image(&properties.read("template")) {
        properties = properties.with("template", template);
        extras = if extras.get("source").is_some() { extras } else { extras.with("imageOwner", "pipeline".into()) };
    }
    let kind = Some(resource.body.read("kind"))
        .filter(|kind| !kind.is("containerapps") && !kind.is("containerapp") && section == "apps")
        .unwrap_or_default();
    let own =
        Val::map(extras.entries().iter().chain(properties.with("tags", tags).with("kind", kind).entries()).cloned());
    let field = schema::Project::KIND.shape().and_then(|shape| shape.field(section));
    for (name, node) in field.and_then(|field| converter.node(field, shape, &own, key)).iter().flat_map(Node::entries) {
        *converter.section(&path).entry(name) = node.clone();
    }
    convert_domains(converter, resource, &path);
    drop_placeholder_image(converter, &path);
}

/// Whether an app is steered by the inputs that `blueGreen` gives it.
fn steers_releases(converter: &Converter, properties: &Val) -> bool {
    let pieces = properties.read("template.revisionSuffix").pieces().unwrap_or_default();
    let [Piece::Input(suffix)] = pieces[..] else { return false };
    let inputs = &converter.graph.evaluator.inputs;
    let Some(key) = &converter.workload_key else { return false };
    let is_named = |input: &RootInput, word: &str| fold_key(&input.name) == fold_key(&format!("{key}{word}"));
    is_named(&inputs[suffix], "release")
        && properties
            .read("configuration.ingress.traffic")
            .items()
            .first()
            .is_some_and(|it| it.read("label").is("blue"))
        && ["blue", "green"].iter().all(|word| inputs.iter().any(|it| is_named(it, word)))
}

fn convert_identities(converter: &mut Converter, path: &[&str], shape: Kind, identity: &Val) {
    let (kind, ids) = (identity.read("type"), identity.read("userAssignedIdentities"));
    let has = |half: &str| kind.text().map(|kind| kind.to_lowercase().contains(half));
    let listed = ids
        .entries()
        .iter()
        .map(|(id, value)| if id.is(REST) { Val::rest(value) } else { id.clone().at(&value.origin) });
    let mut items: Vec<_> = (has("system") == Some(true))
        .then(|| Val::from("system"))
        .into_iter()
        .chain(listed.chain(ids.items().iter().cloned()))
        .collect();
    items.retain(|item| !item.is(""));
    if let Some(unknown) = [&kind, &ids, &identity.read(REST)].into_iter().find(|it| it.is_unknown() && !it.is_null()) {
        items.push(Val::rest(unknown));
    } else if has("user") == Some(true) && ids.entries().is_empty() && ids.items().is_empty() {
        converter.findings.push(
            IDENTITY_TYPE
                .finding(kind.origin.as_ref(), "The identity type is UserAssigned, but no identity is listed."),
        );
    } else if has("user") == Some(false) && !ids.entries().is_empty() {
        converter.findings.push(IDENTITY_TYPE.finding(
            kind.origin.as_ref(),
            "Identities are listed, but the identity type does not include UserAssigned.",
        ));
    }
    converter.put(path, shape, "identities", &Val::list(items).at(&identity.origin));
}

/// What `az containerapp show` prints describes one moment of one app, and some of it cannot be deployed again.
fn without_printed_state(converter: &mut Converter, resource: &ShapedResource, mut properties: Val) -> Val {
    let is_printed = !resource.property("provisioningState").is_null() || resource.body.get("systemData").is_some();
    let template = properties.read("template");
    let vars: Vec<_> =
        template.read("containers").items().iter().flat_map(|it| it.read("env").items().to_vec()).collect();
    if let Some(first) = vars.first().filter(|_| {
        is_printed
            && vars.iter().all(|var| var.read("value").is_null())
            && vars.iter().any(|it| it.read("secretRef").is_null())
    }) {
        let message = "These variables have no values. `az containerapp create` and `update` print them so; use \
                       the output of `show`.";
        converter.findings.push(PRINTED_WITHOUT_VALUES.finding(first.origin.as_ref(), message));
    }
    let suffix = template.read("revisionSuffix");
    if is_printed && !suffix.is_null() && !suffix.is("") {
        converter
            .leave_behind(&suffix.origin, "The revision suffix is not carried, because it can never be used again.");
        properties = properties.with("template", template.with("revisionSuffix", Val::default()));
    }
    properties
}

/// azurerm keeps domains in resources of their own, and ARM keeps how a certificate is validated in one.
fn convert_domains(converter: &mut Converter, app: &ShapedResource, path: &[&str]) {
    let certificates = converter.graph.created(ResourceKind::Certificate);
    let certificate_of =
        |name: &Val| certificates.iter().find(|it| crate::evaluate::is_same(&it.property("subjectName"), name));
    let ingress = [path, &["configuration", "ingress"]].concat();
    let mut domains = app.property("configuration.ingress.customDomains").items().to_vec();
    for body in converter.graph.domains_of(app.id) {
        if app.property("configuration.ingress").is_null() {
            converter.findings.push(
                DOMAIN_WITHOUT_INGRESS.finding(body.origin.as_ref(), "A custom domain needs an app with ingress."),
            );
            continue;
        }
        let certificate = body.read("container_app_environment_certificate_id");
        let binding = body.read("certificate_binding_type");
        // Without a certificate of its own, it is bound only if something issues one or binds it by hand.
        let is_issued = certificate_of(&body.read("name")).is_some() || !ignored(&body).is_empty();
        let binding = match certificate.is_null() && !binding.is("Disabled") {
            true if is_issued || !converter.is_import() => "Auto".into(),
            true => "Disabled".into(),
            false => binding,
        };
        domains.push(
            Val::object([("name", body.read("name")), ("bindingType", binding), ("certificateId", certificate)])
                .at(&body.origin),
        );
    }
    for domain in domains.iter_mut().filter(|domain| !domain.is_rest()) {
        // Without a type, Azure binds nothing.
        *domain = domain.with(
            "bindingType",
            domain.read("bindingType").or(if domain.read("certificateId").is_null() {
                "Disabled"
            } else {
                "SniEnabled"
            }
            .into()),
        );
        if let Some(certificate) =
            certificate_of(&domain.read("name")).filter(|_| domain.read("bindingType").is("Auto"))
        {
            *domain = domain.with(
                "validation",
                Some(certificate.property("domainControlValidation")).filter(|it| it.is("HTTP")).unwrap_or_default(),
            );
        }
    }
    converter.put(&ingress, schema::Ingress::KIND, "customDomains", &Val::list(domains));
}

fn drop_placeholder_image(converter: &mut Converter, path: &[&str]) {
    let workload = converter.section(path);
    let image = Path::root().key("template").key("containers").index(0).key("image");
    let is_foreign = workload.get("source").is_some() || workload.get("imageOwner").is_some();
    if is_foreign && workload.at(&image).and_then(Node::scalar) == Some(PLACEHOLDER_IMAGE) {
        workload.apply(&[Edit::Remove(image)]);
    }
}

/// The template with only the first image, if its first container keeps whichever image is running.
fn without_running_image(template: &Val) -> Option<Val> {
    let mut containers = template.read("containers").items().to_vec();
    let first = containers.first_mut()?;
    let pieces = first.read("image").pieces()?;
    let [Piece::Attribute(_, workload::IMAGE), rest @ ..] = &pieces[..] else { return None };
    *first = first.with("image", Val::from_pieces(rest));
    Some(template.with("containers", Val::list(containers).at(&template.read("containers").origin)))
}

/// The template with a first container made of inputs, if none of its containers is known. No output can do without.
fn with_some_container(template: &Val, key: &str) -> Option<Val> {
    let containers = template.get("containers").filter(|it| !it.is_null())?;
    let rest = if containers.is_unknown() { &[Val::rest(containers)] } else { containers.items() };
    if rest.is_empty() || !rest.iter().all(|it| it.is_rest() || it.is_unknown()) {
        return None;
    }
    let unknown = |part: &'static str| {
        let unknown = Val::opaque(&format!("the {part} of the first container"), key).at(&containers.origin);
        (part, unknown.amended(&|opaque| opaque.name = Some(format!("{key} container {part}").into())))
    };
    let first = Val::object([unknown("name"), unknown("image")]);
    Some(template.with("containers", Val::list([first].into_iter().chain(rest.iter().cloned())).at(&containers.origin)))
}
