//! The Terraform targets: which files there are, and what goes in each.

pub mod addresses;
mod adoption;
mod as_tree;
mod azapi;
mod azurerm;
mod cloudastro;
mod configuration;
pub(crate) mod hcl;
pub(super) mod variables;

pub use as_tree::azurerm_tree;
pub(super) use azapi::SUBSCRIPTION_ID;
pub(crate) use azurerm::nested as azurerm_block;
pub(super) use configuration::Configuration;
use hcl::Block;
use heck::{ToSnakeCase, ToUpperCamelCase};

use super::File;
use crate::Target;
use crate::inputs::InputType;
use crate::plan::{Expr, Parameter, Plan, Term};

pub fn root(configuration: &Configuration) -> Vec<File> {
    let mut files = configuration.files();
    for stage in &configuration.plan.stages {
        let values: Vec<_> = configuration
            .variables()
            .filter_map(|it| Some((it.name.to_snake_case(), it.value_in(stage)?.clone())))
            .collect();
        files.push(hcl::values_file(&format!("{stage}.tfvars"), &format!("Values for the stage {stage}."), &values));
        if configuration.plan.state.is_some() {
            let comment =
                format!("Where the state of the stage {stage} is. Give it to `terraform init -backend-config`.");
            let place = adoption::place_of_state(&configuration.plan, Some(stage));
            files.push(hcl::values_file(&format!("{stage}.tfbackend"), &comment, &place));
        }
    }
    files
}

pub fn module(configuration: &Configuration) -> Vec<File> {
    let mut files = configuration.files();
    let stages: Vec<_> = configuration.plan.stages.iter().map(|stage| Some(stage.as_str())).collect();
    for stage in if stages.is_empty() { vec![None] } else { stages } {
        files
            .push(hcl::file(&format!("examples/{}/main.tf", stage.unwrap_or("basic")), &example(configuration, stage)));
    }
    files
}

/// A root configuration that calls the module with one stage's values, and asks for the rest.
fn example(configuration: &Configuration, stage: Option<&str>) -> Vec<Block> {
    let mut blocks = vec![configuration.versions()];
    blocks.extend(configuration.providers());
    let mut call = Block::new("module", &[&configuration.plan.name.to_snake_case()]);
    call.leading.push(("source".to_owned(), "../..".into()));
    for parameter in configuration.variables() {
        let name = parameter.name.to_snake_case();
        if let Some(value) = stage.and_then(|stage| parameter.value_in(stage)) {
            call.set(&name, value.clone());
        } else if parameter.default.is_none() {
            blocks.push(variables::declaration(parameter));
            call.set(&name, Term::name(format!("var.{name}")));
        }
    }
    blocks.push(call);
    blocks
}

/// One workload, with a variable in place of each resource that it would read.
pub fn alone(plan: &Plan, position: usize) -> File {
    let mut plan = plan.clone();
    let is_own: Vec<_> = plan.resources.iter().map(|resource| resource.workload == Some(position)).collect();
    plan.outputs.retain(|output| output.value.any(&|expr| matches!(expr, Expr::Attribute(id, _) if is_own[*id])));
    for resource in &mut plan.resources {
        resource.depends_on.retain(|id| is_own[*id]);
    }
    let stand_in = |expr: &Expr| {
        let Expr::Attribute(id, attribute) = *expr else { return None };
        let resource = Some(&plan.resources[id]).filter(|_| !is_own[id])?;
        let owner = if id == crate::plan::GROUP { "resourceGroup" } else { &resource.symbol };
        let description = format!("The {} of the {}.", words(attribute.key), words(owner));
        let parameter =
            Parameter::new(format!("{owner}{}", attribute.key.to_upper_camel_case()), InputType::String, description);
        Some(Parameter { is_secret: plan.is_secret(&expr.clone().into()), ..parameter })
    };
    Configuration::unresolved(&plan, Target::Terraform, &|id| is_own[id]).resolve(&stand_in).single_file(position)
}

pub(super) fn words(name: &str) -> String {
    name.to_snake_case().replace('_', " ")
}
