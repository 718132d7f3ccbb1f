// Every item of every list is bound to a switch. The real tools judge the output, and a model of ARM what it deploys.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import YAML from "yaml";
import { deployTemplate } from "../support/arm.js";
import { subscription } from "../support/stand-in.js";
import { buildAll, fixture, folder, read, readJson, render, validateAll, write } from "../support/tools.js";

const ACCOUNT = `${subscription}/resourceGroups/rg-data/providers/Microsoft.Storage/storageAccounts/stdata`;
const SWITCH = "${{ inputs.isOn }}";

/** A copy in which `change` has had each item of a list, but for a first container. It may leave the item out. */
function withItems(value, change, key) {
  if (Array.isArray(value)) {
    const isItem = (item, at) => typeof item === "object" && !(key === "containers" && at === 0);
    const items = value.map((item) => withItems(item, change));
    return items.flatMap((item, at) => (isItem(item, at) ? change(item, key) : item));
  }
  if (typeof value !== "object" || !value) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, withItems(inner, change, name)]));
}

function variant(name, change) {
  const project = withItems(YAML.parse(read(fixture(name))), change);
  return write(folder(), "stowplan.yaml", { ...project, inputs: { ...project.inputs, isOn: { default: true } } });
}

const switched = (item) => ({ ...item, enabled: SWITCH });
const FIXTURES = ["every-azurerm-field", "every-azapi-field", "sign-in-and-routes"];

test("Terraform and Bicep accept a switch on every item", async () => {
  const outputs = (target) => Promise.all(FIXTURES.map((name) => render(variant(name, switched), target)));
  await validateAll([await render(variant(FIXTURES[0], switched), "terraform")]);
  await buildAll((await outputs("bicep")).map((out) => path.join(out, "main.bicep")));
});

test("an item is deployed with its switch on, and not with it off", async () => {
  const LISTS = ["env", "probes", "volumeMounts", "rules", "ipSecurityRestrictions", "initContainers", "grants"];
  const inLists = (change) => (item, key) => (LISTS.includes(key) ? change(item) : item);
  const deployed = async (change, isOn) => {
    const out = await render(variant("every-azurerm-field", inLists(change)), "arm");
    const values = { stage: "dev", storageKey: "a", apiKey: "b", isOn };
    const { resources } = deployTemplate(readJson(out, "azuredeploy.json"), values, "rg", { [ACCOUNT]: {} });
    const withoutEmptyLists = (_, value) => (Array.isArray(value) && value.length === 0 ? undefined : value);
    return Object.fromEntries(
      resources.map(({ id, body }) => [id, JSON.parse(JSON.stringify(body, withoutEmptyLists))]),
    );
  };
  assert.deepEqual(await deployed(switched, true), await deployed((item) => item, true));
  assert.deepEqual(await deployed(switched, false), await deployed((item) => ({ ...item, enabled: false }), true));
  assert.notDeepEqual(await deployed(switched, false), await deployed(switched, true));
});
