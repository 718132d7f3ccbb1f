//! What holds of every rule.
//!
//! A file in `cases/` maps each rule's name to a list of cases, with these keys:
//!
//! - `error`, `warning` or `note`: an overlay that gives one finding, of that rule and severity.
//! - `near`: a further overlay, which mends it as narrowly as it can.
//! - `fixes`: the titles of the fixes on offer. A safe one ends in `!`.
//! - `target`: the target to check for, if any.

use std::collections::HashSet;

use stowplan_core::document::{Edit, Node, Path};
use stowplan_core::{Definition, Finding, Options, Rule, Severity};

use crate::overlay::{self, Site};
use crate::{assert_none, describe, options, read_folder};

pub struct Case {
    /// The file, line and site, for failures.
    pub label: String,
    pub rule: String,
    severity: Severity,
    pub options: Options,
    fixes: Vec<String>,
    pub bad: Definition,
    near: Definition,
    /// The places of `near` that the overlays set.
    changed: Vec<Path>,
}

impl Case {
    pub fn all() -> Vec<Self> {
        let files = read_folder("tests/rules/cases");
        let rules = files.iter().flat_map(|file| file.document.entries());
        rules.flat_map(|(rule, cases)| cases.items().iter().flat_map(|case| Self::at_each_site(rule, case))).collect()
    }

    fn at_each_site(rule: &str, case: &Node) -> Vec<Self> {
        let origin = case.origin.as_ref().unwrap();
        let label = format!("{}:{} {rule}", origin.file, origin.line);
        let mut severities = [Severity::Error, Severity::Warning, Severity::Note].into_iter();
        let (severity, bad) = severities.find_map(|it| Some((it, case.get(it.name())?))).expect(&label);
        let near = case.get("near").expect(&label);
        let texts = |key: &str| case.get(key).map_or(&[][..], Node::items).iter().filter_map(Node::scalar);
        let at = |site: Site| Self {
            label: format!("{label} {site:?}"),
            rule: rule.to_owned(),
            severity,
            options: options(case.get("target").map(|name| name.scalar().unwrap().parse().unwrap())),
            fixes: texts("fixes").map(String::from).collect(),
            bad: overlay::apply(&[bad], site),
            near: overlay::apply(&[bad, near], site),
            changed: bad.entries().iter().chain(near.entries()).map(|(key, _)| overlay::path(key, site)).collect(),
        };
        overlay::sites(&[bad, near]).into_iter().map(at).collect()
    }

    pub fn finding(&self) -> Option<Finding> {
        self.bad.check(&self.options).into_iter().find(|finding| finding.rule == self.rule)
    }

    /// Each node of the near miss that the case itself wrote.
    fn written_nodes(&self) -> Vec<(Path, &Node)> {
        let mut nodes = Vec::new();
        self.near.document.walk(&Path::root(), &mut |path, node| {
            nodes.extend(self.changed.iter().any(|it| path.starts_with(it)).then(|| (path.clone(), node)));
        });
        nodes
    }

    fn errors_after(&self, definition: &Definition, edits: &[Edit]) -> Vec<Finding> {
        edited(definition, edits).check(&self.options).into_iter().filter(Finding::is_error).collect()
    }
}

fn edited(definition: &Definition, edits: &[Edit]) -> Definition {
    let mut copy = definition.clone();
    copy.document.apply(edits);
    copy
}

/// Runs a check that returns what is wrong, if anything is.
#[track_caller]
fn for_each_case(check: impl Fn(&Case) -> Option<String>) {
    assert_none(Case::all().iter().filter_map(|case| Some(format!("{}: {}", case.label, check(case)?))));
}

#[test]
fn every_rule_has_a_case() {
    // Its example has 1,001 workloads, so `behaviour.rs` builds it.
    let mut covered = HashSet::from(["project-size".to_owned()]);
    covered.extend(Case::all().into_iter().map(|case| case.rule));
    let lacking = Rule::all().filter(|rule| rule.judges_definitions() && !covered.contains(rule.name));
    assert_none(lacking.map(|rule| format!("{} has no case", rule.name)));
}

#[test]
fn every_rule_has_its_own_name_a_reason_and_a_source() {
    let mut names = HashSet::new();
    for rule in Rule::all() {
        assert!(names.insert(rule.name), "two rules are named {}", rule.name);
        assert!(rule.name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-'), "{}", rule.name);
        assert!(rule.why.ends_with('.'), "{}", rule.name);
        assert!(rule.source.starts_with("https://") || rule.source.starts_with("docs/"), "{}", rule.name);
    }
}

#[test]
fn a_mistake_gives_one_finding() {
    for_each_case(|case| {
        let background = case.near.check(&case.options);
        let mut findings = case.bad.check(&case.options);
        findings.retain(|it| background.iter().all(|other| (other.rule, &other.path) != (it.rule, &it.path)));
        let is_right = |it: &Finding| it.rule == case.rule && it.severity == case.severity;
        let is_whole =
            |it: &Finding| it.line.is_some() && it.message.ends_with(['.', '?', ')']) && !it.message.contains("  ");
        let passes = matches!(&findings[..], [only] if is_right(only) && is_whole(only));
        (!passes).then(|| format!("expected one {}, but found:{}", case.severity.name(), describe(&findings)))
    });
}

#[test]
fn a_near_miss_gives_neither_the_finding_nor_an_error() {
    for_each_case(|case| {
        let mut findings = case.near.check(&case.options);
        findings.retain(|finding| finding.rule == case.rule || finding.is_error());
        (!findings.is_empty()).then(|| describe(&findings))
    });
}

#[test]
fn the_expected_fixes_are_offered() {
    for_each_case(|case| {
        let title = |fix: &stowplan_core::Fix| format!("{}{}", fix.title, if fix.is_safe { "!" } else { "" });
        let titles: Vec<_> = case.finding()?.fixes.iter().map(title).collect();
        // One title serves the app and the job.
        let titles: Vec<_> = titles.iter().map(|title| title.replace("Render task", "Render web")).collect();
        (titles != case.fixes).then(|| format!("offers {titles:?}"))
    });
}

#[test]
fn each_fix_removes_its_finding_and_adds_no_error() {
    for_each_case(|case| {
        case.finding()?.fixes.iter().find_map(|fix| {
            // Reading it again shows that the edited definition can be saved.
            let text = stowplan_core::document::write(&edited(&case.bad, &fix.edits).document);
            let mut findings = Definition::parse("fixed.yaml", &text).unwrap().check(&case.options);
            findings.retain(|finding| finding.rule == case.rule || finding.is_error());
            (!findings.is_empty()).then(|| format!("after `{}`:{}", fix.title, describe(&findings)))
        })
    });
}

#[test]
fn fixing_all_applies_the_safe_fix_alone_and_converges() {
    for_each_case(|case| {
        let expected = usize::from(case.finding()?.fixes.iter().any(|fix| fix.is_safe));
        let mut definition = case.bad.clone();
        let applied = [definition.fix(&case.options), definition.fix(&case.options)];
        let is_untouched = definition == case.bad;
        (applied != [expected, 0] || is_untouched != (expected == 0)).then(|| format!("applied {applied:?}"))
    });
}

#[test]
fn a_value_that_is_not_known_yet_gives_no_error() {
    // It is another switch, the field takes no input, the target would drop it, or the URL may be the vault's.
    const ABOUT_THE_INPUT_ITSELF: [&str; 5] = [
        "identity-switched-off",
        "reference-invalid",
        "azurerm-cannot-express",
        "cloudastro-cannot-express",
        "key-vault-identity-pair",
    ];
    for_each_case(|case| {
        case.written_nodes().iter().filter(|(_, node)| node.scalar().is_some()).find_map(|(path, _)| {
            let declaration = Edit::Set(Path::root().key("inputs").key("later"), Node::empty_map());
            let errors = case
                .errors_after(&case.near, &[declaration, Edit::Set(path.clone(), Node::text("${{ inputs.later }}"))]);
            let is_due = errors.iter().any(|error| ABOUT_THE_INPUT_ITSELF.contains(&error.rule));
            (!errors.is_empty() && !is_due).then(|| format!("with {path} unknown:{}", describe(&errors)))
        })
    });
}

#[test]
fn what_an_import_could_not_read_gives_no_error() {
    let rest = Node::map([("...", Node::text("var.rest"))]);
    for_each_case(|case| {
        // An import always knows the keys of the project's own sections.
        let is_nested = |path: &Path| path.steps().len() > 1 && !path.starts_with(&Path::root().key("inputs"));
        case.written_nodes().iter().filter(|(path, node)| node.scalar().is_none() && is_nested(path)).find_map(
            |(path, node)| {
                let unread = if node.is_list() { Node::list([rest.clone()]) } else { rest.clone() };
                let errors = case.errors_after(&case.near, &[Edit::Set(path.clone(), unread)]);
                (!errors.is_empty()).then(|| format!("with {path} unread:{}", describe(&errors)))
            },
        )
    });
}

#[test]
fn a_value_of_any_shape_anywhere_gives_findings_at_lines() {
    let junk = ["", "é:/@=-.é", "-9999999999", "${{"].map(Node::text);
    let junk = [&junk[..], &[Node::default(), Node::list([Node::default()]), Node::empty_map()]].concat();
    let mut seen = HashSet::new();
    assert_none(Case::all().iter().filter(|case| seen.insert(case.rule.clone())).filter_map(|case| {
        let nodes = case.written_nodes();
        let mut edits = nodes.iter().flat_map(|(path, _)| junk.iter().map(|it| Edit::Set(path.clone(), it.clone())));
        let has_lines = |edit: &Edit| {
            edited(&case.near, std::slice::from_ref(edit)).check(&case.options).iter().all(|it| it.line.is_some())
        };
        edits.find(|edit| !has_lines(edit)).map(|edit| format!("{}: no line after {edit:?}", case.label))
    }));
}
