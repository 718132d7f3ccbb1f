//! Routes, which put several apps behind one host.

use super::{Lowering, domains, outputs};
use crate::plan::{Anchor, ResourceId, Term};
use crate::resources::{Owner, ResourceKind, route};
use crate::schema::{At, Route, RouteRule};

pub(super) fn lower_all(lowering: &mut Lowering) {
    let Some(environment) = lowering.id_of(Owner::Single(ResourceKind::Environment)) else { return };
    for route in lowering.project.environment().routes().values().iter().filter(|route| route.is_set()) {
        lower_route(lowering, environment, route);
    }
}

fn lower_route(lowering: &mut Lowering, environment: ResourceId, route: &At<Route>) {
    let key = route.key();
    let id = lowering.add(ResourceKind::Route, &format!("{key} route"), key, Some(&route.path));
    lowering.resource(id).name = lowering.value(&route.name()).unwrap_or_else(|| Term::text(key));
    lowering.resource(id).anchor = Some(Anchor::Resource(environment));
    let rules: Vec<Term> = route.rules().items().iter().filter_map(|rule| route_rule(lowering, id, rule)).collect();
    let domains = domains::lower_for_route(lowering, id, environment, route);
    lowering.set_properties(
        id,
        Term::sparse([("rules", Some(Term::list(rules).at(&route.rules().path))), ("customDomains", domains)]),
    );
    let address = Term::join(["https://".into(), lowering.plan.attribute(id, route::HOST)]);
    let label = lowering.plan.resources[id].label.clone();
    outputs::add(
        &mut lowering.plan,
        lowering.target,
        &format!("{label} route url"),
        &format!("The address of the route {label}."),
        address,
    );
}

/// A rule is there only while its app is.
fn route_rule(lowering: &mut Lowering, route: ResourceId, rule: &At<RouteRule>) -> Option<Term> {
    let app = lowering.id_of(Owner::Keyed(ResourceKind::App, rule.app().raw()?))?;
    // A rule names its app as plain text, which no tool sees as a dependency.
    if !lowering.plan.resources[route].depends_on.contains(&app) {
        lowering.resource(route).depends_on.push(app);
    }
    let (kind, path) = match lowering.value(&rule.exact()) {
        Some(path) => ("path", path),
        None => match lowering.value(&rule.prefix())? {
            // That form would want a second slash after this one.
            prefix if prefix.as_text().is_some_and(|text| text.ends_with('/')) => ("prefix", prefix),
            prefix => ("pathSeparatedPrefix", prefix),
        },
    };
    let matching = Term::sparse([(kind, Some(path)), ("caseSensitive", lowering.value(&rule.case_sensitive()))]);
    let action = lowering.value(&rule.rewrite()).map(|rewrite| Term::object([("prefixRewrite", rewrite)]));
    let name = Term::from(lowering.plan.resources[app].name.expr.clone()).at(&rule.app().path);
    let target = Term::sparse([("containerApp", Some(name)), ("label", lowering.value(&rule.label()))]);
    let routes = Term::list([Term::sparse([("match", Some(matching)), ("action", action)])]);
    let item = Term::object([("routes", routes), ("targets", Term::list([target]))]).at(&rule.path);
    Some(match lowering.plan.resources[app].when.clone() {
        Some(when) => item.only_when(when),
        None => item,
    })
}
