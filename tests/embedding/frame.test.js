// The iframe, between its host on a second origin and a stranger on a third.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Designer, dist, eventually, shows, useSite } from "../support/browser.js";
import { serve } from "../support/site.js";
import { example, folder, read, write } from "../support/tools.js";

const pages = folder();
write(
  pages,
  "index.html",
  "<!doctype html><script>heard = []; onmessage = ({ data }) => heard.push(data)</script><body>",
);
const [files, third] = await Promise.all([serve({ "/": dist }), serve({ "/": pages })]);
after(() => [files, third].map((it) => it.stop()));
const { visit, site } = await useSite({ "/": pages });

async function frameIn(t, url, parent) {
  const { page } = await visit(t, { url, origins: [files.origin, third.origin] });
  const add = (src) =>
    page.evaluate(
      (src) =>
        new Promise((onload) =>
          document.body.append(
            Object.assign(document.createElement("iframe"), { src, width: 1300, height: 700, onload }),
          ),
        ),
      src,
    );
  await add(`${files.origin}/frame.html?parent=${parent}`);
  await add(third.origin);
  return Object.assign(new Designer(page, page.frameLocator("iframe >> nth=0")), {
    heard: () => page.evaluate(() => heard),
  });
}

const post = (sender, message) =>
  sender.evaluate((message) => top.frames[0].postMessage({ stowplan: 1, type: "configure", ...message }, "*"), message);
const hears = (designer, isWanted) => eventually(async () => assert.ok((await designer.heard()).some(isWanted)));

test("the host configures it and gets changes and files, and a third origin is ignored", async (t) => {
  const designer = await frameIn(t, site.origin, site.origin);
  await hears(designer, ({ stowplan, type }) => stowplan === 1 && type === "ready");
  await post(designer.page, { definition: read(example("event-job")), exportLabel: "Send" });
  await designer.field("Image").fill("nginx:1.29");
  await hears(designer, ({ type, definition }) => type === "change" && definition.includes("nginx:1.29"));

  await post(designer.page.frames()[2], { definition: read(example("web-app")) });
  await post(designer.page, { exportLabel: "Send now" });
  await designer.click("Send now");
  await hears(
    designer,
    ({ type, files }) => type === "export" && files.some(({ path }) => path === "job-transcode.tf"),
  );
  assert.deepEqual(await designer.page.frames()[2].evaluate(() => heard), []);
});

test("a message of another version, or with an unknown setting, gets an error", async (t) => {
  const designer = await frameIn(t, site.origin, site.origin);
  await post(designer.page, { stowplan: 2 });
  await hears(designer, ({ message }) => /version 1/.test(message));
  await post(designer.page, { polcy: "" });
  await hears(designer, ({ message }) => /no setting `polcy`/.test(message));
});

test("a parent of another origin than the configured one is neither heard nor told anything", async (t) => {
  const designer = await frameIn(t, third.origin, site.origin);
  await post(designer.page, {});
  await designer.page.waitForTimeout(1000);
  assert.deepEqual([await designer.heard(), await designer.scope.locator("stowplan-designer").count()], [[], 0]);
});

test("without an origin, or with a star, it says what is missing", async (t) => {
  for (const parent of ["", "*"]) {
    const designer = await frameIn(t, site.origin, parent);
    await shows(designer.scope.getByRole("main"), /Give this frame the origin of its host/);
    assert.deepEqual(await designer.heard(), []);
  }
});
