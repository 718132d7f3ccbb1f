// Real tools judge the order that `check` reads from a user's files, and our own output passes the wiring rules.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { seeded } from "../support/random.js";
import {
  examples,
  filesIn,
  fixture,
  folder,
  init,
  nameOf,
  read,
  render,
  root,
  run,
  stowplan,
  write,
} from "../support/tools.js";

const systems = path.join(root, "crates/import/tests/import/systems");

async function findingsOf(source, ...flags) {
  const { stdout, stderr } = await stowplan("check", source, "--format", "json", ...flags);
  assert.ok(stdout, stderr);
  return JSON.parse(stdout).findings;
}

const ROLE_MODULE = `
variable "scope" {}
variable "principal" {}
resource "azurerm_role_assignment" "pull" {
  scope                = var.scope
  role_definition_name = "AcrPull"
  principal_id         = var.principal
}
output "early" { value = var.scope }
output "late" { value = azurerm_role_assignment.pull.id }
output "held" {
  value      = "held"
  depends_on = [azurerm_role_assignment.pull]
}
`;

const APP_MODULE = `
variable "name" {}
variable "identity" {}
variable "server" {}
variable "tag" { default = "" }
variable "unused" { default = "" }
resource "azurerm_container_app" "app" {
  name                         = var.name
  resource_group_name          = "rg"
  container_app_environment_id = "/subscriptions/0/resourceGroups/rg/providers/Microsoft.App/managedEnvironments/cae"
  revision_mode                = "Single"
  tags                         = { tag = var.tag }
  identity {
    type         = "UserAssigned"
    identity_ids = [var.identity]
  }
  registry {
    server   = var.server
    identity = var.identity
  }
  template {
    min_replicas = 1
    container {
      name   = "main"
      image  = "\${var.server}/app:1"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}
`;

/** An app and its role in modules of their own, tied by a random chain that may or may not carry the order. */
function scenario(at, pick) {
  const [isRoleCounted, isAppCounted] = [pick([true, false, false]), pick([true, false, false])];
  const role = `module.role${at}${isRoleCounted ? "[0]" : ""}`;
  let value = pick([`${role}.early`, `${role}.early`, `${role}.late`, `${role}.held`, `length(${role})`, '"none"']);
  let text = "";
  for (let link = 0; link < pick([0, 1, 2]); link++) {
    const name = `link${at}_${link}`;
    const [block, next] = pick([
      [`locals { ${name} = ${value} }`, `local.${name}`],
      [`locals { ${name} = false ? ${value} : "" }`, `local.${name}`],
      [
        `locals { ${name} = join("", [for module in [{ role${at} = { late = "x" } }] : module.role${at}.late]) }`,
        `local.${name}`,
      ],
      [`resource "terraform_data" "${name}" { input = ${value} }`, `terraform_data.${name}.id`],
    ]);
    [text, value] = [`${text}${block}\n`, next];
  }
  const tie = pick([
    `tag = ${value}`,
    `tag = ${value}`,
    `tag = ${value}`,
    `unused = ${value}`,
    `depends_on = [module.role${at}]`,
  ]);
  return `${text}
resource "azurerm_user_assigned_identity" "id${at}" {
  name                = "id-${at}"
  resource_group_name = "rg"
  location            = "westeurope"
}
module "role${at}" {
  source    = "./role"
  scope     = azurerm_container_registry.main.id
  principal = azurerm_user_assigned_identity.id${at}.principal_id
  ${isRoleCounted ? "count = 1" : ""}
}
module "app${at}" {
  source   = "./app"
  name     = "app${at}"
  identity = azurerm_user_assigned_identity.id${at}.id
  server   = azurerm_container_registry.main.login_server
  ${isAppCounted ? "count = 1" : ""}
  ${tie}
}
`;
}

test("an app is said not to wait for its role exactly where Terraform's own graph has no path", async () => {
  const [cwd, pick] = [folder(), seeded(14)];
  const numbers = Array.from({ length: 60 }, (_, at) => at);
  const registry = `resource "azurerm_container_registry" "main" {
    name = "crshop"\n resource_group_name = "rg"\n location = "westeurope"\n sku = "Basic"\n}\n`;
  write(cwd, "main.tf", registry + numbers.map((at) => scenario(at, pick)).join(""));
  write(cwd, "role/main.tf", ROLE_MODULE);
  write(cwd, "app/main.tf", APP_MODULE);
  await init(cwd);
  const { stdout } = await run("terraform", ["graph"], { cwd });
  const needs = Map.groupBy(stdout.matchAll(/"([^"]+)" -> "([^"]+)"/g), ([, from]) => from);
  const leadsTo = (from, goal) => (needs.get(from) ?? []).some(([, , to]) => to === goal || leadsTo(to, goal));
  const racing = numbers.filter(
    (at) => !leadsTo(`module.app${at}.azurerm_container_app.app`, `module.role${at}.azurerm_role_assignment.pull`),
  );
  assert.ok(racing.length > 10 && racing.length < 50, `${racing.length} race`);
  const said = (await findingsOf(cwd)).filter(({ rule }) => rule === "role-not-awaited");
  const numberOf = ({ message }) => Number(message.match(/`app(\d+)`/)[1]);
  assert.deepEqual(
    said.map(numberOf).sort((a, b) => a - b),
    racing,
  );
});

test("the project that the rules are tried on is valid Terraform", async () => {
  const cwd = folder();
  fs.copyFileSync(path.join(systems, "main.tf"), path.join(cwd, "main.tf"));
  await init(cwd);
  await run("terraform", ["validate"], { cwd });
});

test("a Bicep file and the template that Bicep compiles from it have the same faults", async () => {
  const sound = read(systems, "main.bicep");
  const edits = [
    ["", ""],
    ["dependsOn: [pull]", ""],
    ["scope: account", "scope: registry"],
    ["defaultAction: 'Allow'", "defaultAction: 'Deny'"],
    ["'st${token}'", "'stshopuploads${token}'"],
    ["Microsoft.App/environments", "Microsoft.Web/serverFarms"],
  ];
  const [sources, templates] = [folder(), folder()];
  for (const [at, [old, wrong]] of edits.entries()) write(sources, `case${at}.bicep`, sound.replace(old, wrong));
  for (const file of filesIn(sources)) await run("bicep", ["build", "--no-restore", file, "--outdir", templates]);
  const faultsOf = async (file) =>
    (await findingsOf(file))
      .filter(({ severity }) => severity !== "note")
      .map(({ rule }) => rule)
      .sort();
  for (const at of edits.keys()) {
    const expected = await faultsOf(path.join(sources, `case${at}.bicep`));
    assert.equal(expected.length > 0, at > 0);
    assert.deepEqual(await faultsOf(path.join(templates, `case${at}.json`)), expected, edits[at][1]);
  }
});

test("no output has a fault that its definition lacks", async () => {
  const fixtures = ["private-by-stage", "landing-zone", "sign-in-and-routes"].map(fixture);
  const faults = [];
  for (const file of [...examples, ...fixtures, ...filesIn(path.join(root, "tests/fixtures/services"))]) {
    for (const target of ["terraform", "terraform-module", "azapi", "bicep", "arm", "azd-bicep", "azd-terraform"]) {
      const known = (await findingsOf(file, "--target", target)).map(({ rule }) => rule);
      // The code that azd builds is the user's to add.
      known.push("azd-path-missing");
      const found = await findingsOf(await render(file, target));
      const others = found.filter(({ rule, severity }) => severity !== "note" && !known.includes(rule));
      faults.push(...others.map(({ rule, message }) => `${nameOf(file)} for ${target}: ${rule}: ${message}`));
    }
  }
  assert.deepEqual(faults, []);
});
