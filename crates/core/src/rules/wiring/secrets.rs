//! Secrets, against the resources from which they come.

use super::*;
use crate::secrets::is_credential_name;
use crate::wiring::{AttributeRead, Insight};

pub(super) const OF_SOURCES: &[(&str, WiringCheck)] = &[
    ("key-vault-secret-missing", missing),
    ("key-vault-url-as-value", addresses_as_values),
    ("key-vault-url-format", ids_as_addresses),
    ("secret-source-missing", empty_values),
    ("scale-connection-kind", connections),
];

impl<'w> Survey<'w> {
    /// The name of the secret in a vault address.
    fn secret_name(&self, usage: &WiredUse<'w>) -> Option<&'w str> {
        let (_, rest) = usage.at.outline().split_once("secrets/").filter(|_| usage.purpose == UsedFor::Secret)?;
        rest.split('/').next()
    }

    /// The vault secret that a use reads, if the files store it.
    pub(super) fn secret_of(&self, usage: &WiredUse<'w>) -> Option<Id> {
        let name = self.secret_name(usage)?;
        let secrets = self.children(usage.service, types::VAULT_SECRET);
        secrets.into_iter().find(|secret| self.own_name(*secret).eq_ignore_ascii_case(name))
    }

    /// Whether a resource waits for a script or a remote module, which may prepare anything for it.
    pub(super) fn follows_unread(&self, id: Id) -> bool {
        let mut unread = self.resources.iter().enumerate().filter(|(_, it)| it.insight == Insight::Unread);
        unread.any(|(other, it)| it.may_be_created() && self.may_wait_for(id, other))
    }
}

fn missing(survey: &Survey, report: &mut Report) {
    for first in survey.distinct_uses().filter(|it| it.purpose == UsedFor::Secret) {
        let vault = first.service;
        if !survey.resources[vault].is_fully_known() || survey.may_have_other_children(vault, types::VAULT_SECRET) {
            continue;
        }
        let is_spelt_out = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let stored = [types::VAULT_SECRET, types::VAULT_CERTIFICATE].map(|it| survey.children(vault, it)).concat();
        let may_be_stored = |name: &str| {
            stored.iter().map(|id| survey.own_name(*id)).any(|own| !is_spelt_out(own) || own.eq_ignore_ascii_case(name))
        };
        let mut lacking = Vec::new();
        for usage in survey.uses_of(first.workload).iter().filter(|usage| usage.service == vault) {
            let name = survey.secret_name(usage).filter(|name| is_spelt_out(name) && !may_be_stored(name));
            lacking.extend(name.map(|name| (usage.at, format!("`{name}`"))));
        }
        let Some((at, _)) = lacking.first() else { continue };
        let message = format!(
            "Nothing here stores {} in {}, which is new, so the first deployment of {} fails.",
            some_of("the secret", lacking.iter().map(|(_, name)| name.clone()).collect()),
            survey.the(vault),
            survey.title(first.workload)
        );
        report.add_at(*at, message);
    }
}

fn read_of_vault_secret<'w>(survey: &Survey, value: WiredValue<'w>) -> Option<&'w AttributeRead> {
    value.attribute().filter(|read| survey.resources[read.resource].is(types::VAULT_SECRET))
}

fn addresses_as_values(survey: &Survey, report: &mut Report) {
    let is_address = |value: WiredValue| match read_of_vault_secret(survey, value) {
        Some(read) => read.attribute.ends_with("id") || read.attribute.contains("uri"),
        None => {
            let text = value.outline();
            survey.service_of_type(types::VAULT, value).is_some() && text.contains("secrets/") && !text.starts_with('@')
        }
    };
    for &workload in &survey.workloads {
        let problem =
            "This value is the id or address of a Key Vault secret, so the app gets that text and not the secret.";
        let field = if survey.resources[workload].is_azurerm { "key_vault_secret_id" } else { "keyVaultUrl" };
        let secrets = survey.secrets(workload).into_iter().filter(|secret| secret.get("keyVaultUrl").is_absent());
        // Code that is given an address may fetch the secret itself, and then names the variable for that.
        let variables =
            survey.variables(workload).into_iter().filter(|it| it.get("name").text().is_some_and(is_credential_name));
        for value in secrets.chain(variables).map(|it| it.get("value")).filter(|value| is_address(*value)) {
            report.add_at(value, format!("{problem} Give it as the `{field}` of a secret, with an identity."));
        }
    }
}

fn ids_as_addresses(survey: &Survey, report: &mut Report) {
    for secret in survey.workloads.iter().flat_map(|workload| survey.secrets(*workload)) {
        let url = secret.get("keyVaultUrl");
        let Some(read) = url.attribute() else { continue };
        let resource = &survey.resources[read.resource];
        // Of azurerm's secret, `id` is the address.
        let is_resource_id = if resource.is_azurerm { read.attribute.starts_with("resource") } else { read.is("id") };
        if is_resource_id && (resource.is(types::VAULT_SECRET) || resource.is(types::VAULT)) {
            let right = if resource.is_azurerm { "versionless_id" } else { "properties.secretUri" };
            let message =
                format!("This is a resource id, and Azure needs the secret's URL. Use the secret's `{right}`.");
            report.add_at(url, message);
        }
    }
}

fn empty_values(survey: &Survey, report: &mut Report) {
    for secret in survey.workloads.iter().flat_map(|workload| survey.secrets(*workload)) {
        let value = secret.get("value");
        if value.text() == Some("") && secret.get("keyVaultUrl").is_absent() {
            let name = secret.get("name").shown();
            let message = format!("The secret `{name}` is empty, so Azure refuses it.");
            // A pipeline may override what a values file says.
            report.add_at(value, message).only_warn();
        }
    }
}

fn connections(survey: &Survey, report: &mut Report) {
    for &workload in &survey.workloads {
        let secrets = survey.secrets(workload);
        for (kind, scaler) in survey.scalers(workload) {
            let names: Vec<&str> = scaler.get("auth").items().iter().map(|it| it.get("secretRef").outline()).collect();
            let values =
                secrets.iter().filter(|it| names.contains(&it.get("name").outline())).map(|it| it.get("value"));
            let services: Vec<Id> = values.flat_map(|value| survey.services_in(value)).collect();
            let (other, right) = match kind {
                "azure-queue" | "azure-blob" => (types::SERVICE_BUS, "azure-servicebus"),
                "azure-servicebus" => (types::STORAGE, "azure-queue"),
                _ => continue,
            };
            if let Some(service) = services.into_iter().find(|id| survey.resources[*id].is(other)) {
                let message = format!(
                    "This rule's scaler is `{kind}`, but its secret is a connection string of {}. Use a custom rule of \
                     the type `{right}`.",
                    survey.the(service)
                );
                report.add_at(scaler, message);
            }
        }
    }
}
