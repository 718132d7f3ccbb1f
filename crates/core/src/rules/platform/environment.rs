//! The environment, its profiles, and resources that exist already.

use crate::azure::sizes::{CONSUMPTION, PROFILE_TYPES, is_serverless};
use crate::azure::type_in_id;
use crate::document::Node;
use crate::resources::{DefinitionSection, Owner, ResourceKind};
use crate::rules::*;
use crate::schema::{Any, Names, WorkloadProfile};

const PROFILES: &str = docs!("workload-profiles-overview");

pub const RULES: &[Rule] = &[
    Rule {
        name: "resource-id-format",
        level: Level::Error,
        why: "An existing resource is found by its full id, which must be of the right type.",
        source: NAME_RULES,
        check: Check::Project(|project, report| {
            for (kind, neighbour) in project.neighbours() {
                if neighbour
                    .id()
                    .get()
                    .is_some_and(|id| !type_in_id(&id).is_some_and(|it| it.eq_ignore_ascii_case(kind.arm_type())))
                {
                    let finding = report.add(
                        &neighbour.id(),
                        format!(
                            "This id must be like `/subscriptions/…/resourceGroups/…/providers/{}/NAME`.",
                            kind.arm_type()
                        ),
                    );

                    finding.only_warn_if(neighbour.id().has_empty_input());
                }
            }
            let subnet = project.network().subnet_id();
            if subnet.get().is_some_and(|id| !id.is_empty() && !id.to_lowercase().contains("/subnets/")) {
                report.add(&subnet, "This id must be a subnet's, and end in `/virtualNetworks/NETWORK/subnets/NAME`.");
            }
        }),
    },
    Rule {
        name: "neighbour-empty",
        level: Level::Warning,
        why: "A key without a value counts as left out. `registry: {}` asks for a registry with every default.",
        source: MANUAL,
        check: Check::Project(|project, report| {
            // A project has the other sections whether it names them or not.
            let is_optional = |kind: &&ResourceKind| {
                let is_single = matches!(kind.declaration().section, Some(DefinitionSection::Single(..)));
                is_single && **kind != ResourceKind::Subnet && !project.holds(Owner::Single(**kind))
            };
            for kind in ResourceKind::ALL.iter().filter(is_optional) {
                let place = &project.place_of(Owner::Single(*kind));
                let key = place.key();
                if place.parent.and_then(|parent| parent.get(key)).is_some_and(Node::is_null) {
                    report
                        .add(
                            place,
                            format!("`{key}` has no value, so it is left out. To create one, write `{key}: {{}}`."),
                        )
                        .fix("Create it", [place.replace(Node::empty_map())])
                        .fix("Remove the key", [place.remove()]);
                }
            }
        }),
    },
    Rule {
        name: "setting-on-existing",
        level: Level::Warning,
        why: "Stowplan looks an existing resource up and never changes it, so its settings here would not be applied.",
        source: MANUAL,
        check: Check::Project(|project, report| {
            let is_ignored = |child: &At<Any>| !child.field.holds_for_existing;
            let mut unused: Vec<At<Any>> = Vec::new();
            for (_, neighbour) in project.neighbours() {
                if neighbour.is_existing() {
                    unused.extend(neighbour.children().into_iter().filter(is_ignored));
                } else if neighbour.resource_group().is_set() {
                    let message = "A new resource is created in the project's group, so `resourceGroup` is ignored.";
                    report
                        .add(&neighbour.resource_group(), message)
                        .fix("It exists already", [neighbour.existing().set(true)]);
                }
            }
            let network = project.network();
            let ignored: Vec<At<Any>> = network.children().into_iter().filter(is_ignored).collect();
            let has_only_ignored = network.children::<Any>().iter().all(|child| is_ignored(child) || !child.is_set());
            if project.environment().base().is_existing() && has_only_ignored {
                unused.push(network.cast());
            } else if project.environment().base().is_existing() {
                unused.extend(ignored);
            } else if network.subnet_id().is_set() {
                unused.extend(ignored.into_iter().filter(|child| child.field.key != "subnetId"));
            }
            for setting in unused.iter().filter(|setting| setting.is_set()) {
                report
                    .add(setting, format!("`{}` is ignored, because the resource exists already.", setting.field.key))
                    .fix("Remove it", [setting.remove()]);
            }
        }),
    },
    Rule {
        name: "existing-in-new-group",
        level: Level::Warning,
        why: "An existing resource without a `resourceGroup` is looked up in the project's own group. If the project \
              creates that, it is empty on the first deployment.",
        source: MANUAL,
        check: Check::Project(|project, report| {
            let group = project.resource_group().existing();
            // An adopted group is there already, with all that it holds.
            if !group.is_off() || project.adopts(ResourceKind::Group) {
                return;
            }
            for (kind, neighbour) in &project.neighbours() {
                if neighbour.existing().is_on() && neighbour.id().is_absent() && neighbour.resource_group().is_absent()
                {
                    let message = format!(
                        "This {} is looked up in the project's own group, which is new and empty. Name the group \
                         that holds it.",
                        kind.noun()
                    );
                    report
                        .add(&neighbour.resource_group(), message)
                        .fix("The project's group exists already", [group.set(true)]);
                }
            }
        }),
    },
    Rule {
        name: "shared-env-undefined",
        level: Level::TypeError,
        why: "A workload can use only the sets of variables that `sharedEnv` declares.",
        source: MANUAL,
        check: Check::Field(|place, report| {
            if place.field.refers == Some(Names::SharedEnv) && place.kind.is_scalar() {
                crate::rules::workloads::volumes::check_declared(&place.cast(), "shared set", report);
            }
        }),
    },
    Rule {
        name: "profile-undefined",
        level: Level::Error,
        why: "A workload names a profile of its environment by the profile's name, not its type. A Consumption-only \
              environment takes no name at all.",
        source: PROFILES,
        check: Check::Workload(|workload, report| {
            let (name, environment) = (workload.workload_profile_name(), workload.project().environment());
            if name.is_surely_given()
                && environment.consumption_only().is_on()
                && environment.workload_profiles().is_empty()
            {
                let message = "An environment without workload profiles refuses any `workloadProfileName`.";
                // New environments may get the Consumption profile unasked.
                report.add(&name, message).only_warn_if(!name.is_not(CONSUMPTION)).fix("Remove it", [name.remove()]);
            } else if let Some((kind, meant)) = profile_named_by_type(workload) {
                let message =
                    format!("`{kind}` is a type, and Azure needs the name of a profile. Did you mean `{meant}`?");
                report.add(&name, message).fix(format!("Use {meant}"), [name.set(&meant)]);
            } else if !name.get().is_some_and(|name| name.eq_ignore_ascii_case(CONSUMPTION))
                && let Some((finding, text)) =
                    crate::rules::workloads::volumes::check_declared(&name, "workload profile", report)
            {
                // No source says whether case matters here.
                finding.only_warn_if(
                    name.choices().is_some_and(|it| it.names.iter().any(|it| it.eq_ignore_ascii_case(&text))),
                );
            }
        }),
    },
    Rule {
        name: "profiles-in-consumption-only",
        level: Level::Error,
        why: "A Consumption-only environment has no workload profiles, and no infrastructure group of its own.",
        source: PROFILES,
        check: Check::Project(|project, report| {
            let environment = project.environment();
            if !environment.consumption_only().is_on() {
                return;
            }
            let edits = [environment.consumption_only().remove()];
            if !environment.workload_profiles().items().is_empty() {
                report
                    .add(&environment.workload_profiles(), "A Consumption-only environment has no profiles.")
                    .fix("Use workload profiles", edits);
            } else if environment.infrastructure_resource_group().is_given() {
                let is_doubtful = !report.is_azurerm;
                let finding = report.add(
                    &environment.infrastructure_resource_group(),
                    "Only an environment with workload profiles can name its infrastructure group.",
                );
                finding.only_warn_if(is_doubtful).fix("Use workload profiles", edits);
            }
        }),
    },
    Rule {
        name: "profile-consumption-name",
        level: Level::Error,
        why: "The profile of type Consumption must be named `Consumption`, and no other may be.",
        source: "https://github.com/hashicorp/terraform-provider-azurerm/issues/31961",
        check: Check::Project(|project, report| {
            let profiles = profiles(project);
            for profile in profiles.iter().filter(|it| {
                it.kind().is(CONSUMPTION) && it.name().get().is_some_and(|it| !it.eq_ignore_ascii_case(CONSUMPTION))
            }) {
                let edits = crate::names::rename_value(&profile.name(), CONSUMPTION);
                report
                    .add(&profile.name(), "The Consumption profile must be named `Consumption`.")
                    .fix("Rename it", edits);
            }
            for profile in profiles.iter().filter(|it| it.name().is(CONSUMPTION) && it.kind().is_not(CONSUMPTION)) {
                report.add(&profile.name(), "The name `Consumption` is kept for the profile of that type.");
            }
            for (profile, _) in repeats(&profiles, |profile| profile.name().get()) {
                report
                    .add(&profile.name(), "Two workload profiles have this name. Rename or remove one.")
                    .only_warn_if(!profile.name().is(CONSUMPTION));
            }
        }),
    },
    Rule {
        name: "profile-node-counts",
        level: Level::Error,
        why: "A dedicated profile needs a maximum of at least one node, and no lower than its minimum. Serverless \
              profiles have no nodes, and Azure refuses counts on them. That is on record, and so an error, for GPUs.",
        source: "https://github.com/Azure/azure-cli/issues/30526",
        check: Check::Project(|project, report| {
            for profile in profiles(project) {
                let (minimum, maximum, Some(kind)) =
                    (profile.minimum_count(), profile.maximum_count(), profile.kind().get())
                else {
                    continue;
                };
                let least = minimum.get().unwrap_or(0).max(1);
                if is_serverless(&kind) && (minimum.get() > Some(0) || maximum.get() > Some(0)) {
                    let place = if minimum.is_set() { &minimum } else { &maximum };
                    let message =
                        format!("A {kind} profile has no nodes, so Azure refuses `minimumCount` and `maximumCount`.");
                    report
                        .add(place, message)
                        .only_warn_if(kind == CONSUMPTION)
                        .safe_fix("Remove them", [minimum.remove(), maximum.remove()]);
                } else if PROFILE_TYPES.contains(&&*kind)
                    && !is_serverless(&kind)
                    && (maximum.is_absent() || maximum.get().is_some_and(|it| it < least))
                {
                    report
                        .add(
                            &maximum,
                            format!(
                                "This profile needs a `maximumCount` of at least {least}, or nothing can run on it."
                            ),
                        )
                        .only_warn()
                        .fix(format!("Use {least}"), [maximum.set(least)]);
                }
            }
        }),
    },
    Rule {
        name: "profile-type-azurerm",
        level: Level::AzurermOnly,
        why: "azurerm knows 14 profile types. It also sends node counts for serverless GPU profiles, which Azure \
              refuses.",
        source: "https://github.com/hashicorp/terraform-provider-azurerm/issues/31763",
        check: Check::Project(|project, report| {
            if project.environment().provider().is("azapi") {
                return;
            }
            for kind in profiles(project).iter().map(|profile| profile.kind()) {
                if let Some(text) =
                    kind.get().filter(|text| !PROFILE_TYPES.contains(&&**text) || text.starts_with("Consumption-"))
                {
                    let message =
                        format!("azurerm cannot create a `{text}` profile. Render the environment with azapi.");
                    crate::rules::deployment::targets::offer_azapi(&kind, report.add(&kind, message));
                }
            }
        }),
    },
    Rule {
        name: "profile-availability",
        level: Level::Note,
        why: "GPU and newer profile types are offered in some regions, and often need quota. A dedicated GPU profile \
              cannot be added to an environment later.",
        source: docs!("gpu-serverless-overview"),
        check: Check::Project(|project, report| {
            for kind in profiles(project).iter().map(|profile| profile.kind()) {
                if let Some(text) =
                    kind.get().filter(|text| crate::azure::sizes::has_gpu(text) || !PROFILE_TYPES.contains(&&**text))
                {
                    report
                        .add(&kind, format!("Check that your region offers `{text}`, and that you have quota for it."));
                }
            }
        }),
    },
    Rule {
        name: "dapr-tracing-needs-insights",
        level: Level::Error,
        why: "Dapr sends its traces to the project's Application Insights.",
        source: MANUAL,
        check: Check::Project(|project, report| {
            let tracing = project.environment().dapr_tracing();
            if tracing.is_on() && project.app_insights().is_absent() && !project.environment().base().is_existing() {
                report
                    .add(&tracing, "The project has no `appInsights` to send traces to.")
                    .fix("Add it", [project.app_insights().replace(Node::empty_map())]);
            }
        }),
    },
];

/// The profiles of an environment that the project creates.
pub fn profiles<'a>(project: &At<'a, Project>) -> Vec<At<'a, WorkloadProfile>> {
    if project.environment().base().is_existing() {
        Vec::new()
    } else {
        project.environment().workload_profiles().items()
    }
}

/// The type that a workload gives in place of a profile's name, and the name of a profile of that type.
fn profile_named_by_type(workload: &At<Workload>) -> Option<(String, String)> {
    let place = workload.workload_profile_name();
    let choices = place.choices().filter(|choices| choices.is_complete)?;
    let typed = place.get().filter(|typed| !choices.names.iter().any(|name| name.eq_ignore_ascii_case(typed)))?;
    let meant = profiles(&workload.project()).iter().find(|profile| profile.kind().is(&typed))?.name().get()?;
    Some((typed.into_owned(), meant.into_owned()))
}
