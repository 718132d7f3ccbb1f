// Runs Stowplan and the real tools that judge its output.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const root = path.resolve(import.meta.dirname, "../..");
export const binaries = path.join(process.env.CARGO_TARGET_DIR ?? path.join(root, "target"), "debug");

export const TARGETS =
  "terraform terraform-module azapi cloudastro bicep arm marketplace azd-bicep azd-terraform".split(" ");

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "stowplan-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

export const folder = () => fs.mkdtempSync(path.join(scratch, "t"));
export const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");
export const readJson = (...parts) => JSON.parse(read(...parts));

export function write(directory, name, content) {
  const file = path.join(directory, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  return file;
}

export const filesIn = (directory, ending = "") =>
  fs
    .readdirSync(directory, { recursive: true })
    .filter((name) => name.endsWith(ending) && !name.includes(".terraform"))
    .map((name) => path.join(directory, name))
    .filter((file) => fs.statSync(file).isFile())
    .sort();

export function attempt(command, args, options = {}) {
  return new Promise((resolve, reject) => {
    execFile(command, args, { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) => {
      if (error?.code === "ENOENT") reject(new Error(`${command} is missing. Run the tests with ./dev test.`));
      resolve({ status: error ? (error.code ?? 1) : 0, stdout, stderr });
    });
  });
}

export async function run(command, args, options) {
  const result = await attempt(command, args, options);
  assert.equal(result.status, 0, `${command} ${args.join(" ")}\n${result.stdout}\n${result.stderr}`);
  return result;
}

export const stowplan = (...args) => attempt(path.join(binaries, "stowplan"), args);

export async function render(source, target, out = folder()) {
  await run(path.join(binaries, "stowplan"), ["render", source, "--target", target, "--out", out, "--force"]);
  return out;
}

export const examples = filesIn(path.join(root, "examples"), ".yaml");
export const example = (name) => path.join(root, "examples", `${name}.yaml`);
export const fixture = (name) => path.join(root, "tests/fixtures", `${name}.yaml`);
export const hasServices = (file) => /^services:/m.test(read(file));
/** The examples without services, and two systems whose wiring to services outside is written by hand. */
export const withoutServices = [
  ...examples.filter((file) => !hasServices(file)),
  ...["outside-bus", "outside-queue"].map(fixture),
];
export const nameOf = (file) => path.basename(file, ".yaml");
/** The module cannot give a scale rule an identity. */
export const forCloudAstro = [...examples, fixture("outside-queue")].filter((file) => !/scaleOn/.test(read(file)));

export async function init(directory, { tool = "terraform", withBackend = false } = {}) {
  const plugins = path.join(process.env.CONDA_PREFIX ?? "", "plugins");
  await run(tool, ["init", `-backend=${withBackend}`, `-plugin-dir=${plugins}`], { cwd: directory });
}

export async function validateTerraform(directory) {
  await run("terraform", ["fmt", "-check", "-diff", "-recursive"], { cwd: directory });
  await init(directory);
  const { stdout } = await attempt("terraform", ["validate", "-json"], { cwd: directory });
  assert.deepEqual(JSON.parse(stdout).diagnostics, []);
}

/** Compiles a file, allowing only the warning that this Bicep does not know the API version. */
export async function buildBicep(file) {
  const { stdout, stderr } = await run("bicep", ["build", "--no-restore", "--stdout", file]);
  assert.deepEqual(
    stderr.split("\n").filter((line) => line.trim() && !line.includes("BCP081")),
    [],
  );
  return JSON.parse(stdout);
}

/** The formatter looks at syntax alone, so one run can judge many files. */
export async function assertBicepFormatted(files) {
  const text = files.map((file) => read(file)).join("\n");
  const { stdout } = await run("bicep", ["format", "--stdout", write(folder(), "all.bicep", text)]);
  assert.equal(text.trimEnd(), stdout.trimEnd());
}

/** One validation can judge many configurations, as the modules of one root. */
export async function validateAll(directories) {
  const all = folder();
  directories.forEach((directory, at) => {
    fs.cpSync(directory, path.join(all, `m${at}`), { recursive: true });
    const required = filesIn(directory, "variables.tf")
      .flatMap((file) =>
        read(file)
          .split(/^variable /m)
          .slice(1),
      )
      .filter((block) => !/^ {2}default /m.test(block));
    const values = required.map((block) => `  ${block.match(/"(\w+)"/)[1]} = var.unknown\n`);
    write(
      all,
      `call${at}.tf`,
      `module "m${at}" {\n  source = "./m${at}"\n\n${values.join("\n")}}\n`.replace("\n\n}", "\n}"),
    );
  });
  write(all, "variables.tf", 'variable "unknown" {}\n');
  await validateTerraform(all);
}

/** One compilation can judge many templates, as the modules of one. Their own warnings are reported too. */
export async function buildAll(mains) {
  const all = folder();
  const calls = mains.map((main, at) => {
    fs.cpSync(path.dirname(main), path.join(all, `m${at}`), { recursive: true });
    const values = [...read(main).matchAll(/^param (\w+) \w+$/gm)].map(([, name]) => `    ${name}: unknown.${name}\n`);
    return `module m${at} 'm${at}/${path.basename(main)}' = {\n  name: 'm${at}'\n  params: {\n${values.join("")}  }\n}\n`;
  });
  const head = "#disable-next-line no-unused-params\nparam unknown object\n";
  const lenient = "#disable-next-line explicit-values-for-loc-params\n";
  const { resources } = await buildBicep(write(all, "all.bicep", [head, ...calls].join(lenient)));
  assert.equal(Object.keys(resources).length, mains.length);
}
