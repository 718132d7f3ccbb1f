//! Checks definitions of Azure Container Apps and jobs, and renders them to Terraform, Bicep and azd projects.
//!
//! ```
//! use stowplan_core::{Definition, Target};
//!
//! let text = "
//! stowplan: 1
//! name: shop
//! apps:
//!   web:
//!     configuration: { ingress: { external: true, targetPort: 80 } }
//!     template: { containers: [{ name: web, image: 'nginx:1.29' }] }
//! ";
//! let rendered = Definition::parse("stowplan.yaml", text)?.render(Target::Bicep, None);
//! assert_eq!(rendered.findings, []);
//! assert!(rendered.files.iter().any(|file| file.path == "main.bicep"));
//! # Ok::<(), stowplan_core::ReadError>(())
//! ```
//!
//! The crate has no files, clock or randomness. What this page lists is stable. The hidden modules serve Stowplan's
//! other crates, and change with them.

mod checksum;
mod definition;
mod diff;
mod finding;
mod graph;
mod implied;
mod renames;
mod target;

#[doc(hidden)]
pub mod azure;
#[doc(hidden)]
pub mod cost;
#[doc(hidden)]
pub mod document;
#[doc(hidden)]
pub mod editing;
#[doc(hidden)]
pub mod expand;
#[doc(hidden)]
pub mod inputs;
#[doc(hidden)]
pub mod lower;
#[doc(hidden)]
pub mod map;
#[doc(hidden)]
pub mod names;
#[doc(hidden)]
pub mod needs;
#[doc(hidden)]
pub mod order;
#[doc(hidden)]
pub mod outline;
#[doc(hidden)]
pub mod plan;
#[doc(hidden)]
pub mod policy;
#[doc(hidden)]
pub mod reference;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod resources;
#[doc(hidden)]
pub mod rules;
#[doc(hidden)]
pub mod schema;
#[doc(hidden)]
pub mod secrets;
#[doc(hidden)]
pub mod services;
#[doc(hidden)]
pub mod silences;
#[doc(hidden)]
pub mod simulate;
#[doc(hidden)]
pub mod wiring;
#[doc(hidden)]
pub mod words;

pub use cost::{Cost, CostChange, CostItem, Monthly};
pub use definition::{Definition, Options, Rendered};
pub use diff::{Change, Diff, Effect};
pub use document::ReadError;
#[doc(hidden)]
pub use finding::{Dependency, Occurrence};
pub use finding::{Finding, Fix, Provenance, Related, Severity, Span};
pub use outline::{Position, TextEdit, TextRange};
pub use policy::Policy;
pub use render::File;
pub use rules::Rule;
pub use target::Target;
