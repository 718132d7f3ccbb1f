//! What each edit in a form does, and what it leaves alone.

use stowplan_core::azure::sizes::Size;
use stowplan_core::editing::*;

use super::test_support::*;
use super::*;

fn paste(state: &mut State, text: &str) {
    change(state, Change::PasteEnv(path(ENV), text.to_owned(), Vec::new()));
}

fn blueprint(title: &str) -> Change {
    Change::AddWorkload(starters::BLUEPRINTS.iter().find(|it| it.title == title).unwrap())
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
    let text = "\u{feff}# c\r\nexport LOG_LEVEL=debug # why\r\nA='x # y'\r\nB=\"two\r\nlines\\n\"\r\nC=${{ d \
                }}\r\nDB_PASSWORD=hunter2-9Xq\r\n";
    paste(&mut state, text);
    let values: Vec<_> = (0..5).map(|at| value(&state, &format!("{ENV}.{at}.value"))).collect();
    assert_eq!(values, [Some("debug"), Some("x # y"), Some("two\nlines\n"), Some("${{ '${{' }} d }}"), None]);
    assert!(!format!("{:?}", state.document()).contains("hunter2"));
    assert_eq!(env_file::parse("A=1\nhunter2").unwrap_err(), "Line 2 is not of the form NAME=value.");
}

#[test]
fn a_value_that_the_user_marks_becomes_a_secret() {
    let mut state = web_app();
    change(
        &mut state,
        Change::PasteEnv(path(ENV), "LICENCE=hunter2\nMODE=fast".to_owned(), vec!["LICENCE".to_owned()]),
    );
    assert!(!state.now().text().contains("hunter2"));
    let plain = plain_values::find(state.document());
    assert_eq!(plain.iter().map(|it| &it.label).collect::<Vec<_>>(), ["web › LOG_LEVEL", "web › MODE"]);
    let marked = open(plain_values::mark_secret(state.document(), &[plain[1].path.clone()]));
    assert!(!marked.now().text().contains("fast"));
    assert_eq!(complaints(&marked), [""; 0]);
}

#[test]
fn merging_renames_what_collides() {
    let mut state = open(template("api-key-vault"));
    let same = state.document().clone();
    change(&mut state, Change::Merge(same));
    let image = |app: &str| value(&state, &format!("apps.{app}.template.containers.0.image")).unwrap();
    let second = &state.document().get("apps").unwrap().entries()[1].0;
    assert_ne!(image("api"), image(second));
    assert!(toast(&state).contains("`api` became `api2`"));
    assert_eq!(complaints(&state), [""; 0]);
}

#[test]
fn an_env_file_knows_keys_by_their_look_and_can_be_pasted_twice() {
    let mut state = web_app();
    let text = "OPENAI_KEY=8f3a0c11d2e94b7fa6c5e0d41b\nAWS_SECRET_ACCESS_KEY=/Fake7fakefakefakefake\nBLOB=https://a.example/b?sv=1&sig=fake\nPARTITION_KEY=tenant";
    paste(&mut state, text);
    let once = state.document().clone();
    let yaml = state.definition().to_yaml();
    assert!(!yaml.contains("8f3a") && !yaml.contains("fake") && yaml.contains("tenant"), "{yaml}");
    paste(&mut state, text);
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
fn whatever_an_edit_removes_is_named_and_can_be_undone() {
    let mut state = web_app();
    change(&mut state, blueprint("Scheduled job"));
    for (edit, named) in [
        (Change::Choose(path("jobs.nightly.configuration.triggerType"), "Manual".to_owned()), "Removed Schedule."),
        (Change::Remove(path("apps.web")), "Removed `web` from Apps."),
        (Change::Remove(path(&format!("{ENV}.0"))), "Removed `LOG_LEVEL` from Environment variables."),
        (Change::Remove(path("apps.web.configuration.ingress")), "Removed Ingress."),
    ] {
        let before = state.document().clone();
        change(&mut state, edit);
        assert_eq!((toast(&state), state.toast.as_ref().unwrap().offers_undo), (named, true));
        state.reduce(Action::Undo);
        assert_eq!((state.document(), toast(&state)), (&before, ""));
    }
}

#[test]
fn a_secret_of_ones_own_stays_when_its_trigger_goes() {
    let mut state = web_app();
    change(&mut state, blueprint("Event job"));
    let configuration = "jobs.handler.configuration";
    answer(
        &mut state,
        Topic::Referent,
        &format!("{configuration}.eventTriggerConfig.scale.rules.0.auth.0.secretRef"),
        "mine",
    );
    change(&mut state, Change::Choose(path(&format!("{configuration}.triggerType")), "Schedule".to_owned()));
    assert!(state.now().text().contains("name: mine"));
}

#[test]
fn switching_back_restores_a_rule_after_other_edits() {
    let mut state = web_app();
    change(&mut state, blueprint("Queue worker"));
    change(&mut state, Change::Add(path("apps.worker.template.scale.rules")));
    let rule = "apps.worker.template.scale.rules.0";
    type_slowly(&mut state, &format!("{rule}.custom.metadata.queueName"), "orders");
    let finished = state.document().at(&path(rule)).cloned();
    change(&mut state, Change::SetScaler(path(rule), "cpu".to_owned()));
    type_slowly(&mut state, "location", "eastus");
    change(&mut state, Change::SetScaler(path(rule), "azure-servicebus".to_owned()));
    assert_eq!((state.document().at(&path(rule)).cloned(), value(&state, "location")), (finished, Some("eastus")));
    assert_eq!(complaints(&state), [""; 0]);
}

#[test]
fn names_follow_a_rename_or_are_reported() {
    let text = "stowplan: 1
name: shop
environment: { daprComponents: { state: { componentType: state.in-memory, scopes: [api] } } }
apps:
  web:
    template: { containers: [{ name: main, image: 'a.example/b:1', env: [{ name: API_URL, value: 'http://api/v1' }] }], scale: { minReplicas: 1 } }
  api:
    configuration: { ingress: { targetPort: 80 }, dapr: { enabled: true } }
    template:
      containers: [{ name: main, image: 'a.example/b:1' }]
      scale:
        minReplicas: 1
        rules: [{ name: cpu, custom: { type: cpu, metadata: { type: Utilization, value: '70', containerName: main } } }]";
    let mut state = open(crate::version::read(text).unwrap());
    let before = complaints(&state);
    change(&mut state, Change::Rename(path("apps.api"), "orders".to_owned()));
    type_slowly(&mut state, "apps.orders.template.containers.0.name", "server");
    type_slowly(&mut state, "apps.orders.name", "ca-orders");
    assert_eq!(value(&state, "environment.daprComponents.state.scopes.0"), Some("ca-orders"));
    assert_eq!(value(&state, &format!("{ENV}.0.value")), Some("http://ca-orders/v1"));
    assert_eq!(value(&state, "apps.orders.template.scale.rules.0.custom.metadata.containerName"), Some("server"));
    assert_eq!(complaints(&state), before);
    change(&mut state, Change::Remove(path("apps.orders")));
    assert_eq!(complaints(&state).iter().filter(|it| it.contains("`ca-orders`")).count(), 2);
}

#[test]
fn a_canary_follows_its_app_into_a_rename_and_a_copy() {
    let mut state = web_app();
    change(&mut state, Change::SetTraffic(path("apps.web"), traffic::Preset::Canary));
    change(&mut state, Change::Rename(path("apps.web"), "site".to_owned()));
    change(&mut state, Change::Duplicate(path("apps.site")));
    assert_eq!(complaints(&state), [""; 0]);
    let findings = state.definition().check(&state.options());
    assert_eq!(findings.iter().filter(|it| it.rule == "traffic-unknown-revision").count(), 2);
}

#[test]
fn a_new_file_share_is_of_its_volumes_kind() {
    let mut state = web_app();
    change(&mut state, Change::Add(path("apps.web.template.volumes")));
    change(&mut state, Change::Choose(path("apps.web.template.volumes.0.storageType"), "NfsAzureFile".to_owned()));
    answer(&mut state, Topic::Referent, "apps.web.template.volumes.0.storageName", "data");
    assert!(state.document().at(&path("environment.storages.data.nfsAzureFile")).is_some());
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
fn a_size_changes_in_the_stage_that_is_shown_and_no_other() {
    let mut state = web_app();
    let resources = "apps.web.template.containers.0.resources";
    (0..2).for_each(|_| change(&mut state, Change::Add(path("stages"))));
    answer(&mut state, Topic::Input, &format!("{resources}.cpu"), "cpu");
    let sizes = |state: &State| {
        ["dev", "prod"].map(|stage| {
            let scope = Scope::new(state.document(), Some(stage));
            let size = |key| scope.project().descend(&path(resources).key(key)).unwrap().resolve().known().unwrap();
            format!("{} {}", size("cpu"), size("memory"))
        })
    };
    state.reduce(Action::SetStage("prod".to_owned()));
    change(&mut state, Change::Resize(path(resources), Size::consumption_step(8)));
    assert_eq!(sizes(&state), ["0.5 1Gi", "2 4Gi"]);
    state.reduce(Action::SetStage(String::new()));
    change(&mut state, Change::Resize(path(resources), Size::consumption_step(1)));
    assert_eq!(sizes(&state), ["0.25 0.5Gi", "2 4Gi"]);
    assert!(toast(&state).starts_with("Changed in dev alone."));
    assert_eq!(complaints(&state), [""; 0]);
    change(&mut state, Change::Duplicate(path("inputs.cpu")));
    assert_eq!(value(&state, "stages.prod.inputs.cpu2"), Some("2"));
}

#[test]
fn one_fix_lets_memory_follow_a_cpu_that_varies() {
    let mut state = web_app();
    (0..2).for_each(|_| change(&mut state, Change::Add(path("stages"))));
    answer(&mut state, Topic::Input, "apps.web.template.containers.0.resources.cpu", "cpu");
    type_slowly(&mut state, "stages.prod.inputs.cpu", "1");
    let findings = state.definition().check(&state.options());
    change(&mut state, Change::Apply(findings.iter().find(|it| it.is_error()).unwrap().fixes[0].edits.clone()));
    assert_eq!(complaints(&state), [""; 0]);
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
fn a_rename_notes_the_key_only_of_what_may_be_deployed() {
    let mut state = web_app();
    let rename = |state: &mut State, from: &str, to: &str| {
        change(state, Change::Rename(path(&format!("apps.{from}")), to.to_owned()));
        value(state, &format!("apps.{to}.movedFrom")).map(String::from)
    };
    assert_eq!(rename(&mut state, "web", "site").as_deref(), Some("web"));
    assert_eq!(rename(&mut state, "site", "shop").as_deref(), Some("web"));
    state.project.published = state.document().clone();
    assert_eq!(rename(&mut state, "shop", "front").as_deref(), Some("web, shop"));
    change(&mut state, Change::AddWorkload(&starters::BLUEPRINTS[0]));
    change(&mut state, Change::Duplicate(path("apps.front")));
    assert_eq!(complaints(&state), [""; 0]);
    assert_eq!(rename(&mut state, "web2", "new"), None);
    assert_eq!(rename(&mut state, "front", "web").as_deref(), Some("shop"));
}

#[test]
fn making_an_input_secret_names_the_values_that_go() {
    let mut state = open(template("api-key-vault"));
    change(&mut state, Change::Choose(path("inputs.minReplicas.secret"), "true".to_owned()));
    assert_eq!(toast(&state), "Removed Default and the value of `minReplicas` in prod.");
}

#[test]
fn a_retyped_value_keeps_its_line_its_style_and_its_comment() {
    let text = "stowplan:  1\nname:   shop # Ours.\nlocation: westeurope\n";
    let mut state = open(template("web-app"));
    state.reduce(Action::TypeText(text.to_owned()));
    for typed in ["", "m:", "mall"] {
        state.reduce(Change::Type { path: path("name"), text: typed.to_owned(), keeps_empty: false }.into());
    }
    assert_eq!(state.now().text(), text.replace("shop", "mall"));
}
