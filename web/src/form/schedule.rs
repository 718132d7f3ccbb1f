//! A cron expression, in words and as its next runs.

use js_sys::{Date, JSON};
use stowplan_core::schema::{At, Text};
use stowplan_core::simulate::schedule::Schedule;
use yew::prelude::*;

use super::{Control, Form};
use crate::widgets::{Choice, div, prose, tag, text};

const COMMON: [(&str, &str); 5] = [
    ("*/15 * * * *", "Every 15 minutes"),
    ("0 * * * *", "Every hour"),
    ("0 2 * * *", "Every night"),
    ("0 6 * * 1-5", "Every weekday morning"),
    ("0 0 1 * *", "Every month"),
];

pub fn editor(form: &Form, cron: &At<Text>) -> Html {
    let mut control = Control::new(form, cron);
    if control.choices.is_empty() {
        (control.choices, control.is_open) =
            (COMMON.iter().map(|(cron, words)| Choice::new(cron, words)).collect(), true);
    }
    let runs = cron.get().and_then(|expression| Schedule::parse(&expression)).map(|schedule| next_runs(&schedule));
    Html::from_iter([control.view(), runs.unwrap_or_default()])
}

fn next_runs(schedule: &Schedule) -> Html {
    let row = |cell, texts: [String; 2]| tag("tr", "", texts.map(|it| tag(cell, "", [text(&it)])));
    let runs = schedule.runs_after((Date::now() / 1000.0) as i64).take(5);
    let rows: Vec<_> = runs.map(|run| row("td", [r#","timeZone":"UTC""#, ""].map(|zone| in_zone(run, zone)))).collect();
    let head = tag("thead", "", [row("th", ["Next runs, in UTC".to_owned(), "In your time".to_owned()])]);
    div("picture", [prose("verdict", &schedule.in_words()), tag("table", "runs", [head, tag("tbody", "", rows)])])
}

fn in_zone(seconds: i64, zone: &str) -> String {
    let options = format!(
        r#"{{"weekday":"short","day":"numeric","month":"short","year":"numeric","hour":"2-digit","minute":"2-digit"{zone}}}"#
    );
    Date::new(&(seconds as f64 * 1000.0).into())
        .to_locale_string("en-GB", &JSON::parse(&options).unwrap_or_default())
        .into()
}
