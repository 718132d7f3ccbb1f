//! Built-in sign-in, which stands in front of an app.

use super::*;

shape!(SignIn {
    entra: Entra = field("entra", "Microsoft Entra", "The application that you have registered, and who may enter.")
        .required();
    unauthenticated: Text = field(
        "unauthenticated",
        "Strangers get",
        "A browser is sent to sign in. An API answers with a status, or decides for itself.",
    )
    .one_of(&["RedirectToLoginPage", "Return401", "Return403", "AllowAnonymous"])
    .written("RedirectToLoginPage")
    .inputs_only();
    open_paths: List<Text> = field("openPaths", "Open paths", "Paths that need no sign-in, such as /health.")
        .inputs_only();
    token_store: BlobPlace = field(
        "tokenStore",
        "Token store",
        "Keeps users' tokens, for an app that calls other APIs in their name.",
    );
    behind_proxy: Flag = field(
        "behindProxy",
        "Behind a proxy",
        "Take the host name from X-Forwarded-Host, as Front Door sends it.",
    )
    .default("false")
    .literal()
    .advanced();
});

shape!(Entra {
    client_id: Text = field("clientId", "Client id", "The application (client) id of the registration.")
        .required().inputs_only();
    client_secret_ref: Text = field(
        "clientSecretRef",
        "Client secret",
        "One of the app's secrets. Left out, the app's identity proves who it is.",
    )
    .literal()
    .refers(Names::Secret);
    allowed_groups: List<Text> = field(
        "allowedGroups",
        "Groups",
        "The object ids of groups that may enter. With no groups or users, the whole tenant may.",
    );
    allowed_users: List<Text> = field(
        "allowedUsers",
        "Users",
        "The object ids of users and identities that may enter.",
    );
    allowed_applications: List<Text> = field(
        "allowedApplications",
        "Applications",
        "The client ids of the applications that may call.",
    ).advanced();
    audiences: List<Text> = field(
        "audiences",
        "Audiences",
        "Further audiences that a token may name, such as api://orders.",
    ).inputs_only().advanced();
    tenant_id: Text = field("tenantId", "Tenant", "Left out, it is the subscription's.").inputs_only().advanced();
});

impl At<'_, SignIn> {
    pub fn is_secretless(&self) -> bool {
        self.is_set() && !self.entra().client_secret_ref().is_set()
    }
}
