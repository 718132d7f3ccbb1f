//! What is kept from one keystroke to the next agrees with a fresh analysis.

use std::rc::Rc;

use stowplan_core::editing::{Change, gallery};
use stowplan_core::schema::Any;

use super::*;
use crate::action::{Action, Destination};
use crate::state::random_tests::{Random, TYPED, any_action};
use crate::state::test_support::{Profile, Tab, path, template};

const FIXTURES: [&str; 4] = [
    include_str!("../../../tests/fixtures/every-azurerm-field.yaml"),
    include_str!("../../../tests/fixtures/private-by-stage.yaml"),
    include_str!("../../../tests/fixtures/shipped.yaml"),
    include_str!("../../../tests/fixtures/sign-in-and-routes.yaml"),
];

struct Designer {
    tab: Rc<Tab>,
    state: State,
    analysis: Analysis,
}

impl Designer {
    /// Opens the document with enough copies of a workload to make it large.
    fn with_large(document: Node) -> Self {
        let tab = Tab::new(&Rc::new(Profile::default()));
        let mut designer = Self { state: tab.load(), tab, analysis: Analysis::default() };
        designer.state.reduce(Action::Open(Destination::Chosen(document)));
        let first = Page::first(designer.state.document());
        assert!(first.is_of_workload());
        while designer.state.project.saved.yaml.len() < 4000 {
            designer.state.reduce(Change::Duplicate(first.owner.clone()).into());
        }
        designer.act(Action::Pause);
        designer
    }

    fn act(&mut self, action: impl Into<Action>) {
        self.state.reduce(action.into());
        self.analysis.catch_up(&self.state);
    }

    fn go_to(&mut self, field: &Path) {
        self.act(Action::Focused(field.clone()));
        if let Some(file) = self.analysis.file_for(field, "") {
            self.state.file = file.path.clone();
        }
    }

    fn type_in(&mut self, field: &Path, text: &str) {
        self.act(Change::Type { path: field.clone(), text: text.to_owned(), keeps_empty: false });
    }

    fn fresh(&self) -> Analysis {
        let mut fresh = Analysis::default();
        fresh.renew(&self.state);
        fresh
    }

    fn any_field(&self, random: &mut Random) -> Path {
        let scope = self.state.scope(self.state.document());
        let mut fields = Vec::new();
        scope.project().walk(&mut |place| {
            fields.extend(place.children::<Any>().iter().filter(|it| it.kind.is_scalar()).map(|it| it.path.clone()));
        });
        random.pick(&fields).unwrap().clone()
    }
}

fn own_findings(analysis: &Analysis, workload: &Path) -> Vec<Finding> {
    let mut own: Vec<_> = analysis.findings.iter().filter(|it| one_workload::is_own(it, workload)).cloned().collect();
    own.sort_by_key(|finding| (finding.path.to_string(), finding.message.clone()));
    own
}

#[test]
fn kept_results_equal_fresh_ones() {
    let mut documents: Vec<_> = gallery::starters(None).into_iter().map(|starter| starter.document).collect();
    documents.retain(|document| Page::first(document).is_of_workload());
    documents.extend(FIXTURES.map(|text| crate::version::read(text).unwrap()));
    let (mut checked, mut printed) = (0, 0);
    let seeds = std::env::var("STOWPLAN_SEEDS").map_or(documents.len(), |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut designer = Designer::with_large(documents[seed % documents.len()].clone());
        let mut random = Random(seed as u64 * 7919 + 1);
        designer.act(Action::SetTarget(random.pick(Target::ALL).unwrap().name().to_owned()));
        for _ in 0..8 {
            let field = designer.any_field(&mut random);
            designer.go_to(&field);
            for _ in 0..2 {
                let text = random.pick(&TYPED).unwrap();
                designer.type_in(&field, text);
                let (kept, fresh) = (&designer.analysis, designer.fresh());
                let (Some(lag), file) = (&kept.lag, &designer.state.file) else { continue };
                let context = format!("seed {seed}, {text:?} in {field}");
                if let Some(workload) = &lag.checked {
                    assert_eq!(own_findings(kept, workload), own_findings(&fresh, workload), "{context}");
                    checked += 1;
                }
                if !kept.is_shown_file_outdated() {
                    assert_eq!(kept.file(file).map(|it| &it.text), fresh.file(file).map(|it| &it.text), "{context}");
                    printed += 1;
                }
            }
            let other = any_action(&designer.state, &mut random).filter(|_| random.below(2) == 0);
            designer.act(other.unwrap_or(Action::Undo));
            if designer.state.typing.is_some() {
                designer.act(Action::Pause);
            }
            let (kept, fresh) = (&designer.analysis, designer.fresh());
            assert!(kept.is_complete());
            assert_eq!(kept.findings, fresh.findings, "seed {seed}");
            assert_eq!(kept.cost, fresh.cost, "seed {seed}");
            assert!(kept.files == fresh.files, "seed {seed}");
            assert_eq!(designer.tab.load().project.saved, designer.state.now().to_saved(), "seed {seed}");
        }
    }
    assert!(checked > 60 && printed > 40, "{checked} keystrokes were checked and {printed} printed");
}

#[test]
fn a_fault_between_workloads_comes_at_the_pause() {
    let mut designer = Designer::with_large(template("web-app"));
    let has_duplicate = |it: &Designer| it.analysis.findings.iter().any(|it| it.rule == "duplicate-workload-name");
    let (first, second) = (path("apps.web.name"), path("apps.web2.name"));
    designer.type_in(&first, "same");
    designer.act(Action::Pause);
    assert!(!has_duplicate(&designer));

    designer.type_in(&second, "same");
    assert!(!designer.analysis.is_complete());
    assert!(!has_duplicate(&designer));

    designer.act(Action::Pause);
    assert!(has_duplicate(&designer));
}

#[test]
fn the_cost_follows_the_chosen_stage() {
    let mut designer = Designer::with_large(template("api-key-vault"));
    let in_dev = designer.analysis.cost.monthly;
    designer.act(Action::SetStage("prod".to_owned()));
    assert!(designer.analysis.cost.monthly.idle > in_dev.idle);
}

#[test]
fn a_closing_page_saves_without_waiting_and_meets_no_conflict_if_it_lives_on() {
    let mut designer = Designer::with_large(template("web-app"));
    designer.type_in(&path("apps.web.name"), "typed");
    assert!(!designer.tab.load().project.saved.yaml.contains("typed"));

    designer.state.save_typing_at_once();
    assert!(designer.tab.load().project.saved.yaml.contains("typed"));

    let id = designer.state.project.id.clone();
    designer.act(Action::Pause);
    assert_eq!((&designer.state.project.id, &designer.state.warning), (&id, &None));
}
