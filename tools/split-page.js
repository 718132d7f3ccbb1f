// Cuts the built page's wasm into the functions that a first visit runs, and the rest. `web/js/code.js` joins them.
//
// Chromium opens a build that records which functions are called. No list is kept, so none can go stale.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

/** Nothing listens there: `recordVisit` answers every request from the folder. */
const SITE = "http://localhost/";

const folder = process.argv[2];
const [whole, rest, glue] = ["stowplan-web_bg.wasm", "stowplan-web_rest.wasm", "stowplan-web.js"].map((name) =>
  path.join(folder, name),
);
const [recorder, profile] = ["recorder.wasm", "visit.profile"].map((name) => path.join(folder, name));

/**
 * What a new user may do before the rest has come. Do not edit here: the first edit must load the rest, so that all the
 * code that saves is there when the user leaves.
 * @param {import("playwright-core").Page} page
 */
async function visit(page) {
  await page.goto(`${SITE}index.html`);
  await page.getByLabel("Image", { exact: true }).click();
  await page.keyboard.press("End");
  await page.keyboard.press("Tab");
  await page.getByRole("region", { name: "Findings" }).click({ position: { x: 1, y: 1 } });
  await page.evaluate(() => dispatchEvent(new Event("pagehide")));
}

/**
 * Runs in the page.
 * @param {string} address
 */
async function readProfile(address) {
  const PAGES = 16;
  const PAGE_BYTES = 65536;
  const { memory, __write_profile } = await (await import(address)).default();
  const start = memory.grow(PAGES) * PAGE_BYTES;
  const length = __write_profile(start, PAGES * PAGE_BYTES);
  return [...new Uint8Array(memory.buffer, start, length)];
}

async function recordVisit() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  try {
    // In so low a window, the output has to scroll to the field's line.
    const page = await browser.newPage({ viewport: { width: 1440, height: 600 }, serviceWorkers: "block" });
    page.setDefaultTimeout(120_000);
    await page.route("**", (route) => {
      const file = path.join(folder, new URL(route.request().url()).pathname);
      return route.fulfill({ path: file === whole ? recorder : file });
    });
    await visit(page);
    return Buffer.from(await page.evaluate(readProfile, `${SITE}stowplan-web.js`));
  } finally {
    await browser.close();
  }
}

/** The parts call each other by names that start with this, so a cached part of another build is refused. */
function buildName() {
  return createHash("sha256").update(fs.readFileSync(whole)).update(fs.readFileSync(profile)).digest("hex").slice(0, 6);
}

/** wasm-bindgen has no way to give a module further imports. */
function importPlaceholders() {
  const imports = '"./stowplan-web_bg.js": import0,';
  const code = fs.readFileSync(glue, "utf8");
  if (!code.includes(imports)) throw new Error(`${glue} no longer lists its imports as ${imports}`);
  const patched = code.replace(imports, `${imports} placeholder: placeholders,`);
  fs.writeFileSync(glue, `import { placeholders } from "./code.js";\n${patched}`);
}

execFileSync("wasm-split", ["--instrument", whole, "--output", recorder]);
try {
  fs.writeFileSync(profile, await recordVisit());
} catch (cause) {
  throw new Error("Chromium could not open the page. Set STOWPLAN_SPLIT=no to build it in one piece.", { cause });
}
execFileSync("wasm-split", [
  whole,
  `--profile=${profile}`,
  `--export-prefix=${buildName()}`,
  `--primary-output=${whole}`,
  `--secondary-output=${rest}`,
]);
// The browser compiles each function when it first runs, so the first part is inlined into fewer functions.
execFileSync("wasm-opt", ["-Oz", whole, "--output", whole]);
// Large functions stay apart in the rest, because it then compresses better.
execFileSync("wasm-opt", ["-Oz", "--one-caller-inline-max-function-size=60", rest, "--output", rest]);
importPlaceholders();
fs.rmSync(recorder);
fs.rmSync(profile);
