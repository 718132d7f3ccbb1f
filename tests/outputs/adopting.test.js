// Projects that Stowplan did not write are deployed to the stand-in, and then adopted as the README says.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import YAML from "yaml";
import { deployTemplate } from "../support/arm.js";
import { snakeCase } from "../support/deployments.js";
import { StandIn, subscription } from "../support/stand-in.js";
import { buildBicep, filesIn, folder, init, read, render, run, stowplan, write } from "../support/tools.js";

const project = (name) => path.join(import.meta.dirname, "adopted", name);

async function standIn(t) {
  const azure = await new StandIn().start();
  t.after(() => azure.stop());
  return azure;
}

async function adopt(name) {
  const file = path.join(folder(), "stowplan.yaml");
  const { status, stderr } = await stowplan("import", project(name), "--adopt", "--out", file);
  assert.equal(status, 0, stderr);
  return file;
}

/** What a plan would do to each address that it does not leave as it is. */
async function plan(azure, cwd, args) {
  const options = { cwd, env: azure.env };
  await run("terraform", ["plan", "-input=false", "-no-color", "-out=plan", ...args], options);
  const { resource_changes } = JSON.parse((await run("terraform", ["show", "-json", "plan"], options)).stdout);
  const managed = resource_changes.filter(({ mode }) => mode === "managed");
  const withAction = (action) => managed.filter(({ change }) => change.actions.includes(action));
  const changedIn = ({ address, change: { before, after } }) =>
    Object.keys(before)
      .filter((key) => JSON.stringify(before[key] ?? null) !== JSON.stringify(after[key] ?? null))
      .map((key) => `${address}.${key}: ${JSON.stringify(before[key])} to ${JSON.stringify(after[key])}`);
  return {
    created: withAction("create").map(({ address }) => address),
    destroyed: withAction("delete").map(({ address }) => address),
    forgotten: withAction("forget").map(({ address }) => address),
    updated: withAction("update").flatMap(changedIn),
    imported: managed.filter(({ change }) => change.importing).map(({ address }) => address),
  };
}

/** The value that each invented input stands for, from the old state. */
async function inventedValues(file, cwd) {
  const { values } = JSON.parse((await run("terraform", ["show", "-json"], { cwd })).stdout);
  const inModule = (module) => [...(module.resources ?? []), ...(module.child_modules ?? []).flatMap(inModule)];
  const valueAt = (expression) => {
    const [, address, attribute] = expression.match(/(.*)\.(\w+)$/);
    return inModule(values.root_module).find((resource) => resource.address === address).values[attribute];
  };
  const invented = Object.entries(YAML.parse(read(file)).inputs ?? {}).filter(([, input]) => input.importedFrom);
  return Object.fromEntries(invented.map(([key, input]) => [snakeCase(key), valueAt(input.importedFrom)]));
}

async function assertAdopted(t, name, { stage, forgotten }) {
  const [azure, directory, file] = [await standIn(t), folder(), await adopt(name)];
  fs.cpSync(project(name), directory, { recursive: true });
  await init(directory, { withBackend: true });
  await azure.apply(directory, ["-parallelism=30", ...(stage ? [`-var-file=envs/${stage}.tfvars`] : [])]);
  const values = write(folder(), "values.tfvars.json", await inventedValues(file, directory));

  for (const old of filesIn(directory, ".tf")) fs.rmSync(old);
  await render(file, "terraform", directory);
  await init(directory, { withBackend: true });
  const valuesFiles = [`-var-file=${values}`, ...(stage ? [`-var-file=${stage}.tfvars`] : [])];
  const result = await plan(azure, directory, valuesFiles);
  assert.deepEqual(
    { ...result, forgotten: result.forgotten.sort() },
    { created: [], destroyed: [], updated: [], imported: [], forgotten },
  );
  assert.deepEqual(await destroyedByDiff(name, file, stage), []);

  const careless = write(folder(), "stowplan.yaml", withSlips(YAML.parse(read(file))));
  await render(careless, "terraform", directory);
  const { destroyed } = await plan(azure, directory, valuesFiles);
  assert.notDeepEqual(destroyed, []);
  assert.deepEqual(await destroyedByDiff(name, careless, stage), blocksOf(destroyed));
}

/** It forgets one resource that was to be left running, and where the first app was. */
function withSlips(definition) {
  const { resources, leave } = definition.adopt;
  leave.pop();
  resources[Object.keys(resources).find((address) => address.startsWith("azurerm_container_app."))] = {};
  return definition;
}

/** `diff` names what was left running by its block, where a plan names each instance. */
const blocksOf = (addresses) => [...new Set(addresses.map((address) => address.replace(/\[[^\]]*\]/g, "")))].sort();

async function destroyedByDiff(name, file, stage) {
  const { stdout } = await stowplan("diff", project(name), file, "--format=json", ...(stage ? ["--stage", stage] : []));
  const destroyed = JSON.parse(stdout).changes.filter(({ effect }) => effect === "destroy");
  return blocksOf(destroyed.map(({ address }) => address));
}

describe("after an adoption, a plan creates and destroys nothing", { concurrency: true }, () => {
  test("one file, with a backend, a random suffix and ignored changes", (t) =>
    assertAdopted(t, "flat", {
      forgotten: ["azurerm_network_security_group.office", "azurerm_role_assignment.pipeline", "random_string.suffix"],
    }));

  for (const stage of ["dev", "prod"]) {
    test(`modules in loops, in the stage ${stage}`, (t) =>
      assertAdopted(t, "modular", {
        stage,
        forgotten: [
          'module.office.azurerm_network_security_group.site["north"]',
          'module.office.azurerm_network_security_group.site["south"]',
          "module.platform.azurerm_network_security_group.this",
        ],
      }));
  }

  test("services in a network, one of which has to stay outside", (t) =>
    assertAdopted(t, "served", {
      forgotten: ["azurerm_storage_account.lake", "module.database.random_password.admin"],
    }));

  test("a template is imported into Terraform, and keeps its names in Bicep", async (t) => {
    const deploy = async (main) => deployTemplate(await buildBicep(main), {}, "rg-tickets").resources;
    const [azure, file] = [await standIn(t), await adopt("template")];
    const running = await deploy(path.join(project("template"), "main.bicep"));
    const again = await deploy(path.join(await render(file, "bicep"), "main.bicep"));
    assert.deepEqual(again.map(({ id }) => id).sort(), running.map(({ id }) => id).sort());

    azure.addExisting(`${subscription}/resourceGroups/rg-tickets`);
    for (const { id, body } of running) azure.addExisting(id, body);
    const directory = await render(file, "terraform");
    await init(directory);
    const values = ["-var=resource_group_name=rg-tickets", "-var=location=westeurope"];
    const { created, destroyed, imported } = await plan(azure, directory, values);
    assert.deepEqual([created, destroyed, imported.length], [[], [], running.length]);
  });
});
