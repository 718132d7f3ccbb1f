//! Inputs become parameters, with the limits of the fields that they fill.

use heck::ToTitleCase;

use super::Lowering;
use crate::inputs::InputType;
use crate::plan::{Expr, Parameter, ParameterPurpose, Term};
use crate::reference::{SHORT_STAGE, STAGE, UNIQUE, shortened};
use crate::schema::{At, Input, Kind, Place, Text, parse_decimal, parse_flag, parse_integer};

impl Lowering<'_> {
    /// The parameter for an input. The stage and the unique suffix need no declaration.
    pub(super) fn input(&mut self, key: &str) -> Option<&Parameter> {
        if !self.inputs.contains_key(key) {
            let (purpose, description) = match key {
                STAGE if self.target.is_azd() => (ParameterPurpose::Stage, "Name of the azd environment."),
                STAGE => (ParameterPurpose::Stage, "Name of the stage."),
                SHORT_STAGE => (ParameterPurpose::General, "The stage in at most four lower-case letters and digits."),
                UNIQUE => (ParameterPurpose::Unique, UNIQUE_DESCRIPTION),
                _ => return None,
            };
            let options = if purpose == ParameterPurpose::Stage { self.plan.stages.clone() } else { Vec::new() };
            let value_in =
                |stage: &str| Term::text(if key == SHORT_STAGE { shortened(stage) } else { stage.to_owned() });
            let stages = self.plan.stages.iter().filter(|_| key != UNIQUE);
            let stage_values = stages.map(|stage| (stage.clone(), value_in(stage))).collect();
            let parameter = self.own_parameter(key, InputType::String, description);
            self.inputs.insert(key.to_owned(), self.plan.parameters.len());
            self.plan.parameters.push(Parameter { purpose, options, stage_values, ..parameter });
        }
        self.plan.parameters.get(*self.inputs.get(key)?)
    }

    /// A parameter that the definition implies but does not declare.
    pub(super) fn own_parameter(&mut self, words: &str, kind: InputType, description: &str) -> Parameter {
        Parameter::new(self.names.symbol(words), kind, description)
    }

    pub(super) fn add_parameter(&mut self, parameter: Parameter) -> Term {
        let term = Term::input(&parameter.name);
        self.plan.parameters.push(parameter);
        term
    }
}

pub(super) fn declare(lowering: &mut Lowering) {
    for input in lowering.project.inputs().values().iter().filter(|input| input.key() != STAGE) {
        let parameter = declared(lowering, input);
        lowering.inputs.insert(input.key().to_owned(), lowering.plan.parameters.len());
        lowering.plan.parameters.push(parameter);
    }
    lowering.project.clone().walk(&mut |place| inherit_limits(lowering, place));
    if lowering.target.is_azd() {
        lowering.input(STAGE);
    }
    lowering.plan.location = location(lowering);
}

fn declared(lowering: &mut Lowering, input: &At<Input>) -> Parameter {
    let kind = input.value_type();
    let is_secret = input.secret().is_on();
    let imported = input.imported_from().get().map(|source| format!("Stands for {source}"));
    let description = input.description().get().map(String::from).or(imported).unwrap_or_else(|| match input.key() {
        UNIQUE => UNIQUE_DESCRIPTION.to_owned(),
        key => sentence(key),
    });
    let stages = lowering.project.stages();
    let staged = lowering
        .plan
        .stages
        .iter()
        .filter_map(|stage| Some((stage.clone(), literal(&stages.get(stage).inputs().get(input.key()), kind)?)));
    // ARM can keep only text secret.
    let kind = if is_secret { InputType::String } else { kind };
    // Values of another form overrule the limits of the suffix. The rules judge the names that they make.
    let is_suffix = |text: &str| {
        (3..=8).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    let is_unique = input.key() == UNIQUE
        && kind == InputType::String
        && input.given_values().iter().filter_map(|it| it.raw()).all(is_suffix);
    Parameter {
        is_secret,
        default: literal(&input.default(), kind),
        stage_values: staged.collect(),
        range: input.range().filter(|_| kind == InputType::Integer),
        length: input.length().filter(|_| kind == InputType::String),
        options: if kind == InputType::String && !is_secret { input.allowed_values() } else { Vec::new() },
        reference: input.terraform_reference().filter(|_| lowering.target.is_terraform()).map(String::from),
        field: Some(input.path.clone()),
        purpose: if is_unique { ParameterPurpose::Unique } else { ParameterPurpose::General },
        ..Parameter::new(lowering.names.symbol(input.key()), kind, description)
    }
}

/// A limit that one of the input's own values breaks has been overruled, and is left out.
fn inherit_limits(lowering: &mut Lowering, place: &Place) {
    let Some(position) = place.sole_input().and_then(|key| lowering.inputs.get(key)) else { return };
    let has_own_options = place.sole_input().is_some_and(|key| lowering.project.inputs().get(key).allowed().is_set());
    let parameter = &mut lowering.plan.parameters[*position];
    let values: Vec<&Term> = parameter.default.iter().chain(parameter.stage_values.iter().map(|(_, it)| it)).collect();
    let field = place.field;
    let is_azurerm = place.workload().is_some_and(|workload| lowering.target.uses_azurerm_for(&workload));
    let range = field.narrower_range.filter(|_| is_azurerm).map(|(range, _)| range).or(field.range);
    match (place.kind, parameter.kind, range) {
        (Kind::Decimal, InputType::Integer, _) => (parameter.kind, parameter.range) = (InputType::Decimal, None),
        (Kind::Integer, InputType::Integer, Some((min, max))) => {
            let is_within = |value: &&Term| match &value.expr {
                Expr::Number(number) => number.parse().is_ok_and(|number| (min..=max).contains(&number)),
                _ => false,
            };
            let (low, high) = parameter.range.unwrap_or((min, max));
            if values.iter().all(is_within) && low.max(min) <= high.min(max) {
                parameter.range = Some((low.max(min), high.min(max)));
            }
        }
        (Kind::Text, InputType::String, _)
            if !field.is_open
                && !parameter.is_secret
                && !has_own_options
                && !field.options.is_empty()
                && values.iter().all(|value| value.as_text().is_some_and(|text| field.options.contains(&text))) =>
        {
            parameter.options = field.options.iter().map(|option| (*option).to_owned()).collect();
        }
        _ => {}
    }
}

fn location(lowering: &mut Lowering) -> Term {
    let location = lowering.project.location();
    if location.raw().is_some_and(crate::reference::has_reference) {
        return lowering.value(&location).unwrap_or_default();
    }
    let mut parameter = lowering.own_parameter("location", InputType::String, "Azure region of the resources.");
    parameter.purpose = ParameterPurpose::Location;
    parameter.default = location.raw().filter(|text| !text.is_empty()).map(|text| Term::text(text).at(&location.path));
    parameter.field = Some(location.path.clone());
    lowering.add_parameter(parameter).at(&location.path)
}

const UNIQUE_DESCRIPTION: &str =
    "3 to 8 lower-case letters and digits that make names unique worldwide. Give each stage its own.";

pub(super) fn sentence(key: &str) -> String {
    let title = key.to_title_case();
    let (first, rest) = title.split_at(title.chars().next().map_or(0, char::len_utf8));
    format!("{first}{}.", rest.to_lowercase())
}

fn literal(value: &At<Text>, kind: InputType) -> Option<Term> {
    let text = value.get()?;
    let term = match kind {
        InputType::String => Term::text(text),
        InputType::Integer => Term::number(parse_integer(&text)?),
        InputType::Decimal => Term::number(parse_decimal(&text)?),
        InputType::Boolean => parse_flag(&text)?.into(),
    };
    Some(term.at(&value.path))
}
