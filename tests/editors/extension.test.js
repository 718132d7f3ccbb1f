// The packed extension's side of the designer, in Chromium, with a double for the editor.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { eventually, useSite } from "../support/browser.js";
import { filesIn, folder, root, write } from "../support/tools.js";

const home = folder();
const [packed] = filesIn(path.join(root, "target/package/release"), ".vsix");
const files = unzipSync(fs.readFileSync(packed));
for (const [name, bytes] of Object.entries(files).filter(([name]) => !name.includes("/bin/"))) {
  fs.writeFileSync(write(home, name, ""), bytes);
}
const script = (name) => `<script type="module" src="extension/${name}"></script>`;
write(
  home,
  "index.html",
  `<!doctype html><link rel="stylesheet" href="extension/webview.css">${script("element/element.js")}${script("webview.js")}`,
);
const { visit } = await useSite({ "/": home });

const TYPED = `stowplan:   1
name: 'shop'   # Ours.
apps:
    web:
        template:
            containers:
            -   name: web
                image: "nginx:1"  # Pinned.
`;

test("it holds the command and the bundled client", () => {
  assert.ok(files["extension/bin/stowplan"].length > 1e6 && files["extension/extension.cjs"].length > 1e5);
});

test("a form changes one value of the text, and nothing while the text is broken or holds a secret", async (t) => {
  const before = () => {
    window.sent = [];
    window.acquireVsCodeApi = () => ({ postMessage: (message) => window.sent.push(message) });
  };
  const designer = await visit(t, { before });
  const show = (text) => designer.page.evaluate((text) => window.postMessage({ text }), text);
  const edits = () => designer.page.evaluate(() => window.sent.filter((it) => it.type === "edit"));
  const image = designer.field("Image");
  const isLocked = (wanted) =>
    eventually(async () => assert.equal(await designer.page.getByText("You can only look").isVisible(), wanted));

  await show(TYPED);
  await image.fill("nginx:2");
  const edited = TYPED.replace("nginx:1", "nginx:2");
  await eventually(async () => assert.deepEqual(await edits(), [{ type: "edit", before: TYPED, text: edited }]));
  for (const text of [`${edited}tags: {`, `${edited}inputs: { key: { secret: true, default: hunter2 } }\n`]) {
    await show(text);
    await isLocked(true);
    await show(edited);
    await isLocked(false);
  }
  assert.equal(await (await designer.text()).inputValue(), edited);
  assert.equal((await edits()).length, 1);
});
