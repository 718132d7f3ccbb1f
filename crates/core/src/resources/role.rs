//! A role assignment.

use super::*;
use crate::azure::{is_guid, is_renamed_role, role_name};
use crate::plan::{Expr, Function, Plan, Resource, Term};
use crate::render::Block;
use crate::schema::{Declared, RoleAssignment};

pub static TYPE: ResourceType = ResourceType {
    symbol: "role",
    azurerm_type: Some("azurerm_role_assignment"),
    placement: Placement::Scope,
    settings: &[
        setting("properties.roleDefinitionId", &["role_definition_name"], SettingValue::Computed).converted(by_name),
        // `complete_block` writes this one, because it needs the scope.
        setting("properties.roleDefinitionId", &["role_definition_id"], SettingValue::Computed).converted(|_, _| None),
    ],
    properties: Some(RoleAssignment::KIND),
    fixed: &[
        fixed_by_azure("properties.roleDefinitionId"),
        fixed_by_azure("properties.principalId"),
        fixed_by_azurerm("properties"),
    ],
    complete_azurerm: Some(complete_block),
    ..ResourceType::new("role assignment", "Microsoft.Authorization/roleAssignments", "2022-04-01")
};

/// A role that has no known GUID keeps its name, which only azurerm can look up.
pub(crate) fn definition_of(role: &str) -> Term {
    let guid = crate::azure::role_guid(role).map(str::to_lowercase);
    Term::function(Function::RoleDefinition, [Term::text(guid.unwrap_or_else(|| role.to_owned()))])
}

/// The role's name where Stowplan knows it, or else what the definition says.
pub(crate) fn named_by(definition: &Term) -> Option<&str> {
    let Expr::Function(Function::RoleDefinition, arguments) = &definition.expr else { return None };
    let role = arguments.first()?.as_text()?;
    Some(role_name(role).unwrap_or(role))
}

fn by_name(_: &Plan, definition: &Term) -> Option<Term> {
    let name = named_by(definition).filter(|role| !is_guid(role) && !is_renamed_role(role))?;
    Some(Term { field: definition.field.clone(), ..Term::text(name) })
}

/// The full id of a role as Azure answers it: in the subscription of the scope, or else in `own_subscription`.
pub(crate) fn id_at_scope(guid: Term, scope: &Term, own_subscription: Term) -> Term {
    let pieces = scope.split("/");
    let subscription = match pieces.get(1).and_then(Term::as_text) {
        Some("providers") => None,
        Some("subscriptions") if pieces.len() > 2 => Some(pieces[2].clone()),
        _ if matches!(scope.expr, Expr::Input(_)) => {
            Some(Term::function(Function::Piece(2), [scope.clone(), "/".into()]))
        }
        _ => Some(own_subscription),
    };
    let prefix = subscription.map_or("".into(), |id| Term::join(["/subscriptions/".into(), id]));
    Term::join([prefix, "/providers/Microsoft.Authorization/roleDefinitions/".into(), guid])
}

fn complete_block(plan: &Plan, assignment: &Resource, block: &mut Block) {
    if let Some(definition) = assignment.properties().get("roleDefinitionId")
        && let Expr::Function(_, arguments) = &definition.expr
        && !block.has("role_definition_name")
    {
        // Any other spelling than Azure's own would replace the assignment on every plan.
        let own_subscription = Term::function(Function::SubscriptionId, []);
        let id = id_at_scope(arguments[0].clone(), &plan.anchor_id(assignment), own_subscription);
        block.set("role_definition_id", Term { field: definition.field.clone(), ..id });
    }
    name_as_arm_does(assignment, block);
}

/// The namespace in which ARM's `guid()` makes a UUID of its arguments, joined by hyphens.
const ARM_GUID_NAMESPACE: &str = "11fb06fb-712d-4ddd-98c7-e71bbd588830";

/// Azure refuses the same assignment under a second GUID, so a new one gets the GUID that a template would give it.
fn name_as_arm_does(assignment: &Resource, block: &mut Block) {
    block.remove("name");
    // No template has this assignment.
    if assignment.is_role_of_deployer() {
        return;
    }
    let name = guid_as_arm_does(&assignment.name).unwrap_or_else(|| assignment.name.clone());
    block.arguments.insert(0, ("name".to_owned(), name));
    block.ignore_changes(&["name"], "An assignment that exists keeps its GUID.");
}

/// Terraform's way to the GUID that a template makes, if `name` is one.
pub(crate) fn guid_as_arm_does(name: &Term) -> Option<Term> {
    let Expr::Function(Function::StableGuid, arguments) = &name.expr else { return None };
    let parts: Vec<Term> = arguments.iter().flat_map(|argument| ["-".into(), argument.clone()]).skip(1).collect();
    Some(Term::call("uuidv5", [ARM_GUID_NAMESPACE.into(), Term::join(parts)]))
}
