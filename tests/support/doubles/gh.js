// A double of `gh`, for one repository.
import assert from "node:assert/strict";
import { run } from "../tools.js";
import { parse } from "./az.js";

export class Gh {
  /** What the repository says of its subjects. */
  subject = { use_default: true, sub_claim_prefix: "repo:acme@7/shop@42" };
  environments = new Map();

  constructor(note) {
    this.note = note;
  }

  async call(args) {
    if (args[0] === "variable") {
      const { words, flags } = parse(args.slice(0, -2));
      this.environments.get(flags.env[0]).vars[words[2]] = args.at(-1);
      return "";
    }
    const { flags } = parse(args);
    const address = args.find((arg) => /^(repos\/|user$)/.test(arg));
    if (flags.method) return this.#change(address, args.join(" "));
    const data = JSON.stringify(this.#get(address));
    return (await run("jq", ["-nr", "--argjson", "data", data, `$data | ${flags.jq[0]}`])).stdout;
  }

  #get(address) {
    const listed = [...this.environments].map(([name, { rules }]) => ({
      name,
      protection_rules: [...rules].map((type) => ({ type })),
    }));
    const answers = {
      user: { id: 1 },
      "repos/acme/shop": { full_name: "Acme/Shop" },
      "repos/acme/shop/actions/oidc/customization/sub": this.subject,
      "repos/acme/shop/environments": { environments: listed },
    };
    for (const [name, { rules, branches, vars }] of this.environments) {
      const start = `repos/acme/shop/environments/${name}`;
      answers[start] = { deployment_branch_policy: { custom_branch_policies: rules.has("branch_policy") } };
      answers[`${start}/deployment-branch-policies`] = { branch_policies: branches.map((name) => ({ name })) };
      answers[`${start}/variables`] = { variables: Object.entries(vars).map(([name, value]) => ({ name, value })) };
    }
    assert.ok(address in answers, address);
    return answers[address];
  }

  #change(address, line) {
    const [name, below] = address.split("/").slice(4);
    if (!this.environments.has(name)) this.environments.set(name, { rules: new Set(), vars: {}, branches: [] });
    const { rules, branches } = this.environments.get(name);
    if (below) branches.push(line.match(/name=(\S+)/)[1]);
    if (line.includes("reviewers[][id]=1")) rules.add("required_reviewers");
    if (line.includes("[custom_branch_policies]=true")) rules.add("branch_policy");
    this.note(`change ${address}`);
    return "";
  }
}
