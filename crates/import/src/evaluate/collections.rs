//! Functions on lists and maps. An unknown part of a collection stays in it as a marked rest.

use std::collections::HashMap;

use super::functions::equals;
use crate::value::{Data, Val};

const MAX_RANGE: f64 = 10_000.0;

pub fn call(name: &str, values: &[Val], is_terraform: bool) -> Option<Val> {
    let is_list = values.iter().any(Val::is_list) || name == "concat" && is_terraform;
    let whole = |value: &Val| (value.is_list() || value.is_map()) && !value.is_partial();
    Some(match (name, values) {
        ("createarray", _) => Val::list(values.iter().cloned()),
        ("createobject", _) => Val::map(values.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone()))),
        ("concat", _) if is_list => concat(values),
        ("union", _) if is_list => distinct(&concat(values)),
        ("union", _) if values.iter().any(Val::is_map) => merge(values, true),
        ("merge", _) => merge(
            &values
                .iter()
                .map(|it| if it.is_rest() { it.entries()[0].1.clone() } else { it.clone() })
                .collect::<Vec<_>>(),
            false,
        ),
        ("shallowmerge", [list]) if whole(list) => merge(list.items(), false),
        ("tolist", [value]) => Val { is_set: false, ..value.clone() },
        ("tomap" | "any" | "sensitive" | "nonsensitive", [value]) => value.clone(),
        ("toset", [value]) if !value.is_list() => value.clone(),
        ("toset", [list]) => set_of(list),
        ("sort", [list]) if list.is_list() => in_order(list),
        ("setunion", _) => set_of(&concat(values)),
        ("distinct", [list]) if list.is_list() => distinct(list),
        ("array" | "$splat", [value]) if value.is_list() || matches!(value.data, Data::Symbolic(_, None)) => {
            value.clone()
        }
        ("array" | "$splat", [value]) => Val::list((!value.is_null()).then(|| value.clone())),
        ("flatten", [list]) if list.is_list() => flatten(list, is_terraform),
        ("compact", [list]) if list.is_list() => {
            Val::list(list.items().iter().filter(|it| !it.is_null() && !it.is("")).cloned())
        }
        ("length", [value]) if whole(value) => ((value.items().len() + value.entries().len()) as f64).into(),
        ("empty", [value]) if value.is_null() => true.into(),
        ("empty", [value]) if whole(value) => (value.items().is_empty() && value.entries().is_empty()).into(),
        ("empty", [list]) if list.items().iter().any(|item| !item.is_rest()) => false.into(),
        ("keys" | "objectkeys", [map]) if whole(map) => Val::list(sorted(map).map(|(key, _)| key)),
        ("values", [map]) if whole(map) => Val::list(sorted(map).map(|(_, value)| value)),
        ("items", [map]) if map.is_map() => {
            let item = |(key, value): (Val, Val)| {
                if key.is("...") { Val::rest(&value) } else { Val::map([("key".into(), key), ("value".into(), value)]) }
            };
            Val::list(sorted(map).map(item))
        }
        ("zipmap", [keys, items]) if whole(keys) && whole(items) => {
            Val::map(keys.items().iter().cloned().zip(items.items().iter().cloned()))
        }
        ("contains", [map, key]) if map.is_map() => {
            map.get(&key.text()?).map(|_| true).or(whole(map).then_some(false))?.into()
        }
        ("contains", [list, wanted]) if list.is_list() => {
            let answers: Vec<_> =
                list.items().iter().map(|item| equals(item, wanted).filter(|_| !item.is_rest())).collect();
            answers.contains(&Some(true)).then_some(true).or((!answers.contains(&None)).then_some(false))?.into()
        }
        ("coalescelist", _) if values.iter().all(whole) => values.iter().find(|it| !it.items().is_empty())?.clone(),
        ("range", _) => range(values, is_terraform)?,
        (_, [list, rest @ ..]) if list.is_list() && whole(list) => pick(name, list.items(), rest)?,
        _ => return None,
    })
}

pub fn set_of(list: &Val) -> Val {
    Val { is_set: true, ..in_order(&distinct(list)) }
}

fn in_order(list: &Val) -> Val {
    let mut items = list.items().to_vec();
    items.sort_by_cached_key(Val::text);
    Val::list(items)
}

fn pick(name: &str, items: &[Val], arguments: &[Val]) -> Option<Val> {
    let positions: Vec<usize> =
        arguments.iter().map(|it| Some(it.number()?.max(0.0) as usize)).collect::<Option<_>>()?;
    Some(match (name, &positions[..]) {
        ("first" | "one", []) => items.first().cloned().unwrap_or_default(),
        ("last", []) => items.last().cloned().unwrap_or_default(),
        ("element", [index]) => {
            index.checked_rem(items.len()).map_or(Data::Missing.into(), |index| items[index].clone())
        }
        ("take", [count]) => Val::list(items.iter().take(*count).cloned()),
        ("skip", [count]) => Val::list(items.iter().skip(*count).cloned()),
        ("slice", [from, to]) => Val::list(items.get(*from..*to)?.iter().cloned()),
        _ => return None,
    })
}

fn range(values: &[Val], is_terraform: bool) -> Option<Val> {
    let (start, count) = match values.iter().map(Val::number).collect::<Option<Vec<_>>>()?[..] {
        [count] => (0.0, count),
        [start, end] if is_terraform => (start, end - start),
        [start, count] => (start, count),
        _ => return None,
    };
    (0.0..=MAX_RANGE).contains(&count).then(|| Val::list((0..count as usize).map(|step| (start + step as f64).into())))
}

fn sorted(map: &Val) -> impl Iterator<Item = (Val, Val)> {
    let mut entries = map.entries().to_vec();
    entries.sort_by_cached_key(|(key, _)| key.text());
    entries.into_iter()
}

fn concat(lists: &[Val]) -> Val {
    Val::list(
        lists.iter().flat_map(|list| if list.is_unknown() { vec![Val::rest(list)] } else { list.items().to_vec() }),
    )
}

fn distinct(list: &Val) -> Val {
    // Items are compared only with those of the same text or name, so long lists stay cheap.
    let mut seen: HashMap<_, Vec<&Val>> = HashMap::new();
    let mut kept = Vec::new();
    for item in list.items() {
        let alike = seen.entry(item.text().or_else(|| item.get("name")?.text())).or_default();
        if !alike.iter().rev().take(100).any(|other| *other == item) {
            alike.push(item);
            kept.push(item.clone());
        }
    }
    Val::list(kept)
}

fn flatten(list: &Val, is_deep: bool) -> Val {
    let parts = list.items().iter().map(|item| match &item.data {
        Data::List(_) if is_deep => flatten(item, true),
        Data::List(_) => item.clone(),
        _ if item.as_opaque().is_some() => item.clone(),
        _ => Val::list([item.clone()]),
    });
    concat(&parts.collect::<Vec<_>>())
}

/// Later entries win. ARM's `union` also merges the maps inside.
pub fn merge(maps: &[Val], is_deep: bool) -> Val {
    let mut entries: Vec<(Val, Val)> = Vec::new();
    let mut positions = HashMap::new();
    for map in maps {
        for (key, value) in if map.is_unknown() { Val::rest(map) } else { map.clone() }.entries() {
            let position = key.text().map_or(entries.len(), |key| *positions.entry(key).or_insert(entries.len()));
            match entries.get_mut(position) {
                Some((_, old)) if is_deep && old.is_map() && value.is_map() => {
                    *old = merge(&[old.clone(), value.clone()], true);
                }
                Some((_, old)) => *old = value.clone(),
                None => entries.push((key.clone(), value.clone())),
            }
        }
    }
    Val::map(entries)
}
