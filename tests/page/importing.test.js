// Bringing files to the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import YAML from "yaml";
import { shows, useSite } from "../support/browser.js";
import { example, folder, read, render, root, stowplan, write } from "../support/tools.js";

const { visit } = await useSite();
const samples = path.join(root, "crates/import/tests/import/samples");
const byCommand = async (source) => YAML.parse((await stowplan("import", source)).stdout);

for (const name of fs.readdirSync(samples)) {
  test(`${name}, pasted, gives the workloads that the command gives`, async (t) => {
    const designer = await visit(t);
    await designer.paste(read(samples, name));
    await designer.click("Start a new project");
    const [shown, expected] = [await designer.definition(), await byCommand(path.join(samples, name))];
    assert.ok(expected.apps);
    assert.deepEqual([shown.apps, shown.jobs], [expected.apps, expected.jobs]);
  });
}

test("a folder is picked, with its values files, and added to the open project", async (t) => {
  const designer = await visit(t);
  const infra = await render(example("api-key-vault"), "terraform");
  write(infra, ".terraform/modules/other/main.tf", "not { Terraform");
  await designer.click("Open or import");
  await designer.dialog.getByLabel("Choose a folder").setInputFiles(infra);
  await designer.click("Add to the open project");
  const { apps, stages } = await designer.definition();
  assert.deepEqual(
    [Object.keys(apps), Object.keys(stages)],
    [
      ["web", "api"],
      ["dev", "prod"],
    ],
  );
});

test("of several roots, the user chooses", async (t) => {
  const designer = await visit(t);
  const both = folder();
  await render(example("web-app"), "terraform", path.join(both, "shop"));
  await render(example("event-job"), "bicep", path.join(both, "media"));
  await designer.click("Open or import");
  await designer.dialog.getByLabel("Choose a folder").setInputFiles(both);
  await designer.choose("Take", `${path.basename(both)}/media/main.bicep`);
  await shows(designer.dialog, /Carried 1 job/);
});

test("a dropped file from PowerShell is reported at its own lines", async (t) => {
  const designer = await visit(t);
  const text = read(await render(example("web-app"), "terraform"), "app-web.tf").replace(/(min_replicas += )1/, "$120");
  const line = text.split("\n").findIndex((it) => it.includes("min_replicas")) + 1;
  const bytes = [...Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")];
  const dataTransfer = await designer.page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "app.tf"));
    return transfer;
  }, bytes);
  await designer.form.dispatchEvent("dragenter", { dataTransfer });
  await designer.scope.locator(".backdrop").dispatchEvent("drop", { dataTransfer });
  await shows(designer.dialog.getByRole("listitem"), new RegExp(`error: .*20.*app.tf:${line}\\D`, "s"));
});

test("a file that cannot be parsed is named with its line, and changes nothing", async (t) => {
  const designer = await visit(t);
  await designer.paste('resource "azurerm_container_app" "a" {\n  name = \n}\n');
  await shows(designer.dialog, /pasted.tf:2/);
  await designer.click("Close");
  assert.deepEqual(await designer.definition(), YAML.parse(read(example("web-app"))));
});

test("a folder's faults and map are shown before anything is imported, and no secret with them", async (t) => {
  const designer = await visit(t);
  const project = folder();
  fs.cpSync(path.join(root, "tests/wiring/aspnet8-behind-port-80/bad.d"), project, { recursive: true });
  const main = path.join(project, "infra/main.bicep");
  fs.appendFileSync(main, "\nmodule other 'br/public:avm/res/cdn/profile:0.1.0' = { name: 'other', params: {} }\n");
  const resources = read(project, "infra/resources.bicep");
  const marked = resources.replace("external: true", "external: true, allowInsecure: 'Passw0rd-secret'");
  write(project, "infra/resources.bicep", marked.replace(/(containerApps@[^\n]*\n\s*name: )[^\n]*/, "$1'<b>api'"));
  await designer.click("Open or import");
  await designer.dialog.getByLabel("Choose a folder").setInputFiles(project);
  await shows(designer.dialog, /Use port 8080.*resources.bicep:50.*targetPort: 80/s);
  await shows(designer.dialog, /1 Dockerfile.*Not checked:.*1 remote module/);
  await shows(designer.dialog.getByRole("img", { name: /Internet reaches <b>api/ }), /<b>api/);
  assert.doesNotMatch((await designer.dialog.locator(".excerpt").allTextContents()).join(), /Passw0rd/);
  await designer.click("Close");
  assert.deepEqual(await designer.definition(), YAML.parse(read(example("web-app"))));
});

test("what would change comes first, and nothing is exported until it is accepted", async (t) => {
  const designer = await visit(t);
  const text = read(root, "tests/outputs/adopted/template/main.bicep");
  await designer.paste(text.replace("retentionInDays: 30", "workspaceCapping: { dailyQuotaGb: 2 }"));
  await shows(designer.dialog, /What would change.*dailyQuotaGb is 2 in your files.*Start a new project/s);
  await designer.click("Start a new project");
  assert.ok((await designer.definition()).importChanges.workspace);
  await designer.click("Accept the change");
  assert.equal((await designer.definition()).importChanges, undefined);
});

test("the page has the command's choices", async (t) => {
  const designer = await visit(t);
  const project = path.join(root, "tests/outputs/adopted/modular");
  await designer.click("Open or import");
  await designer.dialog.getByLabel("Choose a folder").setInputFiles(project);
  await designer.dialog.getByLabel(/Keep what is running/).check();
  await designer.dialog.getByText("Other values").click();
  const values = designer.dialog.getByLabel(/Values of variables/);
  await values.fill("min_replica=3");
  await values.blur();
  await shows(designer.dialog, /no variable or parameter min_replica.*min_replicas/);
  await values.fill("min_replicas=3");
  await values.blur();
  await designer.click("Start a new project");
  const { stdout } = await stowplan("import", project, "--adopt", "--var", "min_replicas=3");
  assert.deepEqual(await designer.definition(), YAML.parse(stdout));
});

test("a database in Compose is offered as the managed service", async (t) => {
  const designer = await visit(t);
  await designer.paste("services:\n  web: { image: 'a:1', environment: [HOST=db] }\n  db: { image: 'postgres:17' }\n");
  await designer.dialog.getByLabel(/Use managed services for db/).check();
  await shows(designer.dialog, /1 app and 1 service/);
  await designer.click("Start a new project");
  assert.equal((await designer.definition()).services.db.type, "postgres");
});
