//! Seeded sequences of edits, fixes, undo and target switches.

use stowplan_core::Target;
use stowplan_core::editing::{gallery, *};
use stowplan_core::schema::Any;

use super::test_support::open;
use super::*;
use crate::action::Action;

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0 * 48_271 % 2_147_483_647;
        self.0 as usize % limit
    }

    pub fn pick<'t, T>(&mut self, items: &'t [T]) -> Option<&'t T> {
        items.get(self.below(items.len().max(1)))
    }
}

pub const TYPED: [&str; 14] = [
    "",
    "0",
    "1",
    "2",
    "80",
    "-1",
    "80a",
    "true",
    "count",
    "a-b",
    "A b",
    "é🚀",
    "${{ inputs.tag }}",
    "9223372036854775807",
];

/// Something that the forms offer for the definition as it is.
pub fn any_action(state: &State, random: &mut Random) -> Option<Action> {
    let scope = state.scope(state.document());
    let mut places = Vec::new();
    scope.project().walk(&mut |place| places.extend(place.children::<Any>()));
    let place = random.pick(&places)?;
    let (at, text) = (place.path.clone(), (*random.pick(&TYPED)?).to_owned());
    let findings = state.definition().check(&state.options());
    let is_item = at.last()?.key() != Some(place.field.key);
    let edit = match random.below(12) {
        0 => return random.pick(&[Action::Undo, Action::Undo, Action::Redo]).cloned(),
        1 => return Some(Action::SetTarget(random.pick(Target::ALL)?.name().to_owned())),
        2 => Change::AddWorkload(random.pick(starters::BLUEPRINTS)?),
        3 => Change::FixAll,
        4 | 5 => {
            let finding = random.pick(&findings)?;
            Change::Apply(random.pick(&finding.fixes)?.edits.clone())
        }
        6 if is_item && at.last()?.key().is_some() && !text.is_empty() => Change::Rename(at, text),
        7 if is_item => Change::Duplicate(at),
        8 if place.is_set() => Change::Remove(at),
        9 if place.kind.is_scalar() => {
            Change::Answer(Question { topic: Topic::Input, path: at }, format!("in{}", random.0))
        }
        _ if !place.field.options.is_empty() => Change::Choose(at, (*random.pick(place.field.options)?).to_owned()),
        _ if place.kind.is_scalar() => Change::Type { path: at, text, keeps_empty: false },
        _ => Change::Add(at),
    };
    Some(edit.into())
}

/// With `STOWPLAN_EDITED` set, it leaves each result there for each target that takes it, for the real tools to judge.
#[test]
fn random_edits_keep_the_definition_whole() {
    let starters = gallery::starters(None);
    for seed in 1..=24 {
        let start = starters[seed % starters.len()].document.clone();
        let (mut state, mut random) = (open(start.clone()), Random(seed as u64 * 7919));
        for step in 0..80 {
            let Some(action) = any_action(&state, &mut random) else { continue };
            state.reduce(action);
            let saved = state.definition().to_yaml();
            let reopened = Definition::parse("stowplan.yaml", &saved).unwrap();
            assert_eq!(reopened.to_yaml(), saved, "seed {seed}, step {step}");
            assert!(!stowplan_core::render::preview(state.document(), state.target).is_empty());
            // Errors would pile up, and then nothing that is reached could be rendered.
            let options = if seed % 2 == 0 { Options::for_target(Target::Terraform) } else { Options::default() };
            let has_errors = |state: &State| state.definition().check(&options).iter().any(|it| it.is_error());
            while step % 4 == 3 && has_errors(&state) && state.can_undo() {
                state.reduce(Action::Undo);
            }
        }
        if let Ok(folder) = std::env::var("STOWPLAN_EDITED") {
            for target in [Target::Terraform, Target::Bicep] {
                if !state.definition().check(&Options::for_target(target)).iter().any(|it| it.is_error()) {
                    std::fs::write(format!("{folder}/{seed}-{target}.yaml"), state.definition().to_yaml()).unwrap();
                }
            }
        }
        (0..80).for_each(|_| state.reduce(Action::Undo));
        assert_eq!(*state.document(), start, "seed {seed}");
    }
}
