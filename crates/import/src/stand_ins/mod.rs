//! Stand-ins for the Azure Verified Modules that azd's templates are made of, since remote modules are never fetched.
//!
//! Each says in Bicep what its module deploys, as far as a definition has room for it.

use std::rc::Rc;

use stowplan_core::resources::ResourceKind;

use crate::files::Loader;
use crate::syntax::{Syntax, SyntaxKind, Unit, bicep};

/// What every module takes.
const COMMON: &str = "
param location string = resourceGroup().location
param tags object?
param enableTelemetry bool?
";

/// What every module for one resource adds. It names the resource `this`.
const SINGLE: &str = "
param name string
param roleAssignments array = []
resource assignments 'Microsoft.Authorization/roleAssignments' = [for each in roleAssignments: {
  scope: this
  properties: { principalId: each.principalId, roleDefinitionId: each.roleDefinitionIdOrName, condition: each.?condition }
}]
output name string = name
output resourceId string = this.id
";

/// The path of a module, the resource that it wraps, that resource's settings, and the rest of the stand-in.
const RESOURCES: [(&str, ResourceKind, &str, &str); 7] = [
    ("resources/resource-group", ResourceKind::Group, "", ""),
    (
        "managed-identity/user-assigned-identity",
        ResourceKind::Identity,
        "",
        "output principalId string = this.properties.principalId
         output clientId string = this.properties.clientId",
    ),
    (
        "container-registry/registry",
        ResourceKind::Registry,
        "sku: { name: acrSku }, properties: { adminUserEnabled: acrAdminUserEnabled }",
        "param acrSku string?
         param acrAdminUserEnabled bool?
         output loginServer string = this.properties.loginServer",
    ),
    (
        "key-vault/vault",
        ResourceKind::Vault,
        "properties: { enableRbacAuthorization: enableRbacAuthorization }",
        "param enableRbacAuthorization bool = true
         output uri string = this.properties.vaultUri",
    ),
    (
        "operational-insights/workspace",
        ResourceKind::Workspace,
        "properties: { retentionInDays: dataRetention }",
        "param dataRetention int = 365
         output logAnalyticsWorkspaceId string = this.properties.customerId",
    ),
    (
        "insights/component",
        ResourceKind::Insights,
        "",
        "param workspaceResourceId string
         output connectionString string = this.properties.ConnectionString",
    ),
    ("app/managed-environment", ResourceKind::Environment, "properties: settings", include_str!("environment.bicep")),
];

fn text_for(path: &str) -> Option<String> {
    let own = match path {
        "ptn/azd/container-app-upsert" | "ptn/azd/acr-container-app" => include_str!("app.bicep").to_owned(),
        "ptn/azd/container-apps-stack" => [include_str!("stack.bicep"), include_str!("environment.bicep")].concat(),
        "ptn/azd/monitoring" => include_str!("monitoring.bicep").to_owned(),
        _ => {
            let (_, kind, settings, rest) = RESOURCES.iter().find(|(it, ..)| Some(*it) == path.strip_prefix("res/"))?;
            let kind = kind.arm_type();
            format!(
                "{SINGLE}resource this '{kind}' = {{ name: name, location: location, tags: tags, {settings} }}\n{rest}"
            )
        }
    };
    Some(COMMON.to_owned() + &own)
}

/// The stand-in for the module at an address such as `br/public:avm/res/key-vault/vault:0.12.0`.
pub fn unit_for(address: &str, loader: &Loader) -> Option<Rc<Unit>> {
    let (path, _version) = address.strip_prefix("br")?.split_once("avm/")?.1.split_once(':')?;
    let parse = || text_for(path).map(|text| Ok(Unit { is_stand_in: true, ..bicep::parse("", &text)?.0 })).transpose();
    loader.cached(address.to_owned(), parse).ok()?
}

/// The arguments of a call that its stand-in does not take, as one object.
pub fn other_arguments(unit: &Unit, call: &Syntax) -> Syntax {
    let is_other = |(key, _): &&(Syntax, Syntax)| key.as_text().is_some_and(|name| !unit.symbols.contains_key(&*name));
    call.with(SyntaxKind::Object(
        call.get("params").into_iter().flat_map(Syntax::entries).filter(is_other).cloned().collect(),
    ))
}
