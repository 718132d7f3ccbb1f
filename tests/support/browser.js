// Drives the designer in Chromium as a user would: by role and label.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { chromium } from "playwright-core";
import YAML from "yaml";
import { serve } from "./site.js";
import { root } from "./tools.js";

export const dist = path.join(root, "dist");

export function launch() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export const fragmentOf = (definition) => `#v1=${deflateSync(definition).toString("base64url")}`;

/** Runs in the page, which then never loses patience with the rest of its code. */
export function stopLongTimers() {
  const start = window.setTimeout;
  window.setTimeout = (run, delay, ...values) => (delay >= 1000 ? 0 : start(run, delay, ...values));
}

/** Repeats an assertion until it holds. */
export async function eventually(assertion) {
  for (const deadline = Date.now() + 15_000; ; await new Promise((resolve) => setTimeout(resolve, 40))) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const shows = (locator, pattern) =>
  eventually(async () => assert.match((await locator.allTextContents()).join("\n"), pattern));

export const holds = (field, value) => eventually(async () => assert.equal(await field.inputValue(), value));

export class Designer {
  /** `scope` is a page, a frame or the element. */
  constructor(page, scope = page) {
    this.page = page;
    this.scope = scope;
    this.form = scope.getByRole("region", { name: "Form" });
    this.findings = scope.getByRole("region", { name: "Findings" });
    this.output = scope.getByRole("region", { name: "Output" });
    this.code = this.output.getByRole("group");
    this.dialog = scope.getByRole("dialog");
    this.alert = scope.getByRole("alert");
  }

  button = (name, within = this.scope) => within.getByRole("button", { name, exact: true });
  click = (name, within) => this.button(name, within).click().then(this.drawn);
  group = (name, within = this.form) => within.getByRole("group", { name, exact: true });
  field = (label, within = this.form) =>
    within.getByLabel(label, { exact: true }).and(this.scope.locator("input, textarea, select"));
  choice = (name, within = this.scope) => within.getByRole("combobox", { name, exact: true });
  choose = (name, option, within) => this.choice(name, within).selectOption(option).then(this.drawn);
  #press = (list, name) =>
    this.scope
      .getByRole("navigation", { name: list })
      .getByRole("button", { name: new RegExp(`^${name}( ?\\d+ \\w+)?$`) })
      .click()
      .then(this.drawn);
  open = (name) => this.#press("Outline", name);
  tab = (name) => this.#press("Sections", name);
  file = (name) => this.#press("Files", name);
  tile = (title) =>
    this.dialog
      .getByRole("button", { name: new RegExp(`^${title}`) })
      .click()
      .then(this.drawn);
  /** On a busy machine Yew draws a few tasks after the event. */
  drawn = () =>
    this.page.evaluate(async () => {
      for (let task = 0; task < 4; task++) await new Promise((resolve) => setTimeout(resolve));
    });

  async answer(text) {
    await this.dialog.getByRole("textbox").fill(text);
    await this.click("Done");
  }

  async start(template) {
    await this.click("New");
    await this.tile(template);
  }

  async text() {
    await this.file("stowplan.yaml");
    return this.scope.getByLabel("Definition as text");
  }

  /** `fill` would send one event for each line, where a paste sends one for all. */
  async replaceText(text) {
    await (await this.text()).evaluate((area, value) => {
      area.value = value;
      area.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
    }, text);
    await this.drawn();
  }

  async definition() {
    return YAML.parse(await (await this.text()).inputValue());
  }

  async rename(noun, key) {
    await this.field(`Name of the ${noun}`).fill(key);
    await this.page.keyboard.press("Enter");
  }

  async paste(file) {
    await this.click("Open or import");
    await this.dialog.getByLabel("Or paste a file").fill(file);
    await this.click("Read the text");
  }

  async copy(name) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.click(name);
    return eventually(
      async () => (await this.page.evaluate(() => navigator.clipboard.readText())) || assert.fail("Nothing is copied"),
    );
  }

  hasFocus = (control) => eventually(async () => assert.ok(await control.evaluate((it) => it.matches(":focus"))));

  /** Opens every page of the form in turn, and yields its title. */
  async *pages() {
    const buttons = (list) =>
      this.scope
        .getByRole("navigation", { name: list })
        .getByRole("button", { name: /^(?!Add )/ })
        .all();
    await this.form.waitFor();
    for (const entry of await buttons("Outline")) {
      await entry.click();
      const tabs = await buttons("Sections");
      if (tabs.length === 0) yield entry.textContent();
      for (const tab of tabs) {
        await tab.click();
        yield tab.textContent();
      }
    }
  }

  /** The findings, the definition, the zip, the browser's storage and a share link, as one text. */
  async everythingKept() {
    const stored = await this.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
    const kept = [
      stored,
      await this.findings.textContent(),
      await this.download("Save YAML"),
      await this.download("Download zip"),
    ];
    await this.click("Share");
    const link = await this.field("Link", this.dialog).inputValue();
    return [...kept, inflateSync(Buffer.from(link.split("#v1=")[1], "base64url"))].join("\n");
  }

  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(name)]);
    return fs.readFileSync(await download.path());
  }
}

/**
 * Gives a function that visits the site in a new profile. The test fails if the page throws, breaks its content policy,
 * or asks for anything but the files of its own origins.
 */
export async function useSite(folders = { "/some/where/": dist }) {
  const [browser, site] = await Promise.all([launch(), serve(folders)]);
  after(async () => {
    site.stop();
    await browser.close();
  });
  const address = site.origin + Object.keys(folders)[0];
  async function visit(
    t,
    {
      definition,
      page: name = "",
      url = address + name,
      isFramed,
      origins = [],
      before,
      allowsErrors,
      lacksRest,
      ...options
    } = {},
  ) {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      serviceWorkers: "block",
      ...options,
    });
    context.setDefaultTimeout(20_000);
    const faults = [];
    context.on("weberror", (error) => allowsErrors || faults.push(error.error().stack));
    context.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
    await context.route(
      ({ origin }) => ![site.origin, ...origins].includes(origin),
      (route) => faults.push(route.request().url()) && route.abort(),
    );
    t.after(async () => {
      await context.close();
      assert.deepEqual([...new Set(faults)], []);
    });
    if (before) await context.addInitScript(before);
    const page = await context.newPage();
    await page.goto(url + (definition ? fragmentOf(definition) : ""));
    if (definition) await page.waitForURL(url);
    // On a busy machine the rest of the code may be late, and the page then takes no edit.
    if (!lacksRest) await page.locator(".waiting").waitFor({ state: "detached" });
    return new Designer(page, isFramed ? page.frameLocator("iframe") : page);
  }
  return { visit, site, address };
}
