//! Lowers any declared field by its declaration.

use super::{Lowering, access, services};
use crate::azure::context;
use crate::azure::sizes::{Size, parse_memory};
use crate::inputs::InputType;
use crate::plan::{Expr, Function, GROUP, Term};
use crate::reference::{self, Part};
use crate::resources::{Attribute, Owner, ResourceKind, app, environment, workload};
use crate::schema::{
    self, Any, At, Kind, Names, Place, SYSTEM_IDENTITY, is_system, parse_decimal, parse_flag, parse_integer,
};

impl Lowering<'_> {
    /// The value at `place`; None if it is absent, invalid or an empty collection.
    pub fn value(&mut self, place: &Place) -> Option<Term> {
        let is_item = place.path.last().is_some_and(|step| step.key() != Some(place.field.key));
        if !place.is_set() && (!place.field.is_written || is_item) {
            return None;
        }
        let term = match place.kind {
            Kind::Object(_) => self.object(place),
            Kind::List(_) => {
                let items = self.items(place.children());
                (!items.is_empty() || place.field.is_required).then(|| Term::list(items))?
            }
            Kind::Map(_) => {
                let children = place.children::<Any>();
                let entries = children.iter().filter_map(|entry| Some((Term::text(entry.key()), self.value(entry)?)));
                Some(entries.collect::<Vec<_>>()).filter(|entries| !entries.is_empty()).map(Expr::Object)?.into()
            }
            _ => self.scalar(place, place.raw().or(place.field.default.filter(|_| !place.is_set()))?)?,
        };
        Some(term.at(place.cause()))
    }

    /// An item that a service brings is there only while the service is.
    pub(super) fn items(&mut self, mut places: Vec<At<Any>>) -> Vec<Term> {
        if places.first().is_some_and(|first| first.kind.is::<schema::EnvVar>()) {
            // Only a later variable can use an earlier one, as `$(NAME)`.
            crate::order::sort_by_key(&mut places, |variable| !variable.is_added());
        }
        let mut items = Vec::new();
        for place in &places {
            let Some(item) = self.value(place) else { continue };
            let condition = place.causing_service().and_then(|key| self.condition_of_service(key));
            // The rule or component that holds these has the condition itself.
            let is_covered = matches!(place.field.key, "auth" | "metadata") || place.kind.is::<schema::DaprSecret>();
            items.push(match condition.filter(|_| !is_covered) {
                Some(condition) => item.only_when(condition),
                None => item,
            });
        }
        items
    }

    /// The value of an object's field, or else its default.
    pub fn field(&mut self, object: &Place, key: &str) -> Term {
        object.field_at(key).map_or_else(Term::default, |field| self.value_or_default(&field))
    }

    /// The value at `place`, or else the field's default.
    pub(super) fn value_or_default(&mut self, place: &Place) -> Term {
        let default = || place.field.default.unwrap_or_default();
        self.value(place).or_else(|| self.scalar(place, default())).unwrap_or_default().at(&place.path)
    }

    /// A flag, but None for a literal `false`, which says no more than leaving the setting out.
    pub fn switch(&mut self, place: &Place) -> Option<Term> {
        self.value(place).filter(|flag| flag.expr != Expr::Bool(false))
    }

    fn object(&mut self, place: &Place) -> Term {
        let mut entries = Vec::new();
        for child in place.children::<Any>().iter().filter(|child| !child.field.is_ours) {
            let is_unset = child.field.is_secret && child.raw() == Some("");
            entries.extend(self.value(child).filter(|_| !is_unset).map(|value| (child.field.key, value)));
        }
        let mut object = Term::object(entries);
        if object.get("secretRef").is_some() || object.get("keyVaultUrl").is_some() {
            object.take("value");
        }
        if place.kind.is::<schema::Resources>()
            && let Some(memory) = object.get_mut("memory")
            && let Some(amount) = memory.as_text().and_then(parse_memory)
        {
            // Azure answers `1Gi` to `1.0Gi`, which Terraform would show as a change on every plan.
            memory.expr = Expr::Text(Size { cpu: 0, memory: amount }.memory_text());
        }
        object
    }

    fn scalar(&mut self, place: &Place, text: &str) -> Option<Term> {
        if place.field.refers == Some(Names::Identity) {
            if is_system(text) {
                return Some(SYSTEM_IDENTITY.into());
            } else if self.project.identities().contains(text) {
                return self.attribute(Owner::Keyed(ResourceKind::Identity, text), Attribute::ID);
            }
        }
        // A name or a flag that referred to its own resource would be lowered without end.
        let parts = reference::parse(text).ok().filter(|parts| parts.iter().all(|part| place.can_hold(part)))?;
        if parts.iter().all(|part| matches!(part, Part::Literal(_))) {
            return match place.kind {
                Kind::Integer => parse_integer(text).map(Term::number),
                Kind::Decimal => parse_decimal(text).map(Term::number),
                Kind::Flag => parse_flag(text).map(Term::from),
                _ => place.field.option(text).map(Term::from).or_else(|| self.text(text)),
            };
        }
        let input = if let [Part::Input(key)] = parts[..] {
            self.input(key).map(|it| (Term::input(&it.name), it.kind))
        } else {
            None
        };
        Some(match (place.kind, input) {
            (Kind::Integer | Kind::Decimal, Some((input, InputType::Integer)))
            | (Kind::Flag, Some((input, InputType::Boolean))) => input,
            (Kind::Integer | Kind::Decimal, Some((input, InputType::Decimal))) => {
                Term::function(Function::DecimalInput, [input])
            }
            (Kind::Integer, _) => Term::function(Function::ToInteger, [self.text(text)?]),
            (Kind::Decimal, _) => Term::function(Function::ToDecimal, [self.text(text)?]),
            (Kind::Flag, _) => Term::function(Function::ToBoolean, [self.text(text)?]),
            _ => self.text(text)?,
        })
    }

    /// Text as a definition spells it, with references.
    pub(super) fn text(&mut self, text: &str) -> Option<Term> {
        let parts = reference::parse(text).ok()?;
        let is_whole = parts.len() == 1;
        let terms = parts.into_iter().map(|part| match part {
            Part::Literal(text) => Some(text.into()),
            Part::Attribute(owner, attribute) => self.attribute(owner, attribute),
            Part::Input(key) if let Some(function) = look_up(key) => Some(Term::function(function, [])),
            Part::Input(key) => {
                let parameter = self.input(key)?;
                let input = Term::input(&parameter.name);
                Some(match parameter.kind {
                    // ARM would spell it with a capital.
                    InputType::Boolean => Term::choose(input, "true".into(), "false".into()),
                    InputType::Integer | InputType::Decimal if is_whole => Term::function(Function::ToText, [input]),
                    _ => input,
                })
            }
        });
        terms.collect::<Option<Vec<_>>>().map(Term::join)
    }

    /// A workload's attributes are built from its name, never read from it, so that apps may call each other.
    pub fn attribute(&mut self, owner: Owner, attribute: Attribute) -> Option<Term> {
        let id = self.id_of(owner)?;
        if owner.kind() == ResourceKind::Service {
            return services::export(self, id, attribute);
        }
        if let Some((_, its)) = workload::OF_IDENTITY.iter().find(|(own, _)| *own == attribute) {
            let identity = access::identity_for_services(self, id)?;
            return Some(self.plan.attribute(identity, *its));
        }
        let resource = &self.plan.resources[id];
        let name = Term::from(resource.name.expr.clone());
        if !resource.kind.is_workload() {
            return Some(self.plan.attribute(id, attribute));
        }
        match (attribute, owner) {
            (Attribute::ID, _) => {
                let path = Term::text(format!("/providers/{}/", resource.kind.arm_type()));
                Some(Term::join([self.plan.attribute(GROUP, Attribute::ID), path, name]))
            }
            (app::LATEST_REVISION_HOST, _) => {
                let host = self.plan.attribute(id, attribute);
                Some(resource.when.clone().map_or(host.clone(), |when| Term::choose(when, host, "".into())))
            }
            (app::URL, _) => Some(Term::join(["https://".into(), self.attribute(owner, app::HOST)?])),
            (app::HOST, Owner::Keyed(ResourceKind::App, key)) => self.build_host(key, name),
            _ => Some(name),
        }
    }

    pub(super) fn build_host(&mut self, app_key: &str, name: Term) -> Option<Term> {
        let external = self.value_or_default(&self.project.apps().get(app_key).ingress().external());
        let separator = match external.expr {
            Expr::Bool(true) => ".".into(),
            Expr::Bool(false) => ".internal.".into(),
            _ => Term::choose(external, ".".into(), ".internal.".into()),
        };
        let domain = self.attribute(Owner::Single(ResourceKind::Environment), environment::DEFAULT_DOMAIN)?;
        Some(Term::join([name, separator, domain]))
    }
}

/// What asks Azure for a built-in input such as `azure.tenantId`.
fn look_up(key: &str) -> Option<Function> {
    match key {
        context::TENANT_ID => Some(Function::TenantId),
        context::SUBSCRIPTION_ID => Some(Function::SubscriptionId),
        _ => context::CLOUD_ADDRESSES.iter().find(|address| address.key == key).map(Function::Cloud),
    }
}
