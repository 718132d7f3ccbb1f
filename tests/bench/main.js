// Prints the figures of docs/performance.md. Run it with `./dev bench`.
import os from "node:os";
import { measureCommand } from "./command.js";
import { measurePage } from "./page.js";

console.log(`${os.cpus().length} cores of ${os.cpus()[0].model}`);
await measureCommand();
await measurePage();
