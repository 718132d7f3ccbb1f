//! Whether an identity may do what it is there for, and no more.

use crate::azure::role_name;
use crate::document::{Edit, Node};
use crate::inputs::{free_key, input_key};
use crate::needs::{Agent, CLIENT_ID_VARIABLE, Holder};
use crate::reference::Part;
use crate::resources::{Owner, ResourceKind, identity};
use crate::rules::*;
use crate::schema::{DaprComponent, Grant, List};
use crate::services::{self, Permit};

const ROLES: &str = "https://learn.microsoft.com/azure/role-based-access-control/built-in-roles";

pub const RULES: &[Rule] = &[
    Rule {
        name: "identity-lacks-role",
        level: Level::Warning,
        why: "A scale rule that signs in with an identity needs a role on what it watches. Without one it deploys, \
              and never scales.",
        source: ROLES,
        check: Check::Workload(|workload, report| {
            for scaler in workload.scalers().iter().filter(|scaler| !scaler.service().is_set() && !scaler.is_added()) {
                let Some(kind) = scaler.kind().get() else { continue };
                check_scaler(workload, scaler, &kind, &scaler.identity(), report);
            }
            for rule in workload.as_app().iter().flat_map(|app| app.template().scale().rules().items()) {
                check_scaler(workload, &rule.azure_queue(), "azure-queue", &rule.azure_queue().identity(), report);
            }
        }),
    },
    Rule {
        name: "dapr-identity-lacks-role",
        level: Level::Warning,
        why: "A Dapr component that signs in with an identity needs access to its service. Without it, the sidecar \
              fails to start.",
        source: ROLES,
        check: Check::Project(|project, report| {
            for component in project.environment().dapr_components().values().iter().filter(|it| !it.service().is_set())
            {
                check_component(component, report);
            }
        }),
    },
    Rule {
        name: "dapr-identities-differ",
        level: Level::Error,
        why: "A Dapr component signs in as one identity, which every app in its scope must hold.",
        source: SERVICES,
        check: Check::Project(|project, report| {
            for component in project.environment().dapr_components().values() {
                if component.named_service().is_none_or(|named| named.service.has_password()) {
                    continue;
                }
                let apps: Vec<At<Workload>> = component.apps().iter().map(|app| app.base()).collect();
                let Some((first, others)) = apps.split_first() else { continue };
                let is_apart = |app: &&At<Workload>| {
                    app.service_holder() == Holder::Added || app.service_holder() != first.service_holder()
                };
                if let Some(other) = others.iter().find(is_apart) {
                    let message = format!(
                        "`{}` and `{}` have different identities, and a component has one. Let them share an \
                         identity, or give each a component.",
                        first.key(),
                        other.key()
                    );
                    offer_shared_identity(&apps, report.add(&component.service(), message));
                }
            }
        }),
    },
    Rule {
        name: "use-client-id",
        level: Level::Warning,
        why: "Azure's SDKs sign in as the identity in `AZURE_CLIENT_ID`, so that must be the one that holds the roles.",
        source: SERVICES,
        check: Check::Workload(|workload, report| {
            if !workload.service_needs().iter().any(|need| need.agent == Agent::Code && need.permit.needs_identity()) {
                return;
            }
            let expected = workload.identity_reference(identity::CLIENT_ID);
            let vars: Vec<_> =
                workload.all_vars().into_iter().filter(|var| var.name().is(CLIENT_ID_VARIABLE)).collect();
            for var in
                vars.iter().filter(|var| var.value().parts() != crate::reference::parse(&expected).unwrap_or_default())
            {
                let message = format!(
                    "This `{CLIENT_ID_VARIABLE}` names one identity, but the roles that `uses` brings go to another."
                );
                let finding = report.add(var, message);
                if var.path.starts_with(&workload.path) {
                    finding.fix("Remove it", [var.remove()]);
                }
            }
            if vars.iter().any(|var| var.is_added())
                && workload.has_system_identity()
                && !workload.grants().items().is_empty()
            {
                let message = format!(
                    "`uses` sets `{CLIENT_ID_VARIABLE}`, so the code no longer signs in as the system identity, which \
                     holds these roles."
                );
                report.add(&workload.grants(), message);
            }
        }),
    },
    Rule {
        name: "use-access-wider",
        level: Level::Warning,
        why: "A password or key opens all of a service, and some services have no lesser access that a deployment \
              can grant. There, `read` can write too.",
        source: SERVICES,
        check: Check::Workload(|workload, report| {
            for (named, usage) in workload.service_uses() {
                let levels = usage.levels(&named);
                let is_wider = |level: &&services::AccessLevel| {
                    level.is_wider || level.name == "read" && named.service.has_password()
                };
                if levels.iter().any(is_wider) && levels.iter().all(|level| level.name != "write") {
                    let message = format!(
                        "`read` lets the {} change `{}` too, because a deployment cannot set up read-only access to \
                         it.",
                        workload.noun(),
                        named.key
                    );
                    report.add(&usage.access(), message);
                }
            }
        }),
    },
    Rule {
        name: "service-access-unseen",
        level: Level::Note,
        why: "Stowplan grants nothing between an identity and a service that both exist already, and cannot add a \
              user to an existing SQL server.",
        source: SERVICES,
        check: Check::Workload(|workload, report| {
            let project = workload.project();
            for need in workload.service_needs().iter().filter(|need| project.place_of(need.resource).is_existing()) {
                let key = need.resource.key().unwrap_or_default();
                let message = match (need.permit, need.holder) {
                    (Permit::SharedIdentity(_), _) => {
                        format!(
                            "Stowplan adds an identity for `{key}`. The server's owner must make it a user of the \
                             database."
                        )
                    }
                    (permit, Holder::Identity(holder)) if !need.is_granted(&project) => {
                        format!(
                            "Check that `{holder}` holds {} on `{key}`. Both exist already, so Stowplan grants \
                             nothing.",
                            permit.title()
                        )
                    }
                    _ => continue,
                };
                report.add(workload, message).path = need.because.clone();
            }
        }),
    },
];

/// The grants of an identity that the project creates. One that exists may hold anything.
fn grants_of<'a>(holder: Holder, workload: &At<'a, Workload>) -> Option<At<'a, List<Grant>>> {
    match holder {
        Holder::Identity(key) => identity_grants(&workload.project(), key),
        Holder::System => Some(workload.grants()),
        Holder::Added | Holder::Other => None,
    }
}

fn identity_grants<'a>(project: &At<'a, Project>, key: &str) -> Option<At<'a, List<Grant>>> {
    let identity = project.identities().get(key);
    (project.identities().contains(key) && !identity.base().is_existing()).then(|| identity.grants())
}

/// Whether one of the grants is of a role that passes `will_do`, or may be.
fn may_hold(grants: &At<List<Grant>>, will_do: &dyn Fn(&str) -> bool) -> bool {
    let may_do = |grant: &At<Grant>| grant.role().raw().and_then(role_name).is_none_or(will_do);
    !grants.is_complete() || grants.items().iter().any(may_do)
}

/// Whether `uses` has given the identity such a role, through any workload, on the service that `object` reads.
fn is_given(object: &Place, holder: Holder, will_do: &dyn Fn(&str) -> bool) -> bool {
    let service = service_referred_to(object);
    let needs = object.project().workloads().into_iter().flat_map(|workload| workload.service_needs());
    let needs = needs.filter(|need| service.is_none() || need.resource.key() == service);
    needs.filter(|need| need.holder == holder && holder != Holder::System).any(|need| will_do(need.permit.title()))
}

/// The project's service to which a value below `object` refers.
fn service_referred_to<'a>(object: &Place<'a>) -> Option<&'a str> {
    let mut found = None;
    object.walk(&mut |place| {
        for part in place.parts() {
            if let Part::Attribute(Owner::Keyed(ResourceKind::Service, key), _) = part {
                found = found.or(Some(key));
            }
        }
    });
    found
}

fn check_scaler(workload: &At<Workload>, scaler: &Place, kind: &str, identity: &At<Text>, report: &mut Report) {
    let mut scalings =
        services::TYPES.iter().flat_map(|declared| declared.scalers.iter().map(move |it| (declared, it)));
    let Some((declared, scaling)) = scalings.find(|(_, scaling)| scaling.kind == kind) else { return };
    let holder = Holder::named_by(identity);
    let (Some(role), Some(grants)) = (scaling.role, grants_of(holder, workload)) else { return };
    let will_do = |held: &str| held == role || scaling.other_roles.contains(&held);
    if may_hold(&grants, &will_do) || is_given(scaler, holder, &will_do) {
        return;
    }
    let name = identity.raw().unwrap_or_default();
    let message = format!(
        "Nothing here gives `{name}` the role {role}, so this rule cannot read {} and never scales.",
        declared.title
    );
    offer_access(scaler, declared.starter.0, &grants, role, report.add(identity, message));
}

fn check_component(component: &At<DaprComponent>, report: &mut Report) {
    let Some(kind) = component.component_type().get() else { return };
    let mut links =
        services::TYPES.iter().flat_map(|declared| declared.components.iter().map(move |it| (declared, it)));
    let Some((declared, link)) = links.find(|(_, link)| kind.starts_with(link.kind)) else { return };
    let Some(client_id) = component.metadata().items().into_iter().find(|entry| entry.name().is("azureClientId"))
    else {
        return;
    };
    let [Part::Attribute(Owner::Keyed(ResourceKind::Identity, key), _)] = client_id.value().parts()[..] else { return };
    let Some(grants) = identity_grants(&component.project(), key) else { return };
    // Any role on the service's data may do, since a component need not use all that its type can.
    let title = link.permit.title();
    let family = title.split(" Data ").next().unwrap_or(title);
    let will_do = |held: &str| held.starts_with(family);
    let is_visible = matches!(link.permit, Permit::Role(_)) || service_referred_to(component).is_some();
    if !is_visible || may_hold(&grants, &will_do) || is_given(component, Holder::Identity(key), &will_do) {
        return;
    }
    let message = format!("Nothing here lets `{key}` into {}, so this component cannot start.", declared.title);
    offer_access(component, declared.starter.0, &grants, title, report.add(&client_id.value(), message));
}

/// Offers to name the project's service that `object` reads, or else to grant the role on one outside.
fn offer_access(object: &Place, noun: &str, grants: &At<List<Grant>>, role: &str, finding: &mut Finding) {
    let inputs = object.project().inputs();
    let mut edits: Vec<Edit> = Vec::new();
    let scope = match (service_referred_to(object), object.field_at("service")) {
        (Some(key), Some(field)) => {
            finding.fix(format!("Name the service {key}"), [field.set(key)]);
            return;
        }
        (Some(key), None) => {
            Part::Attribute(Owner::Keyed(ResourceKind::Service, key), crate::resources::Attribute::ID).to_string()
        }
        (None, _) => {
            let input = free_key(&input_key(&format!("{noun} id")), |key| inputs.contains(key));
            let description = Node::text("The resource id on which the role is held.");
            edits.push(inputs.get(&input).replace(Node::map([("description", description)]).inline()));
            Part::Input(&input).to_string()
        }
    };
    edits.push(grants.push(Node::map([("role", Node::text(role)), ("scope", Node::text(scope))]).inline()));
    finding.fix(format!("Grant {role}"), edits);
}

/// Only apps that have no identity of their own can be given one without moving their other roles.
fn offer_shared_identity(apps: &[At<Workload>], finding: &mut Finding) {
    let mut held: Vec<&str> = apps.iter().filter_map(|app| app.first_project_identity()).collect();
    held.dedup();
    let identities = apps[0].project().identities();
    let (key, mut edits) = match held[..] {
        [] => {
            let key = free_key("runtime", |key| identities.contains(key));
            let declaration = identities.get(&key).replace(Node::empty_map());
            (key, vec![declaration])
        }
        [key] => (key.to_owned(), Vec::new()),
        _ => return,
    };
    let lacking = apps.iter().filter(|app| app.first_project_identity().is_none());
    edits.extend(lacking.map(|app| app.identities().push(Node::text(&key))));
    finding.fix(format!("Share the identity {key}"), edits);
}
