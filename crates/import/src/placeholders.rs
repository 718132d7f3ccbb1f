//! The marks that a pipeline replaces before it deploys a file.

use std::rc::Rc;

use crate::evaluate::{Evaluator, RootInput};
use crate::value::{Data, Piece, Val};

/// What [`without_braces`] puts around a name. No real file has it, so it is a placeholder wherever it stands.
const TEMPLATE_MARK: (&str, &str) = ("⟦", "⟧");

/// Each way in which pipelines mark a placeholder.
const MARKS: [(&str, &str); 10] = [
    TEMPLATE_MARK,
    ("${{", "}}"),
    ("${", "}"),
    ("$(", ")"),
    ("#{", "}#"),
    ("#{", "}"),
    ("{{", "}}"),
    ("{", "}"),
    ("__", "__"),
    ("<", ">"),
];

/// The keys whose values are always the user's own, so that capitals or braces there mark a placeholder.
const NAMED_BY_USER: [&str; 10] = [
    "image",
    "server",
    "username",
    "location",
    "environmentId",
    "managedEnvironmentId",
    "identity",
    "userAssignedIdentities",
    "keyVaultUrl",
    "resourceGroup",
];

/// The keys of numbers, where a word in capitals can only be a placeholder.
const NUMBERS: [&str; 7] = ["minReplicas", "maxReplicas", "targetPort", "exposedPort", "port", "cpu", "memory"];

/// The keys of text that the app reads, in which a mark may be meant for the app itself.
const FREE_TEXT: [&str; 5] = ["value", "query", "description", "command", "args"];

/// Stands for the key of the resource's own name, which unlike a variable's is never in capitals.
const OWN_NAME: &str = "own name";

fn is_scalar_key(key: &str) -> bool {
    matches!(key, "name" | OWN_NAME | "value")
        || NAMED_BY_USER.contains(&key) && !matches!(key, "identity" | "userAssignedIdentities")
}

/// Templates with `{{ .Name }}`, or with `{name}` at the start of a value, are not YAML. Those get a mark that is,
/// and control lines go.
pub fn without_braces(text: &str) -> String {
    let (own_open, own_close) = TEMPLATE_MARK;
    let line = |line: &str| {
        let inner = line.trim().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
        if inner.is_some_and(|inner| !inner.contains("}}")) {
            return "#".to_owned();
        }
        let (mut plain, mut rest) = (String::new(), line);
        if let Some((before, braced)) = line.split_once('{')
            && let Some((name, after)) = braced.split_once('}')
            && name.chars().all(is_word)
            && !name.is_empty()
            && starts_value(before)
        {
            (plain, rest) = (format!("{before}{own_open}{name}{own_close}"), after);
        }
        while let Some((before, braced)) = rest.split_once("{{")
            && let Some((action, after)) = braced.split_once("}}")
        {
            match name_in_action(action) {
                Some(name) => plain += &format!("{}{own_open}{name}{own_close}", before.trim_end_matches('$')),
                None => plain += &rest[..rest.len() - after.len()],
            }
            rest = after;
        }
        plain + rest
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// Whether a line holds nothing so far but a list's dash or a key.
fn starts_value(before: &str) -> bool {
    let key = before.trim_start_matches([' ', '-']).trim_end();
    key.is_empty() || key.strip_suffix(':').is_some_and(|key| key.chars().all(is_word))
}

/// `Tag` of `.Values.Tag | quote`.
fn name_in_action(action: &str) -> Option<&str> {
    let mut words = action.split('|').next()?.split(|c| !is_word(c));
    words.rfind(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// A value of a values file, which is unknown if a pipeline has yet to fill in some of it.
pub fn as_unknown(value: &Val, file: &str) -> Val {
    let Data::Text(text) = &value.data else { return value.clone() };
    // Without a capital, it may be one of Python's own names.
    let is_token = text.starts_with("__") && text.ends_with("__") && text.contains(char::is_uppercase);
    let is_open = is_token || text.starts_with("$(") || file.ends_with("json") && text.contains("${");
    let is_marked = |(range, _): &(std::ops::Range<usize>, &str)| {
        !text[range.clone()].starts_with('$') || range.len() == text.len()
    };
    match placeholders(text, "value").into_iter().find(is_marked) {
        Some((range, name)) => Val::opaque(&format!("a value with {}", &text[range]), text)
            .amended(&|opaque| (opaque.name, opaque.is_something) = (Some(name.into()), true)),
        None if is_open => Val::opaque("a value that a pipeline fills in", text),
        None => value.clone(),
    }
}

/// Whether a resource is as Azure printed it, and has not been made into a pipeline's template since.
pub fn is_as_printed(resource: &Val) -> bool {
    let properties = resource.read("properties");
    let secrets = properties.read("configuration.secrets");
    let mut is_edited = secrets.items().iter().any(|secret| !secret.read("value").is_null());
    resource.with_scalars("", &mut |key, value| {
        let key = if value == &resource.read("name") { OWN_NAME } else { key };
        is_edited |= !FREE_TEXT.contains(&key) && value.text().is_some_and(|text| !placeholders(&text, key).is_empty());
        Val::default()
    });
    properties.get("provisioningState").is_some() && !is_edited
}

/// `key` is the one under which the value stands. In a command, `$NAME` belongs to the shell.
pub fn with_inputs(evaluator: &mut Evaluator, value: &Val, key: &str, is_secret: bool) -> Val {
    let replaced = match &value.data {
        Data::List(items) => {
            Val::list(items.iter().map(|item| with_inputs(evaluator, item, key, is_secret)).collect::<Vec<_>>())
        }
        // YAML reads a bare `{name}` as a map.
        Data::Map(entries) if entries.len() == 1 && entries[0].1.is_null() && is_scalar_key(key) => {
            input(evaluator, &entries[0].0.text().unwrap_or_default(), None, value)
        }
        Data::Map(entries) => {
            let entry = |(name, value): &(Val, Val)| {
                let own = name.text().unwrap_or_default();
                let own = if key.is_empty() && &*own == "name" { OWN_NAME.into() } else { own };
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
        evaluator.inputs.push(RootInput {
            name: name.to_owned(),
            type_name: "string".to_owned(),
            description: None,
            is_secret,
            default,
            given: None,
            is_left_to_pipeline: false,
            limits: Default::default(),
            is_from_file: false,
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
    let is_free_text = FREE_TEXT.contains(&key);
    let is_named_by_user = NAMED_BY_USER.contains(&key);
    let says_so = text.contains("PLACEHOLDER")
        || text.ends_with("_HERE")
        || text.ends_with("_NAME") && matches!(key, OWN_NAME | "storageName");
    if is_capitals(text) && (is_named_by_user || NUMBERS.contains(&key) || says_so) {
        return vec![(0..text.len(), text)];
    }
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_shell = matches!(key, "command" | "args") && c == '$' && !rest.starts_with("${{");
        let marked = MARKS.iter().find_map(|(open, close)| {
            let inside = rest.strip_prefix(open)?;
            let name = &inside[..inside[..inside.floor_char_boundary(100)].find(close)?];
            let is_go_field = *open == "{{" && is_named_by_user && name.trim().starts_with('.');
            let is_name = (is_go_field || name.trim().starts_with(|c: char| c.is_ascii_alphabetic()))
                && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-. ".contains(&it));
            // .NET settings have double underscores, and markup has angle brackets.
            let is_likely = match *open {
                "__" => is_capitals(name) && (is_named_by_user || !text[..at].ends_with(char::is_alphanumeric)),
                "<" => !is_free_text || name.contains(['_', '-']) || is_capitals(name),
                // Azure expands this itself.
                "$(" => !name.starts_with("CONTAINER_APP_"),
                "{" => is_named_by_user,
                "{{" => is_named_by_user || is_capitals(name.trim()),
                _ => true,
            };
            let word = if is_go_field { name_in_action(name)? } else { name.trim() };
            (is_name && is_likely).then(|| (open.len() + name.len() + close.len(), word))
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
