//! Application Insights, which keeps its data in the project's workspace.

use super::attribute::attribute;
use super::*;

pub const CONNECTION_STRING: Attribute =
    Attribute(&attribute("connectionString", "properties.ConnectionString", "connection_string").secret());

/// Older SDKs take this in place of the connection string.
const INSTRUMENTATION_KEY: Attribute =
    Attribute(&attribute("instrumentationKey", "properties.InstrumentationKey", "instrumentation_key").secret());

pub static TYPE: ResourceType = ResourceType {
    symbol: "app insights",
    azurerm_type: Some("azurerm_application_insights"),
    section: Some(DefinitionSection::Single("appInsights", |project| project.app_insights().is_set())),
    naming: Some(Naming::by_default(|stems| format!("appi-{}{}", stems.project, stems.stage))),
    attributes: &[Attribute::ID, Attribute::NAME, CONNECTION_STRING, INSTRUMENTATION_KEY],
    settings: &[
        setting("kind", &[], SettingValue::Text("web")),
        setting("properties.Application_Type", &["application_type"], SettingValue::Text("web")),
        setting("properties.WorkspaceResourceId", &["workspace_id"], SettingValue::IdOf(ResourceKind::Workspace)),
    ],
    price: |insights, bill| bill.depends_on_use(insights, "its traces, as logs of the workspace"),
    ..ResourceType::new("Application Insights", "Microsoft.Insights/components", "2020-02-02")
};
