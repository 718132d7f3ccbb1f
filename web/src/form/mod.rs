//! The forms. Any declared field gets a control by its kind; a few objects have an editor of their own.

pub mod collection;
mod container;
mod control;
mod inputs;
mod probes;
mod scale;
mod schedule;
mod traffic;
mod uses;

use std::cell::RefCell;

use control::Control;
use stowplan_core::document::Path;
use stowplan_core::editing::Change;
use stowplan_core::editing::relevance::{self, is_always_shown};
use stowplan_core::schema::{Any, At, BackingService, Kind, Place};
use stowplan_core::{Finding, Severity, order};
use yew::prelude::*;

use crate::pages::Page;
use crate::state::Typing;
use crate::ui::Ui;
use crate::widgets::{Fold, Icon, div, prose, tag, text};
use crate::{dom, findings};

pub struct Form<'a> {
    ui: &'a Ui<'a>,
    /// The page's findings that no field has shown yet. Each is shown by the innermost thing around its path.
    unshown: RefCell<Vec<&'a Finding>>,
}

/// The fields of the current page, under the findings that belong to none of them.
pub fn page(ui: &Ui) -> Html {
    let page = &ui.state.page;
    let form = Form { ui, unshown: RefCell::new(ui.findings().filter(|it| Page::of(&it.path) == *page).collect()) };
    let fields = form.fields(&places_of(&ui.project, page));
    let unplaced = if ui.state.now().syntax_error().is_some() { Html::default() } else { form.findings(&Path::root()) };
    html! { <fieldset class="form" disabled={!ui.can_edit()}>{ unplaced }{ fields }</fieldset> }
}

/// The places that a page lists.
pub fn places_of<'a>(project: &Place<'a>, page: &Page) -> Vec<At<'a, Any>> {
    let below = |place: &At<'a, Any>, key: &str| match key {
        "*" => place.children(),
        key => Vec::from_iter(place.descend(&Path::root().key(key))),
    };
    let of_field = |field: &&str| {
        let owner = Vec::from_iter(project.descend(&page.owner));
        field.split('.').fold(owner, |places, key| places.iter().flat_map(|place| below(place, key)).collect())
    };
    page.section.fields.iter().flat_map(of_field).collect()
}

/// The fields of an object that are on the same page as the object.
pub fn own_fields<'a>(object: &Place<'a>) -> Vec<At<'a, Any>> {
    let page = Page::of(&object.path);
    // Finding the page of every single value would slow each keystroke.
    let is_never_elsewhere = |field: &Place| field.kind.is_scalar() && field.field.key != probes::START_KEY;
    object.children().into_iter().filter(|field| is_never_elsewhere(field) || Page::of(&field.path) == page).collect()
}

/// What is particular to a service's type comes first. The type itself stays, since another would be another service.
fn service_fields<'a>(service: &Place<'a>) -> Vec<At<'a, Any>> {
    let mut fields = own_fields(service);
    fields.retain(|field| field.field.key != "type");
    let is_about_place =
        |field: &At<Any>| matches!(field.field.key, "name" | "existing" | "resourceGroup" | "id" | "private");
    order::sort_by_key(&mut fields, |field| (!field.kind.is_scalar(), is_about_place(field)));
    fields
}

impl<'a> Form<'a> {
    fn take_findings(&self, path: &Path) -> Vec<&'a Finding> {
        self.unshown.borrow_mut().extract_if(.., |finding| finding.path.starts_with(path)).collect()
    }

    /// What is left of the findings at and below `path`. Call it after drawing what is below.
    fn findings(&self, path: &Path) -> Html {
        findings::at_field(self.ui, path, &self.take_findings(path))
    }

    fn has_focus(&self, place: &Place) -> bool {
        self.ui.state.focused.as_ref().is_some_and(|path| path.starts_with(&place.path))
    }

    fn needs_attention(&self, place: &Place) -> bool {
        let is_about = |finding: &&Finding| finding.severity > Severity::Note && finding.path.starts_with(&place.path);
        self.has_focus(place) || self.unshown.borrow().iter().any(is_about)
    }

    /// Whether the user is typing somewhere else, and no finding is to be shown here.
    fn is_beside_typing(&self, place: &Place) -> bool {
        let Some(Typing::InField(field)) = &self.ui.state.typing else { return false };
        // A slider moves the whole list, and so each of its items.
        let is_typed_in = field.starts_with(&place.path) || place.path.starts_with(field);
        !is_typed_in && !self.unshown.borrow().iter().any(|finding| finding.path.starts_with(&place.path))
    }

    /// A grid of fields, with the advanced ones folded away.
    fn fields(&self, places: &[At<Any>]) -> Html {
        let is_shown = |place: &&At<Any>| place.is_set() || relevance::applies(place) || self.needs_attention(place);
        let (advanced, common): (Vec<_>, Vec<_>) =
            places.iter().filter(is_shown).partition(|it| relevance::is_advanced(it));
        let is_needed = advanced.iter().any(|it| it.is_set() && it.field.key != "stowplan" || self.needs_attention(it));
        let labels: Vec<_> = advanced.iter().take(3).map(|place| place.field.label).collect();
        let title = format!("More: {}{}", labels.join(", "), if advanced.len() > 3 { ", …" } else { "" });
        let common = self.grid(&common);
        let more = if advanced.is_empty() { Html::default() } else { fold(title, is_needed, self.grid(&advanced)) };
        Html::from_iter([common, more])
    }

    fn grid(&self, places: &[&At<Any>]) -> Html {
        // Keys keep a control, and so its focus, while fields before it come and go.
        let key =
            |place: &Place| format!("{}{:?}", place.key(), place.path.ancestors().find_map(|it| it.last()?.index()));
        div("grid", [places.iter().map(|place| keyed(key(place), self.field(place))).collect()])
    }

    fn field(&self, place: &Place) -> Html {
        let shape = place.kind.item().shape().map_or("", |shape| shape.name);
        match (place.kind, shape) {
            (Kind::List(_), "Probe") => probes::editor(self, &place.cast()),
            (Kind::List(_), "Traffic") => traffic::editor(self, &place.cast()),
            (Kind::Map(_), "ServiceUse") => uses::editor(self, &place.cast()),
            (Kind::List(_) | Kind::Map(_), _) => collection::editor(self, place),
            (Kind::Object(_), "Resources") => container::size(self, &place.cast()),
            (Kind::Object(_), _) => self.object(place),
            // The probes' editor draws it, above their timeline.
            _ if place.field.key == probes::START_KEY => Html::default(),
            _ if place.field.key == "cronExpression" => schedule::editor(self, &place.cast()),
            _ => Control::new(self, place).view(),
        }
    }

    /// What is inside an object.
    fn contents(&self, object: &Place) -> Html {
        match object.kind.shape().map_or("", |shape| shape.name) {
            "Input" => inputs::input(self, &object.cast()),
            "Probe" => probes::probe(self, &object.cast()),
            "Scale" => scale::editor(self, &object.cast()),
            "ScaleRule" | "JobRule" => scale::rule(self, object),
            _ if object.cast::<BackingService>().declared().is_some() => self.fields(&service_fields(object)),
            _ => self.fields(&own_fields(object)),
        }
    }

    fn object(&self, object: &Place) -> Html {
        let noun = noun(object.field.label);
        let path = object.path.clone();
        let (button, contents) = match (is_always_shown(object), object.is_set()) {
            (true, _) => (Html::default(), self.contents(object)),
            (_, true) => {
                let remove = self.ui.button(format!("Remove {noun}"), Change::Remove(path));
                (remove.only_icon(Icon::TRASH).view(), self.contents(object))
            }
            _ => (self.add_button(format!("Add {noun}"), Change::Add(path)), Html::default()),
        };
        self.group(object, object.field.label, button, contents)
    }

    fn add_button(&self, label: String, action: impl Into<crate::action::Action>) -> Html {
        self.ui.button(label, action.into()).icon(Icon::ADD).class("quiet-button").view()
    }

    /// A heading with its help and buttons, over `contents`.
    fn group(&self, place: &Place, title: &str, buttons: Html, contents: Html) -> Html {
        let heading = div("heading", [tag("span", "title", [text(title)]), prose("help", place.field.help)]);
        html! {
            <div class="group" role="group" aria-label={title.to_owned()} id={dom::id_of(&place.path)}>
                { div("group-head", [heading, div("buttons", [buttons])]) }
                { self.findings(&place.path) }
                { contents }
            </div>
        }
    }
}

fn fold(title: String, is_needed: bool, contents: Html) -> Html {
    html! { <Fold {title} {is_needed}>{ contents }</Fold> }
}

fn keyed(key: String, contents: Html) -> Html {
    html! { <key={key}>{ contents }</> }
}

/// A label as it reads inside a sentence.
fn noun(label: &str) -> String {
    const NAMES: [&str; 7] =
        ["Microsoft", "Dapr", "Java", "Key Vault", "Log Analytics", "Application Insights", "Terraform"];
    let is_name =
        NAMES.iter().any(|name| label.starts_with(name)) || label.chars().nth(1).is_some_and(char::is_uppercase);
    let mut letters = label.chars();
    letters
        .next()
        .filter(|_| !is_name)
        .map_or_else(|| label.to_owned(), |first| first.to_lowercase().chain(letters).collect())
}
