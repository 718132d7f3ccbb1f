//! Which resource an id, a name or an address means.

use std::collections::{HashMap, HashSet};
use std::ops::Deref;

use super::types::{self, SERVICES, Service, top_level};
use super::value::is_known;
use super::{AttributeRead, Existence, Id, Insight, WiredResource, WiredValue, Wiring};

/// A wiring, with one id for each real resource: modules often look up what another module creates.
pub(crate) struct Directory<'w> {
    pub wiring: &'w Wiring,
    /// By type and name, both in lower case.
    by_name: HashMap<(String, String), Vec<Id>>,
    by_type: HashMap<String, Vec<Id>>,
    /// For each resource, the top-level one that it is or belongs to.
    owners: Vec<Option<Id>>,
    children: HashMap<Id, Vec<Id>>,
    strays: HashMap<String, Vec<Id>>,
    /// What remote modules and scripts are given, by reference and as text.
    given_away: HashSet<Id>,
    unread_words: HashSet<String>,
}

impl Deref for Directory<'_> {
    type Target = Wiring;

    fn deref(&self) -> &Wiring {
        self.wiring
    }
}

impl<'w> Directory<'w> {
    pub fn new(wiring: &'w Wiring) -> Self {
        let mut this = Self {
            wiring,
            by_name: HashMap::new(),
            by_type: HashMap::new(),
            owners: Vec::new(),
            children: HashMap::new(),
            strays: HashMap::new(),
            given_away: HashSet::new(),
            unread_words: HashSet::new(),
        };
        for presence in [Existence::Created, Existence::Perhaps, Existence::Found] {
            for (id, resource) in wiring.resources.iter().enumerate().filter(|(_, it)| it.presence == presence) {
                let (kind, name) = (resource.type_name.to_lowercase(), wiring.name(id).outline().to_lowercase());
                if resource.may_be_created() {
                    this.by_type.entry(kind.clone()).or_default().push(id);
                }
                if !name.is_empty() {
                    this.by_name.entry((kind, name)).or_default().push(id);
                }
            }
        }
        this.owners = (0..wiring.resources.len()).map(|id| this.find_owner(id)).collect();
        for (id, resource) in wiring.resources.iter().enumerate().filter(|(_, it)| it.may_be_created()) {
            if let Some(owner) = this.owners[id].filter(|_| is_child(resource)) {
                this.children.entry(owner).or_default().push(id);
            }
            if is_child(resource) && this.owners[id].is_none_or(|owner| !wiring.resources[owner].may_be_created()) {
                this.strays.entry(resource.type_name.to_lowercase()).or_default().push(id);
            }
            if resource.insight == Insight::Unread {
                this.note_given_away(wiring.body(id));
            }
        }
        this
    }

    fn find_owner(&self, mut id: Id) -> Option<Id> {
        // No type has more levels, and a broken file may make its parents go round.
        for _ in 0..5 {
            let resource = &self.resources[id];
            let top = top_level(&resource.type_name);
            if !is_child(resource) {
                return self.named_in(top, self.name(id).outline(), resource.group).or(Some(id));
            }
            let holder = self.holder(id);
            if holder.is_absent() {
                return self.named_in(top, self.name(id).outline().split('/').next()?, resource.group);
            }
            id = self.exactly_at(holder).or_else(|| self.named_in(top, holder.outline(), resource.group))?;
        }
        None
    }

    fn note_given_away(&mut self, body: WiredValue) {
        let owners: Vec<Id> = body.reads().iter().filter_map(|read| self.owner(read.resource)).collect();
        self.given_away.extend(owners);
        for scalar in body.scalars() {
            self.unread_words.extend(words(scalar.outline()).map(str::to_lowercase));
        }
    }

    /// Whether a remote module or a script may do more to a resource than the files show.
    pub fn is_given_away(&self, id: Id) -> bool {
        self.has_unread_part
            || self.given_away.contains(&id)
            || self.unread_words.contains(&self.name(id).outline().to_lowercase())
    }

    pub fn owner(&self, id: Id) -> Option<Id> {
        self.owners.get(id).copied().flatten()
    }

    pub fn named(&self, type_name: &str, name: &str) -> Option<Id> {
        self.named_in(type_name, name, None)
    }

    /// One that the files create comes before one that they look up. Among several groups, only `group` decides.
    fn named_in(&self, type_name: &str, name: &str, group: Option<Id>) -> Option<Id> {
        let alike = self.by_name.get(&(type_name.to_lowercase(), name.to_lowercase()))?;
        let mut created = alike.iter().copied().take_while(|id| self.resources[*id].may_be_created());
        let first = *alike.first()?;
        if created.clone().all(|id| self.resources[id].group == self.resources[first].group) {
            return Some(first);
        }
        created.find(|id| self.resources[*id].group == group)
    }

    /// The resources of a type that are created, or may be.
    pub fn all(&self, type_name: &str) -> &[Id] {
        self.by_type.get(&type_name.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    pub fn created(&self, type_name: &str) -> Vec<Id> {
        self.all(type_name).iter().copied().filter(|id| self.resources[*id].is_created()).collect()
    }

    /// The children of a type that `owner` gets, or may get.
    pub fn children(&self, owner: Id, type_name: &str) -> Vec<Id> {
        let children = self.children.get(&owner).into_iter().flatten().copied();
        children.filter(|id| self.resources[*id].is(type_name)).collect()
    }

    /// Whether some child of this type may belong to `owner`, though nothing shows that it does.
    pub fn may_have_other_children(&self, owner: Id, type_name: &str) -> bool {
        let may_be_own = |id: &Id| self.owner(*id).is_none_or(|it| it != owner && !self.are_distinct(it, owner));
        self.is_given_away(owner) || self.strays(type_name).iter().any(may_be_own)
    }

    /// The children of a type whose parent is not known to be one that the files create.
    fn strays(&self, type_name: &str) -> &[Id] {
        self.strays.get(&type_name.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// Whether two top-level resources are certainly not the same.
    pub fn are_distinct(&self, a: Id, b: Id) -> bool {
        let (first, second) = (&self.resources[a], &self.resources[b]);
        let are_both_created = first.may_be_created() && second.may_be_created();
        a != b && (!first.is(&second.type_name) || are_both_created || names_differ(self.name(a), self.name(b)))
    }

    /// The resource with which an id starts, or the top-level one that it spells out.
    pub fn exactly_at(&self, id: WiredValue) -> Option<Id> {
        if let Some((_, rest)) = id.outline().to_lowercase().split_once("/providers/") {
            let mut segments = rest.split('/');
            let type_name = format!("{}/{}", segments.next()?, segments.next()?);
            return self.named(&type_name, segments.next()?);
        }
        let parts = id.parts();
        let ("", Some(hole)) = parts.first()? else { return None };
        let is_id = |read: &&AttributeRead| {
            hole.is_attribute && ["id", "resourcemanagerid", "resourceversionlessid"].iter().any(|it| read.is(it))
        };
        hole.reads.first().filter(is_id).map(|read| read.resource)
    }

    /// The top-level resource that an id names, or below which it lies.
    pub fn at(&self, id: WiredValue) -> Option<Id> {
        self.owner(self.exactly_at(id)?)
    }

    pub fn service(&self, id: Id) -> Option<&'static Service> {
        SERVICES.iter().find(|service| self.resources[id].is(service.arm_type))
    }

    /// The services whose address or key a scalar holds.
    pub fn services_in(&self, value: WiredValue) -> Vec<Id> {
        const ADDRESSES: [&str; 7] = ["endpoint", "fqdn", "host", "uri", "url", "domainname", "loginserver"];
        let is_address = |read: &AttributeRead| {
            let is_secret_url = self.resources[read.resource].is(types::VAULT_SECRET) && !read.is("value");
            is_secret_url || read.is_key || ADDRESSES.iter().any(|word| read.attribute.contains(word))
        };
        let reads = value.reads().into_iter().filter(|read| !read.is_optional && is_address(read));
        let mut found: Vec<Id> = reads.filter_map(|read| self.owner(read.resource)).collect();
        let outline = value.outline().to_lowercase();
        for service in SERVICES.iter().filter(|_| outline.contains('.')) {
            for (end, _) in service.hosts.iter().flat_map(|host| outline.match_indices(host)) {
                found.extend(words(&outline[..end]).next_back().and_then(|name| self.named(service.arm_type, name)));
            }
        }
        found.retain(|id| self.service(*id).is_some());
        found.dedup();
        found
    }

    /// The service of a type that a scalar names, by its address or by its name alone.
    pub fn service_of_type(&self, type_name: &str, value: WiredValue) -> Option<Id> {
        let by_address = self.services_in(value).into_iter().find(|id| self.resources[*id].is(type_name));
        by_address.or_else(|| self.named(type_name, value.outline()))
    }

    /// A child's own name, without those of its parents.
    pub fn own_name(&self, id: Id) -> &'w str {
        let name = self.wiring.name(id).outline();
        name.rsplit_once('/').map_or(name, |(_, own)| own)
    }

    /// The resource as its author knows it, in backquotes.
    pub fn title(&self, id: Id) -> String {
        let (resource, name) = (&self.resources[id], self.own_name(id));
        if is_known(name) && !name.is_empty() && !resource.is(types::ROLE) {
            format!("`{name}`")
        } else if resource.label.is_empty() {
            format!("`{}`", self.name(id).shown())
        } else {
            format!("`{}`", resource.label)
        }
    }

    /// Whether `later` is created after `earlier`, or may be.
    pub fn may_wait_for(&self, later: Id, earlier: Id) -> bool {
        let steps = self.resources[later].step.zip(self.resources[earlier].step);
        steps.is_none_or(|(later, earlier)| later == earlier || self.order.may_follow(later, earlier))
    }

    pub fn environment_of(&self, workload: Id) -> Option<Id> {
        self.at(self.wiring.body(workload).any(&["properties.environmentId", "properties.managedEnvironmentId"]))
    }

    /// The id of the subnet of an environment whose settings are known.
    pub fn subnet_id_of(&self, environment: Id) -> Option<WiredValue<'w>> {
        let subnet = self.wiring.body(environment).get("properties.vnetConfiguration.infrastructureSubnetId");
        self.resources[environment].is_created().then_some(subnet)
    }
}

/// Whether two names differ, whatever their unknown parts turn out to be.
fn names_differ(a: WiredValue, b: WiredValue) -> bool {
    let start = |name: WiredValue| name.parts().first().map_or(String::new(), |(text, _)| text.to_lowercase());
    let (start_a, start_b) = (start(a), start(b));
    a.text().is_some() && b.text().is_some() || !start_a.starts_with(&start_b) && !start_b.starts_with(&start_a)
}

fn is_child(resource: &WiredResource) -> bool {
    resource.insight != Insight::Unread && top_level(&resource.type_name) != resource.type_name
}

/// The runs of text that could each be a resource's name.
fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '-' && c != '_')
}
