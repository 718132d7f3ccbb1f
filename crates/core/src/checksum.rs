//! A checksum that is the same on every machine and in every release. It does not withstand an attacker.

use std::hash::Hasher;

/// Sixteen hexadecimal digits.
pub fn checksum(text: &str) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(text.as_bytes());
    format!("{:016x}", hasher.finish())
}

/// Four digits that depend on all of the text.
pub fn tag(text: &str) -> String {
    checksum(text).split_off(12)
}
