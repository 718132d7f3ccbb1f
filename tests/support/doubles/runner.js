// Runs the scripts of a rendered workflow. Terraform and Bicep are real, and reach the stand-in alone.
import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import YAML from "yaml";
import { StandIn } from "../stand-in.js";
import { attempt, folder, read, render, write } from "../tools.js";
import { Az, parse } from "./az.js";
import { Gh } from "./gh.js";

/** Each double hands its arguments to the test's process, where the state is. */
const RELAY = `#!/usr/bin/env node
const [, file, ...args] = process.argv;
const body = JSON.stringify({ tool: file.split("/").at(-1), args, cwd: process.cwd(), env: process.env });
require("node:http").request(process.env.DOUBLES, { method: "POST", agent: false }, (response) => {
  process.exitCode = response.statusCode === 200 ? 0 : 1;
  response.pipe(process.exitCode ? process.stderr : process.stdout);
}).end(body);
`;

export class Runner {
  /** All that has happened, in order. */
  events = [];
  secrets = {};
  #pushed = new Set();
  #runs = 0;

  async start(t) {
    const note = (event) => void this.events.push(event);
    this.azure = await new StandIn().start();
    [this.az, this.gh] = [new Az(this.azure, note), new Gh(note)];
    const tools = { az: this.az, gh: this.gh, docker: { call: (args, { cwd }) => this.#docker(args, cwd) } };
    const server = http.createServer(async (request, response) => {
      const { tool, args, ...context } = JSON.parse(Buffer.concat(await Array.fromAsync(request)));
      try {
        response.end(await tools[tool].call(args, context));
      } catch (error) {
        response.writeHead(500).end(`${tool} ${args.join(" ")}: ${error.stack}\n`);
      }
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    t.after(() => {
      server.close();
      this.azure.stop();
    });

    const bin = folder();
    for (const tool of Object.keys(tools)) fs.chmodSync(write(bin, tool, RELAY), 0o755);
    fs.chmodSync(write(bin, "sleep", "#!/bin/sh\n"), 0o755);
    // The workflow must give all that names an identity, and it has no secret for one.
    const isOfWorkflow = (name) => /^ARM_(CLIENT_|TENANT_|SUBSCRIPTION_|RESOURCE_PROVIDER_)/.test(name);
    this.env = {
      ...Object.fromEntries(Object.entries(this.azure.env).filter(([name]) => !isOfWorkflow(name))),
      PATH: `${bin}:${process.env.PATH}`,
      CONDA_PREFIX: process.env.CONDA_PREFIX,
      DOTNET_ROOT: process.env.DOTNET_ROOT,
      DOUBLES: `http://127.0.0.1:${server.address().port}`,
      ARM_OIDC_TOKEN: "stand-in",
      TF_CLI_ARGS_init: `-plugin-dir=${path.join(process.env.CONDA_PREFIX, "plugins")}`,
    };
    return this;
  }

  /** Puts a definition's output where its pipeline expects it, with these files beside it. */
  async checkOut(definition, target, files = []) {
    this.repository = folder();
    await render(definition, target, path.join(this.repository, "infra"));
    for (const file of files) write(this.repository, file, "");
  }

  async bootstrap(stage, env = {}) {
    return this.#shell(`bash infra/pipeline/bootstrap.sh ${stage}`, env);
  }

  /** Runs one job until a step fails, and gives what happened meanwhile. */
  async job(workflow, name, { commit = "c1", inputs = {} } = {}) {
    const job = YAML.parse(read(this.repository, "infra/.github/workflows", workflow)).jobs[name];
    const contexts = { inputs, secrets: this.secrets };
    const expand = (text) => text.replace(/\$\{\{ (\w+)\.(\w+) \}\}/g, (_, of, key) => contexts[of][key] ?? "");
    contexts.vars = this.gh.environments.get(expand(job.environment)).vars;
    this.azure.blobs.isReadOnly = job.environment.endsWith("-plan");
    this.#runs += 1;
    const github = { GITHUB_SHA: commit, GITHUB_RUN_NUMBER: this.#runs, GITHUB_RUN_ATTEMPT: 1 };
    const start = this.events.length;
    let output = "";
    for (const step of job.steps.filter((it) => it.run)) {
      const env = Object.entries({ ...job.env, ...step.env }).map(([key, value]) => [key, expand(value)]);
      const result = await this.#shell(step.run, { ...github, ...Object.fromEntries(env) });
      output += result.output;
      if (result.status !== 0) return { failed: step.name, output, events: this.events.slice(start) };
    }
    return { output, events: this.events.slice(start) };
  }

  async #shell(line, env) {
    const start = this.events.length;
    const options = { cwd: this.repository, env: { ...this.env, ...env }, timeout: 900_000 };
    const { status, stdout, stderr } = await attempt("bash", ["-e", "-c", line], options);
    return { status, output: stdout + stderr, events: this.events.slice(start) };
  }

  #docker(args, cwd) {
    const { words, flags } = parse(args);
    if (words[0] === "manifest") assert.ok(this.#pushed.has(words[2]));
    if (words[0] === "build") for (const file of flags.file) fs.statSync(path.join(cwd, file));
    if (words[0] === "push") {
      this.#pushed.add(words[1]);
      this.events.push(`push ${words[1]}`);
    }
    return "";
  }
}
