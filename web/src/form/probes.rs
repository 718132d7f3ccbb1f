//! A container's probes, under the timeline of what they will do.

use stowplan_core::document::{Edit, Node};
use stowplan_core::editing::Change;
use stowplan_core::schema::{Any, At, Container, List, Probe};
use stowplan_core::simulate::probes::Probes;
use yew::prelude::*;

use super::{Form, collection};
use crate::pictures::Timeline;
use crate::widgets::{Choice, div, labelled, select};

pub fn editor(form: &Form, probes: &At<List<Probe>>) -> Html {
    let app = probes.workload().and_then(|workload| workload.as_app());
    let port = app.and_then(|app| app.ingress().target_port().node.map(|port| port.value.clone().into()));
    let add = |kind: &&str| {
        let check = Node::map([("path", Node::text("/")), ("port", port.clone().unwrap_or(Node::bare(8080)))]);
        let mut probe = Node::map([("type", Node::text(kind)), ("httpGet", check.inline())]);
        if *kind == "Startup" {
            *probe.entry("failureThreshold") = Node::bare(10);
        }
        form.add_button(format!("Add {}", kind.to_lowercase()), Change::Push(probes.path.clone(), probe))
    };
    let is_missing = |kind: &&&str| probes.items().iter().all(|probe| !probe.kind().is(kind));
    let buttons = ["Startup", "Readiness", "Liveness"].iter().filter(is_missing).map(add).collect();
    let timeline = probes.enclosing::<Container>().and_then(|container| Probes::of(&container));
    let contents = [html! { <Timeline probes={timeline} /> }, collection::items(form, &probes.children())];
    form.group(probes, &collection::of_container(probes), buttons, Html::from_iter(contents))
}

pub fn probe(form: &Form, probe: &At<Probe>) -> Html {
    let (http, tcp) = (probe.http_get(), probe.tcp_socket());
    let is_tcp = tcp.is_set() && !http.is_set();
    let (old, new) = if is_tcp { (tcp.path.clone(), http.path.clone()) } else { (http.path.clone(), tcp.path.clone()) };
    let port = probe.port().node.map(|port| ("port", port.clone()));
    let switch = Change::Apply(vec![Edit::Remove(old), Edit::Set(new, Node::map(port).inline())]);
    let choices = vec![Choice::new("http", "HTTP request"), Choice::new("tcp", "TCP connection")];
    let kind = select(if is_tcp { "tcp" } else { "http" }, choices, form.ui.on(switch.into())).view();

    let mut fields: Vec<At<Any>> = if is_tcp { tcp.children() } else { http.children() };
    fields.extend(probe.children::<Any>().into_iter().filter(|field| field.kind.is_scalar() && field.key() != "type"));
    Html::from_iter([div("grid", [form.field(&probe.kind()), labelled("Check", kind)]), form.fields(&fields)])
}
