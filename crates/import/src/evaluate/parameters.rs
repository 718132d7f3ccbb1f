//! The values of parameters: a module's arguments, and a root's inputs.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Caller, Env, Evaluator, RootInput, Values, named, secret};
use crate::syntax::{Language, SourceParameter, Symbol, Syntax, SyntaxKind, Unit};
use crate::value::{Data, Piece, Val};

impl Evaluator<'_> {
    /// The parameters of a `.bicepparam` file, by their names in lower case.
    pub fn assignments(&mut self, mut unit: Unit) -> HashMap<String, Val> {
        // They may read each other, and are no inputs of anything yet.
        let mut names = Vec::new();
        for (name, symbol) in &mut unit.symbols {
            if let Symbol::Parameter(SourceParameter { default: Some(value), .. }) = symbol {
                *symbol = Symbol::Variable(value.clone());
                names.push(name.clone());
            }
        }
        names.sort();
        let frame = self.add_root("", Rc::new(unit), Values::default()).frame;
        names.iter().filter_map(|name| Some((name.to_lowercase(), detached(&self.symbol(frame, name)?)))).collect()
    }

    pub(super) fn parameter(&mut self, frame: usize, parameter: &SourceParameter) -> Val {
        let own = Env::of(frame);
        let value = match self.frames[frame].caller.clone() {
            Caller::Root(values) => self.root_parameter(frame, parameter, &values),
            Caller::Module { body, env, .. } => {
                let given = self.argument(&body, &env, &parameter.name);
                let given = given.filter(|it| !it.is_null() || parameter.takes_null);
                let default = || Some(self.eval(parameter.default.as_ref()?, &own));
                given.or_else(default).unwrap_or_else(|| Val::opaque(&parameter.name, &self.frames[frame].address))
            }
        };
        let value = as_declared(parameter, value);
        match &parameter.constraint {
            Some(constraint) => self.with_optional_attributes(value, constraint, &own),
            None => value,
        }
    }

    /// Each argument is evaluated alone, so that two modules may read each other's outputs.
    fn argument(&mut self, body: &Syntax, env: &Env, name: &str) -> Option<Val> {
        let language = self.language(env);
        let arguments = if language == Language::Terraform { body } else { body.get("params")? };
        let value = match arguments.get(name) {
            Some(expr) => self.eval(expr, env),
            None if !arguments.entries().is_empty()
                && arguments.entries().iter().all(|(key, _)| key.as_text().is_some()) =>
            {
                return None;
            }
            None => Some(self.eval(arguments, env).read(name)).filter(|value| !value.is_null())?,
        };
        match language {
            Language::Arm if value.get("reference").is_some() => {
                Some(secret(Val::opaque(name, &self.frames[env.frame].address)))
            }
            Language::Arm => Some(value.read("value")),
            _ => Some(value),
        }
    }

    fn root_parameter(&mut self, frame: usize, parameter: &SourceParameter, values: &Values) -> Val {
        let key = parameter.name.to_lowercase();
        let declared = parameter.default.as_ref().map(|default| self.eval(default, &Env::of(frame)));
        let is_secret = parameter.is_secret || self.given.secrets.contains(&parameter.name);
        let from =
            |file: &HashMap<String, Val>| file.get(&key).filter(|it| !it.is_null() || parameter.takes_null).cloned();
        let [mut default, mut given] = [from(&values.defaults).or(declared), from(&values.stage)]
            .map(|value| value.map(|value| as_declared(parameter, value)));
        if values.unknown_in_some_stage.contains(&key) {
            // That stage must not fall back on the default, so the others each get it as their own value.
            given = given.or(default.take());
        }
        let value = given.clone().or(default.clone());
        let is_literal = |value: &Val| matches!(value.data, Data::Text(_) | Data::Number(_) | Data::Bool(_));
        let is_scalar =
            matches!(parameter.type_name.trim_end_matches('?'), "string" | "securestring" | "number" | "int" | "bool");
        let is_from_file = values.stage.contains_key(&key) || values.defaults.contains_key(&key);
        if value.as_ref().is_some_and(Val::is_null) {
            self.uses.unset.insert(parameter.name.clone());
        }
        match &value {
            // An empty one only waits for the secrets that are passed at deployment.
            Some(value) if is_secret && value.items().len() + value.entries().len() > 0 => {
                return masked(value, &parameter.name);
            }
            // A collection, or a default that is computed from other things, is no input of its own.
            Some(value)
                if !is_literal(value) && (!value.is_unknown() || !is_from_file) && (!is_secret || value.is_null()) =>
            {
                return value.clone();
            }
            Some(value) if is_literal(value) => {}
            _ if is_scalar || parameter.type_name.is_empty() && value.is_none() => {}
            _ => {
                let unknown = Val::opaque(&parameter.name, &self.frames[frame].address).at(&parameter.origin);
                return if is_secret { secret(unknown) } else { unknown };
            }
        }
        let is_left_to_pipeline = parameter.default.is_some() && value.as_ref().is_some_and(Val::is_unknown);
        // Of a secret, only that it is empty may be known.
        let known = value.filter(|value| is_literal(value) && (!is_secret || value.is("")));
        self.inputs.push(RootInput {
            name: parameter.name.clone(),
            type_name: parameter.type_name.clone(),
            description: parameter.description.clone(),
            is_secret,
            is_from_file,
            is_left_to_pipeline,
            default: default.filter(is_literal),
            given: given.filter(is_literal),
            limits: parameter.limits.clone(),
            origin: parameter.origin.clone(),
        });
        Data::Symbolic(Rc::new(vec![Piece::Input(self.inputs.len() - 1)]), known.map(Rc::new)).into()
    }

    /// Adds the attributes that a Terraform type marks `optional`, and makes a set of what it calls one.
    fn with_optional_attributes(&mut self, value: Val, constraint: &Syntax, env: &Env) -> Val {
        let SyntaxKind::Call(kind, arguments) = &constraint.kind else { return value };
        let Some(inner) = arguments.first() else { return value };
        let origin = value.origin.clone();
        let completed = match (kind.as_str(), &value.data) {
            ("optional", _) => {
                let value =
                    arguments.get(1).filter(|_| value.is_null()).map_or(value, |default| self.eval(default, env));
                return self.with_optional_attributes(value, inner, env);
            }
            ("list" | "set", Data::List(items)) => {
                let items = Val::list(items.iter().map(|it| self.with_optional_attributes(it.clone(), inner, env)));
                if kind == "set" { super::collections::set_of(&items) } else { items }
            }
            ("map", Data::Map(entries)) => Val::map(
                entries
                    .iter()
                    .map(|(key, it)| (key.clone(), self.with_optional_attributes(it.clone(), inner, env)))
                    .collect::<Vec<_>>(),
            ),
            ("object", Data::Map(_)) if !value.is_partial() => {
                let attribute = |(key, kind): &(Syntax, Syntax)| {
                    let own = value.get(&key.as_text()?).cloned().unwrap_or_default();
                    Some((Val::from(&*key.as_text()?), self.with_optional_attributes(own, kind, env)))
                };
                Val::map(inner.entries().iter().filter_map(attribute).collect::<Vec<_>>())
            }
            _ => return value,
        };
        completed.at(&origin)
    }
}

/// Terraform converts a value to the declared type, so that 80 and "80" are equal there.
fn as_declared(parameter: &SourceParameter, value: Val) -> Val {
    let converted = match (parameter.type_name.as_str(), &value.data) {
        _ if parameter.constraint.is_none() => None,
        ("number", Data::Text(_)) => value.number().map(Val::from),
        ("bool", Data::Text(_)) => value.flag().map(Val::from),
        ("string", Data::Number(_) | Data::Bool(_)) => value.text().map(|text| Val::from(&*text)),
        _ => None,
    };
    converted.map(|it| it.at(&value.origin)).unwrap_or(value)
}

/// A value that another evaluator can hold: it points at none of this one's inputs, resources or frames.
fn detached(value: &Val) -> Val {
    let is_free = |value: &Val| {
        let is_own = |piece: &Piece| matches!(piece, Piece::Input(_) | Piece::Attribute(..));
        value.is_null() || value.pieces().is_some_and(|pieces| !pieces.iter().any(is_own))
    };
    match &value.data {
        Data::List(items) => Val::list(items.iter().map(detached)),
        Data::Map(entries) => Val::map(entries.iter().map(|(key, it)| (detached(key), detached(it)))),
        _ if is_free(value) => value.clone(),
        _ => Val::opaque("an expression of the values file", ""),
    }
    .at(&value.origin)
}

/// The shape and the names of a secret collection, with an unknown in place of each other text.
fn masked(collection: &Val, name: &str) -> Val {
    let mut count = 0;
    collection.with_scalars("", &mut |key, value| {
        if matches!(key, "name" | "secretRef") || value.is_null() || matches!(value.data, Data::Bool(_)) {
            return value.clone();
        }
        count += 1;
        let unknown = Val::opaque(&format!("a value in {name}"), &count.to_string());
        secret(if key == "value" { unknown } else { named(unknown, &format!("{name} {key}")) })
    })
}
