//! An app's built-in sign-in. azurerm has no resource for it.

use super::*;

/// The secret under which Azure looks for the identity that stands in for a client secret.
pub const IDENTITY_SECRET: &str = "override-use-mi-fic-assertion-client-id";

pub const LOGIN_ENDPOINT: &str = "https://login.microsoftonline.com/";
/// The path at which Entra sends a browser back to the app.
pub const CALLBACK: &str = "/.auth/login/aad/callback";

/// The first in which an identity can open the token store.
const API_VERSION: &str = "2026-07-01";

pub static TYPE: ResourceType = ResourceType {
    symbol: "sign in",
    is_newer_than_azapi: true,
    is_imported: false,
    placement: Placement::Parent(child_of(ResourceKind::App, "")),
    loss: Some("Without it, the app lets everyone in."),
    ..ResourceType::new("sign-in", "Microsoft.App/containerApps/authConfigs", API_VERSION)
};
