// Edits to the projects beside this file. Each is a list of paths and values, and `undefined` removes one.
import { subscription } from "../../support/stand-in.js";

export const platform = `${subscription}/resourceGroups/rg-platform/providers`;
const environmentId = (name) => `${platform}/Microsoft.App/managedEnvironments/${name}`;
const DOMAINS = "apps.web.configuration.ingress.customDomains";
const worker = { template: { containers: [{ name: "worker", image: "busybox:1" }] } };

/** Gives an entry another key, here and in every reference to it. */
const rename = (section, from, to, more) => (project) => {
  const text = JSON.stringify(project).replaceAll(`${section}.${from}.`, `${section}.${to}.`);
  const renamed = JSON.parse(section === "identities" ? text.replaceAll(`["${from}"`, `["${to}"`) : text);
  const entry = ([key, value]) => (key === from ? [to, { ...value, ...more }] : [key, value]);
  renamed[section] = Object.fromEntries(Object.entries(renamed[section]).map(entry));
  return renamed;
};

const reverse = (path) => (project) => {
  path
    .split(".")
    .reduce((node, key) => node[key], project)
    .reverse();
  return project;
};

const set = (values) => (project) => {
  for (const [path, value] of Object.entries(values)) {
    const keys = path.split(".");
    const last = keys.pop();
    const parent = keys.reduce((node, key) => (node[key] ??= {}), project);
    if (value !== undefined) parent[last] = value;
    else if (Array.isArray(parent)) parent.splice(last, 1);
    else delete parent[last];
  }
  return project;
};

export const CREATED = {
  "the project's name": set({ name: "mall" }),
  "the region": set({ location: "northeurope" }),
  "the region's spelling": set({ location: "West Europe" }),
  "the group's name": set({ "resourceGroup.name": "rg-other" }),
  "the group, looked up": set({ resourceGroup: { name: "rg-shop-dev", existing: true } }),
  "a job, left running": set({
    "jobs.reports": undefined,
    "identities.runtime.grants.4": undefined,
    "adopt.leave": ["azurerm_container_app_job.reports"],
  }),
  "a tag": set({ "tags.team": "mall" }),
  "ignoring tags": set({ "tags.team": "mall", ignoreTagChanges: true }),
  "the unique suffix": set({ "inputs.unique.default": "cd34" }),
  "the image's tag": set({ "inputs.tag.default": "3" }),
  "another stage's value": set({ "stages.prod.inputs.tag": "3" }),
  "a shared variable": set({ "sharedEnv.database.0.value": "test.example" }),
  "the environment's name": set({ "environment.name": "cae-other" }),
  "an internal environment": set({ "environment.internal": true, [DOMAINS]: undefined }),
  "zone redundancy": set({ "environment.zoneRedundant": true }),
  "mutual TLS": set({ "environment.mutualTls": true }),
  "the infrastructure group": set({ "environment.infrastructureResourceGroup": "rg-infra" }),
  "no Dapr tracing": set({ "environment.daprTracing": false }),
  "a further profile": set({
    "environment.workloadProfiles": [{ name: "big", workloadProfileType: "D4", minimumCount: 0, maximumCount: 1 }],
  }),
  "no profiles": set({ "environment.consumptionOnly": true }),
  "no logs": set({ "environment.logs": "none" }),
  "the workspace's name": set({ "workspace.name": "log-other" }),
  "the workspace's retention": set({ "workspace.retentionInDays": 90 }),
  "the name of Application Insights": set({ "appInsights.name": "appi-other" }),
  "no network": set({ network: undefined }),
  "the network's name": set({ "network.name": "vnet-other" }),
  "the network's range": set({ "network.addressPrefix": "10.0.0.0/15" }),
  "the subnet's name": set({ "network.subnetName": "apps" }),
  "the subnet's range": set({ "network.subnetPrefix": "10.0.0.0/22" }),
  "the registry's name": set({ "registry.name": "crother" }),
  "the registry's tier": set({ "registry.sku": "Premium" }),
  "the registry, looked up": set({ registry: { name: "crshopab12", existing: true } }),
  "the vault's name": set({ "keyVault.name": "kv-other" }),
  "no vault secret": set({ "keyVault.secrets": undefined }),
  "the share's name": set({ "environment.storages.files.azureFile.shareName": "other" }),
  "the share's access": set({ "environment.storages.files.azureFile.accessMode": "ReadOnly" }),
  "the component's type": set({ "environment.daprComponents.state.componentType": "state.redis" }),
  "the component's version": set({ "environment.daprComponents.state.version": "v2" }),
  "the identity's name": set({ "identities.runtime.name": "id-other" }),
  "the identity's key": rename("identities", "runtime", "main"),
  "the identity's key, moved": rename("identities", "runtime", "main", {
    movedFrom: "runtime",
    name: "id-shop-runtime-dev",
  }),
  "the first grant, removed": set({ "identities.runtime.grants.0": undefined }),
  "the grants' order": reverse("identities.runtime.grants"),
  "a grant's role": set({ "identities.runtime.grants.1.role": "Storage Blob Data Contributor" }),
  "a role's new name": set({ "identities.runtime.grants.3.role": "Foundry User" }),
  "the first assignment, removed": set({ "apps.web.roleAssignments.0": undefined }),
  "an assignment's description": set({ "apps.web.roleAssignments.1.description": "On call" }),
  "the first domain, removed": set({ [`${DOMAINS}.0`]: undefined }),
  "the domains' order": reverse(DOMAINS),
  "a domain's proof": set({ [`${DOMAINS}.1.validation`]: "HTTP" }),
  "a domain's own certificate": set({
    [`${DOMAINS}.1.bindingType`]: "SniEnabled",
    [`${DOMAINS}.1.certificateId`]: `${environmentId("cae")}/certificates/own`,
  }),
  "a first ingress": set({ "apps.queue.configuration": { ingress: { targetPort: 80 } } }),
  "a host with capitals": set({ [`${DOMAINS}.1.name`]: "XN--B.shop.example" }),
  "no ingress": set({ "apps.web.configuration.ingress": undefined }),
  "an identity in place of the added one": set({ "apps.web.identities": ["runtime"] }),
  "an identity with an app's key": set({ "identities.web": {} }),
  "an input with an app's key": set({ "inputs.web": { default: "a" } }),
  "an app's name": set({ "apps.api.name": "backend" }),
  "an app's key": rename("apps", "web", "site"),
  "an app's key, moved": rename("apps", "web", "site", { movedFrom: "web" }),
  "an app's key, moved with its name": rename("apps", "web", "site", { movedFrom: "first, web", name: "web" }),
  "an app's key, moved and switchable": rename("apps", "api", "backend", {
    movedFrom: "api",
    name: "api",
    enabled: "${{ inputs.hasReports }}",
  }),
  "a key that converts alike": (project) => ({
    ...project,
    apps: { Web: { name: "other", ...worker }, ...project.apps },
  }),
  "a new app": set({ "apps.worker": worker }),
  "no app": set({ "apps.web": undefined }),
  "a switchable app": set({ "apps.web.enabled": "${{ inputs.hasReports }}" }),
  "revision mode": set({ "apps.api.configuration.activeRevisionsMode": "Multiple" }),
  "Dapr's app id": set({ "apps.api.configuration.dapr.appProtocol": "grpc" }),
  "the lock's notes": set({ "apps.api.lock.notes": "Keep" }),
  "no system identity": set({ "apps.api.identities": ["runtime"], "apps.api.grants": undefined }),
  "a job, switched off": set({ "inputs.hasReports.default": false }),
  "a job, always on": set({ "jobs.reports.enabled": undefined }),
  "a job's key, moved and always on": rename("jobs", "reports", "tasks", {
    movedFrom: "reports",
    name: "reports",
    enabled: undefined,
  }),
  "a job's trigger": set({
    "jobs.reports.configuration.triggerType": "Schedule",
    "jobs.reports.configuration.scheduleTriggerConfig": { cronExpression: "0 2 * * *" },
  }),
  "a job's parallelism": set({ "jobs.reports.configuration.manualTriggerConfig.parallelism": 2 }),
};

export const FOUND = {
  "the environment's name": set({ "environment.name": "cae-two" }),
  "the environment's group": set({ "environment.resourceGroup": "rg-second" }),
  "the environment, by its id": set({ environment: { id: environmentId("cae-one") } }),
  "another environment, by its id": set({ environment: { id: environmentId("cae-two") } }),
  "the environment, created": set({ environment: undefined }),
  "an environment in a group that changes": set({ "environment.resourceGroup": undefined, "tags.team": "shop" }),
  "the registry's name": set({ "registry.name": "imagestwo" }),
  "the region": set({ location: "northeurope" }),
  "the group's name": set({ "resourceGroup.name": "rg-other" }),
};

const renameService = (from, to, more) => (project) => {
  const { uses } = project.apps.api;
  uses[to] = uses[from];
  delete uses[from];
  return rename("services", from, to, more)(project);
};

export const SERVED = {
  "a database less": set({ "services.db.databases.0": undefined }),
  "databases in another order": reverse("services.db.databases"),
  "a service less": set({ "services.db": undefined, "apps.api.uses.db": undefined }),
  "a service's key": renameService("db", "main"),
  "a service's key, moved": renameService("db", "main", { movedFrom: "db", name: "psql-shop-db-ab12" }),
  "a storage's key, moved": renameService("files", "blobs", { movedFrom: "files", name: "stshopfilesab12" }),
  "less storage": set({ "services.db.storageGb": 32 }),
  "more storage": set({ "services.db.storageGb": 128 }),
  "an older version": set({ "services.ledger.version": "16" }),
  "a newer version": set({ "services.db.version": "18" }),
  "a server's size": set({ "services.db.size": "Standard_D2ds_v5", "services.db.highAvailability": "SameZone" }),
  "backups in a second region": set({ "services.db.geoRedundantBackup": true }),
  "the login": set({ "services.db.username": "shop" }),
  "a server's region": set({ "services.db.location": "northeurope" }),
  "identities in place of a password": set({ "services.db.auth": "identity" }),
  "a password in place of identities": set({ "services.ledger.auth": "password" }),
  "a private server": set({ "services.db.private": true }),
  "a public storage": set({ "services.files.private": false }),
  "the endpoints' range": set({ "network.endpointSubnetPrefix": "10.0.3.0/24" }),
  "zone-redundant storage": set({ "services.files.redundancy": "ZRS" }),
  "geo-redundant storage": set({ "services.files.redundancy": "GRS" }),
  "a Premium bus": set({ "services.bus.size": "Premium" }),
  "sessions on a queue": set({ "services.bus.queues.0": { name: "orders", sessions: true } }),
  "a queue's deliveries": set({ "services.bus.queues.0": { name: "orders", maxDeliveryCount: 3 } }),
  "another level of access": set({ "apps.api.uses.bus.access": "send" }),
  "a cache that is switched off": set({ "inputs.isOn.default": false }),
  "a cache without its switch": set({ "services.cache.enabled": undefined }),
  "a switch on a bus": set({ "services.bus.enabled": "${{ inputs.isOn }}" }),
  "a cache's replica": set({ "services.cache.highAvailability": true }),
  "the app's key, moved": rename("apps", "api", "web", { movedFrom: "api", name: "api" }),
};
