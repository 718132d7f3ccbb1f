// Usage: node render.js stowplan.yaml policy.yaml OUT
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { render } from "stowplan";

const [definition, policy, out] = process.argv.slice(2);
const { files, findings } = render(await readFile(definition, "utf8"), {
  target: "terraform",
  policy: await readFile(policy, "utf8"),
});
for (const { line, severity, message } of findings) console.error(`${definition}:${line}: ${severity}: ${message}`);
for (const { path, text } of files) {
  await mkdir(dirname(join(out, path)), { recursive: true });
  await writeFile(join(out, path), text);
}
process.exitCode = files.length > 0 ? 0 : 1;
