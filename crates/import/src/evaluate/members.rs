//! What reading a member of a module or a resource gives.

use stowplan_core::resources::{Attribute, ResourceKind, app, vault};
use stowplan_core::secrets::is_credential_name;
use stowplan_core::wiring::AttributeRead;

use super::{AMBIENT_GROUP, Caller, Dialect, Env, Evaluator, named, reads, secret, something};
use crate::syntax::{Language, Syntax};
use crate::value::{Data, Piece, Val};

/// The outputs of the verified modules for apps and jobs, and where ARM keeps the same.
const VERIFIED_OUTPUTS: [(&str, &str); 6] = [
    ("outputs.resourceId", "id"),
    ("outputs.name", "name"),
    ("outputs.location", "location"),
    ("outputs.fqdn", "properties.configuration.ingress.fqdn"),
    ("outputs.systemAssignedMIPrincipalId", "identity.principalId"),
    ("resource_id", "id"),
];

impl Evaluator<'_> {
    pub(super) fn module_member(&mut self, frame: usize, path: &str, key: &str, expr: &Syntax, env: &Env) -> Val {
        let language = self.language(env);
        if language == Language::Bicep && path.is_empty() && key != "outputs" {
            let member = match self.frames[frame].caller.clone() {
                Caller::Module { body, env, .. } => body.get(key).map(|argument| self.eval(argument, &env)),
                Caller::Root(_) => {
                    self.symbol(frame, key).or_else(|| self.symbol(frame, &format!("func.{}", key.to_lowercase())))
                }
            };
            return member.unwrap_or_else(|| self.opaque(expr, env, &[]));
        }
        let name = match (language, path) {
            (Language::Terraform, _) | (Language::Bicep, "outputs") => key,
            (_, "") if key == "outputs" => return Data::Module(frame, key.into()).into(),
            // ARM reads `outputs.name.value`.
            (Language::Arm, "outputs") => return Data::Module(frame, format!(".{key}").into()).into(),
            (_, path) => path.strip_prefix('.').unwrap_or_default(),
        };
        let unit = self.frames[frame].unit.clone();
        let output = unit
            .outputs
            .get(name)
            .or_else(|| unit.outputs.iter().find(|(it, _)| it.eq_ignore_ascii_case(name)).map(|(_, it)| it));
        let memo_key = format!("output {name}");
        match (self.frames[frame].memo.get(&memo_key), output) {
            (Some(Some(value)), _) => value.clone(),
            (None, Some(output)) => {
                self.frames[frame].memo.insert(memo_key.clone(), None);
                let value = self.eval(output, &Env::of(frame));
                self.frames[frame].memo.insert(memo_key, Some(value.clone()));
                value
            }
            _ => self.opaque(expr, env, &[]),
        }
    }

    pub(super) fn resource_member(&mut self, id: usize, path: &str, expr: &Syntax, env: &Env) -> Val {
        let instance = &self.instances[id];
        let (kind, is_azurerm) = (instance.kind, instance.dialect == Dialect::Azurerm);
        let own = ["output.", "container_app[0].", "container_job[0]."]
            .iter()
            .find_map(|prefix| path.strip_prefix(prefix))
            .unwrap_or(path);
        let is_verified = matches!(instance.dialect, Dialect::VerifiedBicep | Dialect::VerifiedTerraform);
        let own = VERIFIED_OUTPUTS.iter().find(|(output, _)| is_verified && *output == own).map_or(own, |(_, it)| it);
        if is_verified && own == "fqdn_url" {
            return Val::from_pieces(&[Piece::Literal("https://".into()), Piece::Attribute(id, app::HOST)]);
        }
        if own == "id" && instance.type_name.eq_ignore_ascii_case("Microsoft.Authorization/roleDefinitions") {
            let guid = self.argument_of(id, "name");
            return Val::join(&["/providers/Microsoft.Authorization/roleDefinitions/".into(), guid])
                .unwrap_or_default();
        }
        let mut is_on_the_way = is_verified && path == "outputs"
            || matches!(path, "output" | "container_app" | "container_job" | "container_app[0]" | "container_job[0]");
        for attribute in kind.into_iter().flat_map(attributes) {
            for known in [attribute.arm, attribute.azurerm] {
                if known.eq_ignore_ascii_case(own) {
                    return Piece::Attribute(id, attribute).into();
                }
                is_on_the_way |= known.strip_prefix(own).is_some_and(|rest| rest.starts_with(['.', '[']));
            }
        }
        if is_on_the_way || own == "properties" {
            return Data::Resource(id, path.into()).into();
        }
        if kind == Some(ResourceKind::VaultSecret) && matches!(own, "versionless_id" | "properties.secretUri") {
            let vault = if is_azurerm {
                self.argument_of(id, "key_vault_id").attribute_of(Attribute::ID)
            } else {
                self.parent_of(id)
            };
            let name = self.argument_of(id, "name");
            let url = vault
                .and_then(|vault| Val::join(&[Piece::Attribute(vault, vault::URI).into(), "secrets/".into(), name]));
            return url.unwrap_or_else(|| self.opaque(expr, env, &[]));
        }
        if id == AMBIENT_GROUP && own == "name" {
            return Piece::Attribute(id, Attribute::NAME).into();
        }
        // What the file itself sets can be read back. A secret that is stored somewhere cannot.
        let steps: Vec<_> = own.split(['.', '[']).map(|step| step.trim_end_matches(']')).collect();
        let is_stored_secret = is_secret_attribute(&self.instances[id].type_name, own);
        let mut value = if is_stored_secret { Val::default() } else { self.argument_of(id, steps[0]) };
        for step in &steps[1..] {
            value = step
                .parse()
                .ok()
                .map_or_else(|| value.get(step), |index: usize| value.items().get(index))
                .cloned()
                .unwrap_or_default();
        }
        if !value.is_null() && !value.is_list() && (!value.is_map() || own == "tags") {
            return value;
        }
        // What a vault secret holds is no key of the vault.
        let read = AttributeRead::new(id, own, is_stored_secret && kind != Some(ResourceKind::VaultSecret));
        let samples = self.samples_of_attribute(id, own);
        let unknown = reads::exactly(self.unknown_attribute(id, own), &read);
        let unknown = unknown.amended(&|opaque| opaque.samples.clone_from(&samples));
        if is_stored_secret { secret(unknown) } else { unknown }
    }

    /// What stands for an attribute that a definition cannot refer to.
    pub fn unknown_attribute(&self, id: usize, path: &str) -> Val {
        let instance = &self.instances[id];
        let short_path = path.replace("properties.", "").replace("outputs.", "");
        let (source, name) = if id == AMBIENT_GROUP {
            (format!("resourceGroup().{path}"), format!("resource group {short_path}"))
        } else {
            let mut labels = instance.labels.clone();
            labels.dedup();
            labels.retain(|label| !label.is_empty());
            let noun = instance.type_name.rsplit(['/', ':']).next().unwrap_or_default().replace("azurerm_", "");
            let in_state = instance.state_address.clone().filter(|_| self.is_terraform(id));
            let address = in_state.unwrap_or_else(|| [vec![instance.type_name.clone()], labels].concat().join("."));
            (
                format!("{address}.{path}"),
                match self.instances.label_of(id) {
                    Some(label) if instance.type_name == "random_password" && !is_credential_name(label) => {
                        format!("{label} password")
                    }
                    Some(label) if instance.type_name.starts_with("random_") => label.to_owned(),
                    label => format!("{} {short_path}", label.unwrap_or(&noun)),
                },
            )
        };
        something(named(Val::opaque(&source, &instance.address), &name))
    }

    /// The id of a resource that a definition has no kind for.
    pub fn foreign_id(&mut self, id: usize) -> Val {
        let (expr, env) = (self.instances[id].body.clone(), self.instances[id].env.clone());
        self.resource_member(id, "id", &expr, &env)
    }
}

/// Whether the attribute at `path` of a resource of this type holds a secret.
fn is_secret_attribute(type_name: &str, path: &str) -> bool {
    let squashed = path.replace('_', "").to_lowercase();
    let is_key =
        ["primarykey", "secondarykey", "masterkey", "connectionstring"].iter().any(|it| squashed.ends_with(it));
    is_key || is_credential_name(path) || path.rsplit('.').next() == Some("value") || type_name == "random_password"
}

/// The attributes of a kind that stay references. A resource's name and region are read from its file.
fn attributes(kind: ResourceKind) -> impl Iterator<Item = Attribute> {
    let declaration = kind.declaration();
    let all = declaration.attributes.iter().chain(declaration.internal_attributes).copied();
    all.filter(|attribute| !matches!(attribute.key, "name" | "location"))
}
