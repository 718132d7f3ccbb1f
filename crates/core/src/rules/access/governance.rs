//! Tags, locks, role assignments and timeouts.

use crate::azure::{ROLE_NAMES, is_guid, role_guid};
use crate::reference::Part;
use crate::resources::{Owner, ResourceKind, identity};
use crate::rules::*;
use crate::schema::{Grant, RoleAssignment};
use crate::words::{closest, did_you_mean};

const TAGS: &str = "https://learn.microsoft.com/azure/azure-resource-manager/management/tag-resources";
const LOCKS: &str = "https://learn.microsoft.com/azure/azure-resource-manager/management/lock-resources";
const ROLES: &str = "https://learn.microsoft.com/azure/role-based-access-control/role-assignments";

pub const RULES: &[Rule] = &[
    Rule {
        name: "tag-limits",
        level: Level::Error,
        why: "A resource takes 50 tags. A key has at most 512 characters and none of `< > % & \\ ? /`, and case does \
              not tell two keys apart. A value has at most 256.",
        source: TAGS,
        check: Check::Field(|place, report| {
            if place.field.key != "tags" || place.kind.is_scalar() {
                return;
            }
            let tags = place.children::<Text>();
            let inherited = place
                .project()
                .tags()
                .keys()
                .into_iter()
                .filter(|key| tags.iter().all(|tag| tag.key() != *key))
                .count();
            let is_projects_fault = inherited > 0 && place.project().tags().keys().len() > 50;
            if tags.len() + inherited > 50 && !is_projects_fault {
                report.add(
                    place,
                    format!(
                        "This resource has {} tags with the project's, and Azure takes 50. Remove some.",
                        tags.len() + inherited
                    ),
                );
            }
            for tag in &tags {
                let key = tag.key();
                if key.chars().count() > 512 || tag.get().is_some_and(|value| value.chars().count() > 256) {
                    report.add(tag, "This tag is too long: Azure takes 512 characters for a key, and 256 for a value.");
                } else if let Some(c) = key.chars().find(|c| "<>%&\\?/".contains(*c) && !key.starts_with("hidden-")) {
                    report.add(tag, format!("The tag key `{key}` has the character {c:?}, which Azure refuses."));
                }
            }
            for (tag, first) in repeats(&tags, |tag| Some(tag.key().to_lowercase())) {
                report.add(tag, format!("Azure takes `{}` and `{}` for one tag.", first.key(), tag.key())).only_warn();
            }
        }),
    },
    Rule {
        name: "lock-fields",
        level: Level::Error,
        why: "A lock's notes have at most 512 characters. Its name should have at most 90 letters, digits and \
              `._-()`, and no final dot.",
        source: NAME_RULES,
        check: Check::Workload(|workload, report| {
            let lock = workload.lock();
            if lock.notes().get().is_some_and(|notes| notes.chars().count() > 512) {
                report.add(&lock.notes(), "A lock's notes may have at most 512 characters.");
            }
            let is_allowed = |c: char| c.is_alphanumeric() || "._-()".contains(c);
            if let Some(name) =
                lock.name().get().filter(|name| name.len() > 90 || name.ends_with('.') || !name.chars().all(is_allowed))
            {
                report
                    .add(
                        &lock.name(),
                        "A lock's name should have at most 90 letters, digits and `._-()`, and no final dot.",
                    )
                    .only_warn_if(name.len() < 260);
            }
        }),
    },
    Rule {
        name: "lock-read-only",
        level: Level::Warning,
        why: "A ReadOnly lock blocks every update and every POST: starting a job, and the listing of secrets with \
              which Terraform and azd begin.",
        source: LOCKS,
        check: Check::Workload(|workload, report| {
            let level = workload.lock().level();
            if level.is("ReadOnly") {
                report
                    .add(&level, "A ReadOnly lock makes later deployments and plans fail until someone removes it.")
                    .fix("Use CanNotDelete", [level.set("CanNotDelete")]);
            }
        }),
    },
    Rule {
        name: "role-unknown",
        level: Level::Error,
        why: "ARM takes a role only by its GUID, and Stowplan knows the GUIDs of common built-in roles. azurerm looks \
              any name up itself.",
        source: ROLES,
        check: Check::Field(|place, report| {
            let Some(role) =
                place.raw().filter(|role| place.field.key == "role" && !role.is_empty() && role_guid(role).is_none())
            else {
                return;
            };
            let meant = closest(role, ROLE_NAMES).copied();
            let Some(target) = report.target.filter(|target| !target.uses_azurerm()) else { return };
            let finding = report
                .add(place, format!("The target {target} needs the GUID of the role `{role}`.{}", did_you_mean(meant)));
            if let Some(meant) = meant {
                finding.fix(format!("Use {meant}"), [place.set(meant)]);
            }
        }),
    },
    Rule {
        name: "role-assignment-fields",
        level: Level::StricterInAzurerm,
        why: "A principal is named by its object id, not its client id. A condition has version 2.0, and a version \
              needs a condition: azurerm refuses one without, but only at apply.",
        source: ROLES,
        check: Check::Workload(|workload, report| {
            for assignment in workload.role_assignments().items() {
                let (principal, version) = (assignment.principal_id(), assignment.condition_version());
                if principal.get().is_some_and(|id| !is_guid(&id))
                    || principal.raw().is_some_and(|it| it.contains(".clientId"))
                {
                    report
                        .add(
                            &principal,
                            "`principalId` must be the object id of a user, group or identity, which is a GUID.",
                        )
                        .only_warn();
                }
                if version.is_given() && (assignment.condition().is_blank() || version.is("1.0")) {
                    report
                        .add(&version, "`conditionVersion` needs a condition, and only 2.0 is supported.")
                        .only_warn_if(!assignment.condition().is_blank() || !version.is_surely_given())
                        .fix("Remove it", [version.remove()]);
                }
            }
        }),
    },
    Rule {
        name: "role-assignment-twice",
        level: Level::Error,
        why: "Azure allows one assignment of a role to a principal on a resource. Two would also get the same GUID.",
        source: ROLES,
        check: Check::Workload(|workload, report| {
            let assignments = workload.role_assignments().items();
            let identity = |it: &At<RoleAssignment>| {
                let role = it.role().raw()?;
                Some((role_guid(role).unwrap_or(role).to_lowercase(), it.principal_id().comparable()?.to_lowercase()))
            };
            for (assignment, _) in repeats(&assignments, identity) {
                report
                    .add(assignment, "This principal is given this role twice, and Azure takes it once.")
                    .fix("Remove this one", [assignment.remove()]);
            }
        }),
    },
    Rule {
        name: "role-principal-type",
        level: Level::Warning,
        why: "Without a principal type, Azure looks the principal up, and often does not find an identity that was \
              created moments ago.",
        source: ROLES,
        check: Check::Workload(|workload, report| {
            for assignment in workload.role_assignments().items() {
                let kind = assignment.principal_type();
                if let [Part::Attribute(Owner::Keyed(ResourceKind::Identity, key), identity::PRINCIPAL_ID)] =
                    assignment.principal_id().parts()[..]
                    && !workload.project().identities().get(key).base().is_existing()
                    && kind.is_absent()
                    && assignment.skip_directory_check().is_off()
                {
                    let message = format!(
                        "The identity `{key}` is new, so without a `principalType` this assignment will fail now \
                         and then."
                    );
                    report.add(&kind, message).safe_fix("Use ServicePrincipal", [kind.set("ServicePrincipal")]);
                }
            }
        }),
    },
    Rule {
        name: "grant-scope-format",
        level: Level::Error,
        why: "A grant's scope is the full id of a resource or resource group. Templates at group scope cannot reach a \
              whole subscription.",
        source: ROLES,
        check: Check::Field(|place, report| {
            if !place.kind.is::<Grant>() {
                return;
            }
            let scope = place.cast::<Grant>().scope();
            let Some(id) = scope.get().map(|id| id.to_lowercase()) else { return };
            if !id.starts_with("/subscriptions/") && !id.starts_with("/providers/") {
                report.add(&scope, "The scope must be a full id that starts with `/subscriptions/`.");
            } else if let Some(target) =
                report.target.filter(|target| !target.is_terraform() && !id.contains("/resourcegroups/"))
            {
                report.add(
                    &scope,
                    format!("The target {target} can grant a role on a resource or resource group, but not above."),
                );
            }
        }),
    },
    Rule {
        name: "timeout-format",
        level: Level::Error,
        why: "Terraform takes a timeout as a number with a unit, such as `45m` or `1h30m`.",
        source: "https://developer.hashicorp.com/terraform/language/resources/syntax#operation-timeouts",
        check: Check::Workload(|workload, report| {
            for timeout in workload.timeouts().children::<Text>() {
                let is_part =
                    |part: &str| part.strip_suffix(['s', 'm', 'h']).is_some_and(|number| number.parse::<f64>().is_ok());
                if let Some(text) = timeout.get().filter(|text| !text.split_inclusive(['s', 'm', 'h']).all(is_part)) {
                    let is_left_out = report.target.is_some_and(|target| !target.is_terraform());
                    report
                        .add(&timeout, format!("The timeout `{text}` needs a unit, as in `45m`."))
                        .only_warn_if(is_left_out);
                }
            }
        }),
    },
];
