use yew::prelude::*;

use super::{Icon, first_click, tag, text};

#[must_use]
pub struct Button {
    label: AttrValue,
    onclick: Callback<MouseEvent>,
    class: &'static str,
    icon: Option<Icon>,
    badge: Html,
    is_disabled: bool,
    is_pressed: Option<bool>,
    is_current: bool,
    repeats: bool,
}

impl Button {
    pub fn new(label: AttrValue, onclick: Callback<MouseEvent>) -> Self {
        let badge = Html::default();
        Self {
            label,
            onclick,
            class: "button",
            icon: None,
            badge,
            is_disabled: false,
            is_pressed: None,
            is_current: false,
            repeats: false,
        }
    }

    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// The label is then for screen readers and the tooltip.
    pub fn only_icon(self, icon: Icon) -> Self {
        self.icon(icon).class("icon-button")
    }

    pub fn badge(self, badge: Html) -> Self {
        Self { badge, ..self }
    }

    pub fn disabled(self, is_disabled: bool) -> Self {
        Self { is_disabled, ..self }
    }

    pub fn pressed(self, is_pressed: bool) -> Self {
        Self { is_pressed: Some(is_pressed), ..self }
    }

    pub fn current(self, is_current: bool) -> Self {
        Self { is_current, ..self }
    }

    /// Each of several quick clicks counts.
    pub fn repeats(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub fn view(self) -> Html {
        let onclick = if self.repeats { self.onclick } else { first_click(self.onclick) };
        html! {
            <button
                type="button"
                class={self.class}
                title={matches!(self.class, "icon-button" | "tool").then(|| self.label.clone())}
                disabled={self.is_disabled}
                aria-pressed={self.is_pressed.map(|is_pressed| if is_pressed { "true" } else { "false" })}
                aria-current={self.is_current.then_some("true")}
                {onclick}
            >
                { self.icon.map(Icon::view).unwrap_or_default() }
                { tag("span", "label", [text(&self.label)]) }
                { self.badge }
            </button>
        }
    }
}
