//! The bootstrap, and the pipeline's workflows and script.
//!
//! A workflow only signs in and calls the script, so that users' text never stands where GitHub would expand it.

mod bootstrap;
mod rights;
mod script;
mod shell;
mod workflow;

use super::File;
use super::arm::environment_variable;
use crate::Target;
use crate::plan::{Expr, GROUP, Parameter, ParameterPurpose, Plan};

pub const BOOTSTRAP: &str = "pipeline/bootstrap.sh";
pub const SCRIPT: &str = "pipeline/deploy.sh";

pub struct Delivery<'p> {
    plan: &'p Plan,
    target: Target,
    /// The parameters that the target's files declare.
    declared: &'p [Parameter],
}

pub fn files(plan: &Plan, target: Target, declared: &[Parameter]) -> Vec<File> {
    let delivery = Delivery::new(plan, target, declared);
    let mut files = Vec::new();
    if plan.state.is_some() || plan.pipeline.is_some() {
        files.push(bootstrap::file(&delivery));
    }
    if let Some(pipeline) = &plan.pipeline {
        files.push(script::file(&delivery, pipeline));
        files.extend(workflow::files(&delivery, pipeline));
    }
    files
}

impl<'p> Delivery<'p> {
    pub fn new(plan: &'p Plan, target: Target, declared: &'p [Parameter]) -> Self {
        Self { plan, target, declared }
    }

    /// A project without stages still needs a name for its environment. Under azd, the README gives it `dev`.
    pub fn stages(&self) -> Vec<&'p str> {
        if self.plan.stages.is_empty() {
            vec![if self.target.is_azd() { "dev" } else { "production" }]
        } else {
            self.plan.stages.iter().map(String::as_str).collect()
        }
    }

    pub fn state_container(&self, stage: &str) -> String {
        self.plan.state_container(Some(stage))
    }

    /// The name of the blob that holds a stage's state.
    pub fn state_key(&self, stage: &str) -> String {
        // azd names it after its environment, even in a project without stages.
        if self.target.is_azd() { format!("{stage}.tfstate") } else { self.plan.state_key(Some(stage)) }
    }

    /// The parameters that have no value in a stage, and that the pipeline cannot work out. GitHub holds them.
    pub fn asked(&self, stage: &str) -> Vec<&'p Parameter> {
        let plan = self.plan;
        let is_read = |parameter: &Parameter| {
            let reads_it = |expr: &Expr| matches!(expr, Expr::Input(name) if *name == parameter.name);
            self.declares(parameter) || plan.location.any(&reads_it) || plan.resources[GROUP].name.any(&reads_it)
        };
        let has_value = |parameter: &Parameter| parameter.default.is_some() || parameter.value_in(stage).is_some();
        plan.parameters.iter().filter(|it| is_read(it) && !has_value(it) && !self.is_worked_out(it)).collect()
    }

    fn declares(&self, parameter: &Parameter) -> bool {
        self.declared.iter().any(|own| own.name == parameter.name)
    }

    fn is_worked_out(&self, parameter: &Parameter) -> bool {
        let mut releases = self.plan.workloads.iter().filter_map(|workload| workload.releases.as_ref());
        matches!(parameter.purpose, ParameterPurpose::Stage | ParameterPurpose::Exists(_))
            || self.plan.pipeline.as_ref().is_some_and(|pipeline| pipeline.tag.as_ref() == Some(&parameter.name))
            || releases.any(|names| [&names.release, &names.blue].contains(&&parameter.name))
    }

    /// The switch for custom domains, which a first deployment must turn off.
    pub fn domain_switch(&self) -> Option<&'p Parameter> {
        self.plan.parameter(self.plan.domain_switch.as_ref()?).filter(|parameter| self.declares(parameter))
    }

    /// The name of a parameter among GitHub's secrets or variables.
    pub fn variable(parameter: &Parameter) -> String {
        environment_variable(parameter)
    }
}
