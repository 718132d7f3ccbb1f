// Services, their uses, sign-in and the map, as a user meets them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { shows, useSite } from "../support/browser.js";
import { example, fixture, read } from "../support/tools.js";

const { visit } = await useSite();

test("two clicks on the Uses tab bring a database, its variables and its access", async (t) => {
  const designer = await visit(t);
  await designer.tab("Uses");
  await designer.click("Add service", designer.form);
  await designer.tile("PostgreSQL");
  await shows(designer.group("What it brings"), /POSTGRES_HOST.*DATABASE_URLurl, as a secret.*with a password/s);
  await shows(designer.findings, /Nothing to fix/);
  const { services, apps } = await designer.definition();
  assert.deepEqual([services, apps.web.uses], [{ db: { type: "postgres", databases: ["app"] } }, { db: "write" }]);
  await designer.file("service-db-postgres.tf");
  await shows(designer.code, /random_password/);
});

test("a service from the outline is used, scaled on, renamed and removed", async (t) => {
  const designer = await visit(t);
  await designer.click("Add service");
  await designer.tile("Service Bus");
  await designer.field("Name", designer.group("Queue orders")).fill("sales");
  await designer.open("web");
  await designer.tab("Uses");
  await designer.click("Use bus");
  await designer.group("Access").getByLabel("receive").check();
  await designer.choose("Scale on", "sales");
  await shows(
    designer.group("What it brings"),
    /Data Sender on bus.*Data Receiver on bus.*Data Owner on the queue sales/s,
  );

  await designer.open("bus");
  await designer.field("Name", designer.group("Queue sales")).fill("orders");
  await designer.rename("service", "broker");
  assert.deepEqual((await designer.definition()).apps.web.uses, {
    broker: { access: ["send", "receive"], scaleOn: "orders" },
  });
  await shows(designer.findings, /Nothing to fix/);
  await designer.click("Remove service broker");
  assert.equal((await designer.definition()).apps.web.uses, undefined);
});

test("the queue blueprints are whole", async (t) => {
  const designer = await visit(t);
  await designer.choose("Target", "bicep");
  for (const [list, title] of [
    ["Add app", "Queue worker"],
    ["Add job", "Event job"],
  ]) {
    await designer.click(list);
    await designer.tile(title);
    await shows(designer.findings, /Nothing to fix/);
  }
  const { services, jobs } = await designer.definition();
  assert.deepEqual([Object.keys(services), jobs.handler.uses.bus.scaleOn], [["bus"], "orders"]);
});

test("a rule whose identity lacks its role is mended on that identity", async (t) => {
  const definition = read(fixture("outside-bus"))
    .replace(/ {4}grants:\n.*\n/, "")
    .replace(/ {2}busId.*\n/, "");
  const designer = await visit(t, { definition });
  await designer.click("Grant Azure Service Bus Data Owner", designer.findings);
  const { identities, apps } = await designer.definition();
  assert.deepEqual(
    [identities.worker.grants[0].role, apps.worker.identities],
    ["Azure Service Bus Data Owner", ["worker"]],
  );
});

test("sign-in needs only a client id, and the README says what to register", async (t) => {
  const designer = await visit(t);
  await designer.tab("Sign-in");
  await designer.click("Add sign-in");
  await designer.field("Client id").fill("11111111-1111-1111-1111-111111111111");
  await designer.file("README.md");
  await shows(designer.code, /Federated credential.*web_credential_subject/);
});

test("the map follows the stage, opens a box, and is saved as an SVG that a browser draws", async (t) => {
  const designer = await visit(t, { definition: read(fixture("private-by-stage")) });
  await designer.open("Map");
  const map = designer.form.getByRole("group", { name: /^Architecture of/ });
  await designer.choose("Stage", "dev");
  await shows(map.getByRole("button", { name: /^cache / }), /off in this stage/);
  await designer.choose("Stage", "production");
  await shows(map, /writes to cachepassword/);
  const svg = (await designer.download("Save as SVG")).toString();
  const parsed = await designer.page.evaluate((text) => {
    const { documentElement } = new DOMParser().parseFromString(text, "image/svg+xml");
    return [documentElement.namespaceURI, documentElement.querySelector("parsererror"), documentElement.textContent];
  }, svg);
  assert.deepEqual(parsed.slice(0, 2), ["http://www.w3.org/2000/svg", null]);
  assert.match(parsed[2], /Architecture of claims, stage production.*Network vnet-claims-production/s);
  await map.getByRole("button", { name: /^db / }).click();
  await designer.group("Service db").waitFor();
});

test("a box on the map counts its findings", async (t) => {
  const designer = await visit(t, { definition: read(example("web-postgres")).replace("[shop]", "[postgres]") });
  await designer.open("Map");
  await designer.form.getByRole("button", { name: /^db .* 1 finding$/ }).waitFor();
});
