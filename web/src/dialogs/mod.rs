//! Dialogs. They cover the designer alone, and leave the host's page usable.

mod ask;
mod env_file;
mod file_findings;
mod import;
mod import_choices;
mod lists;
mod picker;
mod plain_values;
mod projects;
mod review;

use stowplan_core::document::Path;
use stowplan_core::editing::{Question, Topic};
use stowplan_core::words::series;
use stowplan_core::{Rule, secrets};
use yew::prelude::*;

use crate::action::{Action, Command, Dialog};
use crate::dom;
use crate::findings::whereabouts;
use crate::pages::Page;
use crate::ui::Ui;
use crate::widgets::{Icon, div, first_click, prose, tag, text};

pub fn view(ui: &Ui) -> Html {
    let Some(dialog) = &ui.state.dialog else { return Html::default() };
    let named = |title: &str, contents| (title.to_owned(), contents);
    let (title, contents) = match dialog {
        Dialog::Gallery => named("New project", projects::gallery(ui)),
        Dialog::Projects => named("Projects in this browser", projects::saved(ui)),
        Dialog::AddWorkload(list) => {
            named(if *list == "apps" { "Add an app" } else { "Add a job" }, projects::blueprints(ui, list))
        }
        Dialog::AddService(user) => named("Add a service", projects::service_types(ui, user.as_ref())),
        Dialog::Import => named("Open or import", import::view(ui)),
        Dialog::EnvFile(path) => named("Paste a .env file", env_file::view(ui, path)),
        Dialog::Unsaved(destination) => named("Your changes are not saved", projects::unsaved(ui, destination)),
        Dialog::Review => named("Review changes", review::view(ui)),
        Dialog::Jump => named("Jump to a field", picker::view(ui, "Search the fields", lists::fields(ui))),
        Dialog::Reference { path, selection } => named(
            "Use an input or reference",
            picker::view(ui, "Search the references", lists::references(ui, path, selection.as_ref())),
        ),
        Dialog::Ask(question) => ask::view(ui, question),
        Dialog::Share(link) => named("Share", share(ui, link)),
        Dialog::Why(rule, path) => named(rule, Rule::named(rule).map(|rule| why(ui, rule, path)).unwrap_or_default()),
    };
    let holds_typing = matches!(dialog, Dialog::Import | Dialog::EnvFile(_) | Dialog::Ask(_));
    let onclose = ui.on(Action::CloseDialog);
    Html::from_iter([
        html! { <Frame key={title.clone()} title={title.clone()} {holds_typing} {onclose}>{ contents }</Frame> },
    ])
}

fn share(ui: &Ui, link: &str) -> Html {
    const HELP: &str = "The link holds the whole definition after its `#`, which browsers send to no server. The \
                        values of secrets are left out, and every other value can be read from it. Whoever opens it \
                        gets a project of their own.";
    let plain = secrets::plain_credentials(ui.state.document());
    let places: Vec<_> = plain.iter().map(|path| whereabouts(ui, path)).collect();
    let warning = format!("This link holds what seems to be a password or key, at {}.", series(&places, "and"));
    let copy = ui.button("Copy link", Command::Copy(link.to_owned())).icon(Icon::COPY).class("primary-button");
    Html::from_iter([
        html! { <input aria-label="Link" readonly=true value={link.to_owned()} /> },
        if plain.is_empty() {
            Html::default()
        } else {
            html! { <div role="alert">{ prose("objection", &warning) }</div> }
        },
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
    /// A click beside it does not close it.
    holds_typing: bool,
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
        let Props { title, holds_typing, onclose, children } = context.props();
        let close = crate::widgets::Button::new("Close".into(), onclose.clone()).only_icon(Icon::CLOSE);
        html! {
            <div class="overlay">
                <div class="backdrop" onclick={(!holds_typing).then(|| first_click(onclose.clone()))} />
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
