//! The names of resources and of their parts.

use super::name_format::{with_stand_ins, without_value};
use crate::reference::{Part, UNIQUE};
use crate::resources::{NameFormat, Owner, ResourceKind};
use crate::rules::*;
use crate::schema::{Any, Kind, Neighbour, SmbShare, Text};

pub const APP: NameFormat = NameFormat { noun: "app", length: (2, 32), ..NameFormat::STRICT };
pub const JOB: NameFormat = NameFormat { noun: "job", length: (1, 32), allows_digit_first: true, ..NameFormat::STRICT };
const CONTAINER: NameFormat = NameFormat { noun: "container", length: (1, 46), ..NameFormat::DNS_LABEL };
pub const SECRET: NameFormat = NameFormat { noun: "secret", length: (1, 253), ..NameFormat::DNS_LABEL };

pub const RULES: &[Rule] = &[
    Rule {
        name: "project-name-format",
        level: Level::TypeError,
        why: "Resources, deployments and the azd project are named after the project: 2 to 30 lower-case letters, \
              digits and single hyphens.",
        source: MANUAL,
        check: Check::Project(|project, report| {
            NameFormat { noun: "project", length: (2, 30), ..NameFormat::STRICT }.check(&project.name(), report);
        }),
    },
    Rule {
        name: "app-name-format",
        level: Level::Error,
        why: "An app's name is a DNS label: 2 to 32 lower-case letters, digits and single hyphens, with a letter \
              first. Terraform lets several bad names through.",
        source: NAME_RULES,
        check: Check::App(|app, report| check_workload_name(&app.base(), APP, report)),
    },
    Rule {
        name: "job-name-format",
        level: Level::Error,
        why: "A job's name has at most 32 lower-case letters, digits and single hyphens.",
        source: report!("1103"),
        check: Check::Job(|job, report| check_workload_name(&job.base(), JOB, report)),
    },
    Rule {
        name: "job-name-start",
        level: Level::Warning,
        why: "Azure appears to hold jobs to the rule for apps: two characters or more, with a letter first.",
        source: report!("1103"),
        check: Check::Job(|job, report| {
            if job.base().azure_name().is_some_and(|name| JOB.is_valid(&name)) {
                check_workload_name(&job.base(), NameFormat { noun: "job", ..APP }, report);
            }
        }),
    },
    Rule {
        name: "container-name-format",
        level: Level::Error,
        why: "A container's name is a DNS label: lower-case letters, digits and hyphens. azurerm lets a dot through, \
              which Azure refuses, and stops at 46 characters.",
        source: "https://github.com/Azure/bicep/issues/10163",
        check: Check::Container(|_, container, report| {
            let name = container.name();
            // Azure's refusal of the characters is on record. Of the length, only azurerm's is.
            let any_length = NameFormat { length: (1, usize::MAX), ..CONTAINER };
            let is_doubtful =
                !report.is_azurerm && with_stand_ins(&name).is_some_and(|(it, _)| any_length.is_valid(&it));
            if let Some(finding) = CONTAINER.check(&name, report) {
                finding.only_warn_if(is_doubtful);
            }
        }),
    },
    Rule {
        name: "secret-name-format",
        level: Level::Error,
        why: "A secret's name has only lower-case letters, digits and hyphens, unlike the variable that reads it.",
        source: docs!("manage-secrets"),
        check: Check::Field(|place, report| {
            if place.field.declares == Some(crate::schema::Names::Secret) {
                SECRET.check(&place.cast(), report);
            }
        }),
    },
    Rule {
        name: "scale-rule-name-format",
        level: Level::Error,
        why: "A scale rule's name has only lower-case letters, digits, hyphens and dots. With capitals, a job may \
              deploy and never fire.",
        source: report!("958"),
        check: Check::Workload(|workload, report| {
            let format = NameFormat { noun: "scale rule", length: (1, 253), marks: "-.", ..NameFormat::DNS_LABEL };
            for name in workload.rule_names() {
                format.check(&name, report);
            }
        }),
    },
    Rule {
        name: "volume-name-format",
        level: Level::Error,
        why: "With a dot in a volume's name, the revision is created and never starts. Other characters outside a DNS \
              label are doubtful.",
        source: docs!("storage-mounts"),
        check: Check::Workload(|workload, report| {
            for name in workload.template().volumes().items().iter().map(|volume| volume.name()) {
                if let Some(finding) = (NameFormat { noun: "volume", ..NameFormat::DNS_LABEL }).check(&name, report) {
                    finding.only_warn_if(!with_stand_ins(&name).is_some_and(|(name, _)| name.contains('.')));
                }
            }
        }),
    },
    Rule {
        name: "environment-name-format",
        level: Level::StricterInAzurerm,
        why: "An environment's name has 2 to 60 letters, digits and hyphens.",
        source: AZURERM,
        check: Check::Project(|project, report| {
            let format =
                NameFormat { noun: "environment", length: (2, 60), allows_capitals: true, ..NameFormat::DNS_LABEL };
            check_created(&project.environment().base(), format, report);
        }),
    },
    Rule {
        name: "storage-name-format",
        level: Level::StricterInAzurerm,
        why: "The name of an environment's file share has at most 32 lower-case letters, digits and single hyphens, \
              with a letter first.",
        source: AZURERM,
        check: Check::Project(|project, report| {
            for storage in project.environment().storages().values() {
                check_part_of_environment(&storage, "storage", 32, report);
            }
        }),
    },
    Rule {
        name: "dapr-component-name-format",
        level: Level::StricterInAzurerm,
        why: "A Dapr component's name has at most 60 lower-case letters, digits and single hyphens, with a letter \
              first. Azure also takes dots, and azurerm does not.",
        source: AZURERM,
        check: Check::Project(|project, report| {
            for component in project.environment().dapr_components().values() {
                // Microsoft's own samples have dots in these names, which only azurerm refuses.
                let undotted = component.key().replace('.', "-");
                if report.is_azurerm || !(NameFormat { length: (1, 60), ..NameFormat::STRICT }).is_valid(&undotted) {
                    check_part_of_environment(&component, "Dapr component", 60, report);
                }
            }
        }),
    },
    Rule {
        name: "profile-name-length",
        level: Level::Warning,
        why: "Azure has refused a workload profile name of 24 characters. The limit is not documented; 15 is known to \
              be safe.",
        source: "https://github.com/Azure/azure-cli/issues/31239",
        check: Check::Project(|project, report| {
            for name in crate::rules::platform::environment::profiles(project).iter().map(|profile| profile.name()) {
                if let Some(text) = name.get().filter(|text| text.len() > 15) {
                    report.add(
                        &name,
                        format!("The profile name `{text}` may be too long for Azure. Keep it to 15 characters."),
                    );
                }
            }
        }),
    },
    Rule {
        name: "neighbour-name-format",
        level: Level::Error,
        why: "Resource groups, registries, vaults, vault secrets, workspaces, identities and services each have a \
              name format of their own.",
        source: NAME_RULES,
        check: Check::Project(|project, report| {
            for owner in project.owners() {
                check_neighbour_name(project, owner, report);
            }
            check_group_name(&project.resource_group().name(), report);
        }),
    },
    Rule {
        name: "foreign-name-format",
        level: Level::StricterInAzurerm,
        why: "A storage account's name has 3 to 24 lower-case letters and digits, an infrastructure group is named \
              like any group, and a delegated identity is given by its full id.",
        source: NAME_RULES,
        check: Check::Field(|place, report| match place.field.key {
            "accountName" if place.enclosing::<SmbShare>().is_some() => {
                let format =
                    NameFormat { noun: "storage account", length: (3, 24), marks: "", ..NameFormat::DNS_LABEL };
                format.check(&place.cast(), report);
            }
            "infrastructureResourceGroup" => check_group_name(&place.cast(), report),
            "delegatedManagedIdentityResourceId" => {
                let id = place.cast::<Text>().get().filter(|id| !id.is_empty());
                if id.is_some_and(|id| crate::azure::type_in_id(&id).is_none()) {
                    report.add(place, "This must be the full id of an identity, which starts with `/subscriptions/`.");
                }
            }
            _ => {}
        }),
    },
    Rule {
        name: "name-empty",
        level: Level::Warning,
        why: "An input's empty value is a value. It does not bring back the default name or option.",
        source: MANUAL,
        check: Check::Field(|place, report| {
            let is_name = || place.field.key == "name" && place.path.parent().and_then(Owner::at).is_some();
            let is_demanded = place.field.is_written && matches!(place.kind, Kind::Text) || is_name();
            if is_demanded && let Some(input) = place.sole_input().filter(|_| place.cast::<Text>().is_blank()) {
                report.add(place, format!("The input `{input}` is empty, and `{}` cannot be.", place.field.key));
            }
        }),
    },
    Rule {
        name: "duplicate-identity-name",
        level: Level::Error,
        why: "Two identities with one name are one resource in Azure. Bicep refuses them, and Terraform fails on the \
              second.",
        source: NAME_RULES,
        check: Check::Project(|project, report| {
            let mut names: Vec<(At<Any>, String)> = Vec::new();
            for workload in
                project.workloads().iter().filter(|it| !project.identities().keys().is_empty() && it.enabled().is_on())
            {
                let name = workload
                    .added_identity()
                    .and_then(|key| project.default_name(Owner::Keyed(ResourceKind::Identity, &key)));
                names.extend(name.map(|name| (workload.cast(), name)));
            }
            for owner in project.owners_of(ResourceKind::Identity) {
                let identity = project.place_of(owner);
                let name = identity.name().raw().map(String::from).or_else(|| project.default_name(owner));
                if !identity.is_existing() {
                    names.extend(name.map(|name| (identity.cast(), name)));
                }
            }
            for ((later, name), (first, _)) in
                repeats(&names, |(_, name)| Some(project.scope.fill_in(name).to_lowercase()))
            {
                if let Some(field) = later.field_at("name").filter(|_| later.workload().is_none()) {
                    let name = project.scope.fill_in(name);
                    report.add(
                        &field,
                        format!("The identity of `{}` is named `{name}` too. Give this one another name.", first.path),
                    );
                }
            }
        }),
    },
    Rule {
        name: "duplicate-name",
        level: Level::Warning,
        why: "Containers, secrets, volumes, scale rules, registries and variables are found by name, so of two with \
              the same name one is lost or both are refused.",
        source: API,
        check: Check::Workload(|workload, report| {
            let containers = workload.all_containers();
            let mut groups = vec![
                ("containers", containers.iter().map(|it| it.name()).collect::<Vec<_>>()),
                ("secrets", workload.configuration().secrets().items().iter().map(|it| it.name()).collect()),
                ("volumes", workload.template().volumes().items().iter().map(|it| it.name()).collect()),
                ("scale rules", workload.rule_names()),
                ("registries", workload.configuration().registries().items().iter().map(|it| it.server()).collect()),
            ];
            groups.extend(
                containers.iter().map(|it| ("variables", it.env().items().iter().map(|var| var.name()).collect())),
            );
            for (nouns, names) in groups {
                for (name, _) in repeats(&names, At::<Text>::comparable) {
                    report.add(
                        name,
                        format!(
                            "Two {nouns} are named `{}`, so one is lost. Rename or remove one.",
                            without_value(&name.comparable().unwrap_or_default())
                        ),
                    );
                }
            }
        }),
    },
    Rule {
        name: "duplicate-workload-name",
        level: Level::Warning,
        why: "Two apps, or two jobs, with one name are one resource in Azure: the second deployment overwrites the \
              first.",
        source: docs!("connect-apps"),
        check: Check::Project(|project, report| {
            let workloads: Vec<_> = project.workloads().into_iter().filter(|it| it.enabled().is_on()).collect();
            for (later, first) in
                repeats(&workloads, |it| Some((it.noun(), it.azure_name().or_else(|| it.name().comparable())?)))
            {
                let message = format!(
                    "The {}s `{}` and `{}` have the same name in Azure. Rename one.",
                    later.noun(),
                    first.key(),
                    later.key()
                );
                report.add(&later.name(), message);
            }
        }),
    },
];

fn check_group_name(group: &At<Text>, report: &mut Report) {
    let is_allowed = |c: char| c.is_alphanumeric() || "-_.()".contains(c);
    let is_refused = |name: &str| name.chars().count() > 90 || name.ends_with('.') || !name.chars().all(is_allowed);
    if let Some((name, _)) = with_stand_ins(group).filter(|(name, _)| is_refused(name)) {
        let message = format!(
            "The resource group name `{name}` must have at most 90 letters, digits and `-_.()`, and no final dot."
        );
        report.add(group, message);
    }
}

fn check_workload_name(workload: &At<Workload>, format: NameFormat, report: &mut Report) {
    if workload.name().is_set() {
        format.check(&workload.name(), report);
    } else if workload.name().is_absent() && crate::reference::is_key(workload.key()) {
        format.check_key(workload, &workload.default_name(), report);
    }
}

/// A resource that exists has a name that Azure took.
fn check_created(neighbour: &At<Neighbour>, format: NameFormat, report: &mut Report) {
    if !neighbour.is_existing() {
        format.check(&neighbour.name(), report);
    }
}

fn check_neighbour_name(project: &At<Project>, owner: Owner, report: &mut Report) {
    let format_of = |kind: ResourceKind| kind.declaration().naming?.format;
    let Some(format) = format_of(project.kind_of(owner)) else { return };
    let neighbour = project.place_of(owner);
    check_created(&neighbour, format, report);
    check_suffix(&neighbour, owner, format, report);
    for (key, kind) in owner.kind().declaration().children {
        let (Some(children), Some(format)) = (neighbour.field_at(key), format_of(*kind)) else { continue };
        for child in children.children::<Any>() {
            format.check_key(&child, child.key(), report);
        }
    }
}

/// A name that is left out may end in the unique suffix, which is the user's.
fn check_suffix(neighbour: &At<Neighbour>, owner: Owner, format: NameFormat, report: &mut Report) {
    let (project, reference) = (neighbour.project(), Part::Input(UNIQUE).to_string());
    let default = project.default_name(owner).filter(|name| name.contains(&reference));
    let (Some(default), Some(suffix)) = (default, project.scope.value(UNIQUE)) else { return };
    let name = project.scope.fill_in(&default.replace(&reference, suffix));
    let is_refused = !crate::reference::has_reference(&name) && !format.is_valid(&name);
    if neighbour.name().is_absent() && !neighbour.is_existing() && is_refused {
        let message = format!(
            "With this suffix the {} is named `{name}`, which Azure refuses. Use 3 to 8 lower-case letters and digits.",
            format.noun
        );
        report.add(&project.inputs().get(UNIQUE), message);
    }
}

fn check_part_of_environment(entry: &Place, noun: &'static str, most: usize, report: &mut Report) {
    // azurerm's pattern admits a name of the full length only if it ends in a letter.
    let is_shorter = report.is_azurerm && entry.key().ends_with(|c: char| c.is_ascii_digit());
    NameFormat { noun, length: (1, most - usize::from(is_shorter)), ..NameFormat::STRICT }.check_key(
        entry,
        entry.key(),
        report,
    );
}
