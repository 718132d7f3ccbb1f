//! The contents of a managed application's package: its template, and a wizard that asks for each input.

use std::cell::RefCell;

use heck::ToTitleCase;

use super::json::{self, to_data};
use super::names_cloud_host;
use super::template::main_template;
use crate::inputs::{InputType, free_key};
use crate::plan::{Expr, Operator, Parameter, ParameterPurpose, Plan, Term};
use crate::render::File;
use crate::resources::{Attribute, ResourceKind};
use crate::schema::UNLIMITED;

const UI_SCHEMA: &str = "https://schema.management.azure.com/schemas/0.1.2-preview/CreateUIDefinition.MultiVm.json#";

pub fn marketplace(plan: &Plan) -> Vec<File> {
    let mut plan = plan.clone();
    use_group_location(&mut plan);
    delegate_grants(&mut plan);
    let asked: Vec<_> = plan.parameters.iter().map(|parameter| parameter.name.clone()).collect();
    hoist_cloud_hosts(&mut plan);
    let (template, parameters) = main_template(&plan);
    let location = plan.parameter_for(ParameterPurpose::Location).map_or("location", |parameter| &parameter.name);
    let asked: Vec<_> = parameters
        .into_iter()
        .filter(|it| asked.contains(&it.name) && it.purpose != ParameterPurpose::Location)
        .collect();
    vec![json::file("mainTemplate.json", &template), json::file("createUiDefinition.json", &wizard(&asked, location))]
}

/// The names of parameters and outputs, in the template or one inside it, that the package's tests take for secrets.
pub fn refused_names(plan: &Plan) -> Vec<String> {
    let is_plain = |declaration: &Term| {
        matches!(declaration.get("type").and_then(Term::as_text), Some("string" | "int" | "object"))
    };
    let mut names = Vec::new();
    main_template(plan).0.visit(&mut |expr| {
        let Expr::Object(sections) = expr else { return };
        for (section, members) in sections {
            for (name, _) in members.entries().iter().filter(|(_, declaration)| is_plain(declaration)) {
                let Some(name) = name.as_text() else { continue };
                let is_refused = match section.as_text() {
                    Some("parameters") => is_secret_name(name),
                    Some("outputs") => name.to_lowercase().contains("password"),
                    _ => false,
                };
                if is_refused && !names.iter().any(|known| known == name) {
                    names.push(name.to_owned());
                }
            }
        }
    });
    names
}

fn is_secret_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_excused = ["name", "url", "uri", "version", "permission"].iter().any(|word| name.contains(word));
    name.contains("password") || name.contains("accountkey") || name.contains("secret") && !is_excused
}

/// The customer chooses the region on the wizard's first page.
fn use_group_location(plan: &mut Plan) {
    if plan.parameter_for(ParameterPurpose::Location).is_none() {
        match plan.parameters.iter_mut().find(|parameter| parameter.name == "location") {
            Some(parameter) => parameter.purpose = ParameterPurpose::Location,
            None => {
                let parameter =
                    Parameter::new("location".to_owned(), InputType::String, "Azure region of the resources.");
                plan.parameters.push(Parameter { purpose: ParameterPurpose::Location, ..parameter });
            }
        }
        plan.location = Term::input("location");
    }
    plan.parameters.iter_mut().filter(|it| it.purpose == ParameterPurpose::Location).for_each(|it| it.default = None);
}

/// A managed application is deployed from its publisher's tenant, where the identity is otherwise unknown.
fn delegate_grants(plan: &mut Plan) {
    const DELEGATE: &str = "delegatedManagedIdentityResourceId";
    for id in 0..plan.resources.len() {
        let resource = &plan.resources[id];
        let is_undelegated = resource.kind == ResourceKind::Role && resource.properties().get(DELEGATE).is_none();
        let principal = resource.properties().get("principalId").filter(|_| is_undelegated);
        if let Some(&Expr::Attribute(holder, _)) = principal.map(|principal| &principal.expr) {
            let holder = plan.attribute(holder, Attribute::ID);
            *plan.resources[id].body.entry("properties").entry(DELEGATE) = holder;
        }
    }
}

/// The package's tests allow a cloud's host names only among the parameters.
fn hoist_cloud_hosts(plan: &mut Plan) {
    let taken: Vec<_> = plan.parameters.iter().map(|parameter| parameter.name.to_lowercase()).collect();
    let hoisted = RefCell::new(Vec::<Parameter>::new());
    plan.rewrite(&|expr| {
        let Expr::Text(text) = expr else { return None };
        let value = Some(Term::text(text)).filter(|_| names_cloud_host(text))?;
        let mut hoisted = hoisted.borrow_mut();
        if hoisted.iter().all(|parameter| parameter.default.as_ref() != Some(&value)) {
            let name =
                free_key("address", |name| taken.iter().chain(hoisted.iter().map(|it| &it.name)).any(|it| it == name));
            let parameter =
                Parameter::new(name, InputType::String, "An address that differs from one Azure cloud to another.");
            hoisted.push(Parameter { default: Some(value.clone()), ..parameter });
        }
        hoisted
            .iter()
            .find(|parameter| parameter.default.as_ref() == Some(&value))
            .map(|parameter| Term::input(&parameter.name))
    });
    plan.parameters.extend(hoisted.into_inner());
}

fn wizard(parameters: &[&Parameter], location: &str) -> Term {
    let controls: Vec<_> = parameters.iter().map(|parameter| control(parameter)).collect();
    let step =
        Term::object([("name", "settings".into()), ("label", "Settings".into()), ("elements", Term::list(controls))]);
    let outputs = parameters.iter().map(|parameter| {
        let answer = Term::call("steps", ["settings".into()]).access(format!(".{}", parameter.name));
        let value = match parameter.kind {
            InputType::Integer => Term::call("int", [answer]),
            InputType::Boolean => answer.binary(Operator::Equal, "true"),
            InputType::String | InputType::Decimal => answer,
        };
        (parameter.name.as_str(), value)
    });
    let sections = Term::object([
        ("basics", Term::list([])),
        ("steps", Term::list(Vec::from_iter((!parameters.is_empty()).then_some(step)))),
        ("outputs", Term::object(std::iter::once((location, Term::call("location", []))).chain(outputs))),
        ("resourceTypes", Term::list([ResourceKind::Environment.arm_type().into()])),
    ]);
    to_data(&Term::object([
        ("$schema", UI_SCHEMA.into()),
        ("handler", "Microsoft.Azure.CreateUIDef".into()),
        ("version", "0.1.2-preview".into()),
        ("parameters", sections),
    ]))
}

fn control(parameter: &Parameter) -> Term {
    let label = parameter.name.to_title_case();
    let default = parameter.default.as_ref().and_then(|default| match &default.expr {
        Expr::Text(text) | Expr::Number(text) => Some(text.clone()),
        Expr::Bool(value) => Some(value.to_string()),
        _ => None,
    });
    let options = if parameter.kind == InputType::Boolean {
        vec!["true".to_owned(), "false".to_owned()]
    } else {
        parameter.options.clone()
    };
    let is_required = default.as_deref() != Some("");
    let (regex, message) = pattern(parameter);
    let (kind, label, constraints) = if options.is_empty() {
        let constraints = Term::object([
            ("required", is_required.into()),
            ("regex", regex.into()),
            ("validationMessage", Term::text(message)),
        ]);
        let with_confirmation = Term::object([
            ("password", Term::text(&label)),
            ("confirmPassword", Term::text(format!("Confirm {label}"))),
        ]);
        if parameter.is_secret {
            ("PasswordBox", with_confirmation, Term::object([("required", true.into())]))
        } else {
            ("TextBox", Term::text(label), constraints)
        }
    } else {
        let choices =
            options.iter().map(|option| Term::object([("label", Term::text(option)), ("value", Term::text(option))]));
        (
            "DropDown",
            Term::text(label),
            Term::object([("required", true.into()), ("allowedValues", Term::list(choices.collect::<Vec<_>>()))]),
        )
    };
    let control = Term::sparse([
        ("name", Some(Term::text(&parameter.name))),
        ("type", Some(Term::text(format!("Microsoft.Common.{kind}")))),
        ("label", Some(label)),
        ("toolTip", Some(Term::text(&parameter.description))),
        ("defaultValue", default.map(Term::text)),
        ("constraints", Some(constraints)),
    ]);
    Term { field: parameter.field.clone(), ..control }
}

fn pattern(parameter: &Parameter) -> (&'static str, String) {
    match (parameter.kind, parameter.range) {
        (InputType::Integer, Some((min, UNLIMITED))) => {
            ("^[0-9]{1,9}$", format!("Enter a whole number of at least {min}."))
        }
        (InputType::Integer, Some((min, max))) => {
            ("^[0-9]{1,9}$", format!("Enter a whole number from {min} to {max}."))
        }
        (InputType::Integer, None) => ("^-?[0-9]{1,9}$", "Enter a whole number.".to_owned()),
        (InputType::Decimal, _) => ("^-?[0-9]{1,9}(\\.[0-9]{1,9})?$", "Enter a number, such as 0.5.".to_owned()),
        _ if parameter.purpose == ParameterPurpose::Unique => {
            ("^[a-z0-9]{3,8}$", "Enter 3 to 8 lower-case letters and digits.".to_owned())
        }
        _ => ("^.{0,4096}$", "Enter one line of at most 4096 characters.".to_owned()),
    }
}
