//! Puts `uses` in the place of variables, secrets and grants that are exactly what it would bring.

use std::collections::HashSet;

use stowplan_core::document::{Node, Path};
use stowplan_core::expand::expand;
use stowplan_core::inputs::Scope;
use stowplan_core::schema::{At, BackingService};
use stowplan_core::services::Permit;

use super::{each_workload, retain, text};

/// The key of an identity, a role, and its scope.
type Grant = (String, String, String);

/// One use that a workload's wiring matches.
struct Match {
    service: String,
    access: Vec<&'static str>,
    variables: Vec<String>,
    secrets: Vec<String>,
    grants: Vec<Grant>,
}

pub fn recognise(document: &mut Node) {
    if document.get("services").is_none() {
        return;
    }
    let before = document.clone();
    let scope = Scope::unresolved(&before);
    let services = scope.project().services().values();
    let mut implied: HashSet<Grant> = HashSet::new();
    each_workload(document, |_, workload| {
        let mut matches: Vec<_> = services.iter().filter_map(|service| find(&before, workload, service)).collect();
        let position = |name: &String| variables(workload).iter().position(|it| text(it, "name") == Some(name));
        matches.sort_by_cached_key(|found| found.variables.last().and_then(position));
        for found in matches {
            let access = match found.access[..] {
                [only] => Node::text(only),
                _ => Node::list(found.access.iter().map(Node::text)).inline(),
            };
            *workload.entry("uses").entry(&found.service) = access;
            let is_kept = |names: &[String], item: &Node| !names.iter().any(|name| text(item, "name") == Some(name));
            retain(&mut workload.entry("template").entry("containers").items_mut()[0], "env", |it| {
                is_kept(&found.variables, it)
            });
            retain(workload.entry("configuration"), "secrets", |secret| is_kept(&found.secrets, secret));
            implied.extend(found.grants);
        }
    });
    for (identity, ..) in &implied {
        retain(document.entry("identities").entry(identity), "grants", |grant| {
            !implied.contains(&grant_of(identity, grant))
        });
    }
}

fn variables(workload: &Node) -> &[Node] {
    let first = workload.at(&Path::root().key("template").key("containers").index(0).key("env"));
    first.map_or(&[], Node::items)
}

fn secrets(workload: &Node) -> &[Node] {
    workload.get("configuration").and_then(|configuration| configuration.get("secrets")).map_or(&[], Node::items)
}

fn grant_of(identity: &str, grant: &Node) -> Grant {
    let [role, scope] = ["role", "scope"].map(|key| text(grant, key).filter(|_| grant.entries().len() == 2));
    (identity.to_owned(), role.unwrap_or_default().to_owned(), scope.unwrap_or_default().to_owned())
}

fn find(document: &Node, workload: &Node, service: &At<BackingService>) -> Option<Match> {
    let (key, declared) = (service.key(), service.declared()?);
    let mentions = |item: &Node| text(item, "value").is_some_and(|value| value.contains(&format!("services.{key}.")));
    let held = workload.get("identities").map_or(&[][..], Node::items).iter().filter_map(Node::scalar);
    let identity = held.into_iter().find_map(|name| Some((name, document.get("identities")?.get(name)?)));
    let (mut access, mut grants) = (Vec::new(), Vec::new());
    if service.has_password() {
        if !variables(workload).iter().chain(secrets(workload)).any(mentions) {
            return None;
        }
        access.push(declared.levels.first()?.name);
    } else {
        let (name, identity) = identity?;
        let own: Vec<_> = identity.get("grants")?.items().iter().map(|grant| grant_of(name, grant)).collect();
        for level in declared.levels {
            let Permit::Role(role) = level.permit else { continue };
            let grant = (name.to_owned(), role.to_owned(), format!("${{{{ services.{key}.id }}}}"));
            if own.contains(&grant) {
                access.push(level.name);
                grants.push(grant);
            }
        }
    }
    let brought = brought_by(service, identity.map(|(name, _)| name), access.first().map(|_| &access[..])?)?;
    let is_there =
        |wanted: &Node, items: &[Node]| items.iter().any(|item| spelt_out(item, service) == spelt_out(wanted, service));
    let names =
        |items: &[Node]| items.iter().filter_map(|item| text(item, "name")).map(String::from).collect::<Vec<_>>();
    // A secret that something else reads must stay, and then keeps its name from `uses`.
    let is_read_once = |secret: &Node| {
        let mut readers = 0;
        workload.walk(&Path::root(), &mut |_, node| {
            readers += usize::from(text(node, "secretRef") == text(secret, "name"));
        });
        readers == 1
    };
    let is_whole = variables(&brought).iter().all(|variable| is_there(variable, variables(workload)))
        && secrets(&brought).iter().all(|secret| is_there(secret, secrets(workload)) && is_read_once(secret));
    is_whole.then(|| Match {
        service: key.to_owned(),
        access,
        variables: names(variables(&brought)),
        secrets: names(secrets(&brought)),
        grants,
    })
}

/// A workload that has nothing but what this use brings.
fn brought_by(service: &At<BackingService>, identity: Option<&str>, access: &[&str]) -> Option<Node> {
    let mut project = Node::map([("services", Node::map([(service.key(), service.node?.clone())]))]);
    let mut app = Node::map([("uses", Node::map([(service.key(), Node::list(access.iter().map(Node::text)))]))]);
    *app.entry("template").entry("containers") = Node::list([Node::map([("name", Node::text("main"))])]);
    if let Some(identity) = identity {
        *project.entry("identities").entry(identity) = Node::empty_map();
        *app.entry("identities") = Node::list([Node::text(identity)]);
    }
    *project.entry("apps").entry("app") = app;
    expand(&project).get("apps")?.get("app").cloned()
}

/// The entries of an item, with the service's own fields in the place of references to them.
fn spelt_out(item: &Node, service: &At<BackingService>) -> Vec<(String, String)> {
    let mut entries = Vec::new();
    for (key, value) in item.entries() {
        let mut value = value.scalar().unwrap_or_default().to_owned();
        for field in ["name", "username", "password"].iter().filter_map(|key| service.field_at(key)) {
            if let Some(own) = field.raw().or(field.field.default) {
                value = value.replace(&format!("${{{{ services.{}.{} }}}}", service.key(), field.key()), own);
            }
        }
        // A generated password holds nothing that needs an escape.
        if service.field_at("password").is_some_and(|password| !password.is_set()) {
            value = value.replace(".urlPassword }}", ".password }}").replace(".quotedPassword }}", ".password }}");
        }
        entries.push((key.to_string(), value));
    }
    entries
}
