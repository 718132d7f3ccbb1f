//! What a workload, a scale rule, a volume or a Dapr component asks of a service.

use heck::ToShoutySnakeCase;

use crate::document::Edit;
use crate::expand::{offered_variables, variables_of};
use crate::needs::{Agent, CLIENT_ID_VARIABLE, Holder};
use crate::reference::has_reference;
use crate::rules::*;
use crate::schema::{BlobPlace, DaprComponent, Scaler, ServiceUse, Volume, spell_out};
use crate::services::{Named, storage};
use crate::words::{closest, one_of};

pub const RULES: &[Rule] = &[
    Rule {
        name: "use-invalid",
        level: Level::TypeError,
        why: "A use names levels of access, values, queues and databases that its service has. Anything else could \
              not be wired, and would be dropped.",
        source: SERVICES,
        check: Check::Workload(|workload, report| {
            for (named, usage) in workload.service_uses() {
                check_use(workload, &named, &usage, report);
                check_scale_on(workload, &named, &usage, report);
                check_blob_place(&usage.checkpoints(), report);
            }
            for scaler in workload.scalers() {
                check_scaler(&scaler, report);
            }
            for volume in workload.template().volumes().items() {
                check_volume(&volume, report);
            }
            if let Some(app) = workload.as_app() {
                check_blob_place(&app.sign_in().token_store(), report);
            }
        }),
    },
    Rule {
        name: "dapr-service-invalid",
        level: Level::TypeError,
        why: "A Dapr component can name only a service that its type talks to.",
        source: SERVICES,
        check: Check::Project(|project, report| {
            for component in project.environment().dapr_components().values() {
                check_component(&component, report);
            }
        }),
    },
    Rule {
        name: "use-variable-clash",
        level: Level::Error,
        why: "Two services of one type bring the same variables, and a container can have only one of each name.",
        source: SERVICES,
        check: Check::Workload(|workload, report| {
            let mut taken: Vec<(crate::document::Path, String, &str)> = Vec::new();
            let uses = workload.service_uses();
            for (named, usage) in workload.service_uses().into_iter().filter(|(_, usage)| usage.is_complete()) {
                // A service that is off in this stage still takes the names of one that is always there.
                let mut alike = uses.iter().filter(|(other, _)| other.declared.kind() == named.declared.kind());
                if named.service.enabled().is_off() && alike.all(|(other, _)| other.service.enabled().is_set()) {
                    continue;
                }
                let brought = variables_of(workload, &named, &usage);
                let mut clash = None;
                for container in usage.receivers(workload) {
                    for name in brought.iter().map(|variable| &variable.name) {
                        let earlier = taken.iter().find(|(path, own, _)| *path == container.path && own == name);
                        clash = clash.or(earlier.map(|(_, _, other)| (name, *other)));
                        taken.push((container.path.clone(), name.clone(), named.key));
                    }
                }
                let Some((name, other)) = clash else { continue };
                let message =
                    format!("`{other}` brings `{name}` too. Give this use a `prefix`, or other names under `env`.");
                let finding = report.add(&usage, message);
                if !usage.env().contains(name) {
                    let prefix = named.key.to_shouty_snake_case();
                    finding.fix(format!("Use the prefix {prefix}"), setting(&usage.prefix(), &prefix));
                }
            }
        }),
    },
    Rule {
        name: "use-variable-hidden",
        level: Level::Note,
        why: "A variable of your own wins over the one of that name that a service brings.",
        source: SERVICES,
        check: Check::Workload(|workload, report| {
            for (named, usage) in workload.service_uses() {
                let brought = variables_of(workload, &named, &usage);
                let own = usage.receivers(workload).into_iter().flat_map(|container| workload.env_of(&container));
                for var in own.filter(|var| !var.is_added()) {
                    if let Some(hidden) = brought.iter().find(|variable| var.name().is(&variable.name)) {
                        let message =
                            format!("This hides the `{}` that the service `{}` brings.", hidden.name, named.key);
                        let finding = report.add(&var, message);
                        if var.path.starts_with(&workload.path) {
                            finding.fix("Remove it", [var.remove()]);
                        }
                    }
                }
            }
        }),
    },
    Rule {
        name: "use-identity-withheld",
        level: Level::Warning,
        why: "`uses` signs in as the workload's first identity. `identitySettings` can keep that from its containers, \
              which then get no token.",
        source: docs!("managed-identity"),
        check: Check::Workload(|workload, report| {
            for setting in workload.configuration().identity_settings().items() {
                let is_needed = |need: &crate::needs::Need| {
                    need.agent == Agent::Code
                        && matches!(need.holder, Holder::Identity(key) if setting.identity().is(key))
                };
                let lifecycle = setting.lifecycle();
                if (lifecycle.is("None") || lifecycle.is("Init")) && workload.service_needs().iter().any(is_needed) {
                    let message = "The code signs in to its services as this identity, and cannot get a token for it. \
                                   Make it available, or list another identity first.";
                    report.add(&lifecycle, message).fix("Make it available", [lifecycle.set("All")]);
                }
            }
        }),
    },
    Rule {
        name: "use-without-queue",
        level: Level::Warning,
        why: "A role to send or receive cannot create a queue, so the service must list one.",
        source: SERVICES,
        check: Check::Workload(|workload, report| {
            for (named, usage) in workload.service_uses().iter().filter(|(named, _)| !named.service.has_password()) {
                let is_empty = |list: &&str| named.lists_all(list) && named.service.entities_in(list).is_empty();
                let mut levels =
                    usage.levels(named).into_iter().filter(|level| matches!(level.name, "send" | "receive"));
                if let Some(level) = levels.find(|level| level.scopes.iter().all(is_empty)) {
                    let lists = crate::words::series(level.scopes, "or");
                    report.add(
                        usage,
                        format!("`{}` has no {lists}, so there is nothing to {} here.", named.key, level.name),
                    );
                }
            }
        }),
    },
];

/// The edits that set a field of a use, which may be written in its short form.
fn setting(field: &Place, value: &str) -> Vec<Edit> {
    let edit = field.set(value);
    [spell_out(field.scope.document, &edit), vec![edit]].concat()
}

/// Reports a word that is none of `choices`. `missing` starts the sentence, and ends before the word.
fn check_choice(place: &Place, missing: &str, choices: &[impl AsRef<str>], report: &mut Report) {
    let Some(text) = place.raw().filter(|text| !has_reference(text)) else { return };
    if choices.iter().any(|choice| choice.as_ref() == text) {
        return;
    }
    let advice = if choices.is_empty() { "It has none.".to_owned() } else { format!("Use {}.", one_of(choices)) };
    let finding =
        report.add(place, format!("{missing} `{}`. {advice}", crate::rules::format::name_format::without_value(text)));
    if let Some(meant) = closest(text, choices).or(choices.first().filter(|_| choices.len() == 1)) {
        finding.fix(format!("Use {}", meant.as_ref()), [place.set(meant.as_ref())]);
    }
}

fn check_part(place: &Place, named: &Named, lists: &[&str], noun: &str, report: &mut Report) {
    if lists.iter().all(|list| named.lists_all(list)) {
        let names: Vec<&str> = lists.iter().flat_map(|list| named.service.names_in(list)).collect();
        check_choice(place, &format!("`{}` has no {noun}", named.key), &names, report);
    }
}

fn check_use(workload: &At<Workload>, named: &Named, usage: &At<ServiceUse>, report: &mut Report) {
    let (declared, levels) = (named.declared, usage.levels(named));
    let names: Vec<_> = declared.levels.iter().map(|level| level.name).collect();
    for level in usage.access().items().iter().filter(|it| it.raw().is_some_and(|it| declared.level(it).is_none())) {
        check_choice(level, &format!("{} has no level of access", declared.title), &names, report);
    }
    for (list, meaning) in [(usage.access(), "the first level"), (usage.only(), "all of the service")] {
        if list.node.is_some_and(|node| node.is_list() && node.items().is_empty()) {
            let message = format!("`{}` is empty. Name something, or leave it out for {meaning}.", list.field.key);
            report.add(&list, message).fix("Remove it", [list.remove()]);
        }
    }
    if usage.env().contains(CLIENT_ID_VARIABLE) {
        let message = format!("`{CLIENT_ID_VARIABLE}` names the identity that signs in, and no value of a service.");
        report.add(&usage.env().get(CLIENT_ID_VARIABLE), message);
    }
    let keys: Vec<_> = offered_variables(workload, named, usage).iter().map(|variable| variable.key).collect();
    for rename in usage.env().values() {
        if rename.is_absent() {
            report.add(&rename, format!("`{}` names no value. Use {}.", rename.key(), one_of(&keys)));
        }
        check_choice(&rename, &format!("`{}` offers no value", named.key), &keys, report);
    }
    if declared.lists.iter().any(|list| list.key == "databases") {
        check_part(&usage.database(), named, &["databases"], "database", report);
    } else if usage.database().is_set() {
        report
            .add(&usage.database(), format!("{} has no databases.", declared.title))
            .fix("Remove it", [usage.database().remove()]);
    }
    check_only(named, usage, &levels, report);
    let containers: Option<Vec<&str>> = workload.all_containers().iter().map(|it| it.name().raw()).collect();
    if let Some(containers) = containers.filter(|_| workload.template().containers().is_complete()) {
        for name in usage.containers().items() {
            check_choice(&name, "There is no container", &containers, report);
        }
    }
}

fn check_only(named: &Named, usage: &At<ServiceUse>, levels: &[&crate::services::AccessLevel], report: &mut Report) {
    let only = usage.only();
    if only.items().is_empty() || levels.is_empty() || !usage.access().is_complete() {
        return;
    }
    if named.service.has_password() || levels.iter().any(|level| level.scopes.is_empty()) {
        let message = format!("This access is to all of `{}`, and cannot be limited to a part.", named.key);
        report.add(&only, message).fix("Remove it", [only.remove()]);
        return;
    }
    let mut lists: Vec<&str> = levels.iter().flat_map(|level| level.scopes).copied().collect();
    lists.dedup();
    let before = report.findings.len();
    for name in only.items() {
        check_part(&name, named, &lists, &format!("item in {} named", crate::words::series(&lists, "or")), report);
    }
    let applies = |level: &crate::services::AccessLevel| {
        only.items().iter().any(|name| name.raw().is_none_or(|name| named.kind_of_part(level.scopes, name).is_some()))
    };
    if let Some(level) = levels.iter().find(|level| !applies(level)).filter(|_| report.findings.len() == before) {
        report.add(
            &only,
            format!("`only` lists nothing that `{}` applies to, so the workload would get no such access.", level.name),
        );
    }
}

fn check_scale_on(workload: &At<Workload>, named: &Named, usage: &At<ServiceUse>, report: &mut Report) {
    let (scale_on, title) = (usage.scale_on(), named.declared.title);
    if !scale_on.is_set() {
        if usage.per_replica().is_set() && scale_on.is_absent() {
            let message = "`perReplica` means nothing without `scaleOn`.";
            report.add(&usage.per_replica(), message).fix("Remove it", [usage.per_replica().remove()]);
        }
        return;
    }
    let trigger = workload.as_job().map(|job| job.configuration().trigger_type());
    let problem = match usage.watch(named) {
        _ if named.declared.scalers.is_empty() => format!("No scaler watches {title}."),
        _ if trigger.is_some_and(|trigger| trigger.is_not("Event")) => {
            "Only a job whose `triggerType` is `Event` can scale on a service.".to_owned()
        }
        None => {
            return check_choice(
                &scale_on,
                &format!("`{}` has nothing to scale on named", named.key),
                &named.watchable(),
                report,
            );
        }
        Some(watch) if watch.scaling.role.is_none() && !named.service.has_password() => {
            format!("The scaler for {title} cannot sign in with an identity. Give the service `auth: password`.")
        }
        Some(watch) if watch.scaling.needs_checkpoints && named.service.has_password() => {
            format!("`scaleOn` reads the checkpoints of {title} with an identity. Give the service `auth: identity`.")
        }
        Some(watch) if watch.scaling.needs_checkpoints && usage.checkpoints().is_absent() => {
            "The scaler counts what follows the consumer's checkpoints. Say where they are, under `checkpoints`."
                .to_owned()
        }
        Some(_) => return,
    };
    report.add(&scale_on, problem);
}

fn check_blob_place(place: &At<BlobPlace>, report: &mut Report) {
    let Some(named) = place.named_service() else { return };
    if named.declared.kind() == storage::SERVICE.kind() {
        check_part(&place.container(), &named, &[storage::CONTAINERS], "container", report);
    } else {
        report.add(
            &place.service(),
            format!("`{}` is {}, and this needs a storage service.", named.key, named.declared.title),
        );
    }
}

fn check_scaler(scaler: &At<Scaler>, report: &mut Report) {
    let Some(named) = scaler.named_service() else { return };
    let Some(watch) = scaler.watch(&named) else {
        let mut kinds: Vec<_> = named.declared.scalers.iter().map(|scaling| scaling.kind).collect();
        kinds.dedup();
        if scaler.kind().raw().is_some_and(|kind| !has_reference(kind)) {
            let advice = if kinds.is_empty() { String::new() } else { format!(" Its scaler is {}.", one_of(&kinds)) };
            let message = format!("Stowplan cannot connect this scaler to {}.{advice}", named.declared.title);
            report.add(&scaler.service(), message);
        }
        return;
    };
    if watch.scaling.role.is_none() && !named.service.has_password() {
        report
            .add(&scaler.service(), "This scaler cannot sign in with an identity. Give the service `auth: password`.");
    } else if let Some(list) = watch.scaling.list {
        let noun = named.declared.lists.iter().find(|own| own.key == list).map_or("item", |own| own.resource.noun);
        check_part(&scaler.metadata().get(watch.scaling.keys[0]), &named, &[list], noun, report);
    }
}

fn check_volume(volume: &At<Volume>, report: &mut Report) {
    if volume.share().is_set() && volume.service().is_absent() {
        report.add(&volume.share(), "`share` names a share of a storage service, so the volume needs a `service` too.");
    }
    let Some(named) = volume.named_service() else { return };
    let shares = named.service.names_in(storage::SHARES);
    if shares.is_empty() && named.service.field_at(storage::SHARES).is_none_or(|list| list.is_complete()) {
        report.add(&volume.service(), format!("`{}` lists no `shares`, so there is nothing to mount.", named.key));
    } else if volume.storage_name().is_set() && !volume.storage_name().is_added() {
        let message = "A volume has either a `service` or a `storageName`.";
        report.add(&volume.storage_name(), message).fix("Remove it", [volume.storage_name().remove()]);
    } else {
        check_part(&volume.share(), &named, &[storage::SHARES], "share", report);
    }
}

fn check_component(component: &At<DaprComponent>, report: &mut Report) {
    let Some(named) = component.named_service() else { return };
    if component.link(&named).is_none() && component.component_type().raw().is_some_and(|kind| !has_reference(kind)) {
        let kinds: Vec<_> = named.declared.components.iter().map(|link| link.kind).collect();
        let advice =
            if kinds.is_empty() { String::new() } else { format!(" Its type must start with {}.", one_of(&kinds)) };
        report.add(
            &component.service(),
            format!("Stowplan cannot connect this component to {}.{advice}", named.declared.title),
        );
    }
    for app in component.project().apps().values().iter().filter(|app| !component.reaches(app)) {
        let Some(id) = app_id(app) else { continue };
        if let Some(scope) = component.scopes().items().iter().find(|scope| scope.is(&id)) {
            let message = format!(
                "Use the same text as in the Dapr app id of `{}`, so that Stowplan can give that app access.",
                app.key()
            );
            report.add(scope, message);
        }
    }
}
