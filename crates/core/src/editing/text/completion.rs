//! What may be typed at the cursor.
//!
//! The word there is replaced by a probe, and where the probe turns up in the definition says what is being typed.

use std::ops::Range;

use super::Typed;
use crate::Rule;
use crate::azure::scalers::ScalerSpec;
use crate::document::{Path, scalar};
use crate::editing::{relevance, suggestions};
use crate::inputs::Scope;
use crate::outline::{Text, TextRange};
use crate::schema::{Accepts, Any, Kind, Place, Text as TextField};

const PROBE: &str = "stowplanprobe";

pub struct Completion {
    /// What a suggestion replaces.
    pub range: TextRange,
    pub suggestions: Vec<Suggestion>,
}

pub struct Suggestion {
    pub label: String,
    pub text: String,
    pub help: String,
    pub kind: SuggestionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SuggestionKind {
    Key,
    Value,
    Reference,
}

pub fn complete(saved: &str, line: u32, column: u32) -> Option<Completion> {
    let text = Text::new("", saved);
    let cursor = text.offset(line, column)?;
    let is_mark = |c: char| c.is_whitespace() || ":,[]{}\"'".contains(c);
    let start = cursor - text.before(cursor).rsplit(is_mark).next()?.len();
    let word = start..cursor + text.after(cursor).split(is_mark).next()?.len();
    let before = text.before(start);
    let suggestions = if before.rsplit("}}").next()?.contains("${{") {
        references(&text, &word)?
    } else if before.trim_end_matches([' ', '"', '\'']).ends_with(':') {
        probe(&text, &word, PROBE, &|place, _| Some(values(place, before)))?
    } else {
        let has_colon = text.after(word.end).trim_start_matches(['"', '\'']).starts_with(':');
        let is_quoted = before.ends_with(['"', '\'']);
        let (key, colon) = (format!("{PROBE}: "), if has_colon || is_quoted { "" } else { ": " });
        probe(&text, &word, if colon.is_empty() { PROBE } else { &key }, &|place, is_key| match place.kind {
            Kind::Object(_) | Kind::Map(_) if is_key => Some(keys(place, colon)),
            _ => Some(values(place, before)),
        })?
    };
    Some(Completion { range: text.range(&word), suggestions })
}

type Suggest<'s> = &'s dyn Fn(&Place, bool) -> Option<Vec<Suggestion>>;

/// Calls `suggest` with the place that holds the probe, and with whether it holds it as a key.
fn probe(text: &Text, word: &Range<usize>, probe: &str, suggest: Suggest) -> Option<Vec<Suggestion>> {
    let typed = Typed::read("", &[&text.plain[..word.start], probe, &text.plain[word.end..]].concat()).ok()?;
    let mut found: Option<(Path, bool)> = None;
    typed.document.walk(&Path::root(), &mut |path, node| {
        if found.is_none() && (node.get(PROBE).is_some() || node.scalar().is_some_and(|it| it.contains(PROBE))) {
            found = Some((path.clone(), node.is_map()));
        }
    });
    let (path, is_key) = found?;
    let scope = Scope::unresolved(&typed.document);
    suggest(&*scope.project().descend(&path)?, is_key)
}

fn references(text: &Text, word: &Range<usize>) -> Option<Vec<Suggestion>> {
    let end = if text.after(word.end).trim_start().starts_with("}}") { "" } else { " }}" };
    probe(text, word, &format!("{PROBE}{end}"), &|place, _| {
        let suggestion = |(reference, help): (String, String)| {
            let label = suggestions::inside(&reference).to_owned();
            Suggestion { text: format!("{label}{end}"), label, help, kind: SuggestionKind::Reference }
        };
        let takes_references = place.field.accepts != Accepts::LiteralOnly;
        takes_references.then(|| suggestions::references(place).into_iter().map(suggestion).collect())
    })
}

fn values(place: &Place, before: &str) -> Vec<Suggestion> {
    let short = place.kind.shape().and_then(|shape| place.field_at(shape.short_field()?.key));
    let place = short.as_deref().unwrap_or(place);
    let options = scaler_of(place, 2).and_then(|spec| spec.key(place.key())).map(|key| key.options);
    let values = match (place.kind, options) {
        (Kind::Flag, _) => vec!["true".to_owned(), "false".to_owned()],
        (_, Some(options)) => options.iter().map(ToString::to_string).collect(),
        (_, None) => suggestions::values(place),
    };
    let suggestion = |label: String| {
        let is_as_it_is = before.ends_with(['"', '\'']) || !matches!(place.kind.item(), Kind::Text);
        let spelt = if is_as_it_is { label.clone() } else { scalar(&label, true) };
        let space = if before.ends_with(':') { " " } else { "" };
        Suggestion { text: format!("{space}{spelt}"), label, help: String::new(), kind: SuggestionKind::Value }
    };
    values.into_iter().map(suggestion).collect()
}

/// The scaler whose `metadata` is `levels` steps less one above the place.
fn scaler_of(place: &Place, levels: usize) -> Option<&'static ScalerSpec> {
    let rule =
        place.project().descend(place.path.ancestors().nth(levels).filter(|_| place.field.key == "metadata")?)?;
    let kind = rule.field_at("type").and_then(|kind| kind.cast::<TextField>().get());
    ScalerSpec::named(kind.as_deref().unwrap_or(rule.field.key))
}

fn keys(holder: &Place, colon: &str) -> Vec<Suggestion> {
    let project = holder.project();
    let named = |names: Vec<&str>| names.into_iter().map(|name| (name.to_owned(), "")).collect::<Vec<_>>();
    let keys: Vec<(String, &str)> = match (holder.kind, holder.field.key) {
        (Kind::Object(_), _) => {
            let fields = holder.children::<Any>().into_iter().filter(|field| relevance::applies(field));
            fields.map(|place| (place.field.key.to_owned(), place.field.help)).collect()
        }
        (_, "uses") => named(project.services().keys()),
        (_, "inputs") if holder.path != project.inputs().path => named(project.inputs().keys()),
        (_, "ignore") => {
            Rule::all().filter(|rule| rule.can_be_switched_off()).map(|rule| (rule.name.to_owned(), rule.why)).collect()
        }
        _ => {
            scaler_of(holder, 1).iter().flat_map(|spec| spec.keys).map(|key| (key.name.to_owned(), key.help)).collect()
        }
    };
    let is_new = |(key, _): &(String, &str)| holder.node.is_none_or(|node| node.get(key).is_none());
    let suggestion = |(label, help): (String, &str)| Suggestion {
        text: format!("{label}{colon}"),
        label,
        help: help.to_owned(),
        kind: SuggestionKind::Key,
    };
    keys.into_iter().filter(is_new).map(suggestion).collect()
}
