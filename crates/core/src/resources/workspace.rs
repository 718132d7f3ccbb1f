//! The Log Analytics workspace.

use super::attribute::attribute;
use super::*;
use crate::cost::{dollars, prices};
use crate::schema::*;

shape!(Workspace: Neighbour {
    retention_in_days: Integer = field("retentionInDays", "Retention (days)", "How long logs are kept.")
        .written("30")
        .range(30, 730);
});

pub const CUSTOMER_ID: Attribute = Attribute(&attribute("customerId", "properties.customerId", "workspace_id"));
pub const SHARED_KEY: Attribute =
    Attribute(&attribute("sharedKey", "primarySharedKey", "primary_shared_key").secret().given_by("sharedKeys"));

const NAME: NameFormat = NameFormat { noun: "workspace", length: (4, 63), ..NameFormat::ANY_CASE };

pub static TYPE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_log_analytics_workspace"),
    section: Some(DefinitionSection::Single("workspace", is_needed)),
    naming: Some(Naming::by_default(|stems| format!("log-{}{}", stems.project, stems.stage)).in_format(NAME)),
    attributes: &[Attribute::ID, Attribute::NAME],
    internal_attributes: &[CUSTOMER_ID, SHARED_KEY],
    settings: &[
        setting("properties.sku.name", &["sku"], SettingValue::Text("PerGB2018")),
        setting("properties.retentionInDays", &["retention_in_days"], SettingValue::Field("retentionInDays")),
    ],
    price: |workspace, bill| bill.depends_on_use(workspace, &format!("logs, at {} a GB,", dollars(prices::of("logs")))),
    loss: Some("Its logs go with it."),
    ..ResourceType::new("workspace", "Microsoft.OperationalInsights/workspaces", "2025-07-01")
};

fn is_needed(project: &At<Project>) -> bool {
    let (environment, insights) = (project.environment(), project.app_insights());
    let takes_logs = !environment.base().is_existing() && environment.logs().is("log-analytics");
    let takes_traces = insights.is_set() && !insights.is_existing();
    project.workspace().is_set() || takes_logs || takes_traces
}
