// Loads the designer's code. `tools/split-page.js` cuts it into what the first screen runs, and the rest.

import initialize, { onPanic } from "./stowplan-web.js";

const REST = new URL("./stowplan-web_rest.wasm", import.meta.url);

/** All designers of a page share the code, and so fail together. */
export const failure = new EventTarget();

/** @type {Promise<void> | undefined} */
let loading;
/** @type {WebAssembly.Exports} What the first part exports, and the rest imports. */
let firstPart;

/** Resolves once a designer can do anything without a wait. */
export function load() {
  loading ??= Promise.all([fetchRest(), loadFirstPart()]).then(([bytes]) => addRest(bytes));
  return loading;
}

/** Lets designers start on the first part, which has the network to itself. Resolves once the rest has come too. */
export async function loadFirstScreenFirst() {
  loading ??= loadFirstPart();
  await loading;
  await addRest(await fetchRest());
}

async function loadFirstPart() {
  firstPart = { ...(await initialize()) };
  onPanic((/** @type {string} */ place) => fail(`It has a fault at ${place}.`));
}

async function fetchRest() {
  const response = await fetch(REST);
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${REST}.`);
  return response.arrayBuffer();
}

/** @param {ArrayBuffer} bytes */
async function addRest(bytes) {
  await WebAssembly.instantiate(bytes, { primary: firstPart });
}

/** Rust code that is running cannot await. The browser keeps the user's keys and clicks until this returns. */
function addRestAtOnce() {
  const request = new XMLHttpRequest();
  request.open("GET", REST, false);
  // A request that blocks can give only text. In this encoding, each character ends in one byte of the file.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  const bytes = Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
  new WebAssembly.Instance(new WebAssembly.Module(bytes), { primary: firstPart });
}

/**
 * Stands for a function of the rest, until the rest puts the real one into that slot of the last table.
 * @param {number} slot
 * @param {unknown[]} values
 */
function callRest(slot, values) {
  const tables = Object.values(firstPart).filter((it) => it instanceof WebAssembly.Table);
  const table = tables[tables.length - 1];
  const placeholder = table.get(slot);
  try {
    addRestAtOnce();
  } catch {
    throw fail("A part of it could not be downloaded.");
  }
  if (table.get(slot) === placeholder) throw fail("A part of it comes from another release.");
  return table.get(slot)(...values);
}

/** What the first part imports in place of the functions of the rest. The name of each is its slot. */
export const placeholders = new Proxy(
  {},
  {
    get(_target, slot) {
      return (/** @type {unknown[]} */ ...values) => callRest(Number(slot), values);
    },
  },
);

/** @param {string} cause */
function fail(cause) {
  const error = new Error(cause);
  loading = Promise.reject(error);
  loading.catch(() => {});
  failure.dispatchEvent(new ErrorEvent("stop", { error }));
  return error;
}
