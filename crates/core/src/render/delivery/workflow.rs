//! The workflows for GitHub Actions.

use super::{Delivery, SCRIPT};
use crate::document::quote_json;
use crate::plan::Pipeline;
use crate::render::writer::{File, Token, Writer};

const CHECKOUT: &str = "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1";
const LOGIN: &str = "azure/login@f5d393ae46f8fde4be8b75f32e3fc50e654ad0ca # v3.0.1";
const TERRAFORM: &str = "hashicorp/setup-terraform@dfe3c3f87815947d99a8997f908cb6525fc44e9e # v4.0.1";
const AZD: &str = "Azure/setup-azd@0b7e3a35ab00f2eee7080c845eb39c3f0ebfa553 # v2.4.0";
const TERRAFORM_VERSION: &str = "1.15.5";
const IDS: [&str; 3] = ["CLIENT_ID", "TENANT_ID", "SUBSCRIPTION_ID"];

struct Workflow<'d> {
    delivery: &'d Delivery<'d>,
    pipeline: &'d Pipeline,
    out: Writer,
}

pub fn files(delivery: &Delivery, pipeline: &Pipeline) -> Vec<File> {
    let new = || Workflow { delivery, pipeline, out: Writer::default() };
    let apps = delivery.plan.workloads.iter().filter(|workload| workload.releases.is_some());
    let apps: Vec<_> = apps.map(|app| app.key.as_str()).collect();
    let mut files = vec![new().deployment()];
    if !apps.is_empty() {
        files.push(new().release(&apps));
    }
    files
}

fn list(words: &[&str]) -> String {
    format!("[{}]", words.iter().map(|word| quote_json(word)).collect::<Vec<_>>().join(", "))
}

impl Workflow<'_> {
    /// Writes lines that are `level` steps in.
    fn write(&mut self, level: usize, text: &str) {
        self.out.indent = level;
        for line in text.lines() {
            if line.trim_start().starts_with('#') {
                self.out.line(Token::Comment, line);
            } else {
                let (key, value) = line.split_at(line.find(':').unwrap_or(0));
                self.out.put(Token::Key, key);
                self.out.line(Token::Plain, value);
            }
        }
        self.out.indent = 0;
    }

    fn deployment(mut self) -> File {
        let (name, branch) = (&self.delivery.plan.name, &self.pipeline.branch);
        let branches = format!("    branches: {}", list(&[branch]));
        self.write(0, &format!("name: Deploy {name}"));
        self.out.gap();
        self.write(0, &format!("on:\n  pull_request:\n{branches}\n  push:\n{branches}\n  workflow_dispatch:"));
        self.start_jobs();
        let stages = self.delivery.stages();
        for stage in &stages {
            self.write(1, &format!("plan-{stage}:\n  name: Plan {stage}\n  # A fork gets no token."));
            self.write(2, "if: github.event.pull_request.head.repo.full_name == github.repository");
            let group = format!("{name}-{stage}-plan-${{{{ github.ref }}}}");
            self.job(&format!("{stage}-plan"), &group, true, &[stage]);
            self.set_up_tools();
            self.step("Plan", &format!("plan {stage}"), None);
            self.out.gap();
        }
        for (position, stage) in stages.iter().enumerate() {
            self.out.gap();
            self.write(1, &format!("deploy-{stage}:\n  name: Deploy {stage}"));
            match position.checked_sub(1) {
                Some(before) => self.write(2, &format!("needs: deploy-{}", stages[before])),
                None => self.write(2, &format!("if: github.ref == 'refs/heads/{branch}'")),
            }
            self.job(stage, &format!("{name}-{stage}"), false, &[stage]);
            self.set_up_tools();
            if !self.pipeline.builds.is_empty() {
                self.step("Create the registry and its roles", &format!("foundation {stage}"), Some(stage));
                self.step("Build and push the images", &format!("build {stage}"), None);
            }
            self.step("Deploy", &format!("deploy {stage}"), Some(stage));
        }
        self.out.finish(format!(".github/workflows/deploy-{name}.yml"))
    }

    fn release(mut self, apps: &[&str]) -> File {
        let (name, stages) = (&self.delivery.plan.name, self.delivery.stages());
        self.write(0, &format!("name: Promote or roll back {name}"));
        self.out.gap();
        self.write(0, "on:\n  workflow_dispatch:\n    inputs:");
        for (input, options) in [("action", &["promote", "rollback"][..]), ("stage", &stages), ("app", apps)] {
            self.write(3, &format!("{input}:\n  description: The {input}\n  required: true\n  type: choice"));
            self.write(4, &format!("options: {}", list(options)));
        }
        self.start_jobs();
        self.write(1, "release:\n  name: Move the traffic");
        self.write(2, &format!("if: github.ref == 'refs/heads/{}'", self.pipeline.branch));
        self.job("${{ inputs.stage }}", &format!("{name}-${{{{ inputs.stage }}}}"), false, &stages);
        self.step("Move the traffic", "\"$ACTION\" \"$STAGE\" \"$APP\"", None);
        self.write(4, "env:\n  ACTION: ${{ inputs.action }}\n  STAGE: ${{ inputs.stage }}\n  APP: ${{ inputs.app }}");
        self.out.finish(format!(".github/workflows/release-{name}.yml"))
    }

    fn start_jobs(&mut self) {
        self.out.gap();
        self.write(0, "permissions: {}");
        self.out.gap();
        self.write(0, "jobs:");
    }

    /// All that a job has before its own steps. It gets the variables of `stages`.
    fn job(&mut self, environment: &str, group: &str, can_be_cancelled: bool, stages: &[&str]) {
        let runner = quote_json(&self.pipeline.runner);
        let environment = quote_json(&self.pipeline.environment(environment));
        self.write(2, &format!("runs-on: {runner}\ntimeout-minutes: 360\nenvironment: {environment}"));
        self.write(2, &format!("concurrency:\n  group: {group}\n  cancel-in-progress: {can_be_cancelled}"));
        self.write(
            2,
            "permissions:\n  contents: read\n  id-token: write # To sign in to Azure without a stored credential.",
        );
        self.write(2, "env:");
        let mut variables = IDS.map(|id| format!("AZURE_{id}")).to_vec();
        let asked = stages.iter().flat_map(|stage| self.delivery.asked(stage)).filter(|it| !it.is_secret);
        for name in asked.chain(self.delivery.domain_switch()).map(Delivery::variable) {
            if !variables.contains(&name) {
                variables.push(name);
            }
        }
        for name in variables {
            self.write(3, &format!("{name}: ${{{{ vars.{name} }}}}"));
        }
        if self.delivery.target.is_terraform() {
            for id in IDS {
                self.write(3, &format!("ARM_{id}: ${{{{ vars.AZURE_{id} }}}}"));
            }
            self.write(3, "ARM_USE_OIDC: \"true\"");
        }
        self.write(2, &format!("steps:\n  - uses: {CHECKOUT}\n    with:\n      persist-credentials: false"));
    }

    fn set_up_tools(&mut self) {
        if self.delivery.target.is_terraform() {
            self.write(3, &format!("- uses: {TERRAFORM}\n  with:\n    terraform_version: {TERRAFORM_VERSION}"));
            self.write(5, "terraform_wrapper: false");
        }
        if self.delivery.target.is_azd() {
            self.write(3, &format!("- uses: {AZD}\n- name: Sign in to azd"));
            let login = "azd auth login --client-id \"$AZURE_CLIENT_ID\" --tenant-id \"$AZURE_TENANT_ID\"";
            self.write(4, &format!("run: {login} --federated-credential-provider github"));
        }
    }

    /// A sign-in gives new tokens for a few minutes only, so each step has its own.
    fn step(&mut self, title: &str, arguments: &str, secrets_of: Option<&str>) {
        self.write(3, &format!("- uses: {LOGIN}\n  with:"));
        for id in IDS {
            self.write(5, &format!("{}: ${{{{ vars.AZURE_{id} }}}}", id.to_lowercase().replace('_', "-")));
        }
        self.write(3, &format!("- name: {title}\n  run: bash {}/{SCRIPT} {arguments}", self.pipeline.folder));
        let mut secrets = secrets_of.map(|stage| self.delivery.asked(stage)).unwrap_or_default();
        secrets.retain(|parameter| parameter.is_secret);
        if !secrets.is_empty() {
            self.write(4, "env:");
        }
        for name in secrets.into_iter().map(Delivery::variable) {
            self.write(5, &format!("{name}: ${{{{ secrets.{name} }}}}"));
        }
    }
}
