//! Who is public, who calls whom, and which identity reaches what.

use crate::document::Path;
use crate::reference::{Attribute, Owner, Part};
use crate::rules::called_apps;
use crate::schema::{At, Grant, Project};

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
            let mut holder = own;
            for key in workload
                .identities()
                .items()
                .iter()
                .filter_map(|it| it.raw())
                .filter(|key| identities.contains(key))
                .rev()
            {
                holder = map.spot(key, Role::Identity, Some(&identities.get(key).path));
                map.link(own, holder, "runs as");
                identities.get(key).grants().items().iter().for_each(|grant| map.grant(holder, grant));
            }
            workload.grants().items().iter().for_each(|grant| map.grant(own, grant));
            if workload.pulls_from_project_registry() {
                let registry = map.spot("Registry", Role::Resource, Some(&project.registry().path));
                map.link(holder, registry, "pulls from");
            }
            if workload.configuration().secrets().items().iter().any(|secret| secret.is_in_project_vault()) {
                let vault = map.spot("Key Vault", Role::Resource, Some(&project.key_vault().path));
                map.link(holder, vault, "reads secrets of");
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

    fn link(&mut self, from: usize, to: usize, verb: &str) {
        let link = (from, to, verb.to_owned());
        self.links.extend(Some(link).filter(|link| !self.links.contains(link)));
    }

    fn grant(&mut self, holder: usize, grant: &At<Grant>) {
        let label = match grant.scope().parts()[..] {
            [Part::Attribute(Owner::Registry, Attribute::Id)] => "Registry".to_owned(),
            [Part::Attribute(Owner::KeyVault, Attribute::Id)] => "Key Vault".to_owned(),
            [Part::Attribute(owner, Attribute::Id)] => owner.to_string(),
            [.., Part::Input(name)] => name.to_owned(),
            [.., Part::Literal(id)] => id.rsplit('/').next().unwrap_or(id).to_owned(),
            _ => return,
        };
        let scope = self.spot(&label, Role::Resource, Some(&grant.path));
        self.link(holder, scope, &format!("is {} on", grant.role().raw().unwrap_or("a role")));
    }
}
