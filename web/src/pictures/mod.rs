//! SVG pictures of what core has worked out. Each has the same facts in words beside it.

mod chart;
mod cost;
mod map;
mod timeline;

pub use chart::Chart;
pub use cost::view as cost;
pub use map::map;
pub use timeline::timeline;
use yew::prelude::*;

use crate::dom;

/// The classes that colour a series.
pub const SERIES: [&str; 4] = ["series-a", "series-b", "series-c", "series-d"];

/// Pictures stretch to their pane: x is a percentage of the width, and y is in pixels, so that text keeps its size.
fn canvas(height: i64, label: &str, parts: Vec<Html>) -> Html {
    html! {
        <svg class="canvas" height={height.to_string()} role="img" aria-label={label.to_owned()}>{ for parts }</svg>
    }
}

fn percent(share: f64) -> String {
    let hundredths = (share.clamp(0.0, 1.0) * 10_000.0) as i64;
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}

fn block(class: &'static str, from: f64, to: f64, top: i64, height: i64) -> Html {
    let (x, width) = (percent(from), percent(to.min(1.0) - from));
    html! { <rect {class} {x} {width} y={top.to_string()} height={height.to_string()} /> }
}

fn rule(class: &'static str, (left, top): (f64, i64), (right, bottom): (f64, i64)) -> Html {
    html! { <line {class} x1={percent(left)} x2={percent(right)} y1={top.to_string()} y2={bottom.to_string()} /> }
}

/// Text that leans away from the nearer edge.
fn caption(class: &'static str, x: f64, y: i64, words: &str) -> Html {
    let anchor = match x {
        ..0.1 => "start",
        0.9.. => "end",
        _ => "middle",
    };
    html! { <text {class} x={percent(x)} y={y.to_string()} text-anchor={anchor}>{ words.to_owned() }</text> }
}

/// A number that the user supposes, which is no part of the definition.
fn number_box(value: &str, oninput: Callback<String>) -> Html {
    html! {
        <input
            inputmode="numeric"
            value={value.to_owned()}
            oninput={oninput.reform(|event: InputEvent| dom::value_of(&event))}
        />
    }
}

pub fn bar(weights: &[i64]) -> Html {
    let whole = weights.iter().sum::<i64>().max(100) as f64;
    let mut parts = vec![block("track", 0.0, 1.0, 0, 20)];
    let mut start = 0.0;
    for (weight, class) in weights.iter().zip(SERIES.iter().cycle()) {
        let end = start + *weight as f64 / whole;
        parts.push(block(class, start, end, 0, 20));
        start = end;
    }
    let shares: Vec<_> = weights.iter().map(|weight| format!("{weight}%")).collect();
    canvas(20, &format!("Traffic split: {}", shares.join(", ")), parts)
}
