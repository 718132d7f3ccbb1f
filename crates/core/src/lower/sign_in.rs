//! An app's built-in sign-in, and the outputs that say what to register for it.

use super::{Lowering, access, outputs};
use crate::plan::{Anchor, Function, ResourceId, Term};
use crate::resources::{Attribute, Owner, ResourceKind, app, identity, sign_in};
use crate::schema::{App, At, BlobPlace, Entra};
use crate::services::storage;

pub(super) fn lower(lowering: &mut Lowering, app_id: ResourceId, app: &At<App>) {
    let settings = app.sign_in();
    if !settings.is_set() {
        return;
    }
    let owner = lowering.plan.resources[app_id].clone();
    let id = lowering.add(ResourceKind::SignIn, &format!("{} sign in", app.key()), app.key(), Some(&settings.path));
    lowering.resource(id).name = "current".into();
    lowering.resource(id).anchor = Some(Anchor::Resource(app_id));
    lowering.resource(id).when = owner.when;
    lowering.resource(id).workload = owner.workload;

    let validation = Term::sparse([
        ("unauthenticatedClientAction", lowering.value(&settings.unauthenticated())),
        ("redirectToProvider", Some("azureactivedirectory".into())),
        ("excludedPaths", lowering.value(&settings.open_paths())),
    ]);
    let mut properties =
        Term::object([("platform", Term::object([("enabled", true.into())])), ("globalValidation", validation)]);
    *properties.entry_at("identityProviders.azureActiveDirectory") = entra(lowering, &settings.entra());
    if let Some(store) = token_store(lowering, app_id, &settings.token_store()) {
        *properties.entry_at("login.tokenStore") = store;
    }
    if settings.behind_proxy().is_on() {
        *properties.entry_at("httpSettings.forwardProxy.convention") =
            Term::text("Standard").at(&settings.behind_proxy().path);
    }
    lowering.set_properties(id, properties);
    output_registration(lowering, app_id, app);
}

fn entra(lowering: &mut Lowering, entra: &At<Entra>) -> Term {
    let tenant = lowering.value(&entra.tenant_id()).unwrap_or_else(|| Term::function(Function::TenantId, []));
    let secret = lowering.value(&entra.client_secret_ref()).unwrap_or_else(|| sign_in::IDENTITY_SECRET.into());
    let registration = Term::sparse([
        ("clientId", lowering.value(&entra.client_id())),
        ("clientSecretSettingName", Some(secret)),
        ("openIdIssuer", Some(Term::join([sign_in::LOGIN_ENDPOINT.into(), tenant, "/v2.0".into()]))),
    ]);
    let mut provider = Term::object([("enabled", true.into()), ("registration", registration)]);
    let lists = [
        ("allowedAudiences", entra.audiences()),
        ("defaultAuthorizationPolicy.allowedApplications", entra.allowed_applications()),
        ("defaultAuthorizationPolicy.allowedPrincipals.groups", entra.allowed_groups()),
        ("defaultAuthorizationPolicy.allowedPrincipals.identities", entra.allowed_users()),
    ];
    for (path, list) in lists {
        if let Some(value) = lowering.value(&list) {
            *provider.entry("validation").entry_at(path) = value;
        }
    }
    provider
}

fn token_store(lowering: &mut Lowering, app: ResourceId, place: &At<BlobPlace>) -> Option<Term> {
    let account = Owner::Keyed(ResourceKind::Service, place.named_service()?.key);
    let address =
        Term::join([lowering.attribute(account, storage::BLOB_ENDPOINT)?, lowering.value(&place.container())?]);
    let identity = access::identity_for_services(lowering, app)?;
    let blobs = [
        ("blobContainerUri", address),
        ("managedIdentityResourceId", lowering.plan.attribute(identity, Attribute::ID)),
    ];
    Some(Term::object([("enabled", true.into()), ("azureBlobStorage", Term::object(blobs))]).at(&place.path))
}

fn output_registration(lowering: &mut Lowering, app_id: ResourceId, app: &At<App>) {
    let label = lowering.plan.resources[app_id].label.clone();
    if let Some(url) = lowering.attribute(Owner::Keyed(ResourceKind::App, app.key()), app::URL) {
        let redirect = Term::join([url, sign_in::CALLBACK.into()]);
        outputs::add(
            &mut lowering.plan,
            lowering.target,
            &format!("{label} redirect uri"),
            &format!("The redirect URI to register for {label}."),
            redirect,
        );
    }
    if app.sign_in().is_secretless()
        && let Some(holder) = access::identity_for_services(lowering, app_id)
    {
        let description = format!("The subject of the federated credential to register for {label}.");
        let subject = lowering.plan.attribute(holder, identity::PRINCIPAL_ID);
        outputs::add(
            &mut lowering.plan,
            lowering.target,
            &format!("{label} credential subject"),
            &description,
            subject,
        );
    }
}
