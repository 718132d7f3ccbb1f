// In a large project, a keystroke leaves the whole check and the save to the next pause. Nothing may be stale or lost.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../bench/shared.js";
import { eventually, holds, shows, useSite } from "../support/browser.js";

const { visit } = await useSite();
const IMAGE = "field:apps.api0.template.containers[0].image";

async function openLarge(t) {
  const designer = await visit(t, { definition: project(6, 8) });
  await holds(designer.field("Image"), "${{ registry.loginServer }}/orders-api:${{ inputs.tag }}");
  return designer;
}

/** Types without the events of focus and pointer that would end the typing. `then` runs before any timer can. */
function typeAndThen(designer, id, text, then) {
  const script = `(async () => {
    const element = document.querySelector("stowplan-designer");
    const root = element.shadowRoot;
    const input = root.getElementById(${JSON.stringify(id)});
    const heard = new Promise((resolve) => addEventListener("stowplan-change", resolve, { once: true }));
    input.value = ${JSON.stringify(text)};
    input.dispatchEvent(new InputEvent("input", { bubbles: true }));
    const { detail } = await heard;
    const stored = () => Object.values(localStorage).join();
    return (${then})({ element, root, detail, stored });
  })()`;
  return designer.page.evaluate(script);
}

test("a keystroke shows its own finding and its line at once, and is saved at the pause", async (t) => {
  const designer = await openLarge(t);
  const seen = await typeAndThen(designer, IMAGE, "Not An Image", ({ root, stored }) => ({
    code: root.querySelector(".code").textContent,
    findings: root.querySelector(".findings").textContent,
    stored: stored(),
  }));
  assert.match(seen.code, /Not An Image/);
  assert.match(seen.findings, /Not An Image has a space/);
  assert.doesNotMatch(seen.stored, /Not An Image/);
  await eventually(async () =>
    assert.match(await designer.page.evaluate(() => Object.values(localStorage).join()), /Not An Image/),
  );
});

test("the host gets the whole result of each keystroke", async (t) => {
  const designer = await openLarge(t);
  await designer.tab("Settings");
  const seen = await typeAndThen(designer, "field:apps.api0.name", "api1", ({ element, root, detail }) => ({
    shown: root.querySelector(".findings").textContent,
    property: element.definition,
    ...structuredClone(detail),
  }));
  assert.doesNotMatch(seen.shown, /same name|Nothing to fix/);
  assert.ok(seen.findings.some((finding) => finding.rule === "duplicate-workload-name"));
  assert.match(seen.definition, /name: api1/);
  assert.equal(seen.property, seen.definition);
  await shows(designer.scope.getByRole("region", { name: "Findings" }), /same name/);
});

test("an export before the pause holds the last keystroke in every file", async (t) => {
  const designer = await openLarge(t);
  const files = await typeAndThen(designer, IMAGE, "nginx:1.29", ({ root }) => {
    const exported = new Promise((resolve) => addEventListener("stowplan-export", resolve, { once: true }));
    root.querySelector(".primary-button").click();
    return exported.then(({ detail }) => detail.files);
  });
  assert.match(files.find((file) => file.path === "app-api0.tf").text, /nginx:1.29/);
});

test("a reload before the pause loses nothing", async (t) => {
  const designer = await openLarge(t);
  const loaded = designer.page.waitForEvent("load");
  await typeAndThen(designer, IMAGE, "nginx:1.29", () => location.reload());
  await loaded;
  await holds(designer.field("Image"), "nginx:1.29");
});

test("a fix that is clicked straight after typing is applied", async (t) => {
  const designer = await openLarge(t);
  await designer.tab("Scale");
  await designer.field("Maximum replicas").selectText();
  await designer.page.keyboard.type("0");
  const { x, y } = await designer.form.getByRole("button", { name: "Use 1" }).first().boundingBox();
  await designer.page.mouse.click(x + 5, y + 5, { delay: 50 });
  await holds(designer.field("Maximum replicas"), "1");
});

test("a host that gives each definition back late loses no key", async (t) => {
  const designer = await openLarge(t);
  await designer.page.evaluate(() =>
    addEventListener("stowplan-change", ({ target, detail: { definition } }) =>
      setTimeout(() => Object.assign(target, { definition }), 150),
    ),
  );
  await designer.field("Image").selectText();
  await designer.page.keyboard.type("ghcr.io/acme/a:1", { delay: 60 });
  await designer.page.waitForTimeout(400);
  await holds(designer.field("Image"), "ghcr.io/acme/a:1");
});
