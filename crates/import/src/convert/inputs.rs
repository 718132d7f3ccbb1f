//! Variables stay inputs, and what cannot be evaluated becomes one.

use std::collections::{HashMap, HashSet};

use stowplan_core::document::{Node, Origin};
use stowplan_core::inputs::{Scope, free_key, input_key, inputs_in};
use stowplan_core::reference::{STAGE, escape, fold_key};
use stowplan_core::schema::Field;
use stowplan_core::secrets::is_credential_name;

use super::{Additions, Converter};
use crate::evaluate::{RootInput, describe};
use crate::paths::stem;
use crate::syntax::Limits;
use crate::value::{Data, Opaque, Val};

/// The keys given out so far. All stages share them, so that their definitions can be merged.
#[derive(Default)]
pub struct Keys {
    given: HashMap<(&'static str, String), String>,
    taken: HashSet<(&'static str, String)>,
}

impl Keys {
    /// The key in `section` of the thing that `identity` names.
    pub fn key(&mut self, section: &'static str, identity: &str, wanted: &str) -> String {
        self.key_among(section, identity, &[wanted.to_owned()])
    }

    /// The same, for the first of `wanted` that is free. Only if none is does the first get a number.
    pub fn key_among(&mut self, section: &'static str, identity: &str, wanted: &[String]) -> String {
        let is_taken = |key: &str| matches!(key, STAGE | "system") || self.taken.contains(&(section, fold_key(key)));
        let choose =
            || wanted.iter().find(|key| !is_taken(key)).cloned().unwrap_or_else(|| free_key(&wanted[0], is_taken));
        let key = self.given.entry((section, identity.to_owned())).or_insert_with(choose).clone();
        self.taken.insert((section, fold_key(&key)));
        key
    }

    fn has(&self, section: &'static str, identity: &str) -> Option<&String> {
        self.given.get(&(section, identity.to_owned()))
    }
}

/// What a module calls its parameter says nothing outside it.
const GENERIC_NAMES: [&str; 8] = ["name", "id", "value", "key", "endpoint", "url", "image", "resourceId"];

fn literal(value: &Val) -> Option<Node> {
    let node = match &value.data {
        Data::Text(text) => Node::text(escape(text)),
        _ => Node::bare(value.text()?),
    };
    Some(node.with_origin(value.origin.clone()))
}

impl Converter<'_, '_, '_> {
    /// Declares a variable of the root as an input, and returns its key.
    pub(super) fn input(&mut self, position: usize) -> String {
        let input = self.graph.evaluator.inputs[position].clone();
        if input.name == STAGE && self.stage.is_some_and(|stage| input.given.as_ref().is_some_and(|it| it.is(stage))) {
            return STAGE.to_owned();
        }
        // Roots that are imported together share a variable if they give it the same default, unless it names a
        // workload.
        let mut identity = format!("{} {:?}", input.name, input.default.as_ref().and_then(Val::text));
        let file = input.origin.as_ref().map_or("", |origin| &origin.file);
        if self.workload_names.contains(&position) {
            identity += file;
        }
        let name = if input.name == STAGE { "stage name" } else { &input.name };
        let wanted = [input_key(name), input_key(&format!("{} {name}", stem(file)))];
        let key = self.keys.key_among("inputs", &identity, &wanted);
        self.input_keys.insert(position, key.clone());
        if self.document.get("inputs").is_some_and(|inputs| inputs.get(&key).is_some()) {
            return key;
        }
        let kind = match input.type_name.trim_end_matches('?') {
            "number" | "int" => Some("number"),
            "bool" => Some("boolean"),
            _ => None,
        };
        let as_typed = |value: &Val| {
            if input.type_name.contains("string") {
                value.text().map(|it| Val::from(&*it).at(&value.origin))
            } else {
                Some(value.clone())
            }
        };
        let [default, given] = [&input.default, &input.given]
            .map(|it| it.as_ref().filter(|_| !input.is_secret).and_then(as_typed).as_ref().and_then(literal));
        let entries = [
            ("type", kind.map(Node::text)),
            ("default", default),
            ("description", input.description.as_ref().map(|text| Node::text(escape(text.trim())))),
            ("secret", input.is_secret.then(|| Node::bare(true))),
        ];
        *self.document.entry("inputs").entry(&key) = declaration(entries, &input.origin);
        if input.is_left_to_pipeline && !input.is_secret {
            let message =
                format!("A values file has a placeholder for `{}`, so it is asked for at deployment.", input.name);
            self.leave_behind(&input.origin, message);
        }
        if let Some((stage, value)) = self.stage.zip(given) {
            *self.document.entry("stages").entry(stage).entry("inputs").entry(&key) = value;
        }
        let values: Vec<_> = input.default.iter().chain(&input.given).collect();
        if input.is_secret && !values.is_empty() {
            let message = if values.iter().all(|value| value.is("")) {
                format!("The secret `{}` could be left empty. Now it must be given at deployment.", input.name)
            } else {
                format!("The value of the secret `{}` is not carried. It is asked for at deployment.", input.name)
            };
            self.leave_behind(&input.origin, message);
        }
        key
    }

    /// Declares an input for an expression. `hint` says what the value is used as.
    pub(super) fn input_for(
        &mut self,
        opaque: &Opaque,
        field: &Field,
        hint: &str,
        is_secret: bool,
        origin: &Option<Origin>,
    ) -> String {
        let identity = format!("{} {}", opaque.context, opaque.source);
        let is_declared = |key: &&String| self.document.get("inputs").is_some_and(|inputs| inputs.get(key).is_some());
        match self.keys.has("inputs", &identity).filter(is_declared) {
            Some(key) if !is_secret || self.additions != Additions::Allowed => return key.clone(),
            None if self.additions != Additions::Allowed => {
                self.additions = Additions::Refused;
                return "unknown".to_owned();
            }
            Some(_) | None => {}
        }
        let key = self.keys.key_among("inputs", &identity, &self.names_of_input(opaque, hint));
        let is_secret = is_secret || opaque.is_secret;
        let source = describe(&opaque.source, is_secret || field.is_secret || is_credential_name(hint));
        let entries =
            [("secret", is_secret.then(|| Node::bare(true))), ("importedFrom", Some(Node::text(escape(&source))))];
        *self.document.entry("inputs").entry(&key) = declaration(entries, origin);
        for read in opaque.reads.iter() {
            let id = self.graph.canonical(read.resource);
            let keys = self.stand_ins.entry(id).or_default();
            if !keys.contains(&key) {
                keys.push(key.clone());
            }
        }
        key
    }

    /// The keys that an author might give to the input for an expression, the best first.
    fn names_of_input(&self, opaque: &Opaque, hint: &str) -> Vec<String> {
        let name = opaque.name.as_deref().filter(|name| !GENERIC_NAMES.contains(name));
        let is_suffix = opaque.source.starts_with("uniqueString") && name.is_none();
        let mut names: Vec<String> = name.map(String::from).into_iter().collect();
        if is_suffix {
            names.push("suffix".to_owned());
        }
        names.push(hint.to_owned());
        match &self.workload_key {
            Some(key) => names.extend([format!("{key} {}", name.unwrap_or(hint)), format!("{key} {hint} value")]),
            None => names.push(format!("{hint} value")),
        }
        names.iter().map(|name| input_key(name)).collect()
    }
}

/// This comes last, since evaluating a name can narrow the limits of an input in it.
pub(super) fn add_limits(document: &mut Node, inputs: &[RootInput], input_keys: &HashMap<usize, String>) {
    for (position, key) in input_keys {
        for (field, limit) in limits_of(&inputs[*position]) {
            if let Some(limit) = limit {
                *document.entry("inputs").entry(key).entry(field) = limit;
            }
        }
    }
}

/// A switch may turn out to be carried, once it has been tried the other way. One that is not goes unused.
pub(super) fn declare_switches(converter: &mut Converter) {
    for position in converter.graph.evaluator.uses.folded.clone() {
        if converter.graph.evaluator.inputs[position].is_switch() {
            converter.input(position);
        }
    }
}

/// An empty default for a value that cannot be empty only stands in for "must be given".
pub(super) fn forget_placeholder_defaults(document: &mut Node, stage: Option<&str>) {
    let scope = Scope::new(document, stage);
    let project = scope.project();
    let mut edits = Vec::new();
    project.walk(&mut |place| {
        let may_be_empty = matches!(
            place.field.key,
            "value" | "tags" | "metadata" | "args" | "revisionSuffix" | "workloadProfileName"
        ) && !place.field.is_secret;
        let is_part_of_name =
            place.sole_input().is_none() && !matches!(place.field.key, "image" | "id" | "keyVaultUrl" | "server");
        if may_be_empty || is_part_of_name {
            return;
        }
        for key in place.raw().map(inputs_in).unwrap_or_default() {
            if scope.value(key) == Some("") {
                let values = project.inputs().get(key).given_values();
                edits.extend(values.iter().filter(|value| value.is_blank()).map(|value| value.remove()));
            }
        }
    });
    document.apply(&edits);
}

fn limits_of(input: &RootInput) -> Vec<(&'static str, Option<Node>)> {
    let Limits { allowed, minimum, maximum, min_length, max_length } = &input.limits;
    let values = || [&input.default, &input.given].into_iter().flatten().filter_map(Val::text);
    match input.type_name.trim_end_matches('?') {
        "int" | "number" if values().all(|value| value.parse::<i32>().is_ok()) => {
            vec![("minimum", minimum.map(Node::bare)), ("maximum", maximum.map(Node::bare))]
        }
        "string" | "securestring" => {
            let listed = Node::list(allowed.iter().map(|value| Node::text(escape(value)))).inline();
            vec![
                ("allowed", (!allowed.is_empty() && !input.is_secret).then_some(listed)),
                ("minLength", min_length.filter(|least| *least > input.is_secret.into()).map(Node::bare)),
                ("maxLength", max_length.filter(|most| *most > 0).map(Node::bare)),
            ]
        }
        _ => Vec::new(),
    }
}

fn declaration<'k>(entries: impl IntoIterator<Item = (&'k str, Option<Node>)>, origin: &Option<Origin>) -> Node {
    Node::map(entries.into_iter().filter_map(|(key, node)| Some((key, node?)))).inline().with_origin(origin.clone())
}
