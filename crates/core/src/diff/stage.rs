//! Decides the effect on each resource of one stage, and follows a replacement to all that it takes with it.

use std::collections::HashSet;

use super::matching::{address, deployed, partners};
use super::settings::{Comparison, Difference, Fate};
use super::{Change, Effect, adoption, advice};
use crate::document::Path;
use crate::graph::{Presence, Spelling, Vertex};
use crate::plan::{Provider, ResourceId};
use crate::resources::{Disruption, FixedBy, Owner, ResourceKind};
use crate::schema::{MOVED_FROM, PROVIDER};

/// What makes a resource the one that it is.
const IDENTITY: [&str; 4] = ["type", "name", "parent", "location"];

/// `naming` is the field to blame for a default name that has changed.
pub fn compare(
    old: &Spelling,
    new: &Spelling,
    naming: Option<&Path>,
    is_sensitive: &dyn Fn(&Path) -> bool,
) -> Vec<Change> {
    let partners = partners(old, new);
    let mut fates = vec![Fate::default(); new.graph.vertices.len()];
    let mut is_pending = vec![false; fates.len()];
    let mut changes = Vec::new();
    for id in new.graph.in_order().into_iter().filter(|id| new.graph.vertices[*id].is_present()) {
        let vertex = &new.graph.vertices[id];
        let earlier = partners[id].or_else(|| old.graph.counterpart_of(vertex)).map(|id| &old.graph.vertices[id]);
        let comparison = Comparison { old, new, fates: &fates, is_sensitive };
        let mut differences = earlier.map_or(Vec::new(), |earlier| comparison.bodies(earlier, vertex));
        for difference in differences.iter_mut().filter(|difference| difference.causes.is_empty()) {
            difference.causes.extend(naming.filter(|_| difference.arm == "name").or(vertex.origin.as_ref()).cloned());
        }
        if vertex.is_found {
            differences.retain(is_of_identity);
            fates[id] = fate_of_lookup(vertex, &differences, &is_pending, &changes, new);
            continue;
        }
        let own = match partners[id] {
            Some(partner) => changes_to(old, partner, new, id, differences),
            None => vec![creation(old, new, id, differences)],
        };
        is_pending[id] = own.iter().any(|change| !matches!(change.effect, Effect::Move | Effect::Destroy));
        if let Some(renewal) = own.iter().find(|change| matches!(change.effect, Effect::Create | Effect::Replace)) {
            // A template knows a new resource's id beforehand.
            let is_unknown = renewal.effect == Effect::Replace || vertex.state.is_some();
            fates[id] = Fate { is_unknown, causes: renewal.causes.clone() };
        }
        changes.extend(own);
    }
    let taken_over: HashSet<ResourceId> = partners.into_iter().flatten().collect();
    for (id, _) in deployed(old).filter(|(id, _)| !taken_over.contains(id)) {
        changes.push(departure(old, id, new, &fates));
    }
    advice::on_locks(old, &mut changes);
    changes.extend(output_changes(&Comparison { old, new, fates: &fates, is_sensitive }));
    changes
}

fn is_of_identity(difference: &Difference) -> bool {
    IDENTITY.contains(&difference.arm.as_str())
}

fn causes_of(differences: &[Difference]) -> Vec<Path> {
    let mut seen = HashSet::new();
    differences.iter().flat_map(|difference| &difference.causes).filter(|cause| seen.insert(*cause)).cloned().collect()
}

fn change(effect: Effect, address: String, differences: &[Difference]) -> Change {
    let (causes, details) = (causes_of(differences), differences.iter().map(Difference::detail).collect());
    Change { effect, address, stage: None, causes, from: None, details, advice: Vec::new() }
}

/// Terraform puts off a look-up that reads a resource which is about to change, so nothing of it is known in time.
fn fate_of_lookup(
    vertex: &Vertex,
    differences: &[Difference],
    is_pending: &[bool],
    changes: &[Change],
    new: &Spelling,
) -> Fate {
    let mut fate = Fate { is_unknown: false, causes: causes_of(differences) };
    if let Some(need) = vertex.needs.iter().find(|need| is_pending[**need] && vertex.state.is_some()) {
        fate.is_unknown = true;
        let awaited = address(new, *need);
        fate.causes.extend(changes.iter().filter(|it| it.address == awaited).flat_map(|it| it.causes.clone()));
    }
    fate
}

/// `differences` are those from the resource that stood for the same part of the definition, if there was one.
fn creation(old: &Spelling, new: &Spelling, id: ResourceId, mut differences: Vec<Difference>) -> Change {
    let vertex = &new.graph.vertices[id];
    differences.retain(is_of_identity);
    let mut creation = change(Effect::Create, address(new, id), &differences);
    if creation.causes.is_empty() {
        creation.causes.extend(switch_of(vertex, old).or_else(|| vertex.origin.clone()));
    }
    creation.details = Vec::from_iter(describe_grant(new, vertex));
    creation.advice.extend(advice::on_creation(old, new, id));
    creation
}

/// The field that switches a resource off on the other side.
fn switch_of(vertex: &Vertex, other: &Spelling) -> Option<Path> {
    match &other.graph.vertices[other.graph.counterpart_of(vertex)?].presence {
        Presence::Absent(field) => field.clone(),
        Presence::Certain | Presence::When(_) => None,
    }
}

fn describe_grant(side: &Spelling, vertex: &Vertex) -> Option<String> {
    let grant = vertex.grant()?;
    Some(format!("{} for {} on {}", side.brief(grant.role), side.brief(grant.principal), side.brief(grant.scope)))
}

/// What becomes of an old resource that nothing takes over.
fn departure(old: &Spelling, id: ResourceId, new: &Spelling, fates: &[Fate]) -> Change {
    let vertex = &old.graph.vertices[id];
    let mut departure = change(Effect::Destroy, address(old, id), &[]);
    departure.causes = new.graph.counterpart_of(vertex).map_or(Vec::new(), |id| fates[id].causes.clone());
    if departure.causes.is_empty() {
        departure.causes.extend(switch_of(vertex, new).or_else(|| vertex.origin.clone()));
    }
    departure.details.extend(describe_grant(old, vertex));
    let absorbs = |(_, other): &(ResourceId, &Vertex)| {
        other.state.as_ref().zip(vertex.state.as_ref()).is_some_and(|(it, own)| it.absorbs.contains(&own.address))
    };
    let left_by = adoption::left_by(&departure.address, &new.graph.left_running).cloned();
    if vertex.state.is_none() || new.graph.vertices.is_empty() || left_by.is_some() {
        departure.effect = Effect::Orphan;
        departure.causes.extend(left_by);
        departure.advice.extend(advice::on_orphan(old, id, new));
    } else if vertex.kind == ResourceKind::Domain
        && let Some((holder, _)) = deployed(new).find(absorbs)
    {
        departure.effect = Effect::Move;
        departure.from = Some(std::mem::replace(&mut departure.address, address(new, holder)));
    } else {
        departure.advice = advice::on_destruction(old, id, new);
    }
    departure
}

/// The changes to a resource that is there before and after.
fn changes_to(
    old: &Spelling,
    partner: ResourceId,
    new: &Spelling,
    id: ResourceId,
    differences: Vec<Difference>,
) -> Vec<Change> {
    let (before, after) = (&old.graph.vertices[partner], &new.graph.vertices[id]);
    let own = address(new, id);
    let mut changes = Vec::new();
    if let Presence::When(condition) = &after.presence
        && !matches!(&before.presence, Presence::When(earlier) if old.exact(earlier) == new.exact(condition))
    {
        let effect = if after.state.is_some() { Effect::Destroy } else { Effect::Orphan };
        let mut doubt = change(effect, own.clone(), &[]);
        doubt.causes.extend(condition.field.clone().or_else(|| after.origin.clone()));
        doubt.advice.push(format!("This happens only if {} is false at deployment.", new.brief(condition)));
        changes.push(doubt);
    }
    if after.state.is_some() && address(old, partner) != own {
        let mut movement = change(Effect::Move, own.clone(), &[]);
        movement.from = Some(address(old, partner));
        movement.causes.extend(cause_of_move(before, after));
        movement.advice.extend(advice::on_move(before, after));
        changes.push(movement);
    }
    let (fixed, others): (Vec<_>, Vec<_>) = differences.into_iter().partition(|it| is_fixed(it, before, after));
    if !fixed.is_empty() {
        let mut replacement = change(Effect::Replace, own, &fixed);
        replacement.advice = advice::on_replacement(before, after, fixed.iter().any(is_of_identity));
        if let Some(twin) = new.find(old.id(partner)).filter(|twin| *twin != id) {
            replacement.advice.insert(0, advice::way_to_keep(old, partner, new, twin));
        }
        replacement.details.extend(others.iter().map(Difference::detail));
        changes.push(replacement);
    } else if !others.is_empty() {
        changes.push(update(before, after, own, &others));
    }
    changes
}

fn cause_of_move(old: &Vertex, new: &Vertex) -> Option<Path> {
    let origin = new.origin.clone()?;
    let has_new_key = old.origin != new.origin && Owner::at(&origin).is_some();
    Some(match (old.provider != new.provider, has_new_key) {
        (true, _) => origin.key(PROVIDER.key),
        (false, true) => origin.key(MOVED_FROM.key),
        (false, false) => origin,
    })
}

/// Whether it takes a new resource to make this change.
fn is_fixed(difference: &Difference, old: &Vertex, new: &Vertex) -> bool {
    let is_on_azurerm = matches!(new.provider, Provider::Azurerm | Provider::CloudAstro);
    is_of_identity(difference)
        || breaks(difference, old, new, FixedBy::Azure)
        || is_on_azurerm && breaks(difference, old, new, FixedBy::Azurerm)
}

fn breaks(difference: &Difference, old: &Vertex, new: &Vertex, by: FixedBy) -> bool {
    new.kind.declaration().fixed.iter().any(|fixed| {
        let counts =
            || fixed.counts.is_none_or(|counts| counts(old.body.get_at(fixed.arm), new.body.get_at(fixed.arm)));
        fixed.by == by && difference.is_within(fixed.arm) && counts()
    })
}

fn update(old: &Vertex, new: &Vertex, address: String, differences: &[Difference]) -> Change {
    let mut update = change(Effect::Update, address, differences);
    for (arm, disruption) in new.kind.declaration().disruptions {
        let effect = match disruption {
            Disruption::Revision => Effect::Revision,
            Disruption::Restart | Disruption::Stale => Effect::Restart,
            Disruption::Emptied => Effect::Replace,
            Disruption::Resized if new.provider == Provider::Azurerm => Effect::Update,
            Disruption::Resized => continue,
        };
        if differences.iter().any(|difference| difference.is_within(arm)) {
            update.effect = update.effect.min(effect);
            update.advice.extend(advice::on_disruption(*disruption));
        }
    }
    for refused in differences.iter().filter(|difference| breaks(difference, old, new, FixedBy::Refusal)) {
        update.advice.push(format!("Azure refuses this change of `{}`, so the deployment fails.", refused.subject));
    }
    update.advice.dedup();
    update
}

fn output_changes(comparison: &Comparison) -> Vec<Change> {
    let (old, new) = (&comparison.old.graph.outputs, &comparison.new.graph.outputs);
    let mut changes = Vec::new();
    for (name, _) in new.iter().chain(old.iter().filter(|(name, _)| new.iter().all(|(own, _)| own != name))) {
        let [before, after] = [old, new].map(|side| side.iter().find(|(own, _)| own == name).map(|(_, value)| value));
        if let Some(difference) = comparison.value("value", before, after) {
            changes.push(change(Effect::Update, format!("output.{name}"), &[difference]));
        }
    }
    changes
}
