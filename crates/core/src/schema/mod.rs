//! Every field of a definition, declared once.
//!
//! A declaration gives the typed accessor, the type and range findings, the form's label and help, the azurerm
//! mapping, the JSON Schema and the reference page. Inside `configuration` and `template`, keys are those of the
//! Azure API, version 2026-01-01. The fields of a neighbour stand with its type, in [`crate::resources`].

/// Declares an object of the definition. `Name: Base` inherits the fields of `Base` and may override them.
/// A [`Form`] may follow the fields, after `in`.
macro_rules! shape {
    ($(#[$doc:meta])* $name:ident $(: $base:ident)? { $($fields:tt)* }) => {
        shape!($(#[$doc])* $name $(: $base)? { $($fields)* } in Form::Plain);
    };
    ($(#[$doc:meta])* $name:ident $(: $base:ident)? { $($accessor:ident: $type:ty = $field:expr;)* } in $form:expr) => {
        $(#[$doc])*
        pub struct $name;

        impl Declared for $name {
            const KIND: Kind = Kind::Object(&Shape {
                name: stringify!($name),
                bases: &[$($base::KIND)?],
                own_fields: &[$($field.holding(<$type>::KIND)),*],
                form: $form,
            });
        }

        impl<'a> At<'a, $name> {
            $(pub fn base(&self) -> At<'a, $base> {
                self.cast()
            })?
            $(pub fn $accessor(&self) -> At<'a, $type> {
                self.child(const { &$field.holding(<$type>::KIND) })
            })*
        }
    };
}

pub(crate) use shape;

mod accessor;
mod adoption;
mod container;
mod delivery;
mod environment;
mod field;
mod ingress;
mod job;
mod project;
mod route;
mod scale;
mod service;
mod short_forms;
mod sign_in;
mod workload;

pub use accessor::*;
pub use adoption::*;
pub use container::*;
pub use delivery::*;
pub use environment::*;
pub use field::*;
pub use ingress::*;
pub use job::*;
pub use project::*;
pub use route::*;
pub use scale::*;
pub use service::*;
pub use short_forms::spell_out;
pub use sign_in::*;
pub use workload::*;

pub use crate::resources::group::ResourceGroup;
pub use crate::resources::identity::Identity;
pub use crate::resources::network::{Network, OtherSubnet};
pub use crate::resources::registry::ProjectRegistry;
pub use crate::resources::vault::KeyVault;
pub use crate::resources::workspace::Workspace;
