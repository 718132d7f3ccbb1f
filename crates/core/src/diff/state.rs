//! Whether two definitions keep Terraform's state in the same place.

use std::collections::HashMap;

use crate::plan::{Expr, Plan, Term};

/// How the names of those settings start that say how to sign in or to reach the store. Any other may name a place.
const NO_PLACES: [&str; 14] = [
    "ado_",
    "client_",
    "dynamodb_table",
    "encrypt",
    "impersonate_",
    "msi_",
    "oidc_",
    "profile",
    "resource_group_name",
    "skip_",
    "snapshot",
    "subscription_id",
    "tenant_id",
    "use_",
];

struct Backend<'p> {
    kind: &'p str,
    place: HashMap<&'p str, Expr>,
}

fn backend<'p>(plan: &'p Plan, stage: Option<&str>) -> Option<Backend<'p>> {
    if let Some(state) = &plan.state {
        let place = HashMap::from([
            ("storage_account_name", Term::text(&state.account).expr),
            ("container_name", Term::text(plan.state_container(stage)).expr),
            ("key", Term::text(plan.state_key(stage)).expr),
        ]);
        return Some(Backend { kind: "azurerm", place });
    }
    let (kind, settings) = plan.adoption.as_ref()?.backend.as_ref()?;
    let place = settings.iter().filter(|(name, _)| !NO_PLACES.iter().any(|start| name.starts_with(start)));
    Some(Backend { kind, place: place.map(|(name, value)| (name.as_str(), value.expr.clone())).collect() })
}

pub fn has_moved(old: &Plan, new: &Plan, stage: Option<&str>) -> bool {
    let (before, after) = match (backend(old, stage), backend(new, stage)) {
        (Some(before), Some(after)) => (before, after),
        (before, after) => return before.is_some() != after.is_some(),
    };
    if before.kind != after.kind {
        return true;
    }
    if old.state.is_some() == new.state.is_some() {
        return before.place != after.place;
    }
    // azurerm has no default for a place, so what `adopt.backend` lacks was given to `terraform init`.
    before.place.iter().any(|(name, value)| after.place.get(name).is_some_and(|later| later != value))
}
