//! Evaluates a root and its modules under one stage's values, lazily and without Azure.
//!
//! What cannot be evaluated becomes an opaque value that remembers its expression. Only a cycle or a broken limit
//! stops the evaluation.

mod azure;
mod budget;
mod collections;
mod expression;
mod functions;
mod instances;
mod labels;
mod members;
mod order;
mod parameters;
mod pieces;
mod reads;
mod resources;
mod samples;
mod state;
mod text;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

pub use azure::is_same;
use budget::WorkBudget;
pub use instances::{Dialect, Instance, InstanceSource, Instances};
pub use labels::{describe, is_generic};
pub use order::Ordering;
pub use resources::kind_of_arm_type;
use stowplan_core::document::Origin;
use stowplan_core::resources::ResourceKind;
use stowplan_core::{Finding, ReadError};

use crate::coverage::NotChecked;
use crate::files::Loader;
use crate::syntax::{Language, Limits, Symbol, Syntax, SyntaxKind, Unit};
use crate::value::{Data, Opaque, Piece, Val};

/// The group that a template is deployed into, which it does not name.
pub const AMBIENT_GROUP: usize = 0;

/// An interpreter. Expressions, functions and resources call one another, and each has a module of its methods.
pub struct Evaluator<'l> {
    loader: &'l Loader<'l>,
    pub given: Given,
    pub budget: WorkBudget,
    frames: Vec<Frame>,
    closures: Vec<Closure>,
    pub instances: Instances,
    /// The created instances that have been found by their names.
    by_name: HashMap<(ResourceKind, Rc<str>), usize>,
    pub inputs: Vec<RootInput>,
    pub uses: InputUses,
    pub findings: Vec<Finding>,
    pub failure: Option<ReadError>,
    /// What the files call for, and what could not be read.
    pub gaps: Vec<NotChecked>,
    /// The arguments of remote modules that their stand-ins do not take.
    unread_arguments: Vec<(Syntax, Env)>,
}

/// What an evaluation is told besides the files.
#[derive(Default)]
pub struct Given {
    /// The variables that hold secrets, though the source does not say so.
    pub secrets: HashSet<String>,
    /// The value of `terraform.workspace`.
    pub workspace: Option<String>,
    /// Whether Compose's databases and caches are to become services.
    pub takes_managed_services: bool,
}

/// Where the present values of variables have decided more than the text that they stand in.
#[derive(Clone, Default)]
pub struct InputUses {
    /// Inputs whose present value went into something that a definition cannot compute.
    pub folded: BTreeSet<usize>,
    /// Inputs whose present value a function has made other text of, or would have, had it been another.
    pub rewritten: BTreeSet<usize>,
    /// The variables of a root that are null, by their names.
    pub unset: BTreeSet<String>,
}

/// A scalar variable of a root.
#[derive(Clone, Debug)]
pub struct RootInput {
    pub name: String,
    pub type_name: String,
    pub description: Option<Rc<str>>,
    pub is_secret: bool,
    pub default: Option<Val>,
    /// What this stage's values file says.
    pub given: Option<Val>,
    /// Whether a values file sets it, for this stage or for all.
    pub is_from_file: bool,
    /// Whether that file has a placeholder for it, which hides its default.
    pub is_left_to_pipeline: bool,
    pub limits: Limits,
    pub origin: Option<Origin>,
}

impl RootInput {
    pub fn value(&self) -> Option<&Val> {
        self.given.as_ref().or(self.default.as_ref())
    }

    pub fn is_switch(&self) -> bool {
        !self.is_secret && self.value().is_some_and(|value| matches!(value.data, Data::Bool(_)))
    }
}

/// The values that files give to a root's variables, by their names in lower case.
#[derive(Clone, Default)]
pub struct Values {
    pub defaults: HashMap<String, Val>,
    pub stage: HashMap<String, Val>,
    /// The variables that some stage leaves to a pipeline.
    pub unknown_in_some_stage: HashSet<String>,
}

/// One instance of a unit.
struct Frame {
    unit: Rc<Unit>,
    address: String,
    /// What Terraform's addresses start with in it. None inside a loop that cannot be evaluated.
    state_prefix: Option<String>,
    /// Words from the names of the calls that led here.
    labels: Vec<String>,
    caller: Caller,
    /// None while a symbol is being evaluated.
    memo: HashMap<String, Option<Val>>,
    enabled: Val,
    /// All of its resources and modules have their instances.
    is_declared: bool,
}

#[derive(Clone)]
enum Caller {
    Root(Rc<Values>),
    /// `symbol` names the call in the unit that makes it.
    Module {
        symbol: Rc<str>,
        body: Syntax,
        env: Env,
    },
}

/// Where an expression is evaluated: a frame, and the names that loops have bound in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Env {
    frame: usize,
    bound: Option<Rc<(String, Val, Env)>>,
    /// The keys of the loop rounds that led here.
    rounds: Rc<str>,
}

#[derive(Clone)]
struct Closure {
    parameters: Vec<String>,
    body: Syntax,
    env: Env,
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
            given: Given::default(),
            budget: WorkBudget::default(),
            frames: Vec::new(),
            closures: Vec::new(),
            instances: Instances::default(),
            by_name: HashMap::new(),
            inputs: Vec::new(),
            uses: InputUses::default(),
            findings: Vec::new(),
            failure: None,
            gaps: Vec::new(),
            unread_arguments: Vec::new(),
        };
        this.add_root("", Rc::new(Unit::new(Language::Arm, "")), Values::default());
        this.add_known(Some(ResourceKind::Group), Dialect::Arm, "$group", Val::map([]), true);
        this
    }

    /// Finds every resource of a root and its modules. Their bodies are evaluated when they are read.
    pub fn add_root(&mut self, address: &str, unit: Rc<Unit>, values: Values) -> Env {
        let root = self.add_frame(address, unit, values);
        let mut next = root;
        while let Some(frame) = self.frames.get(next).filter(|_| self.failure.is_none()) {
            // A file that is only imported from deploys nothing.
            if next == root || matches!(frame.caller, Caller::Module { .. }) {
                self.declare_all(next);
            }
            next += 1;
        }
        Env::of(root)
    }

    fn add_frame(&mut self, address: &str, unit: Rc<Unit>, values: Values) -> usize {
        self.frames.push(Frame {
            unit,
            address: address.to_owned(),
            state_prefix: Some(String::new()),
            labels: Vec::new(),
            caller: Caller::Root(Rc::new(values)),
            memo: HashMap::new(),
            enabled: true.into(),
            is_declared: false,
        });
        self.frames.len() - 1
    }

    fn declare_all(&mut self, frame: usize) {
        if !self.frames[frame].is_declared {
            let unit = self.frames[frame].unit.clone();
            self.budget.spend(unit.declarations.len());
            for name in &unit.declarations {
                self.symbol(frame, name);
            }
            self.frames[frame].is_declared = true;
        }
    }

    fn import(&mut self, frame: usize, path: &str) -> Val {
        let path = crate::paths::resolve(&self.frames[frame].unit.folder, path);
        self.budget.spend(1000);
        match self.loader.module(Language::Bicep, &path) {
            Ok(Some(unit)) => Data::Module(self.add_frame(&path, unit, Values::default()), "".into()).into(),
            _ => Val::opaque(&path, ""),
        }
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

    fn opaque(&self, expr: &Syntax, env: &Env, operands: &[Val]) -> Val {
        // A function of the same operands is one value, in whichever module it is called.
        let spelt: Option<Vec<_>> = operands.iter().map(|operand| self.spelling(operand)).collect();
        let context = match spelt.filter(|_| matches!(expr.kind, SyntaxKind::Call(..)) && !operands.is_empty()) {
            Some(operands) => operands.join("\n"),
            None => format!("{}{}", self.frames[env.frame].address, env.rounds),
        };
        let opaque = Opaque {
            source: expr.source().chars().take(2000).collect::<String>().into(),
            context: context.into(),
            is_secret: operands.iter().any(|operand| self.is_secret(operand)),
            reads: reads::of_all(operands),
            ..Opaque::default()
        };
        Val::from(Piece::Opaque(Rc::new(opaque))).at(&expr.origin)
    }

    /// A short scalar by the names of its parts, which are the same in every stage.
    pub fn spelling(&self, value: &Val) -> Option<String> {
        let name = |piece: &Piece| match piece {
            Piece::Literal(text) => text.to_string(),
            Piece::Input(input) => format!("<{}>", self.inputs[*input].name),
            Piece::Attribute(id, attribute) => format!("<{}.{}>", self.instances[*id].address, attribute.key),
            Piece::Opaque(opaque) => format!("<{} {}>", opaque.context, opaque.source),
        };
        let pieces = value.pieces().filter(|_| value.weight < 100)?;
        Some(pieces.iter().map(name).collect::<String>()).filter(|text| text.len() < 1000)
    }

    /// The same in every module. Where it is known, it is the text itself, in lower case.
    pub fn identity_of(&self, name: &Val) -> Option<String> {
        name.text().map(|text| text.to_lowercase()).or_else(|| self.spelling(name))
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
        self.uses.folded.extend(known_inputs(value));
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
            Symbol::Import(path) => self.import(frame, path),
            Symbol::Declaration(declaration) => self.instantiate(frame, name, declaration),
        };
        let value = named(value, name.rsplit('.').next().unwrap_or(name));
        self.frames[frame].memo.insert(name.to_owned(), Some(value.clone()));
        Some(value)
    }
}

/// The inputs in a value that is known in this stage.
fn known_inputs(value: &Val) -> impl Iterator<Item = usize> {
    let pieces = if let Data::Symbolic(pieces, Some(_)) = &value.data { &pieces[..] } else { &[] };
    pieces.iter().filter_map(|piece| if let Piece::Input(input) = piece { Some(*input) } else { None })
}

/// An opaque value takes the name of the first variable that holds it.
fn named(value: Val, name: &str) -> Val {
    value.amended(&|opaque| {
        opaque.name.get_or_insert_with(|| name.into());
    })
}

fn secret(value: Val) -> Val {
    value.amended(&|opaque| opaque.is_secret = true)
}

fn something(value: Val) -> Val {
    value.amended(&|opaque| opaque.is_something = true)
}
