//! Secret values that a source does not call secret. They are found here, and kept out of an imported definition.

use std::collections::{HashMap, HashSet};

use stowplan_core::document::{Edit, Node, Path};
use stowplan_core::inputs::{Scope, free_key, input_key, inputs_in};
use stowplan_core::reference::Part;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::schema::Accepts;
use stowplan_core::secrets::{
    is_credential, is_credential_name, password_inputs, plain_credentials, plain_label, redact, sensitive_paths,
};
use stowplan_core::{Definition, Finding, Options, Severity};

use super::{Keys, in_order};
use crate::evaluate::Evaluator;
use crate::value::Val;

/// What a function made of a secret would give it away, so the source must be evaluated again without its value.
pub(super) fn rewritten_secrets(
    document: &Node,
    evaluator: &Evaluator,
    input_keys: &HashMap<usize, String>,
) -> Vec<String> {
    let scope = Scope::unresolved(document);
    let mut names = Vec::new();
    for position in &evaluator.uses.rewritten {
        let input = &evaluator.inputs[*position];
        let mut values = [&input.default, &input.given].into_iter().flatten().filter_map(Val::text);
        let is_secret = match input_keys.get(position) {
            Some(key) => scope.project().inputs().get(key).secret().is_on(),
            None => values.any(|value| is_credential(&input.name, &value)),
        };
        if is_secret && !input.is_secret {
            names.push(input.name.clone());
        }
    }
    names
}

/// Marks the inputs that carry the secret part of a secret, or that give a password to a variable.
pub fn mark_secret_inputs(document: &mut Node) {
    let scope = Scope::unresolved(document);
    let inputs = scope.project().inputs();
    let declared = |text: Option<&str>| -> Vec<String> {
        let keys = text.map(inputs_in).unwrap_or_default();
        keys.into_iter().filter(|key| inputs.contains(key)).map(String::from).collect()
    };
    let (mut secret_texts, mut chosen) = (Vec::new(), Vec::new());
    // What names a resource is no secret, even if it is called `resourceToken`.
    let (mut public, mut never_secret) = (HashSet::new(), HashSet::new());
    scope.project().walk(&mut |place| {
        if place.field.is_secret || plain_label(place).is_some() {
            let keys = place.raw().map(password_inputs).unwrap_or_default();
            chosen.extend(keys.into_iter().filter(|key| inputs.contains(key)).map(String::from));
        }
        if let Some(label) = plain_label(place) {
            let name = if place.sole_input().is_some() { label } else { "" };
            chosen.extend(declared(place.raw()).into_iter().filter(|key| {
                let values = inputs.get(key).given_values();
                values
                    .iter()
                    .filter_map(|it| it.raw())
                    .any(|value| is_credential(name, value) || is_credential(key, value))
            }));
        } else if place.field.is_secret {
            secret_texts.push((place.path.clone(), place.sole_input().is_some(), declared(place.raw())));
        } else if place.raw().is_some() {
            public.extend(declared(place.raw()));
            never_secret.extend(declared(place.raw().filter(|_| place.field.accepts == Accepts::InputsOnly)));
        }
    });
    chosen.retain(|key| !public.contains(key));
    let mut edits = Vec::new();
    for (path, is_sole, mut keys) in secret_texts {
        if let [key] = &keys[..]
            && is_sole
        {
            // A secret input cannot name a resource, so one that does both becomes two.
            if never_secret.contains(key) {
                let twin = free_key(&format!("{key}AsSecret"), |it| inputs.contains(it));
                let declaration = Node::map([("secret", Node::bare(true)), ("importedFrom", Node::text(key))]);
                edits.push(Edit::Set(path, Node::text(Part::Input(&twin).to_string())));
                edits.push(inputs.get(&twin).replace(declaration.inline()));
            } else {
                chosen.push(key.clone());
            }
            continue;
        }
        let has_secret = keys.iter().any(|key| inputs.get(key).secret().is_on());
        keys.retain(|key| !public.contains(key));
        let is_settled = has_secret || keys.iter().any(|key| is_credential_name(key));
        chosen.extend(
            keys.into_iter()
                .filter(|key| is_credential_name(key) || !is_settled && !inputs.get(key).default().is_set()),
        );
    }
    for input in chosen.iter().map(|key| inputs.get(key)) {
        edits.extend([input.secret().set(true), input.allowed().remove()]);
    }
    document.apply(&edits);
}

/// The definition with a secret input wherever it held a secret value, each of which is reported.
pub fn without_secret_values(mut document: Node, keys: &mut Keys, report: &mut Vec<Finding>) -> Node {
    let mut edits = Vec::new();
    let paths = sensitive_paths(&document);
    let plain = plain_credentials(&document);
    let name_at = |path: &Path| {
        let sibling = path.parent().and_then(|parent| document.at(parent)?.get("name")?.scalar());
        sibling.or(path.ancestors().filter_map(|it| it.last()?.key()).find(|key| *key != "default")).map(String::from)
    };
    for path in &plain {
        let (name, value) = (name_at(path).unwrap_or_default(), document.at(path).and_then(Node::scalar));
        let owner = path.steps().get(1).and_then(|step| step.key()).unwrap_or_default();
        let wanted =
            [input_key(&name), input_key(&format!("{owner} {name}")), input_key(&format!("{owner} {name} value"))];
        let key = keys.key_among("inputs", &format!("{name}={value:?}"), &wanted);
        let declaration = Node::map([("secret", Node::bare(true))]).inline();
        edits.push(Edit::Set(Path::root().key("inputs").key(key.as_str()), declaration));
        edits.push(Edit::Set(path.clone(), Node::text(Part::Input(&key).to_string())));
    }
    let before = document.clone();
    let names: Vec<_> = paths.iter().map(name_at).collect();
    document.apply(&edits);
    let redacted = redact(&document);
    for (path, name) in paths.iter().zip(names).filter(|(path, _)| before.at(path) != redacted.at(path)) {
        let name = name.unwrap_or_default();
        if name != stowplan_core::schema::REST && before.at(path).and_then(Node::scalar) != Some("") {
            let message =
                format!("The value of `{name}` may be a secret, so it is not carried. It is asked for at deployment.");
            report.push_mut(LEFT_BEHIND.finding(before.origin_near(path), message)).severity = Severity::Warning;
        }
    }
    let redacted = in_order(&redacted);
    if !paths.is_empty() {
        report.extend(lost_with_secret_values(before, &redacted));
    }
    redacted
}

/// The findings that only a secret's value gives away, and that a check of the definition can no longer make.
fn lost_with_secret_values(whole: Node, redacted: &Node) -> Vec<Finding> {
    const READ_VALUES: [&str; 3] = ["key-vault-url-as-value", "scale-connection-kind", "cli-syntax-in-value"];
    let check = |document: Node| Definition { document }.check(&Options::default());
    let mut lost = check(whole);
    lost.retain(|finding| READ_VALUES.contains(&finding.rule));
    if !lost.is_empty() {
        let kept = check(redacted.clone());
        lost.retain(|finding| kept.iter().all(|it| it.rule != finding.rule || it.path != finding.path));
    }
    lost.iter_mut().for_each(|finding| finding.fixes.clear());
    lost
}

/// An input that only a replaced value used would still be asked for.
pub fn drop_unused_inputs(document: &mut Node) {
    let mut used = HashSet::new();
    document.walk(&Path::root(), &mut |_, node| used.extend(node.scalar().map(inputs_in).unwrap_or_default()));
    let scope = Scope::unresolved(document);
    let mut edits = Vec::new();
    for input in scope.project().inputs().values().iter().filter(|input| !used.contains(input.key())) {
        edits.extend(input.given_values().iter().map(|value| value.remove()));
        edits.push(input.remove());
    }
    document.apply(&edits);
    if document.get("inputs").is_some_and(|inputs| inputs.entries().is_empty()) {
        document.apply(&[Edit::Remove(Path::root().key("inputs"))]);
    }
}
