//! One value, with its label, help and findings.

use stowplan_core::cost::dollars;
use stowplan_core::editing::{Change, Question, Topic, noun_of, suggestions};
use stowplan_core::policy::Offer;
use stowplan_core::reference::has_reference;
use stowplan_core::schema::{Accepts, Kind, Names, Place, Read, parse_flag};
use stowplan_core::{Finding, Monthly};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::Form;
use crate::action::{Action, Command, Dialog};
use crate::ui::Ui;
use crate::widgets::{Choice, Icon, div, select, tag, text};
use crate::{dom, findings};

/// The value of the choice that creates something. No name can hold it.
const NEW: &str = "\u{1}";

#[must_use]
pub struct Control<'f, 'a> {
    form: &'f Form<'a>,
    place: &'f Place<'f>,
    pub label: String,
    pub help: &'f str,
    pub placeholder: String,
    pub choices: Vec<Choice>,
    /// What each choice does, where it is more than setting this field.
    pub changes: Vec<Change>,
    /// The choices are suggestions, and anything may be typed.
    pub is_open: bool,
    /// Emptying it leaves an empty text, where otherwise it would remove the key.
    pub keeps_empty: bool,
    /// Findings at other fields that this value brings about.
    pub caused: Vec<&'a Finding>,
}

impl<'f, 'a> Control<'f, 'a> {
    pub fn new(form: &'f Form<'a>, place: &'f Place<'f>) -> Self {
        let field = place.field;
        let is_variable =
            field.key == "value" && !field.is_secret && place.node.is_some() && !has_sibling(place, "secretRef");
        let mut control = Self {
            form,
            place,
            label: field.label.to_owned(),
            help: field.help,
            placeholder: place.implied_value().unwrap_or_default(),
            choices: suggestions::values(place).iter().map(|value| Choice::plain(value)).collect(),
            changes: Vec::new(),
            caused: Vec::new(),
            is_open: field.is_open,
            keeps_empty: !field.kind.is_scalar() || field.declares.is_some() || is_variable,
        };
        control.follow_policy();
        // A service or an app takes more than a name.
        if field
            .refers
            .is_some_and(|names| !matches!(names, Names::Service | Names::App | Names::Workload | Names::Stage))
        {
            control.choices.push(Choice::new(NEW, &format!("New {}…", noun_of(place))));
        }
        control
    }

    fn follow_policy(&mut self) {
        let Some(policy) = self.form.ui.policy() else { return };
        let offers: &[Offer] = match (self.place.path.steps()[0].key(), self.place.field.key) {
            _ if self.place.field.refers == Some(Names::Identity) => &policy.identities,
            (Some("identities"), "id") => &policy.identities,
            (Some("environment"), "id") => &policy.environments,
            _ => &[],
        };
        self.choices.extend(offers.iter().map(|offer| Choice::new(&offer.id, &offer.label)));
        if let Some(allowed) = policy.allowed(self.place) {
            let label = |value: &str| offers.iter().find(|offer| offer.id == value).map(|offer| offer.label.clone());
            self.choices =
                allowed.iter().map(|value| Choice::new(value, &label(value).unwrap_or(value.clone()))).collect();
            self.is_open = false;
        }
    }

    pub fn view(self) -> Html {
        let (ui, place) = (self.form.ui, self.place);
        let found = [self.form.take_findings(&place.path), self.caused.clone()].concat();
        let id = dom::id_of(&place.path);
        let look = Look {
            id: id.clone().into(),
            described_by: format!(
                "{id}:help{}",
                if found.is_empty() { String::new() } else { format!(" {id}:findings") }
            )
            .into(),
            is_invalid: found.iter().any(|finding| finding.is_error()),
            is_locked: ui.policy().is_some_and(|policy| policy.is_locked(place)),
        };
        let is_switch = matches!(place.kind, Kind::Flag) && place.raw().is_none_or(|raw| parse_flag(raw).is_some());
        let is_list = matches!(place.kind, Kind::Flag) || !self.choices.is_empty() && !self.is_open;
        let (class, input) = match (is_switch, is_list) {
            (true, _) => ("field switch", self.switch(&look)),
            (_, true) => ("field", self.list(&look)),
            _ if WIDE.contains(&place.field.key) => ("field wide", self.text_box(&look)),
            _ => ("field", self.text_box(&look)),
        };
        let takes_reference =
            place.field.accepts != Accepts::LiteralOnly && place.field.refers.is_none() && !look.is_locked;
        let reference = takes_reference.then(|| {
            let action: Action = if !is_list && matches!(place.kind, Kind::Text) {
                Command::OfferReferences(place.path.clone()).into()
            } else {
                Dialog::Reference { path: place.path.clone(), selection: None }.into()
            };
            ui.button("Use an input or reference", action).only_icon(Icon::REFERENCE).view()
        });
        let help = if look.is_locked { "Locked by your platform team." } else { self.help };
        html! {
            <>
                <div {class} onfocusin={ui.on(Action::Focused(place.path.clone()))}>
                    <label for={look.id.clone()}>{ self.label.clone() }</label>
                    { div("control", [input, reference.unwrap_or_default()]) }
                    { self.resolved(is_list) }
                    { price(ui, place) }
                    <p class="help" id={format!("{id}:help")}>
                        { text(&help.replace('`', "")) }
                    </p>
                </div>
                { findings::at_field(ui, &place.path, &found) }
            </>
        }
    }

    /// What the inputs in a value come to. A list shows that itself, so there it is the input's name.
    fn resolved(&self, is_list: bool) -> Html {
        let stage = self.place.scope.stage().map(|stage| format!(" in {stage}")).unwrap_or_default();
        if let Some(input) = self.supplying_input().filter(|_| is_list) {
            return tag("p", "resolved", [text(&format!("= inputs.{input}{stage}"))]);
        }
        match self.place.resolve() {
            Read::Known(value) if self.place.raw().is_some_and(has_reference) && !self.place.field.is_secret => {
                tag("p", "resolved", [text(&format!("= {value}{stage}"))])
            }
            _ => Html::default(),
        }
    }

    fn supplying_input(&self) -> Option<&'f str> {
        self.place.sole_input().filter(|key| self.place.project().inputs().contains(key))
    }

    fn switch(&self, look: &Look) -> Html {
        let is_on = parse_flag(self.place.raw().unwrap_or(&self.placeholder)) == Some(true);
        let is_default = parse_flag(&self.placeholder) == Some(!is_on) && !self.place.field.is_written;
        let value = if is_default { String::new() } else { (!is_on).to_string() };
        html! {
            <input
                type="checkbox"
                id={look.id.clone()}
                aria-describedby={look.described_by.clone()}
                disabled={look.is_locked}
                checked={is_on}
                onchange={self.form.ui.on(Change::Choose(self.place.path.clone(), value).into())}
            />
        }
    }

    fn list(&self, look: &Look) -> Html {
        let (is_from_input, resolved) = (self.supplying_input().is_some(), self.place.resolve().known());
        let raw = resolved.as_deref().filter(|_| is_from_input).or(self.place.raw()).unwrap_or_default();
        let value = self.place.field.option(raw).unwrap_or(raw);
        let unset = match self.placeholder.as_str() {
            "" if self.place.field.is_required || self.keeps_empty => "Choose…".to_owned(),
            "" => "None".to_owned(),
            default => format!("{default} (default)"),
        };
        let mut choices = self.choices.clone();
        if matches!(self.place.kind, Kind::Flag) {
            choices.extend(["true", "false"].map(Choice::plain));
        }
        if !value.is_empty() && choices.iter().all(|choice| choice.value != value) {
            choices.insert(0, Choice::plain(value));
        }
        // One arrow key must not drop the input, and with it what the other stages have.
        if !is_from_input || value.is_empty() {
            choices.insert(0, Choice::new("", &unset));
        }
        let path = self.place.path.clone();
        let changes: Vec<_> =
            self.choices.iter().map(|choice| choice.value.clone()).zip(self.changes.clone()).collect();
        let onchoose =
            self.form.ui.send.reform(move |value: String| match changes.iter().find(|(own, _)| *own == value) {
                Some((_, change)) => change.clone().into(),
                None if value == NEW => Dialog::Ask(Question { topic: Topic::Referent, path: path.clone() }).into(),
                None if is_from_input => Change::SetInStage(path.clone(), value).into(),
                None => Change::Choose(path.clone(), value).into(),
            });
        let mut list = select(value, choices, onchoose);
        (list.id, list.described_by) = (Some(look.id.clone()), Some(look.described_by.clone()));
        (list.is_invalid, list.is_disabled) = (look.is_invalid, look.is_locked);
        list.view()
    }

    fn text_box(&self, look: &Look) -> Html {
        let (ui, path, keeps_empty) = (self.form.ui, self.place.path.clone(), self.keeps_empty);
        // It stays a text area while its last line break is deleted, or it would lose the focus.
        let before_typing =
            ui.state.project.history.before(Some(&path)).document.at(&path).and_then(|node| node.scalar());
        let has_lines = [self.place.raw(), before_typing].iter().flatten().any(|text| text.contains('\n'));
        let suggestions = (!self.choices.is_empty()).then(|| format!("{}:choices", look.id));
        let option = |choice: &Choice| html! { <option value={choice.value.clone()} label={choice.label.clone()} /> };
        let onpaste = on_lines_pasted(ui.send.clone(), path.clone());
        let oninput = ui.send.reform(move |event: InputEvent| {
            Change::Type { path: path.clone(), text: dom::value_of(&event), keeps_empty }.into()
        });
        html! {
            <>
                <@{if has_lines { "textarea" } else { "input" }}
                    id={look.id.clone()}
                    aria-describedby={look.described_by.clone()}
                    aria-invalid={look.is_invalid.then_some("true")}
                    aria-required={self.place.field.is_required.then_some("true")}
                    autocomplete="off"
                    autocapitalize="off"
                    spellcheck="false"
                    list={suggestions.clone()}
                    disabled={look.is_locked}
                    placeholder={self.placeholder.clone()}
                    value={self.place.raw().unwrap_or_default().to_owned()}
                    {oninput}
                    {onpaste}
                />
                if let Some(id) = suggestions { <datalist {id}>{ for self.choices.iter().map(option) }</datalist> }
            </>
        }
    }
}

/// Fields whose values or labels are long.
const WIDE: [&str; 12] = [
    "image",
    "startupSeconds",
    "id",
    "subnetId",
    "endpointSubnetId",
    "privateDnsGroupId",
    "clientId",
    "keyVaultUrl",
    "certificateId",
    "serviceId",
    "description",
    "importedFrom",
];

struct Look {
    id: AttrValue,
    described_by: AttrValue,
    is_invalid: bool,
    is_locked: bool,
}

/// A one-line box would turn the line breaks of pasted text into spaces.
fn on_lines_pasted(send: Callback<Action>, path: stowplan_core::document::Path) -> Callback<Event> {
    Callback::from(move |event: Event| {
        let data = event.unchecked_ref::<web_sys::ClipboardEvent>().clipboard_data();
        let pasted = data.and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default().replace("\r\n", "\n");
        if pasted.trim().contains('\n') {
            event.prevent_default();
            send.emit(Command::Insert(path.clone(), pasted).into());
        }
    })
}

fn has_sibling(place: &Place, key: &str) -> bool {
    place.parent.is_some_and(|parent| parent.get(key).is_some())
}

/// What the items cost whose amount this setting decides.
fn price(ui: &Ui, setting: &Place) -> Html {
    let items: Vec<_> = ui.analysis.cost.items.iter().filter(|item| item.settings.contains(&setting.path)).collect();
    if items.is_empty() || !ui.shows_cost() {
        return Html::default();
    }
    let monthly = Monthly::sum(items.iter().map(|item| item.monthly));
    let words = match setting.field.key {
        "maxReplicas" | "maxExecutions" | "maximumCount" => format!("At most {} a month", dollars(monthly.ceiling)),
        _ if dollars(monthly.idle) == dollars(monthly.active) => format!("{} a month", dollars(monthly.active)),
        _ => format!("{} a month idle, {} active", dollars(monthly.idle), dollars(monthly.active)),
    };
    crate::widgets::prose("price", &words)
}
