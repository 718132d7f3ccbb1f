// `stowplan lsp`, with Neovim as its client and with one that misbehaves.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { startServer } from "../support/language-client.js";
import { binaries, example, folder, read, root, run, write } from "../support/tools.js";

const DEFINITION = `stowplan: 1
name: shop
inputs:
  key: { secret: true }
apps:
  web:
    configuration:
      secrets:
        - { name: api-key, value: "\${{ inputs.key }}" } # Stays.
      ingress: { targetPort: 80 }
    template:
      containers:
        - name: web
          image: nginx:1
          env: [{ name: MOOD, value: "🙂🙂" }, { name: KEY, secretref: api-key }]
tags: { owner: "sales
`;

const BICEP = `param environmentId string

resource app 'Microsoft.App/containerApps@2025-01-01' = {\r
  name: 'ca-web'
  location: 'westeurope'
  properties: {
    environmentId: environmentId
    configuration: { ingress: { targetPort: 80 } }
    template: {
      containers: [
        {
          name: 'web'
          image: 'nginx:1'
          probes: [{ type: 'Readiness', httpGet: { path: '/', /* 🙂🙂 */ port: 81 } }]
        }
      ]
    }
  }
}
`.replaceAll(/\r?\n/g, "\r\n");

const faulty = read(root, "tests/mistakes/cpu-memory-mismatch/bad.tf");

test("Neovim shows, explains and fixes findings, and completes and renames in a broken definition", async () => {
  const cwd = folder();
  write(cwd, "stowplan.yaml", DEFINITION);
  write(cwd, "bicep/main.bicep", BICEP);
  write(cwd, "infra/main.tf", `${faulty.replace('"1.25Gi"', "var.memory")}\nvariable "memory" {}\n`);
  write(cwd, "infra/terraform.tfvars", 'memory = "1Gi"\n');
  const words = ["--clean", "--headless", "-n", "-l", path.join(import.meta.dirname, "neovim.lua")];
  const env = { ...process.env, XDG_STATE_HOME: folder() };
  await run("nvim", [...words, path.join(binaries, "stowplan")], { cwd, env });
  assert.equal(read(cwd, "bicep/main.bicep"), BICEP.replace("81", "80"));
  assert.equal(read(cwd, "stowplan.yaml"), DEFINITION.replace("secretref", "secretRef").replaceAll("api-key", "token"));
});

test("a malformed message gets an error, and the server goes on", async (t) => {
  const client = await startServer(folder());
  t.after(client.stop);
  for (const text of ["{ nonsense", "[1]", '{"id": {}}', ""]) {
    client.sendText(text);
    assert.equal((await client.next((message) => message.id === null)).error.code, -32700);
  }
  for (const length of [2, "99999999999999999", "many"]) {
    client.sendText('{"id": 99}', length);
    assert.equal((await client.next((message) => message.id === null)).error.code, -32700);
  }
  assert.equal((await client.request("textDocument/hover", { position: "here" })).error.code, -32602);
  assert.equal((await client.request("textDocument/dance", {})).error.code, -32601);
  client.open("other/main.tf", "resource {");
  client.open("new/main.tf", faulty);
  assert.equal((await client.findings("new/main.tf"))[0].code, "consumption-total-pair");
});

test("it stays silent in a project without a container app, though that is broken", async (t) => {
  const client = await startServer(folder());
  t.after(client.stop);
  client.open("main.tf", 'resource "aws_instance" "web" {\n  ami = \n');
  client.open("main.bicep", "resource a");
  client.open(".gitlab-ci.yml", "stowplan:\n  script: [stowplan check .]\n");
  client.open("compose.yaml", "services: [");
  client.open("stowplan.yaml", "stowplan: 1\nnmae: shop\n");
  await client.findings("stowplan.yaml");
  await client.request("shutdown");
  const published = client.received.filter((message) => message.method).map((message) => message.params.uri);
  assert.deepEqual(published, [client.uri("stowplan.yaml")]);
});

test("the findings of a later stage come when typing pauses, stay while it goes on, and go when mended", async (t) => {
  const cwd = folder();
  const text = `${faulty.replace('"1.25Gi"', "var.memory")}\nvariable "memory" {}\n`;
  write(cwd, "main.tf", text);
  write(cwd, "dev.tfvars", 'memory = "1Gi"\n');
  write(cwd, "prod.tfvars", 'memory = "3Gi"\n');
  const client = await startServer(cwd);
  t.after(client.stop);
  client.open("main.tf", text);
  assert.match((await client.findings("main.tf"))[0].message, /In the stage prod/);
  client.type("main.tf", `${text}# More.\n`);
  assert.match((await client.findings("main.tf"))[0].message, /In the stage prod/);
  client.open("prod.tfvars", 'memory = "1Gi"\n');
  await client.next((message) => message.params?.diagnostics.length === 0);
});

test("it holds a definition to the policy in its settings", async (t) => {
  const cwd = folder();
  write(cwd, "policy.yaml", "stowplanPolicy: 1\nrequiredTags: [owner]\n");
  const client = await startServer(cwd, { policy: "policy.yaml" });
  t.after(client.stop);
  client.open("stowplan.yaml", read(example("web-app")));
  assert.equal((await client.findings("stowplan.yaml"))[0].code, "policy");
});
