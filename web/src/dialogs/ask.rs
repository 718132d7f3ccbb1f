//! A dialog that asks for one text.

use stowplan_core::document::Node;
use stowplan_core::editing::{Change, Question};
use yew::prelude::*;

use crate::action::Action;
use crate::dom;
use crate::ui::Ui;
use crate::widgets::{div, labelled, prose};

/// The title and the contents.
pub fn view(ui: &Ui, question: &Question) -> (String, Html) {
    let Some(place) = ui.project.descend(&question.path) else { return Default::default() };
    let wording = question.wording(&place);
    let props = Props {
        question: question.clone(),
        document: ui.state.document().clone(),
        label: wording.label,
        help: wording.help,
        suggestion: wording.suggestion,
        send: ui.send.clone(),
    };
    (wording.title, html! { <Ask ..props /> })
}

#[derive(Properties, PartialEq)]
struct Props {
    question: Question,
    document: Node,
    label: &'static str,
    help: &'static str,
    suggestion: String,
    send: Callback<Action>,
}

struct Ask {
    answer: String,
    objection: Option<String>,
}

enum Message {
    Type(String),
    Submit,
}

impl Component for Ask {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        Self { answer: context.props().suggestion.clone(), objection: None }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let Props { question, document, send, .. } = context.props();
        match message {
            Message::Type(answer) => *self = Self { answer, objection: None },
            Message::Submit => {
                self.objection = question.objection(document, &self.answer);
                if self.objection.is_none() {
                    send.emit(Change::Answer(question.clone(), self.answer.clone()).into());
                }
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        let control = html! {
            <input
                spellcheck="false"
                autocomplete="off"
                value={self.answer.clone()}
                oninput={link.callback(|event: InputEvent| Message::Type(dom::value_of(&event)))}
            />
        };
        let onsubmit = link.callback(|event: SubmitEvent| {
            event.prevent_default();
            Message::Submit
        });
        html! {
            <form class="stack" {onsubmit}>
                { labelled(props.label, control) }
                { prose("help", props.help) }
                if let Some(objection) = &self.objection { <div role="alert">{ prose("objection", objection) }</div> }
                { div("dialog-buttons", [html! { <button class="primary-button">{ "Done" }</button> }]) }
            </form>
        }
    }
}
