//! Identifiers that are valid and distinct in every target.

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
pub(super) struct Names {
    symbols: HashSet<String>,
    labels: HashSet<(ResourceKind, String)>,
}

fn letters_and_digits(words: &str) -> String {
    let words: String = words.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { ' ' }).take(100).collect();
    if words.trim_start().starts_with(|c: char| c.is_ascii_alphabetic()) { words } else { format!("item {words}") }
}

impl Names {
    /// A name that differs from all others even when case and word breaks are lost.
    pub fn symbol(&mut self, words: &str) -> String {
        let mut wanted = letters_and_digits(words).to_lower_camel_case();
        if RESERVED.contains(&wanted.to_lowercase().as_str()) {
            wanted += "Value";
        }
        let symbol = crate::inputs::free_key(&wanted, |name| self.symbols.contains(&name.to_lowercase()));
        self.symbols.insert(symbol.to_lowercase());
        symbol
    }

    pub fn is_free(&self, words: &str) -> bool {
        let folded = letters_and_digits(words).replace(' ', "").to_lowercase();
        !self.symbols.contains(&folded) && !RESERVED.contains(&folded.as_str())
    }

    pub fn label(&mut self, kind: ResourceKind, words: &str) -> String {
        let wanted = letters_and_digits(words).to_snake_case();
        let label = crate::inputs::free_key(&wanted, |name| self.labels.contains(&(kind, name.to_owned())));
        self.labels.insert((kind, label.clone()));
        label
    }
}
