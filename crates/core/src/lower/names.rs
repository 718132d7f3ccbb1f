//! Identifiers that are valid and distinct in every target, and the names of resources that have none.

use std::collections::HashSet;

use heck::{ToLowerCamelCase, ToSnakeCase};

use crate::plan::ResourceKind;
use crate::reference::{Part, STAGE, UNIQUE};
use crate::schema::{At, Project};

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

/// The name of a resource that the definition does not name, spelt as the definition would spell it.
pub fn default_name(project: &At<Project>, kind: ResourceKind, key: &str) -> String {
    let name = project.name().raw().filter(|name| crate::reference::is_key(name)).unwrap_or("project").to_lowercase();
    let name = name.replace('_', "-");
    let stage = if project.stages().keys().is_empty() { String::new() } else { format!("-{}", Part::Input(STAGE)) };
    let unique = Part::Input(UNIQUE);
    match kind {
        ResourceKind::Registry => format!("cr{}{unique}", name.replace('-', "")),
        // A vault's name has at most 24 characters, of which the suffix may take 8.
        ResourceKind::Vault => format!("kv-{}-{unique}", name[..name.len().min(12)].trim_end_matches('-')),
        ResourceKind::Group => format!("rg-{name}{stage}"),
        ResourceKind::Network => format!("vnet-{name}{stage}"),
        ResourceKind::Workspace => format!("log-{name}{stage}"),
        ResourceKind::Insights => format!("appi-{name}{stage}"),
        ResourceKind::Identity => format!("id-{name}-{}{stage}", heck::ToKebabCase::to_kebab_case(key)),
        _ => format!("cae-{name}{stage}"),
    }
}
