//! Apps and jobs.

use heck::ToKebabCase;

use super::names::is_reserved;
use super::{Lowering, access, domains, image, outputs, releases, sign_in, switches};
use crate::azure::sizes::CONSUMPTION;
use crate::plan::{Expr, Plan, ResourceId, Term, WorkloadPlan};
use crate::resources::{Attribute, Owner, ResourceKind, app};
use crate::schema::{Any, App, At, Job, Workload};

/// Workloads get their names first, because anything may refer to them.
pub(super) fn reserve_all(lowering: &mut Lowering) {
    let group = lowering.add(ResourceKind::Group, "group", "main", Some(&lowering.project.resource_group().path));
    lowering.register(Owner::Single(ResourceKind::Group), group);
    for (position, workload) in lowering.project.workloads().iter().enumerate() {
        let (key, kind) = (workload.key(), workload.resource_kind());
        let with_noun = format!("{key} {}", workload.noun());
        let id =
            lowering.add(kind, if lowering.names.is_free(key) { key } else { &with_noun }, key, Some(&workload.path));
        // An app may have a job's key, and azapi has one type for both.
        lowering.stems[id].in_plan =
            if is_reserved(key) || kind == ResourceKind::Job { with_noun } else { key.to_owned() };
        lowering.resource(id).name = lowering
            .value(&workload.name())
            .unwrap_or_else(|| Term::text(workload.default_name()).at(&workload.name().path));
        lowering.resource(id).workload = Some(position);
        lowering.resource(id).when = lowering.value(&workload.enabled()).filter(|it| it.expr != Expr::Bool(true));
        lowering.register(Owner::Keyed(kind, key), id);
        lowering.plan.workloads.push(WorkloadPlan {
            key: key.to_owned(),
            file: lowering.plan.resources[id].symbol.to_kebab_case(),
            resource: id,
            ..WorkloadPlan::default()
        });
    }
}

pub(super) fn lower_all(lowering: &mut Lowering) {
    for (position, workload) in lowering.project.workloads().iter().enumerate() {
        lower_workload(lowering, position, workload);
    }
}

fn lower_workload<'a>(lowering: &mut Lowering<'a>, position: usize, workload: &At<'a, Workload>) {
    let id = lowering.plan.workloads[position].resource;
    let mut part = |key: &str| {
        let place = workload.field_at(key)?;
        // An app without a configuration still gets the defaults that must be written.
        lowering.value(&place).or_else(|| defaults_of(lowering, &place))
    };
    let (mut configuration, mut template) =
        (part("configuration").unwrap_or_default(), part("template").unwrap_or_default());
    complete_containers(lowering, workload, &mut template);
    access::lower(lowering, id, workload, &mut configuration);
    image::lower(lowering, position, workload, &mut template);
    if let Some(app) = workload.as_app() {
        complete_app(lowering, position, &app, &mut configuration, &mut template);
    }
    if let Some(job) = workload.as_job() {
        complete_trigger(lowering, &job, &mut configuration);
    }
    let has_profiles = lowering.project.environment().has_profiles();
    let profile = lowering.value(&workload.workload_profile_name()).filter(|name| name.as_text() != Some(""));
    let default_profile = has_profiles.then(|| Term::text(CONSUMPTION).at(&workload.workload_profile_name().path));
    let properties = Term::sparse([
        ("environmentId", lowering.attribute(Owner::Single(ResourceKind::Environment), Attribute::ID)),
        ("workloadProfileName", profile.or(default_profile)),
        ("configuration", Some(configuration)),
        ("template", Some(template)),
    ]);
    lowering.set_properties(id, properties);

    let service =
        (lowering.target.is_azd() && workload.source().is_set()).then(|| ("azd-service-name", workload.key().into()));
    lowering.resource(id).tags = lowering.tags(Some(&workload.tags()), service);
    let timeouts = workload.timeouts().children::<Any>();
    lowering.plan.workloads[position].timeouts =
        timeouts.iter().filter_map(|it| Some((it.field.key, lowering.value(it)?))).collect();
    wait_for_environment_contents(&mut lowering.plan, id, workload);
    if let Some(app) = workload.as_app() {
        sign_in::lower(lowering, id, &app);
    }
}

fn defaults_of(lowering: &mut Lowering, place: &At<Any>) -> Option<Term> {
    let children = place.children::<Any>();
    Some(Term::sparse(children.iter().map(|child| (child.field.key, lowering.value(child)))).at(&place.path))
}

fn complete_containers<'a>(lowering: &mut Lowering<'a>, workload: &At<'a, Workload>, template: &mut Term) {
    let has_shared_vars = !workload.shared_vars().is_empty();
    for container in workload.all_containers() {
        let list = container.path.parent().and_then(|list| list.last()?.key()).unwrap_or_default();
        let terms = template.get_mut(list).map(Term::items_mut).unwrap_or_default();
        let Some(term) = terms.iter_mut().find(|term| term.field.as_ref() == Some(&container.path)) else {
            continue;
        };
        if has_shared_vars {
            let vars = lowering.items(workload.env_of(&container).iter().map(|var| var.cast()).collect());
            *term.entry("env") = Term::list(vars).at(&container.env().path);
        }
        for probe in term.get_mut("probes").map(Term::items_mut).unwrap_or_default() {
            // azurerm's defaults for these two are not Azure's.
            let (key, default) = match probe.get("type").and_then(Term::as_text) {
                Some("Readiness") => ("successThreshold", 1),
                Some("Liveness") => ("initialDelaySeconds", 0),
                _ => continue,
            };
            if probe.get(key).is_none() {
                let field = probe.field.as_ref().map(|probe| probe.key(key));
                *probe.entry(key) = Term { field, ..Term::number(default) };
            }
        }
    }
}

fn complete_app(
    lowering: &mut Lowering,
    position: usize,
    app: &At<App>,
    configuration: &mut Term,
    template: &mut Term,
) {
    let id = lowering.plan.workloads[position].resource;
    if let Some(kind) = lowering.value(&app.kind()) {
        *lowering.resource(id).body.entry("kind") = kind;
    }
    let target_port = configuration.get("ingress").and_then(|ingress| ingress.get("targetPort")).cloned();
    if let Some(dapr) = configuration.get_mut("dapr").filter(|_| app.configuration().dapr().enabled().is_on()) {
        for (key, default) in [("appId", Some(lowering.plan.resources[id].name.clone())), ("appPort", target_port)] {
            if let Some(default) = default.filter(|_| dapr.get(key).is_none()) {
                *dapr.entry(key) = default.expr.into();
            }
        }
    }
    if app.blue_green().is_on() && app.ingress().is_set() {
        releases::lower(lowering, position, app, configuration, template);
    }
    let Some(ingress) = configuration.get_mut("ingress") else { return };
    if ingress.get("exposedPort") == Some(&Term::number(0)) {
        ingress.take("exposedPort");
    }
    if let Some(port) =
        ingress.get("targetPort").filter(|_| app.ingress().is_tcp() && ingress.get("exposedPort").is_none())
    {
        *ingress.entry("exposedPort") = port.clone();
    }
    let traffic = app.ingress().traffic();
    let latest = Term::object([("latestRevision", true.into()), ("weight", Term::number(100))]).at(&traffic.path);
    if ingress.get("traffic").is_none() {
        *ingress.entry("traffic") = Term::list([latest]).at(&traffic.path);
    } else if let Some(has_none) = switches::when_all_are_off(lowering, &traffic.cast()) {
        ingress.entry("traffic").push(latest.only_when(has_none));
    }
    domains::lower(lowering, position, app, ingress);
    output_address(lowering, id, app);
    let name = Expr::Attribute(id, Attribute::NAME).into();
    lowering.plan.workloads[position].built_host = lowering.build_host(app.key(), name);
}

fn output_address(lowering: &mut Lowering, id: ResourceId, app: &At<App>) {
    let host = lowering.plan.attribute(id, app::HOST);
    let (noun, address) = match app.ingress().is_tcp() {
        true => ("host", host),
        false => ("url", Term::join(["https://".into(), host])),
    };
    let resource = &lowering.plan.resources[id];
    let address = resource.when.clone().map_or(address.clone(), |when| Term::choose(when, address, "".into()));
    let words = format!("{} {noun}", resource.label);
    let description = format!("The address of the app {}.", resource.label);
    outputs::add(&mut lowering.plan, lowering.target, &words, &description, address);
}

/// Only the block of the chosen trigger is sent, and it is always there.
fn complete_trigger(lowering: &mut Lowering, job: &At<Job>, configuration: &mut Term) {
    for (kind, trigger) in job.configuration().triggers() {
        let declared = configuration.take(trigger.field.key);
        if job.configuration().trigger_type().is(kind) {
            *configuration.entry(trigger.field.key) =
                declared.or_else(|| defaults_of(lowering, &trigger.cast())).unwrap_or_default();
        }
    }
}

/// Volumes and Dapr find these by name, which no tool can see as a dependency.
fn wait_for_environment_contents(plan: &mut Plan, id: ResourceId, workload: &At<Workload>) {
    let volumes = workload.template().volumes().items();
    let uses_dapr = workload.as_app().is_some_and(|app| app.configuration().dapr().enabled().is_on());
    let reads_vault = !workload.needs_of(ResourceKind::Vault).is_empty();
    let is_needed = |resource: &crate::plan::Resource| match resource.kind {
        ResourceKind::Storage => volumes
            .iter()
            .map(|volume| volume.storage_name())
            .any(|name| name.is_set() && name.get().is_none_or(|name| Some(&*name) == resource.name.as_text())),
        ResourceKind::DaprComponent => uses_dapr,
        ResourceKind::VaultSecret => reads_vault,
        _ => false,
    };
    let needed: Vec<_> = (0..plan.resources.len()).filter(|it| is_needed(&plan.resources[*it])).collect();
    plan.resources[id].depends_on.extend(needed);
}
