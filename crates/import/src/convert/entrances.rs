//! What stands in front of the apps: sign-in, and routes.

use std::rc::Rc;

use stowplan_core::document::Node;
use stowplan_core::inputs::input_key;
use stowplan_core::reference::is_key;
use stowplan_core::resources::sign_in::IDENTITY_SECRET;
use stowplan_core::resources::{Attribute, ResourceKind};
use stowplan_core::schema::{self, Declared};

use super::{Converter, references};
use crate::evaluate::is_same;
use crate::graph::{AnyResource, SourceGraph};
use crate::shapes::ShapedResource;
use crate::value::{Piece, Val};

pub(super) fn convert(converter: &mut Converter, environment: &Val, workloads: &[Rc<ShapedResource>]) {
    for settings in converter.graph.created_of_type(ResourceKind::SignIn.arm_type()) {
        let owner = settings.parent.and_then(|app| converter.owners.get(&app).cloned());
        if let Some(key) = owner.as_ref().and_then(|owner| owner.strip_prefix("apps.")) {
            converter.workload_key = Some(key.to_owned());
            let sign_in = sign_in(converter, &settings);
            converter.put(&["apps", key], schema::App::KIND, "signIn", &sign_in);
        }
    }
    for route in converter.graph.created_of_type(ResourceKind::Route.arm_type()) {
        if route.parent.is_some() && route.parent == environment.attribute_of(Attribute::ID) {
            convert_route(converter, &route, workloads);
        }
    }
}

/// Null unless Entra is what guards the app.
fn sign_in(converter: &mut Converter, settings: &AnyResource) -> Val {
    let read = |path: &str| settings.body.read("properties").read(path);
    let entra = read("identityProviders.azureActiveDirectory");
    if !entra.is_map() || [read("platform.enabled"), entra.read("enabled")].iter().any(|it| it.flag() == Some(false)) {
        return Val::default();
    }
    let secret = entra.read("registration.clientSecretSettingName");
    let policy = entra.read("validation.defaultAuthorizationPolicy");
    let entra = Val::object([
        ("clientId", entra.read("registration.clientId")),
        ("clientSecretRef", if secret.is(IDENTITY_SECRET) { Val::default() } else { secret }),
        ("allowedGroups", policy.read("allowedPrincipals.groups")),
        ("allowedUsers", policy.read("allowedPrincipals.identities")),
        ("allowedApplications", policy.read("allowedApplications")),
        ("audiences", entra.read("validation.allowedAudiences")),
        ("tenantId", tenant_in(converter.graph, &entra.read("registration.openIdIssuer"))),
    ]);
    let is_behind_proxy = read("httpSettings.forwardProxy.convention").is("Standard");
    Val::object([
        ("entra", entra),
        ("unauthenticated", read("globalValidation.unauthenticatedClientAction")),
        ("openPaths", read("globalValidation.excludedPaths")),
        (
            "tokenStore",
            blob_place(converter, &read("login.tokenStore.azureBlobStorage.blobContainerUri")).unwrap_or_default(),
        ),
        ("behindProxy", if is_behind_proxy { true.into() } else { Val::default() }),
    ])
    .at(&settings.body.origin)
}

/// The tenant in an issuer's address, unless it is that of the subscription.
fn tenant_in(graph: &SourceGraph, issuer: &Val) -> Val {
    let Some((start, _)) = issuer.split_at_last("/v2.0") else { return Val::default() };
    let tenant = match start.split_at_last("/") {
        Some((_, tenant)) => tenant,
        // The cloud's login endpoint brings its own slash.
        None => start.pieces().and_then(|mut pieces| pieces.pop()).map(Val::from).unwrap_or_default(),
    };
    if tenant.as_opaque().and_then(|opaque| references::look_up_for(graph, &opaque)).is_some() {
        Val::default()
    } else {
        tenant
    }
}

/// The storage service and the container that an address names.
fn blob_place(converter: &mut Converter, address: &Val) -> Option<Val> {
    let pieces = address.pieces()?;
    let [Piece::Opaque(endpoint), container @ ..] = &pieces[..] else { return None };
    let reference = references::reference_for(converter, endpoint)?;
    let service = reference.strip_prefix("${{ services.")?.strip_suffix(".blobEndpoint }}")?;
    Some(Val::object([("service", service.into()), ("container", converter.graph.filled_in(container)?.into())]))
}

fn convert_route(converter: &mut Converter, route: &AnyResource, workloads: &[Rc<ShapedResource>]) {
    let mut rules = Vec::new();
    for rule in route.read(&["properties.rules"]).items() {
        let target = crate::graph::read(rule, &["targets.containerApp"]);
        let app = workloads.iter().find(|app| app.kind == ResourceKind::App && is_same(&app.name, &target));
        let Some(key) = app.and_then(|app| converter.owners.get(&app.id)?.strip_prefix("apps.")) else { continue };
        for way in rule.read("routes").items() {
            rules.push(
                Val::object([
                    ("prefix", way.read("match.pathSeparatedPrefix").or(way.read("match.prefix"))),
                    ("path", way.read("match.path")),
                    ("app", key.into()),
                    ("rewrite", way.read("action.prefixRewrite")),
                    ("label", crate::graph::read(rule, &["targets.label"])),
                    ("caseSensitive", way.read("match.caseSensitive")),
                ])
                .at(&way.origin),
            );
        }
    }
    let words = converter.literal_words(&route.name);
    let wanted = if is_key(&words) { words } else { input_key(&format!("{words} route")) };
    let key = converter.keys.key("routes", &converter.graph.evaluator.instances[route.id].address, &wanted);
    let name = if route.name == Val::from(key.as_str()) { Val::default() } else { route.name.clone() };
    let settings =
        [("name", name), ("rules", Val::list(rules)), ("customDomains", route.read(&["properties.customDomains"]))];
    let routes = Val::object([(key.as_str(), Val::object(settings).at(&route.body.origin))]);
    for (key, route) in converter.field(schema::Environment::KIND, "routes", &routes).iter().flat_map(Node::entries) {
        *converter.section(&["environment", "routes"]).entry(key) = route.clone();
    }
}
