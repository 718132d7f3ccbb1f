//! Choosing what a scale rule watches, and how it signs in.

use heck::ToKebabCase;

use super::EditOutcome;
use crate::azure::scalers::{SCALERS, ScalerSpec};
use crate::document::Node;
use crate::inputs::Scope;
use crate::schema::{At, Place, ScaleRule, Scaler};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScalerAuth {
    Secret,
    Identity,
}

impl ScalerAuth {
    pub fn of(scaler: &At<Scaler>) -> Option<Self> {
        if scaler.identity().is_set() {
            return Some(Self::Identity);
        }
        scaler.auth().is_set().then_some(Self::Secret)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Secret => "secret",
            Self::Identity => "identity",
        }
    }
}

/// What a rule of an app or of a job watches, if Stowplan knows that scaler.
pub fn spec_of(rule: &Place) -> Option<&'static ScalerSpec> {
    let kind = if rule.kind.is::<ScaleRule>() {
        rule.cast::<ScaleRule>().scaler_type()
    } else {
        rule.cast::<Scaler>().kind().get()
    };
    ScalerSpec::named(&kind?)
}

fn secret_name(spec: &ScalerSpec, parameter: &str) -> String {
    format!("{}-{}", spec.kind.trim_start_matches("azure-"), parameter.to_kebab_case())
}

pub(super) fn is_generated_secret(name: &str) -> bool {
    SCALERS.iter().any(|spec| spec.needs_without_identity.iter().any(|names| secret_name(spec, names[0]) == name))
}

/// Starts the rule afresh, under its name. A kind without a form of its own gets free metadata.
pub(super) fn set_kind(outcome: &mut EditOutcome, rule: &Place, kind: &str) {
    let spec = ScalerSpec::named(kind);
    let metadata = spec.iter().flat_map(|spec| spec.keys).filter_map(|key| {
        let value = match (kind, key.name) {
            ("cpu" | "memory", "type") => "Utilization",
            ("cpu" | "memory", "value") => "70",
            _ => key.default.filter(|_| spec.is_some_and(|spec| spec.target == key.name))?,
        };
        Some((key.name, Node::text(value)))
    });
    let is_built_in = matches!(kind, "http" | "tcp");
    let scaler = match rule.kind.is::<ScaleRule>() {
        true => rule.path.key(if is_built_in { kind } else { "custom" }),
        false => rule.path.clone(),
    };
    outcome.set(&rule.path, Node::map(rule.node.and_then(|it| it.get("name")).map(|name| ("name", name.clone()))));
    if !is_built_in {
        outcome.set(&scaler.key("type"), Node::text(kind));
    }
    outcome.set(&scaler.key("metadata"), Node::map(metadata).inline());

    let document = outcome.document.clone();
    let scope = Scope::unresolved(&document);
    if let Some(scaler) =
        scope.project().descend(&scaler).filter(|_| spec.is_some_and(|it| !it.needs_without_identity.is_empty()))
    {
        sign_in(outcome, &scaler.cast(), ScalerAuth::Secret);
    }
}

pub(super) fn sign_in(outcome: &mut EditOutcome, scaler: &At<Scaler>, way: ScalerAuth) {
    let Some(workload) = scaler.workload() else { return };
    let Some(spec) = scaler.kind().raw().and_then(ScalerSpec::named) else { return };
    if way == ScalerAuth::Identity {
        outcome.edit(scaler.auth().remove());
        let identity = outcome.identity_for(&workload);
        outcome.edit(scaler.identity().replace(Node::text(identity)));
        return;
    }
    outcome.edit(scaler.identity().remove());
    let secrets = workload.configuration().secrets();
    for parameter in spec.needs_without_identity.iter().map(|names| names[0]).filter(|_| !scaler.auth().is_set()) {
        let wanted = secret_name(spec, parameter);
        let is_there = secrets.items().iter().any(|secret| secret.name().is(&wanted));
        let name = if is_there { wanted } else { outcome.add_secret(&secrets.path, &wanted) };
        let auth = Node::map([("triggerParameter", Node::text(parameter)), ("secretRef", Node::text(name))]);
        outcome.edit(scaler.auth().push(auth.inline()));
    }
}
