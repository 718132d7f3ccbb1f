//! A role assignment.

use super::*;
use crate::azure::{is_guid, role_name};
use crate::plan::{Expr, Function, Plan, Resource, Term};
use crate::render::Block;
use crate::schema::{Declared, RoleAssignment};

pub static TYPE: ResourceType = ResourceType {
    symbol: "role",
    azurerm_type: Some("azurerm_role_assignment"),
    placement: Placement::Scope,
    settings: &[
        setting("properties.roleDefinitionId", &["role_definition_name"], SettingValue::Computed).converted(by_name),
        setting("properties.roleDefinitionId", &["role_definition_id"], SettingValue::Computed).converted(by_id),
    ],
    properties: Some(RoleAssignment::KIND),
    fixed: &[
        fixed_by_azure("properties.roleDefinitionId"),
        fixed_by_azure("properties.principalId"),
        fixed_by_azurerm("properties"),
    ],
    complete_azurerm: Some(name_as_arm_does),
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
    let name = named_by(definition).filter(|role| !is_guid(role))?;
    Some(Term { field: definition.field.clone(), ..Term::text(name) })
}

fn by_id(_: &Plan, definition: &Term) -> Option<Term> {
    let guid = named_by(definition).filter(|role| is_guid(role))?;
    let id = Term::text(format!("/providers/Microsoft.Authorization/roleDefinitions/{guid}"));
    Some(Term { field: definition.field.clone(), ..id })
}

/// The namespace in which ARM's `guid()` makes a UUID of its arguments, joined by hyphens.
const ARM_GUID_NAMESPACE: &str = "11fb06fb-712d-4ddd-98c7-e71bbd588830";

/// Azure refuses the same assignment under a second GUID, so a new one gets the GUID that a template would give it.
fn name_as_arm_does(_: &Plan, assignment: &Resource, block: &mut Block) {
    block.remove("name");
    let Expr::Function(Function::StableGuid, arguments) = &assignment.name.expr else { return };
    // No template has this assignment.
    if assignment.name.any(&|expr| matches!(expr, Expr::Function(Function::DeployerId, _))) {
        return;
    }
    let parts: Vec<Term> = arguments.iter().flat_map(|argument| ["-".into(), argument.clone()]).skip(1).collect();
    let name = Term::call("uuidv5", [ARM_GUID_NAMESPACE.into(), Term::join(parts)]);
    block.arguments.insert(0, ("name".to_owned(), name));
    block.ignore_changes(&["name"], "An assignment that exists keeps its GUID.");
}
