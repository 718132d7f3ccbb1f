//! Works out what waits for what, as the language's own tool would.
//!
//! Terraform and Bicep go by the names that are written, even in a branch that is not taken, so this reads the syntax.
//! An ARM template goes by the values in its `dependsOn`.

use std::collections::HashMap;
use std::rc::Rc;

use stowplan_core::resources::Attribute;
use stowplan_core::wiring::{Order, OrderStep};

use super::{Caller, Env, Evaluator, InstanceSource};
use crate::syntax::names::{self, Chain};
use crate::syntax::{Declaration, DeclarationKind, Language, Repeat, Symbol, Syntax, SyntaxKind};
use crate::value::{Data, Val};

pub struct Ordering {
    pub order: Order,
    /// The step of each instance. All the rounds of a loop share one.
    pub steps: Vec<Option<usize>>,
}

impl Ordering {
    /// Whether one instance comes after another, or may.
    pub fn may_follow(&self, later: usize, earlier: usize) -> bool {
        let step = |id: usize| self.steps.get(id).copied().flatten();
        step(later).zip(step(earlier)).is_some_and(|(later, earlier)| self.order.may_follow(later, earlier))
    }
}

/// What a step stands for, in a frame.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Milestone {
    /// What all in the frame waits for.
    Start,
    /// A resource, a variable, a parameter, or the whole of a module.
    Symbol(Rc<str>),
    Output(Rc<str>),
}

struct Builder<'b, 'l> {
    evaluator: &'b mut Evaluator<'l>,
    order: Order,
    /// What each step stands for, in the order of the steps.
    milestones: Vec<(usize, Milestone)>,
    steps: HashMap<(usize, Milestone), usize>,
    /// The frames that each call of a module has made, by the calling frame and the call's symbol.
    called: HashMap<(usize, Rc<str>), Vec<usize>>,
    /// The same for the instances of each declaration.
    instances: HashMap<(usize, Rc<str>), Vec<usize>>,
    /// The declarations of a template, by their frame and the last segment of their names.
    by_name: HashMap<(usize, String), Vec<Rc<str>>>,
}

impl Evaluator<'_> {
    pub fn ordering(&mut self) -> Ordering {
        let mut builder = Builder::new(self);
        let declared = |id: usize| {
            let instance = &builder.evaluator.instances[id];
            (!instance.symbol.is_empty()).then(|| (instance.env.frame, Milestone::Symbol(instance.symbol.clone())))
        };
        let milestones: Vec<_> = (0..builder.evaluator.instances.len()).map(declared).collect();
        let steps = milestones
            .into_iter()
            .map(|milestone| milestone.map(|(frame, milestone)| builder.step(frame, milestone)))
            .collect();
        let mut next = 0;
        while let Some((frame, milestone)) = builder.milestones.get(next).cloned() {
            builder.order.steps[next] = builder.describe(frame, &milestone);
            next += 1;
        }
        Ordering { order: builder.order, steps }
    }
}

impl<'b, 'l> Builder<'b, 'l> {
    fn new(evaluator: &'b mut Evaluator<'l>) -> Self {
        let (mut called, mut instances) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (frame, own) in evaluator.frames.iter().enumerate() {
            if let Caller::Module { symbol, env, .. } = &own.caller {
                called.entry((env.frame, symbol.clone())).or_default().push(frame);
            }
        }
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for id in 0..evaluator.instances.len() {
            let (frame, symbol) = (evaluator.instances[id].env.frame, evaluator.instances[id].symbol.clone());
            instances.entry((frame, symbol.clone())).or_default().push(id);
            if evaluator.frames[frame].unit.language == Language::Arm && !symbol.is_empty() {
                let name = evaluator.argument_of(id, "name");
                if let Some(name) = last_segment(evaluator, &name) {
                    by_name.entry((frame, name)).or_default().push(symbol.clone());
                }
                // The name of a copy loop stands for all its rounds.
                let loop_name = evaluator.declaration_of(id).and_then(|it| it.copy_name().map(String::from));
                if let Some(name) = loop_name.filter(|_| instances[&(frame, symbol.clone())].len() == 1) {
                    by_name.entry((frame, name)).or_default().push(symbol);
                }
            }
        }
        Self {
            evaluator,
            order: Order::default(),
            milestones: Vec::new(),
            steps: HashMap::new(),
            called,
            instances,
            by_name,
        }
    }

    /// The number of a step. What it needs is worked out in its turn, so that no cycle leads to recursion.
    fn step(&mut self, frame: usize, milestone: Milestone) -> usize {
        *self.steps.entry((frame, milestone.clone())).or_insert_with(|| {
            self.milestones.push((frame, milestone));
            self.order.steps.push(OrderStep::default());
            self.order.steps.len() - 1
        })
    }

    fn wait(&mut self, step: &mut OrderStep, frame: usize, milestone: Milestone) {
        step.needs.push(self.step(frame, milestone));
    }

    fn describe(&mut self, frame: usize, milestone: &Milestone) -> OrderStep {
        let unit = self.evaluator.frames[frame].unit.clone();
        let mut step = OrderStep::default();
        match milestone {
            Milestone::Start => self.describe_start(frame, &mut step),
            Milestone::Output(name) => {
                self.wait(&mut step, frame, Milestone::Start);
                for expr in unit.outputs.get(&**name).into_iter().chain(unit.outputs_wait_for.get(&**name)) {
                    self.wait_for_reads(&mut step, frame, chains_in([expr]));
                }
            }
            Milestone::Symbol(name) => match unit.symbols.get(&**name) {
                Some(Symbol::Declaration(declaration)) => {
                    self.describe_declaration(frame, name, declaration, &mut step);
                }
                Some(Symbol::Variable(expr)) => {
                    step.declared = expr.origin.clone().map(|origin| (name.to_string(), origin));
                    // The short name of a nested resource may mean another than the first that has it.
                    step.may_need_less = expr.origin.is_none();
                    self.wait_for_reads(&mut step, frame, chains_in([expr]));
                }
                Some(Symbol::Parameter(parameter)) => {
                    if let Caller::Module { body, env, .. } = self.evaluator.frames[frame].caller.clone()
                        && unit.language == Language::Terraform
                    {
                        self.wait_for_reads(&mut step, env.frame, chains_in(body.get(&parameter.name)));
                    }
                }
                Some(Symbol::Import(_)) | None => {}
            },
        }
        step
    }

    /// In Terraform, an argument holds up only what reads it. A deployment waits for all of its own.
    fn describe_start(&mut self, frame: usize, step: &mut OrderStep) {
        let Caller::Module { symbol, env, .. } = self.evaluator.frames[frame].caller.clone() else { return };
        let caller = self.evaluator.frames[env.frame].unit.clone();
        let Some(call) = caller.declaration(&symbol) else { return };
        self.wait(step, env.frame, Milestone::Start);
        match caller.language {
            Language::Terraform => self.wait_for_reads(step, env.frame, chains_of(call, None)),
            Language::Bicep => self.wait_for_reads(step, env.frame, chains_of(call, Some(&call.body))),
            Language::Arm => self.wait_for_values(step, call, &env),
        }
    }

    fn describe_declaration(&mut self, frame: usize, name: &Rc<str>, declaration: &Declaration, step: &mut OrderStep) {
        let language = self.evaluator.frames[frame].unit.language;
        let title = if name.starts_with('$') { declaration.body.get("name").and_then(Syntax::as_text) } else { None };
        step.declared =
            declaration.body.origin.clone().map(|origin| (title.unwrap_or(name.clone()).to_string(), origin));
        // The rounds of a template's loop share a step, and may wait for each other.
        step.may_need_less = language != Language::Terraform && declaration.repeat.is_some();
        self.wait(step, frame, Milestone::Start);
        if let Some(frames) = self.called.get(&(frame, name.clone())).cloned() {
            for called in frames {
                self.wait(step, called, Milestone::Start);
                let unit = self.evaluator.frames[called].unit.clone();
                unit.declarations
                    .iter()
                    .for_each(|own| self.wait(step, called, Milestone::Symbol(own.as_str().into())));
            }
            return;
        }
        let instances = self.instances.get(&(frame, name.clone())).cloned().unwrap_or_default();
        // What a module that is not read gives out may not depend on all that it is given.
        step.may_need_less |=
            instances.iter().all(|id| self.evaluator.instances[*id].provenance != InstanceSource::Declared)
                || name.starts_with("module.");
        if language == Language::Arm {
            for id in instances {
                self.wait_for_values(step, declaration, &self.evaluator.instances[id].env.clone());
            }
            return;
        }
        self.wait_for_reads(step, frame, chains_of(declaration, Some(&declaration.body)));
        if let Some(parent) = &declaration.parent {
            self.wait(step, frame, Milestone::Symbol(parent.as_str().into()));
        }
    }

    fn wait_for_reads(&mut self, step: &mut OrderStep, frame: usize, chains: Vec<Chain>) {
        let unit = self.evaluator.frames[frame].unit.clone();
        let is_terraform = unit.language == Language::Terraform;
        self.evaluator.budget.spend(chains.len());
        for chain in chains {
            step.may_need_more |= chain[0] == names::UNREAD;
            let length = match chain[0].as_str() {
                "data" if is_terraform => 3,
                _ if is_terraform => 2,
                _ => 1,
            };
            let Some((symbol, members)) = chain.split_at_checked(length) else { continue };
            let symbol: Rc<str> = symbol.join(".").into();
            let outputs = if is_terraform { self.outputs_read(frame, &symbol, members) } else { Vec::new() };
            if outputs.is_empty() && unit.symbols.contains_key(&*symbol) {
                self.wait(step, frame, Milestone::Symbol(symbol));
            }
            outputs.into_iter().for_each(|(called, output)| self.wait(step, called, output));
        }
    }

    /// The one output that a reference to a Terraform module names, in each round of the call.
    fn outputs_read(&self, frame: usize, symbol: &Rc<str>, members: &[String]) -> Vec<(usize, Milestone)> {
        let is_repeated = self.evaluator.frames[frame].unit.declaration(symbol).is_some_and(|it| it.repeat.is_some());
        let (Some(frames), Some(output)) =
            (self.called.get(&(frame, symbol.clone())), members.get(usize::from(is_repeated)))
        else {
            return Vec::new();
        };
        frames.iter().map(|called| (*called, Milestone::Output(output.as_str().into()))).collect()
    }

    /// The `dependsOn` of a template's resource, and what it reads with `reference`.
    fn wait_for_values(&mut self, step: &mut OrderStep, declaration: &Declaration, env: &Env) {
        let listed = declaration.waits_for.as_ref().map(|list| self.evaluator.eval(list, env)).unwrap_or_default();
        step.may_need_more |= listed.is_unknown();
        for target in listed.items() {
            let symbols = self.symbols_meant_by(target, env);
            step.may_need_more |= symbols.is_empty();
            step.may_need_less |= symbols.len() > 1;
            symbols.into_iter().for_each(|symbol| self.wait(step, env.frame, Milestone::Symbol(symbol)));
        }
        let mut referred = Vec::new();
        collect_references(&declaration.body, &mut referred);
        for target in referred {
            let target = self.evaluator.eval(&target, env);
            for symbol in self.symbols_meant_by(&target, env) {
                // ARM waits for only some of what it reads.
                step.may_need_less = true;
                self.wait(step, env.frame, Milestone::Symbol(symbol));
            }
        }
    }

    fn symbols_meant_by(&mut self, target: &Val, env: &Env) -> Vec<Rc<str>> {
        let name = match self.evaluator.referred(target, env) {
            Some(Data::Module(frame, _)) => match &self.evaluator.frames[frame].caller {
                Caller::Module { symbol, .. } => return vec![symbol.clone()],
                Caller::Root(_) => return Vec::new(),
            },
            Some(Data::Resource(id, _)) if self.evaluator.instances[id].env.frame == env.frame => {
                return vec![self.evaluator.instances[id].symbol.clone()];
            }
            _ => target.attribute_of(Attribute::ID).map_or(target.clone(), |id| self.evaluator.argument_of(id, "name")),
        };
        let found = last_segment(self.evaluator, &name).and_then(|name| self.by_name.get(&(env.frame, name)));
        found.cloned().unwrap_or_default()
    }
}

/// What follows the last slash in a name or an id, spelt so that equal values are equal.
fn last_segment(evaluator: &Evaluator, value: &Val) -> Option<String> {
    let last = value.split_at_last("/").map_or(value.clone(), |(_, last)| last);
    Some(last.text().map(|text| text.to_string()).or_else(|| evaluator.spelling(&last))?.to_lowercase())
}

fn chains_in<'e>(exprs: impl IntoIterator<Item = &'e Syntax>) -> Vec<Chain> {
    let mut chains = Vec::new();
    exprs.into_iter().for_each(|expr| names::collect(expr, &mut Vec::new(), &mut chains));
    chains
}

/// What a declaration reads in its loop, its condition and its list of dependencies, and in `body`.
fn chains_of(declaration: &Declaration, body: Option<&Syntax>) -> Vec<Chain> {
    let (mut bound, mut chains) = (Vec::new(), Vec::new());
    match &declaration.repeat {
        Some(Repeat::Count(count)) => names::collect(count, &mut bound, &mut chains),
        Some(Repeat::Each(header)) => names::enter_loop(header, &mut bound, &mut chains),
        None => {}
    }
    let Declaration { condition, waits_for, provisioners, .. } = declaration;
    for expr in condition.iter().chain(waits_for).chain(body) {
        names::collect(expr, &mut bound, &mut chains);
    }
    // A provisioner may name the resource that it belongs to.
    let is_own = |chain: &Chain| match (&declaration.what, &chain[..]) {
        (DeclarationKind::Resource(own), [type_name, label, ..]) => own == type_name && *label == declaration.label,
        _ => false,
    };
    chains.extend(chains_in(provisioners).into_iter().filter(|chain| !is_own(chain)));
    chains
}

/// The first argument of each `reference` and each `list…` function.
fn collect_references(expr: &Syntax, targets: &mut Vec<Syntax>) {
    if let SyntaxKind::Call(name, arguments) = &expr.kind
        && (name == "reference" || name.starts_with("list"))
    {
        targets.extend(arguments.first().cloned());
    }
    expr.children().into_iter().for_each(|child| collect_references(child, targets));
}
