//! What two stages must not share.

use crate::document::Node;
use crate::inputs::Scope;
use crate::reference::has_reference;
use crate::resources::ResourceKind;
use crate::rules::*;
use crate::schema::Flag;

/// Comparing every pair of very many stages would take too long.
const MAX_COMPARED: usize = 16;

pub const RULES: &[Rule] = &[
    Rule {
        name: "stages-share-global-name",
        level: Level::Warning,
        why: "The names of registries, vaults and services are unique in all of Azure, so only one stage can create \
              each.",
        source: NAME_RULES,
        check: Check::Project(|project, report| {
            let is_global = |kind: ResourceKind| kind.declaration().naming.is_some_and(|naming| naming.is_global);
            for owner in project.owners().into_iter().filter(|owner| is_global(project.kind_of(*owner))) {
                let place = project.place_of(owner);
                let created = |project: &At<Project>| {
                    let own = project.place_of(owner);
                    let name = own.name().raw().map(String::from).or_else(|| project.default_name(owner))?;
                    let is_off = own.field_at("enabled").is_some_and(|enabled| enabled.cast::<Flag>().is_off());
                    Some(project.scope.fill_in(&name))
                        .filter(|name| !own.is_existing() && !is_off && !has_reference(name))
                };
                let Some(name) = created(project) else { continue };
                let is_alike = |other: &Scope| created(&other.project()).as_ref() == Some(&name);
                if let Some(other) = earlier_stages(project).find(is_alike).and_then(|other| other.stage()) {
                    let advice = if place.name().is_set() {
                        "Put `${{ stage }}` in the name, or mark it `existing`."
                    } else {
                        "Give each stage its own value for `unique`."
                    };
                    let message =
                        format!("The stage {other} creates `{name}` too, and Azure has room for one. {advice}");
                    report.add(&place.name(), message);
                }
            }
        }),
    },
    Rule {
        name: "stages-share-workload",
        level: Level::Warning,
        why: "An app or job is known by its name and resource group, and an app's name is unique in its environment. \
              Stages that share them overwrite or block each other.",
        source: NAME_RULES,
        check: Check::Project(|project, report| {
            let mine = homes(project);
            if mine.iter().all(Option::is_none) {
                return;
            }
            let name = |it: &At<Workload>| it.azure_name().filter(|_| it.enabled().is_on()).map(String::from);
            let shared = |other: &At<Project>| {
                mine.iter().zip(homes(other)).find(|(mine, its)| mine.is_some() && *mine == its)?;
                let mut pairs = project.workloads().into_iter().zip(other.workloads());
                pairs.find(|(mine, its)| name(mine).is_some() && name(mine) == name(its)).map(|(mine, _)| mine)
            };
            let found = earlier_stages(project).find_map(|other| Some((other.stage()?, shared(&other.project())?)));
            if let Some((other, workload)) = found {
                let message = format!(
                    "The stage {other} deploys `{}` to the same place under the same name. Unless each stage has its \
                     own subscription, put `${{{{ stage }}}}` in the name.",
                    workload.key()
                );
                report.add(&workload.name(), message);
            }
            check_routes(project, report);
            check_zones(project, report);
        }),
    },
];

fn check_routes(project: &At<Project>, report: &mut Report) {
    let [_, Some(environment)] = homes(project) else { return };
    for route in project.environment().routes().values() {
        let is_alike = |other: &Scope| {
            let its = other.project().environment().routes().get(route.key()).azure_name().map(String::from);
            homes(&other.project())[1].as_ref() == Some(&environment)
                && its.is_some()
                && its.as_deref() == route.azure_name().as_deref()
        };
        if let Some(other) = earlier_stages(project).find(is_alike).and_then(|other| other.stage()) {
            let message = format!(
                "The stage {other} has this route in the same environment, so each deployment takes it over. Give it \
                 a `name` with `${{{{ stage }}}}` in it."
            );
            report.add(&route, message);
        }
    }
}

/// A private DNS zone has a fixed name, so a resource group has room for one.
fn check_zones(project: &At<Project>, report: &mut Report) {
    let [Some(group), _] = homes(project) else { return };
    let switches = project.private_switches();
    let Some(switch) = switches.iter().find(|switch| switch.is_on()) else { return };
    let is_alike = |other: &Scope| {
        let other = other.project();
        homes(&other)[0].as_ref() == Some(&group) && other.private_switches().iter().any(|switch| switch.is_on())
    };
    let zones = crate::rules::networking::private::created_zones(project);
    if let Some((zone, other)) = zones.first().zip(earlier_stages(project).find(is_alike).and_then(|it| it.stage())) {
        let message = format!(
            "The stage {other} creates the zone `{zone}` in the same resource group. Give each stage its own group, or \
             name zones that exist under `network`."
        );
        report.add(switch, message);
    }
}

fn earlier_stages<'a>(project: &At<'a, Project>) -> impl Iterator<Item = Scope<'a>> {
    let scope = project.scope;
    let stages = project.stages().node.into_iter().flat_map(Node::entries).map(|(stage, _)| &**stage);
    let earlier = stages.take_while(|stage| scope.stage().is_some_and(|own| own != *stage));
    earlier.take(MAX_COMPARED).map(|stage| Scope::new(scope.document, Some(stage)))
}

/// The resource group and the environment, as far as they are known. Default names differ from stage to stage.
fn homes(project: &At<Project>) -> [Option<String>; 2] {
    let environment = project.environment().base();
    let by_name = || Some(format!("{}/{}", environment.resource_group().get()?, environment.name().get()?));
    [project.resource_group().name().get().map(String::from), environment.id().get().map(String::from).or_else(by_name)]
}
