//! The resource group that holds the project.

use super::attribute::attribute;
use super::*;
use crate::schema::*;

shape!(ResourceGroup {
    name: Text = field(
        "name",
        "Name",
        "Left out, a new group is named after the project, and an existing one is asked for.",
    )
    .inputs_only();
    existing: Flag = field("existing", "Exists already", "Look it up instead of creating it.")
        .default("false").literal();
    tags: Map<Text> = field("tags", "Tags", "Added to the project's tags, on a group that Terraform or azd creates.")
        .inputs_only().advanced();
});

const LOCATION: Attribute = Attribute(&attribute("location", "location", "location"));

pub static TYPE: ResourceType = ResourceType {
    symbol: "group",
    azurerm_type: Some("azurerm_resource_group"),
    placement: Placement::Subscription,
    section: Some(DefinitionSection::Single("resourceGroup", |_| true)),
    naming: Some(Naming::by_default(|stems| format!("rg-{}{}", stems.project, stems.stage))),
    attributes: &[Attribute::ID, Attribute::NAME, LOCATION],
    loss: Some("azurerm refuses to delete a group that still holds other resources. azapi deletes those with it."),
    ..ResourceType::new("resource group", "Microsoft.Resources/resourceGroups", "2024-03-01")
};
