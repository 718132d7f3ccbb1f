//! Built-in sign-in, and its token store.

use super::*;
use crate::words::one_of;

pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "token-store-storage",
        level: Level::Warning,
        why: "Unlike App Service, Container Apps has no token store of its own. It needs a blob container, by a SAS \
              URL in a secret, or by its address and an identity that the app holds.",
        source: docs!("token-store"),
        check: Check::Elsewhere,
    },
    Rule {
        name: "sign-in-secret-undefined",
        level: Level::Warning,
        why: "Each `…SettingName` of a sign-in names a secret of the app, and not a variable as in App Service.",
        source: docs!("authentication"),
        check: Check::Elsewhere,
    },
];

pub(super) const OF_SOURCES: &[(&str, WiringCheck)] =
    &[("token-store-storage", token_stores), ("sign-in-secret-undefined", secrets), ("sign-in-needs-http", ingresses)];

/// The settings of each sign-in that is on, with the last deployment of its app if the files create that.
fn sign_ins<'w>(survey: &Survey<'w>) -> Vec<(WiredValue<'w>, Option<Id>)> {
    let with_app = |id: Id| {
        let owner = survey.owner(id);
        let app = survey.workloads.iter().rfind(|app| owner.is_some() && survey.owner(**app) == owner);
        (
            survey.wiring.body(id).get("properties"),
            app.copied().filter(|_| !owner.is_some_and(|it| survey.is_given_away(it))),
        )
    };
    survey
        .created(types::SIGN_IN)
        .into_iter()
        .map(with_app)
        .filter(|(it, _)| !it.get("platform.enabled").is_off())
        .collect()
}

fn token_stores(survey: &Survey, report: &mut Report) {
    for (settings, app) in sign_ins(survey) {
        let store = settings.get("login.tokenStore");
        if !store.get("enabled").is_on() {
            continue;
        }
        let storage = store.get("azureBlobStorage");
        let (url, identity) = (storage.get("blobContainerUri"), storage.get("managedIdentityResourceId"));
        if url.is_absent() && storage.get("sasUrlSettingName").is_absent() {
            let message = "The token store is on, but has no blob storage, so the app gets no tokens. Give it \
                           `azureBlobStorage`, or turn it off.";
            report.add_at(store, message);
        } else if let Some(problem) = address_problem(url) {
            report.add_at(url, format!("The token store's `blobContainerUri` {problem}."));
        } else if let (Some(app), Some(wanted)) = (app, survey.at(identity))
            && survey.identities(app).is_some_and(|held| held.iter().all(|it| survey.are_distinct(*it, wanted)))
        {
            let (identity_title, app_title) = (survey.the(wanted), survey.title(app));
            report.add_at(
                identity,
                format!("The token store signs in as {identity_title}, which {app_title} does not hold."),
            );
        }
    }
}

fn address_problem(url: WiredValue) -> Option<String> {
    match url.parts()[..] {
        [("https://", Some(account)), (rest, _), ..] if account.is_empty_by_default && rest.starts_with('.') => {
            Some(format!("has no account in its host while `{}` is empty, as it is by default", account.shown))
        }
        [(start, _), ..] if start.starts_with("https://.") => Some("has no account in its host".to_owned()),
        _ if url.attribute().is_some_and(|read| read.attribute.contains("endpoint")) => {
            Some("is the address of the account. Add the name of a container".to_owned())
        }
        _ => None,
    }
}

fn secrets(survey: &Survey, report: &mut Report) {
    for (settings, app) in sign_ins(survey) {
        let Some(app) = app.filter(|app| survey.configuration(*app).get("secrets").is_complete()) else { continue };
        let providers = settings.get("identityProviders").entries();
        let registrations =
            providers.iter().filter(|(_, it)| !it.get("enabled").is_off()).map(|(_, it)| it.get("registration"));
        let store = Some(settings.get("login.tokenStore")).filter(|store| store.get("enabled").is_on());
        let fields = registrations.chain(store.map(|it| it.get("azureBlobStorage"))).flat_map(WiredValue::entries);
        for (_, value) in fields.filter(|(key, _)| key.ends_with("SettingName")) {
            let Some(name) = value.text().filter(|name| !name.is_empty()) else { continue };
            if survey.secrets(app).iter().all(|secret| secret.get("name").text().is_some_and(|own| own != name)) {
                // People paste the secret itself here, so it is not repeated.
                let names: Vec<&str> = survey.secrets(app).iter().map(|it| it.get("name").outline()).collect();
                let advice = if names.is_empty() { String::new() } else { format!(" Use {}.", one_of(&names)) };
                let problem = "has no secret of this name, so signing in fails";
                report.add_at(value, format!("{} {problem}.{advice}", survey.title(app)));
            }
        }
    }
}

fn ingresses(survey: &Survey, report: &mut Report) {
    for (settings, app) in sign_ins(survey) {
        let Some(ingress) = app.map(|app| survey.configuration(app).get("ingress")) else { continue };
        if ingress.is_absent() || ingress.get("transport").is("tcp") {
            report.add_at(settings, "This app has no HTTP ingress, so sign-in guards nothing.").only_warn();
        }
    }
}
