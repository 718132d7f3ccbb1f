// From a working example to files that deploy.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { unzipSync } from "fflate";
import { shows, useSite } from "../support/browser.js";
import { example, filesIn, folder, read, render, TARGETS, write } from "../support/tools.js";

const { visit, site } = await useSite();

test("a new image appears in every target, and nothing is requested after the page has loaded", async (t) => {
  const designer = await visit(t);
  await shows(designer.findings, /Nothing to fix/);
  await designer.page.waitForLoadState("networkidle");
  const loaded = site.requests.length;
  for (const target of TARGETS) {
    await designer.choose("Target", target);
    await designer.field("Image").fill(`ghcr.io/acme/shop:for-${target}`);
    await shows(designer.code, new RegExp(`ghcr.io/acme/shop:for-${target}["']`));
  }
  await designer.download("Download zip");
  // The browser asks for the tab's icon whenever it finds the time.
  const later = site.requests.slice(loaded).filter((name) => !name.endsWith("/icon.svg"));
  assert.deepEqual(later, []);
});

test("a broken traffic split is reported at its field and in the list, and one click mends it", async (t) => {
  const designer = await visit(t);
  await designer.tab("Traffic");
  await designer.click("Canary");
  await designer.field("Weight (%)").first().fill("60");
  await shows(designer.findings, /add up to 70/);
  await shows(designer.group("Traffic").getByRole("listitem"), /add up to 70/);
  await designer.click("Download zip");
  await shows(designer.scope.getByRole("status"), /Fix the error first/);

  await designer.findings.getByRole("listitem").getByRole("button").first().click();
  await shows(designer.findings, /^Findings1 note.*Nothing here creates that revision/);
  const { traffic } = (await designer.definition()).apps.web.configuration.ingress;
  assert.equal(traffic[0].weight + traffic[1].weight, 100);
});

test("what cannot be a value is kept as typed, beside every other finding", async (t) => {
  const designer = await visit(t);
  await designer.field("Name", designer.group("Container web")).first().fill("Web!");
  await designer.tab("Ingress");
  await designer.field("Target port").fill("80a");
  await shows(designer.findings, /2 errors/);
  await designer.page.reload();
  await designer.tab("Ingress");
  assert.equal(await designer.field("Target port").inputValue(), "80a");
});

test("the zip holds the same bytes as the command writes", async (t) => {
  const designer = await visit(t);
  await designer.start("API with Key Vault");
  for (const target of TARGETS) {
    await designer.choose("Target", target);
    const zipped = Object.entries(unzipSync(await designer.download("Download zip")));
    const out = await render(example("api-key-vault"), target);
    assert.deepEqual(
      Object.fromEntries(zipped.map(([name, bytes]) => [name, Buffer.from(bytes).toString()])),
      Object.fromEntries(filesIn(out).map((file) => [path.relative(out, file), read(file)])),
    );
  }
});

test("the zip has the checksum of each file, which `unzipSync` does not look at", async (t) => {
  const zip = await (await visit(t)).download("Download zip");
  const files = Object.entries(unzipSync(zip));
  assert.ok(files.length > 3);
  const directory = zip.indexOf("PK\x01\x02");
  for (const [name, bytes] of files) {
    // In an entry of the directory, the checksum starts 30 bytes before the name.
    assert.equal(zip.readUInt32LE(zip.indexOf(name, directory) - 30), crc32(bytes), name);
  }
});

test("a file is copied, and the definition is saved and opened again", async (t) => {
  const designer = await visit(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await designer.field("Image").fill("nginx:1.29");
  const saved = write(folder(), "stowplan.yaml", (await designer.download("Save YAML")).toString());
  assert.equal(await designer.copy("Copy file"), read(await render(saved, "terraform"), "app-web.tf"));

  await designer.start("Scheduled job");
  await designer.click("Open or import");
  await designer.dialog.getByLabel("Choose files").setInputFiles(saved);
  await designer.click("Start a new project");
  assert.equal(await (await designer.text()).inputValue(), read(saved));
});

test("a rule explains itself, and is switched off with a reason", async (t) => {
  const definition = read(example("web-app")).replace("external: true", "external: true, allowInsecure: true");
  const designer = await visit(t, { definition });
  await designer.click("Why?", designer.findings);
  await shows(designer.dialog, /Source: https:/);
  await designer.click("Switch this rule off here…");
  await designer.answer("It is a demo.");
  await shows(designer.findings, /Nothing to fix/);
  assert.deepEqual(Object.values((await designer.definition()).apps.web.ignore), ["It is a demo."]);
});

test("a web app, an internal API, a worker and a nightly job, for dev and prod, from nothing", async (t) => {
  const designer = await visit(t);
  await designer.start("Empty project");
  for (const [list, kind] of [
    ["app", "Web app"],
    ["app", "Internal API"],
    ["job", "Scheduled job"],
    ["app", "Queue worker"],
  ]) {
    await designer.click(`Add ${list}`);
    await designer.tile(kind);
  }
  await designer.open("Inputs and stages");
  await designer.click("Add stage");
  await designer.click("Add stage");
  await shows(designer.findings, /^Findings1 note.*Express/);
  const files = Object.keys(unzipSync(await designer.download("Download zip")));
  const wanted = ["app-web.tf", "app-api.tf", "app-worker.tf", "job-nightly.tf", "dev.tfvars", "prod.tfvars"];
  assert.ok(
    files.some((name) => name.startsWith("service-")),
    "the worker has brought its queue",
  );
  assert.deepEqual(
    wanted.filter((name) => !files.includes(name)),
    [],
  );
});
