//! Instances of resources and modules, and what reading a member of one gives.

use std::collections::HashMap;
use std::rc::Rc;

use stowplan_core::Severity;
use stowplan_core::resources::ResourceKind;
use stowplan_core::rules::sources::LEFT_BEHIND;

use super::state::Round;
use super::{AMBIENT_GROUP, Caller, Dialect, Env, Evaluator, Frame, Instance, InstanceSource};
use crate::coverage::{Gap, NotChecked};
use crate::syntax::{Binding, Declaration, DeclarationKind, Language, Loop, Repeat, Syntax, SyntaxKind};
use crate::value::{Data, Val};

const MAX_INSTANCES: usize = 20_000;
const MAX_MODULE_DEPTH: usize = 32;

impl Evaluator<'_> {
    /// Adds a resource whose body needs no evaluation.
    pub fn add_known(
        &mut self,
        kind: Option<ResourceKind>,
        dialect: Dialect,
        label: &str,
        body: Val,
        is_existing: bool,
    ) -> usize {
        let entries =
            body.entries().iter().map(|(key, value)| (Syntax::literal(key.clone()), Syntax::literal(value.clone())));
        self.instances.add(Instance {
            symbol: "".into(),
            provenance: InstanceSource::Declared,
            address: format!("{label}#{}", self.instances.len()),
            state_address: Some(label.to_owned()),
            labels: vec![label.to_owned()],
            type_name: kind.map(ResourceKind::arm_type).unwrap_or_default().to_owned(),
            api_version: body.read("apiVersion").text().unwrap_or_default().to_string(),
            kind,
            dialect,
            is_existing,
            enabled: true.into(),
            body: Syntax::new(SyntaxKind::Object(entries.collect()), body.origin.clone()),
            env: Env::of(0),
            parent: None,
            arguments: HashMap::new(),
        })
    }

    pub(super) fn instantiate(&mut self, frame: usize, name: &str, declaration: &Rc<Declaration>) -> Val {
        let env = Env::of(frame);
        let counted = |count: &Syntax| Loop {
            over: count.call("range", [count.clone()]),
            binding: Binding::Pair("$count".to_owned()),
            condition: None,
        };
        let (header, switch) = match &declaration.repeat {
            None => return self.instance(name, declaration, &env, &Round::Only, declaration.condition.as_ref()),
            Some(Repeat::Each(header)) => (header.clone(), None),
            Some(Repeat::Count(count)) => (counted(count), switch_of(count)),
        };
        let with_index = |env: &Env, index: Val| env.bind("count", Val::object([("index", index)]));
        if let Some(condition) = switch {
            let instance =
                self.instance(name, declaration, &with_index(&env, 0.0.into()), &Round::Switched, Some(&condition));
            return Val::list((self.eval(&condition, &env).flag() != Some(false)).then_some(instance));
        }
        let (rounds, rest) = self.rounds(&header, &env, true);
        if rest.is_some()
            && self.describe(declaration, &env).1.is_none_or(ResourceKind::is_workload)
            && !declaration.is_existing
            && rounds.len() == 1
        {
            let message = format!("The loop of `{name}` cannot be evaluated, so it is read as one round.");
            self.gaps.push(NotChecked::new(Gap::Expression, declaration.body.origin.as_ref(), &message));
            self.findings.push(LEFT_BEHIND.finding(declaration.body.origin.as_ref(), message));
        }
        let is_keyed = matches!(&header.binding, Binding::Pair(name) if name == "each");
        let mut instances = Vec::new();
        for (key, env) in rounds {
            let env =
                if matches!(declaration.repeat, Some(Repeat::Count(_))) { with_index(&env, key.clone()) } else { env };
            let condition = header.condition.as_ref().or(declaration.condition.as_ref());
            let round = match key.text() {
                Some(text) if is_keyed => Round::Keyed(text),
                Some(text) => Round::Numbered(text),
                None => Round::Unknown,
            };
            instances.push((key, self.instance(name, declaration, &env, &round, condition)));
        }
        if is_keyed { Val::map(instances) } else { Val::list(instances.into_iter().map(|(_, instance)| instance)) }
    }

    /// The type of a declaration, the kind that a definition has for it, and its vocabulary.
    fn describe(&mut self, declaration: &Declaration, env: &Env) -> (String, Option<ResourceKind>, Dialect) {
        match &declaration.what {
            DeclarationKind::Resource(name) if name == "azapi_resource" => {
                let given = declaration.body.get("type").map(|it| self.eval(it, env)).unwrap_or_default();
                let without_version = || given.split_at_last("@")?.0.text();
                let name = given.text().or_else(without_version).unwrap_or_default();
                (name.to_string(), kind_of_arm_type(&name), Dialect::Azapi)
            }
            DeclarationKind::Resource(name) if self.language(env) == Language::Terraform => {
                (name.clone(), ResourceKind::of_azurerm_type(name), Dialect::Azurerm)
            }
            DeclarationKind::Resource(name) => (name.clone(), kind_of_arm_type(name), Dialect::Arm),
            DeclarationKind::Module(source) if !source.starts_with('.') => {
                let is_job = |this: &mut Self| {
                    declaration.body.get("container_type").is_some_and(|it| this.eval(it, env).is("job"))
                };
                let (kind, dialect) = match source.to_lowercase() {
                    it if it.contains("cloudastro") && it.contains("container-apps") && !it.contains("environment") => {
                        (Some(if is_job(self) { ResourceKind::Job } else { ResourceKind::App }), Dialect::CloudAstro)
                    }
                    it if it.contains("avm-res-app-containerapp") => {
                        (Some(ResourceKind::App), Dialect::VerifiedTerraform)
                    }
                    it if it.contains("avm-res-app-job") => (Some(ResourceKind::Job), Dialect::VerifiedTerraform),
                    it if it.contains("avm/res/app/container-app:") => {
                        (Some(ResourceKind::App), Dialect::VerifiedBicep)
                    }
                    it if it.contains("avm/res/app/job:") => (Some(ResourceKind::Job), Dialect::VerifiedBicep),
                    _ => (None, Dialect::Arm),
                };
                (source.replace('@', " "), kind, dialect)
            }
            DeclarationKind::Module(_) | DeclarationKind::Nested(_) => (String::new(), None, Dialect::Arm),
        }
    }

    fn instance(
        &mut self,
        name: &str,
        declaration: &Rc<Declaration>,
        env: &Env,
        round: &Round,
        condition: Option<&Syntax>,
    ) -> Val {
        if self.instances.len() + self.frames.len() > MAX_INSTANCES {
            return self.fail(&declaration.body.origin, "Loops and modules expand to more than 20,000 resources.");
        }
        let outer = &self.frames[env.frame];
        let address = format!("{}/{name}{}", outer.address, env.rounds);
        let state_address =
            outer.state_prefix.as_ref().zip(round.index()).map(|(it, index)| format!("{it}{name}{index}"));
        let labels: Vec<_> =
            outer.labels.iter().cloned().chain([declaration.label.clone()]).chain(round.key()).collect();
        let inherited = Syntax::literal(outer.enabled.clone());
        let enabled =
            self.eval(&condition.map_or(inherited.clone(), |it| it.call("and", [inherited, it.clone()])), env);
        let (versioned, kind, dialect) = self.describe(declaration, env);
        if let Some(unit) = self.unit_of(declaration, env).filter(|_| kind.is_none()) {
            let caller = Caller::Module { symbol: name.into(), body: declaration.body.clone(), env: env.clone() };
            self.frames.push(Frame {
                unit,
                address,
                state_prefix: state_address.map(|own| own + "."),
                labels,
                caller,
                memo: HashMap::new(),
                enabled,
                is_declared: false,
            });
            return Data::Module(self.frames.len() - 1, "".into()).into();
        }
        if dialect == Dialect::Azapi
            && versioned.is_empty()
            && !declaration.is_existing
            && enabled.flag() != Some(false)
        {
            let message = format!("The type of `{name}` is not known, so it is not read.");
            self.gaps.push(NotChecked::new(Gap::Expression, declaration.body.origin.as_ref(), &message));
            self.findings.push_mut(LEFT_BEHIND.finding(declaration.body.origin.as_ref(), message)).severity =
                Severity::Warning;
        }
        let (type_name, api_version) = versioned.split_once('@').unwrap_or((&versioned, ""));
        self.instances.count_labels(type_name, declaration.is_existing, &labels);
        let body = self.body_as_declared(declaration, dialect, env);
        let provenance = match declaration.what {
            _ if self.frames[env.frame].unit.is_stand_in => InstanceSource::StandIn,
            DeclarationKind::Module(_) if kind.is_none() => InstanceSource::Module,
            DeclarationKind::Module(_) | DeclarationKind::Resource(_) | DeclarationKind::Nested(_) => {
                InstanceSource::Declared
            }
        };
        let id = self.instances.add(Instance {
            symbol: name.into(),
            provenance,
            address,
            state_address,
            labels,
            type_name: type_name.to_owned(),
            api_version: api_version.to_owned(),
            kind,
            dialect,
            is_existing: declaration.is_existing,
            enabled,
            body,
            env: env.clone(),
            parent: declaration.parent.clone(),
            arguments: HashMap::new(),
        });
        Data::Resource(id, "".into()).into()
    }

    fn body_as_declared(&self, declaration: &Declaration, dialect: Dialect, env: &Env) -> Syntax {
        let body = &declaration.body;
        match (body.get("params"), &self.frames[env.frame].caller) {
            (Some(params), _) if dialect == Dialect::VerifiedBicep && !params.entries().is_empty() => {
                let scope = body.get("scope").map(|scope| (Syntax::literal("scope"), scope.clone()));
                body.with(SyntaxKind::Object(params.entries().iter().cloned().chain(scope).collect()))
            }
            (Some(params), _) if dialect == Dialect::VerifiedBicep => params.at(&body.origin),
            (_, Caller::Module { body: call, .. }) if body.origin.is_none() => body.at(&call.origin),
            _ => body.clone(),
        }
    }

    fn unit_of(&mut self, declaration: &Declaration, env: &Env) -> Option<Rc<crate::syntax::Unit>> {
        let (language, origin) = (self.language(env), &declaration.body.origin);
        let source = match &declaration.what {
            DeclarationKind::Nested(unit) => return Some(unit.clone()),
            DeclarationKind::Module(source) => source,
            DeclarationKind::Resource(_) => return None,
        };
        if let Some(unit) = crate::stand_ins::unit_for(source, self.loader) {
            let others = crate::stand_ins::other_arguments(&unit, &declaration.body);
            for (key, _) in others.entries() {
                let message = format!("The module's input `{}` is not carried.", key.as_text().unwrap_or_default());
                self.findings.push(LEFT_BEHIND.finding(key.origin.as_ref(), message));
            }
            if !others.entries().is_empty() {
                let message = format!("Only the main settings of the remote module `{source}` are known.");
                self.gaps.push(NotChecked::new(Gap::RemoteModule, origin.as_ref(), message));
                self.unread_arguments.push((others, env.clone()));
            }
            return Some(unit);
        }
        let is_local = if language == Language::Terraform { source.starts_with('.') } else { !source.contains(':') };
        let path = crate::paths::resolve(&self.frames[env.frame].unit.folder, source);
        let loaded = if is_local { self.loader.module(language, &path) } else { Ok(None) };
        let unit = loaded.map_err(|error| self.failure.get_or_insert(error)).ok()?;
        let Some(unit) = unit else {
            if is_local {
                let mut finding = LEFT_BEHIND.finding(
                    origin.as_ref(),
                    format!("The module `{source}` is not among the files, so nothing in it is read."),
                );
                finding.severity = stowplan_core::Severity::Warning;
                self.gaps.push(NotChecked::of(Gap::File, &finding));
                self.findings.push(finding);
            }
            return None;
        };
        let callers = std::iter::successors(Some(env.frame), |frame| match &self.frames[*frame].caller {
            Caller::Module { env, .. } => Some(env.frame),
            Caller::Root(_) => None,
        });
        let callers: Vec<_> = callers.collect();
        if callers.len() > MAX_MODULE_DEPTH || callers.iter().any(|frame| Rc::ptr_eq(&self.frames[*frame].unit, &unit))
        {
            self.fail(
                origin,
                &format!("The module `{source}` calls itself, or lies more than {MAX_MODULE_DEPTH} modules deep."),
            );
            return None;
        }
        Some(unit)
    }

    /// One argument of a resource, or null. Each is evaluated alone, so that resources may read each other's names.
    pub fn argument_of(&mut self, id: usize, key: &str) -> Val {
        let instance = &mut self.instances[id];
        match instance.arguments.get(key) {
            Some(Some(value)) => return value.clone(),
            Some(None) => return Val::opaque(&format!("{}.{key}", instance.labels.join(".")), &instance.address),
            None => instance.arguments.insert(key.to_owned(), None),
        };
        let (body, env, parent) = (instance.body.clone(), instance.env.clone(), instance.parent.clone());
        let value =
            match body.entries().iter().find(|(name, _)| name.as_text().is_some_and(|it| it.eq_ignore_ascii_case(key)))
            {
                Some((name, expr)) => self.eval(expr, &env).at(&name.origin),
                None => parent
                    .filter(|_| key == "parent")
                    .and_then(|parent| self.symbol(env.frame, &parent))
                    .unwrap_or_default(),
            };
        self.instances[id].arguments.insert(key.to_owned(), Some(value.clone()));
        value
    }

    pub fn body_of(&mut self, id: usize) -> Val {
        let (body, env) = (self.instances[id].body.clone(), self.instances[id].env.clone());
        self.eval(&body, &env).at(&body.origin)
    }

    /// What the provisioners of a resource are given, or null if it has none.
    pub fn provisioners_of(&mut self, id: usize) -> Val {
        let Some(provisioners) = self.declaration_of(id).and_then(|it| it.provisioners.clone()) else {
            return Val::default();
        };
        let env = self.instances[id].env.bind("self", Data::Resource(id, "".into()).into());
        self.eval(&provisioners, &env).at(&provisioners.origin)
    }

    /// The arguments of remote modules that their stand-ins do not take.
    pub fn unread_arguments(&mut self) -> Vec<Val> {
        self.unread_arguments.clone().iter().map(|(arguments, env)| self.eval(arguments, env)).collect()
    }

    /// The outputs of a root, by their names.
    pub fn outputs_of(&mut self, root: &Env) -> Val {
        let unit = self.frames[root.frame].unit.clone();
        let mut outputs: Vec<_> = unit.outputs.iter().collect();
        outputs.sort_by_key(|(name, _)| *name);
        let output = |(name, expr): (&String, &Syntax)| {
            let is_secret = unit.secret_outputs.contains(name);
            let value = if is_secret { super::secret(Val::opaque(name, "")) } else { self.eval(expr, root) };
            (name.as_str().into(), value.at(&expr.origin))
        };
        Val::map(outputs.into_iter().map(output).collect::<Vec<_>>())
    }

    pub(super) fn declaration_of(&self, id: usize) -> Option<Rc<Declaration>> {
        let instance = &self.instances[id];
        self.frames[instance.env.frame].unit.declaration(&instance.symbol).cloned()
    }

    pub fn is_terraform(&self, id: usize) -> bool {
        self.language(&self.instances[id].env) == Language::Terraform
    }

    /// Whether the template that declares a resource is deployed to a subscription, or to something wider.
    pub fn is_above_groups(&self, id: usize) -> bool {
        self.frames[self.instances[id].env.frame].unit.is_above_groups
    }

    /// The group into which the template that declares a resource is deployed, or which the resource names.
    pub fn group_of(&mut self, id: usize) -> usize {
        let scope = self.argument_of(id, "scope");
        let Instance { env, is_existing, .. } = &self.instances[id];
        let (env, is_existing) = (env.clone(), *is_existing);
        // The scope of a resource that is created is the resource which it extends.
        let unknown = if is_existing { self.unknown_group(&scope, &env) } else { None };
        self.as_group(&scope).or(unknown).unwrap_or_else(|| self.group_of_frame(env.frame))
    }

    /// A scope that cannot be evaluated is some group, whose name becomes an input.
    fn unknown_group(&mut self, scope: &Val, env: &Env) -> Option<usize> {
        scope.as_opaque()?;
        Some(self.group_named(Val::default(), super::named(scope.clone(), "resource group name"), env))
    }

    fn as_group(&self, scope: &Val) -> Option<usize> {
        let Data::Resource(id, _) = scope.data else { return None };
        (self.instances[id].kind == Some(ResourceKind::Group)).then_some(id)
    }

    pub(super) fn group_of_frame(&mut self, frame: usize) -> usize {
        let Caller::Module { body, env, .. } = self.frames[frame].caller.clone() else { return AMBIENT_GROUP };
        let [scope, subscription, name] = ["scope", "subscriptionId", "resourceGroup"]
            .map(|key| body.get(key).map(|it| self.eval(it, &env)).unwrap_or_default());
        let named = (self.language(&env) == Language::Arm && !name.is_null())
            .then(|| self.group_named(subscription, name, &env));
        let is_in_group = self.language(&env) != Language::Terraform && !self.frames[frame].unit.is_above_groups;
        let unknown = if is_in_group { self.unknown_group(&scope, &env) } else { None };
        self.as_group(&scope).or(named).or(unknown).unwrap_or_else(|| self.group_of_frame(env.frame))
    }

    pub fn parent_of(&mut self, id: usize) -> Option<usize> {
        if let Data::Resource(parent, _) = self.argument_of(id, "parent").data { Some(parent) } else { None }
    }
}

/// The kind of an ARM type, with or without its API version.
pub fn kind_of_arm_type(name: &str) -> Option<ResourceKind> {
    let name = name.split('@').next().unwrap_or_default();
    let is_retired_app = name.eq_ignore_ascii_case("Microsoft.Web/containerApps").then_some(ResourceKind::App);
    ResourceKind::of_arm_type(name).or(is_retired_app)
}

/// The condition of `count = condition ? 1 : 0`.
fn switch_of(count: &Syntax) -> Option<Syntax> {
    let SyntaxKind::If(condition, then, otherwise) = &count.kind else { return None };
    match (&*then.as_text()?, &*otherwise.as_text()?) {
        ("1", "0") => Some(condition.clone()),
        ("0", "1") => Some(condition.call("not", [condition.clone()])),
        _ => None,
    }
}
