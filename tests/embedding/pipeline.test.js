// The command, installed and run as the sample pipelines do.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import YAML from "yaml";
import { portal } from "../support/package.js";
import { attempt, binaries, example, folder, read, readJson, render, root, run, write } from "../support/tools.js";

const scripts = [
  YAML.parse(read(portal, "ci/github.yml")).jobs.check.steps.flatMap((step) => step.run ?? []),
  YAML.parse(read(portal, "ci/azure-pipelines.yml")).steps.map((step) => step.script),
];

test("it installs from a git address, and each pipeline passes and fails as it should", async () => {
  const cwd = folder();
  const env = {
    ...process.env,
    STOWPLAN_REPOSITORY: `file://${root}`,
    CARGO_INSTALL_ROOT: cwd,
    PATH: `${cwd}/bin:${process.env.PATH}`,
  };
  assert.equal(scripts[0][0], scripts[1][0]);
  // A debug build in a folder that lasts saves minutes.
  const quickly = "--debug --config profile.dev.package.stowplan-core.opt-level=0";
  await run("sh", ["-c", `${scripts[0][0]} ${quickly} --target-dir "$0"`, path.join(binaries, "../install")], {
    cwd,
    env,
  });

  const pipelines = () =>
    Promise.all(
      scripts.map(async ([, ...steps]) => (await attempt("sh", ["-ec", steps.join("\n")], { cwd, env })).status),
    );
  write(cwd, "policy.yaml", read(portal, "policy.yaml"));
  write(cwd, "stowplan.yaml", read(example("web-app")));
  assert.deepEqual(await pipelines(), [1, 1]);
  assert.equal(readJson(cwd, "stowplan.sarif").runs[0].results[0].ruleId, "policy");
  const allowed = write(cwd, "stowplan.yaml", `${read(example("web-app"))}tags: { owner: sales }\n`);
  assert.deepEqual(await pipelines(), [1, 1]);
  await render(allowed, "terraform", path.join(cwd, "infra"));
  assert.deepEqual(await pipelines(), [0, 0]);
});
