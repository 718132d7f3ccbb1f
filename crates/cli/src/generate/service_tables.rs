//! What the manual says of each type of service beyond its fields: its access, its variables and its references.

use stowplan_core::document::{self, Node};
use stowplan_core::expand::offered_variables;
use stowplan_core::inputs::Scope;
use stowplan_core::services::{ServiceType, Variable};
use stowplan_core::words::series;

const AUTHS: [&str; 2] = ["identity", "password"];

pub fn service_tables(type_name: &str, declared: &ServiceType) -> String {
    let mut out = "\n| `access` | With an identity, it grants |\n| --- | --- |\n".to_owned();
    for level in declared.levels {
        out += &format!("| `{}` | {} |\n", level.name, level.permit.title());
    }

    out += "\n| Value | Variable with `auth: identity` | Variable with `auth: password` |\n| --- | --- | --- |\n";
    let offers = AUTHS.map(|auth| offered_with(type_name, declared, auth));
    let mut keys: Vec<&str> = Vec::new();
    for variable in offers.iter().flatten() {
        if !keys.contains(&variable.key) {
            keys.push(variable.key);
        }
    }
    for key in keys {
        let [by_identity, by_password] = offers.each_ref().map(|offered| cell(offered.iter().find(|it| it.key == key)));
        out += &format!("| `{key}` | {by_identity} | {by_password} |\n");
    }

    let exported = declared.exports.iter().map(|export| export.attribute.key);
    let names: Vec<String> = ["id", "name"].into_iter().chain(exported).map(|name| format!("`{name}`")).collect();
    out + &format!("\nA reference can name its {}.\n", series(&names, "and"))
}

fn cell(variable: Option<&Variable>) -> String {
    let Some(variable) = variable else { return String::new() };
    let name = variable.name.map_or("Only through `env`".to_owned(), |name| format!("`{name}`"));
    if variable.is_secret { format!("{name}, as a secret") } else { name }
}

/// What an app with every level of access is offered by a new service of this type.
fn offered_with(type_name: &str, declared: &ServiceType, auth: &str) -> Vec<Variable> {
    let mut service = document::read(type_name, declared.starter.1).expect("a starter is a YAML map, `{}` at least");
    *service.entry("type") = Node::text(type_name);
    *service.entry("auth") = Node::text(auth);
    let levels = Node::list(declared.levels.iter().map(|level| Node::text(level.name)));
    let app = Node::map([("uses", Node::map([("it", levels)]))]);
    let document = Node::map([("services", Node::map([("it", service)])), ("apps", Node::map([("app", app)]))]);
    let scope = Scope::unresolved(&document);
    let app = &scope.project().workloads()[0];
    app.service_uses().iter().flat_map(|(named, usage)| offered_variables(app, named, usage)).collect()
}
