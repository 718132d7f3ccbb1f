//! The `${{ … }}` references that any text may hold. There are no functions or conditions.

use std::fmt;

use crate::azure::context;
use crate::resources::{Attribute, Owner};

const OPEN: &str = "${{";
/// How a definition writes the three characters that would otherwise open a reference.
const ESCAPED_OPEN: &str = "${{ '${{' }}";

/// The input that holds the name of the stage.
pub const STAGE: &str = "stage";
/// The input that holds [`shortened`] of it.
pub const SHORT_STAGE: &str = "stage.short";
/// The input that makes names unique worldwide.
pub const UNIQUE: &str = "unique";

pub const SHORT_STAGE_LENGTH: usize = 4;

/// Whether an input needs no declaration.
pub fn is_built_in(input: &str) -> bool {
    matches!(input, STAGE | SHORT_STAGE | UNIQUE) || context::keys().any(|key| key == input)
}

/// As much of a stage's name as the tightest of Azure's names has room for.
pub fn shortened(stage: &str) -> String {
    stage.chars().filter(char::is_ascii_alphanumeric).take(SHORT_STAGE_LENGTH).collect::<String>().to_lowercase()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    Literal(&'a str),
    Input(&'a str),
    Attribute(Owner<'a>, Attribute),
}

/// Writes a part as a definition spells it.
impl fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Literal(text) => f.write_str(&escape(text)),
            Self::Input(name) if is_built_in(name) => write!(f, "{OPEN} {name} }}}}"),
            Self::Input(name) => write!(f, "{OPEN} inputs.{name} }}}}"),
            Self::Attribute(owner, attribute) => write!(f, "{OPEN} {owner}.{} }}}}", attribute.key),
        }
    }
}

/// Spells `text` so that a definition reads it as plain text.
pub fn escape(text: &str) -> String {
    if has_reference(text) { text.replace(OPEN, ESCAPED_OPEN) } else { text.to_owned() }
}

pub fn has_reference(text: &str) -> bool {
    split_at_open(text).is_some()
}

/// Nearly every value passes here, and searching for a character is much quicker than for a text.
fn split_at_open(text: &str) -> Option<(&str, &str)> {
    text.match_indices('$').find_map(|(at, _)| Some((&text[..at], text[at..].strip_prefix(OPEN)?)))
}

/// Splits text into literals and references. An error quotes none of the text, which might be a secret.
pub fn parse(mut text: &str) -> Result<Vec<Part<'_>>, String> {
    let mut parts = Vec::new();
    while let Some((before, rest)) = split_at_open(text) {
        if !before.is_empty() {
            parts.push(Part::Literal(before));
        }
        let (inside, after) = rest.split_once("}}").ok_or_else(|| {
            format!("A reference opens with {OPEN} and never closes. For those very characters, write {ESCAPED_OPEN}.")
        })?;
        parts.push(parse_reference(inside.trim())?);
        text = after;
    }
    if !text.is_empty() {
        parts.push(Part::Literal(text));
    }
    Ok(parts)
}

fn parse_reference(text: &str) -> Result<Part<'_>, String> {
    if text == "'${{'" {
        return Ok(Part::Literal(OPEN));
    }
    if is_built_in(text) {
        return Ok(Part::Input(text));
    }
    if let Some(name) = text.strip_prefix("inputs.").filter(|name| is_key(name)) {
        return Ok(Part::Input(name));
    }
    if text.starts_with("azure.") {
        return Err(format!("There is no such value. Use {}.", crate::words::one_of(&Vec::from_iter(context::keys()))));
    }
    let Some((owner, key)) = text.rsplit_once('.').and_then(|(owner, key)| Some((Owner::parse(owner)?, key))) else {
        return Err(format!(
            "A reference names `inputs.NAME`, `stage`, `unique` or an attribute such as `registry.loginServer`. For \
             the characters {OPEN} themselves, write {ESCAPED_OPEN}."
        ));
    };
    let attribute = owner.attribute(key).ok_or_else(|| {
        let keys: Vec<_> = owner.attributes().iter().map(|attribute| attribute.key).collect();
        format!("`{owner}` has no such attribute. Use {}.", crate::words::one_of(&keys))
    })?;
    Ok(Part::Attribute(owner, attribute))
}

/// Whether `text` may be the key of an input, stage, identity or workload. Keys become identifiers and file names.
pub fn is_key(text: &str) -> bool {
    text.len() <= 64
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
}

/// What is left of a key in a language that tells neither case nor word breaks apart.
pub fn fold_key(key: &str) -> String {
    key.replace(['-', '_'], "").to_lowercase()
}
