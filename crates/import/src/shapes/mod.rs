//! Brings the resources of every dialect into ARM's shape, which is also the definition's.

mod api_versions;
mod azapi;
mod azurerm;
mod blocks;
mod meta_arguments;
mod verified_bicep;

pub use azapi::body as azapi_body;
pub use blocks::single;
pub use meta_arguments::{UNDOES_CHANGES, ignored, is_guarded};
use stowplan_core::Finding;
use stowplan_core::resources::{Attribute, Placement, ResourceKind};
use stowplan_core::rules::sources::{ARGUMENT_UNKNOWN, LEFT_BEHIND};

use crate::evaluate::{Dialect, Evaluator};
use crate::value::{Piece, Val};

/// The key under which a body carries settings that only a definition has, such as `timeouts`.
pub const EXTRAS: &str = "$stowplan";

#[derive(Clone)]
pub struct ShapedResource {
    pub id: usize,
    pub kind: ResourceKind,
    pub name: Val,
    /// The instance of its resource group.
    pub group: usize,
    /// The id of its parent, or of what it applies to.
    pub anchor: Val,
    pub body: Val,
    /// The instances of `azapi_update_resource` that are merged into the body.
    pub updates: Vec<usize>,
    pub ignores_tag_changes: bool,
    /// A sentence for each argument that has no place in the body.
    pub unmapped: Vec<String>,
}

impl ShapedResource {
    pub fn property(&self, path: &str) -> Val {
        self.body.read("properties").read(path)
    }
}

pub fn normalise(evaluator: &mut Evaluator, id: usize) -> Option<ShapedResource> {
    let instance = evaluator.instances[id].clone();
    let kind = instance.kind?;
    let source = evaluator.body_of(id);
    evaluator.keep(&source);
    let earlier_findings = evaluator.findings.len();
    let mut resource = ShapedResource {
        id,
        kind,
        name: source.read("name"),
        group: 0,
        anchor: Val::default(),
        body: source.clone(),
        updates: Vec::new(),
        ignores_tag_changes: meta_arguments::ignores(&source, "tags"),
        unmapped: Vec::new(),
    };
    match instance.dialect {
        Dialect::Arm | Dialect::Az => {
            resource.group = evaluator.group_of(id);
            resource.anchor = arm_anchor(evaluator, &mut resource);
        }
        Dialect::Azapi => {
            let identity = blocks::identity(&source.read("identity"));
            let mut body = azapi::body(&source);
            for (key, value) in
                [("location", source.read("location")), ("tags", source.read("tags")), ("identity", identity)]
            {
                body = body.with(key, value.or(body.read(key)));
            }
            resource.body = body
                .with("id", source.read("resource_id"))
                .with(EXTRAS, meta_arguments::extras(&source))
                .at(&source.origin);
            resource.anchor = source.read("parent_id");
            resource.group = evaluator.group_for(id, Val::default(), &resource.anchor);
        }
        Dialect::VerifiedBicep => {
            resource.group = evaluator.group_of(id);
            resource.body = verified_bicep::body(kind, &source, &mut evaluator.findings);
        }
        dialect @ (Dialect::Azurerm | Dialect::CloudAstro | Dialect::VerifiedTerraform) => {
            resource.group = evaluator.group_for(id, source.read("resource_group_name"), &Val::default());
            let mut mapper =
                blocks::Mapper { dialect, app_name: resource.name.clone(), findings: &mut evaluator.findings };
            (resource.anchor, resource.body) = azurerm::body(&mut mapper, kind, &source, instance.is_existing);
        }
    }
    let is_unmapped = |finding: &&Finding| [LEFT_BEHIND.name, ARGUMENT_UNKNOWN.name].contains(&finding.rule);
    let own_findings = evaluator.findings[earlier_findings..].iter();
    resource.unmapped = own_findings.filter(is_unmapped).map(|finding| finding.message.clone()).collect();
    if kind.is_workload() && !instance.is_existing {
        api_versions::check(&resource, &instance.api_version, &mut evaluator.findings);
    }
    // The retired free tier has a fixed retention, which is too short for any other.
    if kind == ResourceKind::Workspace && resource.property("sku.name").is("Free") {
        resource.body = resource.body.with_at("properties.retentionInDays", Val::default());
    }
    azapi::apply_updates(evaluator, &mut resource);
    evaluator.findings.extend(meta_arguments::left_behind(kind, &source));
    Some(resource)
}

/// A child is tied to its parent by `parent`, or by a name of two parts. An extension has a `scope`.
fn arm_anchor(evaluator: &mut Evaluator, resource: &mut ShapedResource) -> Val {
    let id_of = |id| Val::from(Piece::Attribute(id, Attribute::ID));
    let scope = resource.body.read("scope");
    if resource.kind.is_extension() {
        return match scope.data {
            crate::value::Data::Resource(id, _) if evaluator.instances[id].kind.is_some() => id_of(id),
            crate::value::Data::Resource(id, _) => evaluator.foreign_id(id),
            _ if scope.is_null() && evaluator.is_above_groups(resource.id) => Val::opaque("subscription().id", ""),
            _ if scope.is_null() => id_of(resource.group),
            _ => by_relative_id(evaluator, &scope).map_or_else(|| in_group(id_of(resource.group), scope), id_of),
        };
    }
    let Placement::Parent(parent) = resource.kind.declaration().placement else { return Val::default() };
    let parent_type = parent.kind.arm_type();
    let named = resource.name.split_at_last("/").and_then(|(parent, own)| {
        resource.name = own;
        find(evaluator, parent_type, &parent)
    });
    evaluator.parent_of(resource.id).or(named).map(id_of).unwrap_or_default()
}

/// A template may leave the group out of a scope.
fn in_group(group: Val, scope: Val) -> Val {
    let pieces = scope.pieces().unwrap_or_default();
    if !matches!(pieces.first(), Some(Piece::Literal(start)) if start.starts_with("Microsoft.")) {
        return scope;
    }
    Val::join(&[group, "/providers/".into(), scope.clone()]).unwrap_or_default().at(&scope.origin)
}

fn by_relative_id(evaluator: &mut Evaluator, scope: &Val) -> Option<usize> {
    let (kind, name) = scope.split_at_last("/")?;
    find(evaluator, &kind.text().filter(|kind| !kind.starts_with('/'))?, &name)
}

fn find(evaluator: &mut Evaluator, type_name: &str, name: &Val) -> Option<usize> {
    let kind = ResourceKind::of_arm_type(type_name)?;
    let alike = evaluator.instances.of_kind(kind).to_vec();
    let found = alike.into_iter().find(|id| crate::evaluate::is_same(&evaluator.argument_of(*id, "name"), name));
    found.or_else(|| {
        Some(evaluator.add_known(Some(kind), Dialect::Arm, "", Val::object([("name", name.clone())]), true))
    })
}
