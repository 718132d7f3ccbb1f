//! What a network of one's own and private endpoints add.

use std::collections::BTreeSet;

use super::{Bill, Monthly, is_off, prices};
use crate::resources::Owner;
use crate::schema::{At, Project};
use crate::words::count;

pub fn add(project: &At<Project>, bill: &mut Bill) {
    let (environment, network) = (project.environment(), project.network());
    let mut zones = BTreeSet::new();
    for switch in project.private_switches().iter().filter(|switch| !switch.is_off()) {
        let Some(owner) = switch.path.parent().and_then(Owner::at) else { continue };
        let place = project.place_of(owner);
        let links = (project.kind_of(owner).declaration().private_links)(&place);
        if is_off(&place) || links.is_empty() {
            continue;
        }
        let monthly = Monthly::always(links.len() as f64 * prices::of("private-endpoint"));
        bill.add(&place, count(links.len(), "private endpoint"), monthly, &[switch]);
        let is_created =
            |zone: &&str| network.private_dns_group_id().is_absent() && !network.private_dns_zones().contains(zone);
        zones.extend(links.iter().map(|link| link.zone).filter(is_created));
    }
    let zones = zones.len() + usize::from(environment.dns_zone().is_on() && environment.internal().is_on());
    if zones > 0 {
        bill.add(
            &network,
            count(zones, "private DNS zone"),
            Monthly::always(zones as f64 * prices::of("dns-zone")),
            &[],
        );
    }
    if environment.base().is_existing() {
        return;
    }
    if environment.has_subnet() == Some(true) {
        let (addresses, words) =
            if environment.internal().is_on() { (1.0, "a public address") } else { (2.0, "two public addresses") };
        let monthly = Monthly::always(prices::of("load-balancer") + addresses * prices::of("public-address"));
        let description = format!("A load balancer and {words}, in a network of its own");
        bill.add(&environment, description, monthly, &[&environment.internal()]);
        bill.depends_on_use(&network, "the data that passes its load balancer and endpoints");
    }
    // Nothing else can reach it then, so someone will add one.
    let access = environment.public_network_access();
    if access.is("Disabled") && !environment.internal().is_on() {
        let fee = Monthly::always(prices::of("management"));
        bill.add(&environment, "Management fee for a private endpoint of the environment".to_owned(), fee, &[&access]);
        let endpoint = Monthly::always(prices::of("private-endpoint"));
        bill.add(&environment, "That private endpoint, which you add".to_owned(), endpoint, &[&access]);
    }
}
