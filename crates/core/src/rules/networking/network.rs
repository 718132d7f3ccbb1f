//! Subnets, and what depends on having one.

use crate::azure::sizes::{Hardware, hardware};
use crate::document::Node;
use crate::resources::firewall::parse_range;
use crate::rules::*;

const NETWORKS: &str = docs!("custom-virtual-networks");

pub const RULES: &[Rule] = &[
    Rule {
        name: "environment-needs-subnet",
        level: Level::Error,
        why: "An internal or zone-redundant environment must be created in a subnet of your own, and so must \
              one with a private DNS zone.",
        source: NETWORKS,
        check: Check::Project(|project, report| {
            let environment = project.environment();
            let settings = [environment.internal(), environment.zone_redundant(), environment.dns_zone()];
            if let Some(setting) = settings.iter().find(|it| it.is_on() && environment.has_subnet() == Some(false)) {
                let message =
                    format!("`{}` needs a subnet of your own, and this environment has none.", setting.field.key);
                report.add(setting, message).fix("Add a network", [project.network().replace(Node::empty_map())]);
            }
        }),
    },
    Rule {
        name: "internal-with-public-access",
        level: Level::StricterInAzurerm,
        why: "An internal environment has no public address to open.",
        source: AZURERM,
        check: Check::Project(|project, report| {
            let access = project.environment().public_network_access();
            if project.environment().internal().is_on()
                && access.is("Enabled")
                && !project.environment().base().is_existing()
            {
                report
                    .add(&access, "An internal environment cannot have public network access.")
                    .fix("Disable it", [access.set("Disabled")]);
            }
        }),
    },
    Rule {
        name: "internal-environment-unreachable",
        level: Level::Note,
        why: "In an internal environment, `external` opens an app to your network, not to the internet. Without it, \
              only the environment's own apps reach the app, and other callers get 404.",
        source: report!("1714"),
        check: Check::Project(|project, report| {
            let ingresses: Vec<_> =
                project.apps().values().iter().map(|app| app.ingress()).filter(|it| !it.is_absent()).collect();
            if let Some(first) = ingresses.first()
                && project.environment().internal().is_on()
                && ingresses.iter().all(|ingress| ingress.external().is_off())
            {
                let message = "No app has `external` ingress, so callers outside the environment get 404, even from \
                               your own network. The environment keeps an external app private.";
                report.add(&first.external(), message).fix("Open it to the network", [first.external().set(true)]);
            }
        }),
    },
    Rule {
        name: "zone-redundancy-single-replica",
        level: Level::Note,
        why: "Zone redundancy spreads replicas over zones, which helps only an app that keeps at least two.",
        source: "https://learn.microsoft.com/azure/reliability/reliability-azure-container-apps",
        check: Check::App(|app, report| {
            let minimum = app.template().scale().min_replicas();
            if app.project().environment().zone_redundant().is_on() && minimum.get().is_some_and(|count| count < 2) {
                report.add(&minimum, "With fewer than two replicas, this app gains nothing from zone redundancy.");
            }
        }),
    },
    Rule {
        name: "subnet-range",
        level: Level::Error,
        why: "The subnet lies inside its network, is at least /27 (or /23 in a Consumption-only environment), and \
              avoids the ranges that Azure keeps.",
        source: NETWORKS,
        check: Check::Project(|project, report| {
            let (network, is_old_type) = (project.network(), project.environment().consumption_only().is_on());
            let place = network.subnet_prefix();
            let Some(text) = place.get().filter(|_| creates_subnet(project)) else { return };
            let whole = network.address_prefix().get().and_then(|it| parse_range(&it));
            if let Some((message, is_doubtful)) = range_problem(&text, is_old_type) {
                report.add(&place, message).only_warn_if(is_doubtful);
            } else if whole.zip(parse_range(&text)).is_some_and(|(whole, own)| !overlap(whole, own) || whole.1 > own.1)
            {
                report.add(
                    &place,
                    format!("The subnet `{text}` is not inside the network's `addressPrefix`, so Azure refuses it."),
                );
            }
        }),
    },
    Rule {
        name: "other-subnet-invalid",
        level: Level::Error,
        why: "Each further subnet has a name and a range of its own, inside a network that the project creates.",
        source: NETWORKS,
        check: Check::Project(check_other_subnets),
    },
    Rule {
        name: "subnet-capacity",
        level: Level::Warning,
        why: "Replicas and nodes take addresses, twice over during a rollout. A subnet cannot grow, so scaling stops \
              when it is full.",
        source: NETWORKS,
        check: Check::Project(|project, report| {
            const NODES: [(u32, i64); 5] = [(27, 9), (26, 25), (25, 57), (24, 121), (23, 249)];
            let place = project.network().subnet_prefix();
            let length = place
                .get()
                .filter(|_| creates_subnet(project))
                .and_then(|text| parse_range(&text))
                .map(|(_, length)| length);
            let Some((length, nodes)) = NODES.into_iter().find(|(it, _)| Some(*it) == length) else { return };
            let is_on_consumption = |app: &&At<App>| {
                matches!(hardware(&app.base()), Some(Hardware::Consumption { is_whole_environment: false, .. }))
            };
            let replicas: i64 = project
                .deployed_apps()
                .iter()
                .filter(is_on_consumption)
                .filter_map(|it| it.template().scale().max_replicas().get())
                .sum();
            let dedicated: i64 = project
                .environment()
                .workload_profiles()
                .items()
                .iter()
                .filter_map(|it| it.maximum_count().get())
                .sum();
            if dedicated * 10 + replicas > nodes * 10 {
                report.add(
                    &place,
                    format!(
                        "A /{length} subnet holds {nodes} nodes or {} Consumption replicas, and this project can \
                         reach {dedicated} nodes and {replicas} replicas. Choose a larger one.",
                        nodes * 10
                    ),
                );
            }
        }),
    },
];

/// What is wrong with the range of an environment's subnet, and whether Azure may take it all the same.
pub fn range_problem(text: &str, is_old_type: bool) -> Option<(String, bool)> {
    const RESERVED: [&str; 4] = ["169.254.0.0/16", "172.30.0.0/16", "172.31.0.0/16", "192.0.2.0/24"];
    const RESERVED_WITH_PROFILES: [&str; 4] =
        ["100.100.0.0/17", "100.100.128.0/19", "100.100.160.0/19", "100.100.192.0/19"];
    let Some(subnet @ (start, length)) = parse_range(text).filter(|_| text.contains('/')) else {
        return Some((format!("`{text}` is not a CIDR range such as `10.0.0.0/23`."), false));
    };
    let least = if is_old_type { 23 } else { 27 };
    let mut reserved = RESERVED.iter().chain(RESERVED_WITH_PROFILES.iter().filter(|_| !is_old_type));
    if length > least {
        // An environment that names no profile may get them all the same.
        Some((format!("The subnet `{text}` is too small. This environment needs at least /{least}."), length <= 27))
    } else if let Some(range) = reserved.find(|it| parse_range(it).is_some_and(|it| overlap(it, subnet))) {
        Some((format!("The subnet `{text}` overlaps {range}, which Azure keeps for itself. Choose another."), false))
    } else if u64::from(start) % (1 << (32 - length)) != 0 {
        let problem = format!("does not start at the first address of a /{length}, which Azure may refuse");
        Some((format!("The subnet `{text}` {problem}."), true))
    } else {
        None
    }
}

fn check_other_subnets(project: &At<Project>, report: &mut Report) {
    let network = project.network();
    let whole = network.address_prefix().get().and_then(|it| parse_range(&it));
    let mut earlier = vec![(network.subnet_name().get(), network.subnet_prefix())];
    if project.has_private_endpoints() && network.endpoint_subnet_id().is_absent() {
        earlier.push((network.endpoint_subnet_name().get(), network.endpoint_subnet_prefix()));
    }
    let others = network.other_subnets().values();
    for subnet in &others {
        let (name, place) = (subnet.key(), subnet.address_prefix());
        let range_of = |place: &At<Text>| place.get().filter(|it| it.contains('/')).and_then(|it| parse_range(&it));
        let own = range_of(&place);
        let is_in_the_way = |other: &At<Text>| own.zip(range_of(other)).is_some_and(|(a, b)| overlap(a, b));
        if network.subnet_id().is_set() {
            report.add(subnet, format!("With `subnetId`, the project creates no network that could hold `{name}`."));
        } else if earlier.iter().any(|(other, _)| other.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name))) {
            report.add(subnet, format!("The network has a subnet `{name}` already."));
        } else if own.is_none() && place.get().is_some() {
            report.add(&place, "This is not a CIDR range such as `10.0.4.0/24`.");
        } else if whole.zip(own).is_some_and(|(whole, own)| !overlap(whole, own) || whole.1 > own.1) {
            report.add(&place, format!("The subnet `{name}` is not inside the network's `addressPrefix`."));
        } else if earlier.iter().any(|(_, other)| is_in_the_way(other)) {
            report.add(&place, format!("The subnet `{name}` overlaps another subnet of the network."));
        }
        earlier.push((Some(name.into()), place));
    }
}

fn creates_subnet(project: &At<Project>) -> bool {
    project.environment().has_subnet() == Some(true) && project.network().subnet_id().is_absent()
}

pub fn overlap((a, a_length): (u32, u32), (b, b_length): (u32, u32)) -> bool {
    let shift = 32 - a_length.min(b_length);
    u64::from(a) >> shift == u64::from(b) >> shift
}
