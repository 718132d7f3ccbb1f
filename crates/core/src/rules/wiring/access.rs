//! Whether a workload may do what it is set up to do.

use super::*;
use crate::azure::MANAGEMENT_ROLES;
use crate::needs::CLIENT_ID_VARIABLE;
use crate::wiring::{Existence, Means, WiredGrant};

pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "role-missing",
        level: Level::Warning,
        why: "An identity that the deployment creates holds only what the deployment grants it. A role on another \
              resource, a role of another identity, and a role that only manages the resource all leave it with 403.",
        source: docs!("managed-identity"),
        check: Check::Wiring(missing_roles),
    },
    Rule {
        name: "dapr-client-id-missing",
        level: Level::Warning,
        why: "A Dapr component signs in as the app's system-assigned identity unless `azureClientId` names another.",
        source: docs!("dapr-component-connect-services"),
        check: Check::Wiring(dapr_client_ids),
    },
];

pub(super) const OF_SOURCES: &[(&str, WiringCheck)] =
    &[("client-id-missing", client_ids), ("client-id-value", foreign_client_ids)];

/// What a grant does for a use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Enough,
    Unknown,
    Useless,
}

impl Survey<'_> {
    pub(super) fn verdict(&self, grant: &WiredGrant, usage: &WiredUse) -> Verdict {
        match (self.covers(grant, usage.service), self.allows(grant, usage)) {
            (Some(false), _) | (_, Some(false)) => Verdict::Useless,
            (Some(true), Some(true)) if self.resources[grant.resource].is_created() => Verdict::Enough,
            _ => Verdict::Unknown,
        }
    }

    /// Whether the scope of a grant takes in a service, or a part of it.
    fn covers(&self, grant: &WiredGrant, service: Id) -> Option<bool> {
        let scope = grant.scope?;
        let (scope, own) = if self.resources[scope].is(types::GROUP) {
            (scope, self.owner(self.resources[service].group?)?)
        } else {
            (scope, service)
        };
        // A template that names a group in full means another than the one into which it is deployed.
        let is_ambient = |id: Id| self.resources[id].is(types::GROUP) && self.name(id).is_absent();
        let is_elsewhere = self.are_distinct(scope, own) || is_ambient(scope) && self.name(own).text().is_some();
        let is_unread = self.resources[scope].insight == crate::wiring::Insight::Unread;
        if scope == own { Some(true) } else { (is_elsewhere && !is_unread).then_some(false) }
    }

    /// Whether a grant is of the right kind for a use, wherever it applies.
    fn allows(&self, grant: &WiredGrant, usage: &WiredUse) -> Option<bool> {
        let service = self.service(usage.service)?;
        let uses_roles = self.vault_uses_roles(usage.service);
        match grant.means {
            Means::Own => Some(service.arm_type == types::COSMOS),
            Means::AccessPolicy => Some(service.arm_type == types::VAULT && uses_roles != Some(true)),
            // That has a finding of its own.
            Means::Role(_) if super::roles::cosmos_role_in(grant).is_some() => None,
            Means::Role(_) if service.arm_type == types::COSMOS || uses_roles == Some(false) => Some(false),
            Means::Role(_) => {
                let role = grant.role_name()?;
                if MANAGEMENT_ROLES.contains(&role) {
                    // These three hold a registry's right to pull, which is not a data action.
                    return Some(
                        service.arm_type == types::REGISTRY && ["Owner", "Contributor", "Reader"].contains(&role),
                    );
                }
                let enough = match usage.purpose {
                    UsedFor::Secret => &["Key Vault Secrets", "Key Vault Administrator", "Key Vault Certificate User"],
                    UsedFor::TokenStore => &["Storage Blob Data Contributor", "Storage Blob Data Owner"][..],
                    _ => service.data_roles,
                };
                Some(enough.iter().any(|start| role.starts_with(start)))
            }
        }
    }

    /// Whether a vault heeds roles, and not access policies. None for anything but a vault whose settings are known.
    pub(super) fn vault_uses_roles(&self, id: Id) -> Option<bool> {
        let (vault, switch) = (&self.resources[id], self.body(id).get("properties.enableRbacAuthorization"));
        if !vault.is(types::VAULT) || !vault.is_created() || self.is_given_away(id) && !switch.is_on() {
            return None;
        }
        // Roles became the default with the API versions of 2026.
        let is_off = switch.is_off() || switch.is_absent() && vault.api_version.as_str() < "2026";
        if is_off { Some(false) } else { switch.is_on().then_some(true) }
    }

    /// Whether the files show every grant that a principal has.
    fn are_all_grants_known(&self, principal: Id) -> bool {
        self.resources[principal].presence == Existence::Created
            && !self.is_given_away(principal)
            && !self.grants.is_passed_on(principal)
    }

    fn identity_title(&self, principal: Id) -> String {
        if self.resources[principal].is_workload() {
            "its system-assigned identity".to_owned()
        } else {
            self.the(principal)
        }
    }
}

fn missing_roles(survey: &Survey, report: &mut Report) {
    for usage in survey.distinct_uses() {
        let Some(service) = survey.service(usage.service).filter(|it| !it.usual_grant.is_empty()) else { continue };
        let Some(&signer) = usage.signers.first() else { continue };
        let may_get_in = |signer: &Id| {
            !survey.are_all_grants_known(*signer)
                || survey.grants.perhaps_of(*signer).any(|grant| survey.verdict(grant, usage) != Verdict::Useless)
        };
        // A definition's fields have rules of their own for all but this, and those offer the role as a fix.
        let is_judged_elsewhere =
            !report.is_source && usage.purpose != UsedFor::Address || usage.is_at_creation && signer == usage.workload;
        if is_judged_elsewhere || usage.signers.iter().any(may_get_in) {
            continue;
        }
        let cause = near_miss(survey, usage, signer);
        // Code that is told an address may have a key from elsewhere, or only pass the address on.
        let needs_role = usage.purpose != UsedFor::Address || survey.key_switch_of(usage.service).is_some();
        let is_only_managed = usage.purpose == UsedFor::Address && service.arm_type == types::REGISTRY;
        if cause.is_none() && !needs_role || is_only_managed {
            continue;
        }
        let remedy = if survey.vault_uses_roles(usage.service) == Some(false) {
            "Turn the vault's RBAC authorization on, or give the identity an access policy that gets secrets."
                .to_owned()
        } else {
            format!("Grant it {} on {}.", service.usual_grant, survey.title(usage.service))
        };
        let cause = cause.unwrap_or_else(|| "has no role there".to_owned());
        let message =
            format!("{} as {}, which {cause}. {remedy}", survey.describe(usage), survey.identity_title(signer));
        report.add_at(usage.at, message);
    }
}

/// Says what was probably meant to let `signer` in, and why it does not.
fn near_miss(survey: &Survey, usage: &WiredUse, signer: Id) -> Option<String> {
    for grant in survey.grants.of(signer) {
        let is_here = grant.scope == Some(usage.service);
        let role = grant.role_name();
        match (grant.means, role) {
            (Means::AccessPolicy, _) if is_here => {
                return Some("has only an access policy, and a vault that uses roles ignores those".to_owned());
            }
            (Means::Role(_), _) if is_here && survey.vault_uses_roles(usage.service) == Some(false) => {
                return Some("has only a role, and a vault that uses access policies ignores those".to_owned());
            }
            (_, Some(role)) if is_here && MANAGEMENT_ROLES.contains(&role) => {
                return Some(format!(
                    "is only {role} there. That role manages the resource and opens none of its data"
                ));
            }
            (_, Some(role)) if is_here => return Some(format!("holds only {role} there")),
            _ => {}
        }
        let is_used = |scope: Id| survey.uses.iter().any(|it| it.service == scope && it.signers.contains(&signer));
        if let (Some(role), Some(scope)) = (role, grant.scope)
            && survey.allows(grant, usage) == Some(true)
            && !is_used(scope)
        {
            let scope =
                if survey.name(scope).is_absent() { "this resource group".to_owned() } else { survey.the(scope) };
            return Some(format!("holds {role} at the wrong scope: on {scope}"));
        }
    }
    let mut held = survey.identities(usage.workload)?;
    held.push(usage.workload);
    let gets_in = |other: &Id| survey.grants.of(*other).iter().any(|it| survey.verdict(it, usage) == Verdict::Enough);
    let other = held.into_iter().find(gets_in)?;
    Some(format!("has no role there. The role went to {}", survey.identity_title(other)))
}

fn client_ids(survey: &Survey, report: &mut Report) {
    for &workload in &survey.workloads {
        // Dapr's components carry client ids of their own.
        let has_dapr = !survey.configuration(workload).get("dapr").is_absent()
            && !survey.configuration(workload).get("dapr.enabled").is_off();
        if has_dapr || survey.has_system_identity(workload) || survey.may_know_client_id(workload) {
            continue;
        }
        for identity in survey.identities(workload).into_iter().flatten() {
            let Some(role) =
                survey.grants.of(identity).iter().find_map(|it| role_for_code(survey, workload, identity, it))
            else {
                continue;
            };
            let message = format!(
                "{} holds {role}, but nothing tells the code of {} its client id, so signing in fails. Set the \
                 variable `{CLIENT_ID_VARIABLE}` to the identity's client id.",
                crate::words::capitalised(&survey.the(identity)),
                survey.title(workload)
            );
            report.add_at(survey.body(workload).get("identity"), message);
            break;
        }
    }
}

fn foreign_client_ids(survey: &Survey, report: &mut Report) {
    for &workload in &survey.workloads {
        let variables = survey.variables(workload);
        // With a secret or a certificate, the code signs in as an application of its own.
        let has_credential = variables
            .iter()
            .any(|it| it.get("name").outline().starts_with("AZURE_CLIENT_") && !it.get("name").is(CLIENT_ID_VARIABLE));
        let Some(held) = survey.identities(workload).filter(|_| !has_credential) else { continue };
        for value in variables.iter().filter(|it| it.get("name").is(CLIENT_ID_VARIABLE)).map(|it| it.get("value")) {
            let named = value.attribute().filter(|read| read.is("clientid")).and_then(|it| survey.owner(it.resource));
            let is_foreign = |id: &Id| {
                survey.resources[*id].is(types::IDENTITY) && held.iter().all(|own| survey.are_distinct(*own, *id))
            };
            if let Some(identity) = named.filter(is_foreign) {
                let (identity, workload) = (survey.the(identity), survey.title(workload));
                report.add_at(value, format!("This is the client id of {identity}, which {workload} does not hold."));
            }
        }
    }
}

/// The name of a role that only the workload's own code can be meant to use.
fn role_for_code<'w>(survey: &Survey, workload: Id, identity: Id, grant: &WiredGrant<'w>) -> Option<&'w str> {
    let role = if let Means::Own = grant.means { "a Cosmos DB role" } else { grant.role_name()? };
    let serves = |usage: &&WiredUse| survey.verdict(grant, usage) != Verdict::Useless;
    let purposes: Vec<UsedFor> = survey.uses_of(workload).iter().filter(serves).map(|it| it.purpose).collect();
    if role.starts_with("Acr") || MANAGEMENT_ROLES.contains(&role) || purposes.contains(&UsedFor::Secret) {
        return None;
    }
    let is_shared = || {
        let mut others = survey.workloads.iter().filter(|other| **other != workload);
        others.any(|other| survey.identities(*other).is_none_or(|held| held.contains(&identity)))
    };
    let sign_ins = survey.children(workload, types::SIGN_IN).into_iter().map(|id| survey.body(id));
    let mut settings = sign_ins.chain(survey.scalers(workload).into_iter().map(|(_, scaler)| scaler));
    let is_for_azure = settings.any(|it| it.reads().iter().any(|read| survey.owner(read.resource) == Some(identity)));
    let is_for_nothing_else = purposes.is_empty() && !role.starts_with("Key Vault") && !is_for_azure && !is_shared();
    (purposes.contains(&UsedFor::Address) || is_for_nothing_else).then_some(role)
}

fn dapr_client_ids(survey: &Survey, report: &mut Report) {
    const CREDENTIALS: [&str; 6] = ["clientid", "connectionstring", "key", "password", "secret", "token"];
    for &app in survey.workloads.iter().filter(|app| !survey.has_system_identity(**app)) {
        let Some(&identity) = survey.identities(app).as_deref().and_then(<[Id]>::first) else { continue };
        for component in survey.components(app) {
            let settings = survey.body(component).get("properties");
            let metadata = settings.get("metadata");
            let may_be_credential = |item: &WiredValue| {
                let name = item.get("name").text().map(str::to_lowercase);
                name.is_none_or(|name| CREDENTIALS.iter().any(|word| name.ends_with(word)))
            };
            let may_sign_in = !metadata.is_complete()
                || metadata.items().iter().any(may_be_credential)
                || survey.variables(app).iter().any(|variable| variable.get("name").text().is_none());
            if settings.get("componentType").outline().contains(".azure.") && !may_sign_in {
                let message = format!(
                    "The Dapr component {} has no `azureClientId`, and {} has no system-assigned identity, so the \
                     sidecar gets no token. Add `azureClientId` with the client id of {}.",
                    survey.title(component),
                    survey.title(app),
                    survey.title(identity)
                );
                report.add_at(metadata, message);
            }
        }
    }
}
