//! Writes out what a definition's services bring: variables, secrets, scale rules, file shares and Dapr's metadata.
//!
//! Rules, policies and lowering read the result, so they need to know nothing of where a variable came from. Each node
//! that is added knows the field that caused it, and is added after what the user wrote, whose paths stay as they are.

mod scaling;
mod sidecars;
mod variables;
mod volumes;

use heck::ToKebabCase;
pub use variables::{Brought, offered_variables, variables_of};
pub(crate) use volumes::mount_name;

use crate::document::{Edit, Node, Path};
use crate::inputs::{Scope, free_key};
use crate::resources::{identity, sign_in};
use crate::schema::{At, Place, Workload};
use crate::services::Variable;

pub fn expand(document: &Node) -> Node {
    expand_workloads(document, &|_| true)
}

/// Leaves the workloads that are not wanted as they are.
pub(crate) fn expand_workloads(document: &Node, is_wanted: &dyn Fn(&Path) -> bool) -> Node {
    let scope = Scope::unresolved(document);
    let project = scope.project();
    let mut expansion = Expansion { document: document.clone() };
    for workload in project.workloads().into_iter().filter(|workload| is_wanted(&workload.path)) {
        if project.services().is_set() {
            variables::add(&mut expansion, &workload);
            scaling::add(&mut expansion, &workload);
            volumes::add(&mut expansion, &workload);
        }
        add_sign_in_secret(&mut expansion, &workload);
    }
    for component in project.environment().dapr_components().values() {
        sidecars::add(&mut expansion, &component);
    }
    expansion.document
}

/// An expanded document as one stage deploys it, unless that is all of it.
pub(crate) fn without_switched_off(scope: &Scope) -> Option<Node> {
    let services = scope.project().services();
    if !services.values().iter().any(|service| service.enabled().is_off()) {
        return None;
    }
    let mut edits = Vec::new();
    scope.project().walk(&mut |place| {
        let is_own_item = place.parent.is_some_and(|list| list.is_list() && list.cause().is_none());
        if is_own_item && place.causing_service().is_some_and(|key| services.get(key).enabled().is_off()) {
            edits.push(place.remove());
        }
    });
    edits.reverse();
    let mut document = scope.document.clone();
    document.apply(&edits);
    Some(document)
}

struct Expansion {
    document: Node,
}

impl Expansion {
    /// Sets what the user has left out.
    fn fill(&mut self, path: &Path, node: Node, cause: &Place) {
        if self.document.at(path).is_none_or(Node::is_null) && self.has_room_for(path) {
            self.document.apply(&[Edit::Remove(path.clone()), Edit::Set(path.clone(), node.caused_by(&cause.path))]);
        }
    }

    fn push(&mut self, list: &Path, item: Node, cause: &Place) {
        if self.has_room_for(&list.index(0)) {
            self.document.apply(&[Edit::Push(list.clone(), item.caused_by(&cause.path))]);
        }
    }

    /// A value of the wrong type on the way must stay, for its finding.
    fn has_room_for(&self, path: &Path) -> bool {
        path.ancestors().all(|step| match step.parent().and_then(|parent| self.document.at(parent)) {
            Some(holder) if step.last().is_some_and(|last| last.index().is_some()) => {
                holder.is_list() || holder.is_null()
            }
            Some(holder) => holder.is_map() || holder.is_null(),
            None => true,
        })
    }

    fn items(&self, list: &Path) -> &[Node] {
        self.document.at(list).map_or(&[], Node::items)
    }

    /// A name that no item of the list has.
    fn free_name(&self, list: &Path, wanted: &str) -> String {
        free_key(&wanted.to_kebab_case(), |name| {
            self.items(list).iter().any(|item| text_of(item, "name") == Some(name))
        })
    }

    /// The name of the secret that holds a service's value. It is added unless it has been already.
    fn secret(&mut self, secrets: &Path, service: &str, value: &Variable, cause: &Place) -> String {
        let holds_it = |item: &&Node| item.cause().is_some() && text_of(item, "value") == Some(&value.text);
        if let Some(name) = self.items(secrets).iter().find(holds_it).and_then(|item| text_of(item, "name")) {
            return name.to_owned();
        }
        let name = self.free_name(secrets, &format!("{service}-{}", value.key));
        self.push(secrets, named(&name, "value", &value.text), cause);
        name
    }
}

fn text_of<'n>(item: &'n Node, key: &str) -> Option<&'n str> {
    item.get(key)?.scalar()
}

/// An item with a name and one more key.
fn named(name: &str, key: &str, text: &str) -> Node {
    Node::map([("name", Node::text(name)), (key, Node::text(text))])
}

fn add_sign_in_secret(expansion: &mut Expansion, workload: &At<Workload>) {
    let Some(sign_in) = workload.as_app().map(|app| app.sign_in()).filter(|it| it.is_secretless()) else { return };
    let secrets = workload.configuration().secrets();
    if secrets.items().iter().all(|secret| !secret.name().is(sign_in::IDENTITY_SECRET)) {
        let client_id = workload.identity_reference(identity::CLIENT_ID);
        expansion.push(&secrets.path, named(sign_in::IDENTITY_SECRET, "value", &client_id), &sign_in);
    }
}

impl<'a> Place<'a> {
    /// Whether the expansion has added it.
    pub fn is_added(&self) -> bool {
        self.node.is_some_and(|node| node.cause().is_some())
    }

    /// The field of the definition that brought this about, which for most is the place itself.
    pub fn cause(&self) -> &Path {
        self.node.and_then(Node::cause).unwrap_or(&self.path)
    }

    /// The key of the service for whose sake it was added.
    pub(crate) fn causing_service(&self) -> Option<&'a str> {
        let cause = self.node?.cause()?;
        match cause.steps()[..] {
            [_, _, uses, key, ..] if uses.key() == Some("uses") && self.workload().is_some() => key.key(),
            _ => self.scope.document.at(cause)?.scalar(),
        }
    }
}
