// Renews crates/core/src/cost/prices.tsv from Azure's Retail Prices API: node tools/renew-prices.js [FILE [ADDRESS]]
import fs from "node:fs";
import path from "node:path";

/** @typedef {Record<string, string | number>} Item */

const [
  file = path.join(import.meta.dirname, "../crates/core/src/cost/prices.tsv"),
  api = "https://prices.azure.com/api/retail/prices",
] = process.argv.slice(2);

/** The units of the API that mean what the column `per` says. */
const UNITS = new Map([
  ["second", /^1 (GiB )?Second$/],
  ["hour", /^1[ /](GiB )?Hour$/],
  ["day", /^1\/Day$/],
  ["month", /^1( GB\/Month)?$/],
  ["million", /^1M$/],
  ["GB", /^1 GB$/],
]);

/**
 * @param {string} filter
 * @returns {Promise<Item[]>}
 */
async function itemsOf(filter) {
  const items = [];
  let address = `${api}?api-version=2023-01-01-preview&$filter=${encodeURIComponent(filter)}`;
  while (address) {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`The API answered with status ${response.status}.`);
    const page = /** @type {{ Items: Item[], NextPageLink: string }} */ (await response.json());
    items.push(...page.Items);
    address = page.NextPageLink;
  }
  return items;
}

/**
 * @param {string} meter Pairs of a field and its value, such as `serviceName=Service Bus;skuName=Premium`.
 * @param {string} per
 * @param {string} region
 */
async function priceOf(meter, per, region) {
  const named = Object.fromEntries(meter.split(";").map((pair) => pair.split("=")));
  /** @type {Record<string, string>} */
  const wanted = { armRegionName: region, tierMinimumUnits: "0", ...named };
  const filter = `serviceName eq '${wanted.serviceName}' and armRegionName eq '${wanted.armRegionName}'`;
  const items = await itemsOf(`${filter} and priceType eq 'Consumption'`);
  const found = items.filter((item) => Object.entries(wanted).every(([field, value]) => String(item[field]) === value));
  if (found.length !== 1) throw new Error(`${found.length} prices match, and there must be one.`);
  const [{ retailPrice, unitOfMeasure }] = found;
  if (!UNITS.get(per)?.test(String(unitOfMeasure))) throw new Error(`Its unit is ${unitOfMeasure}, not one ${per}.`);
  if (!(Number(retailPrice) > 0)) throw new Error(`Its price is ${retailPrice}.`);
  return Number(retailPrice)
    .toFixed(9)
    .replace(/\.?0+$/, "");
}

const lines = fs.readFileSync(file, "utf8").trimEnd().split(/\r?\n/);
const [[, region], heading, ...rows] = lines.map((line) => line.split("\t"));
const today = new Date().toISOString().slice(0, 10);
const renewed = [[today, region], heading];
for (const [key, , per, meter] of rows) {
  try {
    renewed.push([key, await priceOf(meter, per, region), per, meter, `Retail Prices API, ${today}`]);
  } catch (error) {
    console.error(`${key}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
// One date stands for all rows, so either all are renewed or none is.
if (process.exitCode) console.error(`${file} is unchanged.`);
else fs.writeFileSync(file, renewed.map((cells) => `${cells.join("\t")}\n`).join(""));
