// Deploys an ARM template into a model of Azure. It shares no code with Stowplan.
//
// A resource may read only what it waits for, so a missing dependency fails here every time, and not just now and then.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { keysOf, subscription, withReadOnlyFields } from "./stand-in.js";

const TOKEN = /\s*('(?:[^']|'')*'|-?\d+|\w+|[(),.[\]])/gy;

/** Reads an expression as nested arrays: `[function, ...arguments]`, or `["member", of, key]`. */
function parse(source) {
  const tokens = [...source.matchAll(TOKEN)].map((match) => match[1]);
  const expression = () => {
    const token = tokens.shift();
    if (token.startsWith("'")) return token.slice(1, -1).replaceAll("''", "'");
    if (/^-?\d/.test(token)) return Number(token);
    let node = [token.toLowerCase()];
    tokens.shift();
    while (tokens[0] !== ")") {
      node.push(expression());
      if (tokens[0] === ",") tokens.shift();
    }
    tokens.shift();
    while (tokens[0] === "." || tokens[0] === "[") {
      const isIndex = tokens.shift() === "[";
      node = ["member", node, isIndex ? expression() : tokens.shift()];
      if (isIndex) tokens.shift();
    }
    return node;
  };
  return expression();
}

function guid(...parts) {
  const namespace = Buffer.from("11fb06fb712d4ddd98c7e71bbd588830", "hex");
  const bytes = createHash("sha1").update(namespace).update(parts.join("-")).digest();
  bytes[6] = (bytes[6] & 0x0f) | 0x50;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString("hex", 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function pathOf(type, names) {
  const [provider, ...kinds] = type.split("/");
  assert.equal(names.length, kinds.length, `${type} cannot be named ${names}`);
  return `/providers/${provider}/${kinds.map((kind, at) => `${kind}/${names[at]}`).join("/")}`;
}

function member(value, key) {
  const own = Object.keys(value).find((it) => it.toLowerCase() === String(key).toLowerCase());
  assert.ok(own !== undefined, `${JSON.stringify(value)} has no ${key}`);
  return value[own];
}

const PURE = {
  member,
  guid,
  and: (...all) => all.every(Boolean),
  bool: (value) => String(value) === "true",
  concat: (...lists) => lists.flat(),
  createarray: (...items) => items,
  createobject: (...pairs) => Object.fromEntries(pairs.flatMap((key, at) => (at % 2 ? [] : [[key, pairs[at + 1]]]))),
  equals: (a, b) => a === b,
  extensionresourceid: (scope, type, ...names) => scope + pathOf(type, names),
  false: () => false,
  format: (text, ...values) => text.replace(/{{|}}|{(\d+)}/g, (found, at) => (at ? values[at] : found[0])),
  int: Number,
  json: JSON.parse,
  mul: (a, b) => a * b,
  not: (value) => !value,
  null: () => null,
  replace: (text, from, to) => text.replaceAll(from, to),
  split: (text, at) => text.split(at),
  startswith: (text, start) => text.toLowerCase().startsWith(start.toLowerCase()),
  string: String,
  sub: (a, b) => a - b,
  subscription: () => ({ subscriptionId: subscription.split("/")[2], tenantId: subscription.split("/")[2] }),
  subscriptionresourceid: (type, ...names) => subscription + pathOf(type, names),
  true: () => true,
  union: (...objects) => Object.assign({}, ...objects),
  uricomponent: (text) =>
    encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`),
};

/** The parts that a resource has without being asked. */
const BUILT_IN = /\/(\w+services\/default|authorizationrules\/rootmanagesharedaccesskey)$/;

class Template {
  /** `known` holds, by lower-case id, what is sure to be there before this template starts. */
  constructor(template, values, group, known) {
    Object.assign(this, { template, group, known, visible: known });
    this.values = {};
    for (const [name, { defaultValue, minLength = 0, allowedValues }] of Object.entries(template.parameters ?? {})) {
      const value = values[name] ?? this.evaluate(defaultValue);
      assert.ok(value !== undefined, `The parameter ${name} has no value`);
      assert.ok(!minLength || value.length >= minLength, `The parameter ${name} is too short`);
      assert.ok(!allowedValues || allowedValues.includes(value), `The parameter ${name} cannot be ${value}`);
      this.values[name] = value;
    }
  }

  evaluate(value) {
    if (Array.isArray(value)) return value.map((item) => this.evaluate(item));
    if (value && typeof value === "object") {
      return Object.fromEntries(Object.entries(value).map(([key, it]) => [this.evaluate(key), this.evaluate(it)]));
    }
    if (typeof value !== "string" || !value.startsWith("[") || !value.endsWith("]")) return value;
    return value.startsWith("[[") ? value.slice(1) : this.#call(parse(value.slice(1, -1)));
  }

  #call(node) {
    if (!Array.isArray(node)) return node;
    const [name, ...rest] = node;
    if (name === "if") return this.#call(rest[this.#call(rest[0]) ? 1 : 2]);
    const values = rest.map((argument) => this.#call(argument));
    if (name === "parameters") return member(this.values, values[0]);
    if (name === "variables") return this.evaluate(member(this.template.variables, values[0]));
    if (name === "resourcegroup") return { id: this.#groupId(), name: this.group, location: "westeurope" };
    if (name === "resourceid") {
      const at = values.findIndex((value) => /^Microsoft\.\w+\//.test(value));
      return this.#groupId(values[at - 1]) + pathOf(values[at], values.slice(at + 1));
    }
    if (name === "reference") return values[2] ? this.#find(values[0]) : this.#find(values[0]).properties;
    if (name.startsWith("list")) {
      assert.equal(name, values[0].includes("/registries/") ? "listcredentials" : "listkeys");
      return this.#find(values[0]) && keysOf(values[0]);
    }
    return member(PURE, name)(...values);
  }

  #groupId(name = this.group) {
    return `${subscription}/resourceGroups/${name}`;
  }

  #find(id) {
    const found = this.visible.get(id.toLowerCase().replace(BUILT_IN, ""));
    assert.ok(found, `${id} is read before it is sure to be there`);
    return found;
  }

  #idOf(resource) {
    const [type, name, scope, group] = ["type", "name", "scope", "resourceGroup"].map((key) =>
      this.evaluate(resource[key]),
    );
    const own = pathOf(type, name.split("/"));
    if (!scope) return this.#groupId(group) + own;
    return (scope.startsWith("/") ? scope : `${this.#groupId()}/providers/${scope}`) + own;
  }

  /** Gives what it has created, each with the ids of all that it has waited for. */
  deploy() {
    const isOn = (resource) => this.evaluate(resource.condition ?? true);
    const declared = new Map(this.template.resources.map((it) => [this.#idOf(it).toLowerCase(), it]));
    assert.equal(declared.size, this.template.resources.length, "Two resources have one id");
    const results = new Map();
    const deployOne = (key, waiting) => {
      assert.ok(declared.has(key), `${key} is waited for, and not declared`);
      assert.ok(!waiting.includes(key), `${key} waits for itself`);
      if (!results.has(key)) {
        const resource = declared.get(key);
        // What is switched off passes on none of its dependencies.
        const needs = isOn(resource) ? this.evaluate(resource.dependsOn ?? []) : [];
        const before = needs.flatMap((id) => deployOne(id.toLowerCase(), [...waiting, key]));
        this.visible = new Map([...this.known, ...before.map((it) => [it.id.toLowerCase(), it.answer])]);
        results.set(key, isOn(resource) ? [...new Set(before), ...this.#create(resource)] : []);
      }
      return results.get(key);
    };
    const created = [...new Set([...declared.keys()].flatMap((key) => deployOne(key, [])))];
    this.visible = new Map([...this.known, ...created.map((it) => [it.id.toLowerCase(), it.answer])]);
    return created;
  }

  #create(resource) {
    const { condition, dependsOn, scope, type, apiVersion, name, ...content } = resource;
    const [id, after] = [this.#idOf(resource), [...this.visible.keys()]];
    if (type === "Microsoft.Resources/deployments") {
      const given = Object.entries(this.evaluate(content.properties.parameters)).map(([key, it]) => [key, it.value]);
      const group = this.evaluate(content.resourceGroup) ?? this.group;
      const inner = new Template(content.properties.template, Object.fromEntries(given), group, this.visible);
      return [...inner.deploy(), { id, answer: { properties: { outputs: inner.outputs() } } }];
    }
    const parent = id.replace(/(\/providers\/Microsoft\.Authorization)?\/[^/]+\/[^/]+$/, "");
    if (!/\/providers\/[^/]+$|\/resourceGroups\/[^/]+$/.test(parent)) this.#find(parent);
    const body = this.evaluate(content);
    return [{ id, type, apiVersion, body, after, answer: withReadOnlyFields(id, body) }];
  }

  outputs() {
    return this.evaluate(this.template.outputs ?? {});
  }
}

/** `existing` has a body for each id. Gives each resource's id, type, body, and the ids that it comes `after`. */
export function deployTemplate(template, values, group, existing = {}) {
  const known = Object.entries(existing).map(([id, body]) => [id.toLowerCase(), withReadOnlyFields(id, body)]);
  const main = new Template(template, values, group, new Map(known));
  const resources = main.deploy().filter((resource) => resource.type);
  return { resources, outputs: main.outputs() };
}
