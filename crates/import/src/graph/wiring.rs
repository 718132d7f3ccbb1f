//! Hands every resource of the graph, of whatever type, to the wiring rules.

use std::collections::HashSet;

use stowplan_core::resources::ResourceKind;
use stowplan_core::schema::REST;
use stowplan_core::wiring::{self, Existence, Insight, Wiring, types};

use super::SourceGraph;
use super::holes::Holes;
use crate::coverage::{Gap, NotChecked};
use crate::evaluate::{Dialect, Env, Instance, InstanceSource};
use crate::shapes::{EXTRAS, ShapedResource, azapi_body};
use crate::value::{Piece, Val};

/// How much may be computed beyond what the workloads needed, in units of one small value.
const BUDGET: usize = 5_000_000;

/// What runs code or a template of its own, and so may do anything with what it is given.
const SCRIPTS: [&str; 8] = [
    "Microsoft.Resources/deploymentScripts",
    "Microsoft.Resources/deployments",
    "azapi_resource_action",
    "azapi_update_resource",
    "azurerm_resource_deployment_script_azure_cli",
    "azurerm_resource_deployment_script_azure_power_shell",
    "azurerm_resource_group_template_deployment",
    "external",
];

/// The parts of a resource that rules read, before their unknown parts become holes.
#[derive(Default)]
struct Shape {
    type_name: String,
    name: Val,
    holder: Val,
    group: Option<usize>,
    body: Val,
}

impl SourceGraph<'_, '_> {
    /// A resource keeps the number of its instance. Adds to the evaluator's gaps what no rule can judge.
    pub fn wiring(&mut self, root: Option<&Env>) -> Wiring {
        let mut wiring = Wiring::default();
        self.evaluator.budget.allow_only(BUDGET);
        let outputs = root.map(|root| self.evaluator.outputs_of(root)).unwrap_or_default();
        let mut unread: Vec<_> = self.evaluator.unread_arguments().into_iter().map(|it| (None, it)).collect();
        let (mut shapes, mut merged) = (Vec::new(), HashSet::new());
        // Reading a resource can add the ones that it looks up.
        while shapes.len() < self.evaluator.instances.len() {
            let id = shapes.len();
            if self.evaluator.instances[id].enabled.flag() == Some(false) {
                shapes.push(Shape { type_name: self.evaluator.instances[id].type_name.clone(), ..Shape::default() });
                continue;
            }
            let known = self.get(id);
            merged.extend(known.iter().flat_map(|resource| resource.updates.clone()));
            let shape = match known {
                Some(resource) => self.shape_of_known(&resource),
                None => self.shape_of_foreign(id),
            };
            let provisioners = self.evaluator.provisioners_of(id);
            if !provisioners.is_null() {
                let origin = provisioners.origin.clone();
                unread.push((Some(id), Val::list([provisioners, shape.body.clone()]).at(&origin)));
            }
            shapes.push(shape);
        }
        let ordering = self.ordering();
        let step_of = |id: usize| ordering.steps.get(id).copied().flatten();
        wiring.order = ordering.order.clone();
        for (id, shape) in shapes.into_iter().enumerate() {
            let mut resource = self.resource(id, shape, &mut wiring);
            resource.step = step_of(id);
            if merged.contains(&id) {
                resource.presence = Existence::Off;
            }
            self.note_gap(id, &resource);
            wiring.resources.push(resource);
        }
        for (owner, given) in unread {
            if owner.is_some() {
                let message = "What this provisioner does is not known.";
                self.evaluator.gaps.push(NotChecked::new(Gap::Script, given.origin.as_ref(), message));
            }
            let body = Holes { evaluator: self.evaluator, wiring: &mut wiring }.node(&given);
            let step = owner.and_then(step_of);
            wiring.resources.push(wiring::WiredResource { insight: Insight::Unread, body, step, ..Default::default() });
        }
        wiring.outputs = Holes { evaluator: self.evaluator, wiring: &mut wiring }.node(&outputs);
        wiring
    }

    fn resource(&self, id: usize, shape: Shape, wiring: &mut Wiring) -> wiring::WiredResource {
        let instance = &self.evaluator.instances[id];
        let mut holes = Holes { evaluator: self.evaluator, wiring };
        let (address, declarations) = self.evaluator.symbols_to(id);
        let own_symbol = address.last().and_then(|symbol| symbol.rsplit(['.', ':']).next());
        let label = self
            .evaluator
            .instances
            .label_of(id)
            .filter(|_| instance.provenance != InstanceSource::StandIn)
            .or(own_symbol);
        let label = label.filter(|label| !label.starts_with('$')).unwrap_or("").to_owned();
        let is_script = SCRIPTS.iter().any(|script| script.eq_ignore_ascii_case(&instance.type_name));
        wiring::WiredResource {
            type_name: shape.type_name,
            api_version: instance.api_version.clone(),
            label,
            address,
            declarations,
            presence: if is_script && instance.is_existing { Existence::Perhaps } else { presence(instance) },
            insight: match instance.provenance {
                InstanceSource::Module => Insight::Unread,
                InstanceSource::Declared if is_script => Insight::Unread,
                InstanceSource::Declared => Insight::Whole,
                InstanceSource::StandIn => Insight::Outline,
            },
            is_terraform: self.evaluator.is_terraform(id),
            is_azurerm: instance.dialect == Dialect::Azurerm,
            has_stand_in_image: self.has_stand_in_image(&shape.body),
            name: holes.node(&shape.name),
            holder: holes.node(&shape.holder),
            group: shape.group,
            body: holes.node(&shape.body),
            step: None,
        }
    }

    /// Whether changes to a workload's image are ignored, or its image is only the default of a variable.
    fn has_stand_in_image(&self, body: &Val) -> bool {
        let containers = body.read("properties.template.containers");
        let image = containers.items().first().and_then(|first| first.read("image").pieces());
        matches!(image.as_deref(), Some([Piece::Input(input)]) if !self.evaluator.inputs[*input].is_from_file)
            || body.read(EXTRAS).get("imageOwner").is_some()
    }

    fn shape_of_known(&mut self, resource: &ShapedResource) -> Shape {
        let Instance { dialect, type_name, .. } = self.evaluator.instances[resource.id].clone();
        let (mut body, mut holder) = (resource.body.clone(), resource.anchor.clone());
        if resource.kind.is_workload() {
            body = body.with("identity", with_listed_ids(&body.read("identity")));
            // A later update adds host names, and has its own place in the order.
            if !resource.updates.is_empty() && resource.property("configuration.ingress").is_map() {
                body = body.with_at("properties.configuration.ingress.customDomains", Val::default());
            }
        } else if dialect == Dialect::Azurerm {
            let source = self.evaluator.body_of(resource.id);
            holder = holder.or(types::of_azurerm(&type_name).map(|(_, it)| source.read(it)).unwrap_or_default());
            body = Val::map(body.entries().iter().chain(source.entries()).cloned()).at(&source.origin);
        }
        let group = (resource.kind != ResourceKind::Group).then_some(resource.group);
        Shape { type_name: resource.kind.arm_type().to_owned(), name: resource.name.clone(), holder, group, body }
    }

    fn shape_of_foreign(&mut self, id: usize) -> Shape {
        let Instance { dialect, type_name, provenance, .. } = self.evaluator.instances[id].clone();
        let source = self.evaluator.body_of(id);
        let name = source.read("name");
        match dialect {
            _ if provenance == InstanceSource::Module => Shape { type_name, body: source, ..Shape::default() },
            Dialect::Azurerm => {
                let (type_name, parent) = types::of_azurerm(&type_name).unwrap_or((&type_name, ""));
                let group = source.read("resource_group_name");
                let group = (!group.is_null()).then(|| self.evaluator.group_for(id, group, &Val::default()));
                Shape { type_name: type_name.to_owned(), name, holder: source.read(parent), group, body: source }
            }
            Dialect::Azapi => {
                let holder = source.read("parent_id");
                let group = Some(self.evaluator.group_for(id, Val::default(), &holder));
                let body = azapi_body(&source).or(Val::map([])).at(&source.origin);
                Shape { type_name, name, holder, group, body }
            }
            _ => {
                let (holder, group) = (self.evaluator.argument_of(id, "parent"), Some(self.evaluator.group_of(id)));
                Shape { type_name, name, holder, group, body: source }
            }
        }
    }

    fn note_gap(&mut self, id: usize, resource: &wiring::WiredResource) {
        let Instance { provenance, type_name, body, .. } = &self.evaluator.instances[id];
        let (gap, message) = match provenance {
            _ if !resource.may_be_created() || type_name.is_empty() => return,
            // A local one is a file that is missing, which the evaluator has noted.
            InstanceSource::Module if !type_name.contains(':') && !self.evaluator.is_terraform(id) => return,
            InstanceSource::Module => (Gap::RemoteModule, format!("The module `{type_name}` is not among the files.")),
            _ if resource.insight == Insight::Unread => (Gap::Script, format!("What `{type_name}` does is not known.")),
            _ if types::is_judged(&resource.type_name) || type_name.starts_with("random_") => return,
            _ => (Gap::OtherType, format!("No rule judges the type `{type_name}`.")),
        };
        self.evaluator.gaps.push(NotChecked::new(gap, body.origin.as_ref(), message));
    }
}

fn presence(instance: &Instance) -> Existence {
    match instance.enabled.flag() {
        Some(false) => Existence::Off,
        _ if instance.is_existing => Existence::Found,
        Some(true) => Existence::Created,
        None => Existence::Perhaps,
    }
}

/// ARM keeps the ids of identities as the keys of a map.
fn with_listed_ids(identity: &Val) -> Val {
    let ids = identity.read("userAssignedIdentities");
    if !ids.is_map() {
        return identity.clone();
    }
    let id = |(id, value): &(Val, Val)| if id.is(REST) { Val::rest(value) } else { id.clone() };
    identity.with("userAssignedIdentities", Val::list(ids.entries().iter().map(id)))
}
