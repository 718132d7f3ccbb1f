// The script that renews the prices, against a double of the Retail Prices API.
import assert from "node:assert/strict";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { attempt, folder, read, root, write } from "./support/tools.js";

const PRICES = read(root, "crates/core/src/cost/prices.tsv");
const UNITS = { second: "1 Second", hour: "1 Hour", day: "1/Day", month: "1", million: "1M", GB: "1 GB" };
const rowsOf = (text) =>
  text
    .trimEnd()
    .split("\n")
    .slice(2)
    .map((line) => line.split("\t"));

/** Each price, doubled, and beside it one of a later tier and one of another region. */
const items = () =>
  rowsOf(PRICES).flatMap(([key, dollars, per, meter]) => {
    const named = Object.fromEntries(meter.split(";").map((pair) => pair.split("=")));
    const item = { key, armRegionName: "eastus", tierMinimumUnits: 0, unitOfMeasure: UNITS[per], ...named };
    return [
      { ...item, retailPrice: 9, tierMinimumUnits: 100 },
      { ...item, retailPrice: 9, armRegionName: "westeurope" },
      { ...item, retailPrice: dollars * 2 },
    ];
  });

async function renew(t, served) {
  const server = http.createServer((request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const [, service, region] = url.searchParams.get("$filter").match(/serviceName eq '(.*?)'.*Name eq '(.*?)'/);
    const all = served.filter((item) => item.serviceName === service && item.armRegionName === region);
    const next = Number(url.searchParams.get("$skip")) + 3;
    url.searchParams.set("$skip", next);
    response.end(JSON.stringify({ Items: all.slice(next - 3, next), NextPageLink: next < all.length ? url : null }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  const file = write(folder(), "prices.tsv", PRICES);
  const address = `http://127.0.0.1:${server.address().port}/`;
  return { ...(await attempt("node", [path.join(root, "tools/renew-prices.js"), file, address])), text: read(file) };
}

test("each row gets its own price, the date and the source", async (t) => {
  const { status, stderr, text } = await renew(t, items());
  assert.equal(status, 0, stderr);
  const date = text.split("\t")[0];
  assert.deepEqual(
    rowsOf(text).map(([key, dollars, , , source]) => [key, Number(dollars), source]),
    rowsOf(PRICES).map(([key, dollars]) => [key, dollars * 2, `Retail Prices API, ${date}`]),
  );
});

test("a missing, doubled or differently measured price changes nothing", async (t) => {
  const served = items().filter(({ key }) => key !== "requests");
  served.push(served.findLast(({ key }) => key === "logs"));
  served.findLast(({ key }) => key === "management").unitOfMeasure = "100 Hours";
  const { status, stderr, text } = await renew(t, served);
  assert.deepEqual([status, text], [1, PRICES]);
  assert.match(stderr, /requests: 0 prices match.*management: Its unit is 100 Hours.*logs: 2 prices match/s);
});
