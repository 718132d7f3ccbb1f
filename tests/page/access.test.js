// The keyboard, assistive technology, and text that must stay text.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import YAML from "yaml";
import { shows, useSite } from "../support/browser.js";
import { example, fixture, read } from "../support/tools.js";

const { visit } = await useSite();

test("the main flow works by keyboard alone", async (t) => {
  const designer = await visit(t);
  const { keyboard } = designer.page;
  const tabTo = async (control, key = "Tab") => {
    for (let presses = 0; !(await control.evaluate((it) => it.matches(":focus"))); presses++) {
      assert.ok(presses < 120, "Tab never reaches it");
      await keyboard.press(key);
    }
  };
  await tabTo(designer.button("Add job"));
  await keyboard.press("Enter");
  await designer.dialog.waitFor();
  await keyboard.press("Enter");
  await designer.hasFocus(designer.field("Name of the job"));
  await keyboard.press("Control+k");
  await designer.hasFocus(designer.choice("Search the fields"));
  await keyboard.type("web minimum");
  await keyboard.press("Enter");
  await designer.hasFocus(designer.field("Minimum replicas"));
  await keyboard.type("20");
  await tabTo(designer.form.getByRole("listitem").getByRole("button").first());
  await keyboard.press("Enter");
  await shows(designer.findings, /^Findings1 note/);
  await tabTo(designer.button("Download zip"));
  const [download] = await Promise.all([designer.page.waitForEvent("download"), keyboard.press("Enter")]);
  assert.equal(download.suggestedFilename(), "shop-terraform.zip");
  assert.deepEqual(Object.keys((await designer.definition()).jobs), ["nightly"]);
});

test("typing keeps the focus and the caret while findings come and go", async (t) => {
  const designer = await visit(t);
  const { keyboard } = designer.page;
  for (const [tab, label] of [
    ["Containers", "Image"],
    ["Containers", "Name"],
    ["Ingress", "Target port"],
    ["Probes", "Path"],
    ["Scale", "concurrentRequests"],
  ]) {
    await designer.tab(tab);
    const field = designer.field(label).first();
    await field.fill("");
    await keyboard.type("19");
    await keyboard.press("ArrowLeft");
    await keyboard.type("A ${{");
    for (let presses = 0; presses < 5; presses++) await keyboard.press("Backspace");
    await keyboard.type("23");
    assert.equal(await field.inputValue(), "1239", label);
  }
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds no violation in the ${colorScheme} theme`, async (t) => {
    const definition = read(fixture("every-azurerm-field")).replace("targetPort: 8080", "targetPort: 80a");
    const designer = await visit(t, { definition, colorScheme });
    await designer.page.evaluate(axe.source);
    const violations = [];
    const audit = async (screen) => {
      // The themes differ in their colours alone.
      const rules = colorScheme === "dark" ? { runOnly: ["color-contrast", "link-in-text-block"] } : {};
      const options = { preload: false, resultTypes: ["violations"], ...rules };
      const results = await designer.page.evaluate((options) => axe.run(options), options);
      violations.push(
        ...results.violations.map(({ id, nodes }) => `${screen}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      );
    };
    const seen = new Set();
    for await (const page of designer.pages()) if (!seen.has(page) && seen.add(page)) await audit(page);
    for (const dialog of [
      "Projects",
      "New",
      "Open or import",
      "Share",
      "Review changes",
      "Jump to a field (Ctrl+K)",
      "Add app",
      "Why?",
    ]) {
      await designer.button(dialog).first().click();
      await designer.dialog.waitFor();
      await audit(dialog);
      await designer.page.keyboard.press("Escape");
    }
    await designer.text();
    await audit("the text");
    await designer.page.setViewportSize({ width: 390, height: 844 });
    await audit("a phone");
    assert.deepEqual(violations, []);
  });
}

test("markup stays text, typed or carried by a link", async (t) => {
  const markup = '<img src=x onerror="document.title=1"></textarea><marquee>';
  const marked = (value) => {
    if (typeof value !== "object") return markup;
    return Array.isArray(value)
      ? value.map(marked)
      : Object.fromEntries(Object.entries(value).map(([key, child]) => [key, marked(child)]));
  };
  const { apps, ...rest } = marked(YAML.parse(read(example("api-key-vault"))));
  const designer = await visit(t, {
    definition: YAML.stringify({ ...rest, stowplan: 1, apps: { [markup]: apps.api }, [markup]: 1 }),
  });
  const assertInert = async () => assert.equal(await designer.page.locator("img, marquee").count(), 0);
  await designer.field("Image").fill(`${markup}!`);
  await shows(designer.code, /<marquee>!/);
  await shows(designer.findings, /<marquee>/);
  for await (const _ of designer.pages()) await assertInert();
  for (const dialog of ["Projects", "Review changes", "Jump to a field (Ctrl+K)"]) {
    await designer.click(dialog);
    await shows(designer.dialog, /<marquee>/);
    await assertInert();
    await designer.click("Close");
  }
});

test("no page is wider than a phone", async (t) => {
  const designer = await visit(t, { definition: read(fixture("every-azurerm-field")) });
  for await (const name of designer.pages()) {
    await designer.page.setViewportSize({ width: 390, height: 844 });
    assert.ok(await designer.page.locator(".page").evaluate((it) => it.scrollWidth <= it.clientWidth), name);
    await designer.page.setViewportSize({ width: 1440, height: 900 });
  }
});

test("the bar keeps to one row at every width of a laptop, with stages too", async (t) => {
  const { page } = await visit(t, { definition: read(example("api-key-vault")) });
  for (let width = 1100; width <= 1600; width += 20) {
    await page.setViewportSize({ width, height: 900 });
    assert.ok((await page.locator(".bar").boundingBox()).height < 60, `${width} px`);
  }
});
