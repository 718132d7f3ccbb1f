//! Secrets that are read from Key Vault.

use super::secrets::secrets;
use crate::document::Node;
use crate::inputs::{free_key, input_key};
use crate::reference::Part;
use crate::resources::{ResourceKind, vault};
use crate::rules::*;
use crate::schema::{Secret, is_system};

pub const RULES: &[Rule] = &[
    Rule {
        name: "key-vault-url-as-value",
        level: Level::Warning,
        why: "As a value, the address of a vault secret is plain text. The app receives the address, and not the \
              secret.",
        source: "https://github.com/Azure/terraform-azure-container-apps/issues/52",
        check: Check::Field(|place, report| {
            if !place.field.is_secret || !place.kind.is_scalar() || !is_misplaced_address(place) {
                return;
            }
            let owner = place.path.parent().and_then(|path| place.project().descend(path));
            let Some(secret) = owner.filter(|it| it.kind.is::<Secret>()).map(|it| it.cast::<Secret>()) else {
                report.add(
                    place,
                    "This value is a Key Vault address, which nothing resolves here. Give the secret itself, as a \
                     secret input.",
                );
                return;
            };
            if secret.key_vault_url().is_blank() {
                let finding = report.add(
                    place,
                    "This value is a Key Vault address, so the app gets the address and not the secret. Give it as \
                     `keyVaultUrl`.",
                );
                let identity = place.workload().and_then(|it| it.identities().items().first()?.node.cloned());
                if let Some((url, identity)) = place.node.cloned().zip(identity) {
                    let edits =
                        [secret.key_vault_url().replace(url), secret.identity().replace(identity), place.remove()];
                    finding.fix("Read it from the vault", edits);
                }
            }
        }),
    },
    Rule {
        name: "key-vault-identity-pair",
        level: Level::Error,
        why: "A Key Vault URL needs the identity that reads it, and an identity is of no use without a URL. For the \
              project's own vault, Stowplan supplies the identity.",
        source: docs!("manage-secrets"),
        check: Check::Workload(|workload, report| {
            for secret in secrets(workload) {
                let (url, identity) = (secret.key_vault_url(), secret.identity());
                if url.is_given() && identity.is_blank() && !vault::holds(&secret) {
                    let finding = report.add(
                        &identity,
                        "This secret has a Key Vault URL but no `identity` to read it with, so Azure refuses it.",
                    );
                    finding.only_warn_if(!url.is_surely_given() && secret.value().is_given());
                    for held in workload.identities().items().iter().filter_map(|it| it.raw()) {
                        finding.fix(
                            format!("Read it with {}", held.rsplit('/').next().unwrap_or(held)),
                            [identity.replace(Node::text(held))],
                        );
                    }
                } else if identity.is_surely_given()
                    && url.is_blank()
                    && secret.value().is_given()
                    && !is_misplaced_address(&secret.value())
                {
                    report
                        .add(&identity, "This secret has an identity but no Key Vault URL to read with it.")
                        .only_warn_if(url.has_empty_input())
                        .fix("Remove the identity", [identity.remove()]);
                }
            }
        }),
    },
    Rule {
        name: "key-vault-url-format",
        level: Level::Error,
        why: "The URL of a secret is `https://<vault host>/secrets/<name>`, perhaps with a version. A resource id, or \
              the URL of the vault or of a key, is refused.",
        source: docs!("manage-secrets"),
        check: Check::Workload(|workload, report| {
            for url in secrets(workload).iter().map(|secret| secret.key_vault_url()) {
                let Some(text) = spelt_out(&url).filter(|text| !text.is_empty()) else { continue };
                if let Some((name, _)) = vault_secret(&text) {
                    if name.contains(['_', '.']) {
                        let message = format!(
                            "No vault can hold a secret named `{name}`: names have only letters, digits and \
                             hyphens."
                        );
                        report.add(&url, message).only_warn();
                    }
                } else if vault_secret(&text.replace("//secrets/", "/secrets/")).is_some() {
                    let message = "This URL has two slashes before `secrets`, which Azure may refuse. A vault's URI \
                                   ends in one already.";
                    let finding = report.add(&url, message).only_warn();
                    if let Some((before, after)) = url.raw().and_then(|raw| raw.split_once("/secrets/")) {
                        finding.fix("Remove one", [url.replace(Node::text(format!("{before}secrets/{after}")))]);
                    }
                } else {
                    let is_own = !report.is_source && url.raw().is_some_and(|it| it.contains("keyVault.uri"));
                    let vault = if is_own { "${{ keyVault.uri }}" } else { "https://VAULT.vault.azure.net/" };
                    let message = format!(
                        "This is not the URL of a Key Vault secret, so Azure refuses it. Write \
                         `{vault}secrets/NAME`."
                    );
                    report.add(&url, message).only_warn_if(url.has_empty_input());
                }
            }
        }),
    },
    Rule {
        name: "key-vault-and-value",
        level: Level::Warning,
        why: "A secret with a Key Vault URL ignores its value.",
        source: AZURERM,
        check: Check::Workload(|workload, report| {
            for secret in secrets(workload).iter().filter(|it| it.key_vault_url().is_given() && it.value().is_given()) {
                report
                    .add(&secret.value(), "This secret is read from Key Vault, so its value is dropped.")
                    .fix("Remove the value", [secret.value().remove()]);
            }
        }),
    },
    Rule {
        name: "key-vault-secret-missing",
        level: Level::Warning,
        why: "A new vault is empty. An app that reads a secret which nobody has stored fails its first deployment.",
        source: docs!("manage-secrets"),
        check: Check::Workload(|workload, report| {
            let vault = workload.project().key_vault();
            for secret in secrets(workload).iter().filter(|it| vault::holds(it) && !vault.base().is_existing()) {
                let Some(url) = spelt_out(&secret.key_vault_url()) else { continue };
                let is_stored = |name: &str| vault.secrets().keys().iter().any(|key| key.eq_ignore_ascii_case(name));
                let Some((name, _)) =
                    vault_secret(&url).filter(|(name, _)| !is_stored(name) && vault.secrets().is_complete())
                else {
                    continue;
                };
                let inputs = workload.project().inputs();
                let input = free_key(&input_key(name), |key| inputs.contains(key));
                let edits = [
                    inputs.get(&input).replace(Node::map([("secret", Node::bare(true))]).inline()),
                    vault.secrets().get(name).replace(Node::text(Part::Input(&input).to_string())),
                ];
                let message =
                    format!("The project's new vault has no secret `{name}`, so the first deployment will fail.");
                report.add(&secret.key_vault_url(), message).fix("Store it from a secret input", edits);
            }
        }),
    },
    Rule {
        name: "key-vault-system-identity-first-deploy",
        level: Level::Warning,
        why: "A system-assigned identity exists only once its app does, and the app cannot be created without its \
              secrets. It works only on an update.",
        source: docs!("manage-secrets"),
        check: Check::Workload(|workload, report| {
            let read_by_system =
                |it: &At<Secret>| it.key_vault_url().is_given() && it.identity().raw().is_some_and(is_system);
            let identities: Vec<_> =
                secrets(workload).into_iter().filter(read_by_system).map(|secret| secret.identity()).collect();
            if let Some(first) = identities.first().filter(|_| workload.has_system_identity()) {
                let finding = report.add(
                    first,
                    "The system-assigned identity cannot hold a role before the first deployment, which then fails to \
                     read the vault. Use a user-assigned identity.",
                );
                super::identities::offer_user_identity(workload, &identities, finding);
            }
        }),
    },
    Rule {
        name: "key-vault-access-unseen",
        level: Level::Note,
        why: "An identity needs the role Key Vault Secrets User, which can take ten minutes to work. Stowplan grants \
              it only where it creates the vault or the identity.",
        source: docs!("manage-secrets"),
        check: Check::Workload(|workload, report| {
            let project = workload.project();
            let needs = workload.needs_of(ResourceKind::Vault);
            let is_granted = |secret: &At<Secret>| {
                let key = secret.identity().raw().or(workload.first_project_identity());
                let grants = key.map(|key| project.identities().get(key).grants().items());
                grants.iter().flatten().any(|it| it.role().raw().is_some_and(|role| role.starts_with("Key Vault")))
                    || needs.iter().any(|need| need.because == secret.path && need.is_granted(&project))
            };
            // A secret that nothing reads has a finding of its own.
            let is_read =
                |it: &At<Secret>| it.key_vault_url().is_given() && (it.identity().is_given() || vault::holds(it));
            if let Some(secret) = secrets(workload).iter().find(|it| is_read(it) && !is_granted(it)) {
                report.add(
                    &secret.identity(),
                    "Nothing here lets this identity read the vault. Make sure that it holds Key Vault Secrets User.",
                );
            }
        }),
    },
    Rule {
        name: "key-vault-secret-in-init",
        level: Level::Note,
        why: "A secret from Key Vault may not have arrived yet when an init container starts.",
        source: docs!("manage-secrets"),
        check: Check::Workload(|workload, report| {
            for var in workload.template().init_containers().items().iter().flat_map(|init| init.env().items()) {
                let name = var.secret_ref().get();
                if secrets(workload)
                    .iter()
                    .any(|it| it.key_vault_url().is_given() && name.is_some() && it.name().get() == name)
                {
                    report.add(
                        &var.secret_ref(),
                        "This secret comes from Key Vault, and may not have arrived when the init container starts. \
                         Let it retry.",
                    );
                }
            }
        }),
    },
];

/// The text with a stand-in for the project's vault, if all the rest is known.
fn spelt_out(url: &At<Text>) -> Option<String> {
    let part = |part: &Part| match part {
        Part::Literal(text) => Some((*text).to_owned()),
        Part::Input(name) => url.scope.value(name).map(String::from),
        Part::Attribute(_, vault::URI) => Some("https://project.vault.azure.net/".to_owned()),
        Part::Attribute(..) => None,
    };
    url.raw().and(url.parts().iter().map(part).collect())
}

/// The name of the secret that a URL points at, and its host.
fn vault_secret(url: &str) -> Option<(&str, &str)> {
    match url.strip_prefix("https://")?.trim_end_matches('/').split('/').collect::<Vec<_>>()[..] {
        [host, kind, name] | [host, kind, name, _] if kind.eq_ignore_ascii_case("secrets") && !name.is_empty() => {
            Some((name, host))
        }
        _ => None,
    }
}

pub fn is_misplaced_address(value: &Place) -> bool {
    let is_address = |url: String| vault_secret(&url).is_some_and(|(_, host)| host.contains(".vault."));
    spelt_out(&value.cast()).is_some_and(is_address)
}
