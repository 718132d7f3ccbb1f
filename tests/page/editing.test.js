// Arranging a project, and moving between the form, the text and the output.
import assert from "node:assert/strict";
import { test } from "node:test";
import YAML from "yaml";
import { eventually, shows, useSite } from "../support/browser.js";
import { example, examples, folder, read, stowplan, write } from "../support/tools.js";

const { visit } = await useSite();

test("the gallery is the folder of examples, and none has a warning", async (t) => {
  const designer = await visit(t);
  for (const file of examples) {
    await designer.start(read(file).match(/^# (.*)/)[1]);
    assert.deepEqual(await designer.definition(), YAML.parse(read(file)));
    assert.doesNotMatch(await designer.findings.textContent(), /\d (error|warning)/);
  }
});

test("workloads are added, duplicated, renamed, reordered and deleted, and each step is undone and redone", async (t) => {
  const designer = await visit(t);
  const apps = async () => Object.keys((await designer.definition()).apps).join(" ");
  const steps = [
    ["web api", () => designer.click("Add app").then(() => designer.tile("Internal API"))],
    ["web api api2", () => designer.click("Duplicate app api")],
    ["web api cart", () => designer.rename("app", "cart")],
    ["web cart api", () => designer.click("Move app cart up")],
    ["web api", () => designer.click("Remove app cart")],
  ];
  const seen = ["web"];
  for (const [expected, step] of steps) {
    await step();
    assert.equal(await apps(), expected);
    seen.push(expected);
  }
  for (const expected of seen.slice(0, -1).reverse()) {
    await designer.click("Undo");
    assert.equal(await apps(), expected);
  }
  await designer.page.keyboard.press("Control+Shift+Z");
  assert.equal(await apps(), seen[1]);
});

test("a rename carries the references", async (t) => {
  const designer = await visit(t, { definition: read(example("dapr-services")) });
  await designer.open("cart");
  await designer.rename("app", "basket");
  assert.equal(
    (await designer.definition()).apps.frontend.template.containers[0].env[0].value,
    "${{ apps.basket.url }}",
  );
});

test("a secret is picked from a list, or created in place", async (t) => {
  const designer = await visit(t);
  await designer.choose("From secret", { label: "New secret…" });
  await designer.click("Done");
  const { inputs, apps } = await designer.definition();
  assert.deepEqual(apps.web.template.containers[0].env, [{ name: "LOG_LEVEL", secretRef: "log-level" }]);
  assert.deepEqual(inputs, { webLogLevel: { secret: true } });
});

test("a pasted .env file becomes variables, and its password reaches no text, storage or link", async (t) => {
  const designer = await visit(t);
  await designer.click("Paste .env");
  await designer.answer('# mine\r\nexport MODE="fast lane"\r\nDB_PASSWORD=hunter2-9Xq\r\n');
  const { env } = (await designer.definition()).apps.web.template.containers[0];
  assert.deepEqual(env.slice(1), [
    { name: "MODE", value: "fast lane" },
    { name: "DB_PASSWORD", secretRef: "db-password" },
  ]);
  assert.doesNotMatch(await designer.everythingKept(), /hunter2/);
});

test("a secret value that is typed reaches no output, storage or link", async (t) => {
  const designer = await visit(t);
  await designer.tab("Secrets");
  await designer.click("Add secret");
  await designer.answer("key");
  await designer.field("Value").fill("hunter2-9Xq");
  await shows(designer.findings, /1 warning/);
  assert.doesNotMatch(await designer.everythingKept(), /hunter2/);
});

test("a value becomes an input, a stage gives it another, and findings name the stage", async (t) => {
  const designer = await visit(t, { definition: `${read(example("web-app"))}stages: { dev: {}, prod: {} }\n` });
  await designer.tab("Scale");
  await designer.field("Minimum replicas").focus();
  await designer.button("Use an input or reference").first().click();
  await designer.dialog.getByRole("option", { name: "Turn this value into an input" }).click();
  await designer.answer("floor");
  await designer.open("Inputs and stages");
  await designer.field("In prod").fill("12");
  await shows(designer.findings, /1 error.*prod/);
  await designer.choose("Stage", "dev");
  await shows(designer.findings, /Only other stages have findings/);
  await designer.choose("Stage", "prod");
  await designer.open("web");
  await designer.tab("Scale");
  await shows(designer.form, /= 12 in prod/);
});

test("the output marks what changed, and is linked to the form both ways", async (t) => {
  const designer = await visit(t);
  await designer.field("Image").fill("nginx:1.29");
  await shows(designer.code.locator(".changed"), /^ *image += "nginx:1.29"$/);
  await shows(designer.code.locator(".changed .string"), /nginx/);
  await designer.field("Value").focus();
  await shows(designer.code.locator(".linked"), /^ *value += "info"$/);
  await designer.code.getByText("max_replicas").click();
  await designer.hasFocus(designer.field("Maximum replicas"));
});

test("the text and the form stay in step, and a syntax error loses nothing", async (t) => {
  const designer = await visit(t);
  const text = await designer.text();
  const edited = (await text.inputValue()).replace("value: info }", "value: debug } # for now");
  await text.fill(edited);
  await eventually(async () => assert.equal(await designer.field("Value").inputValue(), "debug"));
  await designer.field("Image").fill("nginx:1.29");
  await eventually(async () => assert.match(await text.inputValue(), /image: "?nginx:1.29.*# for now/s));

  const broken = `${await text.inputValue()}jobs: [\n`;
  await text.fill(broken);
  await shows(designer.alert, /Line \d+/);
  await designer.file("main.tf");
  assert.equal(await designer.field("Image").inputValue(), "nginx:1.29");
  await designer.click("Show the text");
  assert.equal(await text.inputValue(), broken);
});

test("the review says what the command's diff says", async (t) => {
  const designer = await visit(t);
  await designer.field("Image").fill("nginx:1.29");
  await designer.tab("Ingress");
  await designer.field("Target port").fill("8080");
  await designer.open("Environment");
  await designer.field("Name").first().fill("cae-new");
  const after = write(folder(), "stowplan.yaml", await (await designer.text()).inputValue());
  await designer.click("Review changes");
  const review = () => designer.dialog.locator("h2, .changed-address, p.change, .advice").allTextContents();
  const shown = await review();
  const { stdout } = await stowplan("diff", example("web-app"), after);
  const lines = stdout.trim().split(/:?\n */);
  assert.deepEqual(
    shown,
    lines.filter((line) => !line.startsWith("Because of")),
  );
  assert.ok(shown.includes("azurerm_container_app.web") && shown.includes("Terraform destroys and recreates it"));

  await designer.page.reload();
  await designer.click("Review changes");
  assert.deepEqual(await review(), shown, "a reload keeps the point of comparison");
  await designer.click("Compare with this version from now on");
  await designer.page.reload();
  await designer.click("Review changes");
  await shows(designer.dialog, /Nothing that is deployed has changed/);
});
