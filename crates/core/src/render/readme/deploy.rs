//! The commands of a first deployment. A stage is named once, so that none can get another's values.

use heck::ToSnakeCase;

use super::Readme;
use crate::Target;
use crate::plan::{Expr, GROUP, Parameter, ParameterPurpose, WorkloadPlan};
use crate::render::arm::environment_variable;
use crate::render::azd;
use crate::resources::registry;
use crate::words::{one_line, one_of};

impl Readme<'_> {
    pub(super) fn group(&self) -> String {
        self.shell.word(&self.plan.resources[GROUP].name, "RESOURCE_GROUP")
    }

    fn has_stages(&self) -> bool {
        !self.plan.stages.is_empty() && self.target != Target::TerraformModule
    }

    /// The parameters that whoever deploys a stage must supply.
    fn unanswered(&self, stage: Option<&str>) -> Vec<&Parameter> {
        let has_value =
            |it: &Parameter| it.default.is_some() || stage.is_some_and(|stage| it.value_in(stage).is_some());
        let is_implied = |it: &Parameter| it.purpose == ParameterPurpose::Location && !self.target.is_terraform();
        // A file of its own holds these.
        let is_of_release = |it: &Parameter| {
            let mut releases = self.plan.workloads.iter().filter_map(|workload| workload.releases.as_ref());
            self.target.is_terraform()
                && !self.target.is_azd()
                && releases.any(|own| [&own.release, &own.blue].contains(&&it.name))
        };
        self.parameters.iter().filter(|it| !has_value(it) && !is_implied(it) && !is_of_release(it)).collect()
    }

    pub(super) fn deploy(&mut self) {
        self.heading(if self.plan.pipeline.is_some() { "## Deploy by hand" } else { "## Deploy" });
        let mut lines = self.sign_in();
        if self.has_stages() {
            self.paragraph("Choose one stage. The commands on this page then work on it.");
            for stage in self.shell.stages() {
                self.commands(&self.preparation(stage));
            }
            self.paragraph("Then deploy it:");
        } else {
            lines.extend(self.preparation(None));
        }
        lines.extend(self.first_deployment());
        self.commands(&lines);
        if self.target == Target::Arm && self.shell.stages().iter().any(|stage| !self.unanswered(*stage).is_empty()) {
            self.paragraph("The last command asks for each parameter that has no value.");
        }
        if self.pulls_from_empty_registry() {
            self.paragraph(
                "The registry is new, so the first deployment stops at the first image that it lacks. Push the images \
                 then, and deploy again.",
            );
        }
        if self.target.is_azd() {
            self.about_azd();
        }
    }

    /// A module has no commands of its own to deploy it, but its later steps may need variables.
    pub(super) fn shell_variables_alone(&mut self) {
        let stage = self.shell.stages()[0];
        let assignments = self.shell.assignments(stage);
        if !assignments.is_empty() {
            self.heading("## Variables of the commands below");
            self.commands(&assignments);
        }
    }

    fn sign_in(&self) -> Vec<String> {
        let lines: &[&str] = match self.target {
            Target::AzdBicep => &["azd auth login"],
            Target::AzdTerraform => &["azd auth login", "az login # Terraform cannot use azd's sign-in"],
            target if target.uses_azurerm() => {
                &["az login", "export ARM_SUBSCRIPTION_ID=$(az account show --query id --output tsv)"]
            }
            _ => &["az login"],
        };
        lines.iter().map(|line| (*line).to_owned()).collect()
    }

    /// What differs from stage to stage: shell variables, and the values that no file holds.
    fn preparation(&self, stage: Option<&str>) -> Vec<String> {
        let mut lines = Vec::from_iter(stage.map(|stage| format!("STAGE={stage}")));
        lines.extend(self.shell.assignments(stage));
        if self.target.is_azd() {
            let location = self.shell.word(&self.plan.location, "LOCATION");
            lines.push(format!(
                "azd env new {} --location {location}",
                if stage.is_some() { "\"$STAGE\"" } else { "dev" }
            ));
            if self.plan.state.is_some() {
                lines.push(format!("azd env set RS_CONTAINER_NAME {}", self.plan.state_container(stage)));
            }
            if azd::group_by_environment(self.plan).is_none() {
                lines.push("# Without it, azd may take a running app for a new one, and reset its image.".to_owned());
                lines.push(format!("azd env set AZURE_RESOURCE_GROUP {}", self.group()));
            }
        }
        for parameter in self.unanswered(stage) {
            if let Some(command) = self.supply(parameter) {
                lines.extend([format!("# {}", one_line(&parameter.description)), command]);
            }
        }
        lines
    }

    fn first_deployment(&self) -> Vec<String> {
        if self.target.is_azd() {
            return vec!["azd up".to_owned()];
        }
        let mut lines = Vec::new();
        if self.has_stages() && self.plan.state.is_some() {
            lines.push("terraform init -reconfigure -backend-config=\"$STAGE\".tfbackend".to_owned());
        } else if self.target.is_terraform() {
            lines.push("terraform init".to_owned());
            if self.has_stages() && self.takes_over_state() {
                lines.push("# Select the backend key or the workspace that this stage has had so far.".to_owned());
            } else if self.has_stages() {
                lines.push("terraform workspace select -or-create \"$STAGE\"".to_owned());
            }
        } else if self.plan.resources[GROUP].existing.is_none() {
            let location = self.shell.word(&self.plan.location, "LOCATION");
            lines.push(format!("az group create --name {} --location {location}", self.group()));
        }
        for workload in self.plan.workloads.iter().filter(|workload| workload.releases.is_some()) {
            lines.push(format!("[ -f {} ] ||", self.release_file(workload)));
            lines.push(format!("  {}", self.record_release(workload, super::later_steps::FIRST_RELEASE)));
        }
        lines.push(self.apply(&[]));
        lines
    }

    fn pulls_from_empty_registry(&self) -> bool {
        let resources = &self.plan.resources;
        let is_new_registry = |expr: &Expr| match *expr {
            Expr::Attribute(id, registry::LOGIN_SERVER) => {
                resources[id].existing.is_none() && resources[id].adopted.is_none()
            }
            _ => false,
        };
        self.plan.workloads.iter().any(|it| !it.has_foreign_image && resources[it.resource].body.any(&is_new_registry))
    }

    /// The command that gives a parameter its value, unless the tool asks for it.
    fn supply(&self, parameter: &Parameter) -> Option<String> {
        match self.target {
            Target::Arm | Target::Marketplace => None,
            Target::AzdBicep if parameter.is_secret => None,
            Target::Bicep => Some(format!("export {}=...", environment_variable(parameter))),
            Target::AzdBicep | Target::AzdTerraform => {
                let value = if parameter.is_secret { "\"$(printf %s '...' | base64 | tr -d '\\n')\"" } else { "..." };
                Some(format!("azd env set {} {value}", azd::variable(self.plan, parameter, self.target)?))
            }
            Target::Terraform | Target::TerraformModule | Target::Azapi | Target::CloudAstro => {
                Some(format!("export TF_VAR_{}=...", parameter.name.to_snake_case()))
            }
        }
    }

    /// The file that says which revisions of a blue/green app run. Every deployment reads it.
    pub(super) fn release_file(&self, workload: &WorkloadPlan) -> String {
        let stage = if self.has_stages() { "\"$STAGE\"." } else { "" };
        format!("{stage}{}.release{}", workload.file, if self.target.is_terraform() { ".tfvars" } else { "" })
    }

    /// The commands that keep the values of a blue/green app's inputs for every later deployment.
    pub(super) fn record_release(&self, workload: &WorkloadPlan, values: [&str; 5]) -> String {
        let Some(names) = &workload.releases else { return String::new() };
        let pairs = [&names.release, &names.blue, &names.green, &names.live, &names.weight].into_iter().zip(values);
        if self.target.is_azd() {
            return pairs.filter_map(|(name, value)| self.set_in_azd(name, value)).collect::<Vec<_>>().join("\n");
        }
        let assign = |(name, value): (&String, &str)| match self.target.is_terraform() {
            true => format!("'{}=\"{value}\"'", name.to_snake_case()),
            false => format!("{name}={value}"),
        };
        format!("printf '%s\\n' {} >{}", pairs.map(assign).collect::<Vec<_>>().join(" "), self.release_file(workload))
    }

    fn set_in_azd(&self, name: &str, value: &str) -> Option<String> {
        Some(format!("azd env set {} '{value}'", azd::variable(self.plan, self.plan.parameter(name)?, self.target)?))
    }

    /// The command that deploys, with these parameters changed.
    pub(super) fn apply(&self, values: &[(&str, &str)]) -> String {
        let with_releases = self.plan.workloads.iter().filter(|workload| workload.releases.is_some());
        let release_files: Vec<_> = with_releases.map(|workload| self.release_file(workload)).collect();
        if self.target.is_azd() {
            let sets = values.iter().filter_map(|(name, value)| self.set_in_azd(name, value));
            return sets.chain(["azd provision".to_owned()]).collect::<Vec<_>>().join("\n");
        }
        if self.target.is_terraform() {
            let files = self.has_stages().then(|| "\"$STAGE\".tfvars".to_owned()).into_iter().chain(release_files);
            let mut command = "terraform apply".to_owned();
            command.extend(files.map(|file| format!(" -var-file={file}")));
            command.extend(values.iter().map(|(name, value)| format!(" -var {}={value}", name.to_snake_case())));
            return command;
        }
        let mut command = format!("az deployment group create --resource-group {}", self.group());
        command += match (self.target, self.has_stages()) {
            (Target::Bicep, true) => " --parameters \"$STAGE\".bicepparam",
            (Target::Bicep, false) => " --parameters main.bicepparam",
            (_, true) => " --template-file azuredeploy.json \\\n  --parameters @azuredeploy.\"$STAGE\".parameters.json",
            (_, false) => " --template-file azuredeploy.json \\\n  --parameters @azuredeploy.parameters.json",
        };
        let mut overrides: Vec<_> = values.iter().map(|(name, value)| format!("{name}={value}")).collect();
        if !release_files.is_empty() {
            overrides.push(format!("$(cat {})", release_files.join(" ")));
        }
        if !overrides.is_empty() {
            command += &format!(" \\\n  --parameters {}", overrides.join(" "));
        }
        command
    }

    fn about_azd(&mut self) {
        if self.target == Target::AzdTerraform && self.plan.state.is_none() {
            self.paragraph(
                "Terraform's state is a local file under `.azure/`, which is not committed. Before a second person or \
                 a pipeline deploys, give the definition a `state`.",
            );
        }
        let secrets = self.parameters.iter().filter(|it| it.is_secret && self.target == Target::AzdBicep);
        let commands: Vec<_> =
            secrets.map(|it| format!("azd env config set infra.parameters.{} '\"...\"'", it.name)).collect();
        if !commands.is_empty() {
            self.paragraph(
                "`azd up` asks for each secret once, and keeps it under `.azure/`. In a pipeline, or to rotate one, \
                 set it as a JSON string and provision again:",
            );
            self.commands(&commands);
        }
        let optional = self.plan.parameters.iter().filter(|it| it.default.is_some() || !it.stage_values.is_empty());
        let names: Vec<_> = optional.filter_map(|it| azd::variable(self.plan, it, self.target)).collect();
        if !names.is_empty() {
            self.paragraph(&format!(
                "To override a value, use `azd env set` with {}. azd pastes it into JSON, so escape quotes and \
                 backslashes.",
                one_of(&names)
            ));
        }
    }
}
