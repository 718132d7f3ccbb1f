//! What a definition means without saying it. Lowering supplies it, so rules must not ask for it.

use crate::lower::default_name;
use crate::plan::ResourceKind;
use crate::reference::{Attribute, Owner, Part};
use crate::schema::{Any, At, Kind, Neighbour, Place, Registry, Secret, Text, Workload};

impl<'a> Place<'a> {
    /// What is deployed where this value is left out, spelt as the definition would spell it.
    pub(crate) fn implied_value(&self) -> Option<String> {
        let name_of = |kind, key| {
            let owner = self.project().descend(self.path.parent()?)?.cast::<Neighbour>();
            (kind == ResourceKind::Group || !owner.is_existing()).then(|| default_name(&self.project(), kind, key))
        };
        let steps = self.path.steps();
        match steps.iter().filter_map(|step| step.key()).collect::<Vec<_>>()[..] {
            ["apps" | "jobs", _, "name"] => Some(self.workload()?.default_name()),
            ["apps", _, "configuration", "activeRevisionsMode"] if self.workload()?.as_app()?.blue_green().is_on() => {
                Some("Multiple".to_owned())
            }
            ["resourceGroup", "name"] => name_of(ResourceKind::Group, ""),
            ["environment", "name"] => name_of(ResourceKind::Environment, ""),
            ["workspace", "name"] => name_of(ResourceKind::Workspace, ""),
            ["appInsights", "name"] => name_of(ResourceKind::Insights, ""),
            ["registry", "name"] => name_of(ResourceKind::Registry, ""),
            ["keyVault", "name"] => name_of(ResourceKind::Vault, ""),
            ["identities", key, "name"] => name_of(ResourceKind::Identity, key),
            ["network", "name"] if self.project().network().subnet_id().is_absent() => {
                Some(default_name(&self.project(), ResourceKind::Network, ""))
            }
            _ => self.field.default.map(String::from),
        }
    }

    /// The children, which for a container's `env` include the shared variables that it sees.
    pub(crate) fn effective_children(&self) -> Vec<At<'a, Any>> {
        let vars = || {
            let workload = self.workload().filter(|_| self.field.key == "env" && matches!(self.kind, Kind::List(_)))?;
            let container = self.project().descend(self.path.parent()?)?;
            Some(workload.env_of(&container.cast()).iter().map(|var| var.cast()).collect())
        };
        vars().unwrap_or_else(|| self.children())
    }
}

/// Whether `text` starts with the address of a neighbour, by reference or spelt out.
fn starts_with_address(text: &At<Text>, owner: Owner, neighbour: &At<Neighbour>, host: fn(&str) -> String) -> bool {
    let is_referred = matches!(
        text.parts().first(),
        Some(Part::Attribute(it, Attribute::LoginServer | Attribute::Uri)) if *it == owner
    );
    let name = neighbour.name().raw().or_else(|| neighbour.id().raw()?.rsplit('/').next());
    let is_spelt_out = name
        .zip(text.raw())
        .is_some_and(|(name, text)| format!("{}/", text.to_lowercase()).starts_with(&host(&name.to_lowercase())));
    is_referred || is_spelt_out
}

pub fn is_in_project_registry(image: &At<Text>) -> bool {
    starts_with_address(image, Owner::Registry, &image.project().registry().base(), |name| {
        format!("{name}.azurecr.io/")
    })
}

impl<'a> At<'a, Secret> {
    pub fn is_in_project_vault(&self) -> bool {
        let vault = self.project().key_vault().base();
        starts_with_address(&self.key_vault_url(), Owner::KeyVault, &vault, |name| {
            format!("https://{name}.vault.azure.net/")
        })
    }
}

impl<'a> At<'a, Workload> {
    pub fn pulls_from_project_registry(&self) -> bool {
        self.source().is_set() || self.all_containers().iter().any(|it| is_in_project_registry(&it.image()))
    }

    /// The entry that the definition itself gives for the project's registry.
    pub fn own_registry_entry(&self) -> Option<At<'a, Registry>> {
        self.configuration().registries().items().into_iter().find(|entry| is_in_project_registry(&entry.server()))
    }

    /// The key of the first of the project's identities that the workload holds.
    pub fn first_project_identity(&self) -> Option<&'a str> {
        let identities = self.project().identities();
        self.identities().items().iter().filter_map(|it| it.raw()).find(|key| identities.contains(key))
    }

    pub fn has_system_identity(&self) -> bool {
        self.identities().items().iter().any(|identity| identity.raw().is_some_and(is_system))
    }
}

pub fn is_system(identity: &str) -> bool {
    identity.eq_ignore_ascii_case(crate::schema::SYSTEM_IDENTITY)
}
