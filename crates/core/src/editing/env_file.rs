//! Pasting a `.env` file. Nothing is expanded: `$HOME` stays as it is written.

use heck::ToKebabCase;

use super::EditOutcome;
use crate::document::Node;
use crate::reference::escape;
use crate::schema::{At, EnvVar, List};
use crate::secrets::sensitive_paths;
use crate::words::{count, series};

/// Names and values. An error quotes nothing, for it might be a secret.
pub fn parse(text: &str) -> Result<Vec<(String, String)>, String> {
    let mut lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let mut vars: Vec<(String, String)> = Vec::new();
    while let Some((line, number)) = lines.next() {
        let line = line.trim_start();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let pair = line.strip_prefix("export ").unwrap_or(line).split_once('=').map(|(name, rest)| (name.trim(), rest));
        let (name, rest) = pair
            .filter(|(name, _)| !name.is_empty() && !name.contains(char::is_whitespace))
            .ok_or_else(|| format!("Line {number} is not of the form NAME=value."))?;
        let value = match rest.trim_start().split_at_checked(1) {
            Some((quote @ ("\"" | "'"), inside)) => {
                let following = lines.by_ref().map(|(line, _)| line);
                quoted(quote, std::iter::once(inside).chain(following))
                    .map_err(|fault| format!("Line {number} {fault}."))?
            }
            _ => rest.split(" #").next().unwrap_or_default().trim().to_owned(),
        };
        vars.retain(|(earlier, _)| earlier != name);
        vars.push((name.to_owned(), value));
    }
    if vars.is_empty() { Err("Paste lines of the form NAME=value.".to_owned()) } else { Ok(vars) }
}

/// The text up to the closing quote, which may be some lines on.
fn quoted<'t>(quote: &str, lines: impl Iterator<Item = &'t str>) -> Result<String, &'static str> {
    let mut value = String::new();
    for line in lines {
        let mut chars = line.chars();
        while let Some(c) = chars.next() {
            if quote.starts_with(c) {
                let after = chars.as_str().trim();
                return if after.is_empty() || after.starts_with('#') {
                    Ok(value)
                } else {
                    Err("has text after its closing quote")
                };
            }
            let escaped =
                chars.clone().next().filter(|next| c == '\\' && quote == "\"" && matches!(next, 'n' | '"' | '\\'));
            if escaped.is_some() {
                chars.next();
            }
            value.push(escaped.map_or(c, |escaped| if escaped == 'n' { '\n' } else { escaped }));
        }
        value.push('\n');
    }
    Err("opens a quote that never closes")
}

pub(super) fn add(
    outcome: &mut EditOutcome,
    env: &At<List<EnvVar>>,
    vars: &[(String, String)],
    secret_names: &[String],
) {
    let entry =
        |name: &str, key, value: &str| Node::map([("name", Node::text(name)), (key, Node::text(value))]).inline();
    let mut paths = Vec::new();
    for (name, value) in vars {
        let earlier = env.items().iter().find(|var| var.name().is(name)).map(|var| var.path.clone());
        let path =
            earlier.unwrap_or_else(|| env.path.index(outcome.document.at(&env.path).map_or(0, |it| it.items().len())));
        outcome.set(&path, entry(&escape(name), "value", &escape(value)));
        paths.push(path);
    }
    let sensitive = sensitive_paths(&outcome.document);
    let mut hidden = Vec::new();
    for ((name, _), path) in vars.iter().zip(&paths) {
        if !sensitive.contains(&path.key("value")) && !secret_names.contains(name) {
            continue;
        }
        let mut secret = name.to_kebab_case();
        // In a shared set there is no workload to hold the secret, and a finding says so.
        if let Some(earlier) = env.project().descend(path).and_then(|var| var.cast::<EnvVar>().secret_ref().raw()) {
            secret = earlier.to_owned();
        } else if let Some(workload) = env.workload() {
            secret = outcome.add_secret(&workload.configuration().secrets().path, &secret);
        }
        outcome.set(path, entry(&escape(name), "secretRef", &secret));
        hidden.push(name);
    }
    let mut message = format!("Added {}.", count(vars.len(), "variable"));
    let is_there = |name: &&String| env.items().iter().any(|var| var.name().is(name));
    let replaced: Vec<_> = vars.iter().map(|(name, _)| name).filter(is_there).collect();
    if !replaced.is_empty() {
        message += &format!(" That replaced {}.", series(&replaced, "and"));
        outcome.has_losses = true;
    }
    if !hidden.is_empty() {
        message += &format!(" The value of {} is not kept: give it at deployment.", series(&hidden, "and"));
    }
    outcome.message = Some(message);
}
