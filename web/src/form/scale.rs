//! Replica limits, and a form for each kind of scale rule.

use stowplan_core::azure::scalers::{SCALERS, ScalerSpec};
use stowplan_core::cost::ReplicaPrice;
use stowplan_core::editing::Change;
use stowplan_core::editing::scalers::{ScalerAuth, spec_of};
use stowplan_core::names::name_of;
use stowplan_core::schema::{Any, At, BackingService, Map, Place, Scale, ScaleRule, Scaler, Text};
use stowplan_core::simulate::scale::Scaling;
use yew::prelude::*;

use super::{Control, Form, collection, fold, own_fields};
use crate::pictures::Chart;
use crate::widgets::{Choice, div, labelled, select};

pub fn editor(form: &Form, scale: &At<Scale>) -> Html {
    let Some(app) = scale.workload().and_then(|workload| workload.as_app()) else { return Html::default() };
    let named =
        |rule: &At<ScaleRule>| Some((rule.name().raw().unwrap_or_default().to_owned(), Scaling::of(&app, Some(rule))?));
    let rules: Vec<_> = match &scale.rules().items()[..] {
        [] => Vec::from_iter(Scaling::of(&app, None).map(|scaling| ("Azure's default".to_owned(), scaling))),
        rules => rules.iter().filter_map(named).collect(),
    };
    let price = ReplicaPrice::of(&app.base()).filter(|_| form.ui.shows_cost());
    let limits: Vec<_> = own_fields(scale).into_iter().filter(|field| field.kind.is_scalar()).collect();
    Html::from_iter([form.fields(&limits), html! { <Chart {rules} {price} /> }, form.field(&scale.rules())])
}

/// A rule of an app or of a job.
pub fn rule(form: &Form, rule: &Place) -> Html {
    let of_app = rule.kind.is::<ScaleRule>().then(|| rule.cast::<ScaleRule>());
    let spec = spec_of(rule);

    let is_offered = |it: &&ScalerSpec| {
        of_app.is_some()
            || !matches!(it.kind, "http" | "tcp" | "cpu" | "memory")
            || spec.is_some_and(|own| own.kind == it.kind)
    };
    let mut sources: Vec<_> =
        SCALERS.iter().filter(is_offered).map(|spec| Choice::new(spec.kind, spec.title)).collect();
    sources.push(Choice::new("", "Another KEDA scaler"));
    let path = rule.path.clone();
    let onchoose = form.ui.send.reform(move |kind| Change::SetScaler(path.clone(), kind).into());
    let source = labelled("Scales on", select(spec.map_or("", |spec| spec.kind), sources, onchoose).view());
    let head = div("grid", [name_of(rule).map(|name| form.field(&name)).unwrap_or_default(), source]);

    let body = match of_app {
        Some(rule) if rule.azure_queue().is_set() => form.contents(&rule.azure_queue()),
        Some(rule) if rule.http().is_set() => scaler(form, &rule.http().cast(), spec, false),
        Some(rule) if rule.tcp().is_set() => scaler(form, &rule.tcp().cast(), spec, false),
        Some(rule) => scaler(form, &rule.custom(), spec, true),
        None => scaler(form, &rule.cast(), spec, true),
    };
    Html::from_iter([head, body])
}

fn scaler(form: &Form, scaler: &At<Scaler>, spec: Option<&ScalerSpec>, is_custom: bool) -> Html {
    let (metadata, auth, identity) = (scaler.metadata(), scaler.auth(), scaler.identity());
    let service = scaler.service();
    let signs_in = spec.is_none_or(|spec| !spec.secrets.is_empty()) && !service.is_set();
    let takes_identity = spec.is_some_and(|spec| spec.identity.is_some()) && !service.is_set();
    let uses_identity = identity.is_set();
    let (mut common, mut more) = (Vec::new(), Vec::new());
    let mut is_more_needed = false;
    let mut put = |is_common: bool, place: &Place| {
        is_more_needed |= !is_common && (form.needs_attention(place) || place.is_set() && place.key() != "type");
        if is_common { &mut common } else { &mut more }.push(super::keyed(place.key().to_owned(), form.field(place)));
    };
    if is_custom {
        // It stays where it is while it is typed, even as it spells a scaler that has a form.
        put(spec.is_none() || form.has_focus(&scaler.kind()), &scaler.kind());
    }
    let can_watch = |service: &At<BackingService>| {
        service.declared().is_some_and(|it| it.scalers.iter().any(|own| scaler.kind().is(own.kind)))
    };
    if is_custom && (service.is_set() || form.ui.project.services().values().iter().any(can_watch)) {
        put(true, &service);
    }
    put(signs_in && (!uses_identity || auth.is_set()), &auth);
    put(uses_identity || spec.is_none(), &identity);

    let keys = spec.map(|spec| known_keys(form, &metadata, spec, uses_identity)).unwrap_or_default();
    let way = if takes_identity { sign_in(form, scaler) } else { Html::default() };
    let is_free = |entry: &At<Any>| spec.is_none_or(|spec| spec.key(entry.key()).is_none());
    let free: Vec<_> = metadata.children().into_iter().filter(is_free).collect();
    let title = if spec.is_some() { "Other metadata" } else { "Metadata" };
    let free_rows = collection::items(form, &free);
    let is_free_common =
        spec.is_none() || !free.is_empty() || form.unshown.borrow().iter().any(|it| it.path == metadata.path);
    let free_group = super::keyed(
        "metadata".to_owned(),
        form.group(&metadata, title, collection::add_buttons(form, &metadata), free_rows),
    );
    if is_free_common { &mut common } else { &mut more }.push(free_group);
    Html::from_iter([
        div("grid", [keys, way, Html::from_iter(common)]),
        fold("More settings of this rule".to_owned(), is_more_needed, div("grid", [Html::from_iter(more)])),
    ])
}

fn known_keys(form: &Form, metadata: &At<Map<Text>>, spec: &ScalerSpec, uses_identity: bool) -> Html {
    let control = |key: &stowplan_core::azure::scalers::Key| {
        let place = metadata.get(key.name);
        let is_for_identity = key.help.contains("when an identity signs in");
        if is_for_identity && !uses_identity && !place.is_set() && !form.needs_attention(&place) {
            return Html::default();
        }
        let mut control = Control::new(form, &place);
        (control.label, control.help, control.keeps_empty) = (key.name.to_owned(), key.help, false);
        control.placeholder = key.default.unwrap_or_default().to_owned();
        control.choices.extend(key.options.iter().map(|option| Choice::plain(option)));
        control.view()
    };
    spec.keys.iter().map(control).collect()
}

fn sign_in(form: &Form, scaler: &At<Scaler>) -> Html {
    let value = ScalerAuth::of(scaler).map_or("", ScalerAuth::name);
    let mut choices = vec![Choice::new("secret", "A secret"), Choice::new("identity", "A managed identity")];
    if value.is_empty() {
        choices.push(Choice::new("", "Choose…"));
    }
    let path = scaler.path.clone();
    let onchoose = form.ui.send.reform(move |value: String| {
        Change::SignIn(path.clone(), if value == "identity" { ScalerAuth::Identity } else { ScalerAuth::Secret }).into()
    });
    labelled("Signs in with", select(value, choices, onchoose).view())
}
