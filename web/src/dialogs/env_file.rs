//! Paste a `.env` file, see what stays plain text, and mark the secrets that were not recognised.

use stowplan_core::document::Path;
use stowplan_core::editing::{Change, env_file};
use stowplan_core::secrets::is_credential;
use stowplan_core::words::series;
use yew::prelude::*;

use super::plain_values::{self, Row};
use crate::action::Action;
use crate::dom;
use crate::ui::Ui;
use crate::widgets::{Button, div, labelled, prose};

pub fn view(ui: &Ui, path: &Path) -> Html {
    html! { <EnvFile path={path.clone()} send={ui.send.clone()} /> }
}

#[derive(Properties, PartialEq)]
struct Props {
    path: Path,
    send: Callback<Action>,
}

#[derive(Default)]
struct EnvFile {
    text: String,
    secret_names: Vec<String>,
    objection: Option<String>,
}

enum Message {
    Type(String),
    Toggle(String),
    Submit,
}

impl Component for EnvFile {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let Props { path, send } = context.props();
        match message {
            Message::Type(text) => (self.text, self.objection) = (text, None),
            Message::Toggle(name) => crate::importing::toggle(&mut self.secret_names, name),
            Message::Submit => match env_file::parse(&self.text) {
                Ok(_) => send.emit(Change::PasteEnv(path.clone(), self.text.clone(), self.secret_names.clone()).into()),
                Err(objection) => self.objection = Some(objection),
            },
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let vars = env_file::parse(&self.text).unwrap_or_default();
        let (mut secret_names, mut rows) = (Vec::new(), Vec::new());
        for (name, value) in vars.iter().filter(|(_, value)| !value.is_empty()) {
            if is_credential(name, value) {
                secret_names.push(name);
                continue;
            }
            let own = name.clone();
            let ontoggle = link.callback(move |_| Message::Toggle(own.clone()));
            rows.push(Row { label: name, value, is_marked: self.secret_names.contains(name), ontoggle });
        }
        let mut help = "Variables of the same name are replaced. A secret's value is not kept.".to_owned();
        if !secret_names.is_empty() {
            help += &format!(" Recognised as secret: {}.", series(&secret_names, "and"));
        }
        let oninput = link.callback(|event: InputEvent| Message::Type(dom::value_of(&event)));
        let objection = self.objection.as_ref().map(|it| html! { <div role="alert">{ prose("objection", it) }</div> });
        let done = Button::new("Done".into(), link.callback(|_| Message::Submit)).class("primary-button");
        div(
            "stack",
            [
                labelled("Contents", html! { <textarea spellcheck="false" value={self.text.clone()} {oninput} /> }),
                prose("help", &help),
                plain_values::view(rows),
                objection.unwrap_or_default(),
                div("dialog-buttons", [done.view()]),
            ],
        )
    }
}
