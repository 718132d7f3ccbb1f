//! Who is public, who calls whom, and which identity reaches what.

use crate::document::Path;
use crate::needs::Holder;
use crate::reference::Part;
use crate::resources::{Attribute, Owner};
use crate::rules::called_apps;
use crate::schema::{At, Grant, Project};
use crate::words::capitalised;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Internet,
    PublicApp,
    InternalApp,
    Worker,
    Job,
    Identity,
    Resource,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub label: String,
    pub role: Role,
    pub path: Option<Path>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProjectMap {
    pub spots: Vec<Spot>,
    /// From, to and the verb between them.
    pub links: Vec<(usize, usize, String)>,
}

impl ProjectMap {
    pub fn of(project: &At<Project>) -> Self {
        let mut map = Self::default();
        for workload in project.workloads() {
            let role = match workload.as_app().map(|app| app.ingress()) {
                None => Role::Job,
                Some(ingress) if !ingress.is_set() => Role::Worker,
                Some(ingress) if ingress.external().is_off() => Role::InternalApp,
                Some(_) => Role::PublicApp,
            };
            map.spot(workload.key(), role, Some(&workload.path));
        }
        for (own, workload) in project.workloads().iter().enumerate() {
            if map.spots[own].role == Role::PublicApp {
                let outside = map.spot(
                    if project.environment().internal().is_on() { "Your network" } else { "Internet" },
                    Role::Internet,
                    None,
                );
                map.link(outside, own, "reaches");
            }
            for callee in workload.all_vars().iter().flat_map(|var| called_apps(&var.value())) {
                let callee = map.spots.iter().position(|spot| spot.path.as_ref() == Some(&callee.path));
                callee.into_iter().filter(|callee| *callee != own).for_each(|callee| map.link(own, callee, "calls"));
            }
            let identities = project.identities();
            for key in workload.identities().items().iter().filter_map(|it| it.raw()) {
                if identities.contains(key) {
                    let holder = map.identity(own, key, &identities.get(key).path);
                    identities.get(key).grants().items().iter().for_each(|grant| map.grant(holder, grant));
                }
            }
            workload.grants().items().iter().for_each(|grant| map.grant(own, grant));
            for need in workload.needs() {
                let holder = match need.holder {
                    Holder::Identity(key) => map.identity(own, key, &identities.get(key).path),
                    Holder::Added => {
                        map.identity(own, &format!("{}'s own", workload.key()), &workload.identities().path)
                    }
                    Holder::System | Holder::Other => own,
                };
                let resource = map.spot(&label_of(need.resource), Role::Resource, Some(&need.resource.path()));
                map.link(holder, resource, need.access.verb);
            }
        }
        map
    }

    fn spot(&mut self, label: &str, role: Role, path: Option<&Path>) -> usize {
        self.spots.iter().position(|spot| spot.label == label && spot.role == role).unwrap_or_else(|| {
            self.spots.push(Spot { label: label.to_owned(), role, path: path.cloned() });
            self.spots.len() - 1
        })
    }

    fn identity(&mut self, workload: usize, label: &str, path: &Path) -> usize {
        let identity = self.spot(label, Role::Identity, Some(path));
        self.link(workload, identity, "runs as");
        identity
    }

    fn link(&mut self, from: usize, to: usize, verb: &str) {
        let link = (from, to, verb.to_owned());
        self.links.extend(Some(link).filter(|link| !self.links.contains(link)));
    }

    fn grant(&mut self, holder: usize, grant: &At<Grant>) {
        let label = match grant.scope().parts()[..] {
            [Part::Attribute(owner, Attribute::ID)] => label_of(owner),
            [.., Part::Input(name)] => name.to_owned(),
            [.., Part::Literal(id)] => id.rsplit('/').next().unwrap_or(id).to_owned(),
            _ => return,
        };
        let scope = self.spot(&label, Role::Resource, Some(&grant.path));
        self.link(holder, scope, &format!("is {} on", grant.role().raw().unwrap_or("a role")));
    }
}

fn label_of(owner: Owner) -> String {
    match owner {
        Owner::Single(kind) => capitalised(kind.noun()),
        Owner::Keyed(..) => owner.to_string(),
    }
}
