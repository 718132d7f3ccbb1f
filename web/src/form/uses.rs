//! The services that a workload uses, each with the variables and the access that it brings.

use stowplan_core::editing::Change;
use stowplan_core::editing::services::toggle_level;
use stowplan_core::expand::variables_of;
use stowplan_core::needs::{Agent, CLIENT_ID_VARIABLE, Holder, Need};
use stowplan_core::schema::{Any, At, Map, ServiceUse, Workload};
use stowplan_core::services::{Named, Permit};
use yew::prelude::*;

use super::{Form, keyed};
use crate::action::Dialog;
use crate::dom;
use crate::widgets::{Icon, checkbox, div, prose, tag, text};

pub fn editor(form: &Form, uses: &At<Map<ServiceUse>>) -> Html {
    let Some(workload) = uses.workload() else { return Html::default() };
    let unused = form.ui.project.services().keys().into_iter().filter(|key| !uses.contains(key));
    let mut buttons: Vec<Html> = unused
        .map(|key| form.add_button(format!("Use {key}"), Change::Use(workload.path.clone(), key.to_owned())))
        .collect();
    if form.ui.state.can_add_services() {
        buttons.push(form.add_button("Add service".to_owned(), Dialog::AddService(Some(workload.path.clone()))));
    }
    let cards = uses.keys().into_iter().map(|key| keyed(key.to_owned(), card(form, &workload, key, &uses.get(key))));
    let contents = Html::from_iter([div("cards", [cards.collect()]), div("buttons wrapping", buttons)]);
    form.group(uses, uses.field.label, Html::default(), contents)
}

fn card<'a>(form: &Form, workload: &At<'a, Workload>, key: &'a str, usage: &At<'a, ServiceUse>) -> Html {
    let named = workload.service_named(key);
    let title = named.as_ref().map_or_else(|| key.to_owned(), |named| format!("{key} · {}", named.declared.title));
    let remove = form.ui.button(format!("Stop using {key}"), Change::Remove(usage.path.clone())).only_icon(Icon::TRASH);
    let body = named.map_or_else(Html::default, |named| {
        let fields: Vec<At<Any>> =
            usage.children().into_iter().filter(|it: &At<Any>| it.field.key != "access").collect();
        Html::from_iter([levels(form, &named, usage), brought(workload, &named, usage), form.fields(&fields)])
    });
    html! {
        <div class="card" role="group" aria-label={format!("Use of {key}")} id={dom::id_of(&usage.path)}>
            { div("card-head", [tag("span", "title", [text(&title)]), div("buttons", [remove.view()])]) }
            { div("card-body", [form.findings(&usage.path), body]) }
        </div>
    }
}

fn levels<'a>(form: &Form, named: &Named<'a>, usage: &At<'a, ServiceUse>) -> Html {
    let held = usage.levels(named);
    let level = |name: &'static str| match toggle_level(usage, named, name) {
        Some(edit) => {
            checkbox(text(name), held.iter().any(|own| own.name == name), form.ui.on(Change::Apply(vec![edit]).into()))
        }
        None => tag("label", "checkbox", [html! { <input type="checkbox" checked=true disabled=true /> }, text(name)]),
    };
    html! {
        <div class="buttons wrapping" role="group" aria-label="Access" id={dom::id_of(&usage.access().path)}>
            { tag("span", "title", [text("Access")]) }
            { for named.declared.levels.iter().map(|own| level(own.name)) }
        </div>
    }
}

fn brought<'a>(workload: &At<'a, Workload>, named: &Named<'a>, usage: &At<'a, ServiceUse>) -> Html {
    let needs: Vec<Need> =
        workload.service_needs().into_iter().filter(|need| need.because.starts_with(&usage.path)).collect();
    let variable = |name: &str, meaning: String| {
        tag("li", "", [tag("code", "", [text(name)]), tag("span", "help", [text(&meaning)])])
    };
    let mut variables = Vec::new();
    if needs.iter().any(|need| need.agent == Agent::Code && need.permit.needs_identity()) {
        variables.push(variable(CLIENT_ID_VARIABLE, "the identity".to_owned()));
    }
    for one in variables_of(workload, named, usage) {
        variables.push(variable(
            &one.name,
            format!("{}{}", one.value.key, if one.value.is_secret { ", as a secret" } else { "" }),
        ));
    }
    let access = needs.iter().map(|need| prose("", &in_words(need))).collect::<Vec<_>>();
    html! {
        <div class="picture" role="group" aria-label="What it brings">
            { tag("ul", "brought", variables) }
            { for access }
        </div>
    }
}

fn in_words(need: &Need) -> String {
    let service = need.resource.key().unwrap_or_default();
    let scope =
        need.part.map_or_else(|| format!("`{service}`"), |(kind, name)| format!("the {} `{name}`", kind.noun()));
    let purpose = if need.agent == Agent::Scaler { ", for the scaler" } else { "" };
    match (need.permit, need.holder) {
        (Permit::Password, _) if need.agent == Agent::Scaler => format!("A scale rule watches {scope}."),
        (Permit::Password, _) => format!("It signs in to {scope} with a password or key."),
        (Permit::SharedIdentity(title), _) => format!("It holds an identity that is {title} of {scope}."),
        (permit, Holder::Identity(key)) => format!("The identity `{key}` gets {} on {scope}{purpose}.", permit.title()),
        (permit, _) => format!("An identity of its own gets {} on {scope}{purpose}.", permit.title()),
    }
}
