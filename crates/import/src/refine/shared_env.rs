//! Gathers the variables that several workloads repeat into sets under `sharedEnv`.

use std::collections::{BTreeMap, HashMap, HashSet};

use stowplan_core::document::{self, Node};
use stowplan_core::inputs::input_key;

use super::{each_workload, retain, text};
use crate::convert::Keys;

/// Fewer read better where they are.
const MIN_VARIABLES: usize = 3;
const LISTS: [&str; 2] = ["containers", "initContainers"];

pub fn gather(document: &mut Node, keys: &mut Keys) {
    let mut workloads = Vec::new();
    let mut variables: Vec<(Node, Vec<usize>)> = Vec::new();
    let mut positions: HashMap<String, usize> = HashMap::new();
    each_workload(document, |key, workload| {
        for variable in shareable(workload) {
            let position = *positions.entry(document::write(&variable)).or_insert(variables.len());
            if position == variables.len() {
                variables.push((variable, Vec::new()));
            }
            variables[position].1.push(workloads.len());
        }
        workloads.push(key.to_owned());
    });
    let mut sets: BTreeMap<Vec<usize>, Vec<Node>> = BTreeMap::new();
    for (variable, holders) in variables.into_iter().filter(|(_, holders)| holders.len() > 1) {
        sets.entry(holders).or_default().push(variable);
    }
    let mut taken: Vec<Vec<(String, HashSet<String>)>> = vec![Vec::new(); workloads.len()];
    for (holders, set) in sets.into_iter().filter(|(_, set)| set.len() >= MIN_VARIABLES) {
        let names: HashSet<_> = set.iter().filter_map(|variable| text(variable, "name")).map(String::from).collect();
        let key = keys.key_among("sharedEnv", &format!("{holders:?}"), &keys_for(&set, &holders, &workloads));
        holders.iter().for_each(|holder| taken[*holder].push((key.clone(), names.clone())));
        *document.entry("sharedEnv").entry(&key) = Node::list(set);
    }
    let mut taken = taken.into_iter();
    each_workload(document, |_, workload| {
        let Some(sets) = taken.next().filter(|sets| !sets.is_empty()) else { return };
        *workload.entry("sharedEnv") = Node::list(sets.iter().map(|(key, _)| Node::text(key))).inline();
        let is_own =
            |variable: &Node| sets.iter().all(|(_, names)| !names.contains(text(variable, "name").unwrap_or_default()));
        let template = workload.entry("template");
        for list in LISTS {
            if template.get(list).is_some() {
                template.entry(list).items_mut().iter_mut().for_each(|container| retain(container, "env", is_own));
            }
        }
    });
}

/// A set goes to every container, and before its own variables. So those must all have it, in any order.
fn shareable(workload: &Node) -> Vec<Node> {
    let lists = LISTS.iter().filter_map(|list| workload.get("template")?.get(list));
    let each: Vec<&[Node]> = lists.flat_map(Node::items).map(|it| it.get("env").map_or(&[][..], Node::items)).collect();
    let Some((first, others)) = each.split_first() else { return Vec::new() };
    let needs_order = |variable: &Node| {
        text(variable, "name").is_none() || text(variable, "value").is_some_and(|it| it.contains("$("))
    };
    let has_namesakes = |own: &&[Node]| own.iter().map(|it| text(it, "name")).collect::<HashSet<_>>().len() < own.len();
    if each.iter().any(has_namesakes) || each.iter().copied().flatten().any(needs_order) {
        return Vec::new();
    }
    first.iter().filter(|variable| others.iter().all(|own| own.contains(variable))).cloned().collect()
}

fn keys_for(set: &[Node], holders: &[usize], workloads: &[String]) -> Vec<String> {
    let prefixes: HashSet<_> = set.iter().filter_map(|variable| text(variable, "name")?.split('_').next()).collect();
    let mut keys = Vec::new();
    if prefixes.len() == 1 {
        keys.extend(prefixes.iter().map(|prefix| input_key(prefix)));
    }
    if holders.len() == 2 && workloads.len() > 2 {
        keys.push(input_key(&format!("{} and {}", workloads[holders[0]], workloads[holders[1]])));
    }
    keys.push(if holders.len() == workloads.len() { "common" } else { "shared" }.to_owned());
    keys.push(input_key(&format!("like {}", workloads[holders[0]])));
    keys
}
