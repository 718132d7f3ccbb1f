//! How a plan gets to Azure: where its state is, and what its pipeline does. All that stands in a workflow is checked.

use super::{Plan, ResourceId, Term};
use crate::checksum::tag;
use crate::plan::Expr;

#[derive(Clone)]
pub struct StateStore {
    pub account: String,
    pub group: String,
}

#[derive(Clone, Default)]
pub struct Pipeline {
    pub repository: String,
    pub branch: String,
    pub folder: String,
    pub runner: String,
    pub environment_prefix: Option<String>,
    pub approvals: Vec<String>,
    /// The `enabled` of each workload.
    pub switches: Vec<Option<Term>>,
    /// The parameter for the tag of what is built. azd has none.
    pub tag: Option<String>,
    pub builds: Vec<Build>,
    /// The positions of the jobs that run before the other workloads are deployed, in order.
    pub first_jobs: Vec<usize>,
    /// The parameters with which a template holds back the first jobs, and all other workloads.
    pub with_first_jobs: Option<String>,
    pub with_apps: Option<String>,
    /// The ids of what the project joins or writes to without declaring it, each with the role that this takes.
    pub borrowed: Vec<(Term, &'static str)>,
}

#[derive(Clone)]
pub struct Build {
    pub position: usize,
    /// The name of the image in the registry.
    pub repository: String,
    pub dockerfile: String,
    pub context: String,
}

impl Pipeline {
    /// The name of a stage's environment in GitHub.
    pub fn environment(&self, stage: &str) -> String {
        match &self.environment_prefix {
            Some(prefix) => format!("{prefix}-{stage}"),
            None => stage.to_owned(),
        }
    }
}

impl Plan {
    /// The group of the deploying identities. They have no rights in it, so none can widen its own access.
    pub fn delivery_group(&self) -> String {
        format!("rg-{}-delivery", self.name)
    }

    pub fn state_key(&self, stage: Option<&str>) -> String {
        format!("{}.tfstate", stage.filter(|_| !self.stages.is_empty()).unwrap_or(&self.name))
    }

    /// Each stage has a container of its own, so that its identity can read no other's state.
    pub fn state_container(&self, stage: Option<&str>) -> String {
        let stage = stage.filter(|_| !self.stages.is_empty());
        let words = format!("{}-{}", self.name, stage.unwrap_or("state"));
        let parts: Vec<_> = words.split(['-', '_']).filter(|part| !part.is_empty()).collect();
        let plain: String = parts.join("-").to_lowercase().chars().take(54).collect();
        if plain == words { plain } else { format!("{}-{}", plain.trim_end_matches('-'), tag(&words)) }
    }

    /// Whether a resource is one of those that `is_wanted` chooses, or has to wait for one.
    pub fn waits_for(&self, id: ResourceId, is_wanted: &dyn Fn(ResourceId) -> bool) -> bool {
        let (mut pending, mut is_seen) = (vec![id], vec![false; self.resources.len()]);
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut is_seen[id], true) {
                continue;
            } else if is_wanted(id) {
                return true;
            }
            let resource = &self.resources[id];
            pending.extend(resource.depends_on.iter().copied().chain(resource.parent()));
            for term in [&resource.name, &resource.body].into_iter().chain(&resource.identity.user_assigned) {
                term.visit(&mut |expr| {
                    if let Expr::Attribute(read, _) = expr {
                        pending.push(*read);
                    }
                });
            }
        }
        false
    }

    /// Whether a resource is a workload that the plan deploys, and none of the first jobs.
    pub fn is_late_workload(&self, id: ResourceId, first_jobs: &[usize]) -> bool {
        let resource = &self.resources[id];
        resource.kind.is_workload()
            && resource.existing.is_none()
            && resource.workload.is_some_and(|it| !first_jobs.contains(&it))
    }
}
