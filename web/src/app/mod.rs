//! The root component: it joins the state to the browser.

mod commands;
mod draft;

use std::rc::Rc;

use draft::Draft;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use stowplan_core::document::{Edit, Path};
use stowplan_core::editing::Change;
use web_sys::{Element, EventTarget};
use yew::prelude::*;

use crate::action::Action;
use crate::analysis::Analysis;
use crate::dom::{self, Dom};
use crate::host::Host;
use crate::importing::Importing;
use crate::kept::KeptDrawings;
use crate::state::{State, cannot_open};
use crate::ui::Ui;
use crate::version::{self, DEFINITION_FILE};
use crate::web_storage::WebStorage;

const TOAST_MILLISECONDS: u32 = 8000;
/// How long the keys must rest before the whole of a large project is checked and saved.
const PAUSE_MILLISECONDS: f64 = 300.0;
const CLICK_MILLISECONDS: u32 = 400;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub root: Element,
    pub host: Host,
}

pub struct App {
    state: State,
    analysis: Analysis,
    kept: KeptDrawings,
    importing: Importing,
    host: Host,
    dom: Dom,
    send: Callback<Action>,
    /// The revision of the state that the host last heard of.
    announced: Option<u64>,
    /// The field to which the output last turned.
    followed: Option<Path>,
    must_scroll: bool,
    /// Where the caret goes in the field that gets the focus next.
    caret: Option<u32>,
    /// What had the focus before a dialog opened.
    opener: Option<Element>,
    had_focus: bool,
    toast_timer: Option<Timeout>,
    pause_timer: Option<Timeout>,
    /// Runs after a press that has ended the typing. Drawing the whole results would move what is being clicked.
    release_timer: Option<Timeout>,
    /// How long the last whole analysis took. No key is heard meanwhile, so a slow one waits for a longer pause.
    analysis_milliseconds: f64,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Action;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let Props { root, host } = context.props();
        let send = context.link().callback(|action| action);
        let listeners = vec![
            sends_on(&gloo::utils::window(), "storage", Action::StorageChanged, &send),
            saves_on_leaving(context.link().clone()),
            sends_on(&gloo::utils::document(), "visibilitychange", Action::Pause, &send),
            sends_on(root, "focusout", Action::Pause, &send),
            sends_on(root, "pointerdown", Action::Press, &send),
        ];
        let given = host.definition().map(|text| version::Version::given(&text)).transpose();
        let mut state = State::new(host.settings(), Rc::new(WebStorage), given.clone().unwrap_or(None));
        if let Err(error) = given {
            let message = cannot_open(&version::cause_of(&error));
            host.failed(&message);
            state.warning = Some(message);
        }
        let mut app = Self {
            state,
            analysis: Analysis::default(),
            kept: KeptDrawings::default(),
            importing: Importing::default(),
            host: host.clone(),
            dom: Dom(root.clone()),
            send,
            announced: None,
            followed: None,
            must_scroll: false,
            caret: None,
            opener: None,
            had_focus: false,
            toast_timer: None,
            pause_timer: None,
            release_timer: None,
            analysis_milliseconds: 0.0,
            _listeners: listeners,
        };
        app.catch_up();
        app
    }

    fn update(&mut self, _: &Context<Self>, action: Action) -> bool {
        if matches!(action, Action::Pause | Action::Press) && self.state.typing.is_none() {
            return false;
        }
        let is_press = matches!(action, Action::Press);
        let follows_press = self.release_timer.is_some() && matches!(action, Action::Focused(_));
        let typing = self.state.typing.clone();
        let (toast, active) = (self.state.toast.clone(), self.dom.active_element());
        self.had_focus = active.is_some();
        let had_dialog = self.state.dialog.is_some();
        match action {
            Action::Command(command) => {
                // What a command sends out must hold all that has been typed.
                self.state.finish_typing();
                self.catch_up();
                self.obey(command);
            }
            Action::Fix(edits) => self.apply_fix(edits),
            action => self.state.reduce(action),
        }
        if !had_dialog && self.state.dialog.is_some() {
            self.opener = active;
        }
        if self.state.toast != toast {
            let send = self.send.clone();
            self.toast_timer = Some(Timeout::new(TOAST_MILLISECONDS, move || send.emit(Action::Tell(None))));
        }
        if self.state.typing != typing {
            self.kept.forget_all();
        }
        self.catch_up();
        self.wait_for_pause();
        if is_press {
            let send = self.send.clone();
            self.release_timer = Some(Timeout::new(CLICK_MILLISECONDS, move || send.emit(Action::Release)));
        } else if !follows_press {
            self.release_timer = None;
        }
        self.release_timer.is_none()
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let scope = self.state.scope(self.state.document());
        crate::panes::designer(&Ui {
            state: &self.state,
            analysis: &self.analysis,
            project: scope.project(),
            kept: &self.kept,
            importing: &self.importing,
            host: &self.host,
            send: &self.send,
        })
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.place_focus();
        if std::mem::take(&mut self.must_scroll) {
            self.dom.reveal_line();
        }
        if self.announced.replace(self.state.revision) != Some(self.state.revision) {
            self.announce();
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.state.finish_typing();
    }
}

/// A busy Yew handles a message only after a timer, which a closing page no longer runs.
fn saves_on_leaving(link: yew::html::Scope<App>) -> EventListener {
    EventListener::new(&gloo::utils::window(), "pagehide", move |_| {
        if let Some(app) = link.get_component() {
            app.state.save_typing_at_once();
        }
        link.send_message(Action::Pause);
    })
}

fn sends_on(target: &EventTarget, event: &'static str, action: Action, send: &Callback<Action>) -> EventListener {
    let send = send.clone();
    EventListener::new(target, event, move |_| send.emit(action.clone()))
}

impl App {
    /// Brings the findings and the files up to the state.
    fn catch_up(&mut self) {
        let (start, was_behind) = (js_sys::Date::now(), !self.analysis.is_complete());
        let has_changed = self.analysis.catch_up(&self.state);
        self.must_scroll |= has_changed;
        if (has_changed || was_behind) && self.analysis.is_complete() {
            self.analysis_milliseconds = js_sys::Date::now() - start;
        }
        let Self { state, analysis, .. } = self;
        let field = state.focused.clone().unwrap_or_else(|| state.page.subject());
        let has_moved = self.followed.replace(field.clone()).as_ref() != Some(&field);
        let is_gone = analysis.file(&state.file).is_none();
        if state.file != DEFINITION_FILE && (has_moved || is_gone) {
            let file = analysis.file_for(&field, &state.file).or(analysis.files.first().filter(|_| is_gone));
            state.file = file.map_or(&state.file, |file| &file.path).clone();
            self.must_scroll = true;
        }
    }

    /// A button that was drawn during typing may offer a fix that the whole check no longer does.
    fn apply_fix(&mut self, edits: Vec<Edit>) {
        self.state.finish_typing();
        self.catch_up();
        if self.analysis.findings.iter().flat_map(|finding| &finding.fixes).any(|fix| fix.edits == edits) {
            self.state.reduce(Change::Apply(edits).into());
        } else {
            self.state.tell("That fix no longer applies, because of what you have just typed.");
        }
    }

    fn wait_for_pause(&mut self) {
        let (send, delay) = (self.send.clone(), PAUSE_MILLISECONDS + 2.0 * self.analysis_milliseconds);
        let is_typing = self.state.typing.is_some();
        self.pause_timer = is_typing.then(|| Timeout::new(delay as u32, move || send.emit(Action::Pause)));
    }

    fn place_focus(&mut self) {
        if self.state.dialog.is_some() {
            return;
        }
        let opener = self.opener.take();
        if let Some(path) = self.state.wanted_focus.take() {
            self.dom.focus_field(&path, self.caret.take());
        } else if let Some(line) = self.state.wanted_line.take() {
            self.dom.focus_line(line);
        } else if let Some(opener) = opener {
            dom::focus(&opener);
        }
        // What had the focus may be gone, and the shortcuts work only while something here has it.
        if std::mem::take(&mut self.had_focus) && self.dom.active_element().is_none() {
            dom::find(&self.dom.0, ".designer").inspect(dom::focus);
        }
    }

    fn announce(&self) {
        if let Some(fault) = &self.state.settings.fault {
            return self.host.failed(fault);
        }
        let target = self.state.target.name();
        if self.state.typing.is_some() {
            self.host.typed(Draft::of(&self.state).into(), target);
        } else {
            self.host.changed(&self.state.project.saved.yaml, draft::for_host(self.analysis.findings.clone()), target);
        }
    }
}
