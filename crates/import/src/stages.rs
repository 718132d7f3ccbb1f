//! Merges the definitions of several stages into one, in which inputs carry the differences.
//!
//! What no input can carry is left as the first stage has it. The comparison with the source finds that where both
//! values are known, and it is a conflict where they are not.

use stowplan_core::document::{Edit, Node, Path};
use stowplan_core::inputs::{Scope, input_key};
use stowplan_core::reference::{self, Part, STAGE, escape};
use stowplan_core::resources::Owner;
use stowplan_core::schema::{Accepts, ITEM_ENABLED, Kind, REST};

use crate::convert::{Keys, can_be_switched, identity_of, in_order};

/// A value that the definition has, and that one stage does not mean.
pub struct Conflict {
    pub stage: usize,
    pub path: Path,
}

pub fn merge(stages: &[(String, Node)], keys: &mut Keys) -> (Node, Vec<Conflict>) {
    let scopes: Vec<_> = stages.iter().map(|(name, document)| Scope::new(document, Some(name))).collect();
    let mut merger = Merger { scopes: &scopes, keys, inputs: Vec::new(), conflicts: Vec::new() };
    let versions: Vec<_> =
        stages.iter().enumerate().map(|(stage, (_, document))| (stage, Path::root(), document)).collect();
    let mut merged = merger.merge(&versions);
    for (key, declaration, values) in merger.inputs {
        *merged.entry("inputs").entry(&key) = declaration.inline();
        for (stage, value) in values {
            *merged.entry("stages").entry(&stages[stage].0).entry("inputs").entry(&key) = value;
        }
    }
    drop_doubled_subnet(&mut merged);
    (in_order(&merged), merger.conflicts)
}

/// The subnet for private endpoints is just another subnet in a stage that has none of those.
fn drop_doubled_subnet(document: &mut Node) {
    let network = Path::root().key("network");
    let Some(name) = document.at(&network.key("endpointSubnetName")).and_then(Node::scalar) else { return };
    let others = network.key("otherSubnets");
    let is_alone = document.at(&others).is_some_and(|all| all.entries().len() == 1 && all.get(name).is_some());
    let doubled = if is_alone { others } else { others.key(name) };
    document.apply(&[Edit::Remove(doubled)]);
}

/// A node as one stage has it, with the stage's position and the node's path there.
type Version<'n> = (usize, Path, &'n Node);
/// The key and declaration of an input, and its value in each stage that has one.
type NewInput = (String, Node, Vec<(usize, Node)>);

struct Merger<'m> {
    scopes: &'m [Scope<'m>],
    keys: &'m mut Keys,
    inputs: Vec<NewInput>,
    conflicts: Vec<Conflict>,
}

impl Merger<'_> {
    fn merge(&mut self, versions: &[Version]) -> Node {
        let (.., first) = &versions[0];
        if versions.iter().all(|(.., node)| node == first) {
            return (*first).clone();
        }
        if !first.is_map() && !first.is_list() {
            return self.scalar(versions, &[]).unwrap_or_else(|| self.first_of(versions));
        }
        // Items are matched by name where they have one, and else by position.
        let mut children: Vec<(String, Vec<Version>)> = Vec::new();
        for (stage, path, node) in versions {
            let is_of_parts = path.steps().first().and_then(|step| step.key()) == Some("services");
            let name = |index: usize, item: &Node| {
                let short_form = item.scalar().filter(|_| is_of_parts).map(String::from);
                identity_of(item).or(short_form).map_or(index.to_string(), |name| format!("named {name}"))
            };
            let items =
                node.items().iter().enumerate().map(|(index, item)| (name(index, item), path.index(index), item));
            let entries = node.entries().iter().map(|(key, child)| (key.to_string(), path.key(key.clone()), child));
            // What the earlier stages lack goes after the child that precedes it here.
            let mut next = 0;
            for (key, path, child) in items.chain(entries) {
                let is_same = |(known, own): &(String, Vec<Version>)| {
                    *known == key && own.iter().all(|(other, ..)| other != stage)
                };
                let position = children.iter().position(is_same).unwrap_or_else(|| {
                    let position = if node.is_list() { next } else { children.len() };
                    children.insert(position, (key.clone(), Vec::new()));
                    position
                });
                children[position].1.push((*stage, path, child));
                next = position + 1;
            }
        }
        let mut merged = Vec::new();
        for (key, own) in &children {
            for variant in self.variants(own) {
                merged.push((key, self.child(&variant, versions)));
            }
        }
        let mut node = (*first).clone();
        node.value =
            if first.is_list() { Node::list(merged.into_iter().map(|(_, node)| node)) } else { Node::map(merged) }
                .value;
        node
    }

    /// A variable or a secret whose values no input can carry is written once for each, under its own switch.
    fn variants<'n>(&self, own: &[Version<'n>]) -> Vec<Vec<Version<'n>>> {
        let list = own[0].1.parent().and_then(|list| list.last()?.key());
        let is_unknown = |(stage, _, item): &Version| {
            let mut texts = item.entries().iter().filter_map(|(_, value)| value.scalar());
            texts.any(|text| known_text(&self.scopes[*stage], text).is_none())
        };
        let has_switch = own.iter().any(|(.., item)| item.get(ITEM_ENABLED.key).is_some());
        if !matches!(list, Some("env" | "secrets")) || has_switch || !own.iter().any(is_unknown) {
            return vec![own.to_vec()];
        }
        let mut variants: Vec<Vec<Version>> = Vec::new();
        for version in own {
            match variants.iter_mut().find(|variant| variant[0].2 == version.2) {
                Some(variant) => variant.push(version.clone()),
                None => variants.push(vec![version.clone()]),
            }
        }
        variants
    }

    fn first_of(&mut self, versions: &[Version]) -> Node {
        let (.., first) = versions[0];
        let is_known =
            |(stage, _, node): &Version| node.scalar().is_none_or(|it| known_text(&self.scopes[*stage], it).is_some());
        if !versions.iter().all(is_known) {
            let others = versions.iter().filter(|(.., node)| *node != first);
            self.conflicts.extend(others.map(|(stage, path, _)| Conflict { stage: *stage, path: path.clone() }));
        }
        first.clone()
    }

    /// Merges a child that some of its parent's stages may lack.
    fn child(&mut self, own: &[Version], parents: &[Version]) -> Node {
        let lacking: Vec<_> =
            parents.iter().map(|(stage, ..)| *stage).filter(|stage| own.iter().all(|(it, ..)| it != stage)).collect();
        let steps = own[0].1.steps();
        let section = steps[0].key().unwrap_or_default();
        // These say where a neighbour is found, and what is only looked up is not compared.
        let is_of_neighbour = own[0].1.parent().and_then(Owner::at).is_some();
        if is_of_neighbour && matches!(steps[steps.len() - 1].key(), Some("existing" | "resourceGroup" | "id")) {
            self.conflicts.extend(lacking.iter().map(|stage| Conflict { stage: *stage, path: own[0].1.clone() }));
        }
        if lacking.is_empty()
            || own[0].2.get(REST).is_some()
            || (section == "identities" && steps.len() <= 2)
            || matches!(steps[steps.len() - 1].key(), Some("endpointSubnetName" | "endpointSubnetPrefix"))
            || matches!(section, "inputs" | "stages" | "registry" | "keyVault" | "appInsights")
        {
            return self.merge(own);
        }
        let has_entries = matches!(section, "apps" | "jobs" | "services");
        let place = self.scopes[own[0].0].project().descend(&own[0].1);
        let is_list = place.as_ref().is_some_and(|it| matches!(it.kind, Kind::List(item) if can_be_switched(*item)));
        // A list or section that a stage lacks is an empty one there.
        if steps.len() == 1 && has_entries || is_list || place.as_ref().is_some_and(|it| it.key() == "configuration") {
            let empty = if is_list { Node::list([]) } else { Node::empty_map() };
            let none = lacking.iter().map(|stage| (*stage, own[0].1.clone(), &empty));
            return self.merge(&own.iter().cloned().chain(none).collect::<Vec<_>>());
        }
        let is_item = own[0].1.last().is_some_and(|step| step.index().is_some());
        if is_item && place.is_some_and(|it| can_be_switched(it.kind)) && own[0].2.get(ITEM_ENABLED.key).is_none() {
            let item = self.merge(own);
            let mut item = if item.is_map() { item } else { Node::map([("name", item)]).inline() };
            *item.entry(ITEM_ENABLED.key) = self.switch_for(own);
            return item;
        }
        if steps.len() == 2 && has_entries {
            let mut workload = self.merge(own);
            let key = self.keys.key(
                "inputs",
                &own[0].1.to_string(),
                &input_key(&format!("{} enabled", steps[1].key().unwrap_or_default())),
            );
            let values = parents.iter().map(|(stage, ..)| (*stage, Node::bare(!lacking.contains(stage)))).collect();
            self.inputs.push((key.clone(), Node::map([("type", Node::text("boolean"))]), values));
            *workload.entry("enabled") = Node::text(Part::Input(&key).to_string());
            return workload;
        }
        self.scalar(own, &lacking).unwrap_or_else(|| self.merge(own))
    }

    /// An input that is true in the stages that have an item. All such items share it.
    fn switch_for(&mut self, own: &[Version]) -> Node {
        let has_item = |stage: usize| own.iter().any(|(it, ..)| *it == stage);
        let names: Vec<_> = own.iter().filter_map(|(stage, ..)| self.scopes[*stage].stage()).collect();
        let key = self.keys.key("inputs", &format!("in {names:?}"), &input_key(&format!("in {}", names.join(" "))));
        let values = (0..self.scopes.len()).map(|stage| (stage, Node::bare(has_item(stage)))).collect();
        self.inputs.push((key.clone(), Node::map([("type", Node::text("boolean"))]), values));
        Node::text(Part::Input(&key).to_string())
    }

    /// One text for all stages, if they differ only by their own names.
    fn by_stage_name(&self, versions: &[Version]) -> Option<String> {
        let general = |(stage, _, node): &Version| {
            let name = self.scopes[*stage].stage()?;
            let spell = |part: &Part| match part {
                Part::Literal(text) => escape(text).replace(name, &Part::Input(STAGE).to_string()),
                _ => part.to_string(),
            };
            Some(reference::parse(node.scalar()?).ok()?.iter().map(spell).collect::<String>())
        };
        let first = general(&versions[0])?;
        versions.iter().all(|version| general(version).as_ref() == Some(&first)).then_some(first)
    }

    /// An input for a value that differs. Stages that lack the value get the field's default.
    fn scalar(&mut self, versions: &[Version], lacking: &[usize]) -> Option<Node> {
        let (stage, path, first) = &versions[0];
        let place = self.scopes[*stage]
            .project()
            .descend(path)
            .filter(|it| it.kind.is_scalar() && it.field.accepts != Accepts::LiteralOnly)?;
        // A secret is asked for in each stage, unless it is read from somewhere.
        if place.field.is_secret
            && versions.iter().any(|(.., node)| node.scalar().is_some_and(reference::has_reference))
        {
            return None;
        }
        let is_text =
            matches!(place.kind, Kind::Text) && place.field.options.is_empty() && place.field.refers.is_none();
        if let Some(text) = self.by_stage_name(versions).filter(|_| is_text && lacking.is_empty()) {
            return Some(Node::text(text).with_origin(first.origin.clone()));
        }
        // What stands around a value that no stage knows, such as a suffix, stays as it is.
        let (before, after) = if place.field.is_secret { Default::default() } else { self.unknown_ends(versions) };
        let typed = |text: &str| {
            if matches!(place.kind, Kind::Text) { Node::text(escape(text)) } else { Node::plain(text) }
        };
        let mut values: Vec<_> =
            lacking.iter().map(|stage| Some((*stage, typed(place.field.default?)))).collect::<Option<_>>()?;
        for (stage, _, node) in versions.iter().filter(|_| !place.field.is_secret) {
            let middle = node.scalar()?.strip_prefix(&before)?.strip_suffix(&after)?;
            let value = known_text(&self.scopes[*stage], middle)?;
            values.push((*stage, typed(&value).with_origin(node.origin.clone())));
        }
        let name = place.name_beside().filter(|_| place.key() == "value");
        let owner = place
            .workload()
            .map(|it| it.key().to_owned())
            .unwrap_or_else(|| path.steps()[0].key().unwrap_or_default().to_owned());
        let key = if path.parent().and_then(Path::last).and_then(|step| step.key()) == Some("tags") {
            // The same tag is on many resources.
            let spelt: Vec<_> = values.iter().map(|(stage, value)| (stage, value.scalar())).collect();
            self.keys.key(
                "inputs",
                &format!("tag {} {spelt:?}", place.key()),
                &input_key(&format!("{} tag", place.key())),
            )
        } else {
            let wanted = input_key(&format!("{owner} {}", name.unwrap_or(place.key())));
            self.keys.key("inputs", &format!("{path} {name:?}"), &wanted)
        };
        let declaration = match place.kind {
            _ if place.field.is_secret => Node::map([("secret", Node::bare(true))]),
            Kind::Decimal => Node::map([("type", Node::text("number"))]),
            _ => Node::empty_map(),
        };
        self.inputs.push((key.clone(), declaration, values));
        Some(Node::text(format!("{before}{}{after}", Part::Input(&key))).with_origin(first.origin.clone()))
    }

    /// The text of the first version before its known part, and after that.
    fn unknown_ends(&self, versions: &[Version]) -> (String, String) {
        let (stage, _, node) = &versions[0];
        let parts = node.scalar().and_then(|text| reference::parse(text).ok()).unwrap_or_default();
        let is_known = |part: &Part| known_text(&self.scopes[*stage], &part.to_string()).is_some();
        let start = parts.iter().position(is_known).unwrap_or(0);
        let end = parts[start..].iter().position(|part| !is_known(part)).map_or(parts.len(), |length| start + length);
        let spelt = |parts: &[Part]| parts.iter().map(Part::to_string).collect::<String>();
        (spelt(&parts[..start]), spelt(&parts[end..]))
    }
}

fn known_text(scope: &Scope, text: &str) -> Option<String> {
    let value = |part: &Part<'_>| match part {
        Part::Literal(text) => Some((*text).to_owned()),
        Part::Input(key) => scope.value(key).map(String::from),
        Part::Attribute(..) => None,
    };
    reference::parse(text).ok()?.iter().map(value).collect()
}
