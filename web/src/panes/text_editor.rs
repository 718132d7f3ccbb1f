//! The definition as text, with line numbers and a mark at each finding.

use stowplan_core::Severity;
use web_sys::Element;
use yew::prelude::*;

use crate::action::Action;
use crate::ui::Ui;
use crate::widgets::{div, prose, text};
use crate::{dom, text_span};

const MAX_MARKS: usize = 200;

pub fn view(ui: &Ui) -> Html {
    let now = ui.state.now();
    let located = if ui.analysis.findings.is_empty() { None } else { now.located() };
    let mut marks: Vec<Mark> = Vec::new();
    // The gravest come first, and give their line its colour.
    for finding in ui.findings().take(MAX_MARKS) {
        let line = match &located {
            Some(document) => document.origin_near(&finding.path).map(|origin| origin.line),
            None => finding.line,
        };
        let Some(line) = line else { continue };
        match marks.iter_mut().find(|mark| mark.line == line) {
            Some(mark) => mark.title += &format!("\n{}", finding.message),
            None => marks.push(Mark { line, severity: finding.severity, title: finding.message.clone() }),
        }
    }
    let error = now.syntax_error().map(|error| {
        let line = error.line.max(1);
        let jump = ui.button(format!("Line {line}"), Action::GoToLine(line)).class("link").view();
        let is_saved_whole = now.to_saved().text() == now.text();
        let loss = if is_saved_whole { "" } else { " Text that may be a secret is left out of saves and copies." };
        let message = prose("", &format!("{} The forms and exports wait until it is mended.{loss}", error.message));
        let discard = ui.button("Discard my text", Action::DiscardText).disabled(ui.is_read_only()).view();
        html! { <div class="syntax-error" role="alert">{ jump }{ message }{ discard }</div> }
    });
    let props =
        Props { text: now.text(), marks, is_read_only: ui.is_read_only(), oninput: ui.send.reform(Action::TypeText) };
    Html::from_iter([html! { <Editor ..props /> }, error.unwrap_or_default()])
}

#[derive(PartialEq)]
struct Mark {
    line: u32,
    severity: Severity,
    title: String,
}

#[derive(Properties, PartialEq)]
struct Props {
    text: String,
    marks: Vec<Mark>,
    is_read_only: bool,
    oninput: Callback<String>,
}

#[derive(Default)]
struct Editor {
    area: NodeRef,
    gutter: NodeRef,
    /// Where an undo has changed the text. Left alone, the browser would put the caret at the end.
    caret: Option<u32>,
}

impl Component for Editor {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, _: &Context<Self>, _scrolled: ()) -> bool {
        self.align_gutter();
        false
    }

    fn changed(&mut self, context: &Context<Self>, _: &Props) -> bool {
        let text = &context.props().text;
        let shown = self.area.cast::<Element>().filter(|area| area.matches(":focus").unwrap_or(false));
        let shown = shown.map(|area| dom::text_in(&area)).filter(|shown| shown != text);
        self.caret = shown.map(|shown| text_span::to_units(text, text_span::difference(&shown, text).0.end));
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let gutter = html! { <div class="gutter" ref={&self.gutter} aria-hidden="true">{ for numbers(props) }</div> };
        let area = html! {
            <textarea
                ref={&self.area}
                class="definition"
                aria-label="Definition as text"
                spellcheck="false"
                autocapitalize="off"
                wrap="off"
                readonly={props.is_read_only}
                value={props.text.clone()}
                oninput={props.oninput.reform(|event: InputEvent| dom::value_of(&event))}
                onscroll={context.link().callback(|_| ())}
            />
        };
        div("text-editor", [gutter, area])
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if let Some((area, units)) = self.area.cast::<Element>().zip(self.caret.take()) {
            dom::place_caret(&area, units);
        }
        self.align_gutter();
    }
}

/// The lines between two marks are one text, which keeps a long definition quick to draw.
fn numbers(props: &Props) -> Vec<Html> {
    let (mut pieces, mut plain) = (Vec::new(), String::new());
    let last = props.text.split('\n').count() as u32;
    for line in 1..=last {
        // A parser that runs out of text reports the line after the last.
        let Some(mark) = props.marks.iter().find(|mark| mark.line.min(last) == line) else {
            plain += &format!("{line}\n");
            continue;
        };
        let class = classes!("mark", mark.severity.name());
        pieces.extend([
            text(&std::mem::take(&mut plain)),
            html! { <div {class} title={mark.title.clone()}>{ line }</div> },
        ]);
    }
    pieces.push(text(&plain));
    pieces
}

impl Editor {
    fn align_gutter(&self) {
        if let Some((area, gutter)) = self.area.cast::<Element>().zip(self.gutter.cast::<Element>()) {
            gutter.set_scroll_top(area.scroll_top());
        }
    }
}
