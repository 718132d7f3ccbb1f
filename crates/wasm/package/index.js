// Checks the types of arguments, which wasm would take on trust, and hands them to `crates/wasm`.
import load, * as core from "./core.js";

/** @import * as Types from "./index.d.ts" */

let isLoaded = false;

/** @type {typeof Types.default} */
export default async function init(source) {
  await load({ module_or_path: source });
  isLoaded = true;
}

/** @type {typeof Types.check} */
export function check(definition, options) {
  const { target, stage, policy } = read(options, ["target", "stage", "policy"]);
  return { findings: placed(definition, core.check(asText("definition", definition), target, stage, policy).findings) };
}

/** @type {typeof Types.render} */
export function render(definition, options) {
  const { target, policy } = read(options, ["target", "policy"]);
  if (target === undefined) throw new TypeError('Give a target, as in render(definition, { target: "terraform" }).');
  const { files, findings } = core.render(asText("definition", definition), target, policy);
  return { files, findings: placed(definition, findings) };
}

/** @type {typeof Types.diff} */
export function diff(older, newer, options) {
  const { target = "terraform", stage } = read(options, ["target", "stage"]);
  return core.diff(asText("older", older), asText("newer", newer), target, stage);
}

/** @type {typeof Types.cost} */
export function cost(definition, options) {
  return core.cost(asText("definition", definition), read(options, ["stage"]).stage);
}

/** @type {typeof Types.importFiles} */
export function importFiles(files, options) {
  const texts = ["root", "workspace", "environment", "policy"];
  const switches = ["adopt", "managedServices", "acceptChanges"];
  const { policy, ...choices } = read(options, texts, ["variables", ...switches]);
  for (const [name, value] of Object.entries(options ?? {}).filter(([name]) => switches.includes(name))) {
    if (!["boolean", "undefined"].includes(typeof value)) throw new TypeError(`\`${name}\` must be true or false.`);
  }
  const { adopt = false, managedServices = false, acceptChanges = false, variables = {} } = options ?? {};
  if (!isPlain(variables) || Object.values(variables).some((value) => typeof value !== "string")) {
    throw new TypeError("`variables` must be an object whose values are strings.");
  }
  const all = { ...choices, adopt, managedServices, acceptChanges, variables: Object.entries(variables) };
  return core.importFiles(...apart(files), all, policy);
}

/** @type {typeof Types.checkFiles} */
export function checkFiles(files, options) {
  const { target, stage, policy } = read(options, ["target", "stage", "policy"]);
  return core.checkFiles(...apart(files), target, stage, policy);
}

/** @type {typeof Types.fixFiles} */
export function fixFiles(files, options) {
  const { target, stage, policy } = read(options, ["target", "stage", "policy"]);
  return core.fixFiles(...apart(files), target, stage, policy);
}

/** @type {typeof Types.applyEdits} */
export function applyEdits(text, edits) {
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true, fatal: true });
  let [result, copied] = ["", 0];
  for (const edit of edits) {
    if (edit.start.offset < copied || edit.end.offset > bytes.length) {
      throw new RangeError("The edits must be those of one fix, for the text that was checked.");
    }
    result += decoder.decode(bytes.subarray(copied, edit.start.offset)) + edit.text;
    copied = edit.end.offset;
  }
  return result + decoder.decode(bytes.subarray(copied));
}

/**
 * @param {readonly Types.File[]} files
 * @returns {[paths: string[], texts: string[]]}
 */
function apart(files) {
  if (!Array.isArray(files) || !Array.from(files).every(isFile)) {
    throw new TypeError("`files` must be an array of { path, text }, both strings.");
  }
  return [files.map(({ path }) => path), files.map(({ text }) => text)];
}

/** @param {Types.File | undefined} file */
const isFile = (file) => typeof file?.path === "string" && typeof file.text === "string";

/**
 * A misspelt option is refused, for it might be the policy.
 * @param {unknown} options
 * @param {string[]} texts The options that are text.
 * @param {string[]} others Those that the caller reads itself.
 * @returns {Record<string, string | undefined>}
 */
function read(options, texts, others = []) {
  if (!isLoaded) throw new Error('Stowplan is not loaded yet. Await the default export of "stowplan" first.');
  if (typeof (options ?? {}) !== "object") throw new TypeError("`options` must be an object.");
  const known = [...texts, ...others];
  const given = Object.entries(options ?? {}).filter(([name, value]) => value !== undefined && !others.includes(name));
  for (const [name, value] of given) {
    if (!known.includes(name)) throw new TypeError(`There is no option \`${name}\`. Use ${known.join(", ")}.`);
    if (name !== "policy" && typeof value !== "string") throw new TypeError(`\`${name}\` must be a string.`);
  }
  return Object.fromEntries(given.map(([name, value]) => [name, asText(name, value)]));
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function asText(name, value) {
  if (typeof value === "string") return value;
  if (!isPlain(value)) throw new TypeError(`\`${name}\` must be YAML or JSON text, or a plain object.`);
  // JSON would turn NaN into null, and a Map into nothing.
  const exactly = (/** @type {string} */ key, /** @type {unknown} */ item) => {
    const isScalar = ["string", "boolean", "undefined"].includes(typeof item) || item === null || Number.isFinite(item);
    if (isScalar || Array.isArray(item) || isPlain(item)) return item;
    throw new TypeError(`In \`${name}\`, the value of \`${key}\` is nothing that JSON can hold.`);
  };
  return JSON.stringify(value, exactly, 2);
}

/** @param {unknown} value */
const isPlain = (value) => Object.prototype.toString.call(value) === "[object Object]";

/**
 * An object has no lines.
 * @param {unknown} definition
 * @param {Types.Finding[]} findings
 */
function placed(definition, findings) {
  if (typeof definition === "string") return findings;
  return findings.map(({ file, line, column, span, related, ...finding }) =>
    finding.fixes ? { ...finding, fixes: finding.fixes.map(({ edits, ...fix }) => fix) } : finding,
  );
}
