//! Terraform addresses that follow from what a resource is, and not from where it stands in the file.
//!
//! Release 0.1 used each resource's numbered label and symbol. Where the address differs from those, they count as an
//! earlier address, and the output moves the resource.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;

use super::Lowering;
use super::names::{plain_label, plain_symbol};
use crate::checksum::tag;
use crate::inputs::free_key;
use crate::plan::{Address, Plan, Resource, ResourceId};
use crate::reference::Part;
use crate::resources::{Attribute, Owner, ResourceKind};
use crate::schema::Place;

/// The words of an [`Address`], with keys as they were typed.
#[derive(Clone, PartialEq)]
pub(super) struct Stem {
    pub in_kind: String,
    pub in_plan: String,
}

impl Stem {
    pub fn of(words: String) -> Self {
        Self { in_kind: words.clone(), in_plan: words }
    }

    fn plain(&self) -> Address {
        Address { in_kind: plain_label(&self.in_kind), in_plan: plain_symbol(&self.in_plan).to_snake_case() }
    }
}

/// How an input stands in an address. One that stages set goes by its key, and any other by its default, so that
/// neither another stage's value nor turning a value into an input changes an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inputs {
    AsNow,
    /// As before its first stage value came, or after its last one goes.
    TheOtherWay,
}

impl Lowering<'_> {
    /// For an address that is made of a value.
    pub(super) fn set_stem(&mut self, id: ResourceId, stem: impl Fn(Inputs) -> Stem) {
        let (own, other) = (stem(Inputs::AsNow), stem(Inputs::TheOtherWay));
        if other != own {
            self.resource(id).earlier_addresses.push(other.plain());
        }
        self.stems[id] = own;
    }

    /// A workload's key and kind, since an app and a job may share a key. Any other resource goes by its own stem.
    pub(super) fn words_for(&self, id: ResourceId) -> String {
        let (kind, words) = (self.plan.resources[id].kind, &self.stems[id].in_kind);
        if kind.is_workload() { format!("{} {words}", kind.noun()) } else { words.clone() }
    }
}

pub(super) fn words_for_text(place: &Place, inputs: Inputs) -> String {
    let spell = |part: &Part| match part {
        Part::Literal(text) => (*text).to_owned(),
        Part::Input(key) => default_in_address(place, key, inputs).unwrap_or(key).to_owned(),
        Part::Attribute(owner, _) => owner.to_string(),
    };
    place.parts().iter().map(spell).collect()
}

fn default_in_address<'a>(place: &Place<'a>, key: &str, inputs: Inputs) -> Option<&'a str> {
    let input = place.project().inputs().get(key);
    let is_set_by_stages = input.given_values().len() > 1;
    input.default().raw().filter(|_| is_set_by_stages == (inputs == Inputs::TheOtherWay))
}

/// A few words that tell one scope or principal from any other.
pub(super) fn words_for_id(place: &Place, inputs: Inputs) -> String {
    match place.parts()[..] {
        [Part::Attribute(Owner::Single(kind), Attribute::ID)] => kind.declaration().symbol.to_owned(),
        [Part::Attribute(Owner::Keyed(kind, key), _)] => format!("{} {key}", kind.noun()),
        [Part::Input(key)] if default_in_address(place, key, inputs).is_none() => key.to_owned(),
        _ => {
            let id = words_for_text(place, inputs).to_lowercase();
            let name = id.trim_end_matches('/').rsplit('/').next().unwrap_or(&id);
            let length = if crate::azure::is_guid(name) { 8 } else { 24 };
            format!("{} {}", name.chars().take(length).collect::<String>(), tag(&id))
        }
    }
}

fn numbered(resource: &Resource) -> Address {
    Address { in_kind: resource.label.clone(), in_plan: resource.symbol.to_snake_case() }
}

/// One resource's wish for a label.
struct Claim<'s> {
    /// The kind whose labels it must differ from; None if it must differ from all.
    namespace: Option<ResourceKind>,
    kind: ResourceKind,
    words: &'s str,
    plain: String,
    numbered: String,
}

pub(super) fn assign(plan: &mut Plan, stems: &[Stem]) {
    let (mut in_kind, mut in_plan) = (Vec::new(), Vec::new());
    for (resource, stem) in plan.resources.iter().zip(stems).filter(|(it, _)| it.existing.is_none()) {
        let (kind, plain) = (resource.kind, stem.plain());
        let numbered = if matches!(kind, ResourceKind::Backing(_)) { stem.plain() } else { numbered(resource) };
        let claim = |namespace, words, plain, numbered| Claim { namespace, kind, words, plain, numbered };
        in_kind.push(claim(Some(kind), &stem.in_kind, plain.in_kind, numbered.in_kind));
        in_plan.push(claim(None, &stem.in_plan, plain.in_plan, numbered.in_plan));
    }
    // A look-up is not kept in the state, so its address may change at no cost.
    for resource in &mut plan.resources {
        resource.address = numbered(resource);
    }
    let created = plan.resources.iter_mut().filter(|resource| resource.existing.is_none());
    for ((resource, in_kind), in_plan) in created.zip(settle(&in_kind)).zip(settle(&in_plan)) {
        resource.address = Address { in_kind, in_plan };
    }
}

/// Gives each claim its plain label, or a tagged one where another has a right to that.
///
/// Terraform cannot move a resource away from an address that is still declared, so no claim gets another's number.
fn settle(claims: &[Claim]) -> Vec<String> {
    let mut rivals: HashMap<_, Vec<&Claim>> = HashMap::new();
    for claim in claims {
        rivals.entry((claim.namespace, &claim.plain)).or_default().push(claim);
    }
    let numbered: HashSet<_> = claims.iter().map(|claim| (claim.namespace, &claim.numbered)).collect();
    let mut taken = HashSet::new();
    let mut labels = Vec::new();
    for claim in claims {
        let key = (claim.namespace, &claim.plain);
        let has_twin = rivals[&key].iter().filter(|rival| rival.kind == claim.kind).count() > 1;
        let was_anothers = claim.plain != claim.numbered && numbered.contains(&key);
        let wanted = if has_twin || was_anothers {
            format!("{}_{}", claim.plain, tag(&format!("{} {}", claim.kind.arm_type(), claim.words)))
        } else {
            claim.plain.clone()
        };
        let label = free_key(&wanted, |label| taken.contains(&(claim.namespace, label.to_owned())));
        taken.insert((claim.namespace, label.clone()));
        labels.push(label);
    }
    labels
}

/// Gives each resource the addresses that it has in `earlier`: the plans under earlier keys, the latest first.
pub(super) fn trace_back(plan: &mut Plan, earlier: &[Plan], has_upgrade_moves: bool) {
    // A rename adds nothing and moves nothing, so a resource has the same position in every plan. Only a dangling
    // reference to the earlier key breaks that, and it is an error.
    let has_same_resources =
        |other: &&Plan| other.resources.iter().map(|it| it.kind).eq(plan.resources.iter().map(|it| it.kind));
    let oldest_first: Vec<&Plan> = earlier.iter().rev().filter(has_same_resources).collect();
    for (id, resource) in plan.resources.iter_mut().enumerate().filter(|(_, it)| it.existing.is_none()) {
        let versions: Vec<&Resource> = oldest_first.iter().map(|plan| &plan.resources[id]).collect();
        // Release 0.1 had no services.
        if has_upgrade_moves && resource.service.is_none() {
            resource.earlier_addresses.insert(0, numbered(versions.first().unwrap_or(&&*resource)));
        }
        resource.earlier_addresses.extend(versions.iter().map(|version| version.address.clone()));
        // Nobody can name the identity that is added for a workload, so only this keeps it through a rename.
        let is_added = resource.kind == ResourceKind::Identity && resource.field.as_ref().and_then(Owner::at).is_none();
        if is_added && let Some(oldest) = versions.first() {
            resource.name = oldest.name.clone();
        }
    }
    for (position, workload) in plan.workloads.iter_mut().enumerate() {
        for version in oldest_first.iter().filter_map(|plan| plan.workloads.get(position)) {
            for (domain, earlier) in workload.domains.iter_mut().zip(&version.domains) {
                domain.earlier_labels.extend(earlier.earlier_labels.iter().cloned());
            }
        }
    }
}
