import fs from "node:fs";
import path from "node:path";
import { brotliCompressSync } from "node:zlib";
import { dist } from "./browser.js";
import { serve } from "./site.js";

export const REST = "stowplan-web_rest.wasm";

export const compressedSize = (name) => brotliCompressSync(fs.readFileSync(path.join(dist, name))).length;

/** The bytes, after brotli, of every file that a first visit gets while the rest of the code is held back. */
export async function firstLoad(browser) {
  const site = await serve({ "/": dist }, { holds: REST });
  const page = await browser.newPage();
  await page.goto(site.origin);
  await page.getByRole("region", { name: "Output" }).getByText("azurerm_container_app").first().waitFor();
  await page.getByText("Nothing to fix").waitFor();
  await page.locator(".waiting").waitFor();
  await page.close();
  site.stop();
  const names = new Set(site.requests.filter((name) => name !== `/${REST}`));
  return [...names].reduce((sum, name) => sum + compressedSize(name), 0);
}
