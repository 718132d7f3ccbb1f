// The editors that show what a setting will do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { shows, useSite } from "../support/browser.js";

const { visit } = await useSite();
const labelsOf = (select) => select.locator("option").allTextContents();

test("the timeline says when traffic arrives, or that the container is killed first", async (t) => {
  const designer = await visit(t);
  await designer.tab("Probes");
  const seconds = designer.field("Seconds that my app takes to start");
  await seconds.fill("12");
  await shows(designer.form, /Traffic arrives after 15 s.* A hang goes unnoticed for up to/);
  await designer.click("Add startup");
  await seconds.fill("200");
  await shows(designer.form, /The startup probe kills the container after 1 min 30 s/);
  await shows(designer.form.getByRole("img", { name: "Timeline of the probes" }), /Killed at/);
});

test("Azure's default probes appear when none is set", async (t) => {
  const designer = await visit(t);
  await designer.start("Blue/green");
  await designer.tab("Probes");
  await shows(designer.form, /Liveness: every .* \(Azure's default\)/);
});

test("each scaler has a form of its own, and any other has free metadata", async (t) => {
  const designer = await visit(t);
  await designer.tab("Scale");
  const rule = designer.group("Scale rule requests");
  const kinds = await labelsOf(designer.choice("Scales on"));
  const forms = new Set();
  for (const label of kinds) {
    await designer.choose("Scales on", { label });
    forms.add((await rule.locator("label[for]").allTextContents()).join());
  }
  // CPU and memory have the same keys.
  assert.ok(kinds.length >= 17 && forms.size >= kinds.length - 2, [...forms].join("\n"));
  await designer.field("Scaler", rule).fill("mysql");
  await designer.click("Add setting", rule);
  await designer.field("Value", rule).fill("5");
  const { custom } = (await designer.definition()).apps.web.template.scale.rules[0];
  assert.deepEqual(custom, { type: "mysql", metadata: { name: "5" } });
});

test("a scaler signs in with a secret or an identity, each made in place", async (t) => {
  const designer = await visit(t);
  await designer.tab("Scale");
  await designer.choose("Scales on", "azure-servicebus");
  const { configuration, template } = (await designer.definition()).apps.web;
  assert.equal(template.scale.rules[0].custom.auth[0].secretRef, configuration.secrets[0].name);
  await designer.choose("Signs in with", "identity");
  await designer.field("namespace").waitFor();
  const { apps, identities } = await designer.definition();
  assert.deepEqual([apps.web.template.scale.rules[0].custom.identity, identities], ["web", { web: {} }]);
  assert.equal(apps.web.configuration.secrets, undefined);
});

test("the chart follows the load, the ceiling and scaling to zero", async (t) => {
  const designer = await visit(t);
  await designer.tab("Scale");
  await shows(designer.form, /It reaches 8 replicas.*Afterwards it keeps 1 replica/);
  await designer.field("Minimum replicas").fill("0");
  await designer.field("Peak, in requests per second").fill("1000");
  await shows(designer.form, /The load asks for 20, so the ceiling of 10 holds it back. It is at zero/);
  await designer.choose("Load", "Working day");
  await shows(designer.form.getByRole("img", { name: "Replicas over time" }), /24 h/);
});

test("the traffic sliders keep the total at 100, and labels show their addresses", async (t) => {
  const designer = await visit(t);
  await designer.tab("Traffic");
  await designer.click("Canary");
  await designer.form.getByRole("slider", { name: "Share of canary" }).fill("35");
  await designer.form.getByRole("img", { name: "Traffic split: 65%, 35%" }).waitFor();
  await shows(designer.form, /https:\/\/web---canary\./);
  await designer.click("Blue/green");
  assert.equal((await designer.definition()).apps.web.blueGreen, true);
  await designer.click("Latest gets all");
  await designer.form.getByRole("img", { name: "Traffic split: 100%" }).waitFor();
});

test("a schedule is put in words, with its next five runs in UTC and in local time", async (t) => {
  const designer = await visit(t, { timezoneId: "Asia/Tokyo" });
  await designer.page.clock.setFixedTime("2027-01-01T12:00Z");
  await designer.start("Scheduled job");
  await designer.tab("Trigger");
  await designer.field("Cron expression").fill("30 6 * * 1-5");
  await shows(designer.form, /06:30.*Monday/);
  const cells = await designer.form.getByRole("cell").allTextContents();
  assert.equal(cells.length, 10);
  assert.match(cells[0], /Mon.* 4 Jan 2027.*06:30/);
  assert.match(cells[1], /Mon.* 4 Jan 2027.*15:30/);
});

test("only sizes that fit are offered, with the total across containers", async (t) => {
  const designer = await visit(t);
  await designer.choose("CPU", "1.5");
  assert.equal(await designer.field("Memory").inputValue(), "3Gi");
  const largest = async (container) =>
    Number((await labelsOf(designer.choice("CPU", designer.group(container)))).at(-1));
  const alone = await largest("Container web");
  await designer.click("Add container");
  await shows(designer.form, /All containers together take 1.75 CPU with 3.5Gi/);
  assert.equal(await largest("Container sidecar"), alone - 1.5);
});

test("the map says who calls whom and which identity reaches what, and a click opens the form", async (t) => {
  const designer = await visit(t);
  await designer.start("Two Dapr services");
  await designer.open("Map");
  await designer.form.getByText("The arrows in words").click();
  await shows(
    designer.form.getByRole("listitem"),
    /Internet reaches frontend\nfrontend calls cart\n.*cart pulls from Registry \(AcrPull\)/s,
  );
  await designer.form.getByRole("button", { name: /^cart app with internal ingress/ }).click();
  assert.equal(await designer.field("Name of the app").inputValue(), "cart");
});
