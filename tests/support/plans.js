// Real plans over a state that was applied to the stand-in.
import fs from "node:fs";
import path from "node:path";
import { StandIn } from "./stand-in.js";
import { folder, init, read, run, write } from "./tools.js";

export class Deployment {
  /** `values` are offered to every configuration, and each takes those that it declares. */
  static async apply(directory, { existing = {}, values = {}, stage } = {}) {
    const deployment = Object.assign(new Deployment(), { directory, values, stage });
    deployment.azure = await new StandIn().start();
    for (const [id, body] of Object.entries(existing)) deployment.azure.addExisting(id, body);
    try {
      await init(directory);
      await deployment.azure.apply(directory, ["-parallelism=30", ...deployment.#variables(directory)]);
    } catch (error) {
      deployment.stop();
      throw error;
    }
    return deployment;
  }

  stop() {
    this.azure.stop();
  }

  /** Each resource that the configuration in `directory` would touch: its address, actions and earlier address. */
  async plan(directory) {
    for (const name of ["terraform.tfstate", ".terraform.lock.hcl"]) {
      fs.copyFileSync(path.join(this.directory, name), path.join(directory, name));
    }
    fs.symlinkSync(path.join(this.directory, ".terraform"), path.join(directory, ".terraform"));
    const args = ["plan", "-refresh=false", "-input=false", "-json", ...this.#variables(directory)];
    const { stdout } = await run("terraform", args, { cwd: directory, env: this.azure.env });
    const messages = stdout.trim().split("\n").map(JSON.parse);
    return messages
      .filter(({ type, change }) => type === "planned_change" && change.action !== "read")
      .map(({ change }) => ({ address: change.resource.addr, action: change.action }));
  }

  #variables(directory) {
    const declared = fs.existsSync(path.join(directory, "variables.tf")) ? read(directory, "variables.tf") : "";
    const values = Object.entries(this.values).filter(([name]) => declared.includes(`variable "${name}"`));
    const files = [write(folder(), "values.tfvars.json", Object.fromEntries(values))];
    if (this.stage) files.push(path.join(directory, `${this.stage}.tfvars`));
    return files.map((file) => `-var-file=${file}`);
  }
}
