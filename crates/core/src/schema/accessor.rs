//! Typed reading of the untyped document, under one stage's input values.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::Deref;

use super::{
    Accepts, Any, Decimal, Declared, Field, Flag, ITEM_ENABLED, Integer, Kind, List, Map, Project, Text, field,
};
use crate::document::{Edit, Entry, Node, Path, Step};
use crate::inputs::Scope;
use crate::reference::{self, Part};
use crate::resources::{Attribute, Owner, ResourceKind};

/// The key that stands for whatever an import could not read of a list, map or object.
pub const REST: &str = "...";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Read<T> {
    Absent,
    Known(T),
    /// It depends on something that has no value before deployment.
    Unknown,
    /// A type or range finding reports it, so other rules keep quiet.
    Invalid,
}

impl<T> Read<T> {
    pub fn known(self) -> Option<T> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    fn parse<U>(self, parse: impl FnOnce(T) -> Option<U>) -> Read<U> {
        match self {
            Self::Known(value) => parse(value).map_or(Read::Invalid, Read::Known),
            Self::Absent => Read::Absent,
            Self::Unknown => Read::Unknown,
            Self::Invalid => Read::Invalid,
        }
    }
}

/// A place in the definition, which may or may not hold a value.
#[derive(Clone)]
pub struct Place<'a> {
    pub node: Option<&'a Node>,
    /// The object, list or map that holds it.
    pub parent: Option<&'a Node>,
    pub path: Path,
    /// For an item of a list or map, this is the field of the collection.
    pub field: &'static Field,
    pub kind: Kind,
    pub scope: &'a Scope<'a>,
    /// An object above is invalid or incomplete, so an absent value proves nothing.
    is_uncertain: bool,
}

/// A [`Place`] with the accessors of `T`.
pub struct At<'a, T>(Place<'a>, PhantomData<T>);

impl<T> Clone for At<'_, T> {
    fn clone(&self) -> Self {
        self.0.cast()
    }
}

impl<'a, T> Deref for At<'a, T> {
    type Target = Place<'a>;

    fn deref(&self) -> &Place<'a> {
        &self.0
    }
}

impl<'a> At<'a, Project> {
    pub fn new(scope: &'a Scope<'a>) -> Self {
        const ROOT: Field = field("", "Definition", "").holding(Project::KIND);
        let (node, path) = (Some(scope.document), Path::root());
        At(
            Place { node, parent: None, path, field: &ROOT, kind: Project::KIND, scope, is_uncertain: false },
            PhantomData,
        )
    }
}

impl<'a> Place<'a> {
    pub fn cast<T>(&self) -> At<'a, T> {
        At(self.clone(), PhantomData)
    }

    pub fn project(&self) -> At<'a, Project> {
        At::new(self.scope)
    }

    fn below<T>(&self, step: Step, node: Option<&'a Node>, field: &'static Field, kind: Kind) -> At<'a, T> {
        // Azure prints an empty text for what is unset. Only a value can really be empty.
        let can_be_empty = matches!(field.key, "value" | "default") || !matches!(field.kind, Kind::Text);
        let node = node.filter(|node| !node.is_null() && (can_be_empty || node.scalar() != Some("")));
        let is_uncertain = node.is_none() && !self.is_complete();
        At(
            Place { node, parent: self.node, path: self.path.join(step), field, kind, scope: self.scope, is_uncertain },
            PhantomData,
        )
    }

    pub fn child<T>(&self, field: &'static Field) -> At<'a, T> {
        let is_short = || self.short_field().is_some_and(|short| short.key == field.key);
        let node = self.node.and_then(|node| node.get(field.key).or_else(|| is_short().then_some(node)));
        self.below(Step::Field(field.key), node, field, field.kind)
    }

    /// The field of this object that has this key, if it declares one.
    pub fn field_at(&self, key: &str) -> Option<At<'a, Any>> {
        Some(self.child(self.kind.shape()?.field(key)?))
    }

    /// The place at `path`, if the declarations know of one.
    pub fn descend(&self, path: &Path) -> Option<At<'a, Any>> {
        path.steps().into_iter().try_fold(self.cast::<Any>(), |place, step| match (place.kind, step) {
            (Kind::List(item), Step::Index(index)) => {
                Some(place.below(step.clone(), place.item_nodes().get(*index), place.field, *item))
            }
            (Kind::Map(_), step) => Some(place.entry(step.key()?)),
            (kind, step) => Some(place.child(kind.shape()?.field(step.key()?)?)),
        })
    }

    fn entry<T>(&self, key: &str) -> At<'a, T> {
        let node = self.node.and_then(|node| node.get(key));
        self.below(Step::Key(key.into()), node, self.field, narrowed(self.kind.item(), node))
    }

    /// Every declared field of an object, set or not; or every item of a list or map.
    pub fn children<T>(&self) -> Vec<At<'a, T>> {
        match (self.kind, self.node) {
            (Kind::Object(shape), _) => shape.fields().map(|field| self.child(field)).collect(),
            (Kind::List(kind), Some(_)) => {
                let items = self.item_nodes().iter().enumerate().filter(|(_, item)| item.get(REST).is_none());
                let items = items.map(|(index, item)| self.below(Step::Index(index), Some(item), self.field, *kind));
                items.filter(|item: &At<T>| !item.is_hidden()).collect()
            }
            (Kind::Map(kind), Some(node)) => {
                let entries = node.entries().iter().filter(|(key, _)| &**key != REST);
                let entry = |(key, node): &'a Entry| {
                    self.below(Step::Key(key.clone()), Some(node), self.field, narrowed(*kind, Some(node)))
                };
                entries.map(entry).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The `enabled` of an item of a list, if it has one.
    pub fn item_switch(&self) -> Option<At<'a, Flag>> {
        self.path.last()?.index()?;
        self.node?.get(ITEM_ENABLED.key)?;
        Some(self.field_at(ITEM_ENABLED.key)?.cast())
    }

    fn is_hidden(&self) -> bool {
        self.scope.hides_items && self.item_switch().is_some_and(|switch| switch.is_off())
    }

    /// Calls `visit` for this place and each declared place below it that holds a value.
    pub fn walk(&self, visit: &mut dyn FnMut(&Place<'a>)) {
        if self.is_set() {
            visit(self);
            self.for_each_written(&mut |child| child.walk(visit));
        }
    }

    /// Calls `visit` for each declared child that is written, in the order of the file.
    pub(crate) fn for_each_written(&self, visit: &mut dyn FnMut(&Place<'a>)) {
        match (self.kind, self.node) {
            (Kind::Object(shape), Some(node)) if node.is_map() => {
                for (field, node) in node.entries().iter().filter_map(|(key, node)| Some((shape.field(key)?, node))) {
                    visit(&self.below::<Any>(Step::Field(field.key), Some(node), field, field.kind));
                }
            }
            _ => self.children::<Any>().iter().for_each(|child| visit(child)),
        }
    }

    pub fn is_set(&self) -> bool {
        self.node.is_some()
    }

    /// Whether it is certain that there is no value.
    pub fn is_absent(&self) -> bool {
        self.node.is_none() && !self.is_uncertain
    }

    /// Whether this list, map or object is known to hold nothing beyond what can be read of it.
    pub fn is_complete(&self) -> bool {
        match self.node {
            None => !self.is_uncertain,
            Some(node) if !node.is_map() && self.is_short() => true,
            Some(node) if matches!(self.kind, Kind::List(_)) => {
                node.is_list() && node.items().iter().all(|item| item.get(REST).is_none())
            }
            Some(node) => node.is_map() && node.get(REST).is_none(),
        }
    }

    /// The key under which a map holds this place, or else the field's own key.
    pub fn key(&self) -> &str {
        self.path.last().and_then(Step::key).unwrap_or(self.field.key)
    }

    /// The scalar as typed, references and all.
    pub fn raw(&self) -> Option<&'a str> {
        self.node?.scalar()
    }

    /// The literals and references of the scalar; none if it is absent or malformed.
    pub fn parts(&self) -> Vec<Part<'a>> {
        self.raw().and_then(|text| reference::parse(text).ok()).unwrap_or_default()
    }

    /// The input that makes up the whole value.
    pub fn sole_input(&self) -> Option<&'a str> {
        let text = self.raw().filter(|text| reference::has_reference(text))?;
        if let [Part::Input(name)] = reference::parse(text).ok()?[..] { Some(name) } else { None }
    }

    /// The scalar with this stage's inputs filled in.
    pub fn resolve(&self) -> Read<Cow<'a, str>> {
        let Some(node) = self.node else { return if self.is_uncertain { Read::Unknown } else { Read::Absent } };
        let Some(text) = node.scalar() else { return Read::Invalid };
        if !reference::has_reference(text) {
            return Read::Known(text.into());
        }
        let Ok(parts) = reference::parse(text) else { return Read::Invalid };
        let pieces = parts.iter().map(|part| match part {
            Part::Literal(text) => Some(*text),
            Part::Input(name) if self.field.accepts != Accepts::LiteralOnly => self.scope.value(name),
            _ => None,
        });
        pieces.collect::<Option<String>>().map_or(Read::Unknown, |text| Read::Known(text.into()))
    }

    fn resolve_or_default(&self) -> Read<Cow<'a, str>> {
        match (self.resolve(), self.field.default) {
            (Read::Absent, Some(default)) => Read::Known(default.into()),
            (read, _) => read,
        }
    }

    /// The `name` beside this field, such as that of the variable whose value it is.
    pub fn name_beside(&self) -> Option<&'a str> {
        self.parent?.get("name")?.scalar()
    }

    /// Names are needed before anything is created, and no attribute is a number or a flag.
    pub(crate) fn can_hold(&self, part: &Part) -> bool {
        match (part, self.field.accepts) {
            (Part::Literal(_), _) => true,
            (_, Accepts::LiteralOnly) => false,
            (Part::Input(_), _) => true,
            (Part::Attribute(Owner::Keyed(ResourceKind::Identity, _), Attribute::ID), _)
                if self.field.key == "identities" =>
            {
                true
            }
            (Part::Attribute(..), accepts) => accepts == Accepts::AnyReference && matches!(self.kind, Kind::Text),
        }
    }

    /// The edit that makes this place read as `value`. Where an input supplies it, the input's value changes.
    pub fn set(&self, value: impl ToString) -> Edit {
        let text = reference::escape(&value.to_string());
        let node = if matches!(self.kind, Kind::Text) { Node::text(text) } else { Node::plain(&text) };
        let source = self.sole_input().and_then(|name| self.scope.source_of(name));
        Edit::Set(source.unwrap_or_else(|| self.written_path()), node)
    }

    pub fn replace(&self, node: Node) -> Edit {
        Edit::Set(self.written_path(), node)
    }

    pub fn push(&self, item: Node) -> Edit {
        Edit::Push(self.path.clone(), item)
    }

    pub fn remove(&self) -> Edit {
        Edit::Remove(self.path.clone())
    }
}

/// The shape that an object's `type` gives it.
fn narrowed(kind: Kind, node: Option<&Node>) -> Kind {
    let variants = kind.shape().map_or(Vec::new(), |shape| shape.variants());
    let own_type = || node?.get("type")?.scalar();
    let variant = variants.into_iter().find(|(name, _)| own_type().is_some_and(|own| own.eq_ignore_ascii_case(name)));
    variant.map_or(kind, |(_, variant)| variant)
}

pub fn parse_integer(text: &str) -> Option<i64> {
    let text = text.trim();
    // JSON writers give whole numbers a fraction of zeros.
    let whole = text.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'));
    whole.map_or(text, |(whole, _)| whole).parse::<i32>().ok().map(i64::from)
}

pub fn parse_decimal(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e15)
}

pub fn parse_flag(text: &str) -> Option<bool> {
    let is_one_of = |words: [&str; 3]| words.iter().any(|word| text.trim().eq_ignore_ascii_case(word));
    is_one_of(["true", "yes", "on"]).then_some(true).or(is_one_of(["false", "no", "off"]).then_some(false))
}

impl<'a> At<'a, Text> {
    /// The value or its default. An option comes back in its declared spelling.
    pub fn read(&self) -> Read<Cow<'a, str>> {
        self.resolve_or_default().parse(|text| match self.field.option(&text) {
            Some(option) => Some(option.into()),
            None if self.field.is_required && text.is_empty() => None,
            None => (self.field.options.is_empty() || self.field.is_open).then_some(text),
        })
    }

    pub fn get(&self) -> Option<Cow<'a, str>> {
        self.read().known()
    }

    pub fn is(&self, expected: &str) -> bool {
        self.get().is_some_and(|text| text == expected)
    }

    /// Whether the value is known, and is not `other`.
    pub fn is_not(&self, other: &str) -> bool {
        self.get().is_some_and(|text| text != other)
    }

    /// Whether it is certain that the value is absent or empty.
    pub fn is_blank(&self) -> bool {
        self.is_absent() || self.resolve() == Read::Known("".into())
    }

    /// Whether there is a value that is not known to be empty.
    pub fn is_given(&self) -> bool {
        self.is_set() && !self.is_blank()
    }

    /// The value where it is known, or else its references as typed: equal texts deploy the same value.
    pub fn comparable(&self) -> Option<Cow<'a, str>> {
        self.get().or_else(|| self.raw().filter(|_| self.read() == Read::Unknown).map(Cow::from))
    }
}

impl At<'_, Integer> {
    pub fn read(&self) -> Read<i64> {
        let (min, max) = self.field.range.unwrap_or((i32::MIN, i32::MAX));
        self.resolve_or_default().parse(|text| parse_integer(&text).filter(|n| (min.into()..=max.into()).contains(n)))
    }

    pub fn get(&self) -> Option<i64> {
        self.read().known()
    }
}

impl At<'_, Decimal> {
    pub fn get(&self) -> Option<f64> {
        self.resolve_or_default().parse(|text| parse_decimal(&text)).known()
    }
}

impl At<'_, Flag> {
    pub fn get(&self) -> Option<bool> {
        self.resolve_or_default().parse(|text| parse_flag(&text)).known()
    }

    pub fn is_on(&self) -> bool {
        self.get() == Some(true)
    }

    pub fn is_off(&self) -> bool {
        self.get() == Some(false)
    }
}

impl<'a, T> At<'a, List<T>> {
    pub fn items(&self) -> Vec<At<'a, T>> {
        self.children()
    }

    /// Whether it is certain that the list holds nothing.
    pub fn is_empty(&self) -> bool {
        let is_switched = |node: &Node| node.get(ITEM_ENABLED.key).is_some();
        self.is_complete() && self.item_nodes().iter().all(is_switched) && self.items().is_empty()
    }
}

impl<'a, T> At<'a, Map<T>> {
    pub fn values(&self) -> Vec<At<'a, T>> {
        self.children()
    }

    pub fn get(&self, key: &str) -> At<'a, T> {
        self.entry(key)
    }

    /// Whether the key is there, even with no value, as in `runtime:`.
    pub fn contains(&self, key: &str) -> bool {
        self.node.is_some_and(|node| node.get(key).is_some())
    }

    pub fn keys(&self) -> Vec<&'a str> {
        self.node.iter().flat_map(|node| node.entries()).map(|(key, _)| &**key).filter(|key| *key != REST).collect()
    }
}
