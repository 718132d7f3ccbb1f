// A loopback server that records what the real azurerm sends. It says nothing about what Azure would accept.
import { createHash } from "node:crypto";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import path from "node:path";
import { Blobs } from "./blobs.js";
import { folder, read, run } from "./tools.js";

const ZERO = "00000000-0000-0000-0000-000000000000";
export const subscription = `/subscriptions/${ZERO}`;

/** A vault that is created gets a host under this name, which only the stand-in's own tunnel answers for. */
const VAULTS = "vault.stand-in.test";
const STORAGE = "storage.stand-in.test";

const guid = (text) =>
  createHash("md5")
    .update(text)
    .digest("hex")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

/** What the stand-in says of a resource with this name. The other evaluators are told the same. */
export const attributesOf = (name) => ({
  clientId: guid(`client ${name}`),
  principalId: guid(`principal ${name}`),
  customerId: guid(`customer ${name}`),
  sharedKey: `key-of-${name}`,
  loginServer: `${name}.azurecr.io`,
  uri: `https://${name}.vault.azure.net/`,
  defaultDomain: `${name}.test`,
  staticIp: "192.0.2.1",
  connectionString: `InstrumentationKey=${guid(name)}`,
});

/** What `listKeys` gives for a resource, or for a part of one. A key holds each character that a URL must escape. */
export function keysOf(id) {
  const name = id.split("/")[8];
  const key = `k+y/of-${name}==`;
  return {
    primarySharedKey: attributesOf(name).sharedKey,
    keys: [
      { keyName: "key1", value: key, permissions: "FULL" },
      { keyName: "key2", value: "other", permissions: "FULL" },
    ],
    primaryKey: key,
    primaryMasterKey: key,
    key1: key,
    primaryConnectionString: `Endpoint=sb://${name}.test/;SharedAccessKey=${key}`,
  };
}

/** What only Azure knows of a resource, or fills in. */
function ofService(id, name) {
  const endpoints = ["blob", "queue", "file"].map((kind) => [kind, `https://${name}.${kind}.${STORAGE}/`]);
  const byType = {
    flexibleServers: { fullyQualifiedDomainName: `${name}.postgres.test` },
    servers: { fullyQualifiedDomainName: `${name}.sql.test` },
    storageAccounts: { primaryEndpoints: Object.fromEntries(endpoints) },
    redisEnterprise: { hostName: `${name}.redis.test`, resourceState: "Running" },
    databases: { resourceState: "Running" },
    databaseAccounts: { documentEndpoint: `https://${name}.cosmos.test/` },
    accounts: { endpoint: `https://${name}.openai.test/` },
    subscriptions: { isClientAffine: false },
    registries: { adminUserEnabled: false, publicNetworkAccess: "Enabled", zoneRedundancy: "Disabled" },
    httpRouteConfigs: { fqdn: `${name}.test` },
  };
  return byType[id.split("/").at(-2)];
}

export function withReadOnlyFields(id, body) {
  const name = path.basename(id);
  const { uri, connectionString, ...others } = attributesOf(name);
  const answer = { location: "westeurope", ...structuredClone(body), id, name };
  answer.properties = {
    tenantId: ZERO,
    ...others,
    vaultUri: uri,
    ConnectionString: connectionString,
    ...ofService(id, name),
    ...answer.properties,
  };
  answer.properties.provisioningState = "Succeeded";
  answer.properties.customDomainConfiguration ??= { customDomainVerificationId: "verified" };
  if (id.includes("/roleAssignments/")) answer.properties.scope = id.split("/providers/Microsoft.Authorization/")[0];
  if (id.split("/").at(-2) === "flexibleServers") {
    answer.properties.backup = { backupRetentionDays: 7, ...answer.properties.backup };
    answer.properties.authConfig ??= { passwordAuth: "Enabled", activeDirectoryAuth: "Disabled" };
  }
  // azurerm sends an empty one, and would take it for a setting if it came back.
  delete answer.properties.clientAffineProperties;
  if (answer.properties.configuration?.ingress) answer.properties.configuration.ingress.fqdn = `${name}.test`;
  if (answer.identity?.type?.includes("System")) answer.identity.principalId = others.principalId;
  // The provider reads the older name.
  answer.properties.managedEnvironmentId ??= answer.properties.environmentId;
  return answer;
}

export class StandIn {
  /** The last body that was put for each id, in lower case. */
  sent = new Map();
  /** Is told of each resource that is put or deleted. */
  onChange = () => {};
  blobs = new Blobs();
  #existing = new Map();
  /** The name of each role that was asked for, by the GUID that it was given here. */
  #roles = new Map([["7f951dda-4ed3-4680-a7ca-43fe172d538d", "AcrPull"]]);
  #secrets = new Map();

  addExisting(id, body = {}) {
    this.#existing.set(id.toLowerCase(), { id, body });
  }

  async start() {
    this.home = folder();
    const [key, certificate] = ["key.pem", "certificate.pem"].map((name) => path.join(this.home, name));
    const wildcards = `DNS:*.${VAULTS},DNS:*.blob.${STORAGE}`;
    const subject = ["-subj", "/CN=localhost", "-addext", `subjectAltName=DNS:localhost,${wildcards}`];
    await run("openssl", [
      "req",
      "-x509",
      "-newkey",
      "ec",
      "-pkeyopt",
      "ec_paramgen_curve:P-256",
      "-nodes",
      "-keyout",
      key,
      "-out",
      certificate,
      ...subject,
    ]);
    this.server = https.createServer({ key: read(key), cert: read(certificate) }, async (request, response) => {
      const text = Buffer.concat(await Array.fromAsync(request)).toString();
      if (request.headers.host.includes(".blob.")) return this.blobs.answer(request, text, response);
      const [id, query = ""] = decodeURIComponent(request.url).replace(/^\/+/, "/").split("?");
      const answer = request.headers.host.includes(VAULTS)
        ? this.#answerAsVault(request.method, `https://${request.headers.host}`, id, text)
        : this.#answer(request.method, id, query, text);
      const headers = { "Content-Type": "application/json", "Retry-After": "0" };
      // azurerm takes nothing but an operation to poll for PostgreSQL.
      const isAccepted = request.method !== "GET" && id.includes("/flexibleServers/");
      if (isAccepted) headers["Azure-AsyncOperation"] = `https://${this.host}/operations/done?api-version=1`;
      response.writeHead(isAccepted ? 202 : answer ? 200 : 404, headers);
      response.end(JSON.stringify(answer ?? { error: { code: "ResourceNotFound", message: id } }));
    });
    await new Promise((resolve) => this.server.listen(0, "127.0.0.1", resolve));
    this.host = `localhost:${this.server.address().port}`;
    await this.#startTunnel();
    // Nothing else is inherited, so no real credential or host can be reached.
    this.env = {
      PATH: process.env.PATH,
      HOME: this.home,
      CHECKPOINT_DISABLE: "1",
      // Terraform starts hundreds of times, and these save a third of each start. A provider's socket is a local file.
      GOGC: "800",
      TF_DISABLE_PLUGIN_TLS: "1",
      HTTPS_PROXY: `http://127.0.0.1:${this.tunnel.address().port}`,
      SSL_CERT_FILE: certificate,
      ARM_METADATA_HOSTNAME: this.host,
      ARM_USE_CLI: "false",
      ARM_USE_MSI: "false",
      ARM_SUBSCRIPTION_ID: ZERO,
      ARM_TENANT_ID: ZERO,
      ARM_CLIENT_ID: ZERO,
      ARM_CLIENT_SECRET: "stand-in",
      ARM_RESOURCE_PROVIDER_REGISTRATIONS: "none",
      ARM_PROVIDER_ENHANCED_VALIDATION: "false",
    };
    return this;
  }

  /** Whatever host the provider asks for, the connection ends at the stand-in. */
  #startTunnel() {
    this.tunnel = http.createServer().on("connect", (_, client) => {
      const server = net.connect(this.server.address().port, "127.0.0.1", () => {
        client.write("HTTP/1.1 200 OK\r\n\r\n");
        client.pipe(server).pipe(client);
      });
      for (const socket of [client, server]) socket.unref().on("error", () => socket.destroy());
    });
    return new Promise((resolve) => this.tunnel.listen(0, "127.0.0.1", resolve));
  }

  stop() {
    for (const server of [this.server, this.tunnel]) {
      server.close();
      server.closeAllConnections();
    }
  }

  apply(directory, args = []) {
    return run("terraform", ["apply", "-auto-approve", "-input=false", "-no-color", ...args], {
      cwd: directory,
      env: this.env,
      timeout: 600_000,
    });
  }

  /** What has been put, as ARM resources. */
  resources() {
    return [...this.sent.values()].map(({ id, body }) => {
      const segments = id.split("/providers/").at(-1).split("/");
      return { ...body, id, name: segments.at(-1), type: segments.filter((_, at) => at === 0 || at % 2).join("/") };
    });
  }

  #answerAsVault(method, base, route, text) {
    const [, collection, name] = route.split("/");
    if (collection !== "secrets") return collection ? undefined : {};
    const id = `${base}/secrets/${name}`;
    // The client first sends each request without its body, to learn how to sign in.
    if (method === "PUT" && text) this.#secrets.set(id, { attributes: {}, ...JSON.parse(text), id: `${id}/1` });
    return this.#secrets.get(id);
  }

  #answerAboutRoles(key, query) {
    const role = (id) => ({
      id: `${subscription}/providers/Microsoft.Authorization/roleDefinitions/${id}`,
      properties: { roleName: this.#roles.get(id) ?? "Role" },
    });
    if (!key.endsWith("/roledefinitions")) return role(path.basename(key));
    const name = query.match(/'(.*)'/)[1].replaceAll("+", " ");
    this.#roles.set(guid(name), name);
    return { value: [role(guid(name))] };
  }

  #answer(method, id, query, text) {
    const key = id.toLowerCase();
    const find = (wanted) => this.sent.get(wanted) ?? this.#existing.get(wanted);
    const base = `https://${this.host}`;
    if (key === "/metadata/endpoints") {
      return {
        name: "StandIn",
        resourceManager: base,
        microsoftGraphResourceId: base,
        authentication: { loginEndpoint: base, audiences: [base], tenant: "common", identityProvider: "AAD" },
        suffixes: { keyVaultDns: this.host, storage: STORAGE, acrLoginServer: this.host },
      };
    }
    if (key.endsWith("/token")) {
      const part = (data) => Buffer.from(JSON.stringify(data)).toString("base64url");
      const token = `${part({ alg: "none" })}.${part({ oid: ZERO, tid: ZERO, appid: ZERO })}.`;
      return { access_token: token, token_type: "Bearer", expires_in: 3600 };
    }
    if (key.includes("/roledefinitions")) return this.#answerAboutRoles(key, query);
    if (method === "PUT" || method === "PATCH") {
      const [earlier, body] = [method === "PATCH" ? find(key)?.body : {}, JSON.parse(text)];
      this.sent.set(key, {
        id,
        body: { ...earlier, ...body, properties: { ...earlier?.properties, ...body.properties } },
      });
      this.onChange(method, this.sent.get(key));
    } else if (method === "DELETE") {
      this.onChange(method, { id });
    } else if (key.endsWith("/listkeys")) {
      return keysOf(id);
    } else if (key.endsWith("/listsecrets")) {
      const secrets = find(path.dirname(key))?.body.properties.configuration?.secrets ?? [];
      // azurerm sends an empty address, and would hide the value if that came back.
      return { value: secrets.map((secret) => ({ ...secret, keyVaultUrl: secret.keyVaultUrl || undefined })) };
    } else if (key.endsWith("/sharedkeys")) {
      return { primarySharedKey: attributesOf(path.basename(path.dirname(id))).sharedKey };
    }
    const found = find(key);
    if (!found) return this.#list(key);
    const answer = withReadOnlyFields(found.id, found.body);
    if (this.sent.has(key)) answer.properties.vaultUri = `https://${answer.name}.${VAULTS}/`;
    return answer;
  }

  #list(key) {
    if (key === subscription) return { id: subscription, subscriptionId: ZERO, tenantId: ZERO };
    if (key === `${subscription}/providers`) {
      const namespaces = [
        "App",
        "OperationalInsights",
        "ManagedIdentity",
        "ContainerRegistry",
        "Network",
        "KeyVault",
        "Insights",
        "DBforPostgreSQL",
        "Storage",
        "ServiceBus",
        "Cache",
      ];
      return { value: namespaces.map((it) => ({ namespace: `Microsoft.${it}`, registrationState: "Registered" })) };
    }
    if (/\/(workspaces|storageaccounts|privatednszonegroups)$/.test(key)) {
      const isListed = (id) =>
        key.includes("/privateendpoints/") ? path.dirname(id) === key : path.dirname(id).endsWith(path.basename(key));
      const listed = [...this.sent, ...this.#existing].filter(([id]) => isListed(id));
      return { value: listed.map(([, { id, body }]) => withReadOnlyFields(id, body)) };
    }
    if (key === "/operations/done") return { status: "Succeeded" };
    if (/\/(networkrulesets|blobservices|fileservices)\/default$/.test(key)) return { properties: {} };
    if (key.endsWith("/soa/@")) return { properties: { soaRecord: {} } };
    if (key.endsWith("/currentbillingfeatures")) return { CurrentBillingFeatures: ["Basic"], DataVolumeCap: {} };
    if (key.endsWith("/checknameavailability")) return { nameAvailable: true };
    return /\/(deletedworkspaces|replications)$/.test(key) ? { value: [] } : undefined;
  }
}
