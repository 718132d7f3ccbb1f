// Backing services, sign-in, routes and private networking, as real tools and Azure's own types judge them.
import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";
import YAML from "yaml";
import { deployTemplate } from "../support/arm.js";
import { applyAzurerm, evaluateAzapi, inputsOf, normalised } from "../support/deployments.js";
import { bodyType, needsSchemas, serviceErrors, typeErrors } from "../support/schemas.js";
import { subscription } from "../support/stand-in.js";
import {
  assertBicepFormatted,
  buildAll,
  buildBicep,
  example,
  filesIn,
  fixture,
  folder,
  nameOf,
  read,
  readJson,
  render,
  root,
  run,
  stowplan,
  TARGETS,
  validateAll,
  write,
} from "../support/tools.js";

const ofEachType = filesIn(path.join(root, "tests/fixtures/services"));
const service = (type) => fixture(`services/${type}`);
const [staged, landingZone, signIn] = ["private-by-stage", "landing-zone", "sign-in-and-routes"].map(fixture);
const starters = ["web-postgres", "private-system", "queue-worker", "event-job"].map(example);
const definitions = [...ofEachType, staged, landingZone, signIn, ...starters];

/** It has every character that a URL or a connection string could mistake. */
const PASSWORD = `p@ss w/rd;"+:#%?é1A`;

const platform = `${subscription}/resourceGroups/rg-platform/providers`;
const EXISTING = Object.fromEntries(
  [
    "Microsoft.DBforPostgreSQL/flexibleServers/psql-shared",
    "Microsoft.DBforPostgreSQL/flexibleServers/psql-ledger",
    "Microsoft.Storage/storageAccounts/stshared",
    "Microsoft.Storage/storageAccounts/stshared/blobServices/default/containers/public",
    "Microsoft.ServiceBus/namespaces/sbns-shared",
    "Microsoft.ServiceBus/namespaces/sbns-shared/queues/portal",
    "Microsoft.Cache/redisEnterprise/amr-shared",
    "Microsoft.Cache/redisEnterprise/amr-shared/databases/default",
    "Microsoft.Cache/redisEnterprise/amr-sessions",
    "Microsoft.Cache/redisEnterprise/amr-sessions/databases/default",
  ].map((id) => [`${platform}/${id}`, {}]),
);

/** The values of a stage, with one password for every service. */
function valuesOf(file, stage) {
  const definition = YAML.parse(read(file));
  const { values, group } = inputsOf(file, stage);
  for (const key of Object.keys(definition.services)) values[`${key}Password`] = PASSWORD;
  return { values: { ...values, stageShort: values.stage?.slice(0, 4) }, group };
}

const compiled = new Map();

async function viaBicep(file, stage) {
  if (!compiled.has(file))
    compiled.set(
      file,
      render(file, "bicep").then((out) => buildBicep(path.join(out, "main.bicep"))),
    );
  const { values, group } = valuesOf(file, stage);
  return deployTemplate(await compiled.get(file), values, group, EXISTING);
}

async function viaTemplate(file, stage) {
  const { values, group } = valuesOf(file, stage);
  return deployTemplate(readJson(await render(file, "arm"), "azuredeploy.json"), values, group, EXISTING);
}

/** A copy in which Terraform is given the passwords that it would generate. */
function withGivenPasswords(file) {
  const definition = YAML.parse(read(file));
  for (const [key, own] of Object.entries(definition.services)) {
    const hasPassword =
      own.type === "postgres" ? own.auth !== "identity" : own.type === "sql" && own.auth === "password";
    if (hasPassword && !own.password) {
      definition.inputs = { ...definition.inputs, [`${key}Password`]: { secret: true } };
      own.password = `\${{ inputs.${key}Password }}`;
    }
  }
  return write(folder(), path.basename(file), definition);
}

const workload = ({ resources }, name) =>
  resources.find(({ id }) => /\/(containerApps|jobs)\/[^/]+$/.test(id) && id.endsWith(`/${name}`));

/** What the first container finds in its environment. */
function environmentOf(deployment, name) {
  const { configuration, template } = workload(deployment, name).body.properties;
  const secret = (wanted) => configuration.secrets.find((it) => it.name === wanted).value;
  return Object.fromEntries(template.containers[0].env.map((it) => [it.name, it.value ?? secret(it.secretRef)]));
}

const lastOfId = (id) => id.split("/").slice(8).join("/");

/** Each role as "identity, role GUID, scope". */
function rolesOf({ resources }) {
  const holder = (principal) =>
    resources.find(({ answer }) => answer.properties.principalId === principal && !answer.properties.scope);
  const roles = resources.filter(({ type }) => type.endsWith("/roleAssignments"));
  const spell = ({ answer: { properties } }) =>
    `${holder(properties.principalId).answer.name} ${path.basename(properties.roleDefinitionId).slice(0, 8)} ${lastOfId(properties.scope)}`;
  return roles.map(spell).sort();
}

/** Only a template has locks, and a grant goes by what it grants, since azapi makes its GUID another way. */
function byId(resources) {
  const kept = resources.filter(({ type }) => !/\/(locks|resourceGroups)$|^subscriptions|^\/$/i.test(type));
  const entry = ({ id, type, body }) => {
    const properties = body.properties ?? {};
    const grantee = properties.principalId ?? properties.user?.objectId;
    const name = /Assignments$/.test(type)
      ? `${path.dirname(id)} ${grantee} ${path.basename(properties.roleDefinitionId ?? "")}`
      : id;
    // For a service, leaving out a flag that is off may well turn it on.
    return [name.toLowerCase(), /^Microsoft\.App\//i.test(type) ? normalised(body) : body];
  };
  return Object.fromEntries(kept.map(entry));
}

const asDeployed = ({ id, type, name, apiVersion, ...body }) => ({ id, type, body });

describe("services", { concurrency: 3 }, () => {
  test("every type has a fixture", async () => {
    const { definitions: shapes } = JSON.parse((await stowplan("schema")).stdout);
    assert.deepEqual(ofEachType.map(nameOf), shapes.BackingService.properties.type.enum.toSorted());
  });

  test("every target renders them, or names what it cannot", async () => {
    for (const file of definitions) {
      for (const target of TARGETS) {
        const { stdout } = await stowplan("check", file, "--target", target, "--format", "json");
        const errors = JSON.parse(stdout).findings.filter((finding) => finding.severity === "error");
        const unexpected = errors.filter(({ rule }) => rule !== "cloudastro-cannot-express");
        assert.deepEqual(unexpected, [], `${nameOf(file)} for ${target}`);
        if (errors.length === 0) await render(file, target);
      }
    }
  });

  test("Terraform, its formatter and tflint accept them", async () => {
    const onAzurerm = definitions.filter((file) => file !== signIn);
    const modules = await Promise.all(onAzurerm.map((file) => render(file, "terraform-module")));
    const projects = await Promise.all(onAzurerm.map((file) => render(file, "azd-terraform")));
    await validateAll([...modules, ...projects.map((out) => path.join(out, "infra"))]);
    for (const file of definitions) {
      for (const target of ["terraform", "azapi"]) {
        const cwd = await render(file, target);
        await run("terraform", ["fmt", "-check", "-diff"], { cwd });
        await run("tflint", ["--no-color"], { cwd });
      }
    }
  });

  test("Terraform takes azapi for sign-in and routes alone", async () => {
    const types = async (file) => {
      const text = filesIn(await render(file, "terraform"), ".tf")
        .map((it) => read(it))
        .join();
      return [...new Set([...text.matchAll(/type += "Microsoft\.[\w/]+\/(\w+)@/g)].map((match) => match[1]))].sort();
    };
    for (const file of definitions) {
      assert.deepEqual(await types(file), file === signIn ? ["authConfigs", "httpRouteConfigs"] : []);
    }
  });

  test("Bicep's formatter leaves them alone, and azd's templates compile", async () => {
    const outputs = await Promise.all(definitions.map((file) => render(file, "bicep")));
    await assertBicepFormatted(outputs.flatMap((out) => filesIn(out, ".bicep")));
    const projects = await Promise.all(definitions.map((file) => render(file, "azd-bicep")));
    await buildAll(projects.map((out) => path.join(out, "infra/resources.bicep")));
  });

  const cases = definitions.flatMap((file) =>
    Object.keys(YAML.parse(read(file)).stages ?? { "": {} }).map((stage) => [file, stage]),
  );
  for (const [file, stage] of cases) {
    test(`${nameOf(file)} ${stage} deploys in order, and alike with Bicep, ARM and azapi`, async (t) => {
      const bicep = await viaBicep(file, stage || undefined);
      assert.deepEqual(byId((await viaTemplate(file, stage || undefined)).resources), byId(bicep.resources));
      const readable = [...Object.keys(EXISTING), ...bicep.resources.map(({ id }) => id)];
      const bodies = await evaluateAzapi(
        await render(withGivenPasswords(file), "azapi"),
        valuesOf(file, stage || undefined).values,
        readable,
      );
      assert.deepEqual(byId(bodies.map(asDeployed)), byId(bicep.resources));

      await t.test("its bodies match the API's types", needsSchemas, () => {
        const judged = bicep.resources.map(serviceErrors).filter(Boolean);
        assert.ok(judged.length >= 3);
        assert.deepEqual(judged.flat(), []);
        for (const { id, type, body } of bicep.resources.filter(({ type }) =>
          /^Microsoft\.App\/(?!managedEnvironments$)/.test(type),
        )) {
          // The types are older than a token store that an identity opens.
          const properties = { ...body.properties, login: undefined };
          const whole = JSON.parse(JSON.stringify({ ...body, name: path.basename(id), properties }));
          assert.deepEqual(typeErrors(whole, bodyType(type)), []);
        }
      });
    });
  }

  for (const file of [...["postgres", "storage", "serviceBus", "redis"].map(service), example("private-system")]) {
    test(`the real azurerm sends for ${nameOf(file)} what Bicep does`, async () => {
      const sent = byId(
        (await applyAzurerm(await render(withGivenPasswords(file), "terraform"), valuesOf(file).values)).map(
          asDeployed,
        ),
      );
      const expected = byId((await viaBicep(file)).resources);
      const isOfRole = (id) => id.includes("/roleassignments ");
      // The stand-in makes up the GUID of a role that azurerm asks for by name.
      const withoutRole = (id) => (isOfRole(id) ? id.replace(/ \S+$/, "") : id);
      assert.deepEqual(Object.keys(sent).map(withoutRole).sort(), Object.keys(expected).map(withoutRole).sort());
      for (const [id, body] of Object.entries(expected).filter(([id]) => !isOfRole(id))) {
        assert.deepEqual(differences(body, sent[id]), [], id);
      }
    });
  }

  test("an app finds its database, with the password whole in every form", async () => {
    const env = environmentOf(await viaBicep(service("postgres")), "api");
    const url = new URL(env.DATABASE_URL);
    assert.deepEqual(
      [url.username, decodeURIComponent(url.password), url.host, url.pathname],
      ["dbadmin", PASSWORD, "psql-shop-db-ab12.postgres.test:5432", "/audit_log"],
    );
    assert.equal(env.POSTGRES_PASSWORD, PASSWORD);
    assert.ok(env.DB_PAIRS.endsWith(`;Password="p@ss w/rd;""+:#%?é1A"`));
    assert.deepEqual([env.PGHOST, env.POSTGRES_HOST, env.AZURE_CLIENT_ID], [url.hostname, undefined, undefined]);
    const cache = new URL(environmentOf(await viaBicep(service("redis")), "worker").REDIS_URL);
    assert.deepEqual([decodeURIComponent(cache.password), cache.port], ["k+y/of-amr-feed-cache-ab12==", "10000"]);
  });

  test("each workload gets the least role, and the scaler its own", async () => {
    assert.deepEqual(rolesOf(await viaBicep(service("serviceBus"))), [
      "id-orders-app-api 69a216fc sbns-orders-bus-ab12",
      "id-orders-runtime 090c5cfd sbns-orders-bus-ab12/queues/payments",
      "id-orders-runtime 090c5cfd sbns-orders-bus-ab12/topics/events",
      "id-orders-runtime 4f6d3b9b sbns-orders-bus-ab12/topics/events",
    ]);
    assert.deepEqual(rolesOf(await viaBicep(service("storage"))), [
      "id-media-app-web ba92f5b4 stmediafilesab12",
      "id-media-app-web ba92f5b4 stmediafilesab12/blobServices/default/containers/uploads",
      "id-media-app-web c6a89b2d stmediafilesab12/queueServices/default/queues/resize",
      "id-media-job-resize 19e7f393 stmediafilesab12/queueServices/default/queues/resize",
      "id-media-job-resize 2a2b9908 stmediafilesab12",
      "id-media-job-resize 8a0f0c08 stmediafilesab12",
    ]);
  });

  test("a workload waits for its roles and for all of its services, and a server's children take turns", async () => {
    for (const [file, stage, name] of [
      [staged, "production", "api"],
      [staged, "dev", "api"],
      [example("private-system"), undefined, "api"],
    ]) {
      const deployment = await viaBicep(file, stage);
      const isNeeded = ({ id }) => !/\/(locks|containerApps|jobs)\/|azurecr|registr|vault|Zones\/cae-/i.test(id);
      const missing = deployment.resources
        .filter(isNeeded)
        .filter(({ id }) => !workload(deployment, name).after.includes(id.toLowerCase()));
      assert.deepEqual(
        missing.map(({ id }) => id),
        [],
      );
    }
    const { resources } = await viaBicep(service("postgres"));
    const children = resources.filter(({ id }) => /flexibleServers\/[^/]+\/(?!providers)/.test(id));
    assert.ok(children.length >= 10);
    for (const [a, b] of children.flatMap((a, at) => children.slice(at + 1).map((b) => [a, b]))) {
      const isOrdered = a.after.includes(b.id.toLowerCase()) || b.after.includes(a.id.toLowerCase());
      assert.ok(isOrdered || a.id.split("/")[8] !== b.id.split("/")[8], `${a.id} may run beside ${b.id}`);
    }
  });

  test("a stage has its own services, variables and endpoints", async () => {
    const [dev, production] = [await viaBicep(staged, "dev"), await viaBicep(staged, "production")];
    const endpoints = ({ resources }) => resources.filter(({ type }) => type.endsWith("/privateEndpoints")).length;
    assert.deepEqual([endpoints(dev), endpoints(production)], [2, 7]);
    assert.deepEqual(
      [dev, production].map((it) => "REDIS_URL" in environmentOf(it, "api")),
      [false, true],
    );
    const isOpen = ({ resources }) => resources.some(({ id }) => /claims-db-.*azure-services/.test(id));
    assert.deepEqual([dev, production].map(isOpen), [true, false]);
  });

  test("sign-in without a secret names the identity that the outputs say to register", async () => {
    const deployment = await viaBicep(signIn);
    const identity = deployment.resources.find(({ id }) => id.endsWith("/id-intranet-app-web"));
    const { secrets } = workload(deployment, "web").body.properties.configuration;
    assert.deepEqual(secrets, [
      { name: "override-use-mi-fic-assertion-client-id", value: identity.answer.properties.clientId },
    ]);
    assert.equal(deployment.outputs.webCredentialSubject.value, identity.answer.properties.principalId);
    assert.equal(deployment.outputs.webRedirectUri.value, "https://web.cae-intranet.test/.auth/login/aad/callback");
    const route = deployment.resources.find(({ type }) => type.endsWith("/httpRouteConfigs"));
    assert.deepEqual(
      route.body.properties.rules.map(({ targets }) => targets[0].containerApp),
      ["api", "web"],
    );
  });
});

/** What Bicep sends and azurerm does not. azurerm spells many of Azure's defaults out, so the other way is no fault. */
function differences(expected, sent, at = "") {
  const HARMLESS = /environmentMode|\.port$|minimumTlsVersion/;
  if (expected && typeof expected === "object") {
    return Object.entries(expected).flatMap(([key, value]) => differences(value, sent?.[key], `${at}.${key}`));
  }
  return expected === sent || (sent === undefined && HARMLESS.test(at))
    ? []
    : [`${at}: ${expected} is sent as ${sent}`];
}
