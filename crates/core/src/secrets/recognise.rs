//! Recognises passwords and keys in settings that are not meant for them.

use crate::document::Step;
use crate::schema::{Place, parse_flag, parse_integer};

pub(crate) const SECRET_REF_PREFIX: &str = "secretref:";

/// How `text` starts, if it names a secret as the az command line or App Service would.
pub(crate) fn borrowed_syntax(text: &str) -> Option<&'static str> {
    let starts_with = |prefix: &&str| text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    [SECRET_REF_PREFIX, "keyvaultref:", "@Microsoft.KeyVault("].into_iter().find(starts_with)
}

/// Whether the name of a variable says that it holds a credential.
pub fn is_credential_name(name: &str) -> bool {
    const ENDINGS: [&str; 13] = [
        "password",
        "passwd",
        "pwd",
        "secret",
        "token",
        "apikey",
        "accesskey",
        "accountkey",
        "privatekey",
        "secretkey",
        "encryptionkey",
        "signingkey",
        "masterkey",
    ];
    // Other words end in "pass" too.
    let is_short_form = ["_PASS", "PGPASS", "requirepass"].iter().any(|ending| name.ends_with(ending));
    let mut name = name.to_ascii_lowercase();
    name.retain(|c| c.is_ascii_alphanumeric());
    is_short_form || name == "authorization" || ENDINGS.iter().any(|ending| name.ends_with(ending)) && name != "pwd"
}

/// For free text that the app or a scaler reads, what names it: a variable, a header, a metadata key or an option.
pub fn plain_label<'p>(place: &'p Place) -> Option<&'p str> {
    if !place.kind.is_scalar() || place.field.is_secret {
        return None;
    }
    match place.field.key {
        "value" => Some(place.name_beside().unwrap_or_default()),
        "metadata" => Some(place.key()),
        "command" | "args" => {
            let Step::Index(index) = *place.path.last()? else { return None };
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
    match place.sole_input() {
        Some(name) => {
            let values = place.project().inputs().get(name).given_values();
            values.iter().filter_map(|it| it.raw()).any(|value| is_credential(label, value))
        }
        None => is_credential(label, text),
    }
}

pub fn is_credential(name: &str, value: &str) -> bool {
    if value.len() <= 3 || borrowed_syntax(value).is_some() {
        return false;
    }
    let is_harmless = || {
        let is_token_count = name.to_ascii_lowercase().ends_with("token") && parse_integer(value).is_some();
        let is_address = value.starts_with('/') || value.to_ascii_lowercase().starts_with("http");
        is_token_count || is_address || parse_flag(value).is_some() || value.contains("${{") || value.starts_with("$(")
    };
    spells_out_credential(value)
        || is_credential_name(name) && !is_harmless()
        || looks_random(value) && (is_credential_name(name) || names_a_key(name))
}

/// Many keys, such as a partition's, are no secrets, so this alone decides nothing.
fn names_a_key(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_public = ["public", "publishable", "instrumentation", "site"].iter().any(|word| name.contains(word));
    (name.ends_with("key") || name.ends_with("key_base")) && !is_public
}

fn looks_random(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_hex = || value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    value.len() >= 20
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-".contains(&byte))
        && has(u8::is_ascii_digit)
        && (has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) || is_hex())
}

/// Whether a connection string, an option or an address has a password in it that no variable supplies.
pub(super) fn spells_out_credential(text: &str) -> bool {
    if !text.contains(['=', '@']) {
        return false;
    }
    let lower = text.to_ascii_lowercase();
    let is_value = |rest: &str| rest.trim_start_matches(['"', '\'']).starts_with(|c| !";$ ".contains(c));
    let assigns = |key: &str| lower.split(key).skip(1).any(is_value);
    let user_info = lower.split_once("://").and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@'));
    user_info.and_then(|(user, _)| user.split_once(':')).is_some_and(|(_, password)| is_value(password))
        || ["password=", ";pwd=", "accountkey=", "sharedaccesskey=", "&sig=", "?sig="].into_iter().any(assigns)
}
