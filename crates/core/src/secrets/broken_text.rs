//! Takes secret values out of text that cannot be parsed. It goes by lines and their indentation.

use regex_lite::{Captures, Regex};

use super::slips::{HOMES, is_harmless_key};
use crate::document::Node;
use crate::inputs::Scope;
use crate::reference::has_reference;
use crate::schema::parse_flag;

/// `last_read` is the latest version that could be parsed, which tells the secret inputs.
pub fn redact_text(text: &str, last_read: &Node) -> String {
    let scope = Scope::unresolved(last_read);
    let inputs = scope.project().inputs().values();
    let secret_inputs: Vec<&str> = inputs.iter().filter(|it| it.secret().is_on()).map(|it| it.key()).collect();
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
        let is_outside = |own: &mut usize| indent < *own || indent == *own && !body.starts_with('-');
        if body.is_empty() || body.starts_with('#') {
            redacted += line;
            continue;
        }
        home.take_if(is_outside);
        let is_marked_secret = body.contains("secret: true");
        let mut is_inside = home.is_some();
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
                is_inside = true;
                home.get_or_insert(indent);
            }
            let is_value = is_inside && !is_harmless_key(key) && key != "terraform"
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
