//! A job. Its fields are declared in [`crate::schema`].

use super::*;
use crate::schema::{Declared, Job};

pub static TYPE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_container_app_job"),
    section: Some(DefinitionSection::Keyed("jobs")),
    naming: Some(workload::NAMING),
    attributes: &[Attribute::ID, Attribute::NAME],
    internal_attributes: &[workload::PRINCIPAL_ID, workload::IMAGE],
    properties: Some(Job::KIND),
    fixed: &[workload::ENVIRONMENT, fixed_by_azurerm("properties.configuration.triggerType")],
    ..ResourceType::new("job", "Microsoft.App/jobs", APP_API_VERSION)
};
