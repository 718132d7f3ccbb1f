//! Bicep files: a main template at resource-group scope, and a module for each workload.

use heck::ToShoutySnakeCase;

use super::bicep_file::{BicepFile, GRANT_MODULE};
use super::bicep_syntax::write_value;
use super::deployment::{Deployment, Uses, default_of, is_foreign_grant, parameter_value};
use super::template::grant_template;
use crate::inputs::InputType;
use crate::order;
use crate::plan::{Expr, GROUP, Parameter, Plan, Term};
use crate::render::writer::{File, Token, Writer};
use crate::resources::Attribute;

pub fn bicep(plan: &Plan) -> Vec<File> {
    let deployment = Deployment::new(plan, &|_| true);
    let terms = deployment.main_terms();
    let mut files = files(&deployment, &terms, "main.bicep");
    let uses = Uses::of(&terms);
    let parameters: Vec<_> = plan.parameters.iter().filter(|parameter| uses.has(&parameter.name)).collect();
    files.extend(plan.stages.iter().map(|stage| values_file(&parameters, Some(stage))));
    if plan.stages.is_empty() {
        files.push(values_file(&parameters, None));
    }
    files
}

/// azd deploys at subscription scope, so its main template creates the group and calls the usual one.
pub fn bicep_under_azd(plan: &Plan) -> (Vec<File>, Vec<&Parameter>) {
    let mut inner = plan.clone();
    inner.parameters.iter_mut().for_each(|parameter| parameter.default = None);
    let deployment = Deployment::new(&inner, &|_| true);
    let terms = deployment.main_terms();
    let passed: Vec<_> = plan.parameters.iter().filter(|it| Uses::of(&terms).has(&it.name)).collect();

    let group = &plan.resources[GROUP];
    let is_created = group.existing.is_none();
    let tags = group.tags.clone().filter(|_| is_created).map(|tags| {
        tags.rewritten(&mut |expr| {
            if let Expr::Local(name) = expr { plan.local(name).map(|it| it.value.clone()) } else { None }
        })
    });
    let content = Term::sparse([
        ("name", Some(group.name.clone())),
        ("location", is_created.then(|| plan.location.clone())),
        ("tags", tags),
    ]);
    let mut read: Vec<Term> = passed.iter().map(|it| Term::input(&it.name)).chain([content.clone()]).collect();
    read.extend(
        plan.parameters
            .iter()
            .filter(|it| Uses::of(&read).has(&it.name))
            .filter_map(|it| it.default.clone())
            .collect::<Vec<_>>(),
    );
    let parameters: Vec<_> = plan.parameters.iter().filter(|it| Uses::of(&read).has(&it.name)).collect();

    let mut main = BicepFile::new(&deployment, None);
    main.out.put(Token::Keyword, "targetScope");
    write_value(&mut main.out, " =", &"subscription".into());
    parameters.iter().for_each(|parameter| {
        main.parameter(parameter, parameter.default.as_ref().map(|it| parameter_value(parameter, it)));
    });
    main.declaration("resource", &group.symbol, &group.kind.versioned_type(), !is_created, None, &content);
    let arguments = Term::object(passed.iter().map(|it| (it.name.as_str(), Term::input(&it.name))));
    let call = [("name", "resources".into()), ("scope", Term::name(&group.symbol)), ("params", arguments)];
    main.declaration("module", "resources", "resources.bicep", false, None, &Term::object(call));
    for output in &plan.outputs {
        main.output(&output.name, Some(&output.description), &Term::name(format!("resources.outputs.{}", output.name)));
    }
    let mut all = files(&deployment, &terms, "resources.bicep");
    all.push(main.out.finish("main.bicep"));
    (all, parameters)
}

/// A workload's module already stands alone.
pub fn alone(plan: &Plan, position: usize) -> Option<File> {
    let deployment = Deployment::new(plan, &|_| true);
    let module = deployment.home(plan.workloads[position].resource)?;
    let file = module_file(&deployment, module, &deployment.main_terms());
    Some(File { path: format!("{}.bicep", deployment.modules[module].file), ..file })
}

fn files(deployment: &Deployment, main_terms: &[Term], main_path: &str) -> Vec<File> {
    let is_grant =
        |module: &usize| is_foreign_grant(&deployment.plan.resources[deployment.modules[*module].resources[0]]);
    let (grants, others): (Vec<_>, Vec<_>) = (0..deployment.modules.len()).partition(is_grant);
    let mut files: Vec<_> = others.into_iter().map(|module| module_file(deployment, module, main_terms)).collect();
    if !grants.is_empty() {
        files.push(grant_template(GRANT_MODULE));
    }
    files.push(main_file(deployment, main_terms, main_path));
    files
}

fn main_file(deployment: &Deployment, terms: &[Term], path: &str) -> File {
    let plan = deployment.plan;
    let uses = Uses::of(terms);
    let mut file = BicepFile::new(deployment, None);
    for parameter in plan.parameters.iter().filter(|parameter| uses.has(&parameter.name)) {
        let is_given = path != "main.bicep";
        file.parameter(parameter, default_of(parameter).filter(|_| !is_given));
    }
    for local in plan.locals.iter().filter(|local| uses.has(&local.name)) {
        let value = file.resolve(&local.value);
        file.out.gap();
        file.out.for_field(value.field.as_ref(), |out| {
            out.put(Token::Keyword, "var");
            write_value(out, &format!(" {} =", local.name), &value);
        });
    }
    for id in uses.resources.iter().filter(|id| **id != GROUP && plan.resources[**id].existing.is_some()) {
        file.existing(*id);
    }
    let resources = deployment.resources_in(None).into_iter().map(|id| (id, None));
    let mut parts: Vec<_> =
        resources.chain(deployment.modules.iter().enumerate().map(|(at, it)| (it.resources[0], Some(at)))).collect();
    // Grants come before the workloads that wait for them.
    order::sort_by_key(&mut parts, |(id, _)| (plan.resources[*id].workload, plan.resources[*id].kind));
    for (id, module) in parts {
        file.out.gap();
        match module {
            Some(module) => file.module_call(module),
            None => file.resource(id),
        }
    }
    for output in &plan.outputs {
        file.output(&output.name, Some(&output.description), &output.value);
    }
    file.out.finish(path)
}

fn module_file(deployment: &Deployment, index: usize, main_terms: &[Term]) -> File {
    let module = &deployment.modules[index];
    let mut file = BicepFile::new(deployment, Some(index));
    module.parameters.iter().for_each(|(parameter, _)| file.parameter(parameter, None));
    if let Some(id) = module.borrowed {
        let resource = &deployment.plan.resources[id];
        let name = Term::object([("name", Expr::Attribute(id, Attribute::NAME).into())]);
        file.declaration("resource", &resource.symbol, &resource.kind.versioned_type(), true, None, &name);
    }
    deployment.resources_in(Some(index)).into_iter().for_each(|id| file.resource(id));
    for (id, attribute) in deployment.outputs_of(index, main_terms) {
        file.output(attribute.key, None, &Expr::Attribute(id, attribute).into());
    }
    file.out.finish(format!("modules/{}.bicep", module.file))
}

/// The prefix keeps an input such as `path` or `user` from taking the shell's own value.
pub fn environment_variable(parameter: &Parameter) -> String {
    format!("PARAM_{}", parameter.name.to_shouty_snake_case())
}

/// Whatever has no value is read from the environment, so that a secret never stands in a file.
fn values_file(parameters: &[&Parameter], stage: Option<&str>) -> File {
    let mut out = Writer::default();
    out.put(Token::Keyword, "using");
    write_value(&mut out, "", &"main.bicep".into());
    let mut is_first = true;
    for parameter in parameters {
        let from_environment = || {
            let text = Term::call("readEnvironmentVariable", [Term::text(environment_variable(parameter))]);
            match parameter.kind {
                InputType::Integer => Term::call("int", [text]),
                InputType::Boolean => Term::call("bool", [text]),
                InputType::String | InputType::Decimal => text,
            }
        };
        let given = stage.and_then(|stage| parameter.value_in(stage)).map(|value| parameter_value(parameter, value));
        let Some(value) = given.or_else(|| default_of(parameter).is_none().then(from_environment)) else { continue };
        if std::mem::take(&mut is_first) {
            out.gap();
        }
        out.for_field(value.field.as_ref().or(parameter.field.as_ref()), |out| {
            out.put(Token::Keyword, "param");
            write_value(out, &format!(" {} =", parameter.name), &value);
        });
    }
    out.finish(format!("{}.bicepparam", stage.unwrap_or("main")))
}
