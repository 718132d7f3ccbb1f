//! A list that narrows as the user types.

use std::rc::Rc;

use stowplan_core::order;
use yew::prelude::*;

use crate::action::Action;
use crate::dom;
use crate::ui::Ui;
use crate::widgets::{prose, tag, text};

const MAX_SHOWN: usize = 60;

pub struct PickerItem {
    pub label: String,
    /// What the definition and its findings call it.
    pub key: String,
    pub detail: String,
    pub action: Action,
}

pub fn view(ui: &Ui, label: &'static str, items: Vec<PickerItem>) -> Html {
    html! { <Picker {label} items={Rc::<[PickerItem]>::from(items)} send={ui.send.clone()} /> }
}

#[derive(Properties)]
struct Props {
    label: &'static str,
    items: Rc<[PickerItem]>,
    send: Callback<Action>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.items, &other.items)
    }
}

#[derive(Default)]
struct Picker {
    query: String,
    active: usize,
    list: NodeRef,
}

enum Message {
    Type(String),
    Key(KeyboardEvent),
    Pick(usize),
}

impl Picker {
    /// The items that hold every word, the closest to the last word first.
    fn matches<'p>(&self, items: &'p [PickerItem]) -> Vec<&'p PickerItem> {
        let query = self.query.to_lowercase();
        let last = query.split_whitespace().last().unwrap_or_default();
        let is_match = |item: &&PickerItem| {
            let haystack = format!("{} {} {}", item.label, item.key, item.detail).to_lowercase();
            query.split_whitespace().all(|word| haystack.contains(word))
        };
        let mut ranked: Vec<_> = items.iter().filter(is_match).map(|item| (distance(item, last), item)).collect();
        order::sort_by_key(&mut ranked, |(distance, _)| *distance);
        ranked.into_iter().map(|(_, item)| item).take(MAX_SHOWN).collect()
    }
}

fn distance(item: &PickerItem, word: &str) -> u8 {
    let own = item.label.rsplit('›').next().unwrap_or(&item.label).to_lowercase();
    if word.is_empty() || item.key.eq_ignore_ascii_case(word) || own.split(' ').any(|own| own == word) {
        0
    } else if own.split(' ').any(|own| own.starts_with(word)) || item.key.to_lowercase().starts_with(word) {
        1
    } else if own.contains(word) {
        2
    } else {
        3
    }
}

impl Component for Picker {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let Props { items, send, .. } = context.props();
        let matches = self.matches(items);
        let pick = |index: usize| matches.get(index).into_iter().for_each(|item| send.emit(item.action.clone()));
        match message {
            Message::Type(query) => (self.query, self.active) = (query, 0),
            Message::Pick(index) => pick(index),
            Message::Key(event) => match event.key().as_str() {
                "ArrowDown" => self.active = (self.active + 1).min(matches.len().saturating_sub(1)),
                "ArrowUp" => self.active = self.active.saturating_sub(1),
                _ => pick(self.active),
            },
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        let matches = self.matches(&props.items);
        let option = |(index, item): (usize, &&PickerItem)| {
            html! {
                <li
                    role="option"
                    id={format!("pick-{index}")}
                    aria-selected={(index == self.active).to_string()}
                    onclick={link.callback(move |_| Message::Pick(index))}
                >
                    { tag("span", "", [text(&item.label)]) }
                    { tag("span", "help", [text(&item.detail)]) }
                </li>
            }
        };
        let onkeydown = link.batch_callback(|event: KeyboardEvent| {
            matches!(event.key().as_str(), "ArrowDown" | "ArrowUp" | "Enter").then(|| {
                event.prevent_default();
                Message::Key(event)
            })
        });
        html! {
            <>
                <input
                    role="combobox"
                    aria-label={props.label}
                    aria-controls="picks"
                    aria-expanded="true"
                    aria-activedescendant={(!matches.is_empty()).then(|| format!("pick-{}", self.active))}
                    placeholder={props.label}
                    spellcheck="false"
                    value={self.query.clone()}
                    oninput={link.callback(|event: InputEvent| Message::Type(dom::value_of(&event)))}
                    {onkeydown}
                />
                <ul class="picks" id="picks" ref={&self.list} role="listbox" aria-label="Matches">
                    { for matches.iter().enumerate().map(option) }
                </ul>
                if matches.is_empty() { { prose("empty", "Nothing matches.") } }
            </>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, is_first: bool) {
        let active = self.list.cast().and_then(|list| dom::find(&list, "[aria-selected=true]"));
        active.filter(|_| !is_first).inspect(dom::scroll_into_view);
    }
}
