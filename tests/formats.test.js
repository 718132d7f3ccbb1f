// What users have stored opens whole in every later version. The files in `formats/` never change.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import YAML from "yaml";
import { useSite } from "./support/browser.js";
import { read, render, root, stowplan, TARGETS } from "./support/tools.js";

const { visit, address } = await useSite();

for (const version of fs.readdirSync(path.join(root, "tests/formats"))) {
  const stored = (name) => path.join(root, "tests/formats", version, name);
  const definition = YAML.parse(read(stored("stowplan.yaml")));

  test(`a definition of format ${version} is read whole, and renders`, async () => {
    assert.deepEqual(YAML.parse((await stowplan("import", stored("stowplan.yaml"))).stdout), definition);
    for (const target of TARGETS) await render(stored("stowplan.yaml"), target);
  });

  test(`a policy of format ${version} is enforced`, async () => {
    const { stdout } = await stowplan(
      "check",
      stored("stowplan.yaml"),
      "--policy",
      stored("policy.yaml"),
      "--format",
      "json",
    );
    const errors = JSON.parse(stdout).findings.filter(({ severity }) => severity === "error");
    assert.deepEqual(errors.map(({ path }) => path).sort(), ["apps.api.template.scale.maxReplicas", "location"]);
  });

  test(`a browser save of format ${version} opens, with its target`, async (t) => {
    const designer = await visit(t, {
      before: `if (location.host) Object.assign(localStorage, ${read(stored("storage.json"))})`,
    });
    assert.deepEqual(await designer.definition(), definition);
    assert.equal(await designer.choice("Target").inputValue(), "bicep");
  });

  test(`a share link of format ${version} opens`, async (t) => {
    const designer = await visit(t, { url: address + read(stored("link.txt")).trim() });
    await designer.page.waitForURL(address);
    assert.deepEqual(await designer.definition(), definition);
  });
}
