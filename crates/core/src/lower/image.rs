//! Images that azd or a pipeline owns: a first deployment needs a stand-in, and no later one may put it back.

use super::{Lowering, delivery};
use crate::azure::PLACEHOLDER_IMAGE;
use crate::inputs::InputType;
use crate::plan::{Existing, Expr, Operator, ParameterPurpose, Provider, Source, Term};
use crate::resources::workload;
use crate::schema::{At, Workload};

/// What would fail against the placeholder, and with it the first deployment.
const WITHHELD: [&str; 3] = ["command", "args", "probes"];

pub(super) fn lower(lowering: &mut Lowering, position: usize, workload: &At<Workload>, template: &mut Term) {
    let source = workload.source();
    let is_built_by_azd = source.is_set() && lowering.target.is_azd();
    if is_built_by_azd {
        lowering.plan.workloads[position].source = Some(Source {
            project: lowering.value_or_default(&source.project()),
            dockerfile: lowering.value_or_default(&source.dockerfile()),
            context: lowering.value(&source.context()),
            is_built_remotely: source.remote_build().is_on(),
        });
    }
    let Some(container) = template.get_mut("containers").and_then(|list| list.items_mut().first_mut()) else {
        return;
    };
    if source.is_set()
        && !is_built_by_azd
        && let Some(image) = delivery::image_by_pipeline(lowering, position, &source)
    {
        return put_image(container, image);
    }
    let given = container.get("image").filter(|_| !is_built_by_azd).cloned();
    if !(workload.image_owner().is("pipeline") || source.is_set() && given.is_none()) {
        return;
    }
    // A job runs nothing when it is created, so its settings can be there from the start.
    let withholds =
        given.is_none() && workload.as_app().is_some() && WITHHELD.iter().any(|key| container.get(key).is_some());
    let mut image = given.unwrap_or_else(|| PLACEHOLDER_IMAGE.into());
    let plan = &mut lowering.plan.workloads[position];
    plan.has_foreign_image = true;
    plan.withholds_settings = withholds;

    let provider = lowering.plan.resources[plan.resource].provider;
    let can_ignore_changes = matches!(provider, Provider::Azurerm | Provider::Azapi);
    let can_look_up = workload.as_app().is_some() || provider.sends_arm_body();
    if (withholds || !can_ignore_changes) && can_look_up {
        image = running_image_or(lowering, position, image);
    }
    for key in WITHHELD.into_iter().filter(|_| withholds) {
        let is_real = image.clone().binary(Operator::NotEqual, PLACEHOLDER_IMAGE);
        for item in container.get_mut(key).map(Term::items_mut).unwrap_or_default() {
            *item = item.clone().only_when(is_real.clone());
        }
    }
    put_image(container, image);
}

fn running_image_or(lowering: &mut Lowering, position: usize, first_image: Term) -> Term {
    let workload = lowering.plan.resources[lowering.plan.workloads[position].resource].clone();
    let description = format!("Whether {} has been deployed before. If so, its running image is kept.", workload.label);
    let mut parameter =
        lowering.own_parameter(&format!("{} exists", workload.symbol), InputType::Boolean, &description);
    parameter.purpose = ParameterPurpose::Exists(position);
    let exists = lowering.add_parameter(parameter);

    let words = format!("{} running", workload.symbol);
    let live = lowering.add(workload.kind, &words, &words, workload.field.as_ref());
    let resource = lowering.resource(live);
    if resource.provider == Provider::CloudAstro {
        resource.provider = Provider::Azurerm;
    }
    resource.name = workload.name;
    resource.existing = Some(Existing::default());
    resource.when = Some(exists.clone());
    resource.workload = Some(position);
    lowering.plan.workloads[position].live = Some(live);

    let image = Term::choose(exists, lowering.plan.attribute(live, workload::IMAGE), first_image);
    lowering.add_local(&format!("{} image", workload.symbol), Some(InputType::String), image, Some(position))
}

/// It comes after the container's name.
fn put_image(container: &mut Term, image: Term) {
    container.take("image");
    if let Expr::Object(entries) = &mut container.expr {
        entries.insert(entries.len().min(1), ("image".into(), image));
    }
}
