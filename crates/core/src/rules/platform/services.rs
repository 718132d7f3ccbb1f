//! Backing services: their types, settings and parts.

use crate::reference::Part;
use crate::resources::{Owner, ResourceKind};
use crate::rules::*;
use crate::schema::{BackingService, Names};
use crate::services::{self, Entity, Objections};
use crate::words::{closest, one_of};

pub const RULES: &[Rule] = &[
    Rule {
        name: "service-type-unknown",
        level: Level::TypeError,
        why: "A service's `type` decides which settings it has and what is deployed for it.",
        source: SERVICES,
        check: Check::Project(|project, report| {
            let choices = one_of(services::NAMES);
            for service in project.services().values().iter().filter(|service| service.declared().is_none()) {
                let kind = service.kind();
                if service.is_absent() {
                    report.add(service, format!("`{}` is empty. Give it a `type`: {choices}.", service.key()));
                } else if let Some(text) = kind.raw().filter(|text| !crate::reference::has_reference(text)) {
                    let finding = report.add(&kind, format!("There is no type of service `{text}`. Use {choices}."));
                    let is_part_of_it = |name: &&&str| text.to_lowercase().contains(&name.to_lowercase());
                    if let Some(meant) = services::NAMES.iter().find(is_part_of_it).or(closest(text, services::NAMES)) {
                        finding.fix(format!("Use {meant}"), [kind.set(meant)]);
                    }
                }
            }
        }),
    },
    Rule {
        name: "service-setting-refused",
        level: Level::Error,
        why: "Each type of service has sizes, tiers and names that Azure refuses, alone or together. A setting that \
              would merely be left out is a warning.",
        source: SERVICES,
        check: Check::Project(|project, report| {
            for service in project.services().values() {
                let Some(declared) = service.declared() else { continue };
                let mut objections = Objections::default();
                (declared.check)(&service, &mut objections);
                for objection in objections.0 {
                    let finding = report.add(&service, objection.message).only_warn_if(objection.is_doubtful);
                    finding.path = objection.path;
                    if let Some((title, edit)) = objection.fix {
                        finding.fix(title, [edit]);
                    }
                }
                check_password(&service, report);
            }
        }),
    },
    Rule {
        name: "service-part-name",
        level: Level::Error,
        why: "Queues, containers and databases each have a name format, and two of one name are one resource.",
        source: NAME_RULES,
        check: Check::Project(|project, report| {
            for service in project.services().values().iter().filter(|service| !service.is_existing()) {
                check_entities(&service.entities(), report);
            }
        }),
    },
    Rule {
        name: "duplicate-service-name",
        level: Level::Error,
        why: "A service's name is its host name, so two of one type cannot share it.",
        source: NAME_RULES,
        check: Check::Project(|project, report| {
            let mut services = project.services().values();
            services.retain(|service| !service.is_existing() && service.enabled().is_on());
            let name_of = |service: &At<BackingService>| {
                let kind = service.declared()?.kind();
                let name = service
                    .name()
                    .raw()
                    .map(String::from)
                    .or_else(|| project.default_name_as(kind, Some(service.key())))?;
                // Service Bus and Event Hubs share one domain.
                let domain = if kind.arm_type().ends_with("/namespaces") { "namespaces" } else { kind.arm_type() };
                Some((domain, project.scope.fill_in(&name).to_lowercase()))
            };
            for (later, first) in repeats(&services, name_of) {
                report.add(
                    &later.name(),
                    format!("`{}` has the same name in Azure. Give this one another.", first.key()),
                );
            }
        }),
    },
    Rule {
        name: "service-undefined",
        level: Level::TypeError,
        why: "`uses` and `service` name a key of the project's `services`.",
        source: SERVICES,
        check: Check::Field(|place, report| {
            if place.field.refers == Some(Names::Service)
                && let Some(key) = place.raw().filter(|key| !crate::reference::has_reference(key))
            {
                check_defined(place, key, |meant| place.set(meant), report);
            } else if place.field.key == "uses" && matches!(place.kind, crate::schema::Kind::Map(_)) {
                for usage in place.children::<crate::schema::Any>() {
                    let rename = |meant: &str| crate::document::Edit::RenameKey(usage.path.clone(), meant.to_owned());
                    check_defined(&usage, usage.key(), rename, report);
                }
            }
        }),
    },
    Rule {
        name: "service-switched-off",
        level: Level::Error,
        why: "What `uses` brings comes and goes with its service. A volume, a rule or a token store of your own would \
              be left without it, and a reference to it is empty, which is a warning.",
        source: SERVICES,
        check: Check::Field(|place, report| {
            let is_off = |key: &str| place.project().services().get(key).enabled().is_off();
            let is_deployed = || place.workload().is_some_and(|workload| workload.enabled().is_on());
            let Some(text) = place.raw().filter(|_| !place.is_added() && place.kind.is_scalar()) else { return };
            if place.field.refers == Some(Names::Service) && is_off(text) && is_deployed() {
                report.add(place, format!("The service `{text}` is switched off, and this cannot work without it."));
            } else if text.contains("services.") && is_deployed() {
                let off = place.parts().into_iter().find_map(|part| match part {
                    Part::Attribute(Owner::Keyed(ResourceKind::Service, key), _) if is_off(key) => Some(key),
                    _ => None,
                });
                if let Some(key) = off {
                    let message = format!("The service `{key}` is switched off, so the reference to it is empty.");
                    report.add(place, message).only_warn_if(!place.field.is_secret);
                }
            }
        }),
    },
];

fn check_defined(place: &Place, key: &str, mend: impl Fn(&str) -> crate::document::Edit, report: &mut Report) {
    let services = place.project().services();
    if services.contains(key) || !services.is_complete() {
        return;
    }
    let keys = services.keys();
    let is_level = services::TYPES.iter().any(|declared| declared.level(key).is_some());
    let advice = match &keys[..] {
        _ if is_level && !place.is_set() => {
            "For several levels of access, write a list such as `[send, receive]`.".to_owned()
        }
        [] => "The project has no `services`.".to_owned(),
        keys => format!("Use {}.", one_of(keys)),
    };
    let finding = report.add(place, format!("There is no service `{key}`. {advice}"));
    if let Some(meant) = closest(key, keys) {
        finding.fix(format!("Use {meant}"), [mend(meant)]);
    }
}

fn check_password(service: &At<BackingService>, report: &mut Report) {
    let Some(password) = service.field_at("password").filter(|password| password.is_set()) else { return };
    if !service.has_password() {
        let message = "Workloads sign in to this service with an identity, so the password is left out.";
        report.add(&password, message).only_warn().fix("Remove it", [password.remove()]);
    } else if password.parts().iter().any(|part| matches!(part, Part::Attribute(..))) {
        report.add(&password, "A password is a secret input. It cannot be read from a resource.");
    }
}

fn check_entities(entities: &[Entity], report: &mut Report) {
    for entity in entities {
        if entity.list.key == "consumerGroups" && entity.name().is_some_and(|it| it.eq_ignore_ascii_case("$Default")) {
            let message = "Every hub has this consumer group already, so it cannot be created.";
            report.add(&entity.place, message).fix("Remove it", [entity.place.remove()]);
        } else if let Some(format) = entity.list.resource.naming.and_then(|naming| naming.format)
            && let Some(finding) = format.check(&entity.name_field(), report)
        {
            // No source says that an underscore at either end of these is refused.
            let is_of_database = matches!(entity.list.key, "databases" | "containers") && format.marks.contains('_');
            finding
                .only_warn_if(is_of_database && entity.name().is_some_and(|it| format.is_valid(it.trim_matches('_'))));
        }
        if entity.place.raw() == Some("") {
            let message = format!("This {} has no name.", entity.list.resource.noun);
            report.add(&entity.place, message).fix("Remove it", [entity.place.remove()]);
        }
        check_entities(&entity.entities(), report);
    }
    for (later, _) in repeats(entities, |entity| Some((entity.list.key, entity.name()?.to_lowercase()))) {
        let message =
            format!("The {} `{}` is listed twice.", later.list.resource.noun, later.name().unwrap_or_default());
        report.add(&later.place, message).fix("Remove it", [later.place.remove()]);
    }
}
