use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::dom;

#[derive(Clone, PartialEq)]
pub struct Choice {
    pub value: String,
    pub label: String,
}

impl Choice {
    pub fn new(value: &str, label: &str) -> Self {
        Self { value: value.to_owned(), label: label.to_owned() }
    }

    pub fn plain(value: &str) -> Self {
        Self::new(value, value)
    }
}

#[derive(Properties, PartialEq, Default)]
pub struct Props {
    pub value: String,
    pub choices: Vec<Choice>,
    pub onchoose: Callback<String>,
    pub id: Option<AttrValue>,
    pub described_by: Option<AttrValue>,
    pub is_invalid: bool,
    pub is_disabled: bool,
}

pub fn select(value: &str, choices: Vec<Choice>, onchoose: Callback<String>) -> Props {
    Props { value: value.to_owned(), choices, onchoose, ..Props::default() }
}

impl Props {
    pub fn view(self) -> Html {
        html! { <Select ..self /> }
    }
}

struct Select(NodeRef);

impl Component for Select {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self(NodeRef::default())
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let option = |choice: &Choice| html! { <option value={choice.value.clone()}>{ choice.label.clone() }</option> };
        html! {
            <select
                ref={&self.0}
                id={props.id.clone()}
                class={props.value.is_empty().then_some("unset")}
                aria-describedby={props.described_by.clone()}
                aria-invalid={props.is_invalid.then_some("true")}
                disabled={props.is_disabled}
                onchange={props.onchoose.reform(|event| dom::value_of(&event))}
            >
                { for props.choices.iter().map(option) }
            </select>
        }
    }

    // The attribute `selected` does not override what a user has chosen.
    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        self.0.cast::<HtmlSelectElement>().inspect(|select| select.set_value(&context.props().value));
    }
}
