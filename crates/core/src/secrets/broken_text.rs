//! Takes secret values out of text that cannot be parsed. It goes by lines and their indentation.

use regex_lite::{Captures, Regex};

use super::holds_literal;
use super::slips::{HOMES, is_harmless_key};
use crate::document::Node;
use crate::inputs::Scope;
use crate::reference::has_reference;
use crate::schema::parse_flag;

/// `last_read` is the latest version that could be parsed, which tells the secret inputs and values.
pub fn redact_text(text: &str, last_read: &Node) -> String {
    let scope = Scope::unresolved(last_read);
    let inputs = scope.project().inputs().values();
    let secret_inputs: Vec<&str> = inputs.iter().filter(|it| it.secret().is_on()).map(|it| it.key()).collect();
    let mut known = Vec::new();
    scope.project().walk(&mut |place| known.extend(place.raw().filter(|_| holds_literal(place))));
    let pair = Regex::new(
        r#"([\w-]+)["']?:[ \t]*((?:"[^"]*"?|'[^']*'?|\$\{\{.*?\}\}|[^\s{\[](?:[^,}$]|\$\{\{.*?\}\}|\$)*)?)"#,
    )
    .expect("the pattern is fixed, and has a test");
    // The indentation of the key under which secrets are being listed.
    let mut home: Option<usize> = None;
    let mut redacted = String::new();
    for line in text.split_inclusive('\n') {
        let (content, end) = line.split_at(line.trim_end().len());
        let body = content.trim_start();
        let indent = content.len() - body.len();
        if body.is_empty() || body.starts_with('#') {
            redacted += line;
            continue;
        }
        let mut is_inside = home.is_some_and(|own| indent > own || indent == own && body.starts_with('-'));
        // Only a line that opens a block ends the list. Any other may be a stray one in the middle of it.
        if !is_inside && (body.ends_with(':') || body.starts_with('-')) {
            home = None;
        }
        let is_marked_secret = body.contains("secret: true");
        if is_inside && !body.contains([':', '{', '}', '[', ']']) && !has_reference(body) && body != "-" {
            // The next line of a long value.
            redacted += end;
            continue;
        }
        let is_flow =
            body.contains('{') && !body.contains(": ${{") || body.ends_with([',', '}']) && !body.ends_with("}}");
        let mut cut_at = None;
        let mended = pair.replace_all(content, |found: &Captures| {
            let (key, value) = (&found[1], found[2].trim_end());
            let is_secret_input = secret_inputs.contains(&key);
            if value.is_empty() && (HOMES.contains(&key) || is_secret_input) {
                home = home.filter(|_| is_inside).or(Some(indent));
                is_inside = true;
            }
            let is_known = known.contains(&value.trim_matches(['"', '\'']));
            let is_value = (is_inside || is_known) && !is_harmless_key(key) && key != "terraform"
                || is_secret_input
                || is_marked_secret && key == "default";
            if !is_value || value.is_empty() || has_reference(value) || parse_flag(value).is_some() {
                return found[0].to_owned();
            }
            let start = found.get(2).map_or(0, |it| it.start());
            cut_at.get_or_insert(start);
            format!("{}\"\"{}", &found[0][..found[0].len() - found[2].len()], &found[2][value.len()..])
        });
        match cut_at.filter(|_| !is_flow) {
            // Outside braces a value runs to the end of its line, commas and all.
            Some(start) => redacted.extend([&content[..start], "\"\""]),
            None => redacted += &mended,
        }
        redacted += end;
    }
    redacted
}
