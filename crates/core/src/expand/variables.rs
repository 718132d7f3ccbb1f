//! The variables that `uses` gives a workload.

use super::{Expansion, named, text_of};
use crate::document::Path;
use crate::needs::{Agent, CLIENT_ID_VARIABLE};
use crate::resources::identity;
use crate::schema::{At, BaseContainer, ServiceUse, Workload};
use crate::services::{Named, Usage, Variable, storage};

/// A variable under the name that the workload knows it by.
pub struct Brought {
    pub name: String,
    pub value: Variable,
    /// Whether `env` names it.
    pub is_renamed: bool,
}

/// Every value that a use can bring, with its customary name if it has one.
pub fn offered_variables<'a>(
    workload: &At<'a, Workload>,
    named: &Named<'a>,
    usage: &At<'a, ServiceUse>,
) -> Vec<Variable> {
    let view = Usage {
        levels: usage.levels(named),
        chosen_database: usage.database().raw(),
        ..Usage::of(named.service.clone(), Some(workload.clone()))
    };
    let mut offered = (named.declared.variables)(&view);
    let checkpoints = usage.checkpoints();
    if let Some((account, container)) = checkpoints.named_service().zip(checkpoints.container().raw())
        && account.declared.kind() == storage::SERVICE.kind()
    {
        let url = Usage::of(account.service, None).get(storage::BLOB_ENDPOINT) + &crate::reference::escape(container);
        offered.push(Variable { key: "checkpointsUrl", name: Some("CHECKPOINTS_URL"), text: url, is_secret: false });
    }
    offered
}

/// The variables that a use brings. A value that `env` names loses its customary name.
pub fn variables_of<'a>(workload: &At<'a, Workload>, named: &Named<'a>, usage: &At<'a, ServiceUse>) -> Vec<Brought> {
    let renames = usage.env().values();
    let prefix = usage.prefix().raw().map_or(String::new(), |prefix| format!("{}_", prefix.trim_end_matches('_')));
    let mut brought = Vec::new();
    for value in offered_variables(workload, named, usage) {
        let own_names: Vec<_> = renames.iter().filter(|rename| rename.raw() == Some(value.key)).collect();
        for rename in &own_names {
            brought.push(Brought { name: rename.key().to_owned(), value: value.clone(), is_renamed: true });
        }
        let customary = value.name.map(|name| format!("{prefix}{name}"));
        if let Some(name) = customary.filter(|name| own_names.is_empty() && !usage.env().contains(name)) {
            brought.push(Brought { name, value, is_renamed: false });
        }
    }
    brought
}

impl<'a> At<'a, ServiceUse> {
    /// The containers that get its variables.
    pub fn receivers(&self, workload: &At<'a, Workload>) -> Vec<At<'a, BaseContainer>> {
        let names: Vec<&str> = self.containers().items().iter().filter_map(|name| name.raw()).collect();
        let mut containers = workload.all_containers();
        if names.is_empty() {
            containers.truncate(1);
        } else {
            containers.retain(|container| container.name().raw().is_some_and(|name| names.contains(&name)));
        }
        containers.retain(|container| container.is_set());
        containers
    }
}

pub(super) fn add(expansion: &mut Expansion, workload: &At<Workload>) {
    let (secrets, needs) = (workload.configuration().secrets(), workload.service_needs());
    let shared: Vec<&str> = workload.shared_vars().iter().filter_map(|var| var.name().raw()).collect();
    // The user's own variable of a name wins.
    let is_free = |expansion: &Expansion, env: &Path, name: &str| {
        !shared.contains(&name) && expansion.items(env).iter().all(|var| text_of(var, "name") != Some(name))
    };
    // Services that can be switched off may take turns at one name. A rule reports a stage that has both.
    let mut switchable: Vec<(Path, String)> = Vec::new();
    for (named_service, usage) in workload.service_uses() {
        let is_switchable = named_service.service.enabled().is_set();
        let signs_in = needs.iter().any(|need| {
            need.agent == Agent::Code && need.permit.needs_identity() && need.because.starts_with(&usage.path)
        });
        for env in usage.receivers(workload).iter().map(|container| container.env()) {
            if signs_in && is_free(expansion, &env.path, CLIENT_ID_VARIABLE) {
                let client_id = workload.identity_reference(identity::CLIENT_ID);
                // It serves every use, so it does not come and go with this one's service.
                expansion.push(&env.path, named(CLIENT_ID_VARIABLE, "value", &client_id), &workload.uses());
            }
            for Brought { name, value, .. } in variables_of(workload, &named_service, &usage) {
                let slot = (env.path.clone(), name.clone());
                let takes_turns = is_switchable && switchable.contains(&slot);
                if !is_free(expansion, &env.path, &name) && !takes_turns {
                    continue;
                }
                if is_switchable {
                    switchable.push(slot);
                }
                let variable = if value.is_secret {
                    named(&name, "secretRef", &expansion.secret(&secrets.path, named_service.key, &value, &usage))
                } else {
                    named(&name, "value", &value.text)
                };
                expansion.push(&env.path, variable, &usage);
            }
        }
    }
}
