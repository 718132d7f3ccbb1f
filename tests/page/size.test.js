import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.js";
import { firstLoad } from "../support/size.js";

// The goal of 560 kB is missed, as docs/performance.md says. This keeps the page from growing unnoticed.
const CEILING = 880_000;

test("the first load stays under its ceiling", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const bytes = await firstLoad(browser);
  assert.ok(bytes <= CEILING, `${bytes} bytes`);
});
