//! Takes Compose's PostgreSQL and Redis containers as the managed services, and leads the other workloads to those.

use stowplan_core::document::{Edit, Node, Path};
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::services::postgres::SERVICE as POSTGRES;
use stowplan_core::{Finding, Severity};

use super::{each_workload, retain, text};
use crate::compose::service_type_of;

/// An app that a service can take the place of.
pub struct ManageableApp {
    pub key: String,
    kind: &'static str,
    app: Node,
}

pub fn find(document: &Node) -> Vec<ManageableApp> {
    let container = |(key, app): &(std::rc::Rc<str>, Node)| {
        let kind = service_type_of(text(first_container(app)?, "image")?)?;
        Some(ManageableApp { key: key.to_string(), kind, app: app.clone() })
    };
    document.get("apps").map_or(&[][..], Node::entries).iter().filter_map(container).collect()
}

pub fn offer(ManageableApp { key, app, .. }: &ManageableApp) -> Finding {
    let message = format!(
        "`{key}` stays a container, which loses its data when it restarts. With `--managed-services`, it becomes the \
         managed service."
    );
    LEFT_BEHIND.finding(app.origin.as_ref(), message)
}

pub fn take(document: &mut Node, container: &ManageableApp) -> Vec<Finding> {
    let ManageableApp { key, kind, app } = container;
    document.apply(&[Edit::Remove(Path::root().key("apps").key(key.as_str()))]);
    let mut service = Node::map([("type", Node::text(kind))]).inline().with_origin(app.origin.clone());
    if *kind == "postgres" {
        let name = value_of(app, "POSTGRES_DB").or(value_of(app, "POSTGRES_USER")).filter(|it| *it != "postgres");
        if let Some(name) = name.filter(|name| !name.contains("${{")) {
            *service.entry("databases") = Node::list([Node::text(name)]).inline();
        }
    }
    let tag = first_container(app).and_then(|first| text(first, "image")?.rsplit_once(':')).map_or("", |(_, tag)| tag);
    let major = tag.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    if *kind == "postgres" && POSTGRES.shape.shape().and_then(|it| it.field("version")?.option(major)).is_some() {
        *service.entry("version") = Node::text(major);
    }
    *document.entry("services").entry(key) = service;
    let message = format!("`{key}` is now a managed service, without the container's volumes, scripts and command.");
    let (mut findings, mut is_used) = (vec![LEFT_BEHIND.finding(app.origin.as_ref(), message)], false);
    each_workload(document, |_, workload| is_used |= connect(workload, container, &mut findings));
    if !is_used {
        let message = format!("No variable leads to `{key}`. Name it under the `uses` of each workload that needs it.");
        findings.push_mut(LEFT_BEHIND.finding(app.origin.as_ref(), message)).severity = Severity::Warning;
    }
    findings
}

/// Gives each variable that leads to the container the service's value under its own name.
fn connect(workload: &mut Node, container: &ManageableApp, findings: &mut Vec<Finding>) -> bool {
    let before = workload.clone();
    let variables = first_container(&before).and_then(|first| first.get("env")).map_or(&[][..], Node::items);
    let named = variables.iter().filter_map(|it| Some((it, text(it, "name")?, value_of(&before, text(it, "name")?)?)));
    let (mut renamed, mut secrets) = (Vec::new(), Vec::new());
    // A bare name may as well be the name of a driver.
    let named = named.filter(|(_, name, value)| *value != container.key || is_name_of_host(name));
    let is_addressed = named.clone().any(|(.., value)| names_host(value, &container.key));
    let lines = ["command", "args"].into_iter().filter_map(|key| first_container(&before)?.get(key));
    let words = lines.flat_map(Node::items).filter_map(|line| Some((line, line.scalar()?)));
    for (line, _) in words.filter(|(_, text)| text.contains(&format!("{}:", container.key))) {
        let message = format!("This command names the host `{}`, which is gone. Change it.", container.key);
        findings.push_mut(LEFT_BEHIND.finding(line.origin.as_ref(), message)).severity = Severity::Warning;
    }
    for (variable, name, value) in named.filter(|_| is_addressed) {
        if let Some(meaning) = meaning(name, value, container) {
            renamed.push((name, Node::text(meaning)));
            secrets.extend(text(variable, "secretRef"));
        } else if names_host(value, &container.key) {
            let message = format!(
                "`{name}` leads to `{}` in a form that the service has no value for. Change it.",
                container.key
            );
            findings.push_mut(LEFT_BEHIND.finding(variable.origin.as_ref(), message)).severity = Severity::Warning;
        }
    }
    if !is_addressed {
        return false;
    }
    let is_kept = |variable: &Node| renamed.iter().all(|(name, _)| text(variable, "name") != Some(name));
    retain(&mut workload.entry("template").entry("containers").items_mut()[0], "env", is_kept);
    retain(workload.entry("configuration"), "secrets", |it| {
        text(it, "name").is_none_or(|name| !secrets.contains(&name))
    });
    *workload.entry("uses").entry(&container.key) = match renamed.is_empty() {
        true => Node::text("write"),
        false => Node::map([("env", Node::map(renamed).inline())]),
    };
    true
}

/// The key of the service's value that a variable stands for.
fn meaning(name: &str, value: &str, container: &ManageableApp) -> Option<&'static str> {
    let (name, is_redis) = (name.to_uppercase(), container.kind == "redis");
    let is_as_set = |setting: &str, default: &str| value == value_of(&container.app, setting).unwrap_or(default);
    let scheme = value.split_once("://").map(|(scheme, _)| scheme);
    Some(match scheme {
        _ if value == container.key => "host",
        _ if is_redis && name.contains("PORT") && value == "6379" => "port",
        _ if !is_redis && name.contains("PASS") && is_as_set("POSTGRES_PASSWORD", "") => "password",
        _ if !is_redis && name.contains("USER") && is_as_set("POSTGRES_USER", "postgres") => "username",
        _ if !names_host(value, &container.key) || names_other_database(value, container) => return None,
        Some("postgres" | "postgresql" | "redis") => "url",
        Some("jdbc:postgresql") => "jdbcUrl",
        None if is_redis && value.ends_with(":6379") => "endpoint",
        None if value.contains(if is_redis { ',' } else { ';' }) => "connectionString",
        Some(_) | None => return None,
    })
}

fn is_name_of_host(name: &str) -> bool {
    ["HOST", "SERVER", "ADDR"].iter().any(|word| name.to_uppercase().contains(word))
}

/// The service's own values name its first database, or Redis's only one.
fn names_other_database(value: &str, container: &ManageableApp) -> bool {
    let in_url = value.split_once("://").and_then(|(_, rest)| rest.rsplit_once('/')?.1.split('?').next());
    let in_pairs = || value.split(';').find_map(|pair| pair.trim().strip_prefix("Database="));
    let own = match container.kind {
        "redis" => "0",
        _ => {
            value_of(&container.app, "POSTGRES_DB").or(value_of(&container.app, "POSTGRES_USER")).unwrap_or("postgres")
        }
    };
    in_url.or_else(in_pairs).is_some_and(|name| !name.is_empty() && name != own)
}

fn names_host(value: &str, host: &str) -> bool {
    let after = |start: &str| value.split_once(&format!("{start}{host}")).map(|(_, rest)| rest);
    let rest =
        after("@").or(after("://").filter(|rest| !rest.contains('@'))).or(after("=")).or(value.strip_prefix(host));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '/', ';', ',', '?']) && !rest.starts_with("://"))
}

fn first_container(workload: &Node) -> Option<&Node> {
    workload.get("template")?.get("containers")?.items().first()
}

/// The value of a variable, or of the secret that it names.
fn value_of<'n>(workload: &'n Node, name: &str) -> Option<&'n str> {
    let find = |list: &'n Node, name: &str| list.items().iter().find(|item| text(item, "name") == Some(name));
    let variable = find(first_container(workload)?.get("env")?, name)?;
    match text(variable, "secretRef") {
        Some(secret) => text(find(workload.get("configuration")?.get("secrets")?, secret)?, "value"),
        None => text(variable, "value"),
    }
}
