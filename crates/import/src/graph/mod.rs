//! The resources of one stage in ARM's shape, and what waits for what. An import and a check both start from it.

mod any;
mod holes;
mod network;
mod wiring;

use std::collections::HashMap;
use std::rc::Rc;

pub use any::{AnyResource, MAX_DEPTH, read};
pub use network::Subnet;
use stowplan_core::resources::{Attribute, ResourceKind, identity, workload};

use crate::evaluate::{Evaluator, Ordering, is_same};
use crate::shapes::{ShapedResource, normalise};
use crate::value::{Piece, Val};

pub struct SourceGraph<'e, 'l> {
    pub evaluator: &'e mut Evaluator<'l>,
    normalised: HashMap<usize, Option<Rc<ShapedResource>>>,
    canonical: HashMap<usize, usize>,
    created: HashMap<ResourceKind, Vec<Rc<ShapedResource>>>,
    ordering: Option<Rc<Ordering>>,
    seen: HashMap<usize, Rc<AnyResource>>,
    /// By the type, in lower case.
    names: HashMap<String, any::NameIndex>,
    children: Option<HashMap<Option<usize>, Vec<Rc<AnyResource>>>>,
    /// Each environment is converted alone, and asks for these again.
    domains: Option<HashMap<usize, Vec<Val>>>,
    parties: HashMap<usize, (Option<usize>, Option<usize>)>,
    /// The build settings that an `azure.yaml` gives to each service.
    pub services: Val,
}

impl<'e, 'l> SourceGraph<'e, 'l> {
    pub fn new(evaluator: &'e mut Evaluator<'l>, services: Val) -> Self {
        Self {
            evaluator,
            normalised: HashMap::new(),
            canonical: HashMap::new(),
            created: HashMap::new(),
            ordering: None,
            seen: HashMap::new(),
            names: HashMap::new(),
            children: None,
            domains: None,
            parties: HashMap::new(),
            services,
        }
    }

    /// The bodies of the custom domains that azurerm declares apart from this app.
    pub fn domains_of(&mut self, app: usize) -> Vec<Val> {
        let evaluator = &mut *self.evaluator;
        let gather = || {
            let mut domains: HashMap<_, Vec<_>> = HashMap::new();
            for id in 0..evaluator.instances.len() {
                let instance = &evaluator.instances[id];
                if instance.type_name == "azurerm_container_app_custom_domain" && instance.enabled.flag() != Some(false)
                {
                    let body = evaluator.body_of(id);
                    if let Some(app) = body.read("container_app_id").attribute_of(Attribute::ID) {
                        domains.entry(app).or_default().push(body);
                    }
                }
            }
            domains
        };
        self.domains.get_or_insert_with(gather).get(&app).cloned().unwrap_or_default()
    }

    /// The instance that holds a role, and the one on which it holds it.
    pub fn parties_of(&mut self, role: &ShapedResource) -> (Option<usize>, Option<usize>) {
        *self.parties.entry(role.id).or_insert_with(|| {
            let principal = role.property("principalId");
            let holder =
                principal.attribute_of(identity::PRINCIPAL_ID).or(principal.attribute_of(workload::PRINCIPAL_ID));
            (holder, role.anchor.attribute_of(Attribute::ID))
        })
    }

    pub fn get(&mut self, id: usize) -> Option<Rc<ShapedResource>> {
        if !self.normalised.contains_key(&id) {
            let resource = normalise(self.evaluator, id).map(Rc::new);
            self.normalised.insert(id, resource);
        }
        self.normalised[&id].clone()
    }

    pub fn is_created(&self, id: usize) -> bool {
        !self.evaluator.instances[id].is_existing && self.evaluator.instances[id].enabled.flag() != Some(false)
    }

    /// The resources of a kind that the files create in this stage.
    pub fn created(&mut self, kind: ResourceKind) -> Vec<Rc<ShapedResource>> {
        if !self.created.contains_key(&kind) {
            let mut ids = self.evaluator.instances.of_kind(kind).to_vec();
            ids.retain(|id| self.is_created(*id));
            let resources = ids.into_iter().filter_map(|id| self.get(id)).collect();
            self.created.insert(kind, resources);
        }
        self.created[&kind].clone()
    }

    /// A workload that an input switches off is kept; one that is off for another reason only if `with_disabled`.
    pub fn workloads(&mut self, with_disabled: bool) -> Vec<Rc<ShapedResource>> {
        let is_wanted = |instance: &crate::evaluate::Instance| {
            let is_switched = matches!(instance.enabled.pieces().as_deref(), Some([Piece::Input(_)]));
            let is_on = instance.enabled.flag() != Some(false) || is_switched || with_disabled;
            instance.kind.is_some_and(ResourceKind::is_workload) && !instance.is_existing && is_on
        };
        let ids: Vec<_> =
            (0..self.evaluator.instances.len()).filter(|id| is_wanted(&self.evaluator.instances[*id])).collect();
        let all: Vec<_> = ids.into_iter().filter_map(|id| self.get(id)).collect();
        self.last_deployments(all)
    }

    /// A template may deploy an app and then deploy it again, with what it has learnt. That is one app.
    fn last_deployments(&mut self, workloads: Vec<Rc<ShapedResource>>) -> Vec<Rc<ShapedResource>> {
        let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
        for workload in workloads.iter().filter(|it| self.is_created(it.id) && !self.evaluator.is_terraform(it.id)) {
            if let Some(name) = self.evaluator.spelling(&workload.name) {
                by_name.entry((workload.kind, workload.group, name)).or_default().push(workload.id);
            }
        }
        for alike in by_name.into_values().filter(|alike| alike.len() > 1) {
            let ordering = self.ordering();
            let follows = |later: usize, earlier: usize| {
                ordering.may_follow(later, earlier) && !ordering.may_follow(earlier, later)
            };
            let mut last = alike[0];
            for id in &alike {
                last = if follows(*id, last) { *id } else { last };
            }
            self.canonical.extend(alike.into_iter().filter(|id| follows(last, *id)).map(|id| (id, last)));
        }
        workloads.into_iter().filter(|workload| !self.canonical.contains_key(&workload.id)).collect()
    }

    fn ordering(&mut self) -> Rc<Ordering> {
        self.ordering.get_or_insert_with(|| Rc::new(self.evaluator.ordering())).clone()
    }

    /// One instance for each real resource: modules often look up what another module creates.
    pub fn canonical(&mut self, id: usize) -> usize {
        if let Some(known) = self.canonical.get(&id) {
            return *known;
        }
        let instance = &self.evaluator.instances[id];
        if !instance.is_existing {
            return id;
        }
        let (kind, type_name) = (instance.kind, instance.type_name.clone());
        let name = self.evaluator.argument_of(id, "name");
        let Some(kind) = kind else {
            // A child's name tells it only from its siblings.
            return self.named(&type_name, &name).filter(|_| type_name.matches('/').count() < 2).unwrap_or(id);
        };
        let mut alike = self.evaluator.instances.of_kind(kind).to_vec();
        alike.sort_by_key(|it| (!self.is_created(*it), !self.evaluator.instances[*it].is_existing));
        let found = alike.into_iter().find(|it| is_same(&self.evaluator.argument_of(*it, "name"), &name));
        *self.canonical.entry(id).or_insert(found.unwrap_or(id))
    }

    /// Whether it is certain which environment an id names.
    pub fn is_identified(&mut self, id: &Val) -> bool {
        let is_certain =
            |instance| self.is_created(instance) || self.evaluator.argument_of(instance, "name").text().is_some();
        id.attribute_of(Attribute::ID).map_or(id.text().is_some(), is_certain)
    }

    /// The id of the environment of a workload or of something inside one, the same however it is reached.
    pub fn environment_of(&mut self, resource: &ShapedResource) -> Val {
        let id = match resource.kind {
            ResourceKind::Environment => {
                return Piece::Attribute(resource.id, Attribute::ID).into();
            }
            kind if kind.is_workload() => resource
                .property("environmentId")
                .or(resource.property("managedEnvironmentId"))
                .or(resource.property("kubeEnvironmentId")),
            _ => resource.anchor.clone(),
        };
        let instance = id.attribute_of(Attribute::ID).map(|instance| self.canonical(instance));
        instance.map_or(id, |instance| Piece::Attribute(instance, Attribute::ID).into())
    }
}
