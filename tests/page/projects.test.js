// Saving, sharing and working offline lose nothing.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Designer, dist, fragmentOf, holds, shows, useSite } from "../support/browser.js";
import { serve } from "../support/site.js";
import { example, folder, read, write } from "../support/tools.js";

const { visit, address } = await useSite();

test("several projects are kept, and a deleted one comes back with undo", async (t) => {
  const designer = await visit(t);
  await designer.field("Image").fill("nginx:1.29");
  await designer.start("Scheduled job");
  await designer.page.reload();
  await holds(designer.field("Name of the job"), "nightly");
  await designer.click("Projects");
  await designer.click("Delete shop");
  await designer.click("Undo that");
  await designer.tile("shop");
  await holds(designer.field("Image"), "nginx:1.29");
});

test("a second tab follows the first, and says so", async (t) => {
  const first = await visit(t);
  await first.field("Image").waitFor();
  const second = new Designer(await first.page.context().newPage());
  await second.page.goto(address);
  await second.field("Image").fill("nginx:1.29");
  await holds(first.field("Image"), "nginx:1.29");
  await shows(first.scope.getByRole("status"), /Another tab changed this project/);
});

test("when two tabs cross, both versions are kept", async (t) => {
  const designer = await visit(t);
  await designer.field("Image").waitFor();
  // A tab hears of no change of its own, so this is an edit whose news is still on its way.
  await designer.page.evaluate(() => {
    const key = `stowplan:project:${localStorage["stowplan:current"]}`;
    localStorage[key] = localStorage[key].replace("name: shop", "name: theirs");
  });
  await designer.field("Image").fill("nginx:1.29");
  await shows(designer.alert, /Both versions are kept/);
  await designer.click("Projects");
  await shows(designer.dialog, /shop.*theirs/);
});

for (const [name, before] of Object.entries({
  full: () => location.host && localStorage.setItem("filler", "x".repeat(5 * 1024 * 1024 - 100)),
  blocked: () => {
    const get = () => {
      throw new DOMException("Denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  },
})) {
  test(`storage that is ${name} is reported, and the work can still be saved as a file`, async (t) => {
    const designer = await visit(t, { before });
    await designer.field("Image").fill("nginx:1.29");
    await shows(designer.alert, /storage is full or blocked/);
    assert.match((await designer.download("Save YAML")).toString(), /nginx:1.29/);
  });
}

for (const [cause, text] of [
  ["damaged at line", "stowplan: 1\napps: [\n"],
  ["from a newer version", "stowplan: 2\nname: later\n"],
]) {
  test(`a saved project that is ${cause.replace(" at line", "")} is reported, and kept as it was`, async (t) => {
    const designer = await visit(t);
    await designer.field("Image").waitFor();
    await designer.page.evaluate(
      (text) => localStorage.setItem(`stowplan:project:${localStorage["stowplan:current"]}`, text),
      text,
    );
    await designer.page.reload();
    await shows(designer.alert, new RegExp(cause));
    await designer.field("Image").fill("nginx:1.29");
    await designer.click("Projects");
    assert.equal((await designer.download("Download Unnamed")).toString(), text);
  });
}

test("a share link opens beside the reader's own work", async (t) => {
  const author = await visit(t, { definition: read(example("event-job")) });
  await author.click("Share");
  const link = await author.field("Link", author.dialog).inputValue();
  assert.ok(link.startsWith(`${address}#v1=`));

  const reader = await visit(t);
  await reader.field("Image").fill("mine:1");
  await shows(reader.code, /mine:1/);
  await reader.page.goto("about:blank");
  await reader.page.goto(link);
  await holds(reader.field("Name of the job"), "transcode");
  await reader.click("Projects");
  await reader.tile("shop");
  await holds(reader.field("Image"), "mine:1");
});

test("a link that is cut short, too large or too new says so", async (t) => {
  const designer = await visit(t);
  const padded = (bytes) => fragmentOf("stowplan: 1\nname: large\n".padEnd(bytes, " "));
  for (const [fragment, message] of [
    [fragmentOf(read(example("web-app"))).slice(0, -20), /damaged or cut short/],
    [padded(8 * 1024 * 1024 + 1), /more than 8 MB/],
    ["#v2=abc", /newer version/],
  ]) {
    await designer.page.goto(address + fragment);
    await shows(designer.alert, message);
  }
  await designer.page.goto(address + padded(8 * 1024 * 1024));
  await shows(designer.scope.getByRole("navigation", { name: "Outline" }), /^large/);
});

test("after one visit the page works offline, and still picks up a new release", async (t) => {
  const copy = folder();
  fs.cpSync(dist, copy, { recursive: true });
  const site = await serve({ "/": copy });
  t.after(site.stop);
  const designer = await visit(t, { url: site.origin, origins: [site.origin], serviceWorkers: "allow" });
  const { page } = designer;
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.reload();

  write(copy, "index.html", read(copy, "index.html").replace("<title>Stowplan", "<title>Next"));
  write(copy, "service-worker.js", read(copy, "service-worker.js").replace('RELEASE = "', 'RELEASE = "next'));
  await page.reload();
  await shows(designer.alert, /A new release of Stowplan is ready/);

  site.stop();
  await page.reload();
  assert.equal(await page.title(), "Next");
  await designer.paste("services: { api: { image: 'nginx:1.29' } }");
  await shows(designer.dialog, /Carried 1 app/);
});

test("should the wasm ever panic, the page says so and the work is still there", async (t) => {
  const designer = await visit(t, { allowsErrors: true });
  await designer.field("Image").fill("nginx:1.29");
  await designer.page.evaluate(() => {
    document.createTextNode = () => document;
  });
  await designer.tab("Scale");
  await shows(designer.alert, /Stowplan has stopped/);
  assert.match(await designer.scope.getByLabel("Your definition").inputValue(), /nginx:1.29/);
  await designer.page.reload();
  await holds(designer.field("Image"), "nginx:1.29");
});
