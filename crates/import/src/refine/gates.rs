//! What a definition has with a switch on, and lacks with it off.

use stowplan_core::document::Node;
use stowplan_core::schema::{Declared, ITEM_ENABLED, Kind, Project};
use stowplan_core::words::code;

use crate::convert::{can_be_switched, identity_of};

/// Something that is there only with the switch on.
pub struct Gate {
    way: Vec<Step>,
    node: Node,
    /// An input needs no `enabled`, since it deploys nothing.
    is_switched: bool,
}

#[derive(Clone)]
enum Step {
    Key(String),
    /// An item of a list, by what tells it from the others, and the same for the item before it.
    Item {
        name: String,
        after: Option<String>,
    },
}

impl Gate {
    /// Such as "`secrets[token]` of `apps.api`".
    pub fn title(&self) -> Option<String> {
        let text = |steps: &[Step]| {
            let spell = |step: &Step| match step {
                Step::Key(key) => format!(".{key}"),
                Step::Item { name, .. } => format!("[{name}]"),
            };
            code(steps.iter().map(spell).collect::<String>().trim_start_matches('.'))
        };
        match &self.way[..] {
            _ if !self.is_switched => None,
            [_, _] => Some(text(&self.way)),
            [.., _, _] => Some(format!("{} of {}", text(&self.way[self.way.len() - 2..]), text(&self.way[..2]))),
            _ => None,
        }
    }
}

/// The gates, and whether they are all that differs.
pub fn between(on: &Node, off: &Node) -> (Vec<Gate>, bool) {
    let mut gates = Vec::new();
    let is_all = find(&mut Vec::new(), Project::KIND, on, off, &mut gates);
    (gates, is_all)
}

/// How many things `on` has that `off` lacks, and that a switch could bring.
pub fn count_between(on: &Node, off: &Node) -> usize {
    between(on, off).0.iter().filter(|gate| gate.is_switched).count()
}

fn find(way: &mut Vec<Step>, kind: Kind, on: &Node, off: &Node, gates: &mut Vec<Gate>) -> bool {
    if on == off {
        return true;
    } else if !on.is_map() && !on.is_list() {
        return false;
    }
    let (own, others) = (children(on), children(off));
    let section = match way.first() {
        Some(Step::Key(section)) => section.clone(),
        _ => String::new(),
    };
    let is_value = matches!(section.as_str(), "inputs" | "stages");
    let mut is_all =
        is_value || others.iter().all(|(name, ..)| name == "outputs" || own.iter().any(|(it, ..)| it == name));
    for (name, step, child) in &own {
        let inner = match (kind, step) {
            (Kind::Object(shape), Step::Key(key)) => shape.field(key).map_or(Kind::Text, |field| field.kind),
            _ => kind.item(),
        };
        way.push(step.clone());
        let is_entry = matches!(kind, Kind::List(_) | Kind::Map(_));
        match others.iter().find(|(it, ..)| it == name) {
            _ if section.is_empty() && matches!(name.as_str(), "outputs" | "name") => {}
            Some(_) if is_value && !child.entries().iter().any(|(key, _)| &**key == "inputs") && name != "inputs" => {}
            Some((.., other)) => is_all &= find(way, inner, child, other, gates),
            None if is_value => gates.push(Gate { way: way.clone(), node: (*child).clone(), is_switched: false }),
            None if is_entry && can_be_switched(inner) => {
                gates.push(Gate { way: way.clone(), node: (*child).clone(), is_switched: true });
            }
            // An object or list that is missing has none of its items, and may hold nothing else.
            None if !is_entry && !inner.is_scalar() && name != "ingress" => {
                is_all &= find(way, inner, child, &Node::default(), gates);
            }
            None => is_all = false,
        }
        way.pop();
    }
    is_all
}

fn children(node: &Node) -> Vec<(String, Step, &Node)> {
    let entries = node.entries().iter().map(|(key, child)| (key.to_string(), Step::Key(key.to_string()), child));
    let items = node.items().iter().enumerate().map(|(index, item)| {
        let name = name_of(index, item);
        let after = index.checked_sub(1).map(|before| name_of(before, &node.items()[before]));
        (name.clone(), Step::Item { name, after }, item)
    });
    entries.chain(items).collect()
}

fn name_of(index: usize, item: &Node) -> String {
    identity_of(item).or(item.scalar().map(String::from)).unwrap_or_else(|| index.to_string())
}

/// Adds what is missing, and gives each gate the switch. Says whether every one could take it.
pub fn apply(document: &mut Node, gates: &[Gate], switch: &Node) -> bool {
    let mut changed = document.clone();
    for gate in gates {
        let mut node = &mut changed;
        for step in &gate.way {
            node = match step {
                Step::Key(key) => node.entry(key),
                Step::Item { name, after } => {
                    let items = node.items_mut();
                    let find = |name: &String| items.iter().enumerate().position(|(at, it)| name_of(at, it) == *name);
                    match (find(name), after.as_ref().and_then(find)) {
                        (Some(position), _) => &mut items[position],
                        (None, before) => items.insert_mut(before.map_or(0, |at| at + 1), Node::default()),
                    }
                }
            };
        }
        if node.is_null() {
            node.clone_from(&gate.node);
        }
        if gate.is_switched {
            if node.get(ITEM_ENABLED.key).is_some_and(|own| own != switch) {
                return false;
            } else if !node.is_map() {
                *node = Node::map([("name", node.clone())]).inline();
            }
            *node.entry(ITEM_ENABLED.key) = switch.clone();
        }
    }
    *document = changed;
    true
}
