//! Finds secret values in a definition, and takes them out before anything is rendered, stored or shared.

mod recognise;

use recognise::spells_out_credential;
pub(crate) use recognise::{SECRET_REF_PREFIX, borrowed_syntax, looks_secret};
pub use recognise::{is_credential, is_credential_name, plain_label};

use crate::document::{Edit, Node, Path};
use crate::inputs::{Scope, free_key, input_key, inputs_in};
use crate::reference::{Part, STAGE, UNIQUE};
use crate::schema::{At, Input, Place, Project, Text};

/// Whether a field that is meant for secrets holds text that may itself be one.
pub(crate) fn holds_literal(place: &Place) -> bool {
    if !place.field.is_secret || !place.kind.is_scalar() || place.node.is_none() || place.raw() == Some("") {
        return false;
    }
    let inputs = place.project().inputs();
    let parts = place.parts();
    let has_secret_part = parts.iter().any(|part| match part {
        // One that is not declared has a finding of its own, and may have been a secret one.
        Part::Input(name) => {
            inputs.get(name).secret().is_on() || !inputs.contains(name) && ![STAGE, UNIQUE].contains(name)
        }
        Part::Attribute(_, attribute) => attribute.is_secret,
        Part::Literal(_) => false,
    });
    let is_attribute = matches!(parts[..], [Part::Attribute(..)]);
    let is_secret = |name: &str| inputs.get(name).secret().is_on();
    // Text that runs into a secret input with no mark between them is a value that was typed beside it.
    let is_glued = parts.windows(2).any(|pair| match pair {
        [Part::Input(name), Part::Literal(after)] => is_secret(name) && after.starts_with(char::is_alphanumeric),
        [Part::Literal(before), Part::Input(name)] => is_secret(name) && before.ends_with(char::is_alphanumeric),
        _ => false,
    });
    !has_secret_part && !is_attribute || is_glued || place.raw().is_some_and(spells_out_credential)
}

/// The edits that put a secret input in the place of a literal secret.
pub(crate) fn move_to_input(place: &Place, is_taken: impl Fn(&str) -> bool) -> (String, Vec<Edit>) {
    let inputs = place.project().inputs();
    let text = place.raw().unwrap_or_default();
    let is_password = |name: &&str| name.to_lowercase().ends_with("password") && !inputs.get(name).secret().is_on();
    let password = inputs_in(text).into_iter().find(is_password).filter(|_| !spells_out_credential(text));
    if let Some(name) = place.sole_input().or(password).filter(|name| inputs.contains(name)) {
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
    let sibling = place.name_beside();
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

/// The paths of all values that may be secrets.
pub fn sensitive_paths(document: &Node) -> Vec<Path> {
    let scope = Scope::unresolved(document);
    let project = scope.project();
    let mut paths = strays(&project);
    let mut secret_inputs: Vec<_> = project.inputs().values().into_iter().filter(|it| it.secret().is_on()).collect();
    project.walk(&mut |place| {
        if holds_literal(place) || looks_secret(place) {
            paths.push(place.path.clone());
            let used = place.raw().map(inputs_in).unwrap_or_default();
            secret_inputs.extend(used.into_iter().map(|name| project.inputs().get(name)));
        }
    });
    paths.extend(secret_inputs.iter().flat_map(At::<Input>::given_values).map(|value: At<Text>| value.path.clone()));
    paths
}

/// The paths that an excerpt of the source must not show: those of secrets, and those where one lands by a slip.
pub fn unquotable_paths(document: &Node) -> Vec<Path> {
    let scope = Scope::unresolved(document);
    let project = scope.project();
    let mut paths = sensitive_paths(document);
    walk_near_secrets(document, &Path::root(), &mut |path, node| {
        let is_name = path.last().and_then(|step| step.key()) == Some("name");
        paths.extend((node.scalar().is_some() && !is_name).then(|| path.clone()));
    });
    let given = project.stages().values().into_iter().flat_map(|stage| stage.inputs().values());
    paths.extend(given.filter(|value| !project.inputs().contains(value.key())).map(|value| value.path.clone()));
    paths
}

/// The paths of the plain settings that seem to hold a password or key.
pub fn plain_credentials(document: &Node) -> Vec<Path> {
    let mut paths = Vec::new();
    Scope::unresolved(document)
        .project()
        .walk(&mut |place| paths.extend(looks_secret(place).then(|| place.path.clone())));
    paths
}
