//! Fills one stage's values into a plan's terms, and works out what then follows.
//!
//! An input's value stays a piece of its own, with its field, so that a change can be traced to it.

use std::collections::{BTreeMap, HashMap};

use super::{Presence, UnknownInput};
use crate::checksum::checksum;
use crate::document::{Node, Path};
use crate::inputs::Scope;
use crate::plan::{Expr, Function, Operator, Parameter, ParameterPurpose, Plan, Term};
use crate::resources::workload;
use crate::schema::{parse_decimal, parse_flag};

pub struct StageValues<'p> {
    document: &'p Node,
    plan: &'p Plan,
    stage: Option<&'p str>,
    parameters: HashMap<&'p str, &'p Parameter>,
    /// The field of the innermost term that has one.
    field: Option<Path>,
    pub unknown_inputs: BTreeMap<String, UnknownInput>,
}

/// The function that stands for a secret that was typed into a definition. Its argument is a checksum.
pub const TYPED_SECRET: &str = "secret";

impl<'p> StageValues<'p> {
    pub fn new(document: &'p Node, plan: &'p Plan, stage: Option<&'p str>) -> Self {
        let parameters = plan.parameters.iter().map(|parameter| (parameter.name.as_str(), parameter)).collect();
        Self { document, plan, stage, parameters, field: None, unknown_inputs: BTreeMap::new() }
    }

    pub fn presence(&mut self, condition: &Term) -> Presence {
        let value = self.evaluate(condition);
        match flag(&value) {
            Some(true) => Presence::Certain,
            Some(false) => Presence::Absent(value.field),
            None => Presence::When(value),
        }
    }

    pub fn evaluate(&mut self, term: &Term) -> Term {
        if term.is_scalar_literal() {
            return term.clone();
        }
        let outer = self.field.clone();
        if term.field.is_some() {
            self.field.clone_from(&term.field);
        }
        let value = self.compute(&term.expr);
        self.field = outer;
        Term { expr: value.expr, field: term.field.clone().or(value.field) }
    }

    fn each(&mut self, terms: &[Term]) -> Vec<Term> {
        terms.iter().map(|term| self.evaluate(term)).collect()
    }

    fn compute(&mut self, expr: &Expr) -> Term {
        match expr {
            Expr::Input(name) => self.input(name),
            Expr::Local(name) => self.plan.local(name).map_or_else(Term::default, |local| self.evaluate(&local.value)),
            // What runs is taken to be a real image, and no longer the placeholder.
            Expr::Attribute(_, workload::IMAGE) => "(the running image)".into(),
            Expr::Template(parts) => Expr::Template(self.each(parts)).into(),
            Expr::List(items) => Term::list(items.iter().filter_map(|item| self.item(item)).collect::<Vec<_>>()),
            Expr::Object(entries) => {
                Expr::Object(entries.iter().map(|(key, value)| (key.clone(), self.evaluate(value))).collect()).into()
            }
            Expr::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.evaluate(part));
                match flag(&condition) {
                    Some(true) => then,
                    Some(false) => otherwise,
                    None => Term::choose(condition, then, otherwise),
                }
            }
            Expr::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(|operand| self.evaluate(operand));
                operate(*operator, &left, &right).unwrap_or_else(|| left.binary(*operator, right))
            }
            Expr::Function(Function::Cloud(address), _) => address.public.into(),
            Expr::Function(function, arguments) => {
                let arguments = self.each(arguments);
                apply(*function, &arguments).unwrap_or_else(|| Term::function(*function, arguments))
            }
            other => other.clone().into(),
        }
    }

    fn item(&mut self, item: &Term) -> Option<Term> {
        let (condition, value) = item.guarded();
        match condition.map_or(Presence::Certain, |condition| self.presence(condition)) {
            Presence::Certain => Some(self.evaluate(value)),
            Presence::Absent(_) => None,
            Presence::When(condition) => Some(self.evaluate(value).only_when(condition)),
        }
    }

    fn input(&mut self, name: &str) -> Term {
        let Some(parameter) = self.parameters.get(name).copied() else { return Term::input(name) };
        if matches!(parameter.purpose, ParameterPurpose::Exists(_)) {
            return true.into();
        }
        let given = self.stage.and_then(|stage| parameter.value_in(stage)).or(parameter.default.as_ref());
        if let Some(value) = given.filter(|_| parameter.reference.is_none()) {
            return Expr::Template(vec![value.clone()]).into();
        }
        if let Some(secret) = self.typed_secret().filter(|_| parameter.is_secret) {
            return secret;
        }
        let key = self.key_of(parameter);
        let unknown = self.unknown_inputs.entry(key.clone()).or_default();
        unknown.is_secret = parameter.is_secret;
        unknown.uses.extend(self.field.clone());
        match &parameter.reference {
            Some(reference) => Term::name(reference),
            None => Term::input(&key),
        }
    }

    /// Lowering puts an input in the place of a secret that was typed, but another secret is still a change.
    fn typed_secret(&self) -> Option<Term> {
        let scope = Scope::unresolved(self.document);
        let text = scope.project().descend(self.field.as_ref()?).filter(|place| place.field.is_secret)?.raw()?;
        let is_typed = !crate::reference::has_reference(text);
        is_typed.then(|| Term::call(TYPED_SECRET, [Term::text(checksum(text))]))
    }

    /// What the definition calls an input. Those that steer releases go by their part, so that a rename keeps them.
    fn key_of(&self, parameter: &Parameter) -> String {
        if let Some(key) = parameter.field.as_ref().and_then(|field| field.last()?.key()) {
            return key.to_owned();
        }
        let mut releases = self.plan.workloads.iter().filter_map(|workload| workload.releases.as_ref());
        let part = releases.find_map(|names| {
            let parts = [(&names.release, "release"), (&names.blue, "blue")];
            parts.into_iter().find(|(name, _)| **name == parameter.name)
        });
        part.map_or(parameter.name.as_str(), |(_, part)| part).to_owned()
    }
}

fn flag(term: &Term) -> Option<bool> {
    parse_flag(&term.known_text()?)
}

fn operate(operator: Operator, left: &Term, right: &Term) -> Option<Term> {
    let number = |term: &Term| parse_decimal(&term.known_text()?);
    Some(match operator {
        Operator::Equal => (left.known_text()? == right.known_text()?).into(),
        Operator::NotEqual => (left.known_text()? != right.known_text()?).into(),
        Operator::Minus => Term::number(number(left)? - number(right)?),
        Operator::Times => Term::number(number(left)? * number(right)?),
        Operator::And => match (flag(left), flag(right)) {
            (Some(false), _) | (_, Some(true)) => left.clone(),
            (Some(true), _) | (_, Some(false)) => right.clone(),
            (None, None) => return None,
        },
    })
}

fn apply(function: Function, arguments: &[Term]) -> Option<Term> {
    let first = arguments.first()?;
    match function {
        Function::ToText | Function::DecimalInput => Some(first.clone()),
        Function::ToInteger | Function::ToDecimal => parse_decimal(&first.known_text()?).map(Term::number),
        Function::ToBoolean => flag(first).map(Term::from),
        Function::Piece(index) => first.known_text()?.split(arguments.get(1)?.as_text()?).nth(index).map(Term::text),
        Function::StartsWith => Some(first.known_text()?.starts_with(arguments.get(1)?.as_text()?).into()),
        Function::Merge => {
            let mut merged = Term::object([]);
            for (key, value) in arguments.iter().flat_map(Term::entries) {
                *merged.entry(key.as_text()?) = value.clone();
            }
            Some(merged)
        }
        Function::StableGuid
        | Function::Cloud(_)
        | Function::RoleDefinition
        | Function::TenantId
        | Function::SubscriptionId
        | Function::DeployerId
        | Function::Replace
        | Function::UrlEscape
        | Function::FromBase64 => None,
    }
}
