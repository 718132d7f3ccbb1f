//! Reads a map's boxes and arrows from the wiring of a user's own files.

use std::collections::HashMap;

use super::{Area, Link, Spot, SystemMap};
use crate::Finding;
use crate::wiring::{Existence, Id, Survey, UsedFor, WiredUse, Wiring, types};
use crate::words::capitalised;

impl SystemMap {
    pub fn of_source(title: &str, wiring: &Wiring, findings: &[Finding]) -> Self {
        let survey = Survey::new(wiring);
        let mut map = Self { title: title.to_owned(), environment: "Environment".to_owned(), ..Self::default() };
        let mut spot_of = HashMap::new();
        let workloads = [survey.all(types::APP), survey.all(types::JOB)].concat();
        let created_services = types::SERVICES.iter().flat_map(|service| survey.all(service.arm_type).iter().copied());
        let services = survey.uses.iter().map(|usage| usage.service).chain(created_services);
        for id in workloads.iter().copied().chain(services) {
            spot_of.entry(survey.owner(id).unwrap_or(id)).or_insert_with(|| {
                map.spots.push(spot(&survey, id));
                map.spots.len() - 1
            });
        }
        let place = |id: Id| spot_of.get(&survey.owner(id)?).copied();
        for finding in findings {
            if let Some(spot) = resource_at(wiring, finding).and_then(place).map(|spot| &mut map.spots[spot]) {
                let (gravest, count) = spot.findings.unwrap_or((finding.severity, 0));
                spot.findings = Some((gravest.max(finding.severity), count + 1));
            }
        }
        let is_internal = map.name_boundaries(&survey, &workloads);
        let callers = map.spots.len();
        for &workload in &workloads {
            let Some(own) = place(workload) else { continue };
            if survey.configuration(workload).get("ingress.external").is_on() {
                map.add_call(callers, own, "reaches");
            }
            let reads = survey.settings(workload).into_iter().flat_map(|value| value.reads());
            for callee in reads.filter(|read| wiring.resources[read.resource].is(types::APP)) {
                place(callee.resource).into_iter().for_each(|callee| map.add_call(own, callee, "calls"));
            }
            for usage in survey.uses_of(workload) {
                let Some(to) = place(usage.service) else { continue };
                let words = format!("{} {}", usage.purpose.verb(), map.spots[to].title);
                let link = Link { from: own, to, words, how: how(&survey, usage) };
                if !map.accesses.contains(&link) {
                    map.accesses.push(link);
                }
            }
        }
        if map.calls.iter().any(|call| call.from == callers) {
            let title = if is_internal { "Your network" } else { "Internet" };
            map.spots.push(Spot::new(Area::Callers, title.to_owned(), Vec::new(), None));
        }
        map
    }

    fn add_call(&mut self, from: usize, to: usize, verb: &str) {
        let link = Link { from, to, words: format!("{verb} {}", self.spots[to].title), how: String::new() };
        if from != to && !self.calls.contains(&link) {
            self.calls.push(link);
        }
    }

    /// Says whether the environment is internal.
    fn name_boundaries(&mut self, survey: &Survey, workloads: &[Id]) -> bool {
        let mut environments: Vec<Id> = workloads.iter().filter_map(|id| survey.environment_of(*id)).collect();
        environments.dedup();
        let [environment] = environments[..] else {
            if environments.len() > 1 {
                self.environment = "Several environments".to_owned();
            }
            return false;
        };
        let network = survey.body(environment).get("properties.vnetConfiguration");
        let is_internal = network.get("internal").is_on();
        let kind = if is_internal { "Internal environment" } else { "Environment" };
        self.environment = format!("{kind} {}", survey.name(environment).text().unwrap_or(""));
        self.network = network.get("infrastructureSubnetId").is_given().then(|| "Your network".to_owned());
        is_internal
    }
}

fn title(survey: &Survey, id: Id) -> String {
    survey.title(id).trim_matches('`').to_owned()
}

fn spot(survey: &Survey, id: Id) -> Spot {
    let (resource, ingress) = (&survey.resources[id], survey.configuration(id).get("ingress"));
    let (area, kind) = match survey.service(id) {
        Some(service) => (Area::Resources, capitalised(service.noun)),
        None if resource.is(types::JOB) => (Area::Environment, "job".to_owned()),
        None if ingress.is_absent() => (Area::Environment, "app without ingress".to_owned()),
        None if ingress.get("external").is_on() => (Area::Environment, "app with external ingress".to_owned()),
        None => (Area::Environment, "app with ingress".to_owned()),
    };
    let mut spot = Spot::new(area, title(survey, id), vec![kind], None);
    spot.is_existing = resource.presence == Existence::Found;
    spot.has_endpoint = area == Area::Resources && !survey.endpoints_of(id).is_empty();
    if resource.is_workload() {
        spot.identities = survey.identities(id).into_iter().flatten().map(|held| title(survey, held)).collect();
        if survey.has_system_identity(id) {
            spot.identities.push("system identity".to_owned());
        }
    }
    spot
}

fn how(survey: &Survey, usage: &WiredUse) -> String {
    let grants = usage.signers.iter().flat_map(|signer| survey.grants.of(*signer));
    let role = grants.filter(|grant| grant.scope == Some(usage.service)).find_map(|grant| grant.role_name());
    role.unwrap_or(if usage.purpose == UsedFor::Key { "key" } else { "" }).to_owned()
}

/// The resource whose declaration is the last to start before a finding.
fn resource_at(wiring: &Wiring, finding: &Finding) -> Option<Id> {
    let start = |id: &Id| {
        let origin = wiring.resources[*id].body.origin.as_ref()?;
        (finding.file.as_deref() == Some(&origin.file) && Some(origin.line) <= finding.line).then_some(origin.line)
    };
    (0..wiring.resources.len()).filter(|id| start(id).is_some()).max_by_key(start)
}
