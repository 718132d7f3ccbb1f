// The manual's examples work, and its links lead somewhere.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { attempt, binaries, example, filesIn, folder, read, root, run, stowplan, write } from "./support/tools.js";

const pages = [path.join(root, "README.md"), ...filesIn(path.join(root, "docs"), ".md")];
const blocks = (page, language) =>
  [...read(page).matchAll(/^```(\w+)\n(.*?)^```/gms)].filter((it) => it[1] === language).map((it) => it[2]);

function workplace() {
  const cwd = folder();
  for (const name of ["examples", "tests"]) fs.symlinkSync(path.join(root, name), path.join(cwd, name));
  return { cwd, env: { PATH: `${binaries}:${process.env.PATH}` } };
}

test("the commands succeed", async () => {
  const scripts = pages.flatMap((page) => blocks(page, "sh")).filter((script) => script.startsWith("stowplan "));
  assert.ok(scripts.length > 0);
  for (const script of scripts) await run("sh", ["-ec", script], workplace());
});

test("the README's check prints what it shows", async () => {
  const [, command, shown] = blocks(pages[0], "console")[0].match(/^\$ (stowplan .*?)\n(.*)/ms);
  assert.equal((await attempt("sh", ["-c", command], workplace())).stdout, shown);
});

test("the definitions and policies are valid", async () => {
  const texts = pages.flatMap((page) => blocks(page, "yaml"));
  assert.ok(texts.length > 0);
  const webApp = read(example("web-app"));
  for (const text of texts) {
    if (text.startsWith("stowplanPolicy")) {
      const { stdout } = await stowplan("check", example("web-app"), "--policy", write(folder(), "policy.yaml", text));
      assert.match(stdout, /error\[policy]/);
    } else {
      const { stdout } = await stowplan(
        "check",
        write(folder(), "stowplan.yaml", text.startsWith("stowplan:") ? text : webApp + text),
      );
      assert.doesNotMatch(stdout || "error[", /(error|warning)\[/);
    }
  }
});

test("the code for embedding is that of the sample portal, which other tests drive", () => {
  const page = path.join(root, "docs/embedding.md");
  assert.ok(read(root, "docs/portal/index.html").includes(blocks(page, "html")[0]));
  assert.ok(read(root, "docs/portal/portal.js").includes(blocks(page, "js")[0]));
});

test("every link inside the project leads to a file and a heading", () => {
  const anchorsOf = (file) =>
    read(file)
      .match(/^#+ .*/gm)
      .map((it) =>
        it
          .replace(/^#+ |[^\w -]/g, "")
          .replaceAll(" ", "-")
          .toLowerCase(),
      );
  for (const page of pages) {
    for (const [link, name, anchor] of read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)) {
      const file = name ? path.resolve(path.dirname(page), name) : page;
      assert.ok(fs.existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)), `${page}: ${link}`);
    }
  }
});
