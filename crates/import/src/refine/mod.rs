//! Makes a converted definition read as its author would have written it. Only `managed` changes what it deploys.

pub mod gates;
pub mod managed;
mod shared_env;
mod uses;

use std::collections::HashSet;

use stowplan_core::document::{Edit, Node, Path};
use stowplan_core::inputs::Scope;
use stowplan_core::lower::lower;
use stowplan_core::reference::{Part, fold_key};
use stowplan_core::rules::sources::ON_AZAPI;
use stowplan_core::schema::{Declared, Project};
use stowplan_core::{Definition, Finding, Options, Target};

use crate::convert::Keys;

/// Variables may then come in another order, which would give an app that is running a new revision.
pub fn shorten(document: &mut Node, keys: &mut Keys) {
    uses::recognise(document);
    shared_env::gather(document, keys);
}

/// Puts each resource on azapi that has a setting which azurerm lacks.
pub fn choose_providers(document: &mut Node) -> Vec<Finding> {
    let findings = Definition { document: document.clone() }.check(&Options::for_target(Target::Terraform));
    let mut notes = Vec::new();
    for finding in findings.iter().filter(|finding| finding.is_error()) {
        let mut edits = finding.fixes.iter().flat_map(|fix| &fix.edits);
        let is_provider = |edit: &&Edit| edit.path().last().and_then(|step| step.key()) == Some("provider");
        let Some(edit) = edits.find(is_provider).filter(|edit| document.at(edit.path()).is_none()) else { continue };
        let (Some(owner), Some(key)) = (edit.path().parent(), finding.path.last().and_then(|it| it.key())) else {
            continue;
        };
        let message =
            format!("azurerm cannot deploy `{key}` as it is here, so Terraform deploys `{owner}` with azapi.");
        notes.push(ON_AZAPI.finding(document.origin_near(&finding.path), message));
        document.apply(std::slice::from_ref(edit));
    }
    put_fields_in_order(document);
    notes
}

/// Stowplan gives the addresses of apps and of the registry without being asked.
pub fn drop_own_outputs(document: &mut Node) {
    const ADDRESSES: [&str; 4] = ["host", "loginServer", "defaultDomain", "staticIp"];
    if document.get("outputs").is_none() {
        return;
    }
    let outputs = Path::root().key("outputs");
    let mut plain = document.clone();
    plain.apply(&[Edit::Remove(outputs.clone())]);
    let own: HashSet<_> = lower(&plain, Target::Terraform).outputs.iter().map(|it| fold_key(&it.name)).collect();
    let scope = Scope::unresolved(document);
    let is_address = |part: &Part| matches!(part, Part::Attribute(_, attribute) if ADDRESSES.contains(&attribute.key));
    let mut kept = scope.project().outputs().values();
    kept.retain(|output| !own.contains(&fold_key(output.key())) || !output.parts().iter().any(is_address));
    let kept: Vec<_> = kept.iter().filter_map(|output| Some((output.key().to_owned(), output.node?.clone()))).collect();
    if !kept.is_empty() {
        plain.apply(&[Edit::Set(outputs, Node::map(kept))]);
    }
    *document = plain;
}

/// Removes the items of a list that are not wanted, and the list if none is left.
fn retain(holder: &mut Node, key: &str, is_wanted: impl Fn(&Node) -> bool) {
    let Some(list) = holder.get(key) else { return };
    let kept: Vec<_> = list.items().iter().filter(|item| is_wanted(item)).cloned().collect();
    if kept.is_empty() {
        holder.apply(&[Edit::Remove(Path::root().key(key))]);
    } else {
        *holder.entry(key).items_mut() = kept;
    }
}

fn text<'n>(node: &'n Node, key: &str) -> Option<&'n str> {
    node.get(key)?.scalar()
}

fn put_fields_in_order(document: &mut Node) {
    each_workload(document, |_, _| {});
}

/// Calls `change` for each app and job, with its key, and puts its fields in their usual order.
fn each_workload(document: &mut Node, mut change: impl FnMut(&str, &mut Node)) {
    for section in ["apps", "jobs"] {
        let Some(workloads) = document.get(section) else { continue };
        let mut entries = workloads.entries().to_vec();
        for (key, workload) in &mut entries {
            change(key, workload);
            *workload = in_order_of_fields(workload, section);
        }
        document.entry(section).value = Node::map(entries).value;
    }
}

fn in_order_of_fields(workload: &Node, section: &str) -> Node {
    let shape = Project::KIND.shape().and_then(|project| project.field(section)?.kind.item().shape());
    let mut entries = workload.entries().to_vec();
    entries.retain(|(key, node)| &**key != "configuration" || !node.entries().is_empty());
    entries.sort_by_cached_key(|(key, _)| shape.and_then(|shape| shape.fields().position(|field| field.key == &**key)));
    Node::map(entries).with_origin(workload.origin.clone())
}
