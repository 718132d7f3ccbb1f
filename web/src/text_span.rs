//! Where two versions of a text differ, and the browser's offsets into a text.

use std::ops::Range;

/// The bytes of `new` that stand in the place of something else in `old`, and how many characters that had.
pub fn difference(old: &str, new: &str) -> (Range<usize>, usize) {
    let same = |pair: &(char, char)| pair.0 == pair.1;
    let start: usize = old.chars().zip(new.chars()).take_while(same).map(|(c, _)| c.len_utf8()).sum();
    let ends = old[start..].chars().rev().zip(new[start..].chars().rev());
    let end: usize = ends.take_while(same).map(|(c, _)| c.len_utf8()).sum();
    (start..new.len() - end, old[start..old.len() - end].chars().count())
}

/// The browser counts in UTF-16.
pub fn to_units(text: &str, bytes: usize) -> u32 {
    text[..bytes].encode_utf16().count() as u32
}

pub fn to_bytes(text: &str, units: u32) -> usize {
    let mut counted = 0;
    for (offset, c) in text.char_indices() {
        if counted >= units as usize {
            return offset;
        }
        counted += c.len_utf16();
    }
    text.len()
}
