// Deployments that follow one another, applied in turn to one state with the real azurerm.
import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";
import { evaluateTemplate } from "../support/deployments.js";
import { StandIn } from "../support/stand-in.js";
import { buildBicep, example, init, read, render, run, write } from "../support/tools.js";

const PLACEHOLDER = /containerapps-helloworld/;
const STEPS = [
  { "web--r1": 100 },
  { "web--r1": 100, "web--r2": 0 },
  { "web--r1": 80, "web--r2": 20 },
  { "web--r1": 0, "web--r2": 100 },
  { "web--r1": 100, "web--r2": 0 },
];
const splitOf = (app) =>
  Object.fromEntries(app.properties.configuration.ingress.traffic.map((it) => [it.revisionName, it.weight]));

/** For each step of a release in the README, the line that writes its state and the command that deploys it. */
function releaseSteps(out) {
  const steps = read(out, "README.md")
    .replaceAll("\\\n", "")
    .matchAll(/^# \w.*\n(printf .*)\n(.*)/gm);
  return [...steps].map(([, writing, deploying]) => ({ writing, deploying }));
}

describe("deployments in turn", { concurrency: 2 }, () => {
  test("the README's blue/green commands move traffic, and name only revisions that exist", async (t) => {
    const out = await render(example("blue-green"), "terraform");
    const steps = releaseSteps(out);
    const azure = await new StandIn().start();
    t.after(() => azure.stop());
    await init(out);
    const revisions = new Set();
    const splits = [];
    for (const [step, { writing, deploying }] of steps.entries()) {
      await run("sh", ["-c", writing], { cwd: out });
      await azure.apply(out, [...deploying.split(" ").slice(2), "-var", `tag=${Math.min(step, 1)}`]);
      const app = azure.resources().find(({ name }) => name === "web");
      const suffix = app.properties.template.revisionSuffix;
      assert.ok(!suffix || !revisions.has(`web--${suffix}`), "a suffix is never sent twice");
      if (suffix) revisions.add(`web--${suffix}`);
      splits.push(splitOf(app));
      assert.ok(Object.keys(splits.at(-1)).every((name) => revisions.has(name)));
    }
    assert.deepEqual(splits, STEPS);
  });

  test("Bicep's blue/green commands give the same splits", async () => {
    const out = await render(example("blue-green"), "bicep");
    const template = await buildBicep(path.join(out, "main.bicep"));
    const splits = [];
    for (const { writing, deploying } of releaseSteps(out)) {
      await run("sh", ["-c", writing], { cwd: out });
      const { stdout } = await run("sh", ["-c", `az() { printf '%s\\n' "$@"; }\n${deploying}`], { cwd: out });
      const values = Object.fromEntries(stdout.match(/^web\w+=.*/gm).map((pair) => pair.split("=")));
      const resources = await evaluateTemplate(
        template,
        { ...values, webLiveWeight: Number(values.webLiveWeight) },
        "rg",
      );
      splits.push(splitOf(resources.find(({ name }) => name === "web")));
    }
    assert.deepEqual(splits, STEPS);
  });

  test("under azd, a deployed image survives the next provision, and the probes arrive", async (t) => {
    const infra = path.join(await render(example("dapr-services"), "azd-terraform"), "infra");
    const azure = await new StandIn().start();
    t.after(() => azure.stop());
    await init(infra);
    const environment = { AZURE_ENV_NAME: "dev", AZURE_LOCATION: "westeurope", STORE_UNIQUE: "ab12" };
    const provision = async () => {
      const substituted = read(infra, "main.tfvars.json").replace(
        /\$\{(\w+)(?:=(\w*))?}/g,
        (_, name, fallback) => environment[name] || fallback || "",
      );
      await azure.apply(infra, [`-var-file=${write(infra, "substituted.tfvars.json", substituted)}`]);
      return [...azure.sent.values()].find(({ id }) => id.endsWith("/cart")).body;
    };

    const first = await provision();
    assert.equal(first.tags["azd-service-name"], "cart");
    assert.match(first.properties.template.containers[0].image, PLACEHOLDER);
    assert.deepEqual(first.properties.template.containers[0].probes ?? [], []);

    first.properties.template.containers[0].image = "crstoreab12.azurecr.io/store/cart-dev:azd-deploy-1";
    environment.SERVICE_CART_RESOURCE_EXISTS = "true";
    const [container] = (await provision()).properties.template.containers;
    assert.equal(container.image, "crstoreab12.azurecr.io/store/cart-dev:azd-deploy-1");
    assert.equal(container.probes[0].httpGet.path, "/ready");
  });

  test("under azd, Bicep reads the running image once the app exists", async () => {
    const template = await buildBicep(
      path.join(await render(example("dapr-services"), "azd-bicep"), "infra/main.bicep"),
    );
    const container = async (cartExists) => {
      const resources = await evaluateTemplate(
        template,
        { stage: "dev", location: "westeurope", unique: "ab12", cartExists, frontendExists: false },
        "",
      );
      return resources.find(({ name }) => name === "cart").properties.template.containers[0];
    };
    const [first, later] = [await container(false), await container(true)];
    assert.match(first.image, PLACEHOLDER);
    assert.deepEqual([first.probes.length, later.image, later.probes.length], [0, "image", 1]);
  });
});
