//! The places in a text at which a password stands: in an address, a connection string or a command line.

use std::ops::Range;
use std::sync::OnceLock;

use regex_lite::Regex;

use crate::inputs::inputs_in;
use crate::reference;
use crate::schema::parse_flag;

/// Stands for each character of a reference, whose spaces would otherwise end a password.
const MASK: char = '\u{1}';

/// What a text must hold to be worth the search, and a pattern whose group is the password.
const POSITIONS: [(&[&str], &str); 9] = [
    (&["\":"], r#""(?:password|passwd|api_?key|client_?secret|secret|token)"\s*:\s*"([^"]+)""#),
    (&["bearer "], r"(?:^|[=:]\s*)bearer ([\w.~+/=-]{12,})$"),
    // A port and a path are no password.
    (&["@"], r"://[^\s:/@]*:((?:\d*[^\s@/\d]|/)[^\s@]*|\d+)@"),
    (&["@"], r"://([a-z0-9]{20,})@"),
    (&["@tcp(", "@unix("], r"^[\w.-]+:([^\s@]+)@(?:tcp|unix)\("),
    (&["jdbc:oracle"], r"jdbc:oracle:\w+:\w+/([^\s@]+)@"),
    (
        &["passw", "pwd", "key", "secret", "sig="],
        r#"(?:password|passwd|[;?&]\s*pwd|accountkey|accesskey|api[_-]?key|client[_-]?secret|[?&]sig)\s*=\s*["']?([^\s;&"']+)"#,
    ),
    (&["--"], r#"(?:^|\s)--(?:requirepass|masterauth|password|api-key|token)\s+["']?([^\s"'-][^\s"']*)"#),
    (&["mysql", "mariadb"], r"\b(?:mysql|mariadb)\w*\s(?:.*\s)?(?-i:-p)([^\s]+)"),
];

/// Each pattern is compiled when a text first holds one of its hints.
static PATTERNS: [OnceLock<Regex>; POSITIONS.len()] = [const { OnceLock::new() }; POSITIONS.len()];

/// The text with its references hidden, and every other character where it was.
pub(crate) fn masked(text: &str) -> String {
    let mut masked = String::new();
    let mut rest = text;
    while let Some((start, length)) = rest.find("${{").and_then(|start| Some((start, rest[start..].find("}}")? + 2))) {
        masked += &rest[..start];
        masked.extend(std::iter::repeat_n(MASK, length));
        rest = &rest[start + length..];
    }
    masked + rest
}

fn password_ranges(text: &str) -> Vec<Range<usize>> {
    if !text.contains(['=', '@', ' ', '"']) {
        return Vec::new();
    }
    let masked = masked(text);
    let lower = masked.to_ascii_lowercase();
    let mut ranges = Vec::new();
    for ((hints, source), pattern) in POSITIONS.iter().zip(&PATTERNS) {
        if hints.iter().any(|hint| lower.contains(hint)) {
            let compile = || Regex::new(&format!("(?i){source}")).expect("the patterns are fixed, and each has a test");
            let found = pattern.get_or_init(compile).captures_iter(&masked);
            ranges.extend(found.filter_map(|found| Some(found.get(1)?.range())));
        }
    }
    ranges
}

/// Whether a password stands in the text itself, and not an input or a variable in its place.
pub(super) fn spells_out_credential(text: &str) -> bool {
    let is_variable = |value: &str| {
        let name = value.strip_prefix('$').unwrap_or_default();
        name.starts_with(['(', '{'])
            || !name.is_empty()
                && name.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'_')
                && !name.starts_with(|c: char| c.is_ascii_digit())
    };
    let is_password =
        |value: &str| !reference::has_reference(value) && !is_variable(value) && parse_flag(value).is_none();
    password_ranges(text).into_iter().any(|range| is_password(&text[range]))
}

/// The inputs that stand where a password does.
pub fn password_inputs(text: &str) -> Vec<&str> {
    if !reference::has_reference(text) {
        return Vec::new();
    }
    password_ranges(text).into_iter().flat_map(|range| inputs_in(&text[range])).collect()
}
