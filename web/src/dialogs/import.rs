//! Paste, pick or drop files; see the report; then add them to the project or start a new one.

use js_sys::Promise;
use stowplan_core::editing::Change;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use yew::prelude::*;

use crate::action::Action;
use crate::host::{Entry, Host, Imported, message_of};
use crate::panes::findings;
use crate::widgets::{Button, Choice, div, labelled, prose, select, tag, text};
use crate::{dom, storage};

const MAX_LISTED: usize = 200;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
    pub send: Callback<Action>,
}

#[derive(Default)]
pub struct Import {
    pasted: String,
    /// The files that were read, kept for choosing another root.
    files: Option<Promise>,
    root: String,
    roots: Vec<String>,
    result: Option<Result<Imported, String>>,
}

pub enum Message {
    Type(String),
    Read(Promise),
    ChooseRoot(String),
    Done(Result<JsValue, JsValue>),
}

impl Component for Import {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Type(text) => self.pasted = text,
            Message::Read(files) => {
                (self.files, self.root, self.roots) = (Some(files), String::new(), Vec::new());
                self.start(context);
            }
            Message::ChooseRoot(root) => {
                self.root = root;
                self.start(context);
            }
            Message::Done(result) => {
                let result = result.map(Imported::unchecked_from_js).map_err(message_of);
                if let Ok(imported) = &result {
                    self.roots = imported.roots().iter().filter_map(|root| root.text("path")).collect();
                }
                self.result = Some(result);
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (host, link) = (context.props().host.clone(), context.link());
        // The browser lets a drop be read only while its event lasts.
        let read = link.callback(move |source: JsValue| Message::Read(host.read_files(&source)));
        let ondrop = read.reform(|event: DragEvent| {
            event.prevent_default();
            event.data_transfer().into()
        });
        let onchange = read.reform(|event: Event| event.target().into());
        let picker = |label: &'static str, is_folder: bool| {
            let input = html! { <input type="file" class="unseen" multiple=true webkitdirectory={is_folder} onchange={&onchange} /> };
            tag("label", "button", [text(label), input])
        };
        let pasted = self.pasted.clone();
        let paste = Button::new("Read the text".into(), read.reform(move |_| pasted.as_str().into()))
            .disabled(self.pasted.trim().is_empty());
        let oninput = link.callback(|event: InputEvent| Message::Type(dom::value_of(&event)));
        html! {
            <div class="stack" {ondrop} ondragover={|event: DragEvent| event.prevent_default()}>
                { div("drop", [
                    prose("", "Drop files or a folder here: `stowplan.yaml`, Terraform, Bicep, ARM, az YAML or Compose. They stay in this browser."),
                    div("buttons", [picker("Choose files", false), picker("Choose a folder", true)]),
                ]) }
                { labelled("Or paste a file", html! { <textarea spellcheck="false" value={self.pasted.clone()} {oninput} /> }) }
                { div("buttons", [paste.view()]) }
                { self.root_choice(context) }
                <div class="stack" role="status">{ self.report(context) }</div>
            </div>
        }
    }
}

impl Import {
    fn start(&mut self, context: &Context<Self>) {
        let Some(files) = &self.files else { return };
        let imported =
            context.props().host.import_files(files, Some(self.root.clone()).filter(|root| !root.is_empty()));
        context.link().send_future(async { Message::Done(JsFuture::from(imported).await) });
        self.result = None;
    }

    fn root_choice(&self, context: &Context<Self>) -> Html {
        if self.roots.len() < 2 {
            return Html::default();
        }
        let choices = std::iter::once(Choice::new("", "All that fits together"))
            .chain(self.roots.iter().map(|root| Choice::plain(root)));
        labelled("Take", select(&self.root, choices.collect(), context.link().callback(Message::ChooseRoot)).view())
    }

    fn report(&self, context: &Context<Self>) -> Html {
        let imported = match &self.result {
            None if self.files.is_some() => return prose("help", "Reading…"),
            None => return Html::default(),
            Some(Err(message)) => return prose("objection", message),
            Some(Ok(imported)) => imported,
        };
        let document = match storage::read(&imported.definition()) {
            Ok(document) => document,
            Err(cause) => return prose("objection", &format!("The definition cannot be opened. {cause}")),
        };
        let button = |label: &'static str, action: Action| {
            Button::new(label.into(), context.props().send.reform(move |_| action.clone()))
        };
        let buttons = [
            button("Add to the open project", Change::Merge(document.clone()).into()).view(),
            button("Start a new project", Action::Open(document)).class("primary-button").view(),
        ];
        let all = imported.findings();
        let of = |severity: &'static str| {
            all.iter().filter(move |finding| finding.text("severity").as_deref() == Some(severity))
        };
        let mut entries: Vec<_> =
            ["error", "warning", "note"].into_iter().flat_map(of).take(MAX_LISTED).map(entry).collect();
        entries.extend(
            (all.len() > MAX_LISTED)
                .then(|| tag("li", "help", [text(&format!("And {} more.", all.len() - MAX_LISTED))])),
        );
        Html::from_iter([
            prose("verdict", &imported.summary()),
            div("dialog-buttons", buttons),
            tag("ul", "report", entries),
        ])
    }
}

fn entry(finding: &Entry) -> Html {
    let field = |key| finding.text(key).unwrap_or_default();
    let place = finding.line().map(|line| prose("address", &format!("{}:{line}", field("file"))));
    findings::entry(&field("severity"), vec![prose("", &field("message")), place.unwrap_or_default()])
}
