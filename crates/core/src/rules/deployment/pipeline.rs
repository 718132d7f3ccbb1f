//! What the generated pipeline cannot do, or should not be allowed.

use super::delivery::SHIPPING;
use crate::azure::{ADMINISTRATOR_ROLES, role_guid};
use crate::rules::*;

/// GitHub ends a job after six hours, and the deployment needs some of them.
const LONGEST_WAIT: i64 = 5 * 3600;

pub const RULES: &[Rule] = &[
    Rule {
        name: "pipeline-cannot-build",
        level: Level::Error,
        why: "The pipeline has only the files of its repository. Under azd, deploying a built image moves all traffic \
              to it at once.",
        source: SHIPPING,
        check: Check::Workload(|workload, report| {
            if workload.source().is_set() && has_pipeline(&workload.project(), report) {
                check_source(workload, report);
            }
        }),
    },
    Rule {
        name: "pipeline-wait",
        level: Level::Warning,
        why: "GitHub ends a job of a workflow after six hours.",
        source: "https://docs.github.com/actions/reference/limits",
        check: Check::Job(|job, report| {
            let timeout = job.configuration().replica_timeout();
            let is_awaited = !job.run_before().items().is_empty() && has_pipeline(&job.project(), report);
            if is_awaited && timeout.get().is_some_and(|seconds| seconds > LONGEST_WAIT) {
                report.add(
                    &timeout,
                    "The pipeline would time out before a run of this length ends, and would then deploy no app.",
                );
            }
        }),
    },
    Rule {
        name: "pipeline-may-grant-all",
        level: Level::Warning,
        why: "The pipeline may assign each role that the definition grants, to anyone. With a role that assigns roles, \
              it can give itself every right there.",
        source: SHIPPING,
        check: Check::Field(|place, report| {
            if place.field.key != "role" || !has_pipeline(&place.project(), report) {
                return;
            }
            let Some(role) = place.raw() else { return };
            let is_this = |(name, guid): &(&str, &str)| {
                role.eq_ignore_ascii_case(name) || role_guid(role).is_some_and(|own| own.eq_ignore_ascii_case(guid))
            };
            if ADMINISTRATOR_ROLES.iter().any(is_this) {
                let message = "To grant this role, the pipeline must be able to give it to itself. Assign it by hand.";
                report.add(place, message);
            }
        }),
    },
];

pub fn has_pipeline(project: &At<Project>, report: &Report) -> bool {
    project.pipeline().is_set() && report.target.is_none_or(Target::can_have_pipeline)
}

fn check_source(workload: &At<Workload>, report: &mut Report) {
    let (source, is_azd) = (workload.source(), report.target.is_some_and(Target::is_azd));
    let output = workload.project().pipeline().folder().get().unwrap_or_default();
    if let Some(folder) = source.project().get() {
        let is_outside =
            |place: &At<Text>| place.get().is_some_and(|path| leaves_repository(&[&output, &folder, &path]));
        let outside = if leaves_repository(&[&output, &folder]) {
            Some(source.project())
        } else {
            [source.dockerfile(), source.context()].into_iter().find(is_outside)
        };
        if let Some(place) = outside {
            let message = format!(
                "This lies outside the repository. A source's path starts from `pipeline.folder`, which is `{output}`."
            );
            report.add(&place, message);
        }
    }
    if let Some(app) = workload.as_app().filter(|app| is_azd && app.blue_green().is_on()) {
        let message = "Under azd, the pipeline cannot stage a release that it builds. Use the target terraform, azapi \
                       or bicep, or give the image instead of `source`.";
        report.add(&app.blue_green(), message);
    }
    if !is_azd && workload.image_owner().is("pipeline") {
        let message = "The generated pipeline gives this image to the deployment, so this has no effect.";
        let finding = report.add(&workload.image_owner(), message);
        finding.fix("Remove it", [workload.image_owner().remove()]);
        finding.severity = Severity::Note;
    }
}

/// Whether these paths, each found from the one before it, lead out of the folder in which the first starts.
fn leaves_repository(paths: &[&str]) -> bool {
    if paths.iter().any(|path| path.starts_with(['/', '\\']) || path.contains(":\\") || path.contains(":/")) {
        return true;
    }
    let mut depth = 0;
    for step in paths.iter().flat_map(|path| path.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." if depth == 0 => return true,
            ".." => depth -= 1,
            _ => depth += 1,
        }
    }
    false
}
