// Loads the designer's code. `tools/split-page.js` cuts it into what the first screen runs, and the rest.

import initialize, { onPanic } from "./stowplan-web.js";

const REST = new URL("./stowplan-web_rest.wasm", import.meta.url);
const RETRY_MILLISECONDS = 2000;
const OTHER_RELEASE = "A part of its code comes from another release.";

/** All designers of a page share the code, and so fail together. */
export const failure = new EventTarget();

/** @type {Promise<void> | undefined} */
let loading;
/** @type {WebAssembly.Exports} What the first part exports, and the rest imports. */
let firstPart;
let hasRest = false;
const download = new AbortController();

/** Resolves once a designer can do anything without a wait. */
export function load() {
  loading ??= Promise.all([fetchRest(), loadFirstPart()])
    .then(([bytes]) => addRest(bytes))
    .catch(explain);
  return loading;
}

/**
 * Lets designers start on the first part, which has the network to itself. Resolves once the rest has come too, however
 * many tries that takes.
 * @param {Promise<unknown>} firstScreen The rest waits for it, because a download takes processor time too.
 */
export async function loadFirstScreenFirst(firstScreen) {
  loading ??= loadFirstPart().catch(explain);
  await Promise.all([loading, firstScreen]);
  while (!hasRest) {
    try {
      await addRest(await fetchRest());
    } catch (error) {
      if (error instanceof WebAssembly.LinkError) throw fail(causeOf(error));
      // If the request that blocks has taken over and failed, this throws.
      await loading;
      if (!hasRest) await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}

async function loadFirstPart() {
  firstPart = { ...(await initialize()) };
  onPanic((/** @type {string} */ place) => fail(`It has a fault at ${place}.`));
}

async function fetchRest() {
  const response = await fetch(REST, { signal: download.signal });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

/** @param {ArrayBuffer} bytes */
async function addRest(bytes) {
  await WebAssembly.instantiate(bytes, { primary: firstPart });
  hasRest = true;
}

/** Rust code that is running cannot await. The browser keeps the user's keys and clicks until this returns. */
function addRestAtOnce() {
  download.abort();
  const request = new XMLHttpRequest();
  request.open("GET", REST, false);
  // A request that blocks can give only text. In this encoding, each character ends in one byte of the file.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  const bytes = Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
  new WebAssembly.Instance(new WebAssembly.Module(bytes), { primary: firstPart });
  hasRest = true;
}

/**
 * Stands for a function of the rest, until the rest puts the real one into that slot of the last table.
 * @param {number} slot
 * @param {unknown[]} values
 */
function callRest(slot, values) {
  // A build in one piece has an empty rest, which fills no slot.
  if (hasRest) throw fail(OTHER_RELEASE);
  try {
    addRestAtOnce();
  } catch (error) {
    throw fail(causeOf(error));
  }
  const tables = Object.values(firstPart).filter((it) => it instanceof WebAssembly.Table);
  return tables[tables.length - 1].get(slot)(...values);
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

/** @param {unknown} error */
function causeOf(error) {
  return error instanceof WebAssembly.LinkError ? OTHER_RELEASE : `Its code could not be loaded (${error}).`;
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function explain(error) {
  throw new Error(causeOf(error));
}

/** @param {string} cause */
function fail(cause) {
  const error = new Error(cause);
  loading = Promise.reject(error);
  loading.catch(() => {});
  failure.dispatchEvent(new ErrorEvent("stop", { error }));
  return error;
}
