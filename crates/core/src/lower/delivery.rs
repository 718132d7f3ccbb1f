//! The state's store, and what the pipeline needs of a plan: images that it builds, and an order of deployment.

use super::Lowering;
use crate::Target;
use crate::azure::{DNS_ZONE_CONTRIBUTOR, IDENTITY_OPERATOR, NETWORK_CONTRIBUTOR};
use crate::inputs::InputType;
use crate::plan::{Build, Expr, Parameter, Pipeline, Plan, ResourceId, StateStore, Term};
use crate::resources::{Owner, ResourceKind, registry};
use crate::schema::{At, Project, Source, Text, spelling};

pub(super) fn state_store(project: &At<Project>, plan: &Plan) -> Option<StateStore> {
    let state = project.state();
    let account = checked(state.storage_account(), spelling::is_storage_account)?;
    let group = checked(state.resource_group(), spelling::is_group).unwrap_or_else(|| plan.delivery_group());
    Some(StateStore { account, group })
}

pub(super) fn pipeline(project: &At<Project>) -> Option<Pipeline> {
    let settings = project.pipeline();
    Some(Pipeline {
        repository: checked(settings.github(), spelling::is_repository)?,
        branch: checked(settings.branch(), spelling::is_branch)?,
        folder: checked(settings.folder(), spelling::is_path)?.trim_end_matches('/').to_owned(),
        runner: checked(settings.runner(), spelling::is_label)?,
        environment_prefix: checked(settings.environment_prefix(), spelling::is_label),
        approvals: settings.approve().items().iter().filter_map(|it| it.raw()).map(String::from).collect(),
        ..Pipeline::default()
    })
}

fn checked(place: At<Text>, is_valid: fn(&str) -> bool) -> Option<String> {
    place.get().filter(|text| is_valid(text)).map(String::from)
}

/// The image that the pipeline builds for a workload. None without a pipeline.
pub(super) fn image_by_pipeline(lowering: &mut Lowering, position: usize, source: &At<Source>) -> Option<Term> {
    let server = lowering.attribute(Owner::Single(ResourceKind::Registry), registry::LOGIN_SERVER)?;
    let tag = match lowering.plan.pipeline.as_ref()?.tag.clone() {
        Some(name) => name,
        None => {
            let description = "The tag of the images that are built from source. The pipeline gives the commit.";
            let parameter = lowering.own_parameter("image tag", InputType::String, description);
            lowering.plan.parameters.push_mut(parameter).name.clone()
        }
    };
    let repository = format!("{}/{}", lowering.plan.name, lowering.plan.workloads[position].file).to_lowercase();
    let image = Term::join([server, Term::text(format!("/{repository}:")), Term::input(&tag)]);
    let folder = source.project().get().unwrap_or_default();
    let inside = |place: At<Text>| {
        let path = format!("{folder}/{}", place.get().unwrap_or_default()).replace('\\', "/");
        let steps = path.split('/').filter(|step| !matches!(*step, "" | "."));
        steps.fold(".".to_owned(), |path, step| format!("{path}/{step}"))
    };
    let pipeline = lowering.plan.pipeline.as_mut()?;
    pipeline.tag = Some(tag);
    let (dockerfile, context) = (inside(source.dockerfile()), inside(source.context()));
    pipeline.builds.push(Build { position, repository, dockerfile, context });
    Some(image.at(&source.path))
}

/// This comes last, so that nothing takes a step of the pipeline for a workload's own switch.
pub(super) fn complete_pipeline(lowering: &mut Lowering) {
    let Some(mut pipeline) = lowering.plan.pipeline.take() else { return };
    let workloads = lowering.project.workloads();
    let position = |job: &At<_>| workloads.iter().position(|workload| workload.path == job.path);
    pipeline.first_jobs = lowering.project.first_jobs().iter().filter_map(position).collect();
    pipeline.switches =
        lowering.plan.workloads.iter().map(|it| lowering.plan.resources[it.resource].when.clone()).collect();
    pipeline.borrowed = borrowed(lowering);
    // Terraform would destroy what a switch holds back, so there the pipeline names its targets.
    if lowering.target == Target::Bicep {
        add_steps(lowering, &mut pipeline);
    }
    lowering.plan.pipeline = Some(pipeline);
}

fn borrowed(lowering: &mut Lowering) -> Vec<(Term, &'static str)> {
    let network = lowering.project.network();
    let mut ids = vec![
        (network.subnet_id(), NETWORK_CONTRIBUTOR),
        (network.endpoint_subnet_id(), NETWORK_CONTRIBUTOR),
        (network.private_dns_group_id(), DNS_ZONE_CONTRIBUTOR),
    ];
    ids.extend(network.private_dns_zones().values().into_iter().map(|zone| (zone, DNS_ZONE_CONTRIBUTOR)));
    let mut borrowed: Vec<_> = ids.iter().filter_map(|(id, role)| Some((lowering.value(id)?, *role))).collect();
    let held = lowering.plan.resources.iter().flat_map(|resource| &resource.identity.user_assigned);
    let by_id = held.filter(|id| !matches!(id.expr, Expr::Attribute(..)));
    borrowed.extend(by_id.map(|id| (id.clone(), IDENTITY_OPERATOR)));
    borrowed
}

/// A template leaves alone what it does not deploy, so each step can hold back all that comes later.
fn add_steps(lowering: &mut Lowering, pipeline: &mut Pipeline) {
    let (builds, has_first_jobs) = (!pipeline.builds.is_empty(), !pipeline.first_jobs.is_empty());
    if builds && has_first_jobs {
        pipeline.with_first_jobs = Some(add_step(lowering, "with first jobs", "the jobs that run before the apps"));
    }
    if builds || has_first_jobs {
        pipeline.with_apps = Some(add_step(lowering, "with apps", "the apps, and all that needs them"));
    }
    let plan = &lowering.plan;
    let is_workload = |id: ResourceId| plan.is_late_workload(id, &[]);
    let step_of = |id: ResourceId| {
        if plan.resources[id].existing.is_some() || !plan.waits_for(id, &is_workload) {
            None
        } else if plan.waits_for(id, &|it| plan.is_late_workload(it, &pipeline.first_jobs)) {
            pipeline.with_apps.as_deref().map(Term::input)
        } else {
            pipeline.with_first_jobs.as_deref().map(Term::input)
        }
    };
    let steps: Vec<_> = (0..plan.resources.len()).map(step_of).collect();
    for (resource, step) in lowering.plan.resources.iter_mut().zip(&steps) {
        resource.when = Term::all([resource.when.take(), step.clone()]);
    }
    // An output is read only once all is deployed.
    let Some(last) = pipeline.with_apps.as_deref() else { return };
    let is_held_back = |expr: &Expr| matches!(expr, Expr::Attribute(id, _) if steps[*id].is_some());
    for output in lowering.plan.outputs.iter_mut().filter(|output| output.value.any(&is_held_back)) {
        let field = output.value.field.clone();
        output.value = Term { field, ..Term::choose(Term::input(last), output.value.clone(), "".into()) };
    }
}

fn add_step(lowering: &mut Lowering, words: &str, what: &str) -> String {
    let description = format!("Whether to deploy {what}. The pipeline holds them back at first.");
    let parameter = lowering.own_parameter(words, InputType::Boolean, &description);
    lowering.plan.parameters.push_mut(Parameter { default: Some(true.into()), ..parameter }).name.clone()
}
