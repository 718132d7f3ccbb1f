//! Blue/green releases. Traffic names only revisions that exist, or that the same deployment creates.

use super::Lowering;
use crate::inputs::InputType;
use crate::plan::{Operator, Parameter, Releases, Term};
use crate::schema::{App, At};

pub(super) fn lower(
    lowering: &mut Lowering,
    position: usize,
    app: &At<App>,
    configuration: &mut Term,
    template: &mut Term,
) {
    let releases = release_inputs(lowering, position);
    let resource = &lowering.plan.resources[lowering.plan.workloads[position].resource];
    let (name, symbol) = (resource.name.clone(), resource.symbol.clone());
    let [release, blue, green, live, weight] =
        [&releases.release, &releases.blue, &releases.green, &releases.live, &releases.weight]
            .map(|it| Term::input(it));
    let rest = |weight: Term| Term::number(100).binary(Operator::Minus, weight);

    let shared = Term::choose(live.binary(Operator::Equal, "blue"), weight.clone(), rest(weight));
    let blue_weight = Term::choose(green.clone().binary(Operator::Equal, ""), Term::number(100), shared);
    let blue_weight =
        lowering.add_local(&format!("{symbol} blue weight"), Some(InputType::Integer), blue_weight, Some(position));
    let entry = |label: &str, suffix: Term, weight: Term| {
        let revision = Term::join([name.clone(), "--".into(), suffix]);
        Term::object([("revisionName", revision), ("weight", weight), ("label", label.into())])
    };
    let traffic = Term::list([
        entry("blue", blue, blue_weight.clone()),
        entry("green", green.clone(), rest(blue_weight)).only_when(green.binary(Operator::NotEqual, "")),
    ]);

    // azurerm sends a suffix only when it changes, so there it is left empty unless a revision is created.
    let suffix = match lowering.plan.resources[lowering.plan.workloads[position].resource].provider.sends_arm_body() {
        true => release,
        false => Term::choose(release.clone().binary(Operator::Equal, ""), Term::default(), release),
    };
    let field = &app.blue_green().path;
    *configuration.entry("activeRevisionsMode") = Term::text("Multiple").at(field);
    *configuration.entry("ingress").entry("traffic") = traffic.at(field);
    *template.entry("revisionSuffix") = suffix.at(field);
    lowering.plan.workloads[position].releases = Some(releases);
}

fn release_inputs(lowering: &mut Lowering, position: usize) -> Releases {
    let symbol = lowering.plan.resources[lowering.plan.workloads[position].resource].symbol.clone();
    let release_help =
        match lowering.plan.resources[lowering.plan.workloads[position].resource].provider.sends_arm_body() {
            true => "Suffix of the newest revision. Give a new one with every change to the template.",
            false => "Suffix of the revision that this deployment creates. Leave it empty when only traffic moves.",
        };
    let mut declare = |word: &str, kind: InputType, description: &str, complete: &dyn Fn(&mut Parameter)| {
        let mut parameter = lowering.own_parameter(&format!("{symbol} {word}"), kind, description);
        complete(&mut parameter);
        let name = parameter.name.clone();
        lowering.add_parameter(parameter);
        name
    };
    Releases {
        release: declare("release", InputType::String, release_help, &|_| {}),
        blue: declare("blue", InputType::String, "Suffix of the revision with the label blue.", &|_| {}),
        green: declare(
            "green",
            InputType::String,
            "Suffix of the revision with the label green, once there is one.",
            &|it| {
                it.default = Some("".into());
            },
        ),
        live: declare("live", InputType::String, "The label that serves production.", &|it| {
            it.default = Some("blue".into());
            it.options = vec!["blue".to_owned(), "green".to_owned()];
        }),
        weight: declare(
            "live weight",
            InputType::Integer,
            "Percent of requests for the live label. The other gets the rest.",
            &|it| {
                it.default = Some(Term::number(100));
                it.range = Some((0, 100));
            },
        ),
    }
}
