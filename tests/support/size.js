import fs from "node:fs";
import path from "node:path";
import { brotliCompressSync } from "node:zlib";
import { dist } from "./browser.js";
import { serve } from "./site.js";

/** The bytes, after brotli, of every file that the page asks for when it opens. */
export async function firstLoad(browser) {
  const site = await serve({ "/": dist });
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.goto(site.origin, { waitUntil: "networkidle" });
  await page.getByLabel("Image", { exact: true }).waitFor();
  await page.close();
  site.stop();
  const files = [...new Set([...site.requests, "/service-worker.js"])].map((name) =>
    fs.readFileSync(path.join(dist, name)),
  );
  return files.reduce((sum, bytes) => sum + brotliCompressSync(bytes).length, 0);
}
