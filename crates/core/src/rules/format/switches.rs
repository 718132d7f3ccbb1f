//! What cannot be switched off.

use crate::document::Node;
use crate::expand::variables_of;
use crate::reference::Part;
use crate::resources::{Owner, ResourceKind};
use crate::rules::deployment::targets::offer_azapi;
use crate::rules::*;
use crate::schema::{Container, EnvVar, Flag, Grant, ITEM_ENABLED, Kind, Names, Place, parse_flag};

pub const RULES: &[Rule] = &[
    Rule {
        name: "identity-switched-off",
        level: Level::Error,
        why: "An identity with `enabled` is not there in every deployment. So only workloads with the same `enabled` \
              can hold it or refer to it.",
        source: MANUAL,
        check: Check::Field(|place, report| {
            let Some(text) = place.raw().filter(|_| place.kind.is_scalar() && !place.is_added()) else { return };
            let mut keys = Vec::from_iter(Some(text).filter(|_| place.field.refers == Some(Names::Identity)));
            if text.contains("identities.") {
                keys.extend(place.parts().into_iter().filter_map(|part| match part {
                    Part::Attribute(Owner::Keyed(ResourceKind::Identity, key), _) => Some(key),
                    _ => None,
                }));
            }
            for identity in keys.into_iter().map(|key| place.project().identities().get(key)) {
                let Some(switch) = identity.enabled().raw().filter(|text| parse_flag(text) != Some(true)) else {
                    continue;
                };
                let is_alike = place.workload().is_some_and(|workload| workload.enabled().raw() == Some(switch));
                if !is_alike && !place.path.starts_with(&identity.path) {
                    let message =
                        format!("The identity `{}` can be switched off while this is deployed.", identity.key());
                    report.add(place, message).fix("Always deploy the identity", [identity.enabled().remove()]);
                }
            }
        }),
    },
    Rule {
        name: "item-cannot-be-switched",
        level: Level::Error,
        why: "Something else counts on the item in every deployment, or the CloudAstro module has no way to leave it \
              out.",
        source: MANUAL,
        check: Check::Field(|list, report| {
            if !matches!(list.kind, Kind::List(_)) {
                return;
            }
            // The list is read as it is written, because this stage may hide an item.
            let nodes = list.node.map_or(&[][..], |node| node.items());
            for position in (0..nodes.len()).filter(|at| nodes[*at].get(ITEM_ENABLED.key).is_some()) {
                let Some(item) = list.project().descend(&list.path.index(position)) else { continue };
                let Some(switch) = item.item_switch() else { continue };
                let is_in_module =
                    report.target == Some(Target::CloudAstro) && report.is_azurerm && list.workload().is_some();
                if let Some(message) = objection(list, position, &item, &switch) {
                    report.add(&switch, message).fix("Remove it", [switch.remove()]);
                } else if is_in_module && !matches!(list.field.key, "grants" | "roleAssignments" | "customDomains") {
                    offer_azapi(&switch, report.add(&switch, "The CloudAstro module cannot leave out an item."));
                }
            }
        }),
    },
];

fn objection(list: &Place, position: usize, item: &Place, switch: &At<Flag>) -> Option<&'static str> {
    let is_first = position == 0;
    if is_first && item.kind.is::<Container>() {
        Some("The first container cannot be switched off. Give the workload itself an `enabled`.")
    } else if is_first && is_default_part(list, switch) {
        Some(
            "The first of these is the default, so it cannot be switched off. Put an item that is always deployed \
             before it.",
        )
    } else if item.kind.is::<EnvVar>() && is_set_elsewhere(&item.cast()) {
        Some("A shared set or a `uses` has a variable of this name. Give this one an input as its value instead.")
    } else if item.kind.is::<Grant>() && has_twin(list, position) {
        Some("Another grant has the same role and scope. Keep one, under one switch.")
    } else {
        None
    }
}

/// Whether a workload that is deployed without the first part of this list takes it by default.
fn is_default_part(list: &Place, switch: &At<Flag>) -> bool {
    let Some(Owner::Keyed(ResourceKind::Service, key)) = list.path.parent().and_then(Owner::at) else { return false };
    let takes_it = |workload: &At<Workload>| match list.field.key {
        "databases" | "deployments" | "hubs" => {
            workload.service_uses().iter().any(|(named, usage)| named.key == key && !usage.database().is_set())
        }
        "shares" => workload.template().volumes().items().iter().any(|it| it.service().is(key) && !it.share().is_set()),
        _ => false,
    };
    list.project().workloads().iter().any(|workload| workload.enabled().raw() != switch.raw() && takes_it(workload))
}

fn is_set_elsewhere(variable: &At<EnvVar>) -> bool {
    let (Some(workload), Some(name)) = (variable.workload(), variable.name().raw()) else { return false };
    let brings_it = |(named, usage): &_| variables_of(&workload, named, usage).iter().any(|it| it.name == name);
    workload.shared_vars().iter().any(|shared| shared.name().raw() == Some(name))
        || workload.service_uses().iter().any(brings_it)
}

fn has_twin(list: &Place, position: usize) -> bool {
    let grants = list.node.map_or(&[][..], |node| node.items());
    let is_alike = |other: &&Node| ["role", "scope"].iter().all(|key| other.get(key) == grants[position].get(key));
    grants.iter().filter(is_alike).count() > 1
}
