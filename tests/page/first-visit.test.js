// A first visit starts on a part of the code, and nothing that the user does before the rest has come is lost.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { dist, eventually, holds, shows, useSite } from "../support/browser.js";
import { serve } from "../support/site.js";
import { REST } from "../support/size.js";
import { example, folder, read, write } from "../support/tools.js";

const { visit } = await useSite();

async function visitWithoutRest(t, options) {
  const site = await serve({ "/": dist }, { holds: REST });
  t.after(site.stop);
  const designer = await visit(t, { url: site.origin, origins: [site.origin], ...options });
  await shows(designer.findings, /Nothing to fix/);
  const timesAsked = () => site.requests.filter((name) => name === `/${REST}`).length;
  await eventually(() => assert.equal(timesAsked(), 1));
  return { designer, site, timesAsked };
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

test("if the rest cannot be had, the page says so and gives the definition back", async (t) => {
  const { designer, site } = await visitWithoutRest(t, { allowsErrors: true });
  site.stop();
  await designer.click("New");
  await shows(designer.alert, /Stowplan has stopped\. A part of it could not be downloaded\./);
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

test("a cached rest of a build in one piece stops the page, and is not asked for over and over", async (t) => {
  const copy = folder();
  fs.cpSync(dist, copy, { recursive: true });
  write(copy, REST, "\0asm\x01\0\0\0");
  const site = await serve({ "/": copy });
  t.after(site.stop);
  const designer = await visit(t, { url: site.origin, origins: [site.origin], allowsErrors: true });
  await designer.click("New");
  await shows(designer.alert, /comes from another release/);
  assert.ok(site.requests.filter((name) => name === `/${REST}`).length <= 2);
});
