// The targets that no real tool here can judge: calls of the CloudAstro module, and the Marketplace package.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import YAML from "yaml";
import { evaluateTerraform, inputsOf } from "../support/deployments.js";
import { bodyType, follow, isWritable, needsSchemas, wizardValidator } from "../support/schemas.js";
import {
  examples,
  filesIn,
  fixture,
  folder,
  forCloudAstro,
  nameOf,
  read,
  readJson,
  render,
  stowplan,
  write,
} from "../support/tools.js";

const readme = process.env.STOWPLAN_CLOUDASTRO_README;

/** The type of each input, from the table in the module's README. */
function documentedTypes() {
  const types = {
    container_type: "string",
    tags: "map(string)",
    replica_retry_limit: "number",
    replica_timeout_in_seconds: "number",
  };
  const text = read(readme);
  for (const match of text.matchAll(/^(?:(?:map|list)\()?object\(\{\n.*?\n {2}\}\)+$/gms)) {
    const [, name] = [...text.slice(0, match.index).matchAll(/^([a-z_]+) (?:\*|A |An |The |\()/gm)].at(-1);
    types[name] = match[0];
  }
  return types;
}

const leaves = (value, at = "") =>
  value && typeof value === "object"
    ? Object.entries(value).flatMap(([key, child]) => leaves(child, `${at}.${key}`))
    : [[at, value]];

test("the arguments of CloudAstro calls fit its documented inputs", {
  skip: readme ? false : "STOWPLAN_CLOUDASTRO_README is not set",
}, async () => {
  const types = documentedTypes();
  const whole = YAML.parse(read(fixture("every-azurerm-field")));
  whole.ignore["cloudastro-cannot-express"] = "The test looks at what remains.";
  for (const file of [...forCloudAstro, write(folder(), "whole.yaml", whole)]) {
    const out = await render(file, "cloudastro");
    const directory = folder();
    const calls = filesIn(out, ".tf").flatMap((it) => read(it).match(/^module .*?^}/gms) ?? []);
    assert.ok(calls.length > 0);
    const locals = filesIn(out, ".tf").flatMap((it) => read(it).match(/^locals .*?^}/gms) ?? []);
    const plain = (code) =>
      code
        .replace(/(data\.)?(azurerm|random)_([\w.]|\[0\])+/g, '"azure"')
        .replace(/^ {2}(count .*|depends_on = \[[^\]]*\])$/gm, "");
    const names = [...new Set(calls.flatMap((call) => call.match(/(?<=^ {2})\w+(?= +=)/gm)))].filter(
      (it) => !["source", "count", "depends_on"].includes(it),
    );
    for (const [kind, typeOf] of [
      ["typed", (name) => types[name] ?? "string"],
      ["raw", () => "any"],
    ]) {
      const variables = names.map((name) => `variable "${name}" {\n  default = null\n  type = ${typeOf(name)}\n}`);
      write(
        directory,
        `${kind}/main.tf`,
        `${variables.join("\n")}\noutput "all" { value = { ${names.map((it) => `${it} = var.${it}`)} } }\n`,
      );
      const renamed = calls.map((call, at) =>
        plain(call)
          .replace(/^.*/, `module "${kind}${at}" {`)
          .replace(/"git::.*"/, `"./${kind}"`),
      );
      const output = `output "${kind}" {\n  sensitive = true\n  value = [${calls.map((_, at) => `module.${kind}${at}.all`)}]\n}\n`;
      write(directory, `${kind}.tf`, `${renamed.join("\n")}\n${output}`);
    }
    write(directory, "variables.tf", `${read(out, "variables.tf")}\n${plain(locals.join("\n"))}\n`);
    const { typed, raw } = await evaluateTerraform(directory, inputsOf(file).values);
    // Terraform drops an unknown key of an object without a word.
    const kept = new Map(leaves(typed.value));
    assert.deepEqual(
      leaves(raw.value).filter(([at, value]) => value !== null && String(kept.get(at)) !== String(value)),
      [],
    );
  }
});

describe("the Marketplace package", () => {
  for (const file of [...examples, fixture("every-azurerm-field")]) {
    test(`${nameOf(file)} follows each rule that blocks submission`, async (t) => {
      const out = await render(file, "marketplace");
      const { parameters, outputs, ...rest } = readJson(out, "mainTemplate.json");
      const wizard = readJson(out, "createUiDefinition.json");
      await t.test("and passes the UI schema", needsSchemas, () => wizardValidator()(wizard));
      const controls = wizard.parameters.steps.flatMap((step) => step.elements);
      const answers = wizard.parameters.outputs;

      assert.ok(Array.isArray(rest.resources) && !rest.languageVersion);
      assert.equal(answers.location, "[location()]");
      assert.deepEqual(
        [parameters.location.type, parameters.location.defaultValue],
        ["string", "[resourceGroup().location]"],
      );
      assert.doesNotMatch(
        JSON.stringify([rest, outputs]),
        /resourceGroup\(\)\.location|vault\.azure\.net|core\.windows\.net/,
      );
      assert.doesNotMatch(JSON.stringify(outputs ?? {}), /list\w*\(|password/i);
      for (const [name, answer] of Object.entries(answers).filter(([it]) => it !== "location")) {
        assert.ok(name in parameters && controls.some((control) => answer.includes(`.${control.name}`)), name);
      }
      for (const [name, parameter] of Object.entries(parameters)) {
        assert.ok("defaultValue" in parameter || name in answers, name);
        assert.equal("minValue" in parameter, "maxValue" in parameter);
        assert.ok(parameter.type !== "securestring" || !("defaultValue" in parameter));
        assert.ok(!/password|secret|accountkey/i.test(name) || parameter.type === "securestring");
      }
      for (const { name, type, toolTip, constraints, label } of controls) {
        assert.ok(toolTip, name);
        if (type.endsWith("TextBox")) assert.ok(constraints.regex && constraints.validationMessage);
        if (type.endsWith("PasswordBox"))
          assert.ok(label.confirmPassword && constraints && parameters[name].type === "securestring");
        for (const { value } of constraints.allowedValues ?? [])
          assert.ok(parameters[name].allowedValues?.includes(value) ?? true);
      }
    });
  }
});

test("a definition has every writable property of apps and jobs", needsSchemas, async () => {
  const OMITTED = {
    managedBy: "Only Azure's own services set it.",
    extendedLocation: "It is for Arc-enabled clusters, which have another kind of environment.",
    identity: "`identities` says the same.",
    location: "The project has one.",
    environmentId: "The project has one.",
    managedEnvironmentId: "It is the older name of environmentId.",
  };
  const { definitions } = JSON.parse((await stowplan("schema")).stdout);
  const shapeOf = (schema) => definitions[JSON.stringify(schema).match(/definitions\/(?!Re(?:st|ference)")(\w+)/)?.[1]];
  const missing = (type, shape, at) =>
    Object.entries(type.properties ?? {}).flatMap(([key, property]) => {
      const own = follow(property.type);
      if (!isWritable(property) || (!at && key in OMITTED)) return [];
      if (key === "properties") return missing(own, shape, at);
      if (!shape?.properties[key]) return [`${at}.${key}`];
      return missing(own.itemType ? follow(own.itemType) : own, shapeOf(shape.properties[key]), `${at}.${key}`);
    });
  assert.deepEqual(missing(bodyType("Microsoft.App/containerApps"), definitions.App, ""), []);
  assert.deepEqual(missing(bodyType("Microsoft.App/jobs"), definitions.Job, ""), []);
});
