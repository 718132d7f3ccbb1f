//! One syntax tree for Terraform, Bicep and ARM, so that one evaluator serves all three. Parsers evaluate nothing.

pub mod arm;
pub mod bicep;
mod bicep_expression;
mod bicep_lexer;
pub mod bicep_outline;
mod limits;
pub mod names;
pub mod terraform;
mod terraform_expression;
pub mod terraform_outline;

use std::collections::HashMap;
use std::ops::{Deref, Range};
use std::rc::Rc;

pub use limits::Limits;
use stowplan_core::document::Origin;

use crate::value::Val;

/// How long a chain of operators or members may be. Each link is a level of the tree.
const MAX_CHAIN: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Terraform,
    Bicep,
    Arm,
}

/// One pointer, so that a [`Kind`] that holds several stays small.
#[derive(Clone, Debug)]
pub struct Syntax(Rc<Located>);

impl Deref for Syntax {
    type Target = Located;

    fn deref(&self) -> &Located {
        &self.0
    }
}

#[derive(Debug)]
pub struct Located {
    pub kind: SyntaxKind,
    pub origin: Option<Origin>,
    text: Rc<str>,
    range: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum SyntaxKind {
    Literal(Val),
    Template(Vec<Syntax>),
    List(Vec<Syntax>),
    Object(Vec<(Syntax, Syntax)>),
    /// An item or key that stands for all the items or entries of its value.
    Spread(Syntax),
    Name(String),
    Index(Syntax, Syntax),
    /// Functions and operators alike, by their name in lower case.
    Call(String, Vec<Syntax>),
    If(Syntax, Syntax, Syntax),
    For(Loop, Option<Syntax>, Syntax),
    Lambda(Vec<String>, Syntax),
    Unsupported,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub over: Syntax,
    pub binding: Binding,
    pub condition: Option<Syntax>,
}

/// The names that a loop gives to each key or index, and to each value.
#[derive(Clone, Debug)]
pub enum Binding {
    Names {
        key: Option<String>,
        value: String,
    },
    /// One object with `key` and `value`, as `each` and a dynamic block's iterator are.
    Pair(String),
}

impl Syntax {
    /// An expression that no file spells out.
    pub fn new(kind: SyntaxKind, origin: Option<Origin>) -> Self {
        Self(Rc::new(Located { kind, origin, text: "".into(), range: 0..0 }))
    }

    pub fn literal(value: impl Into<Val>) -> Self {
        let value = value.into();
        let origin = value.origin.clone();
        Self::new(SyntaxKind::Literal(value), origin)
    }

    /// Another expression at the same place.
    pub fn with(&self, kind: SyntaxKind) -> Self {
        self.changed(kind, &self.origin)
    }

    /// This expression, reported at another place.
    pub fn at(&self, origin: &Option<Origin>) -> Self {
        self.changed(self.kind.clone(), origin)
    }

    fn changed(&self, kind: SyntaxKind, origin: &Option<Origin>) -> Self {
        Self(Rc::new(Located { kind, origin: origin.clone(), text: self.text.clone(), range: self.range.clone() }))
    }

    pub fn call(&self, function: &str, arguments: impl Into<Vec<Syntax>>) -> Self {
        self.with(SyntaxKind::Call(function.to_owned(), arguments.into()))
    }

    pub fn source(&self) -> &str {
        self.text.get(self.range.clone()).unwrap_or_default()
    }

    pub fn as_text(&self) -> Option<Rc<str>> {
        if let SyntaxKind::Literal(value) = &self.kind { value.text() } else { None }
    }

    pub fn entries(&self) -> &[(Syntax, Syntax)] {
        if let SyntaxKind::Object(entries) = &self.kind { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Syntax> {
        self.entries()
            .iter()
            .find(|(name, _)| name.as_text().is_some_and(|it| it.eq_ignore_ascii_case(key)))
            .map(|(_, it)| it)
    }

    /// The expressions directly inside it, but for those in the head of a loop.
    pub fn children(&self) -> Vec<&Syntax> {
        match &self.kind {
            SyntaxKind::Literal(_) | SyntaxKind::Name(_) | SyntaxKind::Unsupported => Vec::new(),
            SyntaxKind::Template(items) | SyntaxKind::List(items) | SyntaxKind::Call(_, items) => {
                items.iter().collect()
            }
            SyntaxKind::Object(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            SyntaxKind::Spread(inner) | SyntaxKind::Lambda(_, inner) => vec![inner],
            SyntaxKind::Index(base, index) => vec![base, index],
            SyntaxKind::If(condition, then, otherwise) => vec![condition, then, otherwise],
            SyntaxKind::For(_, key, value) => key.iter().chain([value]).collect(),
        }
    }

    /// This object without some of its keys.
    pub fn without(&self, keys: &[&str]) -> Self {
        let is_kept = |(key, _): &&(Syntax, Syntax)| {
            key.as_text().is_none_or(|key| !keys.iter().any(|it| it.eq_ignore_ascii_case(&key)))
        };
        self.with(SyntaxKind::Object(self.entries().iter().filter(is_kept).cloned().collect()))
    }
}

/// A file's text, with the means to turn offsets into lines.
pub struct SourceFile {
    file: Rc<str>,
    pub text: Rc<str>,
    line_starts: Vec<usize>,
}

impl SourceFile {
    pub fn new(file: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { file: file.into(), text: text.into(), line_starts }
    }

    pub fn origin(&self, offset: usize) -> Origin {
        let line = self.line_starts.partition_point(|start| *start <= offset);
        let before = self.text.get(self.line_starts[line - 1]..offset).unwrap_or_default();
        // Counting the characters of a very long line for each of its tokens would take too long.
        let column = if before.len() < 1000 { before.chars().count() } else { before.len() };
        Origin { file: self.file.clone(), line: line as u32, column: column as u32 + 1 }
    }

    /// Text that is in no file has no places, so findings point at what calls it.
    pub fn place(&self, offset: usize) -> Option<Origin> {
        (!self.file.is_empty()).then(|| self.origin(offset))
    }

    pub fn expr(&self, kind: SyntaxKind, range: Range<usize>) -> Syntax {
        Syntax(Rc::new(Located { kind, origin: self.place(range.start), text: self.text.clone(), range }))
    }
}

/// One Terraform folder, Bicep file or ARM template.
#[derive(Debug)]
pub struct Unit {
    pub language: Language,
    /// Where its relative paths start.
    pub folder: String,
    pub symbols: HashMap<String, Symbol>,
    /// The names of its resources and modules, in the order of the file.
    pub declarations: Vec<String>,
    pub outputs: HashMap<String, Syntax>,
    /// The `depends_on` of each output that has one.
    pub outputs_wait_for: HashMap<String, Syntax>,
    /// It is deployed to a subscription, or to something wider.
    pub is_above_groups: bool,
    /// It says what a remote module deploys, and is none of the user's files.
    pub is_stand_in: bool,
    /// The type and the body of Terraform's `backend` block. A `cloud` block has the type `cloud`.
    pub backend: Option<(String, Syntax)>,
    pub providers: Vec<ProviderBlock>,
    /// The names of the outputs that are marked as secrets.
    pub secret_outputs: Vec<String>,
}

/// The configuration of one of Terraform's providers.
#[derive(Clone, Debug)]
pub struct ProviderBlock {
    /// With its alias, if it has one.
    pub name: String,
    pub subscription: Option<Syntax>,
    /// The blocks of azurerm's `features`.
    pub features: Vec<String>,
    pub origin: Option<Origin>,
}

impl ProviderBlock {
    /// Whether the output configures a provider of this name.
    pub fn is_own(&self) -> bool {
        ["azurerm", "azapi"].contains(&self.name.as_str())
    }
}

#[derive(Debug)]
pub enum Symbol {
    Parameter(SourceParameter),
    Variable(Syntax),
    Declaration(Rc<Declaration>),
    /// The path of a Bicep file whose variables and functions are imported.
    Import(String),
}

#[derive(Debug, Default)]
pub struct SourceParameter {
    pub name: String,
    pub default: Option<Syntax>,
    /// Terraform's type expression, whose `optional` gives defaults to attributes.
    pub constraint: Option<Syntax>,
    pub type_name: String,
    pub description: Option<Rc<str>>,
    pub is_secret: bool,
    /// A null overrides the default, as it does in Terraform unless the variable is `nullable = false`.
    pub takes_null: bool,
    pub limits: Limits,
    pub origin: Option<Origin>,
}

#[derive(Debug)]
pub struct Declaration {
    pub label: String,
    pub what: DeclarationKind,
    pub body: Syntax,
    pub is_existing: bool,
    pub condition: Option<Syntax>,
    pub repeat: Option<Repeat>,
    /// The name of the resource inside which it is written.
    pub parent: Option<String>,
    /// Its `depends_on` or `dependsOn`, where that is not in the body.
    pub waits_for: Option<Syntax>,
    pub provisioners: Option<Syntax>,
    /// The other configuration of a Terraform provider that it names, such as `azurerm.hub`.
    pub provider_alias: Option<String>,
}

#[derive(Debug)]
pub enum DeclarationKind {
    /// The type, as the language spells it.
    Resource(String),
    /// The path or address of the module.
    Module(String),
    Nested(Rc<Unit>),
}

#[derive(Debug)]
pub enum Repeat {
    Count(Syntax),
    Each(Loop),
}

impl Unit {
    pub fn new(language: Language, folder: &str) -> Self {
        Self {
            language,
            folder: folder.to_owned(),
            symbols: HashMap::new(),
            declarations: Vec::new(),
            outputs: HashMap::new(),
            outputs_wait_for: HashMap::new(),
            is_above_groups: false,
            is_stand_in: false,
            backend: None,
            providers: Vec::new(),
            secret_outputs: Vec::new(),
        }
    }

    pub fn declare(&mut self, name: String, declaration: Declaration) {
        if self.symbols.insert(name.clone(), Symbol::Declaration(Rc::new(declaration))).is_none() {
            self.declarations.push(name);
        }
    }

    pub fn declaration(&self, name: &str) -> Option<&Rc<Declaration>> {
        if let Symbol::Declaration(declaration) = self.symbols.get(name)? { Some(declaration) } else { None }
    }

    /// The paths of the modules that it calls.
    pub fn module_sources(&self) -> impl Iterator<Item = &str> {
        self.symbols.values().filter_map(|symbol| match symbol {
            Symbol::Declaration(declaration) => {
                if let DeclarationKind::Module(source) = &declaration.what {
                    Some(&**source)
                } else {
                    None
                }
            }
            _ => None,
        })
    }
}

impl Declaration {
    /// The name of its `copy` loop, in lower case.
    pub fn copy_name(&self) -> Option<&str> {
        let Some(Repeat::Each(Loop { binding: Binding::Names { key, .. }, .. })) = &self.repeat else { return None };
        key.as_ref()?.strip_prefix("copyindex.")
    }

    pub fn new(label: &str, what: DeclarationKind, body: Syntax) -> Self {
        Self {
            label: label.to_owned(),
            what,
            body,
            is_existing: false,
            condition: None,
            repeat: None,
            parent: None,
            waits_for: None,
            provisioners: None,
            provider_alias: None,
        }
    }
}
