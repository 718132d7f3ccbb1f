//! What a target, its state, its pipeline or a running system cannot take.

pub mod addresses;
pub mod adoption;
pub mod delivery;
pub mod outputs;
pub mod pipeline;
pub mod providers;
pub mod targets;
pub mod templates;
