//! Typed text, undo and saving, across reloads, projects and tabs.

use super::test_support::*;
use super::*;
use crate::action::Destination;

const IMAGE: &str = "apps.web.template.containers.0.image";

fn tabs() -> (Rc<Profile>, [Rc<Tab>; 2]) {
    let profile = Rc::default();
    let tabs = [Tab::new(&profile), Tab::new(&profile)];
    (profile, tabs)
}

fn project_count(state: &State) -> usize {
    state.store.as_ref().unwrap().project_ids().len()
}

#[test]
fn undo_takes_back_the_last_line_of_broken_text_and_redo_returns_it() {
    let mut state = web_app();
    let start = state.now().text();
    append(&mut state, "tags: { team: shop,\n  owner: annaa");
    let typed = state.now().text();
    state.reduce(Action::Undo);
    assert_eq!(state.now().text(), format!("{start}tags: {{ team: shop,\n"));
    state.reduce(Action::Redo);
    state.reduce(Action::DiscardText);
    assert!(state.can_use_forms());
    state.reduce(Action::Undo);
    assert_eq!(state.now().text(), typed);
}

#[test]
fn whatever_is_typed_is_there_after_a_reload() {
    let (_, [tab, _]) = tabs();
    for text in ["stowplan: 1\ntags: { a: b", "stowplan: 12", "a plain line", "", "stowplan:    1 # as typed"] {
        tab.load().reduce(Action::TypeText(text.to_owned()));
        let state = tab.load();
        assert_eq!((state.now().text().as_str(), state.warning.as_ref(), project_count(&state)), (text, None, 1));
    }
}

#[test]
fn a_form_cannot_overwrite_broken_text() {
    let mut state = web_app();
    append(&mut state, "tags: { a: b");
    let typed = state.now().text();
    type_slowly(&mut state, "location", "eastus");
    assert_eq!(state.now().text(), typed);
}

#[test]
fn undo_stops_at_the_start_of_a_project() {
    let (_, [tab, _]) = tabs();
    let mut state = tab.load();
    let first = state.project.id.clone();
    type_slowly(&mut state, IMAGE, "mine:1");
    start(&mut state, "scheduled-job");
    type_slowly(&mut state, "location", "eastus");
    (0..3).for_each(|_| state.reduce(Action::Undo));
    assert_eq!(*state.document(), template("scheduled-job"));
    state.reduce(Action::Open(Destination::Saved(first)));
    assert_eq!(value(&state, IMAGE), Some("mine:1"));
}

#[test]
fn where_nothing_is_saved_a_template_can_be_undone_but_not_the_hosts_definition() {
    let mut state = web_app();
    start(&mut state, "scheduled-job");
    state.reduce(Action::Undo);
    assert_eq!(*state.document(), template("web-app"));
    state.reduce(Action::Open(Destination::Given(Version::new(template("event-job")))));
    assert!(!state.can_undo());
}

#[test]
fn undo_does_not_take_back_another_tabs_edits_and_says_why() {
    let (_, tabs) = tabs();
    let [mut first, mut second] = tabs.each_ref().map(Tab::load);
    type_slowly(&mut second, IMAGE, "second:1");
    first.reduce(Action::StorageChanged);
    type_slowly(&mut first, "location", "eastus");
    second.reduce(Action::StorageChanged);
    second.reduce(Action::Undo);
    assert!(toast(&second).contains("another tab"));
    let stored = tabs[0].load();
    assert_eq!([value(&stored, IMAGE), value(&stored, "location")], [Some("second:1"), Some("eastus")]);
}

#[test]
fn a_project_that_another_tab_deletes_stays_deleted_until_it_is_changed() {
    let (_, tabs) = tabs();
    let [mut first, mut second] = tabs.each_ref().map(Tab::load);
    first.reduce(Action::DeleteSaved(first.project.id.clone()));
    second.reduce(Action::StorageChanged);
    second.reduce(Action::SetTarget("bicep".to_owned()));
    assert!(second.warning.as_ref().unwrap().contains("has deleted"));
    assert_eq!(project_count(&tabs[0].load()), 0);
    type_slowly(&mut second, IMAGE, "mine:1");
    assert_eq!((project_count(&second), second.warning), (1, None));
}

#[test]
fn leaving_work_that_could_not_be_saved_needs_an_answer() {
    let (profile, [tab, _]) = tabs();
    let mut state = tab.load();
    profile.is_full.set(true);
    type_slowly(&mut state, IMAGE, "mine:1");
    start(&mut state, "scheduled-job");
    assert!(matches!(state.dialog, Some(Dialog::Unsaved(_))));
    assert_eq!(value(&state, IMAGE), Some("mine:1"));
    profile.is_full.set(false);
    start(&mut state, "scheduled-job");
    assert!(profile.lasting.borrow().values().any(|text| text.contains("mine:1")));
}

#[test]
fn a_link_replaces_only_a_welcome_that_nobody_touched() {
    for (is_touched, projects) in [(false, 1), (true, 2)] {
        let mut state = tabs().1[0].load();
        if is_touched {
            type_slowly(&mut state, IMAGE, "mine:1");
        }
        state.reduce(Action::Open(Destination::Given(Version::new(template("event-job")))));
        assert_eq!(project_count(&state), projects);
    }
}

#[test]
fn a_read_only_designer_deletes_nothing() {
    let mut state = tabs().1[0].load();
    state.settings.is_read_only = true;
    state.reduce(Action::DeleteSaved(state.project.id.clone()));
    assert_eq!(project_count(&state), 1);
}

#[test]
fn a_value_that_moves_to_a_secret_leaves_storage() {
    let (profile, [tab, _]) = tabs();
    let mut state = tab.load();
    answer(
        &mut state,
        stowplan_core::editing::Topic::Referent,
        "apps.web.template.containers.0.env.0.secretRef",
        "level",
    );
    assert_eq!(toast(&state), "Removed Value of `LOG_LEVEL`.");
    assert!(profile.lasting.borrow().values().all(|text| !text.contains("info")));
}

#[test]
fn an_import_that_could_not_be_saved_is_work_too() {
    let (profile, [tab, _]) = tabs();
    let mut state = tab.load();
    profile.is_full.set(true);
    state.reduce(Action::Open(Destination::Chosen(crate::version::read("stowplan: 1\nname: mine").unwrap())));
    start(&mut state, "scheduled-job");
    assert!(matches!(state.dialog, Some(Dialog::Unsaved(_))));
}
