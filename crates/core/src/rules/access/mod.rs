//! Secrets, identities, roles and sign-in.

pub mod governance;
pub mod identities;
pub mod registries;
pub mod secrets;
pub mod service_access;
pub mod sign_in;
pub mod vaults;
