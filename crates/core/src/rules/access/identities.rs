//! Managed identities: how they are named, who holds them, and how code finds them.

use crate::azure::sizes::{Hardware, hardware};
use crate::azure::{ACR_PULL, SECRETS_USER, is_guid, role_name, type_in_id};
use crate::document::Node;
use crate::needs::CLIENT_ID_VARIABLE as CLIENT_ID;
use crate::reference::Part;
use crate::resources::{Attribute, Owner, ResourceKind, identity};
use crate::rules::*;
use crate::schema::{Names, Registry, SYSTEM_IDENTITY, is_system};
use crate::words::{closest, did_you_mean};

const ENVIRONMENT_IDENTITY: &str = "system-environment";

pub const RULES: &[Rule] = &[
    Rule {
        name: "identity-undefined",
        level: Level::Error,
        why: "An identity is named by its key in the project, by `system`, or by its full resource id. Its client id \
              or principal id will not do.",
        source: docs!("managed-identity"),
        check: Check::Field(|place, report| {
            if place.field.refers != Some(Names::Identity) || !place.kind.is_scalar() {
                return;
            }
            if let [Part::Attribute(Owner::Keyed(ResourceKind::Identity, key), attribute)] = place.parts()[..]
                && attribute != Attribute::ID
            {
                let message = format!("This is the identity's {}, and Azure needs its resource id.", attribute.key);
                report.add(place, message).safe_fix(format!("Use {key}"), [place.replace(Node::text(key))]);
            }
            if place.is_plainly_declared() {
                return;
            }
            let (Some(text), Some(choices)) =
                (place.cast::<Text>().get().filter(|text| !text.is_empty()), place.choices())
            else {
                return;
            };
            if is_identity_id(&text)
                || is_system(&text)
                || is_environment_identity(place)
                || choices.has(&text) && place.raw() == Some(&text)
            {
                return;
            }
            let is_type_name = text.eq_ignore_ascii_case("SystemAssigned");
            let meant =
                closest(&text, &choices.names).map(|meant| &**meant).or(is_type_name.then_some(SYSTEM_IDENTITY));
            let finding = match is_guid(&text) {
                true => report
                    .add(place, "This GUID is an identity's client or principal id. Azure needs its full resource id."),
                false => report.add(
                    place,
                    format!(
                        "`{text}` is neither an identity of the project nor the full id of one.{}",
                        did_you_mean(meant)
                    ),
                ),
            };
            if let Some(meant) = meant {
                finding.fix(format!("Use {meant}"), [place.replace(Node::text(meant))]);
            } else if crate::reference::is_key(&text) && !is_guid(&text) && place.field.key == "identities" {
                finding.fix(format!("Create the identity {text}"), [choices.declare(&text)]);
            }
        }),
    },
    Rule {
        name: "identity-not-attached",
        level: Level::Error,
        why: "A secret, scale rule or registry can use only an identity that its app or job holds. For a registry it \
              is a warning, since the environment may hold it.",
        source: docs!("managed-identity"),
        check: Check::Field(|place, report| {
            let Some(workload) = (place.field.key == "identity").then(|| place.workload()).flatten() else { return };
            let Some(wanted) = Named::by(&place.cast()) else { return };
            let may_be_it = |held: &At<Text>| Named::by(held).is_none_or(|held| held.may_be(&wanted, &place.project()));
            if workload.identities().is_complete() && !workload.identities().items().iter().any(may_be_it) {
                let name = wanted.name();
                let finding = report.add(
                    place,
                    format!(
                        "The {} does not hold the identity `{name}`, so it cannot use \
                         it. Add it to `identities`.",
                        workload.noun()
                    ),
                );
                finding.only_warn_if(place.enclosing::<Registry>().is_some());
                finding.fix(
                    format!("Attach {name}"),
                    [workload.identities().push(Node::text(place.raw().unwrap_or_default()))],
                );
            }
        }),
    },
    Rule {
        name: "grant-without-identity",
        level: Level::Error,
        why: "A workload's own grants go to its system-assigned identity, so it must have one.",
        source: MANUAL,
        check: Check::Workload(|workload, report| {
            if !workload.grants().items().is_empty() && !workload.has_system_identity() {
                let message = "These grants are for the system-assigned identity, which is not in `identities`.";
                let identities = workload.identities();
                let is_doubtful =
                    !identities.is_complete() || identities.items().iter().any(|it| it.sole_input().is_some());
                let finding = report.add(&workload.grants(), message).only_warn_if(is_doubtful);
                if let Some(key) = workload.first_project_identity() {
                    let own = workload.project().identities().get(key).grants();
                    let moved =
                        workload.grants().items().into_iter().filter_map(|grant| Some(own.push(grant.node?.clone())));
                    finding.fix(
                        format!("Give them to {key}"),
                        moved.chain([workload.grants().remove()]).collect::<Vec<_>>(),
                    );
                }
                finding.fix("Add the system identity", [workload.identities().push(Node::text("system"))]);
            }
        }),
    },
    Rule {
        name: "init-identity-unavailable",
        level: Level::Warning,
        why: "Init containers can use a managed identity only on the Consumption profile.",
        source: docs!("managed-identity"),
        check: Check::Workload(|workload, report| {
            if matches!(hardware(workload), None | Some(Hardware::Consumption { is_whole_environment: false, .. })) {
                return;
            }
            let vars = workload.template().init_containers().items().into_iter().flat_map(|init| init.env().items());
            for var in vars.filter(|var| var.name().is(CLIENT_ID)) {
                report.add(
                    &var,
                    "This init container seems to need a managed identity, which only the Consumption profile offers \
                     it. Sign in from a main container.",
                );
            }
        }),
    },
    Rule {
        name: "client-id-value",
        level: Level::Warning,
        why: "Azure's SDKs ask for the identity whose client id is in `AZURE_CLIENT_ID`. With an empty value, or with \
              another of the identity's ids, they get no token.",
        source: "https://github.com/Azure/bicep-ptn-aiml-landing-zone/issues/38",
        check: Check::Variable(|_, var, report| {
            let value = var.value();
            if !var.name().is(CLIENT_ID) || !var.secret_ref().is_blank() {
                return;
            }
            if value.is_blank() && !value.has_empty_input() {
                let message = format!(
                    "`{CLIENT_ID}` is empty, so Azure's SDKs get no token. Leave it out for the system-assigned \
                     identity."
                );
                report.add(&value, message).fix("Remove it", [var.remove()]);
            } else if let [Part::Attribute(owner @ Owner::Keyed(ResourceKind::Identity, _), attribute)] =
                value.parts()[..]
                && attribute != identity::CLIENT_ID
            {
                let message = format!(
                    "`{CLIENT_ID}` holds the identity's `{}`, so Azure's SDKs get no \
                     token. Use its client id.",
                    attribute.key
                );
                let client_id = Node::text(Part::Attribute(owner, identity::CLIENT_ID).to_string());
                report.add(&value, message).safe_fix("Use the client id", [value.replace(client_id)]);
            }
        }),
    },
    Rule {
        name: "client-id-missing",
        level: Level::Warning,
        why: "Azure's SDKs ask for the system-assigned identity unless they are given a client id, even where a \
              user-assigned one is the only one. Pulls, vault secrets and scale rules need none.",
        source: report!("442"),
        check: Check::Workload(|workload, report| {
            let (Some(first), Some(key)) = (
                workload.template().containers().items().first().map(|it| it.base()),
                workload.first_project_identity(),
            ) else {
                return;
            };
            let is_for_code = |role: &str| ![Some(ACR_PULL), Some(SECRETS_USER)].contains(&role_name(role));
            let grants = workload.project().identities().get(key).grants().items();
            let Some(role) = grants.iter().filter_map(|it| it.role().raw()).find(|role| is_for_code(role)) else {
                return;
            };
            let is_certain = workload.identities().is_complete() && first.env().is_complete();
            // Dapr's components carry client ids of their own.
            let has_dapr = workload.as_app().is_some_and(|app| !app.configuration().dapr().enabled().is_off());
            if is_certain && !has_dapr && !workload.has_system_identity() && !mentions_client_id(workload) {
                let client_id = Node::text(
                    Part::Attribute(Owner::Keyed(ResourceKind::Identity, key), identity::CLIENT_ID).to_string(),
                );
                let var = Node::map([("name", Node::text(CLIENT_ID)), ("value", client_id)]).inline();
                let message = format!(
                    "The identity `{key}` holds {role}, but nothing tells the code its client id, so signing in \
                     fails. Set `{CLIENT_ID}`."
                );
                let finding = report.add(&workload.identities(), message);
                finding.fix(format!("Set {CLIENT_ID}"), [first.env().push(var)]);
                // The role may be there for another holder's sake.
                let holds_it = |other: &At<Workload>| other.identities().items().iter().any(|it| it.raw() == Some(key));
                if workload.project().workloads().iter().any(|other| other.path != workload.path && holds_it(other)) {
                    finding.severity = Severity::Note;
                }
            }
        }),
    },
];

/// Whether a variable, an argument or a secret may carry a client id, under whatever name.
fn mentions_client_id(workload: &At<Workload>) -> bool {
    let mut is_mentioned = false;
    let mut look = |place: &Place| {
        is_mentioned |=
            place.raw().is_some_and(|text| text.to_lowercase().replace(['_', '-'], "").contains("clientid"));
    };
    workload.walk(&mut look);
    workload.shared_vars().iter().for_each(|var| var.walk(&mut look));
    is_mentioned
}

/// An identity, however a field names it.
enum Named<'a> {
    System,
    /// A full id, in lower case.
    Id(String),
    Key(&'a str),
}

impl<'a> Named<'a> {
    /// None if the field is unknown or invalid.
    fn by(place: &At<'a, Text>) -> Option<Self> {
        match place.parts()[..] {
            [Part::Literal(key) | Part::Attribute(Owner::Keyed(ResourceKind::Identity, key), Attribute::ID)]
                if place.project().identities().contains(key) =>
            {
                Some(Self::Key(key))
            }
            _ => place.get().and_then(|text| match is_system(&text) {
                true => Some(Self::System),
                false => is_identity_id(&text).then(|| Self::Id(text.to_lowercase())),
            }),
        }
    }

    fn name(&self) -> &str {
        match self {
            Self::System => SYSTEM_IDENTITY,
            Self::Id(id) => id.rsplit('/').next().unwrap_or_default(),
            Self::Key(key) => key,
        }
    }

    fn may_be(&self, other: &Self, project: &At<Project>) -> bool {
        match (self, other) {
            (Self::System, Self::System) => true,
            (Self::Id(this), Self::Id(other)) => this == other,
            (Self::Key(this), Self::Key(other)) => this == other,
            (Self::Key(key), id @ Self::Id(_)) | (id @ Self::Id(_), Self::Key(key)) => {
                let identity = project.identities().get(key).base();
                let address = if identity.id().is_set() { identity.id() } else { identity.name() };
                address.get().is_none_or(|it| it.to_lowercase().rsplit('/').next() == Some(id.name()))
            }
            _ => false,
        }
    }
}

fn is_identity_id(text: &str) -> bool {
    type_in_id(text).is_some_and(|kind| kind.eq_ignore_ascii_case("Microsoft.ManagedIdentity/userAssignedIdentities"))
}

fn is_environment_identity(place: &Place) -> bool {
    place.raw().is_some_and(|text| text.eq_ignore_ascii_case(ENVIRONMENT_IDENTITY))
        && place.enclosing::<Registry>().is_some()
}

pub fn offer_user_identity(workload: &At<Workload>, places: &[At<Text>], finding: &mut Finding) {
    let identities = workload.project().identities();
    let held = workload.first_project_identity();
    let key = held.map_or_else(|| crate::inputs::free_key("runtime", |key| identities.contains(key)), String::from);
    let mut edits: Vec<_> = places.iter().map(|place| place.replace(Node::text(&key))).collect();
    if held.is_none() {
        edits.extend([identities.get(&key).replace(Node::empty_map()), workload.identities().push(Node::text(&key))]);
    }
    finding.fix(format!("Use the identity {key}"), edits);
}
