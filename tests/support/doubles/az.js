// A double of `az`. It knows each command's flags, and keeps its resources in the stand-in.
import assert from "node:assert/strict";
import path from "node:path";
import { search } from "@jmespath-community/jmespath";
import { deployTemplate } from "../arm.js";
import { attributesOf, subscription } from "../stand-in.js";
import { run } from "../tools.js";

const COMMON = ["query", "output", "subscription"];

/** The flags that the scripts may use with each command. Each is one of that command in azure-cli 2.91.0. */
export const FLAGS = {
  "account show": "",
  "acr login": "name",
  "acr show": "name",
  "ad signed-in-user show": "",
  "containerapp ingress traffic set": "resource-group name label-weight",
  "containerapp job execution show": "resource-group name job-execution-name",
  "containerapp job show": "resource-group name",
  "containerapp job start": "resource-group name",
  "containerapp revision deactivate": "resource-group name revision",
  "containerapp revision list": "resource-group name",
  "containerapp show": "resource-group name",
  "deployment group create": "resource-group parameters",
  "deployment group what-if": "resource-group parameters validation-level",
  "deployment sub what-if": "location template-file parameters validation-level",
  "group create": "name location",
  "group exists": "name",
  "identity create": "resource-group name",
  "identity federated-credential create": "resource-group identity-name name issuer audiences subject",
  "identity show": "resource-group name",
  "provider register": "namespace wait",
  "resource list": "resource-group resource-type name",
  "role assignment create": "assignee-object-id assignee-principal-type condition condition-version role scope",
  "role assignment delete": "ids",
  "role assignment list": "scope role fill-principal-name",
  "role definition create": "role-definition",
  "role definition list": "name scope",
  "storage account blob-service-properties update": "resource-group account-name enable-versioning",
  "storage account create": "resource-group name sku min-tls-version allow-shared-key-access allow-blob-public-access",
  "storage account list": "resource-group",
  "storage blob exists": "account-name container-name name auth-mode",
  "storage blob upload": "account-name container-name name auth-mode data",
  "storage container-rm create": "resource-group storage-account name",
};

/** The words of a command, and the values of each of its flags. */
export function parse(args) {
  const [words, flags] = [[], {}];
  let values = words;
  for (const arg of args) {
    if (arg.startsWith("--")) {
      flags[arg.slice(2)] ??= [];
      values = flags[arg.slice(2)];
    } else {
      values.push(arg);
    }
  }
  return { words, flags };
}

export class Az {
  groups = new Set();
  accounts = [];
  assignments = [];
  credentials = new Map();
  roles = [];
  /** How the next run of a job ends. */
  outcome = "Succeeded";
  #polls = 0;
  #revisions = new Map();

  constructor(standIn, note) {
    this.standIn = standIn;
    this.note = note;
    standIn.onChange = (method, resource) => this.#changed(method, resource);
  }

  async call(args, context) {
    const { words, flags } = parse(args);
    const command = words.join(" ");
    assert.ok(command in FLAGS, `az has no command ${command}`);
    const known = [...COMMON, ...FLAGS[command].split(" ")];
    for (const flag of Object.keys(flags)) assert.ok(known.includes(flag), `az ${command} has no --${flag}`);
    const value = Object.fromEntries(Object.entries(flags).map(([flag, [first]]) => [flag, first]));
    const answer = (await this.#answer(command, value, { ...context, flags })) ?? null;
    const result = value.query ? search(answer, value.query) : answer;
    if (value.output === "none") return "";
    return value.output === "tsv" ? [result ?? []].flat().join("\n") : JSON.stringify(result);
  }

  /** The revisions of an app that are active. */
  revisionsOf(id) {
    if (!this.#revisions.has(id)) this.#revisions.set(id, new Set());
    return this.#revisions.get(id);
  }

  #changed(method, { id, body }) {
    const [type, name] = id.split("/").slice(-2);
    const image = body?.properties?.template?.containers[0].image;
    if (type === "containerApps" && body) this.revisionsOf(id).add(newestOf(name, body));
    this.note([method === "DELETE" ? "delete" : "put", type, name, image].filter(Boolean).join(" "));
  }

  #find(value, type) {
    const id = `${subscription}/resourceGroups/${value["resource-group"]}/providers/${type}/${value.name}`;
    return this.standIn.sent.get(id.toLowerCase());
  }

  #answer(command, value, context) {
    if (command.startsWith("containerapp job")) return this.#answerAboutJob(command, value);
    if (command.startsWith("containerapp")) return this.#answerAboutApp(command, value, context.flags);
    if (command.startsWith("deployment group")) return this.#deploy(command, value, context);
    if (command.startsWith("role")) return this.#answerAboutRoles(command, value);
    if (command.startsWith("storage blob")) return this.#answerAboutBlob(command, value);
    const group = `${subscription}/resourceGroups/${value["resource-group"] ?? value.name}`;
    if (value["resource-group"]) assert.ok(this.groups.has(value["resource-group"]), `${group} is missing`);
    switch (command) {
      case "account show":
        return { id: path.basename(subscription), tenantId: path.basename(subscription) };
      case "ad signed-in-user show":
        return { id: "owner" };
      case "group exists":
        return this.groups.has(value.name);
      case "group create":
        this.groups.add(value.name);
        this.note(`create group ${value.name}`);
        return this.standIn.addExisting(group, { location: value.location });
      case "identity create":
      case "identity show":
        return { ...attributesOf(value.name), principalId: value.name };
      case "identity federated-credential create":
        return this.credentials.set(value["identity-name"], value.subject) && null;
      case "storage account list":
        return this.accounts;
      case "storage account create":
        this.note(`create account ${value.name}`);
        return this.accounts.push(value);
      case "storage container-rm create":
        return { id: `${value["storage-account"]}/${value.name}` };
      case "resource list":
        return [this.#find(value, value["resource-type"]) ?? []].flat();
      case "acr login":
      case "acr show":
        assert.ok([...this.standIn.sent.keys()].some((id) => id.endsWith(`/registries/${value.name}`)));
        return attributesOf(value.name);
    }
  }

  #answerAboutBlob(command, value) {
    const key = `${value["account-name"]}/${value["container-name"]}/${value.name}`;
    const { stored } = this.standIn.blobs;
    if (command.endsWith("exists")) return { exists: stored.has(key) };
    stored.set(key, { text: value.data, metadata: {} });
    this.note(`upload ${key}`);
  }

  #answerAboutRoles(command, value) {
    switch (command) {
      case "role assignment list":
        return this.assignments.filter(({ scope, role }) => scope === value.scope && role === value.role);
      case "role assignment delete":
        this.assignments = this.assignments.filter(({ id }) => id !== value.ids);
        return this.note("delete assignment");
      case "role assignment create": {
        const { role, scope, condition } = value;
        this.assignments.push({
          id: crypto.randomUUID(),
          principalId: value["assignee-object-id"],
          role,
          scope,
          condition,
        });
        return this.note(`assign ${role}`);
      }
      case "role definition list":
        return this.roles.filter(({ Name }) => Name === value.name).map(({ Name }) => ({ name: Name }));
      case "role definition create":
        this.roles.push(JSON.parse(value["role-definition"]));
        return this.note("create role");
    }
  }

  #answerAboutJob(command, value) {
    const { body } = this.#find(value, "Microsoft.App/jobs");
    if (command.endsWith("start")) {
      this.note(`start ${value.name} ${body.properties.template.containers[0].image}`);
      this.#polls = 0;
      return { name: `${value.name}-run` };
    }
    if (!command.includes("execution")) return body;
    this.#polls += 1;
    if (this.#polls < 3) return { properties: { status: "Running" } };
    this.note(`end ${value.name} ${this.outcome}`);
    return { properties: { status: this.outcome } };
  }

  #answerAboutApp(command, value, flags) {
    const { id, body } = this.#find(value, "Microsoft.App/containerApps");
    const [newest, active] = [newestOf(value.name, body), this.revisionsOf(id)];
    switch (command) {
      case "containerapp show": {
        // Every other answer says that the revision is still starting.
        this.#polls += 1;
        const isReady = this.#polls % 2 === 0;
        if (isReady && value.query.includes("Ready")) this.note(`ready ${value.name}`);
        const names = { latestRevisionName: newest, latestReadyRevisionName: isReady ? newest : null };
        return { properties: { ...body.properties, ...names } };
      }
      case "containerapp revision list":
        return [...active].map((name) => ({ name, properties: { active: true } }));
      case "containerapp revision deactivate":
        return active.delete(value.revision);
      case "containerapp ingress traffic set":
        for (const [label, weight] of flags["label-weight"].map((pair) => pair.split("="))) {
          body.properties.configuration.ingress.traffic.find((it) => it.label === label).weight = Number(weight);
        }
    }
  }

  /** Compiles with Bicep, as `az` does, and evaluates the template. */
  async #deploy(command, value, { flags, cwd, env }) {
    const [file, ...pairs] = flags.parameters;
    const { stdout: declared } = await run("bicep", ["build-params", "--no-restore", "--stdout", file], { cwd, env });
    const { templateJson, parametersJson } = JSON.parse(declared);
    const template = JSON.parse(templateJson);
    const given = Object.entries(JSON.parse(parametersJson).parameters).map(([name, it]) => [name, it.value]);
    for (const [, name, text] of pairs.map((pair) => pair.match(/^(\w+)=(.*)$/s))) {
      given.push([name, template.parameters[name].type.endsWith("tring") ? text : JSON.parse(text)]);
    }
    const { resources } = deployTemplate(template, Object.fromEntries(given), value["resource-group"]);
    if (command.endsWith("what-if")) return this.note("what-if");
    for (const resource of resources) {
      this.standIn.sent.set(resource.id.toLowerCase(), resource);
      this.#changed("PUT", resource);
    }
  }
}

const newestOf = (name, body) => `${name}--${body.properties.template.revisionSuffix || "unnamed"}`;
