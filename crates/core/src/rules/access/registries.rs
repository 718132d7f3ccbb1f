//! Signing in to registries.

use super::identities::offer_user_identity;
use crate::azure::role_name;
use crate::document::Node;
use crate::needs::Holder;
use crate::resources::{ResourceKind, registry};
use crate::rules::*;
use crate::schema::{Identity, Registry, is_system};

pub const RULES: &[Rule] = &[
    Rule {
        name: "registry-auth-shape",
        level: Level::StricterInAzurerm,
        why: "A registry entry signs in either with an identity, or with both a user name and a password secret. \
              azurerm refuses anything else, but only at apply.",
        source: AZURERM,
        check: Check::Workload(|workload, report| {
            for entry in registries(workload).iter().filter(|entry| entry.is_set()) {
                let (username, password) = (entry.username(), entry.password_secret_ref());
                if entry.identity().is_surely_given() && (username.is_surely_given() || password.is_surely_given()) {
                    report
                        .add(entry, "This registry has both an identity and a password, and can sign in with only one.")
                        .fix("Keep the identity", [username.remove(), password.remove()]);
                } else if entry.identity().is_blank() && (username.is_blank() || password.is_blank()) {
                    report.add(
                        entry,
                        "This registry needs an identity, or both `username` and `passwordSecretRef`. A public one \
                         needs no entry.",
                    );
                }
            }
        }),
    },
    Rule {
        name: "registry-server-format",
        level: Level::Error,
        why: "A registry's server is a host in lower case, perhaps with a port. A registry's name may have capitals, \
              but its host may not.",
        source: "https://github.com/Azure-Samples/azure-search-openai-demo/issues/2139",
        check: Check::Workload(|workload, report| {
            for server in registries(workload).iter().map(|entry| entry.server()) {
                let Some(text) = server.get().filter(|text| host_of(text) != *text) else { continue };
                let host = host_of(&text);
                let message = format!("The registry server must be a bare host in lower case, as in `{host}`.");
                // The refusal of capitals is on record. That of a scheme or path follows only from its wording.
                let finding = report.add(&server, message).only_warn_if(!text.eq_ignore_ascii_case(&host));
                finding.safe_fix(format!("Use {host}"), [server.set(&host)]);
            }
        }),
    },
    Rule {
        name: "registry-identity-not-acr",
        level: Level::Warning,
        why: "Only Azure Container Registry accepts a managed identity.",
        source: docs!("managed-identity-image-pull"),
        check: Check::Workload(|workload, report| {
            for entry in registries(workload).iter().filter(|entry| entry.identity().is_given()) {
                if let Some(server) = entry.server().get().map(|server| host_of(&server)).filter(|host| !is_acr(host)) {
                    report.add(
                        &entry.identity(),
                        format!(
                            "`{server}` is not an Azure Container Registry, so an identity cannot sign in to it. Use \
                             a user name and password."
                        ),
                    );
                }
            }
        }),
    },
    Rule {
        name: "registry-new-and-empty",
        level: Level::Note,
        why: "Azure pulls the image while it creates an app or job. A registry that the same deployment creates has \
              no image yet.",
        source: docs!("troubleshoot-image-pull-failures"),
        check: Check::Container(|workload, container, report| {
            let is_first = workload.all_containers().first().is_some_and(|first| first.path == container.path);
            let project = workload.project();
            let is_new = !project.registry().base().is_existing() && !project.adopts(ResourceKind::Registry);
            if is_new && registry::holds(&container.image()) && !(is_first && workload.has_foreign_image()) {
                let problem = "The registry is new, so the first deployment stops at this image.";
                let other_way = if report.is_source {
                    "start with a public image that a pipeline replaces"
                } else {
                    "let a pipeline own it with `imageOwner`"
                };
                report.add(&container.image(), format!("{problem} Push it then and deploy again, or {other_way}."));
            }
        }),
    },
    Rule {
        name: "registry-password-for-acr",
        level: Level::Warning,
        why: "A registry's admin password can push as well as pull, and is shared by all who use it. An identity with \
              AcrPull has no secret to leak. It works, so in Terraform and Bicep it is only a note.",
        source: docs!("managed-identity-image-pull"),
        check: Check::Workload(|workload, report| {
            for entry in registries(workload)
                .iter()
                .filter(|entry| entry.password_secret_ref().is_given() && entry.identity().is_blank())
            {
                if entry.server().get().is_some_and(|server| is_acr(&server)) || registry::holds(&entry.server()) {
                    let message =
                        "This signs in to an Azure registry with a password. An identity with AcrPull is safer.";
                    let severity = if report.is_source { Severity::Note } else { Severity::Warning };
                    report.add(&entry.password_secret_ref(), message).severity = severity;
                }
            }
        }),
    },
    Rule {
        name: "registry-entry-missing",
        level: Level::Warning,
        why: "Azure Container Registry is private unless anonymous pull is on. Without an entry for it, the image \
              cannot be pulled.",
        source: docs!("containers"),
        check: Check::Container(|workload, container, report| {
            let image = container.image();
            let Some((text, _)) =
                crate::rules::format::name_format::with_stand_ins(&image).filter(|_| !registry::holds(&image))
            else {
                return;
            };
            let host = host_of(&text);
            let entries = workload.configuration().registries();
            let servers: Option<Vec<_>> =
                entries.items().iter().map(|entry| Some(host_of(&entry.server().get()?))).collect();
            let is_host_known = image.get().is_some()
                || image.raw().is_some_and(|raw| raw.to_lowercase().starts_with(&host))
                || entries.is_empty();
            if is_acr(&host)
                && is_host_known
                && entries.is_complete()
                && servers.is_some_and(|servers| !servers.contains(&host))
            {
                let finding = report.add(
                    &image,
                    "This image is in a private Azure registry that `registries` does not list, so the pull will be \
                     refused. Add an entry with an identity.",
                );
                if let Some(identity) =
                    workload.identities().items().iter().filter_map(|it| it.raw()).find(|it| !is_system(it))
                    && image.raw().is_some_and(|raw| raw.to_lowercase().starts_with(&host))
                {
                    let entry = Node::map([("server", Node::text(&host)), ("identity", Node::text(identity))]).inline();
                    finding.fix("Pull with the workload's identity", [entries.push(entry)]);
                }
            }
        }),
    },
    Rule {
        name: "registry-system-identity-first-deploy",
        level: Level::Warning,
        why: "A system-assigned identity exists only once its app does, so AcrPull comes too late: the first \
              deployment fails or times out.",
        source: report!("836"),
        check: Check::Workload(|workload, report| {
            let is_used = |entry: &At<Registry>| {
                let server = entry.server().comparable().unwrap_or_default().to_lowercase();
                let is_elsewhere = |it: &At<BaseContainer>| {
                    it.image().get().is_some_and(|it| entry.server().get().is_some() && host_of(&it) != server)
                };
                !workload.all_containers().iter().all(is_elsewhere)
            };
            let entries =
                registries(workload).into_iter().filter(|it| it.identity().raw().is_some_and(is_system) && is_used(it));
            let identities: Vec<_> = entries.map(|entry| entry.identity()).collect();
            if let Some(first) = identities.first().filter(|_| workload.has_system_identity()) {
                let finding = report.add(
                    first,
                    "The system-assigned identity cannot hold AcrPull before the first deployment, which then fails \
                     to pull. Use a user-assigned identity.",
                );
                offer_user_identity(workload, &identities, finding);
            }
        }),
    },
    Rule {
        name: "registry-access-unseen",
        level: Level::Note,
        why: "An identity needs the role AcrPull before its app is created. Stowplan grants it only where it creates \
              the registry or the identity.",
        source: docs!("managed-identity-image-pull"),
        check: Check::Workload(|workload, report| {
            let project = workload.project();
            for need in workload.needs_of(ResourceKind::Registry) {
                let Holder::Identity(key) = need.holder else { continue };
                let identity = project.identities().get(key);
                if need.is_granted(&project) || may_pull(&identity) {
                    continue;
                }
                report.add(
                    &workload.identities(),
                    format!(
                        "The registry and the identity `{}` both exist already. Make sure that it holds AcrPull.",
                        identity.key()
                    ),
                );
            }
        }),
    },
    Rule {
        name: "registry-grant-missing",
        level: Level::Warning,
        why: "A new identity holds no roles. Without AcrPull on the registry, the pull is refused.",
        source: docs!("managed-identity-image-pull"),
        check: Check::Workload(|workload, report| {
            let identities = workload.project().identities();
            for entry in registries(workload).iter().filter(|entry| !registry::holds(&entry.server())) {
                let Some(key) = entry.identity().raw().filter(|key| identities.contains(key)) else { continue };
                let identity = identities.get(key);
                if !identity.base().is_existing()
                    && !may_pull(&identity)
                    && entry.server().get().is_some_and(|it| is_acr(&it))
                {
                    let (title, other_way) = if report.is_source {
                        (identity.base().name().shown(true), "")
                    } else {
                        (key.to_owned(), ", or make this the project's `registry`")
                    };
                    let problem = "has no right to pull from this registry, so the pull will fail";
                    report.add(
                        &entry.identity(),
                        format!("The new identity `{title}` {problem}. Grant it AcrPull{other_way}."),
                    );
                }
            }
        }),
    },
];

fn registries<'a>(workload: &At<'a, Workload>) -> Vec<At<'a, Registry>> {
    workload.configuration().registries().items()
}

fn host_of(address: &str) -> String {
    let authority = address.split_once("://").map_or(address, |(_, rest)| rest).split('/').next().unwrap_or_default();
    authority.rsplit('@').next().unwrap_or_default().to_lowercase()
}

fn is_acr(host: &str) -> bool {
    host.to_lowercase().contains(".azurecr.")
}

/// Whether one of the identity's grants may let it pull. A role that Stowplan does not know may.
fn may_pull(identity: &At<Identity>) -> bool {
    let allows_pull = |role: &str| role.starts_with("Acr") || matches!(role, "Owner" | "Contributor" | "Reader");
    let grants = identity.grants();
    !grants.is_complete()
        || grants.items().iter().any(|grant| grant.role().raw().and_then(role_name).is_none_or(allows_pull))
}
