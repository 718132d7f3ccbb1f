// Real Bicep, Microsoft's API types and azd's schema judge the targets that ARM deploys.
import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";
import YAML from "yaml";
import { evaluateTemplate, inputsOf, snakeCase } from "../support/deployments.js";
import { assertMatchesTypes, azureYamlValidator, needsSchemas } from "../support/schemas.js";
import {
  assertBicepFormatted,
  buildAll,
  buildBicep,
  example,
  examples,
  filesIn,
  fixture,
  folder,
  hasServices,
  nameOf,
  read,
  readJson,
  render,
  root,
  run,
  write,
} from "../support/tools.js";

const all = [...examples, ...filesIn(path.join(root, "tests/fixtures"), ".yaml")];
// `services.test.js` compiles and deploys the others.
const definitions = all.filter((file) => !hasServices(file));
// Under azd, a pipeline cannot stage a release that it builds.
const forAzd = definitions.filter((file) => nameOf(file) !== "shipped");

describe("bicep", () => {
  for (const file of definitions) {
    test(`${nameOf(file)} builds without a warning`, async (t) => {
      const template = await buildBicep(path.join(await render(file, "bicep"), "main.bicep"));
      await t.test("and matches the API's types", needsSchemas, async () => {
        const { values, group } = inputsOf(file);
        const resources = await evaluateTemplate(template, { ...values, cpu: "1" }, group);
        assertMatchesTypes(resources);
      });
    });
  }

  test("a registry's password is listed as its credentials, and no input hides a function", async () => {
    const definition = YAML.parse(read(example("web-app")));
    definition.inputs = { environment: {}, listCredentials: {} };
    definition.registry = { adminUser: true };
    const { configuration, template } = definition.apps.web;
    configuration.secrets = [{ name: "registry", value: "${{ registry.adminPassword }}" }];
    template.containers[0].env = [
      { name: "VAULT", value: "${{ inputs.environment }}${{ inputs.listCredentials }}${{ azure.keyVaultSuffix }}" },
      { name: "REGISTRY", secretRef: "registry" },
    ];
    const file = write(folder(), "stowplan.yaml", YAML.stringify(definition));
    const compiled = await buildBicep(path.join(await render(file, "bicep"), "main.bicep"));
    for (const text of [JSON.stringify(compiled), read(await render(file, "arm"), "azuredeploy.json")]) {
      assert.match(text, /listCredentials\(resourceId\('Microsoft.ContainerRegistry/);
    }
  });

  test("the azd projects build without a warning", async () => {
    for (const file of [...forAzd, example("web-postgres"), fixture("sign-in-and-routes")]) {
      const infra = path.join(await render(file, "azd-bicep"), "infra");
      const { parameters } = await buildBicep(path.join(infra, "main.bicep"));
      const passed = readJson(infra, "main.parameters.json").parameters;
      for (const [name, { type }] of Object.entries(parameters))
        assert.equal(name in passed, type !== "securestring", name);
    }
  });

  test("the formatter leaves every file alone", async () => {
    const outputs = await Promise.all([
      ...definitions.map((file) => render(file, "bicep")),
      ...forAzd.map((file) => render(file, "azd-bicep")),
    ]);
    await assertBicepFormatted(outputs.flatMap((out) => filesIn(out, ".bicep")));
  });

  test("a stage's parameter file builds, with secrets from the environment", async () => {
    const file = fixture("every-azurerm-field");
    const { values } = inputsOf(file);
    const env = {
      ...process.env,
      ...Object.fromEntries(
        ["storageKey", "apiKey"].map((name) => [`PARAM_${snakeCase(name).toUpperCase()}`, values[name]]),
      ),
    };
    const { stdout } = await run(
      "bicep",
      ["build-params", "--no-restore", "--stdout", path.join(await render(file, "bicep"), "prod.bicepparam")],
      { env },
    );
    const { parameters } = JSON.parse(JSON.parse(stdout).parametersJson);
    assert.deepEqual(
      [parameters.maxReplicas, parameters.cpu, parameters.apiKey],
      [{ value: 20 }, { value: "1" }, { value: values.apiKey }],
    );
  });

  test("every corrected mistake renders and builds", async () => {
    const twins = filesIn(path.join(root, "tests/mistakes")).filter((file) => path.basename(file).startsWith("good."));
    const mains = [];
    for (const file of twins) mains.push(path.join(await render(file, "bicep"), "main.bicep"));
    await buildAll(mains);
  });

  test("azure.yaml passes azd's schema", needsSchemas, async () => {
    const assertValid = azureYamlValidator();
    for (const file of all.filter((file) => nameOf(file) !== "shipped")) {
      for (const target of ["azd-bicep", "azd-terraform"].filter(
        (it) => it === "azd-bicep" || nameOf(file) !== "secret-store",
      )) {
        const out = await render(file, target);
        const project = YAML.parse(read(out, "azure.yaml"));
        assertValid(project);
        const code = filesIn(path.join(out, "infra"))
          .map((it) => read(it))
          .join("");
        for (const [name, service] of Object.entries(project.services ?? {})) {
          assert.equal(service.language, "docker");
          assert.match(code, new RegExp(`azd-service-name'? *[:=] ["']${name}["']`));
          assert.match(code, /AZURE_CONTAINER_REGISTRY_ENDPOINT/);
        }
      }
    }
    assert.throws(() => assertValid({ name: "X" }));
  });
});
