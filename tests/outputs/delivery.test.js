// The bootstrap and the pipeline, as linters read them and as they run. None of this has run on GitHub or Azure.
import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";
import YAML from "yaml";
import { Runner } from "../support/doubles/runner.js";
import { subscription } from "../support/stand-in.js";
import { examples, filesIn, fixture, folder, read, render, run, validateTerraform, write } from "../support/tools.js";

const SHIPPED = fixture("shipped");
const SOURCES = ["src/web/Dockerfile", "src/the $(worker's) code/build/Dockerfile"];
const AWKWARD = `"$(touch x)" 'a' \\ \${HOME} %{b} \`c\``;

/** A definition with a pipeline added. */
function withPipeline(file) {
  const { state, pipeline } = YAML.parse(read(SHIPPED));
  return write(folder(), "stowplan.json", { ...YAML.parse(read(file)), state, pipeline: { ...pipeline, approve: [] } });
}

describe("the linters accept each workflow and script", () => {
  const others = [...examples, fixture("existing-neighbours")].map(withPipeline);
  const forAzd = write(folder(), "stowplan.yaml", read(SHIPPED).replace("blueGreen: true", ""));
  for (const target of ["terraform", "azapi", "bicep", "azd-bicep", "azd-terraform"]) {
    test(target, async () => {
      const [all, definitions] = [folder(), [target.startsWith("azd") ? forAzd : SHIPPED, ...others]];
      for (const [at, file] of definitions.entries()) await render(file, target, path.join(all, `d${at}`));
      const [workflows, scripts] = [filesIn(all, ".yml"), filesIn(all, ".sh")];
      assert.equal(scripts.length, definitions.length * 2);
      await run("actionlint", workflows);
      await run("zizmor", ["--offline", "--persona=pedantic", ...workflows]);
      await run("shellcheck", scripts);
    });
  }

  test("Terraform accepts the backend under azd", async () => {
    await validateTerraform(path.join(await render(forAzd, "azd-terraform"), "infra"));
  });
});

async function prepared(t, target, definition = SHIPPED) {
  const runner = await new Runner().start(t);
  await runner.checkOut(definition, target, SOURCES);
  const { status, output } = await runner.bootstrap("prod", { PARAM_GREETING: AWKWARD });
  assert.equal(status, 0, output);
  return runner;
}

describe("the bootstrap", { concurrency: true }, () => {
  test("gives each identity the least that it needs, and changes nothing the second time", async (t) => {
    const runner = await prepared(t, "terraform");
    const { az, gh } = runner;
    assert.deepEqual(Object.fromEntries(az.credentials), {
      "id-shop-github-prod": "repo:acme@7/shop@42:environment:shop-prod",
      "id-shop-github-prod-plan": "repo:acme@7/shop@42:environment:shop-prod-plan",
    });
    const group = `${subscription}/resourceGroups/rg-shop-prod`;
    assert.deepEqual(
      az.assignments.map(({ principalId, role, scope }) => [principalId, role, scope]),
      [
        ["owner", "Storage Blob Data Contributor", "stshopstate/shop-prod"],
        ["id-shop-github-prod", "Storage Blob Data Contributor", "stshopstate/shop-prod"],
        ["id-shop-github-prod", "Contributor", group],
        ["id-shop-github-prod", "Role Based Access Control Administrator", group],
        ["id-shop-github-prod-plan", "Storage Blob Data Reader", "stshopstate/shop-prod"],
        ["id-shop-github-prod-plan", "Reader", group],
      ],
    );
    assert.match(az.assignments[3].condition, /GuidEquals \{7f951dda-4ed3-4680-a7ca-43fe172d538d\}/);
    const { rules, branches } = gh.environments.get("shop-prod");
    assert.deepEqual([[...rules], branches], [["required_reviewers", "branch_policy"], ["main"]]);

    const { status, events } = await runner.bootstrap("prod", { PARAM_GREETING: "Hello" });
    assert.deepEqual([status, events], [0, []]);
  });

  test("follows a new branch, and leaves the environment of another project alone", async (t) => {
    const runner = await prepared(t, "bicep");
    const again = async (from, to) => {
      await runner.checkOut(write(folder(), "stowplan.yaml", read(SHIPPED).replace(from, to)), "bicep");
      return runner.bootstrap("prod", { PARAM_GREETING: "Hello" });
    };
    assert.match((await again("branch: main", "branch: release")).output, /Other branches can deploy too.*: main/);
    assert.deepEqual(runner.gh.environments.get("shop-prod").branches, ["main", "release"]);
    const other = await again("name: shop", "name: other");
    assert.deepEqual([other.status, other.events], [1, []]);
    assert.match(other.output, /belongs to the project shop/);
  });

  test("lets a plan list what Terraform looks up, and refuses a switch that is neither true nor false", async (t) => {
    const runner = await new Runner().start(t);
    const text = read(SHIPPED)
      .replace("hasWorker: { default: true }", "hasWorker: { type: boolean }")
      .replace(/registry: .*/, "registry: { name: crshared, existing: true, resourceGroup: rg-shared }");
    await runner.checkOut(write(folder(), "stowplan.yaml", text), "terraform");
    const refused = await runner.bootstrap("prod", { PARAM_GREETING: "Hello", PARAM_HAS_WORKER: "True" });
    assert.deepEqual([refused.status, refused.events], [1, []]);
    await runner.bootstrap("prod", { PARAM_GREETING: "Hello", PARAM_HAS_WORKER: "true" });
    const [role] = runner.az.roles;
    assert.deepEqual(role.Actions, ["Microsoft.ContainerRegistry/registries/listCredentials/action"]);
    assert.deepEqual(
      runner.az.assignments
        .filter((it) => it.role === role.Name)
        .map((it) => [it.principalId, path.basename(it.scope)]),
      [
        ["id-shop-github-prod", "crshared"],
        ["id-shop-github-prod-plan", "crshared"],
      ],
    );
  });

  test("takes the older subject only if GitHub names none, and stops at one of the repository's own", async (t) => {
    const runner = await new Runner().start(t);
    await runner.checkOut(SHIPPED, "bicep");
    runner.gh.subject = { use_default: false, include_claim_keys: ["repository_id"] };
    const refused = await runner.bootstrap("dev", { PARAM_GREETING: "Hello" });
    assert.deepEqual([refused.status, refused.events], [1, []]);
    runner.gh.subject = { use_default: true };
    await runner.bootstrap("dev", { PARAM_GREETING: "Hello" });
    assert.equal(runner.az.credentials.get("id-shop-github-dev"), "repo:Acme/Shop:environment:shop-dev");
  });
});

const image = (name, commit) => `crshopprod.azurecr.io/shop/${name}:${commit}`;

function assertOrder(events, expected) {
  assert.deepEqual([...new Set(events.filter((event) => expected.includes(event)))], expected, events.join("\n"));
}

function assertDeployed({ failed, output, events }, commit) {
  assert.equal(failed, undefined, output);
  for (const app of ["web", "worker"]) {
    assertOrder(events, [
      `push ${image(app, commit)}`,
      `push ${image("migrate", commit)}`,
      `put jobs migrate ${image("migrate", commit)}`,
      `start migrate ${image("migrate", commit)}`,
      "end migrate Succeeded",
      `put containerApps ${app} ${image(app, commit)}`,
      `ready ${app}`,
    ]);
  }
  assert.deepEqual(
    events.filter((event) => event.startsWith("delete")),
    [],
  );
}

describe("the workflow's own scripts", { concurrency: true }, () => {
  for (const target of ["terraform", "bicep"]) {
    test(`${target}: a plan, two deployments, a failed migration, a promotion and a rollback`, async (t) => {
      const runner = await prepared(t, target);
      const deploy = (commit) => runner.job("deploy-shop.yml", "deploy-prod", { commit });
      const move = (action) =>
        runner.job("release-shop.yml", "release", { inputs: { action, stage: "prod", app: "web" } });
      const web = () => runner.azure.resources().find(({ name }) => name === "web");
      const weights = () => web().properties.configuration.ingress.traffic.map((it) => [it.revisionName, it.weight]);

      const firstPlan = await runner.job("deploy-shop.yml", "plan-prod");
      assert.equal(firstPlan.failed, undefined, firstPlan.output);

      const withoutSecret = await deploy("c0");
      assert.match(withoutSecret.output, /PARAM_API_KEY: Give the environment this secret/);
      assert.deepEqual(withoutSecret.events, []);
      runner.secrets.PARAM_API_KEY = `secret ${AWKWARD}`;

      const first = await deploy("c1");
      assertDeployed(first, "c1");
      assertOrder(first.events, ["put registries crshopprod", `push ${image("web", "c1")}`]);
      assert.ok(!first.output.includes(runner.secrets.PARAM_API_KEY));
      assert.equal(web().properties.configuration.secrets[0].value, runner.secrets.PARAM_API_KEY);
      assert.equal(web().properties.template.containers[0].env.at(-1).value, AWKWARD);
      assert.deepEqual(weights(), [["web--r3-1", 100]]);

      const planned = await runner.job("deploy-shop.yml", "plan-prod", { commit: "c2" });
      assert.equal(planned.failed, undefined, planned.output);
      assert.deepEqual(planned.events, target === "bicep" ? ["what-if"] : []);
      if (target === "terraform") assert.match(planned.output, /0 to add, 3 to change, 0 to destroy/);

      assertDeployed(await deploy("c2"), "c2");
      const staged = [
        ["web--r3-1", 100],
        ["web--r5-1", 0],
      ];
      assert.deepEqual(weights(), staged);
      assert.match((await move("rollback")).output, /Nothing has changed: web--r3-1 has all traffic already/);
      await move("promote");
      assert.deepEqual(weights(), [
        ["web--r3-1", 0],
        ["web--r5-1", 100],
      ]);

      runner.az.outcome = "Failed";
      const stopped = await deploy("c3");
      assert.match(stopped.output, /has ended as Failed/);
      assert.equal(stopped.events.at(-1), "end migrate Failed");
      assert.ok(!stopped.events.some((event) => event.includes("containerApps")));

      await move("rollback");
      assert.deepEqual(weights(), staged);
    });
  }
});
