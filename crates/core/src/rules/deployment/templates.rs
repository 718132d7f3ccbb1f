//! What ARM, azd and the Marketplace refuse in the names and numbers that a definition leads to.

use crate::azure::{MAX_TEMPLATE_OUTPUTS, MAX_TEMPLATE_PARAMETERS, MAX_TEMPLATE_RESOURCES};
use crate::reference::fold_key;
use crate::render::{arm, azd};
use crate::rules::*;
use crate::schema::Any;

const LIMITS: &str =
    "https://learn.microsoft.com/azure/azure-resource-manager/templates/best-practices#template-limits";

pub const RULES: &[Rule] = &[
    Rule {
        name: "template-limits",
        level: Level::Error,
        why: "A template takes 256 parameters, 64 outputs and 800 resources. Stowplan leaves out the addresses of apps \
              that do not fit, with a note.",
        source: LIMITS,
        check: Check::Plan(|project, plan, report| {
            if report.target.is_some_and(Target::is_terraform) {
                return;
            }
            let parameters =
                if plan.parameters.len() > MAX_TEMPLATE_PARAMETERS { arm::used_parameters(plan).len() } else { 0 };
            let is_in_main =
                |it: &&crate::plan::Resource| it.existing.is_none() && (it.workload.is_none() || it.kind.is_workload());
            let limits: [(&Place, _, _, _); 3] = [
                (&project.inputs(), "parameters", parameters, MAX_TEMPLATE_PARAMETERS),
                (&project.outputs(), "outputs", plan.outputs.len(), MAX_TEMPLATE_OUTPUTS),
                (
                    &project.apps(),
                    "resources",
                    plan.resources.iter().filter(is_in_main).count(),
                    MAX_TEMPLATE_RESOURCES,
                ),
            ];
            for (place, nouns, count, most) in limits.into_iter().filter(|(_, _, count, most)| count > most) {
                report.add(
                    place,
                    format!("The template would have {count} {nouns}, and ARM takes {most}. Split the project."),
                );
            }
            if plan.omitted_outputs > 0 {
                let omitted = crate::words::count(plan.omitted_outputs, "app");
                let message =
                    format!("A template takes {MAX_TEMPLATE_OUTPUTS} outputs, so it has none for the last {omitted}.");
                report.add(&project.apps(), message).severity = Severity::Note;
            }
        }),
    },
    Rule {
        name: "azd-variable-taken",
        level: Level::Error,
        why: "azd keeps inputs and outputs in one set of variables, so an output overwrites an input of its name.",
        source: "https://learn.microsoft.com/azure/developer/azure-developer-cli/manage-environment-variables",
        check: Check::Plan(|project, plan, report| {
            let Some(target) = report.target.filter(|target| target.is_azd()) else { return };
            for parameter in &plan.parameters {
                let variable = azd::variable(plan, parameter, target);
                if let Some(output) = plan.outputs.iter().find(|output| Some(&output.name) == variable.as_ref()) {
                    let place = parameter.field.as_ref().and_then(|path| project.descend(path));
                    let message = format!(
                        "This input and an output are both `{}` in azd, so each deployment overwrites the input. \
                         Rename it.",
                        output.name
                    );
                    report.add(place.as_deref().unwrap_or(&project.name()), message);
                }
            }
        }),
    },
    Rule {
        name: "marketplace-name-refused",
        level: Level::Error,
        why: "The Marketplace's tests take a parameter with `password`, `secret` or `accountKey` in its name, or an \
              output with `password`, for a secret that is not kept safe. Such names are made from keys.",
        source: "https://learn.microsoft.com/azure/azure-resource-manager/templates/template-test-cases",
        check: Check::Plan(|project, plan, report| {
            if report.target != Some(Target::Marketplace) {
                return;
            }
            let mut entries: Vec<At<Any>> = project.outputs().children();
            entries.extend(
                project.owners().into_iter().filter(|it| it.key().is_some()).map(|it| project.place_of(it).cast()),
            );
            entries.retain(|entry| {
                ["password", "secret", "accountkey"].iter().any(|it| fold_key(entry.key()).contains(it))
            });
            let names = if entries.is_empty() { Vec::new() } else { arm::refused_names(plan) };
            for entry in &entries {
                if let Some(name) = names.iter().find(|name| fold_key(name).starts_with(&fold_key(entry.key()))) {
                    let message = format!(
                        "This key leads to the name `{name}`, which the Marketplace refuses. Choose another key. A \
                         resource's `name` can stay."
                    );
                    report.add(entry, message);
                }
            }
        }),
    },
];
