// The estimate and the pipeline, as a user meets them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { shows, useSite } from "../support/browser.js";
import { example, read } from "../support/tools.js";

const { visit } = await useSite();
const definition = read(example("web-app"));

test("a minimum replica shows its price beside it, in the header, in the table and in the review", async (t) => {
  const designer = await visit(t, { definition });
  await designer.open("web");
  await designer.tab("Scale");
  await designer.field("Minimum replicas").fill("2");
  await shows(designer.form, /\$23\.65 a month idle, \$78\.84 active/);
  await shows(designer.form, /it costs \$\d/);
  await designer.click("$73.44 a month");
  await shows(designer.form.getByRole("row"), /Total\$22\.03\$73\.44/);
  await shows(designer.form, /Not priced.*list prices/s);
  await designer.click("Review changes");
  await shows(designer.dialog, /active \$73\.44 \(\+\$39\.42\)/);
});

test("a repository's name brings the pipeline", async (t) => {
  const designer = await visit(t, { definition });
  await designer.open("State and pipeline");
  await designer.click("Add pipeline", designer.form);
  await designer.field("GitHub repository").fill("https://github.com/acme/shop");
  await designer.click("Use acme/shop", designer.findings);
  await designer.click("Add the state", designer.findings);
  await shows(designer.findings, /Nothing to fix/);
  assert.deepEqual((await designer.definition()).pipeline, { github: "acme/shop" });
  await designer.file("pipeline/bootstrap.sh");
  await shows(designer.code, /REPOSITORY=acme\/shop/);
});
