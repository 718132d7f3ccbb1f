//! Dialogs. They cover the designer alone, and leave the host's page usable.

mod ask;
mod import;
mod lists;
mod picker;
mod projects;
mod review;

use stowplan_core::Rule;
use stowplan_core::document::Path;
use stowplan_core::editing::{Question, Topic};
use yew::prelude::*;

use crate::action::{Action, Command};
use crate::dom;
use crate::pages::Page;
use crate::ui::Ui;
use crate::widgets::{Icon, div, prose, tag, text};

#[derive(Clone)]
pub enum Dialog {
    Gallery,
    Projects,
    Import,
    Review,
    Jump,
    /// For `apps` or `jobs`.
    AddWorkload(&'static str),
    Ask(Question),
    Reference {
        path: Path,
        has_caret: bool,
    },
    Share(String),
    /// A rule, and the path of its finding.
    Why(&'static str, Path),
}

pub fn view(ui: &Ui) -> Html {
    let Some(dialog) = &ui.state.dialog else { return Html::default() };
    let named = |title: &str, contents| (title.to_owned(), contents);
    let (title, contents) = match dialog {
        Dialog::Gallery => named("New project", projects::gallery(ui)),
        Dialog::Projects => named("Projects in this browser", projects::saved(ui)),
        Dialog::AddWorkload(list) => {
            named(if *list == "apps" { "Add an app" } else { "Add a job" }, projects::blueprints(ui, list))
        }
        Dialog::Import => {
            named("Open or import", html! { <import::Import host={ui.host.clone()} send={ui.send.clone()} /> })
        }
        Dialog::Review => named("Review changes", review::view(ui)),
        Dialog::Jump => named("Jump to a field", picker::view(ui, "Search the fields", lists::fields(ui))),
        Dialog::Reference { path, has_caret } => named(
            "Use an input or reference",
            picker::view(ui, "Search the references", lists::references(ui, path, *has_caret)),
        ),
        Dialog::Ask(question) => ask::view(ui, question),
        Dialog::Share(link) => named("Share", share(ui, link)),
        Dialog::Why(rule, path) => named(rule, Rule::named(rule).map(|rule| why(ui, rule, path)).unwrap_or_default()),
    };
    Html::from_iter([
        html! { <Frame key={title.clone()} title={title.clone()} onclose={ui.on(Action::CloseDialog)}>{ contents }</Frame> },
    ])
}

fn share(ui: &Ui, link: &str) -> Html {
    const HELP: &str = "The link holds the whole definition after its `#`, which browsers send to no server. It holds no \
                        secret values. Whoever opens it gets a project of their own.";
    let copy = ui.button("Copy link", Command::Copy(link.to_owned())).icon(Icon::COPY).class("primary-button");
    Html::from_iter([
        html! { <input aria-label="Link" readonly=true value={link.to_owned()} /> },
        prose("help", HELP),
        div("dialog-buttons", [copy.view()]),
    ])
}

fn why(ui: &Ui, rule: &'static Rule, path: &Path) -> Html {
    let source = match rule.source.starts_with("https:") {
        true => html! { <a href={rule.source} target="_blank" rel="noreferrer">{ rule.source }</a> },
        false => text(rule.source),
    };
    let ignored = Page::of(path).owner.key("ignore").key(rule.name);
    let can_overrule = ui.can_edit() && rule.can_be_switched_off() && !ui.state.options().fixes_level_of(rule.name);
    let switch_off =
        ui.button("Switch this rule off here…", Dialog::Ask(Question { topic: Topic::Reason, path: ignored }));
    Html::from_iter([
        prose("", rule.why),
        tag("p", "help", [text(&format!("Level: {}. Source: ", rule.level_in_words())), source]),
        if can_overrule { div("dialog-buttons", [switch_off.view()]) } else { Html::default() },
    ])
}

#[derive(Properties, PartialEq)]
struct Props {
    title: AttrValue,
    onclose: Callback<MouseEvent>,
    children: Html,
}

struct Frame(NodeRef);

impl Component for Frame {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self(NodeRef::default())
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props { title, onclose, children } = context.props();
        let close = crate::widgets::Button::new("Close".into(), onclose.clone()).only_icon(Icon::CLOSE);
        html! {
            <div class="overlay">
                <div class="backdrop" onclick={onclose} />
                <div class="dialog" ref={&self.0} role="dialog" aria-label={title.clone()} tabindex="-1">
                    { div("dialog-head", [tag("h1", "", [text(title)]), close.view()]) }
                    { div("dialog-body", [children.clone()]) }
                </div>
            </div>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, is_first: bool) {
        let Some(dialog) = self.0.cast::<web_sys::Element>().filter(|_| is_first) else { return };
        let first = dom::find(&dialog, ".dialog-body :is(input:not([type=file]), textarea, .tile)").unwrap_or(dialog);
        dom::focus(&first);
        dom::select_all(&first);
    }
}
