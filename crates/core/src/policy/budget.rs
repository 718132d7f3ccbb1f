//! The most that a stage may cost.

use crate::cost::{self, dollars};
use crate::document::Path;
use crate::finding::{Finding, Severity};
use crate::rules::sources::POLICY;
use crate::schema::{At, Project};

pub const CASES: [&str; 3] = ["idle", "active", "ceiling"];

#[derive(Clone, Debug)]
pub struct Budget {
    /// None for every stage.
    pub stage: Option<String>,
    /// Dollars a month, for each of [`CASES`].
    pub limits: [Option<f64>; 3],
    pub message: Option<String>,
}

pub fn check(budgets: &[Budget], project: &At<Project>) -> Vec<Finding> {
    let own: Vec<_> =
        budgets.iter().filter(|it| it.stage.is_none() || it.stage.as_deref() == project.scope.stage()).collect();
    let mut findings = Vec::new();
    let stages = project.stages();
    for stage in budgets.iter().filter_map(|it| it.stage.as_deref()).filter(|stage| !stages.contains(stage)) {
        let message = format!("The policy has a budget for the stage `{stage}`. There is none, so it limits nothing.");
        findings.push(Finding::new(POLICY.name, Severity::Note, stages.path.clone(), message));
    }
    if own.is_empty() {
        return findings;
    }
    let cost = cost::estimate(project);
    for budget in own {
        for (case, limit) in budget.limits.iter().enumerate() {
            let amount = cost.monthly.amounts()[case];
            let Some(limit) = limit.filter(|limit| amount - limit >= 0.005) else { continue };
            let dearest =
                cost.items.iter().max_by(|a, b| a.monthly.amounts()[case].total_cmp(&b.monthly.amounts()[case]));
            let advice = budget.message.as_ref().map(|message| format!("{message} ")).unwrap_or_default();
            let message = format!(
                "{advice}The {} cost is {} a month, and the policy allows {}. This part costs the most.",
                CASES[case],
                dollars(amount),
                dollars(limit)
            );
            let path = dearest.map_or(Path::root(), |item| item.path.clone());
            findings.push(Finding::new(POLICY.name, Severity::Error, path, message));
        }
    }
    for part in cost.without_price {
        let message = "The policy has a budget, and the price of this is not known. It may break the budget.";
        findings.push(Finding::new(POLICY.name, Severity::Warning, part.path, message.to_owned()));
    }
    findings
}
