// The main flow, a save and a folder import in Firefox. Playwright drives only its own build, so this uses Puppeteer.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { unzipSync } from "fflate";
import puppeteer from "puppeteer-core";
import YAML from "yaml";
import { dist, eventually, stopLongTimers } from "../support/browser.js";
import { serve } from "../support/site.js";
import { REST } from "../support/size.js";
import { example, filesIn, folder, read, render, write } from "../support/tools.js";

const downloads = folder();
const site = await serve({ "/": dist });
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"]).toString().trim(),
  extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloads },
  defaultViewport: { width: 1440, height: 900 },
});
after(async () => {
  await browser.close();
  site.stop();
});

/** The page in a new profile. The test fails if it throws. */
async function visit(t, { origin } = site) {
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.evaluateOnNewDocument(stopLongTimers);
  await page.goto(origin);

  /** The button with this text, or the control with this label. */
  async function find(name) {
    const named = (name) => {
      const root = document.querySelector("stowplan-designer")?.shadowRoot;
      const all = [...(root?.querySelectorAll("button, label, [aria-label]") ?? [])];
      const found = all.find((it) => (it.ariaLabel ?? it.textContent) === name && !it.closest("[inert]"));
      return found?.control ?? found;
    };
    return (await page.waitForFunction(named, {}, name)).asElement();
  }
  const property = async (name, key) => (await find(name)).evaluate((it, key) => it[key], key);
  const click = async (name) => (await find(name)).click();
  return {
    page,
    find,
    click,
    value: (name) => property(name, "value"),
    shows: (name, pattern) => eventually(async () => assert.match(await property(name, "textContent"), pattern)),
    async retype(name, text) {
      await (await find(name)).evaluate((it) => {
        it.focus();
        it.select();
      });
      await page.keyboard.type(text);
    },
    async download(button, file) {
      await click(button);
      return eventually(() => {
        const bytes = fs.readFileSync(path.join(downloads, file));
        assert.ok(bytes.length > 0);
        return bytes;
      });
    },
  };
}

test("Firefox: an edit is checked, mended, saved as YAML and downloaded as the command would render it", async (t) => {
  const designer = await visit(t);
  await designer.retype("Image", "nginx:1.29");
  await designer.click("Ingress");
  await designer.retype("Target port", "80a");
  await designer.shows("Findings", /1 error/);
  await designer.click("Undo");
  await designer.shows("Findings", /Nothing to fix/);

  const saved = (await designer.download("Save YAML", "stowplan.yaml")).toString();
  assert.match(saved, /nginx:1.29/);
  const out = await render(write(folder(), "stowplan.yaml", saved), "terraform");
  const zipped = Object.entries(unzipSync(await designer.download("Download zip", "shop-terraform.zip")));
  assert.deepEqual(
    Object.fromEntries(zipped.map(([name, bytes]) => [name, Buffer.from(bytes).toString()])),
    Object.fromEntries(filesIn(out).map((file) => [path.relative(out, file), read(file)])),
  );
});

test("Firefox: a key that needs the rest of the code waits for it, and so do the keys after it", async (t) => {
  const slow = await serve({ "/": dist }, { holds: REST });
  t.after(slow.stop);
  const designer = await visit(t, slow);
  await designer.shows("Findings", /Nothing to fix/);
  const typed = designer.retype("Image", "${{ inputs.image }}");
  await eventually(() => assert.equal(slow.requests.filter((name) => name === `/${REST}`).length, 2));
  slow.release();
  await typed;
  await designer.shows("Findings", /1 error/);
  assert.equal(await designer.value("Image"), "${{ inputs.image }}");
});

test("Firefox: an edit and broken text are there after a reload", async (t) => {
  const designer = await visit(t);
  await designer.retype("Image", "nginx:1.29");
  await designer.click("stowplan.yaml");
  await (await designer.find("Definition as text")).evaluate((it) => {
    it.focus();
    it.setSelectionRange(it.value.length, it.value.length);
  });
  await designer.page.keyboard.type("tags: { team: shop");
  await designer.shows("Findings", /cannot be read/);
  await designer.page.reload();
  assert.match(await designer.value("Definition as text"), /nginx:1.29.*\ntags: \{ team: shop$/s);
});

test("Firefox: a folder is imported with its values files", async (t) => {
  const designer = await visit(t);
  const infra = await render(example("api-key-vault"), "terraform");
  await designer.click("Open or import");
  // Firefox's automation cannot pick a folder, so it gives the files, and they are told their folder here.
  await designer.page.evaluate(() => {
    Object.defineProperty(File.prototype, "webkitRelativePath", {
      get() {
        return `infra/${this.name}`;
      },
    });
  });
  await (await designer.find("Choose a folder")).uploadFile(...filesIn(infra));
  await designer.click("Start a new project");
  await designer.click("stowplan.yaml");
  const { apps, stages } = YAML.parse(await designer.value("Definition as text"));
  assert.deepEqual([...Object.keys(apps), ...Object.keys(stages)], ["api", "dev", "prod"]);
});
