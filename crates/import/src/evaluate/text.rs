//! Functions on text, and conversions. A function that changes nothing keeps its argument's references.

use std::rc::Rc;

use stowplan_core::document;

use crate::value::{Data, Piece, Val};

const MAX_LENGTH: usize = 4_000_000;

/// The functions whose result spells out some of their argument.
pub const REWRITES: [&str; 20] = [
    "regex",
    "regexall",
    "lower",
    "tolower",
    "upper",
    "toupper",
    "title",
    "basename",
    "trim",
    "trimspace",
    "chomp",
    "trimprefix",
    "trimsuffix",
    "replace",
    "substr",
    "substring",
    "skip",
    "take",
    "split",
    "jsondecode",
];

pub fn is_certainly_not_empty(value: &Val) -> bool {
    let is_something = |piece: &Piece| match piece {
        Piece::Literal(text) => !text.is_empty(),
        Piece::Opaque(opaque) => opaque.is_something,
        Piece::Attribute(..) => true,
        Piece::Input(_) => false,
    };
    value.pieces().is_some_and(|pieces| pieces.iter().any(is_something)) || matches!(value.data, Data::Resource(..))
}

/// ARM spells booleans with a capital.
pub fn arm_text(value: Val) -> Val {
    match value.known().map(|known| &known.data) {
        Some(Data::Bool(is_true)) => if *is_true { "True" } else { "False" }.into(),
        _ => value,
    }
}

/// The data that JSON or YAML text holds.
pub fn decode(file: &str, text: &str) -> Option<Val> {
    if text.trim() == "null" {
        Some(Val::default())
    } else {
        document::read(file, text).ok().map(|node| Val::from(&node))
    }
}

pub fn call(name: &str, values: &[Val], is_terraform: bool) -> Option<Val> {
    let as_text = |values: &[Val]| {
        values.iter().map(|it| if is_terraform { it.clone() } else { arm_text(it.clone()) }).collect::<Vec<_>>()
    };
    let retyped = |value: &Val, known: Option<Val>| match &value.data {
        Data::Symbolic(pieces, _) => Some(Data::Symbolic(pieces.clone(), known.map(Rc::new)).into()),
        Data::Null => Some(Val::default()),
        _ => known,
    };
    match (name, values) {
        ("concat", _) => Val::join(&as_text(values)),
        ("format", [pattern, arguments @ ..]) => format(&pattern.text()?, &as_text(arguments), is_terraform),
        ("join", [separator, list] | [list, separator]) if list.is_list() && !list.is_partial() => {
            if separator.weight * list.items().len() >= MAX_LENGTH / 8 {
                return None;
            }
            Val::join(
                &list.items().iter().flat_map(|item| [separator.clone(), item.clone()]).skip(1).collect::<Vec<_>>(),
            )
        }
        ("string" | "jsonencode", [value]) if value.is_list() || value.is_map() || name == "jsonencode" => {
            Val::join(&json(value, is_terraform)?)
        }
        ("string" | "tostring", [value]) => {
            retyped(&as_text(values)[0], as_text(values)[0].text().map(|it| Data::Text(it).into()))
                .or(value.is_null().then(Val::default))
        }
        ("int" | "tonumber" | "float", [value]) => retyped(value, value.number().map(Val::from)),
        ("bool" | "tobool", [value]) => retyped(value, value.flag().map(Val::from)),
        // `json('0.5')` is how ARM writes a fraction.
        ("json", [value])
            if value.number().is_some()
                || matches!(value.pieces().as_deref(), Some([Piece::Input(_)])) && value.is_unknown() =>
        {
            retyped(value, value.number().map(Val::from))
        }
        ("json" | "jsondecode" | "yamldecode", [value]) => {
            decode("", &value.text()?).map(|data| without_origins(&data))
        }
        ("empty", [value]) if is_certainly_not_empty(value) => Some(false.into()),
        ("regex" | "regexall", [pattern, value]) => search(&pattern.text()?, &value.text()?, name == "regexall"),
        ("split", [separator, value]) if is_terraform => split(value, &separator.text()?),
        ("split", [value, separator]) => split(value, &separator.text()?),
        (_, [value, arguments @ ..]) => {
            let text = value.text()?;
            let result = transform(name, &text, arguments, is_terraform)?;
            Some(if result.data == Data::Text(text) { value.clone() } else { result })
        }
        _ => None,
    }
}

fn without_origins(value: &Val) -> Val {
    match &value.data {
        Data::List(items) => Val::list(items.iter().map(without_origins)),
        Data::Map(entries) => Val::map(entries.iter().map(|(key, value)| (key.clone(), without_origins(value)))),
        data => data.clone().into(),
    }
}

pub(super) fn transform(name: &str, text: &str, arguments: &[Val], is_terraform: bool) -> Option<Val> {
    let others: Vec<_> = arguments.iter().map(Val::text).collect::<Option<_>>()?;
    let others: Vec<&str> = others.iter().map(|other| &**other).collect();
    let count =
        |at: usize| others.get(at)?.parse::<i64>().ok().map(|count| usize::try_from(count).unwrap_or(usize::MAX));
    Some(match (name, &others[..]) {
        ("lower" | "tolower", []) => text.to_lowercase().into(),
        ("upper" | "toupper", []) => text.to_uppercase().into(),
        ("title", []) => {
            let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
            let capitalised = |word: &str| {
                let mut letters = word.chars();
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
            };
            words.map(capitalised).collect::<String>().into()
        }
        ("basename", []) if !text.starts_with('.') => crate::paths::name_of(text.trim_end_matches('/')).into(),
        ("trim" | "trimspace", []) => text.trim().into(),
        ("chomp", []) => text.trim_end_matches(['\n', '\r']).into(),
        ("trim", [set]) => text.trim_matches(|c| set.contains(c)).into(),
        ("trimprefix", [prefix]) => text.strip_prefix(prefix).unwrap_or(text).into(),
        ("trimsuffix", [suffix]) => text.strip_suffix(suffix).unwrap_or(text).into(),
        // Between slashes, Terraform takes it for a regular expression.
        ("replace", [old, _])
            if old.is_empty() || is_terraform && old.len() > 2 && old.starts_with('/') && old.ends_with('/') =>
        {
            return None;
        }
        ("replace", [old, new]) if text.matches(old).count() * new.len() < MAX_LENGTH => text.replace(old, new).into(),
        ("substr" | "substring" | "skip", [start, ..]) if !start.starts_with('-') => {
            text.chars().skip(count(0)?).take(count(1).unwrap_or(usize::MAX)).collect::<String>().into()
        }
        ("take", [count]) if count.starts_with('-') => "".into(),
        ("take", [_]) => text.chars().take(count(0)?).collect::<String>().into(),
        ("length", []) => (text.chars().count() as f64).into(),
        ("empty", []) => text.is_empty().into(),
        ("contains" | "strcontains", [part]) => text.contains(part).into(),
        ("startswith", [part]) if is_terraform => text.starts_with(part).into(),
        ("endswith", [part]) if is_terraform => text.ends_with(part).into(),
        ("startswith", [part]) => text.to_lowercase().starts_with(&part.to_lowercase()).into(),
        ("endswith", [part]) => text.to_lowercase().ends_with(&part.to_lowercase()).into(),
        _ => return None,
    })
}

/// Without a match, `regex` fails in a way that `can` and `try` catch.
fn search(pattern: &str, text: &str, wants_all: bool) -> Option<Val> {
    let regex =
        regex_lite::RegexBuilder::new(pattern).size_limit(1 << 16).build().ok().filter(|_| text.len() < 2000)?;
    if regex.capture_names().flatten().next().is_some() {
        return None;
    }
    let found = |groups: regex_lite::Captures| match groups.len() {
        1 => Val::from(&groups[0]),
        _ => Val::list(groups.iter().skip(1).map(|group| group.map(|it| it.as_str().into()).unwrap_or_default())),
    };
    let mut matches = regex.captures_iter(text).map(found);
    Some(if wants_all { Val::list(matches) } else { matches.next().unwrap_or(Data::Missing.into()) })
}

fn split(value: &Val, separator: &str) -> Option<Val> {
    let text = value.text().filter(|_| !separator.is_empty())?;
    Some(Val::list(text.split(separator).map(Val::from)))
}

/// Terraform's `%s` and `%d`, or ARM's `{0}`.
fn format(pattern: &str, arguments: &[Val], is_terraform: bool) -> Option<Val> {
    let (mut parts, mut rest, mut unused) = (Vec::<Val>::new(), pattern, arguments.iter());
    let marks: &[char] = if is_terraform { &['%'] } else { &['{', '}'] };
    while let Some(at) = rest.find(marks) {
        parts.push(rest[..at].into());
        let (mark, after) = rest[at..].split_at(1);
        let (part, length) = match after.chars().next()? {
            _ if after.starts_with(mark) => (mark.into(), 1),
            's' | 'd' | 'v' if is_terraform => (unused.next()?.clone(), 1),
            _ if is_terraform => return None,
            _ => after
                .split_once('}')
                .and_then(|(index, _)| Some((arguments.get(index.parse::<usize>().ok()?)?.clone(), index.len() + 1)))?,
        };
        parts.push(part);
        rest = &after[length..];
    }
    parts.push(rest.into());
    (parts.iter().map(|part| part.weight).sum::<usize>() < MAX_LENGTH / 8).then(|| Val::join(&parts))?
}

/// The pieces of a value's JSON, if all of it is known.
fn json(value: &Val, is_terraform: bool) -> Option<Vec<Val>> {
    let joined = |open: &str, members: Vec<Vec<Val>>, close: &str| {
        [vec![open.into()], members.join(&Val::from(",")), vec![close.into()]].concat()
    };
    Some(match &value.known().filter(|known| !known.is_partial())?.data {
        Data::List(items) => {
            joined("[", items.iter().map(|item| json(item, is_terraform)).collect::<Option<_>>()?, "]")
        }
        Data::Map(entries) => {
            let mut entries = entries.to_vec();
            if is_terraform {
                entries.sort_by_cached_key(|(key, _)| key.text());
            }
            let member = |(key, value): &(Val, Val)| {
                Some([json(key, is_terraform)?, vec![":".into()], json(value, is_terraform)?].concat())
            };
            joined("{", entries.iter().map(member).collect::<Option<_>>()?, "}")
        }
        Data::Text(text) => vec![document::quote_json(text).into()],
        Data::Null => vec!["null".into()],
        _ => vec![value.clone()],
    })
}
