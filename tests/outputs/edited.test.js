// Whatever random edits leave without an error must pass the real tools. A test of `web` makes the edits.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { assertBicepFormatted, buildAll, filesIn, folder, read, stowplan, validateAll } from "../support/tools.js";

async function renderable(target) {
  const definitions = filesIn(process.env.STOWPLAN_EDITED ?? assert.fail("Run the tests with ./dev test."));
  const outputs = [];
  for (const file of definitions) {
    const out = folder();
    const { status, stderr } = await stowplan("render", file, "--target", target, "--out", out);
    assert.ok(status <= 1, stderr);
    if (status === 0) outputs.push(out);
  }
  assert.ok(outputs.length > definitions.length / 2);
  return outputs;
}

test("as Terraform", async () => {
  // The azapi provider is not to be had.
  await validateAll((await renderable("terraform")).filter((out) => !read(out, "versions.tf").includes("azapi")));
});

test("as Bicep", async () => {
  const outputs = await renderable("bicep");
  await buildAll(outputs.map((out) => path.join(out, "main.bicep")));
  await assertBicepFormatted(outputs.flatMap((out) => filesIn(out, ".bicep")));
});
