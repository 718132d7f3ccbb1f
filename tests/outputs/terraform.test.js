// Real Terraform, OpenTofu and tflint judge the targets that use azurerm.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { examples, filesIn, fixture, folder, nameOf, read, render, root, run, stowplan, validateTerraform, write } from "../support/tools.js";

const definitions = [...examples, ...["every-azurerm-field", "existing-neighbours", "found-by-id", "found-by-name", "awkward-names"].map(fixture)];

/** One validation can judge many configurations, as the modules of one root. */
async function validateAll(directories) {
  const all = folder();
  directories.forEach((directory, at) => {
    fs.cpSync(directory, path.join(all, `m${at}`), { recursive: true });
    const required = filesIn(directory, "variables.tf").flatMap((file) => read(file).split("\nvariable ")).filter((block) => !/^ {2}default /m.test(block));
    const values = required.map((block) => `  ${block.match(/"(\w+)"/)[1]} = var.unknown\n`);
    write(all, `call${at}.tf`, `module "m${at}" {\n  source = "./m${at}"\n\n${values.join("\n")}}\n`.replace("\n\n}", "\n}"));
  });
  write(all, "variables.tf", 'variable "unknown" {}\n');
  await validateTerraform(all);
}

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
    assert.deepEqual(projects.flatMap((out) => filesIn(out, ".bicep")), []);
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

  test("OpenTofu accepts every configuration", async () => {
    // It looks for providers under its own registry's name.
    const plugins = folder();
    const installed = path.join(process.env.CONDA_PREFIX, "plugins");
    fs.symlinkSync(path.join(installed, fs.readdirSync(installed)[0]), path.join(plugins, ["registry", "opentofu", "org"].join(".")));
    for (const file of definitions) {
      const cwd = await render(file, "terraform");
      await run("tofu", ["init", `-plugin-dir=${plugins}`], { cwd });
      await run("tofu", ["validate"], { cwd });
    }
  });

  test("every corrected mistake renders, or reports what azurerm lacks", async () => {
    const rendered = [];
    const refused = {};
    for (const file of filesIn(path.join(root, "tests/mistakes")).filter((it) => path.basename(it).startsWith("good."))) {
      const out = folder();
      const { status, stderr } = await stowplan("render", file, "--target", "terraform", "--out", out);
      if (status === 0) rendered.push(out);
      else refused[path.basename(path.dirname(file))] = [...new Set(stderr.match(/(?<=error\[)[\w-]+/g))].join();
    }
    assert.deepEqual(refused, {
      "consumption-profile-with-node-counts": "profile-type-azurerm",
      "secret-volume-without-storage-type": "azurerm-cannot-express",
    });
    await validateAll(rendered);
  });

  test("the targets that need azapi or a remote module are formatted", async () => {
    const outputs = [[fixture("every-azapi-field"), "terraform"], ...definitions.map((file) => [file, "azapi"]), ...examples.map((file) => [file, "cloudastro"])];
    for (const [file, target] of outputs.filter(([file, target]) => target !== "cloudastro" || nameOf(file) !== "queue-worker")) {
      await run("terraform", ["fmt", "-check", "-diff"], { cwd: await render(file, target) });
    }
  });
});
