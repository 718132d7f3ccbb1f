//! What a comparison cannot see or has to suppose, so that it can say so.

use std::collections::{BTreeSet, HashMap};

use super::matching::deployed;
use crate::Definition;
use crate::graph::{Spelling, subscription};
use crate::plan::{Expr, GROUP};
use crate::words::series;

/// More faults than this are only counted.
const MAX_FAULTS: usize = 5;

#[derive(Default)]
pub struct Assumptions {
    unknown_inputs: BTreeSet<String>,
    renamed_inputs: BTreeSet<(String, String)>,
    subscriptions: BTreeSet<String>,
    groups: BTreeSet<String>,
    foreign_images: BTreeSet<String>,
    ignores_tags: bool,
    shifts_released_addresses: bool,
}

impl Assumptions {
    /// Notes what holds for one stage, and makes both sides spell alike what is supposed to be the same.
    pub fn make<'g>(&mut self, old: &mut Spelling<'g>, new: &mut Spelling<'g>) {
        self.pair_inputs(old, new);
        self.suppose_group(old, new);
        self.suppose_group(new, old);
        let supposed = subscription_named_by(old, new).or_else(|| subscription_named_by(new, old));
        self.subscriptions.extend(supposed.clone());
        old.subscription.clone_from(&supposed);
        new.subscription = supposed;
        self.unknown_inputs.extend(new.graph.unknown_inputs.keys().cloned());
        for (_, vertex) in deployed(new) {
            self.ignores_tags |= vertex.keeps_tags;
            if vertex.keeps_image {
                self.foreign_images.insert(new.brief(&vertex.name));
            }
        }
        self.shifts_released_addresses |= shifts_released_addresses(old, new);
    }

    /// A template does not name its group. So where a definition leaves that open, it is the other definition's.
    fn suppose_group(&mut self, open: &mut Spelling, other: &Spelling) {
        let Some((own, its)) = open.graph.vertices.get(GROUP).zip(other.graph.vertices.get(GROUP)) else { return };
        let Expr::Input(key) = &own.name.expr else { return };
        if own.state.is_none() && own.name.field.is_none() && own.name != its.name {
            open.group = Some((key.clone(), other.exact(&its.name)));
            self.groups.insert(other.brief(&its.name));
        }
    }

    /// A secret input that is gone, and a new one in all the same places, are one input under two names. Any other
    /// input may name a resource, so a wrong guess about it could hide a replacement.
    fn pair_inputs(&mut self, old: &mut Spelling, new: &Spelling) {
        let (before, after) = (&old.graph.unknown_inputs, &new.graph.unknown_inputs);
        let mut fresh: Vec<_> =
            after.iter().filter(|(key, input)| input.is_secret && !before.contains_key(*key)).collect();
        for (key, input) in before.iter().filter(|(key, input)| input.is_secret && !after.contains_key(*key)) {
            if let Some(position) = fresh.iter().position(|(_, other)| other.uses == input.uses) {
                let (new_key, _) = fresh.remove(position);
                old.aliases.insert(key.clone(), new_key.clone());
                self.renamed_inputs.insert((key.clone(), new_key.clone()));
            }
        }
    }

    pub fn into_sentences(self) -> Vec<String> {
        let list =
            |names: &BTreeSet<String>| series(&names.iter().map(|it| format!("`{it}`")).collect::<Vec<_>>(), "and");
        let mut sentences = Vec::new();
        if !self.unknown_inputs.is_empty() {
            sentences.push(format!("The values that are given at deployment: {}.", list(&self.unknown_inputs)));
        }
        for (old, new) in &self.renamed_inputs {
            sentences.push(format!("Whether `{new}` is given the value that `{old}` had. Stowplan assumes so."));
        }
        if !self.subscriptions.is_empty() {
            let ids = list(&self.subscriptions);
            sentences.push(format!("Whether you deploy into the subscription {ids}. Stowplan assumes so."));
        }
        if !self.groups.is_empty() {
            sentences.push(format!("Whether both deploy into the group {}. Stowplan assumes so.", list(&self.groups)));
        }
        if !self.foreign_images.is_empty() {
            sentences.push(format!("The image that azd or a pipeline deploys to {}.", list(&self.foreign_images)));
        }
        if self.ignores_tags {
            sentences.push("Tags, because `ignoreTagChanges` is on.".to_owned());
        }
        if self.shifts_released_addresses {
            sentences.push(
                "A state that Stowplan 0.1 wrote, in which addresses were numbered. If yours is one, apply the old \
                 definition again first, so that each resource is moved from its own number."
                    .to_owned(),
            );
        }
        sentences
    }
}

/// The subscription in an id on one side, where the other side has that resource in the project's own subscription.
fn subscription_named_by(side: &Spelling, other: &Spelling) -> Option<String> {
    let own = side.exact(&subscription());
    side.graph.vertices.iter().filter(|vertex| vertex.is_found).find_map(|vertex| {
        let parent = side.exact(&vertex.parent);
        let named = parent.split('/').nth(2).filter(|named| *named != own)?;
        let its = other.exact(&other.graph.vertices[other.graph.counterpart_of(vertex)?].parent);
        (its != parent && its.replace(&own, named) == parent).then(|| named.to_owned())
    })
}

/// Whether an address of release 0.1 leads to another resource on each side.
fn shifts_released_addresses<'g>(old: &Spelling<'g>, new: &Spelling<'g>) -> bool {
    let states = |side| deployed(side).filter_map(|(_, vertex)| vertex.state.as_ref());
    let led_to: HashMap<&String, &String> =
        states(old).filter_map(|state| Some((state.origins.first()?, &state.address))).collect();
    states(new).any(|state| {
        let earlier = state.origins.first().and_then(|origin| led_to.get(origin));
        earlier.is_some_and(|earlier| **earlier != state.address && !state.origins.contains(earlier))
    })
}

/// A sentence for each part of a definition that cannot be understood. `age` says which definition it is.
pub fn unreadable(definition: &Definition, age: &str) -> Vec<String> {
    let faults = crate::rules::type_errors(&definition.document);
    let mut sentences = Vec::new();
    for fault in faults.iter().take(MAX_FAULTS) {
        // The finding's own message may quote what was typed.
        sentences.push(format!("`{}` in the {age} definition, which has the error {}.", fault.path, fault.rule));
    }
    if faults.len() > MAX_FAULTS {
        sentences.push(format!("{} more such places in the {age} definition.", faults.len() - MAX_FAULTS));
    }
    sentences
}
