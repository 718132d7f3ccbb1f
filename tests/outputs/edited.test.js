// Whatever random edits leave without an error must pass the real tools. A test of `web` makes the edits.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { assertBicepFormatted, buildAll, filesIn, read, render, validateAll } from "../support/tools.js";

function renderAll(target) {
  const definitions = filesIn(
    process.env.STOWPLAN_EDITED ?? assert.fail("Run the tests with ./dev test."),
    `${target}.yaml`,
  );
  // Half of the 24 are kept valid for Terraform.
  assert.ok(definitions.length >= 12);
  return Promise.all(definitions.map((file) => render(file, target)));
}

test("as Terraform", async () => {
  // The azapi provider is not to be had.
  await validateAll((await renderAll("terraform")).filter((out) => !read(out, "versions.tf").includes("azapi")));
});

test("as Bicep", async () => {
  const outputs = await renderAll("bicep");
  await buildAll(outputs.map((out) => path.join(out, "main.bicep")));
  await assertBicepFormatted(outputs.flatMap((out) => filesIn(out, ".bicep")));
});
