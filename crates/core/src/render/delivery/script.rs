//! The script that holds each step of the pipeline.

use heck::ToSnakeCase;

use super::shell::{Script, demand_switch, escaped, quoted};
use super::{Delivery, SCRIPT};
use crate::Target;
use crate::inputs::InputType;
use crate::plan::{GROUP, Parameter, ParameterPurpose, Pipeline, ResourceId};
use crate::render::terraform::SUBSCRIPTION_ID;
use crate::render::{File, addresses, azd};
use crate::resources::ResourceKind;

/// A pull request gets no secrets. This passes for a password, and keeps within the parameter's limits.
fn stand_in(parameter: &Parameter) -> String {
    const TEXT: &str = "St4nd-in-for-a-secret-0123456789";
    if let Some(option) = parameter.options.first() {
        return option.clone();
    }
    let (least, most) = parameter.length.unwrap_or((0, i32::MAX));
    let length = (TEXT.len() as i32).max(least).min(most);
    TEXT.chars().cycle().take(length as usize).collect()
}

struct Steps<'d> {
    delivery: &'d Delivery<'d>,
    pipeline: &'d Pipeline,
    script: Script<'d>,
}

pub fn file(delivery: &Delivery, pipeline: &Pipeline) -> File {
    let mut steps = Steps { delivery, pipeline, script: Script::new(delivery) };
    if !pipeline.builds.is_empty() || delivery.target.is_azd() {
        steps.script.include(": \"${GITHUB_SHA:=$(git rev-parse HEAD)}\"");
    }
    steps.script.include(include_str!("snippets/retry.sh"));
    steps.prepare();
    steps.tool();
    let mut names = vec!["plan"];
    if !pipeline.builds.is_empty() {
        steps.foundation();
        steps.build();
        names.extend(["foundation", "build"]);
    }
    steps.deploy();
    names.push("deploy");
    let mut cases: Vec<_> = names.iter().map(|name| format!("{name}) {name} ;;")).collect();
    if steps.release() {
        cases.push("promote | rollback) release \"${3:?Name the app.}\" ;;".to_owned());
    }
    let dispatch = format!("case \"$STEP\" in\n{}\n*) fail \"There is no step $STEP.\" ;;\nesac", cases.join("\n"));
    steps.script.paragraph(&[dispatch]);
    steps.script.finish(SCRIPT, include_str!("snippets/deploy-head.sh"))
}

impl Steps<'_> {
    fn name_of_workload(&mut self, position: usize) -> String {
        self.script.name_of(GROUP);
        self.script.name_of(self.delivery.plan.workloads[position].resource)
    }

    fn for_workload(&mut self, position: usize, lines: Vec<String>) -> Vec<String> {
        let id = self.delivery.plan.workloads[position].resource;
        self.script.when(id, self.pipeline.switches[position].as_ref(), lines)
    }

    /// The commands that give the tool a parameter, whose value is that of a variable of the shell.
    fn give(&self, parameter: &Parameter, variable: &str) -> Vec<String> {
        let (plan, target) = (self.delivery.plan, self.delivery.target);
        let export = |name: String| format!("export {name}=\"${variable}\"");
        let as_override = format!("overrides+=(\"{}=${variable}\")", parameter.name);
        let as_text = format!("printf %s \"${variable}\"");
        let to_azd =
            |value: String| azd::variable(plan, parameter, target).map(|it| format!("give_azd {it} \"{value}\""));
        match target {
            Target::Bicep if parameter.default.is_some() => vec![as_override],
            Target::Bicep if Delivery::variable(parameter) == variable => vec![format!("export {variable}")],
            Target::Bicep => vec![export(Delivery::variable(parameter))],
            Target::AzdBicep if parameter.is_secret => {
                let key = format!("infra.parameters.{}", parameter.name);
                vec![as_override, format!("azd env config set {key} \"$(jq -Rs . < <({as_text}))\"")]
            }
            Target::AzdBicep => std::iter::once(as_override).chain(to_azd(format!("${variable}"))).collect(),
            Target::AzdTerraform if parameter.is_secret => {
                Vec::from_iter(to_azd(format!("$({as_text} | base64 -w 0)")))
            }
            Target::AzdTerraform => Vec::from_iter(to_azd(format!("${variable}"))),
            _ => vec![export(format!("TF_VAR_{}", parameter.name.to_snake_case()))],
        }
    }

    fn prepare(&mut self) {
        let delivery = self.delivery;
        let mut lines = self.start_tool();
        let stages = delivery.stages();
        for parameter in delivery.plan.parameters.iter().filter(|parameter| delivery.declares(parameter)) {
            let is_asked = |stage: &&str| delivery.asked(stage).iter().any(|it| it.name == parameter.name);
            let asking: Vec<_> = stages.iter().copied().filter(is_asked).collect();
            if !asking.is_empty() {
                lines.extend(self.ask_for(parameter, &asking));
            }
            match parameter.purpose {
                ParameterPurpose::Stage if delivery.plan.stages.is_empty() || delivery.target == Target::AzdBicep => {
                    lines.extend(self.give(parameter, "STAGE"));
                }
                ParameterPurpose::Location if delivery.target == Target::AzdBicep && asking.is_empty() => {
                    lines.extend(self.give(parameter, "LOCATION"));
                }
                ParameterPurpose::Exists(position) => lines.extend(self.look_for(parameter, position)),
                _ if self.pipeline.tag.as_ref() == Some(&parameter.name) => {
                    lines.extend(self.give(parameter, "GITHUB_SHA"));
                }
                _ => {}
            }
        }
        if delivery.declared.iter().any(|it| it.name == SUBSCRIPTION_ID)
            && delivery.plan.parameter(SUBSCRIPTION_ID).is_none()
        {
            let subscription = Parameter::new(SUBSCRIPTION_ID.to_owned(), InputType::String, "");
            lines.extend(self.give(&subscription, "AZURE_SUBSCRIPTION_ID"));
        }
        if let Some(switch) = delivery.domain_switch() {
            let name = Delivery::variable(switch);
            lines.extend([format!(": \"${{{name}:=true}}\""), demand_switch(&name)]);
            lines.extend(self.give(switch, &name));
        }
        for position in 0..delivery.plan.workloads.len() {
            lines.extend(self.stage_release(position));
        }
        self.script.function("Gives the tool all that no file holds.", "prepare", &lines);
    }

    fn ask_for(&self, parameter: &Parameter, stages: &[&str]) -> Vec<String> {
        let name = Delivery::variable(parameter);
        let mut lines = Vec::new();
        if parameter.is_secret {
            lines.push(format!("[ \"$STEP\" != plan ] || {name}={}", quoted(&stand_in(parameter))));
        }
        let kind = if parameter.is_secret { "secret" } else { "variable" };
        lines.push(format!(": \"${{{name}:?Give the environment this {kind}.}}\""));
        if parameter.kind == InputType::Boolean {
            lines.push(demand_switch(&name));
        }
        lines.extend(self.give(parameter, &name));
        if stages.len() == self.delivery.stages().len() {
            return lines;
        }
        let tests: Vec<_> = stages.iter().map(|stage| format!("[ \"$STAGE\" = {stage} ]")).collect();
        let inside = lines.iter().flat_map(|it| it.lines()).map(|line| format!("  {line}"));
        [format!("if {}; then", tests.join(" || "))].into_iter().chain(inside).chain(["fi".to_owned()]).collect()
    }

    fn look_for(&mut self, parameter: &Parameter, position: usize) -> Vec<String> {
        let mut lines = self.give(parameter, "is_there");
        if lines.is_empty() {
            return lines;
        }
        self.script.include(include_str!("snippets/exists.sh"));
        let kind = self.delivery.plan.resources[self.delivery.plan.workloads[position].resource].kind;
        lines.insert(0, format!("is_there=\"$(exists {} {})\"", kind.arm_type(), self.name_of_workload(position)));
        lines
    }

    fn stage_release(&mut self, position: usize) -> Vec<String> {
        let plan = self.delivery.plan;
        let Some(names) = &plan.workloads[position].releases else { return Vec::new() };
        self.script.include(include_str!("snippets/exists.sh"));
        self.script.include(include_str!("snippets/releases.sh"));
        let mut lines = vec![format!("stage_release {}", self.name_of_workload(position))];
        for (name, variable) in
            [(&names.release, "release"), (&names.blue, "blue"), (&names.green, "green"), (&names.live, "live")]
        {
            if let Some(parameter) = plan.parameter(name) {
                lines.extend(self.give(parameter, variable));
            }
        }
        lines
    }

    fn start_tool(&mut self) -> Vec<String> {
        let (delivery, plan) = (self.delivery, self.delivery.plan);
        let mut lines = Vec::new();
        if delivery.target.is_terraform() {
            lines.push("# The bootstrap has registered the providers.".to_owned());
            lines.push("export ARM_RESOURCE_PROVIDER_REGISTRATIONS=none".to_owned());
        } else {
            lines.push("overrides=()".to_owned());
        }
        if delivery.target.is_azd() {
            let (location, group) = (self.script.value("LOCATION", &plan.location), self.script.name_of(GROUP));
            lines.extend([
                "export AZURE_ENV_NAME=\"$STAGE\"".to_owned(),
                format!(
                    "[ -d \".azure/$STAGE\" ] || azd env new \"$STAGE\" --location {location} --subscription \
                         \"$AZURE_SUBSCRIPTION_ID\" --no-prompt"
                ),
                format!("azd env set AZURE_RESOURCE_GROUP {group}"),
                format!("give_azd {} \"$GITHUB_SHA\"", azd::tag_variable(plan)),
            ]);
            self.script.include(include_str!("snippets/azd.sh"));
            if plan.state.is_some() {
                let container =
                    self.script.variable("STATE_CONTAINER", |stage| quoted(&delivery.state_container(stage)));
                lines.push(format!("give_azd RS_CONTAINER_NAME {container}"));
            }
        } else if delivery.target.is_terraform() {
            let backend = if plan.stages.is_empty() { "" } else { " -backend-config=\"$STAGE.tfbackend\"" };
            lines.push(format!("terraform init -input=false -reconfigure{backend}"));
        }
        lines
    }

    /// The functions `plan` and `apply`.
    fn tool(&mut self) {
        let has_stages = !self.delivery.plan.stages.is_empty();
        let has_parts = !self.pipeline.builds.is_empty() || !self.pipeline.first_jobs.is_empty();
        let part = if has_parts { " \"$@\"" } else { "" };
        let (plan, apply) = match self.delivery.target {
            Target::Bicep => {
                let file = if has_stages { "\"$STAGE.bicepparam\"" } else { "main.bicepparam" };
                let place = format!(
                    "--resource-group {} --parameters {file} \"${{overrides[@]}}\"",
                    self.script.name_of(GROUP)
                );
                let plan = format!("az deployment group what-if {place} --validation-level ProviderNoRbac");
                (plan, format!("az deployment group create {place}{part} --output none"))
            }
            Target::AzdBicep => {
                let plan = "az deployment sub what-if --location \"$LOCATION\" --template-file infra/main.bicep \\\n  \
                            --parameters \"${overrides[@]}\" --validation-level ProviderNoRbac";
                (plan.to_owned(), "azd provision --no-state --no-prompt".to_owned())
            }
            Target::AzdTerraform => {
                let plan = "TF_CLI_ARGS_plan='-refresh=false -lock=false' azd provision --preview --no-prompt";
                (plan.to_owned(), "azd provision --no-prompt".to_owned())
            }
            _ => {
                let values = if has_stages { " -var-file=\"$STAGE.tfvars\"" } else { "" };
                let plan = format!("terraform plan -input=false -refresh=false -lock=false{values}");
                (plan, format!("terraform apply -input=false -auto-approve -lock-timeout=10m{values}{part}"))
            }
        };
        self.script.function(
            "Says what a deployment would do, with the right to read alone.",
            "plan",
            &["prepare".to_owned(), plan],
        );
        self.script.function("Deploys.", "apply", &[apply]);
        if self.names_targets() && has_parts {
            self.script.include(include_str!("snippets/targets.sh"));
        }
    }

    fn names_targets(&self) -> bool {
        matches!(self.delivery.target, Target::Terraform | Target::Azapi)
    }

    /// The command that deploys what `is_wanted` chooses, and what that needs.
    fn apply_only(&self, is_wanted: &dyn Fn(ResourceId) -> bool) -> Option<String> {
        let plan = self.delivery.plan;
        let wanted = (0..plan.resources.len()).filter(|id| plan.resources[*id].existing.is_none() && is_wanted(*id));
        let targets: String =
            wanted.map(|id| format!(" \\\n  -target={}", addresses::address(&plan.resources[id]))).collect();
        (!targets.is_empty()).then(|| format!("apply_part{targets}"))
    }

    fn holding_back(steps: &[&Option<String>]) -> String {
        let switches: String = steps.iter().copied().flatten().map(|name| format!(" {name}=false")).collect();
        format!("apply{switches}")
    }

    fn foundation(&mut self) {
        let plan = self.delivery.plan;
        let is_registry = |id: ResourceId| plan.resources[id].kind == ResourceKind::Registry;
        let is_role_on_it = |id: ResourceId| {
            plan.resources[id].parent().is_some_and(is_registry)
                && !plan.waits_for(id, &|it| plan.is_late_workload(it, &[]))
        };
        let is_endpoint = |id: ResourceId| {
            matches!(plan.resources[id].kind, ResourceKind::Endpoint | ResourceKind::EndpointZones)
                && plan.waits_for(id, &is_registry)
        };
        // A runner in the network finds a private registry through its DNS zone.
        let is_private = (0..plan.resources.len()).any(is_endpoint);
        let is_link = |id: ResourceId| is_private && plan.resources[id].kind == ResourceKind::DnsLink;
        let command = if self.names_targets() {
            self.apply_only(&|id| is_registry(id) || is_role_on_it(id) || is_endpoint(id) || is_link(id))
        } else {
            Some(Self::holding_back(&[&self.pipeline.with_first_jobs, &self.pipeline.with_apps]))
        };
        let lines: Vec<_> = command.into_iter().flat_map(|command| ["prepare".to_owned(), command]).collect();
        self.script.function("Creates the registry and its roles, and touches no app or job.", "foundation", &lines);
    }

    fn build(&mut self) {
        let plan = self.delivery.plan;
        let Some(id) = plan.resources.iter().position(|it| it.kind == ResourceKind::Registry) else { return };
        self.script.include(include_str!("snippets/build.sh"));
        let mut registry = format!("--name {}", self.script.name_of(id));
        if let Some(subscription) = plan.resources[id].existing.as_ref().and_then(|it| it.subscription.as_ref()) {
            registry += &format!(" --subscription {}", self.script.value("REGISTRY_SUBSCRIPTION", subscription));
        }
        let mut lines = vec![
            format!("retry az acr login {registry}"),
            format!("SERVER=\"$(az acr show {registry} --query loginServer --output tsv)\""),
        ];
        for build in &self.pipeline.builds {
            let words = [&build.repository, &build.dockerfile, &build.context].map(|text| quoted(text));
            lines.extend(self.for_workload(build.position, vec![format!("build_image {}", words.join(" "))]));
        }
        self.script.function("Builds and pushes each image under the tag of the commit.", "build", &lines);
    }

    fn deploy(&mut self) {
        let (plan, pipeline) = (self.delivery.plan, self.pipeline);
        let is_azd = self.delivery.target.is_azd();
        let mut lines = vec!["prepare".to_owned()];
        if is_azd {
            lines.push("apply".to_owned());
        } else if !pipeline.first_jobs.is_empty() && !self.names_targets() {
            lines.push(Self::holding_back(&[&pipeline.with_apps]));
        }
        for position in pipeline.first_jobs.iter().copied() {
            let is_own = |id: ResourceId| {
                plan.resources[id].workload == Some(position)
                    && !plan.waits_for(id, &|it| plan.is_late_workload(it, &pipeline.first_jobs))
            };
            let update = if self.names_targets() { self.apply_only(&is_own) } else { self.azd_deploy(position) };
            self.script.include(include_str!("snippets/job.sh"));
            let run = format!("run_job {}", self.name_of_workload(position));
            lines.extend(self.for_workload(position, update.into_iter().chain([run]).collect()));
        }
        for position in (0..plan.workloads.len()).filter(|position| !pipeline.first_jobs.contains(position)) {
            if let Some(command) = self.azd_deploy(position) {
                lines.extend(self.for_workload(position, vec![command]));
            }
        }
        if !is_azd {
            lines.push("apply".to_owned());
        } else if plan.workloads.iter().any(|workload| workload.withholds_settings && workload.releases.is_none()) {
            lines.push("# Probes and commands have waited for the real images.\napply".to_owned());
        }
        for (position, workload) in plan.workloads.iter().enumerate() {
            if plan.resources[workload.resource].kind == ResourceKind::App {
                self.script.include(include_str!("snippets/ready.sh"));
                let name = self.name_of_workload(position);
                let mut commands = vec![format!("wait_until_ready {name}")];
                commands.extend(workload.releases.as_ref().map(|_| format!("retire_revisions {name}")));
                lines.extend(self.for_workload(position, commands));
            }
        }
        self.script.function("Runs each job that must come first, and only then deploys the rest.", "deploy", &lines);
    }

    fn azd_deploy(&self, position: usize) -> Option<String> {
        let workload = &self.delivery.plan.workloads[position];
        workload.source.as_ref().map(|_| format!("azd deploy {} --no-prompt", quoted(&workload.key)))
    }

    /// Says whether there is any blue/green app.
    fn release(&mut self) -> bool {
        let workloads = self.delivery.plan.workloads.iter().enumerate();
        let mut lines = Vec::new();
        for (position, workload) in workloads.filter(|(_, workload)| workload.releases.is_some()) {
            lines.push(format!("\"{}\") move_traffic {} ;;", escaped(&workload.key), self.name_of_workload(position)));
        }
        if !lines.is_empty() {
            let cases =
                format!("case \"$1\" in\n{}\n*) fail \"There is no blue/green app $1.\" ;;\nesac", lines.join("\n"));
            self.script.function("Moves traffic, and deploys nothing.", "release", &[cases]);
        }
        !lines.is_empty()
    }
}
