import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../support/browser.js";
import { compressedSize, firstLoad, REST } from "../support/size.js";

const browser = await launch();
after(() => browser.close());

test("the first load, and the rest of the code, stay under their limits", async () => {
  const [first, rest] = [await firstLoad(browser), compressedSize(REST)];
  assert.ok(first <= 560_000, `The first load has ${first} bytes`);
  assert.ok(rest <= 460_000, `The rest has ${rest} bytes`);
});
