//! What each workload uses, for which purpose, and as whom.

use std::collections::HashMap;
use std::ops::Deref;

use super::grants::Grants;
use super::look_up::Directory;
use super::types::{self, COMPONENT, FILE_SHARE, REGISTRY, SIGN_IN, STORAGE, VAULT};
use super::{Id, WiredValue, Wiring};

/// All that wiring rules read. It is worked out once for all of them.
pub(crate) struct Survey<'w> {
    directory: Directory<'w>,
    /// The apps and jobs that are certainly created.
    pub workloads: Vec<Id>,
    /// In the order of the workloads.
    pub uses: Vec<WiredUse<'w>>,
    pub grants: Grants<'w>,
    /// The private endpoints, by the service to which each leads. None stands for any that the files do not create.
    endpoints: HashMap<Option<Id>, Vec<Id>>,
}

impl<'w> Deref for Survey<'w> {
    type Target = Directory<'w>;

    fn deref(&self) -> &Directory<'w> {
        &self.directory
    }
}

pub(crate) struct WiredUse<'w> {
    pub workload: Id,
    pub service: Id,
    pub purpose: UsedFor,
    /// The value that names the service.
    pub at: WiredValue<'w>,
    /// The principals as one of which it signs in. There are none if it does not, or if they are not known.
    pub signers: Vec<Id>,
    /// Azure itself does this while it creates the workload, and gives up if it fails.
    pub is_at_creation: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UsedFor {
    Pull,
    Secret,
    Scaling,
    TokenStore,
    Dapr,
    Mount,
    /// Its code is told the service's address.
    Address,
    /// It is given the service's key or connection string.
    Key,
}

impl UsedFor {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Pull => "pulls from",
            Self::Secret => "reads secrets of",
            Self::Scaling => "scales on",
            Self::TokenStore => "keeps tokens in",
            Self::Dapr => "reaches through Dapr",
            Self::Mount => "mounts a share of",
            Self::Address => "uses",
            Self::Key => "has a key of",
        }
    }
}

impl<'w> Survey<'w> {
    pub fn new(wiring: &'w Wiring) -> Self {
        let directory = Directory::new(wiring);
        let grants = Grants::new(&directory);
        let mut workloads = [directory.created(types::APP), directory.created(types::JOB)].concat();
        workloads.sort_unstable();
        let mut this = Self { directory, workloads, uses: Vec::new(), grants, endpoints: HashMap::new() };
        for endpoint in this.all(types::ENDPOINT).to_vec() {
            let service = this.service_behind(endpoint).filter(|service| wiring.resources[*service].may_be_created());
            this.endpoints.entry(service).or_default().push(endpoint);
        }
        this.uses = this.workloads.iter().flat_map(|workload| this.find_uses(*workload)).collect();
        this
    }

    pub fn uses_of(&self, workload: Id) -> &[WiredUse<'w>] {
        let start = self.uses.partition_point(|it| it.workload < workload);
        &self.uses[start..self.uses.partition_point(|it| it.workload <= workload)]
    }

    fn service_behind(&self, endpoint: Id) -> Option<Id> {
        self.at(self.body(endpoint).any(&[
            "properties.privateLinkServiceConnections.properties.privateLinkServiceId",
            "private_service_connection.private_connection_resource_id",
        ]))
    }

    pub fn endpoints_of(&self, service: Id) -> &[Id] {
        self.endpoints.get(&Some(service)).map_or(&[], Vec::as_slice)
    }

    /// Whether a service may have a private endpoint besides [`Self::endpoints_of`].
    pub fn may_have_other_endpoint(&self, service: Id) -> bool {
        let may_lead_there = |it: &Id| self.service_behind(*it).is_none_or(|other| !self.are_distinct(other, service));
        self.is_given_away(service) || self.endpoints.get(&None).into_iter().flatten().any(may_lead_there)
    }

    pub fn configuration(&self, workload: Id) -> WiredValue<'w> {
        self.wiring.body(workload).get("properties.configuration")
    }

    pub fn template(&self, workload: Id) -> WiredValue<'w> {
        self.wiring.body(workload).get("properties.template")
    }

    /// Main containers first, then init containers.
    pub fn containers(&self, workload: Id) -> Vec<WiredValue<'w>> {
        ["containers", "initContainers"].iter().flat_map(|key| self.template(workload).get(key).items()).collect()
    }

    pub fn variables(&self, workload: Id) -> Vec<WiredValue<'w>> {
        self.containers(workload).iter().flat_map(|container| container.get("env").items()).collect()
    }

    pub fn secrets(&self, workload: Id) -> Vec<WiredValue<'w>> {
        self.configuration(workload).get("secrets").items()
    }

    /// The values of its variables and secrets.
    pub fn settings(&self, workload: Id) -> Vec<WiredValue<'w>> {
        [self.variables(workload), self.secrets(workload)].concat().iter().map(|it| it.get("value")).collect()
    }

    /// The part of each scale rule that has its `type`, `metadata` and `auth`.
    pub fn scalers(&self, workload: Id) -> Vec<(&'w str, WiredValue<'w>)> {
        let of_job = self.configuration(workload).get("eventTriggerConfig.scale.rules").items();
        let mut scalers: Vec<_> = of_job.into_iter().map(|rule| (rule.get("type").outline(), rule)).collect();
        for rule in self.template(workload).get("scale.rules").items() {
            let (queue, custom) = (rule.get("azureQueue"), rule.get("custom"));
            scalers.push(if queue.is_absent() {
                (custom.get("type").outline(), custom)
            } else {
                ("azure-queue", queue)
            });
        }
        scalers
    }

    pub fn has_system_identity(&self, workload: Id) -> bool {
        self.body(workload).get("identity.type").outline().to_lowercase().contains("system")
    }

    /// The user-assigned identities that a workload holds, if all are known.
    pub fn identities(&self, workload: Id) -> Option<Vec<Id>> {
        let identity = self.wiring.body(workload).get("identity");
        let listed = identity.get("userAssignedIdentities");
        let is_known = listed.is_complete() && (identity.is_absent() || identity.get("type").text().is_some());
        is_known.then(|| listed.items().into_iter().map(|id| self.at(id)).collect())?
    }

    /// The Dapr components that an app loads.
    pub fn components(&self, app: Id) -> Vec<Id> {
        let dapr = self.configuration(app).get("dapr");
        let Some(environment) = self.environment_of(app).filter(|_| dapr.get("enabled").is_on()) else {
            return Vec::new();
        };
        let mut components = self.children(environment, COMPONENT);
        components.retain(|id| {
            let scopes = self.body(*id).get("properties.scopes");
            let is_scoped = scopes.items().iter().any(|scope| scope.is(dapr.get("appId").outline()));
            self.resources[*id].is_created() && (scopes.is_absent() || is_scoped)
        });
        components
    }

    /// The environment's file share that a volume names.
    pub fn share_of(&self, workload: Id, volume: WiredValue) -> Option<Id> {
        let shares = self.children(self.environment_of(workload)?, FILE_SHARE);
        shares.into_iter().find(|id| volume.get("storageName").is(self.own_name(*id)))
    }

    fn find_uses(&self, workload: Id) -> Vec<WiredUse<'w>> {
        let mut uses = Vec::new();
        let mut add = |purpose, service: Option<Id>, at, signers, is_at_creation| {
            uses.extend(service.map(|service| WiredUse { workload, service, purpose, at, signers, is_at_creation }));
        };
        let signers = |identity: WiredValue| {
            Vec::from_iter(if identity.is("system") { Some(workload) } else { self.at(identity) })
        };
        let images: Vec<_> =
            self.containers(workload).iter().flat_map(|it| self.services_in(it.get("image"))).collect();
        for entry in self.configuration(workload).get("registries").items() {
            let registry = self.service_of_type(REGISTRY, entry.get("server"));
            let is_pulled = registry.is_some_and(|registry| images.contains(&registry));
            add(UsedFor::Pull, registry, entry.any(&["identity", "server"]), signers(entry.get("identity")), is_pulled);
        }
        for secret in self.secrets(workload) {
            let url = secret.get("keyVaultUrl");
            add(UsedFor::Secret, self.service_of_type(VAULT, url), url, signers(secret.get("identity")), true);
        }
        for (kind, scaler) in self.scalers(workload).into_iter().filter(|(_, it)| it.get("identity").is_given()) {
            let watched = scaler.any(&["accountName", "metadata.accountName", "metadata.namespace"]);
            let (type_name, watched) = match kind {
                "azure-queue" | "azure-blob" => (STORAGE, watched),
                "azure-servicebus" => (types::SERVICE_BUS, watched),
                "azure-eventhub" => (types::EVENT_HUBS, scaler.get("metadata.eventHubNamespace")),
                _ => continue,
            };
            let identity = scaler.get("identity");
            add(UsedFor::Scaling, self.service_of_type(type_name, watched), identity, signers(identity), false);
        }
        for sign_in in self.owner(workload).map_or(Vec::new(), |app| self.children(app, SIGN_IN)) {
            let store = self.wiring.body(sign_in).get("properties.login.tokenStore.azureBlobStorage");
            let (url, identity) = (store.get("blobContainerUri"), store.get("managedIdentityResourceId"));
            add(UsedFor::TokenStore, self.service_of_type(STORAGE, url), url, signers(identity), false);
        }
        for share in self.template(workload).get("volumes").items().iter().filter_map(|it| self.share_of(workload, *it))
        {
            let account =
                self.wiring.body(share).get("properties").any(&["azureFile.accountName", "nfsAzureFile.server"]);
            add(UsedFor::Mount, self.service_of_type(STORAGE, account), account, Vec::new(), false);
        }
        for component in self.components(workload) {
            let metadata = self.wiring.body(component).get("properties.metadata");
            for value in metadata.items().iter().map(|it| it.get("value")) {
                let service = self.services_in(value).first().copied().or(self.named(STORAGE, value.outline()));
                add(UsedFor::Dapr, service, value, self.identities_named_in(&[metadata]), false);
            }
        }
        uses.extend(self.uses_by_code(workload));
        uses
    }

    /// One for each service that the workload's variables and secrets lead to.
    fn uses_by_code(&self, workload: Id) -> Vec<WiredUse<'w>> {
        let settings = self.settings(workload);
        let reads = settings.iter().flat_map(|value| value.reads());
        let with_key: Vec<Id> = reads.filter(|read| read.is_key).filter_map(|read| self.owner(read.resource)).collect();
        let signers = self.signers_of_code(workload);
        let mut uses: Vec<WiredUse> = Vec::new();
        for at in settings {
            for service in self.services_in(at).into_iter().chain(self.named(STORAGE, at.outline())) {
                if uses.iter().any(|it| it.service == service) {
                    continue;
                }
                let has_key = with_key.contains(&service);
                let (purpose, signers) =
                    if has_key { (UsedFor::Key, Vec::new()) } else { (UsedFor::Address, signers.clone()) };
                uses.push(WiredUse { workload, service, purpose, at, signers, is_at_creation: false });
            }
        }
        uses
    }

    fn identities_named_in(&self, values: &[WiredValue]) -> Vec<Id> {
        let client_ids = values.iter().flat_map(|value| value.reads()).filter(|read| read.is("clientid"));
        let owners = client_ids.filter_map(|read| self.owner(read.resource));
        owners.filter(|id| self.resources[*id].is(types::IDENTITY)).collect()
    }

    fn signers_of_code(&self, workload: Id) -> Vec<Id> {
        let Some(mut held) = self.identities(workload) else { return Vec::new() };
        let mut named = self.identities_named_in(&self.settings(workload));
        // It may also be told the client id of a caller.
        named.retain(|id| held.iter().any(|own| !self.are_distinct(*own, *id)));
        if !named.is_empty() {
            return named;
        }
        if self.has_system_identity(workload) {
            if !self.may_know_client_id(workload) {
                held.clear();
            }
            held.push(workload);
        }
        held
    }

    /// Whether a variable, an argument or a secret may carry a client id, under whatever name.
    pub fn may_know_client_id(&self, workload: Id) -> bool {
        let places = [self.template(workload), self.configuration(workload).get("secrets")];
        let is_mention = |value: WiredValue| {
            value.outline().to_lowercase().replace(['_', '-'], "").contains("clientid")
                || value.reads().iter().any(|read| read.is("clientid"))
        };
        !self.template(workload).get("containers").is_complete()
            || self.containers(workload).iter().any(|container| !container.get("env").is_complete())
            || places.iter().flat_map(|place| place.scalars()).any(is_mention)
    }
}
