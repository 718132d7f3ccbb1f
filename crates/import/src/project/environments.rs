//! Sorts workloads by their environments. A definition has room for one.

use std::rc::Rc;

use stowplan_core::resources::{Attribute, ResourceKind};

use crate::evaluate::is_same;
use crate::graph::SourceGraph;
use crate::shapes::ShapedResource;
use crate::value::Val;

pub struct Group {
    /// The id of the environment.
    pub id: Val,
    pub members: Vec<Rc<ShapedResource>>,
    /// The instances of the members whose environment may be another.
    pub doubtful: Vec<usize>,
}

pub fn groups(graph: &mut SourceGraph, workloads: &[Rc<ShapedResource>]) -> Vec<Group> {
    let kinds = [ResourceKind::Environment, ResourceKind::Storage, ResourceKind::DaprComponent];
    let contents = kinds.map(|kind| graph.created(kind)).concat();
    let mut groups: Vec<Group> = Vec::new();
    for resource in workloads.iter().chain(&contents) {
        let id = graph.environment_of(resource);
        let is_own = |group: &Group| is_same(&group.id, &id) || group.id.is_null() && id.is_null();
        let position = groups.iter().position(is_own).unwrap_or(groups.len());
        if position == groups.len() {
            groups.push(Group { id, members: Vec::new(), doubtful: Vec::new() });
        }
        if resource.kind.is_workload() {
            groups[position].members.push(resource.clone());
        }
    }
    groups
}

/// The environment that an import takes, which is the same in every stage.
pub struct EnvironmentChoice {
    wanted: Option<String>,
    /// The address of the one that the first stage took.
    taken: Option<String>,
    /// The name of each that holds workloads, and whether it is taken.
    pub known: Vec<(String, bool)>,
}

impl EnvironmentChoice {
    pub fn new(wanted: Option<String>) -> Self {
        Self { wanted, taken: None, known: Vec::new() }
    }

    /// Gives the chosen group, with the workloads of each other one that may be the same environment.
    pub fn choose(&mut self, graph: &mut SourceGraph, mut groups: Vec<Group>) -> Option<Group> {
        groups.sort_by_key(|it| {
            (it.members.is_empty(), it.id.attribute_of(Attribute::ID).is_none(), usize::MAX - it.members.len())
        });
        let names: Vec<_> = groups.iter().map(|group| names_of(graph, &group.id)).collect();
        let has_name =
            |wanted: &String| names.iter().position(|own| own.iter().any(|it| it.eq_ignore_ascii_case(wanted)));
        let position = self.taken.iter().chain(&self.wanted).find_map(has_name).unwrap_or(0);
        let is_first_stage = self.taken.is_none();
        self.taken = self.taken.take().or(names.get(position)?.last().cloned());
        let mut chosen = groups.remove(position);
        let mut known = vec![(names[position].first().cloned().unwrap_or_default(), true)];
        let other_names = names.iter().enumerate().filter(|(at, _)| *at != position).map(|(_, names)| names);
        for (other, names) in groups.into_iter().zip(other_names).filter(|(other, _)| !other.members.is_empty()) {
            if graph.is_identified(&chosen.id) && graph.is_identified(&other.id) {
                known.push((names.first().cloned().unwrap_or_default(), false));
                continue;
            }
            // Templates that are deployed one by one each have their own parameter for the same environment.
            let [own, its] = [&chosen.id, &other.id].map(|id| spelling(graph, id));
            if own != its && !other.id.is_null() {
                chosen.doubtful.extend(other.members.iter().map(|member| member.id));
            }
            chosen.members.extend(other.members);
        }
        chosen.members.sort_by_key(|member| member.id);
        if is_first_stage {
            let is_found = self.wanted.as_ref().is_none_or(|wanted| has_name(wanted).is_some());
            self.known = known.into_iter().map(|(name, is_taken)| (name, is_taken && is_found)).collect();
        }
        Some(chosen)
    }
}

fn spelling(graph: &mut SourceGraph, id: &Val) -> Option<String> {
    let name = id.attribute_of(Attribute::ID).map(|instance| graph.evaluator.argument_of(instance, "name"));
    graph.evaluator.identity_of(name.as_ref().unwrap_or(id))
}

/// What a user may call an environment, the most telling first. The last is the same in every stage.
fn names_of(graph: &mut SourceGraph, id: &Val) -> Vec<String> {
    let Some(instance) = id.attribute_of(Attribute::ID) else {
        return Vec::from_iter(id.text().map(|id| crate::paths::name_of(&id).to_owned()));
    };
    let name = graph.evaluator.argument_of(instance, "name").text().map(|name| name.to_string());
    let label = graph.evaluator.instances.label_of(instance).map(String::from);
    [name, label, Some(graph.evaluator.instances[instance].address.clone())].into_iter().flatten().collect()
}
