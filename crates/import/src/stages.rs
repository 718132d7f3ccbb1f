//! Merges the definitions of several stages into one, in which inputs carry the differences.

use stowplan_core::document::{Node, Path};
use stowplan_core::inputs::{Scope, input_key};
use stowplan_core::reference::{Part, escape};
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::schema::{Accepts, REST};
use stowplan_core::{Finding, Severity};

use crate::convert::{Keys, in_order};

pub fn merge(stages: &[(String, Node)], keys: &mut Keys, findings: &mut Vec<Finding>) -> Node {
    let scopes: Vec<_> = stages.iter().map(|(name, document)| Scope::new(document, Some(name))).collect();
    let mut merger = Merger { scopes: &scopes, keys, findings, inputs: Vec::new() };
    let versions: Vec<_> =
        stages.iter().enumerate().map(|(stage, (_, document))| (stage, Path::root(), document)).collect();
    let mut merged = merger.merge(&versions);
    for (key, declaration, values) in merger.inputs {
        *merged.entry("inputs").entry(&key) = declaration.inline();
        for (stage, value) in values {
            *merged.entry("stages").entry(&stages[stage].0).entry("inputs").entry(&key) = value;
        }
    }
    in_order(&merged)
}

/// A node as one stage has it, with the stage's position and the node's path there.
type Version<'n> = (usize, Path, &'n Node);
/// The key and declaration of an input, and its value in each stage that has one.
type NewInput = (String, Node, Vec<(usize, Node)>);

struct Merger<'m> {
    scopes: &'m [Scope<'m>],
    keys: &'m mut Keys,
    findings: &'m mut Vec<Finding>,
    inputs: Vec<NewInput>,
}

impl Merger<'_> {
    fn merge(&mut self, versions: &[Version]) -> Node {
        let (_, path, first) = &versions[0];
        if versions.iter().all(|(.., node)| node == first) {
            return (*first).clone();
        }
        if !first.is_map() && !first.is_list() {
            return self.scalar(versions, &[]).unwrap_or_else(|| self.keep_first(versions));
        }
        // Items are matched by name where they have one, and else by position.
        let mut children: Vec<(String, Vec<Version>)> = Vec::new();
        for (stage, path, node) in versions {
            let name = |index: usize, item: &Node| {
                let name = item.get("name").or(item.get(REST)).and_then(Node::scalar);
                name.map_or(index.to_string(), |name| format!("named {name}"))
            };
            let items =
                node.items().iter().enumerate().map(|(index, item)| (name(index, item), path.index(index), item));
            for (key, path, child) in
                items.chain(node.entries().iter().map(|(key, child)| (key.to_string(), path.key(key.clone()), child)))
            {
                match children
                    .iter_mut()
                    .find(|(known, own)| *known == key && own.iter().all(|(other, ..)| other != stage))
                {
                    Some((_, own)) => own.push((*stage, path, child)),
                    None => children.push((key, vec![(*stage, path, child)])),
                }
            }
        }
        let merged: Vec<_> = children.iter().map(|(key, own)| (key, self.child(path, own, versions))).collect();
        let mut node = (*first).clone();
        node.value =
            if first.is_list() { Node::list(merged.into_iter().map(|(_, node)| node)) } else { Node::map(merged) }
                .value;
        node
    }

    /// Merges a child that some of its parent's stages may lack.
    fn child(&mut self, parent: &Path, own: &[Version], parents: &[Version]) -> Node {
        let lacking: Vec<_> =
            parents.iter().map(|(stage, ..)| *stage).filter(|stage| own.iter().all(|(it, ..)| it != stage)).collect();
        let steps = own[0].1.steps();
        let section = steps[0].key().unwrap_or_default();
        if lacking.is_empty()
            || own[0].2.get(REST).is_some()
            || matches!(section, "inputs" | "stages" | "identities" | "registry" | "keyVault" | "appInsights")
        {
            return self.merge(own);
        }
        if steps.len() == 1 && matches!(section, "apps" | "jobs") {
            let empty = Node::empty_map();
            let none = lacking.iter().map(|stage| (*stage, parent.key(section), &empty));
            return self.merge(&own.iter().cloned().chain(none).collect::<Vec<_>>());
        }
        if steps.len() == 2 && matches!(section, "apps" | "jobs") {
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
        self.scalar(own, &lacking).unwrap_or_else(|| {
            self.warn(
                &own[0],
                "is there only in some stages, and a definition can differ between stages only by values. It is kept \
                 for all",
            );
            self.merge(own)
        })
    }

    /// An input for a value that differs. Stages that lack the value get the field's default.
    fn scalar(&mut self, versions: &[Version], lacking: &[usize]) -> Option<Node> {
        let (stage, path, first) = &versions[0];
        let place = self.scopes[*stage]
            .project()
            .descend(path)
            .filter(|it| it.kind.is_scalar() && it.field.accepts != Accepts::LiteralOnly)?;
        let typed = |text: &str| {
            if matches!(place.kind, stowplan_core::schema::Kind::Text) {
                Node::text(escape(text))
            } else {
                Node::plain(text)
            }
        };
        let mut values: Vec<_> =
            lacking.iter().map(|stage| Some((*stage, typed(place.field.default?)))).collect::<Option<_>>()?;
        for (stage, path, node) in versions.iter().filter(|_| !place.field.is_secret) {
            let value = self.scopes[*stage].project().descend(path)?.resolve().known();
            if value.is_none() && node.scalar().is_some_and(|text| !text.contains("inputs.")) {
                return None;
            }
            values.extend(value.map(|value| (*stage, typed(&value).with_origin(node.origin.clone()))));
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
            stowplan_core::schema::Kind::Decimal => Node::map([("type", Node::text("number"))]),
            _ => Node::empty_map(),
        };
        self.inputs.push((key.clone(), declaration, values));
        Some(Node::text(Part::Input(&key).to_string()).with_origin(first.origin.clone()))
    }

    fn keep_first(&mut self, versions: &[Version]) -> Node {
        self.warn(
            &versions[0],
            "differs between stages in a way that an input cannot carry. The first stage's is kept",
        );
        versions[0].2.clone()
    }

    fn warn(&mut self, (_, path, node): &Version, what: &str) {
        let mut finding = LEFT_BEHIND.finding(node.origin.as_ref(), format!("`{path}` {what}."));
        finding.severity = Severity::Warning;
        self.findings.push(finding);
    }
}
