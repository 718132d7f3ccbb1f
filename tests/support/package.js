// Installs what `./dev pack` made, beside a copy of the sample portal.
import fs from "node:fs";
import path from "node:path";
import { filesIn, folder, root, run, write } from "./tools.js";

export const portal = path.join(root, "docs/portal");

export async function installPackage() {
  const home = folder();
  write(home, "package.json", { private: true, type: "module" });
  const [tarball] = filesIn(path.join(root, "target/package"), ".tgz");
  await run("npm", ["install", "--offline", "--no-audit", "--no-fund", tarball], { cwd: home });
  fs.cpSync(portal, home, { recursive: true });
  fs.cpSync(path.join(home, "node_modules/stowplan/element"), path.join(home, "stowplan"), { recursive: true });
  return home;
}
