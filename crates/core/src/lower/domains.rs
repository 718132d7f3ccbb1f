//! Custom domains, and the certificates that Azure issues for them.

use super::addresses::{Inputs, Stem, words_for_text};
use super::names::plain_label;
use super::{Lowering, outputs};
use crate::checksum::tag;
use crate::inputs::InputType;
use crate::plan::{Anchor, Domain, ResourceId, Term};
use crate::resources::{Owner, ResourceKind, environment};
use crate::schema::{App, At, CustomDomain, Route};

/// A domain can be bound only once DNS points at the app, so one input holds them all back until then.
pub(super) fn lower(lowering: &mut Lowering, position: usize, app: &At<App>, ingress: &mut Term) {
    let Some(settings) = ingress.get("customDomains").cloned() else { return };
    let Some(environment) = lowering.id_of(Owner::Single(ResourceKind::Environment)) else { return };
    let is_bound = bind_domains_input(lowering, environment);
    let app_id = lowering.plan.workloads[position].resource;
    let is_setting = lowering.plan.resources[app_id].provider.sends_arm_body();
    if is_setting {
        for domain in ingress.entry("customDomains").items_mut() {
            *domain = domain.clone().only_when(is_bound.clone());
        }
    } else {
        ingress.take("customDomains");
    }
    let when = Term::all([lowering.plan.resources[app_id].when.clone(), Some(is_bound)]);
    for (index, settings) in settings.items().iter().enumerate() {
        let place = settings.field.as_ref().and_then(|path| lowering.project.descend(path));
        let (Some(place), Some(name)) = (place, settings.get("name")) else { continue };
        let domain = place.cast::<CustomDomain>();
        let (is_apex, is_managed) = (domain.validation().is("HTTP"), domain.wants_managed_certificate());
        let numbered = format!("{} {}", lowering.plan.resources[app_id].label, index + 1);
        let words = |inputs| format!("{} {}", app.key(), words_for_text(&domain.name(), inputs));
        let (mut added, mut earlier_labels) = (Vec::new(), Vec::new());
        if is_setting {
            earlier_labels = [numbered, words(Inputs::AsNow)].iter().map(|it| plain_label(it)).collect();
        } else {
            let id = add_domain(lowering, app_id, &numbered, settings);
            lowering.set_stem(id, |inputs| Stem::of(words(inputs)));
            added.push(id);
        }
        let domains = &mut lowering.plan.workloads[position].domains;
        domains.push(Domain { name: name.clone(), is_apex, is_managed, earlier_labels });
        if is_managed {
            let certificate = add_certificate(lowering, app.key(), &domain, name);
            lowering.resource(certificate).anchor = Some(Anchor::Resource(environment));
            // Azure issues a certificate only for a domain that an app already has.
            lowering.resource(certificate).depends_on = [vec![app_id], added.clone()].concat();
            added.push(certificate);
        }
        for id in added {
            lowering.resource(id).when.clone_from(&when);
            lowering.resource(id).workload = Some(position);
        }
    }
}

fn add_domain(lowering: &mut Lowering, app: ResourceId, label: &str, settings: &Term) -> ResourceId {
    let id = lowering.add(ResourceKind::Domain, &format!("{label} domain"), label, settings.field.as_ref());
    let mut properties = settings.clone();
    lowering.resource(id).name = properties.take("name").unwrap_or_default();
    lowering.resource(id).anchor = Some(Anchor::Resource(app));
    lowering.set_properties(id, properties);
    id
}

/// A route holds its domains itself, whatever the target.
pub(super) fn lower_for_route(
    lowering: &mut Lowering,
    id: ResourceId,
    environment: ResourceId,
    route: &At<Route>,
) -> Option<Term> {
    let mut domains = Vec::new();
    for domain in route.custom_domains().items() {
        let (Some(settings), Some(name)) = (lowering.value(&domain), lowering.value(&domain.name())) else { continue };
        let is_bound = bind_domains_input(lowering, environment);
        let (is_apex, is_managed) = (domain.validation().is("HTTP"), domain.wants_managed_certificate());
        if is_managed {
            let certificate = add_certificate(lowering, route.key(), &domain, &name);
            lowering.resource(certificate).anchor = Some(Anchor::Resource(environment));
            lowering.resource(certificate).depends_on = vec![id];
            lowering.resource(certificate).when = Some(is_bound.clone());
        }
        lowering.plan.route_domains.push((id, Domain { name, is_apex, is_managed, earlier_labels: Vec::new() }));
        domains.push(settings.only_when(is_bound));
    }
    (!domains.is_empty()).then(|| Term::list(domains).at(&route.custom_domains().path))
}

fn add_certificate(lowering: &mut Lowering, owner_key: &str, domain: &At<CustomDomain>, name: &Term) -> ResourceId {
    let host = name.as_text().unwrap_or(owner_key);
    let id = lowering.add(ResourceKind::Certificate, &format!("{host} certificate"), host, Some(&domain.path));
    lowering.set_stem(id, |inputs| {
        let host = words_for_text(&domain.name(), inputs);
        Stem { in_plan: format!("{host} certificate"), in_kind: host }
    });
    let validation = lowering.value_or_default(&domain.validation());
    lowering.set_properties(id, Term::object([("subjectName", name.clone()), ("domainControlValidation", validation)]));
    let is_on_azurerm = !lowering.plan.resources[id].provider.sends_arm_body();
    lowering.resource(id).name = match name.as_text() {
        // azurerm refuses capitals, and the two hyphens of an international name.
        Some(host) if is_on_azurerm => Term::text(certificate_name(lowering, host).to_lowercase().replace("--", "-")),
        Some(host) => Term::text(certificate_name(lowering, host)),
        None => name.clone(),
    };
    id
}

/// `a-b.example` and `a.b.example` would share a name, so the one with the hyphen is set apart.
fn certificate_name(lowering: &Lowering, host: &str) -> String {
    let plain = |host: &str| host.replace('.', "-");
    let domains = lowering.project.apps().values().into_iter().flat_map(|app| app.ingress().custom_domains().items());
    let mut hosts = domains.filter(At::<CustomDomain>::wants_managed_certificate).filter_map(|it| it.name().raw());
    if host.contains('-') && hosts.any(|other| other != host && plain(other) == plain(host)) {
        format!("{}-{}", plain(host), tag(host))
    } else {
        plain(host)
    }
}

fn bind_domains_input(lowering: &mut Lowering, environment: ResourceId) -> Term {
    if let Some(name) = &lowering.plan.domain_switch {
        return Term::input(name);
    }
    let description = "Whether to add the custom domains. Turn it off until their DNS records exist.";
    let mut parameter = lowering.own_parameter("bind domains", InputType::Boolean, description);
    parameter.default = Some(true.into());
    lowering.plan.domain_switch = Some(parameter.name.clone());
    let outputs = [
        ("domain verification id", "The value of each domain's asuid TXT record.", environment::VERIFICATION_ID),
        ("static ip", "The value of an apex domain's A record.", environment::STATIC_IP),
    ];
    for (name, description, attribute) in outputs {
        let value = lowering.plan.attribute(environment, attribute);
        outputs::add(&mut lowering.plan, lowering.target, name, description, value);
    }
    lowering.add_parameter(parameter)
}
