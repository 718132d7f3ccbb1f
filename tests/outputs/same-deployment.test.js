// Switching the target never changes what runs.
import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";
import YAML from "yaml";
import { applyAzurerm, comparable, evaluateAzapi, evaluateTemplate, inputsOf } from "../support/deployments.js";
import { assertMatchesTypes, needsSchemas } from "../support/schemas.js";
import { subscription } from "../support/stand-in.js";
import {
  buildBicep,
  example,
  filesIn,
  fixture,
  folder,
  nameOf,
  read,
  readJson,
  render,
  stowplan,
  TARGETS,
  withoutServices,
  write,
} from "../support/tools.js";

const platform = `${subscription}/resourceGroups/rg-platform/providers`;
const EXISTING = {
  [`${platform}/Microsoft.ContainerRegistry/registries/acmeimages`]: {
    sku: { name: "Basic" },
    properties: { adminUserEnabled: false },
  },
  [`${platform}/Microsoft.KeyVault/vaults/kv-orders-prod`]: { properties: { sku: { name: "standard", family: "A" } } },
};

async function viaTemplate(file, { values, group }) {
  return evaluateTemplate(readJson(await render(file, "arm"), "azuredeploy.json"), values, group);
}

async function viaBicep(file, { values, group }) {
  return evaluateTemplate(await buildBicep(path.join(await render(file, "bicep"), "main.bicep")), values, group);
}

async function viaAzapi(file, { values }, reference) {
  const names = [...reference.map(({ name }) => name), "acmeimages", "kv-orders-prod"];
  return evaluateAzapi(await render(file, "azapi"), values, names);
}

/** The fixture without the neighbours whose own APIs the stand-in does not play. */
function withoutSlowNeighbours(file) {
  const text = read(file).replaceAll(/\$\{\{ appInsights.connectionString }}/g, "${{ inputs.apiKey }}");
  const { appInsights, keyVault, ...definition } = YAML.parse(text);
  definition.environment.daprTracing = false;
  definition.keyVault = { name: "kv-orders-prod", existing: true, resourceGroup: "rg-platform" };
  definition.network = { subnetId: `${platform}/Microsoft.Network/virtualNetworks/vnet/subnets/apps` };
  // azurerm never sends it, which a finding reports.
  delete definition.apps.web.configuration.ingress.ipSecurityRestrictions[0].description;
  for (const app of Object.values(definition.apps)) delete app.lock;
  return write(folder(), path.basename(file), definition);
}

describe("every target deploys the same", { concurrency: 4 }, () => {
  for (const file of [...withoutServices, withoutSlowNeighbours(fixture("every-azurerm-field"))]) {
    test(nameOf(file), async (t) => {
      const inputs = inputsOf(file);
      const reference = await viaTemplate(file, inputs);
      const expected = comparable(reference);
      assert.ok(Object.keys(expected).length >= 2);
      assert.deepEqual(comparable(await viaBicep(file, inputs)), expected, "Bicep");
      const bodies = await viaAzapi(file, inputs, reference);
      assert.deepEqual(comparable(bodies), expected, "azapi");
      await t.test("azapi's bodies match the API's types", needsSchemas, () => assertMatchesTypes(bodies));
      assert.deepEqual(
        comparable(await applyAzurerm(await render(file, "terraform"), inputs.values, EXISTING)),
        expected,
      );
    });
  }

  test("with the settings that azurerm lacks", async () => {
    const file = fixture("every-azapi-field");
    const inputs = inputsOf(file);
    const reference = await viaTemplate(file, inputs);
    assert.deepEqual(comparable(await viaBicep(file, inputs)), comparable(reference));
    assert.deepEqual(comparable(await viaAzapi(file, inputs, reference)), comparable(reference));
  });

  test("and a wrong mapping shows", async () => {
    const file = example("web-app");
    const inputs = inputsOf(file);
    const out = await render(file, "terraform");
    write(out, "app-web.tf", read(out, "app-web.tf").replace(/ *success_count_threshold.*\n/, ""));
    const sent = comparable(await applyAzurerm(out, inputs.values));
    const expected = comparable(await viaTemplate(file, inputs));
    assert.throws(() => assert.deepEqual(sent, expected), /successThreshold: 3/);
  });
});

describe("render, import and render again deploys the same", () => {
  for (const file of withoutServices) {
    for (const target of ["terraform", "terraform-module", "azapi", "cloudastro", "bicep", "arm", "marketplace"]) {
      if (target === "cloudastro" && nameOf(file) === "outside-bus") continue;
      test(`${nameOf(file)} through ${target}`, async () => {
        const inputs = inputsOf(file);
        // A module has a call for each stage, and a package has no stages at all.
        const { stage } = inputs.values;
        const root = target === "terraform-module" && stage ? ["--root", `examples/${stage}`] : [];
        // A package's roles name a delegated identity, which only a managed application has.
        const accepted = target === "marketplace" ? ["--accept-changes"] : [];
        const imported = await stowplan("import", await render(file, target), ...root, ...accepted);
        assert.equal(imported.status, 0, imported.stderr);
        const again = write(folder(), "stowplan.yaml", imported.stdout);
        const values = {
          ...inputsOf(again).values,
          ...inputs.values,
          stageName: stage,
          subscriptionId: path.basename(subscription),
        };
        const [before, after] = [await viaTemplate(file, inputs), await viaTemplate(again, { ...inputs, values })];
        assert.deepEqual(comparable(after), comparable(before));
      });
    }
  }
});

describe("text arrives unchanged", () => {
  const PIECES = [
    '"',
    "'",
    "'''",
    "\\",
    "\\n",
    "\n",
    "\t",
    "$",
    "${",
    "$${",
    "%{",
    "%%{",
    "${{",
    "}}",
    "{0}",
    "[",
    "[[",
    "]",
    "yes",
    "010",
    "🚀",
    "é",
    "#",
    ": ",
    "//",
    " ",
  ];
  // Terraform's plugin SDK takes a key that starts with a percent sign for the size of its map.
  const asKey = (text) => `${text.replace(/^%/, "k%")}k`;
  const spelt = (text) => text.replaceAll("${{", () => "${{ '${{' }}");

  test("in every target, beside references, and no secret is written", async () => {
    let seed = 20261225;
    const random = (below) => {
      seed = (seed * 48271) % 2147483647;
      return seed % below;
    };
    const texts = [
      ...PIECES,
      "[x]",
      "[[x]",
      ...Array.from({ length: 120 }, () =>
        Array.from({ length: 1 + random(5) }, () => PIECES[random(PIECES.length)]).join(""),
      ),
    ];
    const some = [...new Set(texts)].slice(20, 50);
    const inputs = Object.fromEntries(
      some.map((text, at) => [`text${"x".repeat(at)}`, { default: spelt(text), description: spelt(text) }]),
    );
    const definition = {
      stowplan: 1,
      name: "texts",
      location: "westeurope",
      inputs: { middle: { default: "M" }, ...inputs },
      apps: {
        web: {
          tags: Object.fromEntries(some.map((text, at) => [`tag${at}`, spelt(text)])),
          configuration: { secrets: [{ name: "key", value: "hunter2-in-the-file" }] },
          template: {
            containers: [
              {
                name: "web",
                image: "nginx",
                args: [...texts.map(spelt), ...Object.keys(inputs).map((name) => `\${{ inputs.${name} }}`)],
                env: texts.map((text, at) => ({
                  name: `V${at}`,
                  value: `${spelt(text)}\${{ inputs.middle }}${spelt(text)}`,
                })),
              },
            ],
            scale: {
              minReplicas: 1,
              rules: [
                {
                  name: "r",
                  custom: {
                    type: "mysql",
                    metadata: Object.fromEntries(some.map((text) => [asKey(text), spelt(text)])),
                  },
                },
              ],
            },
          },
        },
      },
    };
    const file = write(folder(), "stowplan.json", definition);
    const given = { values: { webKey: "given" }, group: "rg-texts" };
    const reference = await viaTemplate(file, given);
    const app = reference.find(({ name }) => name === "web");
    const [container] = app.properties.template.containers;
    assert.deepEqual(container.args, [...texts, ...some]);
    assert.deepEqual(
      container.env.map(({ value }) => value),
      texts.map((text) => `${text}M${text}`),
    );
    assert.deepEqual(Object.keys(app.properties.template.scale.rules[0].custom.metadata), some.map(asKey));

    const expected = comparable(reference);
    assert.deepEqual(comparable(await viaBicep(file, given)), expected);
    assert.deepEqual(comparable(await viaAzapi(file, given, reference)), expected);
    assert.deepEqual(comparable(await applyAzurerm(await render(file, "terraform"), given.values)), expected);
    for (const target of TARGETS) {
      for (const output of filesIn(await render(file, target))) assert.doesNotMatch(read(output), /hunter2/);
    }
  });
});
