//! Private endpoints and firewalls, and who can still reach what is behind them.

use super::network::overlap;
use crate::resources::firewall::{allowed_ips, parse_range};
use crate::resources::{Owner, ResourceKind};
use crate::rules::*;
use crate::schema::{Flag, List};
use crate::words::one_of;

const PRIVATE_LINK: &str = "https://learn.microsoft.com/azure/private-link/private-endpoint-dns";
const MAX_ENDPOINT_NAME: usize = 80;

pub const RULES: &[Rule] = &[
    Rule {
        name: "private-needs-subnet",
        level: Level::TypeError,
        why: "A private endpoint needs a subnet beside the environment's. Stowplan adds one only to a network that it \
              creates.",
        source: NETWORKING,
        check: Check::Project(|project, report| {
            let subnet = project.network().endpoint_subnet_id();
            if let Some(switch) =
                project.private_switches().first().filter(|_| !creates_network(project) && subnet.is_absent())
            {
                let message = "This project creates no network, so name the subnet for its private endpoints in \
                               `network.endpointSubnetId`.";
                report.add(switch, message);
            }
        }),
    },
    Rule {
        name: "private-network-settings",
        level: Level::Error,
        why: "The subnet for endpoints lies inside its network and apart from the environment's, which is delegated. \
              Existing subnets and zones are named by their full ids.",
        source: NETWORKING,
        check: Check::Project(|project, report| {
            if project.has_private_endpoints() {
                // The subnet is created even while no endpoint is.
                check_subnet(project, report);
                let before = report.findings.len();
                check_zones(project, report);
                check_endpoint_names(project, report);
                let is_doubtful = !project.private_switches().iter().any(|switch| switch.is_on());
                for finding in &mut report.findings[before..] {
                    finding.only_warn_if(is_doubtful);
                }
            }
        }),
    },
    Rule {
        name: "private-registry-tier",
        level: Level::Error,
        why: "Only a Premium registry has private endpoints and a firewall.",
        source: "https://learn.microsoft.com/azure/container-registry/container-registry-private-link",
        check: Check::Project(|project, report| {
            let registry = project.registry();
            let is_guarded =
                registry.private().is_on() || registry.private().is_set() && !allowed_ips(&registry).is_empty();
            if is_guarded && !registry.base().is_existing() && registry.sku().is_not("Premium") {
                let message = "Only a Premium registry can be private, or have `allowedIps`.";
                report.add(&registry.sku(), message).fix("Use Premium", [registry.sku().set("Premium")]);
            }
        }),
    },
    Rule {
        name: "allowed-ips",
        level: Level::Error,
        why: "A firewall takes public IPv4 addresses and ranges. On a resource that is open to all, a list of them \
              does nothing, which is a warning.",
        source: NETWORKING,
        check: Check::Field(|place, report| {
            if place.field.key != "allowedIps" {
                return;
            }
            if let Some(text) =
                place.raw().filter(|text| place.kind.is_scalar() && !crate::reference::has_reference(text))
            {
                check_address(place, text, report);
            } else if let Some(owner) = place.path.parent().and_then(Owner::at).filter(|_| !place.kind.is_scalar()) {
                let resource = place.project().place_of(owner);
                // A database server is closed until it has a rule.
                let is_server = resource.field_at("username").is_some();
                let private = resource.field_at("private").map(|private| private.cast::<Flag>());
                let is_open = private.is_some_and(|private| private.is_off() && private.sole_input().is_none());
                for (later, _) in repeats(&place.cast::<List<Text>>().items(), |address| address.raw()) {
                    report.add(later, "This address is listed twice.").safe_fix("Remove it", [later.remove()]);
                }
                if is_open && !is_server && !resource.is_existing() {
                    let message = "This is open to every address, so the list has no effect until `private` is on.";
                    report.add(place, message).only_warn().fix("Remove it", [place.remove()]);
                }
            }
        }),
    },
    Rule {
        name: "private-closed-to-deployer",
        level: Level::Error,
        why: "azurerm writes a vault's secrets, and azd and pipelines push images, through the resource's own \
              address. Nothing can be inside a network before the first deployment has created it. Where the network \
              exists, or the push is your own, it is a warning.",
        source: NETWORKING,
        check: Check::Project(|project, report| {
            let is_new = creates_network(project) && project.network().endpoint_subnet_id().is_absent();
            let (vault, registry) = (project.key_vault(), project.registry());
            let is_closed = |resource: &Place, switch: At<Flag>| {
                let admits_none =
                    resource.field_at("allowedIps").is_some_and(|list| list.cast::<List<Text>>().is_empty());
                switch.is_on() && admits_none && !resource.cast::<crate::schema::Neighbour>().is_existing()
            };
            if report.is_azurerm && is_closed(&vault, vault.private()) && !vault.secrets().keys().is_empty() {
                let message = "azurerm cannot store these secrets from outside the network. List your agent in \
                               `allowedIps`, or use the target azapi or bicep, which go through Azure Resource \
                               Manager.";
                report.add(&vault.secrets(), message).only_warn_if(!is_new);
            }
            let built: Vec<_> =
                project.workloads().iter().map(|it| it.source()).filter(|source| source.is_set()).collect();
            let is_built_by_azd = report.target.is_some_and(Target::is_azd) && !built.is_empty();
            let is_built_by_pipeline =
                !built.is_empty() && crate::rules::deployment::pipeline::has_pipeline(project, report);
            let is_guarded = registry.private().is_on() && !registry.base().is_existing();
            if is_guarded && is_built_by_pipeline && project.pipeline().is_hosted() {
                let message = "GitHub's own runners cannot push to this registry, and their addresses change. Name a \
                               runner in its network under `pipeline.runner`.";
                report.add(&registry.private(), message);
            } else if is_closed(&registry, registry.private()) && (is_new || !is_built_by_pipeline) {
                let message = "Nothing outside the network can push an image to this registry. List your build agent \
                               in `allowedIps`, or run it in the network.";
                report.add(&registry.private(), message).only_warn_if(!(is_new && is_built_by_azd));
            } else if registry.private().is_on() && is_built_by_azd {
                for remote in built.iter().map(|source| source.remote_build()).filter(|remote| remote.is_on()) {
                    let message = "A build in the registry runs outside its firewall, and cannot push the image.";
                    report.add(&remote, message).fix("Build on the agent", [remote.set(false)]);
                }
            }
        }),
    },
    Rule {
        name: "private-unreachable",
        level: Level::Warning,
        why: "A workload reaches a private endpoint only if its network has a route there, and asks the DNS zone that \
              names it. What Stowplan merely cannot see is a note.",
        source: PRIVATE_LINK,
        check: Check::Project(|project, report| {
            if project.private_switches().iter().any(|switch| !switch.is_off()) {
                check_reach(project, report);
            }
        }),
    },
    Rule {
        name: "private-scaler",
        level: Level::Note,
        why: "No source confirms that every scaler goes through the environment's network.",
        source: NETWORKING,
        check: Check::Workload(|workload, report| {
            let is_closed = |owner: Owner| {
                let service = workload.project().services().get(owner.key().unwrap_or_default());
                service.private().is_on() && !service.is_existing()
            };
            for need in workload
                .service_needs()
                .iter()
                .filter(|need| need.agent == crate::needs::Agent::Scaler && is_closed(need.resource))
            {
                let message =
                    "This scaler must reach a private service. Check after the first deployment that it scales.";
                report.add(workload, message).path = need.because.clone();
            }
        }),
    },
];

fn creates_network(project: &At<Project>) -> bool {
    project.holds(Owner::Single(ResourceKind::Network))
}

fn check_address(place: &Place, text: &str, report: &mut Report) {
    const PRIVATE_RANGES: [&str; 3] = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];
    let is_inside =
        |range, outer: &&str| parse_range(outer).is_some_and(|outer| overlap(outer, range) && outer.1 <= range.1);
    match parse_range(text) {
        None => report.add(place, format!("`{text}` is no IPv4 address, or range such as `203.0.113.0/24`.")),
        Some(range) if PRIVATE_RANGES.iter().any(|outer| is_inside(range, outer)) => {
            report.add(place, format!("`{text}` is a private address, and a firewall sees only public ones."))
        }
        Some((_, length)) if length < 8 => {
            let message = format!("`{text}` admits much or all of the internet, whether or not `private` is on.");
            report.add(place, message).only_warn()
        }
        Some(_) => return,
    };
}

fn check_subnet(project: &At<Project>, report: &mut Report) {
    let network = project.network();
    let (id, place) = (network.endpoint_subnet_id(), network.endpoint_subnet_prefix());
    if id.get().is_some_and(|id| !id.to_lowercase().contains("/subnets/")) {
        let message = "This id must be a subnet's, and end in `/virtualNetworks/NETWORK/subnets/NAME`.";
        report.add(&id, message).only_warn_if(id.has_empty_input());
    } else if id.comparable().is_some() && id.comparable() == network.subnet_id().comparable() {
        report.add(&id, "The environment takes all of its subnet, so private endpoints need another.");
    }
    let Some(text) = place.get().filter(|_| creates_network(project) && id.is_absent()) else { return };
    let range_of = |field: At<Text>| parse_range(&field.get()?);
    let problem = match parse_range(&text).filter(|(_, length)| *length <= 29) {
        None => "is not a CIDR range of at least /29",
        Some(range) if range_of(network.subnet_prefix()).is_some_and(|own| overlap(own, range)) => {
            "overlaps the environment's subnet"
        }
        Some(range)
            if range_of(network.address_prefix()).is_some_and(|all| !overlap(all, range) || all.1 > range.1) =>
        {
            "is not inside the network's `addressPrefix`"
        }
        Some(_) => return,
    };
    report.add(&place, format!("The range for private endpoints, `{text}`, {problem}. Set `endpointSubnetPrefix`."));
}

/// Each zone that an endpoint needs in any stage.
fn needed_zones(project: &At<Project>) -> Vec<&'static str> {
    let mut zones = Vec::new();
    for switch in project.private_switches() {
        let Some(owner) = switch.path.parent().and_then(Owner::at) else { continue };
        for link in (project.kind_of(owner).declaration().private_links)(&project.place_of(owner)) {
            if !zones.contains(&link.zone) {
                zones.push(link.zone);
            }
        }
    }
    zones
}

pub fn created_zones(project: &At<Project>) -> Vec<&'static str> {
    let (network, mut zones) = (project.network(), needed_zones(project));
    zones.retain(|zone| !network.private_dns_group_id().is_set() && !network.private_dns_zones().contains(zone));
    zones
}

fn check_zones(project: &At<Project>, report: &mut Report) {
    let (network, needed) = (project.network(), needed_zones(project));
    let group = network.private_dns_group_id();
    if group.get().is_some_and(|id| id.split('/').count() != 5 || !id.to_lowercase().contains("/resourcegroups/")) {
        report
            .add(&group, "This id must be like `/subscriptions/…/resourceGroups/NAME`.")
            .only_warn_if(group.has_empty_input());
    }
    for zone in network.private_dns_zones().values() {
        let end = format!("/privatednszones/{}", zone.key().to_lowercase());
        if !needed.contains(&zone.key()) {
            report.add(&zone, format!("No endpoint uses this zone. They use {}.", one_of(&needed))).only_warn();
        } else if zone.is_absent() || zone.get().is_some_and(|id| !id.to_lowercase().ends_with(&end)) {
            let message = format!("This must be the zone's full id, which ends in `/privateDnsZones/{}`.", zone.key());
            report.add(&zone, message).only_warn_if(zone.has_empty_input());
        }
    }
}

fn check_endpoint_names(project: &At<Project>, report: &mut Report) {
    for switch in project.private_switches() {
        let Some(owner) = switch.path.parent().and_then(Owner::at) else { continue };
        let resource = project.place_of(owner);
        let links = (project.kind_of(owner).declaration().private_links)(&resource);
        let room = links.iter().map(|link| MAX_ENDPOINT_NAME - "pe--".len() - link.group.len()).min();
        if let Some(room) = room.filter(|room| resource.name().get().is_some_and(|name| name.len() > *room)) {
            let message =
                format!("Its private endpoint is named after it, so this name can have at most {room} characters.");
            report.add(&resource.name(), message);
        }
    }
}

fn check_reach(project: &At<Project>, report: &mut Report) {
    let network = project.network();
    let (subnet, group, zones) =
        (network.endpoint_subnet_id(), network.private_dns_group_id(), network.private_dns_zones());
    let network_of = |id: At<Text>| Some(id.get()?.to_lowercase().split_once("/subnets/")?.0.to_owned());
    let is_elsewhere =
        network_of(network.subnet_id()).zip(network_of(subnet.clone())).is_some_and(|(own, its)| own != its);
    let created = created_zones(project);
    if creates_network(project) && subnet.is_set() {
        report
            .add(&subnet, "Workloads run in a new network, which has no route to this subnet until you peer the two.");
    } else if creates_network(project) && created.len() < needed_zones(project).len() {
        let place: &Place = if group.is_set() { &group } else { &zones };
        report.add(
            place,
            "Workloads run in a new network, which cannot resolve names in these zones until you link it to them.",
        );
    } else if let Some(zone) = created.first().filter(|_| !creates_network(project) && subnet.is_set()) {
        let message = format!(
            "Stowplan links a new zone `{zone}` to your network. If that has one already, or its own DNS servers, \
             name the existing zones."
        );
        report.add(&subnet, message).severity = Severity::Note;
    } else if is_elsewhere || project.environment().base().is_existing() && subnet.is_set() {
        report.add(&subnet, "Check that the environment's network has a route to this subnet.").severity =
            Severity::Note;
    }
}
