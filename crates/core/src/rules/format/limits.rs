//! The limits that an input sets for its own values.

use crate::inputs::InputType;
use crate::rules::*;
use crate::schema::{Input, parse_integer};
use crate::words::one_of;

pub const RULES: &[Rule] = &[Rule {
    name: "input-outside-limits",
    level: Level::Error,
    why: "Terraform and Azure refuse a value that breaks its input's limits. `minimum` and `maximum` suit whole \
          numbers, and the other limits suit text.",
    source: MANUAL,
    check: Check::Project(|project, report| {
        for input in project.inputs().values() {
            match misfit(&input) {
                Some((limit, message)) => drop(report.add(&limit, message).fix("Remove it", [limit.remove()])),
                None => check_value(&input, report),
            }
        }
    }),
}];

/// A limit that no value of the input could keep, and why.
fn misfit<'a>(input: &At<'a, Input>) -> Option<(Place<'a>, String)> {
    let kind = if input.secret().is_on() { InputType::String } else { input.value_type() };
    let kinds = [
        ("allowed", InputType::String),
        ("minLength", InputType::String),
        ("maxLength", InputType::String),
        ("minimum", InputType::Integer),
        ("maximum", InputType::Integer),
    ];
    for (key, suited) in kinds {
        let limit = input.field_at(key)?;
        let is_reversed = |range: Option<(i32, i32)>| range.is_some_and(|(least, most)| least > most);
        let message = match key {
            _ if !limit.is_set() => continue,
            "allowed" if input.secret().is_on() => "The values of a secret cannot be listed.".to_owned(),
            _ if kind != suited && suited == InputType::String => format!("`{key}` is for an input of text."),
            _ if kind != suited => format!("`{key}` is for an input of whole numbers, with `type: number`."),
            "maximum" if is_reversed(input.range()) => "`maximum` is below `minimum`.".to_owned(),
            "maxLength" if is_reversed(input.length()) => "`maxLength` is below `minLength`.".to_owned(),
            _ => continue,
        };
        return Some(((*limit).clone(), message));
    }
    None
}

fn check_value(input: &At<Input>, report: &mut Report) {
    let (key, allowed) = (input.key(), input.allowed_values());
    if input.secret().is_on() || allowed.is_empty() && input.range().or(input.length()).is_none() {
        return;
    }
    for place in input.given_values() {
        let Some(value) = place.get() else { continue };
        let (number, length) = (parse_integer(&value), value.chars().count() as i64);
        let broken_by = |number: i64, (least, most): (i32, i32)| match number {
            _ if number < least.into() => Some(format!("at least {least}")),
            _ if number > most.into() => Some(format!("at most {most}")),
            _ => None,
        };
        if !allowed.is_empty() && !allowed.iter().any(|it| *it == value) {
            report.add(&place, format!("The input `{key}` takes only {}.", one_of(&allowed)));
        } else if let Some(limit) = number.zip(input.range()).and_then(|(number, range)| broken_by(number, range)) {
            report.add(&place, format!("The input `{key}` must be {limit}."));
        } else if let Some(limit) = input.length().and_then(|range| broken_by(length, range)) {
            report.add(&place, format!("The length of the input `{key}` must be {limit}."));
        }
    }
}
