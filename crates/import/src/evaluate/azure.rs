//! ARM's functions that ask Azure. They stay symbolic: an id names a resource of the files wherever one fits.

use stowplan_core::resources::{Attribute, ResourceKind};
use stowplan_core::secrets::is_credential_name;
use stowplan_core::wiring::AttributeRead;

use super::{AMBIENT_GROUP, Caller, Dialect, Env, Evaluator, reads};
use crate::syntax::{Language, Syntax};
use crate::value::{Data, Piece, Val};

const DEPLOYMENTS: &str = "Microsoft.Resources/deployments";

fn subscription_id() -> Val {
    super::something(super::named(Val::opaque("subscription().subscriptionId", ""), "azure subscription id"))
}

impl Evaluator<'_> {
    pub(super) fn call_azure(&mut self, name: &str, values: &[Val], expr: &Syntax, env: &Env) -> Option<Val> {
        let handle = |id: usize, path: &str| Val::from(Data::Resource(id, path.into()));
        match (name, values) {
            // Before azapi 2, a resource's output was JSON text.
            ("jsondecode", [output]) if matches!(output.data, Data::Resource(..)) => Some(output.clone()),
            ("split", [slash, id] | [id, slash]) if slash.is("/") => self.segments_of(id.attribute_of(Attribute::ID)?),
            _ if self.language(env) == Language::Terraform => None,
            ("resourcegroup", []) => Some(handle(self.group_of_frame(env.frame), "")),
            ("resourcegroup", [name]) => Some(handle(self.group_named(Val::default(), name.clone(), env), "")),
            ("resourcegroup", [subscription, name]) => {
                Some(handle(self.group_named(subscription.clone(), name.clone(), env), ""))
            }
            ("subscription" | "tenant", []) => Some(Val::object([
                ("id", Val::join(&["/subscriptions/".into(), subscription_id()])?),
                ("subscriptionId", subscription_id()),
                ("tenantId", super::named(Val::opaque("subscription().tenantId", ""), "tenant id")),
                (stowplan_core::schema::REST, self.opaque(expr, env, &[])),
            ])),
            ("resourceid" | "subscriptionresourceid" | "extensionresourceid", _) => self.resource_id(name, values, env),
            ("reference", [target, rest @ ..]) => {
                let is_full = rest.last().is_some_and(|it| it.is("full"));
                let path = if is_full { "" } else { "properties" };
                Some(match self.referred(target, env) {
                    Some(Data::Resource(id, _)) => handle(id, path),
                    Some(module) => module.into(),
                    None => {
                        let read = AttributeRead::new(self.foreign_with_id(target, env)?, path, false);
                        reads::exactly(self.opaque(expr, env, values), &read)
                    }
                })
            }
            ("listkeys", [target, ..]) => match self.referred(target, env) {
                Some(Data::Resource(id, _)) if self.instances[id].kind == Some(ResourceKind::Workspace) => {
                    Some(handle(id, ""))
                }
                _ => Some(self.listed(target, expr, env)),
            },
            // An empty fallback only says that a pipeline gives the value.
            ("readenvironmentvariable", [variable, fallback])
                if !fallback.is("") && !variable.text().is_some_and(|it| is_credential_name(&it)) =>
            {
                Some(fallback.clone())
            }
            (_, [target, ..]) if name.starts_with("list") => Some(self.listed(target, expr, env)),
            ("getsecret", _) => Some(super::secret(self.opaque(expr, env, &[]))),
            _ => None,
        }
    }

    /// What an action such as `listKeys` gives.
    fn listed(&mut self, target: &Val, expr: &Syntax, env: &Env) -> Val {
        let unknown = super::secret(self.opaque(expr, env, &[]));
        let owner = match self.referred(target, env) {
            Some(Data::Resource(id, _)) => Some(id),
            _ => {
                // A namespace's own keys are those of the rule that it is born with, and a cache's of its database.
                let holds_keys = |part: &Val| part.is("RootManageSharedAccessKey") || part.is("default");
                let above = target.split_at_last("/").filter(|(_, part)| holds_keys(part));
                let namespace = above.and_then(|(rules, _)| rules.split_at_last("/")).map(|(namespace, _)| namespace);
                self.foreign_with_id(namespace.as_ref().unwrap_or(target), env)
            }
        };
        owner.map_or(unknown.clone(), |id| reads::exactly(unknown, &AttributeRead::new(id, "keys", true)))
    }

    /// The resource that an id names, among those that a definition has no kind for.
    fn foreign_with_id(&mut self, id: &Val, env: &Env) -> Option<usize> {
        if let Some(opaque) = id.as_opaque() {
            return opaque.reads.first().filter(|read| opaque.is_attribute && read.is("id")).map(|read| read.resource);
        }
        let (_, below) = id.split_at_last("/providers/")?;
        let (type_name, name) = below.split_at_last("/")?;
        self.declare_all(env.frame);
        let mut alike = self.instances.of_foreign_type(&type_name.text()?);
        self.budget.spend(self.instances.len() / 8);
        alike.retain(|id| self.instances[*id].enabled.flag() != Some(false));
        alike.into_iter().find(|id| is_same(&self.argument_of(*id, "name"), &name))
    }

    /// The segments of a resource's id, from which templates take its name or its group.
    fn segments_of(&mut self, id: usize) -> Option<Val> {
        let kind = self.instances[id].kind.filter(|kind| kind.has_location() && *kind != ResourceKind::Group)?;
        let (provider, type_name) = kind.arm_type().split_once('/').filter(|(_, name)| !name.contains('/'))?;
        let name = Some(self.argument_of(id, "name")).filter(|name| !name.is_null())?;
        let source = |segment: &str| format!("the {segment} of {}", self.instances[id].labels.join("."));
        let unknown = |segment: &str| super::something(super::named(Val::opaque(&source(segment), ""), segment));
        Some(Val::list([
            "".into(),
            "subscriptions".into(),
            unknown("subscription id"),
            "resourceGroups".into(),
            unknown("resource group name"),
            "providers".into(),
            provider.into(),
            type_name.into(),
            name,
        ]))
    }

    /// The resource or deployment that an id, a symbolic name or a plain name stands for.
    pub(super) fn referred(&mut self, target: &Val, env: &Env) -> Option<Data> {
        if matches!(target.data, Data::Resource(..) | Data::Module(..)) {
            return Some(target.data.clone());
        }
        let by_id = target.attribute_of(Attribute::ID).map(|id| Data::Resource(id, "".into()));
        by_id
            .or_else(|| Some(self.symbol(env.frame, &target.text()?)?.data))
            .or_else(|| self.deployment_named(target, env))
    }

    fn deployment_named(&mut self, name: &Val, env: &Env) -> Option<Data> {
        self.declare_all(env.frame);
        let found = (0..self.frames.len()).find(|frame| {
            let Caller::Module { body, env: caller, .. } = self.frames[*frame].caller.clone() else { return false };
            caller.frame == env.frame && body.get("name").is_some_and(|own| is_same(&self.eval(own, &caller), name))
        });
        found.map(|frame| Data::Module(frame, "".into()))
    }

    pub(super) fn group_named(&mut self, subscription: Val, name: Val, env: &Env) -> usize {
        if name.attribute_of(Attribute::NAME) == Some(AMBIENT_GROUP) {
            return AMBIENT_GROUP;
        }
        self.find(ResourceKind::Group, &name, env).unwrap_or_else(|| {
            let subscription = if subscription == subscription_id() { Val::default() } else { subscription };
            self.add_known(
                Some(ResourceKind::Group),
                Dialect::Arm,
                "group",
                Val::object([("name", name), ("subscription", subscription)]),
                true,
            )
        })
    }

    /// A resource of this kind and name, preferring one that the files create.
    fn find(&mut self, kind: ResourceKind, name: &Val, env: &Env) -> Option<usize> {
        self.declare_all(env.frame);
        let key = name.text().map(|text| (kind, text));
        if let Some(id) = key.as_ref().and_then(|key| self.by_name.get(key)) {
            return Some(*id);
        }
        let mut alike = self.instances.of_kind(kind).to_vec();
        self.budget.spend(alike.len() / 8);
        alike.sort_by_key(|id| self.instances[*id].is_existing);
        let id = alike.into_iter().find(|id| {
            self.instances[*id].enabled.flag() != Some(false) && is_same(&self.argument_of(*id, "name"), name)
        })?;
        if let Some(key) = key.filter(|_| !self.instances[id].is_existing) {
            self.by_name.insert(key, id);
        }
        Some(id)
    }

    fn resource_id(&mut self, function: &str, values: &[Val], env: &Env) -> Option<Val> {
        let position = values
            .iter()
            .rposition(|it| it.text().is_some_and(|it| it.contains('.') && it.contains('/') && !it.starts_with('/')))?;
        let (place, [type_name, names @ ..]) = values.split_at(position) else { return None };
        let type_name = type_name.text()?;
        let type_name = type_name.trim_end_matches('/');
        if type_name.eq_ignore_ascii_case(DEPLOYMENTS) {
            return self.deployment_named(names.last()?, env).map(Val::from);
        }
        let group = match (function, place) {
            ("resourceid", []) => Some(self.group_of_frame(env.frame)),
            ("resourceid", [name]) => Some(self.group_named(Val::default(), name.clone(), env)),
            ("resourceid", [subscription, name]) => Some(self.group_named(subscription.clone(), name.clone(), env)),
            ("extensionresourceid", [scope]) => self.group_in_id(scope, env),
            _ => None,
        };
        let kind = ResourceKind::of_arm_type(type_name);
        let name = Val::join(&names.iter().flat_map(|name| ["/".into(), name.clone()]).skip(1).collect::<Vec<_>>())?;
        if let Some(kind) = kind.filter(|kind| kind.has_location() || *kind == ResourceKind::Subnet) {
            let looked_up = |this: &mut Self| {
                let body = Val::object([("name", name.clone()), ("scope", Data::Resource(group?, "".into()).into())]);
                let label = name.text().unwrap_or_default();
                (names.len() == 1).then(|| this.add_known(Some(kind), Dialect::Arm, &label, body, true))
            };
            if let Some(id) = self.find(kind, &name, env).or_else(|| looked_up(self)) {
                return Some(Piece::Attribute(id, Attribute::ID).into());
            }
        }
        let mut parts = match (group, function) {
            (Some(group), _) => vec![Piece::Attribute(group, Attribute::ID).into()],
            (None, "extensionresourceid") => place.to_vec(),
            (None, _) => vec!["/subscriptions/".into(), place.first().cloned().unwrap_or_else(subscription_id)],
        };
        let mut segments = type_name.split('/');
        parts.push(format!("/providers/{}", segments.next()?).into());
        parts.extend(segments.zip(names).flat_map(|(segment, name)| [format!("/{segment}/").into(), name.clone()]));
        Val::join(&parts)
    }

    /// The group that a Terraform resource names, by name or by id.
    pub fn group_for(&mut self, id: usize, name: Val, group_id: &Val) -> usize {
        let env = self.instances[id].env.clone();
        let by_id =
            group_id.attribute_of(Attribute::ID).filter(|it| self.instances[*it].kind == Some(ResourceKind::Group));
        let named = (!name.is_null()).then(|| self.group_named(Val::default(), name, &env));
        named.or(by_id).or_else(|| self.group_in_id(group_id, &env)).unwrap_or(AMBIENT_GROUP)
    }

    /// Compiled Bicep spells a group's id out, and hangs resources from it.
    fn group_in_id(&mut self, id: &Val, env: &Env) -> Option<usize> {
        let pieces = id.pieces()?;
        let marker = pieces
            .iter()
            .position(|piece| matches!(piece, Piece::Literal(text) if text.contains("/resourceGroups/")))?;
        let Piece::Literal(text) = &pieces[marker] else { return None };
        let (before, after) = text.split_once("/resourceGroups/")?;
        let joined = |pieces: Vec<Piece>| {
            let part = |piece| {
                if let Piece::Literal(text) = piece {
                    Val::from(text.trim_start_matches("/subscriptions/"))
                } else {
                    piece.into()
                }
            };
            Val::join(&pieces.into_iter().map(part).collect::<Vec<_>>())
        };
        let subscription = joined([&pieces[..marker], &[Piece::Literal(before.into())]].concat())?;
        let name = joined([&[Piece::Literal(after.into())], &pieces[marker + 1..]].concat())?;
        let known = id.text().and_then(|id| Some(Val::from(id.split_once("/resourceGroups/")?.1)));
        Some(self.group_named(subscription, known.unwrap_or(name), env))
    }
}

pub fn is_same(a: &Val, b: &Val) -> bool {
    // Every environment is compared with what is in every other, so the usual case must cost little.
    if let (Some(a), Some(b)) = (a.attribute_of(Attribute::ID), b.attribute_of(Attribute::ID)) {
        return a == b;
    }
    let spelling = |value: &Val| {
        let pieces = value.pieces()?.into_iter();
        // The same expression in two modules of one deployment nearly always names the same thing.
        Some(
            pieces
                .map(|piece| if let Piece::Opaque(it) = piece { Piece::Literal(it.source.clone()) } else { piece })
                .collect::<Vec<_>>(),
        )
    };
    a.text().zip(b.text()).map_or_else(
        || !a.is_null() && spelling(a).is_some() && spelling(a) == spelling(b),
        |(a, b)| a.eq_ignore_ascii_case(&b),
    )
}
