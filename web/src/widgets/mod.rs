//! Small parts that know nothing of a definition.

mod button;
mod fold;
mod icon;
mod key_input;
mod select;

pub use button::Button;
pub use fold::Fold;
pub use icon::Icon;
pub use key_input::KeyInput;
pub use select::{Choice, select};
use yew::prelude::*;

pub fn text(text: &str) -> Html {
    Html::from(text.to_owned())
}

/// An element with nothing but a class. Each use of `html!` costs download size, and this is the commonest.
pub fn tag(name: &'static str, class: &'static str, children: impl Into<Vec<Html>>) -> Html {
    fn build(name: &'static str, class: &'static str, children: Vec<Html>) -> Html {
        html! { <@{name} class={class}>{ for children }</@> }
    }
    build(name, class, children.into())
}

pub fn div(class: &'static str, children: impl Into<Vec<Html>>) -> Html {
    tag("div", class, children)
}

/// Text in which backticks mark code.
pub fn prose(class: &'static str, words: &str) -> Html {
    let piece = |(index, piece)| if index % 2 == 1 { tag("code", "", [text(piece)]) } else { text(piece) };
    tag("p", class, words.split('`').enumerate().map(piece).collect::<Vec<_>>())
}

/// A control under its label, outside the definition's own fields.
pub fn labelled(label: &str, control: Html) -> Html {
    tag("label", "labelled", [tag("span", "", [text(label)]), control])
}

/// The second click of a double click would land on whatever the first has moved under the pointer.
pub fn first_click(onclick: Callback<MouseEvent>) -> Callback<MouseEvent> {
    Callback::from(move |event: MouseEvent| {
        if event.detail() <= 1 {
            onclick.emit(event);
        }
    })
}

pub fn checkbox(label: Html, is_checked: bool, onchange: Callback<Event>) -> Html {
    tag("label", "checkbox", [html! { <input type="checkbox" checked={is_checked} {onchange} /> }, label])
}

/// One of a few things to start from.
pub fn tile(title: &str, description: &str, onclick: Callback<MouseEvent>) -> Html {
    let onclick = first_click(onclick);
    html! {
        <button type="button" class="tile" {onclick}>
            { tag("strong", "", [text(title)]) }
            { tag("span", "help", [text(&description.replace('`', ""))]) }
        </button>
    }
}
