//! What the declarations of apps and jobs share.

use super::attribute::attribute;
use super::*;

/// That of the system-assigned identity.
pub const PRINCIPAL_ID: Attribute =
    Attribute(&attribute("principalId", "identity.principalId", "identity[0].principal_id"));
/// That of the first container.
pub const IMAGE: Attribute =
    Attribute(&attribute("image", "properties.template.containers[0].image", "template[0].container[0].image"));

pub(super) const NAMING: Naming = Naming::by_default(|stems| stems.key.clone());
pub(super) const ENVIRONMENT: Fixed = fixed_by_azure("properties.environmentId");
