// A real `terraform plan` judges what `diff` says, and what a new release does to a deployment of an earlier one.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, describe, test } from "node:test";
import YAML from "yaml";
import { Deployment } from "../support/plans.js";
import { seeded } from "../support/random.js";
import { subscription } from "../support/stand-in.js";
import { filesIn, folder, read, render, root, run, stowplan, write } from "../support/tools.js";
import { CREATED, FOUND, platform, SERVED } from "./plans/edits.js";

const registry = { sku: { name: "Basic" }, properties: { adminUserEnabled: false } };
const vault = { properties: { sku: { name: "standard", family: "A" } } };
const tenant = `${subscription}/resourceGroups/rg-tenant`;
const existing = {
  [tenant]: {},
  [`${tenant}/providers/Microsoft.ContainerRegistry/registries/acmeimages`]: registry,
  [`${platform}/Microsoft.App/managedEnvironments/cae-one`]: {},
  [`${platform}/Microsoft.App/managedEnvironments/cae-two`]: {},
  [`${platform}/Microsoft.App/managedEnvironments/cae-platform`]: {},
  [`${platform}/Microsoft.App/managedEnvironments/cae-platform/certificates/own`]: {},
  [`${platform.replace("rg-platform", "rg-second")}/Microsoft.App/managedEnvironments/cae-one`]: {},
  [`${platform}/Microsoft.ContainerRegistry/registries/imagesone`]: registry,
  [`${platform}/Microsoft.ContainerRegistry/registries/imagestwo`]: registry,
  [`${platform}/Microsoft.ContainerRegistry/registries/acmeimages`]: registry,
  [`${platform}/Microsoft.KeyVault/vaults/kv-platform`]: vault,
  [`${platform}/Microsoft.KeyVault/vaults/kv-orders-prod`]: vault,
  [`${platform}/Microsoft.ManagedIdentity/userAssignedIdentities/id-shared`]: {},
};
const values = { api_key: "secret", storage_key: "secret", site_exists: false };

const deployments = [];
after(async () => {
  for (const { value } of await Promise.allSettled(deployments)) value?.stop();
});

/** Applies are mostly waiting, so all begin at once. */
function deploy(directory, options) {
  const apply = (path) => Deployment.apply(path, { existing, values, ...options });
  const deployment = Promise.resolve(directory).then(apply);
  deployments.push(deployment);
  // The tests that await it report its failure.
  deployment.catch(() => {});
  return deployment;
}

/** Some edits at once. Those that do not fit together are drawn again. */
async function randomEdit(project, edits, seed) {
  const pick = seeded(seed * 7919);
  for (;;) {
    const names = [1, 2, 3].map(() => pick(Object.keys(edits)));
    try {
      const edited = names.reduce((all, name) => edits[name](all), structuredClone(project));
      await render(write(folder(), "stowplan.yaml", edited), "terraform");
      return { edited, names };
    } catch (error) {
      if (!(error instanceof TypeError || error instanceof assert.AssertionError)) throw error;
    }
  }
}

const ACTIONS = { destroy: "delete", replace: "replace", create: "create" };
const lines = (changes) => changes.map(({ action, address }) => `${action} ${address}`).sort();

function describeProject(name, edits, { stage, randomEdits }) {
  const file = path.join(import.meta.dirname, "plans", `${name}.yaml`);
  const project = YAML.parse(read(file));
  const deployment = deploy(render(file, "terraform"), { stage });

  async function assertAgreement(edited, message) {
    const newer = write(folder(), "stowplan.yaml", edited);
    const plan = await (await deployment).plan(await render(newer, "terraform"));
    const diff = await stowplan("diff", file, newer, "--format", "json", ...(stage ? ["--stage", stage] : []));
    const { changes } = JSON.parse(diff.stdout);
    const said = changes.filter(({ effect }) => effect in ACTIONS);
    assert.deepEqual(
      lines(said.map(({ effect, address }) => ({ action: ACTIONS[effect], address }))),
      lines(plan.filter(({ action }) => Object.values(ACTIONS).includes(action))),
      message,
    );
    const unnamed = plan.filter(({ address }) => !changes.some((change) => change.address === address));
    assert.deepEqual(unnamed, [], "whatever else the plan touches is named too");
    return plan;
  }

  describe(`diff agrees with the plan for ${name} neighbours`, { concurrency: 2 }, () => {
    test("no edit", async () => assert.deepEqual(await assertAgreement(project), []));
    for (const [title, edit] of Object.entries(edits)) {
      test(title, () => assertAgreement(edit(structuredClone(project))));
    }
    for (let seed = 1; seed <= randomEdits; seed++) {
      test(`random edits, seed ${seed}`, async (t) => {
        const { edited, names } = await randomEdit(project, edits, seed);
        t.diagnostic(names.join("; "));
        await assertAgreement(edited);
      });
    }
  });
  return { file, deployment };
}

describe("a deployment of format 1 loses nothing", { concurrency: 2 }, () => {
  // `crates/core/tests/addresses.rs` follows the addresses of the others.
  for (const name of ["positions", "awkward-names", "existing-neighbours"]) {
    const released = path.join(root, "tests/formats/1/deployed", name);
    const copy = folder();
    fs.cpSync(path.join(released, "terraform"), copy, { recursive: true });
    const deployment = deploy(copy, { values: { ...values, location: "westeurope" } });
    test(name, async () => {
      const plan = await (await deployment).plan(await render(path.join(released, "stowplan.yaml"), "terraform"));
      assert.ok(plan.length > 0, "something moves");
      assert.deepEqual(
        plan.filter(({ action }) => action !== "move"),
        [],
      );
    });
  }
});

const found = describeProject("found", FOUND, { randomEdits: 3 });
describeProject("created", CREATED, { stage: "dev", randomEdits: 6 });
const served = describeProject("served", SERVED, { randomEdits: 3 });

test("a protected database is not replaced, and the app has its generated password", async () => {
  const guarded = read(served.file).replace("storageGb: 64, protect: false", "storageGb: 32");
  const deployment = await served.deployment;
  await assert.rejects(
    deployment.plan(await render(write(folder(), "stowplan.yaml", guarded), "terraform")),
    /prevent_destroy/,
  );
  const server = deployment.azure.resources().find(({ name }) => name === "psql-shop-db-ab12");
  const app = deployment.azure.resources().find(({ name }) => name === "api");
  const url = new URL(app.properties.configuration.secrets.find(({ name }) => name === "db-url").value);
  assert.match(url.password, /^[A-Za-z0-9]{32}$/);
  assert.equal(url.password, server.properties.administratorLoginPassword);
});

test("azurerm gives a role assignment the GUID that Bicep works out", async () => {
  const ids = [...(await found.deployment).azure.sent.values()].map(({ id }) => id);
  const [scope, name] = ids.find((id) => id.includes("/roleAssignments/")).split("/providers/Microsoft.Authorization/");
  const holder = ids.find((id) => id.includes("/userAssignedIdentities/"));
  const modules = filesIn(await render(found.file, "bicep"), ".bicep").map((file) => read(file));
  const call = modules.join("").match(/guid\(.*\)/)[0];
  const directory = folder();
  write(directory, "main.bicep", "param name string\noutput name string = name\n");
  const filled = call.replace("registry.id", `'${scope}'`).replace("runtimeIdentityId", `'${holder}'`);
  const values = write(directory, "main.bicepparam", `using 'main.bicep'\nparam name = ${filled}\n`);
  const { parametersJson } = JSON.parse((await run("bicep", ["build-params", "--stdout", values])).stdout);
  assert.equal(`roleAssignments/${JSON.parse(parametersJson).parameters.name.value}`, name);
});
