use stowplan_core::Target;
use stowplan_core::schema::Any;

use super::*;
use crate::action::Action;
use crate::gallery;
use crate::history::Version;
use crate::host::Settings;
use crate::state::State;

fn open(document: Node) -> State {
    let settings = Settings { targets: Target::ALL.to_vec(), ..Settings::default() };
    State::new(settings, Version { project: String::new(), baseline: document.clone(), document })
}

fn web_app() -> State {
    open(gallery::starters(None).remove(0).document)
}

fn path(text: &str) -> Path {
    text.split('.').fold(Path::root(), |path, step| step.parse().map_or_else(|_| path.key(step), |at| path.index(at)))
}

fn value<'s>(state: &'s State, at: &str) -> Option<&'s str> {
    state.document().at(&path(at))?.scalar()
}

fn change(state: &mut State, change: Change) {
    state.reduce(change.into());
}

fn type_slowly(state: &mut State, at: &str, text: &str) {
    state.reduce(Action::Focused(path(at)));
    for end in 0..=text.len() {
        change(state, Change::Type { path: path(at), text: text[..end].to_owned(), keeps_empty: false });
    }
}

fn answer(state: &mut State, topic: Topic, at: &str, text: &str) {
    change(state, Change::Answer(Question { topic, path: path(at) }, text.to_owned()));
}

fn complaints(state: &State) -> Vec<String> {
    let findings = state.definition().check(&state.options());
    findings.into_iter().filter(|it| it.severity > stowplan_core::Severity::Note).map(|it| it.message).collect()
}

const ENV: &str = "apps.web.template.containers.0.env";

#[test]
fn typing_in_one_field_is_one_step_of_undo() {
    let mut state = web_app();
    type_slowly(&mut state, "apps.web.configuration.ingress.targetPort", "80a");
    assert_eq!(value(&state, "apps.web.configuration.ingress.targetPort"), Some("80a"));
    state.reduce(Action::Undo);
    assert_eq!(state.document(), web_app().document());
}

#[test]
fn a_rename_carries_its_references() {
    let mut state = web_app();
    answer(&mut state, Topic::Referent, &format!("{ENV}.0.secretRef"), "level");
    type_slowly(&mut state, "apps.web.configuration.secrets.0.name", "log-level");
    change(&mut state, Change::Rename(path("inputs.webLevel"), "verbosity".to_owned()));
    assert_eq!(value(&state, &format!("{ENV}.0.secretRef")), Some("log-level"));
    assert_eq!(value(&state, "apps.web.configuration.secrets.0.value"), Some("${{ inputs.verbosity }}"));
    assert_eq!(complaints(&state), [""; 0]);
}

#[test]
fn a_new_workload_lacks_at_most_the_name_of_its_queue() {
    for blueprint in starters::BLUEPRINTS {
        let mut state = web_app();
        change(&mut state, Change::AddWorkload(blueprint));
        let left = complaints(&state);
        assert!(left.len() <= 1 && left.iter().all(|it| it.contains("queueName")), "{}: {left:?}", blueprint.title);
    }
}

#[test]
fn every_traffic_preset_is_valid_after_any_other() {
    let mut state = web_app();
    use traffic::Preset::*;
    for preset in [Canary, BlueGreen, Latest, BlueGreen, Canary, Latest] {
        change(&mut state, Change::SetTraffic(path("apps.web"), preset));
        assert_eq!(complaints(&state), [""; 0]);
    }
}

#[test]
fn an_env_file_keeps_values_and_drops_passwords() {
    let mut state = web_app();
    let text = "\u{feff}# c\r\nexport LOG_LEVEL=debug # why\r\nA='x # y'\r\nB=\"two\r\nlines\\n\"\r\nC=${{ d }}\r\nDB_PASSWORD=hunter2-9Xq\r\n";
    answer(&mut state, Topic::EnvFile, ENV, text);
    let values: Vec<_> = (0..5).map(|at| value(&state, &format!("{ENV}.{at}.value"))).collect();
    assert_eq!(values, [Some("debug"), Some("x # y"), Some("two\nlines\n"), Some("${{ '${{' }} d }}"), None]);
    assert!(!format!("{:?}", state.document()).contains("hunter2"));
    assert_eq!(env_file::parse("A=1\nhunter2").unwrap_err(), "Line 2 is not of the form NAME=value.");
}

#[test]
fn merging_renames_what_collides() {
    let mut state =
        open(gallery::starters(None).into_iter().find(|it| it.title.contains("Key Vault")).unwrap().document);
    let same = state.document().clone();
    change(&mut state, Change::Merge(same));
    let image = |app: &str| value(&state, &format!("apps.{app}.template.containers.0.image")).unwrap();
    let second = &state.document().get("apps").unwrap().entries()[1].0;
    assert_ne!(image("api"), image(second));
    assert_eq!(complaints(&state), [""; 0]);
}

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0 * 48_271 % 2_147_483_647;
        self.0 as usize % limit
    }

    fn pick<'t, T>(&mut self, items: &'t [T]) -> Option<&'t T> {
        items.get(self.below(items.len().max(1)))
    }
}

const TYPED: [&str; 14] = [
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
fn any_action(state: &State, random: &mut Random) -> Option<Action> {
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

/// With `STOWPLAN_EDITED` set, it leaves the valid results in that folder, for the real tools to judge.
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
            let has_errors =
                |state: &State| state.definition().check(&Options::default()).iter().any(|it| it.is_error());
            while step % 4 == 3 && has_errors(&state) && state.history.can_undo() {
                state.reduce(Action::Undo);
            }
        }
        if let Ok(folder) = std::env::var("STOWPLAN_EDITED") {
            std::fs::write(format!("{folder}/seed-{seed}.yaml"), state.definition().to_yaml()).unwrap();
        }
        (0..80).for_each(|_| state.reduce(Action::Undo));
        assert_eq!(*state.document(), start, "seed {seed}");
    }
}
