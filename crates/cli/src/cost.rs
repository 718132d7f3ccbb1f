//! A monthly estimate for a terminal.

use stowplan_core::Cost;
use stowplan_core::cost::dollars;

use crate::report::printable;

pub fn text(estimate: &Cost) -> String {
    let costs = if estimate.stages.is_empty() { std::slice::from_ref(estimate) } else { &estimate.stages };
    let mut lines = Vec::new();
    for cost in costs {
        lines.extend(table(cost));
        if !cost.not_priced.is_empty() {
            lines.push("Not priced:".to_owned());
            lines.extend(cost.not_priced.iter().map(|sentence| format!("  {sentence}")));
        }
        lines.push(String::new());
    }
    if costs.len() > 1 {
        lines.extend([format!("All stages together: {}.", estimate.monthly.in_words()), String::new()]);
    }
    lines.extend(estimate.assumptions.iter().cloned());
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn table(cost: &Cost) -> Vec<String> {
    let row =
        |[idle, active, ceiling]: [String; 3], words: &str| format!("{idle:>11} {active:>11} {ceiling:>11}  {words}");
    let title = cost.stage.as_ref().map_or("A month".to_owned(), |stage| format!("A month in {stage}"));
    let mut lines = vec![row(["Idle", "Active", "Ceiling"].map(String::from), &title)];
    for item in &cost.items {
        let part = if item.path.parent().is_some() { format!("{}: ", item.path) } else { String::new() };
        lines.push(row(item.monthly.amounts().map(dollars), &(part + &item.description)));
    }
    lines.push(row(cost.monthly.amounts().map(dollars), "Total"));
    lines
}
