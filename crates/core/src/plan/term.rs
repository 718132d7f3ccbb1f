//! Expressions, each of which remembers the field that caused it.
//!
//! Users' text only ever stands in [`Expr::Text`], which each printer quotes, so it cannot become code.

use super::ResourceId;
use crate::azure::context::CloudAddress;
use crate::document::Path;
use crate::resources::Attribute;

#[derive(Clone, Debug, Default)]
pub struct Term {
    pub expr: Expr,
    pub field: Option<Path>,
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.expr == other.expr
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Expr {
    #[default]
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    Template(Vec<Term>),
    List(Vec<Term>),
    Object(Vec<(Term, Term)>),
    If(Box<[Term; 3]>),
    Binary(Operator, Box<[Term; 2]>),

    // A target replaces these four with its own syntax before it prints.
    Input(String),
    Local(String),
    Attribute(ResourceId, Attribute),
    Function(Function, Vec<Term>),
    /// A list item that is there only while the condition, which comes first, holds.
    When(Box<[Term; 2]>),

    // Syntax that only targets build.
    /// An identifier, perhaps with members, written as it is.
    Name(String),
    Call(&'static str, Vec<Term>),
    /// A term and what follows it, such as `.id` or `[2]`.
    Access(Box<Term>, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    NotEqual,
    Minus,
    Times,
    And,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Minus => "-",
            Self::Times => "*",
            Self::And => "&&",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    ToText,
    ToInteger,
    ToDecimal,
    ToBoolean,
    /// The value of a decimal input, which ARM can carry only as text.
    DecimalInput,
    Merge,
    /// One piece of the first argument, which is split at the second.
    Piece(usize),
    /// A GUID that stays the same while its arguments do.
    StableGuid,
    /// The full id of the role whose GUID is the argument.
    RoleDefinition,
    TenantId,
    SubscriptionId,
    Cloud(&'static CloudAddress),
    /// The object id of whoever deploys.
    DeployerId,
    FromBase64,
    StartsWith,
    /// The first argument, with the third wherever it has the second.
    Replace,
    /// Makes text safe anywhere in a URL.
    UrlEscape,
}

impl From<Expr> for Term {
    fn from(expr: Expr) -> Self {
        Self { expr, field: None }
    }
}

impl From<&str> for Term {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl From<bool> for Term {
    fn from(value: bool) -> Self {
        Expr::Bool(value).into()
    }
}

impl Term {
    pub fn text(text: impl Into<String>) -> Self {
        Expr::Text(text.into()).into()
    }

    pub fn number(number: impl ToString) -> Self {
        Expr::Number(number.to_string()).into()
    }

    pub fn input(name: &str) -> Self {
        Expr::Input(name.to_owned()).into()
    }

    pub fn name(name: impl Into<String>) -> Self {
        Expr::Name(name.into()).into()
    }

    pub fn call(function: &'static str, arguments: impl Into<Vec<Term>>) -> Self {
        Expr::Call(function, arguments.into()).into()
    }

    pub fn function(function: Function, arguments: impl Into<Vec<Term>>) -> Self {
        Expr::Function(function, arguments.into()).into()
    }

    pub fn list(items: impl Into<Vec<Term>>) -> Self {
        Expr::List(items.into()).into()
    }

    pub fn object<'k>(entries: impl IntoIterator<Item = (&'k str, Term)>) -> Self {
        Expr::Object(entries.into_iter().map(|(key, value)| (key.into(), value)).collect()).into()
    }

    /// An object of the entries that have a value.
    pub fn sparse<'k>(entries: impl IntoIterator<Item = (&'k str, Option<Term>)>) -> Self {
        Self::object(entries.into_iter().filter_map(|(key, value)| Some((key, value?))))
    }

    /// Joins texts, merging what is literal.
    pub fn join(parts: impl Into<Vec<Term>>) -> Self {
        let mut joined: Vec<Term> = Vec::new();
        for part in parts.into().iter().flat_map(Term::parts) {
            match (joined.last_mut().map(|last| &mut last.expr), &part.expr) {
                (_, Expr::Text(text)) if text.is_empty() => {}
                (Some(Expr::Text(last)), Expr::Text(text)) => *last += text,
                _ => joined.push(part.expr.clone().into()),
            }
        }
        match joined.len() {
            0 => Self::text(""),
            1 => joined.remove(0),
            _ => Expr::Template(joined).into(),
        }
    }

    pub fn choose(condition: Term, then: Term, otherwise: Term) -> Self {
        Expr::If(Box::new([condition, then, otherwise])).into()
    }

    pub fn binary(self, operator: Operator, right: impl Into<Term>) -> Self {
        Expr::Binary(operator, Box::new([self, right.into()])).into()
    }

    /// The condition that all of these hold. None stands for one that always does.
    pub fn all(conditions: [Option<Term>; 2]) -> Option<Self> {
        conditions.into_iter().flatten().reduce(|all, next| all.binary(Operator::And, next))
    }

    pub fn only_when(self, condition: Term) -> Self {
        Expr::When(Box::new([condition, self])).into()
    }

    pub fn access(self, suffix: impl Into<String>) -> Self {
        Expr::Access(Box::new(self), suffix.into()).into()
    }

    pub fn at(mut self, field: &Path) -> Self {
        self.field = Some(field.clone());
        self
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Expr::Text(text) = &self.expr { Some(text) } else { None }
    }

    pub fn is_scalar_literal(&self) -> bool {
        matches!(self.expr, Expr::Null | Expr::Bool(_) | Expr::Number(_) | Expr::Text(_))
    }

    /// The parts of a template; any other term is its own only part.
    pub fn parts(&self) -> &[Term] {
        if let Expr::Template(parts) = &self.expr { parts } else { std::slice::from_ref(self) }
    }

    /// Splits text at each `separator` that stands in its literal parts.
    pub fn split(&self, separator: &str) -> Vec<Term> {
        let mut pieces = vec![Vec::new()];
        for part in self.parts() {
            let literals = part.as_text().map(|text| text.split(separator).map(Term::text).collect());
            for (position, piece) in literals.unwrap_or_else(|| vec![part.clone()]).into_iter().enumerate() {
                if position > 0 {
                    pieces.push(Vec::new());
                }
                pieces.last_mut().into_iter().for_each(|last| last.push(piece.clone()));
            }
        }
        pieces.into_iter().map(Term::join).collect()
    }

    /// The condition of a list item, if it has one, and the item itself.
    pub fn guarded(&self) -> (Option<&Term>, &Term) {
        if let Expr::When(pair) = &self.expr { (Some(&pair[0]), &pair[1]) } else { (None, self) }
    }

    pub fn items(&self) -> &[Term] {
        if let Expr::List(items) = &self.expr { items } else { &[] }
    }

    pub fn entries(&self) -> &[(Term, Term)] {
        if let Expr::Object(entries) = &self.expr { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Term> {
        self.entries().iter().find(|(name, _)| name.as_text() == Some(key)).map(|(_, value)| value)
    }

    /// The entry for `key`, added if it is missing. A term that is no object becomes one.
    pub fn entry(&mut self, key: &str) -> &mut Term {
        if !matches!(self.expr, Expr::Object(_)) {
            self.expr = Expr::Object(Vec::new());
        }
        let Expr::Object(entries) = &mut self.expr else { unreachable!("the term was just made an object") };
        let position = entries.iter().position(|(name, _)| name.as_text() == Some(key)).unwrap_or_else(|| {
            entries.push((key.into(), Term::default()));
            entries.len() - 1
        });
        &mut entries[position].1
    }

    /// The value at a path of keys such as `properties.sku.name`.
    pub fn get_at(&self, path: &str) -> Option<&Term> {
        path.split('.').try_fold(self, |term, key| term.get(key))
    }

    /// Like [`Self::entry`], for a path of keys.
    pub fn entry_at(&mut self, path: &str) -> &mut Term {
        path.split('.').fold(self, |term, key| term.entry(key))
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Term> {
        self.get(key).is_some().then(|| self.entry(key))
    }

    /// Puts an entry at the top of an object.
    pub fn prepend(&mut self, key: &str, value: Term) {
        if let Expr::Object(entries) = &mut self.expr {
            entries.insert(0, (key.into(), value));
        }
    }

    pub fn take(&mut self, key: &str) -> Option<Term> {
        let Expr::Object(entries) = &mut self.expr else { return None };
        let position = entries.iter().position(|(name, _)| name.as_text() == Some(key))?;
        Some(entries.remove(position).1)
    }

    pub fn items_mut(&mut self) -> &mut [Term] {
        if let Expr::List(items) = &mut self.expr { items } else { &mut [] }
    }

    /// Appends to a list. A term that is no list becomes one.
    pub fn push(&mut self, item: Term) {
        match &mut self.expr {
            Expr::List(items) => items.push(item),
            other => *other = Expr::List(vec![item]),
        }
    }

    /// Calls `visit` for this expression and each one inside it.
    pub fn visit<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(&self.expr);
        let children: &[Term] = match &self.expr {
            Expr::Template(terms) | Expr::List(terms) | Expr::Function(_, terms) | Expr::Call(_, terms) => terms,
            Expr::If(terms) => &**terms,
            Expr::Binary(_, terms) | Expr::When(terms) => &**terms,
            Expr::Access(term, _) => std::slice::from_ref(term),
            _ => &[],
        };
        let entries = self.entries().iter().flat_map(|(key, value)| [key, value]);
        children.iter().chain(entries).for_each(|term| term.visit(visit));
    }

    pub fn any(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        let mut is_found = false;
        self.visit(&mut |expr| is_found |= test(expr));
        is_found
    }

    /// A copy in which, from the leaves up, each expression that `replace` has an answer for is replaced.
    pub fn rewritten(&self, replace: &mut dyn FnMut(&Expr) -> Option<Term>) -> Term {
        let mut each = |term: &Term| term.rewritten(replace);
        let expr = match &self.expr {
            Expr::Template(terms) => Term::join(terms.iter().map(each).collect::<Vec<_>>()).expr,
            Expr::List(terms) => Expr::List(terms.iter().map(each).collect()),
            Expr::Function(function, terms) => Expr::Function(*function, terms.iter().map(each).collect()),
            Expr::Call(function, terms) => Expr::Call(function, terms.iter().map(each).collect()),
            Expr::Object(entries) => {
                Expr::Object(entries.iter().map(|(key, value)| (each(key), each(value))).collect())
            }
            Expr::If(terms) => Expr::If(Box::new(terms.each_ref().map(each))),
            Expr::Binary(operator, terms) => Expr::Binary(*operator, Box::new(terms.each_ref().map(each))),
            Expr::When(terms) => Expr::When(Box::new(terms.each_ref().map(each))),
            Expr::Access(term, suffix) => Expr::Access(Box::new(each(term)), suffix.clone()),
            leaf => leaf.clone(),
        };
        Term { expr: replace(&expr).map_or(expr, |term| term.expr), field: self.field.clone() }
    }
}
