//! The variables that steer conditions. Each is tried with another value, to see what it decides.

use std::collections::{BTreeMap, HashMap, HashSet};

use stowplan_core::document::{Node, Origin, Path};
use stowplan_core::inputs::inputs_in;
use stowplan_core::reference::{Part, is_key};
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::words::{code, series};
use stowplan_core::{Finding, Severity};

use super::{Conversion, ConvertedStage, Mode};
use crate::evaluate::Evaluator;
use crate::files::Loader;
use crate::options::ImportOptions;
use crate::refine::gates::{self, Gate};
use crate::roots::{Found, Root};
use crate::syntax::SourceParameter;
use crate::value::Val;

/// How many variables are tried in one stage, and how much all trials together may compute.
const MAX_TRIALS: usize = 24;
const BUDGET: usize = 20_000_000;
const MAX_STAGES: usize = 4;

/// The variables of one stage whose present values have gone into what a definition cannot compute.
#[derive(Default)]
pub struct Steering {
    variables: Vec<Variable>,
    /// What one evaluation costs.
    cost: usize,
}

struct Variable {
    name: String,
    origin: Option<Origin>,
    role: Role,
}

enum Role {
    /// A boolean, with the key of its input.
    Switch {
        key: String,
        is_on: bool,
    },
    /// It is null or empty, and this would be a value for it.
    Unset(Val),
    Other,
}

impl Steering {
    pub fn of(evaluator: &Evaluator, input_keys: &HashMap<usize, String>, roots: &[&Root]) -> Self {
        let mut variables = Vec::new();
        for position in &evaluator.uses.folded {
            let input = &evaluator.inputs[*position];
            let role = match (input.value().and_then(Val::flag), input_keys.get(position)) {
                (Some(is_on), Some(key)) if input.is_switch() => Role::Switch { key: key.clone(), is_on },
                _ if input.value().is_some_and(|value| value.is("")) => Role::Unset("given".into()),
                _ => Role::Other,
            };
            variables.push(Variable { name: input.name.clone(), origin: input.origin.clone(), role });
        }
        for parameter in
            roots.iter().flat_map(|root| root.parameters()).filter(|it| evaluator.uses.unset.contains(&it.name))
        {
            let role = match parameter.type_name.trim_end_matches('?') {
                "number" | "int" => Role::Unset(1.0.into()),
                "bool" => Role::Unset(true.into()),
                "string" | "securestring" | "" => Role::Unset("given".into()),
                _ => Role::Other,
            };
            variables.push(Variable { name: parameter.name.clone(), origin: parameter.origin.clone(), role });
        }
        Self { variables, cost: evaluator.budget.spent() }
    }
}

/// By the name of a variable: where it stands, and the titles of what its present value leaves out.
type LeftOut = BTreeMap<String, (Option<Origin>, Vec<String>)>;

/// Gives `enabled` to all that a switch turns on, where that is all that it does. Names each other variable.
pub fn carry(conversion: &mut Conversion, parts: &mut [ConvertedStage]) -> Vec<Finding> {
    let mut left_out: LeftOut = BTreeMap::new();
    let mut frozen: BTreeMap<String, Option<Origin>> = BTreeMap::new();
    // A switch that is half carried would deploy what the source never did, so it must work in every stage.
    let mut gates: Vec<Vec<Carried>> = Vec::new();
    let mut budget = BUDGET;
    let mut findings = Vec::new();
    for part in parts.iter() {
        let mut own = Vec::new();
        for (position, Variable { name, origin, role }) in part.steering.variables.iter().enumerate() {
            let mut try_with = |value: Val| {
                budget = budget.checked_sub(part.steering.cost).filter(|_| position < MAX_TRIALS)?;
                conversion.sketch(&part.stage, &[(name.clone(), value)])
            };
            match role {
                Role::Switch { key, is_on } => {
                    let other = try_with((!is_on).into());
                    let sides =
                        other.as_ref().map(|it| if *is_on { (&part.document, it) } else { (it, &part.document) });
                    let (found, is_all) = sides.map_or((Vec::new(), false), |(on, off)| gates::between(on, off));
                    if is_all {
                        own.push((name.clone(), key.clone(), found));
                        continue;
                    }
                    let lacking = found.iter().filter(|_| !is_on).filter_map(Gate::title);
                    left_out.entry(name.clone()).or_insert((origin.clone(), Vec::new())).1.extend(lacking);
                }
                Role::Unset(value) => {
                    let found = try_with(value.clone()).map(|given| gates::between(&given, &part.document).0);
                    let lacking = found.iter().flatten().filter_map(Gate::title);
                    left_out.entry(name.clone()).or_insert((origin.clone(), Vec::new())).1.extend(lacking);
                }
                Role::Other => {}
            }
            frozen.insert(name.clone(), origin.clone());
        }
        if own.len() > 1 && !are_independent(conversion, part, &own) {
            for (name, _, found) in &own {
                let is_off = |it: &Variable| it.name == *name && matches!(it.role, Role::Switch { is_on: false, .. });
                let lacking = found.iter().filter(|_| part.steering.variables.iter().any(is_off));
                left_out.entry(name.clone()).or_default().1.extend(lacking.filter_map(Gate::title));
                frozen.insert(name.clone(), None);
            }
        }
        gates.push(own);
        if let Some(rest) = budget.checked_sub(part.steering.cost) {
            budget = rest;
            findings.extend(left_out_together(conversion, part, &left_out));
        }
    }
    for (part, own) in parts.iter_mut().zip(gates) {
        for (name, key, found) in own.iter().filter(|(name, ..)| !frozen.contains_key(name)).collect::<Vec<_>>() {
            let switch = Node::text(Part::Input(key).to_string());
            // An item has one `enabled`, and cannot wait for two switches.
            if !gates::apply(&mut part.document, found, &switch) {
                frozen.insert(name.clone(), None);
            }
        }
    }
    findings.extend(half_live(parts, &frozen));
    findings.extend(notes(frozen, left_out));
    findings
}

/// Names what is there only if several of the empty variables have a value.
fn left_out_together(conversion: &mut Conversion, part: &ConvertedStage, by_one: &LeftOut) -> Option<Finding> {
    let (mut values, mut origin) = (Vec::new(), None);
    for variable in &part.steering.variables {
        if let Role::Unset(value) = &variable.role {
            values.push((variable.name.clone(), value.clone()));
            origin = origin.or(variable.origin.as_ref());
        }
    }
    if values.len() < 2 {
        return None;
    }
    let (found, _) = gates::between(&conversion.sketch(&part.stage, &values)?, &part.document);
    let mut titles: Vec<_> = found.iter().filter_map(Gate::title).collect();
    titles.retain(|title| by_one.values().all(|(_, known)| !known.contains(title)));
    if titles.is_empty() {
        return None;
    }
    let names: Vec<_> = values.iter().map(|(name, _)| code(name)).collect();
    let message = format!(
        "While {} are empty, that leaves out {}. To carry it, give them values with `--var`.",
        series(&names, "and"),
        series(&titles, "and")
    );
    let mut finding = LEFT_BEHIND.finding(origin, message);
    finding.severity = Severity::Warning;
    Some(finding)
}

/// A switch that is frozen in one place and still an input in another would deploy what the source never did.
fn half_live(parts: &[ConvertedStage], frozen: &BTreeMap<String, Option<Origin>>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for part in parts {
        let mut used = HashSet::new();
        part.document.walk(&Path::root(), &mut |_, node| used.extend(node.scalar().map(inputs_in).unwrap_or_default()));
        for Variable { name, origin, role } in part.steering.variables.iter().filter(|it| frozen.contains_key(&it.name))
        {
            if matches!(role, Role::Switch { key, .. } if used.contains(key.as_str())) {
                let message = format!(
                    "`{name}` is still an input, but some of what it decided is now written out. With another value \
                     than the files give it, the output differs from the source."
                );
                findings.push_mut(LEFT_BEHIND.finding(origin.as_ref(), message)).severity = Severity::Warning;
            }
        }
    }
    findings
}

/// The name of a switch, the key of its input, and what it turns on.
type Carried = (String, String, Vec<Gate>);

/// Whether the switches do together just what each does alone. An item may need two of them.
fn are_independent(conversion: &mut Conversion, part: &ConvertedStage, switches: &[Carried]) -> bool {
    let mut whole = part.document.clone();
    let placeholder = Node::bare(true);
    if !switches.iter().all(|(.., found)| gates::apply(&mut whole, found, &placeholder)) {
        return false;
    }
    let mut with_all = |is_on: bool| {
        let values: Vec<_> = switches.iter().map(|(name, ..)| (name.clone(), Val::from(is_on))).collect();
        conversion.sketch(&part.stage, &values)
    };
    let (Some(on), Some(off)) = (with_all(true), with_all(false)) else { return false };
    let gated = switches.iter().flat_map(|(.., found)| found).filter_map(Gate::title).count();
    let counts = [(&on, &whole), (&whole, &on), (&off, &whole), (&whole, &off)];
    counts.map(|(more, fewer)| gates::count_between(more, fewer)) == [0, 0, 0, gated]
}

fn notes(mut frozen: BTreeMap<String, Option<Origin>>, left_out: LeftOut) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (name, (origin, mut titles)) in left_out.into_iter().filter(|(_, (_, titles))| !titles.is_empty()) {
        titles.sort();
        titles.dedup();
        frozen.remove(&name);
        let message = format!(
            "With its present value, `{name}` leaves out {}. To carry that, import with `--var {name}=VALUE`.",
            series(&titles, "and")
        );
        findings.push_mut(LEFT_BEHIND.finding(origin.as_ref(), message)).severity = Severity::Warning;
    }
    if let Some(origin) = frozen.values().next() {
        let names = series(&frozen.keys().map(|name| code(name)).collect::<Vec<_>>(), "and");
        let message = format!(
            "A definition has no functions or conditions. What was computed from {names} is written out, and will not \
             follow a new value."
        );
        findings.push(LEFT_BEHIND.finding(origin.as_ref(), message));
    }
    findings
}

/// A parameter with a few allowed values that steers conditions is how a template without values files names stages.
pub fn add_stages_for_allowed_values(loader: &Loader, roots: &mut [Root], found: &Found, options: &ImportOptions) {
    let [root] = roots else { return };
    let names_stages = |parameter: &&SourceParameter| {
        let (name, allowed) = (parameter.name.to_lowercase(), &parameter.limits.allowed);
        let is_open = parameter.default.is_none() || ["env", "stage"].iter().any(|word| name.contains(word));
        let has_few = (2..=MAX_STAGES).contains(&allowed.len()) && allowed.iter().all(|value| is_key(value));
        is_open && has_few && !root.has_value_for(&name) && !name.contains("location")
    };
    let with_stages = |parameter: &SourceParameter| {
        let mut staged = root.clone();
        parameter.limits.allowed.iter().for_each(|stage| staged.add_stage_for(&parameter.name, stage));
        let parts = Conversion::new(loader, &[&staged], &found.services, options, Mode::Sketch).parts().ok()?;
        let steers =
            |part: &ConvertedStage| part.steering.variables.iter().any(|variable| variable.name == parameter.name);
        parts.iter().any(steers).then_some(staged)
    };
    if root.stages().next().is_none()
        && let Some(staged) = root.parameters().into_iter().filter(names_stages).take(MAX_STAGES).find_map(with_stages)
    {
        *root = staged;
    }
}
