//! Finds secret values in a definition, and takes them out before anything is rendered, stored or shared.

use crate::document::{Edit, Node, Path};
use crate::inputs::{Scope, free_key, input_key};
use crate::reference::{Attribute, Part};
use crate::schema::{At, Input, Place, Project, Text};

/// Whether a field that is meant for secrets holds text that may itself be one.
pub(crate) fn holds_literal(place: &Place) -> bool {
    if !place.field.is_secret || !place.kind.is_scalar() || place.node.is_none() || place.raw() == Some("") {
        return false;
    }
    let inputs = place.project().inputs();
    let parts = place.parts();
    let has_secret_part = parts.iter().any(|part| match part {
        Part::Input(name) => inputs.get(name).secret().is_on(),
        Part::Attribute(_, attribute) => *attribute == Attribute::ConnectionString,
        Part::Literal(_) => false,
    });
    let is_attribute = matches!(parts[..], [Part::Attribute(..)]);
    !has_secret_part && !is_attribute
}

/// The edits that put a secret input in the place of a literal secret.
pub(crate) fn move_to_input(place: &Place, is_taken: impl Fn(&str) -> bool) -> (String, Vec<Edit>) {
    let inputs = place.project().inputs();
    if let Some(name) = place.sole_input().filter(|name| inputs.contains(name)) {
        let input = inputs.get(name);
        return (name.to_owned(), [vec![input.secret().set(true)], forget_values(&input)].concat());
    }
    let name = free_key(&input_key(&hint(place)), |key| inputs.contains(key) || is_taken(key));
    let edits = vec![
        inputs.get(&name).replace(Node::map([("secret", Node::bare(true))]).inline()),
        place.replace(Node::text(Part::Input(&name).to_string())),
    ];
    (name, edits)
}

/// Words that tell this secret from others: its owner's key and its own name.
fn hint(place: &Place) -> String {
    let steps = place.path.steps();
    let owner = if steps[0].key() == Some("environment") { steps.get(2) } else { steps.get(1) };
    let owner = owner.and_then(|step| step.key()).filter(|key| *key != "secrets").unwrap_or_default();
    let sibling = place.path.parent().and_then(|parent| place.scope.document.at(parent)?.get("name")?.scalar());
    format!("{owner} {}", sibling.filter(|_| place.key() == "value").unwrap_or(place.key()))
}

pub(crate) fn forget_values(input: &At<Input>) -> Vec<Edit> {
    input.given_values().iter().map(|value| value.remove()).collect()
}

/// The definition with a secret input wherever it held a secret value.
pub fn redact(document: &Node) -> Node {
    let scope = Scope::unresolved(document);
    let project = scope.project();
    let mut names: Vec<String> = Vec::new();
    let mut edits = Vec::new();
    project.walk(&mut |place| {
        if holds_literal(place) {
            let (name, moved) = move_to_input(place, |key| names.iter().any(|name| name == key));
            names.push(name);
            edits.extend(moved);
        }
    });
    for input in project.inputs().values().iter().filter(|input| input.secret().is_on()) {
        edits.extend(forget_values(input));
    }
    edits.extend(strays(&project).into_iter().map(|path| Edit::Set(path, Node::text(""))));
    let mut redacted = document.clone();
    redacted.apply(&edits);
    redacted
}

/// Values that no declaration covers, in a place where secrets are kept: a misspelt `value`, say, or a map of
/// secrets where a list belongs.
fn strays(project: &At<Project>) -> Vec<Path> {
    let mut paths = Vec::new();
    walk_near_secrets(project.scope.document, &Path::root(), &mut |path, node| {
        let is_plain = node.scalar().is_some_and(|text| !text.starts_with("${{"));
        if is_plain && !project.descend(path).is_some_and(|place| place.kind.is_scalar()) {
            let is_name = path.last().and_then(|step| step.key()).is_some_and(|key| key.eq_ignore_ascii_case("name"));
            paths.extend((!is_name).then(|| path.clone()));
        }
    });
    paths
}

fn walk_near_secrets(node: &Node, path: &Path, visit: &mut dyn FnMut(&Path, &Node)) {
    for (index, item) in node.items().iter().enumerate() {
        walk_near_secrets(item, &path.index(index), visit);
    }
    for (key, child) in node.entries() {
        if ["secret", "secrets", "azureFile"].iter().any(|word| key.eq_ignore_ascii_case(word)) {
            child.walk(&path.key(key.clone()), visit);
        } else if child.scalar().is_none() {
            walk_near_secrets(child, &path.key(key.clone()), visit);
        }
    }
}

/// The paths of all values that must not be quoted in an excerpt of the source.
pub fn sensitive_paths(document: &Node) -> Vec<Path> {
    let scope = Scope::unresolved(document);
    let project = scope.project();
    let mut paths = strays(&project);
    let mut secret_inputs: Vec<_> = project.inputs().values().into_iter().filter(|it| it.secret().is_on()).collect();
    project.walk(&mut |place| {
        let is_password = place.kind.is::<crate::schema::EnvVar>() && looks_secret(&place.cast());
        if holds_literal(place) || is_password {
            let value = if is_password { place.cast::<crate::schema::EnvVar>().value() } else { place.cast() };
            paths.push(value.path.clone());
            let used = value.raw().map(crate::inputs::inputs_in).unwrap_or_default();
            secret_inputs.extend(used.into_iter().map(|name| project.inputs().get(name)));
        }
    });
    paths.extend(secret_inputs.iter().flat_map(At::<Input>::given_values).map(|value: At<Text>| value.path.clone()));
    paths
}

/// Whether the name of a variable says that it holds a credential.
pub fn is_credential_name(name: &str) -> bool {
    const ENDINGS: [&str; 10] = [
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
    ];
    let mut name = name.to_ascii_lowercase();
    name.retain(|c| c.is_ascii_alphanumeric());
    ENDINGS.iter().any(|ending| name.ends_with(ending)) && name != "pwd"
}

pub(crate) const SECRET_REF_PREFIX: &str = "secretref:";

/// How `text` starts, if it names a secret as the az command line or App Service would.
pub(crate) fn borrowed_syntax(text: &str) -> Option<&'static str> {
    let starts_with = |prefix: &&str| text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    [SECRET_REF_PREFIX, "keyvaultref:", "@Microsoft.KeyVault("].into_iter().find(starts_with)
}

/// Whether a plain variable seems to hold a password or key, by its name or by what its value spells out.
pub(crate) fn looks_secret(var: &At<crate::schema::EnvVar>) -> bool {
    let Some(text) = var.value().raw() else { return false };
    let values = match var.value().sole_input() {
        Some(name) => var.project().inputs().get(name).given_values().iter().filter_map(|it| it.raw()).collect(),
        None => vec![text],
    };
    let name = var.name().raw().unwrap_or_default();
    values.into_iter().any(|value| is_credential(name, value))
}

fn is_credential(name: &str, value: &str) -> bool {
    let could_be = value.len() > 3 && (value.contains(['=', '@']) || is_credential_name(name));
    if !could_be || borrowed_syntax(value).is_some() {
        return false;
    }
    let lower = value.to_ascii_lowercase();
    let assigns = |key: &str| lower.split(key).skip(1).any(|rest| !rest.is_empty() && !rest.starts_with([';', '$']));
    let user_info = lower.split_once("://").and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@'));
    let has_url_password =
        user_info.and_then(|(user, _)| user.split_once(':')).is_some_and(|(_, it)| !it.starts_with('$'));
    let is_token_count = name.to_ascii_lowercase().ends_with("token") && crate::schema::parse_integer(value).is_some();
    let is_harmless = crate::schema::parse_flag(value).is_some()
        || value.starts_with('/')
        || lower.starts_with("http")
        || is_token_count;
    let is_named_so = is_credential_name(name) && !is_harmless && !value.contains("${{");
    is_named_so || has_url_password || ["password=", "pwd=", "accountkey=", "sharedaccesskey="].into_iter().any(assigns)
}
