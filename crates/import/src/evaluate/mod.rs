//! Evaluates a root and its modules under one stage's values, lazily and without Azure.
//!
//! What cannot be evaluated becomes an opaque value that remembers its expression. Only a cycle or a broken limit
//! stops the evaluation.

mod azure;
mod collections;
mod expression;
mod functions;
mod resources;
mod text;

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

pub use azure::is_same;
pub use resources::{Dialect, Instance};
use stowplan_core::document::Origin;
use stowplan_core::{Finding, ReadError};

use crate::files::Loader;
use crate::syntax::{Expr, Kind, Language, Parameter, Symbol, Unit};
use crate::value::{Data, Opaque, Piece, Val};

/// The group that a template is deployed into, which it does not name.
pub const AMBIENT_GROUP: usize = 0;

pub struct Evaluator<'l> {
    loader: &'l Loader<'l>,
    frames: Vec<Frame>,
    pub instances: Vec<Instance>,
    pub inputs: Vec<Input>,
    /// Inputs whose present value went into something that a definition cannot compute.
    pub folded: BTreeSet<usize>,
    pub findings: Vec<Finding>,
    pub failure: Option<ReadError>,
    spent: usize,
    depth: usize,
}

/// A scalar variable of a root.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub type_name: String,
    pub description: Option<Rc<str>>,
    pub is_secret: bool,
    pub default: Option<Val>,
    /// What this stage's values file says.
    pub given: Option<Val>,
    pub origin: Option<Origin>,
}

/// The values that files give to a root's variables, by their names in lower case.
#[derive(Clone, Default)]
pub struct Values {
    pub defaults: HashMap<String, Val>,
    pub stage: HashMap<String, Val>,
}

/// One instance of a unit.
struct Frame {
    unit: Rc<Unit>,
    address: String,
    /// Words from the names of the calls that led here.
    labels: Vec<String>,
    caller: Caller,
    /// None while a symbol is being evaluated.
    memo: HashMap<String, Option<Val>>,
    enabled: Val,
}

#[derive(Clone)]
enum Caller {
    Root(Rc<Values>),
    Module { body: Expr, env: Env },
}

/// Where an expression is evaluated: a frame, and the names that loops have bound in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Env {
    frame: usize,
    bound: Option<Rc<(String, Val, Env)>>,
    /// The keys of the loop rounds that led here.
    rounds: Rc<str>,
}

#[derive(Clone, Debug)]
pub struct Closure(Rc<(Vec<String>, Expr, Env)>);

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Env {
    fn of(frame: usize) -> Self {
        Self { frame, bound: None, rounds: "".into() }
    }

    fn bind(&self, name: &str, value: Val) -> Self {
        Self { bound: Some(Rc::new((name.to_owned(), value, self.clone()))), ..self.clone() }
    }

    fn lookup(&self, name: &str) -> Option<Val> {
        let mut bindings = std::iter::successors(self.bound.as_deref(), |(.., outer)| outer.bound.as_deref());
        bindings.find(|(bound, ..)| bound == name).map(|(_, value, _)| value.clone())
    }
}

impl<'l> Evaluator<'l> {
    pub fn new(loader: &'l Loader<'l>) -> Self {
        let mut this = Self {
            loader,
            frames: Vec::new(),
            instances: Vec::new(),
            inputs: Vec::new(),
            folded: BTreeSet::new(),
            findings: Vec::new(),
            failure: None,
            spent: 0,
            depth: 0,
        };
        this.add_root("", Rc::new(Unit::new(Language::Arm, "")), Values::default());
        this.add_known(Some(stowplan_core::plan::ResourceKind::Group), Dialect::Arm, "$group", Val::map([]), true);
        this
    }

    /// Finds every resource of a root and its modules. Their bodies are evaluated when they are read.
    pub fn add_root(&mut self, address: &str, unit: Rc<Unit>, values: Values) -> Env {
        let caller = Caller::Root(Rc::new(values));
        self.frames.push(Frame {
            unit,
            address: address.to_owned(),
            labels: Vec::new(),
            caller,
            memo: HashMap::new(),
            enabled: true.into(),
        });
        let root = self.frames.len() - 1;
        let mut next = root;
        while let Some(frame) = self.frames.get(next).filter(|_| self.failure.is_none()) {
            let unit = frame.unit.clone();
            unit.declarations.iter().for_each(|name| {
                self.symbol(next, name);
            });
            next += 1;
        }
        Env::of(root)
    }

    /// The parameters of a values file, by their names in lower case.
    pub fn assignments(&mut self, unit: Rc<Unit>) -> HashMap<String, Val> {
        let env = self.add_root("", unit.clone(), Values::default());
        let parameters =
            unit.symbols.values().filter_map(|symbol| if let Symbol::Parameter(it) = symbol { Some(it) } else { None });
        parameters.filter_map(|it| Some((it.name.to_lowercase(), self.eval(it.default.as_ref()?, &env)))).collect()
    }

    fn language(&self, env: &Env) -> Language {
        self.frames[env.frame].unit.language
    }

    fn fail(&mut self, origin: &Option<Origin>, message: &str) -> Val {
        let error = origin.as_ref().map_or_else(
            || ReadError::in_file(&self.frames[self.frames.len() - 1].address, message),
            |it| ReadError::new(it, message),
        );
        self.failure.get_or_insert(error);
        Data::Missing.into()
    }

    fn opaque(&self, expr: &Expr, env: &Env, operands: &[Val]) -> Val {
        let context = format!("{}{}", self.frames[env.frame].address, env.rounds).into();
        let is_secret = operands.iter().any(|operand| self.is_secret(operand));
        let source: String = expr.source().chars().take(2000).collect();
        Val::from(Piece::Opaque(Rc::new(Opaque { source: source.into(), context, name: None, is_secret })))
            .at(&expr.origin)
    }

    pub fn is_secret(&self, value: &Val) -> bool {
        let is_secret = |piece: &Piece| match piece {
            Piece::Input(input) => self.inputs[*input].is_secret,
            Piece::Opaque(opaque) => opaque.is_secret,
            _ => false,
        };
        matches!(&value.data, Data::Symbolic(pieces, _) if pieces.iter().any(is_secret))
    }

    /// Notes that the present value of `value` has been built into something else.
    fn fold(&mut self, value: &Val) {
        if let Data::Symbolic(pieces, Some(_)) = &value.data {
            self.folded.extend(
                pieces.iter().filter_map(|piece| if let Piece::Input(input) = piece { Some(*input) } else { None }),
            );
        }
    }

    /// The value of a symbol of a frame, or None if it has no such symbol.
    fn symbol(&mut self, frame: usize, name: &str) -> Option<Val> {
        let unit = self.frames[frame].unit.clone();
        let symbol = unit.symbols.get(name)?;
        match (self.frames[frame].memo.get(name), symbol) {
            (Some(Some(value)), _) => return Some(value.clone()),
            (Some(None), Symbol::Variable(expr)) => {
                return Some(self.fail(&expr.origin, &format!("`{name}` depends on itself.")));
            }
            (Some(None), _) => return Some(Val::opaque(name, &self.frames[frame].address)),
            (None, _) => self.frames[frame].memo.insert(name.to_owned(), None),
        };
        let value = match symbol {
            Symbol::Variable(expr) => self.eval(expr, &Env::of(frame)),
            Symbol::Parameter(parameter) => self.parameter(frame, parameter),
            Symbol::Declaration(declaration) => self.instantiate(frame, name, declaration),
        };
        let value = named(value, name.rsplit('.').next().unwrap_or(name));
        self.frames[frame].memo.insert(name.to_owned(), Some(value.clone()));
        Some(value)
    }

    fn parameter(&mut self, frame: usize, parameter: &Parameter) -> Val {
        let own = Env::of(frame);
        let value = match self.frames[frame].caller.clone() {
            Caller::Root(values) => self.root_parameter(frame, parameter, &values),
            Caller::Module { body, env } => {
                let given = self.argument(&body, &env, &parameter.name);
                // In Terraform a null overrides the default; in ARM it does not.
                let given = given.filter(|it| !it.is_null() || self.language(&own) == Language::Terraform);
                let default = || Some(self.eval(parameter.default.as_ref()?, &own));
                given.or_else(default).unwrap_or_else(|| Val::opaque(&parameter.name, &self.frames[frame].address))
            }
        };
        match &parameter.constraint {
            Some(constraint) => self.with_optional_attributes(value, constraint, &own),
            None => value,
        }
    }

    /// Each argument is evaluated alone, so that two modules may read each other's outputs.
    fn argument(&mut self, body: &Expr, env: &Env, name: &str) -> Option<Val> {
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

    fn root_parameter(&mut self, frame: usize, parameter: &Parameter, values: &Values) -> Val {
        let key = parameter.name.to_lowercase();
        let declared = parameter.default.as_ref().map(|default| self.eval(default, &Env::of(frame)));
        let default = values.defaults.get(&key).cloned().or(declared);
        let given = values.stage.get(&key).cloned();
        let value = given.clone().or(default.clone());
        let is_literal = |value: &Val| matches!(value.data, Data::Text(_) | Data::Number(_) | Data::Bool(_));
        let is_scalar =
            matches!(parameter.type_name.trim_end_matches('?'), "string" | "securestring" | "number" | "int" | "bool");
        let is_from_file = given.is_some() || values.defaults.contains_key(&key);
        match &value {
            // A collection, or a default that is computed from other things, is no input of its own.
            Some(value)
                if !is_literal(value)
                    && (!value.is_unknown() || !is_from_file)
                    && (!parameter.is_secret || value.is_null()) =>
            {
                return value.clone();
            }
            Some(value) if is_literal(value) => {}
            _ if is_scalar || parameter.type_name.is_empty() && value.is_none() => {}
            _ => {
                let unknown = Val::opaque(&parameter.name, &self.frames[frame].address).at(&parameter.origin);
                return if parameter.is_secret { secret(unknown) } else { unknown };
            }
        }
        // Of a secret, only that it is empty may be known.
        let known = value.filter(|value| is_literal(value) && (!parameter.is_secret || value.is("")));
        self.inputs.push(Input {
            name: parameter.name.clone(),
            type_name: parameter.type_name.clone(),
            description: parameter.description.clone(),
            is_secret: parameter.is_secret,
            default: default.filter(is_literal),
            given: given.filter(is_literal),
            origin: parameter.origin.clone(),
        });
        Data::Symbolic(Rc::new(vec![Piece::Input(self.inputs.len() - 1)]), known.map(Rc::new)).into()
    }

    /// Adds the attributes that a Terraform type marks `optional`, and makes a set of what it calls one.
    fn with_optional_attributes(&mut self, value: Val, constraint: &Expr, env: &Env) -> Val {
        let Kind::Call(kind, arguments) = &*constraint.kind else { return value };
        let Some(inner) = arguments.first() else { return value };
        let origin = value.origin.clone();
        let completed = match (kind.as_str(), &value.data) {
            ("optional", _) => {
                let value =
                    arguments.get(1).filter(|_| value.is_null()).map_or(value, |default| self.eval(default, env));
                return self.with_optional_attributes(value, inner, env);
            }
            ("list" | "set", Data::List(items)) => Val::list(
                items.iter().map(|it| self.with_optional_attributes(it.clone(), inner, env)).collect::<Vec<_>>(),
            ),
            ("map", Data::Map(entries)) => Val::map(
                entries
                    .iter()
                    .map(|(key, it)| (key.clone(), self.with_optional_attributes(it.clone(), inner, env)))
                    .collect::<Vec<_>>(),
            ),
            ("object", Data::Map(_)) if !value.is_partial() => {
                let attribute = |(key, kind): &(Expr, Expr)| {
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

/// An opaque value takes the name of the first variable that holds it.
fn named(value: Val, name: &str) -> Val {
    match value.as_opaque().filter(|opaque| opaque.name.is_none()) {
        Some(opaque) => {
            Val::from(Piece::Opaque(Rc::new(Opaque { name: Some(name.into()), ..(*opaque).clone() }))).at(&value.origin)
        }
        None => value,
    }
}

fn secret(value: Val) -> Val {
    value
        .as_opaque()
        .map_or(value, |opaque| Piece::Opaque(Rc::new(Opaque { is_secret: true, ..(*opaque).clone() })).into())
}
