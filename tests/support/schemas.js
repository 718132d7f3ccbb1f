// Public schemas, which stay outside the project. Without them, the tests that need them are skipped.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import Ajv2019 from "ajv/dist/2019.js";
import Ajv04 from "ajv-draft-04";
import { readJson } from "./tools.js";

const folder = process.env.STOWPLAN_SCHEMAS;
export const needsSchemas = { skip: folder ? false : "STOWPLAN_SCHEMAS is not set" };
export const types = folder ? readJson(folder, "types.json") : [];

export const follow = (reference, all = types) => all[Number(reference.$ref.slice(2))];
export const isWritable = (property) => !(property.flags & 2);
export const bodyType = (type) => follow(types.find((entry) => entry.name === `${type}@2026-01-01`).body);

/** What is wrong with the body of a service or of what stands around one. None if there are no types for it. */
export function serviceErrors({ id, type, apiVersion, body }) {
  const file = path.join(folder, "services", `${type.split("/")[0].toLowerCase()}-${apiVersion}.json`);
  if (!fs.existsSync(file)) return undefined;
  const all = readJson(file);
  const declared = all.find((entry) => entry.name?.toLowerCase() === `${type}@${apiVersion}`.toLowerCase());
  const withoutNulls = JSON.parse(JSON.stringify(body, (_, value) => value ?? undefined));
  return typeErrors({ ...withoutNulls, name: path.basename(id) }, follow(declared.body, all), "", all).map(
    (error) => `${type}: ${error}`,
  );
}

/** What is wrong with a value, by Microsoft's own types for the API. */
export function typeErrors(value, type, at = "", all = types) {
  const expect = (isRight) => (isRight ? [] : [`${at}: ${JSON.stringify(value)} is no ${type.$type}`]);
  switch (type.$type) {
    case "ObjectType": {
      if (typeof value !== "object" || value === null || Array.isArray(value)) return expect(false);
      const missing = Object.entries(type.properties).filter(([key, it]) => it.flags & 1 && !(key in value));
      return Object.entries(value)
        .flatMap(([key, child]) => {
          const property = type.properties[key];
          const own = property?.type ?? type.additionalProperties;
          if (!own || (property && !isWritable(property) && at)) return [`${at}.${key} is not writable`];
          return typeErrors(child, follow(own, all), `${at}.${key}`, all);
        })
        .concat(missing.map(([key]) => `${at}.${key} is missing`));
    }
    case "ArrayType":
      return Array.isArray(value)
        ? value.flatMap((item) => typeErrors(item, follow(type.itemType, all), at, all))
        : expect(false);
    case "UnionType": {
      const words = type.elements.map((element) => follow(element, all).value);
      return expect(words.includes(value));
    }
    case "StringType":
      return expect(typeof value === "string" && (all === types || new RegExp(type.pattern ?? "").test(value)));
    case "StringLiteralType":
      return expect(all === types || value === type.value);
    case "IntegerType":
      // The types call cpu an integer by mistake.
      return expect(Number.isInteger(value) || (at.endsWith(".cpu") && typeof value === "number"));
    case "BooleanType":
      return expect(typeof value === "boolean");
    default:
      return [];
  }
}

export function assertMatchesTypes(resources) {
  const own = resources.filter((resource) => resource.type.startsWith("Microsoft.App/"));
  assert.ok(own.length > 0);
  for (const { id, type, apiVersion, ...resource } of own) {
    // An environment is on the first version that names its mode, which these types do not have.
    const { environmentMode, ...properties } = resource.properties;
    assert.equal(apiVersion, type === "Microsoft.App/managedEnvironments" ? "2026-07-01" : "2026-01-01");
    assert.equal(environmentMode !== undefined, apiVersion === "2026-07-01");
    assert.deepEqual(typeErrors({ ...resource, properties }, bodyType(type)), []);
  }
}

function asserting(validate) {
  return (data) => assert.ok(validate(data), JSON.stringify(validate.errors?.slice(0, 5), null, 1));
}

export function azureYamlValidator() {
  // Its remote references are all for other kinds of host.
  const local = (key, value) => (key === "$ref" && !value.startsWith("#") ? undefined : value);
  const schema = JSON.parse(JSON.stringify(readJson(folder, "azure.yaml.json"), local));
  return asserting(new Ajv2019({ strict: false, validateFormats: false }).compile(schema));
}

export function wizardValidator() {
  const ajv = new Ajv04({ strict: false, validateSchema: false, validateFormats: false, unicodeRegExp: false });
  const [main, ...others] = ["MultiVm", "CommonControl", "ProviderControl"].map((part) =>
    readJson(folder, `CreateUIDefinition.${part}.json`),
  );
  return asserting(ajv.addSchema(others).compile(main));
}
