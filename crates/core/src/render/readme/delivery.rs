//! The bootstrap, and what the pipeline needs and does.

use super::{Readme, plain_text};
use crate::plan::{Parameter, Pipeline};
use crate::render::delivery::{BOOTSTRAP, Delivery};
use crate::words::series;

impl Readme<'_> {
    pub(super) fn delivery(&mut self) {
        let plan = self.plan;
        if plan.state.is_none() && plan.pipeline.is_none() {
            return;
        }
        let declared = self.parameters.clone();
        let delivery = Delivery::new(plan, self.target, &declared);
        self.bootstrap(&delivery);
        if let Some(pipeline) = &plan.pipeline {
            self.secrets(&delivery, pipeline);
            self.pipeline(&delivery, pipeline);
        }
    }

    fn bootstrap(&mut self, delivery: &Delivery) {
        let plan = self.plan;
        self.heading("## Prepare each stage");
        let mut creates = Vec::from_iter(plan.state.as_ref().map(|_| "the storage for Terraform's state"));
        let mut lines = vec!["az login".to_owned()];
        if plan.pipeline.is_some() {
            creates.extend([
                "the resource group",
                "the identities that GitHub signs in as",
                "the repository's environments",
            ]);
            lines.push("gh auth login # as an administrator of the repository".to_owned());
        }
        self.paragraph(&format!(
            "An owner of the stage's subscription runs the bootstrap. It creates {}, and is safe to run again.",
            series(&creates, "and")
        ));
        for stage in delivery.stages() {
            let is_needed = |it: &&Parameter| {
                !it.is_secret
                    && (plan.pipeline.is_some()
                        || plan.location.any(&|expr| *expr == crate::plan::Term::input(&it.name).expr))
            };
            let values = delivery.asked(stage).into_iter().filter(is_needed);
            let values: String = values.map(|it| format!("{}=... ", Delivery::variable(it))).collect();
            lines.push(format!("{values}bash {BOOTSTRAP} {stage}"));
        }
        self.commands(&lines);
        if plan.state.is_some() {
            self.paragraph(
                "If the stages have different subscriptions, choose each with `az account set`, and set \
                 `STATE_SUBSCRIPTION_ID` to the one that holds the state.",
            );
            self.paragraph(
                "If a stage is deployed already, take its state along. Run `terraform state pull >old.tfstate` with \
                 the earlier files. Then run `terraform init` as below, and `terraform state push old.tfstate`.",
            );
        }
    }

    fn secrets(&mut self, delivery: &Delivery, pipeline: &Pipeline) {
        let mut rows: Vec<(&Parameter, Vec<&str>)> = Vec::new();
        for stage in delivery.stages() {
            for parameter in delivery.asked(stage) {
                match rows.iter_mut().find(|(known, _)| known.name == parameter.name) {
                    Some((_, stages)) => stages.push(stage),
                    None => rows.push((parameter, vec![stage])),
                }
            }
        }
        if rows.is_empty() {
            return;
        }
        let row = |(parameter, stages): &(&Parameter, Vec<&str>)| {
            let kind = if parameter.is_secret { "secret" } else { "variable" };
            let name = format!("`{}`", Delivery::variable(parameter));
            vec![name, kind.to_owned(), plain_text(&stages.join(", ")), plain_text(&parameter.description)]
        };
        self.paragraph(
            "GitHub keeps these in each stage's environment. The bootstrap stores the variables, and you the secrets.",
        );
        self.table(&["Name", "Kind", "Stages", "Meaning"], rows.iter().map(row).collect());
        let mut commands = Vec::new();
        for (parameter, stages) in rows.iter().filter(|(parameter, _)| parameter.is_secret) {
            let start = format!("gh secret set {} --repo {}", Delivery::variable(parameter), pipeline.repository);
            commands.extend(stages.iter().map(|stage| format!("{start} --env {}", pipeline.environment(stage))));
        }
        if !commands.is_empty() {
            self.commands(&commands);
        }
    }

    fn pipeline(&mut self, delivery: &Delivery, pipeline: &Pipeline) {
        self.heading("## The pipeline");
        if pipeline.folder != "." {
            self.paragraph(&format!(
                "These files belong in `{}`. GitHub reads workflows only at the top of a repository, so copy \
                 `.github/workflows` there after each rendering.",
                pipeline.folder
            ));
        }
        self.paragraph(&format!(
            "A push to `{}` deploys {}, and stops at the first failure. A pull request gets a plan of each stage from \
             an identity that can only read. That plan has stand-ins for the secrets, so it shows them as changed.",
            pipeline.branch,
            plain_text(&delivery.stages().join(", then "))
        ));
        if !pipeline.approvals.is_empty() {
            self.paragraph(&format!(
                "Every run waits for approval in {}. The bootstrap makes you the reviewer; add others in the \
                 environment's settings.",
                plain_text(&series(&pipeline.approvals, "and"))
            ));
        }
        self.paragraph(
            "The pipeline can grant only the roles that the definition names. Run the bootstrap again before you merge \
             a change that adds a role, a lock, a stage, a kind of resource, or anything outside the resource group.",
        );
        if let Some(switch) = delivery.domain_switch() {
            self.paragraph(&format!(
                "Until the records of the custom domains exist, set the variable `{}` of the environment to `false`.",
                Delivery::variable(switch)
            ));
        }
        if self.plan.workloads.iter().any(|workload| workload.releases.is_some()) {
            self.paragraph(&format!(
                "A deployment stages a new revision of each blue/green app without traffic, at the address of its \
                 label. Run the workflow **Promote or roll back {}** to give it the traffic, or to take that back. \
                 The next deployment replaces the release that has no traffic, so roll back before you push again.",
                self.plan.name
            ));
        }
    }
}
