//! Bicep files: a main template at resource-group scope, and a module for each workload.

use heck::{ToShoutySnakeCase, ToUpperCamelCase};

use super::bicep_syntax::{write_flat, write_term, write_value};
use super::deployment::{Deployment, Uses, default_of, is_foreign_grant, limits, parameter_value, shared_syntax};
use super::template::grant_template;
use crate::inputs::{InputType, free_key};
use crate::order;
use crate::plan::{Anchor, Expr, Function, GROUP, Parameter, ParameterPurpose, Plan, ResourceId, Term};
use crate::render::writer::{File, Token, Writer};
use crate::resources::{Attribute, ResourceKind};
use crate::schema::UNLIMITED;

const GRANT_MODULE: &str = "modules/grant.json";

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

    let mut main = Template::new(&deployment, None);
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
    let mut template = Template::new(deployment, None);
    for parameter in plan.parameters.iter().filter(|parameter| uses.has(&parameter.name)) {
        let is_given = path != "main.bicep";
        template.parameter(parameter, default_of(parameter).filter(|_| !is_given));
    }
    for local in plan.locals.iter().filter(|local| uses.has(&local.name)) {
        let value = template.resolve(&local.value);
        template.out.gap();
        template.out.for_field(value.field.as_ref(), |out| {
            out.put(Token::Keyword, "var");
            write_value(out, &format!(" {} =", local.name), &value);
        });
    }
    for id in uses.resources.iter().filter(|id| **id != GROUP && plan.resources[**id].existing.is_some()) {
        template.existing(*id);
    }
    let resources = deployment.resources_in(None).into_iter().map(|id| (id, None));
    let mut parts: Vec<_> =
        resources.chain(deployment.modules.iter().enumerate().map(|(at, it)| (it.resources[0], Some(at)))).collect();
    // Grants come before the workloads that wait for them.
    order::sort_by_key(&mut parts, |(id, _)| (plan.resources[*id].workload, plan.resources[*id].kind));
    for (id, module) in parts {
        template.out.gap();
        match module {
            Some(module) => template.module_call(module),
            None => template.resource(id),
        }
    }
    for output in &plan.outputs {
        template.output(&output.name, Some(&output.description), &output.value);
    }
    template.out.finish(path)
}

fn module_file(deployment: &Deployment, index: usize, main_terms: &[Term]) -> File {
    let module = &deployment.modules[index];
    let mut template = Template::new(deployment, Some(index));
    module.parameters.iter().for_each(|(parameter, _)| template.parameter(parameter, None));
    if let Some(id) = module.borrowed {
        let resource = &deployment.plan.resources[id];
        let name = Term::object([("name", Expr::Attribute(id, Attribute::NAME).into())]);
        template.declaration("resource", &resource.symbol, &resource.kind.versioned_type(), true, None, &name);
    }
    deployment.resources_in(Some(index)).into_iter().for_each(|id| template.resource(id));
    for (id, attribute) in deployment.outputs_of(index, main_terms) {
        template.output(attribute.key, None, &Expr::Attribute(id, attribute).into());
    }
    template.out.finish(format!("modules/{}.bicep", module.file))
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

/// One Bicep file in the making.
struct Template<'d> {
    deployment: &'d Deployment<'d>,
    home: Option<usize>,
    /// The symbols that [`Self::declare_way`] has declared.
    ways: Vec<String>,
    out: Writer,
}

impl<'d> Template<'d> {
    fn new(deployment: &'d Deployment<'d>, home: Option<usize>) -> Self {
        Self { deployment, home, ways: Vec::new(), out: Writer::default() }
    }

    fn resolve(&self, term: &Term) -> Term {
        term.rewritten(&mut |expr| self.syntax(expr))
    }

    fn syntax(&self, expr: &Expr) -> Option<Term> {
        let deployment = self.deployment;
        let parameters = self.home.map_or(&[][..], |module| &deployment.modules[module].parameters);
        if let Some((parameter, _)) = parameters.iter().find(|(_, reference)| reference == expr) {
            return Some(Term::name(&parameter.name));
        }
        let (id, attribute) = match expr {
            Expr::Input(name) | Expr::Local(name) => return Some(Term::name(name)),
            Expr::Attribute(id, attribute) if *id != GROUP => (*id, *attribute),
            _ => return shared_syntax(expr).map(|term| self.unhidden(term)),
        };
        let resource = &deployment.plan.resources[id];
        let module = deployment.home(id).filter(|_| self.home.is_none()).map(|module| &deployment.modules[module]);
        // What a condition may leave out is read only under that condition.
        let sure = if resource.when.is_some() && self.home.is_none() { "!" } else { "" };
        Some(match (module, attribute) {
            (Some(_), Attribute::ID) => {
                Term::call("resourceId", [resource.kind.arm_type().into(), self.resolve(&resource.name)])
            }
            (Some(module), _) => Term::name(format!("{}{sure}.outputs.{}", module.symbol, attribute.key)),
            (None, _) if let Some(part) = attribute.action_on => {
                let target =
                    Term::join([Term::name(format!("{}.id", resource.symbol)), Term::text(format!("/{part}"))]);
                let keys = Term::call("listKeys", [target, resource.kind.api_version().into()]);
                self.unhidden(keys).access(format!(".{}", attribute.arm))
            }
            (None, _) if let Some(function) = attribute.list_function() => {
                Term::name(format!("{}.{function}().{}", resource.symbol, attribute.arm))
            }
            (None, Attribute::ID | Attribute::NAME) => Term::name(format!("{}.{}", resource.symbol, attribute.key)),
            (None, _) => Term::name(format!("{}{sure}.{}", resource.symbol, attribute.arm)),
        })
    }

    /// A user's symbol may hide a function that was not reserved when it was named.
    fn unhidden(&self, term: Term) -> Term {
        const FULL_NAMES: [&str; 7] = [
            "az.deployer",
            "az.environment",
            "az.listKeys",
            "sys.base64ToString",
            "sys.replace",
            "sys.startsWith",
            "sys.uriComponent",
        ];
        term.rewritten(&mut |expr| {
            let Expr::Call(function, arguments) = expr else { return None };
            let full = FULL_NAMES.into_iter().find(|full| full.rsplit('.').next() == Some(function))?;
            self.deployment.is_taken(function).then(|| Term::call(full, arguments.clone()))
        })
    }

    fn decorator(&mut self, name: &'static str, argument: Option<Term>) {
        self.out.put(Token::Keyword, "@");
        write_term(&mut self.out, &Term::call(name, Vec::from_iter(argument)));
        self.out.end_line();
    }

    fn parameter(&mut self, parameter: &Parameter, default: Option<Term>) {
        self.out.gap();
        let outer = self.out.enter(parameter.field.as_ref());
        self.decorator("description", Some(Term::text(&parameter.description)));
        if parameter.is_secret {
            self.decorator("secure", None);
        }
        for (name, limit) in limits(parameter).into_iter().filter(|(_, limit)| *limit != Term::number(UNLIMITED)) {
            self.decorator(name, Some(limit));
        }
        if !parameter.options.is_empty() {
            self.decorator("allowed", Some(Term::list(parameter.options.iter().map(Term::text).collect::<Vec<_>>())));
        }
        if parameter.purpose == ParameterPurpose::General && !parameter.is_secret && sounds_secret(&parameter.name) {
            self.out.line(Token::Comment, "#disable-next-line secure-secrets-in-params");
        }
        self.out.put(Token::Keyword, "param");
        self.out.plain(&format!(" {} {}", parameter.name, self.deployment.type_of(parameter)));
        match default.map(|default| self.resolve(&default)) {
            Some(default) => write_value(&mut self.out, " =", &default),
            None => self.out.end_line(),
        }
        self.out.leave(outer);
    }

    fn output(&mut self, name: &str, description: Option<&str>, value: &Term) {
        self.out.gap();
        if let Some(description) = description {
            self.decorator("description", Some(description.into()));
        }
        if name.to_lowercase().contains("password") {
            self.out.line(Token::Comment, "#disable-next-line outputs-should-not-contain-secrets");
        }
        let value = self.resolve(value);
        self.out.put(Token::Keyword, "output");
        write_value(&mut self.out, &format!(" {name} string ="), &value);
    }

    fn declaration(
        &mut self,
        keyword: &str,
        symbol: &str,
        source: &str,
        is_existing: bool,
        when: Option<&Term>,
        body: &Term,
    ) {
        let (when, body) = (when.map(|when| self.resolve(when)), self.resolve(body));
        self.out.gap();
        self.out.for_field(body.field.as_ref(), |out| {
            out.put(Token::Keyword, keyword);
            out.plain(&format!(" {symbol} "));
            write_flat(out, &source.into());
            out.put(Token::Keyword, if is_existing { " existing" } else { "" });
            out.plain(" =");
            if let Some(when) = &when {
                out.put(Token::Keyword, " if");
                out.plain(" (");
                write_flat(out, when);
                out.plain(")");
            }
            write_value(out, "", &body);
        });
    }

    fn existing(&mut self, id: ResourceId) {
        let resource = &self.deployment.plan.resources[id];
        let scope = resource.existing.as_ref().and_then(|existing| scope(&existing.subscription, &existing.group));
        let body = Term {
            field: resource.field.clone(),
            ..Term::sparse([("name", Some(resource.name.clone())), ("scope", scope)])
        };
        self.declaration(
            "resource",
            &resource.symbol,
            &resource.kind.versioned_type(),
            true,
            resource.when.as_ref(),
            &body,
        );
    }

    fn resource(&mut self, id: ResourceId) {
        let deployment = self.deployment;
        let resource = &deployment.plan.resources[id];
        let mut anchor =
            resource.parent().filter(|id| *id != GROUP).map(|id| deployment.plan.resources[id].symbol.clone());
        if let Some((parent, way)) = anchor.as_ref().zip(resource.kind.way_to_parent()) {
            anchor = Some(self.declare_way(parent, way, resource.kind));
        }
        let anchor = anchor.map(Term::name);
        let waits_for =
            resource.depends_on.iter().copied().filter(|id| self.home.is_none() || deployment.home(*id) == self.home);
        let content = deployment.content(id);
        let head = [
            (if resource.kind.is_extension() { "scope" } else { "parent" }, anchor),
            ("name", Some(resource.name.clone())),
        ];
        let entries = content.entries().iter().filter_map(|(key, value)| Some((key.as_text()?, Some(value.clone()))));
        let body = Term::sparse(
            head.into_iter().chain(entries).chain([("dependsOn", self.dependencies(waits_for, &deployment.terms(id)))]),
        );
        let body = Term { field: resource.field.clone(), ..body };
        self.declaration(
            "resource",
            &resource.symbol,
            &resource.kind.versioned_type(),
            false,
            deployment.condition(id).as_ref(),
            &body,
        );
    }

    /// Names the part that a parent always has and that holds children of this kind, once in each file.
    fn declare_way(&mut self, parent: &str, way: &str, child: ResourceKind) -> String {
        let (collection, name) = way.split_once('/').unwrap_or((way, "default"));
        let wanted = format!("{parent}{}", collection.to_upper_camel_case());
        let symbol = free_key(&wanted, |name| self.deployment.is_taken(name));
        if !self.ways.contains(&symbol) {
            let arm_type = child.arm_type().rsplit_once('/').map_or(child.arm_type(), |(above, _)| above);
            let body = Term::object([("parent", Term::name(parent)), ("name", name.into())]);
            self.declaration("resource", &symbol, &format!("{arm_type}@{}", child.api_version()), true, None, &body);
            self.ways.push(symbol.clone());
        }
        symbol
    }

    /// Bicep itself waits for what `terms` read, and its linter objects to being told again.
    fn dependencies(&self, ids: impl Iterator<Item = ResourceId>, terms: &[Term]) -> Option<Term> {
        let deployment = self.deployment;
        let read = Uses::of(terms).resources;
        let mut symbols = Vec::new();
        for id in ids.filter(|id| !read.contains(id) || deployment.home(*id) != self.home) {
            let module =
                deployment.home(id).filter(|_| self.home.is_none()).map(|module| &deployment.modules[module].symbol);
            let symbol = Term::name(module.unwrap_or(&deployment.plan.resources[id].symbol));
            symbols.extend(Some(symbol).filter(|symbol| !symbols.contains(symbol)));
        }
        (!symbols.is_empty()).then(|| Term::list(symbols))
    }

    fn module_call(&mut self, index: usize) {
        let deployment = self.deployment;
        let module = &deployment.modules[index];
        let first = &deployment.plan.resources[module.resources[0]];
        let (path, arguments) = match &first.anchor {
            Some(Anchor::Foreign(scope)) if first.kind == ResourceKind::Role => {
                let property = |key| first.properties().get(key).cloned().unwrap_or_default();
                let role = property("roleDefinitionId").rewritten(&mut |expr| match expr {
                    Expr::Function(Function::RoleDefinition, guid) => guid.first().cloned(),
                    _ => None,
                });
                let arguments = [
                    ("name", first.name.clone()),
                    ("scope", scope.clone()),
                    ("role", role),
                    ("principalId", property("principalId")),
                ];
                (GRANT_MODULE.to_owned(), Term::object(arguments))
            }
            _ => {
                let arguments =
                    module.parameters.iter().map(|(it, reference)| (it.name.as_str(), deployment.argument(reference)));
                (format!("modules/{}.bicep", module.file), Term::object(arguments))
            }
        };
        let waits_for =
            self.dependencies(deployment.prerequisites(index).into_iter(), std::slice::from_ref(&arguments));
        let body = Term::sparse([
            ("name", Some(Term::text(deployment.deployment_name(index)))),
            ("scope", scope(&module.subscription, &module.group)),
            ("params", Some(arguments)),
            ("dependsOn", waits_for),
        ]);
        self.declaration(
            "module",
            &module.symbol,
            &path,
            false,
            module.when.as_ref(),
            &Term { field: first.field.clone(), ..body },
        );
    }
}

fn scope(subscription: &Option<Term>, group: &Option<Term>) -> Option<Term> {
    Some(Term::call("resourceGroup", subscription.iter().chain([group.as_ref()?]).cloned().collect::<Vec<_>>()))
}

/// Bicep's linter takes these names for secrets.
fn sounds_secret(name: &str) -> bool {
    ["password", "pwd", "secret", "accountkey", "acctkey"].iter().any(|word| name.to_lowercase().contains(word))
}
