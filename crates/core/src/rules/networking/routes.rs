//! Routes, which put several apps behind one host.

use crate::resources::ResourceKind;
use crate::rules::*;
use crate::schema::{Route, RouteRule};

const ROUTING: &str = docs!("rule-based-routing");

pub const RULES: &[Rule] = &[
    Rule {
        name: "route-name",
        level: Level::Error,
        why: "A route's key is its host name: 3 to 63 lower-case letters and digits, unlike that of any app or job.",
        source: ROUTING,
        check: Check::Project(|project, report| {
            let format = ResourceKind::Route.declaration().naming.and_then(|naming| naming.format);
            for route in project.environment().routes().values() {
                match format {
                    Some(format) if route.name().is_set() => drop(format.check(&route.name(), report)),
                    Some(format) => format.check_key(&route, route.key(), report),
                    None => {}
                }
                let name = route.azure_name();
                if let Some(other) = project.workloads().iter().find(|it| name.is_some() && it.azure_name() == name) {
                    report.add(
                        &route,
                        format!("The {} `{}` has this name too. Give the route another.", other.noun(), other.key()),
                    );
                }
            }
        }),
    },
    Rule {
        name: "route-rule-invalid",
        level: Level::TypeError,
        why: "A route has rules. Each has either a prefix or an exact path, and names an app of the project.",
        source: ROUTING,
        check: Check::Project(|project, report| {
            for route in project.environment().routes().values() {
                if route.is_absent() || route.rules().is_set() && route.rules().is_empty() {
                    report.add(&route, format!("The route `{}` has no rules.", route.key()));
                }
                for rule in route.rules().items().iter().filter(|rule| rule.is_set() && rule.is_complete()) {
                    if rule.prefix().is_set() == rule.exact().is_set() {
                        report
                            .add(rule, "A rule has either a `prefix` or a `path`. The prefix `/` matches everything.");
                    }
                    crate::rules::workloads::volumes::check_declared(&rule.app(), "app", report);
                }
            }
        }),
    },
    Rule {
        name: "route-rule-dead",
        level: Level::Warning,
        why: "A rule answers only if a request can match it, no earlier rule takes that request, and its app has HTTP \
              ingress.",
        source: ROUTING,
        check: Check::Project(|project, report| {
            for route in project.environment().routes().values() {
                check_rules(&route, report);
            }
        }),
    },
    Rule {
        name: "route-without-sign-in-path",
        level: Level::Warning,
        why: "Entra sends a browser back to `/.auth/login/aad/callback` on the host that it came from. A route must \
              lead that path to the app that asked for the sign-in.",
        source: docs!("authentication"),
        check: Check::Project(|project, report| {
            for route in project.environment().routes().values() {
                check_sign_in(&route, report);
            }
        }),
    },
];

fn check_sign_in(route: &At<Route>, report: &mut Report) {
    let rules = route.rules().items();
    let may_take_callback = |rule: &&At<RouteRule>| {
        let prefix = rule.prefix();
        prefix.is_set() && prefix.get().is_none_or(|prefix| matches!(prefix.trim_end_matches('/'), "" | "/.auth"))
    };
    let taker = rules.iter().find(may_take_callback).and_then(|rule| rule.app().raw());
    let mut seen = std::collections::HashSet::new();
    for rule in &rules {
        let Some(app) = app_of(rule).filter(|app| taker != Some(app.key()) && seen.insert(app.key().to_owned())) else {
            continue;
        };
        if app.sign_in().is_set() && app.sign_in().unauthenticated().is("RedirectToLoginPage") {
            let message = format!(
                "`{}` sends browsers to sign in, and this route does not lead `/.auth` back to it. Add a rule with \
                 that prefix, before any for `/`.",
                app.key()
            );
            report.add(&rule.app(), message);
        }
    }
}

fn app_of<'a>(rule: &At<'a, RouteRule>) -> Option<At<'a, App>> {
    Some(rule.project().apps().get(rule.app().raw()?)).filter(|app| app.is_set() && !app.base().enabled().is_off())
}

fn check_rules(route: &At<Route>, report: &mut Report) {
    let mut prefixes: Vec<String> = Vec::new();
    for rule in route.rules().items() {
        let Some(app) = app_of(&rule) else { continue };
        if app.ingress().is_absent() || app.ingress().is_tcp() {
            report.add(&rule.app(), format!("`{}` has no HTTP ingress, so it cannot answer.", app.key()));
        }
        let traffic = app.ingress().traffic();
        let may_have_label = |label: &str| {
            !traffic.is_complete()
                || app.blue_green().is_set()
                || traffic
                    .items()
                    .iter()
                    .any(|it| it.label().is_set() && it.label().get().is_none_or(|own| own == label))
        };
        if let Some(label) = rule.label().get().filter(|label| !label.is_empty() && !may_have_label(label)) {
            report.add(&rule.label(), format!("No revision of `{}` has the label `{label}`.", app.key()));
        }
        let place = if rule.exact().is_set() { rule.exact() } else { rule.prefix() };
        let Some(path) = place.get() else { continue };
        let takes_it =
            |prefix: &&String| path == **prefix || path.starts_with(&format!("{}/", prefix.trim_end_matches('/')));
        if !path.starts_with('/') {
            report
                .add(&place, "Every request's path starts with `/`.")
                .safe_fix("Add the slash", [place.set(format!("/{path}"))]);
        } else if path.contains('*') {
            report.add(&place, "`*` matches only itself here. A prefix matches all that lies below it.");
        } else if let Some(earlier) = prefixes.iter().find(takes_it).filter(|_| rule.case_sensitive().is_on()) {
            let message = format!("The earlier prefix `{earlier}` takes every request that this rule matches.");
            report.add(&place, message).fix("Move it first", [crate::document::Edit::Move(rule.path.clone(), 0)]);
        }
        prefixes.extend(rule.prefix().get().map(String::from));
    }
}

impl<'a> At<'a, crate::schema::Route> {
    pub(crate) fn azure_name(&self) -> Option<std::borrow::Cow<'a, str>> {
        if self.name().is_set() { self.name().get() } else { Some(self.key().to_owned().into()) }
    }
}
