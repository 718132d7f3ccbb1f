// What keeps the output in step with azd, azapi, CloudAstro and ARM. Most of those cannot run here, so each remedy is
// pinned by an assertion, and whatever Terraform or Bicep can judge goes to them.
import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";
import YAML from "yaml";
import { evaluateTemplate, evaluateTerraform } from "../support/deployments.js";
import {
  buildBicep,
  example,
  filesIn,
  fixture,
  folder,
  read,
  render,
  run,
  stowplan,
  validateTerraform,
  write,
} from "../support/tools.js";

const app = (more = {}) => ({
  configuration: { ingress: { external: true, targetPort: 80 } },
  template: { containers: [{ name: "main", image: "ghcr.io/acme/web:1" }] },
  ...more,
});
const project = (more) =>
  write(folder(), "stowplan.yaml", {
    stowplan: 1,
    name: "shop",
    location: "westeurope",
    apps: { web: app() },
    ...more,
  });

async function textOf(file, target, ending) {
  const files = filesIn(await render(file, target), ending);
  return files.map((it) => read(it)).join("\n");
}

async function rulesOf(file, target) {
  const { stdout } = await stowplan("check", file, "--target", target, "--format", "json");
  return [...stdout.matchAll(/"rule": "([\w-]+)"/g)].map(([, rule]) => rule);
}

describe("azapi", { concurrency: 2 }, () => {
  test("deploys a setting that is only removed, and gives every resource a body", async () => {
    for (const [file, target] of [
      [example("api-key-vault"), "azapi"],
      [project({ apps: { web: app({ provider: "azapi" }) } }), "terraform"],
    ]) {
      const text = await textOf(file, target, ".tf");
      assert.match(text, /provider "azapi" \{\n {2}ignore_no_op_changes = false/);
      for (const block of text.match(/^resource "azapi_resource" .*?^}/gms)) assert.match(block, /^ {2}body += /m);
    }
  });

  test("a module tells its caller to do the same", async () => {
    const file = project({ apps: { web: app({ provider: "azapi" }) } });
    assert.match(await textOf(file, "terraform-module", "README.md"), /ignore_no_op_changes = false/);
  });
});

describe("templates", { concurrency: 2 }, () => {
  test("name the environment's mode, the registry's, and current API versions", async () => {
    const file = project({ network: {}, registry: {}, keyVault: {}, identities: { runtime: {} } });
    const template = JSON.parse(await textOf(file, "arm", "azuredeploy.json"));
    const byType = Object.fromEntries(template.resources.map((it) => [it.type.split("/").at(-1), it]));
    const versions = { vaults: "2026-02-01", workspaces: "2025-07-01", registries: "2025-11-01" };
    Object.assign(versions, { userAssignedIdentities: "2024-11-30", virtualNetworks: "2025-05-01" });
    for (const [type, version] of Object.entries(versions)) assert.equal(byType[type].apiVersion, version, type);
    assert.equal(byType.managedEnvironments.properties.environmentMode, "WorkloadProfiles");
    assert.equal(byType.registries.properties.roleAssignmentMode, "LegacyRegistryPermissions");
    const plain = project({ network: {}, environment: { consumptionOnly: true } });
    assert.match(await textOf(plain, "bicep", "main.bicep"), /environmentMode: 'ConsumptionOnly'/);
  });

  test("build with 65 apps, keys that are keywords, and hosts that read alike", async () => {
    const apps = Object.fromEntries(Array.from({ length: 65 }, (_, at) => [`a${at}`, app()]));
    apps.a0.configuration.ingress.customDomains = [{ name: "a-b.shop.example" }, { name: "a.b.shop.example" }];
    const file = project({ apps, tags: { null: "x", true: "y" } });
    const { outputs } = await buildBicep(path.join(await render(file, "bicep"), "main.bicep"));
    assert.equal(Object.keys(outputs).length, 64);
    assert.ok((await rulesOf(file, "bicep")).includes("template-limits"));
  });

  test("refuse more parameters than ARM takes", async () => {
    const keys = Array.from({ length: 257 }, (_, at) => `i${at}`);
    const env = keys.map((name) => ({ name, value: `\${{ inputs.${name} }}` }));
    const web = app({ template: { containers: [{ name: "main", image: "ghcr.io/acme/web:1", env }] } });
    const file = project({ inputs: Object.fromEntries(keys.map((key) => [key, { default: "x" }])), apps: { web } });
    assert.ok((await rulesOf(file, "arm")).includes("template-limits"));
    assert.ok(!(await rulesOf(file, "terraform")).includes("template-limits"));
  });

  test("give a renamed role one assignment under either name", async () => {
    const nameFor = async (role) => {
      const grants = [{ role, scope: `\${{ resourceGroup.id }}` }];
      const file = project({ identities: { runtime: { grants } } });
      assert.doesNotMatch(await textOf(file, "terraform", ".tf"), /role_definition_name/);
      const template = await buildBicep(path.join(await render(file, "bicep"), "main.bicep"));
      const resources = await evaluateTemplate(template, {}, "rg-shop");
      return resources.find(({ type }) => type.endsWith("roleAssignments")).name;
    };
    assert.equal(await nameFor("Foundry User"), await nameFor("Azure AI User"));
  });

  test("grant the repository role on a registry with attribute-based permissions", async () => {
    const registry = { name: "acme1", existing: true, resourceGroup: "rg-platform" };
    const containers = [{ name: "main", image: `\${{ registry.loginServer }}/web:1` }];
    const apps = { web: app({ template: { containers } }) };
    const abac = project({ registry: { ...registry, roleAssignmentMode: "AbacRepositoryPermissions" }, apps });
    assert.match(await textOf(abac, "bicep", ".bicep"), /b93aa761-3e63-49ed-ac28-beffa264f7ac/);
    assert.match(await textOf(project({ registry, apps }), "bicep", ".bicep"), /7f951dda-4ed3-4680-a7ca-43fe172d538d/);
  });
});

describe("azd", { concurrency: 2 }, () => {
  test("is new enough to leave other projects alone, and is told the group", async () => {
    for (const target of ["azd-bicep", "azd-terraform"]) {
      const { requiredVersions, resourceGroup } = YAML.parse(await textOf(example("web-app"), target, "azure.yaml"));
      assert.deepEqual([requiredVersions.azd, resourceGroup], [">= 1.31.2", `rg-shop-\${AZURE_ENV_NAME}`]);
    }
  });

  test("with Terraform, refuses a forgotten input and a misspelt label", async () => {
    const inputs = { team: {} };
    const file = project({ inputs, tags: { team: `\${{ inputs.team }}` }, apps: { web: app({ blueGreen: true }) } });
    const out = await render(file, "azd-terraform");
    assert.match(read(out, "README.md"), /state is a local file/);
    const evaluate = (values) => {
      const directory = folder();
      write(directory, "variables.tf", read(out, "infra/variables.tf"));
      const given = { stage: "dev", location: "westeurope", team: "shop", webRelease: "r1", webBlue: "r1" };
      return evaluateTerraform(directory, { ...given, ...values });
    };
    await evaluate({ webLive: "" });
    await assert.rejects(evaluate({ team: "" }), /must not be empty/);
    await assert.rejects(evaluate({ webLive: "Blue" }), /Invalid value for variable/);
  });

  test("with Bicep, the README says how a pipeline gives a secret", async () => {
    assert.match(await textOf(fixture("outside-queue"), "azd-bicep", "README.md"), /infra\.parameters\./);
  });
});

describe("Terraform", { concurrency: 2 }, () => {
  test("takes an empty text as a setting that is left out", async () => {
    const web = app({ lock: { level: "", name: "" } });
    web.configuration.activeRevisionsMode = "";
    const named = { name: "" };
    const neighbours = { resourceGroup: named, workspace: named, keyVault: named, registry: { sku: "" } };
    const environment = { name: "", publicNetworkAccess: "", infrastructureResourceGroup: "" };
    const file = project({ ...neighbours, environment, network: { name: "", addressPrefix: "" }, apps: { web } });
    await validateTerraform(await render(file, "terraform"));
  });

  test("limits a variable to the range of its own provider", async () => {
    assert.match(await textOf(example("api-key-vault"), "terraform", "variables.tf"), /var\.min_replicas <= 300/);
    assert.match(await textOf(example("api-key-vault"), "azapi", "variables.tf"), /var\.min_replicas <= 1000/);
  });

  test("gives CloudAstro's TCP probes no path", async () => {
    const containers = [{ name: "main", image: "a/b:1", probes: [{ type: "Liveness", tcpSocket: { port: 80 } }] }];
    const file = project({ apps: { web: app({ template: { containers } }) } });
    assert.match(await textOf(file, "cloudastro", "app-web.tf"), /path += ""/);
  });
});

describe("a README", { concurrency: 2 }, () => {
  const awkward = project({
    location: "West Europe",
    resourceGroup: { name: `rg(shop)-\${{ stage }}` },
    inputs: { team: {} },
    stages: { dev: { inputs: { team: "shop" } }, prod: {} },
    tags: { team: `\${{ inputs.team }}` },
    apps: { web: app({ blueGreen: true }), api: app({ blueGreen: true }) },
  });

  /** Runs its commands for one stage, with tools that only say how they were called. */
  async function callsOf(target, stage) {
    const out = await render(awkward, target);
    const blocks = [...read(out, "README.md").matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block);
    const own = blocks.filter((block) => !block.startsWith("STAGE=") || block.startsWith(`STAGE=${stage}\n`));
    const tools = ["az", "terraform"].map((tool) => `${tool}() { echo "${tool} $*"; }`);
    const { stdout } = await run("bash", ["-euc", [...tools, ...own].join("\n")], { cwd: out });
    return { own: own.join(""), calls: stdout.trim().split("\n") };
  }

  for (const target of ["terraform", "bicep", "arm"]) {
    test(`of ${target} sets all that it uses, names the stage once, and keeps both releases`, async () => {
      const { own, calls } = await callsOf(target, "prod");
      assert.doesNotMatch(calls.join("\n"), /\bdev\b/);
      if (target !== "arm") assert.match(own, /team/i, "the input that prod lacks, for which ARM asks");
      const deployments = calls.filter((call) => /^(terraform apply|az deployment)/.test(call));
      assert.ok(deployments.length > 10);
      for (const call of deployments) assert.ok(/\bweb/.test(call) && /\bapi/.test(call), call);
    });
  }
});
