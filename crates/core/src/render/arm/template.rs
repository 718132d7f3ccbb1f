//! ARM templates in the classic format, which every consumer accepts.

use super::deployment::{Deployment, Uses, default_of, limits, parameter_value, shared_syntax};
use super::json::{self, to_data};
use crate::plan::{Anchor, Expr, Function, GROUP, Parameter, Plan, ResourceId, Term};
use crate::render::File;
use crate::render::manifest::NOTICE;
use crate::resources::{Attribute, ResourceKind};

const DEPLOYMENTS: (&str, &str) = ("Microsoft.Resources/deployments", "2025-04-01");

pub fn template(plan: &Plan) -> Vec<File> {
    let (template, parameters) = main_template(plan);
    let mut files = vec![json::file("azuredeploy.json", &template)];
    let stages: Vec<_> = plan.stages.iter().map(|stage| Some(stage.as_str())).collect();
    for stage in if stages.is_empty() { vec![None] } else { stages } {
        let value = |it: &Parameter| {
            Some(parameter_value(it, stage.and_then(|stage| it.value_in(stage)).or(it.default.as_ref())?))
        };
        let values = parameters.iter().filter_map(|parameter| Some((parameter.name.as_str(), value(parameter)?)));
        let infix = stage.map(|stage| format!(".{stage}")).unwrap_or_default();
        files.push(parameters_file(&format!("azuredeploy{infix}.parameters.json"), values));
    }
    files
}

pub fn parameters_file<'n>(path: &str, values: impl Iterator<Item = (&'n str, Term)>) -> File {
    let values = Term::object(values.map(|(name, value)| (name, Term::object([("value", value)]))));
    json::file(path, &document("deploymentParameters", [("parameters", values)]))
}

fn document<const N: usize>(schema: &str, sections: [(&str, Term); N]) -> Term {
    let schema = Term::text(format!("https://schema.management.azure.com/schemas/2019-04-01/{schema}.json#"));
    let sections = sections.into_iter().filter(|(name, section)| *name == "parameters" || *section != Term::object([]));
    Term::object([("$schema", schema), ("contentVersion", "1.0.0.0".into())].into_iter().chain(sections))
}

fn notice() -> (&'static str, Term) {
    ("metadata", Term::object([("comments", NOTICE.into())]))
}

/// The template as data, and the parameters that it declares.
pub fn main_template(plan: &Plan) -> (Term, Vec<&Parameter>) {
    let deployment = Deployment::new(plan, &|position| plan.workloads[position].live.is_some());
    let terms = deployment.main_terms();
    let uses = Uses::of(&terms);
    let main = Template { deployment: &deployment, home: None };
    let parameters: Vec<_> = plan.parameters.iter().filter(|parameter| uses.has(&parameter.name)).collect();
    let locals = plan.locals.iter().filter(|local| uses.has(&local.name) && !reads_resource(&local.value));
    let mut resources: Vec<_> = deployment.resources_in(None).into_iter().map(|id| main.resource(id)).collect();
    resources.extend((0..deployment.modules.len()).map(|module| main.nested_deployment(module, &terms)));
    let outputs = plan.outputs.iter().map(|output| (output.name.as_str(), main.output(&output.value)));
    let sections = [
        notice(),
        (
            "parameters",
            Term::object(parameters.iter().map(|it| (it.name.as_str(), main.parameter(it, default_of(it))))),
        ),
        ("variables", Term::object(locals.map(|local| (local.name.as_str(), main.data(&local.value))))),
        ("resources", Term::list(resources)),
        ("outputs", Term::object(outputs)),
    ];
    (document("deploymentTemplate", sections), parameters)
}

/// Bicep cannot take a resource id for a scope, so it calls this template instead.
pub fn grant_template(path: &str) -> File {
    let parameter = |name: &str| Term::call("parameters", [name.into()]);
    let declarations = [
        ("name", "The GUID of the assignment."),
        ("scope", "The id of the resource or group on which the role is held."),
        ("role", "The GUID of the role."),
        ("principalId", "The managed identity that holds the role."),
    ]
    .map(|(name, description)| {
        (
            name,
            Term::object([
                ("type", "string".into()),
                ("metadata", Term::object([("description", description.into())])),
            ]),
        )
    });
    let properties = Term::object([
        (
            "roleDefinitionId",
            Term::function(Function::RoleDefinition, [parameter("role")]).rewritten(&mut shared_syntax),
        ),
        ("principalId", parameter("principalId")),
        ("principalType", "ServicePrincipal".into()),
    ]);
    let assignment = Term::object([
        ("type", ResourceKind::Role.arm_type().into()),
        ("apiVersion", ResourceKind::Role.api_version().into()),
        ("scope", parameter("scope")),
        ("name", parameter("name")),
        ("properties", properties),
    ]);
    json::file(
        path,
        &document(
            "deploymentTemplate",
            [notice(), ("parameters", Term::object(declarations)), ("resources", to_data(&Term::list([assignment])))],
        ),
    )
}

/// ARM's variables cannot read a resource, so such a local is written out wherever it is used.
fn reads_resource(term: &Term) -> bool {
    term.any(&|expr| matches!(expr, Expr::Attribute(..)))
}

fn with_slashes(names: Vec<Term>) -> Term {
    Term::join(names.into_iter().flat_map(|name| ["/".into(), name]).skip(1).collect::<Vec<_>>())
}

struct Template<'d> {
    deployment: &'d Deployment<'d>,
    home: Option<usize>,
}

impl Template<'_> {
    fn resolve(&self, term: &Term) -> Term {
        term.rewritten(&mut |expr| self.syntax(expr))
    }

    fn data(&self, term: &Term) -> Term {
        to_data(&self.resolve(term))
    }

    fn syntax(&self, expr: &Expr) -> Option<Term> {
        let deployment = self.deployment;
        let parameters = self.home.map_or(&[][..], |module| &deployment.modules[module].parameters);
        if let Some((parameter, _)) = parameters.iter().find(|(_, reference)| reference == expr) {
            return Some(Term::call("parameters", [Term::text(&parameter.name)]));
        }
        match expr {
            Expr::Input(name) => Some(Term::call("parameters", [Term::text(name)])),
            Expr::Local(name) => {
                let value = &deployment.plan.local(name)?.value;
                Some(if reads_resource(value) {
                    self.resolve(value)
                } else {
                    Term::call("variables", [Term::text(name)])
                })
            }
            Expr::Attribute(id, attribute) if *id != GROUP => Some(self.attribute(*id, *attribute)),
            _ => shared_syntax(expr),
        }
    }

    fn attribute(&self, id: ResourceId, attribute: Attribute) -> Term {
        let resource = &self.deployment.plan.resources[id];
        let (target, version) = (self.resource_id(id), Term::text(resource.kind.api_version()));
        let path = attribute.arm;
        match (self.deployment.home(id).filter(|_| self.home.is_none()), attribute) {
            (_, Attribute::ID) => target,
            (_, Attribute::NAME) => self.resolve(&resource.name),
            (Some(module), _) => Term::call("reference", [self.deployment_id(module), DEPLOYMENTS.1.into()])
                .access(format!(".outputs.{}.value", attribute.key)),
            (None, _) if let Some(function) = attribute.list_function() => {
                let part = attribute.action_on.map_or("".into(), |part| Term::text(format!("/{part}")));
                Term::call(function, [Term::join([target, part]), version]).access(format!(".{path}"))
            }
            (None, _) => match path.strip_prefix("properties") {
                Some(rest) => Term::call("reference", [target, version]).access(rest),
                None => Term::call("reference", [target, version, "full".into()]).access(format!(".{path}")),
            },
        }
    }

    fn is_borrowed(&self, id: ResourceId) -> bool {
        self.home.is_some_and(|module| self.deployment.modules[module].borrowed == Some(id))
    }

    /// The names of a resource's parents, then its own.
    fn names(&self, id: ResourceId) -> Vec<Term> {
        let resource = &self.deployment.plan.resources[id];
        if self.is_borrowed(id) {
            return vec![self.resolve(&Expr::Attribute(id, Attribute::NAME).into())];
        }
        let mut names =
            resource.parent().filter(|_| !resource.kind.is_extension()).map(|it| self.names(it)).unwrap_or_default();
        names.extend(resource.kind.way_to_parent().and_then(|way| way.rsplit('/').next()).map(Term::text));
        names.push(self.resolve(&resource.name));
        names
    }

    fn resource_id(&self, id: ResourceId) -> Term {
        let resource = &self.deployment.plan.resources[id];
        let typed = [vec![resource.kind.arm_type().into()], self.names(id)].concat();
        if resource.kind.is_extension() {
            let scope = self.resolve(&self.deployment.plan.anchor_id(resource));
            return Term::call("extensionResourceId", [vec![scope], typed].concat());
        }
        let existing = resource.existing.iter().filter(|_| !self.is_borrowed(id));
        let place = existing.flat_map(|it| [&it.subscription, &it.group]).flatten().map(|term| self.resolve(term));
        Term::call("resourceId", place.chain(typed).collect::<Vec<_>>())
    }

    fn deployment_id(&self, index: usize) -> Term {
        let module = &self.deployment.modules[index];
        let place = [&module.subscription, &module.group].into_iter().flatten().map(|term| self.resolve(term));
        Term::call(
            "resourceId",
            place.chain([DEPLOYMENTS.0.into(), Term::text(self.deployment.deployment_name(index))]).collect::<Vec<_>>(),
        )
    }

    /// ARM sees no dependency in a resource id, so each is spelt out.
    fn dependencies(&self, terms: &[Term], explicit: Vec<ResourceId>, own: &[ResourceId]) -> Option<Term> {
        let deployment = self.deployment;
        let mut dependencies = Vec::new();
        for id in Uses::of(terms).resources.into_iter().chain(explicit) {
            let is_created = id != GROUP && !own.contains(&id) && deployment.plan.resources[id].existing.is_none();
            let dependency = match deployment.home(id) {
                home if is_created && home == self.home => self.resource_id(id),
                Some(module) if is_created && self.home.is_none() => self.deployment_id(module),
                _ => continue,
            };
            dependencies.extend(Some(dependency).filter(|it| !dependencies.contains(it)));
        }
        (!dependencies.is_empty()).then(|| Term::list(dependencies))
    }

    fn resource(&self, id: ResourceId) -> Term {
        let deployment = self.deployment;
        let resource = &deployment.plan.resources[id];
        let scope = match &resource.anchor {
            Some(Anchor::Foreign(scope)) => Some(self.resolve(scope)),
            Some(Anchor::Resource(anchor)) if resource.kind.is_extension() && *anchor != GROUP => {
                let mut segments = deployment.plan.resources[*anchor].kind.arm_type().split('/').map(Term::text);
                let mut path = Vec::from_iter(segments.next());
                path.extend(segments.zip(self.names(*anchor)).flat_map(|(kind, name)| [kind, name]));
                Some(with_slashes(path))
            }
            _ => None,
        };
        let explicit = resource.depends_on.iter().copied().chain(resource.parent()).collect();
        let head = [
            ("condition", deployment.condition(id).map(|when| self.resolve(&when))),
            ("type", Some(resource.kind.arm_type().into())),
            ("apiVersion", Some(resource.kind.api_version().into())),
            ("scope", scope),
            ("name", Some(Term { field: resource.name.field.clone(), ..with_slashes(self.names(id)) })),
            ("dependsOn", self.dependencies(&deployment.terms(id), explicit, &[id])),
        ];
        let content = self.resolve(&deployment.content(id));
        let entries = content.entries().iter().filter_map(|(key, value)| Some((key.as_text()?, Some(value.clone()))));
        Term { field: resource.field.clone(), ..to_data(&Term::sparse(head.into_iter().chain(entries))) }
    }

    fn nested_deployment(&self, index: usize, main_terms: &[Term]) -> Term {
        let deployment = self.deployment;
        let module = &deployment.modules[index];
        let inner = Template { deployment, home: Some(index) };
        let outputs = deployment.outputs_of(index, main_terms).into_iter();
        let sections = [
            (
                "parameters",
                Term::object(module.parameters.iter().map(|(it, _)| (it.name.as_str(), inner.parameter(it, None)))),
            ),
            (
                "resources",
                Term::list(
                    deployment.resources_in(Some(index)).into_iter().map(|id| inner.resource(id)).collect::<Vec<_>>(),
                ),
            ),
            ("outputs", Term::object(outputs.map(|(id, it)| (it.key, inner.output(&Expr::Attribute(id, it).into()))))),
        ];
        let arguments: Vec<_> = module.parameters.iter().map(|(_, reference)| deployment.argument(reference)).collect();
        let values = module
            .parameters
            .iter()
            .zip(&arguments)
            .map(|((it, _), value)| (it.name.as_str(), Term::object([("value", self.data(value))])));
        let properties = Term::object([
            ("mode", "Incremental".into()),
            ("expressionEvaluationOptions", Term::object([("scope", "inner".into())])),
            ("parameters", Term::object(values)),
            ("template", document("deploymentTemplate", sections)),
        ]);
        let data = |term: &Option<Term>| term.as_ref().map(|term| self.data(term));
        let nested = Term::sparse([
            ("condition", data(&module.when)),
            ("type", Some(DEPLOYMENTS.0.into())),
            ("apiVersion", Some(DEPLOYMENTS.1.into())),
            ("name", Some(Term::text(deployment.deployment_name(index)))),
            ("subscriptionId", data(&module.subscription)),
            ("resourceGroup", data(&module.group)),
            (
                "dependsOn",
                self.dependencies(&arguments, deployment.prerequisites(index), &module.resources)
                    .map(|it| to_data(&it)),
            ),
            ("properties", Some(properties)),
        ]);
        Term { field: deployment.plan.resources[module.resources[0]].field.clone(), ..nested }
    }

    fn parameter(&self, parameter: &Parameter, default: Option<Term>) -> Term {
        let kind = if parameter.is_secret { "securestring" } else { self.deployment.type_of(parameter) };
        let options = Some(parameter.options.iter().map(Term::text).collect::<Vec<_>>()).filter(|it| !it.is_empty());
        let head = [("type", Some(kind.into())), ("defaultValue", default), ("allowedValues", options.map(Term::list))];
        let limits = limits(parameter).into_iter().map(|(name, limit)| (name, Some(limit)));
        let metadata = ("metadata", Some(Term::object([("description", Term::text(&parameter.description))])));
        Term {
            field: parameter.field.clone(),
            ..self.data(&Term::sparse(head.into_iter().chain(limits).chain([metadata])))
        }
    }

    fn output(&self, value: &Term) -> Term {
        Term::object([("type", "string".into()), ("value", self.data(value))])
    }
}
