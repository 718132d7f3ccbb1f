// Node cannot fetch a file, so here the module is loaded on import.
import { readFile } from "node:fs/promises";
import init from "./index.js";

await init(await readFile(new URL("./core_bg.wasm", import.meta.url)));

export * from "./index.js";
export default init;
