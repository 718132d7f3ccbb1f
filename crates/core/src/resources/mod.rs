//! The types of resource that Stowplan knows, each declared in a file of its own.
//!
//! Lowering, printing, importing, rules, forms, the map, `diff` and the manual read these declarations. So a new type
//! is one file, with its `mod` and its line in the list below.

pub mod app;
pub(crate) mod attribute;
pub mod certificate;
pub mod dapr_component;
mod declaration;
pub mod dns_link;
pub mod dns_record;
pub mod dns_zone;
pub mod domain;
pub mod endpoint;
pub mod endpoint_zones;
pub mod environment;
pub mod file_share;
pub mod firewall;
pub mod group;
pub mod identity;
pub mod insights;
pub mod job;
pub mod lock;
mod naming;
pub mod network;
mod owner;
pub mod password;
pub mod registry;
pub mod role;
pub mod route;
pub mod service;
pub mod sign_in;
pub mod subnet;
pub mod vault;
pub mod vault_secret;
pub mod workload;
pub mod workspace;

pub use attribute::{Attribute, AttributeType};
pub use declaration::*;
pub use naming::{NameFormat, Naming, Stems};
pub use owner::Owner;
pub use service::BackingKind;

/// The version of the Container Apps API whose names the definition uses.
pub const APP_API_VERSION: &str = "2026-01-01";

macro_rules! resource_types {
    ($($kind:ident in $module:ident,)* ; $($later_kind:ident in $later_module:ident,)*) => {
        /// The order is the one in which resources are lowered and written.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum ResourceKind {
            $($kind,)*
            /// A backing service or a part of one, which [`crate::services`] declares.
            Backing(BackingKind),
            $($later_kind,)*
        }

        impl ResourceKind {
            pub const ALL: &[Self] = &[$(Self::$kind,)* $(Self::$later_kind,)*];

            pub fn declaration(self) -> &'static ResourceType {
                match self {
                    $(Self::$kind => &$module::TYPE,)*
                    Self::Backing(kind) => kind.0,
                    $(Self::$later_kind => &$later_module::TYPE,)*
                }
            }
        }
    };
}

resource_types! {
    Group in group,
    Network in network,
    Subnet in subnet,
    Workspace in workspace,
    Insights in insights,
    Environment in environment,
    Storage in file_share,
    DaprComponent in dapr_component,
    Registry in registry,
    Vault in vault,
    VaultSecret in vault_secret,
    Identity in identity,
    Service in service,
    Password in password,
    ;
    DnsZone in dns_zone,
    DnsLink in dns_link,
    DnsRecord in dns_record,
    Endpoint in endpoint,
    EndpointZones in endpoint_zones,
    App in app,
    Job in job,
    SignIn in sign_in,
    Route in route,
    Domain in domain,
    Certificate in certificate,
    Role in role,
    Lock in lock,
}

impl ResourceKind {
    /// The kind of an ARM type, with or without its API version.
    pub fn of_arm_type(name: &str) -> Option<Self> {
        let name = name.split_once('@').map_or(name, |(name, _)| name);
        Self::imported().find(|kind| kind.arm_type().eq_ignore_ascii_case(name))
    }

    pub fn of_azurerm_type(name: &str) -> Option<Self> {
        Self::imported().find(|kind| kind.declaration().azurerm_type == Some(name))
    }

    fn imported() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|kind| kind.declaration().is_imported)
    }

    /// The type and name of the part that stands between a child and its parent.
    pub fn way_to_parent(self) -> Option<&'static str> {
        match self.declaration().placement {
            Placement::Parent(parent) => parent.way,
            Placement::Subscription | Placement::Group | Placement::Scope | Placement::State => None,
        }
    }

    /// What stands in a child's id between its parent's id and its own name.
    pub fn path_below_parent(self) -> String {
        let own = self.arm_type().rsplit('/').next().unwrap_or(self.arm_type());
        self.way_to_parent().map_or_else(|| own.to_owned(), |way| format!("{way}/{own}"))
    }

    pub fn noun(self) -> &'static str {
        self.declaration().noun
    }

    pub fn arm_type(self) -> &'static str {
        self.declaration().arm_type
    }

    pub fn api_version(self) -> &'static str {
        self.declaration().api_version
    }

    pub fn versioned_type(self) -> String {
        format!("{}@{}", self.arm_type(), self.api_version())
    }

    pub fn is_workload(self) -> bool {
        matches!(self, Self::App | Self::Job)
    }

    /// Whether it applies to another resource, instead of being its child.
    pub fn is_extension(self) -> bool {
        matches!(self.declaration().placement, Placement::Scope)
    }

    pub fn has_location(self) -> bool {
        match self.declaration().placement {
            Placement::Subscription | Placement::Group => true,
            Placement::Parent(parent) => parent.has_own_location,
            Placement::Scope | Placement::State => false,
        }
    }
}
