//! What the pickers offer.

use std::ops::Range;

use stowplan_core::document::Path;
use stowplan_core::editing::relevance::is_always_shown;
use stowplan_core::editing::{Change, Question, Topic, suggestions};
use stowplan_core::reference::{escape, has_reference};
use stowplan_core::schema::{Place, Read};

use super::Dialog;
use super::picker::PickerItem;
use crate::action::{Action, Command};
use crate::findings::whereabouts;
use crate::form::{own_fields, places_of};
use crate::pages::Page;
use crate::ui::Ui;

/// Every field that has a control now, those of the open workload first.
pub fn fields(ui: &Ui) -> Vec<PickerItem> {
    let open = &ui.state.page.owner;
    let others = ui.project.workloads().into_iter().map(|workload| workload.path.clone()).chain([Path::root()]);
    let mut items = Vec::new();
    for owner in std::iter::once(open.clone()).chain(others.filter(|owner| owner != open)) {
        for section in ui.state.sections(&owner) {
            for place in places_of(&ui.project, &Page { owner: owner.clone(), section }) {
                collect(ui, &place, &mut items);
            }
        }
    }
    items
}

fn collect(ui: &Ui, place: &Place, items: &mut Vec<PickerItem>) {
    if place.path.last().is_some_and(|step| step.key().is_some()) {
        let detail = place.raw().filter(|_| !place.field.is_secret).unwrap_or_default().chars().take(60).collect();
        let (label, key) = (whereabouts(ui, &place.path), place.key().to_owned());
        items.push(PickerItem { label, key, detail, action: Action::Go(place.path.clone()) });
    }
    if place.is_set() || is_always_shown(place) {
        own_fields(place).iter().for_each(|child| collect(ui, child, items));
    }
}

/// Ways to move the value itself into an input, or out of one.
fn conversions(place: &Place, selection: Option<&Range<usize>>) -> Vec<PickerItem> {
    let raw = place.raw().unwrap_or_default();
    let item = |label: String, detail: &str, action| PickerItem {
        label,
        key: String::new(),
        detail: detail.to_owned(),
        action,
    };
    let ask = |topic| Dialog::Ask(Question { topic, path: place.path.clone() }).into();
    let mut items = Vec::new();
    if let Some(part) = selection.filter(|part| !part.is_empty() && part.len() < raw.len() && is_literal(raw, part)) {
        let action = ask(Topic::InputForPart(part.start, part.end));
        items.push(item("Turn this value into an input".to_owned(), "Only the part that is selected", action));
    } else if !has_reference(raw) {
        items.push(item("Turn this value into an input".to_owned(), "It can then differ by stage", ask(Topic::Input)));
    }
    if let Read::Known(value) = place.resolve()
        && place.sole_input().is_some()
    {
        let action = Change::Choose(place.path.clone(), escape(&value)).into();
        items.push(item("Stop using the input".to_owned(), &format!("Every stage then has {value}"), action));
    }
    items
}

/// Whether a part of a text lies outside every reference.
fn is_literal(text: &str, part: &Range<usize>) -> bool {
    let Some(up_to_end) = text.get(..part.end) else { return false };
    let last_closed = up_to_end.rfind("}}").map_or(0, |at| at + 2);
    last_closed <= part.start && !up_to_end[last_closed..].contains('$')
}

/// What the field at `path` may refer to.
pub fn references(ui: &Ui, path: &Path, selection: Option<&Range<usize>>) -> Vec<PickerItem> {
    let Some(place) = ui.project.descend(path) else { return Vec::new() };
    let mut items = conversions(&place, selection);
    for (reference, detail) in suggestions::references(&place) {
        let label = suggestions::inside(&reference).to_owned();
        let action = match selection {
            Some(_) => Command::Insert(path.clone(), reference).into(),
            None => Change::Choose(path.clone(), reference).into(),
        };
        items.push(PickerItem { label, key: String::new(), detail, action });
    }
    items
}
