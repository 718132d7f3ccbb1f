//! A container's probes, under the timeline of what they will do.

use stowplan_core::editing::{Change, starters};
use stowplan_core::schema::{Any, At, Container, List, Probe};
use stowplan_core::simulate::probes::Probes;
use yew::prelude::*;

use super::{Control, Form, collection};
use crate::pictures;
use crate::widgets::{Choice, div, labelled, select};

pub const START_KEY: &str = "startupSeconds";
/// The timeline needs a number before the user has given one.
const SUPPOSED_START: i64 = 20;

pub fn editor(form: &Form, probes: &At<List<Probe>>) -> Html {
    let Some(container) = probes.enclosing::<Container>() else { return Html::default() };
    let add = |kind: &&str| {
        let probe = starters::probe(probes, kind);
        form.add_button(format!("Add {}", kind.to_lowercase()), Change::Push(probes.path.clone(), probe))
    };
    let is_missing = |kind: &&&str| probes.items().iter().all(|probe| !probe.kind().is(kind));
    let buttons = ["Startup", "Readiness", "Liveness"].iter().filter(is_missing).map(add).collect();
    let start = container.startup_seconds();
    let mut question = Control::new(form, &start);
    question.placeholder = SUPPOSED_START.to_string();
    let seconds = if start.is_set() { start.get() } else { Some(SUPPOSED_START) };
    let picture = div("picture", [div("grid", [question.view()]), pictures::timeline(Probes::of(&container), seconds)]);
    let contents = [picture, collection::items(form, &probes.children())];
    form.group(probes, &collection::of_container(probes), buttons, Html::from_iter(contents))
}

pub fn probe(form: &Form, probe: &At<Probe>) -> Html {
    let (http, tcp) = (probe.http_get(), probe.tcp_socket());
    let (is_tcp, path) = (probe.check_key() == "tcpSocket", probe.path.clone());
    let onchoose = form.ui.send.reform(move |check: String| {
        Change::SetCheck(path.clone(), if check == "tcp" { "tcpSocket" } else { "httpGet" }).into()
    });
    let choices = vec![Choice::new("http", "HTTP request"), Choice::new("tcp", "TCP connection")];
    let kind = select(if is_tcp { "tcp" } else { "http" }, choices, onchoose).view();

    let mut fields: Vec<At<Any>> = if is_tcp { tcp.children() } else { http.children() };
    fields.extend(probe.children::<Any>().into_iter().filter(|field| field.kind.is_scalar() && field.key() != "type"));
    Html::from_iter([div("grid", [form.field(&probe.kind()), labelled("Check", kind)]), form.fields(&fields)])
}
