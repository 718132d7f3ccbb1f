//! What runs inside an app or a job, and how it scales.

pub mod containers;
pub mod dapr;
pub mod env;
pub mod jobs;
pub mod listening;
pub mod probes;
pub mod scale;
pub mod scaler_metadata;
pub mod scalers;
pub mod sizes;
pub mod volumes;
