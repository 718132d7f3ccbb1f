// Real Terraform, OpenTofu and tflint judge the targets that use azurerm.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import {
  examples,
  filesIn,
  fixture,
  folder,
  forCloudAstro,
  nameOf,
  read,
  render,
  root,
  run,
  validateAll,
  validateTerraform,
  write,
} from "../support/tools.js";

const definitions = [
  ...examples,
  ...["every-azurerm-field", "existing-neighbours", "found-by-id", "found-by-name", "awkward-names", "imported"].map(
    fixture,
  ),
];

describe("terraform", () => {
  for (const file of definitions) {
    test(`${nameOf(file)} passes validate, fmt and tflint`, async () => {
      const out = await render(file, "terraform");
      await validateTerraform(out);
      await run("tflint", ["--no-color"], { cwd: out });
    });
  }

  test("the azd projects pass validate, fmt and tflint, and hold no Bicep", async () => {
    const projects = await Promise.all(definitions.map((file) => render(file, "azd-terraform")));
    assert.deepEqual(
      projects.flatMap((out) => filesIn(out, ".bicep")),
      [],
    );
    for (const out of projects) await run("tflint", ["--no-color"], { cwd: path.join(out, "infra") });
    await validateAll(projects.map((out) => path.join(out, "infra")));
  });

  test("each module configures no provider, and its example call is valid", async () => {
    for (const file of definitions) {
      const out = await render(file, "terraform-module");
      assert.ok(!fs.existsSync(path.join(out, "providers.tf")));
      await run("terraform", ["fmt", "-check", "-diff", "-recursive"], { cwd: out });
      await run("tflint", ["--no-color", "--recursive"], { cwd: out });
      await validateTerraform(path.dirname(filesIn(path.join(out, "examples")).at(-1)));
    }
  });

  test("an input reads the user's own resource beside the output", async () => {
    const search = `resource "azurerm_search_service" "main" {
  name                = "search"
  resource_group_name = azurerm_resource_group.main.name
  location            = "westeurope"
  sku                 = "free"
}
`;
    for (const [target, infra] of [
      ["terraform", ""],
      ["terraform-module", ""],
      ["azd-terraform", "infra"],
    ]) {
      const out = path.join(await render(fixture("own-code"), target), infra);
      await assert.rejects(validateTerraform(out), /azurerm_search_service/);
      write(out, "search.tf", search);
      await validateTerraform(out);
      assert.doesNotMatch(read(out, "variables.tf"), /search/);
    }
  });

  test("OpenTofu accepts every configuration", async () => {
    // It looks for providers under its own registry's name.
    const plugins = folder();
    const installed = path.join(process.env.CONDA_PREFIX, "plugins");
    const [registry] = fs.readdirSync(installed);
    const own = path.join(plugins, registry.replace("terraform.io", "opentofu.org"));
    fs.cpSync(path.join(installed, registry), own, { recursive: true, dereference: true });
    for (const file of definitions) {
      const cwd = await render(file, "terraform");
      await run("tofu", ["init", `-plugin-dir=${plugins}`], { cwd });
      await run("tofu", ["validate"], { cwd });
    }
  });

  test("every corrected mistake renders, with azapi for what azurerm lacks", async () => {
    const rendered = [];
    const withAzapi = [];
    for (const file of filesIn(path.join(root, "tests/mistakes")).filter((it) =>
      path.basename(it).startsWith("good."),
    )) {
      const out = await render(file, "terraform");
      if (read(out, "versions.tf").includes("azapi")) withAzapi.push(path.basename(path.dirname(file)));
      else rendered.push(out);
    }
    assert.deepEqual(withAzapi, ["consumption-profile-with-node-counts", "secret-volume-without-storage-type"]);
    await validateAll(rendered);
  });

  test("the targets that need azapi or a remote module are formatted", async () => {
    const outputs = [
      [fixture("every-azapi-field"), "terraform"],
      ...definitions.map((file) => [file, "azapi"]),
      ...forCloudAstro.map((file) => [file, "cloudastro"]),
    ];
    for (const [file, target] of outputs) {
      await run("terraform", ["fmt", "-check", "-diff"], { cwd: await render(file, target) });
    }
  });
});
