//! What probes, scale rules, schedules and changes will do. Callers pass in the time.

pub mod changes;
pub mod map;
pub mod probes;
pub mod scale;
pub mod schedule;
mod settings;
pub mod traffic;
