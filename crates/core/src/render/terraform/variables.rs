//! Variables, with the limits of the fields that they fill, and outputs.

use heck::ToSnakeCase;

use super::hcl::Block;
use crate::Target;
use crate::inputs::InputType;
use crate::plan::{Operator, Output, Parameter, ParameterPurpose, Term, WhenEmpty};
use crate::schema::{Range, UNLIMITED};
use crate::words::series;

pub fn type_name(kind: InputType) -> &'static str {
    match kind {
        InputType::String => "string",
        InputType::Integer | InputType::Decimal => "number",
        InputType::Boolean => "bool",
    }
}

pub fn declaration(parameter: &Parameter) -> Block {
    let name = parameter.name.to_snake_case();
    let mut block = Block::new("variable", &[&name])
        .with("description", Term::text(&parameter.description))
        .with("type", Term::name(type_name(parameter.kind)))
        .with("default", parameter.default.clone())
        .with("sensitive", parameter.is_secret.then(|| true.into()));
    block.field.clone_from(&parameter.field);
    if let Some((condition, demand)) = validation(parameter, &format!("var.{name}")) {
        let message = Term::text(format!("The value of {name} must {demand}."));
        block.blocks.push(Block::new("validation", &[]).with("condition", condition).with("error_message", message));
    }
    block
}

fn validation(parameter: &Parameter, variable: &str) -> Option<(Term, String)> {
    let is_empty = |operator| Term::name(variable).binary(operator, "");
    match (limit(parameter, variable), parameter.when_empty) {
        (Some((condition, demand)), WhenEmpty::TakesDefault) => {
            // Text that is no number fails the comparison itself.
            let holds = Term::call("try", [condition, false.into()]);
            Some((Term::choose(is_empty(Operator::Equal), true.into(), holds), format!("{demand}, or be empty")))
        }
        (None, WhenEmpty::IsForgotten) if parameter.kind == InputType::String => {
            Some((is_empty(Operator::NotEqual), "not be empty".to_owned()))
        }
        (limit, _) => limit,
    }
}

fn limit(parameter: &Parameter, variable: &str) -> Option<(Term, String)> {
    let value = Term::name(variable);
    Some(match parameter.range {
        Some((min, UNLIMITED)) => (Term::name(format!("{variable} >= {min}")), format!("be at least {min}")),
        Some((i32::MIN, max)) => (Term::name(format!("{variable} <= {max}")), format!("be at most {max}")),
        Some((min, max)) => {
            (Term::name(format!("{variable} >= {min} && {variable} <= {max}")), format!("be from {min} to {max}"))
        }
        None if let Some(length) = parameter.length.filter(|_| parameter.options.is_empty()) => {
            length_limit(length, variable, parameter.is_secret)
        }
        None if parameter.is_secret => (value.binary(Operator::NotEqual, ""), "not be empty".to_owned()),
        None if !parameter.options.is_empty() => {
            let options = Term::list(parameter.options.iter().map(Term::text).collect::<Vec<_>>());
            (Term::call("contains", [options, value]), format!("be {}", series(&parameter.options, "or")))
        }
        None if parameter.purpose == ParameterPurpose::Unique => {
            let is_valid = Term::call("can", [Term::call("regex", ["^[a-z0-9]{3,8}$".into(), value])]);
            (is_valid, "be 3 to 8 lower-case letters and digits".to_owned())
        }
        None => return None,
    })
}

/// A secret is never empty.
fn length_limit((min, max): Range, variable: &str, is_secret: bool) -> (Term, String) {
    let (min, length) = (min.max(is_secret.into()), format!("length({variable})"));
    match (min, max) {
        (_, UNLIMITED) => (Term::name(format!("{length} >= {min}")), format!("have a length of at least {min}")),
        (0, _) => (Term::name(format!("{length} <= {max}")), format!("have a length of at most {max}")),
        _ => {
            (Term::name(format!("{length} >= {min} && {length} <= {max}")), format!("have a length of {min} to {max}"))
        }
    }
}

pub fn output(output: &Output, target: Target) -> Block {
    let name = if target.is_azd() { output.name.clone() } else { output.name.to_snake_case() };
    Block::new("output", &[&name])
        .with("description", Term::text(&output.description))
        .with("value", output.value.clone())
}
