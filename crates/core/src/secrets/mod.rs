//! Finds secret values in a definition, and takes them out before anything is rendered, stored or shared.

mod broken_text;
mod names;
mod positions;
mod recognise;
mod slips;

pub use broken_text::{redact_comments, redact_text};
use heck::ToKebabCase;
pub use names::is_credential_name;
pub(crate) use positions::masked;
pub use positions::password_inputs;
use positions::spells_out_credential;
pub(crate) use recognise::{SECRET_REF_PREFIX, borrowed_syntax, is_placeholder, looks_secret};
pub use recognise::{is_credential, plain_label};
pub(crate) use slips::is_secret_key;
use slips::walk_near_secrets;

use crate::document::{Edit, Node, Path};
use crate::inputs::{Scope, free_key, input_key, inputs_in};
use crate::reference::{Part, is_built_in};
use crate::schema::{At, EnvVar, Input, Place, Text};

/// Whether a field that is meant for secrets holds text that may itself be one.
pub(crate) fn holds_literal(place: &Place) -> bool {
    if !place.field.is_secret || !place.kind.is_scalar() || place.node.is_none() || place.raw() == Some("") {
        return false;
    }
    let inputs = place.project().inputs();
    let parts = place.parts();
    let has_secret_part = parts.iter().any(|part| match part {
        // One that is not declared has a finding of its own, and may have been a secret one.
        Part::Input(name) => inputs.get(name).secret().is_on() || !inputs.contains(name) && !is_built_in(name),
        Part::Attribute(_, attribute) => attribute.is_secret,
        Part::Literal(_) => false,
    });
    let is_attribute = matches!(parts[..], [Part::Attribute(..)]);
    let is_secret = |name: &str| inputs.get(name).secret().is_on();
    let text = place.raw().unwrap_or_default();
    let has_open_value = |name: &&str| !is_secret(name) && !inputs.get(name).given_values().is_empty();
    !has_secret_part && !is_attribute
        || has_text_typed_beside(&parts, is_secret)
        || spells_out_credential(text)
        || password_inputs(text).iter().any(has_open_value)
}

/// Whether text beside a secret input is no part of a connection string, and so a value that was typed there.
fn has_text_typed_beside(parts: &[Part], is_secret: impl Fn(&str) -> bool) -> bool {
    let is_loose_words =
        |text: &str| !text.trim().is_empty() && !text.contains(['=', ':', '"', '<', '\n']) && !text.contains(" -");
    let is_one_word = |text: &str| !text.trim().contains(char::is_whitespace);
    if let [Part::Input(name), Part::Literal(after)] = parts
        && is_secret(name)
        && after.starts_with(' ')
    {
        let setting = after.trim().split_once('=');
        let is_setting = setting.is_some_and(|(key, value)| !value.is_empty() && key.chars().all(char::is_alphabetic));
        return is_loose_words(after)
            || is_one_word(after) && !after.trim().is_empty() && !is_setting && !after.contains(" -");
    }
    let is_of_password = |c: char| c.is_alphanumeric() || "!#$%*+^~".contains(c);
    parts.windows(2).any(|pair| match pair {
        [Part::Input(name), Part::Literal(after)] => is_secret(name) && after.starts_with(is_of_password),
        [Part::Literal(before), Part::Input(name)] => is_secret(name) && before.ends_with(char::is_alphanumeric),
        _ => false,
    })
}

/// The edits that put a secret input in the place of a literal secret.
pub(crate) fn move_to_input(place: &Place, is_taken: impl Fn(&str) -> bool) -> (String, Vec<Edit>) {
    let inputs = place.project().inputs();
    let text = place.raw().unwrap_or_default();
    let is_plain = |name: &&str| !inputs.get(name).secret().is_on();
    let by_name = inputs_in(text).into_iter().filter(|name| name.to_lowercase().ends_with("password"));
    let password = password_inputs(text).into_iter().chain(by_name).find(is_plain);
    let password = password.filter(|_| !spells_out_credential(text));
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

/// The edits that make a plain variable a secret of its workload. Its value is not kept.
pub fn move_to_secret(var: &At<EnvVar>) -> Vec<Edit> {
    let inputs = var.project().inputs();
    let (name, text) = (var.name().raw().unwrap_or_default(), var.value().raw().unwrap_or_default());
    let mut own_inputs = password_inputs(text);
    own_inputs.extend(var.value().sole_input());
    let has_secret_input = inputs_in(text).iter().any(|name| inputs.get(name).secret().is_on());
    let is_kept = (has_secret_input || !own_inputs.is_empty()) && !spells_out_credential(text);
    let new_input = free_key(&input_key(name), |key| inputs.contains(key));
    let value = Node::text(if is_kept { text.to_owned() } else { Part::Input(&new_input).to_string() });
    let mut edits = Vec::new();
    match var.workload() {
        Some(workload) => {
            let secrets = workload.configuration().secrets();
            let taken = crate::names::declared_in(&secrets, true);
            let secret = free_key(&input_key(name).to_kebab_case(), |name| taken.has(name));
            edits.push(secrets.push(Node::map([("name", Node::text(&secret)), ("value", value)]).inline()));
            edits.extend([var.value().remove(), var.secret_ref().set(&secret)]);
        }
        // A shared set has no secrets of its own.
        None => edits.push(var.value().replace(value)),
    }
    for input in if is_kept { own_inputs } else { vec![&*new_input] } {
        edits.push(inputs.get(input).secret().set(true));
        edits.extend(forget_values(&inputs.get(input)));
    }
    edits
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
    let (mut edits, mut known) = (Vec::new(), Vec::new());
    project.walk(&mut |place| {
        if holds_literal(place) {
            known.extend(place.raw());
            let (name, moved) = move_to_input(place, |key| names.iter().any(|name| name == key));
            names.push(name);
            edits.extend(moved);
        }
    });
    // Anything but `false` under `secret` may be the secret itself, and counts as `true`.
    for input in project.inputs().values().iter().filter(|input| input.secret().is_set() && !input.secret().is_off()) {
        known.extend(input.given_values().iter().filter_map(|value| value.raw()));
        edits.extend(forget_values(input));
    }
    edits.extend(slips::find(&project, &known).iter().map(slips::Slip::erasure));
    let mut redacted = document.clone();
    redacted.apply(&edits);
    redacted
}

/// An earlier version without the plain values that have since become secrets.
pub fn without_later_secrets(earlier: &Node, later: &Node) -> Node {
    let (then, now) = (Scope::unresolved(earlier), Scope::unresolved(later));
    let mut edits = Vec::new();
    for workload in now.project().workloads() {
        let vars = workload.all_vars().into_iter().filter(|var| var.secret_ref().is_set());
        let names: Vec<_> = vars.filter_map(|var| var.name().raw()).collect();
        let old_vars = then.project().workloads().into_iter().flat_map(|it| it.all_vars());
        for var in old_vars.filter(|var| var.name().raw().is_some_and(|name| names.contains(&name))) {
            if var.value().is_set() && var.value().sole_input().is_none() && var.path.starts_with(&workload.path) {
                edits.push(var.value().replace(Node::text("(now a secret)")));
            }
        }
    }
    for input in now.project().inputs().values().iter().filter(|input| input.secret().is_on()) {
        edits.extend(forget_values(&then.project().inputs().get(input.key())));
    }
    let mut cleaned = earlier.clone();
    cleaned.apply(&edits);
    cleaned
}

/// The paths of all values that may be secrets.
pub fn sensitive_paths(document: &Node) -> Vec<Path> {
    let scope = Scope::unresolved(document);
    let project = scope.project();
    let mut paths = Vec::new();
    let mut secret_inputs: Vec<_> = project.inputs().values().into_iter().filter(|it| it.secret().is_on()).collect();
    project.walk(&mut |place| {
        if holds_literal(place) || looks_secret(place) {
            paths.push(place.path.clone());
            let used = place.raw().map(inputs_in).unwrap_or_default();
            secret_inputs.extend(used.into_iter().map(|name| project.inputs().get(name)));
        }
    });
    paths.extend(secret_inputs.iter().flat_map(At::<Input>::given_values).map(|value: At<Text>| value.path.clone()));
    let known: Vec<&str> = paths.iter().filter_map(|path| document.at(path)?.scalar()).collect();
    paths.extend(slips::find(&project, &known).iter().map(|slip| slip.path().clone()));
    paths
}

/// The paths that an excerpt of the source must not show: those of secrets, and those where one lands by a slip.
pub fn unquotable_paths(document: &Node) -> Vec<Path> {
    let scope = Scope::unresolved(document);
    let project = scope.project();
    let mut paths = sensitive_paths(document);
    walk_near_secrets(document, &Path::root(), &mut |path, node| {
        let is_name = path.last().and_then(|step| step.key()) == Some("name");
        if node.scalar().is_some() && !is_name {
            paths.push(path.clone());
        }
    });
    let given = project.stages().values().into_iter().flat_map(|stage| stage.inputs().values());
    paths.extend(given.filter(|value| !project.inputs().contains(value.key())).map(|value| value.path.clone()));
    paths
}

/// The paths of the plain settings that seem to hold a password or key.
pub fn plain_credentials(document: &Node) -> Vec<Path> {
    let mut paths = Vec::new();
    Scope::unresolved(document).project().walk(&mut |place| {
        if looks_secret(place) {
            paths.push(place.path.clone());
        }
    });
    paths
}
