// The figures of the command and of its language server.
import { spawnSync } from "node:child_process";
import path from "node:path";
import YAML from "yaml";
import { startServer } from "../support/language-client.js";
import { binaries, example, folder, init, read, root, run, write } from "../support/tools.js";
import { percentile, project, report } from "./shared.js";

const command = path.join(binaries, "../release/stowplan");

/** The times of whole processes, in ms. */
function timesOf({ words, cwd, runs = 1 }) {
  const script = `for _ in $(seq ${runs}); do a=$EPOCHREALTIME; "$@" >/dev/null 2>&1 || exit; echo $a $EPOCHREALTIME; done`;
  const { status, stdout } = spawnSync("bash", ["-c", script, "-", ...words], { cwd, encoding: "utf8" });
  if (status !== 0) throw new Error(`${words.join(" ")} failed`);
  return stdout
    .trim()
    .split("\n")
    .map((line) => line.split(" ").reduce((start, end) => (end - start) * 1000));
}

/** The median time of each. They take turns, so that a slow spell of the machine does not bend their ratio. */
function medianTimes(rounds, contenders) {
  const times = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, contender] of contenders.entries()) times[at].push(...timesOf(contender));
  }
  return times.map((own) => percentile(own, 0.5));
}

/** In MB. */
function peakMemory({ words, cwd }) {
  const { stderr } = spawnSync("time", ["-f", "%M", ...words], { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  return Number(stderr.trim().split("\n").at(-1)) / 1000;
}

const stowplan = (line, cwd) => ({ words: [command, ...line.split(" ")], cwd });
const growthOf = ([small, large], unit) =>
  `${small.toFixed(0)} and ${large.toFixed(0)} ${unit} (${(large / small).toFixed(1)} times)`;

async function besidePeers() {
  const cwd = folder();
  await run(command, ["render", example("web-app"), "--target", "terraform", "--out", cwd]);
  await init(cwd);
  const peers = ["terraform validate", "tflint"];
  const [own, ...others] = medianTimes(31, [
    { ...stowplan("check .", cwd), runs: 20 },
    ...peers.map((peer) => ({ words: peer.split(" "), cwd })),
  ]);
  report("`stowplan check`, one Terraform app", `${own.toFixed(1)} ms`);
  for (const [at, time] of others.entries()) {
    report(`\`${peers[at]}\``, `${time.toFixed(0)} ms, ${(time / own).toFixed(0)} times as long`);
  }
}

function scaling() {
  const folders = [32, 320].map((workloads) => path.dirname(write(folder(), "stowplan.yaml", project(workloads, 48))));
  for (const step of [
    "check stowplan.yaml",
    "render stowplan.yaml --target terraform --out infra --force",
    "import infra",
    "check infra",
  ]) {
    const sizes = folders.map((cwd) => stowplan(step, cwd));
    report(
      `\`${step.split(" ", 2).join(" ")}\`, 32 and 320 workloads`,
      `${growthOf(medianTimes(7, sizes), "ms")}, ${growthOf(sizes.map(peakMemory), "MB")}`,
    );
  }
}

/** Each app has its own identity, role and edges, in a module. */
function wiring() {
  const system = read(root, "crates/import/tests/import/systems/main.tf");
  const sizes = [50, 500].map((copies) => {
    const cwd = folder();
    const named = system
      .replace(/^( {2}name += "[\w-]+| +storage_name += "[\w-]+)"/gm, '$1${var.at}"')
      .replace('"mail${var.at}"', '"mail"');
    write(cwd, "system/main.tf", `variable "at" {}\n${named}`);
    write(cwd, "main.tf", `module "system" {\n source = "./system"\n count = ${copies}\n at = count.index\n}\n`);
    return stowplan("check .", cwd);
  });
  report("`check`, 50 and 500 systems of 21 resources", growthOf(medianTimes(7, sizes), "ms"));
}

function growth() {
  const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
  const axes = {
    stages(definition, count) {
      definition.stages = Object.fromEntries(many(count, (at) => [`s${at}`, definition.stages.prod]));
    },
    "shared variables"(definition, count) {
      definition.sharedEnv = { common: many(count, (at) => ({ name: `SHARED_${at}`, value: "x" })) };
      for (const app of Object.values(definition.apps)) app.sharedEnv = ["common"];
    },
    secrets(definition, count) {
      const { configuration, template } = definition.apps.api0;
      configuration.secrets.push(...many(count, (at) => ({ ...configuration.secrets[0], name: `s${at}` })));
      template.containers[0].env.push(...many(count, (at) => ({ name: `S_${at}`, secretRef: `s${at}` })));
    },
  };
  for (const [axis, grow] of Object.entries(axes)) {
    const sizes = [100, 1000].map((count) => {
      const definition = YAML.parse(project(6, 8));
      grow(definition, count);
      return stowplan("check stowplan.json", path.dirname(write(folder(), "stowplan.json", definition)));
    });
    report(`\`check\`, 100 and 1,000 ${axis}`, growthOf(medianTimes(7, sizes), "ms"));
  }
}

function comparing() {
  const older = project(32, 48);
  const cwd = path.dirname(write(folder(), "old.yaml", older));
  write(cwd, "new.yaml", `${older.replaceAll("value 7", "another")}environment: { name: cae-new }\n`);
  const [check, diff] = medianTimes(21, [stowplan("check new.yaml", cwd), stowplan("diff old.yaml new.yaml", cwd)]);
  report("`diff`, 32 workloads", `${diff.toFixed(0)} ms, ${(diff / check).toFixed(1)} times one \`check\``);
}

/** Each time lasts from sending a change until the finding that it causes has come. */
async function inEditor(variables) {
  const out = folder();
  await run(command, [
    "render",
    write(folder(), "stowplan.yaml", project(32, variables)),
    "--target",
    "terraform",
    "--out",
    out,
  ]);
  const [client, name] = [await startServer(out, { command }), "app-api7.tf"];
  client.open(name, read(out, name));
  const times = [];
  for (let at = 0; at < 100; at++) {
    const start = performance.now();
    client.type(name, read(out, name).replace(/(target_port += )\d+/, `$1${70_000 + at}`));
    const findings = await client.findings(name);
    times.push(performance.now() - start);
    if (!findings.some((it) => it.message.includes(70_000 + at))) throw new Error("The findings are stale");
  }
  client.stop();
  const [median, slow] = [0.5, 0.95].map((share) => percentile(times, share).toFixed(0));
  report(
    `Keystroke in an editor, Terraform of 32 workloads of ${variables} env vars`,
    `${slow} ms, median ${median} ms`,
  );
}

export async function measureCommand() {
  await besidePeers();
  scaling();
  wiring();
  growth();
  comparing();
  await inEditor(8);
  await inEditor(48);
}
