//! How requests reach an app, and how an app reaches others.

pub mod calls;
pub mod domains;
pub mod ingress;
pub mod network;
pub mod ports;
pub mod private;
pub mod routes;
pub mod traffic;
