//! Projects for the Azure Developer CLI: `azure.yaml`, and `infra/` in either language.
//!
//! azd pastes its variables into the parameter file as bare text. So that file holds references alone: literals
//! stay in the template, and secrets take routes that no quote or backslash can break.

use heck::{ToShoutySnakeCase, ToSnakeCase};

use super::arm::{self, json};
use super::manifest::NOTICE;
use super::terraform::Configuration;
use super::writer::{File, Token, Writer};
use crate::Target;
use crate::document::{self, Node};
use crate::inputs::InputType;
use crate::plan::{Expr, Function, GROUP, Local, Operator, Parameter, ParameterPurpose, Plan, Term, WhenEmpty};
use crate::resources::APP_API_VERSION;

pub fn with_bicep(plan: &Plan) -> Vec<File> {
    let mut plan = plan.clone();
    fold_stages_into_defaults(&mut plan);
    let (files, parameters) = arm::bicep_under_azd(&plan);
    // azd asks for a secure parameter that the file leaves out, and passes the answer on untouched.
    let values = parameters.iter().filter(|it| !it.is_secret).map(|it| (it.name.as_str(), substitution(&plan, it)));
    let values = arm::parameters_file("main.parameters.json", values);
    project(&plan, "bicep", files.into_iter().chain([values]))
}

pub fn with_terraform(plan: &Plan) -> Vec<File> {
    let mut plan = plan.clone();
    fold_stages_into_defaults(&mut plan);
    pass_through_locals(&mut plan);
    let configuration = Configuration::new(&plan, Target::AzdTerraform);
    let values: Vec<_> =
        configuration.variables().map(|it| (it.name.to_snake_case(), substitution(&plan, it))).collect();
    let values = values.iter().map(|(name, value)| (name.as_str(), value.clone()));
    // Terraform takes this key for a comment.
    let values = json::file("main.tfvars.json", &Term::object([("//", NOTICE.into())].into_iter().chain(values)));
    project(&plan, "terraform", configuration.files().into_iter().chain([values]).chain(backend_file(&plan)))
}

/// azd demands this file of a configuration that has a backend.
fn backend_file(plan: &Plan) -> Option<File> {
    let account = Term::text(&plan.state.as_ref()?.account);
    let settings = [
        ("storage_account_name", account),
        ("container_name", "${RS_CONTAINER_NAME}".into()),
        ("key", "${AZURE_ENV_NAME}.tfstate".into()),
    ];
    Some(json::file("provider.conf.json", &Term::object(settings)))
}

/// The azd variable for the tag of what it builds.
pub fn tag_variable(plan: &Plan) -> String {
    format!("{}_COMMIT", prefix(plan))
}

/// An azd environment is a stage, so a stage's values become defaults that depend on the environment's name.
fn fold_stages_into_defaults(plan: &mut Plan) {
    let Some(stage) = plan.parameter_for(ParameterPurpose::Stage).map(|stage| Term::input(&stage.name)) else { return };
    for parameter in plan.parameters.iter_mut().filter(|it| it.purpose != ParameterPurpose::Stage) {
        let mut values = parameter.stage_values.clone();
        let is_complete = values.len() == plan.stages.len();
        let last = if is_complete { values.pop().map(|(_, value)| value) } else { None };
        parameter.default =
            last.or(parameter.default.take()).filter(|_| parameter.purpose != ParameterPurpose::Location).map(|last| {
                values.into_iter().rev().fold(last, |otherwise, (name, value)| {
                    Term::choose(stage.clone().binary(Operator::Equal, Term::text(name)), value, otherwise)
                })
            });
    }
}

/// Terraform gets an empty string for a variable that azd lacks, so a local applies the default instead. A secret
/// arrives in base64, and a local decodes it.
fn pass_through_locals(plan: &mut Plan) {
    let is_wrapped =
        |parameter: &Parameter| parameter.reference.is_none() && (parameter.is_secret || parameter.default.is_some());
    // An empty release means that no revision is created.
    let releases: Vec<_> = plan.workloads.iter().filter_map(|it| Some(it.releases.as_ref()?.release.clone())).collect();
    for parameter in plan.parameters.iter_mut().filter(|it| it.default.is_none() && !releases.contains(&it.name)) {
        parameter.when_empty = WhenEmpty::IsForgotten;
    }
    let wrapped: Vec<_> = plan.parameters.iter().filter(|it| is_wrapped(it)).map(|it| it.name.clone()).collect();
    plan.rewrite(&|expr| match expr {
        Expr::Input(name) if wrapped.contains(name) => Some(Expr::Local(name.clone()).into()),
        _ => None,
    });
    for parameter in plan.parameters.iter_mut().filter(|it| is_wrapped(it)) {
        let input = Term::input(&parameter.name);
        let value = match parameter.default.replace("".into()) {
            Some(default) => {
                let given = match parameter.kind {
                    InputType::String => input.clone(),
                    InputType::Boolean => Term::function(Function::ToBoolean, [input.clone()]),
                    InputType::Integer | InputType::Decimal => Term::function(Function::ToDecimal, [input.clone()]),
                };
                Term::choose(input.binary(Operator::NotEqual, ""), given, default)
            }
            None => {
                parameter.default = None;
                parameter.description += " In base64.";
                Term::function(Function::FromBase64, [input])
            }
        };
        let value = Term { field: parameter.field.clone(), ..value };
        plan.locals.push(Local { name: parameter.name.clone(), kind: Some(parameter.kind), value, workload: None });
        parameter.kind = InputType::String;
        if parameter.default.is_some() {
            parameter.when_empty = WhenEmpty::TakesDefault;
        }
    }
}

/// The azd variable behind a parameter; None where azd sets it itself.
pub fn variable(plan: &Plan, parameter: &Parameter, target: Target) -> Option<String> {
    let name = parameter.name.to_shouty_snake_case();
    match parameter.purpose {
        ParameterPurpose::Stage | ParameterPurpose::Location => None,
        ParameterPurpose::Exists(position) if plan.workloads[position].source.is_some() => None,
        _ if parameter.is_secret && target == Target::AzdTerraform => Some(format!("{}_{name}_BASE64", prefix(plan))),
        _ => Some(format!("{}_{name}", prefix(plan))),
    }
}

/// azd also reads the process's variables, so an input called `path` or `user` must not be `PATH` or `USER`.
fn prefix(plan: &Plan) -> String {
    plan.name.to_shouty_snake_case()
}

fn substitution(plan: &Plan, parameter: &Parameter) -> Term {
    let variable = variable(plan, parameter, Target::AzdTerraform).unwrap_or_else(|| match parameter.purpose {
        ParameterPurpose::Exists(position) => {
            format!("SERVICE_{}_RESOURCE_EXISTS=false", service_variable(&plan.workloads[position].key))
        }
        ParameterPurpose::Stage => "AZURE_ENV_NAME".to_owned(),
        _ => "AZURE_LOCATION".to_owned(),
    });
    Term { field: parameter.field.clone(), ..Term::text(format!("${{{variable}}}")) }
}

fn service_variable(key: &str) -> String {
    key.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

fn project(plan: &Plan, provider: &str, infra: impl Iterator<Item = File>) -> Vec<File> {
    let mut ignored = Writer::default();
    ignored.line(Token::Comment, "# azd keeps values here, secrets among them.");
    ignored.line(Token::Plain, ".azure/");
    let infra = infra.map(|file| file.in_folder("infra"));
    std::iter::once(azure_yaml(plan, provider)).chain(infra).chain([ignored.finish(".gitignore")]).collect()
}

/// The group's name as azure.yaml can spell it, if it follows from the environment's name alone.
///
/// Without it, azd looks for the group by a tag that other projects share, and takes a running app for a new one.
pub fn group_by_environment(plan: &Plan) -> Option<String> {
    let spell = |part: &Term| match &part.expr {
        Expr::Text(text) if !text.contains('$') => Some(text.clone()),
        Expr::Input(name) if plan.parameter(name)?.purpose == ParameterPurpose::Stage => {
            Some("${AZURE_ENV_NAME}".to_owned())
        }
        _ => None,
    };
    let name: String = plan.resources[GROUP].name.parts().iter().map(spell).collect::<Option<_>>()?;
    // Those are the limits of azd's schema.
    (3..=64).contains(&name.len()).then_some(name)
}

fn azure_yaml(plan: &Plan, provider: &str) -> File {
    let built: Vec<_> =
        plan.workloads.iter().filter_map(|workload| Some((workload, workload.source.as_ref()?))).collect();
    let mut head = Node::map([("name", Node::text(&plan.name))]);
    // An older `azd down` can delete the group of another project whose environment has the same name.
    *head.entry("requiredVersions").entry("azd") = Node::text(">= 1.31.2");
    if let Some(group) = group_by_environment(plan) {
        *head.entry("resourceGroup") = Node::text(group);
    }
    *head.entry("infra").entry("provider") = Node::text(provider);
    let mut out = Writer::default();
    write_yaml(&mut out, &head);
    if !built.is_empty() {
        write_yaml_line(&mut out, "services:");
    }
    for (workload, source) in &built {
        let text = |term: &Term| Node::text(term.as_text().unwrap_or_default());
        let mut service = Node::map([
            ("host", Node::text("containerapp")),
            ("project", text(&source.project)),
            ("language", Node::text("docker")),
            // Without it, azd drops the settings that its own, older model of an app lacks.
            ("apiVersion", Node::text(APP_API_VERSION)),
            ("docker", Node::map([("path", text(&source.dockerfile))])),
        ]);
        if let Some(context) = &source.context {
            *service.entry("docker").entry("context") = text(context);
        }
        if plan.pipeline.is_some() {
            *service.entry("docker").entry("tag") = Node::text(format!("${{{}}}", tag_variable(plan)));
        }
        if source.is_built_remotely {
            *service.entry("docker").entry("remoteBuild") = Node::bare(true);
        }
        if ["main", "resources"].contains(&workload.key.to_lowercase().as_str()) {
            // azd would take infra/main.bicep for this service's own template.
            *service.entry("module") = Node::text(format!("{}-service", workload.key));
        }
        out.indent = 1;
        out.for_field(source.project.field.as_ref().and_then(|it| it.parent()), |out| {
            write_yaml(out, &Node::map([(&workload.key, service)]));
        });
        out.indent = 0;
    }
    if built.iter().any(|(workload, _)| workload.withholds_settings) {
        out.line(
            Token::Comment,
            "# Probes and commands would fail against the placeholder image, so a second provision adds them.",
        );
        let again = if provider == "bicep" { "provision --no-state" } else { "provision" };
        let steps = ["provision", "deploy --all", again].map(|command| Node::map([("azd", Node::text(command))]));
        write_yaml(
            &mut out,
            &Node::map([("workflows", Node::map([("up", Node::map([("steps", Node::list(steps))]))]))]),
        );
    }
    out.finish("azure.yaml")
}

fn write_yaml(out: &mut Writer, node: &Node) {
    document::write(node).lines().for_each(|line| write_yaml_line(out, line));
}

fn write_yaml_line(out: &mut Writer, line: &str) {
    let (key, value) = line.split_at(line.find(':').unwrap_or_default());
    out.put(Token::Key, key);
    out.line(Token::Plain, value);
}
