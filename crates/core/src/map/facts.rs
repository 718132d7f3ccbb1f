//! Reads a map's boxes and arrows from the graph.

use std::collections::HashMap;

use super::{Area, Link, Spot, SystemMap};
use crate::document::Path;
use crate::graph::{Graph, Spelling, Vertex};
use crate::plan::{Expr, ResourceId, Term};
use crate::resources::{Owner, ResourceKind, role};
use crate::rules::called_apps;
use crate::schema::{At, Project, Workload, parse_flag};
use crate::words::capitalised;
use crate::{Finding, Severity, Target};

impl SystemMap {
    /// `project` is the definition in the stage that is shown, and `findings` are those that hold there.
    pub fn of(project: &At<Project>, findings: &[&Finding]) -> Self {
        let (document, stage) = (project.scope.document, project.scope.stage());
        let graph = Graph::new(document, &crate::lower::lower(document, Target::Bicep), Target::Bicep, stage);
        let mut reader =
            MapBuilder { project, spelling: Spelling::new(&graph), map: Self::default(), spot_of: HashMap::new() };
        reader.add_boxes();
        reader.add_calls();
        reader.add_needs();
        reader.add_grants();
        reader.add_references();
        let mut map = reader.map;
        map.title =
            format!("{}{}", project.usable_name(), stage.map(|stage| format!(", stage {stage}")).unwrap_or_default());
        for spot in &mut map.spots {
            let is_own = |finding: &&&Finding| spot.path.as_ref().is_some_and(|path| finding.path.starts_with(path));
            let own: Vec<Severity> = findings.iter().filter(is_own).map(|finding| finding.severity).collect();
            spot.findings = own.iter().max().map(|gravest| (*gravest, own.len()));
        }
        map
    }
}

struct MapBuilder<'a> {
    project: &'a At<'a, Project>,
    spelling: Spelling<'a>,
    map: SystemMap,
    spot_of: HashMap<ResourceId, usize>,
}

fn is_on(flag: Option<&Term>) -> bool {
    flag.is_some_and(|flag| flag.known_text().and_then(|text| parse_flag(&text)) != Some(false))
}

/// The resources that a term reads.
fn read_by(term: &Term) -> Vec<ResourceId> {
    let mut read = Vec::new();
    term.visit(&mut |expr| {
        if let Expr::Attribute(id, _) = expr {
            read.push(*id);
        }
    });
    read
}

impl<'a> MapBuilder<'a> {
    fn vertices(&self) -> impl Iterator<Item = (ResourceId, &'a Vertex)> + use<'a> {
        self.spelling.graph.vertices.iter().enumerate()
    }

    fn vertex(&self, id: ResourceId) -> &'a Vertex {
        &self.spelling.graph.vertices[id]
    }

    /// Its key in the definition, or else what it is.
    fn title(&self, id: ResourceId) -> String {
        let vertex = self.vertex(id);
        match vertex.origin.as_ref().map(|path| (Owner::at(path), path)) {
            Some((Some(Owner::Keyed(_, key)), _)) => key.to_owned(),
            Some((None, path)) if vertex.kind == ResourceKind::Route => {
                path.last().and_then(|it| it.key()).unwrap_or_default().to_owned()
            }
            _ if vertex.kind == ResourceKind::Identity => match vertex.service {
                Some(service) => format!("identity of {}", self.title(service)),
                None => "own identity".to_owned(),
            },
            _ => capitalised(vertex.kind.noun()),
        }
    }

    fn add(&mut self, id: ResourceId, area: Area, lines: Vec<String>) -> usize {
        let vertex = self.vertex(id);
        let mut spot = Spot::new(area, self.title(id), lines, vertex.origin.clone());
        (spot.is_off, spot.is_existing) = (!vertex.is_present(), vertex.is_found);
        if spot.is_off {
            spot.lines.push("off in this stage".to_owned());
        } else if spot.is_existing {
            spot.lines.push("exists already".to_owned());
        }
        self.map.spots.push(spot);
        self.spot_of.insert(id, self.map.spots.len() - 1);
        self.map.spots.len() - 1
    }

    fn add_boxes(&mut self) {
        for (id, _) in self.vertices().filter(|(_, vertex)| vertex.kind == ResourceKind::Route) {
            self.add(id, Area::Environment, vec!["route".to_owned()]);
        }
        for (id, vertex) in self.vertices() {
            match vertex.kind {
                ResourceKind::App | ResourceKind::Job if !vertex.is_found => self.add_workload(id),
                ResourceKind::Registry | ResourceKind::Vault | ResourceKind::Insights => self.add_resource(id),
                ResourceKind::Backing(_) if vertex.service == Some(id) => self.add_resource(id),
                ResourceKind::Environment => {
                    let kind = if self.project.environment().internal().is_on() {
                        "Internal environment"
                    } else {
                        "Environment"
                    };
                    self.map.environment = format!("{kind} {}", self.name(id));
                }
                ResourceKind::Network => self.map.network = Some(format!("Network {}", self.name(id))),
                _ => {}
            }
        }
        let network = self.project.network();
        if network.subnet_id().is_set() || network.endpoint_subnet_id().is_set() {
            self.map.network.get_or_insert_with(|| "Your network".to_owned());
        }
        let held: Vec<ResourceId> = self.vertices().flat_map(|(id, _)| self.identities_of(id)).collect();
        let is_declared = |vertex: &Vertex| vertex.origin.as_ref().and_then(Owner::at).is_some();
        for (id, vertex) in self.vertices().filter(|(_, vertex)| vertex.kind == ResourceKind::Identity) {
            let is_named = |workload: &At<Workload>| {
                workload.identities().items().iter().any(|it| it.raw() == Some(&self.title(id)))
            };
            if is_declared(vertex) && !held.contains(&id) && !self.project.workloads().iter().any(is_named) {
                self.add(id, Area::Unattached, vec!["identity that no workload holds".to_owned()]);
            }
        }
    }

    /// Its name in Azure, as far as that is known.
    fn name(&self, id: ResourceId) -> String {
        self.vertex(id).name.known_text().unwrap_or_default()
    }

    fn identities_of(&self, workload: ResourceId) -> Vec<ResourceId> {
        let held = self.vertex(workload).body.get_at("identity.userAssignedIdentities");
        held.map_or(&[][..], Term::items).iter().filter_map(|id| self.spelling.find(&self.spelling.exact(id))).collect()
    }

    fn add_workload(&mut self, id: ResourceId) {
        let vertex = self.vertex(id);
        let configuration = |path: &str| vertex.body.get_at("properties.configuration")?.get_at(path);
        let kind = match (vertex.kind, configuration("ingress")) {
            _ if !vertex.is_present() => vertex.kind.noun().to_owned(),
            (ResourceKind::Job, _) => match configuration("triggerType").and_then(Term::as_text) {
                Some("Schedule") => "scheduled job".to_owned(),
                Some(trigger) => format!("{} job", trigger.to_lowercase()),
                None => "job".to_owned(),
            },
            (_, None) => "app without ingress".to_owned(),
            (_, Some(_)) if is_on(configuration("ingress.external")) => "app with external ingress".to_owned(),
            (_, Some(_)) => "app with internal ingress".to_owned(),
        };
        let mut lines = vec![kind];
        if self.vertices().any(|(_, it)| it.kind == ResourceKind::SignIn && it.anchor == Some(id) && it.is_present()) {
            lines.push("sign-in with Entra".to_owned());
        }
        let mut identities: Vec<String> = self.identities_of(id).into_iter().map(|held| self.title(held)).collect();
        if vertex.body.get_at("identity.type").and_then(Term::as_text).is_some_and(|kind| kind.contains("System")) {
            identities.push("system identity".to_owned());
        }
        let spot = self.add(id, Area::Environment, lines);
        self.map.spots[spot].identities = identities;
    }

    fn add_resource(&mut self, id: ResourceId) {
        let vertex = self.vertex(id);
        let mut lines = Vec::new();
        if let Some(service) =
            vertex.origin.as_ref().and_then(|path| self.project.descend(path)).filter(|_| vertex.service.is_some())
        {
            lines.extend(
                service.cast::<crate::schema::BackingService>().declared().map(|declared| declared.title.to_owned()),
            );
        }
        lines.extend(vertex.body.get_at("sku.name").and_then(Term::known_text));
        let lines = if lines.is_empty() { lines } else { vec![lines.join(", ")] };
        let is_endpoint =
            |other: &Vertex| other.kind == ResourceKind::Endpoint && other.is_present() && other.needs.contains(&id);
        let spot = self.add(id, Area::Resources, lines);
        self.map.spots[spot].has_endpoint = self.vertices().any(|(_, other)| is_endpoint(other));
    }

    fn spot_while_on(&self, id: ResourceId) -> Option<usize> {
        self.spot_of.get(&id).copied().filter(|spot| !self.map.spots[*spot].is_off)
    }

    fn call(&mut self, from: usize, to: usize, verb: &str, how: String) {
        let link = Link { from, to, words: format!("{verb} {}", self.map.spots[to].title), how };
        if from != to && !self.map.spots[to].is_off && !self.map.calls.contains(&link) {
            self.map.calls.push(link);
        }
    }

    fn callers(&mut self) -> usize {
        self.map.spots.iter().position(|spot| spot.area == Area::Callers).unwrap_or_else(|| {
            let title = if self.project.environment().internal().is_on() { "Your network" } else { "Internet" };
            self.map.spots.push(Spot::new(Area::Callers, title.to_owned(), Vec::new(), None));
            self.map.spots.len() - 1
        })
    }

    fn spot_at(&self, path: &Path) -> Option<usize> {
        self.map.spots.iter().position(|spot| spot.path.as_ref() == Some(path))
    }

    fn add_calls(&mut self) {
        for (id, vertex) in self.vertices() {
            let is_open = vertex.kind == ResourceKind::Route
                || is_on(vertex.body.get_at("properties.configuration.ingress.external"));
            if let Some(own) = self.spot_while_on(id).filter(|_| is_open) {
                let callers = self.callers();
                self.call(callers, own, "reaches", String::new());
            }
        }
        for route in self.project.environment().routes().values() {
            for rule in route.rules().items() {
                let app = rule.app().raw().and_then(|key| self.spot_at(&self.project.apps().get(key).path));
                if let Some((from, to)) = self.spot_at(&route.path).zip(app) {
                    let path = rule.exact().get().or(rule.prefix().get()).unwrap_or_default();
                    self.call(from, to, "leads to", path.to_string());
                    if !self.map.spots[to].is_off {
                        let line = format!("{path} → {}", self.map.spots[to].title);
                        self.map.spots[from].lines.push(line);
                    }
                }
            }
        }
        for workload in self.project.workloads() {
            let Some(own) = self.spot_at(&workload.path).filter(|own| !self.map.spots[*own].is_off) else { continue };
            for callee in workload.all_vars().iter().flat_map(|var| called_apps(&var.value())) {
                if let Some(callee) = self.spot_at(&callee.path) {
                    self.call(own, callee, "calls", String::new());
                }
            }
        }
    }

    fn access(&mut self, from: usize, to: usize, words: String, how: String) {
        let link = Link { from, to, words, how };
        if !self.map.accesses.contains(&link) {
            self.map.accesses.push(link);
        }
    }

    /// A role in few words, with the identity that holds it where the workload has several.
    fn how(&self, permit: &str, holder: Option<ResourceId>, user: usize) -> String {
        let short =
            ["Azure Service Bus ", "Azure Event Hubs ", "Storage ", "Cognitive Services ", "Cosmos DB ", "Key Vault "];
        let permit = short.iter().find_map(|start| permit.strip_prefix(start)).unwrap_or(permit);
        match holder.filter(|_| self.map.spots[user].identities.len() > 1) {
            Some(holder) if self.vertex(holder).kind.is_workload() => format!("{permit}, as system identity"),
            Some(holder) => format!("{permit}, as {}", self.title(holder)),
            None => permit.to_owned(),
        }
    }

    fn add_needs(&mut self) {
        for reach in &self.spelling.graph.reaches {
            let Some((from, to)) = self.spot_while_on(reach.workload).zip(self.spot_while_on(reach.resource)) else {
                continue;
            };
            let part = reach.part.as_ref().map(|part| format!("/{part}")).unwrap_or_default();
            let words = format!("{} {}{part}", reach.verb, self.map.spots[to].title);
            self.access(from, to, words, self.how(reach.permit, reach.holder, from));
        }
    }

    /// The roles that the definition grants itself.
    fn add_grants(&mut self) {
        let reaches = &self.spelling.graph.reaches;
        for (id, vertex) in self.vertices().filter(|(_, vertex)| vertex.is_present()) {
            let Some(grant) = vertex.grant().filter(|_| reaches.iter().all(|reach| reach.grant != Some(id))) else {
                continue;
            };
            let Some(holder) = read_by(grant.principal).first().copied() else { continue };
            let holds_it = |user: &ResourceId| *user == holder || self.identities_of(*user).contains(&holder);
            let users: Vec<usize> = (0..self.spelling.graph.vertices.len())
                .filter(holds_it)
                .filter_map(|it| self.spot_while_on(it))
                .collect();
            let role = role::named_by(grant.role).unwrap_or("a role");
            for user in users {
                let (to, how) = (self.scope_of(vertex), self.how(role, Some(holder), user));
                if self.map.spots[to].area == Area::Environment {
                    self.call(user, to, "has a role on", how);
                } else {
                    self.access(user, to, format!("has a role on {}", self.map.spots[to].title), how);
                }
            }
        }
    }

    /// The box of what a role is held on, which is added if it is outside the project.
    fn scope_of(&mut self, assignment: &Vertex) -> usize {
        if let Some(known) = assignment.anchor.and_then(|anchor| self.spot_of.get(&anchor)) {
            return *known;
        }
        let id = self.spelling.brief(&assignment.parent).replace("${{ ", "").replace(" }}", "").replace("inputs.", "");
        let segments: Vec<&str> = id.split('/').collect();
        let (title, kind) = match (assignment.anchor, &segments[..]) {
            (Some(anchor), _) => (self.title(anchor), String::new()),
            (None, [_, _, _, _, _, _, _, kind, names @ ..]) if !names.is_empty() => (
                names.iter().step_by(2).filter(|name| **name != "default").copied().collect::<Vec<_>>().join("/"),
                (*kind).to_owned(),
            ),
            (None, [.., kind, name]) => ((*name).to_owned(), (*kind).to_owned()),
            (None, _) => (id.clone(), String::new()),
        };
        let lines = Vec::from_iter(Some(kind).filter(|kind| !kind.is_empty()));
        let is_same = |spot: &Spot| spot.area == Area::Resources && spot.title == title && spot.lines == lines;
        self.map.spots.iter().position(is_same).unwrap_or_else(|| {
            let outside = Spot::new(Area::Resources, title.clone(), lines.clone(), assignment.origin.clone());
            self.map.spots.push(Spot { is_existing: assignment.anchor.is_none(), ..outside });
            self.map.spots.len() - 1
        })
    }

    /// A workload may also read a resource's address by a reference of its own.
    fn add_references(&mut self) {
        for (id, vertex) in self.vertices().filter(|(_, vertex)| vertex.kind.is_workload()) {
            let Some(from) = self.spot_while_on(id) else { continue };
            for read in read_by(&vertex.body) {
                let to = self.spot_while_on(read).filter(|to| self.map.spots[*to].area == Area::Resources);
                if let Some(to) =
                    to.filter(|to| !self.map.accesses.iter().any(|link| (link.from, link.to) == (from, *to)))
                {
                    self.access(from, to, format!("refers to {}", self.map.spots[to].title), String::new());
                }
            }
        }
    }
}
