// What each target deploys for the same inputs, in a form that can be compared.
import fs from "node:fs";
import path from "node:path";
import YAML from "yaml";
import { attributesOf, keysOf, StandIn, subscription, withReadOnlyFields } from "./stand-in.js";
import { binaries, filesIn, folder, init, read, run, write } from "./tools.js";

export const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
export const asVariables = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [snakeCase(name), value]));

/** Evaluates an ARM template that is deployed into `group`. */
export async function evaluateTemplate(template, values, group) {
  const directory = folder();
  const files = [write(directory, "template.json", template), write(directory, "values.json", values)];
  const { stdout } = await run(path.join(binaries, "examples/evaluate_template"), files);
  const fill = (_, type, ownGroup, name, attribute) => {
    if (type.endsWith("resourceGroups"))
      return attribute === "id" ? `${subscription}/resourceGroups/${name || group}` : group;
    if (attribute !== "id") return attributesOf(name)[attribute] ?? attribute;
    const [provider, ...kinds] = type.split("/");
    const steps = name.split("/").map((part, at) => `${kinds[at]}/${part}`);
    return `${subscription}/resourceGroups/${ownGroup || group}/providers/${provider}/${steps.join("/")}`;
  };
  return YAML.parse(stdout.replace(/<<([^|]*)\|([^|]*)\|([^|]*)\|(\w+)>>/g, fill));
}

/** Applies with the real azurerm, and returns what it sent. */
export async function applyAzurerm(directory, values, existing = {}) {
  const azure = await new StandIn().start();
  try {
    for (const [id, body] of Object.entries(existing)) azure.addExisting(id, body);
    write(directory, "terraform.tfvars.json", asVariables(values));
    await init(directory);
    await azure.apply(directory);
    return azure.resources();
  } finally {
    azure.stop();
  }
}

/** Runs a configuration that has no provider, and returns its outputs. */
export async function evaluateTerraform(directory, values) {
  const azure = await new StandIn().start();
  try {
    write(directory, "terraform.tfvars.json", asVariables(values));
    await init(directory);
    await azure.apply(directory, ["-compact-warnings"]);
    return JSON.parse((await run("terraform", ["output", "-json"], { cwd: directory })).stdout);
  } finally {
    azure.stop();
  }
}

const AZAPI_ARGUMENTS = `type name parent_id resource_id location tags identity body sensitive_body ignore_casing action
  response_export_values sensitive_response_export_values schema_validation_enabled`.split(/\s+/);

/** The azapi provider is not to be had, so Terraform evaluates each of its blocks as a call of this module. */
function azapiModule(ids) {
  const byName = (answer) => Object.fromEntries(ids.toReversed().map((id) => [path.basename(id), answer(id)]));
  const answers = byName((id) => withReadOnlyFields(id, { properties: { configuration: { ingress: {} } } }));
  const keys = byName((id) => keysOf(`${"/".repeat(8)}${path.basename(id)}`));
  return `${AZAPI_ARGUMENTS.map((name) => `variable "${name}" { default = null }`).join("\n")}
locals {
  name   = var.name != null ? var.name : basename(var.resource_id)
  type   = split("/", split("@", var.type)[0])
  path   = var.type == null || local.type[1] == "resourceGroups" ? local.type[1] : length(local.type) > 2 ? reverse(local.type)[0] : "providers/\${join("/", local.type)}"
  answer = try(jsondecode(${JSON.stringify(JSON.stringify(answers))})[local.name], null)
}
output "id" { value = var.resource_id != null ? var.resource_id : "\${var.parent_id}/\${local.path}/\${local.name}" }
output "output" { value = local.answer }
output "identity" { value = [{ principal_id = try(local.answer.properties.principalId, "") }] }
output "sensitive_output" { value = try(jsondecode(${JSON.stringify(JSON.stringify(keys))})[split("/", var.resource_id)[8]], null) }
output "name" { value = local.name }
output "sent" { value = { id = "\${coalesce(var.parent_id, "-")}/\${local.path}/\${local.name}", ${AZAPI_ARGUMENTS.map((name) => `${name} = var.${name}`).join(", ")} } }
`;
}

function merged(body, secrets) {
  if (Array.isArray(body) && secrets)
    return body.map((item) =>
      merged(
        item,
        secrets.find((it) => it.name === item.name),
      ),
    );
  if (typeof body !== "object" || !body || !secrets) return secrets ?? body;
  return Object.fromEntries(Object.keys({ ...body, ...secrets }).map((key) => [key, merged(body[key], secrets[key])]));
}

/** Evaluates the bodies of an azapi configuration. `names` are the names or ids of the resources that it may read. */
export async function evaluateAzapi(rendered, values, names) {
  const directory = folder();
  const created = [];
  const text = filesIn(rendered, ".tf")
    .filter((file) => !/(providers|versions|outputs)\.tf$/.test(file))
    .map((file) => read(file))
    .join("\n")
    .replace(/^(resource|data) "azapi_\w*resource\w*" "(\w+)" \{/gm, (_, kind, label) => {
      if (kind === "resource") created.push(label);
      return `module "${label}" {\n  source = "./azapi"`;
    })
    .replace(/^data "azapi_client_config".*/m, "")
    .replaceAll("data.azapi_client_config.current.tenant_id", `"${path.basename(subscription)}"`)
    .replace(/(data\.)?azapi_(update_)?resource(_action)?\.(?=\w)/g, "module.")
    .replace(/^ {2}identity \{/gm, "  identity = {")
    .replace(/^ {2}(lifecycle|timeouts) \{[^}]*\}/gm, "");
  const all = `output "all" {\n  sensitive = true\n  value = [${created.map((label) => `module.${label}[*].sent`)}]\n}`;
  write(directory, "main.tf", `${text}\n${all}\n`);
  write(directory, "azapi/main.tf", azapiModule(names));
  const outputs = await evaluateTerraform(directory, { ...values, subscriptionId: path.basename(subscription) });
  return outputs.all.value.flat().map(({ id, type, name, location, tags, identity, body, sensitive_body }) => {
    const ids = identity?.identity_ids && Object.fromEntries(identity.identity_ids.map((id) => [id, {}]));
    const own = identity && { type: identity.type.replace(" ", ""), ...(ids && { userAssignedIdentities: ids }) };
    const head = Object.entries({ name, location, tags, identity: own }).filter(([, value]) => value);
    const [kind, apiVersion] = type.split("@");
    return { id, type: kind, apiVersion, ...Object.fromEntries(head), ...merged(body, sensitive_body) };
  });
}

/** Defaults of Azure's that azurerm spells out. docs/targets.md lists these and the other harmless differences. */
const DEFAULTS = {
  maxReplicas: 10,
  cooldownPeriod: 300,
  pollingInterval: 30,
  maxExecutions: 100,
  transport: "auto",
  appProtocol: "http",
  scheme: "HTTP",
  periodSeconds: 10,
  timeoutSeconds: 1,
  failureThreshold: 3,
  successThreshold: 1,
  type: "None",
};
const ZERO_IS_DEFAULT = ["exposedPort", "minReplicas", "minExecutions", "initialDelaySeconds"];
const UNORDERED = ["secrets", "probes", "rules", "workloadProfiles"];

export function normalised(value, key) {
  if (Array.isArray(value)) {
    const items = value.map((item) => normalised(item) ?? item);
    // A route's rules have no names, and their order matters.
    const nameOf = (item) => item.name ?? item.type ?? "";
    if (UNORDERED.includes(key)) items.sort((a, b) => nameOf(a).localeCompare(nameOf(b)));
    return items.length ? items : undefined;
  }
  if (value && typeof value === "object") {
    if (key === "userAssignedIdentities") return normalised(Object.keys(value).sort());
    const entries = Object.entries(value).map(([name, child]) => [
      name === "managedEnvironmentId" ? "environmentId" : name,
      normalised(child, name),
    ]);
    const kept = entries.filter(([, child]) => child !== undefined);
    return kept.length ? Object.fromEntries(kept) : undefined;
  }
  if (key === "type" || key === "identity")
    return value === "None" || !value ? undefined : value.replace(", ", ",").replace(/^System$/, "system");
  const isEmpty = value === null || value === "" || value === false || (value === 0 && ZERO_IS_DEFAULT.includes(key));
  return isEmpty || DEFAULTS[key] === value ? undefined : value;
}

/** The apps, jobs and environments with their contents, by type and name. */
export function comparable(resources) {
  const own = resources.filter(({ type }) => /^Microsoft\.App\/(?!.*Certificates)/i.test(type));
  const entry = ({ type, name, location, tags, identity, properties }) => [
    `${type.toLowerCase()} ${name.split("/").at(-1)}`,
    // azurerm cannot send the mode. A note says so.
    normalised({ location, tags, identity, properties: { ...properties, environmentMode: undefined } }),
  ];
  return Object.fromEntries(own.map(entry));
}

/** Values for the inputs that a definition leaves open, and those of a stage or of its last. */
export function inputsOf(file, wanted) {
  const definition = YAML.parse(fs.readFileSync(file, "utf8"));
  const [stage, own] = Object.entries(definition.stages ?? {}).findLast(([name]) => !wanted || name === wanted) ?? [];
  const values = {
    location: "westeurope",
    unique: "ab12",
    webRelease: "r1",
    webBlue: "r1",
    ...(stage && { stage }),
    ...own?.inputs,
  };
  for (const [name, input] of Object.entries(definition.inputs ?? {})) {
    if (input.secret) values[name] = `the "secret" \\ \${of} ${name}`;
    if (name === "busId")
      values[name] = `${subscription}/resourceGroups/rg-bus/providers/Microsoft.ServiceBus/namespaces/sb`;
  }
  for (const key of Object.keys({ ...definition.apps, ...definition.jobs })) values[`${key}Exists`] = false;
  const group =
    definition.resourceGroup?.name?.replace(/\$\{\{ stage }}/, stage) ??
    ["rg", definition.name, stage].filter(Boolean).join("-");
  return { values, group };
}
