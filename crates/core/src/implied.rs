//! What a workload needs of the project's registry and vault. Lowering supplies it, so rules must not ask for it.

use crate::reference::{Attribute, Owner, Part};
use crate::schema::{At, Neighbour, Registry, Secret, Text, Workload};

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
