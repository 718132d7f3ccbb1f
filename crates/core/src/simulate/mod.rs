//! What probes, scale rules and schedules will do. Callers pass in the time.

pub mod probes;
pub mod scale;
pub mod schedule;
pub mod traffic;
