//! The free certificate that Azure issues for a custom domain.

use super::*;

pub static TYPE: ResourceType = ResourceType {
    azurerm_type: Some("azurerm_container_app_environment_managed_certificate"),
    placement: Placement::Parent(Parent {
        has_own_location: true,
        ..child_of(ResourceKind::Environment, environment::ID_ARGUMENT)
    }),
    settings: &[
        setting("properties.subjectName", &["subject_name"], SettingValue::Computed),
        setting("properties.domainControlValidation", &["domain_control_validation"], SettingValue::Computed),
    ],
    fixed: &[fixed_by_azurerm("properties")],
    ..ResourceType::new("certificate", "Microsoft.App/managedEnvironments/managedCertificates", APP_API_VERSION)
};
