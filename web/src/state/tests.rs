use stowplan_core::Target;
use stowplan_core::azure::sizes::Size;
use stowplan_core::editing::gallery;
use stowplan_core::editing::*;

use super::*;
use crate::action::Action;
use crate::history::Version;
use crate::host::Settings;

pub(super) fn open(document: Node) -> State {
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
    let question = Question { topic: Topic::EnvFile, path: path(ENV) };
    assert_eq!(question.objection(state.document(), "A=1\nhunter2").unwrap(), "Line 2 is not of the form NAME=value.");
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

#[test]
fn an_env_file_knows_keys_by_their_look_and_can_be_pasted_twice() {
    let mut state = web_app();
    let text = "OPENAI_KEY=8f3a0c11d2e94b7fa6c5e0d41b\nAWS_SECRET_ACCESS_KEY=/Fake7fakefakefakefake\nBLOB=https://a.example/b?sv=1&sig=fake\nPARTITION_KEY=tenant";
    answer(&mut state, Topic::EnvFile, ENV, text);
    let once = state.document().clone();
    let yaml = state.definition().to_yaml();
    assert!(!yaml.contains("8f3a") && !yaml.contains("fake") && yaml.contains("tenant"), "{yaml}");
    answer(&mut state, Topic::EnvFile, ENV, text);
    assert_eq!(*state.document(), once);
}

#[test]
fn a_secret_goes_with_the_rule_or_trigger_that_brought_it() {
    let mut state = web_app();
    let before = state.definition().to_yaml().matches("secret").count();
    for kind in ["azure-servicebus", "rabbitmq", "http"] {
        change(&mut state, Change::SetScaler(path("apps.web.template.scale.rules.0"), kind.to_owned()));
    }
    change(&mut state, Change::AddWorkload(starters::BLUEPRINTS.iter().find(|it| it.title == "Event job").unwrap()));
    change(&mut state, Change::Choose(path("jobs.handler.configuration.triggerType"), "Manual".to_owned()));
    assert_eq!(state.definition().to_yaml().matches("secret").count(), before);
}

#[test]
fn changing_the_trigger_says_which_settings_went() {
    let mut state = web_app();
    let scheduled = starters::BLUEPRINTS.iter().find(|it| it.title == "Scheduled job").unwrap();
    change(&mut state, Change::AddWorkload(scheduled));
    let (before, trigger) = (state.document().clone(), state.page.owner.key("configuration").key("triggerType"));
    change(&mut state, Change::Choose(trigger, "Manual".to_owned()));
    assert_eq!(state.toast.as_deref(), Some("The Schedule trigger's settings are gone. Undo brings them back."));
    state.reduce(Action::Undo);
    assert_eq!(*state.document(), before);
}

#[test]
fn a_password_beside_a_secret_input_is_not_saved_and_a_connection_string_is() {
    let mut state = web_app();
    answer(&mut state, Topic::Secret, "apps.web.configuration.secrets", "db");
    let at = "apps.web.configuration.secrets.0.value";
    type_slowly(&mut state, at, "${{ inputs.webDb }}Hunter2");
    assert!(!state.definition().to_yaml().contains("Hunter2"));
    type_slowly(&mut state, at, "user=shop password=${{ inputs.webDb }}");
    change(&mut state, Change::Rename(path("inputs.webDb"), "dbPassword".to_owned()));
    for loss in ["inputs.dbPassword.secret", "inputs.dbPassword"] {
        change(&mut state, Change::Remove(path(loss)));
        assert!(state.definition().to_yaml().contains("user=shop password=${{ inputs.dbPassword }}"));
    }
}

#[test]
fn with_all_stages_chosen_a_size_reaches_each() {
    let mut state = web_app();
    let resources = "apps.web.template.containers.0.resources";
    (0..2).for_each(|_| change(&mut state, Change::Add(path("stages"))));
    answer(&mut state, Topic::Input, &format!("{resources}.cpu"), "cpu");
    let cores = |state: &State| {
        ["dev", "prod"].map(|stage| value(state, &format!("stages.{stage}.inputs.cpu")).unwrap().to_owned())
    };
    change(&mut state, Change::Resize(path(resources), Size::consumption_step(8)));
    assert_eq!(cores(&state), ["2", "2"]);
    state.reduce(Action::SetStage("prod".to_owned()));
    change(&mut state, Change::Resize(path(resources), Size::consumption_step(4)));
    assert_eq!(cores(&state), ["2", "1"]);
    change(&mut state, Change::Duplicate(path("inputs.cpu")));
    assert_eq!(value(&state, "stages.prod.inputs.cpu2"), Some("1"));
}

#[test]
fn a_split_survives_its_own_preset() {
    let mut state = web_app();
    let canary = || Change::SetTraffic(path("apps.web"), traffic::Preset::Canary);
    change(&mut state, canary());
    change(&mut state, Change::Slide(path("apps.web.configuration.ingress.traffic"), vec![70, 30]));
    change(&mut state, canary());
    assert_eq!(value(&state, "apps.web.configuration.ingress.traffic.0.weight"), Some("70"));
}

#[test]
fn broken_text_stays_with_its_project_and_replaces_no_edit_silently() {
    let mut state = web_app();
    let text = state.definition().to_yaml();
    state.reduce(Action::TypeText(format!("{text}x: [")));
    state.open(Version { project: "other".to_owned(), ..state.history.now.clone() });
    assert!(state.draft().is_none());
    state.reduce(Action::Undo);
    assert!(state.has_broken_draft());
    type_slowly(&mut state, "location", "eastus");
    state.reduce(Action::TypeText(text));
    assert!(state.warning.as_ref().is_some_and(|warning| warning.contains("Undo")));
    state.reduce(Action::Undo);
    assert_eq!(value(&state, "location"), Some("eastus"));
}

#[test]
fn a_rename_notes_the_key_only_of_what_may_be_deployed() {
    let mut state = web_app();
    let rename = |state: &mut State, from: &str, to: &str| {
        change(state, Change::Rename(path(&format!("apps.{from}")), to.to_owned()));
        value(state, &format!("apps.{to}.movedFrom")).map(String::from)
    };
    assert_eq!(rename(&mut state, "web", "site").as_deref(), Some("web"));
    assert_eq!(rename(&mut state, "site", "shop").as_deref(), Some("web"));
    state.published = state.document().clone();
    assert_eq!(rename(&mut state, "shop", "front").as_deref(), Some("web, shop"));
    change(&mut state, Change::AddWorkload(&starters::BLUEPRINTS[0]));
    change(&mut state, Change::Duplicate(path("apps.front")));
    assert_eq!(complaints(&state), [""; 0]);
    assert_eq!(rename(&mut state, "web2", "new"), None);
    assert_eq!(rename(&mut state, "front", "web").as_deref(), Some("shop"));
}
