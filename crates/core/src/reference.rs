//! The `${{ … }}` references that any text may hold. There are no functions or conditions.

use std::fmt;

const OPEN: &str = "${{";
/// How a definition writes the three characters that would otherwise open a reference.
const ESCAPED_OPEN: &str = "${{ '${{' }}";

/// The input that holds the name of the stage.
pub const STAGE: &str = "stage";
/// The input that makes names unique worldwide.
pub const UNIQUE: &str = "unique";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    Literal(&'a str),
    Input(&'a str),
    Attribute(Owner<'a>, Attribute),
}

/// Something in the project whose attributes can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner<'a> {
    ResourceGroup,
    Environment,
    Workspace,
    AppInsights,
    Registry,
    KeyVault,
    Identity(&'a str),
    App(&'a str),
    Job(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Id,
    Name,
    ClientId,
    PrincipalId,
    LoginServer,
    Uri,
    DefaultDomain,
    StaticIp,
    ConnectionString,
    Host,
    Url,
    // Generated code alone reads the rest.
    VerificationId,
    CustomerId,
    SharedKey,
    Image,
}

impl Attribute {
    pub fn key(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::Name => "name",
            Self::ClientId => "clientId",
            Self::PrincipalId => "principalId",
            Self::LoginServer => "loginServer",
            Self::Uri => "uri",
            Self::DefaultDomain => "defaultDomain",
            Self::StaticIp => "staticIp",
            Self::ConnectionString => "connectionString",
            Self::Host => "host",
            Self::Url => "url",
            Self::VerificationId => "verificationId",
            Self::CustomerId => "customerId",
            Self::SharedKey => "sharedKey",
            Self::Image => "image",
        }
    }
}

impl<'a> Owner<'a> {
    pub fn attributes(self) -> &'static [Attribute] {
        use Attribute::*;
        match self {
            Self::ResourceGroup | Self::Workspace | Self::Job(_) => &[Id, Name],
            Self::Environment => &[Id, Name, DefaultDomain, StaticIp],
            Self::AppInsights => &[Id, Name, ConnectionString],
            Self::Registry => &[Id, Name, LoginServer],
            Self::KeyVault => &[Id, Name, Uri],
            Self::Identity(_) => &[Id, Name, ClientId, PrincipalId],
            Self::App(_) => &[Id, Name, Host, Url],
        }
    }

    fn parse(text: &'a str) -> Option<Self> {
        Some(match text.split_once('.').unwrap_or((text, "")) {
            ("resourceGroup", "") => Self::ResourceGroup,
            ("environment", "") => Self::Environment,
            ("workspace", "") => Self::Workspace,
            ("appInsights", "") => Self::AppInsights,
            ("registry", "") => Self::Registry,
            ("keyVault", "") => Self::KeyVault,
            (_, "") => return None,
            ("identities", key) => Self::Identity(key),
            ("apps", key) => Self::App(key),
            ("jobs", key) => Self::Job(key),
            _ => return None,
        })
    }
}

impl fmt::Display for Owner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ResourceGroup => f.write_str("resourceGroup"),
            Self::Environment => f.write_str("environment"),
            Self::Workspace => f.write_str("workspace"),
            Self::AppInsights => f.write_str("appInsights"),
            Self::Registry => f.write_str("registry"),
            Self::KeyVault => f.write_str("keyVault"),
            Self::Identity(key) => write!(f, "identities.{key}"),
            Self::App(key) => write!(f, "apps.{key}"),
            Self::Job(key) => write!(f, "jobs.{key}"),
        }
    }
}

/// Writes a part as a definition spells it.
impl fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Literal(text) => f.write_str(&escape(text)),
            Self::Input(name @ (STAGE | UNIQUE)) => write!(f, "{OPEN} {name} }}}}"),
            Self::Input(name) => write!(f, "{OPEN} inputs.{name} }}}}"),
            Self::Attribute(owner, attribute) => write!(f, "{OPEN} {owner}.{} }}}}", attribute.key()),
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
        parts.extend((!before.is_empty()).then_some(Part::Literal(before)));
        let (inside, after) = rest.split_once("}}").ok_or_else(|| {
            format!("A reference opens with {OPEN} and never closes. For those very characters, write {ESCAPED_OPEN}.")
        })?;
        parts.push(parse_reference(inside.trim())?);
        text = after;
    }
    parts.extend((!text.is_empty()).then_some(Part::Literal(text)));
    Ok(parts)
}

fn parse_reference(text: &str) -> Result<Part<'_>, String> {
    if text == "'${{'" {
        return Ok(Part::Literal(OPEN));
    }
    if matches!(text, STAGE | UNIQUE) {
        return Ok(Part::Input(text));
    }
    if let Some(name) = text.strip_prefix("inputs.").filter(|name| is_key(name)) {
        return Ok(Part::Input(name));
    }
    let Some((owner, key)) = text.rsplit_once('.').and_then(|(owner, key)| Some((Owner::parse(owner)?, key))) else {
        return Err(format!(
            "A reference names `inputs.NAME`, `stage`, `unique` or an attribute such as `registry.loginServer`. For \
             the characters {OPEN} themselves, write {ESCAPED_OPEN}."
        ));
    };
    let attribute = owner.attributes().iter().find(|attribute| attribute.key() == key).ok_or_else(|| {
        let keys: Vec<_> = owner.attributes().iter().map(|attribute| attribute.key()).collect();
        format!("`{owner}` has no such attribute. Use {}.", crate::words::one_of(&keys))
    })?;
    Ok(Part::Attribute(owner, *attribute))
}

/// Whether `text` may be the key of an input, stage, identity or workload. Keys become identifiers and file names.
pub fn is_key(text: &str) -> bool {
    text.len() <= 64
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
}
