// The page's figures, in Chromium.
import { dist, fragmentOf, launch } from "../support/browser.js";
import { serve } from "../support/site.js";
import { compressedSize, firstLoad, REST } from "../support/size.js";
import { example, read } from "../support/tools.js";
import { percentile, project, report } from "./shared.js";
import { slowLinkTo } from "./slow-link.js";

const SLOW_NETWORK = { offline: false, latency: 40, downloadThroughput: 1_250_000, uploadThroughput: 1_250_000 };

/** Runs in the page. Each time ends when the output shows the edit and the layout is done. */
export async function type({ count, app, fields }) {
  const { shadowRoot } = document.querySelector("stowplan-designer");
  const times = [];
  for (let at = 0; at < count; at++) {
    await new Promise((resolve) => (fields.length > 1 ? setTimeout(resolve) : requestAnimationFrame(resolve)));
    const input = shadowRoot.getElementById(`field:apps.${app}.template.containers[0].${fields[at % fields.length]}`);
    input.focus();
    await Promise.resolve();
    const start = performance.now();
    const announced = new Promise((resolve) => addEventListener("stowplan-change", resolve, { once: true }));
    input.value = `ghcr.io/acme/api:v${at}`;
    input.dispatchEvent(new InputEvent("input", { bubbles: true }));
    await announced;
    const code = shadowRoot.querySelector(".code");
    code.getBoundingClientRect();
    times.push(performance.now() - start);
    if (!code.textContent.includes(input.value)) throw new Error("The output is stale");
  }
  return times;
}

/** Runs in the page. Leaving the field ends the typing, as a pause does. */
async function leaveField() {
  const { shadowRoot } = document.querySelector("stowplan-designer");
  const start = performance.now();
  shadowRoot.activeElement.blur();
  await new Promise((resolve) => setTimeout(resolve));
  if (shadowRoot.querySelector("[aria-busy]")) throw new Error("The check has not ended");
  return performance.now() - start;
}

export async function open(browser, site, { definition, network } = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(120_000);
  if (network) {
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Network.enable");
    await devtools.send("Network.emulateNetworkConditions", network);
  }
  await page.addInitScript(() =>
    addEventListener("stowplan-change", () => Object.assign(window, { usable: performance.now() }), { once: true }),
  );
  await page.goto(`${site.origin}/${definition ? fragmentOf(definition) : ""}`);
  await page.waitForFunction(() => window.usable && !location.hash);
  return page;
}

/** Runs in the page. */
function downloadOf(name) {
  const [entry] = performance.getEntriesByName(new URL(name, location.href).href);
  return entry && { start: entry.startTime, end: entry.responseEnd, bytes: entry.encodedBodySize };
}

async function loadingOver(name, openPage) {
  const figures = { first: [], rest: [], speed: [], link: [] };
  for (let round = 0; round < 15; round++) {
    const page = await openPage();
    const { start, end, bytes } = await (await page.waitForFunction(downloadOf, REST)).jsonValue();
    figures.first.push(await page.evaluate(() => window.usable));
    figures.rest.push(end);
    figures.speed.push((bytes * 8) / 1000 / (end - start - SLOW_NETWORK.latency));
    await page.close();

    const linked = await openPage(read(example("web-app")));
    figures.link.push(await linked.evaluate(() => window.usable));
    await linked.close();
  }
  const median = (values, digits = 0) => percentile(values, 0.5).toFixed(digits);
  report(`First findings and output, ${name}`, `${median(figures.first)} ms`);
  report(`The rest of the code has come, ${name}`, `${median(figures.rest)} ms, at ${median(figures.speed, 1)} Mbit/s`);
  report(`First findings and output of a share link, ${name}`, `${median(figures.link)} ms`);
}

async function loading(browser, site) {
  const link = await slowLinkTo(site, SLOW_NETWORK);
  await loadingOver("over the slow link", (definition) => open(browser, link, { definition }));
  link.stop();
  await loadingOver("under Chromium's throttle", (definition) =>
    open(browser, site, { definition, network: SLOW_NETWORK }),
  );
  report("First load", `${((await firstLoad(browser)) / 1000).toFixed(0)} kB`);
  report("The rest of the code", `${(compressedSize(REST) / 1000).toFixed(0)} kB`);
}

async function typing(browser, site, workloads, variables) {
  const [times, wholeChecks] = [[], []];
  for (let round = 0; round < 5; round++) {
    const page = await open(browser, site, { definition: project(workloads, variables) });
    await page.getByRole("button", { name: "api3", exact: true }).click();
    times.push(...(await page.evaluate(type, { count: 200, app: "api3", fields: ["image"] })));
    wholeChecks.push(await page.evaluate(leaveField));
    await page.close();
  }
  const [median, slow] = [0.5, 0.95].map((share) => percentile(times, share).toFixed(1));
  const subject = `${workloads} workloads of ${variables} env vars`;
  report(`Keystroke in the page, ${subject}`, `${slow} ms, median ${median} ms`);
  report(`Whole check and save after typing, ${subject}`, `${percentile(wholeChecks, 0.5).toFixed(0)} ms`);
}

async function memory(browser, site) {
  const page = await open(browser, site, { definition: project(6, 8) });
  const devtools = await page.context().newCDPSession(page);
  const sizes = [];
  for (let round = 0; round < 5; round++) {
    await page.evaluate(type, { count: 1000, app: "api0", fields: ["image", "env[2].value"] });
    await devtools.send("HeapProfiler.collectGarbage");
    const wasm = await page.evaluate(
      async () => (await (await import("./stowplan-web.js")).default()).memory.buffer.byteLength,
    );
    sizes.push(((wasm + (await devtools.send("Runtime.getHeapUsage")).usedSize) / 1e6).toFixed(1));
  }
  report("Memory after each 1,000 edits", `${sizes.join(", ")} MB`);
}

export async function measurePage() {
  const [browser, site] = await Promise.all([launch(), serve({ "/": dist }, { compresses: true })]);
  await loading(browser, site);
  await typing(browser, site, 32, 48);
  await typing(browser, site, 320, 48);
  await memory(browser, site);
  site.stop();
  await browser.close();
}
