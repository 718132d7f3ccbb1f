//! A traffic split: presets, one bar, and sliders that keep the total at 100.

use stowplan_core::editing::Change;
use stowplan_core::editing::traffic::Preset;
use stowplan_core::schema::{App, At, List, Traffic};
use stowplan_core::simulate::traffic::slide;
use yew::prelude::*;

use super::{Form, collection};
use crate::dom;
use crate::pictures::{self, SERIES};
use crate::widgets::{div, prose, tag, text};

const BLUE_GREEN: &str = "You give the release, the live label and its weight at each deployment, so the split is not \
                          set here. The README of the output has the commands to stage, shift, promote and roll back.";

struct Share {
    name: String,
    label: Option<String>,
    weight: Option<i64>,
}

pub fn editor(form: &Form, traffic: &At<List<Traffic>>) -> Html {
    let Some(app) = traffic.workload().and_then(|workload| workload.as_app()) else { return Html::default() };
    if !app.ingress().is_set() {
        let add = form.add_button("Add ingress".to_owned(), Change::Add(app.ingress().path.clone()));
        return form.group(traffic, "Traffic", add, prose("help", "This app has no ingress, so it gets no traffic."));
    }
    let current = Preset::of(&app);
    let preset = |preset: Preset| {
        let button = form.ui.button(preset.title(), Change::SetTraffic(app.path.clone(), preset));
        button.class("segment").pressed(Some(preset) == current).view()
    };
    let picture = [div("segments", Preset::ALL.map(preset)), split(form, &app)];
    let contents = Html::from_iter([div("picture", picture), collection::items(form, &traffic.children())]);
    let add = if current == Some(Preset::BlueGreen) { Html::default() } else { collection::add_buttons(form, traffic) };
    form.group(traffic, "Traffic", add, contents)
}

fn shares(app: &At<App>) -> Vec<Share> {
    let fixed = |name: &str, label: Option<&str>, weight| Share {
        name: name.to_owned(),
        label: label.map(String::from),
        weight: Some(weight),
    };
    let of_entry = |entry: &At<Traffic>| Share {
        name: entry.revision_name().comparable().map_or_else(|| "Latest revision".to_owned(), String::from),
        label: entry.label().comparable().map(String::from),
        weight: entry.weight().get(),
    };
    match &app.ingress().traffic().items()[..] {
        _ if app.blue_green().is_on() => {
            vec![fixed("Live release", Some("blue"), 100), fixed("Staged release", Some("green"), 0)]
        }
        [] => vec![fixed("Latest revision", None, 100)],
        entries => entries.iter().map(of_entry).collect(),
    }
}

fn split(form: &Form, app: &At<App>) -> Html {
    let shares = shares(app);
    let weights: Vec<_> = shares.iter().map(|share| share.weight.unwrap_or(0)).collect();
    let is_known = shares.iter().all(|share| share.weight.is_some());
    let can_slide = is_known && shares.len() > 1 && !app.blue_green().is_on();
    let host = app.base().azure_name().unwrap_or("<app>".into());
    let internal = if app.ingress().external().is_off() { ".internal" } else { "" };
    let line = |(index, share): (usize, &Share)| {
        let (path, all) = (app.ingress().traffic().path.clone(), weights.clone());
        let oninput = form.ui.send.reform(move |event: InputEvent| {
            Change::Slide(path.clone(), slide(&all, index, dom::value_of(&event).parse().unwrap_or(0))).into()
        });
        let label = format!("Share of {}", share.label.as_ref().unwrap_or(&share.name));
        let slider = html! {
            <input type="range" min="0" max="100" aria-label={label} value={weights[index].to_string()} {oninput} />
        };
        let address =
            share.label.as_ref().map(|label| format!("https://{host}---{label}{internal}.<environment domain>"));
        div(
            "share",
            [
                tag("span", SERIES[index % SERIES.len()], [div("swatch", [])]),
                div("heading", [text(&share.name), address.map(|it| prose("address", &it)).unwrap_or_default()]),
                if can_slide { slider } else { div("", []) },
                tag("span", "amount", [text(&share.weight.map_or("?".to_owned(), |weight| format!("{weight}%")))]),
            ],
        )
    };
    let note = match weights.iter().sum() {
        _ if app.blue_green().is_on() => BLUE_GREEN.to_owned(),
        _ if !is_known => "A weight is not known until deployment, or is not valid.".to_owned(),
        100 => {
            "Each request is routed on its own. A label's address reaches its revision whatever the weight.".to_owned()
        }
        total => format!("The weights add up to {total}, not 100."),
    };
    Html::from_iter([pictures::bar(&weights), shares.iter().enumerate().map(line).collect(), prose("help", &note)])
}
