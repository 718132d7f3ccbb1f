//! Identities and registries.

use super::*;
use crate::azure::sizes::{Hardware, hardware};
use crate::azure::{is_guid, type_in_id};
use crate::document::Node;
use crate::implied::{is_in_project_registry, is_system};
use crate::reference::{Attribute, Owner, Part};
use crate::schema::{Names, Registry, Text};
use crate::words::{closest, did_you_mean};

const ENVIRONMENT_IDENTITY: &str = "system-environment";

pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "identity-undefined",
        level: Level::Error,
        why: "An identity is named by its key in the project, by `system`, or by its full resource id. Its client id \
              or principal id will not do.",
        source: docs!("managed-identity"),
        check: Check::Field(|place, report| {
            if place.field.refers != Some(Names::Identity) || !place.kind.is_scalar() {
                return;
            }
            if let [Part::Attribute(Owner::Identity(key), attribute)] = place.parts()[..]
                && attribute != Attribute::Id
            {
                let message = format!("This is the identity's {}, and Azure needs its resource id.", attribute.key());
                report.add(place, message).safe_fix(format!("Use {key}"), [place.replace(Node::text(key))]);
            }
            let (Some(text), Some(choices)) =
                (place.cast::<Text>().get().filter(|text| !text.is_empty()), place.choices())
            else {
                return;
            };
            if is_identity_id(&text)
                || is_system(&text)
                || is_environment_identity(place)
                || choices.has(&text) && place.raw() == Some(&text)
            {
                return;
            }
            let meant = closest(&text, &choices.names).map(|meant| &**meant);
            let finding = match is_guid(&text) {
                true => report
                    .add(place, "This GUID is an identity's client or principal id. Azure needs its full resource id."),
                false => report.add(
                    place,
                    format!(
                        "`{text}` is neither an identity of the project nor the full id of one.{}",
                        did_you_mean(meant)
                    ),
                ),
            };
            if let Some(meant) = meant {
                finding.fix(format!("Use {meant}"), [place.replace(Node::text(meant))]);
            } else if crate::reference::is_key(&text) && !is_guid(&text) && place.field.key == "identities" {
                finding.fix(format!("Create the identity {text}"), [choices.declare(&text)]);
            }
        }),
    },
    Rule {
        name: "identity-not-attached",
        level: Level::Error,
        why: "A secret, scale rule or registry can use only an identity that its app or job holds. For a registry it \
              is a warning, since the environment may hold it.",
        source: docs!("managed-identity"),
        check: Check::Field(|place, report| {
            let Some(workload) = (place.field.key == "identity").then(|| place.workload()).flatten() else { return };
            let Some(wanted) = identity_named_by(&place.cast()) else { return };
            let held: Option<Vec<_>> = workload.identities().items().iter().map(identity_named_by).collect();
            if held.is_some_and(|held| !held.contains(&wanted)) && workload.identities().is_complete() {
                let name = wanted.rsplit('/').next().unwrap_or_default();
                let finding = report.add(
                    place,
                    format!("The {} does not hold the identity `{name}`, so it cannot use it.", workload.noun()),
                );
                finding.only_warn_if(place.enclosing::<Registry>().is_some());
                finding.fix(
                    format!("Attach {name}"),
                    [workload.identities().push(Node::text(place.raw().unwrap_or_default()))],
                );
            }
        }),
    },
    Rule {
        name: "grant-without-identity",
        level: Level::Error,
        why: "A workload's own grants go to its system-assigned identity, so it must have one.",
        source: MANUAL,
        check: Check::Workload(|workload, report| {
            if !workload.grants().items().is_empty() && !workload.has_system_identity() {
                let message = "These grants are for the system-assigned identity, which is not in `identities`.";
                report
                    .add(&workload.grants(), message)
                    .fix("Add the system identity", [workload.identities().push(Node::text("system"))]);
            }
        }),
    },
    Rule {
        name: "init-identity-unavailable",
        level: Level::Warning,
        why: "Init containers can use a managed identity only on the Consumption profile.",
        source: docs!("managed-identity"),
        check: Check::Workload(|workload, report| {
            if matches!(hardware(workload), None | Some(Hardware::Consumption { is_whole_environment: false, .. })) {
                return;
            }
            let vars = workload.template().init_containers().items().into_iter().flat_map(|init| init.env().items());
            for var in vars.filter(|var| var.name().is("AZURE_CLIENT_ID")) {
                report.add(
                    &var,
                    "This init container seems to need a managed identity, which only the Consumption profile offers \
                     it.",
                );
            }
        }),
    },
    Rule {
        name: "registry-auth-shape",
        level: Level::StricterInAzurerm,
        why: "A registry entry signs in either with an identity, or with both a user name and a password secret. \
              azurerm refuses anything else, but only at apply.",
        source: AZURERM,
        check: Check::Workload(|workload, report| {
            for entry in registries(workload).iter().filter(|entry| entry.is_set()) {
                let (username, password) = (entry.username(), entry.password_secret_ref());
                if entry.identity().is_given() && (username.is_given() || password.is_given()) {
                    report
                        .add(entry, "This registry has both an identity and a password.")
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
        level: Level::Warning,
        why: "A registry entry is matched to an image by its bare host. With a scheme or a path it matches none, and \
              the pull is refused.",
        source: docs!("containers"),
        check: Check::Workload(|workload, report| {
            for server in registries(workload).iter().map(|entry| entry.server()) {
                if let Some(text) = server.get().filter(|text| text.contains('/')) {
                    let host = host_of(&text);
                    report
                        .add(&server, format!("The registry server `{text}` must be a bare host."))
                        .safe_fix(format!("Use {host}"), [server.set(&host)]);
                }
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
                if let Some(server) = entry.server().get().filter(|server| !is_acr(server)) {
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
        name: "registry-password-for-acr",
        level: Level::Warning,
        why: "A registry's admin password can push as well as pull, and is shared by all who use it. An identity with \
              AcrPull has no secret to leak.",
        source: docs!("managed-identity-image-pull"),
        check: Check::Workload(|workload, report| {
            for entry in registries(workload)
                .iter()
                .filter(|entry| entry.password_secret_ref().is_given() && entry.identity().is_blank())
            {
                if entry.server().get().is_some_and(|server| is_acr(&server)) || is_in_project_registry(&entry.server())
                {
                    report.add(
                        &entry.password_secret_ref(),
                        "This signs in to an Azure registry with a password. An identity with AcrPull is safer.",
                    );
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
                super::name_format::with_stand_ins(&image).filter(|_| !is_in_project_registry(&image))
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
                    "This image is in a private Azure registry, and there is no registry entry to sign in with.",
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
            let Some(identity) = workload.first_project_identity().map(|key| project.identities().get(key)) else {
                return;
            };
            let is_implied = workload.pulls_from_project_registry() && workload.own_registry_entry().is_none();
            if is_implied
                && identity.base().is_existing()
                && project.registry().base().is_existing()
                && identity.grants().is_empty()
            {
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
            for entry in registries(workload).iter().filter(|entry| !is_in_project_registry(&entry.server())) {
                let Some(key) = entry.identity().raw().filter(|key| identities.contains(key)) else { continue };
                let identity = identities.get(key);
                if !identity.base().is_existing()
                    && identity.grants().is_empty()
                    && entry.server().get().is_some_and(|it| is_acr(&it))
                {
                    report.add(
                        &entry.identity(),
                        format!(
                            "The new identity `{key}` has no role on this registry, so the pull will fail. Grant it \
                             AcrPull, or make this the project's `registry`."
                        ),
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
    address.split_once("://").map_or(address, |(_, rest)| rest).split('/').next().unwrap_or_default().to_lowercase()
}

fn is_acr(host: &str) -> bool {
    host.to_lowercase().contains(".azurecr.")
}

fn is_identity_id(text: &str) -> bool {
    type_in_id(text).is_some_and(|kind| kind.eq_ignore_ascii_case("Microsoft.ManagedIdentity/userAssignedIdentities"))
}

fn is_environment_identity(place: &Place) -> bool {
    place.raw().is_some_and(|text| text.eq_ignore_ascii_case(ENVIRONMENT_IDENTITY))
        && place.enclosing::<Registry>().is_some()
}

/// One spelling for each identity, however a field names it; None if it is unknown or invalid.
fn identity_named_by(place: &At<Text>) -> Option<String> {
    let identities = place.project().identities();
    match place.parts()[..] {
        [Part::Literal(key) | Part::Attribute(Owner::Identity(key), Attribute::Id)] if identities.contains(key) => {
            let id = identities.get(key).base().id();
            if id.is_set() { Some(id.get()?.to_lowercase()) } else { Some(key.to_owned()) }
        }
        _ => place.get().filter(|text| is_system(text) || is_identity_id(text)).map(|text| text.to_lowercase()),
    }
}

pub(super) fn offer_user_identity(workload: &At<Workload>, places: &[At<Text>], finding: &mut Finding) {
    let identities = workload.project().identities();
    let held = workload.first_project_identity();
    let key = held.map_or_else(|| crate::inputs::free_key("runtime", |key| identities.contains(key)), String::from);
    let mut edits: Vec<_> = places.iter().map(|place| place.replace(Node::text(&key))).collect();
    if held.is_none() {
        edits.extend([identities.get(&key).replace(Node::empty_map()), workload.identities().push(Node::text(&key))]);
    }
    finding.fix(format!("Use the identity {key}"), edits);
}
