// Together the fixtures set every declared field, which a test of the core proves.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import YAML from "yaml";
import { useSite } from "../support/browser.js";
import { filesIn, nameOf, read, root } from "../support/tools.js";

const { visit } = await useSite();

function leaves(value, at) {
  if (typeof value !== "object") return [at];
  const step = (key) => (Array.isArray(value) ? `${at}[${key}]` : [at, key].filter(Boolean).join("."));
  return Object.entries(value).flatMap(([key, child]) => leaves(child, step(key)));
}

for (const file of filesIn(path.join(root, "tests/fixtures"), ".yaml").filter((it) => nameOf(it) !== "awkward-names")) {
  test(`every value of ${nameOf(file)} has a labelled control`, async (t) => {
    const designer = await visit(t, { definition: read(file) });
    const controls = new Set();
    for await (const _ of designer.pages()) {
      const folded = designer.form.locator("details:not([open]) > summary");
      while (await folded.count()) await folded.first().dispatchEvent("click");
      const ids = await designer.form
        .locator("input, select, textarea")
        .evaluateAll((all) => all.filter((it) => it.labels.length).map((it) => it.id));
      for (const id of ids) controls.add(id);
      // The levels of a use are a group of boxes.
      for (const group of await designer.group("Access").all()) controls.add(await group.getAttribute("id"));
    }
    const hasControl = (at) => {
      const id = `field:${at.replaceAll(" ", "%20").replace(/(\.access)\[\d]$/, "$1")}`;
      // A short form stands for a field below it, and a service keeps the type with which it was added.
      return (
        ["", ".name", ".access", ".addressPrefix", "[0]"].some((end) => controls.has(id + end)) ||
        /^services\.\w+\.type$/.test(at)
      );
    };
    assert.deepEqual(
      leaves(YAML.parse(read(file)), "").filter((at) => !hasControl(at)),
      [],
    );
  });
}
