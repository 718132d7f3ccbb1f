//! Grants that are wrong in themselves, whoever needs them.

use super::*;
use crate::azure::{ROLE_NAMES, is_guid, role_like, role_name};
use crate::wiring::{Insight, Means, WiredGrant};

const ROLES: &str = "https://learn.microsoft.com/azure/role-based-access-control/built-in-roles";

pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "role-guid-mistyped",
        level: Level::Warning,
        why: "A GUID that is nearly that of a built-in role is a slip, since no two roles' are alike. Azure refuses to \
              assign a role that does not exist.",
        source: ROLES,
        check: Check::Wiring(|survey, report| {
            for (role, guid) in survey.grants.all.iter().filter_map(guid_of) {
                if role_name(guid).is_none()
                    && let Some((name, right)) = role_like(guid)
                {
                    let message =
                        format!("The role `{guid}` seems not to exist. Did you mean {name}? That is `{right}`.");
                    report.add_at(role, message);
                }
            }
        }),
    },
    Rule {
        name: "role-of-other-kind",
        level: Level::Error,
        why: "Cosmos DB has data roles of its own, which Azure's role assignments do not know. They are granted with \
              a `sqlRoleAssignments` resource.",
        source: "https://learn.microsoft.com/azure/cosmos-db/nosql/how-to-grant-data-plane-access",
        check: Check::Wiring(|survey, report| {
            for grant in &survey.grants.all {
                let Some(role) = cosmos_role_in(grant) else { continue };
                let advice = match (report.is_source, survey.resources[grant.resource].is_terraform) {
                    (false, _) => "Declare the account under `services`, and name it in `uses`.",
                    (true, true) => "Grant it with `azurerm_cosmosdb_sql_role_assignment`.",
                    (true, false) => "Grant it with a `sqlRoleAssignments` child of the account.",
                };
                report.add_at(role, format!("This is one of Cosmos DB's own data roles, and no Azure role. {advice}"));
            }
        }),
    },
    Rule {
        name: "role-wrong-scope",
        level: Level::Warning,
        why: "A data role opens one type of service. On a resource of another type it deploys, and allows nothing.",
        source: ROLES,
        check: Check::Wiring(|survey, report| {
            for grant in &survey.grants.all {
                let (Some(role), Some(scope)) = (grant.role_name(), grant.scope) else { continue };
                // AI roles apply to several types.
                let mut services = types::SERVICES.iter().filter(|it| !it.arm_type.contains("CognitiveServices"));
                let Some(service) = services.find(|it| it.data_roles.iter().any(|start| role.starts_with(start)))
                else {
                    continue;
                };
                let own = &survey.resources[scope];
                let is_other_type = !own.is(service.arm_type) && !own.is(types::GROUP);
                if is_other_type && own.insight != Insight::Unread && types::is_judged(&own.type_name) {
                    let message = format!(
                        "{role} is granted on {}, where it allows nothing. Make the {} its scope.",
                        survey.the(scope),
                        service.noun
                    );
                    report.add_at(survey.holder(grant.resource), message);
                }
            }
        }),
    },
    Rule {
        name: "role-principal-wrong",
        level: Level::Warning,
        why: "Roles and access policies go to an identity's principal id. Its client id and its resource id name no \
              principal, so the grant is refused or reaches nobody.",
        source: docs!("managed-identity"),
        check: Check::Wiring(|survey, report| {
            for grant in &survey.grants.all {
                let is_identity =
                    |id: Id| survey.resources[id].is(types::IDENTITY) || survey.resources[id].is_workload();
                let Some(read) = grant.principal.attribute().filter(|read| is_identity(read.resource)) else {
                    continue;
                };
                let given = match &*read.attribute {
                    // A definition's field has a rule of its own for this.
                    "clientid" if report.is_source => "client id",
                    "id" => "resource id",
                    _ => continue,
                };
                let title = survey.title(read.resource);
                report.add_at(
                    grant.principal,
                    format!("This is the {given} of {title}. A grant needs its principal id."),
                );
            }
        }),
    },
];

pub(super) const OF_SOURCES: &[(&str, WiringCheck)] = &[("role-unknown", misspelt_names)];

fn misspelt_names(survey: &Survey, report: &mut Report) {
    for grant in &survey.grants.all {
        let Means::Role(role) = grant.means else { continue };
        let Some(name) = role.text().filter(|name| role_name(name).is_none()) else { continue };
        // Azure has hundreds of roles, so only the slightest slip counts.
        if let Some(meant) = ROLE_NAMES.iter().find(|known| strsim::osa_distance(known, name) == 1) {
            report.add_at(role, format!("The role `{name}` seems not to exist. Did you mean `{meant}`?")).only_warn();
        }
    }
}

/// The role of an Azure role assignment, if it is one of Cosmos DB's own.
pub(super) fn cosmos_role_in<'w>(grant: &WiredGrant<'w>) -> Option<WiredValue<'w>> {
    const GUIDS: [&str; 2] = ["00000000-0000-0000-0000-000000000001", "00000000-0000-0000-0000-000000000002"];
    let Means::Role(role) = grant.means else { return None };
    let text = role.outline().to_lowercase();
    (GUIDS.iter().any(|guid| text.ends_with(guid)) || text.starts_with("cosmos db built-in data")).then_some(role)
}

fn guid_of<'w>(grant: &WiredGrant<'w>) -> Option<(WiredValue<'w>, &'w str)> {
    let Means::Role(role) = grant.means else { return None };
    let last = role.outline().rsplit('/').next()?;
    // A slip may also lose or double a digit.
    let is_like_guid = last.matches('-').count() == 4 && last.bytes().all(|it| it == b'-' || it.is_ascii_hexdigit());
    (is_guid(last) || is_like_guid).then_some((role, last))
}
