//! Prints the declarations of one Bicep file.

use heck::ToUpperCamelCase;

use super::bicep_syntax::{write_flat, write_term, write_value};
use super::deployment::{Deployment, Uses, limits, shared_syntax};
use crate::inputs::free_key;
use crate::plan::{Anchor, Expr, Function, GROUP, Parameter, ParameterPurpose, ResourceId, Term};
use crate::render::writer::{Token, Writer};
use crate::resources::{Attribute, ResourceKind};
use crate::schema::UNLIMITED;

pub const GRANT_MODULE: &str = "modules/grant.json";

pub struct BicepFile<'d> {
    deployment: &'d Deployment<'d>,
    home: Option<usize>,
    /// The symbols that [`Self::declare_way`] has declared.
    ways: Vec<String>,
    pub out: Writer,
}

impl<'d> BicepFile<'d> {
    pub fn new(deployment: &'d Deployment<'d>, home: Option<usize>) -> Self {
        Self { deployment, home, ways: Vec::new(), out: Writer::default() }
    }

    pub fn resolve(&self, term: &Term) -> Term {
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

    pub fn parameter(&mut self, parameter: &Parameter, default: Option<Term>) {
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

    pub fn output(&mut self, name: &str, description: Option<&str>, value: &Term) {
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

    pub fn declaration(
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

    pub fn existing(&mut self, id: ResourceId) {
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

    pub fn resource(&mut self, id: ResourceId) {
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

    pub fn module_call(&mut self, index: usize) {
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
