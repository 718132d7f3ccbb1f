//! In Compose every service reaches every port of every other. In Azure, only an ingress can be reached.

use std::collections::HashMap;

use heck::ToKebabCase;
use stowplan_core::document::{Entry, Node};
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::{Finding, Severity};

use crate::value::Val;

/// Warns wherever a service counts on reaching another in a way that will no longer work.
pub fn check(services: &[Entry], ingresses: &HashMap<&str, Val>, findings: &mut Vec<Finding>) {
    for (own, service) in services {
        let mut warn = |place: &Node, message: String| {
            findings.push_mut(LEFT_BEHIND.finding(place.origin.as_ref(), message)).severity = Severity::Warning;
        };
        for (place, name) in members(service.get("depends_on"), true) {
            if ingresses.get(name).is_some_and(Val::is_null) {
                warn(place, format!("`{name}` names no port, so it has no ingress and `{own}` cannot reach it."));
            }
        }
        for (place, text) in members(service.get("environment"), false) {
            let is_host = |(at, name): &(usize, &str)| {
                let (before, after) = (&text[..*at], &text[at + name.len()..]);
                let is_port = after.strip_prefix(':').is_some_and(|port| port.parse::<u16>().is_ok());
                let is_whole = (after.is_empty() || is_port) && (before.is_empty() || before.ends_with('='));
                before.ends_with("//") && !after.contains('@') || before.ends_with('@') || is_whole
            };
            for (at, name) in words(text).filter(is_host).filter(|(_, name)| *name != &**own) {
                let Some(ingress) = ingresses.get(name).filter(|ingress| !ingress.is_null()) else { continue };
                let (renamed, after) = (name.to_kebab_case(), &text[at + name.len()..]);
                let has_port = after.starts_with(':') && words(after).next().is_some_and(|(_, port)| port != "80");
                if has_port && !ingress.read("transport").is("tcp") {
                    warn(
                        place,
                        format!("In Azure `{name}` answers at `http://{renamed}`, on port 80. Change this address."),
                    );
                } else if renamed != name {
                    warn(place, format!("In Azure `{name}` is called `{renamed}`. Change this address."));
                }
            }
        }
    }
}

/// The items of a list, or the keys or values of a map.
fn members(node: Option<&Node>, wants_keys: bool) -> impl Iterator<Item = (&Node, &str)> {
    let listed = node.into_iter().flat_map(Node::items).filter_map(|item| Some((item, item.scalar()?)));
    let entries = node.into_iter().flat_map(Node::entries);
    listed.chain(entries.filter_map(move |(key, it)| Some((it, if wants_keys { key } else { it.scalar()? }))))
}

/// Each run of the characters of a host name, with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let runs = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"_-.".contains(byte));
    let mut next = 0;
    runs.filter_map(move |run| {
        let at = next;
        next += run.len() + 1;
        (!run.is_empty()).then(|| (at, &text[at..at + run.len()]))
    })
}
