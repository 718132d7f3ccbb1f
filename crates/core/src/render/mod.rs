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
use crate::plan::{Parameter, Plan};

/// The files of `target`, whatever is wrong with the definition. [`crate::Definition::render`] checks it first.
pub fn preview(document: &Node, target: Target) -> Vec<File> {
    let plan = lower(document, target);
    let Code { mut files, parameters, uses_azapi } = Code::new(&plan, target);
    files.extend(delivery::files(&plan, target, &parameters));
    files.push(readme::readme(&plan, target, parameters, uses_azapi));
    files.into_iter().map(manifest::with_notice).collect()
}

/// Those files of [`preview`] that hold the resources: all but the README and the pipeline.
pub(crate) fn code(document: &Node, target: Target) -> Vec<File> {
    Code::new(&lower(document, target), target).files.into_iter().map(manifest::with_notice).collect()
}

/// The files that hold the resources, and what the README and the pipeline must know of them.
struct Code {
    files: Vec<File>,
    parameters: Vec<Parameter>,
    uses_azapi: bool,
}

impl Code {
    fn new(plan: &Plan, target: Target) -> Self {
        let in_terraform = |print: &dyn Fn(&Configuration) -> Vec<File>| {
            let configuration = Configuration::new(plan, target);
            Self {
                files: print(&configuration),
                parameters: configuration.variables().cloned().collect(),
                uses_azapi: configuration.has_provider("azapi"),
            }
        };
        let in_template = |files| Self { files, parameters: arm::used_parameters(plan), uses_azapi: false };
        match target {
            Target::Terraform | Target::Azapi | Target::CloudAstro => in_terraform(&terraform::root),
            Target::TerraformModule => in_terraform(&terraform::module),
            // azd prints a plan that it has altered, and so makes a configuration of its own.
            Target::AzdTerraform => in_terraform(&|_| azd::with_terraform(plan)),
            Target::Bicep => in_template(arm::bicep(plan)),
            Target::Arm => in_template(arm::template(plan)),
            Target::Marketplace => in_template(arm::marketplace(plan)),
            Target::AzdBicep => in_template(azd::with_bicep(plan)),
        }
    }
}

/// One workload as a single file, with a variable for everything that it needs from outside.
pub fn workload(document: &Node, workload: &crate::document::Path, target: Target) -> Option<File> {
    let target = if target.is_terraform() { Target::Terraform } else { Target::Bicep };
    let plan = lower(document, target);
    let position = plan.workloads.iter().position(|it| plan.resources[it.resource].field.as_ref() == Some(workload))?;
    if target == Target::Terraform { Some(terraform::alone(&plan, position)) } else { arm::alone(&plan, position) }
}
