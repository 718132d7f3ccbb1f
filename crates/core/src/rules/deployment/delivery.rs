//! The state's store, the pipeline, and the jobs that it runs first.

use crate::document::Node;
use crate::lower::lower;
use crate::reference::{Part, STAGE};
use crate::resources::{Owner, ResourceKind};
use crate::rules::*;
use crate::schema::spelling;
use crate::words::{closest, one_of};

pub const SHIPPING: &str = "docs/pipeline.md";

pub const RULES: &[Rule] = &[
    Rule {
        name: "delivery-invalid",
        level: Level::TypeError,
        why: "These values stand in a workflow or name something in Azure or GitHub, so each has a strict form.",
        source: SHIPPING,
        check: Check::Project(check_spelling),
    },
    Rule {
        name: "delivery-unknown-name",
        level: Level::TypeError,
        why: "With a mistyped name, production would go without approval, or an app would not wait for its migration.",
        source: SHIPPING,
        check: Check::Project(|project, report| {
            for stage in project.pipeline().approve().items() {
                check_name(&stage, "stage", &project.stages().keys(), report);
            }
            let workloads = [project.apps().keys(), project.jobs().keys()].concat();
            for later in project.jobs().values().iter().flat_map(|job| job.run_before().items()) {
                check_name(&later, "app or job", &workloads, report);
            }
        }),
    },
    Rule {
        name: "delivery-group-shared",
        level: Level::Error,
        why: "The bootstrap creates the groups of the state and of the pipeline's identities. Whoever deploys a stage \
              can change all that is in the stage's group, so neither belongs there.",
        source: SHIPPING,
        check: Check::Project(check_groups),
    },
    Rule {
        name: "delivery-target",
        level: Level::Warning,
        why: "Only the targets terraform, azapi, bicep, azd-bicep and azd-terraform get a pipeline. Only a whole \
              Terraform configuration has a state.",
        source: SHIPPING,
        check: Check::Project(|project, report| {
            let Some(target) = report.target else { return };
            if project.pipeline().is_set() && !target.can_have_pipeline() {
                report.add(
                    &project.pipeline(),
                    format!("The target {target} cannot have a pipeline, so none is written."),
                );
            }
            if project.state().is_set() && !target.has_state() {
                let message = format!("The target {target} has no state of its own, so this is left out.");
                report.add(&project.state(), message).severity = Severity::Note;
            }
        }),
    },
    Rule {
        name: "pipeline-state",
        level: Level::Error,
        why: "A runner keeps no files. Without remote state, each run would try to create everything again.",
        source: SHIPPING,
        check: Check::Project(|project, report| {
            let (state, backend) = (project.state(), project.adopt().backend());
            let needs_state = report.target.is_some_and(|target| target.can_have_pipeline() && target.has_state());
            if state.is_set() && backend.is_set() {
                let message = "`state` names another backend. Remove this one and render. The output's README then \
                               says how to move the state.";
                report.add(&backend, message).fix("Remove it", [backend.remove()]);
            } else if project.pipeline().is_set() && needs_state && !state.is_set() {
                let name: String = project.usable_name().chars().filter(char::is_ascii_alphanumeric).take(17).collect();
                let account = Node::map([("storageAccount", Node::text(format!("st{}state", name.to_lowercase())))]);
                let finding = report.add(&project.pipeline(), "A pipeline for Terraform needs a `state`.");
                finding.fix("Add the state", [state.replace(account.inline())]);
            }
        }),
    },
    Rule {
        name: "run-before-cycle",
        level: Level::Error,
        why: "A job that runs first cannot wait for what comes after it, be that by `runBefore` or by a reference.",
        source: SHIPPING,
        check: Check::Project(check_order),
    },
    Rule {
        name: "run-before-without-pipeline",
        level: Level::Warning,
        why: "Terraform and templates only create a job. It is the pipeline that runs it, and waits for it.",
        source: SHIPPING,
        check: Check::Job(|job, report| {
            if !job.run_before().items().is_empty() && !super::pipeline::has_pipeline(&job.project(), report) {
                report.add(&job.run_before(), "Without a pipeline, nothing runs this job, and nothing waits for it.");
            }
        }),
    },
];

fn check_spelling(project: &At<Project>, report: &mut Report) {
    let (state, pipeline) = (project.state(), project.pipeline());
    let mut check = |place: At<Text>, is_valid: fn(&str) -> bool, expected: &str| {
        let Some(text) = place.raw().filter(|it| !is_valid(it) && !crate::reference::has_reference(it)) else { return };
        let finding = report.add(&place, format!("This must be {expected}."));
        // People paste the address of a repository.
        let pasted =
            text.split_once("github.com").map(|(_, rest)| rest.trim_matches([':', '/']).trim_end_matches(".git"));
        if let Some(pasted) = pasted.filter(|pasted| is_valid(pasted)) {
            finding.fix(format!("Use {pasted}"), [place.set(pasted)]);
        }
    };
    check(pipeline.github(), spelling::is_repository, "the owner and the name of a repository, such as `acme/shop`");
    check(pipeline.branch(), spelling::is_branch, "the plain name of one branch, such as `main` or `release/2`");
    check(pipeline.environment_prefix(), spelling::is_label, "a word of letters, digits, `-`, `_` and `.`");
    check(
        pipeline.folder(),
        spelling::is_path,
        "a folder inside the repository, in letters, digits, `-`, `_`, `.` and `/`",
    );
    check(pipeline.runner(), spelling::is_label, "one label, such as `self-hosted`");
    check(state.storage_account(), spelling::is_storage_account, "3 to 24 lower-case letters and digits");
    check(state.resource_group(), spelling::is_group, "the name of a resource group");
    let stages = project.stages().keys();
    let clashes = |stage: &&&str| stage.strip_suffix("-plan").is_some_and(|own| stages.contains(&own));
    for stage in stages.iter().filter(clashes).filter(|_| pipeline.is_set()) {
        let message =
            "The pipeline gives this name to the environment of another stage's pull requests. Choose another.";
        report.add(&project.stages().get(stage), message);
    }
}

fn check_name(place: &At<Text>, noun: &str, names: &[&str], report: &mut Report) {
    let Some(name) = place.raw().filter(|name| !names.contains(name)) else { return };
    let advice = if names.is_empty() { "The project has none.".to_owned() } else { format!("Use {}.", one_of(names)) };
    let finding = report.add(place, format!("There is no {noun} `{name}`. {advice}"));
    if let Some(meant) = closest(name, names) {
        finding.fix(format!("Use {meant}"), [place.set(meant)]);
    }
}

fn check_groups(project: &At<Project>, report: &mut Report) {
    let (state, has_pipeline) = (project.state(), project.pipeline().is_set());
    let group = project.resource_group();
    // Without a pipeline, nobody is given the group, and one that exists is not created a second time.
    if !has_pipeline && (!state.is_set() || group.existing().is_on()) {
        return;
    }
    let name = if group.name().is_absent() {
        let default = project.default_name(Owner::Single(ResourceKind::Group));
        default.map(|name| name.replace(&Part::Input(STAGE).to_string(), project.scope.stage().unwrap_or_default()))
    } else {
        group.name().get().map(String::from)
    };
    let Some(name) = name else { return };
    if state.resource_group().get().is_some_and(|own| own.eq_ignore_ascii_case(&name)) {
        let message = format!("The project is deployed into `{name}`. Keep the state in another group.");
        report.add(&state.resource_group(), message).fix("Use the default", [state.resource_group().remove()]);
    } else if name.eq_ignore_ascii_case(&format!("rg-{}-delivery", project.usable_name())) {
        let message = format!("The bootstrap keeps `{name}` for itself. Give the project's group another name.");
        report.add(&group.name(), message);
    }
}

fn check_order(project: &At<Project>, report: &mut Report) {
    let ordered = project.first_jobs();
    let mut stuck = project.jobs().values();
    stuck.retain(|job| !job.run_before().items().is_empty() && ordered.iter().all(|it| it.path != job.path));
    // What only comes after a cycle is no part of it.
    while let Some(last) = stuck.iter().position(|job| stuck.iter().all(|other| !job.runs_before(other.key()))) {
        stuck.remove(last);
    }
    if let Some(first) = stuck.first() {
        let names: Vec<_> = stuck.iter().map(|job| format!("`{}`", job.key())).collect();
        let message = match &names[..] {
            [_] => "A job cannot run before itself.".to_owned(),
            _ => format!("{} wait for each other, so none can run first.", crate::words::series(&names, "and")),
        };
        report.add(&first.run_before(), message);
    }
    if ordered.is_empty() || !project.pipeline().is_set() {
        return;
    }
    let plan = lower(project.scope.document, Target::Terraform);
    let first_jobs = plan.pipeline.as_ref().map_or(&[][..], |pipeline| &pipeline.first_jobs);
    for (job, position) in ordered.iter().zip(first_jobs) {
        let is_awaited = |id: usize| plan.waits_for(plan.workloads[*position].resource, &|it| it == id);
        let mut later = plan.workloads.iter().filter(|it| plan.is_late_workload(it.resource, first_jobs));
        if let Some(workload) = later.find(|workload| is_awaited(workload.resource)) {
            let message =
                format!("This job reads a value of `{}`, which is deployed only after it has run.", workload.key);
            report.add(&job.run_before(), message);
        }
    }
}
