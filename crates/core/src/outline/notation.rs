//! How each language writes keys and values between brackets.

use crate::document::{self, Node, Value, quote_json};
use crate::plan::Term;
use crate::render::{arm, terraform};

pub struct Notation {
    /// The second argument says whether brackets are around it.
    pub(super) key: fn(&str, bool) -> String,
    text: fn(&str, bool) -> String,
    fraction: fn(&str) -> String,
    separator: &'static str,
    lists_need_commas: bool,
    maps_need_commas: bool,
    /// It keeps a new map or list on one line.
    pub(super) is_yaml: bool,
}

impl Notation {
    pub const YAML: Self = Self { key: document::scalar, text: document::scalar, is_yaml: true, ..Self::JSON };
    pub const JSON: Self = Self {
        key: |key, _| quote_json(key),
        text: |text, _| quote_json(text),
        fraction: str::to_owned,
        separator: ": ",
        lists_need_commas: true,
        maps_need_commas: true,
        is_yaml: false,
    };
    pub const ARM: Self = Self { text: |text, _| quote_json(&arm::json::string(&Term::text(text))), ..Self::JSON };
    pub const TERRAFORM: Self = Self {
        key: |key, _| if hcl::Identifier::new(key).is_ok() { key.to_owned() } else { terraform::hcl::quote(key) },
        text: |text, _| terraform::hcl::quote(text),
        separator: " = ",
        maps_need_commas: false,
        ..Self::JSON
    };
    pub const BICEP: Self = Self {
        key: |key, _| if arm::is_identifier(key) { key.to_owned() } else { format!("'{}'", arm::escape(key)) },
        text: |text, _| format!("'{}'", arm::escape(text)),
        fraction: |number| format!("json('{number}')"),
        lists_need_commas: false,
        maps_need_commas: false,
        ..Self::JSON
    };

    /// Whether line ends alone do not part the entries of a map, or the items of a list.
    pub(super) fn needs_commas(&self, is_map: bool) -> bool {
        if is_map { self.maps_need_commas } else { self.lists_need_commas }
    }

    /// A bare node is a number, a flag, or a name in the language itself.
    pub(super) fn scalar(&self, node: &Node, is_bracketed: bool) -> String {
        match &node.value {
            Value::Text(text) => (self.text)(text, is_bracketed),
            Value::Bare(text) if text.contains('.') && text.parse::<f64>().is_ok() => (self.fraction)(text),
            Value::Bare(text) => text.to_string(),
            Value::Null | Value::List(_) | Value::Map(_) => "null".to_owned(),
        }
    }

    /// An entry, or without a key an item. With a `step` of indentation, it may take several lines.
    pub(super) fn entry(&self, key: Option<&str>, node: &Node, step: Option<&str>) -> String {
        let lead = key.map_or(String::new(), |key| (self.key)(key, true) + self.separator);
        lead + &self.value(node, step)
    }

    pub(super) fn value(&self, node: &Node, step: Option<&str>) -> String {
        let (open, close, has_commas) = match node.value {
            Value::List(_) => ('[', ']', self.lists_need_commas),
            Value::Map(_) => ('{', '}', self.maps_need_commas),
            _ => return self.scalar(node, true),
        };
        let items = node.items().iter().map(|item| self.entry(None, item, step));
        let entries = node.entries().iter().map(|(key, child)| self.entry(Some(key), child, step));
        let parts: Vec<_> = items.chain(entries).collect();
        let is_short = node.is_list() && self.lists_need_commas && node.items().iter().all(|it| it.scalar().is_some());
        match step.filter(|_| !self.is_yaml && !is_short) {
            _ if parts.is_empty() => format!("{open}{close}"),
            Some(step) => {
                let inside = parts.join(if has_commas { ",\n" } else { "\n" });
                format!("{open}\n{step}{}\n{close}", indented(&inside, step))
            }
            None if node.is_list() => format!("[{}]", parts.join(", ")),
            None => format!("{{ {} }}", parts.join(", ")),
        }
    }

    /// An argument or a block of Terraform.
    pub(super) fn in_body(&self, key: &str, node: &Node, step: &str) -> String {
        if !node.is_block() {
            return self.entry(Some(key), node, Some(step));
        }
        let mut lines = Vec::new();
        for (key, child) in node.entries() {
            if child.is_block() && !lines.is_empty() {
                lines.push(String::new());
            }
            lines.push(self.in_body(key, child, step));
        }
        if lines.is_empty() {
            return format!("{key} {{}}");
        }
        format!("{key} {{\n{step}{}\n}}", indented(&lines.join("\n"), step))
    }
}

impl Node {
    /// Among the entries of a Terraform body, a map is a block unless it is marked as inline.
    pub(super) fn is_block(&self) -> bool {
        self.is_map() && !self.is_inline()
    }
}

/// Puts `indentation` before each line but the first and the empty ones.
pub(super) fn indented(text: &str, indentation: &str) -> String {
    let mut lines = text.split('\n');
    let mut result = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        result.extend(["\n", if line.is_empty() { "" } else { indentation }, line]);
    }
    result
}
