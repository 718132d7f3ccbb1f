//! The outputs that a definition renders to.

use std::fmt;
use std::str::FromStr;

use crate::plan::Provider;
use crate::resources::ResourceKind;
use crate::schema::{At, Workload};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    Terraform,
    TerraformModule,
    Azapi,
    CloudAstro,
    Bicep,
    Arm,
    Marketplace,
    AzdBicep,
    AzdTerraform,
}

impl Target {
    pub const ALL: &[Self] = &[
        Self::Terraform,
        Self::Bicep,
        Self::AzdBicep,
        Self::AzdTerraform,
        Self::TerraformModule,
        Self::Azapi,
        Self::CloudAstro,
        Self::Arm,
        Self::Marketplace,
    ];

    /// The name that commands, functions and policies use.
    pub fn name(self) -> &'static str {
        self.labels().0
    }

    pub fn title(self) -> &'static str {
        self.labels().1
    }

    fn labels(self) -> (&'static str, &'static str) {
        match self {
            Self::Terraform => ("terraform", "Terraform"),
            Self::TerraformModule => ("terraform-module", "Terraform module"),
            Self::Azapi => ("azapi", "Terraform on azapi"),
            Self::CloudAstro => ("cloudastro", "CloudAstro module calls"),
            Self::Bicep => ("bicep", "Bicep"),
            Self::Arm => ("arm", "ARM template"),
            Self::Marketplace => ("marketplace", "Marketplace package"),
            Self::AzdBicep => ("azd-bicep", "azd with Bicep"),
            Self::AzdTerraform => ("azd-terraform", "azd with Terraform"),
        }
    }

    pub(crate) fn is_azd(self) -> bool {
        matches!(self, Self::AzdBicep | Self::AzdTerraform)
    }

    #[doc(hidden)]
    pub fn is_terraform(self) -> bool {
        self.uses_azurerm() || self == Self::Azapi
    }

    /// Whether it is a whole Terraform configuration, which can have a backend.
    pub(crate) fn has_state(self) -> bool {
        self.is_terraform() && self != Self::TerraformModule
    }

    #[doc(hidden)]
    pub fn can_have_pipeline(self) -> bool {
        matches!(self, Self::Terraform | Self::Azapi | Self::Bicep | Self::AzdBicep | Self::AzdTerraform)
    }

    pub(crate) fn uses_azurerm(self) -> bool {
        matches!(self, Self::Terraform | Self::TerraformModule | Self::CloudAstro | Self::AzdTerraform)
    }

    pub(crate) fn uses_azurerm_for(self, workload: &At<Workload>) -> bool {
        self.uses_azurerm() && !workload.provider().is("azapi")
    }

    /// Each resource has a provider of its own, so one that needs azapi takes no other with it.
    pub(crate) fn provider_for(self, kind: ResourceKind, asks_for_azapi: bool) -> Provider {
        if !self.is_terraform() {
            Provider::Arm
        } else if kind == ResourceKind::Password {
            Provider::Random
        } else if self == Self::Azapi || asks_for_azapi || kind.declaration().azurerm_type.is_none() {
            Provider::Azapi
        } else if self == Self::CloudAstro && kind.is_workload() {
            Provider::CloudAstro
        } else {
            Provider::Azurerm
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|target| target.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|target| target.name()).collect();
            format!("There is no target `{name}`. Use {}.", crate::words::one_of(&names))
        })
    }
}
