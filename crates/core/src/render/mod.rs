//! Prints a plan as the files of a target.

pub(crate) mod arm;
pub(crate) mod azd;
mod delivery;
pub mod manifest;
mod readme;
pub(crate) mod terraform;
mod writer;

use terraform::Configuration;
pub(crate) use terraform::azurerm_block;
pub(crate) use terraform::hcl::Block;
pub use terraform::{addresses, azurerm_tree};
pub use writer::{File, Token};

use crate::Target;
use crate::document::Node;
use crate::lower::lower;
use crate::plan::Plan;

/// The files of `target`, whatever is wrong with the definition. [`crate::render`] checks it first.
pub fn preview(document: &Node, target: Target) -> Vec<File> {
    let plan = lower(document, target);
    let configuration = target.is_terraform().then(|| Configuration::new(&plan, target));
    let mut files = code_of(&plan, target, configuration.as_ref());
    let (parameters, uses_azapi) = match &configuration {
        Some(configuration) => (configuration.variables().cloned().collect(), configuration.has_provider("azapi")),
        None => (arm::used_parameters(&plan), false),
    };
    files.extend(delivery::files(&plan, target, &parameters));
    files.push(readme::readme(&plan, target, parameters, uses_azapi));
    files.into_iter().map(manifest::with_notice).collect()
}

/// Those files of [`preview`] that hold the resources: all but the README and the pipeline.
pub(crate) fn code(document: &Node, target: Target) -> Vec<File> {
    let plan = lower(document, target);
    let configuration = target.is_terraform().then(|| Configuration::new(&plan, target));
    code_of(&plan, target, configuration.as_ref()).into_iter().map(manifest::with_notice).collect()
}

/// Every Terraform target has a `configuration`.
fn code_of(plan: &Plan, target: Target, configuration: Option<&Configuration>) -> Vec<File> {
    match target {
        Target::Terraform | Target::Azapi | Target::CloudAstro => configuration.map_or(Vec::new(), terraform::root),
        Target::TerraformModule => configuration.map_or(Vec::new(), terraform::module),
        Target::Bicep => arm::bicep(plan),
        Target::Arm => arm::template(plan),
        Target::Marketplace => arm::marketplace(plan),
        Target::AzdBicep => azd::with_bicep(plan),
        Target::AzdTerraform => azd::with_terraform(plan),
    }
}

/// One workload as a single file, with a variable for everything that it needs from outside.
pub fn workload(document: &Node, workload: &crate::document::Path, target: Target) -> Option<File> {
    let target = if target.is_terraform() { Target::Terraform } else { Target::Bicep };
    let plan = lower(document, target);
    let position = plan.workloads.iter().position(|it| plan.resources[it.resource].field.as_ref() == Some(workload))?;
    if target == Target::Terraform { Some(terraform::alone(&plan, position)) } else { arm::alone(&plan, position) }
}
