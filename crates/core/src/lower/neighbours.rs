//! The resources around the workloads, each created or found.

use super::{Lowering, default_name};
use crate::inputs::InputType;
use crate::plan::{Anchor, Existing, Expr, Function, GROUP, Output, ResourceId, ResourceKind, Term};
use crate::reference::{Attribute, Owner, Part, STAGE};
use crate::schema::{At, Map, Neighbour, Text};

impl Lowering<'_> {
    pub(super) fn lower_neighbours(&mut self) {
        self.project_tags = self.value(&self.project.tags()).map(|tags| self.add_local("tags", None, tags, None));
        self.lower_group();
        if self.project.has_workspace() {
            self.lower_workspace();
        }
        if self.project.app_insights().is_set() {
            self.lower_insights();
        }
        self.lower_environment();
        if self.project.has_registry() {
            self.lower_registry();
        }
        if self.project.key_vault().is_set() {
            self.lower_vault();
        }
        for identity in self.project.identities().values() {
            let key = identity.key();
            self.neighbour(Owner::Identity(key), ResourceKind::Identity, &format!("{key} identity"), &identity.base());
        }
    }

    fn lower_group(&mut self) {
        let group = self.project.resource_group();
        let mut default = default_name(&self.project, ResourceKind::Group, "");
        if self.target.is_azd() && self.plan.stages.is_empty() {
            default = format!("{default}-{}", Part::Input(STAGE));
        }
        let name = self.value(&group.name()).or_else(|| match group.existing().is_on() {
            true => Some(self.ask_for("resource group name", "Name of the existing resource group.")),
            false => self.text(&default),
        });
        let stage = self.target.is_azd().then(|| self.text(&Part::Input(STAGE).to_string())).flatten();
        let tags = self.tags(None, stage.map(|stage| ("azd-env-name", stage)));
        let resource = self.resource(GROUP);
        resource.name = name.unwrap_or_default();
        resource.existing = group.existing().is_on().then(Existing::default);
        resource.tags = tags;
        if self.target.is_azd() {
            self.output(
                "AZURE_RESOURCE_GROUP",
                "The group in which azd looks for services.",
                self.plan.attribute(GROUP, Attribute::Name),
            );
        }
    }

    fn ask_for(&mut self, words: &str, description: &str) -> Term {
        let parameter = self.own_parameter(words, InputType::String, description);
        self.add_parameter(parameter)
    }

    /// Adds a neighbour, and returns it if it is to be created.
    pub(super) fn neighbour(
        &mut self,
        owner: Owner,
        kind: ResourceKind,
        words: &str,
        place: &At<Neighbour>,
    ) -> Option<ResourceId> {
        let label = if kind == ResourceKind::Identity { place.key() } else { "main" };
        let id = self.add(kind, words, label, Some(&place.path));
        if let Some(full_id) = self.value(&place.id()) {
            let pieces = full_id.split("/");
            let piece = |position: usize| match pieces.len() {
                9 => pieces[position].clone(),
                _ => Term::function(Function::Piece(position), [full_id.clone(), "/".into()]),
            };
            self.resource(id).name = piece(8).at(&place.id().path);
            self.resource(id).existing =
                Some(Existing { subscription: Some(piece(2)), group: Some(piece(4)), id: Some(full_id) });
        } else {
            let name = self.value(&place.name()).or_else(|| match place.is_existing() {
                true => Some(self.ask_for(&format!("{words} name"), &format!("Name of the existing {words}."))),
                false => self.text(&default_name(&self.project, kind, place.key())),
            });
            let group = self.value(&place.resource_group());
            self.resource(id).name = name.unwrap_or_default();
            self.resource(id).existing = place.is_existing().then_some(Existing { group, ..Existing::default() });
        }
        self.owners.insert(owner.to_string(), id);
        if place.is_existing() {
            return None;
        }
        self.resource(id).tags = self.tags(Some(&place.tags()), None);
        Some(id)
    }

    /// The project's tags, with those of one resource on top.
    pub(super) fn tags(&mut self, own: Option<&At<Map<Text>>>, extra: Option<(&str, Term)>) -> Option<Term> {
        let mut own = own.and_then(|own| self.value(own));
        if let Some((key, value)) = extra {
            *own.get_or_insert_default().entry(key) = value;
        }
        match (self.project_tags.clone(), own) {
            (Some(shared), Some(own)) => Some(Term::function(Function::Merge, [shared, own])),
            (shared, own) => shared.or(own),
        }
    }

    fn lower_workspace(&mut self) {
        let workspace = self.project.workspace();
        let Some(id) = self.neighbour(Owner::Workspace, ResourceKind::Workspace, "workspace", &workspace.base()) else {
            return;
        };
        let retention = self.value_or_default(&workspace.retention_in_days());
        let sku = Term::object([("name", "PerGB2018".into())]);
        self.set_properties(id, Term::object([("sku", sku), ("retentionInDays", retention)]));
    }

    fn lower_insights(&mut self) {
        let insights = self.project.app_insights();
        let Some(id) = self.neighbour(Owner::AppInsights, ResourceKind::Insights, "app insights", &insights) else {
            return;
        };
        let workspace = self.attribute(Owner::Workspace, Attribute::Id);
        *self.resource(id).body.entry("kind") = "web".into();
        self.set_properties(
            id,
            Term::sparse([("Application_Type", Some("web".into())), ("WorkspaceResourceId", workspace)]),
        );
    }

    fn lower_registry(&mut self) {
        let registry = self.project.registry();
        let created = self.neighbour(Owner::Registry, ResourceKind::Registry, "registry", &registry.base());
        if let Some(id) = created {
            *self.resource(id).body.entry("sku") = Term::object([("name", self.value_or_default(&registry.sku()))]);
            self.set_properties(id, Term::object([("adminUserEnabled", false.into())]));
        }
        if (created.is_some() || self.target.is_azd())
            && let Some(server) = self.attribute(Owner::Registry, Attribute::LoginServer)
        {
            let name = if self.target.is_azd() { "AZURE_CONTAINER_REGISTRY_ENDPOINT" } else { "registry login server" };
            self.output(name, "The host to which images are pushed.", server);
        }
    }

    fn lower_vault(&mut self) {
        let vault = self.project.key_vault();
        let Some(id) = self.neighbour(Owner::KeyVault, ResourceKind::Vault, "key vault", &vault.base()) else { return };
        self.set_properties(
            id,
            Term::object([
                ("tenantId", Term::function(Function::TenantId, [])),
                ("sku", Term::object([("family", "A".into()), ("name", "standard".into())])),
                ("enableRbacAuthorization", true.into()),
            ]),
        );
    }

    pub(super) fn lower_vault_secrets(&mut self) {
        let Some(vault) = self.plan.first(ResourceKind::Vault) else { return };
        for secret in self.project.key_vault().secrets().values() {
            let Some(value) = self.value(&secret) else { continue };
            let id = self.child(vault, ResourceKind::VaultSecret, "secret", &secret);
            self.set_properties(id, Term::object([("value", value)]));
        }
    }

    /// Adds a child resource that is named by its key.
    pub(super) fn child(
        &mut self,
        parent: ResourceId,
        kind: ResourceKind,
        noun: &str,
        place: &crate::schema::Place,
    ) -> ResourceId {
        let id = self.add(kind, &format!("{} {noun}", place.key()), place.key(), Some(&place.path));
        self.resource(id).name = Term::text(place.key());
        self.resource(id).anchor = Some(Anchor::Resource(parent));
        id
    }

    /// azd takes the names of outputs as environment variables, so there they are in capitals.
    pub(super) fn output(&mut self, words: &str, description: &str, value: Term) {
        use heck::{ToLowerCamelCase, ToShoutySnakeCase};
        let wanted = if self.target.is_azd() { words.to_shouty_snake_case() } else { words.to_lower_camel_case() };
        let fold = |name: &str| name.replace('_', "").to_lowercase();
        let name =
            crate::inputs::free_key(&wanted, |name| self.plan.outputs.iter().any(|it| fold(&it.name) == fold(name)));
        self.plan.outputs.push(Output { name, description: description.to_owned(), value });
    }
}

impl Term {
    /// None for a literal `false`, which says no more than leaving the setting out.
    pub(super) fn unless_false(self) -> Option<Term> {
        (self.expr != Expr::Bool(false)).then_some(self)
    }
}
