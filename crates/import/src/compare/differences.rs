//! Says in sentences how the settings of two resources differ.

use stowplan_core::schema::REST;
use stowplan_core::secrets::{is_credential, is_credential_name};
use stowplan_core::words::code;

use super::outline::{HOLE, may_equal, shown};
use super::settings::ComparedSetting;

/// A longer value says less than the name of its setting.
const MAX_SHOWN: usize = 80;

pub fn between(source: &ComparedSetting, ours: &ComparedSetting) -> Vec<String> {
    let mut sentences = Vec::new();
    add("", Some(source), Some(ours), &mut sentences);
    sentences
}

fn add(path: &str, source: Option<&ComparedSetting>, ours: Option<&ComparedSetting>, sentences: &mut Vec<String>) {
    let subject = if path.is_empty() { "The resource".to_owned() } else { code(path) };
    let sentence = match (source, ours) {
        // The output leaves these to a deployment's inputs, as the source must have done.
        (_, Some(ComparedSetting::Unknown(_))) => return,
        (_, Some(ComparedSetting::Map(ours))) if ours.contains_key(REST) => return,
        (Some(ComparedSetting::Unknown(expression)), _) => {
            format!("{subject} comes from {}, which cannot be evaluated.", code(expression))
        }
        (Some(ComparedSetting::Map(its)), Some(ComparedSetting::Map(own))) => {
            let only_ours = own.keys().filter(|key| entry(source, key).is_none());
            for key in its.keys().chain(only_ours) {
                match its.get(key) {
                    Some(ComparedSetting::Unknown(expression)) if key == REST => sentences
                        .push(format!("{subject} has more, from {}, which cannot be evaluated.", code(expression))),
                    its => add(&below(path, key), its, entry(ours, key), sentences),
                }
            }
            return;
        }
        (Some(its @ ComparedSetting::Text { .. }), Some(own @ ComparedSetting::Text { .. })) if is_same(its, own) => {
            return;
        }
        (Some(its), None) | (None, Some(its)) if is_blank(its) => return,
        // Only the details say what an object holds.
        (Some(ComparedSetting::Map(its)), None) if is_plain_object(path, its.len()) || its.contains_key(REST) => {
            return add(path, source, Some(&ComparedSetting::default()), sentences);
        }
        (None, Some(ComparedSetting::Map(own))) if is_plain_object(path, own.len()) => {
            return add(path, Some(&ComparedSetting::default()), ours, sentences);
        }
        (Some(its), None) => match value(path, its) {
            Some(its) => format!("{subject} is {its} in your files, but the definition lacks it."),
            None => format!("{subject} is not carried."),
        },
        (None, Some(own)) => match value(path, own) {
            Some(own) => format!("{subject} would be {own}, where the source has the default."),
            None => format!("{subject} would be added."),
        },
        (Some(its), Some(own)) => match value(path, its).zip(value(path, own)) {
            Some((its, own)) => format!("{subject} is {its} in the source, and would be {own}."),
            None => format!("{subject} would have another value."),
        },
        (None, None) => return,
    };
    sentences.push(sentence);
}

/// ARM's keys ignore case.
fn entry<'s>(map: Option<&'s ComparedSetting>, key: &str) -> Option<&'s ComparedSetting> {
    let ComparedSetting::Map(map) = map? else { return None };
    let alike = || map.iter().find(|(other, _)| !key.starts_with('[') && other.eq_ignore_ascii_case(key));
    map.get(key).or_else(|| alike().map(|(_, setting)| setting))
}

fn is_plain_object(path: &str, entries: usize) -> bool {
    !path.ends_with(']') && (1..=3).contains(&entries)
}

fn below(path: &str, key: &str) -> String {
    if path.is_empty() || key.starts_with('[') { format!("{path}{key}") } else { format!("{path}.{key}") }
}

fn is_same(source: &ComparedSetting, ours: &ComparedSetting) -> bool {
    match (source, ours) {
        (ComparedSetting::Text { reads: Some(its), .. }, ComparedSetting::Text { reads: Some(own), .. })
            if its != own =>
        {
            false
        }
        (ComparedSetting::Text { outline: its, is_exact: true, .. }, ComparedSetting::Text { outline: own, .. }) => {
            may_equal(its, own)
        }
        (ComparedSetting::Text { outline: its, .. }, ComparedSetting::Text { outline: own, .. }) => {
            may_equal(&its.to_lowercase(), &own.to_lowercase())
        }
        _ => false,
    }
}

fn is_blank(setting: &ComparedSetting) -> bool {
    matches!(setting, ComparedSetting::Text { outline, .. } if outline.is_empty())
}

/// A value, where it is short and can be no secret.
fn value(path: &str, setting: &ComparedSetting) -> Option<String> {
    let ComparedSetting::Text { outline, is_secret: false, .. } = setting else { return None };
    let key = path.rsplit('.').next().unwrap_or(path);
    let is_flag = ["true", "false", "enabled", "disabled"].iter().any(|word| outline.eq_ignore_ascii_case(word));
    let words = key.replace('_', "").to_lowercase();
    let is_private = ["connectionstring", "certificate"].iter().any(|word| words.contains(word));
    let is_free_text = ["value", "args", "command"].contains(&key);
    let may_be_secret = is_private || is_free_text || is_credential_name(key) || is_credential(key, outline);
    let says_something = outline.chars().any(|c| c != HOLE) && outline.len() <= MAX_SHOWN;
    (says_something && (is_flag || !may_be_secret)).then(|| code(&shown(outline)))
}
