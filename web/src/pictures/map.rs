//! The project at a glance, from the internet on the left to what it reaches on the right.

use stowplan_core::simulate::map::{ProjectMap, Role, Spot};
use yew::prelude::*;

use crate::action::Action;
use crate::ui::Ui;
use crate::widgets::{div, prose, tag, text};

const WIDTH: i64 = 116;
const HEIGHT: i64 = 44;
const GAP: i64 = 40;
const COLUMN: i64 = WIDTH + GAP;
const ROW: i64 = HEIGHT + 18;
const MAX_LABEL: usize = 15;

/// The column of a role, its class and its name.
fn look(role: Role) -> (usize, &'static str, &'static str) {
    match role {
        Role::Internet => (0, "spot outside", "callers"),
        Role::PublicApp => (1, "spot public", "public app"),
        Role::InternalApp => (2, "spot", "internal app"),
        Role::Worker => (2, "spot", "app, no ingress"),
        Role::Job => (2, "spot", "job"),
        Role::Identity => (3, "spot identity", "identity"),
        Role::Resource => (4, "spot outside", "resource"),
    }
}

pub fn map(ui: &Ui) -> Html {
    let map = ProjectMap::of(&ui.project);
    if map.spots.is_empty() {
        return prose("empty", "Add an app or a job, and it appears here.");
    }
    let corners = lay_out(&map.spots);
    let (width, height) =
        corners.iter().fold((0, 0), |(width, height), (x, y)| (width.max(x + COLUMN - 10), height.max(y + ROW)));
    let links = map.links.iter().map(|(from, to, _)| link(corners[*from], corners[*to]));
    let spots = map.spots.iter().zip(&corners).map(|(it, corner)| spot(ui, it, *corner));
    let drawing = html! {
        <svg class="map" viewBox={format!("0 0 {width} {height}")} width={width.to_string()} role="group" aria-label="Map of the project">
            { for links }
            { for spots }
        </svg>
    };
    let sentence = |(from, to, verb): &(usize, usize, String)| {
        let name = |index: usize| tag("strong", "", [text(&map.spots[index].label)]);
        tag("li", "", [name(*from), text(&format!(" {verb} ")), name(*to)])
    };
    let words = tag("ul", "sentences", map.links.iter().map(sentence).collect::<Vec<_>>());
    div(
        "picture",
        [
            div("scrolls", [drawing]),
            words,
            prose("help", "Calls are read from env vars that name another app. Click a box to open its form."),
        ],
    )
}

/// The top left corner of each spot. Empty columns are left out.
fn lay_out(spots: &[Spot]) -> Vec<(i64, i64)> {
    let mut sizes = [0; 5];
    let cells: Vec<_> = spots
        .iter()
        .map(|spot| {
            let column = look(spot.role).0;
            sizes[column] += 1;
            (column, sizes[column] - 1)
        })
        .collect();
    let corner = |(column, row): (usize, i64)| {
        let before = sizes[..column].iter().filter(|size| **size > 0).count() as i64;
        (2 + before * COLUMN, 2 + row * ROW)
    };
    cells.into_iter().map(corner).collect()
}

fn link(from: (i64, i64), to: (i64, i64)) -> Html {
    let (x1, y1, y2) = (from.0 + WIDTH, from.1 + HEIGHT / 2, to.1 + HEIGHT / 2);
    // What is not further right is reached from its right side.
    let (x2, side) = if to.0 > from.0 { (to.0, -1) } else { (to.0 + WIDTH, 1) };
    let (bend, barb) = (x2 + side * 26, x2 + side * 6);
    // A link that passes other columns runs between their rows, or it would seem to start at one of their boxes.
    let (start, x, y) = if to.0 - from.0 > COLUMN {
        let (lane, end) = (from.1 + (HEIGHT + ROW) / 2, x2 - GAP);
        (format!("M{x1} {y1}C{} {y1} {} {lane} {} {lane}H{end}", x1 + 26, x1 + GAP - 26, x1 + GAP), end, lane)
    } else {
        (format!("M{x1} {y1}"), x1, y1)
    };
    let d = format!("{start}C{} {y} {bend} {y2} {x2} {y2}M{barb} {}L{x2} {y2}L{barb} {}", x + 26, y2 - 4, y2 + 4);
    html! { <path class="link" {d} /> }
}

fn spot(ui: &Ui, spot: &Spot, (x, y): (i64, i64)) -> Html {
    let (_, class, kind) = look(spot.role);
    let is_long = spot.label.chars().count() > MAX_LABEL;
    let label =
        if is_long { spot.label.chars().take(MAX_LABEL - 1).chain(['…']).collect() } else { spot.label.clone() };
    let open = spot.path.clone().map(|path| ui.on::<()>(Action::Go(path)));
    let onkeydown = open.clone().map(|open| {
        Callback::from(move |event: KeyboardEvent| {
            if matches!(&*event.key(), "Enter" | " ") {
                event.prevent_default();
                open.emit(());
            }
        })
    });
    html! {
        <g
            {class}
            transform={format!("translate({x} {y})")}
            role={open.as_ref().map(|_| "button")}
            tabindex={open.as_ref().map(|_| "0")}
            onclick={open.map(|open| open.reform(|_| ()))}
            {onkeydown}
        >
            <rect width={WIDTH.to_string()} height={HEIGHT.to_string()} rx="7" />
            <text x="10" y="19">{ label }</text>
            <text class="tick" x="10" y="34">{ kind }</text>
        </g>
    }
}
