// The Action, the hook and the sample pipelines, with the release that `./dev pack` made served on loopback.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import YAML from "yaml";
import { portal } from "../support/package.js";
import { serve } from "../support/site.js";
import { attempt, example, filesIn, folder, read, readJson, render, root, run, write } from "../support/tools.js";

const version = read(root, "Cargo.toml").match(/^version = "(.*)"/m)[1];
const assets = path.join(root, "target/package/release");
const spoilt = folder();
fs.cpSync(assets, spoilt, { recursive: true });
write(spoilt, "SHA256SUMS", read(assets, "SHA256SUMS").replace(/^\w{8}/, "00000000"));
const site = await serve({ [`/org/stowplan/releases/download/v${version}/`]: assets, [`/bad/v${version}/`]: spoilt });
after(site.stop);

const git = (cwd, ...words) =>
  run("git", ["-c", "user.name=Test", "-c", "user.email=a@example.com", ...words], { cwd });

async function commit(cwd) {
  await git(cwd, "add", ".");
  await git(cwd, "commit", "--allow-empty", "-m", "A change");
}

async function copyOfStowplan() {
  const copy = folder();
  for (const name of ["Cargo.toml", "tools"])
    fs.cpSync(path.join(root, name), path.join(copy, name), { recursive: true });
  await git(copy, "init");
  await commit(copy);
  await git(copy, "tag", `v${version}`);
  return copy;
}

/** The Action's own step, with what the runner would put for each expression. */
function actionStep(step) {
  assert.equal(step.uses.split("@")[1], `v${version}`);
  const { inputs, runs } = YAML.parse(read(root, "action.yml"));
  const filled = (expression) => {
    const [, context, name] = expression.match(/^\$\{\{ (\w+)\.(\S+) }}$/);
    return context === "inputs"
      ? (step.with[name] ?? inputs[name].default)
      : { action_repository: "org/stowplan" }[name];
  };
  const [own] = runs.steps;
  return { run: own.run, env: Object.fromEntries(Object.entries(own.env).map(([key, it]) => [key, filled(it)])) };
}

const pipelines = [
  YAML.parse(read(portal, "ci/github.yml"))
    .jobs.check.steps.slice(1)
    .map((step) => (step.uses ? actionStep(step) : step)),
  YAML.parse(read(portal, "ci/azure-pipelines.yml"))
    .steps.slice(1)
    .map((step) => ({ run: step.bash, env: { STOWPLAN_RELEASES: `${site.origin}/org/stowplan/releases/download` } })),
];

/** Gives what the failing step printed, or nothing. */
async function runPipeline(steps, cwd, copy) {
  const temporary = folder();
  const env = {
    PATH: process.env.PATH,
    GITHUB_ACTION_PATH: copy,
    GITHUB_SERVER_URL: site.origin,
    GITHUB_PATH: write(temporary, "path", ""),
    GITHUB_STEP_SUMMARY: write(temporary, "summary", ""),
    RUNNER_OS: "Linux",
    RUNNER_TEMP: temporary,
    AGENT_TEMPDIRECTORY: temporary,
    STOWPLAN_REPOSITORY: `file://${copy}`,
  };
  for (const step of steps) {
    const ran = await attempt("bash", ["-eo", "pipefail", "-c", step.run], { cwd, env: { ...env, ...step.env } });
    if (ran.status !== 0) return ran.stdout + ran.stderr;
    const added = ran.stdout.match(/task\.prependpath](.*)/)?.[1] ?? read(env.GITHUB_PATH).trim();
    if (added) env.PATH = `${added}:${env.PATH}`;
  }
  return "";
}

test("each sample pipeline installs the release, and stops a violation, stale files and a destruction", async () => {
  const [cwd, copy] = [folder(), await copyOfStowplan()];
  async function expect(pattern) {
    await commit(cwd);
    for (const steps of pipelines) assert.match(await runPipeline(steps, cwd, copy), pattern);
    await git(cwd, "reset", "--soft", "HEAD^");
  }
  await git(cwd, "init");
  write(cwd, "policy.yaml", read(portal, "policy.yaml"));
  await commit(cwd);
  write(cwd, "stowplan.yaml", read(example("web-app")));
  await expect(/^::error file=stowplan.yaml,.*title=policy::|^error\[policy]/m);
  const allowed = write(cwd, "stowplan.yaml", `${read(example("web-app"))}tags: { owner: sales }\n`);
  await expect(/infra/);
  await render(allowed, "terraform", path.join(cwd, "infra"));
  await expect(/^$/);
  await commit(cwd);
  await expect(/^$/);
  await render(
    write(cwd, "stowplan.yaml", read(allowed).replace("name: shop", "name: mall")),
    "terraform",
    `${cwd}/infra`,
  );
  await expect(/azurerm_resource_group/);
});

test("the hook downloads once from its origin, and refuses an archive that fails its checksum", async () => {
  const [cwd, copy] = [folder(), await copyOfStowplan()];
  await git(copy, "remote", "add", "origin", `${site.origin}/org/stowplan.git`);
  const [hook] = YAML.parse(read(root, ".pre-commit-hooks.yaml"));
  const runHook = (env) =>
    attempt(path.join(copy, hook.entry), hook.args, { cwd, env: { PATH: process.env.PATH, ...env } });
  write(cwd, "my infra/main.tf", read(root, "tests/mistakes/cpu-memory-mismatch/bad.tf"));

  const refused = await runHook({ STOWPLAN_RELEASES: `${site.origin}/bad` });
  assert.deepEqual([refused.status, filesIn(path.join(copy, "target"))], [2, []]);
  assert.match(refused.stderr, /does not match its checksum/);
  assert.match((await runHook()).stdout, /consumption-total-pair/);
  site.requests.length = 0;
  assert.deepEqual([(await runHook()).status, site.requests], [1, []]);
});

test("the workflows pass actionlint, and all packages have one version", async () => {
  await run("actionlint", [...filesIn(path.join(root, ".github/workflows")), path.join(portal, "ci/github.yml")]);
  for (const name of ["crates/wasm/package", "editors/vscode"]) {
    assert.equal(readJson(root, name, "package.json").version, version);
  }
});
