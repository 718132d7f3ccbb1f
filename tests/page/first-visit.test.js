// A first visit starts on a part of the code, and the rest may be late, fail or be of another release.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { dist, eventually, fragmentOf, holds, shows, stopLongTimers, useSite } from "../support/browser.js";
import { serve } from "../support/site.js";
import { REST } from "../support/size.js";
import { example, folder, read, write } from "../support/tools.js";

const { visit } = await useSite();

async function serveAndVisit(t, files, { holds: held, fragment = "", ...options } = {}) {
  const site = await serve({ "/": files }, { holds: held });
  t.after(site.stop);
  const url = `${site.origin}/${fragment}`;
  return { site, designer: await visit(t, { url, origins: [site.origin], lacksRest: true, ...options }) };
}

async function visitWithoutRest(t, options) {
  const { designer, site } = await serveAndVisit(t, dist, { holds: REST, before: stopLongTimers, ...options });
  await shows(designer.findings, /Nothing to fix/);
  const timesAsked = () => site.requests.filter((name) => name === `/${REST}`).length;
  await eventually(() => assert.equal(timesAsked(), 1));
  return { designer, site, timesAsked };
}

function copyOfSite() {
  const copy = folder();
  fs.cpSync(dist, copy, { recursive: true });
  return copy;
}

const blockingRequests = (page) =>
  page.evaluate(() => performance.getEntriesByType("resource").filter((it) => it.initiatorType === "xmlhttprequest"));

test("the first screen is drawn and looked around in without the rest, and the offline copy waits for that", async (t) => {
  const { designer, site, timesAsked } = await visitWithoutRest(t, {
    serviceWorkers: "allow",
    colorScheme: "dark",
    viewport: { width: 1280, height: 700 },
  });
  await designer.field("Image").click();
  await designer.page.mouse.wheel(0, 300);
  await designer.drawn();
  await shows(designer.code, /resource "azurerm_container_app"/);
  assert.equal(timesAsked(), 1);
  assert.equal(await designer.page.getByText("is loading").count(), 0);
  assert.ok(!site.requests.includes("/service-worker.js"));

  site.release();
  await eventually(() => assert.ok(site.requests.includes("/service-worker.js")));
  await designer.choose("Target", "bicep");
  await shows(designer.code, /Microsoft\.App\/containerApps@/);
  assert.deepEqual(await blockingRequests(designer.page), []);
});

test("a key that needs the rest waits for it, and so do the keys after it", async (t) => {
  const { designer, site, timesAsked } = await visitWithoutRest(t);
  await designer.field("Image").selectText();
  const typed = designer.page.keyboard.type("${{ inputs.image }}");
  await eventually(() => assert.equal(timesAsked(), 2));
  site.release();
  await typed;
  await holds(designer.field("Image"), "${{ inputs.image }}");
  await shows(designer.findings, /1 error/);
  assert.equal(timesAsked(), 2);
});

test("while the rest cannot be had, the page says so and takes no edit, and then it goes on", async (t) => {
  const copy = copyOfSite();
  fs.rmSync(path.join(copy, REST));
  const { designer, site } = await serveAndVisit(t, copy, { serviceWorkers: "allow" });
  await shows(designer.alert, /check your connection/);
  await designer.page.locator("[id$='.image']").focus();
  await designer.page.keyboard.type("x");

  fs.copyFileSync(path.join(dist, REST), path.join(copy, REST));
  await designer.alert.waitFor({ state: "hidden" });
  await designer.field("Image").fill("nginx:1.29");
  await shows(designer.code, /nginx:1.29/);
  assert.deepEqual(await blockingRequests(designer.page), []);
  await eventually(() => assert.ok(site.requests.includes("/service-worker.js")));
});

test("if the network fails while an edit waits, the page stops and gives the definition back", async (t) => {
  const { designer, site, timesAsked } = await visitWithoutRest(t, { allowsErrors: true });
  const clicked = designer.click("New");
  await eventually(() => assert.equal(timesAsked(), 2));
  site.stop();
  await clicked;
  await shows(designer.alert, /Stowplan has stopped\. Its code could not be loaded/);
  await designer.scope.getByLabel("Your definition").click();
  assert.match(await designer.scope.getByLabel("Your definition").inputValue(), /^stowplan: 1$/m);
});

test("a link and a saved project start with all the code, so the page never blocks", async (t) => {
  const designer = await visit(t, { definition: read(example("dapr-services")) });
  await designer.field("Image").fill("nginx:1.29");
  assert.deepEqual(await blockingRequests(designer.page), []);
  await designer.page.reload();
  await holds(designer.field("Image"), "nginx:1.29");
  assert.deepEqual(await blockingRequests(designer.page), []);
});

test("a link stays in the address if the code cannot be loaded, and opens after a reload", async (t) => {
  const copy = copyOfSite();
  fs.rmSync(path.join(copy, REST));
  const { designer } = await serveAndVisit(t, copy, { fragment: fragmentOf(read(example("dapr-services"))) });
  await shows(designer.alert, /could not be loaded.*404.*Reload the page\.$/);

  fs.copyFileSync(path.join(dist, REST), path.join(copy, REST));
  await designer.page.reload();
  await holds(designer.field("Name of the app"), "frontend");
});

test("the rest of another build is refused", async (t) => {
  const bytes = fs.readFileSync(path.join(dist, REST));
  const { name } = WebAssembly.Module.imports(new WebAssembly.Module(bytes)).find((it) => it.kind === "function");
  const [buildName] = name.match(/^[0-9a-f]{6}/);
  const copy = copyOfSite();
  fs.writeFileSync(path.join(copy, REST), bytes.toString("latin1").replaceAll(buildName, "zzzzzz"), "latin1");
  const { designer } = await serveAndVisit(t, copy);
  await shows(designer.alert, /comes from another release/);
});

test("so is the empty rest of a build in one piece, and it is not asked for over and over", async (t) => {
  const copy = copyOfSite();
  write(copy, REST, "\0asm\x01\0\0\0");
  const { designer, site } = await serveAndVisit(t, copy, { allowsErrors: true, lacksRest: false });
  await designer.click("New");
  await shows(designer.alert, /comes from another release/);
  assert.ok(site.requests.filter((name) => name === `/${REST}`).length <= 2);
});
