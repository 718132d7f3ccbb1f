//! Routes, which put several apps behind one host.

use super::Lowering;
use crate::plan::{Anchor, ResourceId, Term};
use crate::resources::{Owner, ResourceKind, route};
use crate::schema::{At, Route, RouteRule};

impl Lowering<'_> {
    pub(super) fn lower_routes(&mut self) {
        let Some(environment) = self.id_of(Owner::Single(ResourceKind::Environment)) else { return };
        for route in self.project.environment().routes().values().iter().filter(|route| route.is_set()) {
            self.lower_route(environment, route);
        }
    }

    fn lower_route(&mut self, environment: ResourceId, route: &At<Route>) {
        let key = route.key();
        let id = self.add(ResourceKind::Route, &format!("{key} route"), key, Some(&route.path));
        self.resource(id).name = self.value(&route.name()).unwrap_or_else(|| Term::text(key));
        self.resource(id).anchor = Some(Anchor::Resource(environment));
        let rules: Vec<Term> = route.rules().items().iter().filter_map(|rule| self.route_rule(id, rule)).collect();
        let domains = self.lower_route_domains(id, environment, route);
        self.set_properties(
            id,
            Term::sparse([("rules", Some(Term::list(rules).at(&route.rules().path))), ("customDomains", domains)]),
        );
        let address = Term::join(["https://".into(), self.plan.attribute(id, route::HOST)]);
        let label = self.plan.resources[id].label.clone();
        self.output(&format!("{label} route url"), &format!("The address of the route {label}."), address);
    }

    /// A rule is there only while its app is.
    fn route_rule(&mut self, route: ResourceId, rule: &At<RouteRule>) -> Option<Term> {
        let app = self.id_of(Owner::Keyed(ResourceKind::App, rule.app().raw()?))?;
        // A rule names its app as plain text, which no tool sees as a dependency.
        if !self.plan.resources[route].depends_on.contains(&app) {
            self.resource(route).depends_on.push(app);
        }
        let (kind, path) = match self.value(&rule.exact()) {
            Some(path) => ("path", path),
            None => match self.value(&rule.prefix())? {
                // That form would want a second slash after this one.
                prefix if prefix.as_text().is_some_and(|text| text.ends_with('/')) => ("prefix", prefix),
                prefix => ("pathSeparatedPrefix", prefix),
            },
        };
        let matching = Term::sparse([(kind, Some(path)), ("caseSensitive", self.value(&rule.case_sensitive()))]);
        let action = self.value(&rule.rewrite()).map(|rewrite| Term::object([("prefixRewrite", rewrite)]));
        let name = Term::from(self.plan.resources[app].name.expr.clone()).at(&rule.app().path);
        let target = Term::sparse([("containerApp", Some(name)), ("label", self.value(&rule.label()))]);
        let routes = Term::list([Term::sparse([("match", Some(matching)), ("action", action)])]);
        let item = Term::object([("routes", routes), ("targets", Term::list([target]))]).at(&rule.path);
        Some(match self.plan.resources[app].when.clone() {
            Some(when) => item.only_when(when),
            None => item,
        })
    }
}
