//! Calls each rule with what it asks for.

use super::{Check, Level, Report, Rule};
use crate::document::{Node, Path};
use crate::inputs::Scope;
use crate::schema::{Any, At, Place, Project, Workload};

/// The steps of a check that found nothing and looked up no input. Later stages skip them.
///
/// Steps are numbered as they begin, so stages can share them only if they see the same items. A step may hold others.
#[derive(Default)]
pub(super) struct Settled {
    next: usize,
    /// For each step that is settled, the number of the first step after it.
    ends: Vec<Option<usize>>,
}

impl Settled {
    fn step(&mut self, scope: &Scope, report: &mut Report, run: &mut dyn FnMut(&mut Self, &mut Report)) {
        let number = self.next;
        if let Some(&Some(end)) = self.ends.get(number) {
            self.next = end;
            return;
        }
        self.next += 1;
        self.ends.resize(self.ends.len().max(self.next), None);
        let before = (scope.look_ups.get(), report.findings.len());
        run(self, report);
        self.ends[number] = (before == (scope.look_ups.get(), report.findings.len())).then_some(self.next);
    }
}

impl Report {
    fn begin(&mut self, rule: &'static Rule) -> bool {
        self.rule = rule;
        rule.level != Level::AzurermOnly || self.is_azurerm
    }

    pub(super) fn each_rule(&mut self, rules: &[&'static Rule], run: &mut dyn FnMut(&Check, &mut Self)) {
        for rule in rules {
            if self.begin(rule) {
                run(&rule.check, self);
            }
        }
    }

    pub(super) fn check_field(&mut self, rules: &[&'static Rule], place: &Place) {
        for rule in rules {
            if let Check::Field(check) = rule.check
                && self.begin(rule)
            {
                check(place, self);
            }
        }
    }

    fn check_fields(&mut self, rules: &[&'static Rule], place: &Place, settled: &mut Settled) {
        if place.is_set() {
            settled.step(place.scope, self, &mut |settled, report| {
                report.check_field(rules, place);
                place.for_each_written(&mut |child| report.check_fields(rules, child, settled));
            });
        }
    }

    pub(super) fn check_project(&mut self, rules: &Rules, project: &At<Project>, settled: &mut Settled) {
        settled.next = 0;
        self.each_rule(&rules.of_project, &mut |check, report| {
            if let Check::Project(check) = check {
                settled.step(project.scope, report, &mut |_, report| check(project, report));
            }
        });
    }

    pub(super) fn check_sections(&mut self, rules: &Rules, project: &At<Project>, settled: &mut Settled) {
        self.check_field(&rules.of_fields, project);
        for section in project.children::<Any>() {
            match section.field.key {
                "apps" | "jobs" if section.is_set() => self.check_field(&rules.of_fields, &section),
                _ => self.check_fields(&rules.of_fields, &section, settled),
            }
        }
    }

    pub(super) fn check_workload(&mut self, rules: &Rules, workload: &At<Workload>, settled: &mut Settled) {
        settled.next = 0;
        self.check_fields(&rules.of_fields, workload, settled);
        let (app, job, containers) = (workload.as_app(), workload.as_job(), workload.all_containers());
        self.each_rule(&rules.of_workloads, &mut |check, report| {
            settled.step(workload.scope, report, &mut |_, report| match check {
                Check::Workload(check) => check(workload, report),
                Check::App(check) => app.iter().for_each(|app| check(app, report)),
                Check::Job(check) => job.iter().for_each(|job| check(job, report)),
                Check::Container(check) => containers.iter().for_each(|container| check(workload, container, report)),
                _ => {}
            });
        });
        if rules.of_variables.is_empty() {
            return;
        }
        for variable in workload.all_vars() {
            settled.step(workload.scope, self, &mut |_, report| {
                report.each_rule(&rules.of_variables, &mut |check, report| {
                    if let Check::Variable(check) = check {
                        check(workload, &variable, report);
                    }
                });
            });
        }
    }
}

/// Every rule, by what it is called with.
#[derive(Default)]
pub(super) struct Rules {
    of_project: Vec<&'static Rule>,
    pub of_plan: Vec<&'static Rule>,
    pub of_wiring: Vec<&'static Rule>,
    pub of_fields: Vec<&'static Rule>,
    of_workloads: Vec<&'static Rule>,
    of_variables: Vec<&'static Rule>,
    /// The one workload to which the check is limited.
    pub only_in: Option<Path>,
}

impl Rules {
    pub fn all() -> Self {
        Self::that(&|_| true, None)
    }

    pub fn for_workload(workload: &Path) -> Self {
        Self::that(&|_| true, Some(workload.clone()))
    }

    /// The rules that say what cannot be understood, for the same part of the project.
    pub fn of_types(&self) -> Self {
        Self::that(&|rule| !rule.can_be_switched_off(), self.only_in.clone())
    }

    pub fn covers(&self, workload: &Path) -> bool {
        self.only_in.as_ref().is_none_or(|only| only == workload)
    }

    pub fn part_of<'d>(&self, document: &'d Node) -> Option<&'d Node> {
        self.only_in.as_ref().map_or(Some(document), |workload| document.at(workload))
    }

    fn that(is_wanted: &dyn Fn(&Rule) -> bool, only_in: Option<Path>) -> Self {
        let is_for_all = only_in.is_none();
        let mut rules = Self { only_in, ..Self::default() };
        for rule in Rule::all().filter(|rule| is_wanted(rule) && (is_for_all || rule.judges_one_workload())) {
            match rule.check {
                Check::Project(_) => rules.of_project.push(rule),
                Check::Plan(_) => rules.of_plan.push(rule),
                Check::Wiring(_) => rules.of_wiring.push(rule),
                Check::Field(_) => rules.of_fields.push(rule),
                Check::Workload(_) | Check::App(_) | Check::Job(_) | Check::Container(_) => {
                    rules.of_workloads.push(rule);
                }
                Check::Variable(_) => rules.of_variables.push(rule),
                Check::Elsewhere => {}
            }
        }
        rules
    }
}
