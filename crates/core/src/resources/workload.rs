//! What the declarations of apps and jobs share.

use super::attribute::{attribute, built};
use super::*;

/// That of the system-assigned identity.
pub const PRINCIPAL_ID: Attribute =
    Attribute(&attribute("principalId", "identity.principalId", "identity[0].principal_id"));
/// That of the first container.
pub const IMAGE: Attribute =
    Attribute(&attribute("image", "properties.template.containers[0].image", "template[0].container[0].image"));

/// These are of the identity as which the workload reaches its services.
pub const IDENTITY_ID: Attribute = Attribute(&built("identityId"));
pub const IDENTITY_NAME: Attribute = Attribute(&built("identityName"));
pub const IDENTITY_CLIENT_ID: Attribute = Attribute(&built("identityClientId"));
pub const IDENTITY_PRINCIPAL_ID: Attribute = Attribute(&built("identityPrincipalId"));

/// Each of them, with the identity's own attribute that it stands for.
pub const OF_IDENTITY: [(Attribute, Attribute); 4] = [
    (IDENTITY_ID, Attribute::ID),
    (IDENTITY_NAME, Attribute::NAME),
    (IDENTITY_CLIENT_ID, identity::CLIENT_ID),
    (IDENTITY_PRINCIPAL_ID, identity::PRINCIPAL_ID),
];

pub(super) const NAMING: Naming = Naming::by_default(|stems| stems.key.clone());
pub(super) const ENVIRONMENT: FixedSetting = fixed_by_azure("properties.environmentId");
