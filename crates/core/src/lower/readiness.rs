//! What must be there before a resource can be used, and is named by nothing that uses it.
//!
//! A host name says nothing of the databases, firewall rules and endpoints that must be there too.

use std::collections::HashMap;

use crate::plan::{Expr, Plan, ResourceId};
use crate::resources::ResourceKind;

#[derive(Default)]
pub(super) struct Readiness {
    awaited: HashMap<ResourceId, Vec<ResourceId>>,
}

impl Readiness {
    /// Notes that `resource` is of no use without `parts`.
    pub fn require(&mut self, resource: ResourceId, parts: Vec<ResourceId>) {
        self.awaited.entry(resource).or_default().extend(parts);
    }

    /// Makes `user` wait until `resource` can be used. A part that another part waits for is left out.
    pub fn make_wait(&self, plan: &mut Plan, user: ResourceId, resource: ResourceId) {
        let Some(parts) = self.awaited.get(&resource) else { return };
        for &part in parts {
            let waits_for_it = |other: &ResourceId| {
                let other = &plan.resources[*other];
                let follows = other.parent() == Some(part) || other.depends_on.contains(&part);
                follows && other.when == plan.resources[part].when
            };
            if !parts.iter().any(waits_for_it) && !plan.resources[user].depends_on.contains(&part) {
                plan.resources[user].depends_on.push(part);
            }
        }
    }

    /// Makes each workload, mount and Dapr component wait for the services whose values it reads.
    pub fn make_readers_wait(&self, plan: &mut Plan) {
        if self.awaited.is_empty() {
            return;
        }
        for id in 0..plan.resources.len() {
            let resource = &plan.resources[id];
            let kind = resource.kind;
            if !kind.is_workload() && !matches!(kind, ResourceKind::Storage | ResourceKind::DaprComponent) {
                continue;
            }
            let mut services = Vec::new();
            resource.body.visit(&mut |expr| {
                if let Expr::Attribute(read, _) = expr {
                    services.extend(plan.resources[*read].service);
                }
            });
            for service in services {
                self.make_wait(plan, id, service);
            }
        }
    }
}
