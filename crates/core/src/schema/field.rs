//! What a declaration can say about a field.

use std::marker::PhantomData;

use heck::ToSnakeCase;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Text,
    Integer,
    Decimal,
    Flag,
    Object(&'static Shape),
    List(&'static Kind),
    Map(&'static Kind),
}

impl Kind {
    pub fn shape(self) -> Option<&'static Shape> {
        if let Self::Object(shape) = self { Some(shape) } else { None }
    }

    pub fn is<T: Declared>(self) -> bool {
        self.shape().zip(T::KIND.shape()).is_some_and(|(this, other)| this.name == other.name)
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Text | Self::Integer | Self::Decimal | Self::Flag)
    }

    /// What a list or map holds; any other kind is its own item.
    pub fn item(self) -> Kind {
        if let Self::List(item) | Self::Map(item) = self { *item } else { self }
    }
}

#[derive(Debug)]
pub struct Shape {
    pub name: &'static str,
    pub(crate) bases: &'static [Kind],
    pub(crate) own_fields: &'static [Field],
    pub form: Form,
}

/// How an object may be written.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    Plain,
    /// A value without keys stands for the field of this key.
    Short(&'static str),
    /// Its `type` says which of these shapes it has.
    ByType(fn() -> Vec<(&'static str, Kind)>),
}

impl Shape {
    fn inherited(&self) -> &'static [Field] {
        self.bases.first().and_then(|base| base.shape()).map_or(&[], |base| base.own_fields)
    }

    pub fn fields(&self) -> impl Iterator<Item = &'static Field> {
        let own = self.own_fields;
        self.inherited().iter().filter(move |field| own.iter().all(|it| it.key != field.key)).chain(own)
    }

    /// The shapes that its `type` can give it.
    pub fn variants(&self) -> Vec<(&'static str, Kind)> {
        match self.form {
            Form::ByType(variants) => variants(),
            Form::Plain | Form::Short(_) => Vec::new(),
        }
    }

    /// The field that a value without keys stands for.
    pub fn short_field(&self) -> Option<&'static Field> {
        match self.form {
            Form::Short(key) => self.field(key),
            Form::Plain | Form::ByType(_) => None,
        }
    }

    pub fn field(&self, key: &str) -> Option<&'static Field> {
        self.own_fields.iter().chain(self.inherited()).find(|field| field.key == key)
    }
}

/// A type that a field can hold. These types are never built: they choose the methods of [`super::At`].
pub trait Declared {
    const KIND: Kind;
}

pub struct Text;
pub struct Integer;
pub struct Decimal;
pub struct Flag;
pub struct List<T>(PhantomData<T>);
pub struct Map<T>(PhantomData<T>);
/// A field whose type is known only at run time.
pub struct Any;

impl Declared for Text {
    const KIND: Kind = Kind::Text;
}
impl Declared for Integer {
    const KIND: Kind = Kind::Integer;
}
impl Declared for Decimal {
    const KIND: Kind = Kind::Decimal;
}
impl Declared for Flag {
    const KIND: Kind = Kind::Flag;
}
impl<T: Declared> Declared for List<T> {
    const KIND: Kind = Kind::List(&T::KIND);
}
impl<T: Declared> Declared for Map<T> {
    const KIND: Kind = Kind::Map(&T::KIND);
}

/// How the azurerm provider spells a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Azurerm {
    SnakeCase,
    Named(&'static str),
    /// The object's fields stand directly in the parent block.
    Flattened,
    /// The provider shapes it differently, so the renderer and the importer map it by hand.
    Reshaped,
    Lacks,
}

/// The references that a field may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accepts {
    AnyReference,
    /// Every language needs the value before it creates anything.
    InputsOnly,
    /// The value decides the structure of the output.
    LiteralOnly,
}

/// A set of names that one field declares and others refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    Secret,
    Volume,
    Identity,
    Profile,
    Storage,
    SharedEnv,
    Service,
    App,
    /// An app or a job.
    Workload,
    Stage,
}

/// Who refuses a number outside a field's narrower, second range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Narrowed {
    /// azurerm refuses it, and Azure is known to take it.
    ByAzurerm,
    /// azurerm refuses it, and no source says what Azure does.
    ProbablyByAzure,
}

pub type Range = (i32, i32);
/// The upper end of a range that has no documented limit.
pub const UNLIMITED: i32 = i32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    pub default: Option<&'static str>,
    pub options: &'static [&'static str],
    pub range: Option<Range>,
    pub narrower_range: Option<(Range, Narrowed)>,
    pub azurerm: Azurerm,
    pub accepts: Accepts,
    pub declares: Option<Names>,
    pub refers: Option<Names>,
    pub is_required: bool,
    /// The options are suggestions, and other values are allowed.
    pub is_open: bool,
    /// The default is always rendered, because azurerm's differs from Azure's.
    pub is_written: bool,
    pub is_secret: bool,
    /// Forms fold the field away until it is set.
    pub is_advanced: bool,
    /// The field is Stowplan's own, inside an object of Azure's.
    pub is_ours: bool,
    /// A single value stands for a list of one.
    pub takes_one: bool,
    /// It describes a resource or adds to it, and so still counts where the resource exists already.
    pub holds_for_existing: bool,
}

pub const fn field(key: &'static str, label: &'static str, help: &'static str) -> Field {
    Field {
        key,
        label,
        help,
        kind: Kind::Text,
        default: None,
        options: &[],
        range: None,
        narrower_range: None,
        azurerm: Azurerm::SnakeCase,
        accepts: Accepts::AnyReference,
        declares: None,
        refers: None,
        is_required: false,
        is_open: false,
        is_written: false,
        is_secret: false,
        is_advanced: false,
        is_ours: false,
        takes_one: false,
        holds_for_existing: false,
    }
}

impl Field {
    /// The name of the argument or block, if azurerm has a plain one.
    pub fn azurerm_name(&self) -> Option<String> {
        match self.azurerm {
            Azurerm::SnakeCase if self.key.bytes().all(|byte| byte.is_ascii_lowercase()) => Some(self.key.to_owned()),
            Azurerm::SnakeCase => Some(self.key.to_snake_case()),
            Azurerm::Named(name) => Some(name.to_owned()),
            Azurerm::Flattened | Azurerm::Reshaped | Azurerm::Lacks => None,
        }
    }

    /// Whether `name` is its key in snake case.
    pub fn has_snake_case_key(&self, name: &str) -> bool {
        // Changing the case is slow, and the first letter rules most fields out.
        self.key.bytes().next() == name.bytes().next() && self.key.to_snake_case() == name
    }

    /// The option that `text` spells. Azure reads them without regard to case.
    pub fn option(&self, text: &str) -> Option<&'static str> {
        self.options.iter().copied().find(|option| option.eq_ignore_ascii_case(text))
    }

    pub(crate) const fn holding(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }
    pub(crate) const fn default(self, value: &'static str) -> Self {
        Self { default: Some(value), ..self }
    }
    pub(crate) const fn written(self, default: &'static str) -> Self {
        Self { is_written: true, ..self.default(default) }
    }
    pub(crate) const fn one_of(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }
    pub(crate) const fn such_as(self, options: &'static [&'static str]) -> Self {
        Self { options, is_open: true, ..self }
    }
    pub(crate) const fn range(self, min: i32, max: i32) -> Self {
        Self { range: Some((min, max)), ..self }
    }
    pub(crate) const fn port(self) -> Self {
        self.range(1, 65535)
    }
    pub(crate) const fn azurerm_range(self, min: i32, max: i32) -> Self {
        Self { narrower_range: Some(((min, max), Narrowed::ByAzurerm)), ..self }
    }
    pub(crate) const fn likely_range(self, min: i32, max: i32) -> Self {
        Self { narrower_range: Some(((min, max), Narrowed::ProbablyByAzure)), ..self }
    }
    pub(crate) const fn azurerm(self, name: &'static str) -> Self {
        Self { azurerm: Azurerm::Named(name), ..self }
    }
    pub(crate) const fn flattened(self) -> Self {
        Self { azurerm: Azurerm::Flattened, ..self }
    }
    pub(crate) const fn reshaped(self) -> Self {
        Self { azurerm: Azurerm::Reshaped, ..self }
    }
    pub(crate) const fn not_in_azurerm(self) -> Self {
        Self { azurerm: Azurerm::Lacks, ..self }
    }
    pub(crate) const fn inputs_only(self) -> Self {
        Self { accepts: Accepts::InputsOnly, ..self }
    }
    pub(crate) const fn literal(self) -> Self {
        Self { accepts: Accepts::LiteralOnly, ..self }
    }
    pub(crate) const fn declares(self, names: Names) -> Self {
        Self { declares: Some(names), ..self }
    }
    pub(crate) const fn refers(self, names: Names) -> Self {
        Self { refers: Some(names), ..self }
    }
    pub(crate) const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }
    pub(crate) const fn secret(self) -> Self {
        Self { is_secret: true, ..self }
    }
    pub(crate) const fn advanced(self) -> Self {
        Self { is_advanced: true, ..self }
    }
    pub(crate) const fn ours(self) -> Self {
        Self { is_ours: true, ..self }
    }
    pub(crate) const fn one_or_many(self) -> Self {
        Self { takes_one: true, ..self }
    }
    pub(crate) const fn also_for_existing(self) -> Self {
        Self { holds_for_existing: true, ..self }
    }
}
