//! What stands around the workloads: their environment and their services.

pub mod environment;
pub mod services;
pub mod uses;
