//! What the words of a name say about its value.

use heck::ToSnakeCase;

/// Words that mean a credential wherever they stand.
const PASSWORDS: [&str; 7] = ["password", "passwords", "passwd", "passphrase", "pwd", "pw", "pswd"];
/// Words that mean one at the end of a name, or before a qualifier or a number.
const TOKENS: [&str; 8] = ["secret", "token", "pass", "pat", "credential", "credentials", "authorization", "salt"];

/// Before `key`, these say that it opens something. Many keys, such as a partition's, do not.
const KEY_KINDS: [&str; 24] = [
    "access",
    "account",
    "admin",
    "anthropic",
    "api",
    "app",
    "auth",
    "client",
    "encryption",
    "function",
    "hmac",
    "jwt",
    "license",
    "master",
    "openai",
    "private",
    "search",
    "secret",
    "sendgrid",
    "shared",
    "signing",
    "storage",
    "stripe",
    "subscription",
];

/// Glued to `pass`, as in `PGPASS`. Other words end in it too.
const PASS_OWNERS: [&str; 12] =
    ["db", "pg", "sql", "mysql", "redis", "smtp", "mail", "admin", "root", "user", "require", "store"];

/// After a credential's word, these say that the value is only about it.
const ABOUT: &[&str] = &[
    "algorithm",
    "attempts",
    "audience",
    "complexity",
    "cost",
    "count",
    "days",
    "dir",
    "enabled",
    "encoder",
    "encryption",
    "endpoint",
    "expiration",
    "expires",
    "expiry",
    "field",
    "file",
    "hasher",
    "header",
    "hint",
    "hours",
    "id",
    "issuer",
    "length",
    "lifetime",
    "limit",
    "login",
    "max",
    "method",
    "min",
    "minutes",
    "mode",
    "name",
    "path",
    "pattern",
    "policy",
    "prefix",
    "ref",
    "regex",
    "required",
    "reset",
    "rounds",
    "scheme",
    "seconds",
    "size",
    "strength",
    "timeout",
    "ttl",
    "type",
    "uri",
    "url",
];

/// At the end of a name, these only tell one credential from another.
const QUALIFIERS: &[&str] = &[
    "backup",
    "base",
    "current",
    "dev",
    "development",
    "live",
    "new",
    "next",
    "old",
    "previous",
    "primary",
    "prod",
    "production",
    "qa",
    "sandbox",
    "secondary",
    "staging",
    "test",
    "v",
    "value",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// Whatever it holds is one, however short.
    Password,
    Token,
    /// Some such values are credentials, and only their shape tells.
    Key,
    Plain,
}

pub(super) fn meaning_of(name: &str) -> Meaning {
    let lower = name.to_ascii_lowercase();
    // Nearly every name ends here, and splitting it into words is the slow part.
    let hints = ["pas", "pw", "psw", "secret", "token", "key", "pat", "cred", "auth", "salt"];
    if lower == "pwd" || !hints.iter().any(|hint| lower.contains(hint)) {
        return Meaning::Plain;
    }
    let snake = name.to_snake_case();
    let words: Vec<&str> = snake.split('_').map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit())).collect();
    let is_password = |word: &&str| PASSWORDS.contains(word) || word.ends_with("password") || word.ends_with("passwd");
    if let Some(position) = words.iter().position(is_password) {
        let is_about = words[position..].iter().any(|word| ABOUT.contains(word))
            || words[..position].iter().any(|word| matches!(*word, "allow" | "use" | "min" | "max" | "require"));
        return if is_about { Meaning::Plain } else { Meaning::Password };
    }
    let end = words.iter().rposition(|word| !word.is_empty() && !QUALIFIERS.contains(word));
    let Some((last, before)) = end.and_then(|end| words[..=end].split_last()) else { return Meaning::Plain };
    let is_public = before.iter().any(|word| matches!(*word, "public" | "publishable" | "instrumentation" | "site"));
    let key_kind =
        last.strip_suffix("key").map(|glued| if glued.is_empty() { before.last().copied() } else { Some(glued) });
    match key_kind {
        Some(_) if is_public => Meaning::Plain,
        Some(Some(kind)) if KEY_KINDS.iter().any(|known| kind.ends_with(known)) => Meaning::Token,
        Some(_) => Meaning::Key,
        None if last.strip_suffix("pass").is_some_and(|owner| PASS_OWNERS.contains(&owner)) => Meaning::Password,
        None if TOKENS.contains(last) || last.ends_with("secret") || last.ends_with("token") => Meaning::Token,
        None if *last == "auth" => Meaning::Key,
        None if !ABOUT.contains(last) && before.iter().any(|word| matches!(*word, "secret" | "token" | "key")) => {
            Meaning::Key
        }
        None => Meaning::Plain,
    }
}

/// Whether the name of a variable says that it holds a credential.
pub fn is_credential_name(name: &str) -> bool {
    matches!(meaning_of(name), Meaning::Password | Meaning::Token)
}
