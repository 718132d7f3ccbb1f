//! Lists and maps: rows for items with a few values, and cards for larger ones.

use stowplan_core::document::Step;
use stowplan_core::editing::{Change, Question, Topic};
use stowplan_core::names::name_of;
use stowplan_core::schema::{Any, At, BackingService, Kind, Place, Probe};
use yew::prelude::*;

use super::{Control, Form, keyed, noun};
use crate::action::Dialog;
use crate::dom;
use crate::kept::Region;
use crate::ui::Ui;
use crate::widgets::{Icon, KeyInput, div, tag, text};

pub fn editor(form: &Form, collection: &Place) -> Html {
    let title = match collection.field.key {
        "volumeMounts" => of_container(collection),
        _ if collection.path.parent().and_then(|it| it.last()?.key()) == Some("sharedEnv") => "Variables".to_owned(),
        _ => collection.field.label.to_owned(),
    };
    let contents = items(form, &collection.children());
    form.group(collection, &title, add_buttons(form, collection), contents)
}

/// The label of a container's field, with the container's name if the workload has several.
pub fn of_container(field: &Place) -> String {
    let document = field.scope.document;
    let container = field.path.parent().filter(|_| field.workload().is_some_and(|it| it.all_containers().len() > 1));
    match container.and_then(|container| document.at(container)?.get("name")?.scalar()) {
        Some(name) => format!("{} of {name}", field.field.label),
        None => field.field.label.to_owned(),
    }
}

pub fn add_buttons(form: &Form, collection: &Place) -> Html {
    let ask = |topic| Dialog::Ask(Question { topic, path: collection.path.clone() });
    let label = format!("Add {}", item_noun(collection));
    Html::from_iter(match collection.kind.item().shape().map_or("", |shape| shape.name) {
        "Secret" => vec![
            form.add_button("Add from Key Vault".to_owned(), ask(Topic::VaultSecret)),
            form.add_button(label, ask(Topic::Secret)),
        ],
        "BackingService" => vec![form.add_button(label, Dialog::AddService(None))],
        "DaprSecret" => vec![form.add_button(label, ask(Topic::Secret))],
        "EnvVar" => vec![
            form.ui.button("Paste .env", Dialog::EnvFile(collection.path.clone())).class("quiet-button").view(),
            form.add_button(label, Change::Add(collection.path.clone())),
        ],
        _ => vec![form.add_button(label, Change::Add(collection.path.clone()))],
    })
}

pub fn items(form: &Form, items: &[At<Any>]) -> Html {
    let Some(first) = items.first() else { return Html::default() };
    let is_small = |shape: &stowplan_core::schema::Shape| {
        shape.fields().count() <= 4
            && shape.fields().all(|field| field.kind.is_scalar())
            && !matches!(shape.name, "Secret" | "Registry")
    };
    let are_rows =
        first.kind.is_scalar() || first.kind.shape().is_some_and(|shape| is_small(shape) || shape.name == "Stage");
    let item = |(position, item): (usize, &At<Any>)| {
        let draw = || if are_rows { row(form, item, position) } else { card(form, item, position) };
        let drawing = form.ui.kept.draw(Region::Item(item.path.clone()), form.is_beside_typing(item), &draw);
        keyed(position.to_string(), drawing)
    };
    div(if are_rows { "rows" } else { "cards" }, [items.iter().enumerate().map(item).collect()])
}

fn row(form: &Form, item: &Place, position: usize) -> Html {
    let fields = match item.kind.shape() {
        Some(shape) if shape.name == "Stage" => Html::default(),
        Some(_) => item.children::<Any>().iter().map(|field| form.field(field)).collect(),
        None => {
            let mut control = Control::new(form, item);
            (control.label, control.help) =
                (if is_entry(item) { "Value".to_owned() } else { name_for(item, position) }, "");
            control.view()
        }
    };
    let class = if item.kind.is_scalar() || is_entry(item) { "row bare" } else { "row" };
    html! {
        // A single value's own control has the id.
        <div
            {class}
            role="group"
            aria-label={name_for(item, position)}
            id={(!item.kind.is_scalar()).then(|| dom::id_of(&item.path))}
        >
            { div("cells", [key_input(form.ui, item), fields, form.findings(&item.path)]) }
            { item_buttons(form.ui, item, position, false) }
        </div>
    }
}

fn card(form: &Form, item: &Place, position: usize) -> Html {
    let name = name_for(item, position);
    let title = if is_entry(item) { key_input(form.ui, item) } else { tag("span", "title", [text(&name)]) };
    let kind = item.cast::<BackingService>().declared().map(|declared| tag("span", "help", [text(declared.title)]));
    let contents = if matches!(item.kind, Kind::List(_)) { editor(form, item) } else { form.contents(item) };
    html! {
        <div class="card" role="group" aria-label={name} id={item.kind.shape().map(|_| dom::id_of(&item.path))}>
            { div("card-head", [title, kind.unwrap_or_default(), item_buttons(form.ui, item, position, true)]) }
            { div("card-body", [form.findings(&item.path), contents]) }
        </div>
    }
}

fn is_entry(item: &Place) -> bool {
    item.path.last().and_then(Step::key).is_some()
}

pub fn key_input(ui: &Ui, item: &Place) -> Html {
    if !is_entry(item) {
        return Html::default();
    }
    let taken: Vec<_> = item.parent.iter().flat_map(|map| map.entries()).map(|(key, _)| key.to_string()).collect();
    let path = item.path.clone();
    let is_identifier = path.steps().len() == 2
        && matches!(item.field.key, "inputs" | "outputs" | "identities" | "services" | "apps" | "jobs");
    let onrename = ui.send.reform(move |key| Change::Rename(path.clone(), key).into());
    html! {
        <KeyInput
            label={format!("Name of the {}", item_noun(item))}
            value={item.key().to_owned()}
            {taken}
            {is_identifier}
            {onrename}
        />
    }
}

pub fn item_buttons(ui: &Ui, item: &Place, position: usize, is_large: bool) -> Html {
    let count = item.parent.map_or(0, |all| all.items().len() + all.entries().len());
    let (name, path) = (name_for(item, position), || item.path.clone());
    let button = |verb: &str, after: &str, icon, change| {
        ui.button(format!("{verb} {}{after}", noun(&name)), change).only_icon(icon)
    };
    let is_ordered = is_large || matches!(item.field.key, "command" | "args" | "env" | "stages");
    let mut buttons = Vec::new();
    if is_ordered {
        buttons.push(
            button("Move", " up", Icon::UP, Change::Move(path(), position.saturating_sub(1))).disabled(position == 0),
        );
    }
    if is_large {
        buttons.push(
            button("Move", " down", Icon::DOWN, Change::Move(path(), position + 1)).disabled(position + 1 >= count),
        );
        // A container has one probe of each type.
        if !item.kind.is::<Probe>() {
            buttons.push(button("Duplicate", "", Icon::COPY, Change::Duplicate(path())));
        }
    }
    buttons.push(button("Remove", "", Icon::TRASH, Change::Remove(path())));
    div("buttons", buttons.into_iter().map(|button| button.view()).collect::<Vec<_>>())
}

/// Such as "Container web" or "Origin 2".
fn name_for(item: &Place, position: usize) -> String {
    if let Some(kind) = item.node.and_then(|node| node.get("type")?.scalar()).filter(|_| item.kind.is::<Probe>()) {
        return format!("{kind} probe");
    }
    let own = name_of(item).and_then(|name| name.raw());
    let own = if is_entry(item) { Some(item.key()) } else { own.filter(|name| !name.is_empty()) };
    let noun = item_noun(item);
    format!(
        "{}{} {}",
        noun[..1].to_uppercase(),
        &noun[1..],
        own.map_or_else(|| (position + 1).to_string(), String::from)
    )
}

/// What one item of a collection is called.
fn item_noun(place: &Place) -> String {
    let plural = noun(place.field.label);
    match place.field.key {
        _ if place.kind.item().is::<stowplan_core::schema::EnvVar>() && place.field.key == "env" => "variable",
        "sharedEnv" if place.kind.item().shape().is_some() => "variable",
        "sharedEnv" => "set",
        "env" => "name",
        "only" => "limit",
        "allowedIps" => "address",
        "privateDnsZones" => "zone",
        "command" => "word",
        "traffic" => "revision",
        "metadata" => "setting",
        "ignore" => "rule",
        "identitySettings" => "limit",
        "auth" => "sign-in secret",
        _ => {
            return plural
                .strip_suffix("ies")
                .map_or_else(|| plural.trim_end_matches('s').to_owned(), |stem| format!("{stem}y"));
        }
    }
    .to_owned()
}
