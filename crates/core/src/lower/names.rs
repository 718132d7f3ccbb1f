//! Identifiers that are valid and distinct in every target.
//!
//! Names that would be alike are numbered in the order of the file. Deployed variables and outputs hold those numbers.

use std::collections::HashSet;

use heck::{ToLowerCamelCase, ToSnakeCase};

use crate::resources::ResourceKind;

/// Keywords of HCL and Bicep, names that Terraform keeps from variables, and the functions and names that generated
/// code uses itself, which a Bicep symbol would hide.
const RESERVED: &[&str] = &[
    "allowed",
    "any",
    "as",
    "description",
    "maxlength",
    "maxvalue",
    "minlength",
    "minvalue",
    "resourceid",
    "secure",
    "assert",
    "az",
    "bool",
    "concat",
    "count",
    "dependson",
    "deployment",
    "existing",
    "extension",
    "false",
    "for",
    "foreach",
    "from",
    "func",
    "guid",
    "if",
    "import",
    "in",
    "int",
    "json",
    "lifecycle",
    "locals",
    "metadata",
    "module",
    "null",
    "output",
    "param",
    "provider",
    "providers",
    "readenvironmentvariable",
    "resource",
    "resourcegroup",
    "resources",
    "source",
    "split",
    "string",
    "subscription",
    "subscriptionid",
    "subscriptionresourceid",
    "sys",
    "targetscope",
    "tenant",
    "true",
    "type",
    "union",
    "uniquestring",
    "using",
    "var",
    "version",
    "void",
    "with",
];

#[derive(Default)]
pub(super) struct TakenNames {
    symbols: HashSet<String>,
    labels: HashSet<(ResourceKind, String)>,
}

fn letters_and_digits(words: &str) -> String {
    let words: String = words.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { ' ' }).take(100).collect();
    if words.trim_start().starts_with(|c: char| c.is_ascii_alphabetic()) { words } else { format!("item {words}") }
}

fn fold(words: &str) -> String {
    letters_and_digits(words).replace(' ', "").to_lowercase()
}

pub(super) fn is_reserved(words: &str) -> bool {
    RESERVED.contains(&fold(words).as_str())
}

/// The symbol of these words, before a number sets it apart from others.
pub(super) fn plain_symbol(words: &str) -> String {
    let symbol = letters_and_digits(words).to_lower_camel_case();
    if is_reserved(words) { symbol + "Value" } else { symbol }
}

/// The same for a label.
pub(super) fn plain_label(words: &str) -> String {
    letters_and_digits(words).to_snake_case()
}

impl TakenNames {
    /// A name that differs from all others even when case and word breaks are lost.
    pub fn symbol(&mut self, words: &str) -> String {
        let symbol = crate::inputs::free_key(&plain_symbol(words), |name| self.symbols.contains(&name.to_lowercase()));
        self.symbols.insert(symbol.to_lowercase());
        symbol
    }

    pub fn is_free(&self, words: &str) -> bool {
        !self.symbols.contains(&fold(words)) && !is_reserved(words)
    }

    pub fn label(&mut self, kind: ResourceKind, words: &str) -> String {
        let label = crate::inputs::free_key(&plain_label(words), |name| self.labels.contains(&(kind, name.to_owned())));
        self.labels.insert((kind, label.clone()));
        label
    }
}
