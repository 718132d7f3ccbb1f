//! An app's built-in sign-in, and the outputs that say what to register for it.

use super::Lowering;
use crate::plan::{Anchor, Function, ResourceId, Term};
use crate::resources::{Attribute, Owner, ResourceKind, app, identity, sign_in};
use crate::schema::{App, At, BlobPlace, Entra};
use crate::services::storage;

impl Lowering<'_> {
    pub(super) fn lower_sign_in(&mut self, app_id: ResourceId, app: &At<App>) {
        let settings = app.sign_in();
        if !settings.is_set() {
            return;
        }
        let owner = self.plan.resources[app_id].clone();
        let id = self.add(ResourceKind::SignIn, &format!("{} sign in", app.key()), app.key(), Some(&settings.path));
        self.resource(id).name = "current".into();
        self.resource(id).anchor = Some(Anchor::Resource(app_id));
        self.resource(id).when = owner.when;
        self.resource(id).workload = owner.workload;

        let validation = Term::sparse([
            ("unauthenticatedClientAction", self.value(&settings.unauthenticated())),
            ("redirectToProvider", Some("azureactivedirectory".into())),
            ("excludedPaths", self.value(&settings.open_paths())),
        ]);
        let mut properties =
            Term::object([("platform", Term::object([("enabled", true.into())])), ("globalValidation", validation)]);
        *properties.entry_at("identityProviders.azureActiveDirectory") = self.entra(&settings.entra());
        if let Some(store) = self.token_store(app_id, &settings.token_store()) {
            *properties.entry_at("login.tokenStore") = store;
        }
        if settings.behind_proxy().is_on() {
            *properties.entry_at("httpSettings.forwardProxy.convention") =
                Term::text("Standard").at(&settings.behind_proxy().path);
        }
        self.set_properties(id, properties);
        self.output_registration(app_id, app);
    }

    fn entra(&mut self, entra: &At<Entra>) -> Term {
        let tenant = self.value(&entra.tenant_id()).unwrap_or_else(|| Term::function(Function::TenantId, []));
        let secret = self.value(&entra.client_secret_ref()).unwrap_or_else(|| sign_in::IDENTITY_SECRET.into());
        let registration = Term::sparse([
            ("clientId", self.value(&entra.client_id())),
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
            if let Some(value) = self.value(&list) {
                *provider.entry("validation").entry_at(path) = value;
            }
        }
        provider
    }

    fn token_store(&mut self, app: ResourceId, place: &At<BlobPlace>) -> Option<Term> {
        let account = Owner::Keyed(ResourceKind::Service, place.named_service()?.key);
        let address = Term::join([self.attribute(account, storage::BLOB_ENDPOINT)?, self.value(&place.container())?]);
        let identity = self.identity_for_services(app)?;
        let blobs = [
            ("blobContainerUri", address),
            ("managedIdentityResourceId", self.plan.attribute(identity, Attribute::ID)),
        ];
        Some(Term::object([("enabled", true.into()), ("azureBlobStorage", Term::object(blobs))]).at(&place.path))
    }

    fn output_registration(&mut self, app_id: ResourceId, app: &At<App>) {
        let label = self.plan.resources[app_id].label.clone();
        if let Some(url) = self.attribute(Owner::Keyed(ResourceKind::App, app.key()), app::URL) {
            let redirect = Term::join([url, sign_in::CALLBACK.into()]);
            self.output(
                &format!("{label} redirect uri"),
                &format!("The redirect URI to register for {label}."),
                redirect,
            );
        }
        if app.sign_in().is_secretless()
            && let Some(holder) = self.identity_for_services(app_id)
        {
            let description = format!("The subject of the federated credential to register for {label}.");
            self.output(
                &format!("{label} credential subject"),
                &description,
                self.plan.attribute(holder, identity::PRINCIPAL_ID),
            );
        }
    }
}
