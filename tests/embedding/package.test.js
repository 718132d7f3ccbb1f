// The npm tarball, installed in an empty folder outside the checkout.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import YAML from "yaml";
import { shows, useSite } from "../support/browser.js";
import { installPackage, portal } from "../support/package.js";
import {
  attempt,
  example,
  examples,
  filesIn,
  fixture,
  folder,
  read,
  readJson,
  render,
  root,
  run,
  stowplan,
  TARGETS,
  write,
} from "../support/tools.js";

const home = await installPackage();
const {
  applyEdits,
  check,
  checkFiles,
  cost,
  diff,
  fixFiles,
  importFiles,
  render: renderInNode,
} = await import(write(home, "library.js", 'export * from "stowplan";'));
const { visit } = await useSite({ "/portal/": home });
const webApp = read(example("web-app"));
const treeOf = (out) => filesIn(out).map((file) => ({ path: path.relative(out, file), text: read(file) }));
const byPath = (files) => Object.fromEntries(files.map(({ path, text }) => [path, text]));
const tool = (name) => path.join(root, "node_modules/.bin", name);

test("Node gets the same bytes as the command writes, from text and from an object", async () => {
  const file = example("api-key-vault");
  for (const target of TARGETS) {
    const expected = byPath(treeOf(await render(file, target)));
    assert.deepEqual(byPath(renderInNode(read(file), { target }).files), expected);
    assert.deepEqual(byPath(renderInNode(YAML.parse(read(file)), { target }).files), expected);
  }
});

test("it prices what the command does", async () => {
  const { stdout } = await stowplan("cost", fixture("shipped"), "--stage", "prod", "--format", "json");
  assert.deepEqual(cost(read(fixture("shipped")), { stage: "prod" }), JSON.parse(stdout));
  assert.throws(() => cost(read(fixture("shipped")), { stage: "test" }), /no stage/);
});

test("it finds and imports what the command does", async () => {
  const broken = write(folder(), "stowplan.yaml", webApp.replace("minReplicas: 1", "minReplicas: 11"));
  const { stdout } = await stowplan("check", broken, "--format", "json");
  assert.deepEqual(check(read(broken)).findings, JSON.parse(stdout.replaceAll(broken, "stowplan.yaml")).findings);
  assert.deepEqual(renderInNode(read(broken), { target: "bicep" }).files, []);
  const infra = await render(fixture("outside-bus"), "bicep");
  const imported = YAML.parse(importFiles(treeOf(infra)).definition);
  assert.deepEqual(imported.apps, YAML.parse((await stowplan("import", infra)).stdout).apps);
});

test("it takes the command's choices for an import", async () => {
  const project = path.join(root, "tests/outputs/adopted/modular");
  const { definition } = importFiles(treeOf(project), { adopt: true, variables: { min_replicas: "3" } });
  assert.equal(definition, (await stowplan("import", project, "--adopt", "--var", "min_replicas=3")).stdout);
});

test("it checks a project's own files as the command does", async () => {
  const project = path.join(root, "tests/wiring/pull-role-not-awaited/bad.tf");
  const expected = JSON.parse((await stowplan("check", project, "--format", "json")).stdout);
  const { coverage, ...checked } = checkFiles([{ path: project, text: read(project) }]);
  assert.ok(expected.findings.length > 0);
  assert.deepEqual(checked, expected);
  assert.equal(coverage, "Read 1 Terraform file.");
});

test("it fixes a file as the command does, and each fix can be applied alone", async () => {
  const text = `\uFEFF# 🙂\n${read(root, "tests/wiring/pull-role-not-awaited/bad.tf")}`.replaceAll("\n", "\r\n");
  const [file, files] = [write(folder(), "main.tf", text), [{ path: "main.tf", text }]];
  await stowplan("check", file, "--fix");
  assert.match(read(file), /depends_on/);
  assert.deepEqual(fixFiles(files), [{ path: "main.tf", text: read(file), fixes: 1 }]);
  assert.equal(applyEdits(text, checkFiles(files).findings[0].fixes[0].edits), read(file));
});

test("it compares as the command does", async () => {
  const older = example("api-key-vault");
  const newer = write(folder(), "stowplan.yaml", `${read(older)}resourceGroup: { name: rg-new }\n`);
  for (const [options, flags] of [
    [undefined, []],
    [{ target: "bicep", stage: "prod" }, ["--target", "bicep", "--stage", "prod"]],
  ]) {
    const expected = JSON.parse((await stowplan("diff", older, newer, "--format", "json", ...flags)).stdout);
    assert.ok(expected.changes.length > 0);
    assert.deepEqual(diff(read(older), YAML.parse(read(newer)), options), expected);
  }
});

test("bad arguments throw an ordinary error, and leave it usable", () => {
  const cyclic = {};
  cyclic.self = cyclic;
  for (const [call, message] of [
    [() => check(), /`definition` must be/],
    [() => check(7), /`definition` must be/],
    [() => check(cyclic), /circular/],
    [() => check({ name: Number.NaN }), /`name` is nothing that JSON can hold/],
    [() => check("a: ["), /stowplan.yaml:\d/],
    [() => check(webApp, { polcy: "" }), /no option `polcy`/],
    [() => check(webApp, { stage: "prod" }), /no stage `prod`/],
    [() => check(webApp, { policy: "stowplanPolicy: 1\nhide: [x]" }), /policy:2/],
    [() => renderInNode(webApp), /Give a target/],
    [() => renderInNode(webApp, { target: "pulumi" }), /terraform/],
    [() => importFiles([{ path: 1 }]), /`files` must be/],
    [() => diff(webApp), /`newer` must be/],
    [() => diff(webApp, "a: ["), /the new definition:\d/],
    [() => importFiles([]), /./],
    [() => importFiles([], { adopt: "yes" }), /`adopt` must be true or false/],
    [() => importFiles([], { variables: { count: 1 } }), /`variables` must be/],
  ]) {
    assert.throws(
      call,
      (error) => error instanceof Error && !(error instanceof WebAssembly.RuntimeError) && message.test(error.message),
      String(call),
    );
    assert.deepEqual(check(webApp).findings, []);
  }
});

test("the JSON Schema takes every example and fixture, and refuses a wrong key", () => {
  const validate = new Ajv({ strict: false }).compile(readJson(home, "node_modules/stowplan/schema.json"));
  for (const file of [...examples, ...filesIn(path.join(root, "tests/fixtures"))]) {
    assert.ok(validate(YAML.parse(read(file))), `${file}: ${JSON.stringify(validate.errors)}`);
  }
  assert.ok(!validate(YAML.parse(webApp.replace("targetPort", "targetPrt"))));
});

test("a strict TypeScript consumer compiles, and its mistakes do not", async () => {
  const typed = [...examples, ...filesIn(path.join(root, "tests/fixtures"))].map(
    (file) => `check(${JSON.stringify(YAML.parse(read(file)))});`,
  );
  const consumer = `
    import init, { check, importFiles, render, type Finding, type Policy } from "stowplan";
    import "stowplan/element";
    await init();
    ${typed.join("\n")}
    const policy: Policy = ${JSON.stringify(YAML.parse(read(portal, "policy.yaml")))};
    const findings: Finding[] = importFiles(render("", { target: "bicep", policy }).files).findings;
    const designer = document.createElement("stowplan-designer");
    designer.addEventListener("stowplan-change", ({ detail }) => findings.push(...detail.findings));
    // @ts-expect-error
    render("", { target: "pulumi" });
    // @ts-expect-error
    check({ stowplan: 1, name: "a", apps: { a: { template: { containers: [{ name: "a", imag: "a" }] } } } });
    // @ts-expect-error
    designer.theme = "sepia";`;
  write(home, "consumer.ts", consumer);
  await run(tool("tsc"), ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "consumer.ts"], {
    cwd: home,
  });
});

test("the sample React page builds with Vite, and hands its host the files", async (t) => {
  for (const name of ["react", "react-dom", "vite"])
    fs.symlinkSync(path.join(root, "node_modules", name), path.join(home, "node_modules", name));
  await run(tool("vite"), ["build"], { cwd: path.join(home, "react") });
  const designer = await visit(t, { page: "react/dist/" });
  await designer.field("Image").fill("");
  await designer.field("Image").pressSequentially("acmeimages.azurecr.io/api:2");
  await designer.click("Open pull request");
  await shows(designer.page.locator("output"), /Received .*app-api.tf/);
  await shows(designer.code, /"acmeimages.azurecr.io\/api:2"/);
  await designer.paste("services: { cache: { image: 'redis:8' } }");
  await shows(designer.dialog, /Images come from our own registry/);
});

for (const page of ["index.html", "framed.html"]) {
  test(`the sample portal's ${page} hands its host the files`, async (t) => {
    const designer = await visit(t, { page, isFramed: page === "framed.html" });
    await designer.choose("Target", "bicep");
    await designer.click("Open pull request");
    await shows(designer.page.locator("output"), /Received .*main.bicep/);
  });
}

test("the page, the package and the command enforce one policy alike", async (t) => {
  const file = write(
    home,
    "stowplan.yaml",
    webApp.replace("westeurope", "eastus").replace("maxReplicas: 10", "maxReplicas: 30"),
  );
  const messages = (findings) => findings.map(({ message }) => message).sort();
  const command = await stowplan("check", file, "--policy", path.join(portal, "policy.yaml"), "--format", "json");
  const expected = messages(JSON.parse(command.stdout).findings);
  assert.equal(expected.length, 3);
  assert.deepEqual(messages(check(read(file), { policy: read(portal, "policy.yaml") }).findings), expected);

  const designer = await visit(t);
  await (await designer.text()).fill(read(file));
  await shows(designer.findings, /3 errors/);
  const shown = await designer.findings.getByRole("paragraph").allTextContents();
  assert.deepEqual(shown.sort(), expected.map((it) => it.replaceAll("`", "")).sort());
});

test("the sample Node script writes files only under the policy", async () => {
  const script = (definition) =>
    attempt("node", ["render.js", write(folder(), "stowplan.yaml", definition), "policy.yaml", "out"], { cwd: home });
  const refused = await script(webApp);
  assert.ok(refused.status === 1 && refused.stderr.includes("owner") && !fs.existsSync(path.join(home, "out")));
  assert.equal((await script(`${webApp}tags: { owner: sales }\n`)).status, 0);
  assert.match(read(home, "out/app-web.tf"), /azurerm_container_app/);
});
