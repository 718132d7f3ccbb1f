//! The importers, tried through their public interface.

mod arm;
mod az;
mod bicep;
mod carrying;
mod changes;
mod choices;
mod compose;
mod layers;
mod limits;
mod mutation;
mod roots;
mod samples;
mod secrets;
mod source_rules;
mod support;
mod terraform;
mod terraform_providers;
mod wiring;
