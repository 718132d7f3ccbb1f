// Terraform itself judges which values file wins.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import YAML from "yaml";
import { seeded } from "../support/random.js";
import { folder, stowplan, write } from "../support/tools.js";

const NAMES = ["a", "b", "c", "d", "e"];
const FILES = [
  "terraform.tfvars",
  "terraform.tfvars.json",
  "a.auto.tfvars",
  "Z.auto.tfvars",
  "b.auto.tfvars.json",
  "z.auto.tfvars",
  "dev.tfvars",
  "prod.tfvars.json",
];
const APP = `resource "azurerm_container_app" "web" {
  name = "web"
  template {
    container {
      name  = "web"
      image = "nginx:1.29"
      args  = [${NAMES.map((name) => `var.${name}`)}]
    }
  }
}`;

function writeValues(directory, pick) {
  for (const file of FILES) {
    const values = NAMES.filter((name) => name === "a" || pick([true, false, false])).map((name) => [name, file]);
    const lines = values.map(([name, value]) => `${name} = "${value}"\n`);
    write(directory, file, file.endsWith("json") ? Object.fromEntries(values) : lines.join(""));
  }
}

for (const seed of [1, 2, 3, 4, 5, 6]) {
  test(`each stage has the values that terraform console gives, seed ${seed}`, async () => {
    const [cwd, pick] = [folder(), seeded(seed * 104729)];
    write(cwd, "variables.tf", NAMES.map((name) => `variable "${name}" { default = "default" }\n`).join(""));
    writeValues(cwd, pick);
    const given = `${pick(NAMES)}=given`;
    const input = `jsonencode([${NAMES.map((name) => `var.${name}`)}])`;
    const byTerraform = (file) =>
      JSON.parse(
        JSON.parse(execFileSync("terraform", ["console", `-var-file=${file}`, "-var", given], { cwd, input })),
      );
    const expected = { dev: byTerraform("dev.tfvars"), prod: byTerraform("prod.tfvars.json") };

    write(cwd, "main.tf", APP);
    const { inputs, stages } = YAML.parse((await stowplan("import", cwd, "--var", given)).stdout);
    const valuesIn = (stage) => NAMES.map((name) => stages[stage].inputs?.[name] ?? inputs[name].default);
    assert.deepEqual({ dev: valuesIn("dev"), prod: valuesIn("prod") }, expected);
  });
}
