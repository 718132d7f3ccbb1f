//! What the format itself demands: types, keys, references, names and stages.

pub mod keys;
pub mod limits;
pub mod name_format;
pub mod naming;
pub mod references;
pub mod stages;
pub mod structure;
pub mod switches;
