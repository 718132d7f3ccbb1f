//! The architecture diagram of the chosen stage.

use stowplan_core::map::{Area, Element, SystemMap};
use yew::prelude::*;
use yew::virtual_dom::VTag;

use crate::action::{Action, Command};
use crate::ui::Ui;
use crate::widgets::{Fold, Icon, div, prose, tag, text};

const LEGEND: &str = "Grey arrows are calls, read from variables that name another app. ◆ marks an identity. A dashed \
                      box is off, or exists already. Click a box to open its form.";

pub fn map(ui: &Ui) -> Html {
    let map = SystemMap::of(&ui.project, &ui.findings().collect::<Vec<_>>());
    if map.spots.iter().all(|spot| spot.area == Area::Callers) {
        return prose("empty", "Add an app, a job or a service, and it appears here.");
    }
    let drawing = map.draw();
    let save = Command::Download { name: "architecture.svg", text: drawing.to_svg() };
    let picture = html! {
        <svg
            class="map"
            viewBox={format!("0 0 {} {}", drawing.width, drawing.height)}
            width={drawing.width.to_string()}
            role="group"
            aria-label={drawing.title.clone()}
        >
            { for drawing.elements.iter().map(|it| element(ui, it)) }
        </svg>
    };
    let sentences = map.sentences().iter().map(|sentence| tag("li", "", [text(sentence)])).collect::<Vec<_>>();
    div(
        "picture",
        [
            div("buttons", [ui.button("Save as SVG", save).icon(Icon::DOWNLOAD).view()]),
            div("scrolls", [picture]),
            prose("help", LEGEND),
            html! { <Fold title="The arrows in words" is_needed=false>{ tag("ul", "sentences", sentences) }</Fold> },
        ],
    )
}

fn element(ui: &Ui, element: &Element) -> Html {
    let mut node = VTag::new(element.tag);
    for (name, value) in &element.attributes {
        node.add_attribute(name, value.clone());
    }
    if !element.text.is_empty() {
        node.add_child(text(&element.text));
    }
    node.add_children(element.children.iter().map(|child| self::element(ui, child)));
    let Some(path) = &element.opens else { return node.into() };
    let open = ui.on::<()>(Action::Go(path.clone()));
    let onclick = open.reform(|_| ());
    let onkeydown = Callback::from(move |event: KeyboardEvent| {
        if matches!(&*event.key(), "Enter" | " ") {
            event.prevent_default();
            open.emit(());
        }
    });
    html! { <g class="spot" role="button" tabindex="0" {onclick} {onkeydown}>{ Html::from(node) }</g> }
}
