//! Recognises passwords and keys in settings that are not meant for them: by name, by position and by shape.

use super::names::{Meaning, meaning_of};
use super::positions::{password_inputs, spells_out_credential};
use crate::document::Step;
use crate::reference::has_reference;
use crate::schema::{Place, parse_flag, parse_integer};

pub(crate) const SECRET_REF_PREFIX: &str = "secretref:";

/// How `text` starts, if it names a secret as the az command line or App Service would.
pub(crate) fn borrowed_syntax(text: &str) -> Option<&'static str> {
    let starts_with = |prefix: &&str| text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    [SECRET_REF_PREFIX, "keyvaultref:", "@Microsoft.KeyVault("].into_iter().find(starts_with)
}

/// For free text that the app or a scaler reads, what names it: a variable, a header, a metadata key or an option.
pub fn plain_label<'p>(place: &'p Place) -> Option<&'p str> {
    if !place.kind.is_scalar() || place.field.is_secret {
        return None;
    }
    match place.field.key {
        "value" => Some(place.name_beside().unwrap_or_default()),
        "metadata" => Some(place.key()),
        "outputs" => Some(""),
        "command" | "args" => {
            let Step::Index(index) = *place.path.last()? else { return None };
            let program = place.parent?.items().first()?.scalar().and_then(|it| it.rsplit('/').next());
            let is_mysql = program.is_some_and(|it| it.starts_with("mysql") || it.starts_with("mariadb"));
            if is_mysql && place.raw().is_some_and(|text| text.len() > 2 && text.starts_with("-p")) {
                return Some("password");
            }
            let before = index.checked_sub(1).and_then(|index| place.parent?.items().get(index)?.scalar());
            let option = before.filter(|it| it.starts_with("--"));
            let is_value = place.raw().is_some_and(|text| !text.starts_with('-'));
            Some(option.filter(|it| is_value && !it.contains('=') && !it.starts_with("--no-")).unwrap_or_default())
        }
        _ => None,
    }
}

/// Whether a plain setting seems to hold a password or key, by its name or by what its value spells out.
pub(crate) fn looks_secret(place: &Place) -> bool {
    let Some((label, text)) = plain_label(place).zip(place.raw()) else { return false };
    if !has_reference(text) {
        return is_credential(label, text);
    }
    let values_of = |key: &str| -> Vec<&str> {
        place.project().inputs().get(key).given_values().iter().filter_map(|value| value.raw()).collect()
    };
    match place.sole_input() {
        Some(key) => {
            let judge = || values_of(key).iter().any(|value| is_credential(label, value) || is_credential(key, value));
            *place.scope.shared.credentials.borrow_mut().entry((label.to_owned(), key.to_owned())).or_insert_with(judge)
        }
        None => {
            let has_value = |key: &&str| values_of(key).iter().any(|value| !value.is_empty());
            spells_out_credential(text) || password_inputs(text).iter().any(has_value)
        }
    }
}

pub fn is_credential(name: &str, value: &str) -> bool {
    if value.is_empty() || borrowed_syntax(value).is_some() {
        return false;
    }
    if spells_out_credential(value) || has_issuers_mark(value) {
        return true;
    }
    match meaning_of(name) {
        Meaning::Plain => false,
        _ if looks_random(value) => true,
        Meaning::Password => !is_pointer(value) && !matches!(value, "0" | "1"),
        Meaning::Token => !is_pointer(value) && value.len() > 3 && parse_integer(value).is_none(),
        // Such as `neo4j/secret`.
        Meaning::Key => name.to_ascii_lowercase().ends_with("auth") && !is_pointer(value) && value.contains(['/', ':']),
    }
}

/// Whether a value is a switch, or says where something is.
fn is_pointer(value: &str) -> bool {
    let is_path = value.starts_with('/') && value.bytes().all(|it| it.is_ascii_alphanumeric() || b"/._-".contains(&it));
    let is_address = value.starts_with("http://") || value.starts_with("https://");
    let is_way_to_sign_in = value.eq_ignore_ascii_case("managedidentity");
    is_path
        || is_address
        || is_way_to_sign_in
        || parse_flag(value).is_some()
        || value.contains("${{")
        || value.contains("$(")
}

/// Many services start their keys with a mark of their own.
fn has_issuers_mark(value: &str) -> bool {
    const MARKS: [&str; 15] = [
        "AKIA",
        "AIza",
        "SG.",
        "base64:",
        "eyJ",
        "gho_",
        "ghp_",
        "ghs_",
        "github_pat_",
        "glpat-",
        "sk-",
        "sk_live_",
        "sk_test_",
        "whsec_",
        "xox",
    ];
    let token = value.strip_prefix("Bearer ").unwrap_or(value);
    let is_one_word = || {
        !token.contains(char::is_whitespace) && token.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
    };
    token.len() >= 20 && MARKS.iter().any(|mark| token.starts_with(mark)) && is_one_word()
        || value.contains("PRIVATE KEY-----")
        || value.starts_with("https://hooks.slack.com/services/")
}

fn looks_random(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_hex = || value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    value.len() >= 20
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-".contains(&byte))
        && has(u8::is_ascii_digit)
        && (has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) || is_hex())
}

/// Whether a value only keeps the place of a credential, since Azure refuses an empty secret.
pub(crate) fn is_placeholder(value: &str) -> bool {
    const WORDS: [&str; 9] = ["temp", "none", "null", "unset", "empty", "na", "tbd", "todo", "disabled"];
    const PARTS: [&str; 11] = [
        "placeholder",
        "changeme",
        "replace",
        "dummy",
        "notset",
        "notused",
        "unused",
        "notconfigured",
        "your",
        "example",
        "xxx",
    ];
    let letters: String = value.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect();
    letters.is_empty()
        || value.starts_with('<') && value.ends_with('>')
        || WORDS.contains(&letters.as_str())
        || PARTS.iter().any(|part| letters.contains(part))
}
