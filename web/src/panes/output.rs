//! The generated files.

use std::rc::Rc;

use stowplan_core::File;
use stowplan_core::document::{Node, Path, Step};
use stowplan_core::render::Token;
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::text_editor;
use crate::action::{Action, Command};
use crate::analysis::is_line_of;
use crate::kept::Region;
use crate::pages::Page;
use crate::ui::Ui;
use crate::version::DEFINITION_FILE;
use crate::widgets::{Choice, Icon, div, labelled, prose, select, tag, text};

pub fn view(ui: &Ui) -> Html {
    let (state, analysis) = (ui.state, ui.analysis);
    let targets = state.settings.targets.iter().map(|target| Choice::new(target.name(), target.title())).collect();
    let target = labelled("Target", select(state.target.name(), targets, ui.send.reform(Action::SetTarget)).view());
    let file = analysis.file(&state.file);
    let is_held = file.is_some() && analysis.errors() > 0;
    let copy = ui.button("Copy file", Command::CopyFile).icon(Icon::COPY).disabled(is_held);
    let hold = format!("A preview. Fix the {} to copy or download it.", analysis.errors_in_words());
    html! {
        <section class="output" aria-label="Output">
            { div("output-head", [target, div("spacer", []), copy.view()]) }
            { ui.until_pause(Region::FileTabs, &|| file_tabs(ui)) }
            { file.map_or_else(|| text_editor::view(ui), |file| code(ui, file)) }
            if is_held { { prose("hold", &hold) } }
        </section>
    }
}

fn file_tabs(ui: &Ui) -> Html {
    let (state, analysis) = (ui.state, ui.analysis);
    let tab = |path: &str, has_changed: bool| {
        let dot = if has_changed && path != state.file { tag("span", "dot", []) } else { Html::default() };
        ui.button(path.to_owned(), Action::ShowFile(path.to_owned()))
            .class("file")
            .current(path == state.file)
            .badge(dot)
            .view()
    };
    let tabs = analysis.files.iter().map(|file| tab(&file.path, analysis.has_changed(file)));
    html! { <nav class="files" aria-label="Files">{ tab(DEFINITION_FILE, false) }{ for tabs }</nav> }
}

fn code(ui: &Ui, file: &Rc<File>) -> Html {
    let changed = ui.analysis.changed_lines(file);
    let focused = ui.state.focused.as_ref().filter(|path| **path != ui.state.page.owner);
    let mark = |index: usize| Mark {
        is_changed: changed[index],
        is_linked: focused.is_some_and(|path| is_line_of(file, index, path)),
    };
    let chunk = |first: usize| {
        let marks: Vec<_> = (first..file.line_count().min(first + CHUNK)).map(mark).collect();
        html! { <Lines key={first} file={file.clone()} {first} {marks} /> }
    };
    let (send, clicked, document) = (ui.send.clone(), file.clone(), ui.state.document().clone());
    let onclick = move |event: MouseEvent| {
        let is_selecting = gloo::utils::window().get_selection().ok().flatten().is_some_and(|it| it.type_() == "Range");
        let line = event
            .target()
            .and_then(|target| target.unchecked_into::<web_sys::Element>().closest("[data-line]").ok()?);
        let number = line.and_then(|line| line.get_attribute("data-line")?.parse::<usize>().ok());
        if let Some(field) = number.filter(|_| !is_selecting).and_then(|number| clicked.field_of_line(number - 1)) {
            send.emit(Action::Go(deciding_field(field, &document).clone()));
        }
    };
    let code = html! {
        <div
            class="code"
            key={file.path.clone()}
            role="group"
            aria-label={file.path.clone()}
            aria-busy={ui.analysis.is_shown_file_outdated().then_some("true")}
            tabindex="0"
            {onclick}
        >
            { for (0..file.line_count()).step_by(CHUNK).map(chunk) }
        </div>
    };
    Html::from_iter([code])
}

/// A workload without a name of its own is named after its key.
fn deciding_field<'p>(field: &'p Path, document: &Node) -> &'p Path {
    let is_default_name = field.last().and_then(Step::key) == Some("name") && document.at(field).is_none();
    field.parent().filter(|owner| is_default_name && Page::of(field).owner == **owner).unwrap_or(field)
}

/// Lines are drawn in runs of this many, so that a keystroke redraws only the run that it changes.
const CHUNK: usize = 40;

#[derive(Clone, Copy, PartialEq)]
struct Mark {
    is_changed: bool,
    is_linked: bool,
}

#[derive(Properties)]
struct Props {
    file: Rc<File>,
    first: usize,
    marks: Vec<Mark>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        let mut indices = self.first..self.first + self.marks.len();
        self.first == other.first
            && self.marks == other.marks
            && indices.all(|index| self.file.line(index) == other.file.line(index))
    }
}

struct Lines;

impl Component for Lines {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props { file, first, marks } = context.props();
        let line = |(mark, index): (&Mark, usize)| {
            let class = classes!(
                "line",
                mark.is_changed.then_some("changed"),
                mark.is_linked.then_some("linked"),
                file.field_of_line(index).map(|_| "has-field")
            );
            html! { <div {class} data-line={(index + 1).to_string()}>{ for file.tokens(index).map(token) }</div> }
        };
        div("lines", marks.iter().zip(*first..).map(line).collect::<Vec<_>>())
    }
}

fn token((kind, piece): (Token, &str)) -> Html {
    let class = match kind {
        Token::Keyword => "keyword",
        Token::Key => "name",
        Token::Text => "string",
        Token::Constant => "constant",
        Token::Reference => "reference",
        Token::Comment => "comment",
        _ => return text(piece),
    };
    tag("span", class, [text(piece)])
}
