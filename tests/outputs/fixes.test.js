// The formatters judge the files that the rule harness has fixed.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { assertBicepFormatted, filesIn, run } from "../support/tools.js";

const fixed = path.join(process.env.STOWPLAN_EDITED, "../fixed");

test("terraform fmt leaves each file alone, before its fix and after", async () => {
  assert.ok(filesIn(path.join(fixed, "after"), ".tf").length > 50);
  await run("terraform", ["fmt", "-check", "-diff", "-recursive"], { cwd: fixed });
});

test("bicep format leaves each file alone, before its fix and after", async () => {
  assert.ok(filesIn(path.join(fixed, "after"), ".bicep").length > 25);
  await assertBicepFormatted(filesIn(fixed, ".bicep"));
});
