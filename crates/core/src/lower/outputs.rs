//! What a deployment tells whoever ran it.

use heck::{ToLowerCamelCase, ToShoutySnakeCase};

use super::Lowering;
use crate::inputs::free_key;
use crate::plan::{GROUP, Output, Term};
use crate::resources::{Attribute, Owner, ResourceKind, registry};

impl Lowering<'_> {
    pub(super) fn output_neighbours(&mut self) {
        if self.target.is_azd() {
            let group = self.plan.attribute(GROUP, Attribute::NAME);
            self.output("AZURE_RESOURCE_GROUP", "The group in which azd looks for services.", group);
        }
        let Some(id) = self.id_of(Owner::Single(ResourceKind::Registry)) else { return };
        if self.plan.resources[id].existing.is_none() || self.target.is_azd() {
            let name = if self.target.is_azd() { "AZURE_CONTAINER_REGISTRY_ENDPOINT" } else { "registry login server" };
            self.output(name, "The host to which images are pushed.", self.plan.attribute(id, registry::LOGIN_SERVER));
        }
    }

    /// azd takes the names of outputs as environment variables, so there they are in capitals.
    pub(super) fn output(&mut self, words: &str, description: &str, value: Term) {
        let wanted = if self.target.is_azd() { words.to_shouty_snake_case() } else { words.to_lower_camel_case() };
        let fold = |name: &str| name.replace('_', "").to_lowercase();
        let name = free_key(&wanted, |name| self.plan.outputs.iter().any(|it| fold(&it.name) == fold(name)));
        self.plan.outputs.push(Output { name, description: description.to_owned(), value });
    }
}
