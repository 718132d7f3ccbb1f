// With real keys and clicks: typed work stays, and an edit changes only what it shows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Designer, eventually, holds, shows, useSite } from "../support/browser.js";
import { example, fixture, read } from "../support/tools.js";

const { visit, address } = await useSite();
const webApp = read(example("web-app"));
const staged = `${webApp.replace("cpu: 0.5, memory: 1Gi", 'cpu: "${{ inputs.cpu }}", memory: "${{ inputs.memory }}"')}
inputs: { cpu: { default: 0.5 }, memory: { default: 1Gi } }
stages: { dev: {}, prod: { inputs: { cpu: 2, memory: 4Gi } } }
`;

test("broken text survives undo, redo and a reload, is what Copy and Save give, and holds back every export", async (t) => {
  const designer = await visit(t, { permissions: ["clipboard-read", "clipboard-write"] });
  const { keyboard } = designer.page;
  const text = await designer.text();
  const start = await text.inputValue();
  const broken = `${start}tags: { team: shop,\n  owner: annaa`;
  await text.press("Control+End");
  await keyboard.type(broken.slice(start.length));
  await keyboard.press("Control+Z");
  await holds(text, `${start}tags: { team: shop,\n`);
  await keyboard.press("Control+Shift+Z");
  await holds(text, broken);

  await designer.page.reload();
  await holds(text, broken);
  await shows(designer.findings, /1 error.*cannot be read/);
  assert.equal(await designer.copy("Copy file"), broken);
  assert.equal((await designer.download("Save YAML")).toString(), broken);
  for (const name of ["Download zip", "Share"]) {
    await designer.click(name);
    await shows(designer.scope.getByRole("status"), /Fix the error first/);
  }
  assert.ok(await designer.field("Image").isDisabled());

  await text.press("Control+End");
  await keyboard.type(" }");
  await shows(designer.findings, /Nothing to fix/);
  await shows(designer.scope.getByRole("status"), /^$/);
});

test("the text has line numbers, a mark at each finding, and a way to the line of a syntax error", async (t) => {
  const designer = await visit(t);
  const text = await designer.text();
  const lines = (await text.inputValue()).split("\n");
  const port = lines.findIndex((line) => line.includes("targetPort"));
  await text.fill(lines.join("\n").replace("targetPort: 80", "targetPort: 80a"));
  await shows(designer.output.locator(".mark.error"), new RegExp(`^${port + 1}$`));
  await text.fill(lines.with(2, "location: a: b").join("\n"));
  await designer.click("Line 3");
  await designer.page.keyboard.type("# ");
  await shows(designer.alert, /^$/);
});

test("an arrow key on a size changes the stage that is shown", async (t) => {
  const designer = await visit(t, { definition: staged });
  await designer.choice("CPU").press("ArrowDown");
  await shows(designer.scope.getByRole("status"), /Changed in dev alone/);
  const { stages } = await designer.definition();
  assert.deepEqual(stages, {
    dev: { inputs: { cpu: 0.75, memory: "1.5Gi" } },
    prod: { inputs: { cpu: 2, memory: "4Gi" } },
  });
});

test("a faulty value of one stage is marked where it is typed", async (t) => {
  const designer = await visit(t, { definition: staged });
  await designer.open("Inputs and stages");
  const inProd = designer.field("In prod").first();
  await inProd.fill("lots");
  await eventually(async () => assert.equal(await inProd.getAttribute("aria-invalid"), "true"));
});

test("Down and Up on a kind leave a finished rule, a probe and a split as they were", async (t) => {
  const designer = await visit(t, { definition: read(fixture("outside-bus")) });
  const same = async (switching) => {
    const before = await designer.definition();
    await switching();
    assert.deepEqual(await designer.definition(), before);
  };
  const downAndUp = async (name) => {
    await designer.choice(name).first().press("ArrowDown");
    await shows(designer.scope.getByRole("status"), /Removed/);
    await designer.choice(name).first().press("ArrowUp");
  };
  await designer.tab("Scale");
  await same(() => downAndUp("Scales on"));
  await designer.start("Public web app");
  await designer.tab("Probes");
  await same(() => downAndUp("Check"));
  await designer.tab("Traffic");
  await designer.click("Canary");
  await designer.form.getByRole("slider", { name: "Share of canary" }).fill("35");
  await same(() => designer.click("Blue/green").then(() => designer.click("Canary")));
});

test("a double click removes one app, which is named and comes back", async (t) => {
  const designer = await visit(t, { definition: read(example("dapr-services")) });
  const before = await designer.definition();
  await designer.button("Remove app frontend").dblclick({ delay: 60 });
  await shows(designer.scope.getByRole("status"), /Removed frontend from Apps/);
  assert.deepEqual(Object.keys((await designer.definition()).apps), ["cart"]);
  await designer.click("Undo that");
  assert.deepEqual(await designer.definition(), before);
});

test("typing goes on after an inserted reference, and a selection alone becomes an input", async (t) => {
  const designer = await visit(t, { definition: `${webApp}registry: { name: acmeimages }\n` });
  const image = designer.field("Image");
  const pick = async (option) => {
    await image.locator("..").getByRole("button").click();
    await designer.dialog.getByRole("option", { name: option }).click();
  };
  await image.fill("");
  await pick("registry.loginServer");
  await designer.hasFocus(image);
  await designer.page.keyboard.type("/shop:1.0");
  await holds(image, "${{ registry.loginServer }}/shop:1.0");
  for (const _ of "1.0") await image.press("Shift+ArrowLeft");
  await pick("Turn this value into an input");
  await designer.answer("tag");
  await holds(image, "${{ registry.loginServer }}/shop:${{ inputs.tag }}");
  assert.deepEqual((await designer.definition()).inputs, { tag: { default: "1.0" } });
});

test("the start-up time is kept with the project, and being killed is a finding", async (t) => {
  const designer = await visit(t);
  await designer.tab("Probes");
  await designer.click("Add startup");
  await designer.field("Seconds that my app takes to start").fill("200");
  await designer.page.reload();
  await shows(designer.findings, /startup probe kills this container/);
});

test("what Paste .env and an import keep as plain text is shown, and can be marked secret", async (t) => {
  const designer = await visit(t);
  await designer.click("Paste .env");
  await designer.dialog
    .getByRole("textbox")
    .fill("DB_PASSWORD_PROD=hunter2a\nDB_PW=hunter2b\nLICENCE=hunter2c\nMODE=fast");
  await shows(designer.group("Kept as plain text", designer.dialog).locator("label"), /^LICENCEhunter2c\nMODEfast$/);
  await designer.dialog.getByLabel("LICENCE").last().check();
  await designer.click("Done");

  await designer.paste("services: { api: { image: 'a.example/b:1', expose: [80], environment: { SEED: hunter2d } } }");
  await designer.dialog.getByRole("checkbox", { name: "api › SEED" }).check();
  await designer.click("Add to the open project");
  const kept = await designer.everythingKept();
  assert.ok(!kept.includes("hunter2") && kept.includes("fast") && kept.includes("SEED"));
});

test("Share warns of a password that a finding has seen", async (t) => {
  const designer = await visit(t, {
    definition: webApp.replace("LOG_LEVEL, value: info", "DB_PASSWORD, value: hunter2"),
  });
  await designer.click("Share");
  await shows(designer.dialog.getByRole("alert"), /seems to be a password or key, at web › Containers.*DB_PASSWORD/);
});

test("the import dialog keeps pasted text and its last report, and never offers an earlier text", async (t) => {
  const designer = await visit(t);
  const compose = (name) => `services: { ${name}: { image: 'a.example/b:1', privileged: true } }`;
  const box = designer.dialog.getByLabel("Or paste a file");
  await designer.paste(compose("first"));
  await designer.button("Start a new project").waitFor();
  await box.fill(compose("second"));
  await designer.button("Start a new project").waitFor({ state: "hidden" });
  await designer.page.mouse.click(5, 500);
  await designer.page.keyboard.press("Escape");
  await designer.click("Open or import");
  await holds(box, compose("second"));
  await designer.click("Read the text");
  await designer.click("Start a new project");
  await holds(designer.field("Name of the app"), "second");
  await designer.click("Open or import");
  await shows(designer.dialog, /The last import.*privileged/);
});

test("a tab says so when another has deleted its project", async (t) => {
  const first = await visit(t);
  await first.field("Image").fill("nginx:1.29");
  const second = new Designer(await first.page.context().newPage());
  await second.page.goto(address);
  await second.click("Projects");
  await second.click("Delete shop");
  await shows(first.alert, /Another tab has deleted this project/);
  await second.dialog.waitFor();
  assert.equal(await second.dialog.getByRole("button", { name: /^Delete/ }).count(), 0);
});

test("Ctrl+K finds a field by the name that findings use, and a whole word first", async (t) => {
  const designer = await visit(t, { definition: staged });
  await designer.form.waitFor();
  for (const [query, label] of [
    ["minReplicas", /Minimum replicas/],
    ["targetPort", /Target port/],
    ["port", /Target port/],
  ]) {
    await designer.click("Jump to a field (Ctrl+K)");
    await designer.page.keyboard.type(query);
    await shows(designer.dialog.getByRole("option").first(), label);
    await designer.page.keyboard.press("Escape");
  }
});

test("a click on a line that Stowplan derives lands on the field that decides it", async (t) => {
  const designer = await visit(t);
  for (const [line, label] of [
    [/^ {2}name += "web"/, "Name of the app"],
    [/success_count_threshold/, "Successes needed"],
    [/workload_profile_name/, "Workload profile"],
    [/traffic_weight/, "Latest gets all"],
  ]) {
    await designer.code.locator(".line").filter({ hasText: line }).click();
    await designer.hasFocus(designer.field(label).or(designer.button(label)));
  }
  await designer.file("main.tf");
  await designer.code.getByText("var.location").first().click();
  await designer.hasFocus(designer.field("Region"));
});

test("a template with source opens on azd, and the files of a zip have a date", async (t) => {
  const designer = await visit(t);
  await designer.start("Two Dapr services");
  await holds(designer.choice("Target"), "azd-terraform");
  const year = 1980 + ((await designer.download("Download zip")).readUInt16LE(12) >> 9);
  assert.equal(year, new Date().getUTCFullYear());
});
