//! The environment's subnet, and the private DNS that a closed network needs.

use super::*;
use crate::document::{Edit, Node};
use crate::rules::networking::network::range_problem;
use crate::wiring::{AttributeRead, WiredResource};

const PRIVATE_DNS: &str = "https://learn.microsoft.com/azure/private-link/private-endpoint-dns";

pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "subnet-delegation",
        level: Level::Error,
        why: "The subnet of an environment with workload profiles must be delegated to Microsoft.App/environments.",
        source: docs!("custom-virtual-networks"),
        check: Check::Elsewhere,
    },
    Rule {
        name: "private-dns-missing",
        level: Level::Warning,
        why: "A workload finds a private endpoint by the service's usual host name. That needs a record in a private \
              DNS zone of the right name, and a link from that zone to the network.",
        source: PRIVATE_DNS,
        check: Check::Elsewhere,
    },
    Rule {
        name: "internal-environment-without-dns",
        level: Level::Warning,
        why: "Callers in the network find the apps of an internal environment only through a private DNS zone that \
              is named after its default domain and points at its static address.",
        source: docs!("private-endpoints-with-dns"),
        check: Check::Wiring(internal_dns),
    },
];

pub(super) const OF_SOURCES: &[(&str, WiringCheck)] = &[
    ("subnet-delegation", delegations),
    ("subnet-range", ranges),
    ("private-dns-missing", |survey, report| super::reach::once_for_each_service(survey, report, endpoint_dns)),
];

/// The network of a subnet's id.
fn network_at(survey: &Survey, subnet_id: WiredValue) -> Option<Id> {
    survey.at(subnet_id).filter(|network| survey.resources[*network].is(types::NETWORK))
}

/// The subnet that an id names, if the files create it on its own or inside its network.
fn subnet_at<'w>(survey: &Survey<'w>, id: WiredValue) -> Option<WiredValue<'w>> {
    let named = survey.exactly_at(id)?;
    let is_subnet = survey.resources[named].is(types::SUBNET);
    let network = network_at(survey, id);
    if network.is_some_and(|network| survey.is_given_away(network)) {
        return None;
    }
    if is_subnet && survey.resources[named].is_created() {
        return Some(survey.wiring.body(named));
    }
    let network = network.filter(|network| survey.resources[*network].is_fully_known())?;
    let inline = survey.wiring.body(network).get("properties.subnets");
    let name = match id.attribute().and_then(|it| it.attribute.strip_prefix("properties.subnets[")) {
        Some(position) => {
            let position: usize = position.strip_suffix("].id")?.parse().ok()?;
            inline.items().get(position).filter(|_| inline.is_complete())?.get("name").outline()
        }
        None if is_subnet => survey.own_name(named),
        None => id.outline().rsplit('/').next()?,
    };
    let separate = survey.children(network, types::SUBNET).into_iter().find(|it| survey.own_name(*it) == name);
    separate.map(|it| survey.wiring.body(it)).or_else(|| inline.items().into_iter().find(|it| it.get("name").is(name)))
}

/// Each environment's subnet, and whether the environment lists workload profiles.
fn subnets<'w>(survey: &Survey<'w>) -> Vec<(WiredValue<'w>, bool)> {
    let of = |environment: Id| {
        let settings = survey.body(environment).get("properties");
        let has_profiles = !settings.get("workloadProfiles").items().is_empty()
            || settings.get("environmentMode").is("WorkloadProfiles");
        Some((subnet_at(survey, survey.subnet_id_of(environment)?)?, has_profiles))
    };
    survey.created(types::ENVIRONMENT).into_iter().filter_map(of).collect()
}

fn delegations(survey: &Survey, report: &mut Report) {
    const SERVICE: &str = "Microsoft.App/environments";
    for (subnet, _) in subnets(survey).into_iter().filter(|(_, has_profiles)| *has_profiles) {
        let delegations = subnet.get("properties.delegations");
        let is_other = |it: &WiredValue| {
            it.get("properties.serviceName").text().is_some_and(|it| !it.eq_ignore_ascii_case(SERVICE))
        };
        if delegations.is_complete() && delegations.items().iter().all(is_other) {
            let message = format!(
                "This subnet is not delegated to `{SERVICE}`, which an environment with workload profiles needs."
            );
            report.add_at(subnet, message);
        }
    }
}

fn ranges(survey: &Survey, report: &mut Report) {
    for (subnet, has_profiles) in subnets(survey) {
        let prefixes = subnet.any(&["properties.addressPrefixes", "address_prefixes", "properties.addressPrefix"]);
        let Some(prefix) = prefixes.scalars().into_iter().find(|prefix| !prefix.outline().contains(':')) else {
            continue;
        };
        // A delegated subnet shows that profiles are expected, listed or not.
        let is_old_type = !has_profiles && subnet.get("properties.delegations").is_absent();
        let text = prefix.text().filter(|text| !text.is_empty());
        if let Some((message, is_doubtful)) = text.and_then(|text| range_problem(text, is_old_type)) {
            report.add_at(prefix, message).only_warn_if(is_doubtful);
        }
    }
}

/// The network of an environment, if the files create it and Azure's own DNS answers in it.
fn network_on_azure_dns(survey: &Survey, environment: Id) -> Option<Id> {
    let network = network_at(survey, survey.subnet_id_of(environment)?)?;
    let servers = survey.body(network).any(&["properties.dhcpOptions.dnsServers", "dns_servers"]);
    let has_own_dns = !servers.is_absent() || !survey.all("azurerm_virtual_network_dns_servers").is_empty();
    (survey.resources[network].is_fully_known() && !has_own_dns && !survey.is_given_away(network)).then_some(network)
}

fn internal_dns(survey: &Survey, report: &mut Report) {
    for environment in survey.created(types::ENVIRONMENT) {
        let internal = survey.body(environment).get("properties.vnetConfiguration.internal");
        if !internal.is_on() || network_on_azure_dns(survey, environment).is_none() {
            continue;
        }
        let is_called = |app: &Id| {
            survey.environment_of(*app) == survey.owner(environment)
                && survey.configuration(*app).get("ingress.external").is_on()
        };
        // A zone of another name may serve a custom suffix, and a private link needs no zone.
        let may_serve = |zone: &Id| !survey.name(*zone).outline().contains("privatelink.");
        let leads_there = |(id, resource): (Id, &WiredResource)| {
            let is_address =
                |read: &&AttributeRead| read.resource == environment && read.attribute.contains("staticip");
            let is_front_door =
                resource.type_name.contains("frontdoor") || resource.type_name.starts_with("Microsoft.Cdn/");
            is_front_door || !resource.is_workload() && survey.body(id).reads().iter().any(is_address)
        };
        let is_served = survey.all(types::PRIVATE_ZONE).iter().any(may_serve)
            || survey.is_given_away(environment)
            || survey.resources.iter().enumerate().any(leads_there);
        if survey.workloads.iter().any(is_called) && !is_served {
            let advice = if report.is_source {
                "Add a zone named after its default domain, with a `*` record for its static address and a \
                 link to the network."
            } else {
                "Set `dnsZone`, unless the network's DNS is looked after elsewhere."
            };
            let problem =
                "The environment is internal, and no private DNS zone lets callers in the network find its apps.";
            let finding = report.add_at(internal, format!("{problem} {advice}"));
            if let Some(field) = internal.field.and_then(Path::parent) {
                finding.fix("Add the zone", [Edit::Set(field.key("dnsZone"), Node::bare(true))]);
            }
        }
    }
}

fn endpoint_dns(survey: &Survey, usage: &WiredUse, report: &mut Report) {
    let network = survey.environment_of(usage.workload).and_then(|it| network_on_azure_dns(survey, it));
    let (Some(network), Some(service)) = (network, survey.service(usage.service)) else { return };
    for &endpoint in survey.endpoints_of(usage.service).iter().filter(|_| survey.closure_of(usage.service).is_some()) {
        if let Some((at, problem)) = dns_problem(survey, endpoint, service.zones, network) {
            report.add_at(at, format!("{}, but will not find its private endpoint: {problem}", survey.describe(usage)));
        }
    }
}

fn dns_problem<'w>(survey: &Survey<'w>, endpoint: Id, names: &[&str], network: Id) -> Option<(WiredValue<'w>, String)> {
    let body = survey.wiring.body(endpoint);
    let groups = survey.children(endpoint, types::ENDPOINT_ZONES).into_iter().map(|group| survey.wiring.body(group));
    let configs = groups.flat_map(|group| group.get("properties.privateDnsZoneConfigs").scalars());
    let given: Vec<WiredValue> = configs.chain(body.get("private_dns_zone_group").scalars()).collect();
    if given.is_empty() {
        let may_be_set_elsewhere = survey.may_have_other_children(endpoint, types::ENDPOINT_ZONES)
            || !survey.all(types::PRIVATE_RECORD).is_empty()
            || body.get("lifecycle.ignore_changes").outline().contains("private_dns_zone_group");
        let zone = names.first().map_or(String::new(), |name| format!(", such as `privatelink.{name}`"));
        return (!may_be_set_elsewhere)
            .then(|| (body, format!("that is in no private DNS zone. Give it a zone group{zone}.")));
    }
    let is_zone = |(_, zone): &(WiredValue, Id)| survey.resources[*zone].is(types::PRIVATE_ZONE);
    let zones: Vec<(WiredValue, Id)> =
        given.iter().filter_map(|id| Some((*id, survey.at(*id)?))).filter(is_zone).collect();
    let may_fit = |zone: Id| {
        let name = survey.name(zone).text().map(str::to_lowercase);
        // Other clouds end these names differently.
        let is_of_other_cloud = |name: &str| name.contains("usgov") || name.ends_with(".cn") || name.ends_with(".us");
        names.is_empty()
            || name.is_none_or(|name| is_of_other_cloud(&name) || names.iter().any(|it| name.ends_with(it)))
    };
    let fitting: Vec<Id> = zones.iter().map(|(_, zone)| *zone).filter(|zone| may_fit(*zone)).collect();
    if let (Some(&(at, zone)), Some(right), []) = (zones.first(), names.first(), &fitting[..]) {
        let problem = format!(
            "that is in the private DNS zone {}, and needs one named `privatelink.{right}`.",
            survey.title(zone)
        );
        return Some((at, problem));
    }
    for zone in fitting.into_iter().filter(|zone| survey.resources[*zone].is_created()) {
        let may_reach = |link: &Id| {
            let id = survey.body(*link).any(&["properties.virtualNetwork.id", "virtual_network_id"]);
            survey.at(id).is_none_or(|linked| !survey.are_distinct(linked, network))
        };
        if !survey.children(zone, types::ZONE_LINK).iter().any(may_reach)
            && !survey.may_have_other_children(zone, types::ZONE_LINK)
        {
            let problem = format!(
                "the private DNS zone {} is not linked to {}. Add the link.",
                survey.title(zone),
                survey.the(network)
            );
            return Some((survey.wiring.body(zone), problem));
        }
    }
    None
}
