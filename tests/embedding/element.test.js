// The element in a host's page, loaded from a second origin.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Designer, dist, eventually, shows, useSite } from "../support/browser.js";
import { portal } from "../support/package.js";
import { serve } from "../support/site.js";
import { example, folder, read, render, write } from "../support/tools.js";

const files = await serve({ "/stowplan/": dist });
after(files.stop);
const host = folder();
const policy = `default-src 'none'; script-src ${files.origin} 'wasm-unsafe-eval'; style-src 'self' ${files.origin}; connect-src ${files.origin}`;
write(
  host,
  "host.css",
  "* { color: red; font-size: 30px; } #narrow { width: 400px; --stowplan-accent: rgb(1, 2, 3); }",
);
write(
  host,
  "index.html",
  `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}">
  <link rel="stylesheet" href="host.css"><script type="module" src="${files.origin}/stowplan/element.js"></script><button>Host</button>`,
);
const { visit, address } = await useSite({ "/": host });
const webApp = read(example("web-app"));

/** Adds a designer to the host's page. Its events gather in its own `events`. */
async function embed(page, properties = {}) {
  const id = properties.id ?? "designer";
  await page.evaluate(
    (properties) => {
      const element = Object.assign(document.createElement("stowplan-designer"), properties, { events: [] });
      for (const type of ["change", "export", "error"])
        element.addEventListener(`stowplan-${type}`, ({ detail }) => element.events.push({ type, ...detail }));
      document.body.append(element);
    },
    { ...properties, id },
  );
  const element = page.locator(`#${id}`);
  const last = (type) =>
    eventually(
      async () => (await element.evaluate((it) => it.events)).findLast((it) => it.type === type) ?? assert.fail(type),
    );
  return Object.assign(new Designer(page, element), { last });
}

const open = async (t, properties) =>
  embed((await visit(t, { origins: [files.origin], serviceWorkers: "allow" })).page, properties);

test("it reports each change, and exports the files that the command writes", async (t) => {
  const designer = await open(t, {
    definition: read(example("event-job")),
    targets: ["bicep", "arm"],
    exportLabel: "Send",
  });
  await designer.choice("Target").waitFor();
  assert.deepEqual(await designer.choice("Target").locator("option").allTextContents(), ["Bicep", "ARM template"]);
  await designer.field("Image").fill("No Image");
  const { definition, findings } = await designer.last("change");
  assert.ok(definition.includes("No Image") && findings[0].path === "jobs.transcode.template.containers[0].image");
  await designer.click("Undo");
  await designer.click("Send");
  const [exported, out] = [await designer.last("export"), await render(example("event-job"), "bicep")];
  assert.ok(exported.files.length > 2 && exported.files.every((file) => file.text === read(out, file.path)));
});

test("it leaves the host's styles, address, shortcuts, storage and service worker alone", async (t) => {
  const designer = await open(t);
  const { page } = designer;
  await designer.field("Image").fill("nginx:1.29");
  await page.getByRole("button", { name: "Host" }).press("Control+k");
  assert.equal(await designer.dialog.count(), 0);
  assert.equal(await designer.field("Image").evaluate((it) => getComputedStyle(it).fontSize), "13px");
  const state = await page.evaluate(async () => [
    location.href,
    document.styleSheets.length,
    localStorage.length,
    await navigator.serviceWorker.getRegistrations(),
  ]);
  assert.deepEqual(state, [address, 1, 0, []]);
});

test("two on a page are apart, and each fits and takes the colours of its own container", async (t) => {
  const wide = await open(t);
  const narrow = await embed(wide.page, { id: "narrow", definition: read(example("event-job")), theme: "dark" });
  await narrow.field("Image").fill("nginx:1.29");
  assert.match(await wide.field("Image").inputValue(), /quickstart/);
  assert.deepEqual([await wide.output.isVisible(), await narrow.output.isVisible()], [true, false]);
  const style = await narrow
    .button("Download zip")
    .evaluate((it) => [getComputedStyle(it).backgroundColor, getComputedStyle(it).colorScheme]);
  assert.deepEqual(style, ["rgb(1, 2, 3)", "dark"]);
});

test("it survives removal and re-insertion", async (t) => {
  const designer = await open(t);
  for (const away of [0, 100]) {
    await designer.field("Image").fill(`nginx:${away}`);
    await designer.scope.evaluate(async (element, away) => {
      element.remove();
      if (away) await new Promise((resolve) => setTimeout(resolve, away));
      document.body.prepend(element);
    }, away);
    await shows(designer.code, new RegExp(`"nginx:${away}"`));
  }
});

test("read-only allows no edit, and saving in the browser is asked for by a key", async (t) => {
  const designer = await open(t, { readOnly: true, storageKey: "acme" });
  assert.ok(await designer.field("Image").isDisabled());
  assert.ok(!(await (await designer.text()).isEditable()));
  await designer.scope.evaluate((it) => Object.assign(it, { readOnly: false }) && null);
  await designer.field("Image").fill("nginx:1.29");
  await designer.drawn();
  await designer.page.reload();
  const again = await embed(designer.page, { storageKey: "acme" });
  assert.equal(await again.field("Image").inputValue(), "nginx:1.29");
});

test("a policy presets, offers, hides and locks", async (t) => {
  const designer = await open(t, { policy: read(portal, "policy.yaml") });
  await designer.start("Public web app");
  assert.deepEqual((await designer.definition()).tags, { owner: "unassigned" });
  assert.equal(await designer.button("Dapr").or(designer.button("Network")).count(), 0);
  await designer.tab("Ingress");
  assert.ok(await designer.field("Allow plain HTTP").isDisabled());
  await designer.open("Project");
  assert.deepEqual((await designer.choice("Region").locator("option").allTextContents()).slice(1), [
    "westeurope",
    "northeurope",
  ]);
  await designer.open("Environment");
  await designer.choose("Resource id", { label: "Shared development" }, designer.group("Environment"));
  assert.match((await designer.definition()).environment.id, /cae-dev$/);
});

test("a locked value is reported whether the text, an import or the host changes it", async (t) => {
  const policy = {
    stowplanPolicy: 1,
    fields: [{ path: "apps.*.configuration.ingress.external", lock: false, message: "Nothing is public." }],
  };
  const designer = await open(t, { policy });
  for (const change of [
    // One event, as a paste gives. Filling gives one for each line, and each is a step to undo.
    async () =>
      (await designer.text()).evaluate((area, text) => {
        area.value = text;
        area.dispatchEvent(new InputEvent("input", { bubbles: true }));
      }, webApp),
    () =>
      designer
        .paste("services: { web: { image: 'nginx:1.29', ports: ['80:80'] } }")
        .then(() => designer.click("Start a new project")),
  ]) {
    await change();
    await shows(designer.findings, /1 error.*Nothing is public/);
    await designer.click("Undo");
    await shows(designer.findings, /Nothing to fix/);
  }
  await designer.scope.evaluate((it, text) => it.open(text), webApp);
  await shows(designer.findings, /1 error.*Nothing is public/);
});

test("a faulty policy is refused with its line, and the designer stays closed", async (t) => {
  const designer = await open(t, { policy: "stowplanPolicy: 1\nhide: [dapper]\n" });
  await shows(designer.alert, /policy:2/);
  assert.match((await designer.last("error")).message, /policy:2/);
  assert.equal(await designer.form.count(), 0);
});
