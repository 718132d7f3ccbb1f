//! Custom domains and their certificates.

use crate::reference::has_reference;
use crate::rules::*;
use crate::schema::CustomDomain;

const CERTIFICATES: &str = docs!("custom-domains-managed-certificates");

pub const RULES: &[Rule] = &[
    Rule {
        name: "custom-domain-format",
        level: Level::Warning,
        why: "A custom domain is a bare host name, which only one app of an environment can have.",
        source: CERTIFICATES,
        check: Check::Project(|project, report| {
            let names: Vec<_> = project.deployed_apps().iter().flat_map(domains).map(|domain| domain.name()).collect();
            for name in &names {
                if let Some(text) = name.get().filter(|text| text.contains(['/', ':', ' ']) || !text.contains('.')) {
                    report.add(name, format!("`{text}` is not a host name such as `www.shop.example`."));
                }
            }
            for (name, _) in repeats(&names, |name| Some(name.get()?.to_lowercase())) {
                report.add(name, "This domain is added twice, and Azure gives it to one app alone. Remove one.");
            }
        }),
    },
    Rule {
        name: "custom-domain-certificate",
        level: Level::Error,
        why: "`SniEnabled` needs a certificate, and that certificate must be in the app's own environment.",
        source: API,
        check: Check::App(|app, report| {
            let environment = app
                .project()
                .environment()
                .base()
                .id()
                .get()
                .filter(|id| crate::azure::type_in_id(id).is_some())
                .map(|id| id.to_lowercase() + "/");
            for domain in domains(app) {
                let certificate = domain.certificate_id();
                if domain.binding_type().is("SniEnabled") && certificate.is_blank() {
                    let finding = report.add(&certificate, "`SniEnabled` needs a `certificateId`.").only_warn();
                    finding.fix("Get a managed certificate", [domain.binding_type().set("Auto")]);
                } else if certificate
                    .get()
                    .is_some_and(|id| !id.is_empty() && !id.to_lowercase().contains("certificates/"))
                {
                    let is_doubtful = !report.is_azurerm;
                    report
                        .add(
                            &certificate,
                            "This must be the full id of a certificate of the environment, not its name.",
                        )
                        .only_warn_if(is_doubtful);
                } else if certificate
                    .get()
                    .zip(environment.as_ref())
                    .is_some_and(|(id, it)| !id.is_empty() && !id.to_lowercase().starts_with(it))
                {
                    report.add(&certificate, "This certificate is not in the app's environment, so Azure refuses it.");
                }
            }
        }),
    },
    Rule {
        name: "managed-certificate-preconditions",
        level: Level::Warning,
        why: "Azure issues and renews a managed certificate only for an app that the issuer can reach over public \
              HTTP, and never for a wildcard. An apex domain is proved by HTTP, and a subdomain by CNAME.",
        source: CERTIFICATES,
        check: Check::App(|app, report| {
            let ingress = app.ingress();
            let is_hidden =
                ingress.external().is_off() || ingress.is_tcp() || app.project().environment().internal().is_on();
            for domain in domains(app).iter().filter(|domain| domain.wants_managed_certificate()) {
                if is_hidden {
                    report.add(
                        domain,
                        "A managed certificate needs public HTTP ingress. Bring your own with `certificateId`.",
                    );
                } else if domain.name().raw().is_some_and(|name| name.starts_with('*')) {
                    report.add(
                        domain,
                        "Azure issues no managed certificate for a wildcard. Bring your own with `certificateId`.",
                    );
                } else if let Some(apex) =
                    domain.name().get().filter(|name| name.matches('.').count() == 1 && domain.validation().is("CNAME"))
                {
                    let message = format!(
                        "`{apex}` is an apex domain and can have no CNAME record, so its certificate is never \
                         issued. Prove ownership by HTTP."
                    );
                    report.add(&domain.validation(), message).fix("Use HTTP", [domain.validation().set("HTTP")]);
                }
            }
        }),
    },
    Rule {
        name: "certificate-name-azurerm",
        level: Level::AzurermOnly,
        why: "A host that comes from an input also names its managed certificate, and azurerm refuses capitals and \
              `--` there.",
        source: AZURERM,
        check: Check::App(|app, report| {
            let names = domains(app).into_iter().filter(|it| it.wants_managed_certificate()).map(|it| it.name());
            for name in names.filter(|name| name.raw().is_some_and(has_reference)) {
                if let Some(host) = name.get().filter(|host| host.contains(char::is_uppercase) || host.contains("--")) {
                    let message = format!(
                        "azurerm refuses `{host}` as a certificate's name. Use small letters, or write the host here \
                         without an input."
                    );
                    report.add(&name, message);
                }
            }
        }),
    },
];

fn domains<'a>(app: &At<'a, App>) -> Vec<At<'a, CustomDomain>> {
    app.ingress().custom_domains().items()
}
