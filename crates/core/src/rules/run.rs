//! Runs every rule in every stage, and merges what they find.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::format::keys::UNKNOWN_KEY;
use super::visit::{Rules, Settled};
use super::{Check, Report, Rule, is_type_error};
use crate::document::{Edit, Node, Path};
use crate::finding::Finding;
use crate::graph::Graph;
use crate::inputs::Scope;
use crate::plan::Plan;
use crate::schema::{At, ITEM_ENABLED, Map, Project, Text, Workload};
use crate::wiring::{Survey, Wiring};
use crate::{Options, Target};

/// Past this many, an error among them, further workloads are left unchecked: more findings help nobody.
const MAX_FINDINGS: usize = 5000;

pub(crate) fn run(document: &Node, options: &Options) -> Vec<Finding> {
    let mut findings = check_all_items(document, options, &Rules::all());
    drop_consequences_of_typos(&mut findings, document, options);
    findings
}

/// What the rules that judge one workload at a time find in this one.
pub(crate) fn run_on_workload(document: &Node, options: &Options, workload: &Path) -> Vec<Finding> {
    check_all_items(document, options, &Rules::for_workload(workload))
}

fn check_all_items(document: &Node, options: &Options, rules: &Rules) -> Vec<Finding> {
    let mut findings = check_stages(document, options, rules, Items::Deployed);
    if rules.part_of(document).is_some_and(has_item_switch) {
        // An item that no stage deploys is written all the same.
        let known: HashSet<_> = findings.iter().map(|finding| (finding.rule, finding.path.clone())).collect();
        let faults = check_stages(document, &Options::default(), &rules.of_types(), Items::All);
        findings.extend(faults.into_iter().filter(|it| !known.contains(&(it.rule, it.path.clone()))));
    }
    findings
}

/// The findings about what cannot be understood, and so is missing from a plan.
pub(crate) fn type_errors(document: &Node) -> Vec<Finding> {
    check_stages(document, &Options::default(), &Rules::all().of_types(), Items::All)
}

/// Which items of lists the rules see.
#[derive(Clone, Copy, PartialEq)]
enum Items {
    All,
    /// Those that the stage does not switch off.
    Deployed,
}

impl Items {
    fn limit(self, scope: Scope) -> Scope {
        if self == Self::Deployed { scope.without_switched_off_items() } else { scope }
    }
}

fn has_item_switch(node: &Node) -> bool {
    node.items().iter().any(|item| item.get(ITEM_ENABLED.key).is_some() || has_item_switch(item))
        || node.entries().iter().any(|(_, child)| has_item_switch(child))
}

/// A misspelt key hides a setting, which other rules then miss. What mending the key would mend is not reported.
fn drop_consequences_of_typos(findings: &mut Vec<Finding>, document: &Node, options: &Options) {
    let is_typo = |finding: &Finding| finding.rule == UNKNOWN_KEY;
    let repairs = findings.iter().filter(|it| is_typo(it)).filter_map(|it| it.fixes.first());
    let edits: Vec<_> =
        repairs.filter(|fix| !matches!(fix.edits[..], [Edit::Remove(_)])).flat_map(|fix| fix.edits.clone()).collect();
    if edits.is_empty() {
        return;
    }
    let mut mended = document.clone();
    mended.apply(&edits);
    let lasting: HashSet<_> = check_stages(&mended, options, &Rules::all(), Items::Deployed)
        .into_iter()
        .map(|it| (it.rule, it.path))
        .collect();
    findings.retain(|it| is_typo(it) || lasting.contains(&(it.rule, it.path.clone())));
}

/// What is lowered once for all stages. Lowering takes about as long as all the rules, so only where one needs it.
struct Plans<'d> {
    document: &'d Node,
    /// That of the target, for those that have rules about their plan.
    own: Option<Rc<Plan>>,
    /// That of Bicep, whose bodies are ARM's own, as wiring rules expect.
    wired: Option<Rc<Plan>>,
}

impl<'d> Plans<'d> {
    fn of(document: &'d Node, options: &Options, rules: &Rules) -> Self {
        let lower = |target| Rc::new(crate::lower::lower(document, target));
        let has_rules = |target: &Target| !rules.of_plan.is_empty() && (target.is_azd() || !target.is_terraform());
        let own = options.target.filter(has_rules).map(lower);
        // The wiring of a source is read from the source itself.
        let wired = if rules.of_wiring.is_empty() || options.is_source {
            None
        } else if options.target == Some(Target::Bicep) && own.is_some() {
            own.clone()
        } else {
            Some(lower(Target::Bicep))
        };
        Self { document, own, wired }
    }
}

#[derive(Default)]
struct AllSettled {
    of_project: Settled,
    of_workloads: Vec<Settled>,
}

fn check_stages(document: &Node, options: &Options, rules: &Rules, items: Items) -> Vec<Finding> {
    let expanded = crate::expand::expand_workloads(document, &|workload| rules.covers(workload));
    let all: Vec<_> = Scope::of_each_stage(&expanded).into_iter().map(|scope| items.limit(scope)).collect();
    let scopes: Vec<_> =
        all.iter().filter(|scope| options.stage.is_none() || scope.stage() == options.stage.as_deref()).collect();
    let mut merged: Vec<Finding> = Vec::new();
    let mut positions = HashMap::new();
    let mut settled = AllSettled::default();
    let plans = Plans::of(document, options, rules);
    let has_item_switch = has_item_switch(&expanded);
    for scope in &scopes {
        if has_item_switch {
            // Stages then see other items, so their steps have other numbers.
            settled = AllSettled::default();
        }
        let findings = match crate::expand::without_switched_off(scope) {
            // Its items stand at other places, so what earlier stages have settled does not apply.
            Some(own) => {
                let scope = items.limit(Scope::new(&own, scope.stage()));
                brought_back(check_stage(&scope, &all, options, rules, &plans, &mut AllSettled::default()), &own)
            }
            None => brought_back(check_stage(scope, &all, options, rules, &plans, &mut settled), &expanded),
        };
        for mut finding in findings {
            let position =
                *positions.entry((finding.rule, finding.path.clone(), finding.message.clone())).or_insert(merged.len());
            finding.stages.extend(scope.stage().map(String::from));
            match merged.get_mut(position) {
                Some(earlier) => merge(earlier, finding),
                None => merged.push(finding),
            }
        }
    }
    for finding in &mut merged {
        finding.name_stages(all.len());
        for fix in &mut finding.fixes {
            let reaches_further = |it: &Edit| overwrites_input_reference(it, document) || has_other_uses(it, document);
            fix.is_safe = fix.is_safe && !fix.edits.iter().any(reaches_further);
        }
        if finding.line.is_none() {
            finding.locate(document.origin_near(&finding.path));
        }
    }
    merged
}

/// Moves findings from what the expansion added to the fields behind it. No fix can edit what is in no file.
fn brought_back(mut findings: Vec<Finding>, expanded: &Node) -> Vec<Finding> {
    let faulty: HashSet<Path> =
        findings.iter().filter(|it| is_type_error(it)).map(|finding| finding.path.clone()).collect();
    let is_added = |edit: &Edit| expanded.cause_near(edit.path()).is_some();
    findings.retain_mut(|finding| {
        if let Some(cause) = expanded.cause_near(&finding.path) {
            // What a faulty field brings is faulty too.
            if cause.ancestors().any(|path| faulty.contains(path)) || finding.rule == "import-incomplete" {
                return false;
            }
            finding.path = cause.clone();
            finding.fixes.retain(|fix| !fix.edits.iter().any(is_added));
        }
        for fix in &mut finding.fixes {
            fix.edits.retain(|edit| !is_added(edit));
        }
        finding.fixes.retain(|fix| !fix.edits.is_empty());
        true
    });
    findings
}

/// Text that is composed with an input is mended by writing one stage's value out, which the author cannot have meant.
fn overwrites_input_reference(edit: &Edit, document: &Node) -> bool {
    let Edit::Set(path, _) = edit else { return false };
    document.at(path).and_then(Node::scalar).is_some_and(|text| !crate::inputs::inputs_in(text).is_empty())
}

/// Whether an edit changes the value of an input that different fields read.
fn has_other_uses(edit: &Edit, document: &Node) -> bool {
    let keys: Vec<_> = edit.path().steps().iter().filter_map(|step| step.key()).collect();
    let (["inputs", input, "default"] | ["stages", _, "inputs", input]) = keys[..] else { return false };
    let mut fields = HashSet::new();
    document.walk(&Path::root(), &mut |path, node| {
        if node.scalar().is_some_and(|text| crate::inputs::inputs_in(text).contains(&input)) {
            fields.insert(path.last().and_then(|step| step.key()).map(String::from));
        }
    });
    fields.len() > 1
}

/// The findings of the rule `unknown-key` alone.
pub fn unknown_keys(document: &Node) -> Vec<Finding> {
    let rules: Vec<_> = Rule::named(UNKNOWN_KEY).into_iter().collect();
    let mut report = Report::new(&Options::default());
    Scope::unresolved(document).project().walk(&mut |place| report.check_field(&rules, place));
    report.findings.iter_mut().for_each(|finding| finding.locate(document.origin_near(&finding.path)));
    report.findings
}

/// One fix then mends the value of each stage.
fn merge(earlier: &mut Finding, later: Finding) {
    earlier.stages.extend(later.stages);
    for (fix, more) in earlier.fixes.iter_mut().zip(later.fixes).filter(|(fix, more)| fix.title == more.title) {
        for edit in more.edits {
            if !fix.edits.contains(&edit) {
                fix.edits.push(edit);
            }
        }
    }
}

fn check_stage(
    scope: &Scope,
    all: &[Scope],
    options: &Options,
    rules: &Rules,
    plans: &Plans,
    settled: &mut AllSettled,
) -> Vec<Finding> {
    let project = scope.project();
    let mut report = Report::new(options);
    report.check_project(rules, &project, &mut settled.of_project);
    report.each_rule(&rules.of_plan, &mut |check, report| {
        if let (Check::Plan(check), Some(plan)) = (check, &plans.own) {
            check(&project, plan, report);
        }
    });
    if let Some(plan) = &plans.wired {
        let wiring = Wiring::of_graph(&Graph::new(plans.document, plan, Target::Bicep, scope.stage()));
        let survey = Survey::new(&wiring);
        report.each_rule(&rules.of_wiring, &mut |check, report| {
            if let Check::Wiring(check) = check {
                check(&survey, report);
            }
        });
    }
    if rules.only_in.is_none() {
        report.check_sections(rules, &project, &mut settled.of_project);
    }
    let is_on = |finding: &Finding, workload: Option<&At<Workload>>| {
        // A shared variable stands outside the workload for which it is checked.
        let is_off = is_switched_off(&project, finding.rule, &finding.path)
            || workload.is_some_and(|workload| switches_off(&workload.ignore(), finding.rule));
        !is_off || options.fixes_level_of(finding.rule)
    };
    let mut findings: Vec<_> = report.findings.drain(..).filter(|finding| is_on(finding, None)).collect();
    let workloads = project.workloads();
    settled.of_workloads.resize_with(workloads.len(), Settled::default);
    for (workload, settled) in workloads.iter().zip(&mut settled.of_workloads) {
        if !rules.covers(&workload.path) || is_left_to_other_stages(workload, all) {
            continue;
        }
        if findings.len() >= MAX_FINDINGS && findings.iter().any(Finding::is_error) {
            break;
        }
        report.is_azurerm = options.target.is_some_and(|target| target.uses_azurerm_for(workload));
        report.check_workload(rules, workload, settled);
        findings.extend(report.findings.drain(..).filter(|finding| is_on(finding, Some(workload))));
    }
    if let (Some(policy), None) = (&options.policy, &rules.only_in) {
        findings.extend(policy.check(&project, options.is_source));
    }
    findings
}

fn is_left_to_other_stages(workload: &At<Workload>, all: &[Scope]) -> bool {
    let is_on_in = |scope: &Scope| {
        scope.project().descend(&workload.path).is_some_and(|it| !it.cast::<Workload>().enabled().is_off())
    };
    workload.enabled().is_off() && all.iter().any(is_on_in)
}

pub(crate) fn is_switched_off(project: &At<Project>, rule: &str, path: &Path) -> bool {
    let owner = path.ancestors().find_map(|path| project.descend(path)?.workload());
    switches_off(&project.ignore(), rule) || owner.is_some_and(|workload| switches_off(&workload.ignore(), rule))
}

fn switches_off(ignore: &At<Map<Text>>, rule: &str) -> bool {
    let has_reason = |name: &str| ignore.get(name).raw().is_some_and(|reason| !reason.trim().is_empty());
    let is_named = has_reason(rule) || super::sources::group_of(rule).is_some_and(has_reason);
    is_named && Rule::named(rule).is_some_and(Rule::can_be_switched_off)
}
