//! Resources as the az command line prints and takes them, with a pipeline's placeholders turned into inputs.

use std::rc::Rc;

use stowplan_core::document::Node;
use stowplan_core::plan::ResourceKind;

use crate::evaluate::{Dialect, Evaluator, Input};
use crate::syntax::arm::get;
use crate::value::{Data, Piece, Val};

/// Each way in which pipelines mark a placeholder.
const MARKS: [(&str, &str); 6] = [("${{", "}}"), ("${", "}"), ("$(", ")"), ("#{", "}#"), ("__", "__"), ("<", ">")];

pub fn kind_of(node: &Node) -> Option<ResourceKind> {
    let properties = get(node, "properties").unwrap_or(node);
    if let Some(name) = get(node, "type").and_then(Node::scalar).filter(|name| name.contains('/')) {
        let kinds = [ResourceKind::App, ResourceKind::Job, ResourceKind::Environment];
        return kinds.into_iter().find(|kind| kind.arm_type().eq_ignore_ascii_case(name));
    }
    let configuration = get(properties, "configuration");
    let has_containers = get(properties, "template").is_some_and(|template| get(template, "containers").is_some());
    let is_update =
        ["ingress", "activeRevisionsMode"].iter().any(|key| configuration.is_some_and(|it| get(it, key).is_some()));
    let is_job = configuration.is_some_and(|it| get(it, "triggerType").or(get(it, "trigger_type")).is_some());
    (has_containers || is_update).then_some(if is_job { ResourceKind::Job } else { ResourceKind::App })
}

/// The resources of a document, which may be a list of them.
pub fn resources(document: &Node) -> Vec<&Node> {
    let listed = get(document, "value").filter(|it| it.is_list()).unwrap_or(document).items();
    listed.iter().chain([document]).filter(|node| kind_of(node).is_some()).collect()
}

/// Go templates are not YAML. Their values become placeholders, and their control lines comments.
pub fn without_go_templates(text: &str) -> String {
    let line = |line: &str| {
        let inner = line.trim().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
        if inner.is_some_and(|inner| !inner.contains("}}")) {
            return "#".to_owned();
        }
        let (mut plain, mut rest) = (String::new(), line);
        while let Some((before, (inside, after))) =
            rest.split_once("{{").and_then(|(before, rest)| Some((before, rest.split_once("}}")?)))
        {
            let name = inside
                .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .rfind(|word| !word.is_empty())
                .unwrap_or("VALUE");
            plain += &format!(
                "{}__{}__",
                before.strip_suffix('$').unwrap_or(before),
                heck::ToShoutySnakeCase::to_shouty_snake_case(name)
            );
            rest = after;
        }
        plain + rest
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

pub fn add(evaluator: &mut Evaluator, node: &Node, file_stem: &str) {
    let value = with_inputs(evaluator, &Val::from(node), "", false);
    let properties = match value.get("properties") {
        Some(properties) => properties.clone(),
        None => {
            ["name", "type", "location", "tags", "identity", "id", "kind", "apiVersion", "resourceGroup", "systemData"]
                .iter()
                .fold(value.clone(), |it, key| it.with(key, Val::default()))
        }
    };
    // Azure never prints a secret's value, and an update that leaves it out keeps the one that is there.
    let configuration = properties.read("configuration");
    let secret = |secret: &Val| match (
        secret.read("name").text(),
        secret.read("value").or(secret.read("keyVaultUrl")).is_null(),
    ) {
        (Some(name), true) => {
            secret.with("value", Val::opaque(&format!("the value of the secret {name}"), file_stem).at(&secret.origin))
        }
        _ => secret.clone(),
    };
    let secrets = configuration.read("secrets");
    let properties = match secrets.is_list() {
        true => properties.with(
            "configuration",
            configuration.with("secrets", Val::list(secrets.items().iter().map(secret)).at(&secrets.origin)),
        ),
        false => properties,
    };
    let from_id = value.read("id").text().and_then(|id| id.split('/').nth(4).map(Val::from));
    let group = value.read("resourceGroup").or(from_id.unwrap_or_default());
    let group = (!group.is_null()).then(|| {
        evaluator.add_known(Some(ResourceKind::Group), Dialect::Az, "group", Val::object([("name", group)]), true)
    });
    let name = value.read("name").or(Val::opaque("the name given to az", file_stem));
    let label = if name.is_unknown() { file_stem } else { "" };
    let scope = group.map(|group| Data::Resource(group, "".into()).into()).unwrap_or_default();
    let body = value.with("id", Val::default()).with("name", name).with("scope", scope).with("properties", properties);
    evaluator.add_known(kind_of(node), Dialect::Az, label, body, false);
}

/// `key` is the one under which the value stands. In a command, `$NAME` belongs to the shell.
fn with_inputs(evaluator: &mut Evaluator, value: &Val, key: &str, is_secret: bool) -> Val {
    let replaced = match &value.data {
        Data::List(items) => {
            Val::list(items.iter().map(|item| with_inputs(evaluator, item, key, is_secret)).collect::<Vec<_>>())
        }
        Data::Map(entries) => {
            let entry = |(name, value): &(Val, Val)| {
                let own = name.text().unwrap_or_default();
                let name = if key == "userAssignedIdentities" {
                    with_inputs(evaluator, name, key, false)
                } else {
                    name.clone()
                };
                (name, with_inputs(evaluator, value, &own, &*own == "secrets" || is_secret && &*own == "value"))
            };
            Val::map(entries.iter().map(entry).collect::<Vec<_>>())
        }
        Data::Text(text) => {
            let found = placeholders(text, key)
                .into_iter()
                .filter(|(range, _)| !is_secret || range.len() == text.len() || text[range.clone()].starts_with("${"));
            let (mut parts, mut end) = (Vec::new(), 0);
            for (range, name) in found {
                parts.extend([text[end..range.start].into(), input(evaluator, name, None, value)]);
                end = range.end;
            }
            parts.push(text[end..].into());
            Val::join(&parts).unwrap_or_default()
        }
        _ => value.clone(),
    };
    replaced.at(&value.origin)
}

/// The input for a placeholder or a Compose variable of this name.
pub fn input(evaluator: &mut Evaluator, name: &str, default: Option<&str>, place: &Val) -> Val {
    let position = evaluator.inputs.iter().position(|input| input.name == name).unwrap_or_else(|| {
        let is_secret = stowplan_core::secrets::is_credential_name(name);
        let (default, origin) = (default.map(Val::from), place.origin.clone());
        evaluator.inputs.push(Input {
            name: name.to_owned(),
            type_name: "string".to_owned(),
            description: None,
            is_secret,
            default,
            given: None,
            origin,
        });
        evaluator.inputs.len() - 1
    });
    let input = &evaluator.inputs[position];
    Data::Symbolic(
        Rc::new(vec![Piece::Input(position)]),
        input.default.clone().filter(|_| !input.is_secret).map(Rc::new),
    )
    .into()
}

fn placeholders<'t>(text: &'t str, key: &str) -> Vec<(std::ops::Range<usize>, &'t str)> {
    let is_capitals = |name: &str| {
        name.len() > 2
            && name.starts_with(|c: char| c.is_ascii_uppercase())
            && name.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'_')
    };
    let is_free_text = matches!(key, "value" | "query" | "description");
    let is_named_by_user = matches!(
        key,
        "image"
            | "server"
            | "username"
            | "location"
            | "environmentId"
            | "managedEnvironmentId"
            | "identity"
            | "userAssignedIdentities"
            | "keyVaultUrl"
            | "resourceGroup"
    );
    if is_capitals(text) && (is_named_by_user || text.contains("PLACEHOLDER") || text.ends_with("_HERE")) {
        return vec![(0..text.len(), text)];
    }
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_shell = matches!(key, "command" | "args") && c == '$' && !rest.starts_with("${{");
        let marked = MARKS.iter().find_map(|(open, close)| {
            let inside = rest.strip_prefix(open)?;
            let name = &inside[..inside.get(..inside.len().min(100)).unwrap_or(inside).find(close)?];
            let is_name = name.trim().starts_with(|c: char| c.is_ascii_alphabetic())
                && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-. ".contains(&it));
            // .NET settings have double underscores, and markup has angle brackets.
            let is_likely = match *open {
                "__" => is_capitals(name) && !text[..at].ends_with(char::is_alphanumeric),
                "<" => !is_free_text || name.contains(['_', '-']) || is_capitals(name),
                _ => true,
            };
            (is_name && is_likely).then(|| (open.len() + name.len() + close.len(), name.trim()))
        });
        let bare = rest
            .strip_prefix('$')
            .map(|it| &it[..it.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(it.len())]);
        match marked.or(bare.filter(|name| is_capitals(name)).map(|name| (name.len() + 1, name))).filter(|_| !is_shell)
        {
            Some((length, name)) => {
                found.push((at..at + length, name));
                at += length;
            }
            None => at += c.len_utf8(),
        }
    }
    found
}
