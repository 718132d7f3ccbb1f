//! Variables stay inputs, and what cannot be evaluated becomes one.

use std::collections::{HashMap, HashSet};

use stowplan_core::document::{Node, Origin};
use stowplan_core::inputs::{Scope, free_key, input_key, inputs_in};
use stowplan_core::reference::{STAGE, escape};
use stowplan_core::rules::sources::BECAME_INPUT;
use stowplan_core::schema::Field;
use stowplan_core::secrets::is_credential_name;

use super::Converter;
use crate::evaluate::describe;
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
        let is_taken =
            |key: &str| matches!(key, STAGE | "system") || self.taken.contains(&(section, key.to_lowercase()));
        let key =
            self.given.entry((section, identity.to_owned())).or_insert_with(|| free_key(wanted, is_taken)).clone();
        self.taken.insert((section, key.to_lowercase()));
        key
    }
}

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
        // Roots that are imported together share a variable if they give it the same default.
        let identity = format!("{} {:?}", input.name, input.default.as_ref().and_then(Val::text));
        let key = self.keys.key(
            "inputs",
            &identity,
            &input_key(if input.name == STAGE { "stage name" } else { &input.name }),
        );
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
        if let Some((stage, value)) = self.stage.zip(given) {
            *self.document.entry("stages").entry(stage).entry("inputs").entry(&key) = value;
        }
        if input.is_secret && [input.default, input.given].iter().flatten().any(|value| !value.is("")) {
            self.leave_behind(
                &input.origin,
                format!("The value of the secret `{}` is not carried. It is asked for at deployment.", input.name),
            );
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
        let key = self.keys.key(
            "inputs",
            &format!("{} {}", opaque.context, opaque.source),
            &input_key(opaque.name.as_deref().unwrap_or(hint)),
        );
        if self.document.get("inputs").is_some_and(|inputs| inputs.get(&key).is_some()) && !is_secret {
            return key;
        }
        let is_new = self.document.entry("inputs").get(&key).is_none();
        let is_secret = is_secret || opaque.is_secret;
        let source = describe(&opaque.source, is_secret || field.is_secret || is_credential_name(hint));
        let entries =
            [("secret", is_secret.then(|| Node::bare(true))), ("importedFrom", Some(Node::text(escape(&source))))];
        *self.document.entry("inputs").entry(&key) = declaration(entries, origin);
        if is_new {
            self.findings.push(BECAME_INPUT.finding(
                origin.as_ref(),
                format!("`{source}` has no value before deployment, so it became the input `{key}`."),
            ));
        }
        key
    }

    /// An empty default for a value that cannot be empty only stands in for "must be given".
    pub(super) fn forget_placeholder_defaults(&mut self) {
        let scope = Scope::new(&self.document, self.stage);
        let project = scope.project();
        let mut edits = Vec::new();
        project.walk(&mut |place| {
            let may_be_empty = matches!(
                place.field.key,
                "value" | "tags" | "metadata" | "args" | "revisionSuffix" | "workloadProfileName"
            ) && !place.field.is_secret;
            for key in place
                .raw()
                .map(inputs_in)
                .unwrap_or_default()
                .into_iter()
                .filter(|key| scope.value(key) == Some("") && !may_be_empty)
            {
                let is_part_of_name = place.sole_input().is_none()
                    && !matches!(place.field.key, "image" | "id" | "keyVaultUrl" | "server");
                edits.extend(
                    project
                        .inputs()
                        .get(key)
                        .given_values()
                        .iter()
                        .filter(|it| it.is_blank() && !is_part_of_name)
                        .map(|it| it.remove()),
                );
            }
        });
        self.document.apply(&edits);
    }
}

fn declaration<const N: usize>(entries: [(&str, Option<Node>); N], origin: &Option<Origin>) -> Node {
    Node::map(entries.into_iter().filter_map(|(key, node)| Some((key, node?)))).inline().with_origin(origin.clone())
}
