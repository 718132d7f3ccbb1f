//! A user-assigned managed identity.

use super::attribute::attribute;
use super::*;
use crate::schema::*;

shape!(Identity: Neighbour {
    grants: List<Grant> = field("grants", "Grants", "Roles that this identity holds on other resources.")
        .also_for_existing();
    enabled: Flag = field(
        "enabled",
        "Deployed",
        "If its workloads are deployed in some stages only, give it the same input as theirs.",
    )
    .default("true")
    .inputs_only()
    .advanced();
    moved_from: Text = MOVED_FROM;
});

pub const CLIENT_ID: Attribute = Attribute(&attribute("clientId", "properties.clientId", "client_id"));
pub const PRINCIPAL_ID: Attribute = Attribute(&attribute("principalId", "properties.principalId", "principal_id"));

const NAME: NameFormat = NameFormat { noun: "identity", length: (3, 128), marks: "-_", ..NameFormat::ANY_CASE };

pub static TYPE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_user_assigned_identity"),
    section: Some(DefinitionSection::Keyed("identities")),
    naming: Some(
        Naming::by_default(|stems| format!("id-{}-{}{}", stems.project, stems.key, stems.stage)).in_format(NAME),
    ),
    attributes: &[Attribute::ID, Attribute::NAME, CLIENT_ID, PRINCIPAL_ID],
    loss: Some("Any role that it was given elsewhere goes with it."),
    ..ResourceType::new("identity", "Microsoft.ManagedIdentity/userAssignedIdentities", "2024-11-30")
};
