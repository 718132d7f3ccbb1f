//! Divides a plan among a main template and its modules, and works out what passes between them.
//!
//! Bicep and ARM templates share this division. A resource needs a module when it lies in another resource group,
//! when its name is known only once another exists, or when it must read its own running image, which one template
//! cannot do without a cycle.

use heck::{ToKebabCase, ToUpperCamelCase};

use crate::inputs::{InputType, free_key};
use crate::order;
use crate::plan::{Anchor, Expr, Function, GROUP, Local, Parameter, Plan, Resource, ResourceId, Term, WhenEmpty};
use crate::render::terraform::words;
use crate::resources::{Attribute, ResourceKind};

pub struct Deployment<'p> {
    pub plan: &'p Plan,
    pub modules: Vec<Module>,
    /// For each resource, its module; None is the main template.
    homes: Vec<Option<usize>>,
}

pub struct Module {
    pub symbol: String,
    pub file: String,
    pub resources: Vec<ResourceId>,
    /// A resource from elsewhere that the module names again, to be a parent or a scope.
    pub borrowed: Option<ResourceId>,
    /// The subscription and group into which it deploys, where they are not the main template's.
    pub subscription: Option<Term>,
    pub group: Option<Term>,
    pub when: Option<Term>,
    /// Each parameter, with the reference that it stands for.
    pub parameters: Vec<(Parameter, Expr)>,
}

impl<'p> Deployment<'p> {
    pub fn new(plan: &'p Plan, has_module: &dyn Fn(usize) -> bool) -> Self {
        let mut this = Self { plan, modules: Vec::new(), homes: vec![None; plan.resources.len()] };
        for (id, resource) in plan.resources.iter().enumerate().filter(|(_, it)| it.existing.is_none()) {
            this.homes[id] = this.place(resource, has_module);
            if let Some(module) = this.homes[id] {
                this.modules[module].resources.push(id);
            }
        }
        for module in 0..this.modules.len() {
            this.modules[module].parameters = this.parameters_of(module);
        }
        this
    }

    fn place(&mut self, resource: &Resource, has_module: &dyn Fn(usize) -> bool) -> Option<usize> {
        let plan = self.plan;
        if resource.kind.is_workload() {
            return resource
                .workload
                .filter(|it| has_module(*it))
                .map(|_| self.add_module(resource, &resource.symbol, None, None));
        }
        let is_named_late =
            resource.name.any(&|expr| matches!(*expr, Expr::Attribute(_, read) if !is_known_early(read)));
        if is_named_late && resource.anchor.is_none() {
            return Some(self.add_module(resource, &resource.symbol, None, None));
        }
        let anchor = match resource.anchor.as_ref()? {
            Anchor::Resource(anchor) => *anchor,
            Anchor::Foreign(scope) => {
                let pieces = scope.split("/");
                let is_spelt_out = pieces.len() > 4 && pieces[0].as_text() == Some("");
                let piece = |index: usize| match is_spelt_out {
                    true => pieces[index].clone(),
                    false => Term::function(Function::Piece(index), [scope.clone(), "/".into()]),
                };
                return Some(self.add_module(resource, &resource.symbol, Some(piece(2)), Some(piece(4))));
            }
        };
        // One workload's identity on another stays out of both modules, which could otherwise wait for each other.
        let is_from_other_workload =
            resource.workload.is_some() && resource.workload != plan.resources[anchor].workload;
        let existing = plan.resources[anchor].existing.clone().unwrap_or_default();
        if existing.group.is_none() && !is_named_late && (self.homes[anchor].is_none() || !is_from_other_workload) {
            return self.homes[anchor];
        }
        let is_alike = |module: &Module| {
            let first = &plan.resources[module.resources[0]];
            module.borrowed == Some(anchor)
                && (first.kind, first.workload) == (resource.kind, resource.workload)
                && first.when == resource.when
        };
        self.modules.iter().position(is_alike).or_else(|| {
            let module =
                self.add_module(resource, &format!("{}Module", resource.symbol), existing.subscription, existing.group);
            self.modules[module].borrowed = Some(anchor);
            Some(module)
        })
    }

    fn add_module(&mut self, first: &Resource, symbol: &str, subscription: Option<Term>, group: Option<Term>) -> usize {
        let symbol = free_key(symbol, |name| name != first.symbol && self.is_taken(name));
        let (file, when) = (first.symbol.to_kebab_case(), first.when.clone());
        self.modules.push(Module {
            symbol,
            file,
            resources: Vec::new(),
            borrowed: None,
            subscription,
            group,
            when,
            parameters: Vec::new(),
        });
        self.modules.len() - 1
    }

    pub fn is_taken(&self, name: &str) -> bool {
        let plan = self.plan;
        let mut names = plan.resources.iter().map(|it| &it.symbol).chain(plan.parameters.iter().map(|it| &it.name));
        names.any(|taken| taken.eq_ignore_ascii_case(name)) || plan.local(name).is_some()
    }

    pub fn home(&self, id: ResourceId) -> Option<usize> {
        self.homes[id]
    }

    /// The resources that a template creates, in the order in which they are written.
    pub fn resources_in(&self, home: Option<usize>) -> Vec<ResourceId> {
        let is_here =
            |id: &ResourceId| *id != GROUP && self.homes[*id] == home && self.plan.resources[*id].existing.is_none();
        let mut ids: Vec<_> = match home {
            Some(module) => self.modules[module].resources.clone(),
            None => (0..self.homes.len()).filter(is_here).collect(),
        };
        order::sort_by_key(&mut ids, |id| self.plan.resources[*id].kind);
        ids
    }

    /// What a resource has beyond its type, name and parent, in ARM's shape.
    pub fn content(&self, id: ResourceId) -> Term {
        let resource = &self.plan.resources[id];
        let identity = resource.identity.type_name(",").map(|kind| {
            let ids = resource.identity.user_assigned.iter().map(|id| (id.clone(), Term::object([])));
            let ids = Some(ids.collect::<Vec<_>>()).filter(|ids| !ids.is_empty()).map(|ids| Expr::Object(ids).into());
            let identity = Term::sparse([("type", Some(Term::text(kind))), ("userAssignedIdentities", ids)]);
            Term { field: resource.field.as_ref().map(|path| path.key("identities")), ..identity }
        });
        let head = [
            ("location", resource.kind.has_location().then(|| self.plan.location_of(resource))),
            ("tags", resource.tags.clone()),
            ("identity", identity),
        ];
        let body =
            resource.body.entries().iter().filter_map(|(key, value)| Some((key.as_text()?, Some(value.clone()))));
        Term::sparse(head.into_iter().chain(body)).rewritten(&mut without_guards)
    }

    /// The condition of a resource, unless its module already has it.
    pub fn condition(&self, id: ResourceId) -> Option<Term> {
        let outer = self.homes[id].and_then(|module| self.modules[module].when.as_ref());
        self.plan.resources[id].when.clone().filter(|when| Some(when) != outer)
    }

    /// Every term that is written for a resource.
    pub fn terms(&self, id: ResourceId) -> Vec<Term> {
        let resource = &self.plan.resources[id];
        let scope = if let Some(Anchor::Foreign(scope)) = &resource.anchor { Some(scope.clone()) } else { None };
        [resource.name.clone(), self.content(id)].into_iter().chain(self.condition(id)).chain(scope).collect()
    }

    /// Whether `reference` can be read in a module without being passed in.
    pub fn is_local_to(&self, module: usize, reference: &Expr) -> bool {
        let Expr::Attribute(id, attribute) = *reference else { return false };
        let module = &self.modules[module];
        let is_borrowed = module.borrowed == Some(id) && attribute == Attribute::ID;
        module.resources.contains(&id) || is_borrowed || id == GROUP && module.group.is_none()
    }

    fn parameters_of(&self, module: usize) -> Vec<(Parameter, Expr)> {
        let mut references: Vec<_> =
            self.modules[module].borrowed.map(|id| Expr::Attribute(id, Attribute::NAME)).into_iter().collect();
        for term in self.modules[module].resources.iter().flat_map(|id| self.terms(*id)) {
            term.visit(&mut |expr| {
                let is_reference = matches!(expr, Expr::Input(_) | Expr::Local(_) | Expr::Attribute(..));
                if is_reference && !self.is_local_to(module, expr) && !references.contains(expr) {
                    references.push(expr.clone());
                }
            });
        }
        references.into_iter().filter_map(|reference| Some((self.parameter_for(&reference)?, reference))).collect()
    }

    fn parameter_for(&self, reference: &Expr) -> Option<Parameter> {
        let mut parameter = match reference {
            Expr::Input(name) => Parameter { default: None, ..self.plan.parameter(name)?.clone() },
            Expr::Local(name) => {
                let Local { name, kind, .. } = self.plan.local(name)?;
                Parameter::new(name.clone(), kind.unwrap_or(InputType::String), format!("The {}.", words(name)))
            }
            Expr::Attribute(id, attribute) => {
                let owner = &self.plan.resources[*id].symbol;
                let name =
                    free_key(&format!("{owner}{}", attribute.key.to_upper_camel_case()), |name| self.is_taken(name));
                Parameter::new(
                    name,
                    InputType::String,
                    format!("The {} of the {}.", words(attribute.key), words(owner)),
                )
            }
            _ => return None,
        };
        parameter.is_secret = self.plan.is_secret(&reference.clone().into());
        if self.condition_of_reading(reference).is_some() {
            parameter.when_empty = WhenEmpty::IsSwitchedOff;
        }
        Some(parameter)
    }

    /// The ARM type of a parameter. ARM has no fractions, so a decimal travels as text.
    pub fn type_of(&self, parameter: &Parameter) -> &'static str {
        match parameter.kind {
            _ if self.plan.local(&parameter.name).is_some_and(|local| local.kind.is_none()) => "object",
            InputType::String | InputType::Decimal => "string",
            InputType::Integer => "int",
            InputType::Boolean => "bool",
        }
    }

    /// What the main template passes for a module's parameter.
    pub fn argument(&self, reference: &Expr) -> Term {
        match *reference {
            Expr::Attribute(id, Attribute::NAME) if id != GROUP && self.homes[id].is_some() => {
                self.plan.resources[id].name.clone()
            }
            Expr::Attribute(id, attribute) => match self.condition_of_reading(reference) {
                Some(when) => Term::choose(when.clone(), self.plan.attribute(id, attribute), "".into()),
                None => self.plan.attribute(id, attribute),
            },
            _ => reference.clone().into(),
        }
    }

    /// ARM fails where it is to read a service that is switched off.
    fn condition_of_reading(&self, reference: &Expr) -> Option<&Term> {
        let Expr::Attribute(id, attribute) = *reference else { return None };
        let resource = &self.plan.resources[id];
        resource.when.as_ref().filter(|_| resource.service.is_some() && !is_known_early(attribute))
    }

    /// The resources outside a module that must exist before it runs.
    pub fn prerequisites(&self, module: usize) -> Vec<ResourceId> {
        let Module { resources, borrowed, .. } = &self.modules[module];
        let explicit = resources.iter().flat_map(|id| self.plan.resources[*id].depends_on.iter().copied());
        let created = borrowed.filter(|id| self.plan.resources[*id].existing.is_none());
        explicit.chain(created).filter(|id| self.homes[*id] != Some(module)).collect()
    }

    /// The name of a module's deployment, which may have 64 characters.
    pub fn deployment_name(&self, module: usize) -> String {
        let name = format!("{}-{}", self.plan.name, self.modules[module].file);
        if name.len() <= 64 { name } else { format!("{}-{module}", &name[..58]) }
    }

    /// What the main template reads of a module's resources.
    pub fn outputs_of(&self, module: usize, main: &[Term]) -> Vec<(ResourceId, Attribute)> {
        let mut outputs = Vec::new();
        for term in main {
            term.visit(&mut |expr| match *expr {
                Expr::Attribute(id, attribute) if self.homes[id] == Some(module) && attribute != Attribute::ID => {
                    outputs.extend(Some((id, attribute)).filter(|output| !outputs.contains(output)));
                }
                _ => {}
            });
        }
        outputs
    }

    /// Every term that the main template writes, and those of the locals and existing resources that they read.
    pub fn main_terms(&self) -> Vec<Term> {
        let plan = self.plan;
        let mut terms: Vec<Term> = plan.outputs.iter().map(|output| output.value.clone()).collect();
        for id in self.resources_in(None) {
            terms.extend(self.terms(id));
            terms.extend(plan.resources[id].parent().map(|parent| Expr::Attribute(parent, Attribute::ID).into()));
        }
        for module in &self.modules {
            terms.extend(module.parameters.iter().map(|(_, reference)| self.argument(reference)));
            terms.extend([&module.subscription, &module.group, &module.when].into_iter().flatten().cloned());
        }
        let mut seen: Vec<Expr> = Vec::new();
        let mut next = 0;
        while let Some(term) = terms.get(next).cloned() {
            next += 1;
            term.visit(&mut |expr| {
                let behind: Vec<&Term> = match expr {
                    Expr::Local(name) => plan.local(name).map(|local| &local.value).into_iter().collect(),
                    Expr::Input(name) => plan.parameter(name).and_then(|it| it.default.as_ref()).into_iter().collect(),
                    Expr::Attribute(id, _) if *id != GROUP => {
                        let resource = &plan.resources[*id];
                        let place =
                            resource.existing.iter().flat_map(|it| [&it.subscription, &it.group, &resource.when]);
                        place.flatten().chain([&resource.name]).collect()
                    }
                    _ => return,
                };
                if !seen.contains(expr) {
                    seen.push(expr.clone());
                    terms.extend(behind.into_iter().cloned());
                }
            });
        }
        terms
    }
}

/// Whether ARM knows an attribute before it deploys anything.
fn is_known_early(attribute: Attribute) -> bool {
    matches!(attribute, Attribute::ID | Attribute::NAME)
}

/// The references that a list of terms holds.
#[derive(Default)]
pub struct Uses {
    names: std::collections::HashSet<String>,
    pub resources: std::collections::BTreeSet<ResourceId>,
}

impl Uses {
    pub fn of(terms: &[Term]) -> Self {
        let mut uses = Self::default();
        for term in terms {
            term.visit(&mut |expr| match expr {
                Expr::Input(name) | Expr::Local(name) => {
                    uses.names.insert(name.clone());
                }
                Expr::Attribute(id, _) => {
                    uses.resources.insert(*id);
                }
                _ => {}
            });
        }
        uses
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

/// A list with conditional items becomes the lists of each stretch, joined.
fn without_guards(expr: &Expr) -> Option<Term> {
    let Expr::List(items) = expr else { return None };
    items.iter().find(|item| item.guarded().0.is_some())?;
    let stretch = |run: &[Term]| {
        let list = Term::list(run.iter().map(|item| item.guarded().1.clone()).collect::<Vec<_>>());
        run[0].guarded().0.map_or(list.clone(), |when| Term::choose(when.clone(), list, Term::list([])))
    };
    let mut stretches: Vec<_> = items.chunk_by(|a, b| a.guarded().0 == b.guarded().0).map(stretch).collect();
    if stretches.len() == 1 { stretches.pop() } else { Some(Term::call("concat", stretches)) }
}

/// The functions that Bicep and ARM spell alike.
pub fn shared_syntax(expr: &Expr) -> Option<Term> {
    Some(match expr {
        Expr::Number(number) if number.parse::<i64>().is_err() => Term::call("json", [Term::text(number)]),
        Expr::Function(function, arguments) => match function {
            Function::ToText => Term::call("string", &arguments[..]),
            Function::ToInteger => Term::call("int", &arguments[..]),
            Function::ToDecimal | Function::DecimalInput => Term::call("json", &arguments[..]),
            Function::ToBoolean => Term::call("bool", &arguments[..]),
            Function::Merge => Term::call("union", &arguments[..]),
            Function::Piece(index) => Term::call("split", &arguments[..]).access(format!("[{index}]")),
            Function::StableGuid => Term::call("guid", &arguments[..]),
            Function::RoleDefinition => Term::call(
                "subscriptionResourceId",
                ["Microsoft.Authorization/roleDefinitions".into(), arguments[0].clone()],
            ),
            Function::TenantId => Term::call("subscription", []).access(".tenantId"),
            Function::SubscriptionId => Term::call("subscription", []).access(".subscriptionId"),
            Function::Cloud(address) => Term::call("environment", []).access(format!(".{}", address.arm)),
            Function::DeployerId => Term::call("deployer", []).access(".objectId"),
            Function::FromBase64 => Term::call("base64ToString", &arguments[..]),
            Function::StartsWith => Term::call("startsWith", &arguments[..]),
            Function::Replace => Term::call("replace", &arguments[..]),
            Function::UrlEscape => Term::call("uriComponent", &arguments[..]),
        },
        Expr::Attribute(GROUP, attribute) => Term::call("resourceGroup", []).access(format!(".{}", attribute.key)),
        _ => return None,
    })
}

/// A value of a parameter as ARM carries it.
pub fn parameter_value(parameter: &Parameter, value: &Term) -> Term {
    value.rewritten(&mut |expr| match expr {
        Expr::Number(number) if parameter.kind == InputType::Decimal => Some(Term::text(number)),
        _ => None,
    })
}

/// Without a region of its own, a template deploys where its group is.
pub fn default_of(parameter: &Parameter) -> Option<Term> {
    let is_location = parameter.purpose == crate::plan::ParameterPurpose::Location;
    let default = parameter.default.as_ref().map(|default| parameter_value(parameter, default));
    default.or_else(|| is_location.then(|| Term::call("resourceGroup", []).access(".location")))
}

/// The `minValue` and like limits of a parameter.
pub fn limits(parameter: &Parameter) -> Vec<(&'static str, Term)> {
    match parameter.range {
        Some((min, max)) => vec![("minValue", Term::number(min)), ("maxValue", Term::number(max))],
        None if let Some((min, max)) = parameter.length.filter(|_| parameter.when_empty == WhenEmpty::IsValue) => {
            let limits = [("minLength", min), ("maxLength", max)].into_iter();
            let set = limits.filter(|(_, limit)| !matches!(*limit, 0 | crate::schema::UNLIMITED));
            set.map(|(name, limit)| (name, Term::number(limit))).collect()
        }
        None if parameter.purpose == crate::plan::ParameterPurpose::Unique => {
            vec![("minLength", Term::number(3)), ("maxLength", Term::number(8))]
        }
        None if parameter.is_secret && parameter.when_empty != WhenEmpty::IsSwitchedOff => {
            vec![("minLength", Term::number(1))]
        }
        None => Vec::new(),
    }
}

pub fn is_foreign_grant(resource: &Resource) -> bool {
    resource.kind == ResourceKind::Role && matches!(resource.anchor, Some(Anchor::Foreign(_)))
}
