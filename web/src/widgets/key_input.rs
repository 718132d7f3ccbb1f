//! The key of a map entry. It is changed when the user is done, because a half-typed key may be another's.

use stowplan_core::reference::is_key;
use yew::prelude::*;

use super::prose;
use crate::dom;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: AttrValue,
    pub value: String,
    pub taken: Vec<String>,
    /// References spell it, and could not be read again with any other character.
    pub is_identifier: bool,
    pub onrename: Callback<String>,
}

pub enum Message {
    Type(String),
    Finish,
}

pub struct KeyInput {
    typed: Option<String>,
}

impl KeyInput {
    fn objection(&self, props: &Props) -> Option<String> {
        match self.typed.as_deref().map(str::trim)? {
            "" => Some(format!("It needs a name, so it is still `{}`.", props.value)),
            key if key != props.value && props.taken.iter().any(|taken| taken == key) => {
                Some(format!("`{key}` is taken, so it is still `{}`.", props.value))
            }
            key if props.is_identifier && !is_key(key) => Some(format!(
                "Start with a letter, and use only letters, digits, `-` and `_`. It is still `{}`.",
                props.value
            )),
            _ => None,
        }
    }
}

impl Component for KeyInput {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self { typed: None }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        match message {
            Message::Type(text) => self.typed = Some(text),
            Message::Finish if self.objection(props).is_some() => {}
            Message::Finish => {
                if let Some(key) = self.typed.take().filter(|key| key.trim() != props.value) {
                    props.onrename.emit(key.trim().to_owned());
                }
            }
        }
        true
    }

    fn changed(&mut self, context: &Context<Self>, before: &Props) -> bool {
        self.typed.take_if(|_| context.props().value != before.value);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, objection) = (context.props(), self.objection(context.props()));
        html! {
            <div class="key">
                <input
                    aria-label={props.label.clone()}
                    aria-invalid={objection.is_some().then_some("true")}
                    spellcheck="false"
                    value={self.typed.clone().unwrap_or_else(|| props.value.clone())}
                    oninput={context.link().callback(|event: InputEvent| Message::Type(dom::value_of(&event)))}
                    onchange={context.link().callback(|_| Message::Finish)}
                />
                { objection.map(|objection| prose("objection", &objection)).unwrap_or_default() }
            </div>
        }
    }
}
