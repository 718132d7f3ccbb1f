import YAML from "yaml";
import { example, read } from "../support/tools.js";

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const report = (what, figure) => console.log(`| ${what} | ${figure} |`);

/** Three stages, and apps that each use a database and a queue. */
export function project(workloads, variables) {
  const definition = YAML.parse(read(example("api-key-vault")));
  const app = definition.apps.api;
  app.template.containers[0].env[0].name = "LEGACY_DATABASE_URL";
  app.template.containers[0].env.push(
    ...Array.from({ length: variables - 2 }, (_, at) => ({ name: `SETTING_${at}`, value: `value ${at}` })),
  );
  app.uses = { db: "write", bus: "send" };
  definition.stages.test = {};
  definition.services = {
    db: { type: "postgres", databases: ["orders"] },
    bus: { type: "serviceBus", queues: ["orders"] },
  };
  definition.apps = Object.fromEntries(Array.from({ length: workloads }, (_, at) => [`api${at}`, app]));
  return YAML.stringify(definition, { aliasDuplicateObjects: false });
}
