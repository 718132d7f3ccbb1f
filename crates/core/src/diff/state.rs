//! Whether two definitions keep Terraform's state in the same place.

use std::collections::HashMap;

use crate::plan::Plan;

/// The settings of the usual backends that say where a state is. The others say how to sign in.
const PLACES: [&str; 7] = ["storage_account_name", "container_name", "key", "bucket", "prefix", "path", "address"];

struct Backend<'p> {
    kind: &'p str,
    settings: HashMap<&'p str, String>,
}

fn backend<'p>(plan: &'p Plan, stage: Option<&str>) -> Option<Backend<'p>> {
    if let Some(state) = &plan.state {
        let settings = HashMap::from([
            ("storage_account_name", state.account.clone()),
            ("container_name", plan.state_container(stage)),
            ("key", plan.state_key(stage)),
        ]);
        return Some(Backend { kind: "azurerm", settings });
    }
    let (kind, settings) = plan.adoption.as_ref()?.backend.as_ref()?;
    let texts = settings.iter().filter_map(|(name, value)| Some((name.as_str(), value.as_text()?.to_owned())));
    Some(Backend { kind, settings: texts.collect() })
}

pub fn has_moved(old: &Plan, new: &Plan, stage: Option<&str>) -> bool {
    match (backend(old, stage), backend(new, stage)) {
        (Some(old), Some(new)) => {
            // A setting that one side lacks is given to `terraform init`.
            let differs = |name: &&str| old.settings.get(name).zip(new.settings.get(name)).is_some_and(|(a, b)| a != b);
            old.kind != new.kind || PLACES.iter().any(differs)
        }
        (old, new) => old.is_some() != new.is_some(),
    }
}
