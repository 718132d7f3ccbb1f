//! What an expression evaluates to, in any language: data, or text with holes that only a deployment can fill.

use std::rc::Rc;

use stowplan_core::document::{Node, Origin, Value};
use stowplan_core::resources::Attribute;
use stowplan_core::schema::REST;
use stowplan_core::wiring::{AttributeRead, Samples};

#[derive(Clone, Debug, Default)]
pub struct Val {
    pub data: Data,
    pub origin: Option<Origin>,
    /// Its size with every shared part counted, which bounds what walking it can cost.
    pub weight: usize,
    pub depth: usize,
    /// A Terraform set: a list whose items are their own keys.
    pub is_set: bool,
}

impl PartialEq for Val {
    fn eq(&self, other: &Self) -> bool {
        self.data == other.data
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Data {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(Rc<str>),
    List(Rc<Vec<Val>>),
    Map(Rc<Vec<(Val, Val)>>),
    /// A scalar that keeps its references, with its value in this stage where that is known.
    Symbolic(Rc<Vec<Piece>>, Option<Rc<Val>>),
    /// A resource, and the members read of it so far.
    Resource(usize, Rc<str>),
    /// A module's instance, and the members read of it so far.
    Module(usize, Rc<str>),
    /// A function, by its position among the evaluator's closures.
    Function(usize),
    /// A read of something that is certainly not there, which `try` and `can` catch.
    Missing,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Literal(Rc<str>),
    /// A variable of the root, by its position among the evaluator's inputs.
    Input(usize),
    Attribute(usize, Attribute),
    Opaque(Rc<Opaque>),
}

/// An expression that cannot be evaluated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opaque {
    pub source: Rc<str>,
    /// Tells equal texts in different modules or loop rounds apart.
    pub context: Rc<str>,
    /// The name of the variable that holds it.
    pub name: Option<Rc<str>>,
    pub is_secret: bool,
    /// It is neither null nor empty, whatever else it is.
    pub is_something: bool,
    /// The attributes of resources that go into it.
    pub reads: Rc<[AttributeRead]>,
    /// It is exactly what its one read names.
    pub is_attribute: bool,
    pub samples: Option<Samples>,
    /// The function that makes it, and its arguments. They are kept only where a definition can say the same.
    pub call: Option<Rc<(String, Vec<Val>)>>,
}

impl From<Data> for Val {
    fn from(data: Data) -> Self {
        let measure = |children: &mut dyn Iterator<Item = &Val>| {
            children.fold((1, 1), |(weight, depth): (usize, usize), it| {
                (weight.saturating_add(it.weight), depth.max(it.depth + 1))
            })
        };
        let (weight, depth) = match &data {
            Data::Text(text) => (1 + text.len() / 8, 0),
            Data::Symbolic(pieces, known) => {
                let literal = |piece: &Piece| if let Piece::Literal(text) = piece { 1 + text.len() / 8 } else { 1 };
                (pieces.iter().map(literal).sum::<usize>() + known.as_ref().map_or(0, |it| it.weight), 0)
            }
            Data::List(items) => measure(&mut items.iter()),
            Data::Map(entries) => measure(&mut entries.iter().flat_map(|(key, value)| [key, value])),
            _ => (1, 0),
        };
        Self { data, origin: None, weight, depth, is_set: false }
    }
}

impl From<&str> for Val {
    fn from(text: &str) -> Self {
        Data::Text(text.into()).into()
    }
}

impl From<String> for Val {
    fn from(text: String) -> Self {
        Data::Text(text.into()).into()
    }
}

impl From<bool> for Val {
    fn from(value: bool) -> Self {
        Data::Bool(value).into()
    }
}

impl From<f64> for Val {
    fn from(number: f64) -> Self {
        Data::Number(number).into()
    }
}

impl From<Piece> for Val {
    fn from(piece: Piece) -> Self {
        match piece {
            Piece::Literal(text) => Data::Text(text).into(),
            piece => Data::Symbolic(Rc::new(vec![piece]), None).into(),
        }
    }
}

impl From<&Node> for Val {
    fn from(node: &Node) -> Self {
        let value = match &node.value {
            Value::Null => Val::default(),
            Value::Bare(text) if text.eq_ignore_ascii_case("true") => true.into(),
            Value::Bare(text) if text.eq_ignore_ascii_case("false") => false.into(),
            // A number that would not print as it was typed, such as the tag 1.10, stays text.
            Value::Bare(text) => {
                text.parse::<f64>().ok().filter(|it| it.to_string() == **text).map_or((&**text).into(), Val::from)
            }
            Value::Text(text) => Data::Text(text.clone()).into(),
            Value::List(items) => Val::list(items.iter().map(Val::from)),
            Value::Map(entries) => Val::map(entries.iter().map(|(key, node)| ((&**key).into(), node.into()))),
        };
        value.at(&node.origin)
    }
}

impl Val {
    pub fn list(items: impl IntoIterator<Item = Val>) -> Self {
        Data::List(Rc::new(items.into_iter().collect())).into()
    }

    pub fn map(entries: impl IntoIterator<Item = (Val, Val)>) -> Self {
        Data::Map(Rc::new(entries.into_iter().collect())).into()
    }

    /// A map of the entries that are not null.
    pub fn object<'k>(entries: impl IntoIterator<Item = (&'k str, Val)>) -> Self {
        Self::map(entries.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.into(), value)))
    }

    pub fn opaque(source: &str, context: &str) -> Self {
        Piece::Opaque(Rc::new(Opaque { source: source.into(), context: context.into(), ..Opaque::default() })).into()
    }

    /// The item or map that stands for the part of a collection which is this unknown value.
    pub fn rest(unknown: &Val) -> Self {
        Self::map([(REST.into(), unknown.clone())]).at(&unknown.origin)
    }

    pub fn is_rest(&self) -> bool {
        self.entries().len() == 1 && self.get(REST).is_some()
    }

    /// Whether this list or map has a part that is not known.
    pub fn is_partial(&self) -> bool {
        self.items().iter().any(Val::is_rest)
            || self.entries().iter().any(|(key, _)| key.text().is_none_or(|it| &*it == REST))
    }

    pub fn at(mut self, origin: &Option<Origin>) -> Self {
        self.origin = origin.clone().or(self.origin);
        self
    }

    /// The value in this stage, without its references.
    pub fn known(&self) -> Option<&Val> {
        match &self.data {
            Data::Symbolic(_, known) => known.as_deref(),
            Data::Resource(..) | Data::Module(..) | Data::Function(_) | Data::Missing => None,
            _ => Some(self),
        }
    }

    /// A symbolic value with another value in this stage.
    pub fn known_as(self, known: Option<Val>) -> Self {
        let Data::Symbolic(pieces, _) = self.data else { return self };
        Val::from(Data::Symbolic(pieces, known.map(Rc::new))).at(&self.origin)
    }

    pub fn holds_function(&self) -> bool {
        let mut children = self.items().iter().chain(self.entries().iter().flat_map(|(key, value)| [key, value]));
        matches!(self.data, Data::Function(_)) || children.any(Val::holds_function)
    }

    pub fn is_unknown(&self) -> bool {
        self.known().is_none()
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null | Data::Missing)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.data, Data::List(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.data, Data::Map(_))
    }

    /// Any known scalar as text.
    pub fn text(&self) -> Option<Rc<str>> {
        match &self.known()?.data {
            Data::Text(text) => Some(text.clone()),
            Data::Number(number) => Some(number.to_string().into()),
            Data::Bool(value) => Some(value.to_string().into()),
            _ => None,
        }
    }

    pub fn is(&self, text: &str) -> bool {
        self.text().is_some_and(|own| own.eq_ignore_ascii_case(text))
    }

    pub fn number(&self) -> Option<f64> {
        self.text()?.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn flag(&self) -> Option<bool> {
        self.is("true").then_some(true).or(self.is("false").then_some(false))
    }

    pub fn items(&self) -> &[Val] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    pub fn entries(&self) -> &[(Val, Val)] {
        if let Data::Map(entries) = &self.data { entries } else { &[] }
    }

    /// ARM's keys ignore case, so an exact match is only preferred.
    pub fn get(&self, key: &str) -> Option<&Val> {
        let exact = self.entries().iter().find(|(name, _)| name.text().as_deref() == Some(key));
        exact.or_else(|| self.entries().iter().find(|(name, _)| name.is(key))).map(|(_, value)| value)
    }

    /// The value at a dotted path, or null. Inside an unknown value, it is that value.
    pub fn read(&self, path: &str) -> Val {
        let step = |value: Val, key: &str| {
            if value.is_unknown() { value } else { value.get(key).cloned().unwrap_or_default() }
        };
        path.split('.').fold(self.clone(), step)
    }

    pub fn or(self, other: Val) -> Val {
        if self.is_null() { other } else { self }
    }

    /// A copy with one entry set, or removed if the value is null.
    pub fn with(&self, key: &str, value: Val) -> Val {
        let mut entries = self.entries().to_vec();
        match entries.iter().position(|(name, _)| name.is(key)) {
            Some(position) if value.is_null() => {
                entries.remove(position);
            }
            Some(position) => entries[position].1 = value,
            None if value.is_null() => {}
            None => entries.push((key.into(), value)),
        }
        Val::map(entries).at(&self.origin)
    }

    /// The same for the entry at a dotted path.
    pub fn with_at(&self, path: &str, value: Val) -> Val {
        match path.split_once('.') {
            Some((key, rest)) => self.with(key, self.read(key).with_at(rest, value)),
            None => self.with(path, value),
        }
    }

    /// The pieces of a scalar; None for anything that cannot stand in text.
    pub fn pieces(&self) -> Option<Vec<Piece>> {
        match &self.data {
            Data::Symbolic(pieces, _) => Some(pieces.to_vec()),
            _ => self.text().map(|text| vec![Piece::Literal(text)]),
        }
    }

    /// The resource whose `attribute` makes up the whole value.
    pub fn attribute_of(&self, attribute: Attribute) -> Option<usize> {
        match self.pieces()?[..] {
            [Piece::Attribute(resource, own)] if own == attribute => Some(resource),
            _ => None,
        }
    }

    pub fn as_opaque(&self) -> Option<Rc<Opaque>> {
        if let [Piece::Opaque(opaque)] = &self.pieces()?[..] { Some(opaque.clone()) } else { None }
    }

    /// A copy of an opaque value with something changed. Any other value stays as it is.
    pub fn amended(self, change: &dyn Fn(&mut Opaque)) -> Val {
        let Some(mut opaque) = self.as_opaque() else { return self };
        change(Rc::make_mut(&mut opaque));
        Val::from(Piece::Opaque(opaque)).at(&self.origin)
    }

    /// A copy in which `change` has replaced each scalar. It is also given the key under which the scalar stands.
    pub fn with_scalars(&self, key: &str, change: &mut dyn FnMut(&str, &Val) -> Val) -> Val {
        match &self.data {
            Data::List(items) => Val::list(items.iter().map(|item| item.with_scalars(key, change))),
            Data::Map(entries) => Val::map(
                entries.iter().map(|(key, it)| (key.clone(), it.with_scalars(&key.text().unwrap_or_default(), change))),
            ),
            _ => change(key, self),
        }
        .at(&self.origin)
    }

    /// What stands before and after the last `separator` that is written out.
    pub fn split_at_last(&self, separator: &str) -> Option<(Val, Val)> {
        let pieces = self.pieces()?;
        let at = pieces.iter().rposition(|piece| matches!(piece, Piece::Literal(text) if text.contains(separator)))?;
        let Piece::Literal(text) = &pieces[at] else { return None };
        let (before, after) = text.rsplit_once(separator)?;
        let known = self.text();
        let known = known.as_ref().and_then(|text| text.rsplit_once(separator));
        let half = |pieces: Vec<Piece>, known: Option<&str>| {
            Val::from_pieces(&pieces).known_as(known.map(Val::from)).at(&self.origin)
        };
        Some((
            half([&pieces[..at], &[Piece::Literal(before.into())]].concat(), known.map(|(before, _)| before)),
            half([&[Piece::Literal(after.into())], &pieces[at + 1..]].concat(), known.map(|(_, after)| after)),
        ))
    }

    pub fn from_pieces(pieces: &[Piece]) -> Val {
        Val::join(&pieces.iter().cloned().map(Val::from).collect::<Vec<_>>()).unwrap_or_default()
    }

    /// Joins scalars into text, keeping their references.
    pub fn join(parts: &[Val]) -> Option<Val> {
        let (mut pieces, mut literal) = (Vec::new(), String::new());
        for piece in parts.iter().map(Val::pieces).collect::<Option<Vec<_>>>()?.into_iter().flatten() {
            match piece {
                Piece::Literal(text) => literal += &text,
                piece => pieces.extend([Piece::Literal(std::mem::take(&mut literal).into()), piece]),
            }
        }
        if pieces.is_empty() {
            return Some(literal.into());
        }
        pieces.push(Piece::Literal(literal.into()));
        pieces.retain(|piece| *piece != Piece::Literal("".into()));
        let known = parts.iter().map(Val::text).collect::<Option<Vec<_>>>().map(|texts| Rc::new(texts.concat().into()));
        Some(Data::Symbolic(Rc::new(pieces), known).into())
    }
}
