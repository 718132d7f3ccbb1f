// One workload, copied for a configuration of the user's own, stands alone.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import YAML from "yaml";
import { useSite } from "../support/browser.js";
import { buildAll, examples, fixture, folder, read, validateAll, write } from "../support/tools.js";

const { visit } = await useSite();

async function copies(t, language, name) {
  const designer = await visit(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await designer.choose("Target", { label: language });
  const files = [];
  for (const file of [...examples, fixture("every-azurerm-field"), fixture("existing-neighbours")]) {
    await designer.replaceText(read(file));
    const { apps, jobs } = YAML.parse(read(file));
    for (const key of Object.keys({ ...apps, ...jobs })) {
      await designer.open(key);
      const text = await designer.copy(`Copy as ${language}`);
      assert.match(text, /container_app|Microsoft\.App/);
      files.push(write(folder(), name, text));
    }
  }
  return files;
}

test("as Terraform", async (t) => {
  // The helper looks for the variables in a file of this name.
  const files = await copies(t, "Terraform", "variables.tf");
  await validateAll(files.map((file) => path.dirname(file)));
});

test("as Bicep", async (t) => buildAll(await copies(t, "Bicep", "main.bicep")));
