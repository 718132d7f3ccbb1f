//! What must exist before a workload does.

use super::access::Verdict;
use super::*;
use crate::finding::Dependency;
use crate::words::series;

const ORDER: &str = "https://learn.microsoft.com/azure/azure-resource-manager/bicep/resource-dependencies";

pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "dependency-cycle",
        level: Level::Error,
        why: "Resources that wait for each other cannot be put in order, so nothing is deployed.",
        source: ORDER,
        check: Check::Elsewhere,
    },
    Rule {
        name: "role-not-awaited",
        level: Level::Warning,
        why: "Azure pulls images and reads vault secrets while it creates a workload. Nothing in the workload refers \
              to the role that allows this, so without an explicit dependency the two race.",
        source: docs!("managed-identity-image-pull"),
        check: Check::Elsewhere,
    },
    Rule {
        name: "resource-not-awaited",
        level: Level::Warning,
        why: "A vault secret, a file share, a private endpoint or a DNS record that a workload knows only by its name \
              may not exist yet when Azure looks for it.",
        source: ORDER,
        check: Check::Elsewhere,
    },
    Rule {
        name: "certificate-before-hostname",
        level: Level::Warning,
        why: "Azure issues a managed certificate only for a host name that an app has already. The other order works \
              only once that app exists.",
        source: report!("796"),
        check: Check::Elsewhere,
    },
];

pub(super) const OF_SOURCES: &[(&str, WiringCheck)] = &[
    ("dependency-cycle", cycle),
    ("role-not-awaited", roles),
    ("resource-not-awaited", secrets_and_endpoints),
    ("resource-not-awaited", shares),
    ("resource-not-awaited", records),
    ("certificate-before-hostname", certificates),
];

fn cycle(survey: &Survey, report: &mut Report) {
    let Some(steps) = survey.order.cycle() else { return };
    let declared: Vec<_> = steps.iter().filter_map(|step| survey.order.steps[*step].declared.as_ref()).collect();
    let Some((first, origin)) = declared.first() else { return };
    let mut others: Vec<_> = declared.iter().filter(|(it, _)| it != first).map(|(it, _)| format!("`{it}`")).collect();
    others.dedup();
    let through = if others.is_empty() { String::new() } else { format!(", through {}", series(&others, "and")) };
    let message = format!("`{first}` depends on itself{through}, so nothing can be deployed. Break the cycle.");
    report.findings.push(report.rule.finding(Some(origin), message));
}

fn roles(survey: &Survey, report: &mut Report) {
    for usage in survey.distinct_uses().filter(|usage| usage.is_at_creation) {
        // A system identity's role cannot come first, which has a rule of its own.
        let [signer] = usage.signers[..] else { continue };
        if signer == usage.workload
            || !survey.resources[signer].is_created() && !survey.resources[usage.service].is_created()
        {
            continue;
        }
        let grants = survey.grants.perhaps_of(signer).filter(|it| survey.verdict(it, usage) != Verdict::Useless);
        let grants: Vec<Id> = grants.map(|grant| grant.resource).collect();
        let certain = survey.grants.of(signer).iter().find(|it| survey.verdict(it, usage) == Verdict::Enough);
        if let Some(grant) = certain.filter(|_| !grants.iter().any(|it| survey.may_wait_for(usage.workload, *it))) {
            let message = format!(
                "{}, but does not wait for the role that allows it, so a first deployment can fail. {}",
                survey.describe(usage),
                how_to_wait(survey, usage.workload, grant.resource)
            );
            let finding = report.add_at(survey.body(usage.workload), message);
            offer_to_wait(survey, finding, usage.workload, &[grant.resource]);
        }
    }
}

fn secrets_and_endpoints(survey: &Survey, report: &mut Report) {
    for &workload in &survey.workloads {
        let secrets = survey.uses_of(workload).iter().filter_map(|usage| survey.secret_of(usage));
        must_wait(survey, workload, secrets, "the vault secret", report);
    }
    for usage in survey.distinct_uses().filter(|it| it.is_at_creation && survey.closure_of(it.service).is_some()) {
        if let [endpoint] = survey.endpoints_of(usage.service)[..] {
            match survey.children(endpoint, types::ENDPOINT_ZONES).first() {
                Some(&zones) => must_wait(survey, usage.workload, [zones], "the endpoint's DNS zone group", report),
                None => must_wait(survey, usage.workload, [endpoint], "the private endpoint", report),
            }
        }
    }
}

fn shares(survey: &Survey, report: &mut Report) {
    for &workload in &survey.workloads {
        for volume in survey.template(workload).get("volumes").items() {
            if let Some(share) = survey.share_of(workload, volume) {
                must_wait(survey, workload, [share], "the environment's file share", report);
            }
        }
    }
}

/// Each resource that gives an app a host name, with that name.
fn host_names<'w>(survey: &Survey<'w>) -> Vec<(Id, WiredValue<'w>)> {
    let mut names: Vec<_> = survey.created(types::DOMAIN).into_iter().map(|id| (id, survey.wiring.name(id))).collect();
    for &app in &survey.workloads {
        let domains = survey.configuration(app).get("ingress.customDomains").items();
        names.extend(domains.iter().map(|domain| (app, domain.get("name"))));
    }
    names.retain(|(_, name)| !name.is_absent());
    names
}

/// The record of a type that the files create for a host name.
fn record_for(survey: &Survey, type_name: &str, host: &str) -> Option<Id> {
    survey.created(type_name).into_iter().find(|record| {
        let zone = survey.owner(*record).map_or(survey.holder(*record), |zone| survey.name(zone));
        host.eq_ignore_ascii_case(&format!("{}.{}", survey.own_name(*record), zone.outline()))
    })
}

fn records(survey: &Survey, report: &mut Report) {
    for (carrier, host) in host_names(survey) {
        if let Some(record) = record_for(survey, types::TXT_RECORD, &format!("asuid.{}", host.outline())) {
            must_wait(survey, carrier, [record], "the DNS record", report);
        }
    }
    for certificate in survey.created(types::CERTIFICATE) {
        let host = survey.body(certificate).get("properties.subjectName");
        if let Some(record) = record_for(survey, types::CNAME_RECORD, host.outline()) {
            must_wait(survey, certificate, [record], "the DNS record", report);
        }
    }
}

fn certificates(survey: &Survey, report: &mut Report) {
    let names = host_names(survey);
    for certificate in survey.created(types::CERTIFICATE) {
        let host = survey.body(certificate).get("properties.subjectName");
        let carriers: Vec<Id> = names.iter().filter(|(_, it)| it.is(host.outline())).map(|(id, _)| *id).collect();
        let is_ordered = |carrier: &Id| survey.may_wait_for(certificate, *carrier);
        let Some(&carrier) = carriers.first().filter(|_| !carriers.iter().any(is_ordered)) else { continue };
        if survey.follows_unread(certificate) {
            continue;
        }
        let advice = if survey.may_wait_for(carrier, certificate) {
            "Give the domain the binding type `Auto` and no certificate id, and let the certificate depend on the app."
                .to_owned()
        } else {
            how_to_wait(survey, certificate, carrier)
        };
        let message = format!(
            "The certificate for `{}` is requested before an app has that host name, so a first deployment fails. \
             {advice}",
            host.shown()
        );
        offer_to_wait(survey, report.add_at(survey.body(certificate), message), certificate, &[carrier]);
    }
}

fn must_wait(survey: &Survey, later: Id, needed: impl IntoIterator<Item = Id>, noun: &str, report: &mut Report) {
    let is_racing = |earlier: &Id| survey.resources[*earlier].is_created() && !survey.may_wait_for(later, *earlier);
    let racing: Vec<Id> = needed.into_iter().filter(is_racing).collect();
    let Some(&first) = racing.first() else { return };
    let (pronoun, rest) = if racing.len() == 1 { ("it", "") } else { ("them", " Do the same for the rest.") };
    let message = format!(
        "{} needs {}, but does not wait for {pronoun}, so a first deployment can fail. {}{rest}",
        survey.title(later),
        some_of(noun, racing.iter().map(|earlier| survey.title(*earlier)).collect()),
        how_to_wait(survey, later, first)
    );
    offer_to_wait(survey, report.add_at(survey.body(later), message), later, &racing);
}

/// Points at what may come too late, and offers the dependencies that put it first.
fn offer_to_wait(survey: &Survey, finding: &mut Finding, later: Id, awaited: &[Id]) {
    let own = &survey.resources[later];
    let mut dependencies: Vec<Dependency> = Vec::new();
    let mut is_safe = true;
    for &earlier in awaited {
        finding.relate(survey.body(earlier).origin, "This may be created after it is needed.");
        let other = &survey.resources[earlier];
        let places = own.declarations.iter().zip(&other.declarations).enumerate();
        let Some((depth, (Some(from), Some(to)))) = places.into_iter().find(|(_, (from, to))| from != to) else {
            continue;
        };
        let symbol = Some(other.address[depth].to_string()).filter(|symbol| !symbol.is_empty());
        let dependency = Dependency { later: from.clone(), earlier: to.clone(), symbol };
        if !survey.may_wait_for(earlier, later) && !dependencies.contains(&dependency) {
            // Terraform puts off the look-ups of a module that waits, which can replace what reads them.
            is_safe &= !own.is_terraform || depth + 1 == own.address.len();
            dependencies.push(dependency);
        }
    }
    if !dependencies.is_empty() {
        let keyword = if own.is_terraform { "depends_on" } else { "dependsOn" };
        finding.order_fix(format!("Add it to `{keyword}`"), is_safe, dependencies);
    }
}

/// Names the two where their modules part, since a dependency cannot reach into a module.
fn how_to_wait(survey: &Survey, later: Id, earlier: Id) -> String {
    if survey.may_wait_for(earlier, later) {
        return "A reference makes these two wait in the opposite order. Remove that reference.".to_owned();
    }
    let (later, earlier) = (&survey.resources[later], &survey.resources[earlier]);
    let keyword = if later.is_terraform { "depends_on" } else { "dependsOn" };
    match later.address.iter().zip(&earlier.address).find(|(own, other)| own != other) {
        Some((own, other)) if !other.is_empty() => format!("Add `{other}` to the `{keyword}` of `{own}`."),
        _ => format!("Add it to `{keyword}`."),
    }
}
