//! A resource of any type in the words of its own file, and the resource that holds it.

use std::collections::HashMap;
use std::rc::Rc;

use stowplan_core::resources::{Attribute, ResourceKind};
use stowplan_core::wiring::types;

use super::SourceGraph;
use crate::evaluate::Dialect;
use crate::shapes::{azapi_body, single};
use crate::value::{Piece, Val};

pub struct AnyResource {
    pub id: usize,
    /// ARM's type where that is known, and otherwise the language's own.
    pub type_name: String,
    /// Its own name, without those of its parents.
    pub name: Val,
    /// A part that every parent has, such as `blobServices/default`, is passed over.
    pub parent: Option<usize>,
    /// The azurerm arguments that name the parent.
    pub parent_arguments: Vec<Rc<str>>,
    pub group: usize,
    /// azurerm's arguments, or else the JSON that ARM takes.
    pub body: Val,
    pub is_azurerm: bool,
}

/// The instances of a type by their names, as [`crate::evaluate::Evaluator::identity_of`] spells those.
pub(super) type NameIndex = HashMap<String, usize>;

const DEFAULT_PARTS: [&str; 4] = ["/blobServices", "/queueServices", "/fileServices", "/tableServices"];

/// The value at the first of these paths that has one. A path leads through the first item of a list.
pub fn read(body: &Val, paths: &[&str]) -> Val {
    let at = |path: &&str| path.split('.').fold(body.clone(), |value, key| single(&value).read(key));
    paths.iter().map(at).find(|value| !value.is_null()).unwrap_or_default()
}

impl AnyResource {
    pub fn is(&self, type_name: &str) -> bool {
        self.type_name.eq_ignore_ascii_case(type_name)
    }

    pub fn read(&self, paths: &[&str]) -> Val {
        read(&self.body, paths)
    }

    pub fn is_default_part(&self) -> bool {
        DEFAULT_PARTS.iter().any(|part| self.type_name.to_lowercase().ends_with(&part.to_lowercase()))
    }
}

impl SourceGraph<'_, '_> {
    pub fn type_of(&self, id: usize) -> String {
        let instance = &self.evaluator.instances[id];
        let declared =
            instance.kind.map(ResourceKind::arm_type).or(types::of_azurerm(&instance.type_name).map(|it| it.0));
        declared.unwrap_or(&instance.type_name).to_owned()
    }

    pub fn any(&mut self, id: usize) -> Rc<AnyResource> {
        if let Some(known) = self.seen.get(&id) {
            return known.clone();
        }
        let (type_name, dialect) = (self.type_of(id), self.evaluator.instances[id].dialect);
        let source = self.evaluator.body_of(id);
        let mut resource = AnyResource {
            id,
            type_name,
            name: source.read("name"),
            parent: None,
            parent_arguments: Vec::new(),
            group: 0,
            body: source.clone(),
            is_azurerm: dialect == Dialect::Azurerm,
        };
        match dialect {
            Dialect::Azapi => {
                let holder = source.read("parent_id");
                let own = ["location", "tags", "lifecycle"].map(|key| (key, source.read(key)));
                let body = azapi_body(&source).or(Val::map([])).at(&source.origin);
                resource.body = own.into_iter().fold(body, |body, (key, it)| body.with(key, it.or(body.read(key))));
                resource.group = self.evaluator.group_for(id, Val::default(), &holder);
                let is_child = resource.type_name.matches('/').count() > 1;
                resource.parent = self.locate(&holder).map(|(parent, _)| parent).filter(|_| is_child);
            }
            Dialect::Azurerm | Dialect::CloudAstro | Dialect::VerifiedTerraform => {
                resource.group = self.evaluator.group_for(id, source.read("resource_group_name"), &Val::default());
                self.find_azurerm_parent(&mut resource);
            }
            Dialect::Arm | Dialect::Az | Dialect::VerifiedBicep => {
                resource.group = self.evaluator.group_of(id);
                self.find_arm_parent(&mut resource);
            }
        }
        self.seen.entry(id).or_insert(Rc::new(resource)).clone()
    }

    fn find_arm_parent(&mut self, resource: &mut AnyResource) {
        let mut above = resource.name.split_at_last("/").map(|(above, own)| {
            resource.name = own;
            above
        });
        if let Some(mut parent) = self.evaluator.parent_of(resource.id) {
            // A parent has a shorter type, so this ends.
            if self.type_of(parent).len() < resource.type_name.len() {
                let holder = self.any(parent);
                parent = holder.parent.filter(|_| holder.is_default_part()).unwrap_or(parent);
                resource.parent = Some(self.canonical(parent));
            }
            return;
        }
        let mut type_name = resource.type_name.as_str();
        while let (Some(name), Some((shorter, _))) = (above.take(), type_name.rsplit_once('/')) {
            type_name = shorter;
            let is_default_part = DEFAULT_PARTS.iter().any(|part| type_name.ends_with(part));
            resource.parent = self.named(type_name, &name).filter(|_| !is_default_part);
            above = name.split_at_last("/").map(|(above, _)| above).filter(|_| resource.parent.is_none());
        }
    }

    /// The parent is of the same family of types, such as `azurerm_storage`, and an argument gives its id or name.
    fn find_azurerm_parent(&mut self, resource: &mut AnyResource) {
        let instance = &self.evaluator.instances[resource.id];
        let own_type = instance.type_name.clone();
        let is_top = !resource.type_name.starts_with("azurerm_") && resource.type_name.matches('/').count() < 2;
        if is_top || instance.is_existing && instance.kind != Some(ResourceKind::Subnet) {
            return;
        }
        let family = |name: &str| name.split('_').nth(1).unwrap_or_default().replace("virtual", "subnet");
        for (key, value) in resource.body.entries().iter().filter_map(|(key, value)| Some((key.text()?, value))) {
            let found = match (key.strip_suffix("_id"), key.strip_suffix("_name")) {
                (Some(_), _) => self.locate(value).filter(|(_, rest)| rest.is_empty()).map(|(id, _)| id),
                (_, Some(stem)) if stem != "resource_group" => {
                    let is_meant = |name: &&str| name.ends_with(stem) && family(name) == family(&own_type);
                    let meant = types::declarations().filter_map(|declared| declared.azurerm_type).find(is_meant);
                    meant.and_then(|name| self.named(name, value))
                }
                _ => None,
            };
            let is_kin = |id: &usize| {
                let its_type = &self.evaluator.instances[*id].type_name;
                *its_type != own_type && (family(its_type) == family(&own_type) || self.is_below(resource, *id))
            };
            let Some(found) = found.filter(is_kin) else { continue };
            resource.parent_arguments.push(key);
            if resource.parent.is_none_or(|earlier| self.type_of(earlier).len() < self.type_of(found).len()) {
                resource.parent = Some(found);
            }
        }
    }

    fn is_below(&self, resource: &AnyResource, other: usize) -> bool {
        resource.type_name.strip_prefix(&self.type_of(other)).is_some_and(|rest| rest.starts_with('/'))
    }

    /// The resource of this type and name, preferring one that the files create.
    pub fn named(&mut self, type_name: &str, name: &Val) -> Option<usize> {
        let key = type_name.to_lowercase();
        if !self.names.contains_key(&key) {
            let is_alike = |id: &usize| self.evaluator.instances[*id].type_name.eq_ignore_ascii_case(type_name);
            let mut ids: Vec<_> = (0..self.evaluator.instances.len()).filter(is_alike).collect();
            ids.sort_by_key(|id| !self.is_created(*id));
            let mut index = NameIndex::new();
            for id in ids {
                let own = self.evaluator.argument_of(id, "name");
                if let Some(identity) = self.evaluator.identity_of(&own) {
                    index.entry(identity).or_insert(id);
                }
            }
            self.names.insert(key.clone(), index);
        }
        self.names[&key].get(&self.evaluator.identity_of(name)?).copied()
    }

    /// The resource with whose id a value starts, and the text that follows.
    pub fn locate(&mut self, id: &Val) -> Option<(usize, String)> {
        let pieces = id.pieces()?;
        let first = match pieces.first()? {
            Piece::Attribute(instance, Attribute::ID) => Some(*instance),
            Piece::Opaque(opaque) if opaque.is_attribute => {
                let is_id = |name: &str| matches!(name, "id" | "resourcemanagerid");
                opaque.reads.first().filter(|read| is_id(&read.attribute)).map(|read| read.resource)
            }
            Piece::Attribute(..) | Piece::Opaque(_) | Piece::Literal(_) | Piece::Input(_) => None,
        };
        let is_group = |instance: &usize| self.evaluator.instances[*instance].kind == Some(ResourceKind::Group);
        match first.filter(|instance| pieces.len() == 1 || !is_group(instance)) {
            Some(instance) => Some((self.canonical(instance), self.filled_in(&pieces[1..])?)),
            None => self.locate_by_name(id),
        }
    }

    /// For an id that spells out its type and name, with or without the group before them.
    fn locate_by_name(&mut self, id: &Val) -> Option<(usize, String)> {
        let mut path = id.split_at_last("/providers/").map_or(id.clone(), |(_, below)| below);
        let mut rest = String::new();
        while let Some((before, last)) = path.split_at_last("/") {
            if let Some(type_name) = before.text().filter(|text| text.matches('/').count() == 1) {
                return Some((self.named(&type_name, &last)?, rest));
            }
            rest = format!("/{}{rest}", self.filled_in(&last.pieces()?)?);
            path = before;
        }
        None
    }

    /// The text of these pieces in this stage.
    pub fn filled_in(&self, pieces: &[Piece]) -> Option<String> {
        let text = |piece: &Piece| match piece {
            Piece::Literal(text) => Some(text.to_string()),
            Piece::Input(position) => {
                let input = Some(&self.evaluator.inputs[*position]).filter(|input| !input.is_secret)?;
                Some(input.given.as_ref().or(input.default.as_ref())?.text()?.to_string())
            }
            Piece::Attribute(..) | Piece::Opaque(_) => None,
        };
        pieces.iter().map(text).collect()
    }

    /// Like [`Self::locate`], but it gives the resource at the top, and the whole path below that.
    pub fn locate_top(&mut self, id: &Val) -> Option<(usize, String)> {
        let (mut instance, mut rest) = self.locate(id)?;
        for _ in 0..MAX_DEPTH {
            let resource = self.any(instance);
            let Some(parent) = resource.parent else { break };
            let way = resource.type_name.get(self.type_of(parent).len()..)?.replace("Services/", "Services/default/");
            rest = format!("{way}/{}{rest}", resource.name.text()?);
            instance = parent;
        }
        Some((instance, rest))
    }

    /// The resources that the files create directly below one.
    pub fn children_of(&mut self, parent: usize) -> Vec<Rc<AnyResource>> {
        if self.children.is_none() {
            let mut children: HashMap<_, Vec<_>> = HashMap::new();
            for id in 0..self.evaluator.instances.len() {
                if self.is_created(id) && !self.evaluator.instances[id].kind.is_some_and(ResourceKind::is_workload) {
                    let child = self.any(id);
                    children.entry(child.parent).or_default().push(child);
                }
            }
            self.children = Some(children);
        }
        self.children.as_ref().and_then(|all| all.get(&Some(parent)).cloned()).unwrap_or_default()
    }

    /// The resources of one of ARM's types that the files create.
    pub fn created_of_type(&mut self, type_name: &str) -> Vec<Rc<AnyResource>> {
        let is_wanted = |id: &usize| self.is_created(*id) && self.type_of(*id).eq_ignore_ascii_case(type_name);
        let ids: Vec<_> = (0..self.evaluator.instances.len()).filter(is_wanted).collect();
        ids.into_iter().map(|id| self.any(id)).collect()
    }
}

/// No type of Azure's has more parents.
pub const MAX_DEPTH: usize = 5;
