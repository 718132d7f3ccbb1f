//! A container app. Its fields are declared in [`crate::schema`].

use super::attribute::attribute;
use super::*;
use crate::schema::{App, Declared};

pub const HOST: Attribute = Attribute(&attribute("host", "properties.configuration.ingress.fqdn", "ingress[0].fqdn"));
/// Lowering builds it from the host.
pub const URL: Attribute = Attribute(&attribute("url", HOST.0.arm, HOST.0.azurerm));

/// It is read from the app, so whatever refers to it waits for that.
pub const LATEST_REVISION_HOST: Attribute =
    Attribute(&attribute("latestRevisionHost", "properties.latestRevisionFqdn", "latest_revision_fqdn"));

pub static TYPE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_container_app"),
    section: Some(DefinitionSection::Keyed("apps")),
    naming: Some(workload::NAMING),
    attributes: &[Attribute::ID, Attribute::NAME, HOST, URL, LATEST_REVISION_HOST],
    internal_attributes: &[workload::PRINCIPAL_ID, workload::IMAGE],
    properties: Some(App::KIND),
    fixed: &[workload::ENVIRONMENT],
    disruptions: &[
        ("properties.template", Disruption::Revision),
        ("properties.configuration.dapr", Disruption::Restart),
        ("properties.configuration.secrets.value", Disruption::Stale),
        ("properties.configuration.secrets.keyVaultUrl", Disruption::Stale),
    ],
    ..ResourceType::new("app", "Microsoft.App/containerApps", APP_API_VERSION)
};
