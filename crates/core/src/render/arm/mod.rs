//! The targets that Azure Resource Manager deploys: Bicep, ARM templates and the Marketplace package.

mod bicep;
mod bicep_file;
mod bicep_syntax;
mod deployment;
pub(crate) mod json;
mod marketplace;
mod template;

pub use bicep::{alone, bicep, bicep_under_azd, environment_variable};
pub use bicep_syntax::{escape, is_identifier};
use deployment::{Deployment, Uses};
pub use marketplace::{marketplace, refused_names};
pub use template::{parameters_file, template};

use crate::plan::{Parameter, Plan};

pub fn used_parameters(plan: &Plan) -> Vec<Parameter> {
    let uses = Uses::of(&Deployment::new(plan, &|_| true).main_terms());
    plan.parameters.iter().filter(|parameter| uses.has(&parameter.name)).cloned().collect()
}

/// Hosts that differ from one Azure cloud to another. Bicep's linter and the Marketplace's tests object to them.
const CLOUD_HOSTS: [&str; 13] = [
    "api.loganalytics.io",
    "asazure.windows.net",
    "azuredatalakeanalytics.net",
    "azuredatalakestore.net",
    "batch.core.windows.net",
    "core.windows.net",
    "database.windows.net",
    "datalake.azure.net",
    "gallery.azure.com",
    "graph.windows.net",
    "login.microsoftonline.com",
    "management.azure.com",
    "vault.azure.net",
];

fn names_cloud_host(text: &str) -> bool {
    text.contains('.') && CLOUD_HOSTS.iter().any(|host| text.to_ascii_lowercase().contains(host))
}
