//! What the README says of backing services and of sign-in.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase};

use super::Readme;
use crate::Target;
use crate::plan::{Provider, Resource, Term};
use crate::resources::{ResourceKind, sign_in};

impl Readme<'_> {
    pub(super) fn services(&mut self) {
        let resources = &self.plan.resources;
        if resources.iter().all(|resource| resource.service.is_none()) {
            return;
        }
        self.heading("## Services");
        self.paragraph(
            "A new role can take some minutes to work, so a workload's first calls to a service may be refused.",
        );
        if resources.iter().any(|resource| resource.provider == Provider::Random) {
            self.paragraph("Terraform generates each password once. Its state holds them, so keep the state private.");
        }
        if resources.iter().any(|resource| resource.is_protected) {
            self.paragraph(
                "Terraform refuses to destroy or replace what holds data, also for `destroy`. To go ahead, give the \
                 service `protect: false` in the definition. Removing a service from the definition removes its guard \
                 too, so run `stowplan diff --fail-on destroy` before you merge.",
            );
        }
        if resources.iter().any(|resource| resource.kind == ResourceKind::Lock && resource.service.is_some()) {
            self.paragraph(
                "Each service that holds data has a lock named `protect`, which only an Owner can create. To delete \
                 the service or its group, give it `protect: false` in the definition, and run `az lock delete`.",
            );
        }
        let mut features = resources
            .iter()
            .filter(|it| it.existing.is_none())
            .filter_map(|it| it.kind.declaration().azurerm_feature_off);
        if let Some((block, feature)) = features.next().filter(|_| self.target == Target::TerraformModule) {
            self.paragraph(&format!(
                "Set `features {{ {block} {{ {feature} = false }} }}` on your azurerm provider, as the example does."
            ));
        }
    }

    pub(super) fn registrations(&mut self) {
        for settings in self.plan.resources.iter().filter(|resource| resource.kind == ResourceKind::SignIn) {
            if let Some(app) = settings.parent() {
                self.registration(&self.plan.resources[app], settings);
            }
        }
    }

    fn registration(&mut self, app: &Resource, settings: &Resource) {
        let entra = |path: &str| settings.properties().get_at("identityProviders.azureActiveDirectory")?.get_at(path);
        self.heading(&format!("## Sign-in of {}", app.label));
        self.paragraph(
            "No template can register the application in Entra. Register it first, and after the first \
                        deployment add these:",
        );
        let redirect = format!(
            "The output `{}`, and `https://HOST{}` for each custom domain or route",
            self.output_name(app, "redirect uri"),
            sign_in::CALLBACK
        );
        let mut rows = vec![
            vec!["Web redirect URI".to_owned(), redirect],
            vec!["ID tokens".to_owned(), "Turn them on, under Authentication".to_owned()],
        ];
        if entra("registration.clientSecretSettingName").and_then(Term::as_text) == Some(sign_in::IDENTITY_SECRET) {
            let credential = format!(
                "Issuer `{}TENANT/v2.0`, audience `api://AzureADTokenExchange`, and as its subject the output `{}`",
                sign_in::LOGIN_ENDPOINT,
                self.output_name(app, "credential subject")
            );
            rows.push(vec!["Federated credential".to_owned(), credential]);
        }
        if entra("validation.defaultAuthorizationPolicy.allowedPrincipals.groups").is_some() {
            rows.push(vec![
                "Groups claim".to_owned(),
                "Add it under Token configuration, or no group can be checked".to_owned(),
            ]);
        }
        self.table(&["In the registration", "Value"], rows);
        if entra("validation.defaultAuthorizationPolicy").is_none() {
            self.paragraph(
                "Everyone in the tenant may sign in. To narrow that, list groups or users in the definition.",
            );
        }
        self.paragraph("On the first deployment the app is open for a moment, because its sign-in is added after it.");
    }

    fn output_name(&self, app: &Resource, words: &str) -> String {
        let words = format!("{} {words}", app.label);
        if self.target.is_azd() {
            words.to_shouty_snake_case()
        } else if self.target.is_terraform() {
            words.to_snake_case()
        } else {
            words.to_lower_camel_case()
        }
    }
}
